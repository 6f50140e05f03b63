//! What could not be read, where it could change the verdict.

use super::needs::nothing_more;
use super::{Check, Context};
use crate::input::evidence::{self, Missing};
use crate::model::finding::{Finding, FindingKind, Severity};
use crate::model::overrides::Override;

pub const EVIDENCE_MISSING: FindingKind = FindingKind {
    id: Override::EvidenceMissing.id(),
    severity: Severity::Warning,
    meaning: "Something that could change the verdict was asked for and could not be read: Kubernetes objects, or ScyllaDB's answers. The plan takes it to show nothing amiss. `apply --safe` asks again, and stops no node until it has it.",
    advice: "Grant the permission or mend what the message names, and plan again. `--allow evidence-missing` goes on without it.",
};

pub const CHECK: Check = Check { defines: &[EVIDENCE_MISSING], needs: nothing_more, run: &[check] };

fn check(context: &Context) -> Vec<Finding> {
    let mut missing = evidence::all_missing(context.input, context.peers, &context.surroundings.current);
    missing.retain(|missing| missing.could_change_the_verdict(context.input, context.route, context.surroundings));
    Vec::from_iter(finding(&missing))
}

pub fn finding(missing: &[Missing]) -> Option<Finding> {
    if missing.is_empty() {
        return None;
    }
    let message = format!("The plan may be worse than it looks: it {}.", evidence::describe(missing));
    let is_forbidden = missing.iter().any(Missing::is_forbidden);
    let cure = if is_forbidden { "Grant what the Roles in docs/rbac have" } else { "Plan again once that answers" };
    let remedy = match missing.iter().any(|missing| matches!(missing, Missing::Member(_))) {
        true => format!("{cure}. `apply --safe` needs every member of the database that it is told of."),
        false => format!("{cure}. To go on without it, pass --allow evidence-missing."),
    };
    Some(Finding::new(EVIDENCE_MISSING, message, remedy))
}
