//! Each cluster's settings: the policy file's, with the flags laid over them.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use super::LoadError;
use super::policy::{self, Layer, MemberAddress, Policy, ReplicationSource};
use crate::checks::needs::HostsWanted;
use crate::input::databases::EVERY_CLUSTER;
use crate::input::evidence::Notes;
use crate::input::transition::Transition;
use crate::k8s::meta::Id;
use crate::k8s::write::Via;
use crate::manifest;
use crate::manifest::helm::{HelmCommand, HelmVerb};
use crate::model::assumption::{Assumption, AssumptionId};
use crate::model::finding::FindingKind;
use crate::model::settings::{FailOn, KeyspacesFrom, ReplicationFactor, RouteKind, Settings};
use crate::observe::gossip_view::HostIds;
use crate::operator::release::Release;
use crate::scylladb::cql;
use crate::scylladb::keyspace::{Keyspace, Replication};
use crate::util::words;

/// The name of each cluster's datacenter.
pub type Datacenters = BTreeMap<Id, String>;

#[derive(Clone, Debug, Default)]
pub struct Configuration {
    policy: Rc<Policy>,
    policy_file: Option<PathBuf>,
    flags: Flags,
    open_ended: bool,
    has_release: bool,
    works_on_nodes: bool,
    is_unattended: bool,
    is_only_for_a_report: bool,
    hosts_wanted: HostsWanted,
    assumptions: BTreeMap<Id, Assumption>,
    /// The release that the operator is to be upgraded to.
    coming_operator: Option<Release>,
    /// By cluster, and then by datacenter.
    remembered: BTreeMap<Id, BTreeMap<String, Remembered>>,
    /// The databases in several contexts that a saved plan or a journal tells of, as they were found on this machine.
    recorded_databases: Vec<Vec<MemberAddress>>,
    /// While one member of such a database is loaded: the others.
    elsewhere: HostIds,
    /// A schema may come through a pipe, which can be read only once.
    schema_texts: Rc<RefCell<BTreeMap<PathBuf, Arc<str>>>>,
    schemas: Rc<RefCell<BTreeMap<SchemaKey, Arc<[Keyspace]>>>>,
}

/// What the command line says.
#[derive(Clone, Debug, Default)]
pub struct Flags {
    /// Laid over the policy file.
    pub layer: Layer,
    pub policy: PolicyChoice,
    /// Every cluster at hand is a datacenter of one database.
    pub multi_dc: bool,
    pub no_probe: bool,
    pub repairs: BTreeSet<String>,
    pub grow_volumes: bool,
}

#[derive(Clone, Debug, Default)]
pub enum PolicyChoice {
    #[default]
    Nearest,
    File(PathBuf),
    NoPolicy,
}

/// What a saved plan or a journal was made with. It takes the place of the policy file.
#[derive(Clone, Debug)]
pub struct Remembered {
    pub settings: Settings,
    pub seen_keyspaces: Option<Arc<[Keyspace]>>,
    pub peers: Vec<Id>,
    /// Those that the racks may turn to, or back to.
    pub config_maps: BTreeSet<String>,
}

/// A schema file, and the datacenters that it was read for.
type SchemaKey = (PathBuf, BTreeSet<String>);

impl Configuration {
    /// Finds and reads the policy file.
    pub fn load(flags: Flags) -> Result<Self, LoadError> {
        let policy_file = match &flags.policy {
            PolicyChoice::Nearest => std::env::current_dir().ok().and_then(|folder| policy::find(&folder)),
            PolicyChoice::File(file) => Some(file.clone()),
            PolicyChoice::NoPolicy => None,
        };
        let policy = policy_file.as_deref().map(Policy::load).transpose()?.unwrap_or_default();
        Ok(Self { policy_file, policy: Rc::new(policy), flags, ..Self::default() })
    }

    /// Takes from the policy file only the contexts of its databases.
    pub fn of_contexts(policy: PolicyChoice) -> Result<Self, LoadError> {
        let whole = Self::load(Flags { policy, ..Flags::default() })?;
        Ok(Self { policy: Rc::new(whole.policy.only_contexts()), ..Self::default() })
    }

    /// No input is needed once its plan is made.
    pub fn only_for_a_report(self, is_only_for_a_report: bool) -> Self {
        Self { is_only_for_a_report, ..self }
    }

    pub fn is_only_for_a_report(&self) -> bool {
        self.is_only_for_a_report
    }

    pub fn with_hosts_for_any_pod(self) -> Self {
        Self { hosts_wanted: HostsWanted::ForAnyPod, ..self }
    }

    pub fn hosts_wanted(&self) -> HostsWanted {
        self.hosts_wanted
    }

    /// Sets the gate, where given, over what the policy says.
    pub fn with_gate(mut self, route: Option<RouteKind>, fail_on: Option<FailOn>) -> Self {
        self.flags.layer.route = route;
        self.flags.layer.fail_on = fail_on;
        self
    }

