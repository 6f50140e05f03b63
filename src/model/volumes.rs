//! How large a cluster's volumes are, by its claims and by the objects that make them.

use std::collections::BTreeMap;

/// Sizes are in thousandths of a byte.
#[derive(Clone, Debug, Default)]
pub struct Volumes {
    pub racks: BTreeMap<String, RackVolumes>,
    /// The ScyllaDBDatacenter is there, and no ScyllaCluster has taken it over yet.
    pub datacenter_is_orphaned: bool,
}

impl Volumes {
    /// For a simulation: every resize ends, and the operator takes over.
    pub fn settle(&mut self) {
        self.racks.values_mut().for_each(|rack| rack.smallest = None);
        self.datacenter_is_orphaned = false;
    }
}

#[derive(Clone, Debug, Default)]
pub struct RackVolumes {
    /// What the ScyllaDBDatacenter and the StatefulSet give to a new node.
    pub templates: Vec<i128>,
    /// The least and the most that a node's claim asks for; None if no node has a claim that is bound.
    pub requests: Option<[i128; 2]>,
    pub smallest: Option<SmallestVolume>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct SmallestVolume {
    pub size: i128,
    pub claim: String,
    /// What Kubernetes says of its resize.
    pub resize: Option<String>,
}
