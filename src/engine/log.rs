//! Decisions in one line each, for `-v`. No object's contents are among them.

use std::fmt;

use super::decision::{Action, Decided, Decision, Refusal};
use super::route;
use crate::model::nodes::Node;
use crate::model::state::{Rack, State};
use crate::util::words;

/// `reading` says what the decision was made on.
pub fn decided(state: &State, Decided { phase, decision }: &Decided, reading: impl fmt::Display) {
    tracing::debug!(
        "{}",
        words::inert(&format!(
            "{}: on {reading} ({}), phase \"{phase}\" decides: {}",
            state.cluster.id,
            racks(state),
            describe(state, decision)
        ))
    );
}

fn racks(state: &State) -> String {
    let rack = |rack: &Rack| {
        let ready = rack.nodes.count_where(Node::is_ready);
        let updated = rack.nodes.count_where(|node| node.is_on(&rack.revision));
        format!("{}: {ready}/{} Ready, {updated} updated, partition {}", rack.name, rack.replicas, rack.partition)
    };
    state.racks.iter().map(rack).collect::<Vec<_>>().join("; ")
}

fn describe(state: &State, decision: &Decision) -> String {
    let name = |rack: &usize| &state.racks[*rack].name;
    match decision {
        Decision::Do(Action::Hold(rack)) => format!("hold rack {}", name(rack)),
        Decision::Do(Action::Nudge(rack)) => format!("nudge rack {}", name(rack)),
        Decision::Do(Action::Release(rack)) => format!("release rack {}", name(rack)),
        Decision::Do(Action::Pin { rack, partition }) => format!("pin rack {} at {partition}", name(rack)),
        Decision::Do(Action::Advance(rack)) => format!("advance the current revision of rack {}", name(rack)),
        Decision::Do(action) => {
            let step = route::step_of(action).map(|(kind, node_ref)| route::name_of(state, kind, node_ref));
            step.into_iter().chain(route::describe(state, action)).collect::<Vec<_>>().join(", ")
        }
        Decision::Wait(waiting) => format!("wait, {waiting}"),
        Decision::Refuse(Refusal::Gate(blocker)) => format!("refuse, {blocker}"),
        Decision::Refuse(_) => "refuse".into(),
        Decision::Done => "done".into(),
    }
}
