//! The loop: read, guard against others, decide, act.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use tokio::time::{Instant, sleep};

use super::console::{Console, Event};
use super::guard::Partitions;
use super::job::{self, Job, Origin};
use super::journal::{Direction, Journal};
use super::lock::Lock;
use super::pace::{Controls, Pace, Verdict};
use super::view::View;
use super::{Error, diagnosis, prompt, writes};
use crate::checks;
use crate::cluster::api::Api;
use crate::cluster::watch::Changes;
use crate::engine::decision::{Action, Decision, Goal, Memory, Stage, Waiting};
use crate::engine::gate::Shut;
use crate::engine::route::{self, StepKind};
use crate::engine::safe;
use crate::engine::state::{Outage, Seat};
use crate::finding::FindingId;
use crate::object::{Id, Metadata};
use crate::snapshot::inventory::Kind;
use crate::words;

/// The operator reports Degraded for a moment whenever one of its writes collides with one of ours.
const DEGRADED_GRACE: Duration = Duration::from_secs(15);
const RETRY: Duration = Duration::from_millis(250);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Done,
    Paused,
    /// Paused, and the user wants to go back.
    Abort,
}

/// Why the loop ended.
enum Stop {
    Done,
    Pause(String),
    Interrupted,
    Abort,
}

struct Driver<'a> {
    api: &'a Api,
    id: Id,
    job: Job,
    goal: Goal,
    memory: Memory,
    lock: Lock,
    /// What holds are signed with.
    signature: String,
    pace: Pace,
    console: &'a mut Console,
    partitions: Partitions,
    /// The pods that the plan which the user saw starts or restarts.
    foreseen: BTreeSet<String>,
    last_progress: Instant,
    degraded_since: Option<Instant>,
    pods_to_upgrade: u32,
    is_holding: bool,
}

pub async fn run(api: &Api, job: Job, who: &str, controls: &Controls, console: &mut Console) -> Result<Ending, Error> {
    let id = job.subject.id().clone();
    let interrupt = interruption();
    // The journal comes first, so that there is something to resume from whichever write is the last.
    if job.origin == Origin::New {
        job.journal.create(api, &id).await?;
    }
    let lock = Lock::acquire(api, &id, who).await?;
    if job.origin == Origin::Journal {
        job.journal.save(api, &id).await?;
    }
    let moves = || job.plan.safe.steps.iter().filter(|step| step.action.moves_a_node());
    console.progress = (0, moves().count());
    let mut memory = Memory::new(&job.subject.before);
    memory.must_settle = job.origin == Origin::Journal;
    let mut driver = Driver {
        api,
        id,
        goal: job.subject.goal(),
        memory,
        lock,
        signature: format!("{who} since {}", super::now()),
        pace: Pace::new(controls),
        console,
        partitions: Partitions::default(),
        foreseen: moves().filter_map(|step| step.pod.clone()).collect(),
        last_progress: Instant::now(),
        degraded_since: None,
        pods_to_upgrade: 0,
        is_holding: false,
        job,
    };
    let stop = tokio::select! {
        stop = driver.drive() => stop,
        () = interrupt => Ok(Stop::Interrupted),
    };
    driver.end(stop).await
}

