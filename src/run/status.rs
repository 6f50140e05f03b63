//! How a cluster stands now, with no change in view.

use std::collections::BTreeSet;

use serde::Serialize;

use super::journal::{Direction, Journal};
use super::pause::{PauseReason, Unguarded};
use crate::engine::gate::{Blocker, Gate};
use crate::input::evidence::{self, Missing};
use crate::input::membership::UnreadMember;
use crate::input::plan_input::PlanInput;
use crate::input::surroundings::Surroundings;
use crate::k8s::budget::Allowance;
use crate::k8s::inventory::Inventory;
use crate::k8s::views::StatefulSet;
use crate::model::assumption::Assumption;
use crate::model::member::DatabaseMember;
use crate::model::nodes::Node;
use crate::model::state::{NodeRef, Outage, Rack};
use crate::model::target::Target;
use crate::scylladb::database::{Availability, Database};
use crate::util::words;

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Status {
    pub target: Target,
    /// All members of its database that were found, if that is in several Kubernetes clusters.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub members: Vec<DatabaseMember>,
    /// Those that were not, or only in part. `evidence_missing` has them too.
    #[serde(skip)]
    pub unread_members: Vec<UnreadMember>,
    /// How many other datacenters it is counted with.
    #[serde(skip)]
    pub peers: usize,
    pub operator_release: String,
    pub racks: Vec<RackStatus>,
    /// Each node that is down or marked, with what is the matter.
    pub troubles: Vec<String>,
    pub operator: OperatorStatus,
    pub availability: Availability,
    pub pdb: Vec<Allowance>,
    pub held: bool,
    #[serde(flatten)]
    pub unguarded: Unguarded,
    pub apply: Option<UnfinishedApply>,
    /// Why the journal of an unfinished apply cannot be read, and what to do.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub journal_error: Option<String>,
    /// What could not be read, each with the reason.
    pub evidence_missing: Vec<String>,
    #[serde(flatten, serialize_with = "crate::model::assumption::serialize")]
    pub assumptions: Vec<Assumption>,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct RackStatus {
    pub name: String,
    pub members: u32,
    pub ready: u32,
    pub updated: u32,
    pub version: String,
    pub current_revision: String,
    pub update_revision: String,
    /// The spec asks for a template that the StatefulSet has not been given.
    pub template_pending: bool,
    pub partition: u32,
    pub held: bool,
    pub held_by: Option<String>,
    /// Why no node of it can be restarted now; null if one can.
    pub restart_blocked_by: Option<String>,
    /// Why no node of it can or should be drained now; null if one can.
    pub drain_blocked_by: Option<String>,
}

#[derive(Debug, Serialize)]
pub struct OperatorStatus {
    pub upgrading: bool,
    pub progressing: Option<String>,
    pub degraded: Option<String>,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct UnfinishedApply {
    pub started_by: String,
    pub started_at: String,
    pub direction: Direction,
    /// Those that it has locked, if it is an apply to a database in several Kubernetes clusters.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub datacenters: Vec<String>,
    /// Who is running it now; null if nobody is.
    pub running: Option<String>,
    /// Null if it is running, or was killed.
    pub paused: Option<String>,
    pub pause_reason: Option<PauseReason>,
}

impl Status {
    /// `apply` is the journal, and who holds its lock.
    pub fn of(
        input: &PlanInput,
        surroundings: &Surroundings,
        database: &Database,
        apply: Option<(&Journal, Option<String>)>,
        assumptions: Vec<Assumption>,
    ) -> Self {
        let state = &input.before;
        let gate = Gate { state, database, allowed: &BTreeSet::new() };
        let racks: Vec<_> = state
            .racks
            .iter()
            .enumerate()
            .map(|(index, rack)| rack_status(&gate, &surroundings.current, index, rack))
            .collect();
        let troubled = state.nodes(|node| node.trouble().is_some());
        let report = state.report.clone();
        Self {
            target: input.target(surroundings),
            members: input.membership().map(|membership| membership.all.clone()).unwrap_or_default(),
            unread_members: input.membership().map(|membership| membership.unread.clone()).unwrap_or_default(),
            peers: database.peers.len(),
            operator_release: state.operator.release.to_string(),
            held: racks.iter().any(|rack| rack.held),
            unguarded: Unguarded::of(state),
            journal_error: None,
            racks,
            troubles: troubled
                .map(|(node_ref, node)| format!("{} {}", state.pod_name(node_ref), node.trouble().unwrap_or_default()))
                .collect(),
            operator: OperatorStatus {
                upgrading: report.upgrading,
                progressing: report.progressing,
                degraded: report.degraded,
            },
            availability: database.availability(&state.node_counts(), state.running_version()),
            pdb: state.budgets.iter().map(|budget| state.allowance(budget, None)).collect(),
            apply: apply.map(|(journal, running)| UnfinishedApply {
                started_by: journal.started_by.clone(),
                started_at: journal.started_at.clone(),
                direction: journal.direction,
                datacenters: journal
                    .joint()
                    .iter()
                    .flat_map(|joint| &joint.members)
                    .map(|member| member.datacenter.clone())
                    .collect(),
                paused: journal.paused.clone(),
                pause_reason: journal.pause_reason,
                running,
            }),
            evidence_missing: Vec::new(),
            assumptions,
        }
    }

    /// What was not seen may be in the way, so no node is said to be free to go.
    pub fn lacking(mut self, missing: &[Missing]) -> Self {
        if missing.is_empty() {
            return self;
        }
        let doubt = format!("evidence-missing: {}", evidence::describe(missing));
        for rack in &mut self.racks {
            rack.restart_blocked_by.get_or_insert_with(|| doubt.clone());
            rack.drain_blocked_by.get_or_insert_with(|| doubt.clone());
        }
        Self { evidence_missing: missing.iter().map(Missing::to_string).collect(), ..self }
    }
}

fn rack_status(gate: &Gate, objects: &Inventory, index: usize, rack: &Rack) -> RackStatus {
    let state = gate.state;
    let set = objects.find(&state.cluster.id.namespace, &state.cluster.stateful_set_name(&rack.name));
    let node_ref =
        rack.nodes.such_that(|node| node.is_up()).next_back().map(|(ordinal, _)| NodeRef { rack: index, ordinal });
    let no_node = || Some("no node of it is up".to_owned());
    RackStatus {
        name: rack.name.clone(),
        members: rack.replicas,
        ready: rack.nodes.count_where(|node| node.is_ready()),
        updated: rack.nodes.count_where(|node| node.is_on(&rack.revision)),
        version: rack.version.clone(),
        current_revision: set.and_then(StatefulSet::current_revision).unwrap_or_default().to_owned(),
        update_revision: set.and_then(StatefulSet::update_revision).unwrap_or_default().to_owned(),
        template_pending: state.awaits_template(rack),
        partition: rack.partition,
        held: rack.is_restrained(),
        held_by: rack.holder.clone(),
        restart_blocked_by: node_ref.map_or_else(no_node, |node_ref| {
            gate.check(Outage::Restart, &[node_ref]).err().map(|blocker| blocker.to_string())
        }),
        drain_blocked_by: node_ref.map_or_else(no_node, |node_ref| drain_obstacle(gate, node_ref)),
    }
}

/// An eviction asks only the budgets, so one that they allow can still lose quorum.
fn drain_obstacle(gate: &Gate, node_ref: NodeRef) -> Option<String> {
    let state = gate.state;
    if let Some((doomed, node)) = state.nodes(Node::is_losing_its_data).next() {
        return Some(format!("{} {}", state.pod_name(doomed), node.trouble().unwrap_or_default()));
    }
    let budgets: Vec<_> = state.budgets.iter().filter(|budget| state.selects(&budget.selector, node_ref)).collect();
    if budgets.len() > 1 {
        return Some(format!(
            "Kubernetes evicts no pod that has more than one budget: {}",
            words::list(budgets.iter().map(|budget| &budget.name))
        ));
    }
    match budgets.first().map(|budget| state.allowance(budget, None)) {
        Some(allowance) if allowance.disruptions_allowed == 0 => {
            Some(Blocker::Budget { allowance, is_transient: false }.to_string())
        }
        _ => gate
            .survives(Outage::Restart, &[node_ref])
            .err()
            .map(|blocker| format!("an eviction would be let through, but {blocker}")),
    }
}
