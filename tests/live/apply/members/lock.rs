//! One run at a time for the whole database.

use super::*;

/// Neither an apply nor a hold that knows of no other datacenter may touch the far side.
#[track_caller]
fn assert_the_far_side_is_refused(sides: &Sides, why: &str) {
    sides.eu.go("-f eu.yaml").exits(1).says(why);
    support::run(&sides.eu.user, "hold c").exits(1).says(why);
    assert_eq!(sides.eu.partitions(), [(0, 3)]);
}

#[test]
fn the_far_side_is_refused_with_no_peers_while_a_run_goes_on_is_killed_and_is_paused() {
    let sides = Sides::new(3, 3);
    let Sides { us, eu } = &sides;
    sides.write(more_memory);
    us.ns.kubelet.hold_stops(true);
    let run = sides.start("-f us.yaml");
    wait_until("the first restart", || !us.stops().is_empty());
    assert_the_far_side_is_refused(&sides, "is being changed by");
    eu.go("--resume c --peer-context away").exits(1).says("is being changed by");

    drop(run);
    assert_the_far_side_is_refused(&sides, "is part of an unfinished apply to datacenters us and eu");
    // This machine has other names for the contexts than the journal.
    eu.go("--resume c").exits(1).says("datacenter us of").says("--peer-context").says("kubectl delete configmap");
    assert_eq!([us, eu].map(|side| journal(side)["formatVersion"].clone()), [2, 2]);

    us.ns.kubelet.hold_stops(false);
    eu.go("--resume c --peer-context away --max-steps 1").exits(4);
    assert_the_far_side_is_refused(&sides, "is part of an unfinished apply");
    support::run(&eu.user, "status c --no-probe")
        .exits(0)
        .says("PAUSED: The apply to datacenters us and eu")
        .says("--max-steps")
        .says("NOT SEEN: datacenter us")
        .says("no: evidence-missing");

    // The journal now has that machine's names, which are enough there.
    eu.go("--abort c").exits(0);
    sides.assert_settled();
    assert_eq!((us.memories(), eu.stops().len(), sides.history().most_down), (vec!["8Gi".to_owned(); 3], 0, 1));
}

#[test]
fn of_two_applies_that_start_at_once_from_both_sides_exactly_one_runs() {
    let sides = Sides::new(3, 3);
    let Sides { us, eu } = &sides;
    sides.write(more_memory);
    [us, eu].iter().for_each(|side| side.ns.kubelet.hold_stops(true));
    let mut runs =
        [sides.start("-f us.yaml"), Background::start(&eu.user, &format!("{APPLY} -f eu.yaml --peer-context away"))];
    wait_until("one to give up", || runs.iter_mut().any(|run| run.child.try_wait().unwrap().is_some()));
    [us, eu].iter().for_each(|side| side.ns.kubelet.hold_stops(false));
    let runs = runs.map(Background::finish);
    let winner = match [runs[0].code, runs[1].code] {
        [0, 1] => "us",
        [1, 0] => "eu",
        _ => panic!("{runs:#?}"),
    };
    assert_eq!(sides.history().steps(), restarts(winner, 3));
    sides.assert_settled();
}

#[test]
fn a_run_that_loses_the_far_sides_lease_writes_nothing_more_on_the_near_side() {
    let sides = Sides::new(3, 1);
    let Sides { us, eu } = &sides;
    sides.write(more_memory);
    us.ns.kubelet.hold_stops(true);
    let run = sides.start("-f us.yaml");
    wait_until("the first restart", || !us.stops().is_empty());
    eu.ns.patch("Lease", JOURNAL, json!({"spec": {"holderIdentity": "another"}}));
    let writes = || {
        us.user
            .requests()
            .iter()
            .filter(|request| request.is_write() && !["leases", "events"].contains(&request.resource.as_str()))
            .count()
    };
    let before = writes();
    us.ns.kubelet.hold_stops(false);
    run.finish().exits(1).says("in datacenter eu (context eu): this run has lost its lock");
    assert_eq!((writes(), us.stops().len()), (before, 1));
}

#[test]
fn an_apply_that_was_paused_with_no_peers_keeps_others_out_and_takes_them_in_when_it_is_resumed() {
    let sides = Sides::new(3, 3);
    let Sides { us, eu } = &sides;
    sides.write(more_memory);
    us.go("-f us.yaml --max-steps 1").exits(4);
    assert_eq!(journal(us)["formatVersion"], 1);
    eu.go("-f eu.yaml --peer-context away")
        .exits(1)
        .says("in datacenter us (context away)")
        .says("has an unfinished apply");
    eu.go("--resume c --peer-context away").exits(1).says("has an unfinished apply of its own");

    us.go("--resume c --peer-context eu --max-steps 1").exits(4);
    assert_the_far_side_is_refused(&sides, "is part of an unfinished apply");
    eu.go("--resume c --peer-context away").exits(0);
    assert_eq!(sides.history().steps(), restarts("us", 3));
    sides.assert_settled();
}

#[test]
fn a_saved_plan_also_locks_a_member_that_only_the_policy_file_knows() {
    let sides = Sides::new(3, 1);
    let Sides { us, eu } = &sides;
    sides.write(new_seeds);
    support::run(&us.user, "plan -f us.yaml --no-probe --route safe --peer-context eu --out plan.json").exits(0);

    let third = Bench::of(Namespace::shared(), datacenter("ap", 1));
    us.user.use_contexts(&[("us", &us.user), ("eu", &eu.user), ("ap", &third.user)]);
    let member = |(side, name, context): (&Bench, &str, &str)| json!({"cluster": format!("{}/{name}", side.ns.name), "context": context});
    let members = [(us, "c", "us"), (eu, "c", "eu"), (&third, "c", "ap"), (&third, "not-yet", "ap")].map(member);
    us.user.write_file(".kubectl-scylla.yaml", &json!({"version": 2, "databases": {"shop": members}}));
    us.go("--plan plan.json").exits(0);
    assert!(third.user.requests().iter().any(|request| request.is_write() && request.resource == "leases"));
    sides.assert_settled();
    third.assert_settled();
}
