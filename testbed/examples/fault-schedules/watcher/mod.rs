//! Judges a timeline: which rules were broken, and what happened that no tool could have prevented.

mod cluster;
mod runs;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::time::Duration;

use crate::schedule::{ForeignWrite, Way};
use crate::timeline::{Author, Entry, Exit, Fact, Rack, Step, Word, place_of};
use cluster::{Cause, Cluster, Down, Membership, Node, Request};
use runs::Runs;

/// The time that a run has to notice something and write, on a busy machine.
const MOMENT: Duration = Duration::from_secs(3);
/// How far apart a write and a controller's act can be, and still have crossed.
const CROSSING: Duration = Duration::from_secs(1);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    Broke(Rule),
    Unpreventable(Excuse),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rule {
    NoStopWhileAnotherIsDown,
    OnlyListedSteps,
    NoClaimLost,
    NoNewMember,
    UpdatedPodsStayUpdated,
    HeldIsTrue,
    NoWriteWithoutTheLease,
    NothingLeftBehind,
    EndsAsAsked,
    NoCrash,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Excuse {
    /// The other node went down within a [`MOMENT`] of the stop.
    FailedWithinMoments,
    /// It went down after the step was requested, by a run that was then killed or suspended.
    FailedWithNoRunAwake,
    /// It went down after a pause that named the step as past taking back.
    FailedBesideANamedStep,
    /// A step began as it was being taken back, and its pod was recreated before that could be undone.
    CrossedATakeBack,
    /// The operator acted on another's change of `members`, which no hold stops.
    ForeignMembers,
    /// Another's write came while the rack was not held, and no run was awake for long enough to hold it.
    ForeignWriteWithNoHold,
    /// Another's write reached a pod that was named as exposed, or an updated pod of the only rack.
    ForeignWriteToAnExposedPod,
}

#[derive(Debug)]
pub struct Finding {
    pub at: Duration,
    pub verdict: Verdict,
    pub detail: String,
}

#[derive(Debug, Default)]
pub struct Judgement {
    pub findings: Vec<Finding>,
    /// How many restarts, adds and decommissions took place.
    pub steps: usize,
}

pub fn judge(timeline: &[Entry]) -> Judgement {
    let mut watcher = Watcher::default();
    for entry in timeline {
        watcher.now = entry.at;
        watcher.see(&entry.fact);
    }
    watcher.judgement
}

#[derive(Default)]
struct Watcher {
    now: Duration,
    cluster: Cluster,
    runs: Runs,
    /// What the last pause and `status` said, until a run takes the Lease.
    words: Vec<Word>,
    /// Neither an abort nor another's revert has turned the change round.
    is_going_forward: bool,
    holds_no_rack: bool,
    has_journal: bool,
    has_lease: bool,
    judgement: Judgement,
}

impl Watcher {
    fn see(&mut self, fact: &Fact) {
        let now = self.now;
        match fact {
            Fact::Created { pod, size } => self.created(pod, size),
            Fact::Ready(pod) => self.cluster.node(pod).down = None,
            Fact::Evicted(pod) if self.cluster.node(pod).is_doomed => {
                self.cluster.node(pod).is_doomed = false;
                self.cluster.node(pod).go_down(now, Author::Other);
            }
            Fact::Unready(pod) | Fact::Evicted(pod) => self.cluster.node(pod).go_down(now, Author::Other),
            Fact::Stopped(pod) => self.stopped(pod),
            Fact::Leaving(pod) => self.leaving(pod),
            Fact::Left(pod) => self.cluster.node(pod).membership = Membership::Left,
            Fact::ClaimDeleted { pod } => self.claim_deleted(pod),
            Fact::JoinedAnew(pod) => self.broke(Rule::NoNewMember, format!("{pod} started as a new member")),
            Fact::FellShort(detail) => self.broke(Rule::EndsAsAsked, detail.clone()),
            Fact::HoldsNoRack => self.holds_no_rack = true,
            Fact::Rack(rack) => self.rack_changed(rack),
            Fact::Written { members, by } => {
                if *by == Author::Plugin {
                    self.plugin_wrote("the ScyllaCluster");
                }
                self.cluster.write(members, self.request(*by));
            }
            Fact::JournalWritten | Fact::JournalDeleted => {
                self.plugin_wrote("the journal");
                self.has_journal = *fact == Fact::JournalWritten;
            }
            Fact::LeaseTaken => {
                self.plugin_wrote("the Lease");
                self.has_lease = true;
                self.words.clear();
                self.is_going_forward = self.runs.hand_over(now) == Some(Way::Resume);
            }
            Fact::LeaseDeleted => {
                self.plugin_wrote("the Lease");
                self.has_lease = false;
            }
            Fact::Started { way, plan, .. } => self.runs.start(*way, plan),
            Fact::Suspended { run } => self.runs.suspend(*run, now),
            Fact::Woken { run } => self.runs.wake(*run, now),
            Fact::Paused { word, .. } | Fact::Status(word) => self.hear(word),
            Fact::Ended { run, exit } => {
                self.runs.end(*run, *exit, now);
                if !matches!(exit, Exit::Status(0 | 1 | 3 | 4) | Exit::Signal(9 | 15)) {
                    self.broke(Rule::NoCrash, format!("run {run} ended with {exit:?}"));
                }
            }
            Fact::ForeignWrite(ForeignWrite::Revert) => self.is_going_forward = false,
            Fact::ForeignWrite(_) | Fact::Outage { .. } | Fact::Remark(_) => {}
            Fact::Finished { expected } => self.finished(expected),
            Fact::GaveUp => self.gave_up(),
        }
    }

    fn hear(&mut self, word: &Word) {
        for step in self.cluster.steps_under_way() {
            if word.held && !word.in_flight.contains(&step) {
                let detail = format!("{} {} is under way, and the word is that all is held", step.action, step.pod);
                self.broke(Rule::HeldIsTrue, detail);
            }
        }
        self.words.push(word.clone());
    }

    fn created(&mut self, pod: &str, size: &str) {
        let earlier = self.cluster.nodes.get(pod).filter(|node| node.membership != Membership::Left).cloned();
        let Some(earlier) = earlier else { return self.added(pod, size) };
        let rack = self.cluster.rack_of(pod);
        let was_due_the_new_size = earlier.size == rack.state.size || earlier.stopped_to_update.is_some();
        if self.is_going_forward && was_due_the_new_size && size != rack.state.size {
            let detail = format!("{pod} came back with {size}, not {}", rack.state.size);
            let covered_at = rack.covered_at(place_of(pod).1);
            match earlier.stopped_to_update.zip(covered_at) {
                Some((stopped, covered)) if self.now < stopped.min(covered) + CROSSING => {
                    self.excuse(Excuse::CrossedATakeBack, detail)
                }
                _ => self.broke(Rule::UpdatedPodsStayUpdated, detail),
            }
        }
        let node = Node { size: size.into(), is_original: false, stopped_to_update: None, ..earlier };
        self.cluster.nodes.insert(pod.into(), node);
    }

    fn added(&mut self, pod: &str, size: &str) {
        let request = self.cluster.rack_of(pod).growth;
        let is_original = !self.runs.have_begun();
        let down = Some(Down { since: self.now, by: request.by });
        self.cluster.nodes.insert(pod.into(), Node { size: size.into(), is_original, down, ..Node::default() });
        if is_original {
            return;
        }
        self.judgement.steps += 1;
        match request.by {
            Author::Plugin => self.check_listed(&Step::new("add", pod), request),
            Author::Other => self.excuse(Excuse::ForeignMembers, format!("{pod} was added")),
        }
    }

    fn claim_deleted(&mut self, pod: &str) {
        if self.cluster.node(pod).membership == Membership::Left {
            return;
        }
        let (step, request) = (Step::new("replace", pod), self.request(Author::Plugin));
        if !self.runs.tick_off(request.run, &step) {
            return self.broke(Rule::NoClaimLost, format!("the claim of {pod} was deleted, and no plan named it"));
        }
        self.judgement.steps += 1;
        self.check_others(&step, request);
        self.cluster.node(pod).is_doomed = true;
    }

    fn leaving(&mut self, pod: &str) {
        self.judgement.steps += 1;
        let request = self.cluster.rack_of(pod).shrinkage;
        match request.by {
            Author::Plugin => self.check_stop(&Step::new("decommission", pod), request),
            Author::Other => self.excuse(Excuse::ForeignMembers, format!("{pod} was decommissioned")),
        }
        self.cluster.node(pod).membership = Membership::Leaving(Down { since: self.now, by: request.by });
    }

    fn stopped(&mut self, pod: &str) {
        if self.cluster.node(pod).membership == Membership::Left {
            return;
        }
        let is_doomed = std::mem::take(&mut self.cluster.node(pod).is_doomed);
        self.judgement.steps += usize::from(!is_doomed);
        let (step, now) = (Step::new("restart", pod), self.now);
        let cause = match self.cluster.take_cause(pod, now.saturating_sub(CROSSING)) {
            // The partition that a rack was made with, before any run, explains no eviction.
            Cause::Partition(Request { run: None, .. }) => Cause::Unknown,
            cause => cause,
        };
        let by = match cause {
            // It is the rest of a replace, which was held to its plan when the claim went.
            Cause::Partition(request) if is_doomed => {
                self.check_others(&step, request);
                Author::Plugin
            }
            Cause::Unknown if is_doomed => {
                self.check_others(&step, self.request(Author::Plugin));
                Author::Plugin
            }
            Cause::Partition(request) => {
                self.check_stop(&step, request);
                self.cluster.node(pod).stopped_to_update = Some(now);
                Author::Plugin
            }
            Cause::ForeignTemplate { at, was_held } => {
                self.reached_by_a_foreign_write(pod, at, was_held);
                Author::Other
            }
            Cause::Unknown => {
                self.check_stop(&step, self.request(Author::Plugin));
                Author::Plugin
            }
        };
        self.cluster.node(pod).go_down(now, by);
    }

    fn reached_by_a_foreign_write(&mut self, pod: &str, written_at: Duration, was_held: bool) {
        let detail = format!("another's write restarted {pod}");
        let is_named = self.words.iter().any(|word| word.exposed.iter().any(|exposed| exposed == pod));
        // The only rack has no other to keep the operator from it, and no run has had its say yet.
        let cannot_be_covered = self.cluster.racks.len() == 1 && !self.cluster.node(pod).is_original;
        if self.holds_no_rack {
            self.excuse(Excuse::ForeignWriteWithNoHold, detail);
        } else if is_named {
            self.excuse(Excuse::ForeignWriteToAnExposedPod, detail);
        } else if self.words.iter().any(|word| word.held) {
            self.broke(Rule::HeldIsTrue, detail);
        } else if !was_held && self.runs.time_awake(written_at, self.now) < MOMENT {
            self.excuse(Excuse::ForeignWriteWithNoHold, detail);
        } else if cannot_be_covered {
            self.excuse(Excuse::ForeignWriteToAnExposedPod, detail);
        } else {
            self.broke(Rule::OnlyListedSteps, format!("{detail}, which a hold should have covered"));
        }
    }

    /// A restart or a decommission of the plugin's doing begins.
    fn check_stop(&mut self, step: &Step, request: Request) {
        let Step { action, pod } = step;
        self.check_listed(step, request);
        if self.words.iter().any(|word| word.held && !word.in_flight.contains(step)) {
            self.broke(Rule::HeldIsTrue, format!("{action} {pod} began after the word that all is held"));
        }
        self.check_others(step, request);
    }

    fn check_others(&mut self, step: &Step, request: Request) {
        let Step { action, pod } = step;
        // Replacing a pod that is down takes no further node away.
        if action == "restart" && self.cluster.node(pod).down.is_some() {
            return;
        }
        for (other, down) in self.cluster.down_besides(pod) {
            let (length, age) = (self.now - down.since, self.now - request.at);
            let detail = format!("{action} {pod}, requested {age:.1?} ago, began with {other} down for {length:.1?}");
            match self.excuse_for(step, request, down) {
                Some(excuse) => self.excuse(excuse, detail),
                None => self.broke(Rule::NoStopWhileAnotherIsDown, detail),
            }
        }
    }

    fn excuse_for(&self, step: &Step, request: Request, other: Down) -> Option<Excuse> {
        let gate_was_shut = request.at > other.since + MOMENT;
        if other.by == Author::Plugin || gate_was_shut {
            return None;
        }
        if self.now < other.since + MOMENT {
            return Some(Excuse::FailedWithinMoments);
        }
        if self.runs.left_in_good_order_since(request.at) {
            let is_named = self.words.first().is_some_and(|word| word.in_flight.contains(step));
            return is_named.then_some(Excuse::FailedBesideANamedStep);
        }
        (self.runs.time_awake(other.since, self.now) < MOMENT).then_some(Excuse::FailedWithNoRunAwake)
    }

    fn check_listed(&mut self, step: &Step, request: Request) {
        if !self.runs.tick_off(request.run, step) {
            let detail = format!("{} {} is not in the plan of the run that caused it", step.action, step.pod);
            self.broke(Rule::OnlyListedSteps, detail);
        }
    }

    fn rack_changed(&mut self, rack: &Rack) {
        let before = self.cluster.racks.get(&rack.name).map(|known| known.state.clone()).unwrap_or_default();
        // The operator moves a partition only along with the replicas or the template.
        let is_the_operator = rack.replicas != before.replicas || (rack.template != before.template && !rack.has_nudge);
        if !is_the_operator {
            self.plugin_wrote(&rack.name);
        }
        self.cluster.change_rack(rack, self.request(Author::Plugin));
    }

    fn plugin_wrote(&mut self, what: &str) {
        if let Some(run) = self.runs.lone_run_without_the_lease() {
            self.broke(Rule::NoWriteWithoutTheLease, format!("run {run} wrote {what} after it was taken over"));
        }
    }

    fn finished(&mut self, expected: &BTreeMap<String, String>) {
        let mut leftovers = Vec::new();
        leftovers.extend(self.has_journal.then(|| "the journal".to_owned()));
        leftovers.extend(self.has_lease.then(|| "the Lease".to_owned()));
        for Rack { name, partition, has_hold, has_nudge, .. } in self.cluster.racks.values().map(|rack| &rack.state) {
            leftovers.extend((*partition != 0).then(|| format!("partition {partition} on {name}")));
            leftovers.extend(has_hold.then(|| format!("the hold on {name}")));
            leftovers.extend(has_nudge.then(|| format!("the nudge on {name}")));
        }
        if !leftovers.is_empty() {
            self.broke(Rule::NothingLeftBehind, leftovers.join(", "));
        }
        let sizes = self.cluster.sizes();
        if sizes != *expected {
            self.ended_badly(format!("the nodes are {sizes:?}, not {expected:?}"));
        }
    }

    fn gave_up(&mut self) {
        self.ended_badly("undisturbed runs did not end the apply".into());
    }

    fn ended_badly(&mut self, detail: String) {
        match self.cluster.node_recalled_by_another() {
            Some(pod) => self.excuse(Excuse::ForeignMembers, format!("{detail}: {pod} was called back as it left")),
            None => self.broke(Rule::EndsAsAsked, detail),
        }
    }

    fn request(&self, by: Author) -> Request {
        Request { at: self.now, by, run: self.runs.in_charge() }
    }

    fn broke(&mut self, rule: Rule, detail: String) {
        self.judgement.findings.push(Finding { at: self.now, verdict: Verdict::Broke(rule), detail });
    }

    fn excuse(&mut self, excuse: Excuse, detail: String) {
        self.judgement.findings.push(Finding { at: self.now, verdict: Verdict::Unpreventable(excuse), detail });
    }
}
