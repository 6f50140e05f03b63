//! What becomes of a pod that is evicted, and of another's write, while an apply is paused.

use super::*;

fn more_cpu(cluster: &mut Value) {
    racks(cluster).iter_mut().for_each(|rack| rack["resources"]["limits"]["cpu"] = "4".into());
}

/// The real operator sleeps for 10 seconds after each write of a StatefulSet.
fn leave_the_operator_time(bench: &Bench) {
    std::thread::sleep(std::time::Duration::from_secs(if bench.ns.release().is_real { 25 } else { 3 }));
}

impl Bench {
    /// Deletes a pod, and returns the CPUs of the one that takes its place.
    fn cpus_after_eviction(&self, pod: &str) -> String {
        let old = self.ns.get("Pod", pod)["metadata"]["uid"].clone();
        self.ns.delete("Pod", pod);
        self.cpus_when_back(pod, &old)
    }

    fn cpus_when_back(&self, pod: &str, old: &Value) -> String {
        let is_back =
            |new: &Value| new["metadata"]["uid"] != *old && new["status"]["containerStatuses"][0]["ready"] == true;
        let new = testbed::wait_for("the new pod", || self.ns.find("Pod", pod).filter(is_back));
        text(&scylla_container(&new)["resources"]["limits"]["cpu"]).to_owned()
    }
}

#[test]
fn an_evicted_canary_stays_updated_and_an_old_pod_old() {
    let bench = Bench::new(&[("a", 3)]);
    let paused = bench.apply(&bench.with(more_cpu), "--max-steps 1").exits(4);
    paused.says("changes the pod template meanwhile, c-dc-a-2 would restart");
    support::run(&bench.user, "status c --no-probe").says("PARTLY HELD").says("c-dc-a-2 would restart");
    assert_eq!(bench.cpus_after_eviction("c-dc-a-2"), "4");
    assert_eq!(bench.cpus_after_eviction("c-dc-a-1"), "2");

    // Neither a further hold nor a resumed run moves it.
    support::run(&bench.user, "hold c").exits(0).says("c-dc-a-2 would restart");
    bench.go("--resume c --max-steps 0").exits(4);
    assert_eq!(bench.partitions(), [(2, 3)]);
    bench.ns.mark();
    bench.go("--resume c").exits(0);
    assert_eq!(bench.stops(), ["c-dc-a-1", "c-dc-a-0"]);
}

#[test]
fn an_added_pod_stays_updated_and_is_not_restarted() {
    let bench = Bench::new(&[("a", 3)]);
    bench
        .apply(&edited(&bench.with(more_cpu), |cluster| racks(cluster)[0]["members"] = 4.into()), "--max-steps 1")
        .exits(4);
    assert_eq!(bench.cpus_after_eviction("c-dc-a-3"), "4");
    bench.ns.mark();
    bench.go("--resume c").exits(0);
    assert_eq!(bench.stops(), ["c-dc-a-2", "c-dc-a-1", "c-dc-a-0"]);
}

#[test]
fn a_pod_that_is_stopping_at_a_pause_comes_back_updated() {
    let bench = Bench::new(&[("a", 3)]);
    let old = bench.ns.get("Pod", "c-dc-a-2")["metadata"]["uid"].clone();
    bench.ns.kubelet.hold_stops(true);
    let mut run = bench.start(&bench.with(more_cpu), "");
    run.wait_for("c-dc-a-2 is restarting");
    run.signal("INT");
    run.finish().exits(4).says("no gate: the restart of c-dc-a-2");
    bench.ns.kubelet.hold_stops(false);
    assert_eq!(bench.cpus_when_back("c-dc-a-2", &old), "4");
}

#[test]
fn with_a_second_rack_anothers_write_restarts_nothing() {
    let bench = Bench::new(TWO_RACKS);
    let paused = bench.apply(&bench.with(more_cpu), "--max-steps 1 -o json").exits(4);
    let event: Value = serde_json::from_str(paused.stdout.lines().last().unwrap()).unwrap();
    assert_eq!(
        json!([event["reason"], event["held"], event["exposed"], event["inFlight"]]),
        json!(["max-steps", true, [], []])
    );

    bench.ns.mark();
    bench.ns.patch("ScyllaCluster", "c", json!({"spec": {"agentVersion": "3.4.1"}}));
    leave_the_operator_time(&bench);
    assert_eq!(bench.stops(), [""; 0]);
    assert_eq!(bench.cpus_after_eviction("c-dc-a-1"), "4");
}

#[test]
fn anothers_write_does_not_send_back_a_pod_that_is_on_its_way() {
    let bench = Bench::new(TWO_RACKS);
    let old = bench.ns.get("Pod", "c-dc-a-1")["metadata"]["uid"].clone();
    bench.ns.kubelet.hold_stops(true);
    let mut run = bench.start(&bench.with(more_cpu), "");
    run.wait_for("c-dc-a-1 is restarting");
    bench.ns.patch("ScyllaCluster", "c", json!({"spec": {"agentVersion": "3.4.1"}}));
    run.finish().exits(4).says("someone else changed spec.agentVersion");
    bench.ns.kubelet.hold_stops(false);
    assert_eq!(bench.cpus_when_back("c-dc-a-1", &old), "4");
    assert_eq!(bench.cpus_after_eviction("c-dc-a-1"), "4");

    bench.ns.mark();
    leave_the_operator_time(&bench);
    assert_eq!(bench.stops(), [""; 0]);
    bench.go("--resume c -f desired.yaml").exits(0);
    bench.assert_settled();
    assert_eq!(bench.stops(), ["c-dc-a-0", "c-dc-b-0"]);
}

#[test]
fn a_canary_keeps_its_cpus_under_the_full_hold_of_an_abort() {
    let bench = Bench::new(&[("a", 3)]);
    let desired = edited(&bench.with(more_cpu), |cluster| cluster["spec"]["agentVersion"] = "3.4.1".into());
    bench.apply(&desired, "--max-steps 1").exits(4);
    bench.go("--abort c --max-steps 0").exits(4).says("keeps its resources");
    assert_eq!(bench.cpus_after_eviction("c-dc-a-2"), "4");
    bench.go("--abort c").exits(0);
    bench.assert_settled();
}

#[test]
fn an_empty_rack_is_no_guard() {
    let bench = Bench::new(&[("a", 3), ("b", 0)]);
    bench.apply(&bench.with(more_cpu), "--max-steps 1").exits(4).says("c-dc-a-2 would restart with no gate");
}
