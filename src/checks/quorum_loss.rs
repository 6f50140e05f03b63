//! Steps during which reads or writes fail.

use super::needs::nothing_more;
use super::{Check, Context};
use crate::engine::route::{Outcome, QuorumLossCause, Step, StepKind};
use crate::model::finding::{Finding, FindingKind, Severity};
use crate::model::overrides::Override;
use crate::scylladb::database::{QuorumStatus, Weight};
use crate::scylladb::keyspace::{Factor, Replication};
use crate::util::words;

pub const QUORUM_LOSS: FindingKind = FindingKind {
    id: Override::QuorumLoss.id(),
    severity: Severity::Error,
    meaning: "During a step, some data has fewer live replicas than the consistency level needs, so reads and writes of it fail. The message says which case it is: unsafe now because of nodes that are down, a topology that can never restart safely, or one that is already without quorum.",
    advice: "Bring nodes back or add nodes first, or avoid the restart with `apply --safe`. `--allow quorum-loss` accepts the outage.",
};

pub const CHECK: Check = Check { defines: &[QUORUM_LOSS], needs: nothing_more, run: &[replicas, internal_keyspaces] };

fn replicas(context: &Context) -> Vec<Finding> {
    let losing: Vec<_> = context.route.steps.iter().filter(|step| step.quorum_loss.is_some()).collect();
    let mut findings: Vec<_> = [StepKind::Restart, StepKind::Replace, StepKind::Decommission, StepKind::Delete]
        .into_iter()
        .filter_map(|kind| {
            of_steps(context, &losing.iter().copied().filter(|step| step.action == kind).collect::<Vec<_>>())
        })
        .collect();
    let before = context.before();
    let now = context.database.availability(&before.node_counts(), None);
    if let Some(quorum_status) = now.lost()
        && findings.is_empty()
        && before.node_counts().nodes() > 0
    {
        let message = format!(
            "The cluster is already without quorum: {}. This change does not make that worse.",
            shortfall(quorum_status)
        );
        findings.push(
            Finding::new(QUORUM_LOSS, message, "Bring back the nodes that are down, or add nodes.")
                .with_severity(Severity::Info),
        );
    }
    findings
}

/// One finding for the steps of one kind, worded after the first.
fn of_steps(context: &Context, steps: &[&Step]) -> Option<Finding> {
    let first = steps.first()?;
    let loss = first.quorum_loss?;
    let quorum_status = first.availability.lost()?;
    let pods = words::list(steps.iter().filter_map(|step| step.pod.as_ref()));
    let restarts = first.action.starts_a_node();
    let when = if restarts { format!("During the {} of {pods}", first.action) } else { format!("Without {pods}") };
    let (case, remedy) = match loss {
        QuorumLossCause::AlreadyLost => (
            "The cluster is already without quorum, and this makes it worse.",
            "Bring back the nodes that are down, or add nodes, first.".into(),
        ),
        QuorumLossCause::UnsafeNow => (
            "This is unsafe now: it would be safe with no other node down.",
            "Wait until every node is up, and change one datacenter at a time. `apply --safe` does both.".into(),
        ),
        QuorumLossCause::Topology if restarts => {
            ("This topology can never restart a node safely.", topology_remedy(quorum_status))
        }
        QuorumLossCause::Topology => (
            "That stays so after the change.",
            "Keep more nodes, or lower the keyspace's replication factor first.".into(),
        ),
    };
    let safe_route_avoids_it =
        context.is_direct() && context.safe.outcome == Outcome::Completes && !context.safe.quorum_lost;
    let remedy = match context.safe.count(StepKind::Restart) {
        0 if safe_route_avoids_it && restarts => {
            "Use `kubectl scylla apply --safe`, which makes this change with no restart.".into()
        }
        _ if safe_route_avoids_it => {
            "Use `kubectl scylla apply --safe`, which orders the steps so that quorum holds.".into()
        }
        _ => remedy,
    };
    let down = words::list(
        context.before().nodes(|node| !node.is_up()).map(|(node_ref, _)| context.before().pod_name(node_ref)),
    );
    let down = if down.is_empty() || loss == QuorumLossCause::Topology {
        String::new()
    } else {
        format!(" Down now: {down}.")
    };
    Some(Finding::new(QUORUM_LOSS, format!("{when}, {}. {case}{down}", shortfall(quorum_status)), remedy))
}

fn shortfall(QuorumStatus { requirement, margin }: &QuorumStatus) -> String {
    format!(
        "{} has {} and needs {}",
        requirement.describe(),
        words::count(margin.live as usize, "live replica"),
        margin.needed
    )
}

pub fn topology_remedy(QuorumStatus { requirement, .. }: &QuorumStatus) -> String {
    let most = match &requirement.replication {
        Replication::Simple(count) | Replication::EveryDatacenter(count) => *count,
        Replication::PerDatacenter(factors) => factors.values().map(Factor::replicas).min().unwrap_or(0),
    };
    let cure = match most {
        0..3 => "Run three or more nodes with a replication factor of 3, and repair",
        _ => "Add nodes until there are as many as the replication factor, or use a lower consistency level",
    };
    format!("{cure}. To accept the outage, pass `--allow quorum-loss`.")
}

/// Clients do not notice these during a restart, and `system_traces` has two replicas everywhere.
fn internal_keyspaces(context: &Context) -> Vec<Finding> {
    let is_lost = |quorum_status: &&QuorumStatus| {
        quorum_status.requirement.weight == Weight::Internal && !quorum_status.margin.holds()
    };
    let lost = context.route.steps_of(StepKind::Restart).find_map(|step| step.availability.quorum.iter().find(is_lost));
    let finding = |quorum_status| {
        let message =
            format!("During a restart, {}. Only ScyllaDB's own bookkeeping is kept there.", shortfall(quorum_status));
        Finding::new(QUORUM_LOSS, message, "Nothing needs doing.").with_severity(Severity::Info)
    };
    lost.map(finding).into_iter().collect()
}
