//! What is under way or amiss in a cluster, and what that does to a change.

use serde_json::{Value, json};

use crate::support::{edited, plan, plans, rack};

/// A cluster as `kubectl get` has it, with its Ready pods but for `down`.
fn with_pods(cluster: &Value, down: &str) -> Vec<Value> {
    let mut objects = vec![cluster.clone()];
    for rack in cluster["spec"]["datacenter"]["racks"].as_array().unwrap() {
        for ordinal in 0..rack["members"].as_u64().unwrap() {
            let prefix = [&cluster["metadata"]["name"], &cluster["spec"]["datacenter"]["name"], &rack["name"]];
            let name = format!("{}-{ordinal}", prefix.map(|part| part.as_str().unwrap()).join("-"));
            let status =
                json!({"conditions": [{"type": "Ready", "status": if name == down { "False" } else { "True" }}]});
            objects.push(json!({"apiVersion": "v1", "kind": "Pod", "metadata": {"name": name}, "status": status}));
        }
    }
    objects
}

#[test]
fn shrinking_a_rack_does_not_wait_for_its_own_pod_but_does_for_another_racks() {
    let cluster = testbed::cluster(&[("a", 4), ("b", 2)]);
    let desired = [edited(&cluster, |cluster| rack(cluster, 0)["members"] = 3.into())];
    let own = &plans(&with_pods(&cluster, "c-dc-a-0"), &desired, "--via server-side")[0];
    assert_eq!(own.steps("direct"), ["decommission c-dc-a-3"]);
    assert_eq!(own.finding("unready-pod")["severity"], "error");
    own.finds("unready-pod", "starts to decommission c-dc-a-3 at once");

    let other = &plans(&with_pods(&cluster, "c-dc-b-0"), &desired, "--via server-side")[0];
    assert_eq!(other.steps("direct"), [""; 0]);
    other.finds("unready-pod", "changes nothing until");
}

#[test]
fn restarted_at_restarts_and_its_removal_does_not() {
    let with = |annotations: Value| {
        edited(&testbed::cluster(&[("a", 3)]), |cluster| {
            cluster["spec"]["podMetadata"] = json!({"annotations": annotations})
        })
    };
    let (plain, stamped) =
        (with(json!({"a": "b"})), with(json!({"a": "b", "kubectl.kubernetes.io/restartedAt": "now"})));
    assert_eq!(plan(&plain, &stamped, "").steps("safe").len(), 3);
    assert_eq!(plan(&stamped, &plain, "").steps("safe").len(), 0);
}

#[test]
fn only_database_unsettled_goes_past_a_node_that_is_down_elsewhere() {
    let near = testbed::cluster(&[("a", 3)]);
    let far = edited(&near, |cluster| {
        (cluster["metadata"]["name"], cluster["spec"]["datacenter"]["name"]) = ("d".into(), "far".into())
    });
    let current = [with_pods(&near, ""), with_pods(&far, "d-far-a-0")].concat();
    let desired = [edited(&near, |cluster| cluster["spec"]["agentVersion"] = "3.4.1".into())];
    let waits = |allowed: &str| {
        let plan =
            &plans(&current, &desired, &format!("--multi-dc --via server-side --route safe --allow {allowed}"))[0];
        plan["safe"]["steps"].as_array().unwrap().iter().any(|step| step["action"] == "wait")
    };
    assert!(waits("unready-pod"));
    assert!(!waits("database-unsettled"));
}

#[test]
fn a_pending_replace_holds_the_safe_route_back() {
    let cluster = testbed::cluster(&[("a", 3)]);
    let desired = [edited(&cluster, |cluster| cluster["spec"]["agentVersion"] = "3.4.1".into())];
    for label in ["scylla/replace", "internal.scylla-operator.scylladb.com/replacing-node-hostid"] {
        let service =
            json!({"apiVersion": "v1", "kind": "Service", "metadata": {"name": "c-dc-a-1", "labels": {label: ""}}});
        let current = [with_pods(&cluster, ""), vec![service]].concat();
        plans(&current, &desired, "--via server-side --route safe")[0]
            .finds("unready-pod", "c-dc-a-1 is being replaced");
    }
}
