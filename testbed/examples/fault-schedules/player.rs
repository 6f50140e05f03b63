//! Carries out one schedule, and then does what a user would to end the apply.

use std::path::PathBuf;
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use serde::Deserialize;
use serde_json::{Value, json};
use testbed::{Boot, ControlPlane, Json, Namespace, User};

use crate::operation::{Operation, Outset, SUBJECT};
use crate::outages::{Outages, stamp};
use crate::record::{self, JOURNAL, Record};
use crate::run::{self, Line, Run};
use crate::schedule::{Action, ForeignWrite, Moment, Schedule, Victim, Way};
use crate::timeline::{self, Entry, Exit, Fact, place_of};

const ROLES: &str = include_str!("../../../docs/rbac/apply.yaml");
/// Several, since other schedules' outages go on.
const UNDISTURBED_RUNS: usize = 3;
/// For a run to get to a moment, or to its end.
const RUN_PATIENCE: Duration = Duration::from_secs(480);
/// For the cluster to come to rest.
const CLUSTER_PATIENCE: Duration = Duration::from_secs(90);

/// What all schedules share.
pub struct Stage {
    pub plugin: PathBuf,
    pub record: Arc<Record>,
    pub outages: Outages,
    pub plane: Arc<ControlPlane>,
}

pub struct Played {
    pub timeline: Vec<Entry>,
    /// Each run's arguments and output.
    pub transcripts: Vec<(String, Vec<Line>)>,
    /// The faults that took place. Those that come after the apply is over do not.
    pub faults: Vec<Action>,
}

struct Player<'a> {
    stage: &'a Stage,
    schedule: &'a Schedule,
    ns: Namespace,
    user: User,
    operation: Option<(Operation, Outset)>,
    /// The last is the one that the script is about.
    runs: Vec<Run>,
    entries: Vec<Entry>,
    faults: Vec<Action>,
    heal_at: Option<Instant>,
    /// Once aborted, an apply is not turned round again.
    way: Way,
    /// Someone else wrote the spec, so a resume must name its manifest.
    has_diverged: bool,
}

pub fn play(stage: &Stage, schedule: &Schedule) -> Played {
    let began = timeline::now();
    let mut player = Player::set_up(stage, schedule);
    player.disturb();
    let last = if player.finish() { player.outcome() } else { Fact::GaveUp };
    player.note(last);

    let Player { ns, runs, mut entries, faults, .. } = player;
    for entry in &mut entries {
        if let Fact::Started { run, plan, .. } = &mut entry.fact {
            *plan = runs[*run - 1].plan();
        }
    }
    entries.extend(stage.outages.since(began));
    let timeline = timeline::merge(stage.record.of(&ns), entries);
    // Or the operator would go through it again after each outage.
    ns.delete("ScyllaCluster", "c");
    Played {
        timeline,
        transcripts: runs.iter().map(|run| (run.arguments.clone(), run.lines.clone())).collect(),
        faults,
    }
}

impl<'a> Player<'a> {
    fn set_up(stage: &'a Stage, schedule: &'a Schedule) -> Self {
        let ns = stage.plane.namespace();
        schedule.operation.inspect(|operation| operation.prepare(&ns, &schedule.named_racks(), schedule.seed));
        ns.roll_out(&schedule.start());
        let operation = schedule.operation.map(|operation| (operation, operation.set_out(&ns)));
        ns.kubelet.set_start_delay(schedule.delays.start);
        ns.kubelet.set_stop_delay(schedule.delays.stop);
        ns.sidecar.set_decommission_delay(schedule.delays.decommission);
        let roles = schedule.operation.map_or(&[ROLES][..], Operation::roles).iter();
        let objects = roles
            .flat_map(|roles| serde_yaml::Deserializer::from_str(roles))
            .map(|document| Value::deserialize(document).unwrap());
        let user = ns.user(&objects.filter(|object| object["rules"].is_array()).collect::<Vec<_>>());
        let mut desired = vec![schedule.desired()];
        desired.extend((schedule.operation == Some(Operation::NewSettings)).then(Operation::new_settings));
        user.write_file("desired.yaml", &json!({"apiVersion": "v1", "kind": "List", "items": desired}));
        Self {
            stage,
            schedule,
            ns,
            user,
            operation,
            runs: Vec::new(),
            entries: Vec::new(),
            faults: Vec::new(),
            heal_at: None,
            way: Way::Resume,
            has_diverged: false,
        }
    }

