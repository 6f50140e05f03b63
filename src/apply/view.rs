//! One fresh reading of a cluster and of the other datacenters of its database.

use std::collections::BTreeSet;

use serde_json::Value;

use super::Error;
use crate::cluster::api::Api;
use crate::cluster::survey;
use crate::cluster::watch::Stale;
use crate::engine::route::StepKind;
use crate::engine::state::{Seat, State};
use crate::manifest::Document;
use crate::object::{Cluster, Id};
use crate::operator::Operator;
use crate::plan::databases::Peer;
use crate::plan::reading;
use crate::snapshot;
use crate::snapshot::inventory::{Inventory, Kind};

pub struct View {
    pub objects: Inventory,
    /// The ScyllaCluster, or null.
    pub stored: Value,
    pub state: State,
    pub peers: Vec<Peer>,
}

impl View {
    /// `desired` names the cluster, and stands in for it while it does not exist.
    pub async fn read(api: &Api, desired: &Cluster, peers: &[Id], operator: &Operator) -> Result<Self, Error> {
        Self::refresh(api, desired, peers, operator, Inventory::default(), &Stale::Everything).await
    }

    /// The same, keeping of an earlier reading's `objects` those that are not stale.
    pub async fn refresh(
        api: &Api,
        desired: &Cluster,
        peers: &[Id],
        operator: &Operator,
        mut objects: Inventory,
        stale: &Stale,
    ) -> Result<Self, Error> {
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
        let stored = objects.get(Kind::ScyllaCluster, &id.namespace, &id.name).cloned().unwrap_or_default();
        let state = state_of(id, &objects, operator)?
            .unwrap_or_else(|| snapshot::before_creation(desired, &objects, operator.clone()));
        Ok(Self { peers: peers_of(peers, &objects, operator)?, objects, stored, state })
    }

    pub fn stateful_set(&self, rack: usize) -> &Value {
        self.object(Kind::StatefulSet, &self.state.cluster.stateful_set_name(&self.state.racks[rack].name))
    }

    pub fn pod(&self, seat: Seat) -> &Value {
        self.object(Kind::Pod, &self.state.pod_name(seat))
    }

    /// An object in the cluster's namespace, or null.
    pub fn object(&self, kind: Kind, name: &str) -> &Value {
        self.objects.get(kind, &self.state.cluster.id.namespace, name).unwrap_or(&Value::Null)
    }

    /// A step in words, such as `restart c-dc-a-0`.
    pub fn name_of(&self, kind: StepKind, seat: Option<Seat>) -> String {
        seat.map_or_else(|| kind.to_string(), |seat| format!("{kind} {}", self.state.pod_name(seat)))
    }
}

pub fn state_of(id: &Id, objects: &Inventory, operator: &Operator) -> Result<Option<State>, Error> {
    let Some(stored) = objects.get(Kind::ScyllaCluster, &id.namespace, &id.name) else { return Ok(None) };
    let cluster = reading::read(id, &Document::new(stored.clone(), &id.to_string()), operator.release)?;
    Ok(Some(snapshot::build(stored, cluster, objects, operator.clone())))
}

pub fn peers_of(ids: &[Id], objects: &Inventory, operator: &Operator) -> Result<Vec<Peer>, Error> {
    let states: Vec<_> = ids.iter().map(|id| state_of(id, objects, operator)).collect::<Result<_, _>>()?;
    let peer = |state: State| Peer { id: Some(state.cluster.id.clone()), datacenter: state.census(None), rolls: false };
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
