//! A new node that takes the name of an earlier one.

use super::decommission_labels::{DECOMMISSION_IN_FLIGHT, STALE_DECOMMISSION_LABEL};
use super::leftover_volume::LEFTOVER_VOLUME;
use super::needs::nothing_more;
use super::{Check, Context};
use crate::engine::route::StepKind;
use crate::k8s::views::View;
use crate::model::finding::Finding;
use crate::observe::identity::NodeIdentity;
use crate::operator::labels;

pub const CHECK: Check = Check { defines: &[], needs: nothing_more, run: &[reused_names] };

/// A new node that takes the name of one whose scale-down has not quite ended.
fn reused_names(context: &Context) -> Vec<Finding> {
    let before = context.before();
    // A creation over old claims has a check of its own.
    if !before.exists {
        return Vec::new();
    }
    let finding = |(pod, rack): (&str, &str)| {
        let ordinal: u32 = pod.rsplit('-').next()?.parse().ok()?;
        // Below the StatefulSet's replicas, what is there was made for this very node.
        before.rack(rack).is_none_or(|rack| ordinal >= rack.replicas).then(|| reused_name(context, pod))?
    };
    let added = context.route.steps_of(StepKind::Add).filter_map(|step| step.pod.as_deref().zip(step.rack.as_deref()));
    added.filter_map(finding).collect()
}

fn reused_name(context: &Context, pod: &str) -> Option<Finding> {
    let NodeIdentity { pod: old_pod, service, claim, .. } = context.node(pod);
    let is_marked = service.is_some_and(|service| service.label(labels::DECOMMISSIONED).is_some());
    if old_pod.is_some() || claim.is_some_and(|claim| claim.is_terminating() || is_marked) {
        let message = format!(
            "The scale-down that removed {pod} has not ended. A node that takes its name now may be decommissioned in its place, or lose its volume."
        );
        let remedy = "Keep members lowered until its pod, Service and volume claim are all gone.";
        let is_awaited = !context.is_direct() && context.before().racks.iter().any(|rack| !rack.leftovers.is_empty());
        return Some(Finding::new(DECOMMISSION_IN_FLIGHT, message, remedy).info_unless(!is_awaited));
    }
    if is_marked {
        let message = format!(
            "The Service {pod} is left from a node that was decommissioned, and still labelled so. The new node of that name would count as decommissioned, and a scale-down would delete its volume at once."
        );
        let remedy =
            format!("Wait for the operator to delete it, or run `{}`.", context.kubectl("delete service", pod));
        return Some(Finding::new(STALE_DECOMMISSION_LABEL, message, remedy));
    }
    let claim = claim?.name();
    let message = format!(
        "{pod} would start on the claim {claim}, which is there already. If that holds a node that has left the cluster, ScyllaDB may refuse to start."
    );
    let remedy = format!("If its data is not needed, first run `{}`.", context.kubectl("delete pvc", claim));
    Some(Finding::new(LEFTOVER_VOLUME, message, remedy))
}
