//! `plan` predicts from what is really in the cluster.

use serde_json::{Value, json};
use testbed::{Failure, Namespace, wait_until};

use crate::common::items;
use crate::support::{edited, plan, run_with, running};

pub fn with_new_seeds(cluster: &Value) -> Value {
    edited(cluster, |cluster| cluster["spec"]["externalSeeds"] = json!(["10.0.0.2"]))
}

#[test]
fn a_settled_cluster_plans_nothing() {
    let (ns, cluster) = running(&[("a", 2), ("b", 1)]);
    let plan = run_with(&ns.admin, "plan -o json --detailed-exitcode", &cluster).exits(0).plan();
    for list in [&plan["changes"], &plan["direct"]["steps"], &plan["safe"]["steps"]] {
        assert!(items(list).is_empty(), "{:#}", *plan);
    }
    assert_eq!(plan.alarms(), [""; 0]);
}

#[test]
fn new_seeds_cost_two_nodes_their_quorum_as_planned() {
    let (ns, cluster) = running(&[("a", 2)]);
    let desired = with_new_seeds(&cluster);
    let plan = run_with(&ns.admin, "plan -o json", &desired).exits(3).plan();
    assert_eq!(plan["changes"][0]["class"], "bootstrap-only");
    assert_eq!(plan.steps("direct"), ["restart c-dc-a-1", "restart c-dc-a-0"]);
    assert_eq!(plan.steps("safe"), [""; 0]);
    assert_eq!(plan.alarms(), ["error quorum-loss", "warning raft-majority-loss", "warning redundant-rollout"]);

    ns.patch("ScyllaCluster", "c", json!({"spec": desired["spec"]}));
    ns.wait_rolled_out("c");
    assert_eq!(ns.history().steps(), plan.steps("direct"));
}

#[test]
fn a_cluster_that_is_not_there_is_created() {
    let ns = Namespace::shared();
    let plan = plan(&ns.admin, &testbed::cluster(&[("a", 2), ("b", 1)]), "");
    assert_eq!(plan["operation"], "create");
    assert_eq!(plan.steps("direct"), ["add c-dc-a-0", "add c-dc-a-1", "add c-dc-b-0"]);
    assert_eq!(ns.names("ScyllaCluster"), [""; 0]);
}

#[test]
fn an_unready_pod_holds_up_every_rack() {
    let (ns, cluster) = running(&[("a", 2), ("b", 1)]);
    ns.kubelet.fail_now("c-dc-b-0", Failure::NotReady);
    let plan = run_with(&ns.admin, "plan -o json", &with_new_seeds(&cluster)).exits(3).plan();
    assert_eq!(plan["direct"]["outcome"], "stuck");
    assert_eq!(plan.steps("direct"), [""; 0]);
    plan.finds("unready-pod", "c-dc-b-0 is not Ready");

    // With nothing to roll out, it stands in nobody's way.
    run_with(&ns.admin, "plan --fail-on warning", &cluster).exits(0).says("c-dc-b-0 is not Ready");
}

#[test]
fn the_rest_of_a_rollout_in_flight_is_planned() {
    let (ns, cluster) = running(&[("a", 3)]);
    let written = edited(&cluster, |cluster| cluster["spec"]["forceRedeploymentReason"] = "once".into());
    ns.kubelet.fail_pod("c-dc-a-2", Failure::NotReady);
    ns.patch("ScyllaCluster", "c", json!({"spec": written["spec"]}));
    wait_until("the first pod to be replaced", || ns.get("StatefulSet", "c-dc-a")["status"]["updatedReplicas"] == 1);

    let plan = plan(&ns.admin, &written, "");
    assert!(items(&plan["changes"]).is_empty(), "{:#}", plan["changes"]);
    assert_eq!(plan.steps("direct"), ["restart c-dc-a-1", "restart c-dc-a-0"]);
    plan.finds("rollout-in-flight", "rack a");
}

#[test]
fn a_key_left_on_the_datacenter_is_not_new_to_the_pods() {
    let ns = Namespace::shared();
    if ns.release().minor() < 15 {
        return;
    }
    let bare = testbed::cluster(&[("a", 1)]);
    let labelled = |team: &str| edited(&bare, |cluster| cluster["metadata"]["labels"] = json!({"team": team}));
    ns.roll_out(&labelled("db"));
    let removal = plan(&ns.admin, &bare, "");
    assert_eq!((&removal["changes"][0]["class"], removal.steps("direct")), (&json!("no-effect"), vec![]));

    ns.patch("ScyllaCluster", "c", json!({"metadata": {"labels": null}}));
    assert_eq!(plan(&ns.admin, &labelled("db"), "").steps("direct"), [""; 0]);
    assert_eq!(plan(&ns.admin, &labelled("web"), "").steps("direct"), ["restart c-dc-a-0"]);
}

#[test]
fn a_config_map_that_a_new_volume_needs_is_looked_up() {
    let (ns, cluster) = running(&[("a", 3)]);
    let desired = edited(&cluster, |cluster| {
        let rack = &mut cluster["spec"]["datacenter"]["racks"][0];
        rack["volumes"] = json!([{"name": "extra", "configMap": {"name": "extra"}}]);
        rack["volumeMounts"] = json!([{"name": "extra", "mountPath": "/extra"}]);
    });
    assert_eq!(plan(&ns.admin, &desired, "--no-probe").alarms(), ["error config-not-applied"]);
    ns.create(&json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "extra"}}));
    assert_eq!(plan(&ns.admin, &desired, "--no-probe").alarms(), [""; 0]);
}
