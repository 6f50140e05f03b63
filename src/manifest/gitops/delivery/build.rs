//! What kustomize makes of a carrier's objects. It is run only if it may change one that matters.

use std::path::PathBuf;

use serde_json::Value;

use super::Delivery;
use super::reach::has_signs;
use crate::manifest::gitops::carrier::Carrier;
use crate::manifest::gitops::hindrance::Hindrance;
use crate::manifest::gitops::overlay::{self, Overlay};
use crate::manifest::gitops::patches::may_hit;
use crate::manifest::gitops::release::shows_scylla;
use crate::manifest::gitops::side::Deployed;
use crate::manifest::gitops::{is_a_deployer, tree};
use crate::manifest::{Document, parse_value, read_text};

impl Delivery {
    /// The objects, and what keeps us from knowing that those are all.
    pub(super) fn build(&self, overlay: &Overlay) -> (Vec<Deployed>, Option<(Hindrance, Vec<Value>)>) {
        let tree = &self.side.tree;
        let mut objects = Vec::new();
        let mut fault = None;
        for file in &overlay.resources {
            match tree.objects_in(file) {
                Ok(own) => objects.extend(own.iter().map(|object| Deployed::new(object.clone(), false))),
                Err(hindrance) => fault.get_or_insert((hindrance, Vec::new())).1.push(tree::contents(file)),
            }
        }
        let has_signs = has_signs(overlay);
        let influences_on = |object: &Deployed| {
            let matters = (has_signs && is_a_deployer(&object.document)) || self.matters(object);
            if matters { overlay.influences(&object.document) } else { Vec::new() }
        };
        let mut influences: Vec<_> = objects.iter().map(influences_on).collect();
        let sources: Vec<_> = objects.iter().map(|object| object.document.clone()).collect();
        for (generated, ingredients) in overlay.generated(tree) {
            let generated = Deployed::new(generated, false);
            if self.is_an_ingredient(&generated) || shows_scylla(&ingredients) {
                objects.push(generated);
                influences.push(vec![ingredients]);
            }
        }
        if influences.iter().all(Vec::is_empty) {
            return (objects, fault);
        }
        match overlay.build(tree) {
            Ok(built) => {
                let part = |file: &PathBuf| parse_value(&read_text(file).ok()?, &tree.name(file)).ok();
                let parts: Vec<_> = overlay.parts.iter().filter_map(part).collect();
                (
                    built.into_iter().map(|object| Deployed::new(located(object, &sources, &parts), false)).collect(),
                    fault,
                )
            }
            Err(hindrance) => {
                for (object, influences) in objects.iter_mut().zip(influences).filter(|(_, own)| !own.is_empty()) {
                    object.add_doubt(hindrance.clone(), influences);
                }
                (objects, fault)
            }
        }
    }
}

/// kustomize may have added a prefix or a suffix to the name.
pub(super) fn is_made_of(built: &Document, source: &Document) -> bool {
    built.kind() == source.kind() && built.name().contains(source.name())
}

/// A built object, with the lines of the files that it came from.
fn located(built: Document, sources: &[Document], parts: &[Document]) -> Document {
    let Some(source) =
        sources.iter().filter(|source| is_made_of(&built, source)).max_by_key(|source| source.name().len())
    else {
        return built;
    };
    if ["spec", "data"].iter().all(|key| source.value[key] == built.value[key]) {
        return source.clone().with_value(built.value);
    }
    built.traced_to(parts.iter().chain([source]).cloned().collect())
}

/// With a carrier's edits, where there is no folder to build.
pub(super) fn transformed(mut objects: Vec<Deployed>, carrier: &Carrier) -> Vec<Deployed> {
    for object in &mut objects {
        let mut influences = overlay::influences(&carrier.edits, &object.document);
        influences.extend(carrier.edits.get("components").cloned());
        if !influences.is_empty() {
            match overlay::transform(
                std::slice::from_ref(&object.document),
                &edits_for(&object.document, &carrier.edits),
            ) {
                Ok(built) => object.document.value = built.into_iter().next().unwrap_or_default(),
                Err(hindrance) => object.add_doubt(hindrance, influences),
            }
        }
    }
    // A patch may delete its object.
    objects.retain(|object| !object.document.value.is_null());
    objects
}

/// kustomize refuses a patch that names an object which it was not given.
fn edits_for(object: &Document, edits: &Value) -> Value {
    let mut edits = edits.clone();
    if let Some(Value::Array(patches)) = edits.get_mut("patches") {
        patches.retain(|patch| may_hit(patch, object) || patch["path"].is_string());
    }
    edits
}
