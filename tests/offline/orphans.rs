//! A creation over what is left of an earlier cluster.

use serde_json::{Value, json};

use crate::support::plans;

fn of_node(kind: &str, name: String) -> Value {
    let labels =
        json!({"scylla/cluster": "c", "scylla/datacenter": "dc", "scylla/rack": "a", "scylla/scylla-version": "6.2.2"});
    let status = json!({"conditions": [{"type": "Ready", "status": "True"}]});
    json!({"apiVersion": "v1", "kind": kind, "metadata": {"name": name, "labels": labels}, "status": status})
}

fn pods() -> Vec<Value> {
    (0..3).map(|ordinal| of_node("Pod", format!("c-dc-a-{ordinal}"))).collect()
}

#[test]
fn pods_whose_template_is_unknown_may_restart_and_the_safe_route_refuses() {
    let plan = &plans(&pods(), &[testbed::cluster(&[("a", 3)])], "--route safe")[0];
    assert_eq!(plan.steps("direct"), ["restart c-dc-a-2", "restart c-dc-a-1", "restart c-dc-a-0"]);
    assert_eq!(plan["safe"]["outcome"], "refused");
    plan.finds("orphaned-nodes", "that cannot be told");
}

#[test]
fn fewer_members_than_pods_stop_the_others() {
    let plan = &plans(&pods(), &[testbed::cluster(&[("a", 1)])], "")[0];
    assert_eq!(plan.steps_of("direct", &["stop"]), ["stop c-dc-a-2", "stop c-dc-a-1"]);
    assert!(plan.alarms().contains(&"error orphaned-nodes".to_owned()));
}

#[test]
fn old_claims_come_back_all_at_once_and_that_is_said() {
    let claims: Vec<_> =
        (0..3).map(|ordinal| of_node("PersistentVolumeClaim", format!("data-c-dc-a-{ordinal}"))).collect();
    let plan = &plans(&claims, &[testbed::cluster(&[("a", 4)])], "--route safe")[0];
    assert_eq!(plan["safe"]["steps"][0]["detail"], "the cluster, with the 3 nodes that it has already");
    assert_eq!(plan.steps("safe"), ["add c-dc-a-3"]);
    plan.finds("leftover-volume", "with the old data");

    let fewer = &plans(&claims, &[testbed::cluster(&[("a", 2)])], "--route safe")[0];
    assert_eq!(fewer["safe"]["outcome"], "refused");
}

#[test]
fn another_clusters_pods_are_no_obstacle() {
    let mut cluster = testbed::cluster(&[("a", 3)]);
    cluster["metadata"]["name"] = "other".into();
    let plan = &plans(&pods(), &[cluster], "--route safe")[0];
    assert_eq!(plan.steps("safe"), ["add other-dc-a-0", "add other-dc-a-1", "add other-dc-a-2"]);
}
