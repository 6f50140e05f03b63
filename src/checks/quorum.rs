//! Steps during which reads, writes or schema changes fail.

use super::Context;
use crate::availability::database::{Standing, Weight};
use crate::availability::keyspace::{Factor, Replication};
use crate::engine::route::{Loss, Outcome, Step, StepKind};
use crate::finding::{Finding, FindingId, Severity};
use crate::words;

pub fn replicas(context: &Context) -> Vec<Finding> {
    let losing: Vec<_> = context.route.steps.iter().filter(|step| step.quorum_loss.is_some()).collect();
    let mut findings: Vec<_> = [StepKind::Restart, StepKind::Decommission, StepKind::Delete]
        .into_iter()
        .filter_map(|kind| {
            of_steps(context, &losing.iter().copied().filter(|step| step.action == kind).collect::<Vec<_>>())
        })
        .collect();
    let before = context.before();
    let now = context.database.availability(&before.census(None), None);
    if let Some(standing) = now.lost().filter(|_| findings.is_empty() && before.census(None).nodes() > 0) {
        let message = format!(
            "The cluster is already without quorum: {}. This change does not make that worse.",
            shortfall(standing)
        );
        findings.push(
            Finding::new(FindingId::QuorumLoss, message, "Bring back the nodes that are down, or add nodes.")
                .with_severity(Severity::Info),
        );
    }
    findings
}

/// One finding for the steps of one kind, worded after the first.
fn of_steps(context: &Context, steps: &[&Step]) -> Option<Finding> {
    let first = steps.first()?;
    let (loss, standing) = (first.quorum_loss?, first.availability.lost()?);
    let pods = words::list(steps.iter().filter_map(|step| step.pod.as_ref()));
    let restarts = first.action == StepKind::Restart;
    let when = if restarts { format!("During the restart of {pods}") } else { format!("Without {pods}") };
    let (case, remedy) = match loss {
        Loss::AlreadyLost => (
            "The cluster is already without quorum, and this makes it worse.",
            "Bring back the nodes that are down, or add nodes, first.".into(),
        ),
        Loss::UnsafeNow => (
            "This is unsafe now: it would be safe with no other node down.",
            "Wait until every node is up, and change one datacenter at a time. `apply --safe` does both.".into(),
        ),
        Loss::Topology if restarts => ("This topology can never restart a node safely.", topology_remedy(standing)),
        Loss::Topology => (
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
    let down =
        words::list(context.before().nodes(|node| !node.is_up()).map(|(seat, _)| context.before().pod_name(seat)));
    let down = if down.is_empty() || loss == Loss::Topology { String::new() } else { format!(" Down now: {down}.") };
    Some(Finding::new(FindingId::QuorumLoss, format!("{when}, {}. {case}{down}", shortfall(standing)), remedy))
}

fn shortfall(Standing { demand, margin }: &Standing) -> String {
    format!(
        "{} has {} and needs {}",
        demand.describe(),
        words::count(margin.live as usize, "live replica"),
        margin.needed
    )
}

pub fn topology_remedy(Standing { demand, .. }: &Standing) -> String {
    let most = match &demand.replication {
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
pub fn internal_keyspaces(context: &Context) -> Vec<Finding> {
    let is_lost = |standing: &&Standing| standing.demand.weight == Weight::Internal && !standing.margin.holds();
    let lost = context.route.steps_of(StepKind::Restart).find_map(|step| step.availability.quorum.iter().find(is_lost));
    let finding = |standing| {
        let message =
            format!("During a restart, {}. Only ScyllaDB's own bookkeeping is kept there.", shortfall(standing));
        Finding::new(FindingId::QuorumLoss, message, "Nothing needs doing.").with_severity(Severity::Info)
    };
    lost.map(finding).into_iter().collect()
}

pub fn raft(context: &Context) -> Vec<Finding> {
    let losing = context.route.steps_of(StepKind::Restart).filter(|step| step.detail.is_none());
    let losing: Vec<_> = losing.filter_map(|step| Some((step.pod.as_ref()?, step.availability.lost_raft()?))).collect();
    let finding = |(_, margin): &(_, crate::availability::replicas::Margin)| {
        let pods = words::list(losing.iter().map(|(pod, _)| pod));
        let voters = words::count(margin.live as usize, "live voter");
        let message = format!(
            "During the restart of {pods}, Raft may have {voters} and needs {}. Schema and topology changes stop meanwhile.",
            margin.needed
        );
        Finding::new(FindingId::RaftMajorityLoss, message, FindingId::RaftMajorityLoss.advice())
    };
    losing.first().map(finding).into_iter().collect()
}
