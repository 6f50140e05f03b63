//! The task manager's lists of node and tablet operations. Any one node gives them for the whole database.

use serde::Deserialize;

use super::version::Version;

#[derive(Clone, Debug, Deserialize)]
pub struct Task {
    /// Such as `replace`, `rebuild` or `migration`. Empty in 6.2 for a request that is still queued.
    #[serde(default, rename = "type")]
    pub kind: String,
    state: String,
    /// The host ID of the node, where the release tells it.
    #[serde(default, rename = "entity")]
    pub host_id: String,
}

impl Task {
    /// Tasks stay in the list for a while after they end.
    pub fn has_ended(&self) -> bool {
        matches!(self.state.as_str(), "done" | "failed")
    }

    /// Splits, merges and repairs leave each replica where it is.
    pub fn moves_a_tablet(&self) -> bool {
        matches!(self.kind.as_str(), "migration" | "intranode_migration")
    }
}

/// From these releases on, a node that denies having the list has failed to answer.
pub fn lists_node_operations(version: Version) -> bool {
    version.at_least(Version::new(6, 2, 0))
}

pub fn lists_tablet_moves(version: Version) -> bool {
    version.at_least(Version::new(2025, 1, 0))
}
