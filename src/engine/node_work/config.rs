//! Writes the ConfigMaps that racks refer to. That restarts nothing.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::WorkAction;
use crate::engine::decision::{Decision, Refusal};
use crate::engine::gate::Gate;
use crate::k8s::helm::overlay;
use crate::model::node_work::{ConfigEdit, NodeWork};
use crate::model::state::State;
use crate::observe::particulars;

pub fn write_config(work: &NodeWork, gate: &Gate) -> Option<Decision> {
    let edit = unwritten_config(work, gate.state).next()?;
    // Going back undoes another's edit too, as it does for the spec.
    Some(match is_edited_by_another(edit, gate.state) && !work.is_an_abort {
        true => Decision::Refuse(Refusal::ConfigEdited(edit.name.clone())),
        false => WorkAction::WriteConfig(edit.clone()).into(),
    })
}

pub fn unwritten_config<'a>(work: &'a NodeWork, state: &'a State) -> impl Iterator<Item = &'a ConfigEdit> {
    let stored = |edit: &ConfigEdit| state.particulars.config_maps.get(&edit.name);
    work.config_maps.iter().filter(move |edit| stored(edit).is_none_or(|now| !has(now, &edit.change)))
}

/// Whether it has neither the contents that the edit starts from nor those that it leads to.
pub fn is_edited_by_another(edit: &ConfigEdit, state: &State) -> bool {
    state
        .particulars
        .config_maps
        .get(&edit.name)
        .is_some_and(|now| !has(now, &edit.expected) && !has(now, &edit.change))
}

/// The contents that the work leaves in each of its ConfigMaps. One that it deletes is empty.
pub fn edited_config(work: &NodeWork, state: &State) -> BTreeMap<String, Value> {
    let edited = |edit: &ConfigEdit| {
        let now = state.particulars.config_maps.get(&edit.name)?;
        Some((edit.name.clone(), patched(now, &edit.change).unwrap_or_else(|| json!({}))))
    };
    work.config_maps.iter().filter_map(edited).collect()
}

fn has(contents: &Option<Value>, patch: &Option<Value>) -> bool {
    patched(contents, patch) == *contents
}

pub(super) fn patched(contents: &Option<Value>, patch: &Option<Value>) -> Option<Value> {
    let mut patched = contents.clone().unwrap_or_else(|| json!({}));
    overlay(&mut patched, patch.as_ref()?);
    Some(particulars::contents(&patched))
}
