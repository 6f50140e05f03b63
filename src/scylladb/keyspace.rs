//! Keyspaces and how they are replicated.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::version::Version;

/// From this release, too, a view or an index makes ScyllaDB enforce RF-rack validity for its keyspace.
pub const FIRST_WITH_RACK_LISTS: Version = Version::new(2026, 1, 0);

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Keyspace {
    pub name: String,
    pub replication: Replication,
    pub distribution: Distribution,
    #[serde(default, skip_serializing_if = "KeyspaceOrigin::is_a_count")]
    pub origin: KeyspaceOrigin,
    /// Materialized views or secondary indexes, which only a schema shows.
    #[serde(default, rename = "hasViews", skip_serializing_if = "std::ops::Not::not")]
    pub has_views: bool,
}

/// Where a keyspace's replication is from, which decides whether a number of replicas may stand for a list of racks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum KeyspaceOrigin {
    /// `--rf`, or the replicas that the nodes show.
    #[default]
    Count,
    /// The statements that made it, whose numbers ScyllaDB may have turned into lists.
    Script,
    /// `DESCRIBE`, which prints what ScyllaDB has.
    Dump,
}

impl KeyspaceOrigin {
    fn is_a_count(&self) -> bool {
        *self == Self::Count
    }
}

impl Keyspace {
    pub fn counted(name: &str, replication: Replication, distribution: Distribution) -> Self {
        Self { name: name.to_owned(), replication, distribution, origin: KeyspaceOrigin::Count, has_views: false }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Replication {
    /// SimpleStrategy: blind to racks and datacenters.
    Simple(u32),
    /// NetworkTopologyStrategy with one factor for every datacenter.
    EveryDatacenter(u32),
    /// NetworkTopologyStrategy, by datacenter name.
    PerDatacenter(BTreeMap<String, Factor>),
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Factor {
    Count(u32),
    /// One replica in each listed rack.
    Racks(Vec<String>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Distribution {
    Vnodes,
    Tablets,
    Unknown,
    /// A schema dump has no clause for it. What that means depends on the release, and is settled before any planning.
    #[serde(rename(serialize = "unknown"), skip_deserializing)]
    Unprinted,
}
