//! Each rule can be broken, and each excuse ends where it should.

use super::Excuse::*;
use super::Rule::*;
use super::Verdict::{Broke, Unpreventable};
use super::*;

const OLD: &str = "2/8Gi";
const NEW: &str = "4/8Gi";

/// A made-up timeline.
#[derive(Clone, Default)]
struct Story {
    entries: Vec<Entry>,
    now: Duration,
}

impl Story {
    /// Racks `a` and `b` run with these members, and run 1 has the Lease and this plan.
    fn begun(members: &[i64], plan: &[(&str, &str)]) -> Self {
        let mut story = Self::default().members(members, Author::Plugin);
        for (name, &replicas) in ["a", "b"].into_iter().zip(members) {
            let rack = Rack { name: name.into(), replicas, template: OLD.into(), size: OLD.into(), ..Rack::default() };
            story = story.then(Fact::Rack(rack));
            for ordinal in 0..replicas {
                story = story.starts(&format!("{name}-{ordinal}"), OLD);
            }
        }
        story.run(1, Way::Resume, plan).then(Fact::JournalWritten)
    }

    /// The same, and rack `a` is held with its new template.
    fn delivered(members: &[i64]) -> Self {
        Self::begun(members, &[("restart", "a-1"), ("restart", "a-0")])
            .rack(|rack| (rack.partition, rack.has_hold) = (rack.replicas, true))
            .members(members, Author::Plugin)
            .rack(|rack| (rack.template, rack.size) = (NEW.into(), NEW.into()))
    }

    /// The restart of `a-1` is requested, in racks of 2 and 1.
    fn requested() -> Self {
        Self::delivered(&[2, 1]).partition(1)
    }

    fn then(mut self, fact: Fact) -> Self {
        self.entries.push(Entry { revision: 0, at: self.now, fact });
        self
    }

    fn after(mut self, seconds: u64) -> Self {
        self.now += Duration::from_secs(seconds);
        self
    }

    fn run(self, run: usize, way: Way, plan: &[(&str, &str)]) -> Self {
        let plan = plan.iter().map(|(action, pod)| Step::new(action, pod)).collect();
        self.then(Fact::Started { run, way, plan }).then(Fact::LeaseTaken)
    }

    fn pauses(self, run: usize, word: Word) -> Self {
        self.then(Fact::Paused { run, word }).then(Fact::LeaseDeleted).then(Fact::Ended { run, exit: Exit::Status(4) })
    }

    fn dies(self) -> Self {
        self.then(Fact::Ended { run: 1, exit: Exit::Signal(9) })
    }

    fn members(self, members: &[i64], by: Author) -> Self {
        let members = ["a", "b"].map(String::from).into_iter().zip(members.iter().copied()).collect();
        self.then(Fact::Written { members, by })
    }

    /// Changes rack `a`.
    fn rack(self, change: impl FnOnce(&mut Rack)) -> Self {
        let last = self.entries.iter().rev().find_map(|entry| match &entry.fact {
            Fact::Rack(rack) if rack.name == "a" => Some(rack.clone()),
            _ => None,
        });
        let mut rack = last.unwrap();
        change(&mut rack);
        self.then(Fact::Rack(rack))
    }

    fn partition(self, partition: i64) -> Self {
        self.rack(|rack| rack.partition = partition)
    }

    fn foreign_template(self, members: &[i64]) -> Self {
        self.members(members, Author::Other).rack(|rack| rack.template = "foreign".into())
    }

    fn fails(self, pod: &str) -> Self {
        self.then(Fact::Unready(pod.into()))
    }

    fn stops(self, pod: &str) -> Self {
        self.then(Fact::Stopped(pod.into()))
    }

    fn starts(self, pod: &str, size: &str) -> Self {
        self.then(Fact::Created { pod: pod.into(), size: size.into() }).then(Fact::Ready(pod.into()))
    }

