//! What a node's REST API says of the other nodes.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::net::IpAddr;

use serde::Deserialize;

/// How the API writes an entry of a map.
#[derive(Clone, Debug, Deserialize)]
pub struct Pair<K, V> {
    pub key: K,
    pub value: V,
}

#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
pub struct Place {
    pub datacenter: String,
    pub rack: String,
}

/// One node's view of the database.
#[derive(Clone, Debug, Default)]
pub struct View {
    /// The members. Gossip also remembers nodes that have left.
    pub host_ids: BTreeMap<IpAddr, String>,
    pub live: BTreeSet<IpAddr>,
    pub down: BTreeSet<IpAddr>,
    pub joining: BTreeSet<IpAddr>,
    pub leaving: BTreeSet<IpAddr>,
    pub schemas: Vec<Pair<String, Vec<IpAddr>>>,
}

/// Stands for a schema version, with the nodes that did not tell theirs.
const UNREACHABLE: &str = "UNREACHABLE";

impl View {
    pub fn sees_up(&self, address: &IpAddr) -> bool {
        let is_unreachable = self.schemas.iter().any(|pair| pair.key == UNREACHABLE && pair.value.contains(address));
        self.live.contains(address) && !self.down.contains(address) && !is_unreachable
    }

    pub fn schema_versions(&self) -> usize {
        self.schemas.iter().filter(|pair| pair.key != UNREACHABLE).count()
    }
}

/// Something amiss in the database that no pod shows. A node goes by its pod's name, or else its address.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Unrest {
    /// A member of this datacenter that is down and is none of the cluster's pods. It still owns replicas.
    Stray(IpAddr),
    Joining(String),
    Leaving(String),
    SchemaVersions(usize),
}

impl fmt::Display for Unrest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Stray(address) => write!(f, "node {address} of this datacenter is down and matches no pod"),
            Self::Joining(node) => write!(f, "node {node} is joining"),
            Self::Leaving(node) => write!(f, "node {node} is leaving"),
            Self::SchemaVersions(count) => write!(f, "the nodes are on {count} different schema versions"),
        }
    }
}
