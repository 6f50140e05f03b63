//! What stands in a change's way, and what is going on in the cluster already.

use super::{Context, command};
use crate::engine::decision::Refusal;
use crate::engine::gate::Shut;
use crate::engine::nodes::{Mark, Node};
use crate::engine::route::{Obstacle, Outcome, StepKind};
use crate::engine::safe::is_curable;
use crate::engine::simulation::Rest;
use crate::engine::state::{Outage, Seat, State};
use crate::finding::{Finding, FindingId, Severity};
use crate::snapshot::inventory::Kind;
use crate::snapshot::journal_name;
use crate::words;

/// Why the route does not complete, where no other check says so.
pub fn dead_end(context: &Context) -> Vec<Finding> {
    let end = &context.route.end;
    let finding = match &context.route.obstacle {
        Some(Obstacle::Operator(Rest::DeadEnd(fault) | Rest::Ignored(fault))) => {
            let is_new = !context.changes.is_empty() || !context.before().exists || !context.is_direct();
            Finding::new(FindingId::RolloutStuck, &fault.cause, &fault.remedy)
                .at(fault.path.clone())
                .info_unless(is_new)
        }
        Some(Obstacle::Operator(Rest::Wedged(seat))) => {
            of_refusal(end, &Refusal::DecommissionInFlight(end.pod_name(*seat)))
        }
        Some(Obstacle::Operator(_)) if !context.is_direct() => Finding::new(
            FindingId::RolloutStuck,
            "The operator would not take the safe route's next step.",
            "See `kubectl scylla status`, and let the cluster settle first.",
        ),
        Some(
            Obstacle::Refusal(
                Refusal::StaleDecommissionLabel(_) | Refusal::Orphans(_) | Refusal::Gate(Shut::ClaimDeleted { .. }),
            )
            | Obstacle::Operator(_),
        )
        | None => {
            return Vec::new();
        }
        Some(Obstacle::Refusal(refusal)) => of_refusal(end, refusal),
    };
    vec![finding]
}

pub fn of_refusal(state: &State, refusal: &Refusal) -> Finding {
    match refusal {
        Refusal::Gate(shut) => of_shut_gate(shut),
        Refusal::Orphans(misfit) => super::orphans::of_misfit(misfit),
        Refusal::StaleDecommissionLabel(pod) => {
            let message = format!(
                "The Service {pod} is labelled as decommissioned although its node should stay. A scale-down would skip the decommission and delete the node's volume."
            );
            let (pod, namespace) = (words::shell(pod), words::shell(&state.cluster.id.namespace));
            let remedy = format!(
                "If `nodetool status` shows the node as a member, run `kubectl label service {pod} -n {namespace} scylla/decommissioned-`. If not, lower members to let it go."
            );
            Finding::new(FindingId::StaleDecommissionLabel, message, remedy)
        }
        Refusal::DecommissionInFlight(pod) => {
            let message = format!(
                "{pod} is being decommissioned, and that cannot be undone. With members raised, it leaves anyway and the rack is wedged."
            );
            Finding::new(
                FindingId::DecommissionInFlight,
                message,
                "Keep members lowered until its pod, Service and volume claim are gone, then scale up.",
            )
        }
        Refusal::UnexpectedTemplate { rack, differences } => {
            let rack = &state.racks[*rack];
            let predicted = state.required_of(&rack.name).unwrap_or(&rack.revision.template);
            let shown = differences.iter().map(|difference| {
                let [predicted, delivered] = [predicted, &rack.revision.template]
                    .map(|template| words::brief(&template.value_of(difference), 200));
                format!("{difference}: predicted {predicted}, delivered {delivered}")
            });
            let shown =
                if differences.is_empty() { rack.unexplained_differences() } else { shown.collect() }.join("; ");
            let message = format!(
                "The operator delivered a template for rack {} other than the predicted one. {shown}.",
                rack.name
            );
            Finding::new(
                FindingId::UnexpectedTemplate,
                message,
                "Resume with `--allow unexpected-template` to restart the pods for it, or abort.",
            )
        }
    }
}

pub fn deleted_claims(context: &Context) -> Vec<Finding> {
    let before = context.before();
    let is_harmless = !context.moves_nodes() && context.route.outcome == Outcome::Completes;
    let severity = if is_harmless { Severity::Warning } else { Severity::Error };
    let doomed = before.nodes(|node| node.mark == Some(Mark::ClaimDeleted));
    doomed.map(|(seat, _)| of_deleted_claim(&before.pod_name(seat)).with_severity(severity)).collect()
}

