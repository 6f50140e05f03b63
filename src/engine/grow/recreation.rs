//! From the deletion of a ScyllaCluster to its successor.
//!
//! Nothing here waits for the gate: the sooner it is over, the sooner a pod that dies is replaced. Why it is safe:
//!
//! - Every deletion leaves what the object owns, and the journal has the whole object before it goes.
//! - We create each StatefulSet ourselves, as a held copy. One that the operator created would restart its pods at once if
//!   its template differed at all, and would wait for every rack before it.
//! - At most one rack lacks its StatefulSet. Its pods would make the budget too generous, so that allows no eviction.
//! - The ScyllaDBDatacenter is a copy too, and so keeps the keys that pods have inherited from earlier specs.
//! - The ScyllaCluster comes last. If another writer creates one first, nothing more is deleted.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::GrowthWait;
use crate::k8s::budget::{Amount, Limit};
use crate::k8s::inventory::Inventory;
use crate::k8s::kind::Kind;
use crate::k8s::labels::POD_NAME;
use crate::k8s::meta::Id;
use crate::k8s::path::Path;
use crate::k8s::views::{DisruptionBudget, Pod, StatefulSet, View};
use crate::k8s::write;
use crate::operator::cluster::ScyllaCluster;
use crate::operator::{capacity, labels, parallel};
use crate::util::json::Lenient;

/// A budget's `minAvailable` while evictions are blocked. Unlike `maxUnavailable`, it needs no StatefulSet to count by.
const MORE_THAN_ANY_CLUSTER: u32 = 1_000_000;

/// What the journal keeps, from just before the ScyllaCluster is deleted until there is another.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Recreation {
    /// The ScyllaCluster that is deleted, less its status.
    cluster: Value,
    /// Its ScyllaDBDatacenter and its StatefulSets, as they were last seen.
    dependents: Vec<Value>,
    /// The ScyllaCluster to create.
    successor: Value,
}

#[derive(Clone, Debug, PartialEq)]
pub enum RecreationStep {
    /// A merge patch of this object.
    Patch(Value, Value),
    /// Delete this object, and leave what it owns.
    Orphan(Value),
    Create(Value),
    Wait(GrowthWait),
    End(RecreationEnd),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RecreationEnd {
    /// The ScyllaCluster is as it was, so a deletion that got no answer may still land.
    NotBegun,
    /// It has been edited, and was never deleted.
    CalledOff,
    Recreated,
    /// Someone else has created the ScyllaCluster before we were done.
    Overtaken,
}

impl Recreation {
    pub fn new<'a>(stored: &Value, dependents: impl IntoIterator<Item = &'a Value>, grown: &ScyllaCluster) -> Self {
        let mut cluster = stored.clone();
        Path::of("status").set(&mut cluster, Value::Null);
        let dependents = dependents.into_iter().map(as_kept).collect();
        let unchanged = Self { cluster, dependents, successor: Value::Null };
        Self { successor: capacity::copy(grown.body(), unchanged.cluster_anew()), ..unchanged }
    }

    /// The webhook would turn parallel node operations on where they are unset, and the operator would then make each
    /// StatefulSet anew with no hold. So they are spelled out as the ScyllaDBDatacenter has them, until the last write.
    fn cluster_anew(&self) -> Value {
        let (mut cluster, field) = (write::without_server_fields(&self.cluster), Path::of(parallel::FIELD));
        let datacenter = self.dependents.iter().find(|object| Kind::of(object) == Some(Kind::ScyllaDBDatacenter));
        if let Some(datacenter) = datacenter
            && field.get(&cluster).is_null()
            && parallel::is_possible_with(cluster["spec"]["version"].text())
        {
            field.set(&mut cluster, field.get(datacenter).clone());
        }
        cluster
    }

    pub fn cluster(&self) -> &Value {
        &self.cluster
    }

    pub fn successor(&self) -> &Value {
        &self.successor
    }

    /// The objects that are replaced, each as it is to be created.
    pub fn replacements(&self) -> impl Iterator<Item = Value> {
        let replaced = self.dependents.iter().filter(|object| !capacity::agree(&self.successor, object));
        replaced.map(|object| self.copy_of(object)).chain([self.successor.clone()])
    }

    /// For an abort: what is still to be created gets the capacity that it had.
    pub fn turn_back(&mut self) {
        self.successor = self.cluster_anew();
    }

    /// Takes in an object that is about to be deleted.
    pub fn keep(&mut self, object: &Value) {
        self.dependents.retain(|kept| kept["kind"] != object["kind"] || kept.name() != object.name());
        self.dependents.push(as_kept(object));
    }

