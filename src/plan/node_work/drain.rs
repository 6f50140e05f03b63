//! What a drain does with each pod on its hosts.

use std::collections::{BTreeMap, BTreeSet};

use super::NodesAtHand;
use crate::checks::unschedulable_pod::{NewPod, VolumeFate, first_not_to_return, has_local_volume};
use crate::input::databases::Peer;
use crate::input::plan_input::PlanInput;
use crate::k8s::inventory::Inventory;
use crate::k8s::meta::Id;
use crate::model::node_work::{Drain, Eviction, FoundAs, NodeTask, NodeWork, Runbook};
use crate::model::nodes::{Health, Node};
use crate::model::state::NodeRef;
use crate::observe::identity::NodeIdentity;

/// What becomes of a pod that cannot move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TiedPods {
    Refuse,
    AwaitHost,
    Replace,
}

pub struct DrainedCluster<'a> {
    pub input: &'a PlanInput,
    pub peers: Vec<Peer>,
    pub objects: &'a Inventory,
}

/// The work of each cluster that has a pod on the hosts.
///
/// `waiting` are the pods that are on no host, and whose volumes are on these.
pub fn works(
    clusters: &[DrainedCluster],
    drain: &Drain,
    waiting: &BTreeSet<Id>,
    tied: TiedPods,
) -> BTreeMap<Id, NodeWork> {
    let mut all: Vec<_> =
        clusters.iter().map(|cluster| (cluster, tasks(cluster, &drain.hosts, waiting, tied))).collect();
    all.retain(|(_, tasks)| !tasks.is_empty());
    // Once a node stays down, no other of its database can go.
    all.sort_by_key(|(cluster, tasks)| (tasks.iter().any(NodeTask::awaits_its_host), cluster.input.id().clone()));
    let work = |(position, (cluster, tasks)): (usize, &(&DrainedCluster, Vec<NodeTask>))| {
        let earlier = all[..position].iter().filter(|(other, _)| is_one_database(cluster, other));
        let down = earlier.flat_map(|(_, tasks)| tasks).filter(|task| task.awaits_its_host());
        let drain = Drain {
            later: all[position + 1..].iter().map(|(other, _)| other.input.id().clone()).collect(),
            has_cordoned: position > 0,
            down_elsewhere: down.map(|task| task.pod.clone()).collect(),
            ..drain.clone()
        };
        let work = NodeWork { runbook: Runbook::Drain, tasks: tasks.clone(), drain, ..NodeWork::default() };
        (cluster.input.id().clone(), work)
    };
    all.iter().enumerate().map(work).collect()
}

fn tasks(
    DrainedCluster { input, objects, .. }: &DrainedCluster,
    hosts: &BTreeSet<String>,
    waiting: &BTreeSet<Id>,
    tied: TiedPods,
) -> Vec<NodeTask> {
    let nodes = NodesAtHand { state: &input.before, objects };
    // A pod that is merely not Ready may be streaming its data, so it is waited for.
    let eviction = |node_ref, purpose| match (nodes.eviction(node_ref, purpose), nodes.state.node(node_ref)) {
        (task, Some(Node { health: Health::Unready, .. })) if task.found == FoundAs::Down => {
            NodeTask { found: FoundAs::Up, ..task }
        }
        (task, _) => task,
    };
    let task = |node_ref: NodeRef| {
        let pod = nodes.state.pod_name(node_ref);
        let new_pod = NewPod { rack: &nodes.state.racks[node_ref.rack].name, pod: &pod, volume: VolumeFate::Kept };
        let replacement = match tied {
            TiedPods::AwaitHost if first_not_to_return(objects, nodes.state, &[new_pod], hosts).is_some() => {
                return eviction(node_ref, Eviction::AwaitHost);
            }
            TiedPods::Replace if has_local_volume(objects, &input.id().namespace, &pod) == Some(true) => {
                // A replace that someone has begun is none that a drain may start over.
                nodes.replacement(node_ref).filter(|task| task.found != FoundAs::Replacing)
            }
            _ => None,
        };
        replacement.unwrap_or_else(|| eviction(node_ref, Eviction::Move))
    };
    let is_on_a_host = |node_ref: &NodeRef| {
        nodes.particulars(*node_ref).host.is_some_and(|host| hosts.contains(&host))
            || waiting.contains(&Id::new(&input.id().namespace, &nodes.state.pod_name(*node_ref)))
    };
    let mut tasks: Vec<_> = nodes.in_order().filter(is_on_a_host).map(task).collect();
    tasks.sort_by_key(|task| (task.awaits_its_host(), task.found == FoundAs::Up));
    tasks
}

/// By what the user has said, or by the addresses that the nodes of one know in the other.
fn is_one_database(one: &DrainedCluster, other: &DrainedCluster) -> bool {
    let is_a_peer = one.peers.iter().any(|peer| peer.id.as_ref() == Some(other.input.id()));
    let members = one.input.membership().zip(other.input.membership());
    let state = &other.input.before;
    let mut addresses =
        state.nodes(|_| true).flat_map(|(node_ref, _)| NodeIdentity::of(state, other.objects, node_ref).addresses());
    is_a_peer
        || members.is_some_and(|(one, other)| one.all == other.all)
        || addresses.any(|address| one.input.remote_nodes().iter().any(|node| node.address == address))
}
