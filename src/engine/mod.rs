//! The reconcile engine. It is pure: a snapshot and a goal go in, and the next step comes out.
//!
//! `plan` runs it to the end against a simulated cluster. `apply` asks it for one step at a time.

pub mod activity;
pub mod adoption;
pub mod change;
pub mod decision;
pub mod gate;
pub mod goal;
pub mod grow;
pub mod log;
pub mod node_work;
pub mod orphans;
pub mod progress;
pub mod requests;
pub mod rest;
pub mod route;
pub mod simulation;
pub mod stages;
#[cfg(test)]
mod tests;

use crate::model::state::State;
use crate::scylladb::database::Database;
use decision::{Action, Decided};
use gate::Gate;
use goal::{Goal, Operation};
use progress::Progress;

/// The one step function.
pub fn next(state: &State, goal: &Goal, database: &Database, progress: &Progress) -> Decided {
    let gate = Gate { state, database, allowed: &goal.allowed };
    match &goal.operation {
        Operation::Change(change) => change::next(goal, change, gate, progress),
        Operation::Runbook(work) => node_work::next(work, gate),
    }
}

/// The next write of a run that pauses: it takes back what has not begun, and holds the racks of a change.
pub fn before_pausing(state: &State, goal: &Goal, progress: &Progress) -> Option<Action> {
    node_work::before_pausing(goal.work(), state).or_else(|| match &goal.operation {
        Operation::Change(_) => requests::before_pausing(state, &goal.cluster, progress),
        Operation::Runbook(_) => None,
    })
}
