//! The objects that the safe route writes on its way from the current ScyllaCluster to the desired one.

use serde_json::{Value, json};

use super::state::State;
use crate::json::Lenient;
use crate::object::Cluster;
use crate::object::path::Path;

/// These move as one, since the arguments that work depend on the image.
pub const UPGRADE_FIELDS: [&str; 3] = ["spec.version", "spec.repository", "spec.scyllaArgs"];

/// Everything that is desired, except an upgrade and any change in the number of nodes.
///
/// New racks start empty. Racks that are to go move to the end: removing them there shifts no other rack.
pub fn settings(state: &State, desired: &Cluster) -> Cluster {
    let current = &state.cluster;
    let (now, wanted) = (Path::racks().get(current.body()), Path::racks().get(desired.body()));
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
    let racks = Some(racks).filter(|_| !(now.is_null() && wanted.is_null()));
    let held_back = state.is_upgrade_to(&desired.spec.version).then(|| copy_upgrade_fields(current));
    desired.with(racks.into_iter().chain(held_back.into_iter().flatten()))
}

pub fn upgrade(current: &Cluster, desired: &Cluster) -> Cluster {
    current.with(copy_upgrade_fields(desired))
}

fn copy_upgrade_fields(from: &Cluster) -> [(Path, Value); 3] {
    UPGRADE_FIELDS.map(|field| (Path::of(field), Path::of(field).get(from.body()).clone()))
}

/// A rack's nodes, not counting one that has begun to leave.
pub fn running_members(state: &State, rack: &str) -> u32 {
    state
        .rack(rack)
        .map_or(0, |rack| rack.replicas.saturating_sub(rack.nodes.top().is_some_and(|node| node.is_departing()).into()))
}
