//! Which carriers lead to a cluster, told from the files alone.

use std::collections::BTreeSet;
use std::path::PathBuf;

use serde_json::Value;

use super::Delivery;
use crate::manifest::gitops::carrier::Carrier;
use crate::manifest::gitops::ingredients::Ingredients;
use crate::manifest::gitops::overlay::Overlay;
use crate::manifest::gitops::patches::{names_a_cluster, patches_in};
use crate::manifest::gitops::release::{is_release, shows_scylla};
use crate::manifest::gitops::side::Deployed;
use crate::manifest::gitops::{is_a_database, is_a_deployer, pruning, tree};
use crate::manifest::kustomization;
use crate::util::json::Lenient;

/// All that a carrier deploys, at any remove, as the files have it.
#[derive(Default)]
struct Reached {
    files: BTreeSet<PathBuf>,
    parts: BTreeSet<PathBuf>,
    objects: Vec<Deployed>,
    /// A patch, or a file that is no manifest, has signs of a cluster.
    has_signs: bool,
}

impl Delivery {
    /// The carriers that no other deploys. It notes on the way what they want.
    pub(super) fn roots(&mut self) -> Vec<Carrier> {
        let side = &self.side;
        let named = side.objects.iter().flat_map(|object| Carrier::all_of(object, side));
        let mut unbuilt = side.tree.unbuilt_kustomizations();
        unbuilt.retain(|file| kustomization::read(file)["kind"] != "Component");
        let all = named.chain(unbuilt.iter().map(|file| Carrier::of_kustomization(file, side)));
        let mut all: Vec<_> = all.map(|own| (side.tree.file_of(&own.object.document), self.reach(&own), own)).collect();
        // A patch of a Kustomization looks like one.
        let parts: BTreeSet<_> = all.iter().flat_map(|(_, reach, _)| reach.parts.clone()).collect();
        all.retain(|(file, ..)| file.as_ref().is_none_or(|file| !parts.contains(file)));

        let objects = side.objects.iter().chain(all.iter().flat_map(|(_, reach, _)| &reach.objects));
        let mut wanted = BTreeSet::new();
        let homes = objects.clone().flat_map(|object| self.homes_of(object)).collect();
        for object in objects.filter(|object| is_a_deployer(&object.document)) {
            if !is_release(&object.document) || self.may_make_a_cluster(object) {
                add_references(object.spec(), &mut wanted);
            }
        }
        (self.wanted, self.homes) = (wanted, homes);

        let reaches = |from: usize, to: usize| all[to].0.as_ref().is_some_and(|file| all[from].1.files.contains(file));
        // The one that bootstraps Flux deploys itself, and the kustomization that includes it.
        let is_root = |own| !(0..all.len()).any(|other| reaches(other, own) && (other < own || !reaches(own, other)));
        let are_roots: Vec<_> = (0..all.len()).map(is_root).collect();
        all.into_iter().zip(are_roots).filter_map(|((.., carrier), is_root)| is_root.then_some(carrier)).collect()
    }

    fn homes_of(&self, object: &Deployed) -> Vec<String> {
        let carriers = Carrier::all_of(object, &self.side);
        let leading: Vec<_> = carriers.iter().filter(|carrier| self.leads_to_a_cluster(carrier)).collect();
        if leading.is_empty() && !is_a_database(&object.document) && !self.may_make_a_cluster(object) {
            return Vec::new();
        }
        let kustomizations = leading.iter().flat_map(|own| &own.overlay).flat_map(|own| own.kustomizations.values());
        let set_on_the_way = kustomizations.filter_map(|own| own["namespace"].as_str());
        pruning::homes(&object.document).chain(set_on_the_way).map(str::to_owned).collect()
    }

    fn reach(&self, carrier: &Carrier) -> Reached {
        let mut reach = Reached::default();
        self.extend(&mut reach, carrier);
        reach
    }

    fn extend(&self, reach: &mut Reached, carrier: &Carrier) {
        let Some(overlay) = &carrier.overlay else { return };
        let tree = &self.side.tree;
        let new: Vec<_> = overlay.resources.iter().filter(|file| !reach.files.contains(*file)).collect();
        reach.files.extend(overlay.files().cloned());
        reach.parts.extend(overlay.parts.iter().cloned());
        reach.has_signs |= has_signs(overlay) || self.unrendered(carrier).is_some();
        reach.objects.extend(overlay.generated(tree).into_iter().map(|(object, _)| Deployed::new(object, false)));
        for file in new {
            let objects = tree.objects_in(file);
            reach.has_signs |= objects.is_err();
            for object in objects.unwrap_or_default().iter().map(|object| Deployed::new(object.clone(), false)) {
                Carrier::all_of(&object, &self.side).iter().for_each(|nested| self.extend(reach, nested));
                reach.has_signs |= self.behind_a_set(&object).is_some();
                reach.objects.push(object);
            }
        }
    }

    pub(super) fn may_make_a_cluster(&self, object: &Deployed) -> bool {
        is_release(&object.document) && Ingredients::of(object, &self.side).may_make_a_cluster()
    }

    /// Whether it is a cluster, goes into one, or would take one along if it were deleted.
    pub(super) fn is_an_ingredient(&self, object: &Deployed) -> bool {
        let document = &object.document;
        // kustomize may have added a prefix or a hash.
        let is_wanted = |(kind, name): &(String, String)| document.kind() == kind && document.name().contains(name);
        is_a_database(document)
            || self.wanted.iter().any(is_wanted)
            || (document.kind() == "Namespace" && self.homes.contains(document.name()))
            || pruning::is_the_clusters_definition(document)
            || self.may_make_a_cluster(object)
    }

    pub(super) fn leads_to_a_cluster(&self, carrier: &Carrier) -> bool {
        let reach = self.reach(carrier);
        reach.has_signs || reach.objects.iter().any(|object| self.is_an_ingredient(object))
    }

    pub(super) fn matters(&self, object: &Deployed) -> bool {
        let may_lead = |carrier: &Carrier| self.leads_to_a_cluster(carrier);
        self.is_an_ingredient(object)
            || (is_a_deployer(&object.document) && object.spec()["path"].text().contains("${"))
            || Carrier::all_of(object, &self.side).iter().any(may_lead)
    }
}

pub(super) fn has_signs(overlay: &Overlay) -> bool {
    overlay.kustomizations.values().any(|own| shows_scylla(own) || patches_in(own).into_iter().any(names_a_cluster))
        || overlay.parts.iter().any(|part| shows_scylla(&tree::contents(part)))
}

/// Each `{kind, name}` in a spec, but that of the git repository, which all have.
fn add_references(value: &Value, references: &mut BTreeSet<(String, String)>) {
    if let (Some(kind @ ("ConfigMap" | "Secret" | "HelmRepository" | "OCIRepository" | "HelmChart")), Some(name)) =
        (value["kind"].as_str(), value["name"].as_str())
    {
        references.insert((kind.to_owned(), name.to_owned()));
    }
    let fields = value.as_object().into_iter().flatten().map(|(_, field)| field);
    fields.chain(value.items()).for_each(|below| add_references(below, references));
}
