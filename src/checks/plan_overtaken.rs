//! Raised by the engine, through `shared::refusal`.

use super::Check;
use super::needs::nothing_more;
use crate::model::finding::{Finding, FindingKind, Severity};

pub const PLAN_OVERTAKEN: FindingKind = FindingKind {
    id: "plan-overtaken",
    severity: Severity::Error,
    meaning: "Something that the plan named is no longer as it was: a node to be replaced has another claim or host ID, someone has edited a ConfigMap that is to be written or that a node would start with, or a pod has come to a host that is being drained. No override goes past it.",
    advice: "Abort, and run the command again for a new plan.",
};

pub const CHECK: Check = Check { defines: &[PLAN_OVERTAKEN], needs: nothing_more, run: &[] };

pub fn of_revert(config_map: &str) -> Finding {
    let message = format!("Someone else has changed ConfigMap {config_map} since this run wrote it.");
    Finding::new(PLAN_OVERTAKEN, message, "If that is Flux or Argo CD, suspend it. Resuming shows the new plan.")
}

pub fn of_settings(config_map: &str) -> Finding {
    let message = format!(
        "Someone else has edited ConfigMap {config_map} since the plan, and the next node would start with it."
    );
    Finding::new(PLAN_OVERTAKEN, message, "Resuming shows the new plan.")
}
