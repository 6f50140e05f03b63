//! The checks take time in proportion to what they look at.

use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::healthy;
use crate::support::{edited, plans, rack};

/// Pods on hosts of their own, each with a local volume and a Service, that are all restarted with a new label.
fn time_to_plan(nodes: u32) -> Duration {
    let cluster: Value = serde_yaml::from_str(&healthy().current).unwrap();
    let cluster = edited(&cluster, |cluster| rack(cluster, 0)["members"] = nodes.into());
    let labels = json!({"scylla/cluster": "orders", "scylla/rack": "a"});
    let object = |kind, name: &str, spec| {
        let status = json!({"conditions": [{"type": "Ready", "status": "True"}]});
        json!({"apiVersion": "v1", "kind": kind, "metadata": {"name": name, "labels": labels}, "spec": spec, "status": status})
    };
    let mut current = vec![cluster.clone(), object("Service", "cql", json!({"selector": labels}))];
    for ordinal in 0..nodes {
        let (pod, host) = (format!("orders-eu-a-{ordinal}"), format!("host-{ordinal}"));
        let term = json!({"matchFields": [{"key": "metadata.name", "operator": "In", "values": [host]}]});
        current.extend([
            object("Node", &host, json!({})),
            object("Pod", &pod, json!({"nodeName": host})),
            object("Service", &pod, json!({"selector": {"statefulset.kubernetes.io/pod-name": pod}})),
            object("PersistentVolumeClaim", &format!("data-{pod}"), json!({"volumeName": host})),
            object("PersistentVolume", &host, json!({"nodeAffinity": {"required": {"nodeSelectorTerms": [term]}}})),
        ]);
    }
    let desired = edited(&cluster, |cluster| cluster["spec"]["podMetadata"] = json!({"labels": {"role": "database"}}));
    let start = Instant::now();
    let plans = plans(&current, &[desired], "--via server-side");
    assert_eq!((plans[0].steps("direct").len(), plans[0].alarms()), (nodes as usize, Vec::new()));
    start.elapsed()
}

#[test]
fn ten_times_the_nodes_take_about_ten_times_as_long() {
    // The best of a few, since other tests share the machine. Quadratic work would take 100 times as long.
    let [few, many] = [100, 1000].map(|nodes| (0..3).map(|_| time_to_plan(nodes)).min().unwrap());
    assert!(many < few * 40, "{few:?} for 100 nodes, {many:?} for 1,000");
}
