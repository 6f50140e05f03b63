//! Takes one of the engine's actions, if the person in control lets it.

use std::time::Duration;

use tokio::time::Instant;

use super::last_look::LastLook;
use super::{Driver, RETRY, Stop};
use crate::checks::plan_overtaken;
use crate::client::api::Address;
use crate::client::watch::Changes;
use crate::client::{self, patch};
use crate::engine::decision::{Action, WriteStage};
use crate::engine::grow::GrowAction;
use crate::engine::node_work::WorkAction;
use crate::engine::route::{self, StepKind};
use crate::k8s::kind::Kind;
use crate::k8s::path::Path;
use crate::k8s::write;
use crate::model::state::{NodeRef, Outage};
use crate::plan::node_work::with_change;
use crate::run::events::{Event, TakenStep, Wait};
use crate::run::pace::Admission;
use crate::run::pause::Pause;
use crate::run::reading::Reading;
use crate::run::{RunError, writes};
use crate::util::words;

impl Driver<'_> {
    pub(super) async fn consider(
        &mut self,
        reading: &Reading,
        action: &Action,
        changes: &mut Changes,
    ) -> Result<Option<Stop>, RunError> {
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
            | Action::Grow(_)
            | Action::Repair(..)
            | Action::Work(_)
            | Action::Upgrade(_) => changes.distrust(),
        }
        self.job.judged_settings.note_reading(self.goal.work(), &reading.state);
        if let Action::Work(WorkAction::WriteConfig(edit)) = action
            && !self.job.judged_settings.may_write(&edit.name)
        {
            return Ok(Some(Stop::Pause(Pause::Refused(Box::new(plan_overtaken::of_revert(&edit.name))))));
        }
        let Some((kind, node_ref)) = route::step_of(action) else {
            return self.act(reading, action).await.map(|()| None);
        };
        // The pod's claim is deleted, so its restart is the last write of a replace.
        let is_doomed = kind == StepKind::Restart && node_ref.is_some_and(|node_ref| reading.state.is_doomed(node_ref));
        let kind = if is_doomed { StepKind::Replace } else { kind };
        let step = match self.job.input.membership() {
            // Steps are counted by their names, and each member has one of this.
            Some(membership) if matches!(kind, StepKind::Upgrade | StepKind::Grow | StepKind::Recreate) => {
                format!("{kind} datacenter {}", membership.own.datacenter)
            }
            _ => route::name_of(&reading.state, kind, node_ref),
        };
        let restarting = if kind == StepKind::Restart { node_ref } else { None };
        let is_foreseen = node_ref.is_none_or(|node_ref| self.foreseen.covers(kind, &reading.state.pod_name(node_ref)));
        let is_excused = restarting.is_some() && self.goal.allows_unplanned_restarts();
        if !is_foreseen && !is_excused {
            return Ok(Some(Stop::Pause(Pause::Unplanned { next: step })));
        }
        let pod = node_ref.map(|node_ref| reading.state.pod_name(node_ref));
        let goes_on = pod.is_some() && pod == self.replacing && kind.moves_a_node();
        let question = self.question(reading, action, &step, restarting);
        let admission = match goes_on {
            true => Admission::Go,
            false => self.pace.admit(kind, &step, &question, &self.id.name, self.reporter).await,
        };
        match admission {
            Admission::Go => {
                match self.last_look(reading, action).await? {
                    LastLook::Passed => {}
                    LastLook::JustTaken => {
                        changes.distrust();
                        return Ok(None);
                    }
                    LastLook::Failed(finding) => return Ok(Some(Stop::Pause(Pause::Refused(finding)))),
                }
                self.act(reading, action).await?;
                if goes_on {
                    return Ok(None);
                }
                if kind.moves_a_node() {
                    self.begin_lap(kind, pod.clone());
                    self.replacing = pod.filter(|_| kind == StepKind::Replace);
                }
                if let Some(node_ref) = node_ref {
                    tracing::info!("{}", words::inert(&format!("{}: {step} ({})", self.id, reading.node(node_ref))));
                }
                self.announce(reading, action, kind, node_ref);
                self.pace.step_is_done(&step);
                if kind.starts_a_node() {
                    self.gate_probe.last_started = node_ref.map(|node_ref| reading.state.pod_name(node_ref));
                }
            }
            Admission::LookAgain => {
                changes.distrust();
                self.last_progress = Instant::now();
            }
            Admission::Soak => {
                let wait = Wait::Soak { length: self.pace.controls.soak, next: step };
                self.reporter.report(&self.id, &Event::Waiting(&wait));
                let _ = tokio::time::timeout(self.pace.controls.soak.min(Duration::from_secs(1)), changes.next(RETRY))
                    .await;
                self.last_progress = Instant::now();
            }
            Admission::LimitReached => {
                return Ok(Some(Stop::Pause(Pause::MaxSteps { next: step })));
            }
            Admission::Pause => {
                return Ok(Some(Stop::Pause(Pause::Requested { next: step })));
            }
            Admission::Abort => return Ok(Some(Stop::Abort)),
        }
        Ok(None)
    }

    fn question(&self, reading: &Reading, action: &Action, step: &str, restarting: Option<NodeRef>) -> String {
        let during = restarting.map(|node_ref| {
            self.job.database.availability(&reading.state.node_counts_during(Outage::Restart, &[node_ref]), None)
        });
        let margin = during.as_ref().and_then(|during| during.tightest()).map(|quorum_status| {
            format!("leaves {} replicas up, need {}", quorum_status.margin.live, quorum_status.margin.needed)
        });
        route::describe(&reading.state, action)
            .or(margin)
            .map_or_else(|| step.to_owned(), |detail| format!("{step} ({detail})"))
    }

    pub(super) async fn act(&mut self, reading: &Reading, action: &Action) -> Result<(), RunError> {
        self.common.custody.confirm(self.index, self.scope).await?;
        self.note_work(reading, action).await?;
        self.record_outcome(reading, action).await?;
        self.partitions.expect(&reading.state, action);
        self.progress.intend(&reading.state, action);
        if route::step_of(action).is_some_and(|(kind, _)| kind.moves_a_node() || kind == StepKind::Upgrade) {
            self.last_request = Some(Instant::now());
        }
        let earlier = self.unanswered.replace(action.clone());
        if let Err(error) =
            writes::perform(&self.fenced, reading, action, &self.job.journal, &self.common.signature).await
        {
            if !error.leaves_doubt() {
                self.unanswered = earlier;
            }
            return Err(error.into());
        }
        // Holding other racks does nothing to a write that is still on its way.
        let only_rests = matches!(action, Action::Hold(_) | Action::Pin { .. } | Action::Advance(_));
        self.unanswered = if only_rests { earlier } else { None };
        self.progress.note(&reading.state, action);
        if let Action::Work(WorkAction::WriteConfig(edit)) = action {
            self.job.judged_settings.note_write(&edit.name);
        }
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

    /// What a later run must know before this write lands. A pod that has restarted since the plan, but before its
    /// settings are written, must restart again.
    async fn note_work(&mut self, reading: &Reading, action: &Action) -> Result<(), RunError> {
        let mut work = self.goal.work().clone();
        if let Action::Write(WriteStage::Settings, _) | Action::Work(WorkAction::WriteConfig(_)) = action {
            with_change::note_pods(&mut work, &reading.state);
        }
        work.drain.has_cordoned |= matches!(action, Action::Work(WorkAction::Cordon(_)));
        if work != *self.goal.work() {
            self.job.journal.set_work(work.clone());
            self.store.save(&self.fenced, &self.job.journal).await?;
            self.goal.set_work(work);
        }
        Ok(())
    }

    /// Puts in the journal what a write will make of the ScyllaCluster, so that a later run knows it for ours.
    async fn record_outcome(&mut self, reading: &Reading, action: &Action) -> Result<(), RunError> {
        let expected = &mut self.job.journal.expected;
        match action {
            Action::Write(_, cluster) | Action::Upgrade(cluster) => {
                // The API server may add defaults that we do not know, so it is asked.
                let address = Address::all(Kind::ScyllaCluster, &self.id.namespace).with("dryRun", "All");
                let result = patch::write(self.api, reading.stored.as_ref(), cluster, address)
                    .await
                    .map_err(|error| retry_if_removal(error, action))?;
                expected.truncate(1);
                expected.push(Some(write::user_part(&result)));
            }
            // This may be on top of someone else's change, which must go on being told as theirs.
            Action::SetMembers { rack, members } => {
                for mut object in expected.clone().into_iter().flatten() {
                    Path::rack(&reading.state.racks[*rack].name).key("members").set(&mut object, (*members).into());
                    if !expected.iter().flatten().any(|known| *known == object) {
                        expected.push(Some(object));
                    }
                }
            }
            Action::Grow(GrowAction::Recreate(grown)) => return self.keeper().prepare(reading, grown).await,
            _ => return Ok(()),
        }
        self.store.save(&self.fenced, &self.job.journal).await
    }

    fn announce(&mut self, reading: &Reading, action: &Action, kind: StepKind, node_ref: Option<NodeRef>) {
        let rack = match action {
            // Racks are held again between any two steps, which is not worth a line.
            Action::Hold(_) if self.is_holding => return,
            Action::Hold(rack) | Action::Nudge(rack) | Action::Release(rack) => Some(*rack),
            _ => node_ref.map(|node_ref| node_ref.rack),
        };
        self.is_holding = kind != StepKind::Hold && kind != StepKind::Release;
        self.reporter.set_progress(self.pace.steps_taken(), self.common.planned_steps);
        let step = TakenStep {
            action: kind,
            pod: node_ref.map(|node_ref| reading.state.pod_name(node_ref)),
            rack: rack.map(|rack| reading.state.racks[rack].name.clone()),
            detail: route::describe(&reading.state, action),
        };
        self.reporter.report(&self.id, &Event::Step(step));
    }
}

/// The webhook refuses to remove a rack until the status has caught up, and asks for a retry.
fn retry_if_removal(error: client::ClientError, action: &Action) -> client::ClientError {
    match (error, action) {
        (
            client::ClientError::Refused { doing, code: 400 | 403 | 422, message },
            Action::Write(WriteStage::Finish, _),
        ) => client::ClientError::NotYet { doing, message },
        (error, _) => error,
    }
}
