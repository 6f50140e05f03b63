//! Takes one of the engine's actions, if the person in control lets it.

use std::time::Duration;

use tokio::time::Instant;

use super::{Driver, RETRY, Stop};
use crate::apply::console::Event;
use crate::apply::pace::Verdict;
use crate::apply::pause::PauseReason;
use crate::apply::view::View;
use crate::apply::{Error, writes};
use crate::cluster::api::Address;
use crate::cluster::watch::Changes;
use crate::cluster::{self, patch};
use crate::engine::decision::{Action, Stage};
use crate::engine::route::{self, StepKind};
use crate::engine::state::{Outage, Seat};
use crate::finding::FindingId;
use crate::object::path::Path;
use crate::object::write;
use crate::snapshot::inventory::Kind;

impl Driver<'_> {
    pub(super) async fn consider(
        &mut self,
        view: &View,
        action: &Action,
        changes: &mut Changes,
    ) -> Result<Option<Stop>, Error> {
        match action {
            Action::Hold(_)
            | Action::Pin { .. }
            | Action::Advance(_)
            | Action::Nudge(_)
            | Action::Release(_)
            | Action::Restart(_) => changes.note(&[Kind::StatefulSet]),
            Action::Adopt(_) => changes.note(&[Kind::Pod]),
            Action::Write(..)
            | Action::SetMembers { .. }
            | Action::Scrub(_)
            | Action::Repair(..)
            | Action::Upgrade(_) => changes.distrust(),
        }
        let Some((kind, seat)) = route::step_of(action) else { return self.act(view, action).await.map(|()| None) };
        let step = view.name_of(kind, seat);
        let is_unforeseen =
            kind == StepKind::Restart && seat.is_some_and(|seat| !self.foreseen.contains(&view.state.pod_name(seat)));
        if is_unforeseen && !self.goal.open_ended && !self.goal.allowed.contains(&FindingId::UnexpectedTemplate) {
            return Ok(Some(Stop::Pause(
                PauseReason::UnplannedStep,
                format!("the next step, {step}, was not in the plan; resuming shows the new one"),
            )));
        }
        let question = self.question(view, action, &step, seat.filter(|_| kind == StepKind::Restart));
        match self.pace.admit(kind, &step, &question, &self.id.name, self.console).await {
            Verdict::Go => {
                self.act(view, action).await?;
                self.announce(view, action, kind, seat);
                self.pace.step_is_done(&step);
                if matches!(kind, StepKind::Restart | StepKind::Add) {
                    self.witness.last_started = seat.map(|seat| view.state.pod_name(seat));
                }
            }
            Verdict::LookAgain => {
                changes.distrust();
                self.last_progress = Instant::now();
            }
            Verdict::Soak => {
                let message =
                    format!("soaking for {} before: {step}", humantime::format_duration(self.pace.controls.soak));
                self.console.say(&self.id, &Event::Waiting { message: &message });
                let _ = tokio::time::timeout(self.pace.controls.soak.min(Duration::from_secs(1)), changes.next(RETRY))
                    .await;
                self.last_progress = Instant::now();
            }
            Verdict::LimitReached => {
                return Ok(Some(Stop::Pause(
                    PauseReason::MaxSteps,
                    format!("--max-steps is reached; the next step is: {step}"),
                )));
            }
            Verdict::Pause => {
                return Ok(Some(Stop::Pause(PauseReason::Requested, format!("at your request, before: {step}"))));
            }
            Verdict::Abort => return Ok(Some(Stop::Abort)),
        }
        Ok(None)
    }

    fn question(&self, view: &View, action: &Action, step: &str, restarting: Option<Seat>) -> String {
        let during = restarting
            .map(|seat| self.job.database.availability(&view.state.census(Some((Outage::Restart, seat))), None));
        let margin = during
            .as_ref()
            .and_then(|during| during.tightest())
            .map(|standing| format!("leaves {} replicas up, need {}", standing.margin.live, standing.margin.needed));
        route::describe(&view.state, action)
            .or(margin)
            .map_or_else(|| step.to_owned(), |detail| format!("{step} ({detail})"))
    }

    pub(super) async fn act(&mut self, view: &View, action: &Action) -> Result<(), Error> {
        self.lock.confirm().await?;
        self.record_outcome(view, action).await?;
        self.partitions.expect(&view.state, action);
        self.memory.intend(&view.state, action);
        if route::step_of(action).is_some_and(|(kind, _)| kind.moves_a_node() || kind == StepKind::Upgrade) {
            self.last_request = Some(Instant::now());
        }
        let earlier = self.unanswered.replace(action.clone());
        if let Err(error) = writes::perform(&self.fenced, view, action, &self.job.journal, &self.signature).await {
            if !error.leaves_doubt() {
                self.unanswered = earlier;
            }
            return Err(error.into());
        }
        // Holding other racks does nothing to a write that is still on its way.
        let only_rests = matches!(action, Action::Hold(_) | Action::Pin { .. } | Action::Advance(_));
        self.unanswered = earlier.filter(|_| only_rests);
        self.memory.note(&view.state, action);
        // From here on, a return to how things were before is someone else's doing.
        self.partitions.confirm();
        if let Action::Write(..) | Action::Upgrade(_) = action {
            self.job.journal.expected.drain(..self.job.journal.expected.len().saturating_sub(1));
        }
        if !only_rests && !matches!(action, Action::SetMembers { .. }) {
            self.last_progress = Instant::now();
        }
        Ok(())
    }

    /// Puts in the journal what a write will make of the ScyllaCluster, so that a later run knows it for ours.
    async fn record_outcome(&mut self, view: &View, action: &Action) -> Result<(), Error> {
        let expected = &mut self.job.journal.expected;
        match action {
            Action::Write(_, cluster) | Action::Upgrade(cluster) => {
                // The API server may add defaults that we do not know, so it is asked.
                let address = Address::all(Kind::ScyllaCluster, &self.id.namespace).with("dryRun", "All");
                let result = patch::write(self.api, &view.stored, cluster, address)
                    .await
                    .map_err(|error| retry_if_removal(error, action))?;
                expected.truncate(1);
                expected.push(write::user_part(&result));
            }
            // This may be on top of someone else's change, which must go on being told as theirs.
            Action::SetMembers { rack, members } => {
                for mut object in expected.clone() {
                    Path::rack(&view.state.racks[*rack].name).key("members").set(&mut object, (*members).into());
                    if !expected.contains(&object) {
                        expected.push(object);
                    }
                }
            }
            _ => return Ok(()),
        }
        self.store.save(&self.fenced, &self.job.journal).await
    }

    fn announce(&mut self, view: &View, action: &Action, kind: StepKind, seat: Option<Seat>) {
        let rack = match action {
            // Racks are held again between any two steps, which is not worth a line.
            Action::Hold(_) if self.is_holding => return,
            Action::Hold(rack) | Action::Nudge(rack) | Action::Release(rack) => Some(*rack),
            _ => seat.map(|seat| seat.rack),
        };
        self.is_holding = kind != StepKind::Hold && kind != StepKind::Release;
        self.console.progress.0 = self.pace.steps_taken();
        let (pod, rack) =
            (seat.map(|seat| view.state.pod_name(seat)), rack.map(|rack| view.state.racks[rack].name.as_str()));
        self.console
            .say(&self.id, &Event::Step { action: kind, pod, rack, detail: route::describe(&view.state, action) });
    }
}

/// The webhook refuses to remove a rack until the status has caught up, and asks for a retry.
fn retry_if_removal(error: cluster::Error, action: &Action) -> cluster::Error {
    match (error, action) {
        (cluster::Error::Refused { doing, code: 400 | 403 | 422, message }, Action::Write(Stage::Finish, _)) => {
            cluster::Error::Refused { doing, code: 503, message }
        }
        (error, _) => error,
    }
}
