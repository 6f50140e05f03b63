//! The gate, for a step that is about a node which may itself be down.

use crate::engine::activity;
use crate::engine::gate::{Blocker, Gate};
use crate::model::node_work::FoundAs;
use crate::model::nodes::{Health, Node};
use crate::model::overrides::Override;
use crate::model::state::{NodeRef, Outage, State};
use crate::operator::dead_ends;

pub fn may_evict(gate: &Gate, node_ref: NodeRef, found: FoundAs) -> Result<(), Blocker> {
    let state = gate.state;
    let pod = state.pod_name(node_ref);
    let Some(node) = state.node(node_ref) else { return Ok(()) };
    if found == FoundAs::Down && node.health != Health::Ready {
        keeps_none_down(state, node_ref)?;
        Gate { state: &as_if_up(state, node_ref, |_| false), ..*gate }.all_up()?;
        // One that is merely unready may be serving.
        if !matches!(node.health, Health::Broken(_)) {
            gate.survives(Outage::Restart, &[node_ref])?;
        }
    } else {
        operator_is_idle(state)?;
        gate.check(Outage::Restart, &[node_ref])?;
    }
    if node.revision.template != state.racks[node_ref.rack].revision_at(node_ref.ordinal).template {
        return Err(Blocker::OtherTemplate { pod });
    }
    has_one_budget(state, node_ref)
}

/// No override lets a node be wiped while another is down, or while it has the last replica of anything.
pub fn may_wipe(gate: &Gate, node_ref: NodeRef) -> Result<(), Blocker> {
    operator_can_replace(gate.state)?;
    keeps_none_down(gate.state, node_ref)?;
    let state = &as_if_up(gate.state, node_ref, Node::is_losing_its_data);
    let mut allowed = gate.allowed.clone();
    allowed.remove(&Override::DatabaseUnsettled);
    let gate_for_others = Gate { state, allowed: &allowed, ..*gate };
    let pod = state.pod_name(node_ref);
    gate_for_others.all_up()?;
    if state.report.upgrading {
        return Err(Blocker::OperatorBusy("the upgrade".into()));
    }
    gate_for_others.versions_agree()?;
    let during = state.node_counts_during(Outage::Restart, &[node_ref]);
    if let Some(requirement) = gate.database.left_without_a_replica(&during, &state.racks[node_ref.rack].name) {
        return Err(Blocker::LastReplica { pod, requirement: requirement.clone() });
    }
    if is_serving(gate.state, node_ref) {
        return gate_for_others.check(Outage::Restart, &[node_ref]);
    }
    // Quorum is no worse without a node that is down. But ScyllaDB replaces none without a Raft majority.
    match gate.database.availability(&during, state.running_version()).lost_raft() {
        Some(margin) => Err(Blocker::NoRaftToReplace { pod, margin }),
        None => Ok(()),
    }
}

/// What a replace needs besides, where its pod is stopped by an eviction.
pub fn may_evict_to_wipe(gate: &Gate, node_ref: NodeRef) -> Result<(), Blocker> {
    // This comes before any wait, since an operator that fails on the version may never be idle.
    operator_can_replace(gate.state)?;
    // A rollout waits for a node that is down, so that node cannot wait for the rollout.
    if is_serving(gate.state, node_ref) {
        operator_is_idle(&as_if_up(gate.state, node_ref, Node::is_losing_its_data))?;
    }
    may_wipe(gate, node_ref)?;
    has_one_budget(gate.state, node_ref)
}

pub fn all_are_back(gate: &Gate, staying_down: Option<NodeRef>) -> Result<(), Blocker> {
    match staying_down {
        Some(node_ref) => Gate { state: &as_if_up(gate.state, node_ref, |_| false), ..*gate }.all_up(),
        None => gate.all_up(),
    }
}

fn operator_can_replace(state: &State) -> Result<(), Blocker> {
    match dead_ends::can_replace_nodes(&state.cluster, state.operator.release) {
        true => Ok(()),
        false => Err(Blocker::NoReplaceWith { version: state.cluster.spec.version.clone() }),
    }
}

/// A StatefulSet makes its pods in order, each when those before it are Ready.
fn keeps_none_down(state: &State, node_ref: NodeRef) -> Result<(), Blocker> {
    let is_stuck = state.node(node_ref).is_some_and(|node| node.has_pod() && !node.is_ready()) && !state.is_parallel();
    let is_behind = |other: &NodeRef| is_stuck && other.rack == node_ref.rack && other.ordinal > node_ref.ordinal;
    match state.nodes(|node| node.health == Health::Missing).map(|(other, _)| other).find(is_behind) {
        Some(other) => Err(Blocker::KeepsAnotherDown { pod: state.pod_name(node_ref), missing: state.pod_name(other) }),
        None => Ok(()),
    }
}

fn is_serving(state: &State, node_ref: NodeRef) -> bool {
    state.node(node_ref).is_some_and(|node| node.health == Health::Ready)
}

/// The cluster with one node up, so that the gate judges the others. Its condition stays unless it `is_expected`.
fn as_if_up(state: &State, node_ref: NodeRef, is_expected: fn(&Node) -> bool) -> State {
    let mut state = state.clone();
    let was_serving = is_serving(&state, node_ref);
    let rack = &mut state.racks[node_ref.rack];
    rack.warming_up &= was_serving;
    rack.nodes.update(node_ref.ordinal, |node| {
        node.health = Health::Ready;
        if is_expected(node) {
            node.condition = None;
        }
    });
    state
}

/// The operator's rollouts heed no budget, so one that is about to begin would stop a second node.
fn operator_is_idle(state: &State) -> Result<(), Blocker> {
    let is_held = state.racks.iter().any(|rack| rack.blocks_the_operator());
    let is_coming = !is_held && state.racks.iter().any(|rack| state.awaits_template(rack));
    let work = activity::under_way(state).or_else(|| is_coming.then(|| "a new pod template".into()));
    work.map_or(Ok(()), |work| Err(Blocker::OperatorBusy(work)))
}

fn has_one_budget(state: &State, node_ref: NodeRef) -> Result<(), Blocker> {
    let selecting = state.budgets.iter().filter(|budget| state.selects(&budget.selector, node_ref));
    let names: Vec<_> = selecting.map(|budget| budget.name.clone()).collect();
    if names.len() > 1 { Err(Blocker::SeveralBudgets { pod: state.pod_name(node_ref), names }) } else { Ok(()) }
}
