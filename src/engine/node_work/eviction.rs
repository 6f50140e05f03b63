//! A restart by eviction.

use super::{WorkAction, judgement};
use crate::engine::decision::{Decision, Waiting};
use crate::engine::gate::{Blocker, Gate};
use crate::model::node_work::{Eviction, NodeTask, NodeWork};
use crate::model::nodes::Node;
use crate::model::state::{NodeRef, State};

/// Whether the pod is still the one that was to go. Whatever else has restarted it has done our work.
pub fn is_due(state: &State, pod: &str, pod_uid: &Option<String>) -> bool {
    let node = state.node_named(pod).and_then(|node_ref| state.node(node_ref));
    node.is_some_and(Node::has_pod) && state.particulars.of(pod).pod_uid == *pod_uid
}

pub fn next(work: &NodeWork, gate: &Gate, task: &NodeTask, node_ref: NodeRef, purpose: Eviction) -> Decision {
    match judgement::may_evict(gate, node_ref, task.found) {
        Ok(()) => WorkAction::Evict(node_ref, purpose).into(),
        // A change must get as far as writing its settings, which may be the cure.
        Err(blocker @ Blocker::KeepsAnotherDown { .. }) if !work.stands_alone() => Waiting::Gate(blocker).into(),
        Err(blocker) => blocker.into(),
    }
}
