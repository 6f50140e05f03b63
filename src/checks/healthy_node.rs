//! A replace of a node that nothing seems to be wrong with.

use super::needs::nothing_more;
use super::{Check, Context};
use crate::engine::node_work::is_to_come;
use crate::model::finding::{Finding, FindingKind, Severity};
use crate::model::node_work::{Chore, FoundAs, NodeTask, Runbook};

pub const HEALTHY_NODE: FindingKind = FindingKind {
    id: "healthy-node",
    severity: Severity::Error,
    meaning: "`replace` names a node that is up, or one that is being replaced already, and would delete its data. It is a warning without `--yes`, since the cluster's name must then be typed.",
    advice: "Check the pod's name. If this node is meant, pass `--allow healthy-node`, or leave out `--yes` and type the cluster's name.",
};

pub const CHECK: Check = Check { defines: &[HEALTHY_NODE], needs: nothing_more, run: &[healthy] };

fn healthy(context: &Context) -> Vec<Finding> {
    let (settings, work) = (&context.input.settings, context.input.work());
    let is_consented = !settings.is_unattended || settings.allowed.contains(HEALTHY_NODE.id);
    let finding = |task: &NodeTask| {
        let pod = &task.pod;
        let message = match task.found {
            FoundAs::Up => format!(
                "{pod} is up. Replacing it deletes a good replica, and the cluster has one less until it is rebuilt."
            ),
            FoundAs::Replacing => format!(
                "{pod} is being replaced already, and may be streaming its data. This starts over on an empty volume."
            ),
            FoundAs::Down => return None,
        };
        let finding = Finding::new(HEALTHY_NODE, message, HEALTHY_NODE.advice);
        Some(if is_consented { finding.with_severity(Severity::Warning) } else { finding })
    };
    let is_asked_by_name =
        |task: &&NodeTask| work.runbook == Runbook::Replace && matches!(task.chore, Chore::Replace(_));
    work.tasks
        .iter()
        .filter(is_asked_by_name)
        .filter(|task| is_to_come(context.before(), task))
        .filter_map(finding)
        .collect()
}

/// For a run whose plan had the node as down.
pub fn of_node_that_is_back(pod: &str) -> Finding {
    let message = format!("{pod} has come back since the replace was planned, and still has its data.");
    Finding::new(HEALTHY_NODE, message, "Abort to keep it. Resuming shows the new plan.")
}
