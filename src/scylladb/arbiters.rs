//! Nodes that were started with `join_ring: false`. They vote in Raft, and own no tokens and so no replicas.
//!
//! A node cannot change that once it has joined, so what a plan found holds for the whole of an apply.

use std::collections::{BTreeMap, BTreeSet};

use super::replicas::Datacenter;
use super::version::Version;

pub const JOIN_RING: &str = "join-ring";
/// Earlier releases accept the option and ignore it.
pub const FIRST_WITH_ARBITERS: Version = Version::new(6, 2, 0);

pub fn declines_tokens(join_ring: Option<&str>) -> bool {
    join_ring.is_some_and(|value| ["false", "0", "no", "off"].iter().any(|no| value.eq_ignore_ascii_case(no)))
}

/// The racks of arbiters, by datacenter.
#[derive(Clone, Debug, Default)]
pub struct Arbiters(BTreeMap<String, BTreeSet<String>>);

impl Arbiters {
    pub fn add(&mut self, datacenter: &str, racks: &BTreeSet<String>) {
        self.0.entry(datacenter.to_owned()).or_default().extend(racks.iter().cloned());
    }

    pub fn has(&self, datacenter: &str, rack: &str) -> bool {
        self.0.get(datacenter).is_some_and(|racks| racks.contains(rack))
    }

    /// Whether a datacenter has racks of arbiters and no other.
    pub fn fill(&self, datacenter: &Datacenter) -> bool {
        !datacenter.racks.is_empty() && datacenter.racks.iter().all(|rack| self.has(&datacenter.name, &rack.name))
    }

    /// The nodes of a datacenter that can hold replicas.
    pub fn without(&self, datacenter: &Datacenter) -> Datacenter {
        let mut holders = datacenter.clone();
        holders.racks.retain(|rack| !self.has(&datacenter.name, &rack.name));
        holders
    }
}
