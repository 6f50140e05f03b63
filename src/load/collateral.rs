//! What a chart's other objects do to a cluster whose own manifest may not change at all.

use serde_json::Value;

use super::configuration::Configuration;
use super::{LoadError, unplannable};
use crate::k8s::helm::is_kept;
use crate::k8s::inventory::Inventory;
use crate::k8s::kind::{KIND, Kind};
use crate::manifest::Document;
use crate::manifest::gitops::is_the_clusters_definition;
use crate::observe;
use crate::operator::references::{Reliance, read_by_pods};
use crate::util::json::Lenient;

/// `current` was rendered, and what `desired` lacks of it is deleted.
pub fn refuse(current: &[&Document], desired: &[&Document], configuration: &Configuration) -> Result<(), LoadError> {
    if current.is_empty() {
        return Ok(());
    }
    let clusters = || desired.iter().filter(|object| object.kind() == KIND);
    let is_dropped = |old: &&&Document| !is_kept(&old.value) && !desired.iter().any(|new| new.may_be(old));
    for old in current.iter().filter(is_dropped) {
        if let Some(cluster) = clusters().find(|cluster| cannot_outlive(cluster, old)) {
            return Err(LoadError::Usage(format!(
                "the {} {} is no longer rendered, and deleting it deletes the ScyllaCluster {}; keep it, or first give it the annotation helm.sh/resource-policy: keep",
                old.kind(),
                old.name(),
                cluster.name()
            )));
        }
        if let Some(cluster) = clusters().find(|cluster| relies_on(cluster, old)) {
            let why = format!("is no longer rendered and would be deleted, but the pods of {} use it", cluster.name());
            unplannable::refuse_unplanned(old, &why, configuration)?;
        }
    }
    for new in desired {
        let Some(images) = operator_images(&new.value) else { continue };
        if current.iter().any(|old| old.may_be(new) && operator_images(&old.value).is_some_and(|old| old != images)) {
            let why = "gets another image, and a new operator restarts every cluster; plan that with --to-operator-version, and run `kubectl scylla hold -A` first";
            unplannable::refuse_unplanned(new, why, configuration)?;
        }
    }
    Ok(())
}

fn cannot_outlive(cluster: &Document, object: &Document) -> bool {
    match Kind::of(&object.value) {
        Some(Kind::Namespace) => cluster.namespace().is_none_or(|own| own == object.name()),
        _ => is_the_clusters_definition(object),
    }
}

fn relies_on(cluster: &Document, object: &Document) -> bool {
    let is_beside_it = cluster.namespace().zip(object.namespace()).is_none_or(|(own, other)| own == other);
    let references = read_by_pods(cluster.name(), &cluster.value["spec"]);
    let reliance = Kind::of(&object.value).and_then(|kind| references.get(&(kind, object.name().to_owned())));
    is_beside_it && reliance.is_some_and(|reliance| *reliance >= Reliance::Meant)
}

/// The operator's own, and the one that it puts in pods. None for any other object than its Deployment.
fn operator_images(object: &Value) -> Option<(String, Option<String>)> {
    let mut alone = Inventory::default();
    alone.insert(Kind::of(object).filter(|kind| *kind == Kind::Deployment)?, "", object.clone());
    Some((observe::operator_container(&alone)?["image"].text().to_owned(), observe::sidecar_image(&alone)))
}
