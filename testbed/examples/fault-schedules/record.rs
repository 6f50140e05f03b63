//! Turns the API server's watch events into facts.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::{Arc, Mutex};

use serde_json::Value;
use testbed::{Change, ControlPlane, Json, Namespace};

use crate::timeline::{self, Author, Entry, Fact, Rack};

const KINDS: &[&str] =
    &["Pod", "Service", "PersistentVolumeClaim", "StatefulSet", "ScyllaCluster", "ConfigMap", "Lease"];
/// The name of the journal and of the Lease.
pub const JOURNAL: &str = "c-kubectl-scylla";

#[derive(Default)]
pub struct Record {
    by_namespace: Mutex<HashMap<String, Vec<Entry>>>,
    /// The uids of the pods that a schedule is evicting.
    pub victims: Mutex<HashSet<String>>,
}

impl Record {
    pub fn start(plane: &ControlPlane) -> Arc<Self> {
        let record = Arc::<Self>::default();
        let listener = record.clone();
        plane.watch(KINDS, move |change| {
            if let Some(fact) = fact_of(change, &listener.victims.lock().unwrap()) {
                let entry = Entry { revision: change.revision, at: timeline::now(), fact };
                listener.by_namespace.lock().unwrap().entry(change.namespace.into()).or_default().push(entry);
            }
        });
        record
    }

    /// All that has happened in a namespace until now.
    pub fn of(&self, ns: &Namespace) -> Vec<Entry> {
        for kind in KINDS {
            ns.plane.catch_up(kind, &ns.name);
        }
        self.by_namespace.lock().unwrap()[&ns.name].clone()
    }
}

fn fact_of(change: &Change, victims: &HashSet<String>) -> Option<Fact> {
    let (before, after) = (change.before, change.after);
    let object = after.or(before)?;
    let name = object.name().to_owned();
    match change.kind {
        // Not by its owner, which it lacks for a moment while volumes grow.
        "Pod" if object.label("statefulset.kubernetes.io/pod-name") == Some(&name) => pod_fact(object, change, victims),
        "Service" => match [before, after].map(|service| service?.label("scylla/decommissioned")) {
            [None, Some("false")] => Some(Fact::Leaving(name)),
            [Some("false"), Some("true")] => Some(Fact::Left(name)),
            _ => None,
        },
        "PersistentVolumeClaim" if living(before).is_some() && living(after).is_none() => {
            Some(Fact::ClaimDeleted { pod: name.trim_start_matches("data-").into() })
        }
        "StatefulSet" if before.map(rack_of) != after.map(rack_of) => Some(Fact::Rack(rack_of(after?))),
        "ScyllaCluster" if before.map(user_part) != after.map(user_part) => {
            Some(Fact::Written { members: members_of(after?), by: Author::Plugin })
        }
        "ConfigMap" if name == JOURNAL => {
            Some(if after.is_some() { Fact::JournalWritten } else { Fact::JournalDeleted })
        }
        "Lease" if name == JOURNAL => match [before, after].map(|lease| lease?["spec"]["holderIdentity"].as_str()) {
            _ if after.is_none() => Some(Fact::LeaseDeleted),
            [old, Some(new)] if old != Some(new) => Some(Fact::LeaseTaken),
            _ => None,
        },
        _ => None,
    }
}

fn pod_fact(pod: &Value, change: &Change, victims: &HashSet<String>) -> Option<Fact> {
    let name = pod.name().to_owned();
    // The eviction API marks a pod before it deletes it.
    let is_evicted = pod.condition("DisruptionTarget")["reason"] == "EvictionByEvictionAPI"
        && victims.contains(pod["metadata"]["uid"].text());
    match [change.before, change.after].map(|pod| living(pod).map(is_ready)) {
        [None, Some(_)] => Some(Fact::Created { pod: name, size: size_of_pod(pod) }),
        [Some(false), Some(true)] => Some(Fact::Ready(name)),
        [Some(true), Some(false)] => Some(Fact::Unready(name)),
        [Some(_), None] if is_evicted => Some(Fact::Evicted(name)),
        [Some(_), None] => Some(Fact::Stopped(name)),
        _ => None,
    }
}

fn living(object: Option<&Value>) -> Option<&Value> {
    object.filter(|object| !object.is_terminating())
}

pub fn is_ready(pod: &Value) -> bool {
    !pod.is_terminating() && pod.condition("Ready")["status"] == "True"
}

fn rack_of(set: &Value) -> Rack {
    let template = &set["spec"]["template"];
    let mut digest = DefaultHasher::new();
    template.hash(&mut digest);
    Rack {
        name: set.name().into(),
        replicas: set["spec"]["replicas"].int(),
        partition: set["spec"]["updateStrategy"]["rollingUpdate"]["partition"].int(),
        has_hold: has_our_annotation(set),
        has_nudge: has_our_annotation(template),
        template: format!("{:06x}", digest.finish() >> 40),
        size: size_of_pod(template),
    }
}

fn has_our_annotation(object: &Value) -> bool {
    let annotations = object["metadata"]["annotations"].as_object();
    annotations.is_some_and(|all| all.keys().any(|key| key.starts_with("kubectl-scylla/")))
}

fn user_part(cluster: &Value) -> [&Value; 3] {
    [&cluster["spec"], &cluster["metadata"]["labels"], &cluster["metadata"]["annotations"]]
}

fn members_of(cluster: &Value) -> BTreeMap<String, i64> {
    racks_of(cluster).map(|(name, rack)| (name, rack["members"].int())).collect()
}

/// The pods that a ScyllaCluster asks for, and their sizes.
pub fn pods_of(cluster: &Value) -> BTreeMap<String, String> {
    let mut pods = BTreeMap::new();
    for (name, rack) in racks_of(cluster) {
        pods.extend((0..rack["members"].int()).map(|ordinal| (format!("{name}-{ordinal}"), size_of(rack))));
    }
    pods
}

/// Each with the name of its StatefulSet.
fn racks_of(cluster: &Value) -> impl Iterator<Item = (String, &Value)> {
    let racks = cluster["spec"]["datacenter"]["racks"].items().iter();
    racks.map(|rack| (format!("c-dc-{}", rack["name"].text()), rack))
}

fn size_of_pod(pod: &Value) -> String {
    let mut containers = pod["spec"]["containers"].items().iter();
    containers.find(|container| container["name"] == "scylla").map(size_of).unwrap_or_default()
}

fn size_of(container_or_rack: &Value) -> String {
    let limits = &container_or_rack["resources"]["limits"];
    format!("{}/{}", limits["cpu"].text(), limits["memory"].text())
}
