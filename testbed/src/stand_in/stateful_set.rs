//! The StatefulSet that a rack should have, and when it counts as rolled out.

use serde_json::{Value, json};

use super::datacenter::Datacenter;
use super::template::{seconds, template};
use super::write::invalid;
use crate::api::Result;
use crate::json::{Json, merged};
use crate::names::{POD_TYPE, SCYLLA_VERSION};

pub fn required(dc: &Datacenter, ordinal: usize, live: Option<&Value>, inputs_hash: &str) -> Value {
    let rack = &dc.racks()[ordinal];
    let selector = dc.rack_labels(rack);
    let identity = json!({
        "scylla/rack-ordinal": ordinal.to_string(),
        SCYLLA_VERSION: dc.version(),
        POD_TYPE: "scylladb-node",
    });
    let labels = merged(&[&selector, &identity]);
    let mut metadata = dc.metadata(&dc.name_of(rack), &labels);
    metadata["resourceVersion"] = json!(live.map(|live| &live["metadata"]["resourceVersion"]));
    let nodes = rack["nodes"].int();
    json!({
        "kind": "StatefulSet",
        "metadata": metadata,
        "spec": {
            "replicas": nodes,
            "serviceName": format!("{}-client", dc.name()),
            "selector": {"matchLabels": selector},
            "podManagementPolicy": "OrderedReady",
            "updateStrategy": strategy(live.map_or(0, partition).min(nodes)),
            "minReadySeconds": seconds(dc, "minReadySeconds", 5),
            "template": template(dc, rack, &labels, inputs_hash),
            "volumeClaimTemplates": [claim(dc, rack, live)],
        },
    })
}

fn claim(dc: &Datacenter, rack: &Value, live: Option<&Value>) -> Value {
    let storage = &rack["scyllaDB"]["storage"];
    // Claim templates are immutable, so they keep the metadata that they began with.
    let chosen = live.map_or_else(
        || storage["metadata"].clone(),
        |live| {
            let kept = &live["spec"]["volumeClaimTemplates"][0]["metadata"];
            json!({"labels": kept["labels"], "annotations": kept["annotations"].or(json!({}))})
        },
    );
    json!({
        "metadata": dc.template_metadata(&chosen, &dc.rack_labels(rack), &json!({}), Some("data")),
        "spec": {
            "accessModes": ["ReadWriteOnce"],
            "storageClassName": storage["storageClassName"],
            "resources": {"requests": {"storage": storage["capacity"]}},
        },
    })
}

pub fn strategy(partition: i64) -> Value {
    json!({"type": "RollingUpdate", "rollingUpdate": {"partition": partition}})
}

pub fn replicas(set: &Value) -> i64 {
    set["spec"]["replicas"].int()
}

pub fn partition(set: &Value) -> i64 {
    set["spec"]["updateStrategy"]["rollingUpdate"]["partition"].int()
}

pub fn is_stale(set: &Value) -> bool {
    set["status"]["observedGeneration"].int() < set["metadata"]["generation"].int()
}

pub fn is_rolled_out(set: &Value) -> Result<bool> {
    let (strategy, status) = (&set["spec"]["updateStrategy"], &set["status"]);
    if strategy["type"] != "RollingUpdate" {
        return Err(invalid(format!("StatefulSet {} has no rolling updates", set.name())));
    }
    let is_updated = match strategy["rollingUpdate"]["partition"].as_i64() {
        Some(partition) => status["updatedReplicas"].int() == replicas(set) - partition,
        None => status["updateRevision"] == status["currentRevision"],
    };
    Ok(!is_stale(set)
        && status["replicas"].int() == replicas(set)
        && status["readyReplicas"].int() >= replicas(set)
        && status["availableReplicas"].int() >= replicas(set)
        && is_updated)
}
