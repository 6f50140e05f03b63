//! Keyspaces and how they are replicated.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Keyspace {
    pub name: String,
    pub replication: Replication,
    pub distribution: Distribution,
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
