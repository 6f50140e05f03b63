//! What ScyllaDB's own answers add to a plan: nodes that only look up, other datacenters, and keyspaces.

use std::collections::{BTreeMap, BTreeSet};
use std::net::IpAddr;

use super::identity::NodeIdentity;
use crate::client::probe::Witnesses;
use crate::k8s::inventory::Inventory;
use crate::k8s::views::{Pod, Service, View};
use crate::model::nodes::Health;
use crate::model::state::{NodeRef, State};
use crate::operator::labels;
use crate::operator::spec::Broadcast;
use crate::scylladb::datacenters::DatacenterNames;
use crate::scylladb::gossip::{NodeView, Place, RemoteNode, Replies, RingAnomaly};
use crate::scylladb::replicas::Datacenter;
use crate::scylladb::ring::Keyspaces;
use crate::scylladb::tasks;
use crate::util::words;

/// Up to `most` running pods to ask, from as many racks as possible. `restarted` is asked only if it is alone.
pub fn witnesses(state: &State, objects: &Inventory, restarted: Option<&str>, most: usize) -> Witnesses {
    let mut node_refs: Vec<_> =
        state.nodes(|node| node.is_ready() && !node.is_departing()).map(|(node_ref, _)| node_ref).collect();
    node_refs.sort_by_key(|node_ref| node_ref.ordinal);
    let has_ready_pods = !node_refs.is_empty();
    let is_scheduled = |name: &String| objects.find(&state.cluster.id.namespace, name).and_then(Pod::host).is_some();
    let pods = node_refs.into_iter().map(|node_ref| state.pod_name(node_ref)).filter(is_scheduled);
    let (itself, others): (Vec<_>, Vec<_>) = pods.partition(|pod| Some(pod.as_str()) == restarted);
    let pods: Vec<_> = if others.is_empty() { itself } else { others.into_iter().take(most).collect() };
    if pods.is_empty() && has_ready_pods { Witnesses::NoneOnAHost } else { Witnesses::Pods(pods) }
}

/// A node of the cluster, and what ScyllaDB may know it by.
struct Member<'a> {
    node_ref: NodeRef,
    pod: String,
    host_id: Option<&'a str>,
    addresses: Vec<IpAddr>,
    /// Its address is its pod's, so any other under its host ID is that of an earlier pod.
    broadcasts_pod_ip: bool,
}

impl<'a> Member<'a> {
    fn new(state: &State, objects: &'a Inventory, node_ref: NodeRef) -> Self {
        let identity = NodeIdentity::of(state, objects, node_ref);
        Self {
            node_ref,
            host_id: identity.host_id(),
            addresses: identity.addresses(),
            pod: identity.name,
            broadcasts_pod_ip: state.cluster.spec.node_broadcast() == Broadcast::PodIp,
        }
    }

    fn by_host_id(&self, view: &NodeView) -> Option<IpAddr> {
        view.host_ids.iter().find(|(_, id)| Some(id.as_str()) == self.host_id).map(|(address, _)| *address)
    }

    /// Every address that may stand for it in a view.
    fn aliases(&self, view: &NodeView) -> impl Iterator<Item = IpAddr> {
        self.addresses.iter().copied().chain(self.by_host_id(view))
    }

    fn is_up_in(&self, view: &NodeView) -> bool {
        match self.by_host_id(view) {
            Some(address) => view.sees_up(&address) && (self.addresses.contains(&address) || !self.broadcasts_pod_ip),
            None => self.addresses.iter().any(|address| view.sees_up(address)),
        }
    }
}

/// The host IDs of each datacenter that is in another Kubernetes cluster, by its name in the spec.
pub type HostIds = BTreeMap<String, BTreeSet<String>>;

/// Those of one ScyllaCluster, from the Services of its namespace.
pub fn host_ids<'a>(cluster: &str, services: impl Iterator<Item = Service<'a>>) -> BTreeSet<String> {
    let ours = services.filter(|service| service.label(labels::CLUSTER) == Some(cluster));
    ours.filter_map(|service| service.annotation(labels::HOST_ID)).map(str::to_owned).collect()
}

/// Several nodes' views, taken together. A node is down if any other says so.
#[derive(Clone, Debug, Default)]
pub struct GossipView {
    unseen: Vec<NodeRef>,
    /// The members that are no pods of this cluster, and whether each is up.
    strangers: BTreeMap<IpAddr, bool>,
    anomalies: BTreeSet<RingAnomaly>,
    places: BTreeMap<IpAddr, Place>,
    /// A schema that the user gives has ScyllaDB's names too, and needs translating with these.
    pub names: DatacenterNames,
    /// The bytes of data, by pod.
    pub loads: BTreeMap<String, f64>,
    /// What could not be learned. With any, things may be worse than they look.
    pub gaps: Vec<String>,
    /// The datacenters that were said to be of this database, and of whose nodes it has none.
    pub outsiders: Vec<String>,
}

