//! The lock and the journal, when they are lost, stale or damaged.

use std::time::{Duration, SystemTime};

use testbed::Failure;

use super::*;

const OURS: &str = "c-kubectl-scylla";

fn paused() -> Bench {
    let bench = Bench::new(&[("a", 3)]);
    bench.apply(&bench.with(more_memory), "--max-steps 0").exits(4);
    bench
}

#[test]
fn a_run_that_wakes_without_its_lock_writes_nothing() {
    let bench = Bench::new(&[("a", 4)]);
    bench.ns.kubelet.fail_now("c-dc-a-0", Failure::NotReady);
    let mut sleeper = bench.start(&bench.with(|cluster| racks(cluster)[0]["members"] = 3.into()), "");
    sleeper.wait_for("waiting: c-dc-a-0 is not Ready");
    sleeper.signal("STOP");
    bench.ns.kubelet.heal();
    let other = bench.ns.user(&documented_roles("apply.yaml"));
    support::run_with(&other, &format!("{APPLY} --resume c"), &bench.with(new_seeds)).exits(0);

    let counts = |request: &testbed::Request| request.is_write() && !["leases", "events"].contains(&&*request.resource);
    let writes = || bench.user.requests().into_iter().filter(counts).count();
    let before = writes();
    sleeper.signal("CONT");
    sleeper.finish().exits(1).says("lost its lock");
    assert_eq!(writes(), before);
    bench.assert_settled();
    assert_eq!(bench.ns.history().steps(), [""; 0]);
}

#[test]
fn a_holder_whose_clock_is_behind_keeps_its_lock() {
    let bench = paused();
    let spec = || {
        let long_ago = humantime::format_rfc3339_micros(SystemTime::now() - Duration::from_secs(3600)).to_string();
        json!({"holderIdentity": "a slow clock", "leaseDurationSeconds": 10, "renewTime": long_ago})
    };
    bench.ns.create(
        &json!({"apiVersion": "coordination.k8s.io/v1", "kind": "Lease", "metadata": {"name": OURS}, "spec": spec()}),
    );
    let mut run = Background::start(&bench.user, &format!("{APPLY} --resume c"));
    while run.child.try_wait().unwrap().is_none() {
        std::thread::sleep(Duration::from_secs(1));
        bench.ns.patch("Lease", OURS, json!({"spec": spec()}));
    }
    run.finish().exits(1).says("is being changed by a slow clock");
    assert_eq!(bench.stops(), [""; 0]);
}

#[test]
fn a_damaged_or_deleted_journal_comes_with_a_way_on() {
    let bench = paused();
    bench.ns.patch("ConfigMap", OURS, json!({"data": {"journal.json": "{\"formatVersion\": 1, "}}));
    let remedy = format!("kubectl delete configmap {OURS} -n {}", bench.ns.name);
    support::run(&bench.user, "status c --no-probe").exits(0).says("cannot be read").says(&remedy).says("a 3/3");
    bench.go("--resume c").exits(1).says(&remedy);

    bench.ns.delete("ConfigMap", OURS);
    bench.go("--resume c").exits(1).says("is still held").says("kubectl scylla apply --safe c");
    bench.go("c").exits(0);
    bench.assert_settled();
}

#[test]
fn resuming_in_the_wrong_namespace_fails() {
    let (right, wrong) = (paused(), Bench::new(&[("a", 1)]));
    support::run(&wrong.ns.admin, &format!("{APPLY} --resume c")).exits(1).says("has no unfinished apply, but");
    support::run(&right.ns.admin, &format!("{APPLY} --resume c -n default")).exits(1).says("there is no ScyllaCluster");
    // A script that resumes until all is done names its namespace, and must not fail for a namesake.
    support::run(&wrong.ns.admin, &format!("{APPLY} --resume c -n {}", wrong.ns.name)).exits(0);
}

#[test]
fn the_journal_and_the_lock_go_with_their_cluster() {
    let bench = Bench::new(&[("a", 3)]);
    bench.ns.kubelet.fail_pod("c-dc-a-2", Failure::NotReady);
    let mut run = bench.start(&bench.with(more_memory), "");
    run.wait_for("c-dc-a-2 is not Ready");
    drop(run);
    assert!(bench.ns.find("Lease", OURS).is_some());
    bench.ns.delete("ScyllaCluster", "c");
    wait_until("both to go", || ["ConfigMap", "Lease"].iter().all(|kind| bench.ns.find(kind, OURS).is_none()));
}