    fn restarts(self, pod: &str) -> Self {
        self.stops(pod).starts(pod, NEW)
    }

    #[track_caller]
    fn gets(self, verdicts: &[Verdict]) {
        let findings = judge(&self.entries).findings;
        assert_eq!(findings.iter().map(|finding| finding.verdict).collect::<Vec<_>>(), verdicts, "{findings:#?}");
    }
}

fn held() -> Word {
    Word { held: true, ..Word::default() }
}

fn finished(sizes: [&str; 3]) -> Fact {
    let pods = ["a-0", "a-1", "b-0"].into_iter().zip(sizes);
    Fact::Finished { expected: pods.map(|(pod, size)| (pod.into(), size.into())).collect() }
}

#[test]
fn a_whole_apply_passes_unless_it_leaves_something_behind_or_undone() {
    let rolled = Story::requested().restarts("a-1").partition(0).restarts("a-0");
    let released = rolled.clone().rack(|rack| rack.has_hold = false);
    let tidy = |story: Story| story.then(Fact::LeaseDeleted).then(Fact::JournalDeleted);
    tidy(released.clone()).then(finished([NEW, NEW, OLD])).gets(&[]);
    tidy(released.clone()).then(finished([NEW, NEW, NEW])).gets(&[Broke(EndsAsAsked)]);
    released.clone().then(Fact::GaveUp).gets(&[Broke(EndsAsAsked)]);
    for untidy in [
        tidy(rolled),
        tidy(released.clone().partition(2)),
        tidy(released.clone().rack(|rack| rack.has_nudge = true)),
        released.clone().then(Fact::LeaseDeleted),
        released.then(Fact::JournalDeleted),
    ] {
        untidy.then(finished([NEW, NEW, OLD])).gets(&[Broke(NothingLeftBehind)]);
    }
}

#[test]
fn a_stop_beside_our_own_restart_has_no_excuse() {
    Story::requested().stops("a-1").partition(0).stops("a-0").gets(&[Broke(NoStopWhileAnotherIsDown)]);
}

#[test]
fn a_failure_excuses_a_stop_only_for_moments() {
    let failed = Story::requested().fails("b-0");
    failed.clone().after(1).stops("a-1").gets(&[Unpreventable(FailedWithinMoments)]);
    failed.after(5).stops("a-1").gets(&[Broke(NoStopWhileAnotherIsDown)]);
}

#[test]
fn a_dead_run_is_excused_only_for_what_it_could_not_see() {
    let excused = [Unpreventable(FailedWithNoRunAwake)];
    Story::requested().dies().fails("b-0").after(9).stops("a-1").gets(&excused);
    let suspended = Story::requested().then(Fact::Suspended { run: 1 }).fails("b-0").after(9);
    suspended.clone().stops("a-1").gets(&excused);

    let guilty = [Broke(NoStopWhileAnotherIsDown)];
    suspended.then(Fact::Woken { run: 1 }).after(5).stops("a-1").gets(&guilty);
    Story::requested().fails("b-0").after(5).dies().after(5).stops("a-1").gets(&guilty);
    Story::requested().dies().fails("b-0").run(2, Way::Resume, &[]).after(5).stops("a-1").gets(&guilty);
    Story::delivered(&[2, 1]).fails("b-0").after(5).partition(1).dies().stops("a-1").gets(&guilty);
}

#[test]
fn a_pause_must_take_a_step_back_or_name_it() {
    let named = Word { in_flight: vec![Step::new("restart", "a-1")], ..Word::default() };
    let late = |word| Story::requested().pauses(1, word).fails("b-0").after(9).stops("a-1");
    late(named).gets(&[Unpreventable(FailedBesideANamedStep)]);
    late(Word::default()).gets(&[Broke(NoStopWhileAnotherIsDown)]);
}

