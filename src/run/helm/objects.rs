//! Writes the ConfigMaps, Secrets and ServiceAccounts of a chart, so that Helm later finds them as if it had.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Value, json};

use crate::client::api::{Address, Api};
use crate::client::{ClientError, patch};
use crate::k8s::kind::Kind;
use crate::k8s::ownership::{self, HandBack};
use crate::k8s::path::Path;
use crate::k8s::write::Via;
use crate::k8s::{diff, helm};
use crate::run::hand_back;
use crate::util::json::{Lenient, or_empty};

pub const WRITABLE: [Kind; 3] = [Kind::ConfigMap, Kind::Secret, Kind::ServiceAccount];

/// All of such an object that can bear on a pod.
const MAPS: [&str; 4] = ["metadata.labels", "metadata.annotations", "data", "binaryData"];
const OTHER_FIELDS: [&str; 2] = ["imagePullSecrets", "automountServiceAccountToken"];

/// In the form in which it is stored.
pub fn content(object: &Value) -> Value {
    let mut content = json!({});
    for map in MAPS.map(Path::of) {
        map.set(&mut content, json!(map.get(object).strings()));
    }
    for (key, text) in object["stringData"].strings() {
        content["data"][key] = STANDARD.encode(text).into();
    }
    for field in OTHER_FIELDS.map(Path::of) {
        field.set(&mut content, field.get(object).clone());
    }
    content
}

/// The content that a patch leaves.
pub fn patched(stored: &Value, patch: &Value) -> Value {
    let mut result = content(stored);
    helm::overlay(&mut result, patch);
    content(&result)
}

/// What Helm makes of `original`: what the chart has dropped goes, and what others have added stays.
pub fn upgraded(original: &Option<Value>, deployed: Option<&Value>, rendered: &Value) -> Value {
    let mut result = content(or_empty(original));
    let rendered = content(rendered);
    if let Some(deployed) = deployed {
        helm::overlay(&mut result, &diff::merge_patch(&content(deployed), &rendered));
    }
    helm::overlay(&mut result, &rendered);
    content(&result)
}

/// Patches or deletes `stored`, unless it has changed since it was read. `manifest` is the chart's, if we go towards it.
pub async fn write(
    api: &Api,
    address: &Address,
    stored: Option<&Value>,
    patch: Option<&Value>,
    manifest: Option<&Value>,
) -> Result<(), ClientError> {
    let wanted = patch.map(|patch| patched(stored.unwrap_or(&Value::Null), patch));
    let written = match (stored, &wanted, manifest) {
        (Some(stored), None, _) => return api.delete_unchanged(address.kind, stored).await,
        (Some(stored), Some(wanted), _) if content(stored) == *wanted => stored.clone(),
        (Some(stored), Some(wanted), _) => {
            let change = patch::on_this_version(stored, diff::merge_patch(&content(stored), wanted));
            api.merge(address.clone(), &change).await?
        }
        (None, Some(_), Some(manifest)) => api.create(Address::all(address.kind, &address.namespace), manifest).await?,
        // Someone has deleted it since, and going back does not undo that.
        (None, ..) => return Ok(()),
    };
    let earlier: Vec<_> = stored.into_iter().flat_map(ownership::entries).map(|entry| entry.0.clone()).collect();
    hand_back::write(api, address.clone(), &written, &HandBack { earlier: &earlier, manifest, via: Via::Helm }).await
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_upgrade_drops_the_charts_old_keys_and_keeps_those_of_others() {
        let live = json!({"data": {"old": "YQ==", "theirs": "Yg==", "token": "ZWRpdGVk"}});
        let deployed = json!({"stringData": {"old": "a", "token": "c"}});
        let rendered = json!({"stringData": {"token": "c"}});
        assert_eq!(
            upgraded(&Some(live), Some(&deployed), &rendered)["data"],
            json!({"theirs": "Yg==", "token": "Yw=="})
        );
    }
}
