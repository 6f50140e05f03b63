//! How far a rollout has come: each node's place in it, and how long the steps take.

use std::time::{Duration, Instant};

use serde::Serialize;

use crate::engine::route::{Step, StepKind};
use crate::model::nodes::Node;
use crate::model::state::{NodeRef, Rack, State};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum NodeMark {
    Updated,
    Next,
    Waiting,
    /// It waits behind a hold, and goes only when an apply lets it.
    Held,
    Down,
}

/// Each rack with its nodes, by ordinal.
pub type Picture = Vec<(String, Vec<NodeMark>)>;

/// By what the cluster shows. The racks take turns, and a StatefulSet replaces its pods from the top.
pub fn as_it_stands(state: &State) -> Picture {
    let is_outdated = |rack: &Rack, node: &Node| !node.is_on(&rack.revision) || state.awaits_template(rack);
    let next = state.racks.iter().enumerate().find_map(|(index, rack)| {
        let (ordinal, _) = rack.nodes.such_that(|node| node.is_up() && is_outdated(rack, node)).next_back()?;
        Some(NodeRef { rack: index, ordinal })
    });
    picture(state, |node_ref, node| match &state.racks[node_ref.rack] {
        rack if !is_outdated(rack, node) => NodeMark::Updated,
        _ if Some(node_ref) == next => NodeMark::Next,
        rack if node_ref.ordinal < rack.partition => NodeMark::Held,
        _ => NodeMark::Waiting,
    })
}

fn picture(state: &State, mark: impl Fn(NodeRef, &Node) -> NodeMark) -> Picture {
    let of_rack = |(index, rack): (usize, &Rack)| {
        let of_node = |(ordinal, node): (u32, &Node)| match node.is_up() {
            true => mark(NodeRef { rack: index, ordinal }, node),
            false => NodeMark::Down,
        };
        (rack.name.clone(), rack.nodes.such_that(|_| true).map(of_node).collect())
    };
    state.racks.iter().enumerate().map(of_rack).collect()
}

/// The node steps of one run.
#[derive(Default)]
pub struct Rollout {
    to_come: Vec<(StepKind, String)>,
    under_way: Option<(StepKind, String, Instant)>,
    taken: Vec<(StepKind, Duration)>,
}

/// A node step that is over.
pub struct Lap {
    pub action: StepKind,
    pub pod: String,
    pub took: Duration,
    pub done: usize,
    pub to_come: usize,
    /// None while a kind of step is to come that has not been timed: an add takes hours where a restart takes minutes.
    pub estimate: Option<Duration>,
}

impl Rollout {
    pub fn of<'a>(steps: impl IntoIterator<Item = &'a Step>) -> Self {
        let moves = steps.into_iter().filter(|step| step.action.moves_a_node());
        Self { to_come: moves.filter_map(|step| Some((step.action, step.pod.clone()?))).collect(), ..Self::default() }
    }

    pub fn pod_under_way(&self) -> Option<&str> {
        self.under_way.as_ref().map(|(_, pod, _)| pod.as_str())
    }

    /// A step that was taken back, and is asked for again, starts its clock again.
    pub fn begin(&mut self, action: StepKind, pod: String, now: Instant) {
        self.to_come.retain(|planned| (planned.0, &planned.1) != (action, &pod));
        self.under_way = Some((action, pod, now));
    }

    /// `soak` comes before each further step.
    pub fn end(&mut self, now: Instant, soak: Duration) -> Option<Lap> {
        let (action, pod, began) = self.under_way.take()?;
        let took = now.saturating_duration_since(began);
        self.taken.push((action, took));
        let usual = |kind: StepKind| {
            let times = || self.taken.iter().filter(move |(taken, _)| *taken == kind).map(|(_, took)| *took);
            times().sum::<Duration>().checked_div(times().count() as u32)
        };
        let alike = self.to_come.chunk_by(|one, other| one.0 == other.0);
        let estimate = alike.map(|steps| (usual(steps[0].0)? + soak).checked_mul(steps.len() as u32)).sum();
        Some(Lap { action, pod, took, done: self.taken.len(), to_come: self.to_come.len(), estimate })
    }

    /// By the plan, since a restart by eviction or a replace shows in no revision.
    pub fn picture(&self, state: &State) -> Picture {
        let places: Vec<_> = self.to_come.iter().map(|(_, pod)| state.node_named(pod)).collect();
        picture(state, |node_ref, _| match places.iter().position(|place| *place == Some(node_ref)) {
            _ if self.pod_under_way() == Some(&state.pod_name(node_ref)) => NodeMark::Down,
            None => NodeMark::Updated,
            Some(0) => NodeMark::Next,
            Some(_) => NodeMark::Waiting,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_estimate_is_the_mean_of_each_kind_of_step_and_waits_until_each_is_timed() {
        let planned =
            [(StepKind::Restart, "a-1"), (StepKind::Restart, "a-0"), (StepKind::Add, "b-0"), (StepKind::Add, "b-1")];
        let mut rollout =
            Rollout { to_come: planned.map(|(kind, pod)| (kind, pod.into())).into(), ..Rollout::default() };
        let start = Instant::now();
        let laps = planned.into_iter().zip([60, 120, 1000, 2000]).map(|((kind, pod), seconds)| {
            rollout.begin(kind, pod.into(), start);
            let lap = rollout.end(start + Duration::from_secs(seconds), Duration::from_secs(5)).unwrap();
            (lap.done, lap.to_come, lap.estimate.map(|estimate| estimate.as_secs()))
        });
        assert_eq!(Vec::from_iter(laps), [(1, 3, None), (2, 2, None), (3, 1, Some(1005)), (4, 0, Some(0))]);
        assert!(rollout.end(start, Duration::ZERO).is_none());
    }
}
