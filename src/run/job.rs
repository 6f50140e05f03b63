//! One cluster's apply, planned and ready to run: a new one, or one that is picked up from its journal.

use std::sync::Arc;

use serde_json::Value;

use super::back_out::back_out;
use super::events::PlanNote;
use super::journal::{Direction, Journal};
use super::judged_settings::JudgedSettings;
use super::{RunError, reading};
use crate::checks::rack_held::RACK_HELD;
use crate::checks::rollout_in_flight::ROLLOUT_IN_FLIGHT;
use crate::engine;
use crate::engine::node_work::replace::{self, ReplaceStage};
use crate::engine::progress::Progress;
use crate::engine::requests;
use crate::engine::route::StepKind;
use crate::input::databases::{self, Peer, PeerIndex};
use crate::input::evidence::{self, Missing};
use crate::input::plan_input::PlanInput;
use crate::input::surroundings::Surroundings;
use crate::k8s::inventory::Inventory;
use crate::k8s::kind::Kind;
use crate::k8s::meta::Id;
use crate::k8s::write;
use crate::model::finding::{Finding, Severity};
use crate::model::node_work::{Chore, Drain, NodeTask, NodeWork, Runbook};
use crate::model::overrides::Override;
use crate::observe::particulars;
use crate::operator::cluster::ScyllaCluster;
use crate::operator::names::journal_name;
use crate::plan::node_work::with_change::{self, ChangeExtras};
use crate::plan::{self, Plan, node_work};
use crate::scylladb::database::Database;
use crate::util::json::Lenient;

pub struct ApplyJob {
    pub input: PlanInput,
    pub plan: Plan,
    pub database: Database,
    pub journal: Journal,
    pub origin: JobOrigin,
    /// The journal of a deleted cluster of the same name, which is in the way.
    pub dead_journal: Option<Value>,
    /// The journal as it was found, before this run gave it a new direction.
    found_journal: Option<Journal>,
    /// What it cannot begin without.
    pub missing: Vec<Missing>,
    /// What to tell the user before they agree.
    pub notes: Vec<PlanNote>,
    /// A member of the database that nothing was asked of, so that its plan is neither shown nor judged.
    pub is_bystander: bool,
    pub judged_settings: JudgedSettings,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum JobOrigin {
    New,
    Journal,
}

/// What is to become of an unfinished apply.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ResumeMode {
    Resume,
    /// Go on, but to what a new manifest says.
    Redirect,
    Abort,
}

impl ApplyJob {
    pub fn new(input: PlanInput, peers: &[Peer], surroundings: &Surroundings, who: &str) -> Result<Self, RunError> {
        match Journal::find(input.id(), &surroundings.current)? {
            Some(mut paused)
                if input.work().runbook == Runbook::Replace
                    && input.membership().is_none()
                    && paused.can_wait_for_a_replace() =>
            {
                let input = with_running_settings(input, &mut paused, &surroundings.current)?;
                paused.settings_history.note_run(&input, surroundings);
                let job = Self::anew(input, peers, surroundings, who, Some(paused.clone()));
                Ok(Self { journal: job.journal.setting_aside(paused), notes: vec![PlanNote::SetsAside], ..job })
            }
            Some(journal) => Err(unfinished(&input, &journal)),
            None => Ok(Self::anew(input, peers, surroundings, who, None)),
        }
    }

    /// The same over any journal of a member that has only stood by so far.
    pub fn anew(
        input: PlanInput,
        peers: &[Peer],
        surroundings: &Surroundings,
        who: &str,
        found: Option<Journal>,
    ) -> Self {
        let peer_ids = peers.iter().filter_map(|peer| peer.id.clone()).collect();
        let mut journal = Journal::begin(&input, &surroundings.current, peer_ids, who).in_place_of(found.as_ref());
        found.as_ref().and_then(Journal::joint).cloned().into_iter().for_each(|joint| journal.join(joint));
        let mut job = Self::planned(input, peers, surroundings, journal, JobOrigin::New, Vec::new());
        job.journal.stands_by = job.input.membership().is_some() && !job.has_work();
        Self { dead_journal: job.dead_journal.filter(|_| found.is_none()), found_journal: found, ..job }
    }

    /// For a member that is locked with the others, and left alone whatever is pending there.
    pub fn standing_by(mut self) -> Self {
        self.journal.stands_by = true;
        Self { is_bystander: true, missing: Vec::new(), ..self }
    }

