//! PodDisruptionBudgets, and the cleanup Jobs that can break them.

use super::{NO_ALARM, healthy, ids, incident};
use crate::support::{exports, survey};

const BLOCKED: [&str; 1] = ["warning pdb-blocked"];

fn budget(name: &str, limit: &str, labels: &str) -> String {
    let selector = format!(
        "{{matchLabels: {{{labels}}}, matchExpressions: [{{key: batch.kubernetes.io/job-name, operator: DoesNotExist}}]}}"
    );
    format!(
        "{{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {{name: {name}}}, spec: {{{limit}, selector: {selector}}}}}"
    )
}

#[test]
fn cleanup_pods_block_drains_now_and_after_scaling() {
    // The labels that the budget selects are those of the client Service too.
    let plan = incident(3).raises("--operator-version 1.14", [BLOCKED[0], BLOCKED[0], "warning cleanup-jobs"]);
    plan.finds("pdb-blocked", "cleanup-orders-eu-a-0-x7k2p (Job/cleanup-orders-eu-a-0)");
    let no_job_yet = incident(3).current("kind: Pod", "kind: Event");
    no_job_yet
        .raises("--operator-version 1.14", [BLOCKED[0], "warning cleanup-jobs"])
        .finds("pdb-blocked", "a cleanup Job on 3 nodes");
}

#[test]
fn cleanup_pods_that_the_budget_does_not_select_are_harmless() {
    assert_eq!(ids(&incident(3).plan("--operator-version 1.15")), ["cleanup-jobs"]);
    let no_job_yet = incident(3).current("kind: Pod", "kind: Event");
    no_job_yet.is_harmless("--operator-version 1.11");
    let cured = no_job_yet.desired("    app.kubernetes.io/managed-by: scylla-operator\n", "");
    assert_eq!(cured.is_harmless("--operator-version 1.14").steps("direct"), ["add orders-eu-a-3"]);
}

#[test]
fn a_blocked_budget_does_not_concern_a_change_that_moves_no_node() {
    assert_eq!(ids(&incident(3).unchanged().is_harmless("--operator-version 1.14")), ["pdb-blocked"]);
}

#[test]
fn exported_cleanup_pods_block_drains_as_1_14_labels_them_and_not_as_1_21_does() {
    for (_, export) in exports("cleanup-blocks-pdb", &["1.14"]) {
        survey(&export, "").finds("pdb-blocked", "(Job/cleanup-c-dc-a-1)");
    }
    for (_, export) in exports("cleanup-harmless", &["1.21"]) {
        assert_eq!(ids(&survey(&export, "")), NO_ALARM);
    }
}

#[test]
fn a_second_budget_on_the_same_pods_blocks_drains() {
    let plan = healthy().writing(&budget("mine", "maxUnavailable: 1", "scylla/cluster: orders")).plan("");
    assert_eq!(plan.alarms(), BLOCKED);
    plan.finds("pdb-blocked", "mine and orders");
    healthy().writing(&budget("mine", "maxUnavailable: 1", "app: web")).is_harmless("");
}

#[test]
fn a_scale_down_can_use_up_a_budget() {
    let guarded =
        healthy().current("members: 3", "members: 4").beside(&budget("orders", "minAvailable: 3", "app: scylla"));
    guarded.raises("", BLOCKED).finds("pdb-blocked", "After this change");
    guarded.current("minAvailable: 3", "minAvailable: 2").is_harmless("");
}

#[test]
fn pods_that_no_budget_selects_are_unguarded() {
    let unguarded = healthy().beside(&budget("orders", "maxUnavailable: 1", "app: web"));
    unguarded.is_harmless("").finds("pdb-blocked", "No PodDisruptionBudget");
}

#[test]
fn a_stray_pod_lets_drains_take_two_nodes() {
    let stray = incident(3).unchanged().current("controller: true", "controller: false").restarting();
    stray.raises("--operator-version 1.14", BLOCKED).finds("pdb-blocked", "evict 2 at once and not 1");
}
