//! The phases that come before any change: until they pass, the cluster cannot be held or its state not be believed.

use std::sync::Arc;

use super::Turn;
use crate::engine::decision::{Action, Decision, Refusal, Waiting, WriteStage};
use crate::engine::orphans;
use crate::engine::requests::{self, StepRequest};
use crate::model::nodes::NodeCondition;
use crate::model::state::NodeRef;

pub(super) fn create(turn: &Turn) -> Option<Decision> {
    let Turn { state, desired, .. } = turn;
    if state.exists {
        return None;
    }
    if let Some(mismatch) = orphans::against_creating(state, desired).into_iter().next() {
        return Some(Decision::Refuse(Refusal::Orphans(mismatch)));
    }
    // StatefulSets that have outlived their ScyllaCluster are held first, in case we mispredict their template.
    if let Some(hold) = turn.hold_all() {
        return Some(hold);
    }
    Some(Action::Write(WriteStage::Create, Arc::new(orphans::as_they_run(state, desired))).into())
}

/// Nothing is written while a rack has nodes and no StatefulSet: the new one would take it to them with no gate.
pub(super) fn await_stateful_sets(turn: &Turn) -> Option<Decision> {
    let state = turn.state;
    let lacking: Vec<_> =
        state.racks.iter().filter(|rack| rack.lacks_stateful_set).map(|rack| rack.name.clone()).collect();
    if lacking.is_empty() {
        return None;
    }
    if let Some(mismatch) = orphans::mismatches(state, &state.cluster).into_iter().next() {
        return Some(Decision::Refuse(Refusal::Orphans(mismatch)));
    }
    // The operator creates nothing while another rack is held.
    let others = || turn.racks().filter(|(_, rack)| !rack.lacks_stateful_set && !rack.nudged);
    let Some((index, rack)) = others().find(|(_, rack)| rack.partition != rack.frontier()) else {
        return Some(Waiting::StatefulSets(lacking).into());
    };
    // A pin would let a template that is pending reach pods, so such a rack is let through by a nudge.
    match others().find(|(_, rack)| state.awaits_template(rack)) {
        Some((pending, _)) => Some(turn.nudge(pending)),
        None => Some(Action::Pin { rack: index, partition: rack.frontier() }.into()),
    }
}

/// Takes back a step that has not begun, if it is no longer safe or is none of this run's.
pub(super) fn watch_requests(turn: &Turn) -> Option<Decision> {
    let Turn { state, progress, .. } = turn;
    if let Some(action) = requests::overtaken(state, progress) {
        return Some(action.into());
    }
    let may_stand = |request: &StepRequest| is_ours(turn, *request) && turn.gate.others_are_up(request.node()).is_ok();
    let request = requests::open(state, progress).into_iter().find(|request| !may_stand(request))?;
    request.take_back(state, progress).map(Decision::from)
}

fn is_ours(Turn { state, desired, progress, .. }: &Turn, request: StepRequest) -> bool {
    let wanted = |node: NodeRef| desired.members_of(&state.racks[node.rack].name);
    match request {
        // A lower partition would let more pods through than the one that we asked for.
        StepRequest::Restart(node) => {
            progress.has_asked_to_restart(&state.pod_name(node)) && state.racks[node.rack].partition == node.ordinal
        }
        StepRequest::Add(node) => node.ordinal < wanted(node),
        StepRequest::Decommission(node) => node.ordinal >= wanted(node),
        StepRequest::Upgrade => state.is_upgrade_to(&desired.spec.version),
    }
}

pub(super) fn wait_for_pod_in_flight(turn: &Turn) -> Option<Decision> {
    let Turn { state, progress, .. } = turn;
    if progress.operator_is_upgrading(state) {
        return Some(Waiting::Upgrade.into());
    }
    let is_restart = |request: &StepRequest| matches!(request, StepRequest::Restart(_));
    if let Some(request) = requests::open(state, progress).into_iter().find(is_restart) {
        return Some(Waiting::Requested(request.step(state)).into());
    }
    if state.racks.iter().any(|rack| rack.status_is_stale) {
        return Some(turn.await_request(Waiting::Controller));
    }
    for (index, rack) in turn.racks() {
        if rack.nodes.count() < rack.replicas && rack.all_ready() {
            return Some(Waiting::Scaling.into());
        }
        // Raising the partition before the new pod is made would bring it back on the old template.
        let stepped = NodeRef { rack: index, ordinal: rack.partition };
        let is_stepping = rack.holder.is_some() && !rack.nudged && rack.frontier() <= stepped.ordinal + 1;
        if is_stepping && state.node(stepped).is_some_and(|node| !node.has_pod()) {
            return Some(Waiting::Restart(state.pod_name(stepped)).into());
        }
    }
    None
}

pub(super) fn refuse_decommission_labels(Turn { state, desired, .. }: &Turn) -> Option<Decision> {
    if let Some(node_ref) = state.stale_decommission_labels().next() {
        return Some(Decision::Refuse(Refusal::StaleDecommissionLabel(state.pod_name(node_ref))));
    }
    let is_to_stay = |node_ref: &NodeRef| {
        let rack = &state.racks[node_ref.rack].name;
        node_ref.ordinal < state.cluster.members_of(rack).min(desired.members_of(rack))
    };
    let mut leaving = state.nodes(|node| node.condition == Some(NodeCondition::Leaving)).map(|(node_ref, _)| node_ref);
    let wedged = leaving.find(is_to_stay)?;
    Some(Decision::Refuse(Refusal::DecommissionInFlight(state.pod_name(wedged))))
}
