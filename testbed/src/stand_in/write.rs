//! The operator's way of writing an object.

use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};
use sha2::{Digest, Sha512};

use crate::api::{self, ApiError, Result};
use crate::json::{Json, merged, without_nulls};
use crate::mirror::Mirror;
use crate::names::MANAGED_HASH;

pub struct Applied {
    pub object: Arc<Value>,
    pub changed: bool,
}

/// SHA-512 of a line of JSON, in base64.
pub fn hash(value: &Value) -> String {
    BASE64_STANDARD.encode(Sha512::digest(format!("{value}\n")))
}

/// Writes `required` only if its hash isn't the one noted on the live object, so other people's
/// edits stay until then. Even then, their labels and annotations stay.
pub fn apply(mirror: &Mirror, owner: &Value, required: Value) -> Result<Applied> {
    let mut object = without_nulls(required);
    let (kind, namespace) = (object["kind"].text().to_owned(), owner.namespace());
    object["apiVersion"] = api::api_version(&kind).into();
    object["metadata"]["ownerReferences"] = references_to(owner);
    // The caller gives the version that it took values from; it is no part of the hash.
    let read_at = object["metadata"].as_object_mut().and_then(|m| m.remove("resourceVersion"));
    let hash = hash(&object);
    object["metadata"]["annotations"][MANAGED_HASH] = hash.as_str().into();

    let live = match mirror.get(&kind, namespace, object.name()) {
        Some(live) if live.is_terminating() => return Ok(Applied { object: live, changed: false }),
        Some(live) if live.owner().is_null() => Some(Arc::new(adopt(mirror, owner, &live)?)),
        live => live,
    };
    let written = match live {
        None => mirror.api.create(namespace, &object)?,
        Some(live) if live.owner()["uid"] != owner.uid() => {
            return Err(invalid(format!("{kind} {} has another owner", live.name())));
        }
        Some(live) if live.annotation(MANAGED_HASH) == Some(&hash) => {
            return Ok(Applied { object: live, changed: false });
        }
        Some(live) => {
            let (old, new) = (&live["metadata"], &mut object["metadata"]);
            for map in ["labels", "annotations"] {
                new[map] = merged(&[&old[map], &new[map]]);
            }
            new["resourceVersion"] = read_at.unwrap_or_else(|| old["resourceVersion"].clone());
            mirror.api.replace(namespace, &object)?
        }
    };
    Ok(Applied { object: Arc::new(mirror.observe(written)), changed: true })
}

/// The owner is read afresh, since its own deletion may be what made the orphan.
pub fn adopt(mirror: &Mirror, owner: &Value, orphan: &Value) -> Result<Value> {
    let fresh = mirror.api.get(owner["kind"].text(), owner.namespace(), owner.name())?;
    if fresh.uid() != owner.uid() || fresh.is_terminating() {
        return Err(ApiError { code: 409, message: format!("{} is being deleted", owner.name()) });
    }
    mirror.patch(orphan, "", json!({"metadata": {"ownerReferences": references_to(owner)}}))
}

fn references_to(owner: &Value) -> Value {
    json!([{
        "apiVersion": owner["apiVersion"],
        "kind": owner["kind"],
        "name": owner.name(),
        "uid": owner.uid(),
        "controller": true,
        "blockOwnerDeletion": true,
    }])
}

/// A refusal of the operator's own.
pub fn invalid(message: String) -> ApiError {
    ApiError { code: 422, message }
}
