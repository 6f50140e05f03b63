//! A ScyllaCluster for tests to start from.

use serde_json::{Value, json};

/// Cluster `c` with datacenter `dc` and the given racks and members, so pods are `c-dc-RACK-N`.
pub fn cluster(racks: &[(&str, u32)]) -> Value {
    let racks: Vec<_> = racks.iter().map(|&(name, members)| rack(name, members)).collect();
    json!({
        "apiVersion": "scylla.scylladb.com/v1",
        "kind": "ScyllaCluster",
        "metadata": {"name": "c"},
        "spec": {
            "version": "6.2.2",
            "agentVersion": "3.4.0",
            "externalSeeds": ["10.0.0.1"],
            "datacenter": {"name": "dc", "racks": racks},
        },
    })
}

pub fn rack(name: &str, members: u32) -> Value {
    let size = json!({"cpu": "2", "memory": "8Gi"});
    json!({
        "name": name,
        "members": members,
        "storage": {"capacity": "100Gi"},
        "resources": {"requests": size, "limits": size},
    })
}
