//! Works out which clusters are datacenters of one database, and how that database is replicated.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::own_keyspaces;
use super::plan_input::PlanInput;
use super::profile::Profile;
use super::surroundings::Surroundings;
use super::transition::Transition;
use crate::engine::route::{self, StepKind};
use crate::k8s::inventory::Inventory;
use crate::k8s::kind::Kind;
use crate::k8s::meta::Id;
use crate::manifest::Document;
use crate::model::assumption::{Assumption, AssumptionId};
use crate::model::settings::ReplicationFactor;
use crate::model::settings::Settings;
use crate::observe::{self, document};
use crate::scylladb::arbiters::Arbiters;
use crate::scylladb::database::{Database, EVERY_KEYSPACE, Weight};
use crate::scylladb::keyspace::{Factor, Keyspace, Replication};
use crate::scylladb::replicas::Datacenter;
use crate::util::words;

/// Another datacenter of the same database.
#[derive(Clone, Debug)]
pub struct Peer {
    /// Its ScyllaCluster, if we know it as one.
    pub id: Option<Id>,
    pub datacenter: Datacenter,
    /// The same input restarts its pods too.
    pub rolls: bool,
    /// What its ScyllaCluster shows, for the checks of a plan.
    pub profile: Option<Arc<Profile>>,
}

impl Peer {
    /// One of which only the nodes are known.
    pub fn unnamed(datacenter: Datacenter) -> Self {
        Self { id: None, datacenter, rolls: false, profile: None }
    }

    /// A cluster of the same input. `objects` are those of its own Kubernetes cluster.
    pub fn planned(input: &PlanInput, objects: &Inventory) -> Self {
        let restarts =
            || route::direct(&input.before, &input.desired, &Database::default()).count(StepKind::Restart) > 0;
        Self {
            id: Some(input.id().clone()),
            datacenter: input.before.node_counts(),
            rolls: input.rejections.is_empty() && restarts(),
            profile: Some(Profile::of_planned(input, objects).into()),
        }
    }
}

/// The name of the database that `--multi-dc` makes of every cluster in sight.
pub const EVERY_CLUSTER: &str = "*";

/// The clusters that could be one another's peers, with the database that each was said to be in.
pub struct PeerIndex {
    by_datacenter: BTreeMap<String, Vec<Peer>>,
    by_database: BTreeMap<String, Vec<Peer>>,
}

impl PeerIndex {
    pub fn new(inputs: &[PlanInput], surroundings: &Surroundings) -> Self {
        let mut peer_index = Self { by_datacenter: BTreeMap::new(), by_database: BTreeMap::new() };
        let Some(first) = inputs.iter().find(|input| {
            input.settings.database.is_some()
                || !input.seen_datacenters().is_empty()
                || named_datacenters(input).len() > 1
        }) else {
            return peer_index;
        };
        for input in inputs.iter().filter(|input| input.before.exists) {
            peer_index.add(Peer::planned(input, &surroundings.current), input.settings.database.as_deref());
        }
        let planned: BTreeSet<_> = inputs.iter().map(|input| input.id()).collect();
        for stored in
            surroundings.current.everywhere(Kind::ScyllaCluster).filter(|stored| !planned.contains(&Id::of(stored)))
        {
            let id = Id::of(stored);
            let operator = &first.before.operator;
            if let Ok(cluster) = document::read(&id, &Document::new(stored.clone(), ""), operator.release) {
                let state = observe::build(Some(stored), cluster, &surroundings.current, operator.clone());
                let database = surroundings.databases.get(&id).or(first
                    .settings
                    .database
                    .as_ref()
                    .filter(|name| *name == EVERY_CLUSTER));
                let profile = Some(Profile::new(&state, &surroundings.current).into());
                let peer = Peer { id: Some(id), profile, ..Peer::unnamed(state.node_counts()) };
                peer_index.add(peer, database.map(String::as_str));
            }
        }
        peer_index
    }

    fn add(&mut self, peer: Peer, database: Option<&str>) {
        if let Some(database) = database {
            self.by_database.entry(database.to_owned()).or_default().push(peer.clone());
        }
        self.by_datacenter.entry(peer.datacenter.name.clone()).or_default().push(peer);
    }

