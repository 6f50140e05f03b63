//! Going back.

use testbed::Failure;

use super::*;

#[test]
fn only_the_stepped_pods_restart_on_the_way_back() {
    let bench = Bench::new(&[("a", 1), ("b", 2)]);
    bench.apply(&bench.with(more_memory), "--max-steps 2").exits(4);
    // Rack b's two revisions are now equal again while a pod is on a third, and rack a's current one has moved on.
    bench.go("--abort c").exits(0).says("taken back");
    bench.assert_settled();
    assert_eq!(bench.stops(), ["c-dc-a-0", "c-dc-b-1", "c-dc-a-0", "c-dc-b-1"]);
    assert_eq!(bench.memories(), ["8Gi"; 3]);
    assert_eq!(bench.ns.history().most_down, 1);
}

#[test]
fn a_half_stepped_rack_is_put_back_before_the_racks_behind_it() {
    let bench = Bench::new(TWO_RACKS);
    bench.apply(&bench.with(more_memory), "--max-steps 1").exits(4);
    bench.go("--abort c").exits(0);
    bench.assert_settled();
    assert_eq!(bench.stops(), ["c-dc-a-1", "c-dc-a-1"]);
}

#[test]
fn a_canary_that_never_turns_ready_pauses_and_is_taken_back() {
    let bench = Bench::new(TWO_RACKS);
    bench.ns.kubelet.fail_pods(|pod| memory_of(pod) == "16Gi", Failure::OomKilled);
    let involved = json!({"kind": "Pod", "name": "c-dc-a-1", "namespace": bench.ns.name});
    let event = json!({"apiVersion": "v1", "kind": "Event", "metadata": {"name": "e"}, "involvedObject": involved, "type": "Warning", "reason": "BackOff", "message": "restarting"});
    support::kubectl(&bench.ns.admin, "create", &event);
    let paused = bench.apply(&bench.with(more_memory), short_timeout(&bench)).exits(4);
    paused
        .says("timed out")
        .says("c-dc-a-1: container scylla last exited with 137 (OOMKilled)")
        .says("event BackOff")
        .says("--resume c")
        .says("--abort c");
    bench.assert_held();
    support::run(&bench.user, "status c --no-probe").exits(0).says("PAUSED").says("Restart: no: c-dc-a-1 is not Ready");

    bench.go("--abort c").exits(0);
    bench.assert_settled();
    assert_eq!(bench.stops(), ["c-dc-a-1", "c-dc-a-1"]);
}

#[test]
fn a_pod_that_fails_after_its_racks_revision_has_moved_on_gets_the_old_template() {
    let bench = Bench::new(THREE_RACKS);
    bench
        .apply(&bench.with(|cluster| cluster["spec"]["network"] = json!({"dnsPolicy": "Default"})), "--max-steps 1")
        .exits(4);
    wait_until("the revision to move on", || {
        let status = &bench.ns.get("StatefulSet", "c-dc-a")["status"];
        status["currentRevision"] == status["updateRevision"]
    });
    bench.ns.kubelet.fail_now("c-dc-a-0", Failure::NotReady);
    bench.ns.kubelet.fail_pods(|pod| pod["spec"]["dnsPolicy"] == "Default", Failure::NotReady);
    bench.go("--abort c").exits(0);
    bench.assert_settled();
    assert_eq!(bench.stops(), ["c-dc-a-0", "c-dc-a-0"]);
}

#[test]
fn what_the_operator_would_keep_is_removed_too() {
    let bench = Bench::new(THREE_RACKS);
    let desired = bench.with(|cluster| {
        (cluster["metadata"]["labels"], cluster["spec"]["sysctls"]) =
            (json!({"team": "data"}), json!(["fs.aio-max-nr=1"]))
    });
    bench.apply(&desired, "--max-steps 1").exits(4);
    bench.go("--abort c").exits(0);
    assert_eq!(bench.stops(), ["c-dc-a-0", "c-dc-a-0"]);
    let pods =
        json!(bench.ns.list("Pod").iter().map(|pod| [&pod["metadata"]["labels"], &pod["spec"]]).collect::<Vec<_>>())
            .to_string();
    assert!(!pods.contains("team") && !pods.contains("aio-max-nr"), "{pods}");
}