    pub fn next(&self, objects: &Inventory) -> RecreationStep {
        let id = Id::of(&self.cluster);
        let live = |object: &Value| objects.get(Kind::of(object)?, &id.namespace, object.name());
        let of_kind = |kind| self.dependents.iter().filter(move |object| Kind::of(object) == Some(kind));
        let stored = live(&self.cluster);
        let end = |end| unblock_evictions(&id, objects).unwrap_or(RecreationStep::End(end));

        let is_same = |object: &Value, key: &str| object["metadata"][key] == self.cluster["metadata"][key];
        if let Some(stored) = stored.filter(|stored| is_same(stored, "uid") && !is_terminating(stored)) {
            return end(if is_same(stored, "generation") { RecreationEnd::NotBegun } else { RecreationEnd::CalledOff });
        }
        let datacenter = objects.get(Kind::ScyllaDBDatacenter, &id.namespace, &id.name);
        if let Some(step) = datacenter.and_then(|datacenter| self.disown(datacenter)) {
            return step;
        }
        if let Some(going) =
            stored.into_iter().chain(self.dependents.iter().filter_map(live)).find(|o| is_terminating(o))
        {
            return RecreationStep::Wait(GrowthWait::Deletion(format!("{} {}", going["kind"].text(), going.name())));
        }
        if let Some(set) = of_kind(Kind::StatefulSet).find(|set| live(set).is_none()) {
            return RecreationStep::Create(self.copy_of(set));
        }
        if let Some(pod) = of_kind(Kind::StatefulSet).find_map(|set| stray_pod(set, objects)) {
            return RecreationStep::Wait(GrowthWait::Adoption(pod.name().to_owned()));
        }

        let sets = of_kind(Kind::StatefulSet).filter_map(live);
        let outdated = stored.into_iter().chain(sets).chain(datacenter).find(|o| !capacity::agree(&self.successor, o));
        match (stored, outdated) {
            (Some(_), None) => end(RecreationEnd::Recreated),
            (Some(_), Some(_)) => end(RecreationEnd::Overtaken),
            // While the ScyllaDBDatacenter is there, the operator would create a StatefulSet that we delete.
            (None, Some(outdated)) => block_evictions(&id, objects)
                .unwrap_or_else(|| RecreationStep::Orphan(datacenter.unwrap_or(outdated).clone())),
            (None, None) => match of_kind(Kind::ScyllaDBDatacenter).find(|_| datacenter.is_none()) {
                Some(kept) => RecreationStep::Create(self.copy_of(kept)),
                None => RecreationStep::Create(self.successor.clone()),
            },
        }
    }

    /// The garbage collector does this too, but only for the kinds that it has found. One that it finds after the owner has
    /// gone, as with a CRD that is seconds old, it deletes with all that it owns.
    fn disown(&self, datacenter: &Value) -> Option<RecreationStep> {
        let owners = datacenter["metadata"]["ownerReferences"].items();
        let others: Vec<_> = owners.iter().filter(|owner| owner["uid"] != self.cluster["metadata"]["uid"]).collect();
        let patch = json!({"metadata": {"ownerReferences": others}});
        (others.len() < owners.len()).then(|| RecreationStep::Patch(datacenter.clone(), patch))
    }

    fn copy_of(&self, kept: &Value) -> Value {
        let mut copy = capacity::copy(&self.successor, kept.clone());
        // With its hash in place, the operator would take the object for its own work.
        Path::of("metadata.annotations").key(labels::MANAGED_HASH).set(&mut copy, Value::Null);
        if Kind::of(kept) == Some(Kind::StatefulSet) {
            let set = StatefulSet::of(kept);
            let holder = set.annotation(labels::HOLD).unwrap_or(write::MANAGER);
            Path::of("metadata.annotations").key(labels::HOLD).set(&mut copy, holder.into());
            Path::of("spec.updateStrategy.rollingUpdate.partition").set(&mut copy, set.replicas().into());
        }
        copy
    }
}

fn block_evictions(id: &Id, objects: &Inventory) -> Option<RecreationStep> {
    let budget = objects.find(&id.namespace, &id.name).filter(|budget| !blocks_evictions(*budget))?;
    let limit = json!({"spec": {"minAvailable": MORE_THAN_ANY_CLUSTER, "maxUnavailable": null}});
    Some(RecreationStep::Patch(budget.json().clone(), limit))
}

/// Back to the operator's own limit, which it also writes itself when it takes the budget over.
fn unblock_evictions(id: &Id, objects: &Inventory) -> Option<RecreationStep> {
    let budget = objects.find(&id.namespace, &id.name).filter(|budget| blocks_evictions(*budget))?;
    Some(RecreationStep::Patch(budget.json().clone(), json!({"spec": {"minAvailable": null, "maxUnavailable": 1}})))
}

fn blocks_evictions(budget: DisruptionBudget) -> bool {
    budget.limit() == Limit::MinAvailable(Amount::Pods(MORE_THAN_ANY_CLUSTER))
}

/// A pod of this StatefulSet that has no owner. Nobody takes over one that is terminating.
fn stray_pod<'a>(set: &Value, objects: &'a Inventory) -> Option<Pod<'a>> {
    let is_its = |pod: &Pod| [labels::CLUSTER, labels::RACK].iter().all(|key| pod.label(key) == set.label(key));
    let mut pods = objects.starting_with::<Pod>(set["metadata"]["namespace"].text(), set.name()).filter(is_its);
    pods.find(|pod| pod.label(POD_NAME) == Some(pod.name()) && pod.controller().is_none() && !pod.is_terminating())
}

fn is_terminating(object: &Value) -> bool {
    !object["metadata"]["deletionTimestamp"].is_null()
}

/// An owner that is gone would have the garbage collector delete the copy, and with it the pods.
fn as_kept(object: &Value) -> Value {
    let mut kept = write::without_server_fields(object);
    Path::of("metadata.ownerReferences").set(&mut kept, Value::Null);
    kept
}
