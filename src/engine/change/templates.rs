//! The phases that bring the new pod templates to the StatefulSets, while no pod can follow them.

use std::sync::Arc;

use super::{Cures, Turn};
use crate::engine::adoption::AdoptionVerdict;
use crate::engine::decision::{Action, Decision, Refusal, Waiting, WriteStage};
use crate::engine::stages;
use crate::model::nodes::{Health, Node};
use crate::model::overrides::Override;
use crate::model::state::{NodeRef, Rack};

/// A nudge that overtakes the write gets the old template back, so a wrong one is asked for again.
const MOST_NUDGES: u8 = 2;

pub(super) fn write_settings(turn: &Turn) -> Option<Decision> {
    let state = turn.state;
    if turn.progress.settings_written {
        return None;
    }
    // Scaling that has begun must end. Scaling that waits behind a hold is taken back, and redone through the gate.
    if state.awaits_scaling() && !turn.operator_is_blocked() {
        return Some(turn.await_request(Waiting::Scaling));
    }
    let settings = stages::settings(state, turn.desired);
    if settings == *state.cluster {
        return None;
    }
    let changes_pods = || {
        let mut templates = settings.racks().iter().zip(state.project(&settings));
        templates.any(|(rack, template)| state.required_of(&rack.name).is_some_and(|now| *now != template))
    };
    if (is_pending(turn) || changes_pods())
        && let Some(hold) = turn.hold_all()
    {
        return Some(hold);
    }
    Some(Action::Write(WriteStage::Settings, Arc::new(settings)).into())
}

pub(super) fn scrub(turn: &Turn) -> Option<Decision> {
    let leftovers = &turn.change.restoration.as_ref()?.leftovers;
    let present = &turn.state.inheritable;
    let is_left = leftovers.labels.keys().any(|key| present.labels.contains_key(key))
        || leftovers.annotations.keys().any(|key| present.annotations.contains_key(key));
    if !is_left {
        return None;
    }
    if let Some(hold) = turn.hold_all() {
        return Some(hold);
    }
    // An operator that has yet to see the old spec would put the keys back.
    if turn.state.report.behind {
        return Some(Waiting::Operator.into());
    }
    Some(Action::Scrub(leftovers.clone()).into())
}

/// Gets the operator to write every rack's template while no pod can follow it, and checks what it wrote.
pub(super) fn deliver(turn: &Turn) -> Option<Decision> {
    let state = turn.state;
    let nudged = state.racks.iter().filter(|rack| rack.nudged).map(|rack| &rack.name);
    let not_created = state.cluster.racks().iter().map(|rack| &rack.name).filter(|name| state.rack(name).is_none());
    let awaited: Vec<_> = nudged.chain(not_created).cloned().collect();
    let is_pending = is_pending(turn);
    if turn.upgrade_is_written() || (awaited.is_empty() && !is_pending) {
        return None;
    }
    let needs_a_nudge =
        |rack: &Rack| is_pending && turn.progress.nudges(&rack.name) == Some(0) && !is_partly_updated(turn, rack);
    // All are held before the first is nudged: that lets the operator through to every rack.
    if let Some(hold) = turn.hold(|rack| needs_a_nudge(rack) || rack.nudged) {
        return Some(hold);
    }
    // A decommission that had begun ends once the operator is let through. A partition above what is left would block it.
    if let Some((index, _)) = turn.racks().find(|(_, rack)| rack.nudged && rack.partition > rack.replicas) {
        return Some(Action::Hold(index).into());
    }
    if let Some((index, _)) = turn.racks().find(|(_, rack)| needs_a_nudge(rack)) {
        // A pod that is down keeps the operator from delivering its own cure.
        return Some(repair(turn).unwrap_or_else(|| turn.nudge(index)));
    }
    if let Some(decision) = turn.racks().find_map(|(index, rack)| verify(turn, index, rack)) {
        return Some(decision);
    }
    if awaited.is_empty() {
        return None;
    }
    turn.pod_in_the_way().or_else(|| turn.let_operator_through()).or(Some(Waiting::Templates(awaited).into()))
}

pub(super) fn adopt(turn: &Turn) -> Option<Decision> {
    if turn.upgrade_is_written() {
        return None;
    }
    turn.racks().find_map(|(index, rack)| turn.adopt_in(index, rack))
}

/// Whether a template may be on its way to pods, or held back from them.
fn is_pending(turn: &Turn) -> bool {
    let state = turn.state;
    let is_unsettled = |rack: &Rack| {
        rack.is_restrained()
            || rack.frontier() > 0
            || state.awaits_template(rack)
            || state.undoes_hand_edit(rack, turn.desired)
    };
    !turn.upgrade_is_written() && state.racks.iter().any(is_unsettled)
}

/// Whether a rack is on its way to the right template already. A nudge would need a full hold, and bring nothing.
fn is_partly_updated(turn: &Turn, rack: &Rack) -> bool {
    let is_under_way = !rack.recreates_updated_pods() && rack.frontier() < rack.replicas;
    is_under_way && !turn.state.awaits_template(rack) && !turn.change.open_ended && repair(turn).is_none()
}

fn repair(Turn { state, change, progress, .. }: &Turn) -> Option<Decision> {
    if state.nodes(Node::is_losing_its_data).next().is_some() {
        return None;
    }
    let cures = if change.restoration.is_some() { Cures::Anything } else { Cures::Writable };
    let is_due = |node_ref: NodeRef| {
        let pod = state.pod_name(node_ref);
        change.repairs.contains(&pod) && !progress.has_repaired(&pod) && cures.apply_to(state, node_ref)
    };
    let down = || state.nodes(|node| !node.is_ready());
    // A pod that is merely unready may be serving. It goes only when all that are down are still awaiting their repair.
    let all_are_due = down().all(|(node_ref, _)| is_due(node_ref));
    let may_go = |node: &Node| all_are_due || matches!(node.health, Health::Broken(_));
    let (node_ref, _) = down().find(|(node_ref, node)| is_due(*node_ref) && may_go(node))?;
    Some(Action::Repair(node_ref, cures).into())
}

/// Holds a delivered template to the prediction, since the plan that the user agreed to rests on that.
fn verify(turn: &Turn, index: usize, rack: &Rack) -> Option<Decision> {
    let nudges = turn.progress.nudges(&rack.name)?;
    if nudges == 0 || rack.nudged {
        return None;
    }
    let differences = match turn.state.required_of(&rack.name) {
        Some(required) if *required != rack.revision.template => required.differences(&rack.revision.template),
        _ => Vec::new(),
    };
    if differences.is_empty() {
        // It may still differ from the pods' in something that no input of ours stands for.
        let is_unexplained = |node: &Node| turn.verdict(rack, node) == Some(AdoptionVerdict::Unexplained);
        if turn.change.open_ended || !rack.nodes.runs().any(|(_, node)| is_unexplained(node)) {
            return None;
        }
    } else if nudges < MOST_NUDGES {
        return Some(turn.nudge(index));
    }
    if turn.gate.allowed.contains(&Override::UnexpectedTemplate) {
        return None;
    }
    Some(Decision::Refuse(Refusal::UnexpectedTemplate { rack: index, differences }))
}
