//! How a run ends: done, or paused with every rack at rest.

use std::time::Duration;

use tokio::time::{Instant, sleep, sleep_until};

use super::{Driver, Ending, RETRY, Stop};
use crate::apply::console::Event;
use crate::apply::journal::Direction;
use crate::apply::pause::{PauseReason, Unguarded};
use crate::apply::view::View;
use crate::apply::{Error, diagnosis, writes};
use crate::engine::decision::Action;
use crate::engine::route::{self, StepKind};
use crate::engine::{requests, safe};
use crate::{checks, words};

/// How long the writes of an ending are tried.
const PATIENCE: Duration = Duration::from_secs(20);
/// A controller that runs acts on a request within this time. Taking one back sooner would race with it.
const REACTION: Duration = Duration::from_secs(2);

impl Driver<'_> {
    pub(super) async fn end(mut self, stop: Result<Stop, Error>) -> Result<Ending, Error> {
        let (reason, message, ending) = match stop {
            Ok(Stop::Done) => {
                self.clean_up().await?;
                let message = match self.job.journal.direction {
                    Direction::Back => "the change is taken back",
                    Direction::Forward => "the change is made",
                };
                self.console.say(&self.id, &Event::Done { message });
                return Ok(Ending::Done);
            }
            Err(error @ Error::LockLost { .. }) => return Err(error),
            Err(error @ Error::Vanished(_)) => {
                // The garbage collector may be ahead of us.
                let _ = self.store.remove(self.api).await;
                let _ = self.lock.release().await;
                return Err(error);
            }
            Err(error) => (PauseReason::Error, error.to_string(), Ending::Paused),
            Ok(Stop::Pause(reason, message)) => (reason, message, Ending::Paused),
            Ok(Stop::Abort) => (PauseReason::Requested, "to abort".to_owned(), Ending::Abort),
        };
        self.pause(reason, &message).await?;
        Ok(ending)
    }

    async fn clean_up(&mut self) -> Result<(), Error> {
        self.persist(async |driver| driver.store.remove(&driver.fenced).await).await?;
        self.release().await
    }

    async fn release(&mut self) -> Result<(), Error> {
        self.persist(async |driver| driver.lock.release().await).await
    }

    /// Exit status 4 promises that the racks are at rest, so anything less is an error.
    async fn pause(&mut self, reason: PauseReason, message: &str) -> Result<(), Error> {
        let rested = match self.bring_to_rest().await {
            Err(error @ Error::LockLost { .. }) => return Err(error),
            rested => rested,
        };
        (self.job.journal.paused, self.job.journal.pause_reason) = (Some(message.to_owned()), Some(reason));
        let saved = self.persist(async |driver| driver.store.save(&driver.fenced, &driver.job.journal).await).await;

        let (unguarded, held, details) = match &rested {
            Ok(view) => self.account_of(view).await,
            Err(_) => (Unguarded::default(), false, vec!["the racks could not all be held".to_owned()]),
        };
        let command = |flag| checks::command(&format!("apply --safe {flag}"), &self.id);
        let (resume, abort) = (command("--resume"), command("--abort"));
        let event = Event::Paused { reason, message, held, unguarded: &unguarded, details: &details, resume, abort };
        self.console.say(&self.id, &event);
        rested.and(saved)?;
        self.release().await
    }

    /// Takes back what has not begun and holds every rack. Returns a reading that shows it.
    async fn bring_to_rest(&mut self) -> Result<View, Error> {
        if let Some(asked) = self.last_request {
            sleep_until(asked + REACTION).await;
        }
        let (deadline, mut last_raced) = (Instant::now() + 3 * PATIENCE, None);
        while Instant::now() < deadline {
            let (view, action) = self.persist(Self::step_towards_rest).await?;
            match action {
                // A controller may act on what it had read just before such a write, so its effect is looked at again.
                Some(Action::SetMembers { .. } | Action::Advance(_)) => last_raced = Some(Instant::now()),
                Some(_) => {}
                None if last_raced.is_some_and(|at| at.elapsed() < REACTION) => sleep(RETRY).await,
                None => return Ok(view),
            }
        }
        Err(Error::Restless(self.id.clone()))
    }

    async fn step_towards_rest(&mut self) -> Result<(View, Option<Action>), Error> {
        let view = self.read().await?;
        let action = requests::before_pausing(&view.state, &self.goal.cluster, &self.memory);
        if let Some(action) = &action {
            self.act(&view, action).await?;
            if let Action::SetMembers { .. } = action {
                let detail = route::describe(&view.state, action);
                self.console.say(&self.id, &Event::Step { action: StepKind::Write, pod: None, rack: None, detail });
            }
        } else if let Some(Action::Restart(seat)) = self.unanswered {
            writes::sign(&self.fenced, view.stateful_set(seat.rack), &format!("{} (paused)", self.signature)).await?;
            self.unanswered = None;
        }
        Ok((view, action))
    }

    /// Tries something, behind a fresh fence each time, until it works or plainly will not.
    async fn persist<T>(&mut self, attempt: impl AsyncFn(&mut Self) -> Result<T, Error>) -> Result<T, Error> {
        let deadline = Instant::now() + PATIENCE;
        loop {
            self.fenced = self.lock.fenced()?;
            let result = match self.lock.confirm().await {
                Ok(()) => attempt(self).await,
                Err(error) => Err(error),
            };
            match result {
                Err(error) if (error.is_passing() || error.is_a_denial()) && Instant::now() < deadline => {
                    sleep(RETRY).await
                }
                result => return result,
            }
        }
    }

    /// What is left unguarded, whether no node can stop, and both in words with what there is to know of pods that are down.
    async fn account_of(&self, view: &View) -> (Unguarded, bool, Vec<String>) {
        let state = &view.state;
        let mut details = diagnosis::of_pods_that_are_down(self.api, view).await;
        let curable = state.nodes(|node| !node.is_ready()).find(|(seat, _)| safe::is_curable(state, *seat));
        details.extend(curable.map(|(seat, _)| {
            format!("if this change is its cure, resume with --repair {}", words::shell(&state.pod_name(seat)))
        }));

        let unguarded = Unguarded::of(state);
        let lacking = words::list(state.racks.iter().filter(|rack| rack.lacks_stateful_set).map(|rack| &rack.name));
        let exception = if self.memory.operator_is_upgrading(state) {
            Some("the upgrade cannot be paused, and the operator goes on with it".to_owned())
        } else if !lacking.is_empty() {
            Some(format!("rack {lacking} has no StatefulSet, and so cannot be held"))
        } else if matches!(self.unanswered, Some(Action::Write(..) | Action::Upgrade(_))) {
            Some(
                "the last write of the ScyllaCluster got no answer, and may still land; see `kubectl scylla status`"
                    .into(),
            )
        } else if unguarded.may_stop_a_node() {
            Some("the hold does not stop what has begun, or what someone else has asked for".to_owned())
        } else {
            None
        };
        let held = exception.is_none();
        details.push(exception.unwrap_or("every rack is held".into()));
        details.extend(unguarded.warnings());
        (unguarded, held, details)
    }
}
