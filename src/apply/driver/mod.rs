//! The loop: read, guard against others, decide, act.

mod ending;
mod guard;
mod step;

use std::collections::BTreeSet;
use std::time::Duration;

use tokio::time::{Instant, sleep};

use super::console::{Console, Event};
use super::interruption::Interruption;
use super::job::{Job, Origin};
use super::journal::{Direction, Store};
use super::lock::{Lock, Vacancy};
use super::pace::{Controls, Pace};
use super::pause::PauseReason;
use super::view::View;
use super::witness::{Ruling, Witness};
use super::{Error, back_out, hand_back};
use crate::availability::database::Database;
use crate::cluster::api::Api;
use crate::cluster::watch::{Changes, Stale};
use crate::engine::decision::{Action, Decision, Goal, Memory, Waiting};
use crate::engine::gate::Shut;
use crate::engine::safe;
use crate::engine::state::Rack;
use crate::finding::Finding;
use crate::object::Id;
use crate::object::path::Path;
use crate::snapshot::inventory::Inventory;
use crate::{checks, words};
use guard::Partitions;

/// The operator reports Degraded for a moment whenever one of its writes collides with one of ours.
const DEGRADED_GRACE: Duration = Duration::from_secs(15);
/// An API server that has just started denies everything until it has read the Roles.
const DENIAL_GRACE: Duration = Duration::from_secs(30);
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
    Pause(PauseReason, String),
    Abort,
}

impl Stop {
    fn refused(finding: &Finding) -> Self {
        Self::Pause(PauseReason::Refused, format!("{}: {} {}", finding.id, finding.message, finding.remedy))
    }
}

struct Driver<'a> {
    /// For reading.
    api: &'a Api,
    /// For writing what was decided on the present reading.
    fenced: Api,
    store: Store,
    /// When a node step was last asked for.
    last_request: Option<Instant>,
    /// The last action, while it is not known whether its write went through.
    unanswered: Option<Action>,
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
    witness: Witness<'a>,
    /// The pods that the plan which the user saw starts or restarts.
    foreseen: BTreeSet<String>,
    last_progress: Instant,
    /// When a turn last ended with anything but a denial.
    last_success: Instant,
    degraded_since: Option<Instant>,
    pods_to_upgrade: u32,
    is_holding: bool,
}

/// Who runs the jobs of one command, and how.
pub struct Runner<'a> {
    pub api: &'a Api,
    pub who: &'a str,
    pub controls: &'a Controls,
    pub interruption: &'a Interruption,
    /// What was seen of the lock while the job was planned.
    pub vacancy: &'a Vacancy,
}

/// Takes the lock and the journal. A run that gets only one of them leaves nothing of its own behind.
async fn begin(Runner { api, who, vacancy, .. }: &Runner<'_>, job: &Job, store: &Store) -> Result<Lock, Error> {
    let (id, journal) = (job.subject.id(), &job.journal);
    if job.origin == Origin::New {
        // The journal comes first, so that there is something to resume from whichever write is the last.
        store.create(api, journal).await?;
        let lock = Lock::acquire(api, id, who, vacancy, journal.uid.as_deref()).await;
        if lock.is_err() {
            let _ = store.remove(api).await;
        }
        return lock;
    }
    let lock = Lock::acquire(api, id, who, vacancy, journal.uid.as_deref()).await?;
    if let Err(error) = store.take_over(&lock.fenced()?, journal).await {
        let _ = lock.release().await;
        return Err(error);
    }
    Ok(lock)
}

pub async fn run(runner: Runner<'_>, job: Job, console: &mut Console) -> Result<Ending, Error> {
    let Runner { api, who, controls, interruption, .. } = runner;
    let id = job.subject.id().clone();
    let signature = format!("{who} since {}", super::now());
    let store = Store::new(&id, &signature);
    let lock = begin(&runner, &job, &store).await?;
    let moves = || job.plan.safe.steps.iter().filter(|step| step.action.moves_a_node());
    console.progress = (0, moves().count());
    let mut memory = Memory::new(&job.subject.before);
    memory.must_settle = job.origin == Origin::Journal;
    let mut driver = Driver {
        api,
        id,
        goal: job.subject.goal(),
        memory,
        fenced: lock.fenced()?,
        store,
        last_request: None,
        unanswered: None,
        lock,
        signature,
        pace: Pace::new(controls),
        console,
        partitions: Partitions::default(),
        witness: Witness::new(api, &job),
        foreseen: moves().filter_map(|step| step.pod.clone()).collect(),
        last_progress: Instant::now(),
        last_success: Instant::now(),
        degraded_since: None,
        pods_to_upgrade: 0,
        is_holding: false,
        job,
    };
    let interrupted = || Ok(Stop::Pause(PauseReason::Interrupted, "interrupted".into()));
    let stop = interruption.unless_interrupted(driver.drive()).await.unwrap_or_else(interrupted);
    driver.end(stop).await
}

