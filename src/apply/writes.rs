//! The requests behind the engine's actions. Each names the version of the object that it was decided on.

use std::time::Duration;

use serde_json::{Value, json};

use super::journal::Journal;
use super::view::View;
use crate::cluster::api::{Address, Api};
use crate::cluster::{Error, patch};
use crate::engine::decision::Action;
use crate::engine::safe::Cures;
use crate::engine::state::Seat;
use crate::json::Lenient;
use crate::object::path::Path;
use crate::object::{Cluster, Metadata, diff};
use crate::operator::{labels, observed};
use crate::snapshot::inventory::Kind;

/// `holder` is what a hold is signed with.
pub async fn perform(api: &Api, view: &View, action: &Action, journal: &Journal, holder: &str) -> Result<(), Error> {
    match action {
        Action::Hold(_) | Action::Pin { .. } | Action::Advance(_) => position(api, view, action, holder).await,
        Action::Restart(seat) => patch(api, view.stateful_set(seat.rack), partitioned(seat.ordinal)).await.map(drop),
        Action::SetMembers { rack, members } => set_members(api, view, &view.state.racks[*rack].name, *members).await,
        Action::Release(rack) => release(api, view.stateful_set(*rack), 0).await,
        Action::Nudge(rack) => {
            let set = view.stateful_set(*rack);
            let nudge = json!({"metadata": {"annotations": {labels::NUDGE: set["metadata"]["resourceVersion"]}}});
            let mut change = with_template(nudge);
            change["spec"]["updateStrategy"] =
                partitioned(view.state.racks[*rack].replicas)["spec"]["updateStrategy"].take();
            patch(api, set, change).await.map(drop)
        }
        Action::Write(_, cluster) => write_cluster(api, view, cluster).await,
        Action::Scrub(keys) => {
            let removal = diff::merge_patch(&json!(keys), &json!(Metadata::default()));
            let datacenter = view.object(Kind::ScyllaDBDatacenter, &view.state.cluster.id.name);
            let mut change = json!({"metadata": removal});
            change["metadata"]["uid"] = datacenter["metadata"]["uid"].clone();
            api.merge(address_of(datacenter)?, &change).await.map(drop)
        }
        Action::Adopt(seat) => adopt(api, view, *seat).await,
        Action::Repair(seat, cures) => repair(api, view, *seat, *cures, journal).await,
        Action::Upgrade(cluster) => {
            if **cluster != *view.state.cluster {
                write_cluster(api, view, cluster).await?;
            }
            for (index, rack) in view.state.racks.iter().enumerate().filter(|(_, rack)| rack.is_restrained()) {
                release(api, view.stateful_set(index), rack.frontier()).await?;
            }
            Ok(())
        }
    }
}

/// The actions that bring a rack to rest, which need no journal. Any other is passed over.
pub async fn position(api: &Api, view: &View, action: &Action, holder: &str) -> Result<(), Error> {
    match *action {
        Action::Hold(rack) => hold(api, view.stateful_set(rack), view.state.racks[rack].replicas, holder).await,
        Action::Pin { rack, partition } => hold(api, view.stateful_set(rack), partition, holder).await,
        Action::Advance(rack) => advance(api, view.stateful_set(rack)).await,
        _ => Ok(()),
    }
}

async fn hold(api: &Api, set: &Value, partition: u32, holder: &str) -> Result<(), Error> {
    let mut change = partitioned(partition);
    change["metadata"] = json!({"annotations": {labels::HOLD: set.annotation(labels::HOLD).unwrap_or(holder)}});
    patch(api, set, change).await.map(drop)
}

/// Signs a rack's hold anew. No write that was decided on the StatefulSet as it was can land after that.
pub async fn sign(api: &Api, set: &Value, holder: &str) -> Result<(), Error> {
    patch(api, set, json!({"metadata": {"annotations": {labels::HOLD: holder}}})).await.map(drop)
}

async fn advance(api: &Api, set: &Value) -> Result<(), Error> {
    let change = json!({"status": {"currentRevision": set["status"]["updateRevision"]}});
    api.merge(address_of(set)?.status(), &patch::on_this_version(set, change)).await.map(drop)
}

