//! Notices what someone else does to the ScyllaCluster or to a partition.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::Driver;
use crate::engine::decision::Action;
use crate::k8s::meta::Metadata;
use crate::model::state::State;
use crate::operator::{handoff, template};
use crate::run::journal::Direction;
use crate::run::pause::ForeignChange;
use crate::run::reading::Reading;
use crate::run::{RunError, job};
use crate::util::json::or_empty;

impl Driver<'_> {
    pub(super) fn require_the_same_cluster(&self, reading: &Reading) -> Result<(), RunError> {
        match &self.job.journal.uid {
            Some(uid) if reading.uid() != Some(uid) => Err(RunError::Vanished(self.id.clone())),
            _ => Ok(()),
        }
    }

    /// What someone else did that the run cannot go on from. Metadata that no pod inherits is simply taken in.
    pub(super) fn foreign_change(&mut self, reading: &Reading) -> Result<Option<ForeignChange>, RunError> {
        let journal = &mut self.job.journal;
        let state = &reading.state;
        let known = Metadata::of(&journal.desired);
        if let Some(fields) = journal.catch_up(reading.stored.as_ref()) {
            return Ok(Some(ForeignChange::Fields(fields)));
        }
        if Metadata::of(&journal.desired) != known {
            let wanted = if journal.direction == Direction::Back { or_empty(&journal.start) } else { &journal.desired };
            let mut body = self.goal.cluster.body().clone();
            body["metadata"] = wanted["metadata"].clone();
            let target = Arc::new(job::cluster(&self.id, &body)?);
            let inherited = |cluster| {
                template::project(
                    cluster,
                    &handoff::inheritable(cluster, &Metadata::default(), state.operator.release),
                    &state.operator,
                )
            };
            if inherited(&target) != inherited(&self.goal.cluster) {
                return Ok(Some(ForeignChange::InheritedMetadata));
            }
            self.goal.cluster = target;
        }
        // In an upgrade the partitions are the operator's.
        if state.report.upgrading || self.progress.upgrade_started {
            self.partitions = Partitions::default();
            return Ok(None);
        }
        Ok(self.partitions.observe(state))
    }
}

/// For each rack, the partition last seen and the one that our last write may have set.
#[derive(Debug, Default)]
pub struct Partitions(BTreeMap<String, [u32; 2]>);

impl Partitions {
    /// Call before the write, which may go through even if it seems to fail.
    pub fn expect(&mut self, state: &State, action: &Action) {
        let mut after = state.clone();
        after.apply_action(action);
        for rack in &after.racks {
            self.0.entry(rack.name.clone()).and_modify(|[_, written]| *written = rack.partition);
        }
    }

    /// The write went through.
    pub fn confirm(&mut self) {
        self.0.values_mut().for_each(|[seen, written]| *seen = *written);
    }

    /// The first partition that is none of ours.
    pub fn observe(&mut self, state: &State) -> Option<ForeignChange> {
        let mut foreign = None;
        for rack in &state.racks {
            let known = self.0.entry(rack.name.clone()).or_insert([rack.partition; 2]);
            // The operator caps a partition at the number of replicas.
            if !known.iter().any(|&ours| rack.partition == ours || rack.partition == ours.min(rack.replicas)) {
                foreign.get_or_insert(ForeignChange::Partition {
                    rack: rack.name.clone(),
                    from: known[1],
                    to: rack.partition,
                });
            }
            known[0] = rack.partition;
        }
        foreign
    }
}
