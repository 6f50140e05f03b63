//! One fresh reading of a cluster and of the other datacenters of its database.

use std::collections::BTreeSet;

use serde_json::Value;

use super::RunError;
use crate::client::ClientError;
use crate::client::api::{Address, Api};
use crate::client::watch::Stale;
use crate::input::databases::Peer;
use crate::k8s::inventory::Inventory;
use crate::k8s::kind::Kind;
use crate::k8s::meta::Id;
use crate::k8s::views::{Pod, StatefulSet, View};
use crate::load::survey;
use crate::manifest::Document;
use crate::model::node_work::NodeWork;
use crate::model::state::{NodeRef, State};
use crate::observe::gossip_view::HostIds;
use crate::observe::identity::NodeIdentity;
use crate::observe::{self, document, particulars};
use crate::operator::Operator;
use crate::operator::cluster::ScyllaCluster;
use crate::scylladb::activity::PeerActivity;
use crate::scylladb::replicas::Datacenter;

pub struct Reading {
    pub objects: Inventory,
    /// The ScyllaCluster, once it exists.
    pub stored: Option<Value>,
    pub state: State,
    pub peers: Vec<Peer>,
    /// The members in other contexts, which whoever has those adds.
    pub siblings: Vec<SiblingReading>,
}

pub struct SiblingReading {
    pub datacenter: Datacenter,
    pub activity: PeerActivity,
    pub host_ids: BTreeSet<String>,
    /// The other datacenters that its nodes list, if they were asked.
    pub heard_of: Vec<Datacenter>,
}

impl Reading {
    /// `desired` names the cluster, and stands in for it while it does not exist.
    pub async fn read(api: &Api, desired: &ScyllaCluster, peers: &[Id], operator: &Operator) -> Result<Self, RunError> {
        Self::refresh(api, desired, peers, operator, Inventory::default(), &Stale::Everything).await
    }

    /// The same, keeping of an earlier reading's `objects` those that are not stale.
    pub async fn refresh(
        api: &Api,
        desired: &ScyllaCluster,
        peers: &[Id],
        operator: &Operator,
        mut objects: Inventory,
        stale: &Stale,
    ) -> Result<Self, RunError> {
        let id = &desired.id;
        let namespaces: BTreeSet<_> = peers.iter().chain([id]).map(|id| id.namespace.as_str()).collect();
        let [managed_config, upgrade_context, _journal] = survey::config_maps(id);
        let mut addresses: Vec<_> =
            namespaces.into_iter().flat_map(survey::workloads).chain([managed_config, upgrade_context]).collect();
        match stale.clone() {
            Stale::Everything => objects = Inventory::default(),
            Stale::Only(mut kinds) => {
                // The operator's ConfigMaps have no watch. It reports on the ScyllaCluster when it changes one.
                kinds.extend(kinds.contains(&Kind::ScyllaCluster).then_some(Kind::ConfigMap));
                addresses.retain(|address| kinds.contains(&address.kind));
                objects.forget(&kinds);
            }
        }
        // What cannot be read is never taken to be in order: the error shuts the gate, and the next turn asks again.
        survey::read_into(&mut objects, api, addresses).await?;
        let stored = objects.get(Kind::ScyllaCluster, &id.namespace, &id.name).cloned();
        let state = state_of(id, &objects, operator)?
            .unwrap_or_else(|| observe::before_creation(desired, &objects, operator.clone()));
        Ok(Self { peers: peers_of(peers, &objects, operator)?, siblings: Vec::new(), objects, stored, state })
    }

    /// Reads the ConfigMaps and the few hosts that work on single nodes goes by, and notes which pod each node has.
    pub async fn add_particulars(&mut self, api: &Api, work: &NodeWork, stale: &Stale) -> Result<(), RunError> {
        if work.is_empty() {
            return Ok(());
        }
        if *stale == Stale::Everything {
            let namespace = &self.state.cluster.id.namespace;
            let pods = work.tasks.iter().filter_map(|task| self.objects.find::<Pod>(namespace, &task.pod));
            let is_to_be_wiped = |pod: &Pod| work.replaces_nodes() && pod.is_terminating();
            let of_pods = pods.filter(is_to_be_wiped).filter_map(Pod::host);
            let hosts = of_pods
                .chain(work.drain.hosts.iter().map(String::as_str))
                .map(|host| Address::one(Kind::Node, "", host));
            let config_maps = work.config_maps.iter().map(|edit| Address::one(Kind::ConfigMap, namespace, &edit.name));
            let addresses: Vec<_> = hosts.chain(config_maps).collect();
            survey::read_into(&mut self.objects, api, addresses).await?;
        }
        self.state.particulars = particulars::of(&self.state, work, &self.objects);
        Ok(())
    }

    pub fn stateful_set(&self, rack: usize) -> Result<StatefulSet<'_>, ClientError> {
        let name = self.state.cluster.stateful_set_name(&self.state.racks[rack].name);
        self.objects.find(&self.state.cluster.id.namespace, &name).ok_or_else(gone)
    }

    pub fn host_ids_elsewhere(&self) -> HostIds {
        self.siblings.iter().map(|sibling| (sibling.datacenter.name.clone(), sibling.host_ids.clone())).collect()
    }

    /// The ScyllaCluster's.
    pub fn uid(&self) -> Option<&str> {
        self.stored.as_ref()?["metadata"]["uid"].as_str()
    }

    pub fn node(&self, node_ref: NodeRef) -> NodeIdentity<'_> {
        NodeIdentity::of(&self.state, &self.objects, node_ref)
    }

    pub fn pod(&self, node_ref: NodeRef) -> Result<Pod<'_>, ClientError> {
        self.node(node_ref).pod.ok_or_else(gone)
    }

    /// None before operator 1.15, and until the operator has made it.
    pub fn datacenter(&self) -> Option<&Value> {
        let id = &self.state.cluster.id;
        self.objects.get(Kind::ScyllaDBDatacenter, &id.namespace, &id.name)
    }
}

/// An object that a write is for has vanished, so the step has to be decided again.
pub fn gone() -> ClientError {
    ClientError::Conflict { doing: "patch an object".into(), message: "it is gone".into() }
}

pub fn state_of(id: &Id, objects: &Inventory, operator: &Operator) -> Result<Option<State>, RunError> {
    let Some(stored) = objects.get(Kind::ScyllaCluster, &id.namespace, &id.name) else { return Ok(None) };
    let cluster = document::read(id, &Document::new(stored.clone(), &id.to_string()), operator.release)?;
    Ok(Some(observe::build(Some(stored), cluster, objects, operator.clone())))
}

pub fn peers_of(ids: &[Id], objects: &Inventory, operator: &Operator) -> Result<Vec<Peer>, RunError> {
    let states: Vec<_> = ids.iter().map(|id| state_of(id, objects, operator)).collect::<Result<_, _>>()?;
    let peer = |state: State| Peer {
        id: Some(state.cluster.id.clone()),
        datacenter: state.node_counts(),
        rolls: false,
        profile: None,
    };
    Ok(states.into_iter().flatten().map(peer).collect())
}

/// Two accounts of the other datacenters as one. Where both tell of the same, the gloomier counts.
pub fn merge(mut peers: Vec<Peer>, others: &[Peer]) -> Vec<Peer> {
    for other in others {
        match peers.iter_mut().find(|peer| peer.datacenter.name == other.datacenter.name) {
            Some(peer) if other.datacenter.down() > peer.datacenter.down() => {
                peer.datacenter = other.datacenter.clone()
            }
            Some(_) => {}
            None => peers.push(other.clone()),
        }
    }
    peers
}
