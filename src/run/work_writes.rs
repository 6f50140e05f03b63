//! The requests behind the engine's work on single nodes. Each names the very object that it was decided on.

use std::time::Duration;

use serde_json::{Value, json};

use super::hand_back;
use super::reading::{Reading, gone};
use crate::client::api::{Address, Api};
use crate::client::{ClientError, patch};
use crate::engine::node_work::WorkAction;
use crate::engine::node_work::replace::ReplaceWrite;
use crate::k8s::kind::Kind;
use crate::k8s::ownership::{self, HandBack};
use crate::k8s::views::View;
use crate::k8s::write::Via;
use crate::model::node_work::ConfigEdit;
use crate::model::state::NodeRef;
use crate::operator::labels;

/// In a replace of its own, the operator sleeps for 10 seconds and then evicts whichever pod has the name. That must not
/// be the replacement.
const OPERATORS_PAUSE: Duration = Duration::from_secs(12);

pub async fn perform(api: &Api, reading: &Reading, action: &WorkAction) -> Result<(), ClientError> {
    match action {
        WorkAction::Cordon(host) => set_schedulable(api, reading.objects.get(Kind::Node, "", host), Some(true)).await,
        WorkAction::Uncordon(host) => set_schedulable(api, reading.objects.get(Kind::Node, "", host), None).await,
        WorkAction::WriteConfig(edit) => write_config(api, reading, edit).await,
        WorkAction::Evict(node_ref, _) | WorkAction::Replace(node_ref, ReplaceWrite::Evict) => {
            api.evict(reading.pod(*node_ref)?).await
        }
        WorkAction::Replace(node_ref, ReplaceWrite::Mark { host_id }) => {
            let has = |key| reading.node(*node_ref).service.is_some_and(|service| service.label(key).is_some());
            label(api, reading, *node_ref, json!({labels::REPLACE: "", labels::REPLACING_HOST_ID: host_id})).await?;
            if has(labels::REPLACE) && !has(labels::REPLACING_HOST_ID) {
                tokio::time::sleep(OPERATORS_PAUSE).await;
            }
            Ok(())
        }
        WorkAction::Replace(node_ref, ReplaceWrite::DeleteClaim) => {
            let claim = reading.node(*node_ref).claim.ok_or_else(gone)?;
            api.delete_unchanged(Kind::PersistentVolumeClaim, claim.json()).await
        }
        WorkAction::Replace(node_ref, ReplaceWrite::ForceDelete) => api.force_delete(reading.pod(*node_ref)?).await,
        WorkAction::Unmark(node_ref) => {
            // A deletion that is still on its way names the claim as it was, and is refused after this.
            let claim = reading.node(*node_ref).claim.ok_or_else(gone)?;
            let version = &claim.json()["metadata"]["resourceVersion"];
            patch_metadata(api, claim, json!({"annotations": {labels::SPARED: version}})).await?;
            label(api, reading, *node_ref, json!({labels::REPLACE: null, labels::REPLACING_HOST_ID: null})).await
        }
    }
}

pub async fn cordon(api: &Api, host: &Value) -> Result<(), ClientError> {
    set_schedulable(api, Some(host), Some(true)).await
}

async fn set_schedulable(api: &Api, host: Option<&Value>, unschedulable: Option<bool>) -> Result<(), ClientError> {
    let metadata = &host.ok_or_else(gone)?["metadata"];
    let address = Address::one(Kind::Node, "", metadata["name"].as_str().unwrap_or_default());
    let change = json!({"metadata": {"uid": metadata["uid"]}, "spec": {"unschedulable": unschedulable}});
    api.merge(address, &change).await.map(drop)
}

async fn label(api: &Api, reading: &Reading, node_ref: NodeRef, labels: Value) -> Result<(), ClientError> {
    patch_metadata(api, reading.node(node_ref).service.ok_or_else(gone)?, json!({"labels": labels})).await
}

async fn patch_metadata<'a, T: View<'a>>(api: &Api, object: T, metadata: Value) -> Result<(), ClientError> {
    let namespace = object.json()["metadata"]["namespace"].as_str().unwrap_or_default();
    let change = patch::on_this_version(object.json(), json!({"metadata": metadata}));
    api.merge(Address::one(T::KIND, namespace, object.name()), &change).await.map(drop)
}

async fn write_config(api: &Api, reading: &Reading, edit: &ConfigEdit) -> Result<(), ClientError> {
    let namespace = &reading.state.cluster.id.namespace;
    let address = Address::one(Kind::ConfigMap, namespace, &edit.name);
    let stored = reading.objects.get(Kind::ConfigMap, namespace, &edit.name);
    let written = match (stored, &edit.change) {
        (Some(stored), Some(change)) => {
            api.merge(address.clone(), &patch::on_this_version(stored, change.clone())).await?
        }
        (Some(stored), None) => return api.delete_unchanged(Kind::ConfigMap, stored).await,
        (None, change) => {
            let mut object = edit.manifest.clone().or(change.clone()).ok_or_else(gone)?;
            (object["apiVersion"], object["kind"]) = ("v1".into(), "ConfigMap".into());
            object["metadata"]["name"] = edit.name.as_str().into();
            api.create(Address::all(Kind::ConfigMap, namespace), &object).await?
        }
    };
    let earlier: Vec<_> = stored.into_iter().flat_map(ownership::entries).map(|entry| entry.0.clone()).collect();
    let via = stored.and_then(Via::read_off).unwrap_or(Via::ClientSide);
    hand_back::write(api, address, &written, &HandBack { earlier: &earlier, manifest: edit.manifest.as_ref(), via })
        .await
}