    /// Those that we are told of, and those that its nodes list. Of two views of one datacenter, the worse counts.
    pub fn of(&self, input: &PlanInput) -> Vec<Peer> {
        let mut peers = input.membership().map(|membership| membership.peers.clone()).unwrap_or_default();
        let mut more = self.told_of(input);
        more.retain(|other| peers.iter().all(|member| member.datacenter.name != other.datacenter.name));
        peers.extend(more);
        for seen in input.seen_datacenters() {
            match peers.iter_mut().find(|peer| peer.datacenter.name == seen.name) {
                Some(peer) if peer.datacenter.down() < seen.down() => peer.datacenter = seen.clone(),
                Some(_) => {}
                None => {
                    let known = self.by_datacenter.get(&seen.name).and_then(|named| closest(named, input.id()));
                    let (id, rolls) = known.map_or((None, false), |peer| (peer.id.clone(), peer.rolls));
                    let profile = known.and_then(|peer| peer.profile.clone());
                    peers.push(Peer { id, datacenter: seen.clone(), rolls, profile });
                }
            }
        }
        peers
    }

    /// Those said to be in its database, or else those whose datacenters its replication names.
    fn told_of(&self, input: &PlanInput) -> Vec<Peer> {
        let own = &input.desired.spec.datacenter.name;
        if let Some(database) = &input.settings.database {
            return self
                .by_database
                .get(database)
                .into_iter()
                .flatten()
                .filter(|peer| peer.id.as_ref() != Some(input.id()))
                .cloned()
                .collect();
        }
        let named = named_datacenters(input);
        let others = named.iter().filter(|name| **name != own && named.contains(own.as_str()));
        others.filter_map(|name| closest(self.by_datacenter.get(*name)?, input.id())).cloned().collect()
    }
}

/// Of several clusters with one datacenter name, the only one that shares a namespace or else a name with `id`.
fn closest<'a>(candidates: &'a [Peer], id: &Id) -> Option<&'a Peer> {
    let only = |test: &dyn Fn(&Id) -> bool| {
        let mut matching = candidates.iter().filter(|peer| peer.id.as_ref().is_some_and(test));
        let first = matching.next()?;
        matching.next().is_none().then_some(first)
    };
    only(&|_| true)
        .or_else(|| only(&|other| other.namespace == id.namespace))
        .or_else(|| only(&|other| other.name == id.name))
}

/// By what the user has said. The nodes may tell of more.
pub fn may_have_peers(settings: &Settings) -> bool {
    settings.database.is_some() || named_in(settings.keyspaces.as_deref().unwrap_or_default()).len() > 1
}

fn named_datacenters(input: &PlanInput) -> BTreeSet<&str> {
    named_in(input.keyspaces())
}

fn named_in(keyspaces: &[Keyspace]) -> BTreeSet<&str> {
    let named = keyspaces.iter().filter_map(|keyspace| match &keyspace.replication {
        Replication::PerDatacenter(factors) => Some(factors.keys().map(String::as_str)),
        _ => None,
    });
    named.flatten().collect()
}

pub fn database(input: &PlanInput, peers: &[Peer], assumptions: &mut Vec<Assumption>) -> Database {
    let settings = &input.settings;
    let local = input.before.node_counts();
    let arbiters = arbiters(input, peers);
    let is_arbiter = arbiters.fill(&local);
    let build = |keyspaces: &[Keyspace]| {
        let mut keyspaces = with_named(keyspaces, settings.consistency_by_keyspace.keys());
        if is_arbiter {
            keyspaces.iter_mut().for_each(|keyspace| keep_elsewhere(keyspace, &local.name, peers, &arbiters));
        }
        let peers = peers.iter().map(|peer| peer.datacenter.clone()).collect();
        Database { arbiters: arbiters.clone(), ..Database::new(&keyspaces, |name| settings.levels_of(name), peers) }
    };
    let given = &own_keyspaces::essential(input, assumptions)[..];
    let mut database = build(given);
    let is_told_of = |replication: &Replication| match replication {
        Replication::PerDatacenter(factors) => factors.contains_key(&local.name),
        _ => true,
    };
    let is_known = database
        .requirements
        .iter()
        .any(|requirement| requirement.weight == Weight::Essential && is_told_of(&requirement.replication));
    if !is_known && !is_arbiter && !is_vacated(input, peers) {
        let why = format!(", since the replication given has no data in datacenter {}", local.name);
        let (assumed, assumption) = assume_factor(input, if given.is_empty() { "" } else { &why });
        assumptions.push(assumption);
        database = build(&[given, &[assumed]].concat());
    }
    database.tablets_stay_in_their_rack = input.options().tablets_stay_in_their_rack;
    database.activities = input.membership().map(|membership| membership.activities.clone()).unwrap_or_default();
    if !peers.is_empty() {
        assumptions.push(Assumption::new(
            AssumptionId::OneDatabase,
            format!("One database with datacenter {}.", words::list(peers.iter().map(|peer| &peer.datacenter.name))),
        ));
    }
    let unseen = words::list(database.unseen(&local).into_keys());
    if !unseen.is_empty() {
        assumptions.push(Assumption::new(
            AssumptionId::DatacenterNotSeen,
            format!("Datacenter {unseen} was not seen: all replicas there are up."),
        ));
    }
    database
}

