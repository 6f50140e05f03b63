use super::*;

#[test]
fn pods_are_evicted_one_at_a_time_and_nothing_else_is_written() {
    let site = Site::of(Namespace::on_shared_hosts(), testbed::hosted_cluster(TWO_RACKS, Storage::Local), &["restart"]);
    site.run("restart c c-dc-a-7").exits(1).says("has no pod c-dc-a-7");
    site.run("restart c --rack z").exits(1).says("has no rack z");
    site.run("restart c c-dc-b-0 --rack a").exits(1).says("is not in rack a");
    let dry_run = site.run("restart c --dry-run").exits(0);
    site.assert_nothing_was_written();

    site.run("restart c --max-steps 1").exits(4).says("no further node will be stopped");
    site.run("restart c").exits(1).says("has an unfinished apply");
    site.resume().exits(0).says("the pods are restarted");
    assert_eq!(site.stops(), ["c-dc-a-1", A, B]);

    let run = site.run("restart c --rack b -o json").exits(0);
    assert_eq!(announced(&run), ["restart c-dc-b-0"]);
    site.run("restart c --max-steps 1").exits(4);
    site.abort().exits(0).says("the rest is given up");
    site.assert_settled();
    assert_eq!(site.stops(), ["c-dc-a-1", A, B, B, "c-dc-a-1"]);
    assert_eq!((site.ns.history().most_down, site.claims_deleted().len()), (1, 0));
    assert_documented(&site, &dry_run, "restart.md", "restart");
}

#[test]
fn a_pod_that_is_down_is_waited_for_unless_it_is_named() {
    let site = Site::new(Namespace::on_shared_hosts(), Storage::Local, &["restart"]);
    site.ns.kubelet.fail_now(B, Failure::NotReady);
    site.ns.wait_ready(B, false);
    site.run("restart c --step-timeout 2s").exits(4).says("c-dc-b-0 is not Ready");
    site.abort().exits(0);
    assert_eq!(site.stops(), NONE);

    site.run("restart c c-dc-a-0 c-dc-b-0").exits(0);
    assert_eq!(site.stops(), [B, A]);
    assert_eq!(site.ns.history().most_down, 1);
}

#[test]
fn the_next_pod_waits_until_the_others_see_the_last_one_as_up() {
    let site = Site::new(Namespace::on_shared_hosts(), Storage::Local, &["restart"]);
    site.scylla.hide_new_pods();
    let mut run = site.begin("restart c c-dc-a-0 c-dc-b-0");
    run.wait_for("c-dc-a-0 is not seen as up by the other nodes");
    assert_eq!(site.stops(), [A]);
    site.scylla.heal();
    run.finish().exits(0);
    assert_eq!(site.stops(), [A, B]);
}

#[test]
fn a_pod_that_would_not_come_back_is_left_running() {
    let site = Site::new(Namespace::on_own_hosts(), Storage::Local, &["restart"]);
    let (hosts, host) = (site.ns.hosts(), site.ns.host_of(B));
    hosts.cordon(&host);
    wait_until("the plan to see the cordon", || site.run("restart c --dry-run").code == 3);
    site.run("restart c").exits(3).says("unschedulable-pod").says("cordoned");
    hosts.uncordon(&host);
    wait_until("the plan to see it gone", || site.run("restart c --dry-run").code == 0);

    // The same, when the cordon comes after the plan.
    site.ns.kubelet.hold_stops(true);
    let mut run = site.begin("restart c");
    run.wait_for("c-dc-a-0 is terminating");
    hosts.cordon(&host);
    site.ns.kubelet.hold_stops(false);
    run.finish().exits(4).says("unschedulable-pod");
    site.abort().exits(0);
    hosts.uncordon(&host);

    let config = json!({"kind": "ConfigMap", "metadata": {"name": "scylla-config"}, "data": {"scylla.yaml": "a: [1"}});
    site.ns.create(&config);
    site.run("restart c").exits(3).says("config-not-applied");
    support::run(&site.user, "status c").exits(0).says("is no valid YAML");
    site.ns.delete("ConfigMap", "scylla-config");
    site.ns.delete_claim_of(C);
    site.run("restart c c-dc-c-0").exits(3).says("claim-terminating");
    assert_eq!(site.stops(), [A]);
}

#[test]
fn a_rollout_of_the_operator_is_not_overlapped() {
    let cluster = testbed::hosted_cluster(TWO_RACKS, Storage::Local);
    let site = Site::of(Namespace::on_shared_hosts(), cluster, &["restart"]);
    site.ns.kubelet.hold_stops(true);
    let mut run = site.begin("restart c");
    run.wait_for("c-dc-a-1 is terminating");
    site.ns.edit("ScyllaCluster", "c", more_memory);
    run.finish().exits(4).says("someone else changed");
    let mut run = site.begin("apply --safe --resume c");
    run.wait_for("waiting: ");
    site.ns.kubelet.hold_stops(false);
    // The operator's rollout restarts every pod, which leaves none for us.
    run.finish().exits(0);
    site.assert_settled();
    assert_eq!((site.memories(), site.ns.history().most_down), (vec!["16Gi".to_owned(); 3], 1));
    assert!(
        !site.user.requests().iter().any(|request| request.resource == "pods/eviction" && request.name != "c-dc-a-1")
    );
}

#[test]
fn settings_that_change_under_the_run_are_judged_before_a_node_starts_with_them() {
    let site = Site::new(Namespace::on_shared_hosts(), Storage::Local, &["restart"]);
    site.ns.kubelet.hold_stops(true);
    let mut run = site.begin("restart c");
    run.wait_for("c-dc-a-0 is terminating");
    let config = json!({"kind": "ConfigMap", "metadata": {"name": "scylla-config"}, "data": {"scylla.yaml": "a: [1"}});
    site.ns.create(&config);
    site.ns.kubelet.hold_stops(false);
    run.finish().exits(4).says("plan-overtaken").says("the next node would start with it");
    site.resume().exits(3).says("config-not-applied");
    site.ns.delete("ConfigMap", "scylla-config");
    site.resume().exits(0);
    assert_eq!(site.stops(), [A, B, C]);

    site.ns.set_maintenance(A, true);
    site.ns.wait_ready(A, false);
    site.run("restart c c-dc-a-0 --dry-run").exits(0).says("warning: unready-pod").says("End the maintenance");
}
