//! More restarts than the user has budgeted for.

use super::needs::nothing_more;
use super::{Check, Context};
use crate::engine::route::{Outcome, StepKind};
use crate::model::finding::{Finding, FindingKind, Severity};
use crate::util::words;

pub const RESTART_BUDGET: FindingKind = FindingKind {
    id: "restart-budget",
    severity: Severity::Error,
    meaning: "The route restarts more pods of one cluster than `--max-restarts`, or `maxRestarts` in the policy file, allows.",
    advice: "Change one rack at a time, or raise the budget for this change with `--max-restarts`.",
};

pub const CHECK: Check = Check { defines: &[RESTART_BUDGET], needs: nothing_more, run: &[exceeded] };

fn exceeded(context: &Context) -> Vec<Finding> {
    let restarts = context.route.count(StepKind::Restart);
    let Some(budget) = context.input.settings.max_restarts.filter(|&budget| restarts > budget as usize) else {
        return Vec::new();
    };
    let safe_fits =
        context.safe.outcome == Outcome::Completes && context.safe.count(StepKind::Restart) <= budget as usize;
    let remedy = match safe_fits {
        true => "Use `kubectl scylla apply --safe`, which stays within the budget.",
        false => RESTART_BUDGET.advice,
    };
    let message = format!("This restarts {}, and the budget is {budget}.", words::count(restarts, "pod"));
    let cause = context.changes.iter().find(|change| change.restarts_pods).map(|change| change.path.clone());
    vec![Finding { path: cause, ..Finding::new(RESTART_BUDGET, message, remedy) }]
}
