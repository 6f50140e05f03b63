//! How a run ends: done, or paused with every rack held.

use std::time::Duration;

use tokio::time::{Instant, sleep};

use super::{Driver, Ending, RETRY, Stop};
use crate::apply::console::Event;
use crate::apply::journal::{Direction, Journal};
use crate::apply::{Error, diagnosis, prompt, writes};
use crate::engine::decision::{Decision, Waiting};
use crate::engine::safe;
use crate::{checks, words};

/// Ctrl-C, or the signal with which a CI job is cancelled or a terminal is closed. It listens from the moment of the call.
pub fn interruption() -> impl Future<Output = ()> {
    #[cfg(unix)]
    let signals = {
        use tokio::signal::unix::{SignalKind, signal};
        [SignalKind::interrupt(), SignalKind::terminate(), SignalKind::hangup()].map(signal)
    };
    #[cfg(windows)]
    let signals = [tokio::signal::windows::ctrl_c()];
    let waits = signals.map(|signal| {
        Box::pin(async move {
            match signal {
                Ok(mut signal) => drop(signal.recv().await),
                Err(_) => std::future::pending().await,
            }
        })
    });
    async move { drop(futures::future::select_all(waits).await) }
}

impl Driver<'_> {
    pub(super) async fn end(mut self, stop: Result<Stop, Error>) -> Result<Ending, Error> {
        prompt::restore_terminal();
        let (reason, ending) = match stop {
            Ok(Stop::Done) => {
                self.lock.release().await?;
                Journal::remove(self.api, &self.id).await?;
                let message = if self.job.journal.direction == Direction::Back {
                    "the change is taken back"
                } else {
                    "the change is made"
                };
                self.console.say(&self.id, &Event::Done { message });
                return Ok(Ending::Done);
            }
            Err(error @ (Error::Locked { .. } | Error::Vanished(_))) => return Err(error),
            Err(error) => (error.to_string(), Ending::Paused),
            Ok(Stop::Pause(reason)) => (reason, Ending::Paused),
            Ok(Stop::Abort) => ("to abort".to_owned(), Ending::Abort),
            Ok(Stop::Interrupted) => {
                self.let_a_restart_land().await;
                ("interrupted".to_owned(), Ending::Paused)
            }
        };
        let details = self.hold_everything().await;
        self.job.journal.paused = Some(reason.clone());
        let saved = self.job.journal.save(self.api, &self.id).await;
        let command = |flag| checks::command(&format!("apply --safe {flag}"), &self.id);
        let shown = details.as_deref().unwrap_or_default();
        self.console.say(
            &self.id,
            &Event::Paused { message: &reason, details: shown, resume: command("--resume"), abort: command("--abort") },
        );
        // Exit status 4 promises that every rack is held.
        details.and(saved)?;
        self.lock.release().await?;
        Ok(ending)
    }

    /// A pod that is held before it is recreated comes back on the old template, and would restart twice.
    async fn let_a_restart_land(&mut self) {
        let (began, mut again) = (Instant::now(), std::pin::pin!(interruption()));
        loop {
            let decision =
                self.read().await.map(|view| safe::next(&view.state, &self.goal, &self.job.database, &self.memory));
            match decision {
                // A pod takes 15 seconds to stop, or 60 behind a load balancer.
                Ok(Decision::Wait(waiting @ Waiting::Restart(_))) if began.elapsed() < Duration::from_secs(90) => {
                    let message = format!("to pause, as {waiting}; interrupt again to pause now");
                    self.console.say(&self.id, &Event::Waiting { message: &message });
                }
                Ok(Decision::Wait(Waiting::Controller | Waiting::Scaling))
                    if began.elapsed() < Duration::from_secs(3) => {}
                _ => return,
            }
            if tokio::time::timeout(RETRY, &mut again).await.is_ok() {
                return;
            }
        }
    }

    /// Holds every rack, and says what there is to know about the pods that are down.
    async fn hold_everything(&self) -> Result<Vec<String>, Error> {
        let deadline = Instant::now() + Duration::from_secs(20);
        loop {
            match self.hold_once().await {
                Ok(Some(details)) => return Ok(details),
                Err(error) if (error.is_passing() || error.is_a_denial()) && Instant::now() < deadline => {
                    sleep(RETRY).await
                }
                Err(error) => return Err(error),
                Ok(None) => {}
            }
        }
    }

    /// None if it had to write, so that the result is checked.
    async fn hold_once(&self) -> Result<Option<Vec<String>>, Error> {
        let view = self.read().await?;
        let state = &view.state;
        let is_upgrading =
            state.report.upgrading || (self.memory.upgrade_started && state.is_upgrade_to(&state.cluster.spec.version));
        if !is_upgrading && writes::hold_all(self.api, &view, &self.signature).await? > 0 {
            return Ok(None);
        }
        let mut details = diagnosis::of_pods_that_are_down(self.api, &view).await;
        let curable = state.nodes(|node| !node.is_ready()).find(|(seat, _)| safe::is_curable(state, *seat));
        details.extend(curable.map(|(seat, _)| {
            format!("if this change is its cure, resume with --repair {}", words::shell(&state.pod_name(seat)))
        }));
        details.push(
            if is_upgrading {
                "the upgrade cannot be paused, and the operator goes on with it"
            } else {
                "every rack is held"
            }
            .into(),
        );
        Ok(Some(details))
    }
}
