//! A larger `capacity`: the claims grow, and then the objects that make claims are deleted and created again.
//!
//! This is the first stage of a change, and it changes nothing but the capacity. It leaves every rack held. So whatever
//! the new objects make of a pod template is verified by the phases that follow, before it can reach a pod.

pub mod recreation;
#[cfg(test)]
mod tests;

use std::fmt;
use std::sync::Arc;

use super::decision::{Action, Decision, Waiting};
use super::gate::Gate;
use crate::k8s::quantity::millis;
use crate::model::state::{Rack, State};
use crate::model::volumes::{RackVolumes, SmallestVolume};
use crate::operator::capacity;
use crate::operator::cluster::ScyllaCluster;
use crate::util::json::Lenient;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Growth {
    ClaimsAndObjects,
    /// An abort leaves the claims alone, and only makes the objects agree.
    ObjectsOnly,
}

#[derive(Clone, Debug, PartialEq)]
pub enum GrowAction {
    Claims {
        rack: usize,
        capacity: String,
    },
    /// Delete the ScyllaCluster, leaving all that it owns. [`recreation`] goes on from there, to this one.
    Recreate(Arc<ScyllaCluster>),
}

#[derive(Clone, Debug, PartialEq)]
pub enum GrowthWait {
    Resize(SmallestVolume),
    /// The garbage collector has yet to let go of this object.
    Deletion(String),
    /// This object has no owner yet.
    Adoption(String),
}

/// `hold_all` gives the next write towards holding every rack.
pub fn next(
    growth: Growth,
    desired: &ScyllaCluster,
    gate: &Gate,
    hold_all: impl FnOnce() -> Option<Decision>,
) -> Option<Decision> {
    let state = gate.state;
    let grown = capacity::as_in(desired, &state.cluster);
    if growth == Growth::ClaimsAndObjects
        && let Some(decision) = grow_claims(state, &grown)
    {
        return Some(decision);
    }
    let objects_agree = state.racks.iter().all(|rack| {
        let size = size_in(&state.cluster, rack);
        volumes_of(state, rack).templates.iter().all(|template| size.is_none_or(|size| size == *template))
    });
    if objects_agree && capacity::agree(grown.body(), state.cluster.body()) {
        let adoption = || Waiting::Growth(GrowthWait::Adoption("the ScyllaDBDatacenter".into())).into();
        return state.volumes.datacenter_is_orphaned.then(adoption);
    }
    // An operator that is stuck on objects that disagree reports nothing good until they are created again.
    let is_open = if objects_agree { gate.all_up() } else { gate.others_are_up(None) };
    if let Err(blocker) = is_open {
        return Some(blocker.into());
    }
    if objects_agree && state.report.behind {
        return Some(Waiting::Operator.into());
    }
    if objects_agree && state.awaits_scaling() {
        return Some(Waiting::Scaling.into());
    }
    hold_all().or(Some(Action::Grow(GrowAction::Recreate(Arc::new(grown))).into()))
}

/// There is no gate: a larger claim stops no node, and may be what a node that is down needs.
fn grow_claims(state: &State, grown: &ScyllaCluster) -> Option<Decision> {
    if let Some(rack) = state.racks.iter().position(|rack| has_small_claims(state, rack, grown)) {
        let capacity = capacity::of(grown.body(), &state.racks[rack].name).text().to_owned();
        return Some(Action::Grow(GrowAction::Claims { rack, capacity }).into());
    }
    // Nothing is deleted for a size that the storage driver turns out not to give.
    let too_small = |rack| volumes_of(state, rack).smallest.filter(|volume| Some(volume.size) < size_in(grown, rack));
    state.racks.iter().find_map(too_small).map(|volume| Waiting::Growth(GrowthWait::Resize(volume)).into())
}

fn has_small_claims(state: &State, rack: &Rack, grown: &ScyllaCluster) -> bool {
    volumes_of(state, rack).requests.is_some_and(|[least, _]| Some(least) < size_in(grown, rack))
}

fn size_in(cluster: &ScyllaCluster, rack: &Rack) -> Option<i128> {
    millis(capacity::of(cluster.body(), &rack.name))
}

fn volumes_of(state: &State, rack: &Rack) -> RackVolumes {
    state.volumes.racks.get(&rack.name).cloned().unwrap_or_default()
}

impl GrowAction {
    /// What it has done to the cluster once all that it waits for has come to pass.
    pub fn simulate(&self, state: &mut State) {
        match self {
            Self::Claims { rack, capacity } => {
                let volumes = state.volumes.racks.entry(state.racks[*rack].name.clone()).or_default();
                volumes.requests = millis(&capacity.as_str().into()).map(|size| [size; 2]);
                volumes.smallest = None;
            }
            Self::Recreate(cluster) => {
                state.write(cluster.clone());
                state.volumes.racks.values_mut().for_each(|volumes| volumes.templates.clear());
                // A new StatefulSet knows of no revision but its own.
                state.racks.iter_mut().for_each(|rack| rack.current = rack.revision.clone());
            }
        }
    }

    pub fn describe(&self, state: &State) -> String {
        match self {
            Self::Claims { rack, capacity } => format!("the claims of rack {} to {capacity}", state.racks[*rack].name),
            Self::Recreate(_) => "the ScyllaCluster, around its pods".into(),
        }
    }
}

impl fmt::Display for GrowthWait {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Resize(SmallestVolume { claim, resize, .. }) => {
                write!(f, "the volume of claim {claim} has yet to grow")?;
                resize.iter().try_for_each(|report| write!(f, " ({report})"))
            }
            Self::Deletion(object) => write!(f, "{object} is being deleted"),
            Self::Adoption(object) => write!(f, "{object} has yet to be taken over by its new owner"),
        }
    }
}
