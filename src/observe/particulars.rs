//! The identities that work on single nodes goes by.

use serde_json::{Value, json};

use super::identity::NodeIdentity;
use crate::k8s::inventory::Inventory;
use crate::k8s::kind::Kind;
use crate::k8s::views::{Host, View};
use crate::model::node_work::NodeWork;
use crate::model::particulars::{NodeParticulars, Particulars};
use crate::model::state::State;
use crate::operator::labels;
use crate::util::json::Lenient;

pub fn of(state: &State, work: &NodeWork, objects: &Inventory) -> Particulars {
    let namespace = &state.cluster.id.namespace;
    let identities = state.nodes(|_| true).map(|(node_ref, _)| NodeIdentity::of(state, objects, node_ref));
    let config_map =
        |name: &String| Some((name.clone(), objects.known(Kind::ConfigMap, namespace, name)?.map(contents)));
    let cordoned = objects.every::<Host>().filter(|host| host.is_cordoned()).map(|host| host.name().to_owned());
    // No pod can come to a host that is gone either. An abort has none to uncordon there.
    let gone = work.drain.hosts.iter().filter(|host| !work.is_an_abort && objects.is_absent(Kind::Node, "", host));
    Particulars {
        nodes: identities.map(|identity| (identity.name.clone(), of_node(&identity, objects))).collect(),
        cordoned: cordoned.chain(gone.cloned()).collect(),
        config_maps: work.config_maps.iter().filter_map(|edit| config_map(&edit.name)).collect(),
    }
}

pub fn of_node(identity: &NodeIdentity, objects: &Inventory) -> NodeParticulars {
    // A host that was not read is not lost.
    let is_lost = |name: &str| match objects.find::<Host>("", name) {
        Some(host) => !host.is_ready(),
        None => objects.is_absent(Kind::Node, "", name) || objects.is_complete(Kind::Node, ""),
    };
    NodeParticulars {
        pod_uid: identity.pod_uid().map(str::to_owned),
        restarts: identity.pod.and_then(|pod| pod.container("scylla")).map_or(0, |scylla| scylla.restarts()),
        host: identity.host().map(str::to_owned),
        host_is_lost: identity.host().is_some_and(is_lost),
        host_id: identity.host_id().map(str::to_owned),
        replaces: identity.service.and_then(|service| service.label(labels::REPLACING_HOST_ID)).map(str::to_owned),
        claim_uid: identity.claim.and_then(View::uid).map(str::to_owned),
        claim_is_terminating: identity.claim.is_some_and(View::is_terminating),
    }
}

/// All of a ConfigMap that a pod can read.
pub fn contents(config_map: &Value) -> Value {
    json!({"data": config_map["data"].strings(), "binaryData": config_map["binaryData"].strings()})
}
