//! The requests behind the engine's actions. Each names the version of the object that it was decided on.

use std::time::Duration;

use serde_json::{Value, json};

use super::journal::Journal;
use super::reading::{Reading, gone};
use super::work_writes;
use crate::client::api::{Address, Api};
use crate::client::{ClientError, patch};
use crate::engine::change::Cures;
use crate::engine::decision::Action;
use crate::k8s::diff;
use crate::k8s::kind::Kind;
use crate::k8s::meta::Metadata;
use crate::k8s::path::Path;
use crate::k8s::views::{StatefulSet, View};
use crate::model::state::NodeRef;
use crate::operator::cluster::ScyllaCluster;
use crate::operator::{labels, observed};
use crate::util::json::Lenient;

/// `holder` is what a hold is signed with.
pub async fn perform(
    api: &Api,
    reading: &Reading,
    action: &Action,
    journal: &Journal,
    holder: &str,
) -> Result<(), ClientError> {
    match action {
        Action::Hold(_) | Action::Pin { .. } | Action::Advance(_) => position(api, reading, action, holder).await,
        Action::Restart(node_ref) => {
            patch(api, reading.stateful_set(node_ref.rack)?, partitioned(node_ref.ordinal)).await.map(drop)
        }
        Action::SetMembers { rack, members } => {
            set_members(api, reading, &reading.state.racks[*rack].name, *members).await
        }
        Action::Release(rack) => release(api, reading.stateful_set(*rack)?, 0).await,
        Action::Nudge(rack) => {
            let set = reading.stateful_set(*rack)?;
            let nudge =
                json!({"metadata": {"annotations": {labels::NUDGE: set.json()["metadata"]["resourceVersion"]}}});
            let mut change = with_template(nudge);
            change["spec"]["updateStrategy"] =
                partitioned(reading.state.racks[*rack].replicas)["spec"]["updateStrategy"].take();
            patch(api, set, change).await.map(drop)
        }
        Action::Write(_, cluster) => write_cluster(api, reading, cluster).await,
        Action::Scrub(keys) => {
            let removal = diff::merge_patch(&json!(keys), &json!(Metadata::default()));
            let datacenter = reading.datacenter().ok_or_else(gone)?;
            let mut change = json!({"metadata": removal});
            change["metadata"]["uid"] = datacenter["metadata"]["uid"].clone();
            api.merge(address_of(datacenter)?, &change).await.map(drop)
        }
        Action::Work(action) => work_writes::perform(api, reading, action).await,
        Action::Grow(action) => super::grow::perform(api, reading, action).await,
        Action::Adopt(node_ref) => adopt(api, reading, *node_ref).await,
        Action::Repair(node_ref, cures) => repair(api, reading, *node_ref, *cures, journal).await,
        Action::Upgrade(cluster) => {
            if **cluster != *reading.state.cluster {
                write_cluster(api, reading, cluster).await?;
            }
            for (index, rack) in reading.state.racks.iter().enumerate().filter(|(_, rack)| rack.is_restrained()) {
                release(api, reading.stateful_set(index)?, rack.frontier()).await?;
            }
            Ok(())
        }
    }
}

/// The actions that bring a rack to rest, which need no journal. Any other is passed over.
pub async fn position(api: &Api, reading: &Reading, action: &Action, holder: &str) -> Result<(), ClientError> {
    match *action {
        Action::Hold(rack) => hold(api, reading.stateful_set(rack)?, reading.state.racks[rack].replicas, holder).await,
        Action::Pin { rack, partition } => hold(api, reading.stateful_set(rack)?, partition, holder).await,
        Action::Advance(rack) => advance(api, reading.stateful_set(rack)?).await,
        _ => Ok(()),
    }
}

async fn hold(api: &Api, set: StatefulSet<'_>, partition: u32, holder: &str) -> Result<(), ClientError> {
    let mut change = partitioned(partition);
    change["metadata"] = json!({"annotations": {labels::HOLD: set.annotation(labels::HOLD).unwrap_or(holder)}});
    patch(api, set, change).await.map(drop)
}

/// Signs a rack's hold anew. No write that was decided on the StatefulSet as it was can land after that.
pub async fn sign(api: &Api, set: StatefulSet<'_>, holder: &str) -> Result<(), ClientError> {
    patch(api, set, json!({"metadata": {"annotations": {labels::HOLD: holder}}})).await.map(drop)
}

async fn advance(api: &Api, set: StatefulSet<'_>) -> Result<(), ClientError> {
    let change = json!({"status": {"currentRevision": set.update_revision()}});
    api.merge(address_of(set.json())?.status(), &patch::on_this_version(set.json(), change)).await.map(drop)
}

