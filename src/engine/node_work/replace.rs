//! A replace, in the order that has no race.
//!
//! Given only the label `scylla/replace`, the operator deletes the claim first and names the old host ID ten seconds
//! later, so a quick pod starts as a new member. Given both labels at once, it deletes nothing. So we set both, then
//! delete the claim, then stop the pod: whenever a pod starts on an empty volume, it knows which node it replaces.
//!
//! Each of the three writes is gated anew. The first can be taken back, and the second names the claim by its uid.

use super::{WorkAction, judgement};
use crate::engine::decision::{Decision, Refusal, Waiting};
use crate::engine::gate::{Blocker, Gate};
use crate::model::node_work::{Chore, FoundAs, NodeTask, NodeWork, OldNode};
use crate::model::nodes::{Health, NodeCondition};
use crate::model::state::{NodeRef, State};
use crate::operator::cluster::ScyllaCluster;
use crate::operator::pod_inputs::Input;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ReplaceWrite {
    Mark {
        host_id: String,
    },
    DeleteClaim,
    Evict,
    /// The pod's host is lost, so nothing else would ever end it.
    ForceDelete,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ReplaceStage {
    Unmarked,
    Marked,
    /// The claim is deleted, and lasts as long as the pod that uses it.
    Doomed,
    Joining,
    Done,
    /// It has another host ID or another claim, and not by this replace.
    Overtaken,
}

pub fn stage(state: &State, pod: &str, old: &OldNode) -> ReplaceStage {
    let now = state.particulars.of(pod);
    let has_new_claim = now.claim_uid.is_some() && now.claim_uid != old.claim_uid;
    let has_old_host_id = now.host_id.as_ref() == Some(&old.host_id);
    match now.replaces {
        Some(host_id) if host_id != old.host_id => ReplaceStage::Overtaken,
        Some(_) if has_new_claim => ReplaceStage::Joining,
        Some(_) if now.claim_uid.is_none() || now.claim_is_terminating => ReplaceStage::Doomed,
        Some(_) => ReplaceStage::Marked,
        None if has_old_host_id && !has_new_claim => ReplaceStage::Unmarked,
        None if has_new_claim && !has_old_host_id && now.host_id.is_some() => ReplaceStage::Done,
        None => ReplaceStage::Overtaken,
    }
}

/// None when it is done.
pub fn next(gate: &Gate, node_ref: NodeRef, old: &OldNode) -> Option<Decision> {
    let state = gate.state;
    let pod = state.pod_name(node_ref);
    let gated = |write| gated(judgement::may_evict_to_wipe(gate, node_ref), node_ref, write);
    Some(match stage(state, &pod, old) {
        ReplaceStage::Unmarked => gated(ReplaceWrite::Mark { host_id: old.host_id.clone() }),
        ReplaceStage::Marked => gated(ReplaceWrite::DeleteClaim),
        ReplaceStage::Doomed => match unblock(state, node_ref) {
            Some(write) => WorkAction::Replace(node_ref, write).into(),
            None if runs_on_the_old_claim(state, node_ref) => gated(ReplaceWrite::Evict),
            None => Waiting::Replace(node_ref, pod).into(),
        },
        ReplaceStage::Joining => Waiting::Replace(node_ref, pod).into(),
        ReplaceStage::Done => return None,
        ReplaceStage::Overtaken => Decision::Refuse(Refusal::AnotherNode(pod)),
    })
}

/// What comes before a change restarts this pod. None if nothing does: it is not replaced, or its claim is deleted.
pub fn before_restart(work: &NodeWork, gate: &Gate, node_ref: NodeRef) -> Option<Decision> {
    let pod = gate.state.pod_name(node_ref);
    let Chore::Replace(old) = &work.task_of(&pod)?.chore else { return None };
    let verdict = judgement::may_wipe(gate, node_ref);
    match stage(gate.state, &pod, old) {
        ReplaceStage::Unmarked => Some(gated(verdict, node_ref, ReplaceWrite::Mark { host_id: old.host_id.clone() })),
        ReplaceStage::Marked => Some(gated(verdict, node_ref, ReplaceWrite::DeleteClaim)),
        ReplaceStage::Doomed => verdict.err().map(Decision::from),
        ReplaceStage::Joining | ReplaceStage::Done => None,
        ReplaceStage::Overtaken => Some(Decision::Refuse(Refusal::AnotherNode(pod))),
    }
}

/// The writes of a change's replaces that stop no node.
pub fn unblock_any(work: &NodeWork, state: &State) -> Option<Decision> {
    super::tasks(work, state).find_map(|(task, node_ref)| {
        let Chore::Replace(old) = &task.chore else { return None };
        let write = unblock(state, node_ref).filter(|_| stage(state, &task.pod, old) == ReplaceStage::Doomed)?;
        Some(WorkAction::Replace(node_ref, write).into())
    })
}

/// A pod that has got the new placement ahead of its turn finds no host with its volume. No other step passes the gate
/// while it is down, so it is replaced first.
pub fn stranded_first(work: &NodeWork, gate: &Gate, desired: &ScyllaCluster) -> Option<Decision> {
    let state = gate.state;
    super::tasks(work, state).find_map(|(task, node_ref)| {
        let Chore::Replace(old) = &task.chore else { return None };
        let rack = &state.racks[node_ref.rack];
        let is_stranded = state.particulars.of(&task.pod).is_stranded(&state.node(node_ref)?.health);
        let comes_back_moved = || {
            let wanted = state.project_racks(desired, |name| name == rack.name).pop();
            let coming = &rack.revision_at(node_ref.ordinal).template;
            wanted.is_some_and(|wanted| wanted.get(Input::Affinity) == coming.get(Input::Affinity))
        };
        (is_stranded && comes_back_moved()).then(|| next(gate, node_ref, old))?
    })
}

/// The cluster as a change is to see it: a node that we are about to replace still counts as one that runs.
pub fn without_our_marks(work: &NodeWork, state: &State) -> Option<State> {
    let (_, node_ref) = super::tasks(work, state).find(|(task, _)| {
        let Chore::Replace(old) = &task.chore else { return false };
        matches!(stage(state, &task.pod, old), ReplaceStage::Marked | ReplaceStage::Doomed)
    })?;
    let mut state = state.clone();
    state.racks[node_ref.rack].nodes.update(node_ref.ordinal, |node| {
        node.condition = node.condition.filter(|condition| *condition != NodeCondition::Replacing)
    });
    Some(state)
}

/// The labels of an earlier replace stay, since its node needs them.
pub fn take_back(state: &State, task: &NodeTask, node_ref: NodeRef) -> Option<WorkAction> {
    let (Chore::Replace(old) | Chore::Spare(old)) = &task.chore else { return None };
    let is_ours = task.found != FoundAs::Replacing && stage(state, &task.pod, old) == ReplaceStage::Marked;
    is_ours.then_some(WorkAction::Unmark(node_ref))
}

fn gated(verdict: Result<(), Blocker>, node_ref: NodeRef, write: ReplaceWrite) -> Decision {
    verdict.map_or_else(Decision::from, |()| WorkAction::Replace(node_ref, write).into())
}

fn runs_on_the_old_claim(state: &State, node_ref: NodeRef) -> bool {
    let is_scheduled = state.particulars.of(&state.pod_name(node_ref)).host.is_some();
    is_scheduled && state.node(node_ref).is_some_and(|node| node.has_pod())
}

/// Ends a pod that runs no ScyllaDB, and that keeps the new one from being made.
fn unblock(state: &State, node_ref: NodeRef) -> Option<ReplaceWrite> {
    let now = state.particulars.of(&state.pod_name(node_ref));
    match state.node(node_ref)?.health {
        Health::Terminating => now.host_is_lost.then_some(ReplaceWrite::ForceDelete),
        Health::Missing => None,
        // A StatefulSet makes the claim when it makes the pod.
        _ => (now.host.is_none() && now.claim_uid.is_none()).then_some(ReplaceWrite::Evict),
    }
}
