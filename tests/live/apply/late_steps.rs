//! A step is asked for while its controller is away, and gates that nothing may open.

use std::time::Duration;

use testbed::{ControlPlane, Failure};

use super::*;

fn alone(racks: &[(&str, u32)]) -> Bench {
    Bench::of(ControlPlane::dedicated().namespace(), testbed::cluster(racks))
}

fn one_fewer(cluster: &mut Value) {
    racks(cluster)[0]["members"] = 3.into();
}

/// A run that has asked for the restart of `c-dc-b-0`, which no controller is there to make.
fn restart_requested(bench: &Bench) -> Background {
    let mut run = bench.start(&bench.with(more_memory), "--soak 4s");
    run.wait_for("soaking for 4s before: restart c-dc-b-0");
    bench.ns.plane.stop_controllers();
    run.wait_for(": restart c-dc-b-0\n");
    wait_until("the request", || bench.partitions()[1].0 == 0);
    run
}

#[test]
fn a_restart_is_taken_back_when_another_node_fails_first() {
    let bench = alone(THREE_RACKS);
    let mut run = restart_requested(&bench);
    bench.ns.kubelet.fail_now("c-dc-c-0", Failure::NotReady);
    wait_until("the request to be taken back", || bench.partitions()[1].0 == 1);
    bench.ns.plane.start_controllers();
    run.wait_for("c-dc-c-0 is not Ready");
    assert_eq!(bench.stops(), ["c-dc-a-0"]);
    bench.ns.kubelet.heal();
    run.finish().exits(0);
    assert_eq!(bench.stops(), ["c-dc-a-0", "c-dc-b-0", "c-dc-c-0"]);
    assert_eq!(bench.ns.history().most_down, 1);
}

#[test]
fn status_names_the_restart_that_a_killed_run_has_left() {
    let bench = alone(THREE_RACKS);
    drop(restart_requested(&bench));
    let status = support::run(&bench.user, "status c --no-probe").says("was cut off").says("the restart of c-dc-b-0");
    assert!(!status.stdout.contains("no change reaches"), "{}", status.stdout);

    // A controller that was only stalled may still act on the request, until it has seen that taken back.
    let paused = bench.go("--resume c --step-timeout 1s").exits(4).says("no gate: the restart of c-dc-b-0");
    assert!(!paused.stdout.contains("every rack is held"), "{}", paused.stdout);
    assert_eq!(bench.partitions()[1].0, 1);
    support::run(&bench.user, "hold c").exits(0).says("the restart of c-dc-b-0");
    bench.ns.plane.start_controllers();
    bench.go("--resume c --max-steps 0").exits(4).says("every rack is held");
    assert_eq!(bench.stops(), ["c-dc-a-0"]);
}

#[test]
fn a_restart_is_under_way_until_its_pod_is_back() {
    let bench = alone(THREE_RACKS);
    drop(restart_requested(&bench));
    // As if the controller had stopped the pod, and failed before it made the next.
    bench.ns.delete("Pod", "c-dc-b-0");
    wait_until("the pod to go", || bench.ns.find("Pod", "c-dc-b-0").is_none());
    support::run(&bench.user, "status c --no-probe").says("the restart of c-dc-b-0");
}

#[test]
fn a_refused_resume_or_abort_still_takes_back_what_a_killed_run_has_left() {
    for flag in ["--resume", "--abort"] {
        let bench = alone(THREE_RACKS);
        drop(restart_requested(&bench));
        bench.ns.delete_claim_of("c-dc-b-0");
        bench.go(&format!("{flag} c")).exits(4).says("paused: claim-terminating");
        assert_eq!(bench.partitions()[1].0, 1);
        assert!(text(&bench.ns.get("ConfigMap", "c-kubectl-scylla")["data"]["journal.json"]).contains("forward"));
        bench.ns.plane.start_controllers();
        bench.go(&format!("{flag} c")).exits(3);
        assert_eq!(bench.stops(), ["c-dc-a-0"]);
    }
}

