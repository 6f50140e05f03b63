//! Restarts that the operator makes and no node needs.

use std::collections::BTreeSet;

use serde_json::Value;

use super::Context;
use crate::engine::adoption;
use crate::engine::route::{Outcome, StepKind};
use crate::finding::{Finding, FindingId};
use crate::object::path::Path;
use crate::object::write::{self, Recorder};
use crate::operator::release::Behaviour;
use crate::operator::template::Input;
use crate::plan::changes::{Change, Class};
use crate::words;

fn is_bookkeeping(change: &Change) -> bool {
    change.path.starts_with(&Path::of("metadata")) && change.path.last_key().is_some_and(adoption::is_bookkeeping)
}

/// The changes that pass `test` and restart a pod for which every other change passes `is_excusable`, and how many such pods.
fn sole_causes<'a>(
    context: &'a Context,
    test: impl Fn(&Change) -> bool,
    is_excusable: impl Fn(&Change) -> bool,
) -> (Vec<&'a Change>, usize) {
    let mut pods: BTreeSet<_> =
        context.route.steps_of(StepKind::Restart).filter_map(|step| step.pod.as_ref()).collect();
    for pod in
        context.changes.iter().filter(|change| !test(change) && !is_excusable(change)).flat_map(|change| &change.pods)
    {
        pods.remove(pod);
    }
    let causes: Vec<_> = context
        .changes
        .iter()
        .filter(|change| test(change) && change.pods.iter().any(|pod| pods.contains(pod)))
        .collect();
    let restarted: BTreeSet<_> =
        causes.iter().flat_map(|change| &change.pods).filter(|pod| pods.contains(pod)).collect();
    (causes, restarted.len())
}

pub fn redundant(context: &Context) -> Vec<Finding> {
    let is_needless = |change: &Change| {
        change.class == Class::BootstrapOnly
            || change.is_respelled_quantity()
            || (is_bookkeeping(change) && change.path != write::last_applied_path())
    };
    let (causes, pods) = sole_causes(context, is_needless, is_bookkeeping);
    let Some(first) = causes.first() else { return Vec::new() };
    let message = format!(
        "The operator restarts {} for {}, which no running node needs.",
        words::count(pods, "pod"),
        words::list(causes.iter().map(|change| &change.path))
    );
    let remedy = match context.safe.outcome {
        _ if causes.iter().any(|change| change.is_respelled_quantity()) => "Keep the old notation.",
        Outcome::Completes => "Use `kubectl scylla apply --safe`, which adopts the running pods instead.",
        _ => "Make this change on its own with `kubectl scylla apply --safe`, which adopts the running pods instead.",
    };
    vec![Finding::new(FindingId::RedundantRollout, message, remedy).at(first.path.clone())]
}

/// The way in which the object is written restarts pods, whatever the edit is.
pub fn bookkeeping(context: &Context) -> Vec<Finding> {
    const PIN_ANNOTATIONS: &str = "Set spec.podMetadata.annotations to a fixed, non-empty map, so that pods stop inheriting annotations; \
        or always apply server-side, with a --field-manager other than kubectl. Until then, `kubectl scylla apply --safe` avoids the restarts.";
    const PIN_LABELS: &str = "Set spec.podMetadata.labels to the labels that pods should have, so that they stop inheriting the chart's. \
        Until then, `kubectl scylla apply --safe` avoids the restarts.";
    let (causes, pods) = sole_causes(context, is_bookkeeping, |_| false);
    let finding = causes.first().map(|first| {
        let what = match first.path == write::last_applied_path() {
            true if context.subject.recorder == Some(Recorder::ApiServer) => "Under the field manager `kubectl`, even a server-side apply rewrites the last-applied annotation, which pods inherit".to_owned(),
            true => "A client-side apply rewrites the last-applied annotation, which pods inherit".to_owned(),
            false => format!("Pods inherit {}, which changes with each release of a chart or app", first.path),
        };
        let remedy = if first.path.starts_with(&Path::of("metadata.labels")) { PIN_LABELS } else { PIN_ANNOTATIONS };
        Finding::new(
            FindingId::ClientSideApply,
            format!("{what}. That alone restarts {}.", words::count(pods, "pod")),
            remedy,
        )
        .at(first.path.clone())
    });
    let subject = context.subject;
    let pods_inherit_it =
        subject.coming.iter().any(|template| template.metadata.annotations.contains_key(write::LAST_APPLIED));
    let hides_a_restart = context.is_direct()
        && subject.recorder.is_some()
        && pods_inherit_it
        && !context.moves_nodes()
        && subject.before.exists
        && write::came_from_a_cluster(&subject.manifest.value)
        && write::came_from_a_cluster(&subject.stored);
    let export = hides_a_restart.then(|| {
        let message = "The manifest is an export from a cluster, and was planned without what the server filled in. \
            A client-side apply of it as it is records all of that in the last-applied annotation, and restarts every pod.";
        Finding::new(FindingId::ClientSideApply, message, "Apply the original manifest, or apply server-side.")
    });
    finding.into_iter().chain(export).collect()
}

pub fn repeated(context: &Context) -> Vec<Finding> {
    let (old, new) = (context.before().required.first(), context.subject.coming.first());
    // The other settings are in the managed ConfigMap alone.
    let ports = |alternator: &Value| (alternator.is_null(), alternator["alternator_port"].clone());
    let changes_config =
        old.zip(new).is_some_and(|(old, new)| ports(old.get(Input::Alternator)) != ports(new.get(Input::Alternator)));
    let first = context.route.steps_of(StepKind::Restart).find_map(|step| step.rack.as_ref());
    let may_repeat = changes_config && context.is_direct() && context.release().does(Behaviour::ManagesConfig);
    let finding = |rack| {
        let message = format!(
            "Alternator's settings reach the pod template in two parts, so rack {rack} may be restarted twice."
        );
        Finding::new(FindingId::RepeatedRollout, message, FindingId::RepeatedRollout.advice())
            .at(Path::of("spec.alternator"))
    };
    first.filter(|_| may_repeat).map(finding).into_iter().collect()
}
