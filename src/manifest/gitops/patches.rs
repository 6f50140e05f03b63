//! kustomize patches, and which objects each may hit.

use regex::bytes::RegexBuilder;
use serde_json::Value;

use super::{is_of_argo, is_of_flux, release};
use crate::k8s::kind::{GROUP, KIND};
use crate::manifest::Document;
use crate::util::json::Lenient;

const PATCH_LISTS: [&str; 3] = ["patches", "patchesJson6902", "patchesStrategicMerge"];

/// The patches that it applies to the repository's files. Those of a HelmRelease reach only its own chart.
pub(super) fn patches_of(document: &Document) -> Vec<&Value> {
    if (is_of_flux(document) || is_of_argo(document)) && !release::is_helm_release(document) {
        patches_in(&document.value["spec"])
    } else {
        Vec::new()
    }
}

/// The patches at any depth.
pub(super) fn patches_in(value: &Value) -> Vec<&Value> {
    let mut patches: Vec<_> = PATCH_LISTS.iter().flat_map(|key| value[key].items()).collect();
    let fields = value.as_object().into_iter().flatten().map(|(_, field)| field);
    patches.extend(fields.chain(value.items()).flat_map(patches_in));
    patches
}

/// Whether the patch alone shows that it is meant for a ScyllaCluster.
pub(super) fn names_a_cluster(patch: &Value) -> bool {
    let text = patch.to_string();
    let group = patch["target"]["group"].text();
    let kind = patch["target"]["kind"].text();
    let has_a_type = !group.is_empty() || !kind.is_empty();
    let fits_the_type = matches(group, GROUP) && matches(kind, KIND);
    text.contains(KIND) || (fits_the_type && (has_a_type || text.contains("/spec/datacenter/")))
}

/// Whether it may change this object. A patch with no target names its object in its own text.
pub(super) fn may_hit(patch: &Value, object: &Document) -> bool {
    if patch["target"].is_object() {
        return selects(&patch["target"], object);
    }
    let text = patch.to_string();
    text.contains(object.kind()) && text.contains(object.name())
}

/// Each part of a target that is left out selects everything, and so does the kind.
fn selects(target: &Value, object: &Document) -> bool {
    let (group, version) = object.api_version().rsplit_once('/').unwrap_or(("", object.api_version()));
    let metadata = &object.value["metadata"];
    target.is_object()
        && matches(target["group"].text(), group)
        && matches(target["version"].text(), version)
        && matches(target["kind"].text(), object.kind())
        && matches(target["name"].text(), object.name())
        && object.namespace().is_none_or(|namespace| matches(target["namespace"].text(), namespace))
        && may_select(target["labelSelector"].text(), &metadata["labels"])
        && may_select(target["annotationSelector"].text(), &metadata["annotations"])
}

/// A regular expression for the whole text. One that cannot be read, such as a template, may match.
fn matches(pattern: &str, text: &str) -> bool {
    if pattern.is_empty() || pattern.contains("{{") || pattern.contains("${") {
        return true;
    }
    match RegexBuilder::new(&format!("^(?:{pattern})$")).unicode(false).build() {
        Ok(regex) => regex.is_match(text.as_bytes()),
        Err(_) => true,
    }
}

/// False only where a `key=value`, `key in (…)` or `key` of the selector rules these labels out.
fn may_select(selector: &str, labels: &Value) -> bool {
    if selector.contains('{') {
        return true;
    }
    // What follows the first set cannot be split at commas, and is taken to hold.
    let before_any_set = selector.split('(').next().unwrap_or_default();
    before_any_set.split(',').map(str::trim).all(|term| {
        if term.is_empty() || term.contains(['!', '<', '>']) || term.ends_with(" notin") {
            return true;
        }
        match term.split_once('=') {
            Some((key, value)) => labels[key.trim()] == value.trim_start_matches('=').trim(),
            None => !labels[term.trim_end_matches(" in").trim()].is_null(),
        }
    })
}
