//! `apply --safe --replace-nodes`.

use super::*;

pub(super) const MOVE: &str = "apply --safe -f desired.yaml --replace-nodes";

/// The user's file moves rack `a`, of two nodes, to the pool `new`.
pub(super) fn moving(ns: Namespace, new_hosts: usize) -> Site {
    let site = Site::of(ns, testbed::hosted_cluster(TWO_RACKS, Storage::Local), &["apply", "replace"]);
    (0..new_hosts).for_each(|index| site.ns.hosts().add(&format!("new-{index}"), "a", "new"));
    site.user.write_file(
        "desired.yaml",
        &site.with(|cluster| racks(cluster)[0]["placement"] = testbed::placement("a", "new")),
    );
    site
}

#[test]
fn a_rack_moves_node_by_node_and_keeps_its_name() {
    let site = moving(Namespace::on_own_hosts(), 0);
    site.run(MOVE).exits(3).says("unschedulable-pod");
    (0..2).for_each(|index| site.ns.hosts().add(&format!("new-{index}"), "a", "new"));
    wait_until("the plan to see the hosts", || site.run(&format!("{MOVE} --dry-run")).code == 0);
    let dry_run = site.run(&format!("{MOVE} --dry-run"));
    site.run("apply --safe -f desired.yaml").exits(3).says("--replace-nodes");
    site.assert_nothing_was_written();

    site.run(&format!("{MOVE} --max-steps 1")).exits(4).says("the next step is: replace c-dc-a-0");
    site.assert_held();
    // Going back would delete data again, so it takes the flag again.
    site.abort().exits(3).says("apply --safe --replace-nodes --abort c");
    site.resume().exits(0);
    site.assert_replaced(&["c-dc-a-1", A]);
    assert_eq!(site.stops(), ["c-dc-a-1", A]);
    assert!([A, "c-dc-a-1"].iter().all(|pod| site.ns.host_of(pod).starts_with("new-")));
    assert_documented(&site, &dry_run, "node-pools.md", "new pool");
}

#[test]
fn an_abort_moves_a_node_back_when_it_is_asked_to() {
    let site = moving(Namespace::on_own_hosts(), 2);
    site.run(&format!("{MOVE} --max-steps 1")).exits(4);
    site.run("apply --safe --abort c --replace-nodes").exits(0);
    site.assert_settled();
    assert_eq!(site.claims_deleted(), ["data-c-dc-a-1"; 2]);
    assert_eq!(site.ns.history().boots_of("c-dc-a-1"), [Boot::Replacement; 2]);
    assert!(site.ns.host_of("c-dc-a-1").starts_with("host-"));
}

#[test]
fn a_pod_that_got_the_new_placement_ahead_of_its_turn_is_replaced_first() {
    let site = moving(Namespace::on_own_hosts(), 2);
    site.ns.edit("ScyllaCluster", "c", |cluster| racks(cluster)[0]["placement"] = testbed::placement("a", "new"));
    let is_stranded = |pod: Value| pod["status"].to_string().contains("Unschedulable");
    wait_until("the pod to be stranded", || site.ns.find("Pod", "c-dc-a-1").is_some_and(is_stranded));
    site.run(MOVE).exits(0);
    site.assert_replaced(&["c-dc-a-1", A]);
}

#[test]
fn under_a_hold_a_pod_needs_a_host_of_the_old_pool() {
    let site = moving(Namespace::on_own_hosts(), 2);
    site.run(&format!("{MOVE} --max-steps 0")).exits(4);
    let replace = "replace c c-dc-a-0 --allow healthy-node";
    site.run(&format!("{replace} --dry-run")).exits(0);
    ["host-0", "host-3"].into_iter().for_each(|host| site.ns.hosts().cordon(host));
    site.run(replace).exits(3).says("unschedulable-pod");
    assert_eq!(site.claims_deleted(), NONE);

    ["host-0", "host-3"].into_iter().for_each(|host| site.ns.hosts().uncordon(host));
    site.run(replace).exits(0);
    assert!(site.ns.host_of(A).starts_with("host-"));
    site.run("apply --safe --resume c -f desired.yaml").exits(0);
    site.assert_settled();
    assert_eq!(site.claims_deleted(), ["data-c-dc-a-0", "data-c-dc-a-1", "data-c-dc-a-0"]);
    assert!([A, "c-dc-a-1"].iter().all(|pod| site.ns.host_of(pod).starts_with("new-")));
}

#[test]
fn a_placement_that_a_hold_keeps_back_is_no_obstacle_to_a_restart() {
    let site = Site::new(Namespace::on_shared_hosts(), Storage::Local, &["apply", "restart"]);
    support::run(&site.user, "hold c").exits(0);
    site.ns.edit("ScyllaCluster", "c", |cluster| racks(cluster)[0]["placement"] = testbed::placement("a", "new"));
    site.run("restart c c-dc-a-0").exits(0);
    assert_eq!(site.stops(), [A]);
}
