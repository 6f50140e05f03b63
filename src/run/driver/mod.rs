//! The loop: read, guard against others, decide, act.

mod ending;
mod foreseen;
mod grow;
mod guard;
mod laps;
mod last_look;
mod legs;
mod step;

use std::time::Duration;

use tokio::time::{Instant, sleep};

use super::custody::{FenceScope, RunPart};
use super::events::{Event, Reporter, Wait};
use super::gate_probe::{GateProbe, Ruling};
use super::job::ApplyJob;
use super::journal::{Direction, Journal, Store};
use super::pace::Pace;
use super::pause::Pause;
use super::reading::Reading;
use super::siblings::Siblings;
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
use legs::{Common, GivesWay, Leg};
pub use legs::{Runner, only_pause, put_in_order, run};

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
    /// Another member of the database goes first, and this one goes on later.
    GiveWay,
    Pause(Pause),
    Abort,
}

struct Driver<'a> {
    /// For reading.
    api: &'a Api,
    /// For writing what was decided on the present reading.
    fenced: Api,
    /// The Leases behind that.
    scope: FenceScope,
    common: &'a Common,
    /// This cluster's place among the members of the run.
    index: usize,
    store: &'a Store,
    siblings: Siblings<'a>,
    other_journals: Vec<(usize, &'a mut Journal)>,
    /// When a node step was last asked for.
    last_request: Option<Instant>,
    /// The last action, while it is not known whether its write went through.
    unanswered: Option<Action>,
    id: Id,
    job: &'a mut ApplyJob,
    goal: Goal,
    progress: Progress,
    way: GivesWay,
    pace: &'a mut Pace,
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
    /// The pod whose hosts were last looked at, and when.
    looked_at: Option<(String, Instant)>,
    /// The pod whose replace this run has begun. Its further writes are no steps of their own.
    replacing: Option<String>,
    /// How many were decided on, for the log.
    readings: u64,
}

impl<'a> Driver<'a> {
    fn new(
        common: &'a Common,
        parts: &'a mut [RunPart],
        Leg { index, goal, progress, way }: Leg,
        pace: &'a mut Pace,
        reporter: &'a mut dyn Reporter,
    ) -> Self {
        let custody = &common.custody;
        let api = custody.api(index);
        let siblings = Siblings::new(custody, parts, index);
        let mut jobs: Vec<_> = parts.iter_mut().map(|part| &mut part.job).enumerate().collect();
        let (_, job) = jobs.remove(index);
        reporter.set_member(job.input.label());
        reporter.set_progress(pace.steps_taken(), common.planned_steps);
        let moves = job.plan.safe.steps.iter().filter(|step| step.action.moves_a_node());
        Self {
            api,
            // Every turn, and every write of an ending, begins with a fence of its own.
            fenced: api.fenced(|| false),
            scope: FenceScope::EveryMember,
            common,
            index,
            store: custody.store(index),
            siblings,
            other_journals: jobs.into_iter().map(|(index, job)| (index, &mut job.journal)).collect(),
            id: job.input.id().clone(),
            goal,
            progress,
            way,
            last_request: None,
            unanswered: None,
            pace,
            reporter,
            partitions: Partitions::default(),
            gate_probe: GateProbe::new(api, job),
            foreseen: Foreseen::new(moves.filter_map(|step| Some((step.action, step.pod.clone()?)))),
            last_progress: Instant::now(),
            last_success: Instant::now(),
            degraded_since: None,
            pods_to_upgrade: 0,
            is_holding: false,
            looked_at: None,
            replacing: None,
            readings: 0,
            job,
        }
    }

    async fn drive(&mut self) -> Result<Stop, RunError> {
        let mut changes = Changes::default();
        changes.watch(self.api, survey::workloads(&self.id.namespace));
        self.siblings.watch(&mut changes);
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
        let operator = &self.job.input.before.operator;
        let mut reading = Reading::read(self.api, &self.goal.cluster, &self.job.journal.peers, operator).await?;
        reading.add_particulars(self.api, self.goal.work(), &Stale::Everything).await?;
        Ok(reading)
    }

