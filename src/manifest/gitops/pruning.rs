//! What Flux and Argo CD delete when a deployer goes or lets go of an object, though the cluster stays in the manifests.

use std::iter;

use super::changes::{Counterparts, Role, Subject};
use super::release::is_application;
use super::side::{Deployed, GitOpsSide};
use super::{argo, is_a_deployer, is_flux_kustomization};
use crate::k8s::helm;
use crate::k8s::kind::{GROUP, Kind};
use crate::manifest::Document;
use crate::util::json::Lenient;

/// An object, and then each deployer above it.
pub(super) struct Lineage<'a>(Vec<&'a Document>);

impl<'a> Lineage<'a> {
    pub fn alone(object: &'a Document) -> Self {
        Self(vec![object])
    }

    pub fn of(object: &'a Deployed) -> Self {
        // One whose folder is not at hand is only a guess.
        let hops = object.route.iter().rev().take_while(|hop| hop.folder.is_some());
        let deployers = hops.map(|hop| &hop.deployer).filter(|own| is_a_deployer(own));
        Self(iter::once(&object.document).chain(deployers).collect())
    }

    /// Of a cluster that `subject` is, or makes.
    pub fn of_cluster(cluster: &'a Document, subject: &Subject<'a>) -> Self {
        let made = (subject.role == Role::Release).then_some(cluster);
        Self(made.into_iter().chain(Self::of(subject.object).0).collect())
    }

    /// For an input that may well leave out the deployers above those that it has.
    pub fn no_longer_than(mut self, other: &Self) -> Self {
        self.0.truncate(other.0.len());
        self
    }

    /// Why the object may be deleted on the way to `after`: nothing makes a successor write it first.
    pub fn is_broken_by(&self, after: Option<&Self>, desired: &GitOpsSide) -> Option<String> {
        if is_a_deployer(self.0[0]) && !cascades(self.0[0]) {
            return None;
        }
        for (depth, (object, deployer)) in self.0.iter().zip(&self.0[1..]).enumerate() {
            let successor = after.and_then(|after| after.0.get(depth + 1));
            if successor.is_some_and(|own| own.may_be(deployer)) {
                // It keeps the object, unless it is deleted itself.
                cure_for_deletion(deployer, object)?;
                continue;
            }
            let cure = match desired.objects.iter().find(|own| own.document.may_be(deployer)) {
                Some(now) => [deployer, &now.document]
                    .into_iter()
                    .find_map(|own| cure_for_pruning(own, object, successor.is_some()))?,
                None => cure_for_deletion(deployer, object)?,
            };
            let through = if depth == 0 { String::new() } else { format!("goes with {}, and that ", title(object)) };
            return Some(format!(
                "{through}leaves {}, which may delete it; first {cure}, in a change of its own",
                title(deployer)
            ));
        }
        None
    }
}

/// Whether deleting it deletes what it has deployed.
fn cascades(deployer: &Document) -> bool {
    let spec = &deployer.value["spec"];
    if is_flux_kustomization(deployer) {
        let policy = spec["deletionPolicy"].as_str().filter(|policy| *policy != "MirrorPrune");
        return policy.map_or(spec["prune"] == true, |policy| policy != "Orphan");
    }
    let mut finalizers = deployer.value["metadata"]["finalizers"].items().iter();
    !is_application(deployer) || finalizers.any(|own| own.text().starts_with("resources-finalizer.argocd.argoproj.io"))
}

/// What would keep `object` when `deployer` is deleted. None if it stays anyway.
fn cure_for_deletion(deployer: &Document, object: &Document) -> Option<&'static str> {
    if !cascades(deployer) {
        None
    } else if is_flux_kustomization(deployer) && !is_spared_by_flux(object) {
        let has_a_policy = deployer.value["spec"]["deletionPolicy"].as_str().is_some_and(|own| own != "MirrorPrune");
        Some(if has_a_policy { "set its `deletionPolicy` to Orphan" } else { "turn off its `prune`" })
    } else {
        let stays = argo::has_option(&object.value, "Delete=false")
            || helm::is_kept(&object.value)
            || Kind::of(&object.value) == Some(Kind::CustomResourceDefinition);
        (is_application(deployer) && !stays).then_some("remove its finalizer")
    }
}

