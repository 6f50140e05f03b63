//! A replace or a drain that could not begin now.

use super::needs::nothing_more;
use super::{Check, Context};
use crate::engine::decision::{Decision, Waiting};
use crate::engine::progress::Progress;
use crate::engine::{self, node_work};
use crate::model::finding::{Finding, FindingKind, Severity};
use crate::model::node_work::Runbook;

pub const GATE_SHUT: FindingKind = FindingKind {
    id: "gate-shut",
    severity: Severity::Error,
    meaning: "A `replace` or a `drain` could not take its first step now, as while another node is down. Unlike an apply, these do not wait for hours and then start by themselves.",
    advice: "Run it again when `kubectl scylla status --wait` returns. With `--allow gate-shut` it waits for the gate to open.",
};

pub const CHECK: Check = Check { defines: &[GATE_SHUT], needs: nothing_more, run: &[shut] };

fn shut(context: &Context) -> Vec<Finding> {
    let (state, work) = (context.before(), context.input.work());
    let has_begun = work.is_an_abort || !work.tasks.iter().all(|task| node_work::is_to_come(state, task));
    if !matches!(work.runbook, Runbook::Replace | Runbook::Drain) || has_begun {
        return Vec::new();
    }
    match engine::next(state, &context.input.goal(), context.database, &Progress::new(state)).decision {
        Decision::Wait(Waiting::Gate(blocker)) => {
            vec![Finding::new(GATE_SHUT, format!("No node can be taken out now: {blocker}."), GATE_SHUT.advice)]
        }
        _ => Vec::new(),
    }
}
