//! The objects that the safe route writes on its way from the current ScyllaCluster to the desired one.

use serde_json::{Value, json};

use crate::k8s::path::Path;
use crate::model::state::State;
use crate::operator::cluster::ScyllaCluster;
use crate::operator::parallel;
use crate::util::json::Lenient;

/// These move as one, since the arguments that work depend on the image.
pub const UPGRADE_FIELDS: [&str; 3] = ["spec.version", "spec.repository", "spec.scyllaArgs"];

/// Everything that is desired, except an upgrade, any change in the number of nodes, and parallel node operations.
/// For those the operator makes each StatefulSet anew with no hold, so they wait until no pod is outdated.
///
/// New racks start empty. Racks that are to go move to the end: removing them there shifts no other rack.
pub fn settings(state: &State, desired: &ScyllaCluster) -> ScyllaCluster {
    let current = &state.cluster;
    let now = Path::racks().get(current.body());
    let wanted = Path::racks().get(desired.body());
    let leaving = now.items().iter().filter(|rack| desired.rack(rack["name"].text()).is_none());
    let with_running_members = |rack: &Value| {
        let name = rack["name"].text();
        let running = running_members(state, name);
        let written = &now.named(name)["members"];
        let members = if written.is_null() && running == 0 && current.rack(name).is_some() {
            Value::Null
        } else {
            json!(running)
        };
        let mut rack = rack.clone();
        Path::of("members").set(&mut rack, members);
        rack
    };
    let racks = (Path::racks(), wanted.items().iter().chain(leaving).map(with_running_members).collect());
    // An empty list where both sides have none would be a change.
    let racks = if now.is_null() && wanted.is_null() { None } else { Some(racks) };
    let held_back = state.is_upgrade_to(&desired.spec.version).then(|| copy_upgrade_fields(current));
    let parallel = (Path::of(parallel::FIELD), Path::of(parallel::FIELD).get(current.body()).clone());
    desired.with(racks.into_iter().chain(held_back.into_iter().flatten()).chain([parallel]))
}

pub fn upgrade(current: &ScyllaCluster, desired: &ScyllaCluster) -> ScyllaCluster {
    current.with(copy_upgrade_fields(desired))
}

fn copy_upgrade_fields(from: &ScyllaCluster) -> [(Path, Value); 3] {
    UPGRADE_FIELDS.map(|field| (Path::of(field), Path::of(field).get(from.body()).clone()))
}

/// A rack's nodes, not counting one that has begun to leave.
pub fn running_members(state: &State, rack: &str) -> u32 {
    state
        .rack(rack)
        .map_or(0, |rack| rack.replicas.saturating_sub(rack.nodes.top().is_some_and(|node| node.is_departing()).into()))
}
