//! The settings that nodes run on during an apply. A ConfigMap may have others by the time that it is picked up.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::plan_input::PlanInput;
use super::surroundings::Surroundings;
use crate::k8s::inventory::Inventory;
use crate::k8s::kind::Kind;
use crate::model::outset::Outset;
use crate::model::state::State;
use crate::observe::identity::NodeIdentity;
use crate::observe::particulars;
use crate::operator::cluster::ScyllaCluster;
use crate::operator::spec::RackSpec;
use crate::operator::startup::Startup;
use crate::scylladb::config;

/// A journal keeps this, so no field may be renamed. The files are kept by ConfigMap, in the shape of one.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct RunningSettings {
    #[serde(flatten)]
    outset: Outset,
    /// What the apply found.
    first: BTreeMap<String, Value>,
    /// What its last run gave to the nodes that it started.
    latest: BTreeMap<String, Value>,
}

impl RunningSettings {
    pub fn at_start(state: &State, objects: &Inventory) -> Self {
        let mut settings = Self::default();
        for (node_ref, _) in state.nodes(|_| true) {
            let identity = NodeIdentity::of(state, objects, node_ref);
            settings.outset.note(state.pod_name(node_ref), particulars::of_node(&identity, objects));
        }
        for name in state.cluster.racks().iter().map(RackSpec::config_map) {
            if let Some(stored) = objects.known(Kind::ConfigMap, &state.cluster.id.namespace, name) {
                settings.first.insert(name.to_owned(), config::only_the_files(stored));
            }
        }
        settings
    }

    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// Notes what this run will start nodes with.
    pub fn note_run(&mut self, input: &PlanInput, surroundings: &Surroundings) {
        let namespace = &input.id().namespace;
        for name in input.desired.racks().iter().map(RackSpec::config_map) {
            let given = surroundings.input.get(Kind::ConfigMap, namespace, name);
            let written = input.edited_config(name).or(given.filter(|_| input.settings.writes_config));
            if let Some(coming) = written.map(Some).or(surroundings.current.known(Kind::ConfigMap, namespace, name)) {
                self.latest.insert(name.to_owned(), config::only_the_files(coming));
            }
        }
    }

    /// How a rack started before the apply, unless the nodes have all come up anew since. Those of other racks count if
    /// their settings change too, since a feature stays off until all have it.
    pub fn first<'a>(
        &'a self,
        rack: &str,
        start: &'a ScyllaCluster,
        state: &State,
        objects: &Inventory,
    ) -> Option<Startup<'a>> {
        let files = |rack: &str| self.first.get(start.rack(rack)?.config_map());
        let changes = |rack: &str| {
            let latest = state.cluster.rack(rack).and_then(|rack| self.latest.get(rack.config_map()));
            !config::mean_the_same(files(rack), latest) || start.spec.scylla_args != state.cluster.spec.scylla_args
        };
        let lags = state.nodes(|_| true).any(|(node_ref, node)| {
            let (its_rack, identity) = (&state.racks[node_ref.rack].name, NodeIdentity::of(state, objects, node_ref));
            let is_up_anew = || {
                node.is_ready()
                    && self.outset.has_started_since(&identity.name, &particulars::of_node(&identity, objects))
            };
            self.outset.has(&identity.name) && (its_rack == rack || changes(its_rack)) && !is_up_anew()
        });
        let files = files(rack).filter(|_| lags)?;
        Some(Startup::new(start, start.rack(rack)?, state.operator.release, Some(files)))
    }

    /// How the last run started a rack's nodes.
    pub fn latest<'a>(&'a self, rack: &str, state: &'a State) -> Option<Startup<'a>> {
        let rack = state.cluster.rack(rack).filter(|rack| rack.size() > 0)?;
        Some(Startup::new(&state.cluster, rack, state.operator.release, Some(self.latest.get(rack.config_map())?)))
    }
}
