//! PodDisruptionBudgets that block drains, or are not there to limit them.

use std::collections::BTreeMap;

use super::Context;
use crate::availability::budget::{Budget, Bystander, Owner};
use crate::engine::decision::Refusal;
use crate::engine::gate::Shut;
use crate::engine::route::{Obstacle, Outcome, StepKind};
use crate::engine::state::State;
use crate::finding::{Finding, FindingId};
use crate::operator::labels;
use crate::operator::release::Behaviour;
use crate::words;

/// What is wrong with the budgets now, and what will be at the route's end.
pub fn health(context: &Context) -> Vec<Finding> {
    if matches!(context.route.obstacle, Some(Obstacle::Refusal(Refusal::Gate(Shut::Budget { .. })))) {
        return Vec::new();
    }
    let (now, mut later) = (faults(context, context.before()), faults(context, &context.route.end));
    later.retain(|cause, _| !now.contains_key(cause));
    let later = later
        .into_values()
        .map(|finding| Finding { message: format!("After this change: {}", finding.message), ..finding });
    now.into_values().map(|finding| finding.info_unless(context.moves_nodes())).chain(later).collect()
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Cause {
    NoBudget,
    Overlap(Vec<String>),
    Blocked(String),
    Inflated(String),
}

fn faults(context: &Context, state: &State) -> BTreeMap<Cause, Finding> {
    if state.census(None).nodes() == 0 {
        return BTreeMap::new();
    }
    let of_each =
        state.budgets.iter().filter_map(|budget| blocked(context, state, budget).or_else(|| inflated(state, budget)));
    of_each.chain(overlap(state)).chain(state.budgets.is_empty().then(unguarded)).collect()
}

fn unguarded() -> (Cause, Finding) {
    let message = "No PodDisruptionBudget selects these pods, so drains can evict all of them at once.";
    let remedy =
        "The operator makes one named after the cluster. See that it is running, and what it reports as Degraded.";
    (Cause::NoBudget, Finding::new(FindingId::PdbBlocked, message, remedy))
}

fn overlap(state: &State) -> Option<(Cause, Finding)> {
    state.budgets.get(1)?;
    state.nodes(|_| true).find_map(|(seat, _)| {
        let selecting = state.budgets.iter().filter(|budget| state.selects(&budget.selector, seat));
        let mut names: Vec<_> = selecting.map(|budget| budget.name.clone()).collect();
        names.get(1)?;
        names.sort();
        let message = format!(
            "PodDisruptionBudgets {} select the same pod, {}. Kubernetes refuses to evict a pod that has more than one, so drains hang.",
            words::list(&names),
            state.pod_name(seat)
        );
        let remedy = format!("Keep the operator's own, {}, and delete or narrow the others.", state.cluster.id.name);
        Some((Cause::Overlap(names), Finding::new(FindingId::PdbBlocked, message, remedy)))
    })
}

fn blocked(context: &Context, state: &State, budget: &Budget) -> Option<(Cause, Finding)> {
    let allowance = state.allowance(budget, None);
    let (cause, remedy) = if allowance.sync_failed {
        let uncountable = budget.bystanders.iter().filter_map(|pod| match &pod.owner {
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
        && state.census(None).down() == 0
        && state.selected(&budget.selector).pods > 0
    {
        let unready = words::list(budget.bystanders.iter().filter(|pod| !pod.ready).map(|pod| &pod.name));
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
    Some((Cause::Blocked(budget.name.clone()), Finding::new(FindingId::PdbBlocked, message, remedy)))
}

/// A pod with no controller counts as healthy, but not as expected.
fn inflated(state: &State, budget: &Budget) -> Option<(Cause, Finding)> {
    let (strays, bystanders): (Vec<_>, Vec<_>) =
        budget.bystanders.iter().cloned().partition(|pod| pod.owner == Owner::Nobody);
    strays.first()?;
    let allowed = state.allowance(budget, None).disruptions_allowed;
    let meant = state.allowance(&Budget { bystanders, ..budget.clone() }, None).disruptions_allowed;
    let message = format!(
        "PodDisruptionBudget {} also counts {} as healthy, and so lets drains evict {allowed} at once and not {meant}.",
        budget.name,
        words::list(strays.iter().map(|pod| &pod.name))
    );
    let finding = Finding::new(FindingId::PdbBlocked, message, "Take the selected labels off those pods.");
    (allowed > meant).then(|| (Cause::Inflated(budget.name.clone()), finding))
}

/// The Jobs that follow every change of the token ring.
pub fn cleanup(context: &Context) -> Vec<Finding> {
    let (route, end) = (context.route, &context.route.end);
    let last_scaling =
        route.steps.iter().rposition(|step| matches!(step.action, StepKind::Add | StepKind::Decommission));
    let Some(last) = last_scaling.filter(|_| route.outcome == Outcome::Completes) else { return Vec::new() };
    // A node is exempt for the first ring that it sees.
    let nodes = end.census(None).nodes().saturating_sub((route.steps[last].action == StepKind::Add).into());
    if nodes == 0 {
        return Vec::new();
    }
    let jobs = format!(
        "Once the scaling of step {} has settled, the operator runs a cleanup Job on {}",
        last + 1,
        words::count(nodes as usize, "node")
    );
    let is_broken_by_them = |budget: &&Budget| {
        let pod = Bystander { name: String::new(), ready: true, owner: Owner::Unscalable(String::new()) };
        let with_a_job = Budget { bystanders: vec![pod], ..(*budget).clone() };
        selects_cleanup(context, budget) && end.allowance(&with_a_job, None).sync_failed
    };
    let blocking = end.budgets.iter().filter(is_broken_by_them).map(|budget| {
        let message = format!("{jobs}. PodDisruptionBudget {} will select their pods, which it cannot count, and block every drain until they end.", budget.name);
        Finding::new(FindingId::PdbBlocked, message, format!("Plan no drain until then; {}", cleanup_remedy(context, budget)))
    });
    let mut findings: Vec<_> = blocking.collect();
    if findings.is_empty() && context.before().exists {
        let message = format!("{jobs}, and reports Progressing until they end. They do not block drains.");
        findings.push(Finding::new(FindingId::CleanupJobs, message, "Allow time for them; `apply --safe` waits."));
    }
    findings
}

fn is_the_operators(context: &Context, budget: &Budget) -> bool {
    budget.name == context.desired().id.name
}

fn selects_cleanup(context: &Context, budget: &Budget) -> bool {
    let (cluster, release) = (context.desired(), context.release());
    // A new operator rewrites its own budget.
    let rewritten = (context.subject.leaving.is_some() && is_the_operators(context, budget))
        .then(|| labels::budget_selector(cluster, release));
    rewritten.as_ref().unwrap_or(&budget.selector).matches(&labels::of_cleanup_pod(cluster, release))
}

fn cleanup_remedy(context: &Context, budget: &Budget) -> String {
    let cure = match is_the_operators(context, budget) && !context.release().does(Behaviour::BudgetExcludesJobs) {
        true => "take the label app.kubernetes.io/managed-by off the ScyllaCluster, or upgrade the operator to 1.15"
            .to_owned(),
        false => format!("have the budget's selector require that {} does not exist", labels::JOB_NAME),
    };
    format!("`apply --safe` waits for them. For good, {cure}.")
}