#[test]
fn held_means_that_nothing_stops_until_the_next_run() {
    let paused = Story::delivered(&[2, 1]).pauses(1, held());
    paused.clone().then(Fact::Evicted("a-0".into())).starts("a-0", OLD).gets(&[]);
    paused.run(2, Way::Resume, &[("restart", "a-1")]).partition(1).stops("a-1").gets(&[]);
    Story::requested().pauses(1, held()).stops("a-1").gets(&[Broke(HeldIsTrue)]);
    Story::requested().dies().then(Fact::Status(held())).stops("a-1").gets(&[Broke(HeldIsTrue)]);
    let stopping = Story::requested().stops("a-1");
    stopping.clone().pauses(1, Word { in_flight: vec![Step::new("restart", "a-1")], ..held() }).gets(&[]);
    stopping.pauses(1, held()).gets(&[Broke(HeldIsTrue)]);

    let shrunk = Story::begun(&[2, 2], &[("decommission", "a-1")]).members(&[1, 2], Author::Plugin);
    shrunk.pauses(1, held()).then(Fact::Leaving("a-1".into())).gets(&[Broke(HeldIsTrue)]);
}

#[test]
fn a_listing_is_good_for_one_step_of_its_own_run() {
    let unlisted = [Broke(OnlyListedSteps)];
    Story::requested().restarts("a-1").stops("a-1").gets(&unlisted);
    Story::delivered(&[2, 1]).stops("b-0").gets(&unlisted);
    Story::delivered(&[2, 1]).dies().run(2, Way::Resume, &[]).partition(1).stops("a-1").gets(&unlisted);
    Story::begun(&[2, 1], &[]).members(&[3, 1], Author::Plugin).starts("a-2", OLD).gets(&unlisted);
    Story::begun(&[2, 2], &[]).members(&[1, 2], Author::Plugin).then(Fact::Leaving("a-1".into())).gets(&unlisted);
}

#[test]
fn only_a_finished_decommission_may_cost_a_claim() {
    let claim = || Fact::ClaimDeleted { pod: "a-1".into() };
    let shrunk = Story::begun(&[2, 2], &[("decommission", "a-1")]).members(&[1, 2], Author::Plugin);
    let leaving = shrunk.clone().then(Fact::Leaving("a-1".into()));
    leaving.clone().then(Fact::Left("a-1".into())).stops("a-1").then(claim()).gets(&[]);
    leaving.then(claim()).gets(&[Broke(NoClaimLost)]);
    shrunk.fails("b-0").after(5).then(Fact::Leaving("a-1".into())).gets(&[Broke(NoStopWhileAnotherIsDown)]);
}

#[test]
fn an_updated_pod_stays_updated_unless_the_change_is_turned_round() {
    let canary = Story::requested().restarts("a-1").partition(2);
    let falls_back = |story: Story| story.then(Fact::Evicted("a-1".into())).starts("a-1", OLD);
    falls_back(canary.clone()).gets(&[Broke(UpdatedPodsStayUpdated)]);
    falls_back(canary.clone().dies().run(2, Way::Abort, &[])).gets(&[]);
    falls_back(canary.then(Fact::ForeignWrite(ForeignWrite::Revert))).gets(&[]);

    let stopping = Story::requested().stops("a-1");
    stopping.clone().after(2).partition(2).starts("a-1", OLD).gets(&[Broke(UpdatedPodsStayUpdated)]);
    stopping.clone().partition(2).after(2).starts("a-1", OLD).gets(&[Broke(UpdatedPodsStayUpdated)]);
    stopping.partition(2).starts("a-1", OLD).gets(&[Unpreventable(CrossedATakeBack)]);
}

