//! Times each node's step, for the person who watches. Nothing is decided by it.

use std::time::Instant;

use super::Driver;
use crate::engine::decision::{Decision, Waiting};
use crate::engine::route::{self, StepKind};
use crate::model::state::State;
use crate::run::events::Event;

impl Driver<'_> {
    pub(super) fn begin_lap(&mut self, kind: StepKind, pod: Option<String>) {
        pod.into_iter().for_each(|pod| self.pace.rollout.begin(kind, pod, Instant::now()));
    }

    /// A step is over when the gate opens for what follows it. In an upgrade, only the pods show the operator's steps.
    pub(super) fn follow(&mut self, state: &State, decision: &Decision) {
        let under_way = self.pace.rollout.pod_under_way().map(str::to_owned);
        match decision {
            Decision::Done => self.end_lap(),
            Decision::Do(action) => {
                let follows = route::step_of(action).is_some_and(|(kind, node_ref)| match node_ref {
                    Some(node_ref) => kind.moves_a_node() && Some(state.pod_name(node_ref)) != under_way,
                    None => matches!(kind, StepKind::Release | StepKind::Upgrade),
                });
                if follows {
                    self.end_lap();
                }
            }
            Decision::Wait(waiting) => {
                let down = state.nodes(|node| !node.is_ready()).next().map(|(node_ref, _)| state.pod_name(node_ref));
                if matches!(waiting, Waiting::Upgrade) && down != under_way {
                    self.end_lap();
                    self.begin_lap(StepKind::Restart, down);
                }
                self.reporter.report(&self.id, &Event::Nodes(&self.pace.rollout.picture(state)));
            }
            Decision::Refuse(_) => {}
        }
    }

    fn end_lap(&mut self) {
        if let Some(lap) = self.pace.rollout.end(Instant::now(), self.pace.controls.soak) {
            self.reporter.report(&self.id, &Event::NodeDone(&lap));
        }
    }
}