    /// A command that makes a release tells how the manifest is written, whatever the policy file says of others.
    pub fn with_helm(mut self, command: Option<&HelmCommand>) -> Self {
        self.has_release = command.is_some_and(|command| command.verb != HelmVerb::Template);
        if self.has_release {
            self.flags.layer.via.get_or_insert(Via::Helm);
        }
        self
    }

    /// For the plan of this cluster.
    pub fn assume(&mut self, id: &Id, assumption: Assumption) {
        self.assumptions.insert(id.clone(), assumption);
    }

    pub fn with_coming_operator(self, coming_operator: Option<Release>) -> Self {
        Self { coming_operator, ..self }
    }

    pub fn coming_operator(&self) -> Option<Release> {
        self.coming_operator
    }

    /// For a change that something else wrote. See [`Settings::open_ended`].
    pub fn set_open_ended(&mut self) {
        self.open_ended = true;
    }

    /// See [`Settings::works_on_nodes`].
    pub fn set_works_on_nodes(&mut self) {
        self.works_on_nodes = true;
    }

    pub fn with_unattended(self, is_unattended: bool) -> Self {
        Self { is_unattended, ..self }
    }

    pub fn remember(&mut self, id: &Id, datacenter: &str, remembered: Remembered) {
        self.remembered.entry(id.clone()).or_default().insert(datacenter.to_owned(), remembered);
    }

    /// Takes the place of an earlier record of the same database.
    pub fn record_database(&mut self, members: Vec<MemberAddress>) {
        let is_the_same =
            |known: &MemberAddress| members.iter().any(|new| (&new.context, &new.id) == (&known.context, &known.id));
        self.recorded_databases.retain(|known| !known.iter().any(is_the_same));
        self.recorded_databases.push(members);
    }

    pub fn recorded_database(&self, id: &Id) -> Option<&[MemberAddress]> {
        self.recorded_databases.iter().map(Vec::as_slice).find(|members| members.iter().any(|member| member.id == *id))
    }

