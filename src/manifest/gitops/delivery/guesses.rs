//! Carriers whose folder is not at hand.

use super::build::transformed;
use super::{Delivery, is_delivered};
use crate::k8s::writer::Link;
use crate::manifest::Document;
use crate::manifest::gitops::carrier::Carrier;
use crate::manifest::gitops::hindrance::Hindrance;
use crate::manifest::gitops::patches::{may_hit, names_a_cluster, patches_of};
use crate::manifest::gitops::release::is_release;
use crate::manifest::gitops::side::Deployed;
use crate::manifest::gitops::{is_a_database, variables};
use crate::util::json::Lenient;

impl Delivery {
    /// Where a carrier's folder is not at hand, as in a pipe, only its namespace and its patches tell what it deploys.
    pub(super) fn guess_the_rest(&mut self) {
        let side = &self.side;
        let carriers = side.objects.iter().flat_map(|object| Carrier::all_of(object, side));
        let carriers: Vec<_> = carriers.filter(|carrier| carrier.overlay.is_none()).collect();
        let mut loads = vec![Vec::new(); carriers.len()];
        let mut rest = Vec::new();
        let is_free = |object: &Deployed| {
            object.is_input
                && object.document.writer.is_none()
                && !is_delivered(&object.document)
                && self.is_an_ingredient(object)
        };
        for object in &side.objects {
            match is_free(object).then(|| likeliest(&carriers, &object.document)).flatten() {
                Some(index) => loads[index].push(object.clone()),
                None => rest.push(object.clone()),
            }
        }
        let mut unplaced: Vec<_> = carriers.iter().map(|carrier| carrier.object.clone()).collect();
        unplaced.extend(rest.iter().filter(|other| other.document.kind() == "ApplicationSet").cloned());
        self.side.objects = rest;
        for (carrier, load) in carriers.into_iter().zip(loads).filter(|(_, load)| !load.is_empty()) {
            let hop = self.hop(&carrier);
            self.deploy(transformed(load, &carrier), carrier, hop, Link::Guessed);
        }
        self.fill_in_variables();
        unplaced.iter().for_each(|patcher| self.doubt_patches_of(patcher));
    }

    /// For the patches that were not applied to all that they may be meant for.
    fn doubt_patches_of(&mut self, patcher: &Deployed) {
        let label = format!("{} {}", patcher.document.kind(), patcher.document.name());
        let patches = patches_of(&patcher.document);
        let mut unseen: Vec<_> = patches.iter().copied().filter(|patch| names_a_cluster(patch)).cloned().collect();
        for object in &mut self.side.objects {
            let document = &object.document;
            let is_a_subject = is_a_database(document) || (is_release(document) && !document.may_be(&patcher.document));
            if is_a_subject && !is_delivered(document) {
                let hits: Vec<_> = patches.iter().copied().filter(|patch| may_hit(patch, document)).cloned().collect();
                let is_its_own = object.route.iter().any(|hop| hop.label == label);
                unseen.retain(|patch| !is_a_database(document) || !hits.contains(patch));
                let has_another = document.writer.as_ref().is_some_and(|writer| writer.link == Link::Folder);
                if !hits.is_empty() && !is_its_own && !has_another {
                    object.add_doubt(Hindrance::StrayPatch(label.clone()), hits);
                }
            }
        }
        self.note_blind_spot(patcher, (!unseen.is_empty()).then_some((Hindrance::ClusterElsewhere, unseen)));
    }
}

/// The one carrier that shows the most signs of deploying this object.
fn likeliest(carriers: &[Carrier], object: &Document) -> Option<usize> {
    let signs = |carrier: &Carrier| {
        let own = &carrier.object.document;
        let is_patched = carrier.edits["patches"].items().iter().any(|patch| may_hit(patch, object));
        let is_filled = carrier.substitutes() && !variables::names_in(&object.value).is_empty();
        let is_there = carrier.namespace().is_some() && carrier.namespace() == object.namespace();
        let is_in_one_file = own.location().file == object.location().file;
        let is_beside = is_in_one_file && (object.namespace().is_none() || carrier.namespace().is_none());
        let signs = (is_patched, is_filled, is_there, is_beside);
        (signs != Default::default() && !own.may_be(object) && (is_in_one_file || carrier.may_read_this_repository))
            .then_some(signs)
    };
    let most = carriers.iter().filter_map(signs).max()?;
    let mut best = (0..carriers.len()).filter(|&index| signs(&carriers[index]) == Some(most));
    best.next().filter(|_| best.next().is_none())
}