/// An operator that comes back acts on its ScyllaDBDatacenter before it has updated that, so the count goes there too.
async fn set_members(api: &Api, reading: &Reading, rack: &str, members: u32) -> Result<(), ClientError> {
    let is_to_change = |listed: &Value| listed["name"] == rack && listed["nodes"] != members;
    if let Some(datacenter) = reading.datacenter()
        && let Some(index) = datacenter["spec"]["racks"].items().iter().position(is_to_change)
    {
        let count = json!({"op": "add", "path": format!("/spec/racks/{index}/nodes"), "value": members});
        // With its hash in place, the operator would take its last write to be there still.
        let hash = Path::of("metadata.annotations").key(labels::MANAGED_HASH);
        let forget = datacenter
            .annotation(labels::MANAGED_HASH)
            .map(|_| json!({"op": "remove", "path": hash.pointer(datacenter)}));
        api.patch(address_of(datacenter)?, patch::while_unedited(datacenter, [count].into_iter().chain(forget)))
            .await?;
    }
    write_cluster(api, reading, &reading.state.cluster.with_members(rack, members)).await
}

pub async fn release(api: &Api, set: StatefulSet<'_>, partition: u32) -> Result<(), ClientError> {
    let mut change = partitioned(partition);
    change["metadata"] = json!({"annotations": {labels::HOLD: null}});
    patch(api, set, change).await.map(drop)
}

fn partitioned(partition: u32) -> Value {
    json!({"spec": {"updateStrategy": {"rollingUpdate": {"partition": partition}}}})
}

/// The operator writes a StatefulSet only if its hash annotation is not the one it expects, so that goes too.
fn with_template(template: Value) -> Value {
    json!({"metadata": {"annotations": {labels::MANAGED_HASH: null}}, "spec": {"template": template}})
}

pub(super) fn address_of(object: &Value) -> Result<Address, ClientError> {
    Ok(Address::one(Kind::of(object).ok_or_else(gone)?, object["metadata"]["namespace"].text(), object.name()))
}

async fn patch<'a>(api: &Api, object: impl View<'a>, change: Value) -> Result<Value, ClientError> {
    api.merge(address_of(object.json())?, &patch::on_this_version(object.json(), change)).await
}

async fn write_cluster(api: &Api, reading: &Reading, cluster: &ScyllaCluster) -> Result<(), ClientError> {
    patch::write(api, reading.stored.as_ref(), cluster, Address::all(Kind::ScyllaCluster, &cluster.id.namespace))
        .await
        .map(drop)
}

/// Gives the pod the metadata that it would have if it had been made from the new template.
async fn adopt(api: &Api, reading: &Reading, node_ref: NodeRef) -> Result<(), ClientError> {
    let Some(node) = reading.state.node(node_ref) else { return Ok(()) };
    let old = &node.revision.template.metadata;
    let new = &reading.state.racks[node_ref.rack].revision.template.metadata;
    let mut change = json!({"metadata": diff::merge_patch(&json!(old), &json!(new))});
    let revision = reading.stateful_set(node_ref.rack)?.update_revision().into();
    Path::of("metadata.labels").key(labels::REVISION).set(&mut change, revision);
    patch(api, reading.pod(node_ref)?, change).await.map(drop)
}

/// A held rack recreates a pod from its *current* revision, so the cure is made the current revision first.
/// Lowering the partition would do too, but would let the pods above restart ungated if we died meanwhile.
async fn repair(
    api: &Api,
    reading: &Reading,
    node_ref: NodeRef,
    cures: Cures,
    journal: &Journal,
) -> Result<(), ClientError> {
    const MOMENT: Duration = Duration::from_millis(300);
    let rack = &reading.state.racks[node_ref.rack];
    let set = reading.stateful_set(node_ref.rack)?;
    let Some(required) = reading.state.required_of(&rack.name) else { return Ok(()) };
    let live = set.template();
    let base = match cures {
        Cures::Anything => journal.old_templates.get(&rack.name).unwrap_or(live),
        Cures::Writable => live,
    };
    patch(api, set, with_template(diff::merge_patch(live, &observed::with_cure(base, required)))).await?;

    let address = address_of(set.json())?;
    for _ in 0..50 {
        tokio::time::sleep(MOMENT).await;
        let object = api.get(&address).await?.ok_or_else(gone)?;
        let set = StatefulSet::of(&object);
        if !set.status_is_current() {
            continue;
        }
        if set.current_revision() != set.update_revision() {
            advance(api, set).await?;
        } else if set.current() == set.updated() {
            // The controller has counted the pods anew, so it knows of the new current revision.
            return api.delete(Kind::Pod, reading.pod(node_ref)?.json()).await;
        }
    }
    Err(ClientError::TimedOut { doing: format!("give {address} its cure"), after: MOMENT * 50 })
}
