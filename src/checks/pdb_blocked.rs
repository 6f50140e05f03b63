//! PodDisruptionBudgets that block drains, or are not there to limit them.

use std::collections::BTreeMap;

use super::needs::nothing_more;
use super::{Check, Context};
use crate::engine::decision::Refusal;
use crate::engine::gate::Blocker;
use crate::engine::route::Obstacle;
use crate::k8s::budget::{Budget, Owner};
use crate::model::finding::{Finding, FindingKind, Severity};
use crate::model::overrides::Override;
use crate::model::state::State;
use crate::operator::labels;
use crate::operator::release::Behaviour;
use crate::util::words;

pub const PDB_BLOCKED: FindingKind = FindingKind {
    id: Override::PdbBlocked.id(),
    severity: Severity::Warning,
    meaning: "A PodDisruptionBudget allows no eviction, so node drains hang; or the pods have none, so drains are not limited at all. A budget never slows the operator's rollouts, which delete pods.",
    advice: "The finding names the pods or budgets that are in the way.",
};

pub const CHECK: Check = Check { defines: &[PDB_BLOCKED], needs: nothing_more, run: &[health] };

/// What is wrong with the budgets now, and what will be at the route's end.
fn health(context: &Context) -> Vec<Finding> {
    if matches!(context.route.obstacle, Some(Obstacle::Refusal(Refusal::Gate(Blocker::Budget { .. })))) {
        return Vec::new();
    }
    let now = faults(context, context.before());
    let mut later = faults(context, &context.route.end);
    later.retain(|cause, _| !now.contains_key(cause));
    let later = later
        .into_values()
        .map(|finding| Finding { message: format!("After this change: {}", finding.message), ..finding });
    now.into_values().map(|finding| finding.info_unless(context.moves_nodes())).chain(later).collect()
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum BudgetFault {
    NoBudget,
    Overlap(Vec<String>),
    Blocked(String),
    Inflated(String),
}

fn faults(context: &Context, state: &State) -> BTreeMap<BudgetFault, Finding> {
    if state.node_counts().nodes() == 0 {
        return BTreeMap::new();
    }
    let of_each =
        state.budgets.iter().filter_map(|budget| blocked(context, state, budget).or_else(|| inflated(state, budget)));
    of_each.chain(overlap(state)).chain(state.budgets.is_empty().then(unguarded)).collect()
}

fn unguarded() -> (BudgetFault, Finding) {
    let message = "No PodDisruptionBudget selects these pods, so drains can evict all of them at once.";
    let remedy =
        "The operator makes one named after the cluster. See that it is running, and what it reports as Degraded.";
    (BudgetFault::NoBudget, Finding::new(PDB_BLOCKED, message, remedy))
}

fn overlap(state: &State) -> Option<(BudgetFault, Finding)> {
    state.budgets.get(1)?;
    state.nodes(|_| true).find_map(|(node_ref, _)| {
        let selecting = state.budgets.iter().filter(|budget| state.selects(&budget.selector, node_ref));
        let mut names: Vec<_> = selecting.map(|budget| budget.name.clone()).collect();
        names.get(1)?;
        names.sort();
        let message = format!(
            "PodDisruptionBudgets {} select the same pod, {}. Kubernetes refuses to evict a pod that has more than one, so drains hang.",
            words::list(&names),
            state.pod_name(node_ref)
        );
        let remedy = format!("Keep the operator's own, {}, and delete or narrow the others.", state.cluster.id.name);
        Some((BudgetFault::Overlap(names), Finding::new(PDB_BLOCKED, message, remedy)))
    })
}

fn blocked(context: &Context, state: &State, budget: &Budget) -> Option<(BudgetFault, Finding)> {
    let allowance = state.allowance(budget, None);
    let (cause, remedy) = if allowance.sync_failed {
        let uncountable = budget.other_pods.iter().filter_map(|pod| match &pod.owner {
            Owner::Unscalable(owner) => Some(format!("{} ({owner})", pod.name)),
            _ => None,
        });
        let remedy = match selects_cleanup(context, budget) {
            true => format!("Let the Jobs end; {}", cleanup_remedy(context, budget)),
            false => "Wait until those pods are gone, or take the selected labels off them.".to_owned(),
        };
        (
            format!("it also selects {}, which it cannot count, and so reports SyncFailed", words::list(uncountable)),
            remedy,
        )
    } else if allowance.disruptions_allowed == 0
        && state.node_counts().down() == 0
        && state.selected(&budget.selector).pods > 0
    {
        let unready = words::list(budget.other_pods.iter().filter(|pod| !pod.ready).map(|pod| &pod.name));
        let besides = if unready.is_empty() { unready } else { format!("; it also selects {unready}, not Ready") };
        (
            format!("it requires {} healthy and has {}{besides}", allowance.desired_healthy, allowance.healthy),
            "Loosen the budget, or bring back the pods that it counts.".to_owned(),
        )
    } else {
        return None;
    };
    let message = format!(
        "PodDisruptionBudget {} blocks every drain: {cause}. It does not slow the operator's rollouts.",
        budget.name
    );
    Some((BudgetFault::Blocked(budget.name.clone()), Finding::new(PDB_BLOCKED, message, remedy)))
}

/// A pod with no controller counts as healthy, but not as expected.
fn inflated(state: &State, budget: &Budget) -> Option<(BudgetFault, Finding)> {
    let (strays, other_pods): (Vec<_>, Vec<_>) =
        budget.other_pods.iter().cloned().partition(|pod| pod.owner == Owner::Nobody);
    strays.first()?;
    let allowed = state.allowance(budget, None).disruptions_allowed;
    let meant = state.allowance(&Budget { other_pods, ..budget.clone() }, None).disruptions_allowed;
    let message = format!(
        "PodDisruptionBudget {} also counts {} as healthy, and so lets drains evict {allowed} at once and not {meant}.",
        budget.name,
        words::list(strays.iter().map(|pod| &pod.name))
    );
    let finding = Finding::new(PDB_BLOCKED, message, "Take the selected labels off those pods.");
    (allowed > meant).then(|| (BudgetFault::Inflated(budget.name.clone()), finding))
}

fn is_the_operators(context: &Context, budget: &Budget) -> bool {
    budget.name == context.desired().id.name
}

pub fn selects_cleanup(context: &Context, budget: &Budget) -> bool {
    let cluster = context.desired();
    let release = context.release();
    // A new operator rewrites its own budget.
    let rewritten = (context.input.leaving.is_some() && is_the_operators(context, budget))
        .then(|| labels::budget_selector(cluster, release));
    rewritten.as_ref().unwrap_or(&budget.selector).matches(&labels::of_cleanup_pod(cluster, release))
}

pub fn cleanup_remedy(context: &Context, budget: &Budget) -> String {
    let cure = match is_the_operators(context, budget) && !context.release().does(Behaviour::BudgetExcludesJobs) {
        true => "take the label app.kubernetes.io/managed-by off the ScyllaCluster, or upgrade the operator to 1.15"
            .to_owned(),
        false => format!("have the budget's selector require that {} does not exist", labels::JOB_NAME),
    };
    format!("`apply --safe` waits for them. For good, {cure}.")
}
