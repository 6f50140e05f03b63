//! How a cluster stands now, with no change in view.

use std::collections::BTreeSet;

use serde::Serialize;

use super::journal::{Direction, Journal};
use super::pause::{PauseReason, Unguarded};
use super::rollout::{self, NodeMark};
use crate::checks::claim_terminating;
use crate::checks::config_not_applied::CONFIG_NOT_APPLIED;
use crate::checks::unschedulable_pod::{self, NewPod, VolumeFate};
use crate::engine::gate::{Blocker, Gate};
use crate::input::evidence::{self, Missing};
use crate::input::membership::UnreadMember;
use crate::input::plan_input::PlanInput;
use crate::input::surroundings::{ApplyRunner, Surroundings};
use crate::k8s::budget::Allowance;
use crate::k8s::inventory::Inventory;
use crate::k8s::kind::Kind;
use crate::k8s::views::{Host, StatefulSet};
use crate::model::assumption::Assumption;
use crate::model::finding::Finding;
use crate::model::member::DatabaseMember;
use crate::model::nodes::{Node, NodeCondition};
use crate::model::state::{NodeRef, Outage, Rack, State};
use crate::model::target::Target;
use crate::observe::identity::NodeIdentity;
use crate::scylladb::config::{self, ScyllaYaml};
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
    pub nodes: Vec<PodStatus>,
    /// Each node that is down or marked, with what is the matter.
    pub troubles: Vec<String>,
    /// The nodes that need a person, each with what to do.
    pub findings: Vec<Finding>,
    /// The first thing that `--wait` waits for; null if every node is up and nothing is pending.
    pub pending: Option<String>,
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
    /// Why a node of it cannot be restarted now; null if any one can.
    pub restart_blocked_by: Option<String>,
    /// Why a node of it cannot or should not be drained now; null if any one can.
    pub drain_blocked_by: Option<String>,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct PodStatus {
    pub pod: String,
    pub rack: String,
    pub up: bool,
    pub rollout: NodeMark,
    /// Null while it has none.
    pub host: Option<String>,
    /// Null if nothing is known to be the matter.
    pub host_trouble: Option<HostTrouble>,
}

#[derive(Clone, Copy, Debug, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum HostTrouble {
    Gone,
    NotReady,
    Cordoned,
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
    /// Its lock could not be read, so it may be running all the same.
    pub lock_unread: bool,
    /// Null if it is running, or was killed.
    pub paused: Option<String>,
    pub pause_reason: Option<PauseReason>,
}

impl Status {
    /// `apply` is the journal, and who holds its lock if that could be read.
    pub fn of(
        input: &PlanInput,
        surroundings: &Surroundings,
        database: &Database,
        apply: Option<(&Journal, Option<ApplyRunner>)>,
        assumptions: Vec<Assumption>,
    ) -> Self {
        let (state, objects) = (&input.before, &surroundings.current);
        let gate = Gate { state, database, allowed: &BTreeSet::new() };
        let mut racks: Vec<_> =
            state.racks.iter().enumerate().map(|(index, rack)| rack_status(&gate, objects, index, rack)).collect();
        if let Some((_, Some(ApplyRunner::Alive(_)))) = apply {
            for answer in racks.iter_mut().flat_map(|rack| [&mut rack.restart_blocked_by, &mut rack.drain_blocked_by]) {
                answer.get_or_insert("the running apply may stop a node at any moment".into());
            }
        }
        let troubled = state.nodes(|node| node.trouble().is_some());
        let report = state.report.clone();
        let nodes = state.nodes(|_| true).zip(rollout::as_it_stands(state).into_iter().flat_map(|(_, marks)| marks));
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
            nodes: nodes.map(|((node_ref, node), mark)| pod_status(state, objects, node_ref, node, mark)).collect(),
            findings: state
                .nodes(|_| true)
                .filter_map(|(node_ref, node)| finding(input, objects, node_ref, node))
                .collect(),
            pending: apply.as_ref().map(|_| "an apply is unfinished".to_owned()).or_else(|| pending(state)),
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
            apply: apply.map(|(journal, runner)| UnfinishedApply {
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
                lock_unread: runner.is_none(),
                running: if let Some(ApplyRunner::Alive(runner)) = runner { Some(runner) } else { None },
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
        self.pending.get_or_insert(doubt);
        Self { evidence_missing: missing.iter().map(Missing::to_string).collect(), ..self }
    }
}

fn rack_status(gate: &Gate, objects: &Inventory, index: usize, rack: &Rack) -> RackStatus {
    let state = gate.state;
    let set = objects.find(&state.cluster.id.namespace, &state.cluster.stateful_set_name(&rack.name));
    let node_ref =
        rack.nodes.such_that(|node| node.is_up()).next_back().map(|(ordinal, _)| NodeRef { rack: index, ordinal });
    let no_node = || Some("no node of it is up".to_owned());
    let stranded = stranding(state, objects, rack).or_else(|| fatal_settings(state, objects, rack));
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
            gate.check(Outage::Restart, &[node_ref]).err().map(|blocker| blocker.to_string()).or(stranded.clone())
        }),
        drain_blocked_by: node_ref.map_or_else(no_node, |node_ref| drain_obstacle(gate, node_ref).or(stranded)),
    }
}

