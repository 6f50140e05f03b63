//! A whole run: one cluster, or the members of a database one after another.
//!
//! Only one member is ever driven, so one node of the database moves at a time. An upgrade takes several turns, since no
//! node may join or leave while versions are mixed: first each member does what comes before its upgrade, then each is
//! upgraded, and then each does the rest.

use std::collections::VecDeque;

use super::{Driver, Ending, Stop};
use crate::engine::activity;
use crate::engine::decision::{Action, Decision, Waiting};
use crate::engine::gate::Blocker;
use crate::engine::goal::Goal;
use crate::engine::progress::Progress;
use crate::engine::route::StepKind;
use crate::run::RunError;
use crate::run::custody::{Custody, RunPart};
use crate::run::events::Reporter;
use crate::run::interruption::Interruption;
use crate::run::job::{ApplyJob, JobOrigin};
use crate::run::pace::{Controls, Pace};
use crate::run::pause::Pause;
use crate::run::recorder::Recording;
use crate::run::rollout::Rollout;

/// Who runs the jobs of one command, and how.
pub struct Runner<'a> {
    pub who: &'a str,
    pub controls: &'a Controls,
    pub interruption: &'a Interruption,
}

/// What all members of a run have in common.
pub(super) struct Common {
    pub custody: Custody,
    /// What holds are signed with.
    pub signature: String,
    pub planned_steps: usize,
}

/// One turn of one member.
pub(super) struct Leg {
    pub index: usize,
    pub goal: Goal,
    pub progress: Progress,
    pub way: GivesWay,
}

/// Where a member lets the others go first.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum GivesWay {
    BeforeItsUpgrade,
    AtMixedVersions,
    Never,
}

impl GivesWay {
    pub fn at(self, decision: &Decision) -> bool {
        match decision {
            Decision::Do(Action::Upgrade(_)) => self == Self::BeforeItsUpgrade,
            Decision::Wait(Waiting::Gate(Blocker::MixedVersions { .. })) => self != Self::Never,
            _ => false,
        }
    }

    fn next(self) -> Self {
        if self == Self::BeforeItsUpgrade { Self::AtMixedVersions } else { Self::Never }
    }
}

impl Leg {
    fn first(index: usize, job: &ApplyJob, way: GivesWay) -> Self {
        let mut progress = Progress::new(&job.input.before);
        progress.must_settle = job.origin == JobOrigin::Journal;
        Self { index, goal: job.input.goal(), progress, way }
    }
}

/// Puts the members of a database in the order in which they are to be changed, which is otherwise the given one.
///
/// An abort finds nothing else done while a new datacenter is not there. A step in flight must be watched, and a node that
/// is down keeps the gate of every other member shut.
pub fn put_in_order(parts: &mut [RunPart]) {
    parts.sort_by_cached_key(|RunPart { job, .. }| {
        let state = &job.input.before;
        (!job.has_work(), state.exists, activity::under_way(state).is_none(), state.node_counts().down() == 0)
    });
}

async fn begin(runner: &Runner<'_>, parts: &mut [RunPart]) -> Result<Common, RunError> {
    let signature = format!("{} since {}", runner.who, crate::util::clock::now());
    let custody = Custody::take(parts, runner.who, &signature).await?;
    let steps = parts.iter().filter(|part| part.job.has_work()).flat_map(|part| &part.job.plan.safe.steps);
    Ok(Common { custody, signature, planned_steps: steps.filter(|step| step.action.moves_a_node()).count() })
}

/// `parts` are one cluster, or all members of one database. At least one has work.
pub async fn run(runner: Runner<'_>, mut parts: Vec<RunPart>, reporter: &mut dyn Reporter) -> Result<Ending, RunError> {
    let common = begin(&runner, &mut parts).await?;
    let working = || parts.iter().map(|part| &part.job).enumerate().filter(|(_, job)| job.has_work());
    let mut pace = Pace::new(runner.controls, Rollout::of(working().flat_map(|(_, job)| &job.plan.safe.steps)));
    let scales =
        working().any(|(_, job)| job.plan.safe.count(StepKind::Add) + job.plan.safe.count(StepKind::Decommission) > 0);
    let way = if scales { GivesWay::BeforeItsUpgrade } else { GivesWay::AtMixedVersions };
    let mut legs: VecDeque<_> = working().map(|(index, job)| Leg::first(index, job, way)).collect();
    while let Some(mut leg) = legs.pop_front() {
        if legs.is_empty() {
            leg.way = GivesWay::Never;
        }
        let index = leg.index;
        let mut recording = Recording::new(common.custody.api(index), runner.who, &parts[index].job, reporter);
        let mut driver = Driver::new(&common, &mut parts, leg, &mut pace, &mut recording);
        let stop = runner.interruption.unless_interrupted(driver.drive()).await;
        let ending = match stop.unwrap_or(Ok(Stop::Pause(Pause::Interrupted))) {
            Ok(Stop::GiveWay) => {
                legs.push_back(Leg { index, goal: driver.goal, progress: driver.progress, way: driver.way.next() });
                driver.job.origin = JobOrigin::Journal;
                None
            }
            Ok(Stop::Done) if !legs.is_empty() => {
                driver.report_done();
                None
            }
            stop => Some(driver.end(stop).await),
        };
        recording.finish().await;
        if let Some(ending) = ending {
            return ending;
        }
    }
    Ok(Ending::Done)
}

/// Takes no step. It takes back what an earlier run has asked of the part at `index`, and holds its racks.
pub async fn only_pause(
    runner: Runner<'_>,
    mut parts: Vec<RunPart>,
    index: usize,
    pause: Pause,
    reporter: &mut dyn Reporter,
) -> Result<Ending, RunError> {
    parts.iter_mut().for_each(|part| part.job.keep_found_journal());
    let common = begin(&runner, &mut parts).await?;
    let job = &parts[index].job;
    let leg = Leg::first(index, job, GivesWay::Never);
    let mut recording = Recording::new(common.custody.api(index), runner.who, job, reporter);
    let mut pace = Pace::new(runner.controls, Rollout::default());
    let ending = Driver::new(&common, &mut parts, leg, &mut pace, &mut recording).end(Ok(Stop::Pause(pause))).await;
    recording.finish().await;
    ending
}
