//! What ScyllaDB's own answers add to a plan: nodes that only look up, other datacenters, and keyspaces.

use std::collections::{BTreeMap, BTreeSet};
use std::net::IpAddr;

use serde_json::Value;

use super::gathered;
use crate::availability::replicas::Datacenter;
use crate::engine::state::{Seat, State};
use crate::json::Lenient;
use crate::operator::labels;
use crate::scylladb::datacenters::DatacenterNames;
use crate::scylladb::gossip::{Place, Unrest, View};
use crate::scylladb::ring::Keyspaces;
use crate::scylladb::tasks::Task;
use crate::snapshot::inventory::{Inventory, Kind};
use crate::words;

/// Up to `most` running pods to ask, from as many racks as possible. `restarted` is asked only if it is alone.
pub fn witnesses(state: &State, objects: &Inventory, restarted: Option<&str>, most: usize) -> Vec<String> {
    let mut seats: Vec<_> = state.nodes(|node| node.is_ready() && !node.is_departing()).map(|(seat, _)| seat).collect();
    seats.sort_by_key(|seat| seat.ordinal);
    let is_scheduled = |name: &String| {
        objects.get(Kind::Pod, &state.cluster.id.namespace, name).is_some_and(|pod| pod["spec"]["nodeName"].is_string())
    };
    let pods = seats.into_iter().map(|seat| state.pod_name(seat)).filter(is_scheduled);
    let (itself, others): (Vec<_>, Vec<_>) = pods.partition(|pod| Some(pod.as_str()) == restarted);
    if others.is_empty() { itself } else { others.into_iter().take(most).collect() }
}

/// What the nodes said, before it is matched with any pod.
#[derive(Clone, Debug, Default)]
pub struct Replies {
    /// By the pod that gave them.
    pub views: Vec<(String, View)>,
    /// Every pod that was asked gave a view.
    pub all_answered: bool,
    pub places: BTreeMap<IpAddr, Place>,
    /// How many the nodes that are up have between them.
    pub schema_versions: usize,
    /// The node operations that have not ended.
    pub operations: Vec<Task>,
    /// What was asked and not answered, and why.
    pub gaps: Vec<String>,
}

impl Replies {
    fn address_of(&self, host_id: &str) -> Option<IpAddr> {
        let mut members = self.views.iter().flat_map(|(_, view)| &view.host_ids);
        members.find(|(_, id)| *id == host_id).map(|(address, _)| *address)
    }
}

/// A node of the cluster, and what ScyllaDB may know it by.
struct Member<'a> {
    seat: Seat,
    pod: String,
    host_id: Option<&'a str>,
    addresses: Vec<IpAddr>,
    /// Its address is its pod's, so any other under its host ID is that of an earlier pod.
    broadcasts_pod_ip: bool,
}

impl<'a> Member<'a> {
    fn new(state: &State, objects: &'a Inventory, seat: Seat) -> Self {
        let name = state.pod_name(seat);
        let [pod, service] = [Kind::Pod, Kind::Service]
            .map(|kind| objects.get(kind, &state.cluster.id.namespace, &name).unwrap_or(&Value::Null));
        let listed = [&pod["status"]["podIPs"], &service["status"]["loadBalancer"]["ingress"]];
        let addresses = (listed.into_iter().flat_map(Lenient::items).map(|entry| &entry["ip"]))
            .chain([&pod["status"]["podIP"], &service["spec"]["clusterIP"]])
            .chain(service["spec"]["clusterIPs"].items());
        Self {
            seat,
            pod: name,
            host_id: service.annotation(labels::HOST_ID),
            addresses: addresses.filter_map(|address| address.text().parse().ok()).collect(),
            broadcasts_pod_ip: state.cluster.spec.expose_options["broadcastOptions"]["nodes"]["type"] == "PodIP",
        }
    }

    fn by_host_id(&self, view: &View) -> Option<IpAddr> {
        view.host_ids.iter().find(|(_, id)| Some(id.as_str()) == self.host_id).map(|(address, _)| *address)
    }

    /// Every address that may stand for it in a view.
    fn aliases(&self, view: &View) -> impl Iterator<Item = IpAddr> {
        self.addresses.iter().copied().chain(self.by_host_id(view))
    }

