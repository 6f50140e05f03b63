//! Which run is in charge, what its plan still allows, and when it could act.

use std::time::Duration;

use crate::schedule::Way;
use crate::timeline::{Exit, Step};

/// Runs are numbered from 1.
#[derive(Default)]
pub struct Runs {
    all: Vec<Run>,
    /// The run that took the Lease last.
    in_charge: Option<usize>,
    /// When the run in charge was awake. The last span may be open.
    awake: Vec<(Duration, Option<Duration>)>,
    /// When a run in charge last ended by itself, and so had its chance to take steps back.
    last_orderly_end: Option<Duration>,
}

struct Run {
    way: Way,
    unused_steps: Vec<Step>,
    state: State,
    was_taken_over: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Awake,
    Suspended,
    Ended,
}

impl Runs {
    pub fn have_begun(&self) -> bool {
        !self.all.is_empty()
    }

    pub fn in_charge(&self) -> Option<usize> {
        self.in_charge
    }

    pub fn start(&mut self, way: Way, plan: &[Step]) {
        self.all.push(Run { way, unused_steps: plan.to_vec(), state: State::Awake, was_taken_over: false });
    }

    /// The Lease has a new holder: the newest run that is awake, or else one whose write outlived
    /// it. Returns the way that it goes.
    pub fn hand_over(&mut self, now: Duration) -> Option<Way> {
        let newest = self.all.len().checked_sub(1)?;
        let index = self.all.iter().rposition(|run| run.state == State::Awake).unwrap_or(newest);
        if let Some(old) = self.in_charge.replace(index + 1).filter(|&old| old != index + 1) {
            self.all[old - 1].was_taken_over = true;
        }
        self.change(index + 1, self.all[index].state, now);
        Some(self.all[index].way)
    }

    pub fn suspend(&mut self, run: usize, now: Duration) {
        self.change(run, State::Suspended, now);
    }

    pub fn wake(&mut self, run: usize, now: Duration) {
        // It may have ended just before it was to be suspended.
        if self.all[run - 1].state == State::Suspended {
            self.change(run, State::Awake, now);
        }
    }

    pub fn end(&mut self, run: usize, exit: Exit, now: Duration) {
        self.change(run, State::Ended, now);
        if self.in_charge == Some(run) && matches!(exit, Exit::Status(_)) {
            self.last_orderly_end = Some(now);
        }
    }

    fn change(&mut self, run: usize, state: State, now: Duration) {
        self.all[run - 1].state = state;
        if self.in_charge != Some(run) {
            return;
        }
        if let Some((_, end)) = self.awake.last_mut() {
            end.get_or_insert(now);
        }
        if state == State::Awake {
            self.awake.push((now, None));
        }
    }

    /// For how long between two times a run in charge was awake.
    pub fn time_awake(&self, from: Duration, to: Duration) -> Duration {
        self.awake.iter().map(|&(start, end)| end.unwrap_or(to).saturating_sub(start.max(from))).sum()
    }

    pub fn left_in_good_order_since(&self, time: Duration) -> bool {
        self.last_orderly_end.is_some_and(|end| end >= time)
    }

    /// Returns whether the run's plan lists the step. Each listing is good for one time.
    pub fn tick_off(&mut self, run: Option<usize>, step: &Step) -> bool {
        let Some(run) = run else { return false };
        let steps = &mut self.all[run - 1].unused_steps;
        let position = steps.iter().position(|listed| listed == step);
        position.map(|position| steps.remove(position)).is_some()
    }

    /// A run that was taken over, if it is the only one awake: any write of the plugin's is then its.
    pub fn lone_run_without_the_lease(&self) -> Option<usize> {
        let awake: Vec<_> = (1..).zip(&self.all).filter(|(_, run)| run.state == State::Awake).collect();
        match awake[..] {
            [(number, run)] if run.was_taken_over => Some(number),
            _ => None,
        }
    }
}
