//! Nodes that are down before the change begins.

use super::needs::nothing_more;
use super::{Check, Context};
use crate::engine::change::is_curable;
use crate::engine::route::{Obstacle, StepKind};
use crate::engine::simulation::StallReason;
use crate::model::finding::{Finding, FindingKind, Severity};
use crate::model::node_work::FoundAs;
use crate::model::nodes::{Node, NodeCondition};
use crate::model::state::NodeRef;
use crate::util::words;

pub const UNREADY_POD: FindingKind = FindingKind {
    id: "unready-pod",
    severity: Severity::Error,
    meaning: "A pod is not Ready, or its node is in maintenance or being replaced. The operator updates no rack until that ends, and then starts by itself. It is a warning on the safe route, which waits.",
    advice: "Bring the pod back. If this change is the cure, `apply --safe` can repair that one pod.",
};

pub const CURE_NOT_DELIVERED: FindingKind = FindingKind {
    id: "cure-not-delivered",
    severity: Severity::Warning,
    meaning: "No pod was seen, and ScyllaDB cannot start with the current manifest. The operator updates no rack while a pod is not Ready, so it never delivers the change that would cure it.",
    advice: "Plan against the live cluster, and use `apply --safe --repair POD` if the pod is down.",
};

pub const CHECK: Check =
    Check { defines: &[UNREADY_POD, CURE_NOT_DELIVERED], needs: nothing_more, run: &[troubled_nodes] };

/// Nodes that are down, in maintenance or being replaced.
fn troubled_nodes(context: &Context) -> Vec<Finding> {
    let before = context.before();
    // A creation starts the nodes that have no pod.
    let is_down = |node: &Node| !node.is_up() && !node.is_departing() && (before.exists || node.has_pod());
    let has_a_finding_of_its_own = |node: &Node| node.condition == Some(NodeCondition::ClaimDeleted) && node.is_ready();
    let mut troubled: Vec<_> = before.nodes(|node| is_down(node) && !has_a_finding_of_its_own(node)).collect();
    // The very node that is to be restarted or replaced for it is in nobody's way. But no restart ends a maintenance.
    troubled.retain(|(node_ref, node)| {
        let pod = before.pod_name(*node_ref);
        let is_its_own_step = context.replaces(&pod)
            || context.input.work().task_of(&pod).is_some_and(|task| task.found == FoundAs::Down);
        !is_its_own_step || node.condition == Some(NodeCondition::Maintenance)
    });
    if troubled.is_empty() {
        return Vec::new();
    }
    let who = words::list(
        troubled
            .iter()
            .map(|(node_ref, node)| format!("{} {}", before.pod_name(*node_ref), node.trouble().unwrap_or_default())),
    );
    let is_blocked =
        matches!(context.route.obstacle, Some(Obstacle::Operator(StallReason::Unready(_) | StallReason::Held(_))));
    let is_repaired = |node_ref: NodeRef| {
        context
            .route
            .steps_of(StepKind::Restart)
            .any(|step| step.is_a_repair && step.pod == Some(before.pod_name(node_ref)))
    };
    let is_ownerless = troubled.iter().any(|(node_ref, _)| before.racks[node_ref.rack].lacks_stateful_set);
    let leaving = context.route.steps_of(StepKind::Decommission).find_map(|step| step.pod.as_ref());
    let decommission = leaving.map(|pod| {
        format!(
            "The operator does not wait for a rack that it shrinks: it starts to decommission {pod} at once, and a revert does not undo that."
        )
    });
    let (severity, consequence) = match context.is_direct() {
        true if let Some(consequence) = &decommission => (Severity::Error, consequence.as_str()),
        true if is_ownerless && !context.changes.is_empty() => {
            (Severity::Error, "With no StatefulSet, nothing restarts it until the operator makes a new one.")
        }
        false if is_ownerless => (Severity::Warning, "The safe route waits for its StatefulSet, and for it."),
        true if is_blocked => (
            Severity::Error,
            "The operator changes nothing until that ends, and then starts by itself, whenever that is.",
        ),
        true if context.moves_nodes() && !context.changes.is_empty() => {
            (Severity::Error, "The steps assume that it is back before the next one.")
        }
        false if troubled.iter().all(|(node_ref, _)| is_repaired(*node_ref)) => {
            (Severity::Warning, "This change may be the cure, so the safe route replaces it first.")
        }
        false if context.route.count(StepKind::Wait) > 0 => (Severity::Warning, "The safe route waits for it."),
        _ => (Severity::Info, "This change does not depend on it."),
    };
    let mut written = before.clone();
    written.write(context.input.desired.clone());
    let remedy = match troubled.iter().find(|(node_ref, _)| {
        written.racks.iter().map(|rack| &rack.name).eq(before.racks.iter().map(|rack| &rack.name))
            && is_curable(&written, *node_ref)
    }) {
        Some((node_ref, _)) => format!(
            "Bring it back first. If this change is the cure, `apply --safe --repair {}` replaces that one pod.",
            words::shell(&before.pod_name(*node_ref))
        ),
        None if troubled.iter().any(|(_, node)| node.condition == Some(NodeCondition::Maintenance)) => {
            "End the maintenance by removing the label scylla/node-maintenance from its Service.".into()
        }
        None => "Bring it back first; `kubectl describe pod` shows why it is down.".into(),
    };
    let restarted = troubled.iter().find_map(|(node_ref, _)| {
        let pod = before.pod_name(*node_ref);
        let restarts = context.node(&pod).pod?.container("scylla").filter(|it| !it.is_ready())?.restarts();
        (restarts > 0).then(|| {
            format!(
                " The container of {pod} has restarted {}, which is how a crash of ScyllaDB shows: see `{} -c scylla --previous`.",
                words::count(restarts as usize, "time"),
                context.kubectl("logs", &pod)
            )
        })
    });
    let consequence = format!("{consequence}{}", restarted.unwrap_or_default());
    let quorum = context
        .database
        .availability(&before.node_counts(), None)
        .tightest()
        .filter(|quorum_status| quorum_status.margin.spare() == 0)
        .map(|quorum_status| {
            format!(
                " Stopping another node is unsafe now: {} needs {} and may have only {}.",
                quorum_status.requirement.describe(),
                quorum_status.margin.needed,
                quorum_status.margin.live
            )
        });
    vec![
        Finding::new(UNREADY_POD, format!("{who}. {consequence}{}", quorum.unwrap_or_default()), remedy)
            .with_severity(severity),
    ]
}
