//! Notices when someone else moves a partition.

use std::collections::BTreeMap;

use crate::engine::decision::Action;
use crate::engine::state::State;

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
