//! What the user tells us about one cluster, and how its plan is to be judged.

use std::collections::{BTreeMap, BTreeSet};
use std::str::FromStr;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::finding::Finding;
use super::overrides::Override;
use crate::k8s::write::Via;
use crate::operator::release::Release;
use crate::scylladb::database::EVERY_KEYSPACE;
use crate::scylladb::keyspace::{Distribution, Factor, Keyspace, Replication};
use crate::scylladb::replicas::Consistency;

/// Only what the user said, in flags or the policy file.
///
/// A paused apply keeps these in its journal, so every field needs a default and none may be renamed.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Settings {
    pub operator_version: Option<Release>,
    pub via: Option<Via>,
    pub keyspaces: Option<Arc<[Keyspace]>>,
    pub keyspaces_from: KeyspacesFrom,
    /// `LOCAL_QUORUM` when empty.
    pub consistency: Vec<Consistency>,
    pub consistency_by_keyspace: BTreeMap<String, Vec<Consistency>>,
    /// Clusters with the same name here are datacenters of one database.
    pub database: Option<String>,
    /// Finding ids.
    pub allowed: BTreeSet<String>,
    /// Why the policy file allows a finding.
    pub reasons: BTreeMap<String, String>,
    pub max_restarts: Option<u32>,
    pub adopt_keys: BTreeSet<String>,
    pub repairs: BTreeSet<String>,
    /// A larger capacity is applied, by creating the ScyllaCluster again.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub grows_volumes: bool,
    /// The change was written by something else, and may hold more than the spec shows, such as new flags of the operator.
    pub open_ended: bool,
    /// The safe route also writes the input's objects that pods read, as it does for a Helm command.
    #[serde(skip)]
    pub writes_config: bool,
    /// Single nodes may be restarted or replaced, whatever the spec says.
    #[serde(skip)]
    pub works_on_nodes: bool,
    /// Nobody is asked before a step.
    #[serde(skip)]
    pub is_unattended: bool,
    #[serde(skip)]
    pub route: RouteKind,
    #[serde(skip)]
    pub fail_on: FailOn,
}

impl Settings {
    /// These settings, with `earlier` ones wherever these say nothing.
    pub fn over(self, earlier: Self) -> Self {
        let levels = if self.consistency.is_empty() { &earlier } else { &self };
        Self {
            keyspaces_from: if self.keyspaces.is_some() { self.keyspaces_from } else { earlier.keyspaces_from },
            consistency: levels.consistency.clone(),
            consistency_by_keyspace: levels.consistency_by_keyspace.clone(),
            operator_version: self.operator_version.or(earlier.operator_version),
            via: self.via.or(earlier.via),
            keyspaces: self.keyspaces.or(earlier.keyspaces),
            database: self.database.or(earlier.database),
            allowed: &self.allowed | &earlier.allowed,
            reasons: earlier.reasons.into_iter().chain(self.reasons).collect(),
            adopt_keys: &self.adopt_keys | &earlier.adopt_keys,
            max_restarts: self.max_restarts.or(earlier.max_restarts),
            grows_volumes: self.grows_volumes || earlier.grows_volumes,
            open_ended: self.open_ended || earlier.open_ended,
            ..self
        }
    }

    pub fn allows(&self, what: Override) -> bool {
        self.allowed.contains(what.id())
    }

    pub fn overrides(&self) -> BTreeSet<Override> {
        Override::ALL.into_iter().filter(|&what| self.allows(what)).collect()
    }

    pub fn excuse(&self, finding: &mut Finding) {
        finding.allowed = self.allowed.contains(finding.kind.id);
        finding.allowed_because = self.reasons.get(finding.kind.id).cloned();
    }

    pub fn levels_of(&self, keyspace: &str) -> &[Consistency] {
        let levels = self.consistency_by_keyspace.get(keyspace).unwrap_or(&self.consistency);
        if levels.is_empty() { &[Consistency::LocalQuorum] } else { levels }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum KeyspacesFrom {
    User,
    /// The first release saved what the nodes had shown under the same key, and did not say so.
    #[default]
    Unknown,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum RouteKind {
    /// What the operator does when the manifest is simply written
    #[default]
    Direct,
    /// What `apply --safe` does
    Safe,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum FailOn {
    /// An outage, data loss, or a change that will not land
    #[default]
    Error,
    /// Errors and warnings
    Warning,
    /// Errors, and any step that cannot be undone
    Irreversible,
    /// Errors, and any restart
    Restart,
    /// Errors, and any change at all
    Change,
    /// Nothing
    Never,
}

/// `3`, or `dc1=3,dc2=2`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ReplicationFactor(pub Replication);

#[derive(Debug, thiserror::Error)]
#[error("write a replication factor as 3, or by datacenter as dc1=3,dc2=2")]
pub struct BadReplicationFactor;

impl FromStr for ReplicationFactor {
    type Err = BadReplicationFactor;

    fn from_str(text: &str) -> Result<Self, BadReplicationFactor> {
        let factor = |number: &str| number.trim().parse::<u16>().map(u32::from).map_err(|_| BadReplicationFactor);
        if !text.contains('=') {
            let count = Some(factor(text)?).filter(|&count| count > 0).ok_or(BadReplicationFactor)?;
            return Ok(Self(Replication::EveryDatacenter(count)));
        }
        let mut factors = BTreeMap::new();
        for pair in text.split(',') {
            let (name, count) =
                pair.split_once('=').filter(|(name, _)| !name.trim().is_empty()).ok_or(BadReplicationFactor)?;
            if factors.insert(name.trim().to_owned(), Factor::Count(factor(count)?)).is_some() {
                return Err(BadReplicationFactor);
            }
        }
        Ok(Self(Replication::PerDatacenter(factors)))
    }
}

impl From<ReplicationFactor> for Keyspace {
    fn from(ReplicationFactor(replication): ReplicationFactor) -> Self {
        Self::counted(EVERY_KEYSPACE, replication, Distribution::Unknown)
    }
}