    fn disturb(&mut self) {
        if !self.is_an_apply() {
            self.note(Fact::HoldsNoRack);
        }
        let mut way = Way::Resume;
        for round in &self.schedule.rounds {
            self.start_run(way, round.flags);
            for &action in &round.script {
                self.act(action);
                if self.is_over() {
                    return;
                }
            }
            way = round.then;
        }
        if way == Way::Abort && self.has("ConfigMap") {
            self.way = way;
        }
    }

    /// Returns whether the apply came to an end.
    fn finish(&mut self) -> bool {
        self.ns.kubelet.heal();
        for _ in 0..UNDISTURBED_RUNS {
            if self.is_over() {
                return true;
            }
            let may_be_down = !self.is_an_apply();
            let is_back = |pod: &Value| record::is_ready(pod) || (may_be_down && pod.name() == SUBJECT);
            self.wait_for_cluster(|ns| ns.list("Pod").iter().all(is_back));
            self.start_run(self.way, "");
            self.await_moment(Moment::End);
        }
        self.is_over()
    }

    fn is_over(&self) -> bool {
        let last = &self.runs[self.runs.len() - 1];
        let has_worked = last.events("plan").next().is_some() || last.arguments.starts_with("drain");
        last.exit == Some(Exit::Status(0)) && (self.way == Way::Abort || has_worked)
    }

    fn is_an_apply(&self) -> bool {
        self.schedule.operation.is_none_or(Operation::is_an_apply)
    }

    /// Waits for what the operator still does, which is judged too.
    fn outcome(&mut self) -> Fact {
        let is_revert = |fault: &Action| *fault == Action::Write(ForeignWrite::Revert);
        if let Some((operation, outset)) = self.operation.take() {
            let is_due = self.way == Way::Resume && !(operation.is_an_apply() && self.faults.iter().any(is_revert));
            if let Some(shortfall) = operation.shortfall(&self.ns, &outset).filter(|_| is_due) {
                self.note(Fact::FellShort(shortfall));
            }
            Operation::bring_host_back(&self.ns, &outset);
        }
        self.ns.kubelet.heal();
        self.wait_for_cluster(|ns| ns.is_rolled_out("c"));
        if let Some(damage) = self.schedule.operation.and_then(|operation| operation.damage(&self.ns)) {
            self.note(Fact::FellShort(damage));
        }
        let boots = self.ns.history().boots.into_iter().filter(|_| self.schedule.operation.is_some());
        boots.filter(|(_, boot)| *boot == Boot::NewMember).for_each(|(pod, _)| self.note(Fact::JoinedAnew(pod)));
        // An abort keeps what cannot be undone, and a revert may come just as the last run ends.
        let goal = if self.way == Way::Abort || self.faults.iter().any(is_revert) {
            self.ns.get("ScyllaCluster", "c")
        } else {
            self.schedule.desired()
        };
        Fact::Finished { expected: record::pods_of(&goal) }
    }

    fn start_run(&mut self, way: Way, flags: &str) {
        let has_journal = self.has("ConfigMap");
        if has_journal && way == Way::Abort {
            self.way = way;
        }
        let last_exit = self.runs.last().and_then(|run| run.exit);
        let again = self.schedule.operation.map_or("", Operation::flags);
        // A node that was rebuilt on the old pool must be planned again.
        let was_refused = self.schedule.operation.is_some() && last_exit == Some(Exit::Status(3));
        let needs_its_manifest = self.is_an_apply() && (self.has_diverged || was_refused);
        let what = match (has_journal, self.way) {
            (true, Way::Abort) => format!("apply --safe --abort c {again}"),
            (true, Way::Resume) if needs_its_manifest => format!("apply --safe --resume c -f desired.yaml {again}"),
            (true, Way::Resume) | (false, Way::Abort) => "apply --safe --resume c".into(),
            // It was killed among its first writes, or its last.
            (false, Way::Resume) if self.has("Lease") && last_exit != Some(Exit::Status(0)) => {
                "apply --safe --resume c".into()
            }
            (false, Way::Resume) => match &self.operation {
                Some((operation, outset)) => operation.command(outset),
                None => "apply --safe -f desired.yaml".into(),
            },
        };
        let timeout = if flags.contains("--step-timeout") { "" } else { "--step-timeout 90s" };
        let arguments = format!("{what} --yes --no-probe -o json {timeout} {flags}");
        self.note(Fact::Started { run: self.runs.len() + 1, way: self.way, plan: Vec::new() });
        self.runs.push(Run::start(self.user.command(&self.stage.plugin), arguments));
    }