impl Driver<'_> {
    async fn drive(&mut self) -> Result<Stop, Error> {
        let (mut changes, mut objects) = (Changes::watch(self.api, &self.id.namespace), Inventory::default());
        loop {
            let turn = self.turn(&mut changes, &mut objects).await;
            match turn.inspect_err(|_| changes.distrust()) {
                Ok(None) => self.last_success = Instant::now(),
                Ok(Some(stop)) => return Ok(stop),
                // A write that lost a race is decided again at once, on what the winner made of the object.
                Err(Error::Cluster(error)) if error.code() == Some(409) && !self.is_overdue() => {
                    sleep(RETRY / 10).await
                }
                Err(error)
                    if error.is_passing() || (error.is_a_denial() && self.last_success.elapsed() < DENIAL_GRACE) =>
                {
                    if error.is_passing() {
                        self.last_success = Instant::now();
                    }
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

    /// `objects` carries what was read from one turn to the next.
    async fn turn(&mut self, changes: &mut Changes, objects: &mut Inventory) -> Result<Option<Stop>, Error> {
        let (began, stale) = (Instant::now(), changes.take());
        let fenced = self.lock.fenced();
        let (peers, operator) = (&self.job.journal.peers, &self.job.subject.before.operator);
        let mut view =
            View::refresh(self.api, &self.goal.cluster, peers, operator, std::mem::take(objects), &stale).await?;
        // The Lease goes with its cluster, so that is told first.
        self.require_the_same_cluster(&view)?;
        self.fenced = fenced?;
        // Only waiting, and what no pod can stop for, is decided on a partial reading.
        let is_harmless = matches!(
            safe::next(&view.state, &self.goal, &self.job.database, &self.memory),
            Decision::Wait(_) | Decision::Do(Action::Hold(_) | Action::Nudge(_) | Action::Adopt(_))
        );
        if stale != Stale::Everything && !is_harmless {
            changes.distrust();
            return Ok(None);
        }
        let stop = self.decide(&mut view, changes, began.elapsed()).await;
        *objects = view.objects;
        stop
    }

    async fn decide(
        &mut self,
        view: &mut View,
        changes: &mut Changes,
        effort: Duration,
    ) -> Result<Option<Stop>, Error> {
        if let Some(what) = self.foreign_change(view)? {
            return Ok(Some(Stop::Pause(PauseReason::ForeignChange, format!("someone else changed {what}"))));
        }
        self.note_creation(view).await?;
        self.note_grown_racks(view).await?;
        if self.job.journal.direction == Direction::Back
            && let Some(rack) = back_out::outgrown(&view.state, &self.goal.cluster, &self.job.database)
        {
            let message = format!(
                "a node of rack {} has come up with more CPU, and with tablets it may not start with less; resuming keeps that rack's resources",
                rack.name
            );
            return Ok(Some(Stop::Pause(PauseReason::Refused, message)));
        }
        let decide = |view: &View, database: &Database| safe::next(&view.state, &self.goal, database, &self.memory);
        let decision = match self.witness.decide(view, &mut self.job.database, decide).await {
            Ruling::Decided(decision) => decision,
            Ruling::LookAgain => {
                changes.distrust();
                return Ok(None);
            }
            Ruling::Refused(finding) => return Ok(Some(Stop::refused(&finding))),
            Ruling::EvidenceMissing(message) => {
                self.pace.gate_is_shut();
                sleep(RETRY * 2).await;
                return Ok(self.wait(&message));
            }
        };
        match decision {
            Decision::Done => {
                hand_back::of_cluster(&self.fenced, &self.id, &view.stored, &self.job.journal).await?;
                Ok(Some(Stop::Done))
            }
            Decision::Refuse(refusal) => Ok(Some(Stop::refused(&checks::of_refusal(&view.state, &refusal)))),
            Decision::Wait(waiting) => {
                let stop = self.wait_on(view, &waiting);
                if stop.is_none() {
                    changes.next(effort).await;
                }
                Ok(stop)
            }
            Decision::Do(action) => self.consider(view, &action, changes).await,
        }
    }

    /// Ties the journal and the lock to the cluster that this apply has created.
    async fn note_creation(&mut self, view: &View) -> Result<(), Error> {
        let (None, Some(uid)) = (&self.job.journal.uid, view.stored["metadata"]["uid"].as_str()) else { return Ok(()) };
        self.lock.set_owner(&self.fenced, uid).await?;
        self.job.journal.uid = Some(uid.to_owned());
        self.store.save(&self.fenced, &self.job.journal).await
    }

    /// An abort must know this even if the node has failed by then.
    async fn note_grown_racks(&mut self, view: &View) -> Result<(), Error> {
        let journal = &mut self.job.journal;
        let has_grown = |rack: &&Rack| {
            let old = Path::rack(&rack.name).key("resources").get(&journal.start);
            !old.is_null() && !journal.grown_racks.contains(&rack.name) && back_out::has_used_more_cpu(rack, old)
        };
        let grown: Vec<_> = view.state.racks.iter().filter(has_grown).map(|rack| rack.name.clone()).collect();
        if grown.is_empty() {
            return Ok(());
        }
        journal.grown_racks.extend(grown);
        self.store.save(&self.fenced, journal).await
    }

    fn wait_on(&mut self, view: &View, waiting: &Waiting) -> Option<Stop> {
        let state = &view.state;
        self.pace.gate_is_shut();
        let is_lasting = |message: &&String| !message.contains("the object has been modified");
        self.degraded_since =
            state.report.degraded.as_ref().filter(is_lasting).map(|_| self.degraded_since.unwrap_or_else(Instant::now));
        if let Some(message) = state
            .report
            .degraded
            .as_ref()
            .filter(|_| self.degraded_since.is_some_and(|since| since.elapsed() > DEGRADED_GRACE))
        {
            return Some(Stop::Pause(PauseReason::OperatorDegraded, Shut::Degraded(message.clone()).to_string()));
        }
        match waiting {
            // These take a few milliseconds, and come with every step.
            Waiting::Controller | Waiting::Requested(_) if self.last_progress.elapsed() < Duration::from_secs(5) => {
                None
            }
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
        self.is_overdue()
            .then(|| Stop::Pause(PauseReason::StepTimeout, format!("timed out after {timeout}: {message}")))
    }

    fn is_overdue(&self) -> bool {
        let timeout = self.pace.controls.step_timeout;
        !timeout.is_zero() && self.last_progress.elapsed() > timeout
    }
}
