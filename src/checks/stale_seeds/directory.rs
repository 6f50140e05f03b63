//! What a seed leads to, as far as the objects and gossip tell. No name is ever looked up.

use std::net::IpAddr;

use crate::checks::Context;
use crate::checks::shared::joining::running_peers;
use crate::input::databases::Peer;
use crate::k8s::dns::service_name;
use crate::observe::contacts::{Contact, Contacts};
use crate::operator::cluster::ScyllaCluster;
use crate::scylladb::gossip::RemoteNode;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lead {
    Live,
    /// An address that no node has, or a node that is down.
    Dead,
    /// The name of a node's Service that is not there. ScyllaDB exits on a seed that does not resolve.
    Unresolvable,
    Unknown,
}

pub struct Directory<'a> {
    context: &'a Context<'a>,
    pub own: Contacts,
}

impl<'a> Directory<'a> {
    pub fn new(context: &'a Context) -> Self {
        Self { context, own: Contacts::of(context.before(), &context.surroundings.current) }
    }

    pub fn follow(&self, seed: &str) -> Lead {
        let lead = |is_up| if is_up { Lead::Live } else { Lead::Dead };
        let known = self.clusters().find_map(|(cluster, contacts)| contact_of(seed, cluster, contacts));
        let Ok(address) = seed.trim().parse::<IpAddr>() else {
            return known.map_or_else(|| self.follow_name(seed), |node| lead(node.is_up));
        };
        let gossiped = self.context.input.remote_nodes().iter().find(|node| node.address == address);
        match gossiped.map(|node| node.is_up).or(known.map(|node| node.is_up)) {
            Some(is_up) => lead(is_up),
            None if self.clusters().any(|(_, contacts)| contacts.fronts.contains(&address)) => Lead::Unknown,
            None if self.knows_every_address() => Lead::Dead,
            None => Lead::Unknown,
        }
    }

    fn follow_name(&self, seed: &str) -> Lead {
        let is_gone = |peer: &Peer| {
            let cluster = &peer.profile.as_ref()?.cluster;
            let (set, ordinal) = service_named(seed, cluster)?.rsplit_once('-')?;
            let rack = cluster.racks().iter().find(|rack| cluster.stateful_set_name(&rack.name) == set)?;
            let running = peer.datacenter.racks.iter().find(|count| count.name == rack.name);
            Some(ordinal.parse::<u32>().ok()? >= rack.size().max(running.map_or(0, |count| count.nodes)))
        };
        let is_gone = self.context.peers.iter().any(|peer| is_gone(peer) == Some(true));
        if is_gone { Lead::Unresolvable } else { Lead::Unknown }
    }

    fn knows_every_address(&self) -> bool {
        let context = self.context;
        let is_listed = |peer: &Peer| {
            self.gossiped(peer).next().is_some()
                || peer.profile.as_ref().is_some_and(|profile| profile.contacts.is_complete)
        };
        self.own.is_complete
            && running_peers(context).next().is_some()
            && running_peers(context).all(is_listed)
            && context.database.unseen(&context.before().node_counts()).is_empty()
    }

    /// A few live nodes of each other datacenter, at the addresses that they broadcast.
    pub fn good_seeds(&self) -> Vec<String> {
        const EACH: usize = 3;
        let of_peer = |peer: &Peer| -> Vec<String> {
            if self.gossiped(peer).next().is_some() {
                let up = self.gossiped(peer).filter(|node| node.is_up);
                return up.take(EACH).map(|node| node.address.to_string()).collect();
            }
            let nodes = peer.profile.iter().flat_map(|profile| &profile.contacts.nodes);
            nodes.filter(|node| node.is_up).filter_map(|node| node.broadcast.clone()).take(EACH).collect()
        };
        running_peers(self.context).flat_map(of_peer).collect()
    }

    fn gossiped(&self, peer: &Peer) -> impl Iterator<Item = &RemoteNode> {
        self.context.input.remote_nodes().iter().filter(|node| node.datacenter == peer.datacenter.name)
    }

    /// The others first: two Kubernetes clusters can hand out one address.
    fn clusters(&self) -> impl Iterator<Item = (&ScyllaCluster, &Contacts)> {
        let profiles = self.context.peers.iter().filter_map(|peer| peer.profile.as_ref());
        profiles.map(|profile| (&*profile.cluster, &profile.contacts)).chain([(self.context.desired(), &self.own)])
    }
}

/// The node of `cluster` that a seed is an address or a name of.
pub fn contact_of<'a>(seed: &str, cluster: &ScyllaCluster, contacts: &'a Contacts) -> Option<&'a Contact> {
    let seed = seed.trim();
    let (address, service) = (seed.parse().ok(), service_named(seed, cluster));
    contacts.nodes.iter().find(|node| {
        address.is_some_and(|address| node.addresses.contains(&address))
            || node.broadcast.as_deref() == Some(seed)
            || service == Some(&node.pod)
    })
}

/// The Service in the cluster's namespace that Kubernetes' own DNS has under this name.
fn service_named<'a>(seed: &'a str, cluster: &ScyllaCluster) -> Option<&'a str> {
    service_name(seed).filter(|(_, namespace)| *namespace == cluster.id.namespace).map(|(service, _)| service)
}
