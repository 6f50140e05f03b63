//! The phases that start and stop nodes, one at a time, and the end.

use std::sync::Arc;

use super::Turn;
use crate::engine::decision::{Action, Decision, Waiting, WriteStage};
use crate::engine::gate::Blocker;
use crate::engine::{node_work, stages};
use crate::model::state::{NodeRef, Outage, Rack};

pub(super) fn tend_replaces(Turn { state, desired, change, gate, .. }: &Turn) -> Option<Decision> {
    node_work::spare(&change.work, gate)
        .or_else(|| node_work::replace::unblock_any(&change.work, state))
        .or_else(|| node_work::replace::stranded_first(&change.work, gate, desired))
}

pub(super) fn follow_scaling(turn: &Turn) -> Option<Decision> {
    if !turn.state.awaits_scaling() {
        return None;
    }
    Some(turn.let_operator_through().unwrap_or_else(|| turn.await_request(Waiting::Scaling)))
}

pub(super) fn add(turn: &Turn) -> Option<Decision> {
    let Turn { state, desired, gate, .. } = turn;
    let (index, rack) = turn.racks().find(|(_, rack)| rack.replicas < desired.members_of(&rack.name))?;
    // Nodes join after an upgrade, on the new version, unless the upgrade needs them for quorum.
    let survives_restarts = || top_nodes(turn).all(|node_ref| gate.survives(Outage::Restart, &[node_ref]).is_ok());
    if state.is_upgrade_to(&desired.spec.version) && (turn.upgrade_is_written() || survives_restarts()) {
        return None;
    }
    let restarts_follow = state.racks.iter().any(|rack| needs_restarts(turn, rack));
    if let Err(blocker) = gate.all_up().and_then(|()| gate.versions_agree()) {
        // The wait may be long, and pinned racks are open to another's write meanwhile.
        if restarts_follow && let Some(rest) = turn.rest(None) {
            return Some(rest);
        }
        return Some(blocker.into());
    }
    // The operator scales only while the other racks count as rolled out.
    let clear_the_way = if restarts_follow { turn.let_operator_through() } else { release(turn) };
    if clear_the_way.is_some() {
        return clear_the_way;
    }
    let grown = state.cluster.with_members(&rack.name, rack.replicas + 1);
    Some(Action::Write(WriteStage::Add(NodeRef { rack: index, ordinal: rack.replicas }), Arc::new(grown)).into())
}

pub(super) fn restart(turn: &Turn) -> Option<Decision> {
    if turn.upgrade_is_written() {
        return None;
    }
    let (index, rack) = turn.racks().find(|(_, rack)| needs_restarts(turn, rack))?;
    turn.rest(Some(index)).or_else(|| turn.restart_in(index, rack))
}

pub(super) fn release(turn: &Turn) -> Option<Decision> {
    if turn.upgrade_is_written() || !turn.state.racks.iter().any(Rack::is_restrained) {
        return None;
    }
    // Until the last pod is back, another's write must still reach no pod.
    if let Some(wait) = turn.pod_in_the_way() {
        return turn.rest(None).or(Some(wait));
    }
    match turn.racks().find(|(_, rack)| rack.is_restrained() && rack.frontier() == 0) {
        Some((index, _)) => Some(Action::Release(index).into()),
        // A rack that is to be emptied is never restarted, and stays pinned.
        None => turn.let_operator_through(),
    }
}

pub(super) fn upgrade(turn: &Turn) -> Option<Decision> {
    let Turn { state, desired, gate, .. } = turn;
    if !state.is_upgrade_to(&desired.spec.version) {
        return None;
    }
    let upgraded = stages::upgrade(&state.cluster, desired);
    if upgraded == *state.cluster && (turn.progress.upgrade_started || !turn.operator_is_blocked()) {
        return Some(turn.await_request(Waiting::Upgrade));
    }
    // The operator restarts every node with no gate in between, so each must be able to go now.
    Some(match top_nodes(turn).try_for_each(|node_ref| gate.check(Outage::Restart, &[node_ref])) {
        Ok(()) => Action::Upgrade(Arc::new(upgraded)).into(),
        Err(blocker) => blocker.into(),
    })
}

pub(super) fn decommission(turn: &Turn) -> Option<Decision> {
    let (index, rack) = turn.racks().find(|(_, rack)| rack.replicas > turn.desired.members_of(&rack.name))?;
    let node_ref = NodeRef { rack: index, ordinal: rack.replicas - 1 };
    if let Err(blocker) = turn.gate.check(Outage::Decommission, &[node_ref]).and_then(|()| turn.gate.versions_agree()) {
        return Some(blocker.into());
    }
    let shrunk = turn.state.cluster.with_members(&rack.name, node_ref.ordinal);
    Some(Action::Write(WriteStage::Decommission(node_ref), Arc::new(shrunk)).into())
}

pub(super) fn finish(turn: &Turn) -> Option<Decision> {
    let Turn { state, desired, progress, .. } = *turn;
    let removed: Vec<_> = state.racks.iter().filter(|rack| desired.rack(&rack.name).is_none()).collect();
    // Once its rack is gone from the spec, nothing would ever delete what a node has left behind.
    let leftovers: Vec<_> =
        removed.iter().flat_map(|rack| &rack.leftovers).map(|leftover| leftover.name.clone()).collect();
    if !leftovers.is_empty() {
        return Some(Blocker::Leftovers(leftovers).into());
    }
    if (progress.must_settle || !removed.is_empty())
        && let Some(wait) = unsettled(turn)
    {
        return Some(wait);
    }
    if state.cluster == *desired || progress.finished {
        return None;
    }
    Some(Action::Write(WriteStage::Finish, desired.clone()).into())
}

/// What keeps the cluster from being ready for the next change.
fn unsettled(Turn { state, gate, .. }: &Turn) -> Option<Decision> {
    if let Err(blocker) = gate.all_up() {
        return Some(blocker.into());
    }
    if state.report.behind {
        return Some(Waiting::Operator.into());
    }
    if !state.cleanup_jobs.is_empty() {
        return Some(Blocker::Cleanup(state.cleanup_jobs.clone()).into());
    }
    state.report.progressing.clone().map(|message| Waiting::Rollout(message).into())
}

fn needs_restarts(turn: &Turn, rack: &Rack) -> bool {
    rack.frontier() > 0 && turn.desired.members_of(&rack.name) > 0
}

/// One node of each rack, which stands for all of that rack.
fn top_nodes(turn: &Turn) -> impl Iterator<Item = NodeRef> {
    turn.racks().filter_map(|(index, rack)| Some(NodeRef { rack: index, ordinal: rack.nodes.count().checked_sub(1)? }))
}
