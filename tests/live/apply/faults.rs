//! What else happens while an apply runs.

use testbed::{ControlPlane, Failure, Fault, Keyspace};

use super::*;

/// Starts a change whose first pod stays down until the test lets it come back.
fn stalled_on_its_first_pod(bench: &Bench) -> Background {
    bench.ns.kubelet.fail_pod("c-dc-a-0", Failure::NotReady);
    let mut run = bench.start(&bench.with(more_memory), "");
    run.wait_for("waiting: c-dc-a-0 is not Ready");
    run
}

#[track_caller]
fn completes_in_order(bench: &Bench, run: Background) {
    run.finish().exits(0);
    bench.assert_settled();
    assert_eq!(bench.stops(), ["c-dc-a-0", "c-dc-b-0", "c-dc-c-0"]);
}

#[test]
fn a_second_pod_that_dies_shuts_the_gate_until_it_is_back() {
    let bench = Bench::new(THREE_RACKS);
    let mut run = stalled_on_its_first_pod(&bench);
    bench.ns.kubelet.fail_now("c-dc-c-0", Failure::CrashLoop);
    bench.ns.kubelet.recover("c-dc-a-0");
    run.wait_for(
        "c-dc-c-0 is not Ready (CrashLoopBackOff); the next step would leave 1 live replica where LOCAL_QUORUM needs 2",
    );
    assert_eq!(bench.stops(), ["c-dc-a-0"]);
    bench.ns.kubelet.recover("c-dc-c-0");
    completes_in_order(&bench, run);
}

#[test]
fn maintenance_and_a_full_budget_shut_the_gate() {
    let bench = Bench::new(THREE_RACKS);
    let mut run = stalled_on_its_first_pod(&bench);
    let maintenance = |value: Value| {
        bench.ns.patch("Service", "c-dc-c-0", json!({"metadata": {"labels": {"scylla/node-maintenance": value}}}))
    };
    maintenance("".into());
    bench.ns.kubelet.recover("c-dc-a-0");
    run.wait_for("c-dc-c-0 is in maintenance");

    bench.ns.kubelet.fail_pod("intruder", Failure::NotReady);
    let labels = &bench.ns.get("PodDisruptionBudget", "c")["spec"]["selector"]["matchLabels"];
    let owner = json!({"apiVersion": "v1", "kind": "Service", "name": "c-client", "uid": bench.ns.get("Service", "c-client")["metadata"]["uid"], "controller": true});
    let metadata = json!({"name": "intruder", "labels": labels, "ownerReferences": [owner]});
    bench.ns.create(&json!({"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": {"containers": [{"name": "x", "image": "x"}]}}));
    maintenance(Value::Null);
    run.wait_for("PodDisruptionBudget c allows 0 disruptions");
    assert_eq!(bench.stops(), ["c-dc-a-0"]);
    bench.ns.delete("Pod", "intruder");
    run.finish().exits(0);
}

#[test]
fn a_broken_pod_that_the_change_cures_is_repaired_first() {
    let bench = Bench::new(&[("a", 3)]);
    bench.ns.kubelet.fail_now("c-dc-a-0", Failure::OomKilled);
    bench.ns.kubelet.fail_pods(|pod| memory_of(pod) == "8Gi", Failure::OomKilled);
    bench.apply(&bench.with(more_memory), "").exits(0).says("restart c-dc-a-0 (a repair");
    bench.assert_settled();
    assert_eq!(bench.stops(), ["c-dc-a-0", "c-dc-a-2", "c-dc-a-1"]);
    assert_eq!(bench.ns.history().most_down, 1);
}

#[test]
fn a_pod_that_is_merely_unready_is_repaired_only_when_named() {
    let bench = Bench::new(THREE_RACKS);
    bench.ns.kubelet.fail_now("c-dc-b-0", Failure::NotReady);
    let mut run = bench.start(&bench.with(more_memory), "");
    run.wait_for("waiting: c-dc-b-0 is not Ready");
    run.signal("TERM");
    run.finish().exits(4).says("resume with --repair c-dc-b-0");
    assert_eq!(bench.stops(), [""; 0]);
    bench.go("--resume c --repair c-dc-b-0").exits(0);
    assert_eq!(bench.stops(), ["c-dc-b-0", "c-dc-a-0", "c-dc-c-0"]);
}

#[test]
fn an_expired_watch_is_no_harm() {
    let bench = Bench::new(THREE_RACKS);
    let run = stalled_on_its_first_pod(&bench);
    bench.ns.expire_watches();
    bench.ns.kubelet.heal();
    completes_in_order(&bench, run);
}

#[test]
fn the_api_server_and_the_operator_may_restart() {
    let bench = Bench::of(ControlPlane::dedicated().namespace(), testbed::cluster(THREE_RACKS));
    let mut run = stalled_on_its_first_pod(&bench);
    bench.ns.plane.stop_api_server();
    run.wait_for("waiting: cannot read");
    bench.ns.plane.start_api_server();
    bench.ns.plane.restart_operator();
    bench.ns.kubelet.heal();
    completes_in_order(&bench, run);
}

