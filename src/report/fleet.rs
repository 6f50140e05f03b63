//! Many plans, with one line for each.

use std::cmp::Reverse;

use super::verdict;
use crate::checks::rejected::REJECTED;
use crate::k8s::path::Path;
use crate::model::finding::Severity;
use crate::plan::next_step::NextStep;
use crate::plan::{Plan, PlanOperation};
use crate::util::json::Lenient;
use crate::util::words;

/// Up to this many are also shown in full, as the datacenters of one database would be.
const MOST_IN_FULL: usize = 4;

pub const FLEET_HEADER: [&str; 3] = ["VERDICT", "CLUSTER", "WHAT HAPPENS"];

pub fn worst_first(plans: &[Plan]) -> Vec<&Plan> {
    let mut sorted: Vec<_> = plans.iter().collect();
    sorted.sort_by_cached_key(|plan| {
        (plan.passes, Reverse((verdict::label(plan).1, plan.severity().max(Some(Severity::Info)), plan.has_changes())))
    });
    sorted
}

pub fn are_few(plans: &[Plan]) -> bool {
    plans.iter().filter(|plan| verdict::is_noteworthy(plan)).count() <= MOST_IN_FULL
}

/// The advice, if all that have one agree.
pub fn next_step<'a>(plans: &[&'a Plan]) -> Option<&'a NextStep> {
    let mut all = plans.iter().filter_map(|plan| plan.next.as_ref());
    all.next().filter(|first| all.all(|other| other == *first))
}

/// Cells in the order of [`FLEET_HEADER`].
pub fn row(plan: &Plan) -> [String; 3] {
    let effect = match plan.operation {
        PlanOperation::Delete => "is deleted".into(),
        _ if plan.has_changes() => verdict::effect(plan.gated_route()),
        _ => "nothing".into(),
    };
    let alarms = plan.findings.iter().filter(|finding| finding.severity > Severity::Info);
    let mut ids: Vec<_> = alarms.filter(|finding| finding.kind != REJECTED).map(|finding| finding.kind.id).collect();
    ids.dedup();
    let alarms = if ids.is_empty() { String::new() } else { format!("; {}", words::list(ids)) };
    let version =
        plan.changes.iter().find(|change| change.path == Path::of("spec.version") && !change.before.is_null());
    let version = version.map(|change| format!("{} -> {}: ", change.before.text(), change.after.text()));
    [verdict::label(plan).0, plan.target.to_string(), version.unwrap_or_default() + &effect + &alarms]
}
