//! Restarts for what a deployment tool notes on the object.

use super::needs::nothing_more;
use super::shared::restart_causes::{is_bookkeeping, sole_causes};
use super::{Check, Context};
use crate::k8s::path::Path;
use crate::k8s::write::{self, Recorder};
use crate::model::finding::{Finding, FindingKind, Severity};
use crate::util::words;

pub const CLIENT_SIDE_APPLY: FindingKind = FindingKind {
    id: "client-side-apply",
    severity: Severity::Warning,
    meaning: "Pods inherit the ScyllaCluster's metadata, so kubectl's last-applied annotation or a chart's version label turns any edit into a restart of every pod.",
    advice: "Set spec.podMetadata.annotations (or labels) to a fixed, non-empty map, or always apply server-side. Once the object has the annotation, that takes a --field-manager other than kubectl.",
};

pub const CHECK: Check = Check { defines: &[CLIENT_SIDE_APPLY], needs: nothing_more, run: &[bookkeeping] };

/// The way in which the object is written restarts pods, whatever the edit is.
fn bookkeeping(context: &Context) -> Vec<Finding> {
    const PIN_ANNOTATIONS: &str = "Set spec.podMetadata.annotations to a fixed, non-empty map, so that pods stop inheriting annotations; \
        or always apply server-side, with a --field-manager other than kubectl. Until then, `kubectl scylla apply --safe` avoids the restarts.";
    const PIN_LABELS: &str = "Set spec.podMetadata.labels to the labels that pods should have, so that they stop inheriting the chart's. \
        Until then, `kubectl scylla apply --safe` avoids the restarts.";
    let (causes, pods) = sole_causes(context, is_bookkeeping, |_| false);
    let finding = causes.first().map(|first| {
        let what = match first.path == write::last_applied_path() {
            true if context.input.recorder == Some(Recorder::ApiServer) => "Under the field manager `kubectl`, even a server-side apply rewrites the last-applied annotation, which pods inherit".to_owned(),
            true => "A client-side apply rewrites the last-applied annotation, which pods inherit".to_owned(),
            false => format!("Pods inherit {}, which changes with each release of a chart or app", first.path),
        };
        let remedy = if first.path.starts_with(&Path::of("metadata.labels")) { PIN_LABELS } else { PIN_ANNOTATIONS };
        Finding::new(
            CLIENT_SIDE_APPLY,
            format!("{what}. That alone restarts {}.", words::count(pods, "pod")),
            remedy,
        )
        .at(first.path.clone())
    });
    let input = context.input;
    let pods_inherit_it =
        input.desired_templates.iter().any(|template| template.metadata.annotations.contains_key(write::LAST_APPLIED));
    let hides_a_restart = context.is_direct()
        && input.recorder.is_some()
        && pods_inherit_it
        && !context.moves_nodes()
        && input.before.exists
        && write::came_from_a_cluster(&input.manifest.value)
        && input.stored.as_ref().is_some_and(write::came_from_a_cluster);
    let export = hides_a_restart.then(|| {
        let message = "The manifest is an export from a cluster, and was planned without what the server filled in. \
            A client-side apply of it as it is records all of that in the last-applied annotation, and restarts every pod.";
        Finding::new(CLIENT_SIDE_APPLY, message, "Apply the original manifest, or apply server-side.")
    });
    finding.into_iter().chain(export).collect()
}
