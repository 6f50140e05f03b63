//! Hosts, and the volumes that tie pods to them.

use super::{NO_ALARM, Scenario, ids, incident};

const UNSCHEDULABLE: [&str; 1] = ["error unschedulable-pod"];

/// Each node on a host of its own, and every host there.
fn spread() -> Scenario {
    let host =
        "{apiVersion: v1, kind: Node, metadata: {name: host-3, labels: {kubernetes.io/hostname: host-3}}, spec: {}}";
    let mut scenario = incident(19).beside(host);
    scenario.current = scenario.current.replacen("nodeName: host-1", "nodeName: host-2", 1);
    scenario
}

#[test]
fn a_pod_whose_disk_is_on_a_lost_host_cannot_come_back() {
    let plan = incident(19).raises("", UNSCHEDULABLE);
    plan.finds("unschedulable-pod", "kubectl scylla replace orders orders-eu-a-2 -n default");
    incident(19).unchanged().is_harmless("").finding("unschedulable-pod");
}

#[test]
fn replicas_that_share_a_host_are_named() {
    incident(19).plan("").finds("shared-host", "orders-eu-a-0 and orders-eu-a-1 share the host host-1");
}

#[test]
fn pods_on_hosts_of_their_own_raise_nothing() {
    assert_eq!(ids(&spread().is_harmless("")), NO_ALARM);
}

#[test]
fn the_host_that_a_pod_is_tied_to_must_take_it() {
    let tainted = "spec: {taints: [{key: dedicated, value: db, effect: NoSchedule}]}";
    for (state, words) in [
        ("spec: {unschedulable: true}", "is cordoned"),
        (tainted, "the taint dedicated"),
        ("status: {allocatable: {memory: 12Gi}}", "less memory"),
    ] {
        spread().current("spec: {}", state).raises("", UNSCHEDULABLE).finds("unschedulable-pod", words);
    }
    let tolerating = "        placement: {tolerations: [{key: dedicated, value: db}]}\n        storage:";
    spread().current("spec: {}", tainted).desired("        storage:", tolerating).is_harmless("");
}

#[test]
fn an_autoscaler_may_yet_add_a_host_for_a_pod_that_is_tied_to_none() {
    let term = "{matchExpressions: [{key: pool, operator: In, values: [db]}]}";
    let affinity = format!(
        "{{nodeAffinity: {{requiredDuringSchedulingIgnoredDuringExecution: {{nodeSelectorTerms: [{term}]}}}}}}"
    );
    let moved = spread().desired("        storage:", &format!("        placement: {affinity}\n        storage:"));
    moved.raises("", UNSCHEDULABLE);
    let untied = moved.current("volumeName: disk-2", "");
    untied.raises("", ["warning unschedulable-pod"]).finds("unschedulable-pod", "node affinity");
    untied.current("hostname: host-2", "hostname: host-2, pool: db").is_harmless("");
}

#[test]
fn a_volume_does_not_follow_its_rack_elsewhere() {
    let requiring = |key: &str| {
        format!("{{nodeSelectorTerms: [{{matchExpressions: [{{key: {key}, operator: In, values: [old]}}]}}]}}")
    };
    let placed = |key: &str| {
        let affinity =
            format!("{{nodeAffinity: {{requiredDuringSchedulingIgnoredDuringExecution: {}}}}}", requiring(key));
        super::healthy().both("        storage:", &format!("        placement: {affinity}\n        storage:"))
    };
    let zone = "topology.kubernetes.io/zone";
    placed(zone).desired("[old]", "[new]").raises("", UNSCHEDULABLE).finds("unschedulable-pod", "--replace-nodes");
    placed(zone).desired("[old]", "[old, new]").is_harmless("");

    let other_pool = placed("pool").desired("[old]", "[new]");
    other_pool.raises("", ["warning unschedulable-pod"]).finds("unschedulable-pod", "if it is a local disk");
    let volume = format!(
        "{{apiVersion: v1, kind: PersistentVolume, metadata: {{name: v}}, spec: {{nodeAffinity: {{required: {}}}}}}}",
        requiring(zone)
    );
    let claim = |n| {
        format!(
            "{{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {{name: data-orders-eu-a-{n}}}, spec: {{volumeName: v}}}}"
        )
    };
    (0..3).fold(other_pool.beside(&volume), |scenario, n| scenario.beside(&claim(n))).is_harmless("");
}
