//! The ways in which steering the operator through partitions can go wrong.

use super::*;

const MANAGED_HASH: &str = "scylla-operator.scylladb.com/managed-hash";

#[test]
fn scaling_that_waits_behind_a_hold_is_redone_after_the_template() {
    let bench = Bench::new(&[("a", 1), ("b", 1)]);
    support::run(&bench.user, "hold c").exits(0);
    bench.ns.edit("ScyllaCluster", "c", |cluster| {
        new_seeds(cluster);
        racks(cluster)[1]["members"] = 2.into();
    });
    bench.go("c").exits(0);
    bench.assert_settled();
    assert_eq!(bench.ns.history().steps(), ["add c-dc-b-1"]);
    assert!(scylla_container(&bench.ns.get("Pod", "c-dc-b-1"))["command"].to_string().contains("10.0.0.2"));
}

#[test]
fn a_rack_whose_template_is_unchanged_does_not_block_those_after_it() {
    let bench = Bench::new(TWO_RACKS);
    bench.apply(&bench.with(|cluster| racks(cluster)[1]["resources"]["limits"]["memory"] = "16Gi".into()), "").exits(0);
    bench.assert_settled();
    assert_eq!(bench.stops(), ["c-dc-b-0"]);
}

#[test]
fn a_repeated_nudge_works_and_no_pod_is_ever_made_from_one() {
    let bench = Bench::new(TWO_RACKS);
    bench.apply(&bench.with(more_memory), "--max-steps 0").exits(4);
    // The operator's hash now says that it has nothing to write.
    wait_until("the hash", || {
        bench.ns.get("StatefulSet", "c-dc-a")["metadata"]["annotations"][MANAGED_HASH].is_string()
    });
    bench.go("--resume c").exits(0);
    bench.assert_settled();
    assert_eq!(bench.stops(), ["c-dc-a-1", "c-dc-a-0", "c-dc-b-0"]);
}

#[test]
fn nothing_is_nudged_before_the_operator_has_the_write() {
    let bench = Bench::of(testbed::ControlPlane::dedicated().namespace(), testbed::cluster(TWO_RACKS));
    bench.ns.plane.stop_operator();
    let mut run = bench.start(&bench.with(more_memory), "");
    run.wait_for("the operator has yet to see the last write");
    assert!(!json!(bench.ns.list("StatefulSet")).to_string().contains("kubectl-scylla/nudge"));
    bench.ns.plane.start_operator();
    run.finish().exits(0);
    bench.assert_settled();
    assert_eq!(bench.stops(), ["c-dc-a-1", "c-dc-a-0", "c-dc-b-0"]);
}

#[test]
fn a_change_that_only_the_scyllacluster_sees_does_not_wait_on_its_generation() {
    let bench = Bench::new(&[("a", 3)]);
    bench.apply(&bench.with(|cluster| cluster["spec"]["sysctls"] = json!(["fs.aio-max-nr=30000000"])), "").exits(0);
    assert_eq!(bench.stops().len(), 3);
    assert_eq!(bench.partitions(), [(0, 3)]);
}

#[test]
fn a_template_that_was_not_predicted_stops_the_run_under_the_hold() {
    let bench = Bench::new(TWO_RACKS);
    // Someone's edit of a StatefulSet, which the operator's next write will undo.
    bench.ns.patch(
        "StatefulSet",
        "c-dc-b",
        json!({"spec": {"template": {"spec": {"priorityClassName": null, "hostname": "edited"}}}}),
    );
    wait_until("that edit to roll", || bench.stops().len() == 1);
    bench.ns.wait_rolled_out("c");
    bench.ns.mark();
    bench.apply(&bench.with(new_seeds), "").exits(4).says("unexpected-template").says("-hostname: edited");
    bench.assert_held();
    assert_eq!(bench.stops(), [""; 0]);
    bench.go("--resume c --allow unexpected-template").exits(0);
    bench.assert_settled();
    assert_eq!(bench.stops(), ["c-dc-b-0"]);
}