fn of_deleted_claim(pod: &str) -> Finding {
    let id = FindingId::ClaimTerminating;
    let message = format!("The volume claim of {pod} is Terminating. The next restart of that pod wipes the node.");
    Finding::new(id, message, id.advice())
}

fn of_shut_gate(shut: &Shut) -> Finding {
    if let Shut::ClaimDeleted { pod } = shut {
        return of_deleted_claim(pod);
    }
    let remedy = match shut {
        Shut::Quorum { outage: Outage::Restart, standing, .. } => super::quorum::topology_remedy(standing),
        Shut::Quorum { .. } => "Keep more nodes, or lower the keyspace's replication factor first.".into(),
        Shut::Raft { .. } => {
            "Add nodes to make three, or accept a pause in schema changes with `--allow raft-majority-loss`.".into()
        }
        Shut::Budget { .. } => "Loosen the budget, or go past it with `--allow pdb-blocked`.".into(),
        Shut::Tablets { .. } => {
            "Lower the keyspace's replication factor first, or add the node or rack that takes its place.".into()
        }
        _ => "Keep a node, or delete the ScyllaCluster if the data is not needed.".into(),
    };
    let message = match shut {
        Shut::Tablets { .. } => format!("ScyllaDB refuses the decommission: {shut}."),
        _ => format!("There is no safe route, even with every node up: {shut}."),
    };
    Finding::new(shut.for_good().unwrap_or(FindingId::RolloutStuck), message, remedy).with_severity(Severity::Error)
}

/// Nodes that are down, in maintenance or being replaced.
pub fn troubled_nodes(context: &Context) -> Vec<Finding> {
    let before = context.before();
    // A creation starts the nodes that have no pod.
    let is_down = |node: &Node| !node.is_up() && !node.is_departing() && (before.exists || node.has_pod());
    let has_a_finding_of_its_own = |node: &Node| node.mark == Some(Mark::ClaimDeleted) && node.is_ready();
    let troubled: Vec<_> = before.nodes(|node| is_down(node) && !has_a_finding_of_its_own(node)).collect();
    if troubled.is_empty() {
        return Vec::new();
    }
    let who = words::list(
        troubled
            .iter()
            .map(|(seat, node)| format!("{} {}", before.pod_name(*seat), node.trouble().unwrap_or_default())),
    );
    let is_blocked = matches!(context.route.obstacle, Some(Obstacle::Operator(Rest::Unready(_) | Rest::Held(_))));
    let is_repaired = |seat: Seat| {
        context
            .route
            .steps_of(StepKind::Restart)
            .any(|step| step.detail.is_some() && step.pod == Some(before.pod_name(seat)))
    };
    let is_ownerless = troubled.iter().any(|(seat, _)| before.racks[seat.rack].lacks_stateful_set);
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
        false if troubled.iter().all(|(seat, _)| is_repaired(*seat)) => {
            (Severity::Warning, "This change may be the cure, so the safe route replaces it first.")
        }
        false if context.route.count(StepKind::Wait) > 0 => (Severity::Warning, "The safe route waits for it."),
        _ => (Severity::Info, "This change does not depend on it."),
    };
    let mut written = before.clone();
    written.write(context.subject.desired.clone());
    let remedy = match troubled.iter().find(|(seat, _)| {
        written.racks.iter().map(|rack| &rack.name).eq(before.racks.iter().map(|rack| &rack.name))
            && is_curable(&written, *seat)
    }) {
        Some((seat, _)) => format!(
            "Bring it back first. If this change is the cure, `apply --safe --repair {}` replaces that one pod.",
            words::shell(&before.pod_name(*seat))
        ),
        None if troubled.iter().any(|(_, node)| node.mark == Some(Mark::Maintenance)) => {
            "End the maintenance by removing the label scylla/node-maintenance from its Service.".into()
        }
        None => "Bring it back first; `kubectl describe pod` shows why it is down.".into(),
    };
    let quorum = context
        .database
        .availability(&before.census(None), None)
        .tightest()
        .filter(|standing| standing.margin.spare() == 0)
        .map(|standing| {
            format!(
                " Stopping another node is unsafe now: {} needs {} and may have only {}.",
                standing.demand.describe(),
                standing.margin.needed,
                standing.margin.live
            )
        });
    vec![
        Finding::new(FindingId::UnreadyPod, format!("{who}. {consequence}{}", quorum.unwrap_or_default()), remedy)
            .with_severity(severity),
    ]
}

