//! Whether a change could bring back a node that is down.

use std::collections::BTreeSet;

use crate::engine::adoption;
use crate::model::nodes::Health;
use crate::model::state::{NodeRef, State};
use crate::operator::template::Difference;

/// Whether a node that is down differs from the spec in something that could be why.
pub fn is_curable(state: &State, node_ref: NodeRef) -> bool {
    Cures::Writable.apply_to(state, node_ref)
}

/// The differences that a repair can make good.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cures {
    /// Those that we can write into a template ourselves.
    Writable,
    /// All, since the whole template is at hand.
    Anything,
}

impl Cures {
    pub fn apply_to(self, state: &State, node_ref: NodeRef) -> bool {
        let Some((node, required)) = state.node(node_ref).zip(state.required_of(&state.racks[node_ref.rack].name))
        else {
            return false;
        };
        let is_cure = |difference: &Difference| match self {
            Self::Writable => matches!(difference, Difference::Input(input) if input.is_curable()),
            Self::Anything => !adoption::is_harmless(difference, &BTreeSet::new()),
        };
        matches!(node.health, Health::Unready | Health::Broken(_))
            && node.condition.is_none()
            && node.revision.template.differences(required).iter().any(is_cure)
    }
}
