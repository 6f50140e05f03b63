//! A replace of a node that nothing seems to be wrong with.

use super::needs::nothing_more;
use super::{Check, Context};
use crate::engine::node_work::is_to_come;
use crate::model::finding::{Finding, FindingKind, Severity};
use crate::model::node_work::{Chore, FoundAs, NodeTask, Runbook};
use crate::model::nodes::Health;
use crate::operator::release::START_SECONDS;

pub const HEALTHY_NODE: FindingKind = FindingKind {
    id: "healthy-node",
    severity: Severity::Error,
    meaning: "`replace` names a node that is up, or one that is being replaced already or that the operator has just restarted, and would delete its data. It is a warning without `--yes`, since the cluster's name must then be typed, and for any other pod that may still be starting.",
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
            FoundAs::Down => return starting(context, pod, is_consented),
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

/// A pod that is not Ready says nothing of its data until it has had its time to start.
fn starting(context: &Context, name: &str, is_consented: bool) -> Option<Finding> {
    let state = context.before();
    let node_ref = state.node_named(name)?;
    let (node, now) = (state.node(node_ref)?, state.particulars.of(name));
    let pod = context.node(name).pod;
    let age = context.surroundings.read_at.zip(pod.and_then(|pod| pod.created_at()?.parse().ok()));
    let is_young = age.is_some_and(|(read_at, made)| read_at.duration_since(made).as_secs() < START_SECONDS.into());
    let is_starting = match node.health {
        Health::Unready => is_young && pod.is_some_and(|pod| pod.scheduling_failure().is_none()),
        Health::Terminating | Health::Missing => true,
        Health::Ready | Health::Unseen | Health::Broken(_) => false,
    };
    if !is_starting || now.host_is_lost || now.claim_uid.is_none() || now.claim_is_terminating {
        return None;
    }
    let is_the_operators = state.racks[node_ref.rack].holder.is_none() && state.restarting().contains(&node_ref);
    let cause = if is_the_operators { "is being restarted by the operator" } else { "has a new pod" };
    let message = format!("{name} {cause}, and may only be starting, with all of its data.");
    let remedy = format!("Give it {START_SECONDS} seconds, and read its log. {}", HEALTHY_NODE.advice);
    let finding = Finding::new(HEALTHY_NODE, message, remedy);
    Some(if is_consented || !is_the_operators { finding.with_severity(Severity::Warning) } else { finding })
}

/// For a run whose plan had the node as down.
pub fn of_node_that_is_back(pod: &str) -> Finding {
    let message = format!("{pod} has come back since the replace was planned, and still has its data.");
    Finding::new(HEALTHY_NODE, message, "Abort to keep it. Resuming shows the new plan.")
}
