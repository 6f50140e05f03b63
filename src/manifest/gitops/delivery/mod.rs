//! Takes one side's manifests through the Kustomizations and Applications that deploy them.

mod build;
mod guesses;
mod reach;
mod unrendered;

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::carrier::Carrier;
use super::charts::GivenChart;
use super::hindrance::Hindrance;
use super::patches::{names_a_cluster, patches_in};
use super::side::{Deployed, GitOpsSide, Hop};
use super::tree::Tree;
use super::{is_a_database, is_a_deployer, variables};
use crate::k8s::injected::Tool;
use crate::k8s::write;
use crate::k8s::writer::Link;
use crate::manifest::Document;
use build::{is_made_of, transformed};

impl GitOpsSide {
    /// `namespace` is from `--namespace`, and `charts` are from `--chart`.
    pub fn new(documents: Vec<Document>, tree: Tree, namespace: Option<&str>, charts: &[GivenChart]) -> Self {
        let objects: Vec<_> = documents.into_iter().map(|document| Deployed::new(document, true)).collect();
        let mut input = BTreeMap::<_, Vec<_>>::new();
        for Deployed { document, .. } in &objects {
            if let Some(file) = tree.file_of(document).filter(|_| !is_delivered(document)) {
                input.entry(file).or_default().push(document.clone());
            }
        }
        let charts = charts.iter().map(GivenChart::name).collect();
        let side = Self { objects, blind_spots: Vec::new(), tree, namespace: namespace.map(str::to_owned), charts };
        let mut delivery =
            Delivery { side, input, wanted: BTreeSet::new(), homes: BTreeSet::new(), unfilled: VecDeque::new() };
        for root in delivery.roots() {
            delivery.follow(root);
        }
        delivery.fill_in_variables();
        delivery.guess_the_rest();
        let sets = delivery.side.objects.iter().filter_map(|set| Some((delivery.behind_a_set(set)?, set.clone())));
        for (found, set) in sets.collect::<Vec<_>>() {
            delivery.note_blind_spot(&set, Some(found));
        }
        delivery.side
    }
}

struct Delivery {
    side: GitOpsSide,
    /// The input as it was read, by file.
    input: BTreeMap<PathBuf, Vec<Document>>,
    /// The kinds and names of the objects that hold values, variables and the addresses of charts.
    wanted: BTreeSet<(String, String)>,
    /// The namespaces that a cluster or its release may be in.
    homes: BTreeSet<String>,
    /// These wait for their variables, whose ConfigMap another folder may build.
    unfilled: VecDeque<(Deployed, Rc<Carrier>, Link)>,
}

impl Delivery {
    /// Puts what a carrier deploys in the place of its files.
    fn follow(&mut self, carrier: Carrier) {
        let hop = self.hop(&carrier);
        let is_a_loop = carrier.object.route.iter().any(|above| above.folder == hop.folder);
        let Some(overlay) = carrier.overlay.as_ref().filter(|_| !is_a_loop && self.leads_to_a_cluster(&carrier)) else {
            return;
        };
        let tree = &self.side.tree;
        let given: Vec<_> = overlay.files().filter_map(|file| self.input.get(file)).flatten().collect();
        let is_given = |object: &Document| given.iter().any(|own| is_made_of(object, own));
        let (mut objects, fault) = match self.input.get(&overlay.root) {
            // -k has built it, with its remote bases.
            Some(built)
                if overlay.has_remote_bases || carrier.edits.as_object().is_some_and(|edits| edits.is_empty()) =>
            {
                (transformed(built.iter().map(|object| Deployed::new(object.clone(), true)).collect(), &carrier), None)
            }
            _ => self.build(overlay),
        };
        objects.iter_mut().for_each(|object| object.is_input = is_given(&object.document));
        let has_a_cluster = objects.iter().any(|object| is_a_database(&object.document));
        let unseen = overlay.kustomizations.values().flat_map(patches_in).filter(|patch| names_a_cluster(patch));
        let unseen: Vec<_> = unseen.filter(|_| overlay.has_remote_bases && !has_a_cluster).cloned().collect();
        let elsewhere = (!unseen.is_empty()).then_some((Hindrance::ClusterElsewhere, unseen));
        let files: BTreeSet<_> = overlay.files().collect();
        let replaced: BTreeSet<_> = given.iter().map(|object| object.location().file).collect();
        let is_replaced = |object: &Deployed| {
            let document = &object.document;
            object.route.is_empty()
                && replaced.contains(&document.location().file)
                && !is_delivered(document)
                && tree.file_of(document).is_some_and(|file| files.contains(&file))
        };
        self.side.objects.retain(|object| !is_replaced(object));
        self.note_blind_spot(&carrier.object, fault.or(elsewhere));
        self.note_blind_spot(&carrier.object, self.unrendered(&carrier));
        self.deploy(objects, carrier, hop, Link::Folder);
    }

    fn hop(&self, carrier: &Carrier) -> Hop {
        let name = |file: &Path| self.side.tree.relative(file);
        let kustomizations = carrier.overlay.iter().flat_map(|overlay| overlay.kustomizations.keys());
        Hop {
            label: carrier.label.clone(),
            deployer: carrier.object.document.clone(),
            folder: carrier.overlay.as_ref().and_then(|overlay| overlay.root.parent()).map(name),
            kustomizations: kustomizations.map(|file| name(file)).collect(),
            substitutes: carrier.substitutes(),
            destination: carrier.destination(),
        }
    }

    fn deploy(&mut self, objects: Vec<Deployed>, carrier: Carrier, hop: Hop, link: Link) {
        let route = [&carrier.object.route[..], &[Rc::new(hop)]].concat();
        let carrier = Rc::new(carrier);
        let mut nested = Vec::new();
        for mut object in objects {
            object.route.clone_from(&route);
            object.warnings.extend(carrier.object.warnings.iter().cloned());
            if let Some(doubt) = carrier.object.doubt.clone() {
                object.add_doubt(doubt.hindrance, doubt.influences);
            }
            if carrier.substitutes() && variables::has_variables(&object.document.value) && self.matters(&object) {
                self.unfilled.push_back((object, carrier.clone(), link));
            } else {
                nested.extend(self.arrive(object, &carrier, link));
            }
        }
        nested.iter().for_each(|object| self.follow_all_of(object));
    }

    /// Returns it if it deploys more.
    fn arrive(&mut self, mut object: Deployed, carrier: &Carrier, link: Link) -> Option<Deployed> {
        carrier.finish(&mut object.document, link, self.side.namespace.as_deref());
        let nested = is_a_deployer(&object.document).then(|| object.clone());
        self.side.objects.push(object);
        nested
    }

    fn follow_all_of(&mut self, object: &Deployed) {
        for carrier in Carrier::all_of(object, &self.side) {
            self.follow(carrier);
        }
    }

    fn fill_in_variables(&mut self) {
        // ConfigMaps first, since the others may take variables from them.
        let next = |unfilled: &VecDeque<(Deployed, _, _)>| {
            unfilled.iter().position(|(own, ..)| own.document.kind() == "ConfigMap")
        };
        while let Some((mut object, carrier, link)) = self.unfilled.remove(next(&self.unfilled).unwrap_or_default()) {
            variables::substitute(&mut object, &carrier.object, &self.side);
            if let Some(nested) = self.arrive(object, &carrier, link) {
                self.follow_all_of(&nested);
            }
        }
    }
}

/// An export, or the output of `flux build`, has been through all this.
pub(super) fn is_delivered(document: &Document) -> bool {
    write::came_from_a_cluster(&document.value) || Tool::of(&document.value) == Some(Tool::FluxKustomize)
}
