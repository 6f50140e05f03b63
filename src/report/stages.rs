//! The stages of `--emit-stages`, in words.

use super::verdict;
use crate::model::finding::Severity;
use crate::plan::Plan;
use crate::plan::staging::Stage;
use crate::util::words;

/// Nothing, unless stages were asked for.
pub fn sentences(plan: &Plan) -> Vec<String> {
    let Some(staging) = &plan.staging else { return Vec::new() };
    let stages = staging.stages.iter().map(|stage| format!("`{}`: {}", stage.file, judgement(stage)));
    stages.chain(staging.notes.iter().cloned()).collect()
}

/// As in `SAFE. It adds 1 node and restarts no pod.`
pub fn judgement(stage: &Stage) -> String {
    let alarms = stage.plan.findings.iter().filter(|finding| finding.severity > Severity::Info);
    let alarms = words::list(alarms.map(|finding| finding.kind));
    let alarms = if alarms.is_empty() { alarms } else { format!(" ({alarms})") };
    format!("{}{alarms}. It {}.", verdict::label(&stage.plan).0, verdict::effect(&stage.plan.direct))
}
