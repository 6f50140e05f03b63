//! Nodes whose Service says that they are leaving, or have left.

use super::needs::nothing_more;
use super::shared::refusal::of_refusal;
use super::{Check, Context};
use crate::engine::decision::Refusal;
use crate::engine::route::Obstacle;
use crate::engine::simulation::StallReason;
use crate::model::finding::{Finding, FindingKind, Severity};
use crate::model::nodes::NodeCondition;

pub const STALE_DECOMMISSION_LABEL: FindingKind = FindingKind {
    id: "stale-decommission-label",
    severity: Severity::Error,
    meaning: "A member's Service carries `scylla/decommissioned` although the node should stay. A scale-down then skips the decommission and deletes the node's volume.",
    advice: "Check with `nodetool status` that the node is still a member, then remove the label.",
};

pub const DECOMMISSION_IN_FLIGHT: FindingKind = FindingKind {
    id: "decommission-in-flight",
    severity: Severity::Error,
    meaning: "A node is leaving, and that cannot be undone. Raising `members` now wedges the rack.",
    advice: "Wait until its pod, Service and volume claim are gone, then scale up.",
};

pub const CHECK: Check = Check {
    defines: &[STALE_DECOMMISSION_LABEL, DECOMMISSION_IN_FLIGHT],
    needs: nothing_more,
    run: &[decommission_labels],
};

fn decommission_labels(context: &Context) -> Vec<Finding> {
    let before = context.before();
    let stale = before
        .stale_decommission_labels()
        .map(|node_ref| of_refusal(before, &Refusal::StaleDecommissionLabel(before.pod_name(node_ref))));
    let is_reported = matches!(
        context.route.obstacle,
        Some(Obstacle::Operator(StallReason::Wedged(_)) | Obstacle::Refusal(Refusal::DecommissionInFlight(_)))
    );
    let leaving = before.nodes(|node| node.is_departing()).filter(|(node_ref, node)| {
        !is_reported
            && (node.condition == Some(NodeCondition::Leaving)
                || node_ref.ordinal >= before.cluster.members_of(&before.racks[node_ref.rack].name))
    });
    let leaving = leaving.map(|(node_ref, _)| {
        let pod = before.pod_name(node_ref);
        if context.is_direct() && node_ref.ordinal < context.desired().members_of(&before.racks[node_ref.rack].name) {
            return of_refusal(before, &Refusal::DecommissionInFlight(pod));
        }
        let message = format!("{pod} is being decommissioned. Nothing else moves until it is gone.");
        Finding::new(DECOMMISSION_IN_FLIGHT, message, "Let it finish; it cannot be undone.")
            .with_severity(Severity::Info)
    });
    stale.chain(leaving).collect()
}