    fn is_up_in(&self, view: &View) -> bool {
        match self.by_host_id(view) {
            Some(address) => view.sees_up(&address) && (self.addresses.contains(&address) || !self.broadcasts_pod_ip),
            None => self.addresses.iter().any(|address| view.sees_up(address)),
        }
    }
}

/// Several nodes' views, taken together. A node is down if any other says so.
#[derive(Clone, Debug, Default)]
pub struct Sighting {
    unseen: Vec<Seat>,
    /// The members that are no pods of this cluster, and whether each is up.
    strangers: BTreeMap<IpAddr, bool>,
    unrest: BTreeSet<Unrest>,
    places: BTreeMap<IpAddr, Place>,
    /// A schema that the user gives has ScyllaDB's names too, and needs translating with these.
    pub names: DatacenterNames,
    /// What could not be learned. With any, things may be worse than they look.
    pub gaps: Vec<String>,
}

impl Sighting {
    /// None if we cannot tell which node is which pod.
    pub fn new(state: &State, objects: &Inventory, replies: &Replies) -> Option<Self> {
        let views = &replies.views;
        let members: Vec<_> = state.nodes(|_| true).map(|(seat, _)| Member::new(state, objects, seat)).collect();
        let witness = |pod: &str| members.iter().find(|member| member.pod == pod);
        let knows_itself = |(pod, view): &(String, View)| {
            witness(pod).is_some_and(|member| member.aliases(view).any(|address| view.host_ids.contains_key(&address)))
        };
        if !views.iter().any(knows_itself) {
            return None;
        }
        let others = |pod: &str| views.iter().filter(|(by, _)| by != pod).map(|(_, view)| view).collect::<Vec<_>>();
        // A node that is cut off sees all the others as down, which says nothing about them.
        let is_cut_off = |pod: &str| {
            let others = others(pod);
            others.len() > 1 && witness(pod).is_some_and(|member| others.iter().all(|view| !member.is_up_in(view)))
        };
        let mut credible: Vec<_> = views.iter().filter(|(pod, _)| !is_cut_off(pod)).collect();
        // A witness that is silent might have vouched for it.
        if credible.len() < 2 || !replies.all_answered {
            credible = views.iter().collect();
        }
        let mut sighting = Self { places: replies.places.clone(), gaps: replies.gaps.clone(), ..Self::default() };
        for (pod, view) in credible {
            let unseen = members.iter().filter(|member| member.pod != *pod && !member.is_up_in(view));
            sighting.unseen.extend(unseen.map(|member| member.seat));
            sighting.add_rest(state, &members, view);
        }
        sighting.unrest.extend(Some(replies.schema_versions).filter(|&count| count > 1).map(Unrest::SchemaVersions));
        sighting.add_operations(state, &members, replies);
        sighting.name_datacenters(state, objects, &members, replies);
        Some(sighting)
    }

    fn add_rest(&mut self, state: &State, members: &[Member], view: &View) {
        let ours: BTreeMap<_, _> =
            members.iter().flat_map(|member| member.aliases(view).map(move |address| (address, member))).collect();
        // A joining node holds no replicas yet.
        let is_stranger = |address: &&IpAddr| !ours.contains_key(address) && !view.joining.contains(address);
        for address in view.host_ids.keys().filter(is_stranger) {
            *self.strangers.entry(*address).or_insert(true) &= view.sees_up(address);
        }
        // What a pod or its Service shows already is not told twice.
        let name = |address: &IpAddr| match ours.get(address) {
            Some(member) => state.node(member.seat)?.trouble().is_none().then(|| member.pod.clone()),
            None => Some(address.to_string()),
        };
        self.unrest.extend(view.joining.iter().filter_map(name).map(Unrest::Joining));
        self.unrest.extend(view.leaving.iter().filter_map(name).map(Unrest::Leaving));
    }

    fn add_operations(&mut self, state: &State, members: &[Member], replies: &Replies) {
        for task in &replies.operations {
            let member = members.iter().find(|member| member.host_id == Some(&task.host_id));
            let node = match member {
                Some(member) if state.node(member.seat).is_some_and(|node| node.trouble().is_some()) => continue,
                Some(member) => Some(member.pod.clone()),
                None => replies.address_of(&task.host_id).map(|address| address.to_string()),
            };
            let is_told = |node: &String| {
                [Unrest::Joining, Unrest::Leaving].iter().any(|unrest| self.unrest.contains(&unrest(node.clone())))
            };
            if !node.as_ref().is_some_and(is_told) {
                let kind = if task.kind.is_empty() { "topology" } else { &task.kind };
                self.unrest.insert(Unrest::Operation { kind: kind.to_owned(), node });
            }
        }
    }

