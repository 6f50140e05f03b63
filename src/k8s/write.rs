//! What the stored object becomes when a manifest is written over it.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::injected::{self, HELM_RELEASE, Tool};
use super::ownership::{self, ManagedFields};
use super::path::Path;
use crate::util::json::{self, Lenient};

pub const LAST_APPLIED: &str = "kubectl.kubernetes.io/last-applied-configuration";
/// The field manager of our own writes.
pub const MANAGER: &str = "kubectl-scylla";

const SERVER_SET: [&str; 6] =
    ["uid", "resourceVersion", "generation", "creationTimestamp", "managedFields", "selfLink"];

/// How the manifest is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Via {
    /// `kubectl apply`, and Argo CD by default
    ClientSide,
    /// `kubectl apply --server-side`, and Flux
    ServerSide,
    /// `helm upgrade`
    Helm,
}

/// The field manager of `kubectl apply --server-side`, unless it is given another.
pub const KUBECTL: &str = "kubectl";

/// Who writes the last-applied annotation. The two spell it differently.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Recorder {
    Kubectl,
    /// It keeps an annotation that is there up to date, in a server-side apply by the manager `kubectl`.
    ApiServer,
}

impl Recorder {
    /// The annotation for this manifest, byte for byte.
    pub fn record(self, manifest: &Value, namespace: &str) -> String {
        let mut annotations = manifest["metadata"]["annotations"].strings();
        annotations.remove(LAST_APPLIED);
        let has_map = self == Self::Kubectl || manifest["metadata"]["annotations"].is_object();
        let mut recorded = manifest.clone();
        Path::of("metadata.annotations").set(&mut recorded, json!(has_map.then_some(annotations)));
        Path::of("metadata.namespace").set(&mut recorded, json!(Some(namespace).filter(|name| !name.is_empty())));
        json::encode_as_go(&recorded)
    }
}

impl Via {
    pub fn recorder(self, stored: &Value) -> Option<Recorder> {
        let is_kubectl = || server_side_manager(stored).is_none_or(|manager| manager == KUBECTL);
        match self {
            Self::ClientSide => Some(Recorder::Kubectl),
            Self::ServerSide if stored.annotation(LAST_APPLIED).is_some() && is_kubectl() => Some(Recorder::ApiServer),
            Self::ServerSide | Self::Helm => None,
        }
    }

    /// How this object was written before; nothing for a plain manifest.
    pub fn read_off(stored: &Value) -> Option<Self> {
        if let Some(recorded) = stored.annotation(LAST_APPLIED)
            && !has_outlived_its_writer(stored)
        {
            let is_the_servers =
                server_side_manager(stored) == Some(KUBECTL) && !recorded.contains(r#""metadata":{"annotations":"#);
            Some(if is_the_servers { Self::ServerSide } else { Self::ClientSide })
        } else if !came_from_a_cluster(stored) {
            None
        } else if stored.annotation(HELM_RELEASE).is_some() {
            Some(Self::Helm)
        } else {
            Some(Self::ServerSide)
        }
    }

    /// For an object that is not there yet: the way of the tool whose metadata its manifest has.
    pub fn named_by(manifest: &Value) -> Option<Self> {
        if manifest.annotation(LAST_APPLIED).is_some() {
            return None;
        }
        let sync_options = manifest.annotation("argocd.argoproj.io/sync-options").unwrap_or_default();
        match Tool::of(manifest)? {
            Tool::Helm | Tool::FluxHelm => Some(Self::Helm),
            Tool::FluxKustomize => Some(Self::ServerSide),
            Tool::ArgoCd if sync_options.contains("ServerSideApply=true") => Some(Self::ServerSide),
            Tool::ArgoCd | Tool::ApplySet => None,
        }
    }
}

/// Helm, and Argo CD's server-side sync, leave the last-applied annotation of an earlier writer as they find it.
fn has_outlived_its_writer(stored: &Value) -> bool {
    let Some(recorder) = ownership::entries(stored).find(|entry| entry.owns(&last_applied_path())) else {
        return false;
    };
    let ignores_it = |entry: &ManagedFields| entry.is_helm() || (entry.is_argo() && entry.is_server_side());
    ownership::entries(stored).filter(ignores_it).any(|entry| entry.time() > recorder.time())
}

/// The manifest as its writer puts it in the last-applied annotation: Argo CD adds its keys before it applies.
pub fn as_recorded(stored: &Value, manifest: &Value, via: Via) -> Value {
    // A plain manifest stands for its own record.
    let earlier = if came_from_a_cluster(stored) { last_applied(stored).unwrap_or_default() } else { stored.clone() };
    let mut recorded = manifest.clone();
    for injected in injected::find(stored, manifest, via) {
        if injected.is_in(&earlier) {
            injected.add_to(&mut recorded);
        }
    }
    recorded
}

fn last_applied(stored: &Value) -> Option<Value> {
    serde_json::from_str(stored.annotation(LAST_APPLIED)?).ok()
}

pub fn came_from_a_cluster(object: &Value) -> bool {
    SERVER_SET.iter().any(|key| !object["metadata"][key].is_null())
}

/// The manifest without what a server filled in, for files that began as `kubectl get -o yaml`.
pub fn without_server_fields(manifest: &Value) -> Value {
    let mut clean = manifest.clone();
    json::remove(&mut clean, "status");
    for key in SERVER_SET {
        clean.get_mut("metadata").and_then(|metadata| json::remove(metadata, key));
    }
    clean
}

pub fn last_applied_path() -> Path {
    Path::of("metadata.annotations").key(LAST_APPLIED)
}

/// The labels, annotations and spec that result from writing `manifest` over `stored`.
///
/// A field that the manifest lacks goes only if the manifest's writer had set it, and does not add it itself.
pub fn merged(stored: &Value, manifest: &Value, via: Via) -> Value {
    let mut result = user_part(stored);
    let mut wanted = user_part(manifest);
    for injected in injected::find(stored, manifest, via) {
        injected.add_to(&mut wanted);
    }
    let mut owned = owned_part(stored, via);
    if came_from_a_cluster(stored) {
        last_applied_path().set(&mut owned, Value::Null);
    }
    merge(&mut result, &owned, &wanted);
    result
}

/// Whether the object tells which of its labels and annotations came from the manifest.
pub fn ownership_is_known(stored: &Value) -> bool {
    !came_from_a_cluster(stored) || stored.annotation(LAST_APPLIED).is_some() || writers(stored).next().is_some()
}

/// The manager that applies this object server-side, if one does.
pub fn server_side_manager(stored: &Value) -> Option<&str> {
    writers(stored).find(|entry| entry.is_server_side()).map(ManagedFields::manager)
}

/// The labels, annotations and spec.
pub fn user_part(object: &Value) -> Value {
    json!({"metadata": crate::k8s::meta::Metadata::of(object), "spec": object["spec"]})
}

/// The managed-field entries of whoever writes the whole manifest.
fn writers(stored: &Value) -> impl Iterator<Item = ManagedFields<'_>> {
    ownership::entries(stored).filter(|entry| entry.is_ours() || entry.writes_the_manifest(stored))
}