    /// The policy file's databases in several contexts that have a member of this namespace and name.
    pub fn spread_databases<'a>(&'a self, id: &'a Id) -> impl Iterator<Item = (&'a str, &'a [MemberAddress])> {
        self.policy.spread_databases(id)
    }

    /// For loading one member of a database in several Kubernetes clusters. `all` may have that member too.
    pub fn of_member(&self, datacenter: &str, all: &HostIds) -> Self {
        let mut own = Self { elsewhere: all.clone(), ..self.clone() };
        own.elsewhere.remove(datacenter);
        own.remembered.values_mut().for_each(|earlier| earlier.retain(|name, _| name == datacenter));
        own
    }

    pub fn elsewhere(&self) -> &HostIds {
        &self.elsewhere
    }

    fn remembered(&self, id: &Id) -> Option<&Remembered> {
        self.remembered.get(id)?.values().next()
    }

    pub fn earlier_config_maps(&self, id: &Id) -> impl Iterator<Item = &String> {
        self.remembered(id).into_iter().flat_map(|earlier| &earlier.config_maps)
    }

    pub fn earlier_keyspaces(&self, id: &Id) -> Option<Arc<[Keyspace]>> {
        self.remembered(id)?.seen_keyspaces.clone()
    }

    /// The other clusters that the policy file or a journal puts in this one's database.
    pub fn peers_of(&self, id: &Id) -> Vec<Id> {
        let mut peers = self.remembered(id).map(|earlier| earlier.peers.clone()).unwrap_or_default();
        if let Some(own) = self.database_of(id)
            && !self.flags.multi_dc
        {
            let members = self.policy.databases().iter().filter(|(other, database)| *database == own && *other != id);
            peers.extend(members.map(|(other, _)| other.clone()));
        }
        peers
    }

    /// The settings of one of the clusters at hand.
    pub fn settings(&self, id: &Id, at_hand: &Datacenters) -> Result<Settings, LoadError> {
        let layer = self.layer(id, at_hand.get(id).map(String::as_str));
        let keyspaces = match &layer.replication {
            Some(ReplicationSource::Factor(ReplicationFactor(Replication::PerDatacenter(factors))))
                if self.flags.layer.replication.is_none()
                    && let Some(own) = at_hand.get(id).filter(|own| !factors.contains_key(*own)) =>
            {
                let named = words::list(factors.keys());
                return Err(LoadError::Usage(format!(
                    "the policy file's rf for {id} names {named}, but not its datacenter {own}"
                )));
            }
            Some(ReplicationSource::Factor(factor)) => Some([factor.clone().into()].into()),
            Some(ReplicationSource::Schema(file)) => Some(self.schema(file, self.datacenters_with(id, at_hand))?),
            None => None,
        };
        let settings = Settings {
            operator_version: layer.operator_version,
            via: layer.via,
            keyspaces,
            keyspaces_from: KeyspacesFrom::User,
            consistency: layer.consistency.unwrap_or_default(),
            consistency_by_keyspace: layer.consistency_by_keyspace,
            database: self.database_of(id).map(str::to_owned),
            allowed: layer.allowed.keys().cloned().collect(),
            reasons: layer.allowed.into_iter().filter(|(_, reason)| !reason.is_empty()).collect(),
            adopt_keys: layer.adopt_keys,
            grows_volumes: self.flags.grow_volumes,
            repairs: self.flags.repairs.clone(),
            open_ended: self.open_ended,
            writes_config: self.has_release,
            works_on_nodes: self.works_on_nodes,
            is_unattended: self.is_unattended,
            max_restarts: layer.max_restarts,
            route: layer.route.unwrap_or_default(),
            fail_on: layer.fail_on.unwrap_or_default(),
        };
        Ok(match self.remembered(id) {
            Some(earlier) => settings.over(earlier.settings.clone()),
            None => settings,
        })
    }

    /// Says which policy file was read, and what in it was perhaps meant for this cluster and does not reach it.
    pub fn notes(&self, transition: &Transition, at_hand: &Datacenters) -> Notes {
        let assumed = self.assumptions.get(transition.id()).cloned().map(Notes::from).unwrap_or_default();
        assumed.and(match &self.policy_file {
            Some(file) if self.remembered(transition.id()).is_none() => {
                let message = format!("Settings are from {}, where no flag overrides them.", file.display());
                let elsewhere: Vec<_> = self.elsewhere.keys().map(String::as_str).collect();
                let misses = policy::misses::notes(&self.policy, transition, at_hand, &elsewhere);
                Notes::from(Assumption::new(AssumptionId::PolicyFile, message)).and(misses)
            }
            _ => Notes::default(),
        })
    }

    pub fn allows(&self, id: &Id, finding: FindingKind) -> bool {
        self.layer(id, None).allowed.contains_key(finding.id)
    }

    /// Whether ScyllaDB may be contacted.
    pub fn probes(&self) -> bool {
        !self.flags.no_probe
    }

    /// Whether clusters are said to be datacenters of one database.
    pub fn has_databases(&self) -> bool {
        self.flags.multi_dc || !self.policy.databases().is_empty()
    }

    pub fn databases(&self) -> BTreeMap<Id, String> {
        if self.flags.multi_dc { BTreeMap::new() } else { self.policy.databases().clone() }
    }

    /// A misspelled datacenter in `--rf` would leave the real one to an assumed factor.
    pub fn check_factors(&self, at_hand: &Datacenters) -> Result<(), LoadError> {
        let Some(ReplicationSource::Factor(ReplicationFactor(Replication::PerDatacenter(factors)))) =
            &self.flags.layer.replication
        else {
            return Ok(());
        };
        if at_hand.is_empty() || at_hand.values().chain(self.elsewhere.keys()).any(|name| factors.contains_key(name)) {
            return Ok(());
        }
        let named = words::list(factors.keys());
        let known = words::list(at_hand.values().collect::<BTreeSet<_>>());
        Err(LoadError::Usage(format!("--rf names {named}, but no datacenter of the input, which has {known}")))
    }

    fn layer(&self, id: &Id, datacenter: Option<&str>) -> Layer {
        let mut layer = if self.remembered(id).is_some() { Layer::default() } else { self.policy.of(id, datacenter) };
        if self.flags.layer.consistency.is_some() {
            layer.consistency_by_keyspace.clear();
        }
        layer.under(self.flags.layer.clone())
    }

    fn database_of(&self, id: &Id) -> Option<&str> {
        if self.flags.multi_dc { Some(EVERY_CLUSTER) } else { self.policy.databases().get(id).map(String::as_str) }
    }

    /// The datacenters of a cluster's database, its own included.
    fn datacenters_with(&self, id: &Id, at_hand: &Datacenters) -> BTreeSet<String> {
        let here: Vec<_> = match self.database_of(id) {
            Some(database) => at_hand.keys().filter(|other| self.database_of(other) == Some(database)).collect(),
            None => vec![id],
        };
        here.into_iter().filter_map(|id| at_hand.get(id)).chain(self.elsewhere.keys()).cloned().collect()
    }

    fn schema(&self, file: &Path, datacenters: BTreeSet<String>) -> Result<Arc<[Keyspace]>, manifest::ManifestError> {
        cached(&self.schemas, (file.to_owned(), datacenters.clone()), || {
            let text = cached(&self.schema_texts, file.to_owned(), || Ok(manifest::read_text(file)?.into()))?;
            let names: Vec<_> = datacenters.iter().map(String::as_str).collect();
            Ok(cql::keyspaces_in(&text, &file.to_string_lossy(), &names)?.into())
        })
    }
}

fn cached<K: Ord, V: Clone>(
    cache: &RefCell<BTreeMap<K, V>>,
    key: K,
    make: impl FnOnce() -> Result<V, manifest::ManifestError>,
) -> Result<V, manifest::ManifestError> {
    let known = cache.borrow().get(&key).cloned();
    let value = known.map_or_else(make, Ok)?;
    cache.borrow_mut().insert(key, value.clone());
    Ok(value)
}
