//! What only the database itself shows: schema disagreement, nodes on the move, and nodes down elsewhere.

use super::needs::nothing_more;
use super::{Check, Context};
use crate::model::finding::{Finding, FindingKind, Severity};
use crate::model::overrides::Override;
use crate::scylladb::gossip::RingAnomaly;
use crate::util::words;

pub const DATABASE_UNSETTLED: FindingKind = FindingKind {
    id: Override::DatabaseUnsettled.id(),
    severity: Severity::Warning,
    meaning: "ScyllaDB shows what no pod does: its nodes disagree on the schema, one is joining or leaving, or one is down that is in another datacenter or has no pod. The operator takes no notice, and `apply --safe` waits. It is an error when the change adds or decommissions a node while one is down, which ScyllaDB refuses.",
    advice: "Let it settle; `nodetool status` and `nodetool describecluster` show it. Bring back a node that is down, or remove it with `nodetool removenode` if it is gone for good.",
};

pub const CHECK: Check =
    Check { defines: &[DATABASE_UNSETTLED], needs: nothing_more, run: &[unsettled, scales_beside_a_rollout] };

fn unsettled(context: &Context) -> Vec<Finding> {
    let anomalies = &context.before().anomalies;
    let down = context.database.peers.iter().filter(|peer| peer.down() > 0);
    let down: Vec<_> = down
        .map(|peer| format!("datacenter {} has {} down", peer.name, words::count(peer.down() as usize, "node")))
        .collect();
    if anomalies.is_empty() && down.is_empty() {
        return Vec::new();
    }
    let has_stray = anomalies.iter().any(|anomaly| matches!(anomaly, RingAnomaly::Stray(_)));
    let (severity, consequence) = match context.is_direct() {
        _ if !context.moves_nodes() => (Severity::Info, "This change does not depend on it."),
        false => (Severity::Warning, "The safe route waits for that to end."),
        true if context.scales() && (has_stray || !down.is_empty()) => {
            (Severity::Error, "ScyllaDB adds or decommissions a node only while all nodes of all datacenters are up.")
        }
        // Whether a restart is safe with those nodes down is a matter of quorum.
        true if anomalies.is_empty() => (Severity::Info, "The operator does not wait for that; `apply --safe` does."),
        true => (Severity::Warning, "The operator does not wait for that; `apply --safe` does."),
    };
    let message = format!(
        "The database is not settled: {}. {consequence}",
        words::list(anomalies.iter().map(RingAnomaly::to_string).chain(down))
    );
    let id = DATABASE_UNSETTLED;
    vec![Finding::new(id, message, id.advice).with_severity(severity)]
}

/// Each ScyllaCluster is reconciled by itself, so what is written together happens at once.
fn scales_beside_a_rollout(context: &Context) -> Vec<Finding> {
    let rolling = context.peers.iter().filter(|peer| peer.rolls && peer.datacenter.down() == 0);
    let rolling = words::list(rolling.map(|peer| &peer.datacenter.name));
    if rolling.is_empty() || !context.is_direct() || !context.scales() {
        return Vec::new();
    }
    let message = format!(
        "A node would join or leave while datacenter {rolling} restarts its pods. ScyllaDB adds or decommissions a node only while all nodes of all datacenters are up."
    );
    let remedy = "Write one datacenter after the other, or use `kubectl scylla apply --safe`.";
    vec![Finding::new(DATABASE_UNSETTLED, message, remedy)]
}