    fn act(&mut self, action: Action) {
        let run = self.runs.len();
        let is_running = self.runs[run - 1].exit.is_none();
        match action {
            Action::Await(moment) => return self.await_moment(moment),
            Action::Sleep(length) => return self.sleep(length),
            Action::Kill | Action::Terminate | Action::Suspend(_) | Action::TakeOver(..) if !is_running => return,
            Action::Kill => {
                self.runs[run - 1].signal("KILL");
                self.await_moment(Moment::End);
            }
            Action::Terminate => {
                self.note(Fact::Remark(format!("run {run} gets SIGTERM")));
                self.runs[run - 1].signal("TERM");
            }
            Action::Suspend(length) => self.suspend_during(|player| player.sleep(length)),
            Action::TakeOver(way, moment) => self.take_over(way, moment),
            Action::Evict(victim) => {
                let Some(pod) = self.choose(victim) else { return };
                let (victims, uid) = (&self.stage.record.victims, pod["metadata"]["uid"].text());
                victims.lock().unwrap().insert(uid.into());
                if let Err(refusal) = self.ns.evict(pod.name()) {
                    victims.lock().unwrap().remove(uid);
                    return self.note(Fact::Remark(format!("{} is not evicted: {refusal}", pod.name())));
                }
            }
            Action::Fail(victim, failure, length) => {
                let Some(pod) = self.choose(victim) else { return };
                self.ns.kubelet.fail_soon(&pod, failure);
                self.heal_at = self.heal_at.max(Some(Instant::now() + length));
            }
            Action::Outage(controller, length) => self.stage.outages.begin(controller, length),
            Action::Write(write) => self.write(write),
        }
        self.faults.push(action);
    }

    fn suspend_during(&mut self, meanwhile: impl FnOnce(&mut Self)) {
        let run = self.runs.len();
        self.runs[run - 1].signal("STOP");
        self.note(Fact::Suspended { run });
        meanwhile(self);
        self.note(Fact::Woken { run });
        self.runs[run - 1].signal("CONT");
    }

    fn take_over(&mut self, way: Way, moment: Moment) {
        let sleeper = self.runs.len() - 1;
        self.suspend_during(|player| {
            // The second run waits out the Lease by itself.
            player.start_run(way, if moment == Moment::End { "--max-steps 1" } else { "" });
            player.await_moment(moment);
        });
        self.await_run(sleeper, |_| false);
    }

    fn choose(&self, victim: Victim) -> Option<Value> {
        let mut pods = self.ns.list("Pod");
        pods.retain(|pod| pod.owner()["kind"] == "StatefulSet" && record::is_ready(pod));
        match victim {
            Victim::Newest => pods.into_iter().max_by_key(|pod| pod["metadata"]["creationTimestamp"].text().to_owned()),
            Victim::Bystander(choice) | Victim::InAnotherRack(choice) => {
                if let Some(step) = self.runs.iter().flat_map(Run::node_steps).last() {
                    pods.retain(|pod| pod.name() != step.pod);
                    if matches!(victim, Victim::InAnotherRack(_)) && self.schedule.racks.len() > 1 {
                        pods.retain(|pod| place_of(pod.name()).0 != place_of(&step.pod).0);
                    }
                }
                pods.get(choice % pods.len().max(1)).cloned()
            }
        }
    }

