//! A ScyllaOperatorConfig that changes the node-exporter image changes clusters that the input does not name.

use std::collections::BTreeMap;

use super::LoadError;
use super::configuration::Configuration;
use super::sources::{Draft, as_they_are};
use crate::k8s::inventory::Inventory;
use crate::k8s::meta::Id;
use crate::manifest::Document;
use crate::plan::operator_config::ConfigInput;

/// `drafts` with that change, followed by those of the `fleet` that only it changes.
pub fn with_those_reached(
    mut drafts: Vec<Draft<'static>>,
    configs: &[ConfigInput],
    fleet: &BTreeMap<Id, Document>,
    objects: &Inventory,
    configuration: &Configuration,
) -> Result<Vec<Draft<'static>>, LoadError> {
    let Some((config, change)) = configs.iter().find_map(|config| Some((config, config.node_exporter_change()?)))
    else {
        return Ok(drafts);
    };
    let is_unplanned = |id: &Id| drafts.iter().all(|(transition, _)| transition.id() != id);
    let reached = fleet.iter().filter(|(id, document)| config.reaches(&document.value) && is_unplanned(id));
    let reached = reached.map(|(id, document)| (id.clone(), document.clone())).collect();
    drafts.extend(as_they_are(reached, objects, configuration)?);
    Ok(drafts.into_iter().map(|(transition, evidence)| (transition.with_node_exporter(&change), evidence)).collect())
}