/// Why a pod of the rack would not come back.
fn stranding(state: &State, objects: &Inventory, rack: &Rack) -> Option<String> {
    let names: Vec<_> =
        (0..rack.nodes.count()).rev().map(|ordinal| state.cluster.pod_name(&rack.name, ordinal)).collect();
    let pods: Vec<_> = names.iter().map(|pod| NewPod { rack: &rack.name, pod, volume: VolumeFate::Kept }).collect();
    let finding = unschedulable_pod::first_not_to_return(objects, state, &pods, &BTreeSet::new())?;
    Some(format!("{}: {}", finding.kind, finding.message.trim_end_matches('.')))
}

/// Why ScyllaDB would not start in a pod of the rack.
fn fatal_settings(state: &State, objects: &Inventory, rack: &Rack) -> Option<String> {
    let name = state.cluster.rack(&rack.name)?.config_map();
    let config_map = objects.get(Kind::ConfigMap, &state.cluster.id.namespace, name)?;
    matches!(config::settings(config_map), ScyllaYaml::Invalid { .. })
        .then(|| format!("{CONFIG_NOT_APPLIED}: the scylla.yaml of ConfigMap {name} is no valid YAML mapping"))
}

fn pod_status(state: &State, objects: &Inventory, node_ref: NodeRef, node: &Node, rollout: NodeMark) -> PodStatus {
    let host = NodeIdentity::of(state, objects, node_ref).host();
    let trouble = |name| match objects.find::<Host>("", name) {
        None => objects.every::<Host>().next().map(|_| HostTrouble::Gone),
        Some(host) if host.is_down() => Some(HostTrouble::NotReady),
        Some(host) => host.is_cordoned().then_some(HostTrouble::Cordoned),
    };
    PodStatus {
        pod: state.pod_name(node_ref),
        rack: state.racks[node_ref.rack].name.clone(),
        up: node.is_up(),
        rollout,
        host: host.map(str::to_owned),
        host_trouble: host.and_then(trouble),
    }
}

fn finding(input: &PlanInput, objects: &Inventory, node_ref: NodeRef, node: &Node) -> Option<Finding> {
    let state = &input.before;
    let (rack, pod) = (&state.racks[node_ref.rack].name, state.pod_name(node_ref));
    // No rescue reaches a volume on a lost host.
    let lost = || unschedulable_pod::of_lost_host(objects, input, rack, &pod);
    match node.condition {
        Some(NodeCondition::Replacing) => None,
        Some(NodeCondition::ClaimDeleted) => {
            lost().or_else(|| Some(claim_terminating::with_rescue(objects, input, &pod)))
        }
        _ => lost(),
    }
}

fn pending(state: &State) -> Option<String> {
    let report = &state.report;
    let of_rack = |rack: &Rack| {
        let what = match () {
            _ if rack.lacks_stateful_set => "has no StatefulSet",
            _ if state.awaits_template(rack) || rack.frontier() > 0 => "has a change that has not reached every pod",
            _ if rack.status_is_stale || rack.warming_up => "has not rolled out",
            _ => return None,
        };
        Some(format!("rack {} {what}", rack.name))
    };
    let troubled = state.nodes(|node| node.trouble().is_some()).next();
    troubled
        .map(|(node_ref, node)| format!("{} {}", state.pod_name(node_ref), node.trouble().unwrap_or_default()))
        .or_else(|| report.behind.then(|| "the operator has not seen the latest write".into()))
        .or_else(|| state.awaits_scaling().then(|| "a rack is yet to be scaled".into()))
        .or_else(|| state.racks.iter().find_map(of_rack))
        .or_else(|| report.upgrading.then(|| "the operator is upgrading ScyllaDB".into()))
        .or_else(|| report.degraded.as_ref().map(|message| format!("the operator is Degraded: {message}")))
        .or_else(|| report.progressing.as_ref().map(|message| format!("the operator is Progressing: {message}")))
        .or_else(|| state.anomalies.first().map(ToString::to_string))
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
