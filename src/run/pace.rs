//! A person's control over the steps: confirmations, the canary limit and the soak time.

use std::collections::BTreeSet;
use std::time::Duration;

use tokio::time::Instant;

use super::events::Reporter;
use super::prompt::{self, Choice};
use super::rollout::Rollout;
use crate::client::connection::duration;
use crate::engine::route::StepKind;

#[derive(Clone, Debug, clap::Args)]
#[command(next_help_heading = "Control")]
pub struct Controls {
    /// Ask nothing; required where there is no terminal
    #[arg(short, long)]
    pub yes: bool,
    /// Pause after this many restarts, replaces, adds and decommissions, as a canary
    #[arg(long, value_name = "N")]
    pub max_steps: Option<usize>,
    /// Let the cluster run for this long, with every node up, between two such steps
    #[arg(long, value_name = "DURATION", value_parser = duration, default_value = "0s")]
    pub soak: Duration,
    /// Pause if a step, or the wait for its gate, takes longer; 0 waits for ever
    #[arg(long, value_name = "DURATION", value_parser = duration, default_value = "1h")]
    pub step_timeout: Duration,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Admission {
    Go,
    /// Time has passed over a question, so the step must be decided again.
    LookAgain,
    Soak,
    LimitReached,
    Pause,
    Abort,
}

pub struct Pace {
    pub controls: Controls,
    pub rollout: Rollout,
    asking: bool,
    approved: Option<String>,
    /// The disruptive steps that were attempted. One that seemed to fail may have gone through, so it counts.
    taken: BTreeSet<String>,
    /// Since when the next step's gate has been open.
    open_since: Option<Instant>,
}

impl Pace {
    pub fn new(controls: &Controls, rollout: Rollout) -> Self {
        Self {
            rollout,
            asking: !controls.yes,
            controls: controls.clone(),
            approved: None,
            taken: BTreeSet::new(),
            open_since: None,
        }
    }

    pub fn steps_taken(&self) -> usize {
        self.taken.len()
    }

    pub fn gate_is_closed(&mut self) {
        self.open_since = None;
    }

    /// Whether `step`, such as `restart c-dc-a-0`, may be taken now. `question` is the same with its figures.
    pub async fn admit(
        &mut self,
        kind: StepKind,
        step: &str,
        question: &str,
        cluster: &str,
        reporter: &mut dyn Reporter,
    ) -> Admission {
        let disrupts = kind.moves_a_node() || matches!(kind, StepKind::Upgrade | StepKind::Grow | StepKind::Recreate);
        if disrupts && !self.taken.contains(step) {
            if self.controls.max_steps.is_some_and(|most| self.taken.len() >= most) {
                return Admission::LimitReached;
            }
            if !self.taken.is_empty() && self.open_since.get_or_insert_with(Instant::now).elapsed() < self.controls.soak
            {
                return Admission::Soak;
            }
        }
        let must_type = matches!(kind, StepKind::Decommission | StepKind::Replace) && !self.controls.yes;
        let must_ask = must_type || (self.asking && (disrupts || kind == StepKind::Adopt));
        if must_ask && self.approved.as_deref() != Some(step) {
            reporter.make_way();
            match if must_type { prompt::deletion(step, cluster).await } else { prompt::step(question).await } {
                Choice::GoOn => {}
                Choice::GoOnWithoutAsking => self.asking = false,
                Choice::Pause => return Admission::Pause,
                Choice::Abort => return Admission::Abort,
            }
            self.approved = Some(step.to_owned());
            return Admission::LookAgain;
        }
        if disrupts {
            self.taken.insert(step.to_owned());
            self.open_since = None;
        }
        Admission::Go
    }

    /// A confirmation is good for one step, even if the same one comes up again.
    pub fn step_is_done(&mut self, step: &str) {
        self.approved.take_if(|approved| approved == step);
    }
}
