//! Writes that fail if someone else has written first.

use serde_json::{Value, json};

use super::ClientError;
use super::api::{Address, Api};
use crate::k8s::diff;
use crate::k8s::path::Path;
use crate::operator::cluster::ScyllaCluster;
use crate::util::json::Lenient;

/// Makes `stored`, or nothing, into `cluster`. An object that was edited since is never written over.
pub async fn write(
    api: &Api,
    stored: Option<&Value>,
    cluster: &ScyllaCluster,
    address: Address,
) -> Result<Value, ClientError> {
    let Some(stored) = stored else { return api.create(address, &cluster.manifest()).await };
    let mut operations = vec![json!({"op": "add", "path": "/spec", "value": cluster.body()["spec"]})];
    for map in ["labels", "annotations"].map(|key| Path::of("metadata").key(key)) {
        let old = map.get(stored);
        let new = map.get(cluster.body());
        let edits = if old.is_null() { vec![(map.clone(), new.clone())] } else { changed_keys(&map, old, new) };
        operations.extend(edits.into_iter().map(|(path, value)| match value {
            Value::Null => json!({"op": "remove", "path": path.pointer(stored)}),
            value => json!({"op": "add", "path": path.pointer(stored), "value": value}),
        }));
    }
    api.patch(address.named(stored.name()), while_unedited(stored, operations)).await
}

/// Key by key, so that what another manager has just added stays.
fn changed_keys(map: &Path, old: &Value, new: &Value) -> Vec<(Path, Value)> {
    let changes = diff::merge_patch(old, new);
    changes.as_object().into_iter().flatten().map(|(key, value)| (map.clone().key(key), value.clone())).collect()
}

/// A JSON patch that fails if the object was replaced, or its spec edited, since it was read. A resource version will not
/// do for a ScyllaCluster: while a rack is held, the operator may rewrite the status faster than a write can get through.
pub fn while_unedited(object: &Value, operations: impl IntoIterator<Item = Value>) -> Value {
    let test = |key: &str| json!({"op": "test", "path": format!("/metadata/{key}"), "value": object["metadata"][key]});
    ["uid", "generation"].map(test).into_iter().chain(operations).collect()
}

/// Makes a patch fail if the object has been changed or replaced since it was read.
pub fn on_this_version(object: &Value, mut patch: Value) -> Value {
    for precondition in [Path::of("metadata.uid"), Path::of("metadata.resourceVersion")] {
        precondition.set(&mut patch, precondition.get(object).clone());
    }
    patch
}
