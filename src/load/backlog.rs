//! The clusters of a large fleet in files that are yet to be planned. A planner's input is many times the size of its
//! manifest, so only one batch has that form at a time.

use std::collections::BTreeMap;

use super::LoadError;
use super::configuration::{Configuration, Datacenters};
use super::current::Provenance;
use super::sources;
use crate::input::answers::ScyllaAnswer;
use crate::input::databases;
use crate::input::evidence::Evidence;
use crate::input::plan_input::PlanInput;
use crate::k8s::inventory::Inventory;
use crate::k8s::meta::Id;
use crate::manifest::Document;

const BATCH: usize = 250;

pub struct Backlog {
    pub(super) clusters: Vec<(Id, Document)>,
    pub(super) stored: BTreeMap<Id, Document>,
    pub(super) provenance: Provenance,
    pub(super) at_hand: Datacenters,
}

/// Takes out all but the first batch, unless any cluster could be another's peer: those are planned together.
pub(super) fn set_aside(
    clusters: &mut Vec<(Id, Document)>,
    at_hand: &Datacenters,
    configuration: &Configuration,
) -> Vec<(Id, Document)> {
    let stands_alone = |(id, _): &(Id, Document)| {
        configuration.settings(id, at_hand).is_ok_and(|settings| !databases::may_have_peers(&settings))
    };
    let is_worth_it = configuration.is_only_for_a_report() && clusters.len() > BATCH;
    if is_worth_it && clusters.iter().all(stands_alone) { clusters.split_off(BATCH) } else { Vec::new() }
}

impl Backlog {
    pub fn is_empty(&self) -> bool {
        self.clusters.is_empty()
    }

    pub fn next_batch(
        &mut self,
        objects: &Inventory,
        configuration: &Configuration,
    ) -> Result<Vec<PlanInput>, LoadError> {
        let clusters = self.clusters.drain(..BATCH.min(self.clusters.len())).collect();
        let drafts = sources::drafts(clusters, &self.stored, objects, &self.at_hand, configuration)?;
        Ok(crate::util::parallel::map(drafts, |(transition, evidence)| {
            let notes = evidence.notes.and(self.provenance.notes(&transition, &self.stored));
            PlanInput::new(transition, Evidence { notes, scylladb: ScyllaAnswer::Given(&[]), ..evidence }, objects)
        }))
    }
}