impl GossipView {
    /// None if we cannot tell which node is which pod.
    pub fn new(state: &State, objects: &Inventory, elsewhere: &HostIds, replies: &Replies) -> Option<Self> {
        let views = &replies.views;
        let members: Vec<_> =
            state.nodes(|_| true).map(|(node_ref, _)| Member::new(state, objects, node_ref)).collect();
        let witness = |pod: &str| members.iter().find(|member| member.pod == pod);
        let knows_itself = |(pod, view): &(String, NodeView)| {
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
        let mut gossip_view = Self { places: replies.places.clone(), gaps: replies.gaps.clone(), ..Self::default() };
        for (pod, view) in credible {
            let unseen = members.iter().filter(|member| member.pod != *pod && !member.is_up_in(view));
            gossip_view.unseen.extend(unseen.map(|member| member.node_ref));
            gossip_view.add_rest(state, &members, view);
        }
        gossip_view
            .anomalies
            .extend(Some(replies.schema_versions).filter(|&count| count > 1).map(RingAnomaly::SchemaVersions));
        let load_of = |member: &Member| {
            let by_host_id = member.host_id.and_then(|id| replies.address_of(id));
            let load = by_host_id.iter().chain(&member.addresses).find_map(|address| replies.loads.get(address))?;
            Some((member.pod.clone(), *load))
        };
        gossip_view.loads = members.iter().filter_map(load_of).collect();
        gossip_view.add_operations(state, &members, replies);
        gossip_view.name_datacenters(state, objects, elsewhere, &members, replies);
        let is_outside =
            |ids: &BTreeSet<String>| !ids.is_empty() && ids.iter().all(|id| replies.address_of(id).is_none());
        gossip_view.outsiders =
            elsewhere.iter().filter(|(_, ids)| is_outside(ids)).map(|(name, _)| name.clone()).collect();
        Some(gossip_view)
    }

    fn add_rest(&mut self, state: &State, members: &[Member], view: &NodeView) {
        let ours: BTreeMap<_, _> =
            members.iter().flat_map(|member| member.aliases(view).map(move |address| (address, member))).collect();
        // A joining node holds no replicas yet.
        let is_stranger = |address: &&IpAddr| !ours.contains_key(address) && !view.joining.contains(address);
        for address in view.host_ids.keys().filter(is_stranger) {
            *self.strangers.entry(*address).or_insert(true) &= view.sees_up(address);
        }
        // What a pod or its Service shows already is not told twice.
        let name = |address: &IpAddr| match ours.get(address) {
            Some(member) => state.node(member.node_ref)?.trouble().is_none().then(|| member.pod.clone()),
            None => Some(address.to_string()),
        };
        self.anomalies.extend(view.joining.iter().filter_map(name).map(RingAnomaly::Joining));
        self.anomalies.extend(view.leaving.iter().filter_map(name).map(RingAnomaly::Leaving));
    }

    fn add_operations(&mut self, state: &State, members: &[Member], replies: &Replies) {
        let Some(operations) = &replies.operations else {
            if state.running_version().is_some_and(tasks::lists_node_operations) {
                self.gaps.push("no node told which operations are running, although this release does".into());
            }
            return;
        };
        for task in operations {
            let member = members.iter().find(|member| member.host_id == Some(&task.host_id));
            let node = match member {
                Some(member) if state.node(member.node_ref).is_some_and(|node| node.trouble().is_some()) => continue,
                Some(member) => Some(member.pod.clone()),
                None => replies.address_of(&task.host_id).map(|address| address.to_string()),
            };
            let is_told = |node: &String| {
                [RingAnomaly::Joining, RingAnomaly::Leaving]
                    .iter()
                    .any(|anomaly| self.anomalies.contains(&anomaly(node.clone())))
            };
            if !node.as_ref().is_some_and(is_told) {
                let kind = if task.kind.is_empty() { "topology" } else { &task.kind };
                self.anomalies.insert(RingAnomaly::Operation { kind: kind.to_owned(), node });
            }
        }
    }

    /// A datacenter is known by its nodes, whatever ScyllaDB calls it.
    fn name_datacenters(
        &mut self,
        state: &State,
        objects: &Inventory,
        elsewhere: &HostIds,
        members: &[Member],
        replies: &Replies,
    ) {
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
            for service in objects.every::<Service>() {
                let address = service.annotation(labels::HOST_ID).and_then(|id| replies.address_of(id));
                peers.extend(address.and_then(datacenter_at).zip(service.label(labels::DATACENTER)));
            }
            for (name, ids) in elsewhere {
                let theirs = ids.iter().filter_map(|id| datacenter_at(replies.address_of(id)?));
                peers.extend(theirs.map(|theirs| (theirs, name.as_str())));
            }
        }
        self.names = DatacenterNames::new((own, &state.cluster.spec.datacenter.name), &peers, &Vec::from_iter(all));
    }

