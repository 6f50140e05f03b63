//! A node whose next restart wipes it.

use super::needs::nothing_more;
use super::{Check, Context};
use crate::engine::route::Outcome;
use crate::model::finding::{Finding, FindingKind, Severity};
use crate::model::nodes::NodeCondition;

pub const CLAIM_TERMINATING: FindingKind = FindingKind {
    id: "claim-terminating",
    severity: Severity::Error,
    meaning: "A node's volume claim has been deleted, and lasts only as long as its pod. The next restart wipes that node, and it starts as a new member. No override opens the gate. It is a warning for a change that moves no node.",
    advice: "Set the volume's reclaim policy to Retain at once. Then bind it to a new claim, or replace the node.",
};

pub const CHECK: Check = Check { defines: &[CLAIM_TERMINATING], needs: nothing_more, run: &[deleted_claims] };

fn deleted_claims(context: &Context) -> Vec<Finding> {
    let before = context.before();
    let is_harmless = !context.moves_nodes() && context.route.outcome == Outcome::Completes;
    let severity = if is_harmless { Severity::Warning } else { Severity::Error };
    let doomed = before.nodes(|node| node.condition == Some(NodeCondition::ClaimDeleted));
    let doomed = doomed.filter(|(node_ref, _)| !context.replaces(&before.pod_name(*node_ref)));
    doomed.map(|(node_ref, _)| of_deleted_claim(&before.pod_name(node_ref)).with_severity(severity)).collect()
}

pub fn of_deleted_claim(pod: &str) -> Finding {
    let id = CLAIM_TERMINATING;
    let message = format!("The volume claim of {pod} is Terminating. The next restart of that pod wipes the node.");
    Finding::new(id, message, id.advice)
}