    fn write(&mut self, write: ForeignWrite) {
        if write == ForeignWrite::Revert && self.schedule.operation == Some(Operation::NewSettings) {
            Operation::put_old_settings_back(&self.ns);
            self.note(Fact::Remark("the old settings are put back".into()));
        }
        let (mark, start) = (format!("write {}", self.faults.len()), self.schedule.start());
        let edit = |cluster: &mut Value| match write {
            ForeignWrite::Metadata => cluster["metadata"]["annotations"]["example.com/note"] = mark.as_str().into(),
            ForeignWrite::Spec => cluster["spec"]["forceRedeploymentReason"] = mark.as_str().into(),
            ForeignWrite::Revert => cluster["spec"] = start["spec"].clone(),
        };
        loop {
            let (api, before) = (self.ns.plane.api(), self.ns.find("ScyllaCluster", "c"));
            let written = match before.clone() {
                Some(mut cluster) => {
                    edit(&mut cluster);
                    api.replace(&self.ns.name, &cluster)
                }
                // It is deleted while its volumes grow, and self-heal puts it back.
                None if write == ForeignWrite::Revert => api.create(&self.ns.name, &start),
                None => return self.note(Fact::Remark("a foreign write finds no ScyllaCluster".into())),
            };
            match written {
                Ok(after) if before.is_none_or(|before| after.revision() != before.revision()) => {
                    let fact = Fact::ForeignWrite(write);
                    self.entries.push(Entry { revision: after.revision(), at: timeline::now(), fact });
                    self.has_diverged |= write != ForeignWrite::Metadata;
                    return;
                }
                Ok(_) => return self.note(Fact::Remark("a foreign write changes nothing".into())),
                Err(error) if error.code == 409 => {}
                Err(error) => return self.note(Fact::Remark(format!("a foreign write is refused: {error}"))),
            }
        }
    }

    fn await_moment(&mut self, moment: Moment) {
        let index = self.runs.len() - 1;
        let (count, wanted): (fn(&Run) -> usize, _) = match moment {
            Moment::Steps(steps) => (|run| run.events("step").count(), steps),
            Moment::NodeSteps(steps) => (|run| run.node_steps().len() + run.recreations(), steps),
            Moment::Soak => (|run| run.events("waiting").filter(|e| e["message"].text().contains("soak")).count(), 1),
            Moment::End => (|_| 0, 1),
        };
        let target = count(&self.runs[index]) + wanted;
        self.await_run(index, |run| count(run) >= target);
    }

    fn await_run(&mut self, index: usize, is_there: impl Fn(&Run) -> bool) {
        let deadline = Instant::now() + RUN_PATIENCE;
        while self.runs[index].exit.is_none() && !is_there(&self.runs[index]) {
            if Instant::now() > deadline {
                // No schedule sends this signal, so the watcher takes it for a crash.
                self.note(Fact::Remark(format!("run {} hangs", index + 1)));
                self.runs[index].signal("USR1");
            }
            self.tick();
        }
    }

    fn wait_for_cluster(&mut self, is_there: impl Fn(&Namespace) -> bool) {
        let deadline = Instant::now() + CLUSTER_PATIENCE;
        while !is_there(&self.ns) && Instant::now() < deadline {
            self.sleep(Duration::from_secs(1));
        }
    }

    fn sleep(&mut self, length: Duration) {
        let deadline = Instant::now() + length;
        while Instant::now() < deadline {
            self.tick();
        }
    }

    /// Lets a little time pass, and notes what the runs did in it.
    fn tick(&mut self) {
        thread::sleep(Duration::from_millis(20));
        if self.heal_at.take_if(|time| *time < Instant::now()).is_some() {
            self.ns.kubelet.heal();
        }
        let mut facts = Vec::new();
        for (run, process) in (1..).zip(&mut self.runs).filter(|(_, process)| process.exit.is_none()) {
            let pauses = process.poll().iter().filter(|line| line.event["event"] == "paused");
            facts.extend(pauses.map(|line| Fact::Paused { run, word: run::word_of_pause(&line.event) }));
            facts.extend(process.exit.map(|exit| Fact::Ended { run, exit }));
        }
        if facts.is_empty() {
            return;
        }
        for fact in facts {
            self.note(fact);
        }
        if self.runs.iter().all(|run| run.exit.is_some()) && self.has("ConfigMap") {
            self.ask_status();
        }
    }

    fn ask_status(&mut self) {
        if self.ns.find("ScyllaCluster", "c").is_none_or(|cluster| cluster.is_terminating()) {
            return;
        }
        let mut status = self.user.command(&self.stage.plugin);
        let output = status.args(["status", "c", "--no-probe", "-o", "json"]).output().expect("the plugin starts");
        match serde_json::from_slice::<Value>(&output.stdout) {
            Ok(report) => self.note(Fact::Status(run::word_of_status(&report["clusters"][0]))),
            Err(_) => panic!("status failed: {}", String::from_utf8_lossy(&output.stderr)),
        }
    }

    /// Whether the journal's ConfigMap, or the Lease, is there.
    fn has(&self, kind: &str) -> bool {
        self.ns.find(kind, JOURNAL).is_some()
    }

    fn note(&mut self, fact: Fact) {
        self.entries.push(stamp(&self.stage.plane, fact));
    }
}