#[test]
fn a_second_apply_is_refused_with_the_holders_name() {
    let bench = Bench::new(THREE_RACKS);
    let run = stalled_on_its_first_pod(&bench);
    let other = bench.ns.user(&documented_roles("apply.yaml"));
    let holder = format!("is being changed by {}", bench.user.name);
    support::run_with(&other, APPLY, &bench.with(new_seeds)).exits(1).says(&holder);
    support::run(&other, &format!("{APPLY} --abort c")).exits(1).says(&holder);
    support::run(&other, "status c --no-probe").exits(0).says("RUNNING");
    assert!(!other.requests().iter().any(|request| request.is_write()));
    bench.ns.kubelet.heal();
    completes_in_order(&bench, run);
}

#[test]
fn a_concurrent_edit_of_the_spec_stops_the_run() {
    let bench = Bench::new(THREE_RACKS);
    let run = stalled_on_its_first_pod(&bench);
    bench.ns.patch("ScyllaCluster", "c", json!({"spec": {"agentVersion": "3.4.1"}}));
    run.finish().exits(4).says("someone else changed spec.agentVersion");
    bench.assert_held();
    bench.ns.kubelet.heal();
    bench.go("--resume c").exits(1).says("someone else has changed spec.agentVersion");
    assert_eq!(bench.stops(), ["c-dc-a-0"]);
    bench.go("--abort c").exits(0).says("going back undoes that too");
    bench.assert_settled();
}

#[test]
fn a_concurrent_edit_of_a_partition_stops_the_run() {
    let bench = Bench::new(&[("a", 1), ("b", 2)]);
    let run = stalled_on_its_first_pod(&bench);
    bench.ns.patch("StatefulSet", "c-dc-b", json!({"spec": {"updateStrategy": {"rollingUpdate": {"partition": 5}}}}));
    run.finish().exits(4).says("someone else changed the partition of rack b from 99999 to 5");
    bench.assert_held();
}

#[test]
fn a_degraded_operator_stops_the_run() {
    let bench = Bench::of(ControlPlane::dedicated().namespace(), testbed::cluster(THREE_RACKS));
    let run = stalled_on_its_first_pod(&bench);
    bench.ns.plane.stop_operator();
    let degraded = json!({"type": "Degraded", "status": "True", "reason": "Error", "message": "cannot sync", "lastTransitionTime": "2020-01-01T00:00:00Z"});
    let kind = if bench.ns.release().minor() >= 15 { "scylladbdatacenter" } else { "scyllacluster" };
    let patch = json!({"status": {"conditions": [degraded]}}).to_string();
    Run::of(&mut bench.ns.admin.kubectl(["patch", kind, "c", "--subresource=status", "--type=merge", "-p", &patch]))
        .exits(0);
    bench.ns.kubelet.heal();
    run.finish().exits(4).says("the operator reports Degraded: cannot sync");
    assert_eq!(bench.stops(), ["c-dc-a-0"]);
}

#[test]
fn the_next_pod_stops_only_when_the_other_nodes_see_the_last_one_as_up() {
    let ns = Namespace::shared();
    let scylla = ns.serve_scylla();
    scylla.set_keyspace("shop", Keyspace::Vnodes(&[("dc", 3)]));
    let bench = Bench::of(ns, testbed::cluster(THREE_RACKS));
    scylla.hide_new_pods();
    bench.user.write_file("desired.yaml", &bench.with(more_memory));
    let mut run = Background::start(&bench.user, "apply --safe --yes --step-timeout 150s -f desired.yaml");
    run.wait_for("c-dc-a-0 is not seen as up by the other nodes");
    assert_eq!(bench.stops(), ["c-dc-a-0"]);

    // Silence is no answer either.
    scylla.fail("", Fault::Status(500));
    scylla.hide_new_pods();
    run.wait_for("ScyllaDB has yet to say which nodes are up");
    assert_eq!(bench.stops(), ["c-dc-a-0"]);
    scylla.heal();
    completes_in_order(&bench, run);
    assert!(scylla.requests().iter().all(|request| request.contains(" GET ")));
}

#[test]
fn pods_that_may_be_serving_are_repaired_one_at_a_time() {
    let bench = Bench::new(THREE_RACKS);
    for pod in ["c-dc-a-0", "c-dc-b-0"] {
        bench.ns.kubelet.fail_now(pod, Failure::NotReady);
    }
    bench.ns.kubelet.fail_pod("c-dc-a-0", Failure::NotReady);
    let mut run = bench.start(&bench.with(new_seeds), "--repair c-dc-a-0,c-dc-b-0");
    run.wait_for("restart c-dc-a-0 (a repair");
    wait_until("its new pod", || bench.ns.history().pods(What::Start) == ["c-dc-a-0"]);
    std::thread::sleep(std::time::Duration::from_secs(3));
    assert_eq!(bench.stops(), ["c-dc-a-0"]);
    assert!(
        scylla_container(&bench.ns.get("Pod", "c-dc-a-0"))["command"].to_string().contains("--external-seeds=10.0.0.2")
    );
    bench.ns.kubelet.recover("c-dc-a-0");
    run.finish().exits(0);
    assert_eq!(bench.stops(), ["c-dc-a-0", "c-dc-b-0"]);
}
