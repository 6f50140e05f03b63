//! The addresses at which a cluster's nodes can be reached, which is what seeds must be.

use std::net::IpAddr;

use super::identity::NodeIdentity;
use crate::k8s::inventory::Inventory;
use crate::k8s::views::{Pod, Service, View};
use crate::model::state::State;
use crate::operator::spec::Broadcast;

#[derive(Clone, Debug, Default)]
pub struct Contacts {
    /// The nodes of which any address is known, the first of each rack first.
    pub nodes: Vec<Contact>,
    /// Whether every node's broadcast address is known as a number, so that no other number is one of theirs.
    pub is_complete: bool,
    /// Those of the namespace's other Services, which may lead to any node.
    pub fronts: Vec<IpAddr>,
}

#[derive(Clone, Debug)]
pub struct Contact {
    pub pod: String,
    pub is_up: bool,
    /// What it tells the other nodes to reach it at: an address, or a load balancer's host name.
    pub broadcast: Option<String>,
    pub addresses: Vec<IpAddr>,
    /// Those that a restart changes.
    pub passing: Vec<IpAddr>,
}

impl Contacts {
    pub fn of(state: &State, objects: &Inventory) -> Self {
        let cluster = &state.cluster;
        let mut node_refs: Vec<_> = state.nodes(|_| true).collect();
        node_refs.sort_by_key(|(node_ref, _)| node_ref.ordinal);
        let contacts = node_refs.into_iter().map(|(node_ref, node)| {
            let identity = NodeIdentity::of(state, objects, node_ref);
            let broadcast = match cluster.spec.node_broadcast() {
                Broadcast::PodIp => identity.pod.and_then(Pod::ip),
                Broadcast::ClusterIp => identity.service.and_then(Service::cluster_ip),
                Broadcast::LoadBalancer => identity.service.and_then(Service::ingress),
            };
            // On the host's network a pod has the host's address, and its local volume keeps it there.
            let own_address = identity.pod.filter(|_| !cluster.spec.network.host_networking);
            Contact {
                is_up: node.is_up(),
                broadcast: broadcast.map(str::to_owned),
                addresses: identity.addresses(),
                passing: numbers(own_address.into_iter().flat_map(Pod::addresses)),
                pod: identity.name,
            }
        });
        let mut nodes: Vec<_> = contacts.collect();
        let is_complete = nodes.iter().all(|node| !numbers(node.broadcast.as_deref()).is_empty());
        nodes.retain(|node| node.broadcast.is_some() || !node.addresses.is_empty());
        let members = cluster.stateful_set_name("");
        let others = objects.in_namespace::<Service>(&cluster.id.namespace);
        let others = others.filter(|service| !service.name().starts_with(&members));
        Self { nodes, is_complete, fronts: numbers(others.flat_map(Service::addresses)) }
    }
}

fn numbers<'a>(addresses: impl IntoIterator<Item = &'a str>) -> Vec<IpAddr> {
    addresses.into_iter().filter_map(|address| address.parse().ok()).collect()
}
