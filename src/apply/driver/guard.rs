//! Notices what someone else does to the ScyllaCluster or to a partition.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::Driver;
use crate::apply::journal::Direction;
use crate::apply::view::View;
use crate::apply::{Error, job};
use crate::engine::decision::Action;
use crate::engine::state::State;
use crate::object::Metadata;
use crate::operator::{handoff, template};

impl Driver<'_> {
    pub(super) fn require_the_same_cluster(&self, view: &View) -> Result<(), Error> {
        match &self.job.journal.uid {
            Some(uid) if view.stored["metadata"]["uid"] != *uid => Err(Error::Vanished(self.id.clone())),
            _ => Ok(()),
        }
    }

    /// What someone else did that the run cannot go on from. Metadata that no pod inherits is simply taken in.
    pub(super) fn foreign_change(&mut self, view: &View) -> Result<Option<String>, Error> {
        let (journal, state) = (&mut self.job.journal, &view.state);
        let known = Metadata::of(&journal.desired);
        if let Some(fields) = journal.catch_up(&view.stored) {
            return Ok(Some(fields));
        }
        if Metadata::of(&journal.desired) != known {
            let wanted = if journal.direction == Direction::Back { &journal.start } else { &journal.desired };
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
                return Ok(Some("labels or annotations that the pods inherit".into()));
            }
            self.goal.cluster = target;
        }
        let operator_has_the_partitions = state.report.upgrading || self.memory.upgrade_started;
        let moved = self.partitions.observe(state).filter(|_| !operator_has_the_partitions);
        if operator_has_the_partitions {
            self.partitions = Partitions::default();
        }
        Ok(moved)
    }
}

/// For each rack, the partition last seen and the one that our last write may have set.
#[derive(Debug, Default)]
pub struct Partitions(BTreeMap<String, [u32; 2]>);

impl Partitions {
    /// Call before the write, which may go through even if it seems to fail.
    pub fn expect(&mut self, state: &State, action: &Action) {
        let mut after = state.clone();
        after.undergo(action);
        for rack in &after.racks {
            self.0.entry(rack.name.clone()).and_modify(|[_, written]| *written = rack.partition);
        }
    }

    /// The write went through.
    pub fn confirm(&mut self) {
        self.0.values_mut().for_each(|[seen, written]| *seen = *written);
    }

    /// The first partition that is none of ours, in words.
    pub fn observe(&mut self, state: &State) -> Option<String> {
        let mut foreign = None;
        for rack in &state.racks {
            let known = self.0.entry(rack.name.clone()).or_insert([rack.partition; 2]);
            // The operator caps a partition at the number of replicas.
            if !known.iter().any(|&ours| rack.partition == ours || rack.partition == ours.min(rack.replicas)) {
                foreign = foreign
                    .or(Some(format!("the partition of rack {} from {} to {}", rack.name, known[1], rack.partition)));
            }
            known[0] = rack.partition;
        }
        foreign
    }
}
