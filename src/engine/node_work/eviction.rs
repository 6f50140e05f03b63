//! A restart by eviction.

use super::{WorkAction, judgement};
use crate::engine::decision::Decision;
use crate::engine::gate::Gate;
use crate::model::node_work::{Eviction, NodeTask};
use crate::model::nodes::Node;
use crate::model::state::{NodeRef, State};

/// Whether the pod is still the one that was to go. Whatever else has restarted it has done our work.
pub fn is_due(state: &State, pod: &str, pod_uid: &Option<String>) -> bool {
    let node = state.node_named(pod).and_then(|node_ref| state.node(node_ref));
    node.is_some_and(Node::has_pod) && state.particulars.of(pod).pod_uid == *pod_uid
}

pub fn next(gate: &Gate, task: &NodeTask, node_ref: NodeRef, purpose: Eviction) -> Decision {
    match judgement::may_evict(gate, node_ref, task.found) {
        Ok(()) => WorkAction::Evict(node_ref, purpose).into(),
        Err(blocker) => blocker.into(),
    }
}
