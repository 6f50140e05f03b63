//! The loop: read, guard against others, decide, act.

mod ending;
mod foreseen;
mod guard;
mod step;

use std::time::Duration;

use tokio::time::{Instant, sleep};

use super::events::{Event, Reporter, Wait};
use super::gate_probe::{GateProbe, Ruling};
use super::interruption::Interruption;
use super::job::{ApplyJob, JobOrigin};
use super::journal::{Direction, Store};
use super::lock::{Lock, Vacancy};
use super::pace::{Controls, Pace};
use super::pause::Pause;
use super::reading::Reading;
use super::recorder::Recording;
use super::{RunError, back_out, hand_back};
use crate::client::api::Api;
use crate::client::watch::{Changes, Stale};
use crate::engine::decision::{Action, Decision, Waiting};
use crate::engine::goal::Goal;
use crate::engine::progress::Progress;
use crate::k8s::inventory::Inventory;
use crate::k8s::meta::Id;
use crate::k8s::path::Path;
use crate::load::survey;
use crate::model::state::Rack;
use crate::scylladb::database::Database;
use crate::util::json::or_empty;
use crate::{checks, engine};
use foreseen::Foreseen;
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
    Pause(Pause),
    Abort,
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
    job: ApplyJob,
    goal: Goal,
    progress: Progress,
    lock: Lock,
    /// What holds are signed with.
    signature: String,
    pace: Pace,
    reporter: &'a mut dyn Reporter,
    partitions: Partitions,
    gate_probe: GateProbe<'a>,
    foreseen: Foreseen,
    last_progress: Instant,
    /// When a turn last ended with anything but a denial.
    last_success: Instant,
    degraded_since: Option<Instant>,
    pods_to_upgrade: u32,
    is_holding: bool,
    /// How many were decided on, for the log.
    readings: u64,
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
async fn begin(Runner { api, who, vacancy, .. }: &Runner<'_>, job: &ApplyJob, store: &Store) -> Result<Lock, RunError> {
    let id = job.input.id();
    let journal = &job.journal;
    if job.origin == JobOrigin::New {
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

pub async fn run(runner: Runner<'_>, job: ApplyJob, reporter: &mut dyn Reporter) -> Result<Ending, RunError> {
    let mut recording = Recording::new(runner.api, runner.who, &job, reporter);
    let mut driver = start(&runner, job, &mut recording).await?;
    let stop = runner.interruption.unless_interrupted(driver.drive()).await;
    let ending = driver.end(stop.unwrap_or(Ok(Stop::Pause(Pause::Interrupted)))).await;
    recording.finish().await;
    ending
}

/// Takes no step. It takes back what an earlier run has asked for, and holds the racks.
pub async fn only_pause(
    runner: Runner<'_>,
    job: ApplyJob,
    pause: Pause,
    reporter: &mut dyn Reporter,
) -> Result<Ending, RunError> {
    let job = job.with_found_journal();
    let mut recording = Recording::new(runner.api, runner.who, &job, reporter);
    let ending = start(&runner, job, &mut recording).await?.end(Ok(Stop::Pause(pause))).await;
    recording.finish().await;
    ending
}

async fn start<'a>(runner: &Runner<'a>, job: ApplyJob, reporter: &'a mut dyn Reporter) -> Result<Driver<'a>, RunError> {
    let Runner { api, who, controls, .. } = *runner;
    let id = job.input.id().clone();
    let signature = format!("{who} since {}", crate::util::clock::now());
    let store = Store::new(&id, &signature);
    let lock = begin(runner, &job, &store).await?;
    let moves = || job.plan.safe.steps.iter().filter(|step| step.action.moves_a_node());
    reporter.set_progress(0, moves().count());
    let mut progress = Progress::new(&job.input.before);
    progress.must_settle = job.origin == JobOrigin::Journal;
    Ok(Driver {
        api,
        id,
        goal: job.input.goal(),
        progress,
        fenced: lock.fenced()?,
        store,
        last_request: None,
        unanswered: None,
        lock,
        signature,
        pace: Pace::new(controls),
        reporter,
        partitions: Partitions::default(),
        gate_probe: GateProbe::new(api, &job),
        foreseen: Foreseen::new(moves().filter_map(|step| Some((step.action, step.pod.clone()?)))),
        last_progress: Instant::now(),
        last_success: Instant::now(),
        degraded_since: None,
        pods_to_upgrade: 0,
        is_holding: false,
        readings: 0,
        job,
    })
}

impl Driver<'_> {
    async fn drive(&mut self) -> Result<Stop, RunError> {
        let mut changes = Changes::watch(self.api, survey::workloads(&self.id.namespace));
        let mut objects = Inventory::default();
        loop {
            let turn = self.turn(&mut changes, &mut objects).await;
            match turn.inspect_err(|_| changes.distrust()) {
                Ok(None) => self.last_success = Instant::now(),
                Ok(Some(stop)) => return Ok(stop),
                // A write that lost a race is decided again at once, on what the winner made of the object.
                Err(RunError::Client(error)) if error.is_a_conflict() && !self.is_overdue() => sleep(RETRY / 10).await,
                Err(error)
                    if error.is_transient() || (error.is_a_denial() && self.last_success.elapsed() < DENIAL_GRACE) =>
                {
                    if error.is_transient() {
                        self.last_success = Instant::now();
                    }
                    if let Some(stop) = self.wait(Wait::Retry(error.to_string())) {
                        return Ok(stop);
                    }
                    sleep(RETRY * 2).await;
                }
                Err(error) => return Err(error),
            }
        }
    }

    async fn read(&self) -> Result<Reading, RunError> {
        Reading::read(self.api, &self.goal.cluster, &self.job.journal.peers, &self.job.input.before.operator).await
    }

    /// `objects` carries what was read from one turn to the next.
    async fn turn(&mut self, changes: &mut Changes, objects: &mut Inventory) -> Result<Option<Stop>, RunError> {
        let began = Instant::now();
        let stale = changes.take();
        let fenced = self.lock.fenced();
        let peers = &self.job.journal.peers;
        let operator = &self.job.input.before.operator;
        let mut reading =
            Reading::refresh(self.api, &self.goal.cluster, peers, operator, std::mem::take(objects), &stale).await?;
        // The Lease goes with its cluster, so that is told first.
        self.require_the_same_cluster(&reading)?;
        self.fenced = fenced?;
        // Only waiting, and what no pod can stop for, is decided on a partial reading.
        let is_harmless = matches!(
            engine::next(&reading.state, &self.goal, &self.job.database, &self.progress).decision,
            Decision::Wait(_) | Decision::Do(Action::Hold(_) | Action::Nudge(_) | Action::Adopt(_))
        );
        if stale != Stale::Everything && !is_harmless {
            changes.distrust();
            return Ok(None);
        }
        let stop = self.decide(&mut reading, changes, began.elapsed()).await;
        *objects = reading.objects;
        stop
    }

    async fn decide(
        &mut self,
        reading: &mut Reading,
        changes: &mut Changes,
        effort: Duration,
    ) -> Result<Option<Stop>, RunError> {
        if let Some(change) = self.foreign_change(reading)? {
            return Ok(Some(Stop::Pause(Pause::Foreign(change))));
        }
        self.note_creation(reading).await?;
        self.note_grown_racks(reading).await?;
        if self.job.journal.direction == Direction::Back
            && let Some(rack) = back_out::outgrown(&reading.state, &self.goal.cluster, &self.job.database)
        {
            return Ok(Some(Stop::Pause(Pause::Outgrown { rack: rack.name.clone() })));
        }
        self.readings += 1;
        let decide = |reading: &Reading, database: &Database| {
            let decided = engine::next(&reading.state, &self.goal, database, &self.progress);
            engine::log::decided(&reading.state, &decided, format_args!("reading {}", self.readings));
            decided.decision
        };
        let decision = match self.gate_probe.decide(reading, &mut self.job.database, decide).await {
            Ruling::Decided(decision) => decision,
            Ruling::LookAgain => {
                changes.distrust();
                return Ok(None);
            }
            Ruling::Refused(finding) => return Ok(Some(Stop::Pause(Pause::Refused(finding)))),
            Ruling::EvidenceMissing(question, why) => {
                self.pace.gate_is_closed();
                sleep(RETRY * 2).await;
                return Ok(self.wait(Wait::ScyllaDb(question, why)));
            }
        };
        match decision {
            Decision::Done => {
                if let Some(stored) = &reading.stored {
                    hand_back::of_cluster(&self.fenced, &self.id, stored, &self.job.journal).await?;
                }
                Ok(Some(Stop::Done))
            }
            Decision::Refuse(refusal) => {
                let finding = checks::of_refusal(&reading.state, &refusal);
                Ok(Some(Stop::Pause(Pause::Refused(Box::new(finding)))))
            }
            Decision::Wait(waiting) => {
                let stop = self.wait_on(reading, &waiting);
                if stop.is_none() {
                    changes.next(effort).await;
                }
                Ok(stop)
            }
            Decision::Do(action) => self.consider(reading, &action, changes).await,
        }
    }

    /// Ties the journal and the lock to the cluster that this apply has created.
    async fn note_creation(&mut self, reading: &Reading) -> Result<(), RunError> {
        let (None, Some(uid)) = (&self.job.journal.uid, reading.uid()) else { return Ok(()) };
        self.lock.set_owner(&self.fenced, uid).await?;
        self.job.journal.uid = Some(uid.to_owned());
        self.store.save(&self.fenced, &self.job.journal).await
    }

    /// An abort must know this even if the node has failed by then.
    async fn note_grown_racks(&mut self, reading: &Reading) -> Result<(), RunError> {
        let journal = &mut self.job.journal;
        let has_grown = |rack: &&Rack| {
            let old = Path::rack(&rack.name).key("resources").get(or_empty(&journal.start));
            !old.is_null() && !journal.grown_racks.contains(&rack.name) && back_out::has_used_more_cpu(rack, old)
        };
        let grown: Vec<_> = reading.state.racks.iter().filter(has_grown).map(|rack| rack.name.clone()).collect();
        if grown.is_empty() {
            return Ok(());
        }
        journal.grown_racks.extend(grown);
        self.store.save(&self.fenced, journal).await
    }

    fn wait_on(&mut self, reading: &Reading, waiting: &Waiting) -> Option<Stop> {
        let state = &reading.state;
        self.pace.gate_is_closed();
        match &state.report.degraded {
            Some(message) if !message.contains("the object has been modified") => {
                if self.degraded_since.get_or_insert_with(Instant::now).elapsed() > DEGRADED_GRACE {
                    return Some(Stop::Pause(Pause::Degraded(message.clone())));
                }
            }
            _ => self.degraded_since = None,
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
                let phase = or_empty(&reading.stored)["status"]["upgrade"]["state"].as_str().unwrap_or("starting");
                self.wait(Wait::Upgrade { phase: phase.to_owned(), pods_left: left })
            }
            _ => self.wait(Wait::Engine(waiting.clone())),
        }
    }

    fn wait(&mut self, wait: Wait) -> Option<Stop> {
        self.reporter.report(&self.id, &Event::Waiting(&wait));
        let after = self.pace.controls.step_timeout;
        self.is_overdue().then_some(Stop::Pause(Pause::TimedOut { after, wait }))
    }

    fn is_overdue(&self) -> bool {
        let timeout = self.pace.controls.step_timeout;
        !timeout.is_zero() && self.last_progress.elapsed() > timeout
    }
}
