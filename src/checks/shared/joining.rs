//! A datacenter that gets its first node.

use crate::checks::Context;
use crate::engine::route::StepKind;
use crate::input::databases::Peer;
use crate::input::profile::Profile;

pub fn starts_a_datacenter(context: &Context) -> bool {
    context.before().node_counts().nodes() == 0 && context.route.count(StepKind::Add) > 0
}

/// Whether that node is meant to join a database, and not to found one.
pub fn joins_a_database(context: &Context) -> bool {
    let has_others = running_peers(context).next().is_some() || !context.desired().spec.external_seeds.is_empty();
    starts_a_datacenter(context) && has_others
}

/// The other datacenters that have nodes.
pub fn running_peers<'a>(context: &Context<'a>) -> impl Iterator<Item = &'a Peer> {
    context.peers.iter().filter(|peer| peer.datacenter.nodes() > 0)
}

/// Those of them that we know as a ScyllaCluster, by name.
pub fn profiles<'a>(context: &Context<'a>) -> impl Iterator<Item = (&'a str, &'a Profile)> {
    running_peers(context).filter_map(|peer| Some((peer.datacenter.name.as_str(), peer.profile.as_deref()?)))
}