/// Ctrl-C, or the signal with which a CI job is cancelled or a terminal is closed. It listens from the moment of the call.
fn interruption() -> impl Future<Output = ()> {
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
    async fn drive(&mut self) -> Result<Stop, Error> {
        let changes = Changes::watch(self.api, &self.id.namespace);
        loop {
            match self.turn(&changes).await {
                Ok(None) => {}
                Ok(Some(stop)) => return Ok(stop),
                // A write that lost a race is decided again at once, on what the winner made of the object.
                Err(Error::Cluster(error)) if error.code() == Some(409) && !self.is_overdue() => {
                    sleep(RETRY / 10).await
                }
                Err(Error::Cluster(error)) if error.is_passing() => {
                    if let Some(stop) = self.wait(&error.to_string()) {
                        return Ok(stop);
                    }
                    sleep(RETRY * 2).await;
                }
                Err(error) => return Err(error),
            }
        }
    }

    async fn read(&self) -> Result<View, Error> {
        View::read(self.api, &self.goal.cluster, &self.job.journal.peers, &self.job.subject.before.operator).await
    }

    async fn turn(&mut self, changes: &Changes) -> Result<Option<Stop>, Error> {
        let began = Instant::now();
        let view = self.read().await?;
        if let Some(what) = self.foreign_change(&view)? {
            return Ok(Some(Stop::Pause(format!("someone else changed {what}"))));
        }
        self.job.database.peers = view.peers.iter().map(|peer| peer.datacenter.clone()).collect();
        match safe::next(&view.state, &self.goal, &self.job.database, &self.memory) {
            Decision::Done => {
                if let Some(manifest) = &self.job.journal.manifest {
                    writes::hand_back(self.api, &self.id, &view.stored, manifest).await?;
                }
                Ok(Some(Stop::Done))
            }
            Decision::Refuse(refusal) => {
                let finding = checks::of_refusal(&view.state, &refusal);
                Ok(Some(Stop::Pause(format!("{}: {} {}", finding.id, finding.message, finding.remedy))))
            }
            Decision::Wait(waiting) => {
                let stop = self.wait_on(&view, &waiting);
                if stop.is_none() {
                    changes.next(began.elapsed()).await;
                }
                Ok(stop)
            }
            Decision::Do(action) => self.consider(&view, &action, changes).await,
        }
    }

    /// What someone else did that the run cannot go on from. Metadata that no pod inherits is simply taken in.
    fn foreign_change(&mut self, view: &View) -> Result<Option<String>, Error> {
        let (journal, state) = (&mut self.job.journal, &view.state);
        if journal.uid.as_deref().is_some_and(|uid| view.stored["metadata"]["uid"] != uid) {
            return Err(Error::Vanished(self.id.clone()));
        }
        let known = Metadata::of(&journal.desired);
        if let Some(fields) = journal.catch_up(&view.stored) {
            return Ok(Some(fields));
        }
        if Metadata::of(&journal.desired) != known {
            let wanted = if journal.direction == Direction::Back { &journal.start } else { &journal.desired };
            let mut body = self.goal.cluster.body().clone();
            body["metadata"] = wanted["metadata"].clone();
            let target = Arc::new(job::cluster(&self.id, &body)?);
            let inherited = |cluster| {
                crate::operator::template::project(
                    cluster,
                    &crate::operator::handoff::inheritable(cluster, &Metadata::default(), state.operator.release),
                    &state.operator,
                )
            };
            if inherited(&target) != inherited(&self.goal.cluster) {
                return Ok(Some("labels or annotations that the pods inherit".into()));
            }
            self.goal.cluster = target;
        }
        let operator_has_the_partitions = state.report.upgrading || self.memory.upgrade_started;
        let moved = self.partitions.observe(state).filter(|_| !operator_has_the_partitions);
        if operator_has_the_partitions {
            self.partitions = Partitions::default();
        }
        Ok(moved)
    }

    fn wait_on(&mut self, view: &View, waiting: &Waiting) -> Option<Stop> {
        let state = &view.state;
        self.pace.gate_is_shut();
        self.degraded_since = state.report.degraded.as_ref().map(|_| self.degraded_since.unwrap_or_else(Instant::now));
        if let Some(message) = state
            .report
            .degraded
            .as_ref()
            .filter(|_| self.degraded_since.is_some_and(|since| since.elapsed() > DEGRADED_GRACE))
        {
            return Some(Stop::Pause(Shut::Degraded(message.clone()).to_string()));
        }
        match waiting {
            // It takes a few milliseconds, and comes between any two steps.
            Waiting::Controller if self.last_progress.elapsed() < Duration::from_secs(5) => None,
            Waiting::Upgrade => {
                let left = state.racks.iter().map(|rack| rack.frontier()).sum();
                if std::mem::replace(&mut self.pods_to_upgrade, left) != left {
                    self.last_progress = Instant::now();
                }
                let phase = view.stored["status"]["upgrade"]["state"].as_str().unwrap_or("starting");
                self.wait(&format!("{waiting} ({phase}, {} to go)", words::count(left as usize, "pod")))
            }
            _ => self.wait(&waiting.to_string()),
        }
    }

    fn wait(&mut self, message: &str) -> Option<Stop> {
        self.console.say(&self.id, &Event::Waiting { message });
        let timeout = humantime::format_duration(self.pace.controls.step_timeout);
        self.is_overdue().then(|| Stop::Pause(format!("timed out after {timeout}: {message}")))
    }

    fn is_overdue(&self) -> bool {
        let timeout = self.pace.controls.step_timeout;
        !timeout.is_zero() && self.last_progress.elapsed() > timeout
    }

    async fn consider(&mut self, view: &View, action: &Action, changes: &Changes) -> Result<Option<Stop>, Error> {
        let Some((kind, seat)) = route::step_of(action) else { return self.act(view, action).await.map(|()| None) };
        let step = view.name_of(kind, seat);
        let is_unforeseen =
            kind == StepKind::Restart && seat.is_some_and(|seat| !self.foreseen.contains(&view.state.pod_name(seat)));
        if is_unforeseen && !self.goal.allowed.contains(&FindingId::UnexpectedTemplate) {
            return Ok(Some(Stop::Pause(format!(
                "the next step, {step}, was not in the plan; resuming shows the new one"
            ))));
        }
        let question = self.question(view, action, &step, seat.filter(|_| kind == StepKind::Restart));
        match self.pace.admit(kind, &step, &question, &self.id.name, self.console).await {
            Verdict::Go => {
                self.act(view, action).await?;
                self.announce(view, action, kind, seat);
                self.pace.step_is_done(&step);
            }
            Verdict::LookAgain => self.last_progress = Instant::now(),
            Verdict::Soak => {
                let message =
                    format!("soaking for {} before: {step}", humantime::format_duration(self.pace.controls.soak));
                self.console.say(&self.id, &Event::Waiting { message: &message });
                let _ = tokio::time::timeout(self.pace.controls.soak.min(Duration::from_secs(1)), changes.next(RETRY))
                    .await;
                self.last_progress = Instant::now();
            }
            Verdict::LimitReached => {
                return Ok(Some(Stop::Pause(format!("--max-steps is reached; the next step is: {step}"))));
            }
            Verdict::Pause => return Ok(Some(Stop::Pause(format!("at your request, before: {step}")))),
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

    async fn act(&mut self, view: &View, action: &Action) -> Result<(), Error> {
        self.lock.confirm().await?;
        if let Action::Write(_, cluster) | Action::Upgrade(cluster) = action {
            // The API server may add defaults that we do not know, so it is asked what the write will come to.
            let address =
                crate::cluster::api::Address::all(Kind::ScyllaCluster, &self.id.namespace).with("dryRun", "All");
            let result = crate::cluster::survey::write(self.api, &view.stored, cluster, address)
                .await
                .map_err(|error| retry_if_removal(error, action))?;
            self.job.journal.expected.truncate(1);
            self.job.journal.expected.push(crate::object::write::user_part(&result));
            self.job.journal.save(self.api, &self.id).await?;
        }
        self.partitions.expect(&view.state, action);
        writes::perform(self.api, view, action, &self.job.journal, &self.signature).await?;
        self.memory.note(&view.state, action);
        // From here on, a return to how things were before is someone else's doing.
        self.partitions.confirm();
        self.job.journal.expected.drain(..self.job.journal.expected.len().saturating_sub(1));
        if !matches!(action, Action::Hold(_) | Action::Pin { .. }) {
            self.last_progress = Instant::now();
        }
        Ok(())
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

    async fn end(mut self, stop: Result<Stop, Error>) -> Result<Ending, Error> {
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
    async fn let_a_restart_land(&self) {
        for _ in 0..12 {
            match self.read().await.map(|view| safe::next(&view.state, &self.goal, &self.job.database, &self.memory)) {
                Ok(Decision::Wait(Waiting::Restart(_) | Waiting::Controller | Waiting::Scaling)) => sleep(RETRY).await,
                _ => return,
            }
        }
    }

    /// Holds every rack, and says what there is to know about the pods that are down.
    async fn hold_everything(&self) -> Result<Vec<String>, Error> {
        let deadline = Instant::now() + Duration::from_secs(20);
        loop {
            match self.hold_once().await {
                Ok(Some(details)) => return Ok(details),
                Err(Error::Cluster(error)) if error.is_passing() && Instant::now() < deadline => sleep(RETRY).await,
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

/// The webhook refuses to remove a rack until the status has caught up, and asks for a retry.
fn retry_if_removal(error: crate::cluster::Error, action: &Action) -> crate::cluster::Error {
    match (error, action) {
        (crate::cluster::Error::Refused { doing, code: 400 | 403 | 422, message }, Action::Write(Stage::Finish, _)) => {
            crate::cluster::Error::Refused { doing, code: 503, message }
        }
        (error, _) => error,
    }
}