pub fn decommission_marks(context: &Context) -> Vec<Finding> {
    let before = context.before();
    let stale = before
        .stale_decommission_marks()
        .map(|seat| of_refusal(before, &Refusal::StaleDecommissionLabel(before.pod_name(seat))));
    let is_reported = matches!(
        context.route.obstacle,
        Some(Obstacle::Operator(Rest::Wedged(_)) | Obstacle::Refusal(Refusal::DecommissionInFlight(_)))
    );
    let leaving = before.nodes(|node| node.is_departing()).filter(|(seat, node)| {
        !is_reported
            && (node.mark == Some(Mark::Leaving)
                || seat.ordinal >= before.cluster.members_of(&before.racks[seat.rack].name))
    });
    let leaving = leaving.map(|(seat, _)| {
        let pod = before.pod_name(seat);
        if context.is_direct() && seat.ordinal < context.desired().members_of(&before.racks[seat.rack].name) {
            return of_refusal(before, &Refusal::DecommissionInFlight(pod));
        }
        let message = format!("{pod} is being decommissioned. Nothing else moves until it is gone.");
        Finding::new(FindingId::DecommissionInFlight, message, "Let it finish; it cannot be undone.")
            .with_severity(Severity::Info)
    });
    stale.chain(leaving).collect()
}

pub fn holds(context: &Context) -> Vec<Finding> {
    let before = context.before();
    let held: Vec<_> = before.racks.iter().filter(|rack| rack.is_restrained() && !before.report.upgrading).collect();
    if held.is_empty() {
        return Vec::new();
    }
    let id = &before.cluster.id;
    let by =
        held.iter().find_map(|rack| rack.holder.as_ref()).map(|holder| format!(" by {holder}")).unwrap_or_default();
    let racks = words::list(held.iter().map(|rack| format!("{} (partition {})", rack.name, rack.partition)));
    let is_paused = context.world.current.get(Kind::ConfigMap, &id.namespace, &journal_name(id)).is_some();
    let remedy = match is_paused {
        true => format!(
            "An apply is unfinished: go on with `{}`, or go back with --abort.",
            command("apply --safe --resume", id)
        ),
        false => format!("Step through what is pending, and end the hold, with `{}`.", command("apply --safe", id)),
    };
    let is_stuck = context.route.outcome == Outcome::Stuck;
    let (severity, consequence) = match context.is_direct() {
        true if is_stuck => (Severity::Error, "The operator cannot finish while it is."),
        true => (Severity::Warning, "No later change will reach its pods."),
        false => (Severity::Info, "The safe route ends the hold."),
    };
    vec![
        Finding::new(FindingId::RackHeld, format!("Rack {racks} is held{by}. {consequence}"), remedy)
            .with_severity(severity),
    ]
}

pub fn rollout_in_flight(context: &Context) -> Vec<Finding> {
    let before = context.before();
    let unfinished = before.racks.iter().filter(|rack| {
        !rack.is_restrained()
            && (rack.frontier() > 0 || (before.awaits_template(rack) && context.subject.leaving.is_none()))
    });
    let lacking = words::list(before.racks.iter().filter(|rack| rack.lacks_stateful_set).map(|rack| &rack.name));
    let racks = words::list(unfinished.map(|rack| &rack.name));
    let message = match () {
        () if before.report.upgrading => "A ScyllaDB upgrade is running; follow status.upgrade.".to_owned(),
        () if before.exists && !lacking.is_empty() => format!("Rack {lacking} has no StatefulSet."),
        () if !racks.is_empty() => format!("An earlier change has yet to reach every pod of rack {racks}."),
        () if before.exists && before.awaits_scaling() => "An earlier change of members is not finished.".to_owned(),
        () => return Vec::new(),
    };
    let finding = Finding::new(
        FindingId::RolloutInFlight,
        format!("{message} What is left of it is among the steps."),
        FindingId::RolloutInFlight.advice(),
    );
    vec![finding.info_unless(context.is_direct())]
}
