//! A route that does not get to its end.

use super::needs::nothing_more;
use super::shared::refusal::of_refusal;
use super::{Check, Context};
use crate::engine::decision::Refusal;
use crate::engine::gate::Blocker;
use crate::engine::route::Obstacle;
use crate::engine::simulation::StallReason;
use crate::model::finding::{Finding, FindingKind, Severity};

pub const ROLLOUT_STUCK: FindingKind = FindingKind {
    id: "rollout-stuck",
    severity: Severity::Error,
    meaning: "The manifest is accepted, but the operator never finishes with it.",
    advice: "The finding names the cause and its cure.",
};

pub const CHECK: Check = Check { defines: &[ROLLOUT_STUCK], needs: nothing_more, run: &[dead_end] };

/// Why the route does not complete, where no other check says so.
fn dead_end(context: &Context) -> Vec<Finding> {
    let end = &context.route.end;
    let finding = match &context.route.obstacle {
        Some(Obstacle::Operator(StallReason::DeadEnd(fault))) if context.route.is_stuck_as_before => {
            let message = format!("{} This change updates no pod.", fault.cause);
            Finding::new(ROLLOUT_STUCK, message, &fault.remedy).at(fault.path.clone()).with_severity(Severity::Info)
        }
        Some(Obstacle::Operator(StallReason::DeadEnd(fault) | StallReason::Ignored(fault))) => {
            let is_new = !context.changes.is_empty() || !context.before().exists || !context.is_direct();
            Finding::new(ROLLOUT_STUCK, &fault.cause, &fault.remedy).at(fault.path.clone()).info_unless(is_new)
        }
        Some(Obstacle::Operator(StallReason::Wedged(node_ref))) => {
            of_refusal(end, &Refusal::DecommissionInFlight(end.pod_name(*node_ref)))
        }
        Some(Obstacle::Operator(_)) if !context.is_direct() => Finding::new(
            ROLLOUT_STUCK,
            "The operator would not take the safe route's next step.",
            "See `kubectl scylla status`, and let the cluster settle first.",
        ),
        Some(
            Obstacle::Refusal(
                Refusal::StaleDecommissionLabel(_) | Refusal::Orphans(_) | Refusal::Gate(Blocker::ClaimDeleted { .. }),
            )
            | Obstacle::Operator(_),
        )
        | None => {
            return Vec::new();
        }
        Some(Obstacle::Refusal(refusal)) => of_refusal(end, refusal),
    };
    vec![finding]
}
