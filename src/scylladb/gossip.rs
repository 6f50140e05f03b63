//! What a node's REST API says of the other nodes.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::net::IpAddr;

use serde::Deserialize;

use super::tasks::Task;

/// How the API writes an entry of a map.
#[derive(Clone, Debug, Deserialize)]
pub struct Pair<K, V> {
    pub key: K,
    pub value: V,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    pub datacenter: String,
    pub rack: String,
}

/// A member of another datacenter, at the address that it broadcasts.
#[derive(Clone, Debug)]
pub struct RemoteNode {
    pub datacenter: String,
    pub address: IpAddr,
    pub is_up: bool,
}

/// One node's view of the database.
#[derive(Clone, Debug, Default)]
pub struct NodeView {
    /// The members. Gossip also remembers nodes that have left.
    pub host_ids: BTreeMap<IpAddr, String>,
    pub live: BTreeSet<IpAddr>,
    pub down: BTreeSet<IpAddr>,
    pub joining: BTreeSet<IpAddr>,
    pub leaving: BTreeSet<IpAddr>,
}

impl NodeView {
    pub fn sees_up(&self, address: &IpAddr) -> bool {
        self.live.contains(address) && !self.down.contains(address)
    }
}

/// What gossip holds on one node, which may have left since.
#[derive(Clone, Debug, Deserialize)]
pub struct EndpointState {
    #[serde(rename = "addrs")]
    pub address: IpAddr,
    pub is_alive: bool,
    /// The API leaves an empty list out.
    #[serde(default, rename = "application_state")]
    values: Vec<ApplicationState>,
}

#[derive(Clone, Debug, Deserialize)]
struct ApplicationState {
    #[serde(rename = "application_state")]
    key: u32,
    value: String,
}

/// Keys of ScyllaDB's `gms::application_state`.
const LOAD: u32 = 1;
const SCHEMA: u32 = 2;
const DATACENTER: u32 = 3;
const RACK: u32 = 4;

impl EndpointState {
    pub fn schema_version(&self) -> Option<&str> {
        self.value(SCHEMA)
    }

    /// The bytes of its live SSTables.
    pub fn load(&self) -> Option<f64> {
        self.value(LOAD)?.parse().ok().filter(|load: &f64| load.is_finite() && *load >= 0.0)
    }

    /// Old releases have none for a node that has been down since before they started.
    pub fn place(&self) -> Option<Place> {
        Some(Place { datacenter: self.value(DATACENTER)?.to_owned(), rack: self.value(RACK)?.to_owned() })
    }

    fn value(&self, key: u32) -> Option<&str> {
        self.values.iter().find(|state| state.key == key).map(|state| state.value.as_str())
    }
}

/// Something amiss in the database that no pod shows. A node goes by its pod's name, or else its address.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum RingAnomaly {
    /// A member of this datacenter that is down and is none of the cluster's pods. It still owns replicas.
    Stray(IpAddr),
    Joining(String),
    Leaving(String),
    /// A task of the task manager, such as a replace, a rebuild, or a decommission that is still draining tablets.
    Operation {
        kind: String,
        node: Option<String>,
    },
    SchemaVersions(usize),
    /// So many tablets are on the move after a node was added. With none, it is too early to tell that no more follow.
    TabletsSettling(usize),
}

impl fmt::Display for RingAnomaly {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Stray(address) => write!(f, "node {address} of this datacenter is down and matches no pod"),
            Self::Joining(node) => write!(f, "node {node} is joining"),
            Self::Leaving(node) => write!(f, "node {node} is leaving"),
            Self::Operation { kind, node: Some(node) } => write!(f, "a {kind} operation is running on node {node}"),
            Self::Operation { kind, node: None } => write!(f, "a {kind} operation is running"),
            Self::TabletsSettling(0) => f.write_str("tablets have yet to settle after the add"),
            Self::TabletsSettling(count) => write!(f, "tablets have yet to settle after the add ({count} on the move)"),
            Self::SchemaVersions(count) => write!(f, "the nodes are on {count} different schema versions"),
        }
    }
}

/// What the nodes said, before it is matched with any pod.
#[derive(Clone, Debug, Default)]
pub struct Replies {
    /// By the pod that gave them.
    pub views: Vec<(String, NodeView)>,
    /// Every pod that was asked gave a view.
    pub all_answered: bool,
    pub places: BTreeMap<IpAddr, Place>,
    /// In bytes.
    pub loads: BTreeMap<IpAddr, f64>,
    /// How many the nodes that are up have between them.
    pub schema_versions: usize,
    /// The node operations that have not ended. None if no node listed them.
    pub operations: Option<Vec<Task>>,
    /// What was asked and not answered, and why.
    pub gaps: Vec<String>,
}

impl Replies {
    pub fn address_of(&self, host_id: &str) -> Option<IpAddr> {
        let mut members = self.views.iter().flat_map(|(_, view)| &view.host_ids);
        members.find(|(_, id)| *id == host_id).map(|(address, _)| *address)
    }
}
