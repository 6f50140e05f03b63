//! Steps that have been asked for, and have not begun.
//!
//! A lower partition, fewer members or a new version is only a request. It takes effect whenever its controller next runs,
//! however the cluster is by then. So a request stands only while its gate is open and a run is there to watch it.

use serde::Serialize;

use super::decision::Action;
use super::progress::Progress;
use super::route::StepKind;
use super::{rest, stages};
use crate::model::nodes::{Node, NodeCondition};
use crate::model::state::{NodeRef, Rack, State};
use crate::operator::cluster::ScyllaCluster;
use crate::operator::dead_ends;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StepRequest {
    Restart(NodeRef),
    Add(NodeRef),
    Decommission(NodeRef),
    Upgrade,
}

impl StepRequest {
    pub fn node(self) -> Option<NodeRef> {
        match self {
            Self::Restart(node_ref) | Self::Add(node_ref) | Self::Decommission(node_ref) => Some(node_ref),
            Self::Upgrade => None,
        }
    }

    pub fn take_back(self, state: &State, progress: &Progress) -> Option<Action> {
        match self {
            Self::Restart(node_ref) => Some(rest::settle(state, node_ref.rack, progress)),
            Self::Add(NodeRef { rack, .. }) | Self::Decommission(NodeRef { rack, .. }) => {
                Some(Action::SetMembers { rack, members: state.racks[rack].replicas })
            }
            // The operator starts no upgrade while a rack is held.
            Self::Upgrade => state.racks.iter().position(Rack::is_loose).map(Action::Hold),
        }
    }

    pub fn step(self, state: &State) -> PendingStep {
        let action = match self {
            Self::Restart(_) => StepKind::Restart,
            Self::Add(_) => StepKind::Add,
            Self::Decommission(_) => StepKind::Decommission,
            Self::Upgrade => StepKind::Upgrade,
        };
        PendingStep { action, pod: self.node().map(|node_ref| state.pod_name(node_ref)) }
    }
}

/// A step that goes on, or may begin, with no run to gate it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct PendingStep {
    pub action: StepKind,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pod: Option<String>,
}

impl std::fmt::Display for PendingStep {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match &self.pod {
            Some(pod) => write!(f, "the {} of {pod}", self.action),
            None => write!(f, "the {}", self.action),
        }
    }
}

/// The requests that can still be taken back.
pub fn open(state: &State, progress: &Progress) -> Vec<StepRequest> {
    if state.report.upgrading {
        return Vec::new();
    }
    let mut requests = Vec::new();
    if upgrade_is_requested(state) {
        requests.push(StepRequest::Upgrade);
    }
    for (index, rack) in state.racks.iter().enumerate().filter(|(_, rack)| !rack.lacks_stateful_set) {
        let node_ref = |ordinal| NodeRef { rack: index, ordinal };
        // In an upgrade, the partitions are the operator's.
        if !progress.upgrade_started {
            requests.extend(next_to_stop(rack).map(|ordinal| StepRequest::Restart(node_ref(ordinal))));
        }
        let written = state.cluster.members_of(&rack.name);
        if progress.requested_members(&rack.name) == Some(written)
            && written != rack.replicas
            && !has_begun(rack, written)
        {
            requests.push(match written > rack.replicas {
                true => StepRequest::Add(node_ref(rack.replicas)),
                false => StepRequest::Decommission(node_ref(rack.replicas - 1)),
            });
        }
    }
    requests
}

/// The highest running pod that the partition lets the StatefulSet controller replace.
fn next_to_stop(rack: &Rack) -> Option<u32> {
    let (ordinal, _) = rack.stale().rfind(|(_, node)| node.has_pod())?;
    (ordinal >= rack.partition).then_some(ordinal)
}

fn upgrade_is_requested(state: &State) -> bool {
    let version = state.cluster.spec.version.split('@').next().unwrap_or_default();
    state.racks.iter().all(|rack| dead_ends::is_hooked_upgrade(&rack.version, version))
        && !state.racks.is_empty()
        && !state.racks.iter().any(Rack::blocks_the_operator)
}