/// A tree with the keys that the manifest's writer set last time.
fn owned_part(stored: &Value, via: Via) -> Value {
    if !came_from_a_cluster(stored) {
        return user_part(stored);
    }
    let recorded =
        last_applied(stored).filter(|recorded| recorded["spec"].is_object()).map(|recorded| user_part(&recorded));
    let mut managed = Map::new();
    writers(stored).for_each(|entry| add_keys(&mut managed, entry.fields()));
    match recorded {
        Some(recorded) if via == Via::ClientSide || managed.is_empty() => recorded,

        _ if managed.is_empty() && stored["spec"]["datacenter"].is_object() => json!({"spec": stored["spec"]}),
        // With no record of an earlier apply, kubectl removes nothing.
        None if via == Via::ClientSide => Value::Null,
        _ => Value::Object(managed),
    }
}

fn add_keys(tree: &mut Map<String, Value>, fields: &Value) {
    for (key, below) in fields.as_object().into_iter().flatten() {
        if let Some(key) = key.strip_prefix("f:")
            && let Value::Object(branch) = tree.entry(key).or_insert_with(|| json!({}))
        {
            add_keys(branch, below);
        }
    }
}

/// A three-way merge in which lists are replaced whole, as they are for every custom resource.
fn merge(stored: &mut Value, owned: &Value, wanted: &Value) {
    let (Value::Object(entries), Value::Object(wanted_entries)) = (&mut *stored, wanted) else {
        return stored.clone_from(wanted);
    };
    entries.retain(|key, _| owned.get(key).is_none() || wanted_entries.contains_key(key));
    for (key, value) in wanted_entries {
        merge(entries.entry(key).or_insert(Value::Null), &owned[key], value);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn last_applied_is_what_kubectl_writes() {
        let manifest = json!({"kind": "K", "metadata": {"name": "c"}, "spec": {"args": "a&b"}});
        let expected =
            r#"{"kind":"K","metadata":{"annotations":{},"name":"c","namespace":"n"},"spec":{"args":"a\u0026b"}}"#;
        assert_eq!(Recorder::Kubectl.record(&manifest, "n"), format!("{expected}\n"));
    }

    #[test]
    fn a_client_side_apply_removes_only_what_it_set() {
        let old = json!({"metadata": {"labels": {"mine": "1"}}, "spec": {"externalSeeds": ["a"], "version": "1"}});
        let stored = json!({
            "metadata": {"uid": "u", "labels": {"mine": "1", "theirs": "2"}, "annotations": {LAST_APPLIED: old.to_string()}},
            "spec": {"externalSeeds": ["a"], "version": "1", "forceRedeploymentReason": "patched in"},
        });
        let result = merged(&stored, &json!({"spec": {"version": "2"}}), Via::ClientSide);
        assert_eq!(result["metadata"]["labels"], json!({"theirs": "2"}));
        assert_eq!(result["spec"], json!({"version": "2", "forceRedeploymentReason": "patched in"}));
    }

    #[test]
    fn helm_keeps_its_own_bookkeeping_and_drops_what_the_chart_dropped() {
        let fields = json!({
            "f:metadata": {"f:labels": {"f:old": {}, "f:app.kubernetes.io/managed-by": {}}, "f:annotations": {"f:meta.helm.sh/release-name": {}}},
            "f:spec": {"f:sysctls": {}, "f:datacenter": {"f:name": {}}},
        });
        let stored = json!({
            "metadata": {
                "labels": {"old": "1", "app.kubernetes.io/managed-by": "Helm"},
                "annotations": {HELM_RELEASE: "db"},
                "managedFields": [{"manager": "helm", "fieldsV1": fields}],
            },
            "spec": {"sysctls": ["a=1"], "datacenter": {"name": "dc"}},
        });
        assert_eq!(Via::read_off(&stored), Some(Via::Helm));
        let result = merged(&stored, &json!({"spec": {"datacenter": {"name": "dc"}}}), Via::Helm);
        let metadata = json!({"labels": {"app.kubernetes.io/managed-by": "Helm"}, "annotations": {HELM_RELEASE: "db"}});
        assert_eq!(result, json!({"metadata": metadata, "spec": {"datacenter": {"name": "dc"}}}));
    }
}
