//! The few words that say what a plan comes to.

use crate::engine::route::{Obstacle, Outcome, Route, StepKind};
use crate::engine::simulation::StallReason;
use crate::input::surroundings::ApplyRunner;
use crate::model::finding::{Finding, Severity};
use crate::model::settings::RouteKind;
use crate::plan::{Plan, PlanOperation};
use crate::util::words;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Mood {
    Good,
    Wary,
    Bad,
}

/// The verdict in a word or two. What cannot be undone is never shown as plainly good.
pub fn label(plan: &Plan) -> (String, Mood) {
    match safety(plan) {
        (word, mood) if plan.irreversible.is_empty() => (word.into(), mood),
        (word, mood) => (format!("{word}, IRREVERSIBLE"), mood.max(Mood::Wary)),
    }
}

/// Excusing a finding opens the gate, but does not make a change safe.
fn safety(plan: &Plan) -> (&'static str, Mood) {
    let route = plan.gated_route();
    let worst = plan.findings.iter().map(|finding| finding.severity).max();
    match route.outcome {
        _ if plan.operation == PlanOperation::Delete => ("REMOVED", Mood::Bad),
        Outcome::Rejected => ("REJECTED", Mood::Bad),
        Outcome::Stuck if matches!(plan.apply, Some(ApplyRunner::Alive(_))) => ("BUSY", Mood::Wary),
        Outcome::Stuck if plan.apply.is_some() => ("PAUSED", Mood::Wary),
        Outcome::Refused => ("NO SAFE ROUTE", Mood::Bad),
        _ if route.quorum_lost => ("UNSAFE", Mood::Bad),
        Outcome::Stuck if !route.is_stuck_as_before || !plan.has_changes() => ("STUCK", Mood::Bad),
        _ if worst == Some(Severity::Error) => ("UNSAFE", Mood::Bad),
        _ if worst == Some(Severity::Warning) => ("CAUTION", Mood::Wary),
        _ if !plan.has_changes() => ("NO CHANGES", Mood::Good),
        _ => ("SAFE", Mood::Good),
    }
}

/// What the gated route does and, where that differs, what the other would.
pub fn sentences(plan: &Plan) -> Vec<String> {
    if plan.operation == PlanOperation::Delete {
        return vec!["The input no longer has this cluster, and a prune deletes it.".into()];
    }
    if plan.operation.is_a_runbook() {
        return vec![format!("This {}.", effect(&plan.safe))];
    }
    match plan.gated_route().outcome {
        Outcome::Stuck if plan.apply.is_some() => {
            return vec!["An apply has yet to end on this cluster. A direct write would not reach its pods.".into()];
        }
        Outcome::Completes if !plan.has_changes() => return vec!["The manifest changes nothing.".into()],
        Outcome::Stuck if !plan.has_changes() => {
            return vec!["The manifest changes nothing, and the operator is stuck already.".into()];
        }
        _ => {}
    }
    let direct = effect(&plan.direct);
    let safe = effect(&plan.safe);
    let written =
        if plan.operation == PlanOperation::Create { "Created directly, it" } else { "Written directly, this change" };
    let mut sentences = vec![format!("{written} {direct}."), format!("With `apply --safe` it {safe}.")];
    match plan.route {
        _ if direct == safe => sentences = vec![format!("This change {direct}.")],
        RouteKind::Safe => sentences.reverse(),
        RouteKind::Direct => {}
    }
    sentences
}

/// Where only the safe route is in question.
pub fn of_the_safe_route(plan: &Plan) -> Vec<String> {
    match plan.has_changes() {
        true => vec![format!("This {}.", effect(&plan.safe))],
        false => vec!["The manifest changes nothing.".into()],
    }
}

pub fn cannot_be_undone(plan: &Plan) -> Option<String> {
    let messages: Vec<_> = plan.irreversible.iter().map(|step| step.message.as_str()).collect();
    (!messages.is_empty()).then(|| messages.join(" "))
}

pub fn gate(plan: &Plan) -> &'static str {
    if plan.passes { "It passes the gate." } else { "The gate refuses it." }
}

