//! What only the database itself shows: schema disagreement, nodes on the move, and nodes down elsewhere.

use super::Context;
use crate::engine::route::StepKind;
use crate::finding::{Finding, FindingId, Severity};
use crate::scylladb::gossip::Unrest;
use crate::words;

pub fn unsettled(context: &Context) -> Vec<Finding> {
    let (route, unrest) = (context.route, &context.before().unrest);
    let down = context.database.peers.iter().filter(|peer| peer.down() > 0);
    let down: Vec<_> = down
        .map(|peer| format!("datacenter {} has {} down", peer.name, words::count(peer.down() as usize, "node")))
        .collect();
    if unrest.is_empty() && down.is_empty() {
        return Vec::new();
    }
    let has_stray = unrest.iter().any(|unrest| matches!(unrest, Unrest::Stray(_)));
    let scales = route.count(StepKind::Add) + route.count(StepKind::Decommission) > 0;
    let (severity, consequence) = match context.is_direct() {
        _ if !context.moves_nodes() => (Severity::Info, "This change does not depend on it."),
        false => (Severity::Warning, "The safe route waits for that to end."),
        true if scales && (has_stray || !down.is_empty()) => {
            (Severity::Error, "ScyllaDB adds or decommissions a node only while all nodes of all datacenters are up.")
        }
        // Whether a restart is safe with those nodes down is a matter of quorum.
        true if unrest.is_empty() => (Severity::Info, "The operator does not wait for that; `apply --safe` does."),
        true => (Severity::Warning, "The operator does not wait for that; `apply --safe` does."),
    };
    let message = format!(
        "The database is not settled: {}. {consequence}",
        words::list(unrest.iter().map(Unrest::to_string).chain(down))
    );
    let id = FindingId::DatabaseUnsettled;
    vec![Finding::new(id, message, id.advice()).with_severity(severity)]
}
