//! A claim that is deleted and still there: the next restart wipes its node, or a replace waits for it.

use super::needs::nothing_more;
use super::{Check, Context};
use crate::engine::route::Outcome;
use crate::input::plan_input::PlanInput;
use crate::k8s::inventory::Inventory;
use crate::k8s::views::{Claim, View};
use crate::model::finding::{Finding, FindingKind, Severity};
use crate::model::node_work::{Chore, NodeTask};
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

pub const CLAIM_FINALIZER: FindingKind = FindingKind {
    id: "claim-finalizer",
    severity: Severity::Warning,
    meaning: "The claim of a node that is to be replaced has a finalizer of something other than Kubernetes, such as a backup tool. The node is stopped, and gets no new volume until that has let the claim go.",
    advice: "Make sure that whatever set the finalizer is running, or remove the finalizer first.",
};

pub const CHECK: Check = Check {
    defines: &[CLAIM_TERMINATING, CLAIM_FINALIZER],
    needs: nothing_more,
    run: &[deleted_claims, lingering_claims],
};

/// Kubernetes removes it when the claim's pod has ended.
const IN_USE: &str = "kubernetes.io/pvc-protection";

fn deleted_claims(context: &Context) -> Vec<Finding> {
    let before = context.before();
    let is_harmless = !context.moves_nodes() && context.route.outcome == Outcome::Completes;
    let severity = if is_harmless { Severity::Warning } else { Severity::Error };
    let doomed = before.nodes(|node| node.condition == Some(NodeCondition::ClaimDeleted));
    let doomed = doomed.filter(|(node_ref, _)| !context.replaces(&before.pod_name(*node_ref)));
    let finding = |pod: &str| with_rescue(&context.surroundings.current, context.input, pod).with_severity(severity);
    doomed.map(|(node_ref, _)| finding(&before.pod_name(node_ref))).collect()
}

fn lingering_claims(context: &Context) -> Vec<Finding> {
    let finding = |task: &NodeTask| {
        let Chore::Replace(old) = &task.chore else { return None };
        let claim = context.node(&task.pod).claim.filter(|claim| claim.uid() == old.claim_uid.as_deref())?;
        let others: Vec<_> = claim.finalizers().filter(|finalizer| *finalizer != IN_USE).collect();
        let message =
            format!("{} stays down until {} has let its claim {} go.", task.pod, words::list(&others), claim.name());
        (!others.is_empty()).then(|| Finding::new(CLAIM_FINALIZER, message, CLAIM_FINALIZER.advice))
    };
    context.input.work().tasks.iter().filter_map(finding).collect()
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