/// As in `restarts 2 pods and loses LOCAL_QUORUM`.
pub fn effect(route: &Route) -> String {
    let replaces_workloads = route.steps_of(StepKind::Replace).any(|step| step.pod.is_none());
    let replaces_nodes = route.count(StepKind::Replace) > 0 && !replaces_workloads;
    let kinds = [
        (StepKind::Grow, "grows the volumes of", "rack"),
        (StepKind::Add, "adds", "node"),
        (StepKind::Restart, "restarts", "pod"),
        (StepKind::Decommission, "decommissions", "node"),
        (StepKind::Delete, "deletes the data of", "node"),
        (StepKind::Stop, "stops", "node"),
        match replaces_nodes {
            true => (StepKind::Replace, "wipes and rebuilds", "node"),
            false => (StepKind::Replace, "replaces the pods of", "workload"),
        },
    ];
    let mut parts: Vec<_> = kinds
        .into_iter()
        .filter(|(kind, ..)| {
            route.count(*kind) > 0
                || (*kind == StepKind::Restart && route.outcome == Outcome::Completes && !replaces_nodes)
        })
        .map(|(kind, verb, noun)| match route.count(kind) {
            0 if replaces_workloads => format!("{verb} no ScyllaDB {noun}"),
            0 => format!("{verb} no {noun}"),
            count => format!("{verb} {}", words::count(count, noun)),
        })
        .collect();
    let lost = route.steps.iter().filter(|step| step.quorum_loss.is_some()).find_map(|step| step.availability.lost());
    parts.extend(lost.map(|quorum_status| format!("loses {}", quorum_status.requirement.consistency)));
    match route.outcome {
        Outcome::Completes if matches!(route.obstacle, Some(Obstacle::Operator(StallReason::Ignored(_)))) => {
            "is ignored by the operator".into()
        }
        Outcome::Completes => words::list(parts),
        Outcome::Rejected => "is rejected".into(),
        Outcome::Refused => "is refused".into(),
        Outcome::Stuck if route.is_stuck_as_before => words::list(parts.into_iter().chain(["updates no pod".into()])),
        Outcome::Stuck if parts.is_empty() => "is accepted, but never finishes".into(),
        Outcome::Stuck => format!("{}, then never finishes", words::list(parts)),
    }
}

/// One line for a run with several plans.
pub fn summary(plans: &[Plan]) -> String {
    let refused = plans.iter().filter(|plan| !plan.passes).count();
    let changed = plans.iter().filter(|plan| plan.has_changes()).count();
    let irreversible = match plans.iter().filter(|plan| !plan.irreversible.is_empty()).count() {
        0 => String::new(),
        count => format!(" {count} irreversible,"),
    };
    format!(
        "{}: {changed} with changes,{irreversible} {refused} refused by the gate.",
        words::count(plans.len(), "plan")
    )
}

/// Whether a report on many clusters needs to mention this one.
pub fn is_noteworthy(plan: &Plan) -> bool {
    plan.has_changes() || !plan.passes || label(plan).1 != Mood::Good
}

/// How a route ends, unless its steps say it all.
pub fn ending(plan: &Plan, route: &Route) -> Option<String> {
    let why = route.explanation.as_ref().map(|explanation| format!(" {explanation}")).unwrap_or_default();
    Some(match route.outcome {
        Outcome::Completes if plan.operation == PlanOperation::Delete => "Every pod is deleted at once.".to_owned(),
        Outcome::Completes if route.steps.iter().all(|step| step.is_mechanical) && plan.has_changes() => {
            "No node is touched.".to_owned()
        }
        Outcome::Completes => return None,
        Outcome::Rejected => "Rejected; nothing changes.".to_owned(),
        Outcome::Stuck if route.is_stuck_as_before => format!("The operator stays Degraded, as before.{why}"),
        Outcome::Stuck if plan.apply.is_some() => "The unfinished apply decides when each node goes.".to_owned(),
        Outcome::Stuck => format!("Stuck.{why}"),
        Outcome::Refused => format!("Refused before the first write.{why}"),
    })
}

/// What follows the id of a finding that is allowed.
pub fn excuse(finding: &Finding) -> String {
    match &finding.allowed_because {
        Some(reason) => format!(" (allowed: {reason})"),
        None if finding.allowed => " (allowed)".to_owned(),
        None => String::new(),
    }
}
