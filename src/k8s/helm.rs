//! What Helm's own write makes of an object.

use serde_json::{Value, json};

use super::injected::HELM_RELEASE;
use super::path::Path;
use super::write::{self, user_part};
use super::{diff, ownership};
use crate::util::json::Lenient;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HelmWrite {
    /// Helm 3, and Helm 4 for a release that Helm 3 installed.
    Patch,
    ServerSide,
}

/// Helm adds these to all that it writes, and takes over an object that has them.
pub fn mark_as_released(object: &mut Value, release: &str, namespace: &str) {
    let marks = json!({"metadata": {
        "labels": {"app.kubernetes.io/managed-by": "Helm"},
        "annotations": {HELM_RELEASE: release, "meta.helm.sh/release-namespace": namespace},
    }});
    overlay(object, &marks);
}

/// Whether Helm leaves the object in place once the chart no longer has it.
pub fn is_kept(stored: &Value) -> bool {
    stored.annotation("helm.sh/resource-policy") == Some("keep")
}

/// A manifest for what [`HelmWrite::Patch`] leaves. A field that goes is null in it.
///
/// For a custom resource Helm sends only what differs between two renderings, so an edit of the live object stays.
/// `earlier` are the renderings that the object may have been given: the release's, and any of an unfinished apply.
pub fn patched<'a>(stored: &Value, earlier: impl IntoIterator<Item = &'a Value>, rendered: &Value) -> Value {
    let mut result = user_part(stored);
    write::last_applied_path().set(&mut result, Value::Null);
    for earlier in earlier {
        overlay(&mut result, &diff::merge_patch(&user_part(earlier), &user_part(rendered)));
    }
    let mut manifest = rendered.clone();
    for path in ["metadata.labels", "metadata.annotations", "spec"].map(Path::of) {
        path.set(&mut manifest, path.get(&result).clone());
    }
    manifest
}

/// Applies a JSON merge patch, but keeps its nulls.
pub fn overlay(object: &mut Value, patch: &Value) {
    let (Value::Object(fields), Value::Object(changes)) = (&mut *object, patch) else {
        return object.clone_from(patch);
    };
    for (key, change) in changes {
        overlay(fields.entry(key).or_insert(Value::Null), change);
    }
}

/// The fields that the chart sets, and that `result` has otherwise. A default that the API server adds is no difference.
pub fn overridden(rendered: &Value, result: &Value) -> Vec<Path> {
    let edits = diff::edits(&user_part(rendered), &user_part(result)).into_iter();
    edits.filter(|edit| !contains(&edit.after, &edit.before)).map(|edit| edit.path).collect()
}

fn contains(whole: &Value, part: &Value) -> bool {
    match (whole, part) {
        (_, Value::Null) => true,
        (_, Value::Object(fields)) => fields.iter().all(|(key, field)| contains(&whole[key], field)),
        (Value::Array(all), Value::Array(items)) => {
            all.len() == items.len() && all.iter().zip(items).all(|(own, item)| contains(own, item))
        }
        _ => whole == part,
    }
}

/// The fields over which [`HelmWrite::ServerSide`] fails, each with the manager that has it.
pub fn conflicts<'a>(stored: &'a Value, rendered: &Value) -> Vec<(Path, &'a str)> {
    let mut found = Vec::new();
    let owned = ["metadata.labels", "metadata.annotations", "spec", "data", "binaryData"].map(Path::of);
    for path in owned.into_iter().flat_map(|path| leaves(path.clone(), path.get(rendered))) {
        let mut others = ownership::entries(stored).filter(|entry| !entry.is_helm() && !entry.is_ours());
        if path.get(stored) != path.get(rendered)
            && let Some(owner) = others.find(|entry| entry.owns(&path))
        {
            found.push((path, owner.manager()));
        }
    }
    found
}

/// A list is owned as a whole.
fn leaves(path: Path, value: &Value) -> Vec<Path> {
    match value {
        Value::Object(fields) => fields.iter().flat_map(|(key, field)| leaves(path.clone().key(key), field)).collect(),
        Value::Null => Vec::new(),
        _ => vec![path],
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_patch_leaves_what_the_two_renderings_agree_on() {
        let stored = json!({"spec": {"version": "1", "sysctls": ["by hand"], "cpuset": true}});
        let deployed = json!({"spec": {"version": "1", "sysctls": ["chart"], "cpuset": true}});
        let rendered = json!({"spec": {"version": "2", "sysctls": ["chart"]}});
        let result = patched(&stored, [&deployed], &rendered);
        assert_eq!(result["spec"], json!({"version": "2", "sysctls": ["by hand"], "cpuset": null}));
        assert_eq!(overridden(&rendered, &result), [Path::of("spec.sysctls")]);
    }

    #[test]
    fn what_an_unfinished_apply_wrote_is_taken_back_with_its_values() {
        let deployed = json!({"spec": {"version": "1"}});
        let unfinished = json!({"spec": {"version": "2"}});
        assert_eq!(patched(&unfinished, [&deployed, &unfinished], &deployed)["spec"], deployed["spec"]);
    }
}
