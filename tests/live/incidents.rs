//! Incidents that the plan foresees, and that then really happen on the control plane.

use serde_json::{Value, json};
use testbed::{Failure, Namespace, What, cluster, wait_until};

use crate::common::items;
use crate::support::{edited, kubectl, plan, run_with, running};

const SERVER_SIDE: &str = "--via server-side";

fn with_members(cluster: &Value, members: u32) -> Value {
    edited(cluster, |cluster| cluster["spec"]["datacenter"]["racks"][0]["members"] = members.into())
}

fn write(ns: &Namespace, object: &Value) {
    kubectl(&ns.admin, "apply --server-side --force-conflicts", object);
}

#[test]
fn cleanup_pods_block_drains_after_scaling() {
    let ns = Namespace::shared();
    if ns.release().is_real && !(12..=14).contains(&ns.release().minor()) {
        return eprintln!("skipped: this release keeps cleanup pods out of the PDB");
    }
    ns.use_cleanup_of_1_14();
    let labels =
        json!({"app": "scylla", "app.kubernetes.io/name": "scylla", "app.kubernetes.io/managed-by": "scylla-operator"});
    let two = edited(&cluster(&[("a", 2)]), |cluster| cluster["metadata"]["labels"] = labels);
    ns.roll_out(&two);
    let (three, flags) = (with_members(&two, 3), "--via server-side --operator-version 1.14");
    let foreseen = plan(&ns.admin, &three, flags);
    assert_eq!(foreseen.alarms(), ["warning pdb-blocked", "warning cleanup-jobs"]);
    foreseen.finds("pdb-blocked", "a cleanup Job on 2 nodes");

    ns.sidecar.change_ring_on_scaling();
    ns.kubelet.hold_jobs(true);
    write(&ns, &three);
    let budget_fails = || ns.get("PodDisruptionBudget", "c")["status"]["conditions"][0]["reason"] == "SyncFailed";
    wait_until("the budget to fail", || budget_fails() && ns.names("Pod").len() == 5);
    assert_eq!(ns.evict("c-dc-a-0").unwrap_err().code, 429);
    plan(&ns.admin, &three, flags).finds("pdb-blocked", "(Job/cleanup-c-dc-a-0)");
}

#[test]
fn a_selector_that_is_ahead_of_the_pods_has_no_endpoint_while_one_node_is_slow() {
    let (ns, cluster) = running(&[("a", 3)]);
    let service = |selector| {
        // The test bed's pods are on no host, and only such a Service lists those.
        let spec = json!({"selector": selector, "ports": [{"port": 9042}], "publishNotReadyAddresses": true});
        json!({"apiVersion": "v1", "kind": "Service", "metadata": {"name": "cql"}, "spec": spec})
    };
    let ready_endpoints = || {
        let slices = ns.list("EndpointSlice");
        let ours = slices.iter().filter(|slice| slice["metadata"]["labels"]["kubernetes.io/service-name"] == "cql");
        let endpoints = ours.filter_map(|slice| slice["endpoints"].as_array()).flatten();
        endpoints.filter(|endpoint| endpoint["conditions"]["serving"] == true).count()
    };
    write(&ns, &service(json!({"scylla/cluster": "c"})));
    wait_until("three endpoints", || ready_endpoints() == 3);

    let labelled = edited(&cluster, |cluster| cluster["spec"]["podMetadata"] = json!({"labels": {"role": "database"}}));
    let narrowed = service(json!({"scylla/cluster": "c", "role": "database"}));
    let both = json!({"apiVersion": "v1", "kind": "List", "items": [labelled, narrowed]});
    let foreseen = plan(&ns.admin, &both, SERVER_SIDE);
    assert_eq!(foreseen.alarms(), ["error selector-mismatch"]);
    foreseen.finds("selector-mismatch", "to the end of the restart of c-dc-a-2");

    ns.kubelet.fail_pod("c-dc-a-2", Failure::NotReady);
    write(&ns, &both);
    wait_until("the slow node", || !ns.history().pods(What::Start).is_empty() && ready_endpoints() == 0);
    assert_eq!(ns.history().pods(What::Stop), ["c-dc-a-2"], "the other two are healthy");
    ns.kubelet.heal();
    wait_until("the endpoints to come back", || ready_endpoints() == 3);
}

