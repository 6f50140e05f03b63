//! How a run ends: done, or paused with every rack at rest.

use std::time::Duration;

use tokio::time::{Instant, sleep, sleep_until};

use super::{Driver, Ending, RETRY, Stop};
use crate::engine::decision::Action;
use crate::engine::node_work::WorkAction;
use crate::engine::{self, change, route};
use crate::model::node_work::Runbook;
use crate::run::custody::FenceScope;
use crate::run::events::{Completion, Event, TakenStep};
use crate::run::journal::Direction;
use crate::run::pause::{ControllerWait, HoldGap, Pause, RacksAtRest, Unguarded};
use crate::run::reading::Reading;
use crate::run::{RunError, diagnosis, writes};

/// How long the writes of an ending are tried.
const PATIENCE: Duration = Duration::from_secs(20);
/// A controller that runs acts on a request within this time. Taking one back sooner would race with it.
const REACTION: Duration = Duration::from_secs(2);

impl Driver<'_> {
    pub(super) async fn end(mut self, stop: Result<Stop, RunError>) -> Result<Ending, RunError> {
        let (pause, ending) = match stop {
            Ok(Stop::Done) => {
                self.clean_up().await?;
                self.report_done();
                return Ok(Ending::Done);
            }
            Err(error) if error.is_a_lost_lock() => return Err(error),
            Err(error @ RunError::Vanished(_)) => {
                // The garbage collector may be ahead of us.
                let _ = self.store.remove(self.api).await;
                self.common.custody.release_others(self.index).await;
                let _ = self.common.custody.lock(self.index).release().await;
                return Err(error);
            }
            Err(error) => (Pause::Failed(error.to_string()), Ending::Paused),
            Ok(Stop::Pause(pause)) => (pause, Ending::Paused),
            // Only where another member goes on does one give way.
            Ok(Stop::GiveWay) => (Pause::Interrupted, Ending::Paused),
            Ok(Stop::Abort) => (Pause::ToAbort, Ending::Abort),
        };
        self.pause(&pause).await?;
        Ok(ending)
    }

    pub(super) fn report_done(&mut self) {
        let completion = match (self.job.journal.direction, self.goal.work().runbook) {
            (Direction::Back, Runbook::Change) => Completion::TakenBack,
            (Direction::Back, _) => Completion::GivenUp,
            (Direction::Forward, Runbook::Change) => Completion::Made,
            (Direction::Forward, Runbook::Restart) => Completion::Restarted,
            (Direction::Forward, Runbook::Replace) => Completion::Replaced,
            (Direction::Forward, Runbook::Drain) => Completion::Drained,
        };
        self.reporter.report(&self.id, &Event::Done(completion));
    }

    async fn clean_up(&mut self) -> Result<(), RunError> {
        self.persist(async |driver| driver.common.custody.remove_journals().await).await?;
        self.release().await
    }

    async fn release(&mut self) -> Result<(), RunError> {
        self.common.custody.release_others(self.index).await;
        self.persist(async |driver| driver.common.custody.lock(driver.index).release().await).await
    }

    /// Exit status 4 promises that the racks are at rest, so anything less is an error.
    async fn pause(&mut self, pause: &Pause) -> Result<(), RunError> {
        self.recreate_before_pausing().await?;
        let rested = match self.bring_to_rest().await {
            Err(error) if error.is_a_lost_lock() => return Err(error),
            rested => rested,
        };
        self.job.journal.paused = Some(self.reporter.describe(pause));
        self.job.journal.pause_reason = Some(pause.reason());
        let saved = self.persist(async |driver| driver.store.save(&driver.fenced, &driver.job.journal).await).await;
        // That is only for `status` there, so a member that is out of reach goes without.
        for (index, journal) in &mut self.other_journals {
            (journal.paused, journal.pause_reason) = (self.job.journal.paused.clone(), self.job.journal.pause_reason);
            let _ = self.common.custody.save_other(*index, journal).await;
        }

        let racks = match &rested {
            Ok(reading) => Some(self.account_of(reading).await),
            Err(_) => None,
        };
        let direction = self.job.journal.direction;
        self.reporter.report(&self.id, &Event::Paused { pause, racks: racks.as_ref(), direction });
        rested.and(saved)?;
        self.release().await
    }

    /// Takes back what has not begun and holds every rack. Returns a reading that shows it.
    async fn bring_to_rest(&mut self) -> Result<Reading, RunError> {
        if let Some(asked) = self.last_request {
            sleep_until(asked + REACTION).await;
        }
        let deadline = Instant::now() + 3 * PATIENCE;
        let mut last_raced = None;
        let mut controller_wait = ControllerWait::default();
        while Instant::now() < deadline {
            let (reading, action) = self.persist(Self::step_towards_rest).await?;
            match action {
                // A controller may act on what it had read just before such a write, so its effect is looked at again.
                Some(Action::SetMembers { .. } | Action::Advance(_)) => last_raced = Some(Instant::now()),
                Some(_) => {}
                None if last_raced.is_some_and(|at| at.elapsed() < REACTION) => sleep(RETRY).await,
                None if controller_wait.is_worthwhile(&reading.state) => sleep(RETRY).await,
                None => return Ok(reading),
            }
        }
        Err(RunError::Restless(self.id.clone()))
    }

    async fn step_towards_rest(&mut self) -> Result<(Reading, Option<Action>), RunError> {
        let reading = self.read().await?;
        let action = self.move_towards_rest(&reading).await?;
        Ok((reading, action))
    }

    /// Makes the next write of a pause, if the racks are not at rest.
    pub(super) async fn move_towards_rest(&mut self, reading: &Reading) -> Result<Option<Action>, RunError> {
        let action = engine::before_pausing(&reading.state, &self.goal, &self.progress);
        if let Some(action) = &action {
            self.act(reading, action).await?;
            if let Action::SetMembers { .. } | Action::Work(_) = action {
                let detail = route::describe(&reading.state, action);
                self.reporter.report(&self.id, &Event::Step(TakenStep::write(detail)));
            }
        } else if let Some(Action::Restart(node_ref)) = self.unanswered {
            writes::sign(
                &self.fenced,
                reading.stateful_set(node_ref.rack)?,
                &format!("{} (paused)", self.common.signature),
            )
            .await?;
            self.unanswered = None;
        }
        Ok(action)
    }

    /// Tries something, behind a fresh fence each time, until it works or plainly will not.
    async fn persist<T>(&mut self, attempt: impl AsyncFn(&mut Self) -> Result<T, RunError>) -> Result<T, RunError> {
        let deadline = Instant::now() + PATIENCE;
        loop {
            (self.fenced, self.scope) =
                (self.common.custody.fenced(self.index, FenceScope::OwnMember)?, FenceScope::OwnMember);
            let result = match self.common.custody.confirm(self.index, self.scope).await {
                Ok(()) => attempt(self).await,
                Err(error) => Err(error),
            };
            match result {
                Err(error) if (error.is_transient() || error.is_a_denial()) && Instant::now() < deadline => {
                    sleep(RETRY).await
                }
                result => return result,
            }
        }
    }

    async fn account_of(&self, reading: &Reading) -> RacksAtRest {
        let state = &reading.state;
        let unguarded = Unguarded::of(state);
        let lacking: Vec<_> =
            state.racks.iter().filter(|rack| rack.lacks_stateful_set).map(|rack| rack.name.clone()).collect();
        let gap = if self.progress.operator_is_upgrading(state) {
            Some(HoldGap::Upgrade)
        } else if !lacking.is_empty() {
            Some(HoldGap::NoStatefulSet(lacking))
        } else if matches!(self.unanswered, Some(Action::Write(..) | Action::Upgrade(_))) {
            Some(HoldGap::UnansweredWrite)
        } else if matches!(self.unanswered, Some(Action::Work(WorkAction::Evict(..) | WorkAction::Replace(..)))) {
            Some(HoldGap::UnansweredStop)
        } else if unguarded.may_stop_a_node() {
            Some(HoldGap::StepInFlight)
        } else {
            None
        };
        // In an upgrade the templates are the operator's, and nothing is repaired.
        let can_repair = !self.goal.work().stands_alone() && !state.is_upgrade_to(&state.cluster.spec.version);
        let curable = state
            .nodes(|node| !node.is_ready())
            .find(|(node_ref, _)| can_repair && change::is_curable(state, *node_ref));
        RacksAtRest {
            gap,
            is_held: !self.goal.work().stands_alone(),
            unguarded,
            facts: diagnosis::of_pods_that_are_down(self.api, reading).await,
            curable: curable.map(|(node_ref, _)| state.pod_name(node_ref)),
        }
    }
}