    pub fn pick_up(
        input: PlanInput,
        mut journal: Journal,
        mode: ResumeMode,
        extras: ChangeExtras,
        surroundings: &Surroundings,
    ) -> Result<Self, RunError> {
        let id = input.id().clone();
        let found_journal = Some(journal.clone());
        let in_sight = PeerIndex::new(std::slice::from_ref(&input), surroundings).of(&input);
        let peers = reading::merge(
            reading::peers_of(&journal.peers, &surroundings.current, &input.before.operator)?,
            &in_sight,
        );
        let mut notes = vec![PlanNote::Started { by: journal.started_by.clone(), at: journal.started_at.clone() }];
        let foreign = journal.catch_up(input.stored.as_ref());
        let stands_alone = journal.work().stands_alone();
        match (mode, foreign) {
            (ResumeMode::Redirect, _) if stands_alone => return Err(RunError::NoManifestToReplace(id)),
            // The spec is none of its business, so it goes on under whatever that is now.
            (_, _) if stands_alone => {
                journal.desired = input.after_safe.body().clone();
                journal.start = Some(journal.desired.clone());
                if mode == ResumeMode::Abort {
                    journal.direction = Direction::Back;
                }
            }
            // Whatever wrote the change has written another, such as its revert.
            (ResumeMode::Resume, Some(_)) if journal.was_written_by_another() => {
                journal.desired = input.after_safe.body().clone();
                journal.start = Some(journal.desired.clone());
            }
            (ResumeMode::Resume, Some(fields)) => return Err(RunError::Diverged { id, fields }),
            (ResumeMode::Resume, None) => {}
            (ResumeMode::Redirect, _) => {
                journal.direction = Direction::Forward;
                journal.desired = input.after_safe.body().clone();
                journal.manifest = Some(input.manifest.value.clone());
            }
            (ResumeMode::Abort, _) if journal.was_written_by_another() => return Err(RunError::NoWayBack(id)),
            (ResumeMode::Abort, foreign) => {
                notes.extend(foreign.map(PlanNote::UndoesForeignChange));
                journal.direction = Direction::Back;
                journal.manifest = None;
            }
        }
        let start = journal.start.as_ref().map(|start| cluster(&id, start)).transpose()?;
        let mut restoration = None;
        let target = match (journal.direction, &start) {
            (Direction::Forward, _) => cluster(&id, &journal.desired)?,
            (Direction::Back, _) if stands_alone => cluster(&id, &journal.desired)?,
            (Direction::Back, None) => {
                notes.push(PlanNote::KeepsCreation);
                crate::engine::stages::settings(&input.before, &input.before.cluster)
            }
            (Direction::Back, Some(start)) => {
                let database = databases::database(&input, &peers, &mut Vec::new());
                let back = back_out(&input.before, start, &journal, &database);
                notes.push(PlanNote::GoesBack);
                notes.extend(back.kept);
                restoration = Some(back.restoration);
                back.target
            }
        };
        let input = input.toward(Arc::new(target), restoration);
        let input = with_running_settings(input, &mut journal, &surroundings.current)?;
        let earlier = journal.work().clone();
        let mut work = match mode {
            ResumeMode::Abort if stands_alone => node_work::given_up(earlier.clone()),
            ResumeMode::Abort => with_change::back(&input, surroundings, extras, &earlier),
            ResumeMode::Redirect => with_change::forward(&input, surroundings, extras, &earlier),
            ResumeMode::Resume => node_work::resumed(earlier.clone(), &input.before),
        };
        let mut input = input.with_work(work.clone(), &surroundings.current);
        // Every restart is due again when settings are written anew, and the plan must say so.
        if engine::node_work::unwritten_config(&work, &input.before).next().is_some() {
            with_change::note_pods(&mut work, &input.before);
            input = input.with_work(work.clone(), &surroundings.current);
        }
        notes.extend(work_notes(&input, &earlier, mode, &surroundings.current));
        notes.extend(journal.has_set_one_aside().then_some(PlanNote::SetsAside));
        journal.set_work(work);
        journal.seen_keyspaces = input.seen_keyspaces().cloned();
        journal.paused = None;
        journal.settings = input.settings.clone();
        journal.pause_reason = None;
        journal.expected = vec![input.stored.as_ref().map(write::user_part)];
        Ok(Self { found_journal, ..Self::planned(input, &peers, surroundings, journal, JobOrigin::Journal, notes) })
    }

    fn planned(
        input: PlanInput,
        peers: &[Peer],
        surroundings: &Surroundings,
        mut journal: Journal,
        origin: JobOrigin,
        mut notes: Vec<PlanNote>,
    ) -> Self {
        let mut plan = plan::plan(&input, peers, surroundings);
        // These would advise the very command that is running.
        let is_about_itself = |finding: &Finding| [RACK_HELD, ROLLOUT_IN_FLIGHT].contains(&finding.kind);
        if origin == JobOrigin::Journal {
            plan.findings.retain(|finding| finding.severity > Severity::Info || !is_about_itself(finding));
        }
        let writes = input.after_safe != input.before.cluster || plan.safe.count(StepKind::Write) > 0;
        let tool = input.stored.as_ref().and_then(reconciler);
        if plan.safe.count(StepKind::Recreate) > 0 {
            notes.extend(tool.map(PlanNote::ReconcilerOfDeleted));
        } else if writes && !input.work().stands_alone() {
            notes.extend(tool.map(PlanNote::Reconciler));
        }
        journal.settings_history.note_run(&input, surroundings);
        let database = databases::database(&input, peers, &mut Vec::new());
        let mut missing = evidence::all_missing(&input, peers, &surroundings.current);
        if input.settings.allows(Override::EvidenceMissing) {
            // The run reads each peer before each step, which the user has waived for these.
            let unread: Vec<_> = missing.iter().filter_map(Missing::unread).collect();
            journal.peers.retain(|peer| {
                unread.iter().all(|unread| unread.namespace != peer.namespace) || peer.namespace == input.id().namespace
            });
        }
        missing.retain(|missing| missing.holds_up_an_apply(&input.settings));
        let in_the_way = surroundings.current.get(Kind::ConfigMap, &input.id().namespace, &journal_name(input.id()));
        Self {
            dead_journal: if origin == JobOrigin::New { in_the_way.cloned() } else { None },
            found_journal: None,
            is_bystander: false,
            judged_settings: JudgedSettings::of(&input, surroundings),
            plan,
            input,
            database,
            journal,
            origin,
            missing,
            notes,
        }
    }

