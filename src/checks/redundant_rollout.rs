//! Restarts that the operator makes and no node needs.

use super::needs::nothing_more;
use super::shared::restart_causes::{is_bookkeeping, sole_causes};
use super::{Check, Context};
use crate::engine::route::Outcome;
use crate::input::changes::{Change, Class};
use crate::k8s::write;
use crate::model::finding::{Finding, FindingKind, Severity};
use crate::util::words;

pub const REDUNDANT_ROLLOUT: FindingKind = FindingKind {
    id: "redundant-rollout",
    severity: Severity::Warning,
    meaning: "The operator restarts pods for a change that no running node needs.",
    advice: "`apply --safe` adopts the pods without a restart.",
};

pub const CHECK: Check = Check { defines: &[REDUNDANT_ROLLOUT], needs: nothing_more, run: &[redundant] };

fn redundant(context: &Context) -> Vec<Finding> {
    let is_needless = |change: &Change| {
        change.class == Class::BootstrapOnly
            || change.is_respelled_quantity()
            || (is_bookkeeping(change) && change.path != write::last_applied_path())
    };
    let (causes, pods) = sole_causes(context, is_needless, is_bookkeeping);
    let Some(first) = causes.first() else { return Vec::new() };
    let message = format!(
        "The operator restarts {} for {}, which no running node needs.",
        words::count(pods, "pod"),
        words::list(causes.iter().map(|change| &change.path))
    );
    let remedy = match context.safe.outcome {
        _ if causes.iter().any(|change| change.is_respelled_quantity()) => "Keep the old notation.",
        Outcome::Completes => "Use `kubectl scylla apply --safe`, which adopts the running pods instead.",
        _ => "Make this change on its own with `kubectl scylla apply --safe`, which adopts the running pods instead.",
    };
    vec![Finding::new(REDUNDANT_ROLLOUT, message, remedy).at(first.path.clone())]
}
