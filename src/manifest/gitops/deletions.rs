//! Changes that delete a cluster, or only seem to create one, though the manifests of both sides do not show it.

use super::changes::{Counterparts, Role};
use super::outcome::Manifests;
use super::pruning::Lineage;
use super::side::GitOpsSide;
use super::{argo, is_a_database};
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

/// Why a cluster may be deleted as it passes from this pair to another, as from a manifest to a chart.
pub(super) fn handed_over(
    pair: &Counterparts,
    [before, after]: &[Manifests; 2],
    changed: &[(&Counterparts, [Manifests; 2])],
    desired: &[Document],
    side: &GitOpsSide,
) -> Option<String> {
    let has_left = |old: &&Document| is_a_database(old) && !after.documents.iter().any(|new| new.may_be(old));
    before.documents.iter().filter(has_left).find_map(|old| {
        let new = desired.iter().find(|new| new.may_be(old))?;
        let maker = changed.iter().find(|(_, [_, made])| made.documents.iter().any(|own| own.may_be(old)));
        let maker = maker.and_then(|(other, _)| other.new.as_ref());
        let lineage = maker.map_or_else(|| Lineage::alone(new), |maker| Lineage::of_cluster(new, maker));
        let subject = pair.old.as_ref()?;
        let why = Lineage::of_cluster(old, subject).is_broken_by(Some(&lineage), side)?;
        Some(if subject.role == Role::Release {
            format!("makes {} {}. That {why}", old.kind(), old.name())
        } else {
            why
        })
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
    let (before, after) = (&pair.old.as_ref()?.object.route, &pair.new.as_ref()?.object.route);
    let the_same = before.iter().rev().zip(after.iter().rev()).take_while(|(old, new)| old.label == new.label);
    the_same.filter(|(old, new)| old.destination != new.destination).map(|(_, new)| new.label.as_str()).next()
}

/// Why its tool deletes a cluster and creates it again whenever it syncs.
pub(super) fn recreated(cluster: &Document) -> Option<&'static str> {
    let (writer, object) = (cluster.writer.as_deref()?, &cluster.value);
    let is_argos = writer.tool == Tool::ArgoCd;
    let is_a_hook = match object.annotation("argocd.argoproj.io/hook").filter(|_| is_argos) {
        Some(phases) => phases != "Skip",
        None => (is_argos || writer.tool == Tool::FluxHelm) && object.annotation("helm.sh/hook").is_some(),
    };
    let is_forced = is_argos && writer.via.is_none() && argo::has_option(object, "Force=true");
    is_a_hook.then_some("is a hook").or(is_forced.then_some("has Force=true and Replace=true"))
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
