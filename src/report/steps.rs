//! A route's steps as rows, with long runs of alike steps folded.

use crate::engine::route::{Route, Step, StepKind};

/// Runs up to this long are shown in full.
const LONGEST_UNFOLDED: usize = 3;

pub const HEADER: [&str; 5] = ["#", "STEP", "POD", "REPLICAS", "DRAINS (PDB)"];

/// Cells in the order of [`HEADER`].
pub fn rows(route: &Route) -> Vec<[String; 5]> {
    let mut rows = Vec::new();
    let mut number = 1;
    let alike = |a: &Step, b: &Step| {
        a.pod.is_some()
            && (a.action, &a.detail, replicas(a), drains(a)) == (b.action, &b.detail, replicas(b), drains(b))
    };
    for run in route.steps.chunk_by(alike) {
        match run {
            [first, .., last] if run.len() > LONGEST_UNFOLDED => {
                let pods = format!("{} to {} ({} pods)", what(first), what(last), run.len());
                rows.push(row(format!("{number}-{}", number + run.len() - 1), first, pods));
            }
            _ => rows.extend(run.iter().zip(number..).map(|(step, number)| row(number.to_string(), step, what(step)))),
        }
        number += run.len();
    }
    rows
}

fn row(number: String, step: &Step, what: String) -> [String; 5] {
    [number, step.action.to_string(), what, replicas(step), drains(step)]
}

fn what(step: &Step) -> String {
    let usual = match step.action {
        StepKind::Hold | StepKind::Release => "every rack",
        StepKind::Deliver => "the new pod templates",
        _ => "",
    };
    match (&step.pod, &step.detail) {
        (Some(pod), Some(detail)) => format!("{pod}, {detail}"),
        (pod, detail) => pod.as_deref().or(detail.as_deref()).unwrap_or(usual).to_owned(),
    }
}

/// The keyspace that is closest to failing, in its worst range.
pub fn replicas(step: &Step) -> String {
    let Some(quorum_status) = step
        .availability
        .tightest()
        .filter(|quorum_status| quorum_status.margin.live > 0 || step.action != StepKind::Add)
    else {
        return "-".into();
    };
    let lost = if step.quorum_loss.is_some() { ": LOST" } else { "" };
    format!("{} up, need {}{lost}", quorum_status.margin.live, quorum_status.margin.needed)
}

/// The budget that allows least.
pub fn drains(step: &Step) -> String {
    match step.pdb.iter().map(|allowance| allowance.disruptions_allowed).min() {
        None => "no budget".into(),
        Some(0) => "blocked".into(),
        Some(allowed) => format!("{allowed} allowed"),
    }
}
