//! The labels and annotations that a deployment tool adds to a manifest on its way to the cluster.
//!
//! The tool writes them as if they stood in the manifest, so neither the managed fields nor the last-applied annotation
//! tell them from the user's. They are known by their keys.

use serde_json::{Value, json};

use super::labels::MANAGED_BY;
use super::ownership;
use super::path::Path;
use super::write::Via;
use crate::util::json::Lenient;
use crate::util::words;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tool {
    ArgoCd,
    FluxHelm,
    FluxKustomize,
    Helm,
    /// `kubectl apply --prune --applyset`
    ApplySet,
}

pub(super) const TRACKING_ID: &str = "argocd.argoproj.io/tracking-id";
/// What Argo CD's own chart has it track by.
pub(super) const ARGO_INSTANCE: &str = "argocd.argoproj.io/instance";
pub(super) const INSTANCE: &str = "app.kubernetes.io/instance";
pub const HELM_RELEASE: &str = "meta.helm.sh/release-name";

/// Flux's helm-controller adds Helm's keys too, so it comes before Helm.
const KEYS: [(Tool, &str, &str); 11] = [
    (Tool::ArgoCd, "annotations", TRACKING_ID),
    (Tool::ArgoCd, "annotations", "argocd.argoproj.io/installation-id"),
    (Tool::ArgoCd, "labels", ARGO_INSTANCE),
    (Tool::ArgoCd, "labels", "applications.argoproj.io/app-name"),
    (Tool::FluxHelm, "labels", "helm.toolkit.fluxcd.io/name"),
    (Tool::FluxHelm, "labels", "helm.toolkit.fluxcd.io/namespace"),
    (Tool::FluxKustomize, "labels", "kustomize.toolkit.fluxcd.io/name"),
    (Tool::FluxKustomize, "labels", "kustomize.toolkit.fluxcd.io/namespace"),
    (Tool::Helm, "annotations", HELM_RELEASE),
    (Tool::Helm, "annotations", "meta.helm.sh/release-namespace"),
    (Tool::ApplySet, "labels", "applyset.kubernetes.io/part-of"),
];

impl Tool {
    /// The tool whose keys this object or manifest has.
    pub fn of(object: &Value) -> Option<Self> {
        KEYS.iter().find(|(_, map, key)| object["metadata"][map][key].is_string()).map(|(tool, ..)| *tool)
    }

    fn name(self) -> &'static str {
        match self {
            Self::ArgoCd => "Argo CD",
            Self::FluxHelm | Self::FluxKustomize => "Flux",
            Self::Helm => "Helm",
            Self::ApplySet => "kubectl",
        }
    }
}

/// One label or annotation that the tool's next write has, and the manifest does not.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Injected {
    tool: Tool,
    /// `metadata.labels` or `metadata.annotations`
    map: Path,
    key: &'static str,
    value: Value,
}

impl Injected {
    pub fn is_in(&self, object: &Value) -> bool {
        self.map.get(object)[self.key] == self.value
    }

    pub fn add_to(&self, object: &mut Value) {
        // A template that renders no labels leaves `labels:` with no value.
        if self.map.get(object).is_null() {
            self.map.set(object, json!({}));
        }
        self.map.clone().key(self.key).set(object, self.value.clone());
    }
}

/// What the tool that wrote `stored` would add to `manifest`.
pub fn find(stored: &Value, manifest: &Value, via: Via) -> Vec<Injected> {
    let at = |tool, map: &str, key: &'static str| {
        let map = Path::of("metadata").key(map);
        Injected { tool, value: map.get(stored)[key].clone(), map, key }
    };
    let mut found: Vec<_> = KEYS.iter().map(|(tool, map, key)| at(*tool, map, key)).collect();
    found.retain(|injected| injected.map.get(manifest)[injected.key].is_null());

    // Charts set these two labels as well, and the tool writes its own value over the chart's.
    let is_renamed = manifest.annotation(TRACKING_ID).is_some_and(|own| Some(own) != stored.annotation(TRACKING_ID));
    if argo_tracks_by_instance(stored) && !is_renamed {
        found.push(at(Tool::ArgoCd, "labels", INSTANCE));
    }
    if via == Via::Helm || (stored.annotation(HELM_RELEASE).is_some() && stored.label(MANAGED_BY) == Some("Helm")) {
        found.push(at(Tool::Helm, "labels", MANAGED_BY));
    }
    found.retain(|injected| !injected.value.is_null() && !injected.is_in(manifest));
    found
}

/// Says whose write is planned, since the same manifest from other hands would remove these keys.
pub fn note(stored: &Value, manifest: &Value, via: Via) -> Option<String> {
    // For Helm, the way of writing says it already.
    let found: Vec<_> =
        find(stored, manifest, via).into_iter().filter(|injected| injected.tool != Tool::Helm).collect();
    let tool = found.first()?.tool.name();
    let keys = words::list(found.iter().map(|injected| injected.key));
    Some(format!("{tool} writes this manifest, and goes on setting {keys} as on the current object."))
}

/// Argo CD tracks by a label, by an annotation, or by both. Its settings say which, so this goes by what it wrote.
pub(super) fn argo_tracks_by_instance(stored: &Value) -> bool {
    /// A label's value is cut off there.
    const LONGEST: usize = 63;
    let Some(instance) = stored.label(INSTANCE) else { return false };
    if stored.label(ARGO_INSTANCE).is_some() {
        return false;
    }
    match stored.annotation(TRACKING_ID).and_then(|id| id.split_once(':')) {
        Some((application, _)) => {
            application == instance || (application.len() > LONGEST && application.starts_with(instance))
        }
        None => {
            let label = Path::of("metadata.labels").key(INSTANCE);
            ownership::entries(stored).any(|entry| entry.is_argo() && entry.owns(&label))
        }
    }
}
