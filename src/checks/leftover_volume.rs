//! Nodes that would start on old data.

use super::needs::nothing_more;
use super::{Check, Context};
use crate::model::finding::{Finding, FindingKind, Severity};
use crate::util::words;

pub const LEFTOVER_VOLUME: FindingKind = FindingKind {
    id: "leftover-volume",
    severity: Severity::Warning,
    meaning: "A new node would start on the volume claim of an earlier one. ScyllaDB may refuse the data of a node that has left.",
    advice: "Delete the claim first, unless its node is still a member.",
};

pub const CHECK: Check = Check { defines: &[LEFTOVER_VOLUME], needs: nothing_more, run: &[old_data] };

/// A creation whose nodes start on the data of an earlier cluster.
fn old_data(context: &Context) -> Vec<Finding> {
    let before = context.before();
    let stopped: Vec<_> = before.nodes(|node| !node.has_pod()).map(|(node_ref, _)| before.pod_name(node_ref)).collect();
    if before.exists || stopped.is_empty() {
        return Vec::new();
    }
    let message = format!(
        "This brings back an earlier cluster: {} would start on the old claims, with the old data, all with no gate.",
        words::list(&stopped)
    );
    let remedy = "Keep the ScyllaDB version and the racks that the data was written with. For an empty cluster, delete the claims first.";
    vec![Finding::new(LEFTOVER_VOLUME, message, remedy)]
}