/// What would keep `object` when `deployer` no longer has it. None if it stays anyway.
fn cure_for_pruning(deployer: &Document, object: &Document, has_a_successor: bool) -> Option<&'static str> {
    let spec = &deployer.value["spec"];
    if is_flux_kustomization(deployer) {
        (spec["prune"] == true && !is_spared_by_flux(object)).then_some("turn off its `prune`")
    } else if !is_application(deployer) || argo::has_option(&object.value, "Prune=false") {
        None
    } else if has_a_successor {
        (spec["syncPolicy"]["automated"]["prune"] == true).then_some("turn off its `prune`")
    } else {
        // Whoever syncs by hand is asked to prune it.
        Some("give it the sync option Prune=false")
    }
}

fn is_spared_by_flux(object: &Document) -> bool {
    const SWITCH: &str = "kustomize.toolkit.fluxcd.io/prune";
    [object.value.label(SWITCH), object.value.annotation(SWITCH)].contains(&Some("disabled"))
}

fn title(object: &Document) -> String {
    format!("{} {}", object.kind(), object.name())
}

/// Deleting it deletes every cluster.
pub fn is_the_clusters_definition(object: &Document) -> bool {
    let is_its_name = |kind: &Kind| object.name() == format!("{}.{GROUP}", kind.plural());
    Kind::of(&object.value) == Some(Kind::CustomResourceDefinition)
        && [Kind::ScyllaCluster, Kind::ScyllaDBDatacenter].iter().any(is_its_name)
}

/// A Namespace or CRD in a manifest, which may take clusters along. Those of a chart or a command have a check of their own.
pub fn is_a_foundation(object: &Document) -> bool {
    (Kind::of(&object.value) == Some(Kind::Namespace) || is_the_clusters_definition(object))
        && !object.is_rendered()
        && !crate::k8s::write::came_from_a_cluster(&object.value)
}

/// The namespaces that a cluster or a release is in, or deploys to.
pub(super) fn homes(object: &Document) -> impl Iterator<Item = &str> {
    let spec = &object.value["spec"];
    let targets = [&spec["targetNamespace"], &spec["storageNamespace"], &spec["destination"]["namespace"]];
    object.namespace().into_iter().chain(targets.into_iter().filter_map(|own| own.as_str()))
}

/// Each Namespace and CRD that may be deleted under a cluster or release of `pairs`, and why.
pub(super) fn lost_foundations<'a>(
    current: &'a GitOpsSide,
    desired: &GitOpsSide,
    pairs: &[Counterparts],
) -> Vec<(&'a Document, String)> {
    let why_lost = |old: &Deployed| {
        let (document, before) = (&old.document, Lineage::of(old));
        let successors: Vec<_> = desired.objects.iter().filter(|new| new.document.may_be(document)).collect();
        if !successors.is_empty() {
            let mut causes = successors.iter().map(|new| before.is_broken_by(Some(&Lineage::of(new)), desired));
            causes.try_fold(None, |_, cause| cause.map(Some)).flatten()
        } else if before.0.len() > 1 {
            before.is_broken_by(None, desired)
        } else {
            let is_spared = is_spared_by_flux(document) || argo::has_option(&document.value, "Prune=false");
            (!is_spared).then(|| "is no longer in the input, and may be pruned".to_owned())
        }
    };
    let staying = || pairs.iter().filter_map(|pair| pair.new.as_ref()).filter(|new| new.role != Role::BlindSpot);
    let lost = |old: &'a Deployed| {
        let rests_on_it = |new: &&Document| {
            let chosen = desired.namespace.as_deref().filter(|_| new.namespace().is_none());
            is_the_clusters_definition(&old.document) || homes(new).chain(chosen).any(|own| own == old.document.name())
        };
        let victim = staying().map(|new| &new.object.document).find(rests_on_it)?;
        Some((&old.document, format!("would take {} along. It {}", title(victim), why_lost(old)?)))
    };
    current.objects.iter().filter(|old| is_a_foundation(&old.document)).filter_map(lost).collect()
}
