//! What a ScyllaCluster shows of itself that matters to the other datacenters of its database.

use std::collections::BTreeSet;
use std::sync::Arc;

use serde_json::Value;

use super::plan_input::PlanInput;
use crate::engine::route::{self, StepKind};
use crate::k8s::inventory::Inventory;
use crate::k8s::kind::Kind;
use crate::model::nodes::Node;
use crate::model::overrides::Override;
use crate::model::settings::RouteKind;
use crate::model::state::State;
use crate::observe::contacts::Contacts;
use crate::operator::cluster::ScyllaCluster;
use crate::operator::pod_inputs::Input;
use crate::operator::release::Release;
use crate::operator::spec::RackSpec;
use crate::operator::startup::{Startup, StoredNames, populated};
use crate::scylladb::arbiters::{JOIN_RING, declines_tokens};
use crate::scylladb::args;
use crate::scylladb::database::Database;
use crate::scylladb::datacenters::DatacenterNames;
use crate::scylladb::keyspace::{Keyspace, Replication};
use crate::scylladb::options::logins::Authenticator;
use crate::scylladb::version::Version;
use crate::util::json::Lenient;

#[derive(Debug)]
pub struct Profile {
    /// As the same input leaves it.
    pub cluster: Arc<ScyllaCluster>,
    pub versions: BTreeSet<Version>,
    /// None if it names a ConfigMap that was not read.
    pub names: Option<StoredNames>,
    pub arbiter_racks: BTreeSet<String>,
    pub contacts: Contacts,
    /// The pods that the same input restarts.
    pub restarted: BTreeSet<String>,
    /// As its nodes show them, for a datacenter that has no node of its own to ask.
    pub keyspaces: Arc<[Keyspace]>,
    pub datacenter_names: Option<DatacenterNames>,
    /// As it is now, with its operator and the ConfigMap of its first rack.
    running: (Arc<ScyllaCluster>, Release, Option<Value>),
}

impl Profile {
    /// Of a cluster that the input leaves alone. `objects` are those of its own Kubernetes cluster.
    pub fn new(state: &State, objects: &Inventory) -> Self {
        let names = |rack: &RackSpec| {
            let startup = startup(state, rack, objects);
            let is_unread = startup.config_map.is_none()
                && !rack.scylla_config.is_empty()
                && !objects.is_absent(Kind::ConfigMap, &state.cluster.id.namespace, rack.config_map());
            (!is_unread).then(|| startup.names())
        };
        let config_map = populated(&state.cluster).next().and_then(|rack| startup(state, rack, objects).config_map);
        Self {
            cluster: state.cluster.clone(),
            versions: state.node_versions(),
            names: populated(&state.cluster).next().and_then(names),
            arbiter_racks: arbiter_racks(state, objects, &[]),
            contacts: Contacts::of(state, objects),
            restarted: BTreeSet::new(),
            keyspaces: Arc::default(),
            datacenter_names: None,
            running: (state.cluster.clone(), state.operator.release, config_map.cloned()),
        }
    }

    /// How its first rack starts now. None if that rack's settings are not at hand.
    pub fn startup(&self) -> Option<Startup<'_>> {
        let (cluster, release, config_map) = &self.running;
        let startup = Startup::new(cluster, populated(cluster).next()?, *release, config_map.as_ref());
        (self.names.is_some() && !startup.has_an_unread_file()).then_some(startup)
    }

    pub fn of_planned(input: &PlanInput, objects: &Inventory) -> Self {
        let as_it_is = Self::new(&input.before, objects);
        Self {
            cluster: input.desired.clone(),
            arbiter_racks: input.arbiter_racks().clone(),
            restarted: if as_it_is.contacts.nodes.is_empty() { BTreeSet::new() } else { restarted(input) },
            keyspaces: input.seen_keyspaces().cloned().unwrap_or_default(),
            datacenter_names: input.datacenter_names().cloned(),
            ..as_it_is
        }
    }
}

fn restarted(input: &PlanInput) -> BTreeSet<String> {
    let route = match input.settings.route {
        RouteKind::Direct => route::direct(&input.before, &input.desired, &Database::default()),
        // Whether the gate lets it through is for its own plan to say.
        RouteKind::Safe => {
            let mut goal = input.goal();
            goal.allowed.extend(Override::ALL);
            route::safe(&input.before, &goal, &Database::default())
        }
    };
    route.steps_of(StepKind::Restart).filter_map(|step| step.pod.clone()).collect()
}

fn startup<'a>(state: &'a State, rack: &'a RackSpec, objects: &'a Inventory) -> Startup<'a> {
    let config_map = objects.get(Kind::ConfigMap, &state.cluster.id.namespace, rack.config_map());
    Startup::new(&state.cluster, rack, state.operator.release, config_map)
}

/// Those of ScyllaDB's options that decide how the database is judged, as the nodes have them now.
#[derive(Clone, Copy, Debug, Default)]
pub struct OptionsInForce {
    pub tablets_stay_in_their_rack: bool,
    pub audits_into_a_table: bool,
    pub lets_anybody_in: bool,
    pub forces_gossip_topology: bool,
}

impl OptionsInForce {
    pub fn of(state: &State, objects: &Inventory) -> Self {
        let racks: Vec<_> = populated(&state.cluster).map(|rack| startup(state, rack, objects)).collect();
        let is_read = |startup: &Startup| {
            let is_absent =
                || objects.is_absent(Kind::ConfigMap, &state.cluster.id.namespace, startup.rack.config_map());
            (startup.config_map.is_some() && !startup.has_an_unread_file()) || is_absent()
        };
        let is_open = |startup: &Startup| is_read(startup) && startup.authenticator() == Some(Authenticator::AllowAll);
        Self {
            tablets_stay_in_their_rack: racks.iter().any(Startup::keeps_tablets_in_their_rack),
            audits_into_a_table: racks.iter().any(Startup::audits_into_a_table),
            lets_anybody_in: !racks.is_empty() && racks.iter().all(is_open),
            forces_gossip_topology: racks.iter().any(|it| it.switch("force_gossip_topology_changes") == Some(true)),
        }
    }
}

/// The racks whose nodes own no tokens. The setting may be newer than the nodes, so their pods and the keyspaces that
/// they have `shown` can disprove it.
pub fn arbiter_racks(state: &State, objects: &Inventory, shown: &[Keyspace]) -> BTreeSet<String> {
    let is_arbiter = |rack: &&RackSpec| {
        let startup = startup(state, rack, objects);
        let was_started_so = |node: &Node| {
            let words = node.revision.template.get(Input::Arguments).items();
            let flags = args::parse(&words.iter().map(Lenient::text).collect::<Vec<_>>().join(" "));
            match flags.value(JOIN_RING) {
                None => words.is_empty() || args::parse(&state.cluster.spec.scylla_args).value(JOIN_RING).is_none(),
                value => declines_tokens(value),
            }
        };
        startup.is_arbiter()
            && state.rack(&rack.name).is_none_or(|rack| rack.nodes.runs().all(|(_, node)| was_started_so(node)))
    };
    let racks: BTreeSet<_> = state.cluster.racks().iter().filter(is_arbiter).map(|rack| rack.name.clone()).collect();
    let has_replicas_here = |keyspace: &Keyspace| {
        matches!(keyspace.replication, Replication::PerDatacenter(_))
            && keyspace.replication.factor_in(&state.cluster.spec.datacenter.name).replicas() > 0
    };
    let is_disproved =
        shown.iter().any(has_replicas_here) && populated(&state.cluster).all(|rack| racks.contains(&rack.name));
    if is_disproved { BTreeSet::new() } else { racks }
}
