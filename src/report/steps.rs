//! A plan's routes as tables, with long runs of alike steps folded.

use super::table::ReportExtent;
use super::verdict;
use crate::checks::pdb_blocked::PDB_BLOCKED;
use crate::engine::route::{Route, Step, StepKind};
use crate::plan::Plan;
use crate::util::words;

/// Runs up to this long are shown in full.
const LONGEST_UNFOLDED: usize = 3;

pub struct StepTable {
    pub title: &'static str,
    pub header: Vec<&'static str>,
    pub rows: Vec<Vec<String>>,
    /// Sentences for below the rows.
    pub notes: Vec<String>,
}

/// One table if the routes do the same to the nodes.
pub fn tables(plan: &Plan, extent: ReportExtent) -> Vec<StepTable> {
    let table = |title, route| table(title, plan, route, extent);
    if extent == ReportExtent::SafeRoute || plan.operation.is_a_runbook() {
        return vec![table("Steps", &plan.safe)];
    }
    let mut direct = table("Written directly (kubectl, Helm, Argo CD, Flux)", &plan.direct);
    let rolls = plan.direct.steps_of(StepKind::Restart).any(|step| !step.pdb.is_empty());
    if rolls && (plan.direct.quorum_lost || extent == ReportExtent::Everything) {
        direct
            .notes
            .push("The PodDisruptionBudget does not hold a rollout back: its pods are deleted, not evicted.".into());
    }
    if extent == ReportExtent::Summary && are_alike(&plan.direct, &plan.safe) {
        let both = table("Steps", &plan.safe);
        if both.notes == direct.notes {
            return vec![both];
        }
    }
    vec![direct, table("With kubectl scylla apply --safe", &plan.safe)]
}

fn are_alike(direct: &Route, safe: &Route) -> bool {
    // The direct route has the same upgrade, and no step that starts it.
    fn of_nodes(route: &Route) -> impl Iterator<Item = impl PartialEq> {
        let steps = route.steps.iter().filter(|step| !step.is_mechanical && step.action != StepKind::Upgrade);
        steps.map(|step| (step.action, &step.pod, &step.detail, replicas(step)))
    }
    direct.outcome == safe.outcome && of_nodes(direct).eq(of_nodes(safe))
}

fn table(title: &'static str, plan: &Plan, route: &Route, extent: ReportExtent) -> StepTable {
    let is_whole = extent == ReportExtent::Everything;
    let steps: Vec<_> = route.steps.iter().filter(|step| is_whole || !step.is_mechanical).collect();
    let mut columns: Vec<Column> = Vec::new();
    if steps.iter().any(|step| step.availability.tightest().is_some()) {
        columns.push(("REPLICAS", replicas));
    }
    if is_whole || plan.findings.iter().any(|finding| finding.kind == PDB_BLOCKED) {
        columns.push(("PDB ALLOWS", evictions));
    }
    StepTable {
        title,
        header: ["#", "STEP", "POD"].into_iter().chain(columns.iter().map(|(name, _)| *name)).collect(),
        rows: rows(&steps, &columns),
        notes: Vec::from_iter(verdict::ending(plan, route)),
    }
}

type Column = (&'static str, fn(&Step) -> String);

fn rows(steps: &[&Step], columns: &[Column]) -> Vec<Vec<String>> {
    let row = |number, step: &Step, what| {
        let cells = columns.iter().map(|(_, cell)| cell(step));
        [number, step.action.to_string(), what].into_iter().chain(cells).collect()
    };
    let mut rows = Vec::new();
    let mut number = 1;
    for run in steps.chunk_by(|a, b| {
        let same = |(_, cell): &Column| cell(a) == cell(b);
        a.pod.is_some() && (a.action, &a.detail) == (b.action, &b.detail) && columns.iter().all(same)
    }) {
        match *run {
            [first, .., last] if run.len() > LONGEST_UNFOLDED => {
                let mut racks: Vec<_> = run.iter().filter_map(|step| step.rack.as_deref()).collect();
                racks.dedup();
                let pods = match racks[..] {
                    [_] => format!("{} to {}", first.pod.as_deref().unwrap_or_default(), what(last)),
                    _ => with_detail(&format!("{} pods of racks {}", run.len(), words::list(racks)), last),
                };
                rows.push(row(format!("{number}-{}", number + run.len() - 1), first, pods));
            }
            _ => rows.extend(run.iter().zip(number..).map(|(step, number)| row(number.to_string(), step, what(step)))),
        }
        number += run.len();
    }
    rows
}

fn what(step: &Step) -> String {
    with_detail(step.pod.as_deref().unwrap_or_default(), step)
}

fn with_detail(pods: &str, step: &Step) -> String {
    let usual = match step.action {
        StepKind::Hold | StepKind::Release => "every rack",
        StepKind::Deliver => "the new pod templates",
        StepKind::Adopt => "with no restart",
        _ => "",
    };
    match (pods, step.detail.as_deref().unwrap_or(usual)) {
        (only, "") | ("", only) => only.to_owned(),
        (pods, detail) => format!("{pods}, {detail}"),
    }
}

/// The keyspace that is closest to failing, in its worst range.
fn replicas(step: &Step) -> String {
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

/// By the budget that allows least.
fn evictions(step: &Step) -> String {
    match step.pdb.iter().map(|allowance| allowance.disruptions_allowed).min() {
        None => "-".into(),
        Some(allowed) => format!("{allowed} more down"),
    }
}
