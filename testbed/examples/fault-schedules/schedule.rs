//! What a seed stands for: a cluster, a change, and what goes wrong when.

use std::fmt;
use std::time::Duration;

use fastrand::Rng;
use serde_json::{Value, json};
use testbed::Failure;

use crate::operation::Operation;

/// The seeds below this stand for plain applies. The others take the operations in turn.
pub const FIRST_SEED_OF_OPERATIONS: u64 = 100_000;
/// With fewer, no node can stop at RF 3.
const FEWEST_NODES: u32 = 3;
const RACK_NAMES: [&str; 3] = ["a", "b", "c"];
const TOPOLOGIES: [&[u32]; 8] = [&[3], &[4], &[2, 1], &[1, 2], &[2, 2], &[1, 1, 1], &[2, 1, 1], &[1, 2, 2]];

#[derive(Debug, PartialEq)]
pub struct Schedule {
    pub seed: u64,
    /// The members of each rack.
    pub racks: &'static [u32],
    /// With an operation there are no other changes.
    pub operation: Option<Operation>,
    pub changes: Vec<Change>,
    pub delays: Delays,
    /// One for each disturbed run. Undisturbed runs follow until the apply ends.
    pub rounds: Vec<Round>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Change {
    Cpu,
    Memory,
    MemoryOfRack(usize),
    Seeds,
    AddTo(usize),
    DecommissionFrom(usize),
}

/// How long a node takes.
#[derive(Debug, PartialEq)]
pub struct Delays {
    pub start: Duration,
    pub stop: Duration,
    pub decommission: Duration,
}

#[derive(Debug, PartialEq)]
pub struct Round {
    pub flags: &'static str,
    pub script: Vec<Action>,
    /// How the next run picks up.
    pub then: Way,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Way {
    Resume,
    Abort,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Action {
    /// Also over when the run ends, so that what follows hits a cluster at rest.
    Await(Moment),
    Sleep(Duration),
    Kill,
    Terminate,
    Suspend(Duration),
    /// Suspends the run, starts another once its Lease is over, and wakes it at that one's moment.
    TakeOver(Way, Moment),
    Evict(Victim),
    Fail(Victim, Failure, Duration),
    Outage(Controller, Duration),
    Write(ForeignWrite),
}

/// Counted from the start of the wait.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Moment {
    /// That many steps of any kind are announced.
    Steps(usize),
    /// That many restarts, adds, decommissions and re-creations are announced.
    NodeSteps(usize),
    /// The gate is open, and the run soaks before its next step.
    Soak,
    End,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Victim {
    /// The pod that started last, which has the new template if any has.
    Newest,
    /// Picks among the Ready pods, leaving out that of the last step.
    Bystander(usize),
    /// The same, in another rack if there is one: a StatefulSet waits for its own pods anyway.
    InAnotherRack(usize),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Controller {
    StatefulSet,
    Operator,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ForeignWrite {
    /// An annotation, which pods inherit from operator 1.12 on.
    Metadata,
    /// A field of the spec that restarts every pod.
    Spec,
    /// The starting spec and settings, as a GitOps tool's self-heal would write it.
    Revert,
}

impl Schedule {
    pub fn from_seed(seed: u64) -> Self {
        let rng = &mut Rng::with_seed(seed);
        let racks = pick(rng, &TOPOLOGIES);
        let operation =
            seed.checked_sub(FIRST_SEED_OF_OPERATIONS).map(|turn| Operation::ALL[turn as usize % Operation::ALL.len()]);
        let changes = if operation.is_some() { Vec::new() } else { changes(rng, racks) };
        let delays = Delays { start: between(rng, 0, 5), stop: between(rng, 0, 3), decommission: between(rng, 0, 4) };
        let rounds = (0..rng.usize(1..=3)).map(|_| round(rng, &changes)).collect();
        Self { seed, racks, operation, changes, delays, rounds }
    }

    pub fn named_racks(&self) -> Vec<(&'static str, u32)> {
        RACK_NAMES.into_iter().zip(self.racks.iter().copied()).collect()
    }

    pub fn start(&self) -> Value {
        match self.operation {
            Some(operation) => operation.start(&self.named_racks(), self.seed),
            None => testbed::cluster(&self.named_racks()),
        }
    }

    pub fn desired(&self) -> Value {
        let mut cluster = self.start();
        if let Some(operation) = self.operation {
            return operation.desired(cluster, self.seed);
        }
        for &change in &self.changes {
            if change == Change::Seeds {
                cluster["spec"]["externalSeeds"] = json!(["10.0.0.2"]);
            }
            for (index, members) in self.racks.iter().enumerate() {
                let rack = &mut cluster["spec"]["datacenter"]["racks"][index];
                match change {
                    Change::Cpu => resize(rack, "cpu", "4"),
                    Change::Memory => resize(rack, "memory", "16Gi"),
                    Change::MemoryOfRack(chosen) if chosen == index => resize(rack, "memory", "16Gi"),
                    Change::AddTo(chosen) if chosen == index => rack["members"] = json!(members + 1),
                    Change::DecommissionFrom(chosen) if chosen == index => rack["members"] = json!(members - 1),
                    _ => {}
                }
            }
        }
        cluster
    }
}

impl fmt::Display for Schedule {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(
            f,
            "racks {:?}, operation {:?}, changes {:?}, {:?}",
            self.racks, self.operation, self.changes, self.delays
        )?;
        self.rounds.iter().try_for_each(|round| writeln!(f, "{round:?}"))
    }
}

fn resize(rack: &mut Value, resource: &str, amount: &str) {
    for side in ["requests", "limits"] {
        rack["resources"][side][resource] = amount.into();
    }
}

fn changes(rng: &mut Rng, racks: &[u32]) -> Vec<Change> {
    let any_rack = rng.usize(..racks.len());
    let mut changes = match rng.u8(..10) {
        0..4 => vec![Change::Cpu],
        4..6 => vec![Change::Memory],
        6 => vec![Change::MemoryOfRack(any_rack), Change::Seeds],
        7 => vec![Change::Seeds],
        _ => Vec::new(),
    };
    if changes.is_empty() || rng.bool() {
        let has_a_spare_node = racks.iter().sum::<u32>() > FEWEST_NODES;
        match racks.iter().rposition(|&members| members > 1) {
            Some(rack) if has_a_spare_node && rng.u8(..4) > 0 => changes.push(Change::DecommissionFrom(rack)),
            _ => changes.push(Change::AddTo(rng.usize(..racks.len()))),
        }
    }
    changes
}

fn round(rng: &mut Rng, changes: &[Change]) -> Round {
    let (flags, mut script) = match rng.u8(..10) {
        0..2 => ("--soak 3s", late_step(rng, changes)),
        2 => ("--max-steps 1", Vec::new()),
        3 => ("--step-timeout 5s", disturbances(rng)),
        _ => ("", disturbances(rng)),
    };
    // If the run has paused or died, the cluster is left alone with one more fault.
    script.push(Action::Await(Moment::End));
    if rng.u8(..4) > 0 {
        script.push(if rng.bool() { Action::Evict(Victim::Newest) } else { cluster_fault(rng) });
    }
    script.push(Action::Sleep(between(rng, 3, 15)));
    Round { flags, script, then: way(rng) }
}

fn disturbances(rng: &mut Rng) -> Vec<Action> {
    let mut script = vec![Action::Await(moment(rng))];
    for _ in 0..rng.usize(1..=3) {
        if rng.bool() {
            script.push(Action::Sleep(between(rng, 0, 3)));
        }
        script.push(if rng.bool() { run_fault(rng) } else { cluster_fault(rng) });
    }
    script
}

/// A step is requested of a controller that is away, and the gate shuts or the run ends before it
/// is back. Independent faults would hardly ever line up so.
fn late_step(rng: &mut Rng, changes: &[Change]) -> Vec<Action> {
    let controller = pick(rng, &[Controller::StatefulSet, Controller::StatefulSet, Controller::Operator]);
    let failure = Action::Fail(Victim::InAnotherRack(rng.usize(..60)), Failure::NotReady, Duration::from_secs(20));
    let length = Duration::from_secs(12);
    let mut script = match changes {
        // No soak comes before the only step, which is the operator's to take.
        [Change::AddTo(_) | Change::DecommissionFrom(_)] => vec![Action::Outage(Controller::Operator, length)],
        _ => vec![Action::Await(Moment::Soak), Action::Outage(controller, length)],
    };
    script.push(Action::Await(Moment::NodeSteps(1)));
    script.push(pick(rng, &[failure, failure, Action::Terminate, Action::Kill]));
    script
}

fn run_fault(rng: &mut Rng) -> Action {
    match rng.u8(..7) {
        0..2 => Action::Kill,
        2..4 => Action::Terminate,
        4 => Action::Suspend(between(rng, 1, 14)),
        _ => Action::TakeOver(way(rng), if rng.bool() { Moment::End } else { moment(rng) }),
    }
}

fn cluster_fault(rng: &mut Rng) -> Action {
    let victim = if rng.bool() { Victim::Newest } else { Victim::Bystander(rng.usize(..60)) };
    match rng.u8(..10) {
        0..2 => Action::Evict(victim),
        2..5 => Action::Fail(victim, pick(rng, &[Failure::NotReady, Failure::CrashLoop]), between(rng, 5, 15)),
        5 => Action::Outage(pick(rng, &[Controller::StatefulSet, Controller::Operator]), between(rng, 3, 10)),
        _ => Action::Write(pick(rng, &[ForeignWrite::Metadata, ForeignWrite::Spec, ForeignWrite::Revert])),
    }
}

fn moment(rng: &mut Rng) -> Moment {
    if rng.bool() { Moment::Steps(rng.usize(1..=5)) } else { Moment::NodeSteps(rng.usize(1..=2)) }
}

fn way(rng: &mut Rng) -> Way {
    pick(rng, &[Way::Resume, Way::Resume, Way::Resume, Way::Abort])
}

fn between(rng: &mut Rng, least_seconds: u64, most_seconds: u64) -> Duration {
    Duration::from_millis(rng.u64(least_seconds * 1000..=most_seconds * 1000))
}

fn pick<T: Copy>(rng: &mut Rng, options: &[T]) -> T {
    options[rng.usize(..options.len())]
}

#[cfg(test)]
mod tests {
    use testbed::Json;

    use super::*;

    #[test]
    fn a_seed_always_means_the_same_real_change_that_keeps_three_nodes() {
        for seed in 0..500 {
            let schedule = Schedule::from_seed(seed);
            assert_eq!(schedule, Schedule::from_seed(seed));
            let desired = schedule.desired();
            assert_ne!(desired, schedule.start(), "{schedule}");
            let members = desired["spec"]["datacenter"]["racks"].items().iter().map(|rack| rack["members"].int());
            assert!(members.sum::<i64>() >= FEWEST_NODES.into(), "{schedule}");
        }
    }
}
