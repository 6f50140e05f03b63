//! Gives the fields that we wrote back to whoever writes the object next.
//!
//! A patch takes each field that it changes from its manager. A server-side writer would then conflict with us when it
//! changes that field, and would leave it on the object when it drops it.

use serde_json::Value;

use super::journal::Journal;
use crate::client::ClientError;
use crate::client::api::{Address, Api};
use crate::k8s::kind::Kind;
use crate::k8s::meta::Id;
use crate::k8s::ownership::HandBack;
use crate::k8s::write::Via;

/// At the end of a cluster's apply, or of its abort.
pub async fn of_cluster(api: &Api, id: &Id, stored: &Value, journal: &Journal) -> Result<(), ClientError> {
    let via = journal.settings.via.or(Via::read_off(stored)).unwrap_or(Via::ClientSide);
    let hand_back = HandBack { earlier: &journal.managed_fields, manifest: journal.manifest.as_ref(), via };
    write(api, Address::one(Kind::ScyllaCluster, &id.namespace, &id.name), stored, &hand_back).await
}

/// It changes the managed fields alone, so it can restart nothing, even if it lands late. A second one is refused.
pub async fn write(api: &Api, address: Address, stored: &Value, hand_back: &HandBack<'_>) -> Result<(), ClientError> {
    match hand_back.patch(stored) {
        Some(patch) => api.patch(address, patch).await.map(drop),
        None => Ok(()),
    }
}
