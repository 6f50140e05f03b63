//! Repairs and backups that a step would cut short.

use jiff::SignedDuration;

use super::needs::nothing_more;
use super::{Check, Context};
use crate::k8s::path::Path;
use crate::model::finding::{Finding, FindingKind, Severity};
use crate::operator::schedule;
use crate::operator::spec::ManagerTask;
use crate::util::json::{Lenient, or_empty};
use crate::util::words;

/// A task that began this long ago may still run, and a change may take this long.
const NEAR: SignedDuration = SignedDuration::from_hours(2);

pub const MAINTENANCE_TASK: FindingKind = FindingKind {
    id: "maintenance-task",
    severity: Severity::Warning,
    meaning: "A repair is running on a node that the probe asked, and the change starts or stops nodes, which makes it fail. It is `info` for a backup or repair of the spec that is due within two hours, or was so in the last two. Only a live plan tells.",
    advice: "Let it end, or suspend ScyllaDB Manager's tasks with `sctool suspend` for the time of the change.",
};

pub const CHECK: Check = Check { defines: &[MAINTENANCE_TASK], needs: nothing_more, run: &[running, due] };

fn running(context: &Context) -> Vec<Finding> {
    let pods = &context.input.usage().repairing;
    let message = format!("A repair is running on {}. It fails when one of its replicas stops.", words::list(pods));
    let finding = || Finding::new(MAINTENANCE_TASK, message, MAINTENANCE_TASK.advice);
    Vec::from_iter((!pods.is_empty() && context.moves_nodes()).then(finding))
}

fn due(context: &Context) -> Vec<Finding> {
    let Some(now) = context.surroundings.read_at.filter(|_| context.moves_nodes()) else { return Vec::new() };
    let spec = &context.before().cluster.spec;
    let finding = |noun: &str, list: &str, task: &ManagerTask| {
        // The status has the date that a relative one came to.
        let reported = &or_empty(&context.input.stored)["status"][list].named(&task.name)["startDate"];
        let start = reported.as_str().or(task.start_date.as_deref()).and_then(|date| date.parse().ok());
        let at = schedule::first_run(task, start, now.checked_sub(NEAR).ok()?..now.checked_add(NEAR).ok()?)?;
        let when = if at <= now { "was due" } else { "is due" };
        let still = if at <= now { ", and may still be running" } else { "" };
        let message = format!("The {noun} {} {when} at {} UTC{still}.", task.name, at.strftime("%H:%M"));
        let finding =
            Finding::new(MAINTENANCE_TASK, message, format!("See `sctool tasks`. {}", MAINTENANCE_TASK.advice));
        Some(finding.with_severity(Severity::Info).at(Path::of("spec").key(list)))
    };
    let backups = spec.backups.iter().filter_map(|task| finding("backup", "backups", task));
    backups.chain(spec.repairs.iter().filter_map(|task| finding("repair", "repairs", task))).collect()
}
