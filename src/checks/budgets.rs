//! PodDisruptionBudgets that block drains, or are not there to limit them.

use super::Context;
use crate::availability::budget::{Budget, Owner};
use crate::engine::decision::Refusal;
use crate::engine::gate::Shut;
use crate::engine::route::Obstacle;
use crate::finding::{Finding, FindingId};
use crate::words;

pub fn health(context: &Context) -> Vec<Finding> {
    let before = context.before();
    let is_the_refusal = matches!(context.route.obstacle, Some(Obstacle::Refusal(Refusal::Gate(Shut::Budget { .. }))));
    if before.census(None).nodes() == 0 || is_the_refusal {
        return Vec::new();
    }
    before.budgets.iter().filter_map(|budget| blocked(context, budget)).collect()
}

fn blocked(context: &Context, budget: &Budget) -> Option<Finding> {
    let allowance = context.before().allowance(budget, None);
    let uncountable = budget.bystanders.iter().filter_map(|pod| match &pod.owner {
        Owner::Unscalable(owner) => Some(format!("{} ({owner})", pod.name)),
        _ => None,
    });
    let (cause, remedy) = if allowance.sync_failed {
        (
            format!("it also selects {}, which it cannot count", words::list(uncountable)),
            "Wait until those pods are gone, or take the selected labels off them.",
        )
    } else if allowance.disruptions_allowed == 0 && context.before().census(None).down() == 0 {
        (
            format!("{} pods are healthy and it requires {}", allowance.healthy, allowance.desired_healthy),
            "Loosen the budget, or bring back the pods that it counts.",
        )
    } else {
        return None;
    };
    let message = format!(
        "PodDisruptionBudget {} blocks every drain: {cause}. It does not slow the operator's rollouts.",
        budget.name
    );
    Some(Finding::new(FindingId::PdbBlocked, message, remedy))
}