#[test]
fn a_foreign_write_is_excused_only_where_no_hold_was_promised() {
    let unheld = Story::begun(&[2, 1], &[]).foreign_template(&[2, 1]);
    unheld.clone().stops("a-1").gets(&[Unpreventable(ForeignWriteWithNoHold)]);
    unheld.clone().dies().after(5).stops("a-1").gets(&[Unpreventable(ForeignWriteWithNoHold)]);
    unheld.after(5).stops("a-1").gets(&[Broke(OnlyListedSteps)]);
    let held_in_time = Story::begun(&[2, 1], &[]).partition(2).foreign_template(&[2, 1]);
    held_in_time.partition(0).stops("a-1").gets(&[Broke(OnlyListedSteps)]);

    Story::requested().restarts("a-1").foreign_template(&[2, 1]).stops("a-1").gets(&[Broke(OnlyListedSteps)]);
    let one_rack = Story::delivered(&[2]).partition(1).restarts("a-1");
    let hit = |story: Story| story.foreign_template(&[2]).stops("a-1");
    let exposed = [Unpreventable(ForeignWriteToAnExposedPod)];
    hit(one_rack.clone()).gets(&exposed);
    hit(one_rack.clone().pauses(1, Word { exposed: vec!["a-1".into()], ..held() })).gets(&exposed);
    hit(one_rack.pauses(1, held())).gets(&[Broke(HeldIsTrue)]);
}

#[test]
fn foreign_members_are_counted_apart() {
    let shrunk = Story::begun(&[2, 2], &[]).pauses(1, held()).members(&[1, 2], Author::Other);
    shrunk.then(Fact::Leaving("a-1".into())).gets(&[Unpreventable(ForeignMembers)]);

    let shrunk = Story::begun(&[2, 2], &[("decommission", "a-1")]).members(&[1, 2], Author::Plugin);
    let recalled = |by| shrunk.clone().then(Fact::Leaving("a-1".into())).members(&[2, 2], by).then(Fact::GaveUp);
    recalled(Author::Other).gets(&[Unpreventable(ForeignMembers)]);
    recalled(Author::Plugin).gets(&[Broke(EndsAsAsked)]);
}

#[test]
fn a_run_that_was_taken_over_must_not_write() {
    let suspended = Story::delivered(&[2, 1]).then(Fact::Suspended { run: 1 });
    suspended.clone().then(Fact::Woken { run: 1 }).then(Fact::JournalWritten).gets(&[]);
    let woken = suspended.run(2, Way::Resume, &[]).pauses(2, held()).then(Fact::Woken { run: 1 });
    woken.clone().then(Fact::JournalWritten).gets(&[Broke(NoWriteWithoutTheLease)]);
    woken.partition(1).gets(&[Broke(NoWriteWithoutTheLease)]);
}

#[test]
fn a_panic_is_a_failure() {
    Story::requested().then(Fact::Ended { run: 1, exit: Exit::Status(101) }).gets(&[Broke(NoCrash)]);
}

#[test]
fn a_claim_goes_only_by_the_plan_and_with_every_other_node_up() {
    let verdicts =
        |story: Story| judge(&story.entries).findings.iter().map(|finding| finding.verdict).collect::<Vec<_>>();
    let planned = || Story::begun(&[2, 1], &[("replace", "a-1")]);
    let deleted =
        |story: Story, pod: &str| story.then(Fact::ClaimDeleted { pod: pod.into() }).then(Fact::Stopped(pod.into()));
    assert_eq!(verdicts(deleted(planned(), "a-1")), []);
    assert!(verdicts(deleted(planned(), "a-0")).contains(&Broke(NoClaimLost)));
    let beside_a_failure = planned().then(Fact::Unready("b-0".into())).after(10);
    assert_eq!(verdicts(deleted(beside_a_failure, "a-1")), [Broke(NoStopWhileAnotherIsDown); 2]);
    assert_eq!(verdicts(planned().then(Fact::JoinedAnew("a-1".into()))), [Broke(NoNewMember)]);
}

#[test]
fn an_eviction_is_held_to_the_plan_of_the_run_in_charge() {
    let planned = || Story::begun(&[2, 1], &[("restart", "a-1")]);
    planned().stops("a-1").gets(&[]);
    planned().stops("a-0").gets(&[Broke(OnlyListedSteps)]);
}
