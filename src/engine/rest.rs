//! Where the racks wait between two steps, and during a pause.
//!
//! A StatefulSet recreates a pod below its partition from its *current* revision, which is the old template until the
//! whole rack is done. So a full hold would send an updated pod back when it is evicted, perhaps to fewer CPUs than its
//! tablets need. A partly updated rack therefore rests with its partition at its lowest updated pod.
//!
//! There it counts as rolled out, and a template that the operator wrote would restart those pods. But the operator
//! writes nothing while any rack is not rolled out, so another rack is kept that way. With no other rack, the pods are
//! [`exposed`], and we say so.

use super::decision::Action;
use super::progress::Progress;
use crate::model::nodes::Health;
use crate::model::state::{NodeRef, Rack, State};
use crate::operator::cluster::ScyllaCluster;

/// A partition that no number of updated pods can satisfy, so that the rack never counts as rolled out.
pub const BLOCKING_PARTITION: u32 = 99_999;

/// The next write towards rest, for a run that is on its way to `goal`. `stepping` is a rack that is about to restart a pod.
pub fn next(state: &State, goal: &ScyllaCluster, progress: &Progress, stepping: Option<usize>) -> Option<Action> {
    let racks = state.racks.iter().enumerate().filter(|(_, rack)| !rack.lacks_stateful_set);
    let wanted: Vec<_> = racks.map(|(index, rack)| (index, rack, partition(state, index, progress))).collect();

    let too_low = || wanted.iter().filter(|(_, rack, wanted)| rack.partition < *wanted || rack.holder.is_none());
    // A pod that is about to stop comes first.
    let urgent = too_low().find(|(_, rack, _)| rack.partition < rack.frontier());
    if let Some(&(index, ..)) = urgent.or_else(|| too_low().next()) {
        return Some(settle(state, index, progress));
    }
    let is_exposed = |&(index, rack, wanted): &(usize, &Rack, u32)| wanted < rack.replicas || Some(index) == stepping;
    let others = || wanted.iter().filter(|position| !is_exposed(position));
    if wanted.iter().any(is_exposed) && !others().any(|(_, rack, _)| is_a_guard(rack)) {
        // The next node of a rack that is being scaled must get the new template.
        let can_block =
            |rack: &Rack| !rack.nudged && rack.replicas > 0 && rack.replicas == state.cluster.members_of(&rack.name);
        if let Some(&(rack, ..)) = others().rfind(|(_, rack, _)| can_block(rack)) {
            return Some(Action::Pin { rack, partition: BLOCKING_PARTITION });
        }
    }
    let too_high = wanted.iter().find(|(_, rack, wanted)| *wanted < rack.partition.min(rack.replicas));
    match too_high {
        Some(&(index, ..)) => Some(settle(state, index, progress)),
        None => keep_updated_pods(state, goal, |rack| rack.partition),
    }
}

/// An empty rack is none: the very write that brings a new template may remove it.
fn is_a_guard(rack: &Rack) -> bool {
    rack.blocks_the_operator() && rack.replicas > 0
}

/// The next write that puts a held rack back in the way of scaling another. A fresh hold is in the way, but one whose
/// pods have yet to restart counts as rolled out. Nobody knows which rack someone else will scale, so all of them block.
pub fn against_scaling(state: &State) -> Option<Action> {
    let lets_it_pass = |rack: &Rack| {
        let keeps_its_size = rack.replicas > 0 && rack.replicas == state.cluster.members_of(&rack.name);
        rack.is_held() && keeps_its_size && !rack.nudged && !rack.blocks_the_operator()
    };
    let rack = state.racks.iter().position(lets_it_pass).filter(|_| state.racks.len() > 1)?;
    Some(Action::Pin { rack, partition: BLOCKING_PARTITION })
}

/// Moves one rack to where it rests.
pub fn settle(state: &State, rack: usize, progress: &Progress) -> Action {
    match partition(state, rack, progress) {
        partition if partition < state.racks[rack].replicas => Action::Pin { rack, partition },
        _ => Action::Hold(rack),
    }
}

/// The partition at which no running pod restarts, and no updated one would come back on the old template.
pub fn partition(state: &State, index: usize, progress: &Progress) -> u32 {
    let rack = &state.racks[index];
    if rack.nudged || rack.recreates_updated_pods() {
        return rack.replicas;
    }
    // A template that is on its way, as from someone else's write, needs a full hold unless it cannot get through.
    let awaits_template = state.awaits_template(rack);
    if awaits_template && (rack.partition >= rack.replicas || !has_a_lasting_guard(state, progress)) {
        return rack.replicas;
    }
    let is_due = |ordinal: u32| {
        ordinal >= rack.partition || progress.has_asked_to_restart(&state.pod_name(NodeRef { rack: index, ordinal }))
    };
    let mut lowest = rack.replicas;
    while lowest > rack.nodes.count() && is_due(lowest - 1) {
        lowest -= 1;
    }
    for (ordinals, node) in rack.nodes.runs().rev() {
        let is_updated = node.health != Health::Missing && node.is_on(&rack.revision);
        if is_updated && lowest == ordinals.end {
            lowest = ordinals.start;
        }
        // A pod that is on its way to the new template must not be cut off from it.
        while !node.has_pod() && ordinals.contains(&lowest.wrapping_sub(1)) && is_due(lowest - 1) {
            lowest -= 1;
        }
    }
    // Pods are told apart by the StatefulSet's status, so a stale one is no ground for lowering.
    if rack.status_is_stale || awaits_template { lowest.max(rack.partition.min(rack.replicas)) } else { lowest }
}

/// Whether the operator is blocked by a rack that it is not about to scale, and that rests held in full.
fn has_a_lasting_guard(state: &State, progress: &Progress) -> bool {
    state.racks.iter().enumerate().any(|(index, rack)| {
        is_a_guard(rack)
            && rack.replicas == state.cluster.members_of(&rack.name)
            && rack.partition >= rack.replicas
            && partition(state, index, progress) == rack.replicas
    })
}

/// Where a rack has to be held in full, as for a new template, its updated pods are kept by making theirs the current
/// revision. An old pod that is evicted then moves forward too, so this is only for a template that has proved itself.
///
/// `partition` is where a rack is, or is about to be.
pub fn keep_updated_pods(state: &State, goal: &ScyllaCluster, partition: impl Fn(&Rack) -> u32) -> Option<Action> {
    let is_at_risk = |rack: &Rack| {
        let updated = || rack.nodes.runs().filter(|(_, node)| node.has_pod() && node.is_on(&rack.revision));
        !rack.recreates_updated_pods()
            && !rack.nudged
            && updated().any(|(ordinals, _)| ordinals.start < partition(rack))
            && updated().any(|(_, node)| node.is_ready())
    };
    let goes_back = |rack: &Rack| {
        let position = goal.racks().iter().position(|wanted| wanted.name == rack.name);
        position.is_some_and(|position| state.project(goal)[position] == rack.current.template)
    };
    state.racks.iter().position(|rack| is_at_risk(rack) && !goes_back(rack)).map(Action::Advance)
}

/// The pods that a template from someone else's write would restart with no gate, with those that are about to be added.
pub fn exposed(state: &State) -> Vec<NodeRef> {
    if state.racks.iter().any(is_a_guard) {
        return Vec::new();
    }
    let of_rack = |(index, rack): (usize, &Rack)| {
        let end = rack.nodes.count().max(state.cluster.members_of(&rack.name));
        (rack.partition..end).map(move |ordinal| NodeRef { rack: index, ordinal })
    };
    state.racks.iter().enumerate().flat_map(of_rack).collect()
}
