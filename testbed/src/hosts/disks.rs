//! What ScyllaDB keeps on each volume, and so how a node starts and what becomes of the ring.

use std::collections::{HashMap, HashSet};
use std::sync::Mutex;

use serde_json::{Value, json};

use crate::api::{Api, Result};
use crate::json::Json;
use crate::names::{DATACENTER, HOST_ID, RACK, REPLACING_HOST_ID};

/// How ScyllaDB started in a pod.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Boot {
    /// Its volume has a host ID.
    WithData,
    /// Its volume is empty, and its Service names a host ID to replace.
    Replacement,
    /// Its volume is empty. A node that had the pod's name before stays in the ring, down.
    NewMember,
}

/// ScyllaDB in one pod.
pub struct Process {
    pub boot: Boot,
    volume: String,
    replaces: Option<String>,
}

/// A member of the ring whose pod now runs another.
#[derive(Clone)]
pub struct Abandoned {
    pub host_id: String,
    pub datacenter: String,
    pub rack: String,
}

#[derive(Default)]
struct State {
    host_ids_by_volume: HashMap<String, String>,
    lost_volumes: HashSet<String>,
    abandoned_by_namespace: HashMap<String, Vec<Abandoned>>,
}

pub struct Disks {
    api: Api,
    state: Mutex<State>,
}

impl Disks {
    pub fn new(api: &Api) -> Self {
        Self { api: api.clone(), state: Mutex::default() }
    }

    /// The sidecar reads the Service's labels this once.
    pub fn boot(&self, pod: &Value) -> Result<Process> {
        let volume = self.volume_of(pod)?;
        let service = self.api.get("Service", pod.namespace(), pod.name())?;
        let has_data = self.state.lock().unwrap().host_ids_by_volume.contains_key(&volume);
        let (boot, replaces) = match service.label(REPLACING_HOST_ID) {
            _ if has_data => (Boot::WithData, None),
            Some(host_id) => (Boot::Replacement, Some(host_id.into())),
            None => (Boot::NewMember, None),
        };
        Ok(Process { boot, volume, replaces })
    }

    /// Takes a place in the ring, and publishes the host ID on the pod's Service, which it returns.
    pub fn join(&self, pod: &Value, process: &Process) -> Result<Value> {
        let service = self.api.get("Service", pod.namespace(), pod.name())?;
        let mut state = self.state.lock().unwrap();
        let host_id =
            state.host_ids_by_volume.entry(process.volume.clone()).or_insert_with(|| pod.uid().into()).clone();
        if service.annotation(HOST_ID) == Some(&host_id) {
            return Ok(service);
        }
        let patch = json!({"metadata": {"annotations": {HOST_ID: host_id}}});
        let published = self.api.patch("Service", pod.namespace(), pod.name(), &patch)?;
        let [datacenter, rack] = [DATACENTER, RACK].map(|key| service.label(key).unwrap_or_default().to_owned());
        let abandoned = state.abandoned_by_namespace.entry(pod.namespace().into()).or_default();
        abandoned.extend(service.annotation(HOST_ID).map(|old| Abandoned { host_id: old.into(), datacenter, rack }));
        abandoned.retain(|node| node.host_id != host_id && Some(&node.host_id) != process.replaces.as_ref());
        Ok(published)
    }

    pub fn lose(&self, pod: &Value) {
        let volume = self.volume_of(pod).unwrap();
        self.state.lock().unwrap().lost_volumes.insert(volume);
    }

    pub fn is_lost(&self, process: &Process) -> bool {
        self.state.lock().unwrap().lost_volumes.contains(&process.volume)
    }

    pub fn abandoned(&self, namespace: &str) -> Vec<Abandoned> {
        self.state.lock().unwrap().abandoned_by_namespace.get(namespace).cloned().unwrap_or_default()
    }

    fn volume_of(&self, pod: &Value) -> Result<String> {
        let claim = self.api.get("PersistentVolumeClaim", pod.namespace(), &format!("data-{}", pod.name()))?;
        Ok(claim["spec"]["volumeName"].text().into())
    }
}
