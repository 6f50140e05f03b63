//! The next step of work on single nodes: a restart, a replace or a drain.
//!
//! Why it is safe:
//!
//! - A pod is stopped only by an eviction of the very pod that was judged, after the gate has passed it on this reading.
//!   One that lands late or twice finds another pod, and is refused.
//! - No rack is held, since no template changes. A step waits while the operator has anything to do, and the
//!   PodDisruptionBudget stands behind the gate.
//! - [`replace`] says why no other data than that of the named node can be lost.

mod config;
mod eviction;
mod judgement;
pub mod replace;
mod simulated;

use super::change::Cures;
use super::decision::{Action, Decided, Decision, Refusal, Waiting};
use super::gate::Gate;
use crate::model::node_work::{Chore, ConfigEdit, Eviction, FoundAs, NodeTask, NodeWork};
use crate::model::state::{NodeRef, State};
pub use config::{edited_config, is_edited_by_another, unwritten_config, write_config};
use replace::{ReplaceStage, ReplaceWrite};

#[derive(Clone, Debug, PartialEq)]
pub enum WorkAction {
    Cordon(String),
    Uncordon(String),
    WriteConfig(ConfigEdit),
    Evict(NodeRef, Eviction),
    Replace(NodeRef, ReplaceWrite),
    /// Take the labels of a replace off a node that still has its claim.
    Unmark(NodeRef),
}

impl From<WorkAction> for Decision {
    fn from(action: WorkAction) -> Self {
        Self::Do(Action::Work(action))
    }
}

type WorkPhase = fn(&NodeWork, &Gate) -> Option<Decision>;

/// The first phase that has something to say decides.
const WORK_PHASES: [(&str, WorkPhase); 4] = [
    // From here on, a replace that is aborted has no labels left, unless its claim is gone.
    ("spare", spare),
    // No pod can move to a host that is being drained.
    ("cordon", cordon),
    // Every pod that is to go has gone, and every replacement has joined.
    ("tasks", next_task),
    // Every node is back, and none is on a drained host.
    ("finish", finish),
];

/// For work that stands alone.
pub fn next(work: &NodeWork, gate: Gate) -> Decided {
    let decided =
        WORK_PHASES.iter().find_map(|&(phase, decide)| Some(Decided { phase, decision: decide(work, &gate)? }));
    decided.unwrap_or(Decided { phase: "done", decision: Decision::Done })
}

/// The tasks whose nodes are there. One that has been decommissioned meanwhile needs nothing.
pub fn tasks<'a>(work: &'a NodeWork, state: &'a State) -> impl Iterator<Item = (&'a NodeTask, NodeRef)> {
    work.tasks.iter().filter_map(|task| Some((task, state.node_named(&task.pod)?)))
}

/// Whether nothing has been done for a task that cannot be taken back.
pub fn is_to_come(state: &State, task: &NodeTask) -> bool {
    match &task.chore {
        Chore::Evict { pod_uid, .. } => {
            let still_has_no_pod = pod_uid.is_none() && state.particulars.of(&task.pod).pod_uid.is_none();
            still_has_no_pod || eviction::is_due(state, &task.pod, pod_uid)
        }
        Chore::Replace(old) => {
            matches!(replace::stage(state, &task.pod, old), ReplaceStage::Unmarked | ReplaceStage::Marked)
        }
        Chore::Spare(_) => false,
    }
}

pub fn spare(work: &NodeWork, gate: &Gate) -> Option<Decision> {
    let mut spared = tasks(work, gate.state).filter(|(task, _)| matches!(task.chore, Chore::Spare(_)));
    spared.find_map(|(task, node_ref)| replace::take_back(gate.state, task, node_ref)).map(Decision::from)
}

/// The next write of a run that pauses.
pub fn before_pausing(work: &NodeWork, state: &State) -> Option<Action> {
    tasks(work, state).find_map(|(task, node_ref)| replace::take_back(state, task, node_ref)).map(Action::Work)
}

fn cordon(work: &NodeWork, gate: &Gate) -> Option<Decision> {
    let cordoned = &gate.state.particulars.cordoned;
    if work.is_an_abort {
        return work
            .drain
            .to_cordon
            .intersection(cordoned)
            .find(|_| work.drain.has_cordoned)
            .cloned()
            .map(WorkAction::Uncordon)
            .map(Decision::from);
    }
    let host = work.drain.hosts.difference(cordoned).next()?;
    // A host is cordoned only when its first pod can follow at once. With none to follow, a node that has no pod just
    // now would be kept off its volume.
    let first = next_task(work, gate).or_else(|| gate.all_up().err().map(Decision::from));
    match first {
        Some(shut @ (Decision::Wait(Waiting::Gate(_)) | Decision::Refuse(_))) => Some(shut),
        _ => Some(WorkAction::Cordon(host.clone()).into()),
    }
}

pub fn next_task(work: &NodeWork, gate: &Gate) -> Option<Decision> {
    tasks(work, gate.state).find_map(|(task, node_ref)| match &task.chore {
        Chore::Evict { pod_uid, purpose } => eviction::is_due(gate.state, &task.pod, pod_uid)
            .then(|| eviction::next(work, gate, task, node_ref, *purpose)),
        Chore::Replace(old) => replace::next(gate, node_ref, old),
        Chore::Spare(_) => None,
    })
}

/// A pod that is down goes before anything that waits for it, if the user has agreed to that.
pub fn evict_pod_that_is_down(work: &NodeWork, gate: &Gate) -> Option<Decision> {
    let state = gate.state;
    tasks(work, state).find_map(|(task, node_ref)| {
        let Chore::Evict { pod_uid, purpose } = &task.chore else { return None };
        let is_down = task.found == FoundAs::Down && state.node(node_ref).is_some_and(|node| !node.is_ready());
        // A pod that is outdated too needs its template, which is a repair.
        let is_up_to_date = !Cures::Anything.apply_to(state, node_ref);
        (is_down && is_up_to_date && eviction::is_due(state, &task.pod, pod_uid))
            .then(|| eviction::next(work, gate, task, node_ref, *purpose))
    })
}

fn finish(work: &NodeWork, gate: &Gate) -> Option<Decision> {
    let state = gate.state;
    // An abort must end even if a node stays down, or nothing else could be done about that node.
    if work.is_an_abort {
        return None;
    }
    let on_a_drained_host = state.particulars.nodes.iter().filter_map(|(pod, node)| Some((pod, node.host.as_ref()?)));
    if let Some((pod, host)) = on_a_drained_host.into_iter().find(|(_, host)| work.drain.hosts.contains(*host)) {
        let is_leaving =
            state.node_named(pod).and_then(|node_ref| state.node(node_ref)).is_some_and(|node| !node.has_pod());
        return Some(match is_leaving {
            true => Waiting::Eviction(pod.clone()).into(),
            false => Decision::Refuse(Refusal::StillOnHost { pod: pod.clone(), host: host.clone() }),
        });
    }
    let staying_down = tasks(work, state).find(|(task, _)| task.awaits_its_host()).map(|(_, node_ref)| node_ref);
    judgement::all_are_back(gate, staying_down).err().map(Decision::from)
}
