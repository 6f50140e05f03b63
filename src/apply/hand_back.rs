//! Gives the fields that we wrote back to whoever writes the object next.

use serde_json::{Value, json};

use crate::cluster::api::{Address, Api};
use crate::cluster::{Error, patch};
use crate::json::{Lenient, Strings};
use crate::object::write::{self, MANAGER};
use crate::object::{API_VERSION, Id, Metadata};
use crate::snapshot::inventory::Kind;

/// Our patches took fields from whoever applies the object server-side, and their next change would conflict with us.
pub async fn hand_back(api: &Api, id: &Id, stored: &Value, manifest: &Value) -> Result<(), Error> {
    let address = Address::one(Kind::ScyllaCluster, &id.namespace, &id.name);
    let is_ours = |entry: &&Value| entry["manager"] == MANAGER;
    let Some(manager) = write::server_side_manager(stored) else { return Ok(()) };
    if !stored["metadata"]["managedFields"].items().iter().any(|entry| is_ours(&entry)) {
        return Ok(());
    }
    let Metadata { labels, annotations } = Metadata::of(manifest);
    let annotations: Strings = annotations.into_iter().filter(|(key, _)| key != write::LAST_APPLIED).collect();
    let metadata =
        json!({"name": id.name, "uid": stored["metadata"]["uid"], "labels": labels, "annotations": annotations});
    let object =
        json!({"apiVersion": API_VERSION, "kind": stored["kind"], "metadata": metadata, "spec": manifest["spec"]});

    // It must be the ownership alone that changes: anything else could restart pods, and nothing is held any more.
    let rehearsed = api.apply_as(manager, address.clone().with("dryRun", "All"), &object).await?;
    if write::user_part(&rehearsed) != write::user_part(stored) {
        return Ok(());
    }
    let applied = api.apply_as(manager, address.clone(), &object).await?;
    let others: Vec<_> = applied["metadata"]["managedFields"].items().iter().filter(|entry| !is_ours(entry)).collect();
    let disown = json!({"op": "replace", "path": "/metadata/managedFields", "value": others});
    api.patch(address, patch::while_unedited(&applied, [disown])).await.map(drop)
}
