//! More restarts than the user has budgeted for.

use super::Context;
use crate::engine::route::{Outcome, StepKind};
use crate::finding::{Finding, FindingId};
use crate::words;

pub fn exceeded(context: &Context) -> Vec<Finding> {
    let restarts = context.route.count(StepKind::Restart);
    let Some(budget) = context.subject.settings.max_restarts.filter(|&budget| restarts > budget as usize) else {
        return Vec::new();
    };
    let safe_fits =
        context.safe.outcome == Outcome::Completes && context.safe.count(StepKind::Restart) <= budget as usize;
    let remedy = match safe_fits {
        true => "Use `kubectl scylla apply --safe`, which stays within the budget.",
        false => FindingId::RestartBudget.advice(),
    };
    let message = format!("This restarts {}, and the budget is {budget}.", words::count(restarts, "pod"));
    let cause = context.changes.iter().find(|change| change.restarts_pods).map(|change| change.path.clone());
    vec![Finding { path: cause, ..Finding::new(FindingId::RestartBudget, message, remedy) }]
}