/// A decommission begins with a label on the node's Service. An add begins with a new Service, which is never removed.
pub fn has_begun(rack: &Rack, members: u32) -> bool {
    if members > rack.replicas {
        rack.services > rack.replicas
    } else {
        rack.nodes.top().is_some_and(Node::is_departing)
    }
}

/// A step that began just as it was taken back has to be seen through. A node that leaves although the spec wants it
/// wedges its rack, and a pod that stops under a raised partition comes back on the old template.
pub fn overtaken(state: &State, progress: &Progress) -> Option<Action> {
    state.racks.iter().enumerate().find_map(|(index, rack)| {
        let is_ours = |ordinal| progress.has_asked_to_restart(&state.pod_name(NodeRef { rack: index, ordinal }));
        if state.report.upgrading {
            let is_before_its_turn = rack.holder.is_some() && rack.frontier() == 0 && !rack.status_is_stale;
            return is_before_its_turn.then_some(Action::Release(index));
        }
        if rack.nodes.such_that(|node| !node.has_pod()).any(|(ordinal, _)| is_ours(ordinal))
            && rest::partition(state, index, progress) < rack.partition.min(rack.replicas)
        {
            return Some(rest::settle(state, index, progress));
        }
        let members = progress.withdrawn_members(&rack.name)?;
        let is_under_way = members == rack.replicas || has_begun(rack, members);
        (is_under_way && state.cluster.members_of(&rack.name) != members)
            .then_some(Action::SetMembers { rack: index, members })
    })
}

/// The next write of a run that pauses: it takes back what has not begun, and brings the racks to rest.
pub fn before_pausing(state: &State, goal: &ScyllaCluster, progress: &Progress) -> Option<Action> {
    let taken_back = open(state, progress).into_iter().find_map(|request| request.take_back(state, progress));
    let rest = || if progress.operator_is_upgrading(state) { None } else { rest::next(state, goal, progress, None) };
    taken_back.or_else(|| overtaken(state, progress)).or_else(rest)
}

/// What goes on by itself from here, as far as the cluster shows it.
pub fn in_flight(state: &State) -> Vec<PendingStep> {
    if state.report.upgrading || upgrade_is_requested(state) {
        return vec![StepRequest::Upgrade.step(state)];
    }
    let mut steps = Vec::new();
    for (index, rack) in state.racks.iter().enumerate() {
        let node_ref = |ordinal| NodeRef { rack: index, ordinal };
        // A restart of ours is not over while its pod has yet to be made again.
        let is_due = |node: &Node| !node.is_on(&rack.revision) || (rack.holder.is_some() && !node.has_pod());
        let restarting = rack.nodes.such_that(is_due).rev().filter(|(ordinal, _)| *ordinal >= lowest_partition(rack));
        steps.extend(restarting.map(|(ordinal, _)| StepRequest::Restart(node_ref(ordinal))));
        // With no ScyllaCluster, nothing scales.
        if state.exists {
            let members = state.cluster.members_of(&rack.name);
            let staying = members.min(stages::running_members(state, &rack.name));
            steps.extend((rack.nodes.count()..members).map(|ordinal| StepRequest::Add(node_ref(ordinal))));
            steps.extend((staying..rack.replicas).rev().map(|ordinal| StepRequest::Decommission(node_ref(ordinal))));
        }
    }
    let replacing = state.nodes(|node| node.condition == Some(NodeCondition::Replacing));
    let replaces =
        replacing.map(|(node_ref, _)| PendingStep { action: StepKind::Replace, pod: Some(state.pod_name(node_ref)) });
    steps.into_iter().map(|step| step.step(state)).chain(replaces).collect()
}

/// A controller that has not reported on the latest partition may still act on an earlier one, as one that wakes from a
/// stall does. That can have been a request for the next pod, which was taken back since.
fn lowest_partition(rack: &Rack) -> u32 {
    if rack.status_is_stale { rack.partition.min(rack.frontier().saturating_sub(1)) } else { rack.partition }
}
