//! The finding for each way in which the safe route refuses.

use crate::checks::below_replication_factor::RELIST;
use crate::checks::claim_terminating::of_deleted_claim;
use crate::checks::decommission_labels::{DECOMMISSION_IN_FLIGHT, STALE_DECOMMISSION_LABEL};
use crate::checks::last_replica::LAST_REPLICA;
use crate::checks::pdb_blocked::PDB_BLOCKED;
use crate::checks::plan_overtaken::PLAN_OVERTAKEN;
use crate::checks::quorum_loss::QUORUM_LOSS;
use crate::checks::rack_held::RACK_HELD;
use crate::checks::raft_majority_loss::RAFT_MAJORITY_LOSS;
use crate::checks::rollout_stuck::ROLLOUT_STUCK;
use crate::checks::unexpected_template::UNEXPECTED_TEMPLATE;
use crate::checks::unready_pod::UNREADY_POD;
use crate::engine::decision::Refusal;
use crate::engine::gate::Blocker;
use crate::model::finding::{Finding, Severity};
use crate::model::state::{Outage, State};
use crate::scylladb::keyspace::Factor;
use crate::util::words;

pub fn of_refusal(state: &State, refusal: &Refusal) -> Finding {
    match refusal {
        Refusal::Gate(blocker) => of_blocker(blocker, state),
        Refusal::Orphans(mismatch) => crate::checks::orphaned_nodes::of_mismatch(mismatch),
        Refusal::AnotherNode(pod) => {
            overtaken(format!("{pod} has another volume claim or host ID than the plan named."))
        }
        Refusal::ConfigEdited(name) => overtaken(format!("Someone else has edited ConfigMap {name} since the plan.")),
        Refusal::StillOnHost { pod, host } => overtaken(format!("{pod} has come to {host} since the plan.")),
        Refusal::StaleDecommissionLabel(pod) => {
            let message = format!(
                "The Service {pod} is labelled as decommissioned although its node should stay. A scale-down would skip the decommission and delete the node's volume."
            );
            let pod = words::shell(pod);
            let namespace = words::shell(&state.cluster.id.namespace);
            let remedy = format!(
                "If `nodetool status` shows the node as a member, run `kubectl label service {pod} -n {namespace} scylla/decommissioned-`. If not, lower members to let it go."
            );
            Finding::new(STALE_DECOMMISSION_LABEL, message, remedy)
        }
        Refusal::DecommissionInFlight(pod) => {
            let message = format!(
                "{pod} is being decommissioned, and that cannot be undone. With members raised, it leaves anyway and the rack is wedged."
            );
            Finding::new(
                DECOMMISSION_IN_FLIGHT,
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
                UNEXPECTED_TEMPLATE,
                message,
                "Resume with `--allow unexpected-template` to restart the pods for it, or abort.",
            )
        }
    }
}

fn overtaken(message: String) -> Finding {
    Finding::new(PLAN_OVERTAKEN, message, PLAN_OVERTAKEN.advice)
}

fn of_blocker(blocker: &Blocker, state: &State) -> Finding {
    if let Blocker::ClaimDeleted { pod } = blocker {
        return of_deleted_claim(pod);
    }
    if let Blocker::KeepsAnotherDown { pod, missing } = blocker {
        let remedy = format!(
            "Bring {pod} back first. Its budget refuses an eviction now, but not `kubectl delete pod {} -n {}`.",
            words::shell(pod),
            words::shell(&state.cluster.id.namespace)
        );
        let message = format!(
            "Two nodes are down: {missing} has no pod either, and its StatefulSet makes none until {pod} is Ready."
        );
        return Finding::new(UNREADY_POD, message, remedy);
    }
    let datacenter = &state.cluster.spec.datacenter.name;
    let remedy = match blocker {
        Blocker::Quorum { outage: Outage::Restart, quorum_status, .. } => {
            crate::checks::quorum_loss::topology_remedy(quorum_status)
        }
        Blocker::Quorum { .. } => "Keep more nodes, or lower the keyspace's replication factor first.".into(),
        Blocker::Raft { .. } => {
            "Add nodes to make three, or accept a pause in schema changes with `--allow raft-majority-loss`.".into()
        }
        Blocker::MixedVersions { .. } => {
            "Upgrade every datacenter in one apply, or change the number of nodes before or after the upgrade.".into()
        }
        Blocker::Budget { .. } => "Loosen the budget, or go past it with `--allow pdb-blocked`.".into(),
        Blocker::Tablets { requirement, .. }
            if matches!(requirement.replication.factor_in(datacenter), Factor::Racks(_)) => RELIST.into(),
        Blocker::Tablets { .. } => {
            "Lower the keyspace's replication factor first, or add the node or rack that takes its place. With rf_rack_valid_keyspaces or enforce_rack_list, tablets never leave their rack: take it out of the keyspace's list of racks.".into()
        }
        Blocker::LastReplica { .. } => LAST_REPLICA.advice.into(),
        Blocker::NoRaftToReplace { .. } => {
            "Bring a node back, or follow ScyllaDB's recovery procedure for Raft.".into()
        }
        Blocker::NoReplaceWith { .. } => {
            "Set spec.version to the three numbers of the version that is running. With an older ScyllaDB, upgrade first, or follow the operator's manual.".into()
        }
        Blocker::OtherTemplate { .. } => RACK_HELD.advice.into(),
        Blocker::SeveralBudgets { .. } => "Keep the operator's own budget, and delete or narrow the others.".into(),
        _ => "Keep a node, or delete the ScyllaCluster if the data is not needed.".into(),
    };
    let message = match blocker {
        Blocker::Tablets { .. } => format!("ScyllaDB refuses the decommission: {blocker}."),
        Blocker::NoRaftToReplace { .. } | Blocker::LastReplica { .. } | Blocker::NoReplaceWith { .. } => {
            format!("The node cannot be replaced: {blocker}.")
        }
        _ => format!("There is no safe route, even with every node up: {blocker}."),
    };
    let kind = match blocker {
        Blocker::Budget { .. } | Blocker::SeveralBudgets { .. } => PDB_BLOCKED,
        Blocker::LastReplica { .. } => LAST_REPLICA,
        Blocker::OtherTemplate { .. } => RACK_HELD,
        Blocker::Quorum { .. } | Blocker::LastNode { .. } => QUORUM_LOSS,
        Blocker::Raft { .. } | Blocker::NoRaftToReplace { .. } => RAFT_MAJORITY_LOSS,
        _ => ROLLOUT_STUCK,
    };
    Finding::new(kind, message, remedy).with_severity(Severity::Error)
}
