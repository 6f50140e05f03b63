//! Prints each schedule's verdict as it comes, and the totals.

use std::collections::BTreeMap;
use std::env;
use std::time::{Duration, Instant};

use testbed::{Json, Release};

use crate::player::Played;
use crate::run::Line;
use crate::schedule::{Action, Schedule};
use crate::timeline::{Fact, Step};
use crate::watcher::{self, Verdict};

pub struct Tally {
    operator: String,
    began: Instant,
    schedules: usize,
    failed_seeds: Vec<u64>,
    runs: usize,
    steps_judged: usize,
    faults: BTreeMap<&'static str, usize>,
    seeds_by_verdict: BTreeMap<Verdict, Vec<u64>>,
}

impl Tally {
    pub fn new(release: &Release) -> Self {
        Self {
            operator: if release.is_real { format!("operator {}", release.version) } else { "the stand-in".into() },
            began: Instant::now(),
            schedules: 0,
            failed_seeds: Vec::new(),
            runs: 0,
            steps_judged: 0,
            faults: BTreeMap::new(),
            seeds_by_verdict: BTreeMap::new(),
        }
    }

    /// `played` is None if the schedule panicked.
    pub fn add(&mut self, schedule: &Schedule, played: Option<Played>) {
        let seed = schedule.seed;
        self.schedules += 1;
        let Some(played) = played else {
            self.failed_seeds.push(seed);
            println!("seed {seed}: FAILED to play; the panic above says why\n{schedule}");
            return;
        };
        let judgement = watcher::judge(&played.timeline);
        self.runs += played.transcripts.len();
        self.steps_judged += judgement.steps;
        for fault in &played.faults {
            *self.faults.entry(name_of(fault)).or_default() += 1;
        }
        let start = played.timeline.iter().position(|entry| matches!(entry.fact, Fact::Started { .. })).unwrap_or(0);
        let zero = played.timeline[start].at;

        let has_failed = judgement.findings.iter().any(|finding| matches!(finding.verdict, Verdict::Broke(_)));
        println!("seed {seed}: {}", if has_failed { "FAILED" } else { "ok" });
        for finding in &judgement.findings {
            println!("{} {:?}: {}", clock(finding.at, zero), finding.verdict, finding.detail);
            self.seeds_by_verdict.entry(finding.verdict).or_default().push(seed);
        }
        if has_failed {
            self.failed_seeds.push(seed);
        }
        if has_failed || env::var_os("VERBOSE").is_some() {
            println!("{schedule}To run it again: scripts/fault-schedules 1 {seed}");
            print_timeline(&played, start);
        }
    }

    /// Returns whether all passed.
    pub fn conclude(mut self) -> bool {
        let took = humantime::format_duration(Duration::from_secs(self.began.elapsed().as_secs()));
        println!("\n{} schedules against {}, in {took}", self.schedules, self.operator);
        println!("{} runs; {} restarts, replaces, adds and decommissions judged", self.runs, self.steps_judged);
        println!("Faults: {:?}", self.faults);
        for (verdict, seeds) in &mut self.seeds_by_verdict {
            let count = seeds.len();
            seeds.sort_unstable();
            seeds.dedup();
            println!("{verdict:?}: {count}, in seeds {seeds:?}");
        }
        self.failed_seeds.sort_unstable();
        println!("Failed: {} {:?}", self.failed_seeds.len(), self.failed_seeds);
        self.failed_seeds.is_empty()
    }
}

/// The facts from `start` on, with the runs' output among them.
fn print_timeline(played: &Played, start: usize) {
    let facts = &played.timeline[start..];
    let mut lines: Vec<_> = facts.iter().map(|entry| (entry.at, describe(&entry.fact, played))).collect();
    for (run, (_, output)) in (1..).zip(&played.transcripts) {
        lines.extend(output.iter().map(|line| (line.at, format!("    run {run}> {}", abridge(line)))));
    }
    lines.sort_by_key(|(at, _)| *at);
    for (at, text) in lines {
        println!("{} {text}", clock(at, facts[0].at));
    }
    println!();
}

fn describe(fact: &Fact, played: &Played) -> String {
    match fact {
        Fact::Started { run, plan, .. } => {
            let steps: Vec<_> = plan.iter().map(|Step { action, pod }| format!("{action} {pod}")).collect();
            format!("Started run {run}: {}; it plans {steps:?}", played.transcripts[run - 1].0.trim_end())
        }
        Fact::Rack(rack) => format!("{rack:?}").replace('"', ""),
        _ => format!("{fact:?}").replace('"', ""),
    }
}

fn abridge(line: &Line) -> String {
    let Some(mut event) = line.event.as_object().cloned() else { return line.event.text().into() };
    if let Some(plan) = event.get("plan") {
        let errors = plan["findings"].items().iter().filter(|finding| finding["severity"] == "error");
        let errors: Vec<_> =
            errors.map(|error| format!("{}: {}", error["id"].text(), error["message"].text())).collect();
        return format!("plan: {}, with errors {errors:?}", plan["safe"]["outcome"].text());
    }
    event.retain(|key, _| !["time", "cluster", "resume", "abort"].contains(&key.as_str()));
    serde_json::Value::from(event).to_string()
}

fn clock(at: Duration, zero: Duration) -> String {
    format!("{:8.2}s", at.saturating_sub(zero).as_secs_f64())
}

fn name_of(fault: &Action) -> &'static str {
    match fault {
        Action::Await(_) | Action::Sleep(_) => "wait",
        Action::Kill => "kill",
        Action::Terminate => "SIGTERM",
        Action::Suspend(_) => "suspension",
        Action::TakeOver(..) => "takeover",
        Action::Evict(_) => "eviction",
        Action::Fail(..) => "pod failure",
        Action::Outage(..) => "outage",
        Action::Write(_) => "foreign write",
    }
}