#[test]
fn a_leftover_decommission_label_is_refused() {
    let bench = Bench::new(&[("a", 4)]);
    bench.ns.patch("Service", "c-dc-a-3", json!({"metadata": {"labels": {"scylla/decommissioned": "true"}}}));
    bench
        .apply(&bench.with(|cluster| racks(cluster)[0]["members"] = 3.into()), "")
        .exits(3)
        .says("stale-decommission-label");
    assert!(bench.ns.find("PersistentVolumeClaim", "data-c-dc-a-3").is_some());
}

#[test]
fn the_annotation_of_a_rollout_restart_costs_no_second_one() {
    let bench = Bench::new(&[("a", 3)]);
    edit_by_hand(&bench, "rollout restart statefulset/c-dc-a");
    assert_eq!(support::plan(&bench.user, &bench.cluster, "--no-probe").steps("direct"), [""; 0]);

    let grown = bench.with(|cluster| racks(cluster)[0]["members"] = 4.into());
    let plan = support::plan(&bench.user, &grown, "--no-probe");
    assert_eq!(plan.steps("direct").len(), 5);
    plan.finds("redundant-rollout", "kubectl.kubernetes.io/restartedAt");
    bench.apply(&grown, "").exits(0);
    assert_eq!(bench.ns.history().steps(), ["add c-dc-a-3"]);
}

/// Edits the first rack's StatefulSet with kubectl, and lets that roll out.
fn edit_by_hand(bench: &Bench, edit: &str) {
    Run::of(&mut bench.ns.admin.kubectl(edit.split(' '))).exits(0);
    wait_until("that edit to roll", || bench.stops().len() == 3);
    bench.ns.wait_rolled_out("c");
    bench.ns.mark();
}

#[test]
fn a_hand_edit_stays_until_the_operator_next_writes_the_stateful_set() {
    let bench = Bench::new(&[("a", 3)]);
    edit_by_hand(&bench, "set resources statefulset/c-dc-a -c scylla --limits=memory=16Gi");
    let plan = |desired: &Value| support::plan(&bench.user, desired, "--no-probe");
    let elsewhere = plan(&bench.with(|cluster| cluster["spec"]["automaticOrphanedNodeCleanup"] = true.into()));
    assert_eq!([elsewhere.steps("direct"), elsewhere.steps("safe")], [[""; 0]; 2]);
    assert_eq!(elsewhere.alarms(), ["warning orphaned-node-cleanup"]);
    let in_line = plan(&bench.with(more_memory));
    assert_eq!([in_line.steps("direct"), in_line.alarms()], [[""; 0]; 2]);

    let grown = bench.with(|cluster| racks(cluster)[0]["members"] = 4.into());
    let foreseen = plan(&grown);
    foreseen.finds("template-edited", "by hand: resources");
    assert_eq!(foreseen.steps_of("direct", &["restart"]).len(), 4);
    bench.apply(&grown, "").exits(0);
    assert_eq!(bench.ns.history().steps(), foreseen.steps("safe"));
    assert_eq!(bench.memories(), ["8Gi"; 4]);
}

#[test]
fn a_hand_edit_of_a_field_that_the_spec_lacks_is_told_by_its_manager() {
    let bench = Bench::new(&[("a", 3)]);
    edit_by_hand(&bench, "set env statefulset/c-dc-a -c scylla DEBUG=1");
    let grown = bench.with(|cluster| racks(cluster)[0]["members"] = 4.into());
    let plan = support::plan(&bench.user, &grown, "--no-probe");
    plan.finds("template-edited", "by hand: env");
    bench.ns.edit("ScyllaCluster", "c", |cluster| racks(cluster)[0]["members"] = 4.into());
    wait_until("the foreseen steps", || bench.ns.history().steps() == plan.steps("direct"));
    bench.ns.wait_rolled_out("c");
    assert_eq!(support::plan(&bench.user, &grown, "--no-probe").alarms(), [""; 0]);
}
