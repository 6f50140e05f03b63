//! The Application, Kustomization or HelmRelease that writes a manifest.

use serde_json::Value;

use super::injected::{ARGO_INSTANCE, INSTANCE, TRACKING_ID, Tool, argo_tracks_by_instance};
use super::kind::{GROUP, KIND};
use super::meta::{self, Id};
use super::write::{self, Via};
use crate::util::json::Lenient;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Writer {
    pub tool: Tool,
    /// Its namespace is empty if its manifest has none.
    pub id: Id,
    /// None for a way that we do not model, such as Argo CD's `Replace=true`.
    pub via: Option<Via>,
    pub link: Link,
}

/// What shows that it writes this manifest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Link {
    /// Its folder is not at hand, so only a namespace, a patch or a shared file does.
    Guessed,
    Folder,
    Chart,
}

impl Writer {
    pub fn describe(&self) -> String {
        let kind = match self.tool {
            Tool::ArgoCd => "Application",
            Tool::FluxKustomize => "Kustomization",
            Tool::FluxHelm | Tool::Helm | Tool::ApplySet => "HelmRelease",
        };
        format!("{kind} {}", self.id.name)
    }

    pub fn is_named_as(&self, other: &Self) -> bool {
        let namespaces = [&self.id.namespace, &other.id.namespace];
        self.id.name == other.id.name && (namespaces[0] == namespaces[1] || namespaces.iter().any(|own| own.is_empty()))
    }

    /// Whether an object from a cluster has its marks.
    pub fn wrote(&self, stored: &Value) -> bool {
        let Id { namespace, name } = &self.id;
        match self.flux_labels() {
            Some([own_name, own_namespace]) => {
                stored.label(own_name) == Some(name)
                    && (namespace.is_empty() || stored.label(own_namespace) == Some(namespace))
            }
            // An Application outside Argo CD's own namespace is known with its namespace. A label is cut off.
            None => argo_application(stored).is_some_and(|own| {
                [name.clone(), format!("{namespace}_{name}")]
                    .iter()
                    .any(|full| full == own || (own.len() >= 60 && full.starts_with(own)))
            }),
        }
    }

    /// Adds the labels and annotations by which its tool knows what it has deployed. They reach the pods of old operators.
    ///
    /// Argo CD's settings say which it uses, so `stored` has to tell. Between two manifests, any of them shows a renaming.
    pub fn mark(&self, manifest: &mut Value, id: &Id, stored: &Value) {
        let name = &self.id.name;
        let is_exported = write::came_from_a_cluster(stored);
        if let Some(labels) = self.flux_labels() {
            for (key, value) in
                labels.into_iter().zip([name, &self.id.namespace]).filter(|(_, value)| !value.is_empty())
            {
                meta::set(manifest, "labels", key, value);
            }
        } else if !is_exported || !self.wrote(stored) {
            if !is_exported || stored.annotation(TRACKING_ID).is_some() {
                meta::set(manifest, "annotations", TRACKING_ID, &format!("{name}:{GROUP}/{KIND}:{id}"));
            }
            let by_label =
                [(ARGO_INSTANCE, stored.label(ARGO_INSTANCE).is_some()), (INSTANCE, argo_tracks_by_instance(stored))];
            for (key, _) in by_label.into_iter().filter(|(_, is_used)| is_exported && *is_used) {
                meta::set(manifest, "labels", key, name);
            }
        }
    }

    fn flux_labels(&self) -> Option<[&'static str; 2]> {
        match self.tool {
            Tool::FluxHelm => Some(["helm.toolkit.fluxcd.io/name", "helm.toolkit.fluxcd.io/namespace"]),
            Tool::FluxKustomize => Some(["kustomize.toolkit.fluxcd.io/name", "kustomize.toolkit.fluxcd.io/namespace"]),
            Tool::ArgoCd | Tool::Helm | Tool::ApplySet => None,
        }
    }
}

fn argo_application(stored: &Value) -> Option<&str> {
    let tracked = stored.annotation(TRACKING_ID).and_then(|id| id.split(':').next());
    tracked.or(stored.label(ARGO_INSTANCE)).or(stored.label(INSTANCE).filter(|_| argo_tracks_by_instance(stored)))
}