#[test]
fn a_scale_down_is_taken_back_at_a_pause_and_when_a_node_fails() {
    let bench = alone(&[("a", 4)]);
    let members = || bench.ns.get("ScyllaCluster", "c")["spec"]["datacenter"]["racks"][0]["members"].clone();
    bench.ns.plane.stop_operator();
    let paused = bench.apply(&bench.with(one_fewer), "--step-timeout 3s").exits(4);
    paused.says("to take back what has not begun").says("every rack is held");
    assert_eq!(members(), 4);
    bench.ns.plane.start_operator();
    std::thread::sleep(Duration::from_secs(5));
    assert_eq!(bench.ns.history().steps(), [""; 0]);
    bench.go("--abort c").exits(0);

    bench.ns.plane.stop_operator();
    let mut run = bench.start(&bench.with(one_fewer), "");
    run.wait_for(": decommission c-dc-a-3");
    bench.ns.kubelet.fail_now("c-dc-a-0", Failure::NotReady);
    run.wait_for("to take back what has not begun");
    bench.ns.plane.start_operator();
    std::thread::sleep(Duration::from_secs(5));
    assert_eq!(bench.ns.history().steps(), [""; 0]);
    bench.ns.kubelet.heal();
    run.finish().exits(0);
    assert_eq!(bench.ns.history().steps(), ["decommission c-dc-a-3"]);
}

#[test]
fn status_names_a_pod_as_exposed_before_it_is_added() {
    let bench = alone(&[("a", 3)]);
    let mut run =
        bench.start(&edited(&bench.with(more_memory), |cluster| racks(cluster)[0]["members"] = 5.into()), "--soak 4s");
    run.wait_for("soaking for 4s before: add c-dc-a-4");
    bench.ns.plane.stop_operator();
    run.wait_for(": add c-dc-a-4\n");
    wait_until("the request", || bench.ns.get("ScyllaCluster", "c")["spec"]["datacenter"]["racks"][0]["members"] == 5);
    drop(run);
    support::run(&bench.user, "status c --no-probe").says("c-dc-a-3 and c-dc-a-4 would restart");
}

#[test]
fn a_decommission_that_has_begun_is_named_and_not_taken_back() {
    let bench = Bench::new(&[("a", 4)]);
    bench.ns.sidecar.hold_decommissions(true);
    let run = bench.start(&bench.with(one_fewer), "");
    wait_until("it to begin", || {
        bench.ns.get("Service", "c-dc-a-3")["metadata"]["labels"]["scylla/decommissioned"] == "false"
    });
    run.signal("TERM");
    let paused = run.finish().exits(4).says("no gate: the decommission of c-dc-a-3");
    assert!(!paused.stdout.contains("every rack is held"));
    support::run(&bench.user, "status c --no-probe").says("the decommission of c-dc-a-3");
    bench.ns.sidecar.hold_decommissions(false);
    bench.go("--resume c").exits(0);
    assert_eq!(bench.ns.history().steps(), ["decommission c-dc-a-3"]);
}

#[test]
fn a_terminating_claim_shuts_every_gate_whatever_is_allowed() {
    let bench = Bench::new(&[("a", 4)]);
    bench.ns.delete_claim_of("c-dc-a-1");
    let allowed = "--allow claim-terminating,unready-pod,quorum-loss,database-unsettled";
    for edit in [more_memory, one_fewer, |cluster: &mut Value| racks(cluster)[0]["members"] = 5.into()] {
        bench.apply(&bench.with(edit), allowed).exits(3).says("The next restart of that pod wipes the node");
    }
    support::run_with(&bench.user, "plan --no-probe", &bench.with(more_memory))
        .exits(3)
        .says("error: claim-terminating");
    let status = support::run(&bench.user, "status c --no-probe");
    status.says("Restart: no: the volume claim of c-dc-a-1").says("Drain: no: c-dc-a-1 has a volume claim");
    assert_eq!(bench.stops(), [""; 0]);
}

#[test]
fn a_full_hold_keeps_updated_pods_while_their_controller_is_away() {
    let bench = alone(&[("a", 3)]);
    let mut run = bench.start(&bench.with(more_memory), "--soak 4s");
    run.wait_for("soaking for 4s before: restart c-dc-a-1");
    bench.ns.plane.stop_controllers();
    wait_until("the request", || bench.partitions()[0].0 == 1);
    bench.ns.patch("ScyllaCluster", "c", json!({"spec": {"agentVersion": "3.4.1"}}));
    run.finish().exits(4).says("someone else changed spec.agentVersion");

    bench.ns.mark();
    bench.ns.delete("Pod", "c-dc-a-2");
    bench.ns.plane.start_controllers();
    wait_until("the pod to be back", || bench.ns.history().pods(What::Start).len() == 1);
    assert_eq!(bench.memories(), ["8Gi", "8Gi", "16Gi"]);
}
