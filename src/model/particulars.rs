//! Which pod, claim and host each node has. Only work on single nodes needs it, so it is empty otherwise.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use super::nodes::Health;

#[derive(Clone, Debug, Default)]
pub struct Particulars {
    /// By the pod's name.
    pub nodes: BTreeMap<String, NodeParticulars>,
    pub cordoned: BTreeSet<String>,
    /// The contents of those ConfigMaps of the work that were read. None for one that is not there.
    pub config_maps: BTreeMap<String, Option<Value>>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct NodeParticulars {
    pub pod_uid: Option<String>,
    /// How often ScyllaDB has restarted within that pod.
    pub restarts: u32,
    pub host: Option<String>,
    /// Its host is gone or not Ready, so no kubelet will confirm that the pod has ended.
    pub host_is_lost: bool,
    pub host_id: Option<String>,
    /// The host ID that its next start on an empty volume replaces.
    pub replaces: Option<String>,
    pub claim_uid: Option<String>,
    pub claim_is_terminating: bool,
}

impl NodeParticulars {
    /// Its pod is failing for want of a host.
    pub fn is_stranded(&self, health: &Health) -> bool {
        matches!(health, Health::Broken(_)) && self.host.is_none()
    }
}

impl Particulars {
    pub fn of(&self, pod: &str) -> NodeParticulars {
        self.nodes.get(pod).cloned().unwrap_or_default()
    }
}
