//! Changes that delete a cluster, or only seem to create one, though the manifests of both sides do not show it.

use super::changes::{Counterparts, Role};
use super::is_a_database;
use super::outcome::Manifests;
use super::side::GitOpsSide;
use crate::k8s::injected::Tool;
use crate::manifest::{Document, kustomization};
use crate::util::json::Lenient;

/// Why a cluster that a release made is made anew, if it is. `after` has what each changed release now makes.
pub(super) fn reinstalled<'m>(
    before: &Manifests,
    after: impl Iterator<Item = &'m Manifests> + Clone,
    desired: &[Document],
) -> Option<String> {
    before.documents.iter().filter(|old| is_a_database(old)).find_map(|old| {
        let writer = old.release()?;
        let successor = desired.iter().find(|new| new.may_be(old))?.release().filter(|new| new.tool == writer.tool);
        let holds_it = |new: &&Manifests| new.documents.iter().any(|new| new.may_be(old));
        let is_in_place = after.clone().filter(holds_it).any(|new| new.installation == before.installation);
        let is_kept = old.value.annotation("helm.sh/resource-policy") == Some("keep");
        let (kind, name) = (old.kind(), old.name());
        match (writer.tool, successor) {
            (Tool::FluxHelm, Some(new)) if is_in_place && new.is_named_as(writer) => None,
            (Tool::FluxHelm, _) if !is_kept => {
                Some(format!("is no longer the same Helm release, so Flux uninstalls it, which deletes {kind} {name}"))
            }
            (Tool::ArgoCd, Some(_)) if !is_in_place => {
                Some(format!("has another destination, so {kind} {name} is made anew there"))
            }
            _ => None,
        }
    })
}

/// What has let go of an object whose file is still in the input.
pub(super) fn dropped_by<'a>(pair: &Counterparts<'a>) -> Option<&'a str> {
    let (before, after) = (&pair.old.as_ref()?.object.route, &pair.new.as_ref()?.object.route);
    let outermost = before.first().filter(|hop| hop.folder.is_some())?;
    let was_on_the_way =
        |label: &String| before.iter().any(|hop| hop.label == *label || hop.kustomizations.contains(label));
    after
        .first()
        .is_none_or(|hop| hop.label != outermost.label && was_on_the_way(&hop.label))
        .then_some(&outermost.label)
}

/// What now writes an object to another Kubernetes cluster.
pub(super) fn redirected_by<'a>(pair: &Counterparts<'a>) -> Option<&'a str> {
    let (before, after) = (pair.old.as_ref()?.object.route.last()?, pair.new.as_ref()?.object.route.last()?);
    (before.label == after.label && before.destination != after.destination).then_some(&after.label)
}

/// The Kustomization that hands an object over, and deletes it unless its successor has written it first.
pub(super) fn pruned_by<'a>(pair: &Counterparts<'a>) -> Option<&'a str> {
    const SWITCH: &str = "kustomize.toolkit.fluxcd.io/prune";
    let (old, new) = (pair.old.as_ref()?.object, pair.new.as_ref()?.object);
    let (before, after) = (old.route.last()?, new.route.last()?);
    let is_kept = [old.document.value.label(SWITCH), old.document.value.annotation(SWITCH)].contains(&Some("disabled"));
    let has_a_successor = before.label != after.label && new.document.writer.is_some();
    (before.prunes && before.folder.is_some() && has_a_successor && !is_kept).then_some(&before.label)
}

/// Where the earlier revision had a release that seems new, if it has moved from there or now builds on that.
pub(super) fn former_file(pair: &Counterparts, then: &GitOpsSide) -> Option<String> {
    let new = pair.new.as_ref().filter(|new| new.role == Role::Release && pair.old.is_none())?;
    let (document, now) = (&new.object.document, &new.side.tree);
    let candidates = then.tree.is_a_revision().then(|| then.tree.objects_of_kind(document.kind()))?;
    let bases =
        now.file_of(document).filter(|file| kustomization::is_named(file)).map(|file| kustomization::reach(&file));
    let is_its_origin = |old: &&Document| {
        let still_there = then.tree.file_of(old).and_then(|file| now.find(&then.tree.relative(&file)).ok());
        let holds_it = |file: &_| now.objects_in(file).is_ok_and(|objects| objects.iter().any(|own| own.may_be(old)));
        let is_compared = then.objects.iter().any(|other| other.document.may_be(old));
        old.may_be(document)
            && !is_compared
            && still_there
                .is_none_or(|file| !holds_it(&file) || bases.as_ref().is_some_and(|bases| bases.contains(&file)))
    };
    candidates.iter().find(is_its_origin).map(|old| old.location().file.to_string())
}
