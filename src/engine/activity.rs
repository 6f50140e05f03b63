//! What the gate of one datacenter must know of another, which has its own operator and its own controllers.

use super::requests::{self, PendingStep};
use super::route::StepKind;
use crate::model::state::{Rack, State};
use crate::operator::cluster::ScyllaCluster;
use crate::scylladb::activity::PeerActivity;
use crate::scylladb::version::Version;

/// `desired` is what the same apply makes of it.
pub fn of(state: &State, desired: &ScyllaCluster) -> PeerActivity {
    let is_upgraded = state.is_upgrade_to(&desired.spec.version);
    PeerActivity {
        datacenter: state.cluster.spec.datacenter.name.clone(),
        under_way: under_way(state),
        version: state.running_version().filter(|_| state.node_counts().nodes() > 0),
        coming_version: Version::from_tag(&desired.spec.version).filter(|_| is_upgraded),
    }
}

/// A node that is about to stop counts as much as one that has.
pub fn under_way(state: &State) -> Option<String> {
    let step = requests::in_flight(state).into_iter().find(|step| !waits_behind_a_hold(state, step));
    step.map(|step| step.to_string()).or_else(|| left_to_the_operator(state))
}

/// The operator gives out work one rack at a time, so between two racks no StatefulSet shows that more is to come.
fn left_to_the_operator(state: &State) -> Option<String> {
    if !state.exists || state.racks.iter().any(Rack::blocks_the_operator) {
        return None;
    }
    if state.report.behind {
        return Some("a write that its operator has yet to see".into());
    }
    state.report.progressing.as_ref()?;
    let rolls = state.racks.iter().find(|rack| rack.partition < rack.replicas && state.awaits_template(rack));
    let is_new = state.cluster.racks().iter().find(|rack| rack.size() > 0 && state.rack(&rack.name).is_none());
    let name = rolls.map(|rack| &rack.name).or(is_new.map(|rack| &rack.name))?;
    Some(format!("the rollout of rack {name}"))
}

/// The operator scales no rack while another one is held.
fn waits_behind_a_hold(state: &State, step: &PendingStep) -> bool {
    let members = |rack: &Rack| state.cluster.members_of(&rack.name);
    let (scaling, others): (Vec<_>, Vec<_>) = state.racks.iter().partition(|rack| members(rack) != rack.replicas);
    matches!(step.action, StepKind::Add | StepKind::Decommission)
        && !scaling.is_empty()
        && !scaling.iter().any(|rack| requests::has_begun(rack, members(rack)))
        && others.into_iter().any(Rack::blocks_the_operator)
}
