//! What `--restart-for-config` writes into the racks' ConfigMaps, and how that is undone.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use crate::input::plan_input::PlanInput;
use crate::input::surroundings::Surroundings;
use crate::k8s::diff;
use crate::k8s::helm::overlay;
use crate::k8s::kind::Kind;
use crate::k8s::write::without_server_fields;
use crate::model::node_work::{ConfigEdit, NodeWork};
use crate::observe::particulars::contents;
use crate::operator::spec::RackSpec;
use crate::scylladb::config;

/// A ConfigMap as it is stored, and as the input has it.
pub(super) fn sides<'a>(input: &PlanInput, surroundings: &'a Surroundings, name: &str) -> [Option<&'a Value>; 2] {
    [&surroundings.current, &surroundings.input]
        .map(|objects| objects.get(Kind::ConfigMap, &input.id().namespace, name))
}

pub(super) fn config_edits(input: &PlanInput, surroundings: &Surroundings, earlier: &NodeWork) -> Vec<ConfigEdit> {
    let mut edits: BTreeMap<_, _> = earlier.config_maps.iter().map(|edit| (edit.name.as_str(), edit.clone())).collect();
    for name in input.desired.racks().iter().map(RackSpec::config_map).collect::<BTreeSet<_>>() {
        let [existing, Some(written)] = sides(input, surroundings, name) else { continue };
        let mut edit = config_edit(name, existing, written);
        match edits.remove(name) {
            Some(first) => {
                edit.undo = edit.undo.zip(first.undo).map(|(mut undo, first)| {
                    overlay(&mut undo, &first);
                    undo
                })
            }
            None if edit.change == Some(json!({})) && existing.is_some() => continue,
            None => {}
        }
        edits.insert(name, edit);
    }
    edits.into_values().collect()
}

/// The files that nodes read become exactly the input's. Other keys that the input lacks may be another's, and stay.
fn config_edit(name: &str, existing: Option<&Value>, written: &Value) -> ConfigEdit {
    let old = contents(existing.unwrap_or(&Value::Null));
    let mut new = old.clone();
    remove_files(&mut new);
    overlay(&mut new, &contents(written));
    let new = contents(&new);
    let undo = existing.map(|_| diff::merge_patch(&new, &old));
    ConfigEdit {
        name: name.to_owned(),
        expected: undo.clone(),
        change: Some(diff::merge_patch(&old, &new)),
        undo,
        manifest: Some(without_server_fields(written)),
    }
}

/// A ConfigMap that the apply has created is deleted, unless someone else has put keys of their own into it.
pub(super) fn undoing(edit: &ConfigEdit, stored: Option<&Value>) -> ConfigEdit {
    let without_our_keys = || {
        let mut removal = diff::merge_patch(&contents(edit.manifest.as_ref()?), &contents(&Value::Null));
        remove_files(&mut removal);
        let mut rest = contents(stored?);
        overlay(&mut rest, &removal);
        (contents(&rest) != contents(&Value::Null)).then_some(removal)
    };
    let change = edit.undo.clone().or_else(without_our_keys);
    ConfigEdit { expected: edit.change.clone(), change, manifest: None, ..edit.clone() }
}

fn remove_files(patch: &mut Value) {
    for map in ["data", "binaryData"] {
        [config::SETTINGS, config::SNITCH].iter().for_each(|file| patch[map][file] = Value::Null);
    }
}