#[test]
fn a_leftover_label_deletes_a_volume_with_no_decommission() {
    let (ns, four) = running(&[("a", 4)]);
    let three = with_members(&four, 3);
    assert_eq!(plan(&ns.admin, &three, SERVER_SIDE).alarms(), [""; 0]);

    ns.patch("Service", "c-dc-a-3", json!({"metadata": {"labels": {"scylla/decommissioned": "true"}}}));
    let foreseen = run_with(&ns.admin, "plan -o json --via server-side", &three).exits(3).plan();
    assert_eq!(foreseen.alarms(), ["error stale-decommission-label"]);
    assert_eq!(foreseen.steps_of("direct", &["delete", "decommission"]), ["delete c-dc-a-3"]);
    assert_eq!(foreseen["safe"]["outcome"], "refused");

    // No decommission could end now, so the volume goes only if none is asked for.
    ns.sidecar.hold_decommissions(true);
    write(&ns, &three);
    wait_until("the volume claim to go", || ns.find("PersistentVolumeClaim", "data-c-dc-a-3").is_none());
    assert_eq!(ns.history().pods(What::Stop), ["c-dc-a-3"]);
}

#[test]
fn further_kinds_are_read_only_where_they_matter_and_may_be_denied() {
    let (ns, cluster) = running(&[("a", 3)]);
    let rule =
        |group, resources: &[&str]| json!({"apiGroups": [group], "resources": resources, "verbs": ["get", "list"]});
    let user = ns.user(&[json!({"kind": "Role", "rules": [
        rule("", &["pods", "services", "configmaps", "persistentvolumeclaims"]),
        rule("apps", &["*"]), rule("batch", &["*"]), rule("policy", &["*"]), rule("scylla.scylladb.com", &["*"]),
    ]})]);
    let grown = plan(&user, &with_members(&cluster, 4), SERVER_SIDE);
    assert!(!grown.assumes("Not allowed to read"), "{:#}", grown["assumptions"]);
    let optional = ["networkpolicies", "persistentvolumes", "customresourcedefinitions", "secrets"];
    assert!(user.requests().iter().all(|request| !optional.contains(&request.resource.as_str())));

    let policy = json!({"podSelector": {"matchLabels": {"scylla/scylla-version": "6.2.2"}}});
    ns.create(&json!({"kind": "NetworkPolicy", "metadata": {"name": "pinned"}, "spec": policy}));
    let patched = edited(&cluster, |cluster| cluster["spec"]["version"] = "6.2.3".into());
    assert_eq!(plan(&ns.admin, &patched, SERVER_SIDE).alarms(), ["error selector-mismatch"]);
    let blind = plan(&user, &patched, SERVER_SIDE);
    assert!(blind.assumes("Not allowed to read networkpolicies"));
    assert_eq!(blind.alarms(), ["warning evidence-missing"]);
}

#[test]
fn a_racks_config_map_is_looked_up() {
    let (ns, cluster) = running(&[("a", 3)]);
    let named = edited(&cluster, |cluster| cluster["spec"]["datacenter"]["racks"][0]["scyllaConfig"] = "mine".into());
    plan(&ns.admin, &named, SERVER_SIDE).finds("config-not-applied", "does not exist");
    ns.create(
        &json!({"kind": "ConfigMap", "metadata": {"name": "mine"}, "data": {"scylla.yaml": "auto_snapshot: true"}}),
    );
    assert!(items(&plan(&ns.admin, &named, SERVER_SIDE)["findings"]).is_empty());
}