#[test]
fn an_added_node_and_more_cpu_are_kept_and_it_says_so() {
    let bench = Bench::new(&[("a", 1), ("b", 2)]);
    let desired = bench.with(|cluster| {
        (cluster["spec"]["agentVersion"], racks(cluster)[0]["members"]) = ("3.4.1".into(), 2.into());
        racks(cluster)[0]["resources"]["limits"]["cpu"] = "4".into();
    });
    bench.apply(&desired, "--max-steps 1").exits(4);
    bench.go("--abort c").exits(0).says("Rack a keeps its 2 nodes").says("Rack a keeps its resources");
    bench.assert_settled();
    let spec = &bench.ns.get("ScyllaCluster", "c")["spec"];
    let rack = &spec["datacenter"]["racks"][0];
    assert_eq!(
        json!([spec["agentVersion"], rack["members"], rack["resources"]["limits"]["cpu"]]),
        json!(["3.4.0", 2, "4"])
    );
}

#[test]
fn a_paused_apply_can_go_on_towards_a_corrected_manifest() {
    let bench = Bench::new(THREE_RACKS);
    bench.ns.kubelet.fail_pods(|pod| memory_of(pod) == "16Gi", Failure::CrashLoop);
    let mut run = bench.start(&bench.with(more_memory), "");
    run.wait_for("CrashLoopBackOff");
    run.signal("INT");
    run.finish().exits(4);
    let corrected = bench.with(|cluster| {
        racks(cluster).iter_mut().for_each(|rack| rack["resources"]["limits"]["memory"] = "12Gi".into())
    });
    bench.apply(&corrected, "").exits(1).says("unfinished apply");
    bench.apply(&corrected, "--resume c").exits(0);
    bench.assert_settled();
    assert_eq!(bench.memories(), ["12Gi"; 3]);
}

#[test]
fn a_joining_node_is_left_to_finish_and_more_cpu_is_remembered() {
    let bench = Bench::new(&[("a", 3)]);
    bench.ns.kubelet.fail_pod("c-dc-a-3", Failure::NotReady);
    let mut run = bench.start(&edited(&bench.with(more_memory), |cluster| racks(cluster)[0]["members"] = 4.into()), "");
    run.wait_for("c-dc-a-3 is not Ready");
    run.signal("INT");
    run.finish().exits(4);
    let mut abort = Background::start(&bench.user, &format!("{APPLY} --abort c"));
    abort.wait_for("waiting: c-dc-a-3 is not Ready");
    assert_eq!(bench.stops(), [""; 0]);
    bench.ns.kubelet.heal();
    abort.finish().exits(0);

    let more_cpu = bench.with(|cluster| {
        (racks(cluster)[0]["members"], racks(cluster)[0]["resources"]["limits"]["cpu"]) = (4.into(), "4".into())
    });
    bench.apply(&more_cpu, "--max-steps 1").exits(4);
    bench.ns.kubelet.fail_now("c-dc-a-3", Failure::CrashLoop);
    bench.go("--abort c --dry-run").exits(0).says("Rack a keeps its resources");
}

#[test]
fn what_something_else_wrote_and_then_reverted_is_resumed() {
    let bench = Bench::new(&[("a", 3)]);
    support::run(&bench.user, "hold c").exits(0);
    bench.ns.edit("ScyllaCluster", "c", more_memory);
    bench.go("c --max-steps 1").exits(4);
    bench.go("--abort c").exits(1).says("revert it where it came from");
    bench.ns.edit("ScyllaCluster", "c", |cluster| racks(cluster)[0]["resources"]["limits"]["memory"] = "8Gi".into());
    bench.go("--resume c").exits(0);
    bench.assert_settled();
    assert_eq!(bench.stops(), ["c-dc-a-2", "c-dc-a-2"]);
}

#[test]
fn a_node_that_comes_up_with_more_cpu_during_an_abort_is_not_sent_back() {
    let bench = Bench::new(&[("a", 3)]);
    bench.ns.kubelet.fail_pod("c-dc-a-3", Failure::NotReady);
    let desired = bench.with(|cluster| {
        (racks(cluster)[0]["members"], racks(cluster)[0]["resources"]["limits"]["cpu"]) = (4.into(), "4".into())
    });
    let mut run = bench.start(&desired, "");
    run.wait_for("c-dc-a-3 is not Ready");
    run.signal("INT");
    run.finish().exits(4);

    let mut abort = Background::start(&bench.user, &format!("{APPLY} --abort c"));
    abort.wait_for("waiting: c-dc-a-3 is not Ready");
    bench.ns.kubelet.heal();
    abort.finish().exits(4).says("has come up with more CPU");
    bench.go("--resume c").exits(0).says("Rack a keeps its resources");
    bench.assert_settled();
    assert_eq!(bench.stops(), ["c-dc-a-2", "c-dc-a-1", "c-dc-a-0"]);
}
