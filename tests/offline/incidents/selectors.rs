//! Selectors against the labels that pods have at each step.

use super::{NO_ALARM, Scenario, healthy, incident};

const MISMATCH: [&str; 1] = ["error selector-mismatch"];

fn service(labels: &str) -> String {
    format!("{{apiVersion: v1, kind: Service, metadata: {{name: cql}}, spec: {{selector: {{{labels}}}}}}}")
}

fn policy(spec: &str) -> String {
    format!("{{apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, metadata: {{name: db}}, spec: {{{spec}}}}}")
}

/// The pods' label `role` goes from `old` to `new`.
fn relabelled() -> Scenario {
    healthy().having("podMetadata: {labels: {role: old}}").desired("role: old", "role: new")
}

#[test]
fn a_selector_that_is_ahead_of_the_pods_matches_none_until_the_first_is_back() {
    let plan = incident(4).plan("");
    assert_eq!(plan.alarms(), MISMATCH);
    plan.finds("selector-mismatch", "no Ready pod from the write to the end of the restart of orders-eu-a-2");
    let safe = incident(4).plan("--route safe");
    assert_eq!(safe.alarms(), NO_ALARM);
    safe.finds("selector-mismatch", "Apply it after the safe route");
}

#[test]
fn the_label_first_and_the_selector_afterwards_is_harmless() {
    incident(4).desired(", role: database", "").is_harmless("");
    incident(4)
        .current("  datacenter:\n", "  podMetadata: {labels: {role: database}}\n  datacenter:\n")
        .is_harmless("");
}

#[test]
fn a_selector_that_the_pods_never_meet_loses_them_for_good() {
    incident(4).desired(", role: database", ", role: typo").raises("", MISMATCH).finds("selector-mismatch", "for good");
    healthy().writing(&service("scylla/cluster: orders, role: typo")).raises("", MISMATCH);
}

#[test]
fn a_live_selector_loses_pods_whose_label_changes() {
    let plan = relabelled().beside(&service("role: old")).raises("", MISMATCH);
    plan.finds("selector-mismatch", "no Ready pod from the restart of orders-eu-a-0 on");
    let pinned = healthy().beside(&service("scylla/cluster: orders, scylla/scylla-version: 2025.1.5"));
    pinned.desired("2025.1.5", "2025.1.6").raises("", MISMATCH);
    pinned.restarting().is_harmless("");
}

#[test]
fn the_safe_route_meets_the_selector_that_is_there_now() {
    let loosened = relabelled().beside(&service("app: scylla, role: old")).writing(&service("app: scylla"));
    assert_eq!(loosened.plan("").alarms(), NO_ALARM);
    let safe = loosened.plan("--route safe");
    assert_eq!(safe.alarms(), MISMATCH);
    safe.finds("selector-mismatch", "Apply its new selector first");
    relabelled().beside(&service("role: old")).writing(&service("role: new")).raises("", MISMATCH);
}

#[test]
fn a_pod_that_is_down_for_its_restart_is_no_mismatch() {
    let one_pod = service("statefulset.kubernetes.io/pod-name: orders-eu-a-0, scylla/cluster: orders");
    relabelled().beside(&one_pod).is_harmless("");
    relabelled().beside(&service("app: web")).writing(&service("app: shop")).is_harmless("");
}

#[test]
fn a_selector_that_was_amiss_before_is_info() {
    healthy()
        .beside(&service("scylla/cluster: orders, role: typo"))
        .restarting()
        .is_harmless("")
        .finding("selector-mismatch");
}

#[test]
fn a_narrowed_selector_is_a_warning() {
    let narrowed = healthy().beside(&service("app: scylla")).writing(&service("apps.kubernetes.io/pod-index: '0'"));
    narrowed.raises("", ["warning selector-mismatch"]).finds("selector-mismatch", "orders-eu-a-1 and orders-eu-a-2");
}

#[test]
fn a_service_is_left_empty_by_a_scale_down() {
    let vnodes = "CREATE KEYSPACE k WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 3};";
    let emptied = incident(15).unchanged().desired("members: 1", "members: 0").with_schema(Some(vnodes));
    emptied.beside(&service("scylla/rack: b")).raises("", ["warning selector-mismatch"]);
    emptied.beside(&service("scylla/rack: a")).is_harmless("");
}

#[test]
fn policies_and_their_rules_select_too() {
    relabelled().beside(&policy("podSelector: {matchLabels: {role: old}}")).raises("", MISMATCH);
    let rule = |peers: &str| policy(&format!("podSelector: {{}}, ingress: [{{from: [{peers}]}}]"));
    let old = "{podSelector: {matchLabels: {role: old}}}";
    relabelled()
        .beside(&rule(old))
        .raises("", [MISMATCH[0], "warning connections-cut"])
        .finds("selector-mismatch", "A rule of NetworkPolicy db");
    relabelled().beside(&rule(&format!("{old}, {}", old.replace("old", "new")))).is_harmless("");
    let ahead = relabelled().beside(&rule(old)).writing(&rule(&old.replace("old", "new")));
    ahead.plan("").finds("selector-mismatch", "from the write to the end of the restart of orders-eu-a-1");
}

#[test]
fn a_budget_loses_pods_as_a_service_does() {
    let budget = "{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: mine}, spec: {maxUnavailable: 1, selector: {matchLabels: {role: old}}}}";
    relabelled().beside(budget).plan("").finds("selector-mismatch", "PodDisruptionBudget mine loses");
}

#[test]
fn a_label_that_was_put_on_a_running_pod_may_go_with_it() {
    let by_hand =
        incident(19).current("[host-3]", "[host-2]").current("scylla/rack: a,", "scylla/rack: a, canary: in,");
    by_hand
        .beside(&service("canary: in"))
        .raises("", ["warning selector-mismatch"])
        .finds("selector-mismatch", "may lose");
}

#[test]
fn a_new_operator_selects_a_label_that_old_pods_lack() {
    let plan =
        incident(18).raises("--to-operator-version 1.21", ["error selector-mismatch", "error operator-upgrade-path"]);
    plan.finds("selector-mismatch", "Service orders-client matches no Ready pod from the new operator's start");
}

#[test]
fn the_live_pods_labels_decide_whether_a_new_operator_finds_them() {
    let upgrade = "--operator-version 1.20 --to-operator-version 1.21";
    let pods = incident(19).unchanged().current("[host-3]", "[host-2]");
    pods.raises(upgrade, MISMATCH);
    pods.current("scylla/rack: a,", "scylla/rack: a, scylla-operator.scylladb.com/pod-type: scylladb-node,")
        .is_harmless(upgrade);
}