fn arbiters(input: &PlanInput, peers: &[Peer]) -> Arbiters {
    let mut arbiters = Arbiters::default();
    arbiters.add(&input.before.cluster.spec.datacenter.name, input.arbiter_racks());
    for (peer, profile) in peers.iter().filter_map(|peer| Some((peer, peer.profile.as_ref()?))) {
        arbiters.add(&peer.datacenter.name, &profile.arbiter_racks);
    }
    arbiters
}

/// Takes a keyspace out of `own`, a datacenter of arbiters.
fn keep_elsewhere(keyspace: &mut Keyspace, own: &str, peers: &[Peer], arbiters: &Arbiters) {
    match &mut keyspace.replication {
        Replication::PerDatacenter(factors) => drop(factors.remove(own)),
        Replication::EveryDatacenter(count) => {
            let holders = peers.iter().filter(|peer| !arbiters.fill(&peer.datacenter));
            let factors = holders.map(|peer| (peer.datacenter.name.clone(), Factor::Count(*count)));
            keyspace.replication = Replication::PerDatacenter(factors.collect());
        }
        Replication::Simple(_) => {}
    }
}

/// Whether a datacenter is being emptied, and the keyspaces have left it for datacenters that are in view.
/// One that is not in view might be this one under another name.
fn is_vacated(input: &PlanInput, peers: &[Peer]) -> bool {
    let in_view = || peers.iter().map(|peer| &peer.datacenter).chain(input.seen_datacenters());
    let named = named_datacenters(input);
    input.desired.size() == 0
        && input.keyspaces().iter().any(|keyspace| Weight::of(&keyspace.name) == Weight::Essential)
        && !named.is_empty()
        && named.iter().all(|name| in_view().any(|datacenter| datacenter.name == *name))
}

/// The factor of every keyspace that we know nothing of, and the assumption that says so and why.
pub fn assume_factor(transition: &Transition, why: &str) -> (Keyspace, Assumption) {
    // A scale-down that waits behind a hold is in both specs already.
    let nodes = transition.before.node_counts().nodes();
    let factor = nodes.max(transition.before.cluster.size()).max(transition.desired.size()).clamp(1, 3);
    let why = if why.is_empty() && factor < 3 { ", the number of nodes" } else { why };
    let assumption = Assumption::new(
        AssumptionId::ReplicationFactor,
        format!("Replication factor {factor}{why} (set it with --rf or --schema)."),
    );
    (ReplicationFactor(Replication::EveryDatacenter(factor)).into(), assumption)
}

/// Where one factor stands for every keyspace, those with a level of their own are judged at that level too.
fn with_named<'a>(keyspaces: &[Keyspace], names: impl Iterator<Item = &'a String>) -> Vec<Keyspace> {
    let every = keyspaces.iter().rfind(|keyspace| keyspace.name == EVERY_KEYSPACE);
    let unlisted = names.filter(|name| keyspaces.iter().all(|keyspace| keyspace.name != **name));
    let named = unlisted.filter_map(|name| Some(Keyspace { name: name.clone(), ..every?.clone() }));
    keyspaces.iter().cloned().chain(named).collect()
}

/// Each cluster has its own reconcile loop, so all that are written together can have a node down together.
pub fn while_peers_roll(database: &Database, peers: &[Peer]) -> Database {
    let mut database = database.clone();
    for (datacenter, peer) in database.peers.iter_mut().zip(peers) {
        datacenter.roaming += u32::from(peer.rolls && datacenter.down() == 0);
    }
    database
}