/// An operator that comes back acts on its ScyllaDBDatacenter before it has updated that, so the count goes there too.
async fn set_members(api: &Api, view: &View, rack: &str, members: u32) -> Result<(), Error> {
    let datacenter = view.object(Kind::ScyllaDBDatacenter, &view.state.cluster.id.name);
    let racks = datacenter["spec"]["racks"].items();
    if let Some(index) = racks.iter().position(|listed| listed["name"] == rack && listed["nodes"] != members) {
        let count = json!({"op": "add", "path": format!("/spec/racks/{index}/nodes"), "value": members});
        // With its hash in place, the operator would take its last write to be there still.
        let hash = Path::of("metadata.annotations").key(labels::MANAGED_HASH);
        let forget = datacenter
            .annotation(labels::MANAGED_HASH)
            .map(|_| json!({"op": "remove", "path": hash.pointer(datacenter)}));
        api.patch(address_of(datacenter)?, patch::while_unedited(datacenter, [count].into_iter().chain(forget)))
            .await?;
    }
    write_cluster(api, view, &view.state.cluster.with_members(rack, members)).await
}

async fn release(api: &Api, set: &Value, partition: u32) -> Result<(), Error> {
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

fn address_of(object: &Value) -> Result<Address, Error> {
    let gone = || Error::Refused { doing: "patch an object".into(), code: 409, message: "it is gone".into() };
    Ok(Address::one(Kind::of(object).ok_or_else(gone)?, object["metadata"]["namespace"].text(), object.name()))
}

async fn patch(api: &Api, object: &Value, change: Value) -> Result<Value, Error> {
    api.merge(address_of(object)?, &patch::on_this_version(object, change)).await
}

async fn write_cluster(api: &Api, view: &View, cluster: &Cluster) -> Result<(), Error> {
    patch::write(api, &view.stored, cluster, Address::all(Kind::ScyllaCluster, &cluster.id.namespace)).await.map(drop)
}

/// Gives the pod the metadata that it would have if it had been made from the new template.
async fn adopt(api: &Api, view: &View, seat: Seat) -> Result<(), Error> {
    let Some(node) = view.state.node(seat) else { return Ok(()) };
    let (old, new) = (&node.revision.template.metadata, &view.state.racks[seat.rack].revision.template.metadata);
    let mut change = json!({"metadata": diff::merge_patch(&json!(old), &json!(new))});
    let revision = view.stateful_set(seat.rack)["status"]["updateRevision"].clone();
    Path::of("metadata.labels").key(labels::REVISION).set(&mut change, revision);
    patch(api, view.pod(seat), change).await.map(drop)
}

/// A held rack recreates a pod from its *current* revision, so the cure is made the current revision first.
/// Lowering the partition would do too, but would let the pods above restart ungated if we died meanwhile.
async fn repair(api: &Api, view: &View, seat: Seat, cures: Cures, journal: &Journal) -> Result<(), Error> {
    const MOMENT: Duration = Duration::from_millis(300);
    let (rack, set) = (&view.state.racks[seat.rack], view.stateful_set(seat.rack));
    let Some(required) = view.state.required_of(&rack.name) else { return Ok(()) };
    let live = &set["spec"]["template"];
    let base = journal.old_templates.get(&rack.name).filter(|_| cures == Cures::Anything).unwrap_or(live);
    patch(api, set, with_template(diff::merge_patch(live, &observed::with_cure(base, required)))).await?;

    let address = address_of(set)?;
    for _ in 0..50 {
        tokio::time::sleep(MOMENT).await;
        let set = api.get(&address).await?.unwrap_or_default();
        let status = &set["status"];
        if status["observedGeneration"] != set["metadata"]["generation"] {
            continue;
        }
        if status["currentRevision"] != status["updateRevision"] {
            advance(api, &set).await?;
        } else if status["currentReplicas"] == status["updatedReplicas"] {
            // The controller has counted the pods anew, so it knows of the new current revision.
            return api.delete(Kind::Pod, view.pod(seat)).await;
        }
    }
    Err(Error::TimedOut { doing: format!("give {address} its cure"), after: MOMENT * 50 })
}
