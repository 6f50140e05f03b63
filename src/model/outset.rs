//! The pods as they were at some moment, to tell later which nodes have started since.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::particulars::NodeParticulars;

/// A journal keeps this, so no field may be renamed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Outset {
    /// The uid of each.
    pods_at_start: BTreeMap<String, String>,
    /// How often ScyllaDB had restarted within them, where it had.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    restarts_at_start: BTreeMap<String, u32>,
}

impl Outset {
    /// What has been noted of a pod stays.
    pub fn note(&mut self, pod: String, node: NodeParticulars) {
        if let Some(uid) = node.pod_uid.filter(|_| !self.has(&pod)) {
            self.restarts_at_start.extend((node.restarts > 0).then(|| (pod.clone(), node.restarts)));
            self.pods_at_start.insert(pod, uid);
        }
    }

    /// From here on the pod counts as one that has started since.
    pub fn forget(&mut self, pod: &str) {
        self.pods_at_start.remove(pod);
        self.restarts_at_start.remove(pod);
    }

    pub fn has(&self, pod: &str) -> bool {
        self.pods_at_start.contains_key(pod)
    }

    /// A container that restarts within its pod reads the settings anew too.
    pub fn has_started_since(&self, pod: &str, node: &NodeParticulars) -> bool {
        node.pod_uid.as_ref() != self.pods_at_start.get(pod)
            || node.restarts > self.restarts_at_start.get(pod).copied().unwrap_or(0)
    }
}
