//! A node whose next restart wipes it.

use super::needs::nothing_more;
use super::{Check, Context};
use crate::engine::route::Outcome;
use crate::input::plan_input::PlanInput;
use crate::k8s::inventory::Inventory;
use crate::k8s::views::Claim;
use crate::model::finding::{Finding, FindingKind, Severity};
use crate::model::nodes::NodeCondition;
use crate::model::target;
use crate::observe::identity::NodeIdentity;
use crate::util::words;

pub const CLAIM_TERMINATING: FindingKind = FindingKind {
    id: "claim-terminating",
    severity: Severity::Error,
    meaning: "A node's volume claim has been deleted, and lasts only as long as its pod. The next restart wipes that node, and it starts as a new member. No override opens the gate. It is a warning for a change that moves no node.",
    advice: "Set the volume's reclaim policy to Retain at once. Then cordon every host that the pod may use, evict the pod, remove uid and resourceVersion from the volume's claimRef, and uncordon once the new claim is bound. Or give the data up, with `kubectl scylla replace`.",
};

pub const CHECK: Check = Check { defines: &[CLAIM_TERMINATING], needs: nothing_more, run: &[deleted_claims] };

fn deleted_claims(context: &Context) -> Vec<Finding> {
    let before = context.before();
    let is_harmless = !context.moves_nodes() && context.route.outcome == Outcome::Completes;
    let severity = if is_harmless { Severity::Warning } else { Severity::Error };
    let doomed = before.nodes(|node| node.condition == Some(NodeCondition::ClaimDeleted));
    let doomed = doomed.filter(|(node_ref, _)| !context.replaces(&before.pod_name(*node_ref)));
    let finding = |pod: &str| with_rescue(&context.surroundings.current, context.input, pod).with_severity(severity);
    doomed.map(|(node_ref, _)| finding(&before.pod_name(node_ref))).collect()
}

pub fn of_deleted_claim(pod: &str) -> Finding {
    let id = CLAIM_TERMINATING;
    let message = format!("The volume claim of {pod} is Terminating. The next restart of that pod wipes the node.");
    Finding::new(id, message, id.advice)
}

/// The same with the commands that save the volume, where the claim names it.
pub fn with_rescue(objects: &Inventory, input: &PlanInput, pod: &str) -> Finding {
    let (id, finding) = (input.id(), of_deleted_claim(pod));
    let Some(volume) = NodeIdentity::named(objects, &id.namespace, pod).claim.and_then(Claim::volume) else {
        return finding;
    };
    let (context, flags) = input.label().map(|label| (label.context_flag(), label.flags())).unwrap_or_default();
    let patch = |spec: &str| format!(r#"`kubectl patch pv {}{context} -p '{{"spec":{spec}}}'`"#, words::shell(volume));
    let remedy = format!(
        "Keep the volume at once: {}. Then cordon every host that the pod may use, evict the pod, free the volume with {}, \
         and uncordon once the new claim is bound. Or give the data up, with `{}`.",
        patch(r#"{"persistentVolumeReclaimPolicy":"Retain"}"#),
        patch(r#"{"claimRef":{"uid":null,"resourceVersion":null}}"#),
        target::replace_command(id, pod) + &flags,
    );
    Finding { remedy, ..finding }
}