    /// A datacenter is known by its nodes, whatever ScyllaDB calls it.
    fn name_datacenters(&mut self, state: &State, objects: &Inventory, members: &[Member], replies: &Replies) {
        let datacenter_at = |address: IpAddr| Some(replies.places.get(&address)?.datacenter.as_str());
        // By host ID if there is one, since a pod's address may have been another node's.
        let datacenter_of = |member: &Member| match member.host_id.and_then(|id| replies.address_of(id)) {
            Some(address) => datacenter_at(address),
            None => member.addresses.iter().copied().find_map(datacenter_at),
        };
        let own: BTreeSet<_> = members.iter().filter_map(datacenter_of).collect();
        if own.len() > 1 {
            self.gaps.push(format!("ScyllaDB has this cluster's nodes in several datacenters: {}", words::list(&own)));
        }
        let Some(own) = own.first() else { return };
        let all: BTreeSet<_> = replies.places.values().map(|place| place.datacenter.as_str()).collect();
        let mut peers = BTreeMap::new();
        if all.len() > 1 {
            let both_names = |service| {
                let address = replies.address_of(Lenient::annotation(service, labels::HOST_ID)?)?;
                Some((datacenter_at(address)?, Lenient::label(service, labels::DATACENTER)?))
            };
            peers.extend(objects.everywhere(Kind::Service).filter_map(both_names));
        }
        self.names = DatacenterNames::new((own, &state.cluster.spec.datacenter.name), &peers, &Vec::from_iter(all));
    }

    /// Marks what is amiss in `state`, and returns the other datacenters.
    pub fn fold_into(self, state: &mut State) -> Vec<Datacenter> {
        self.unseen.into_iter().for_each(|seat| gathered::mark(state, seat));
        let (mut unrest, mut remote) = (self.unrest, Vec::new());
        for (address, is_up) in self.strangers {
            let place = self.places.get(&address).map(|place| (self.names.translate(&place.datacenter), &place.rack));
            match place.filter(|(datacenter, _)| *datacenter != state.cluster.spec.datacenter.name) {
                Some((datacenter, rack)) => remote.push((datacenter, rack.as_str(), is_up)),
                None => unrest.extend((!is_up).then_some(Unrest::Stray(address))),
            }
        }
        state.unrest = unrest.into_iter().collect();
        Datacenter::tally(remote)
    }
}

/// All that the database said for a plan.
#[derive(Clone, Debug)]
pub struct Survey {
    pub sighting: Sighting,
    pub keyspaces: Keyspaces,
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::object::{Cluster, Id, Metadata};
    use crate::operator::release::NEWEST;

    fn running(racks: &[(&str, u32)]) -> (State, Inventory) {
        let cluster = Cluster::new(Id::new("db", "c"), &testbed::cluster(racks)).unwrap();
        let (state, mut objects) = (State::settled(cluster, &Metadata::default(), NEWEST.into()), Inventory::default());
        for (seat, _) in state.nodes(|_| true) {
            let pod = json!({"metadata": {"name": state.pod_name(seat)}, "spec": {"nodeName": "n"}});
            objects.insert(Kind::Pod, "db", pod);
        }
        (state, objects)
    }

    #[test]
    fn witnesses_are_spread_over_racks_and_leave_out_the_restarted_pod() {
        let (state, objects) = running(&[("a", 3), ("b", 2), ("c", 1)]);
        assert_eq!(witnesses(&state, &objects, None, 3), ["c-dc-a-0", "c-dc-b-0", "c-dc-c-0"]);
        assert_eq!(witnesses(&state, &objects, Some("c-dc-b-0"), 3), ["c-dc-a-0", "c-dc-c-0", "c-dc-a-1"]);
    }

    #[test]
    fn a_lone_node_is_still_asked_about_other_datacenters() {
        let (state, objects) = running(&[("a", 1)]);
        assert_eq!(witnesses(&state, &objects, Some("c-dc-a-0"), 3), ["c-dc-a-0"]);
    }
}