    /// A killed run may have left a step that has not begun. If a plan is refused, that must be taken back.
    pub fn has_a_step_to_take_back(&self) -> bool {
        let state = &self.input.before;
        let work = self.input.work();
        let is_requested = !work.stands_alone() && !requests::open(state, &Progress::new(state)).is_empty();
        self.origin == JobOrigin::Journal && (is_requested || engine::node_work::before_pausing(work, state).is_some())
    }

    /// For a run that only pauses: what was refused does not get into the journal.
    pub fn keep_found_journal(&mut self) {
        match self.found_journal.take() {
            Some(found) => self.journal = found,
            None => self.journal.stands_by = true,
        }
    }

    pub fn has_work(&self) -> bool {
        !self.journal.stands_by && (self.origin == JobOrigin::Journal || !self.plan.safe.steps.is_empty())
    }
}

fn with_running_settings(input: PlanInput, journal: &mut Journal, objects: &Inventory) -> Result<PlanInput, RunError> {
    journal.settings_history.note_edits(&input.before, objects);
    match journal.settings_history.running(&input.before, objects) {
        Ok(running) => Ok(input.running_on(running)),
        Err(error) => Err(RunError::Journal { id: input.id().clone(), cause: error.to_string() }),
    }
}

/// What a run that picks up work on single nodes leaves as it is.
fn work_notes(input: &PlanInput, earlier: &NodeWork, mode: ResumeMode, objects: &Inventory) -> Vec<PlanNote> {
    if mode != ResumeMode::Abort {
        let Drain { hosts, later, .. } = &earlier.drain;
        let is_due = !later.is_empty() && !earlier.is_an_abort;
        return Vec::from_iter(
            is_due.then(|| PlanNote::DrainsOneCluster { hosts: hosts.clone(), later: later.clone() }),
        );
    }
    let mut state = input.before.clone();
    state.particulars = particulars::of(&state, earlier, objects);
    let note = |task: &NodeTask| match &task.chore {
        Chore::Replace(old) | Chore::Spare(old) => match replace::stage(&state, &task.pod, old) {
            ReplaceStage::Doomed | ReplaceStage::Joining => Some(PlanNote::KeepsReplacing { pod: task.pod.clone() }),
            ReplaceStage::Done => Some(PlanNote::KeepsReplacement { pod: task.pod.clone() }),
            ReplaceStage::Unmarked | ReplaceStage::Marked | ReplaceStage::Overtaken => None,
        },
        Chore::Evict { .. } => None,
    };
    let stops = earlier.stands_alone().then_some(PlanNote::GivesUp);
    let edited = input.work().config_maps.iter().filter(|edit| engine::node_work::is_edited_by_another(edit, &state));
    let undone = edited.map(|edit| PlanNote::UndoesForeignChange(format!("ConfigMap {}", edit.name)));
    stops.into_iter().chain(undone).chain(earlier.tasks.iter().filter_map(note)).collect()
}

/// Why nothing new can be begun while this journal is there.
pub fn unfinished(input: &PlanInput, journal: &Journal) -> RunError {
    let (id, by, at) = (input.id().clone(), journal.started_by.clone(), journal.started_at.clone());
    let resume = input.command("apply --safe --resume");
    match journal.joint() {
        Some(joint) => RunError::UnfinishedTogether { id: id.into(), datacenters: joint.describe(), by, at, resume },
        None => RunError::Unfinished { id, by, at, resume },
    }
}

pub fn cluster(id: &Id, body: &Value) -> Result<ScyllaCluster, RunError> {
    ScyllaCluster::new(id.clone(), body).map_err(|error| RunError::Journal { id: id.clone(), cause: error.to_string() })
}

/// The GitOps tool that keeps this object as a repository has it.
fn reconciler(stored: &Value) -> Option<&'static str> {
    let metadata = &stored["metadata"];
    let keys = ["labels", "annotations"]
        .into_iter()
        .filter_map(|map| metadata[map].as_object())
        .flat_map(|map| map.keys().map(String::as_str));
    let mut signs = keys.chain(stored.managed_fields().iter().map(|entry| entry["manager"].text()));
    signs.find_map(|sign| match sign {
        "kustomize-controller" | "helm-controller" => Some("Flux"),
        _ if sign.contains("toolkit.fluxcd.io/") => Some("Flux"),
        _ => sign.starts_with("argocd").then_some("Argo CD"),
    })
}
