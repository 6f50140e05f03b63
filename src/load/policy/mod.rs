//! The policy file: what a repository says once about its clusters, in place of flags on every run.

mod entry;
pub mod misses;
mod read;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use crate::k8s::meta::Id;
use crate::k8s::write::Via;
use crate::manifest::{self, ManifestError};
use crate::model::settings::{FailOn, ReplicationFactor, RouteKind};
use crate::operator::release::Release;
use crate::scylladb::replicas::Consistency;

const FILE_NAMES: [&str; 2] = [".kubectl-scylla.yaml", ".kubectl-scylla.yml"];

#[derive(Clone, Debug, Default)]
pub struct Policy {
    everywhere: Layer,
    /// The more specific patterns come later.
    clusters: BTreeMap<Pattern, Layer>,
    databases: BTreeMap<Id, String>,
    /// The databases whose members have a context each.
    spread: BTreeMap<String, Vec<MemberAddress>>,
}

/// Where a member of a database is said to be.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MemberAddress {
    pub context: String,
    pub id: Id,
    pub datacenter: Option<String>,
}

/// Settings from one place: a section of the policy file, or the command line. What it leaves open shows through.
#[derive(Clone, Debug, Default)]
pub struct Layer {
    pub operator_version: Option<Release>,
    pub via: Option<Via>,
    pub replication: Option<ReplicationSource>,
    pub consistency: Option<Vec<Consistency>>,
    pub consistency_by_keyspace: BTreeMap<String, Vec<Consistency>>,
    pub route: Option<RouteKind>,
    pub fail_on: Option<FailOn>,
    pub max_restarts: Option<u32>,
    /// Each with the reason for it.
    pub allowed: BTreeMap<String, String>,
    pub adopt_keys: BTreeSet<String>,
}

#[derive(Clone, Debug)]
pub enum ReplicationSource {
    Factor(ReplicationFactor),
    Schema(PathBuf),
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Pattern {
    Namespace(String),
    Name(String),
    Cluster(Id),
    Datacenter(Id, String),
}

impl Policy {
    pub fn load(file: &Path) -> Result<Self, ManifestError> {
        let document = manifest::parse_value(&manifest::read_text(file)?, &file.to_string_lossy())?;
        read::policy(&document, file.parent().unwrap_or(Path::new("")))
    }

    pub fn only_contexts(&self) -> Self {
        Self { spread: self.spread.clone(), ..Self::default() }
    }

    /// All that the policy says of one cluster.
    pub fn of(&self, id: &Id, datacenter: Option<&str>) -> Layer {
        let patterns =
            [Pattern::Namespace(id.namespace.clone()), Pattern::Name(id.name.clone()), Pattern::Cluster(id.clone())];
        let own = datacenter.map(|datacenter| Pattern::Datacenter(id.clone(), datacenter.to_owned()));
        let sections = patterns.iter().chain(&own).filter_map(|pattern| self.clusters.get(pattern));
        sections.cloned().fold(self.everywhere.clone(), Layer::under)
    }

    /// The database of each cluster that is said to be in one.
    pub fn databases(&self) -> &BTreeMap<Id, String> {
        &self.databases
    }

    /// The databases in several contexts that have a member of this namespace and name.
    pub fn spread_databases<'a>(&'a self, id: &'a Id) -> impl Iterator<Item = (&'a str, &'a [MemberAddress])> {
        let having = self.spread.iter().filter(move |(_, members)| members.iter().any(|member| member.id == *id));
        having.map(|(name, members)| (name.as_str(), members.as_slice()))
    }
}

impl Layer {
    pub fn under(mut self, top: Self) -> Self {
        self.consistency_by_keyspace.extend(top.consistency_by_keyspace);
        self.allowed.extend(top.allowed);
        self.adopt_keys.extend(top.adopt_keys);
        Self {
            operator_version: top.operator_version.or(self.operator_version),
            via: top.via.or(self.via),
            replication: top.replication.or(self.replication),
            consistency: top.consistency.or(self.consistency),
            route: top.route.or(self.route),
            fail_on: top.fail_on.or(self.fail_on),
            max_restarts: top.max_restarts.or(self.max_restarts),
            ..self
        }
    }
}

/// The nearest policy file from `folder` up to the root of its repository, as a path from `folder`.
///
/// Outside a repository only `folder` counts, so that a stray file in a home or temporary folder opens no gate.
pub fn find(folder: &Path) -> Option<PathBuf> {
    let top = manifest::repository_root(folder).unwrap_or(folder);
    let candidates = folder.ancestors().take_while(|above| above.starts_with(top));
    candidates.enumerate().find_map(|(levels, above)| {
        let name = FILE_NAMES.into_iter().find(|name| above.join(name).symlink_metadata().is_ok())?;
        Some(std::iter::repeat_n("..", levels).chain([name]).collect())
    })
}
