//! Writes the ConfigMaps that racks refer to. That restarts nothing.

use serde_json::{Value, json};

use super::WorkAction;
use crate::engine::decision::{Decision, Refusal};
use crate::engine::gate::Gate;
use crate::k8s::helm::overlay;
use crate::model::node_work::NodeWork;
use crate::observe::particulars;

pub fn write_config(work: &NodeWork, gate: &Gate) -> Option<Decision> {
    work.config_maps.iter().find_map(|edit| match gate.state.particulars.config_maps.get(&edit.name) {
        Some(now) if has(now, &edit.change) => None,
        // Going back undoes another's edit too, as it does for the spec.
        Some(now) if !has(now, &edit.expected) && !work.is_an_abort => {
            Some(Decision::Refuse(Refusal::ConfigEdited(edit.name.clone())))
        }
        _ => Some(WorkAction::WriteConfig(edit.clone()).into()),
    })
}

fn has(contents: &Option<Value>, patch: &Option<Value>) -> bool {
    patched(contents, patch) == *contents
}

pub(super) fn patched(contents: &Option<Value>, patch: &Option<Value>) -> Option<Value> {
    let mut patched = contents.clone().unwrap_or_else(|| json!({}));
    overlay(&mut patched, patch.as_ref()?);
    Some(particulars::contents(&patched))
}
