//! Databases whose datacenters are in several Kubernetes clusters.
//!
//! Their ScyllaClusters, and the objects around those, may have the same names. So each member is loaded by itself, as a
//! lone cluster is, and only then told of the others. All other clusters of a run are loaded together, and come first.

mod belongings;
pub mod files;
pub mod live;
pub mod locate;

use super::sources::Loaded;
use crate::input::membership::{LoadedMember, Membership, UnreadMember};
use crate::input::plan_input::PlanInput;
use crate::manifest::Document;
use crate::util::json::Lenient;

pub fn datacenter_of(cluster: &Document) -> &str {
    cluster.value["spec"]["datacenter"]["name"].text()
}

/// Tells the members of one database of one another. Each of `members` holds one cluster.
fn introduce(members: Vec<Loaded>, unreached: &[UnreadMember]) -> Vec<Loaded> {
    if members.len() + unreached.len() < 2 {
        return members;
    }
    let loaded = members.iter().flat_map(|loaded| {
        let context = loaded.surroundings.context.as_deref();
        let inputs = loaded.inputs.iter().chain(&loaded.removed).chain(&loaded.bystanders);
        inputs.map(move |input| LoadedMember { input, objects: &loaded.surroundings.current, context })
    });
    let mut memberships = Membership::of_each(&Vec::from_iter(loaded), unreached).into_iter();
    let mut tell = |inputs: Vec<PlanInput>| {
        inputs.into_iter().zip(&mut memberships).map(|(input, membership)| input.with_membership(membership)).collect()
    };
    let told = |loaded: Loaded| Loaded {
        inputs: tell(loaded.inputs),
        removed: tell(loaded.removed),
        bystanders: tell(loaded.bystanders),
        ..loaded
    };
    members.into_iter().map(told).collect()
}

/// A member that was loaded as it is, since the input has no manifest for it.
fn standing_by(loaded: Loaded) -> Loaded {
    Loaded { bystanders: loaded.inputs, inputs: Vec::new(), ..loaded }
}
