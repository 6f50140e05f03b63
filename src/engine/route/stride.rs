//! Takes the middle of a long run of alike nodes in one stride.
//!
//! A decision looks at every rack, so asking for each node would cost racks times nodes. Once the engine decides the same
//! for two neighbours with nothing in between, it does so to each further node that is like them.
//! `engine::tests` holds a route with strides to the one without.

use std::ops::Range;
use std::sync::Arc;

use super::run::Run;
use super::{Obstacle, StepKind};
use crate::engine::decision::{Action, WriteStage};
use crate::engine::gate::Gate;
use crate::engine::goal::Goal;
use crate::engine::progress::Progress;
use crate::engine::simulation::Move;
use crate::model::nodes::Health;
use crate::model::state::{NodeRef, Outage, tells_pods_apart};

impl Run<'_> {
    /// To be called when the engine has decided on `action`. Returns whether the state has moved on, so that it must decide again.
    pub(super) fn stride(&mut self, action: &Action, goal: &Goal, progress: &mut Progress) -> Result<bool, Obstacle> {
        let Some((kind, Some(first))) = super::step_of(action).filter(|step| self.goes_on_with(step, goal)) else {
            return Ok(false);
        };
        let before = self.steps.len();
        let at = |ordinal| NodeRef { ordinal, ..first };
        let wanted = goal.cluster.members_of(&self.state.racks[first.rack].name);
        match (kind, action) {
            (_, Action::Adopt(_)) => {
                self.alike_below(first).rev().for_each(|ordinal| self.take(&Action::Adopt(at(ordinal)), progress));
            }
            // With an alike node down in place of another, the gate has the same to say.
            (_, Action::Restart(_)) if self.budgets_stay_the_same(first) => {
                for ordinal in self.alike_below(first).rev() {
                    self.take(&Action::Restart(at(ordinal)), progress);
                    self.play(Move::Restart(at(ordinal)))?;
                }
            }
            (StepKind::Add, _) => {
                for ordinal in first.ordinal..wanted {
                    self.state.racks[first.rack].replicas = ordinal + 1;
                    self.play(Move::Add(at(ordinal)))?;
                }
                self.write_members(WriteStage::Add(first), first, progress);
            }
            (StepKind::Decommission, _) => {
                for ordinal in (wanted..=first.ordinal).rev() {
                    let gate = Gate { state: &self.state, database: &self.database, allowed: &goal.allowed };
                    if gate.check(Outage::Decommission, &[at(ordinal)]).is_err() {
                        break;
                    }
                    self.play(Move::Decommission(at(ordinal)))?;
                }
                self.write_members(WriteStage::Decommission(first), first, progress);
            }
            _ => {}
        }
        Ok(self.steps.len() > before)
    }

    /// Whether the last step did the same to this node's neighbour, and nothing tells one node from another.
    fn goes_on_with(&self, (kind, node_ref): &(StepKind, Option<NodeRef>), goal: &Goal) -> bool {
        let Some(NodeRef { rack, ordinal }) = *node_ref else { return false };
        let state = &self.state;
        let neighbour = if *kind == StepKind::Add { ordinal.checked_sub(1) } else { Some(ordinal + 1) };
        let neighbour = neighbour.map(|ordinal| state.pod_name(NodeRef { rack, ordinal }));
        let names_pods = || state.budgets.iter().any(|budget| tells_pods_apart(&budget.selector));
        self.steps.last().is_some_and(|step| step.action == *kind && step.pod == neighbour)
            && goal.work().is_empty()
            && !names_pods()
            && !state.is_upgrade_to(&goal.cluster.spec.version)
            && state.racks.iter().all(|rack| !rack.nudged && !state.awaits_template(rack))
    }

    /// Whether each budget selects this node before its restart just as it does afterwards.
    fn budgets_stay_the_same(&self, node_ref: NodeRef) -> bool {
        let state = &self.state;
        let labels = &state.racks[node_ref.rack].revision.labels;
        state.budgets.iter().all(|budget| state.selects(&budget.selector, node_ref) == budget.selector.matches(labels))
    }

    /// This node and those below it that are like it, but for the lowest, after which the rack is done.
    fn alike_below(&self, NodeRef { rack, ordinal }: NodeRef) -> Range<u32> {
        let mut runs = self.state.racks[rack].nodes.runs();
        let run = runs.find(|(ordinals, node)| ordinals.contains(&ordinal) && node.health == Health::Ready);
        run.map_or(0..0, |(ordinals, _)| ordinals.start + 1..ordinal + 1)
    }

    /// Brings the spec up to the nodes that have come or gone.
    fn write_members(&mut self, stage: WriteStage, NodeRef { rack, .. }: NodeRef, progress: &mut Progress) {
        let rack = &self.state.racks[rack];
        if rack.replicas != self.state.cluster.members_of(&rack.name) {
            let written = Action::Write(stage, Arc::new(self.state.cluster.with_members(&rack.name, rack.replicas)));
            self.take(&written, progress);
        }
    }
}
