//! What the `nodetool status` logs of a must-gather folder add to its objects: nodes that are down, and other datacenters.

use std::collections::{BTreeMap, BTreeSet};

use super::answers::Learned;
use super::evidence::Missing;
use crate::assumption::{Assumption, AssumptionId};
use crate::availability::replicas::Datacenter;
use crate::engine::nodes::Health;
use crate::engine::state::{Seat, State};
use crate::json::Lenient;
use crate::manifest::NodetoolLog;
use crate::operator::labels;
use crate::scylladb::nodetool::{self, Liveness, NodeStatus};
use crate::snapshot::inventory::{Inventory, Kind};
use crate::words;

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
    learned.datacenters =
        Datacenter::tally(remote.iter().map(|node| (&*node.datacenter, &*node.rack, node.liveness == Liveness::Up)));
    learned
}

/// Every node that one of the cluster's pods lists, and the pods whose list cannot be read. A node is down if any says so.
fn ring<'a>(state: &State, objects: &Inventory, logs: &'a [NodetoolLog]) -> (Vec<NodeStatus>, Vec<&'a String>) {
    let pods: BTreeSet<_> = state.nodes(|_| true).map(|(seat, _)| state.pod_name(seat)).collect();
    let logs = logs.iter().filter(|log| log.namespace == state.cluster.id.namespace && pods.contains(&log.pod));
    let (mut nodes, mut unread) = (BTreeMap::new(), Vec::new());
    for log in logs {
        // A pod that is starting or cut off sees all others as down, and serves no client.
        let pod = objects.get(Kind::Pod, &log.namespace, &log.pod);
        if pod.is_some_and(|pod| pod.condition("Ready")["status"] != "True") {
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
    (nodes.into_values().filter(|node| node.state != nodetool::State::Joining).collect(), unread)
}

fn mark_down(state: &mut State, objects: &Inventory, nodes: &[NodeStatus]) -> Vec<Assumption> {
    let (mut strangers, mut assumptions) = (Vec::new(), Vec::new());
    for node in nodes.iter().filter(|node| node.liveness != Liveness::Up) {
        match seat_of(state, objects, node) {
            Some(seat) => mark(state, seat),
            None => strangers.push(node),
        }
    }
    // A down node that is no pod of ours still owns replicas, so a node of its rack stands in for it.
    for node in strangers {
        let up = state.nodes(|node| node.is_up()).map(|(seat, _)| seat);
        let Some(seat) = up.min_by_key(|seat| state.racks[seat.rack].name != node.rack) else { continue };
        let message =
            format!("Node {} is down and matches no pod; it is counted as {}.", node.address, state.pod_name(seat));
        assumptions.push(Assumption::new(AssumptionId::NodeWithoutPod, message));
        mark(state, seat);
    }
    assumptions
}

pub(super) fn mark(state: &mut State, seat: Seat) {
    state.racks[seat.rack].nodes.update(seat.ordinal, |node| {
        if node.health == Health::Ready {
            node.health = Health::Unseen;
        }
    });
}

/// By host ID, or else by address: a pod's address may have been another node's.
fn seat_of(state: &State, objects: &Inventory, node: &NodeStatus) -> Option<Seat> {
    let find = |kind, test: &dyn Fn(&serde_json::Value) -> bool| {
        let mut seats = state.nodes(|_| true).map(|(seat, _)| seat);
        seats.find(|seat| objects.get(kind, &state.cluster.id.namespace, &state.pod_name(*seat)).is_some_and(test))
    };
    let by_host_id = |id| find(Kind::Service, &|service| service.annotation(labels::HOST_ID) == Some(id));
    (node.host_id.as_deref().and_then(by_host_id))
        .or_else(|| find(Kind::Service, &|service| service["spec"]["clusterIP"] == node.address))
        .or_else(|| find(Kind::Pod, &|pod| pod["status"]["podIP"] == node.address))
}
