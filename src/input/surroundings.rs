//! The objects around the clusters that are planned.

use std::collections::BTreeMap;

use crate::k8s::inventory::Inventory;
use crate::k8s::meta::Id;

/// The objects around the clusters.
#[derive(Debug, Default)]
pub struct Surroundings {
    /// The kube context that `current` was read through. None for files.
    pub context: Option<String>,
    /// None for files, whose plan does not depend on the time of day.
    pub read_at: Option<jiff::Timestamp>,
    /// What is there now, the ScyllaClusters included.
    pub current: Inventory,
    /// `current` is the input's own past, so what only the input has is new.
    pub has_past: bool,
    /// What is written along with the desired clusters.
    pub input: Inventory,
    /// The database that each current cluster was said to be in, for those that are not planned themselves.
    pub databases: BTreeMap<Id, String>,
    /// For the clusters that have an unfinished apply, where its lock could be read.
    pub runners: BTreeMap<Id, ApplyRunner>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ApplyRunner {
    /// Who is renewing the lock.
    Alive(String),
    Nobody {
        is_an_abort: bool,
    },
}
