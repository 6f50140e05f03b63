//! A change that waits for a restart which nothing makes.

use super::needs::nothing_more;
use super::{Check, Context};
use crate::engine::route::StepKind;
use crate::input::changes::Class;
use crate::model::finding::{Finding, FindingKind, Severity};

pub const PENDING_RESTART: FindingKind = FindingKind {
    id: "pending-restart",
    severity: Severity::Info,
    meaning: "The change takes effect only when a node next starts, and this release does not restart for it.",
    advice: "Use `apply --safe --restart-for-config`, or change spec.forceRedeploymentReason with it, so that it is tried now and not in the next incident.",
};

/// For settings that are written already. The command follows.
pub const RESTART_ADVICE: &str = "To try them now and not in the next incident, run ";

pub const CHECK: Check = Check { defines: &[PENDING_RESTART], needs: nothing_more, run: &[pending_restarts] };

fn pending_restarts(context: &Context) -> Vec<Finding> {
    let size = context.desired().size() as usize;
    let all_restart = context.route.count(StepKind::Restart) >= size
        || context.changes.iter().any(|change| change.pods.len() == size && context.is_direct());
    let pending =
        context.changes.iter().filter(|change| change.class == Class::NextRestart && !all_restart).map(|change| {
            let message = format!("{} takes effect on each node only when that next restarts.", change.path);
            Finding::new(PENDING_RESTART, message, PENDING_RESTART.advice).at(change.path.clone())
        });
    pending.collect()
}
