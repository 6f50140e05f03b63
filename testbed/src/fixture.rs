//! A ScyllaCluster for tests to start from.

use serde_json::{Value, json};

use crate::names::{CLUSTER, POD_NAME};
use crate::{HOSTNAME, POOL, Storage, ZONE};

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

/// The same for a control plane with hosts. Each rack is in pool `main`, and in the zone that has its name.
pub fn hosted_cluster(racks: &[(&str, u32)], storage: Storage) -> Value {
    let mut cluster = cluster(racks);
    for (index, (name, _)) in racks.iter().enumerate() {
        let rack = &mut cluster["spec"]["datacenter"]["racks"][index];
        rack["placement"] = placement(name, "main");
        rack["storage"]["storageClassName"] = storage.class().into();
    }
    cluster
}

/// Keeps a rack to a zone and a pool, and the nodes of a namespace to a host each.
pub fn placement(zone: &str, pool: &str) -> Value {
    let place =
        [(ZONE, zone), (POOL, pool)].map(|(key, value)| json!({"key": key, "operator": "In", "values": [value]}));
    let nodes = [CLUSTER, POD_NAME].map(|key| json!({"key": key, "operator": "Exists"}));
    json!({
        "nodeAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": {"nodeSelectorTerms": [{"matchExpressions": place}]}},
        "podAntiAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": [
            {"topologyKey": HOSTNAME, "labelSelector": {"matchExpressions": nodes}},
        ]},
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
