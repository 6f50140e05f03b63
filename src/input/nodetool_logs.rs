//! What the `nodetool status` logs of a must-gather folder add to its objects: nodes that are down, and other datacenters.

use std::collections::{BTreeMap, BTreeSet};

use super::answers::Learned;
use super::evidence::Missing;
use crate::k8s::inventory::Inventory;
use crate::k8s::views::{Pod, Service};
use crate::manifest::NodetoolLog;
use crate::model::assumption::{Assumption, AssumptionId};
use crate::model::state::{NodeRef, State};
use crate::observe::gossip_view::mark_unseen;
use crate::observe::identity::NodeIdentity;
use crate::scylladb::gossip::RemoteNode;
use crate::scylladb::nodetool::{self, Liveness, NodeStatus};
use crate::scylladb::replicas::Datacenter;
use crate::util::words;

pub fn learn(state: State, objects: &Inventory, logs: &[NodetoolLog]) -> Learned {
    let mut learned = Learned::nothing(state);
    if logs.is_empty() {
        return learned;
    }
    let (nodes, unread) = ring(&learned.state, objects, logs);
    if !unread.is_empty() {
        let pods = words::list(unread);
        let message = format!("The nodetool status of {pods} cannot be read; it is taken to show nothing amiss.");
        learned.assumptions.push(Assumption::new(AssumptionId::NodetoolNotRead, message));
        // One node's list is enough, as it is when they are asked.
        if nodes.is_empty() {
            learned.missing = Some(Missing::Liveness(format!("the nodetool status of {pods} lists no node")));
        }
    }
    let own = &learned.state.cluster.spec.datacenter.name;
    let (local, remote): (Vec<_>, Vec<_>) = nodes.into_iter().partition(|node| node.datacenter == *own);
    learned.assumptions.extend(mark_down(&mut learned.state, objects, &local));
    let load_of =
        |node: &NodeStatus| Some((learned.state.pod_name(node_of(&learned.state, objects, node)?), node.load? as f64));
    learned.usage.loads = local.iter().filter_map(load_of).collect();
    learned.datacenters =
        Datacenter::tally(remote.iter().map(|node| (&*node.datacenter, &*node.rack, node.liveness == Liveness::Up)));
    let remote_node = |NodeStatus { datacenter, address, liveness, .. }| {
        Some(RemoteNode { datacenter, address: address.parse().ok()?, is_up: liveness == Liveness::Up })
    };
    learned.remote_nodes = remote.into_iter().map(remote_node).collect::<Option<_>>().unwrap_or_default();
    learned
}

/// Every node that one of the cluster's pods lists, and the pods whose list cannot be read. A node is down if any says so.
fn ring<'a>(state: &State, objects: &Inventory, logs: &'a [NodetoolLog]) -> (Vec<NodeStatus>, Vec<&'a String>) {
    let pods: BTreeSet<_> = state.nodes(|_| true).map(|(node_ref, _)| state.pod_name(node_ref)).collect();
    let logs = logs.iter().filter(|log| log.namespace == state.cluster.id.namespace && pods.contains(&log.pod));
    let mut nodes = BTreeMap::new();
    let mut unread = Vec::new();
    for log in logs {
        // A pod that is starting or cut off sees all others as down, and serves no client.
        if objects.find::<Pod>(&log.namespace, &log.pod).is_some_and(|pod| !pod.reports_ready()) {
            continue;
        }
        let listed = nodetool::status(&log.text).inspect_err(|_| unread.push(&log.pod));
        for node in listed.unwrap_or_default() {
            let known = nodes.entry(node.host_id.clone().unwrap_or(node.address.clone())).or_insert(node.clone());
            if node.liveness != Liveness::Up {
                *known = node;
            }
        }
    }
    // A joining node holds no replicas yet.
    (nodes.into_values().filter(|node| node.state != nodetool::RingState::Joining).collect(), unread)
}

fn mark_down(state: &mut State, objects: &Inventory, nodes: &[NodeStatus]) -> Vec<Assumption> {
    let mut strangers = Vec::new();
    let mut assumptions = Vec::new();
    for node in nodes.iter().filter(|node| node.liveness != Liveness::Up) {
        match node_of(state, objects, node) {
            Some(node_ref) => mark_unseen(state, node_ref),
            None => strangers.push(node),
        }
    }
    // A down node that is no pod of ours still owns replicas, so a node of its rack stands in for it.
    for node in strangers {
        let up = state.nodes(|node| node.is_up()).map(|(node_ref, _)| node_ref);
        let Some(node_ref) = up.min_by_key(|node_ref| state.racks[node_ref.rack].name != node.rack) else { continue };
        let message =
            format!("Node {} is down and matches no pod; it is counted as {}.", node.address, state.pod_name(node_ref));
        assumptions.push(Assumption::new(AssumptionId::NodeWithoutPod, message));
        mark_unseen(state, node_ref);
    }
    assumptions
}

/// By host ID, or else by address: a pod's address may have been another node's.
fn node_of(state: &State, objects: &Inventory, node: &NodeStatus) -> Option<NodeRef> {
    let find = |test: &dyn Fn(NodeIdentity) -> bool| {
        let mut nodes = state.nodes(|_| true).map(|(node_ref, _)| node_ref);
        nodes.find(|&node_ref| test(NodeIdentity::of(state, objects, node_ref)))
    };
    let by_host_id = node.host_id.as_deref().and_then(|id| find(&|ours| ours.host_id() == Some(id)));
    by_host_id
        .or_else(|| find(&|ours| ours.service.and_then(Service::cluster_ip) == Some(&node.address)))
        .or_else(|| find(&|ours| ours.pod.and_then(Pod::ip) == Some(&node.address)))
}
