//! Disturbs `apply --safe`, and the other operations, in seeded random ways, and judges what became of the nodes.
//!
//! A seed makes a [`schedule`], and the [`player`] carries it out in a namespace of its own. What
//! it did and what the API server [`record`]ed make one [`timeline`], which the [`watcher`] judges.
//! This crate does not depend on the plugin: it knows only the program and its JSON.

mod operation;
mod outages;
mod player;
mod record;
mod report;
mod run;
mod schedule;
mod timeline;
mod watcher;

use std::path::Path;
use std::process::ExitCode;
use std::sync::Mutex;
use std::time::Duration;
use std::{env, fs, thread};

use testbed::ControlPlane;

use outages::Outages;
use player::Stage;
use record::Record;
use report::Tally;
use schedule::Schedule;

fn main() -> ExitCode {
    let arguments: Vec<_> = env::args().skip(1).collect();
    let [plugin, count, first] = &arguments[..] else { return usage() };
    let jobs = env::var("JOBS").unwrap_or("20".into());
    let (Ok(count @ 1..), Ok(first), Ok(jobs @ 1..)) = (count.parse(), first.parse(), jobs.parse()) else {
        return usage();
    };
    if play_all(Path::new(plugin), first, count, jobs) { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

fn usage() -> ExitCode {
    eprintln!("usage: [JOBS=N] scripts/fault-schedules [COUNT] [FIRST-SEED]");
    ExitCode::from(2)
}

/// Returns whether all passed.
fn play_all(plugin: &Path, first: u64, count: usize, jobs: usize) -> bool {
    // A build in the meantime must not change the program under test.
    let folder = tempfile::tempdir().expect("a temporary folder");
    let copy = folder.path().join("kubectl-scylla");
    fs::copy(plugin, &copy).expect("the plugin's program");

    let needs_hosts = first.saturating_add(count as u64) > schedule::FIRST_SEED_OF_OPERATIONS;
    let plane = if needs_hosts { ControlPlane::dedicated_with_hosts() } else { ControlPlane::dedicated() };
    let stage = Stage { plugin: copy, record: Record::start(&plane), outages: Outages::new(&plane), plane };
    let seeds = Mutex::new((first..=u64::MAX).take(count));
    let next_seed = || seeds.lock().unwrap().next();
    let tally = Mutex::new(Tally::new(stage.plane.release()));
    let work = || {
        while let Some(seed) = next_seed() {
            let schedule = Schedule::from_seed(seed);
            // The test bed panics when it fails, and the other schedules are still worth having.
            let played = thread::scope(|scope| scope.spawn(|| player::play(&stage, &schedule)).join());
            tally.lock().unwrap().add(&schedule, played.ok());
        }
    };
    thread::scope(|scope| {
        for _ in 0..jobs.min(count) {
            scope.spawn(work);
            // Creating a cluster is the costly part, so they don't all do it at once.
            thread::sleep(Duration::from_secs(1));
        }
    });
    stage.outages.wait_out();
    tally.into_inner().unwrap().conclude()
}
