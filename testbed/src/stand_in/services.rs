//! The client Service, a Service for each node, and the removal of what a node leaves behind.

use serde_json::{Value, json};

use super::datacenter::{Datacenter, cluster_labels};
use super::stateful_set::replicas;
use super::write::invalid;
use super::{Outcome, in_progress, replace};
use crate::json::{Json, merged};
use crate::names::{DECOMMISSIONED, POD_TYPE, SERVICE_TYPE};

pub fn sync(dc: &Datacenter) -> Outcome {
    let members = dc.members().map(|(rack, name)| member(dc, rack, &name));
    let required: Vec<_> = [client(dc)].into_iter().chain(members).collect();
    let mut progress = None;
    for service in dc.owned("Service") {
        if !required.iter().any(|wanted| wanted.name() == service.name()) {
            progress = retire(dc, &service)?;
        }
    }
    let applied = dc.apply_all(required)?;
    Ok(replace::sync(dc)?.or(applied).or(progress))
}

/// Deletes a node's data and Service, once it is decommissioned and scaled away.
fn retire(dc: &Datacenter, service: &Value) -> Outcome {
    let name = service.name();
    let (set, ordinal) = name.rsplit_once('-').unwrap_or_default();
    let (Some(set), Ok(ordinal)) = (dc.get("StatefulSet", set), ordinal.parse::<i64>()) else {
        return Err(invalid(format!("Service {name} belongs to no rack")));
    };
    if ordinal < replicas(&set) {
        return in_progress("WaitingForAnotherService", format!("{name} waits for its turn."));
    }
    if service.label(DECOMMISSIONED) != Some("true") {
        return in_progress("WaitingForServiceDecommission", format!("{name} has not left yet."));
    }
    dc.delete("PersistentVolumeClaim", &format!("data-{name}"))?;
    dc.delete("Service", name)
}

fn client(dc: &Datacenter) -> Value {
    let selector = merged(&[&cluster_labels(dc.name()), &json!({POD_TYPE: "scylladb-node"})]);
    json!({
        "kind": "Service",
        "metadata": dc.metadata(&format!("{}-client", dc.name()), &json!({SERVICE_TYPE: "identity"})),
        "spec": {"selector": selector, "ports": ports()},
    })
}

fn member(dc: &Datacenter, rack: &Value, name: &str) -> Value {
    let options = &dc.spec()["exposeOptions"]["nodeService"];
    let of_rack = &rack["exposeOptions"]["nodeService"];
    let role = json!({SERVICE_TYPE: "member"});
    let labels = merged(&[&dc.rack_labels(rack), &role, &of_rack["labels"]]);
    json!({
        "kind": "Service",
        "metadata": dc.template_metadata(options, &labels, &of_rack["annotations"], Some(name)),
        "spec": {
            "type": if options["type"] == "LoadBalancer" { "LoadBalancer" } else { "ClusterIP" },
            "clusterIP": (options["type"] == "Headless").then_some("None"),
            "selector": {"statefulset.kubernetes.io/pod-name": name},
            "publishNotReadyAddresses": true,
            "ports": ports(),
        },
    })
}

fn ports() -> Value {
    json!([{"name": "inter-node-communication", "port": 7000}, {"name": "cql", "port": 9042}])
}