    /// The members of other datacenters than `own`.
    pub fn remote_nodes(&self, own: &str) -> Vec<RemoteNode> {
        let placed = self.strangers.iter().filter_map(|(&address, &is_up)| {
            let datacenter = self.names.translate(&self.places.get(&address)?.datacenter).to_owned();
            Some(RemoteNode { datacenter, address, is_up })
        });
        placed.filter(|node| node.datacenter != own).collect()
    }

    /// Marks what is amiss in `state`, and returns the other datacenters.
    pub fn fold_into(self, state: &mut State) -> Vec<Datacenter> {
        self.unseen.into_iter().for_each(|node_ref| mark_unseen(state, node_ref));
        let mut anomalies = self.anomalies;
        let mut remote = Vec::new();
        for (address, is_up) in self.strangers {
            let place = self.places.get(&address).map(|place| (self.names.translate(&place.datacenter), &place.rack));
            match place.filter(|(datacenter, _)| *datacenter != state.cluster.spec.datacenter.name) {
                Some((datacenter, rack)) => remote.push((datacenter, rack.as_str(), is_up)),
                None => anomalies.extend((!is_up).then_some(RingAnomaly::Stray(address))),
            }
        }
        state.anomalies = anomalies.into_iter().collect();
        Datacenter::tally(remote)
    }
}

/// All that the database said for a plan.
#[derive(Clone, Debug)]
pub struct Survey {
    pub gossip_view: GossipView,
    pub keyspaces: Keyspaces,
    /// The pods that lead a repair, or why that is not known.
    pub repairing: Result<Vec<String>, String>,
}

pub fn mark_unseen(state: &mut State, node_ref: NodeRef) {
    state.racks[node_ref.rack].nodes.update(node_ref.ordinal, |node| {
        if node.health == Health::Ready {
            node.health = Health::Unseen;
        }
    });
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::k8s::kind::Kind;
    use crate::k8s::meta::Id;
    use crate::k8s::meta::Metadata;
    use crate::operator::cluster::ScyllaCluster;
    use crate::operator::release::NEWEST;

    fn pods(names: &[&str]) -> Witnesses {
        Witnesses::Pods(names.iter().map(|&name| name.to_owned()).collect())
    }

    fn running(racks: &[(&str, u32)]) -> (State, Inventory) {
        let cluster = ScyllaCluster::new(Id::new("db", "c"), &testbed::cluster(racks)).unwrap();
        let state = State::settled(cluster, &Metadata::default(), NEWEST.into());
        let mut objects = Inventory::default();
        for (node_ref, _) in state.nodes(|_| true) {
            let pod = json!({"metadata": {"name": state.pod_name(node_ref)}, "spec": {"nodeName": "n"}});
            objects.insert(Kind::Pod, "db", pod);
        }
        (state, objects)
    }

    #[test]
    fn witnesses_are_spread_over_racks_and_leave_out_the_restarted_pod() {
        let (state, objects) = running(&[("a", 3), ("b", 2), ("c", 1)]);
        assert_eq!(witnesses(&state, &objects, None, 3), pods(&["c-dc-a-0", "c-dc-b-0", "c-dc-c-0"]));
        assert_eq!(witnesses(&state, &objects, Some("c-dc-b-0"), 3), pods(&["c-dc-a-0", "c-dc-c-0", "c-dc-a-1"]));
    }

    #[test]
    fn only_a_release_that_lists_node_operations_must_answer_for_them() {
        for (version, gaps) in [("6.1.4", 0), ("2024.2.5", 0), ("6.2.0", 1), ("2025.1.0", 1)] {
            let (mut state, mut objects) = running(&[("a", 1)]);
            state.racks[0].version = version.into();
            objects.insert(
                Kind::Service,
                "db",
                json!({"metadata": {"name": "c-dc-a-0"}, "spec": {"clusterIP": "10.0.0.1"}}),
            );
            let view =
                NodeView { host_ids: [("10.0.0.1".parse().unwrap(), "id".into())].into(), ..NodeView::default() };
            let replies = Replies { views: vec![("c-dc-a-0".into(), view)], ..Replies::default() };
            assert_eq!(
                GossipView::new(&state, &objects, &HostIds::new(), &replies).unwrap().gaps.len(),
                gaps,
                "{version}"
            );
        }
    }

    #[test]
    fn a_lone_node_is_still_asked_about_other_datacenters() {
        let (state, objects) = running(&[("a", 1)]);
        assert_eq!(witnesses(&state, &objects, Some("c-dc-a-0"), 3), pods(&["c-dc-a-0"]));
    }
}