    /// `objects` carries what was read from one turn to the next.
    async fn turn(&mut self, changes: &mut Changes, objects: &mut Inventory) -> Result<Option<Stop>, RunError> {
        if let Some(stop) = self.recreate().await? {
            return Ok(Some(stop));
        }
        let began = Instant::now();
        let stale = changes.take();
        let [fenced, fenced_for_rest] =
            [FenceScope::EveryMember, FenceScope::OwnMember].map(|scope| self.common.custody.fenced(self.index, scope));
        let peers = &self.job.journal.peers;
        let operator = &self.job.input.before.operator;
        let own = Reading::refresh(self.api, &self.goal.cluster, peers, operator, std::mem::take(objects), &stale);
        let (reading, mut siblings) = futures::join!(own, self.siblings.refresh(&stale));
        let mut reading = reading?;
        if siblings.is_ok() && self.gate_probe.lacks_witnesses(&reading.state, &self.goal.cluster) {
            siblings = self.siblings.ask(&self.job.input.settings).await;
        }
        // The Lease goes with its cluster, so that is told first.
        self.require_the_same_cluster(&reading)?;
        reading.add_particulars(self.api, self.goal.work(), &stale).await?;
        (self.fenced, self.scope) = (fenced?, FenceScope::EveryMember);
        reading.siblings = match siblings {
            Err(error) if error.is_transient() || error.is_a_denial() => {
                (self.fenced, self.scope) = (fenced_for_rest?, FenceScope::OwnMember);
                changes.distrust();
                return if stale == Stale::Everything { self.await_member(&reading, &error).await } else { Ok(None) };
            }
            siblings => siblings?,
        };
        self.gate_probe.set_peers(&reading, &mut self.job.database);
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

    /// With a member out of reach the gate is shut, perhaps for long. So the racks are brought to rest as for a pause.
    async fn await_member(&mut self, reading: &Reading, error: &RunError) -> Result<Option<Stop>, RunError> {
        if let Some(change) = self.foreign_change(reading)? {
            return Ok(Some(Stop::Pause(Pause::Foreign(change))));
        }
        self.pace.gate_is_closed();
        let stop = self.wait(Wait::Retry(error.to_string()));
        if stop.is_none() && self.move_towards_rest(reading).await?.is_none() {
            sleep(RETRY * 2).await;
        }
        Ok(stop)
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
            && !self.goal.work().stands_alone()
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
        self.follow(&reading.state, &decision);
        match decision {
            _ if self.way.at(&decision) => Ok(Some(Stop::GiveWay)),
            Decision::Done => {
                if let Some(stored) = reading.stored.as_ref().filter(|_| !self.goal.work().stands_alone()) {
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
        let (None, None, Some(uid)) = (&self.job.journal.uid, &self.job.journal.recreation, reading.uid()) else {
            return Ok(());
        };
        self.common.custody.lock(self.index).set_owner(&self.fenced, Some(uid)).await?;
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
            Some(message) if !passes_by_itself(message) => {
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

/// Whether the operator is Degraded by our own writes: by one that collided with its own, or because we have taken back
/// the members of a new rack, whose Services it cannot look at until it has made the StatefulSet.
fn passes_by_itself(degraded: &str) -> bool {
    let awaits_a_rack = degraded.contains("can't delete Service(s)")
        && degraded.split("statefulset ").skip(1).any(|rest| rest.contains(" is missing"));
    degraded.contains("the object has been modified") || awaits_a_rack
}

#[cfg(test)]
mod tests {
    use super::passes_by_itself;

    #[test]
    fn a_new_rack_that_awaits_its_stateful_set_is_no_reason_to_pause() {
        let degraded = |cause: &str| format!("ServiceControllerDegraded: can't delete Service(s): {cause}");
        assert!(passes_by_itself(&degraded("statefulset ns/c-dc-b is missing")));
        assert!(passes_by_itself(&degraded("[statefulset ns/c-dc-b is missing, statefulset ns/c-dc-c is missing]")));
        assert!(!passes_by_itself(&degraded(r#"service ns/c-dc-b-0 is missing "scylla/rack" label"#)));
    }
}
