//! What one run has asked of the cluster so far, which no reading shows.

use std::collections::{BTreeMap, BTreeSet};

use super::decision::{Action, WriteStage};
use super::node_work::WorkAction;
use crate::model::state::{Rack, State};

/// What one run has done so far. A resumed run starts with a new one and verifies everything again.
#[derive(Clone, Debug)]
pub struct Progress {
    /// How often each rack that was there at the start has been nudged.
    nudges: BTreeMap<String, u8>,
    repaired: BTreeSet<String>,
    /// The pod whose restart was last asked for.
    restarting: Option<String>,
    /// The member counts that were asked for, by rack. What waits behind a hold at the start counts as ours.
    requested: BTreeMap<String, u32>,
    /// Those of them that were taken back.
    withdrawn: BTreeMap<String, u32>,
    pub settings_written: bool,
    pub upgrade_started: bool,
    /// The desired object was written. What is stored may still differ from it, by defaults that we do not know.
    pub finished: bool,
    /// Pods were touched, so the run is over only when they are all back.
    pub must_settle: bool,
}

impl Progress {
    pub fn new(state: &State) -> Self {
        let written = |rack: &Rack| (rack.name.clone(), state.cluster.members_of(&rack.name));
        let scaling = state.racks.iter().filter(|rack| state.exists && rack.replicas != written(rack).1);
        Self {
            restarting: None,
            requested: scaling.map(written).collect(),
            withdrawn: BTreeMap::new(),
            nudges: state.racks.iter().map(|rack| (rack.name.clone(), 0)).collect(),
            repaired: BTreeSet::new(),
            settings_written: false,
            upgrade_started: state.report.upgrading,
            finished: false,
            must_settle: false,
        }
    }

    /// Records an action that was decided on `state`, before its write: one that seems to fail may still go through.
    pub fn intend(&mut self, state: &State, action: &Action) {
        match action {
            Action::Restart(node_ref) => self.restarting = Some(state.pod_name(*node_ref)),
            Action::Write(WriteStage::Add(node_ref) | WriteStage::Decommission(node_ref), cluster) => {
                let rack = &state.racks[node_ref.rack].name;
                self.requested.insert(rack.clone(), cluster.members_of(rack));
                self.withdrawn.remove(rack);
            }
            Action::SetMembers { rack, members } => {
                let rack = &state.racks[*rack].name;
                let taken_back = self.requested.get(rack).filter(|&requested| requested != members);
                self.withdrawn.extend(taken_back.map(|&requested| (rack.clone(), requested)));
            }
            _ => {}
        }
    }

    /// Records an action that was decided on `state` and has succeeded.
    pub fn note(&mut self, state: &State, action: &Action) {
        self.intend(state, action);
        // Orphaned nodes are first taken over as they run, so their settings are still to be written.
        let takes_over = state.racks.iter().any(|rack| !state.exists || rack.lacks_stateful_set);
        let comes_before_settings = matches!(
            action,
            Action::Hold(_)
                | Action::Pin { .. }
                | Action::Advance(_)
                | Action::SetMembers { .. }
                | Action::Release(_)
                | Action::Work(_)
                | Action::Grow(_)
        );
        self.settings_written |= !comes_before_settings && !takes_over;
        self.must_settle |=
            !matches!(action, Action::Write(WriteStage::Settings, _) | Action::Work(WorkAction::WriteConfig(_)));
        match action {
            Action::Nudge(rack) => *self.nudges.entry(state.racks[*rack].name.clone()).or_default() += 1,
            Action::Repair(node_ref, _) => self.repaired.extend([state.pod_name(*node_ref)]),
            Action::Upgrade(_) => self.upgrade_started = true,
            // A hold is how an upgrade is taken back.
            Action::Hold(_) => self.upgrade_started = false,
            Action::Write(WriteStage::Finish, _) => self.finished = true,
            // Delivery is over, also for a rack that was found partly updated and so was never nudged.
            Action::Restart(_) | Action::Write(WriteStage::Add(_), _) => self.nudges.retain(|_, nudges| *nudges > 0),
            _ => {}
        }
    }

    pub fn has_asked_to_restart(&self, pod: &str) -> bool {
        self.restarting.as_deref() == Some(pod)
    }

    pub fn requested_members(&self, rack: &str) -> Option<u32> {
        self.requested.get(rack).copied()
    }

    pub fn withdrawn_members(&self, rack: &str) -> Option<u32> {
        self.withdrawn.get(rack).copied()
    }

    /// The operator's report of an upgrade can lag behind the partitions that it moves.
    pub fn operator_is_upgrading(&self, state: &State) -> bool {
        let is_stepped = |rack: &Rack| rack.holder.is_none() && (rack.partition > 0 || rack.frontier() > 0);
        state.report.upgrading || (self.upgrade_started && state.racks.iter().any(is_stepped))
    }

    /// None for a rack that this run created, whose first template is already the right one.
    pub fn nudges(&self, rack: &str) -> Option<u8> {
        self.nudges.get(rack).copied()
    }

    pub fn has_repaired(&self, pod: &str) -> bool {
        self.repaired.contains(pod)
    }
}
