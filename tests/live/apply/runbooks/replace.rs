use super::*;
use crate::apply::control::Terminal;

#[test]
fn a_lost_disk_is_replaced_and_followed_to_a_new_host_id() {
    let site = Site::new(Namespace::on_shared_hosts(), Storage::Local, &["replace"]);
    let old_id = site.ns.host_id(A);
    site.ns.lose_disk(A);
    let dry_run = site.run("replace c c-dc-a-0 --dry-run").exits(0);
    site.assert_nothing_was_written();

    site.ns.kubelet.hold_joins(true);
    let mut run = site.begin("replace c c-dc-a-0 --max-steps 1");
    run.wait_for("has yet to come up with a new host ID");
    run.signal("INT");
    run.finish().exits(4).says("the replace of c-dc-a-0");
    site.run("replace c c-dc-b-0 --allow healthy-node").exits(1).says("has an unfinished apply");
    site.scylla.hide_new_pods();
    site.scylla.hide(A);
    site.ns.kubelet.hold_joins(false);
    let mut run = site.begin("apply --safe --resume c");
    run.wait_for("c-dc-a-0 is not seen as up by the other nodes");
    site.scylla.reveal();
    run.finish().exits(0).says("the node is replaced");
    site.assert_replaced(&[A]);
    assert_ne!(site.ns.host_id(A), old_id);
    assert_documented(&site, &dry_run, "replace.md", "replace");
}

#[test]
fn a_lost_host_is_left_for_another_if_there_is_one() {
    let site = Site::new(Namespace::on_own_hosts(), Storage::Local, &["replace"]);
    let (hosts, dead) = (site.ns.hosts(), site.ns.host_of(A));
    let spare = if dead == "host-0" { "host-3" } else { "host-0" };
    hosts.cordon(spare);
    hosts.kill(&dead);
    site.run("replace c c-dc-a-0").exits(3).says("unschedulable-pod");
    site.assert_nothing_was_written();
    hosts.uncordon(spare);
    wait_until("the plan to see the host", || site.run("replace c c-dc-a-0 --dry-run").code == 0);

    // Its pod stays Terminating until it is force-deleted.
    site.run("replace c c-dc-a-0").exits(0);
    assert_eq!(site.ns.host_of(A), spare);
    site.ns.wait_rolled_out("c");

    // Here the Node is gone, and the pod is Pending.
    hosts.delete(&site.ns.host_of(B));
    site.ns.wait_ready(B, false);
    wait_until("the plan to see the pod", || site.run("replace c c-dc-b-0 --dry-run").code == 0);
    assert!(!site.run("replace c c-dc-b-0 --dry-run").stdout.contains("  wait "));
    site.run("replace c c-dc-b-0").exits(0);
    site.assert_replaced(&[A, B]);
}

#[test]
fn nothing_is_deleted_beside_a_node_that_is_down_or_of_a_last_replica() {
    let site = Site::new(Namespace::on_shared_hosts(), Storage::Local, &["replace"]);
    site.ns.lose_disk(A);
    site.scylla.set_keyspace("cache", Keyspace::Vnodes(&[("dc", 1)]));
    let excuses = "--allow quorum-loss,last-replica,database-unsettled";
    site.run(&format!("replace c c-dc-a-0 {excuses}")).exits(3).says("last-replica").says("cache");
    site.run("replace c c-dc-a-0 --no-probe --dry-run").exits(0).says("Nothing tells how the keyspaces are replicated");
    site.scylla.set_keyspace("cache", Keyspace::Vnodes(&[("dc", 3)]));

    site.ns.kubelet.fail_now(B, Failure::NotReady);
    site.ns.wait_ready(B, false);
    site.run("replace c c-dc-a-0").exits(3).says("gate-shut").says("c-dc-b-0 is not Ready");
    site.assert_nothing_was_written();

    // An abort needs no node, not even one to ask.
    site.ns.kubelet.fail_now(C, Failure::NotReady);
    site.ns.wait_ready(C, false);
    site.run(&format!("replace c c-dc-a-0 {excuses},gate-shut --step-timeout 2s")).exits(4);
    site.abort().exits(0);
    assert_eq!((site.claims_deleted().len(), site.has_replace_labels(A)), (0, false));
}

#[test]
fn a_node_that_comes_back_before_its_turn_keeps_its_data() {
    let site = Site::new(Namespace::on_shared_hosts(), Storage::Local, &["replace"]);
    for pod in [A, B] {
        site.ns.kubelet.fail_now(pod, Failure::NotReady);
        site.ns.wait_ready(pod, false);
    }
    let mut run = site.begin("replace c c-dc-a-0 --allow gate-shut");
    run.wait_for("waiting: c-dc-b-0");
    site.ns.kubelet.recover(A);
    site.ns.wait_ready(A, true);
    site.ns.kubelet.recover(B);
    run.finish().exits(4).says("c-dc-a-0 has come back");
    site.resume().exits(3).says("healthy-node");
    site.abort().exits(0);
    assert_eq!((site.claims_deleted().len(), site.has_replace_labels(A)), (0, false));
}

#[test]
fn a_healthy_node_goes_only_when_that_is_typed_or_asked_for() {
    let site = Site::new(Namespace::on_shared_hosts(), Storage::Local, &["replace"]);
    site.run("replace c c-dc-a-0").exits(3).says("healthy-node");
    let mut terminal = Terminal::of(&support::plugin(&site.user, "replace c c-dc-a-0"));
    assert_eq!(terminal.sees("[y/N]").types("y\r").sees("Type the cluster's name").types("y\r").exit_status(), 4);
    assert_eq!(site.claims_deleted(), NONE);
    let mut terminal = Terminal::of(&support::plugin(&site.user, "apply --safe --resume c"));
    terminal.sees("[y/N]").types("y\r").sees("Type the cluster's name").types("c\r").sees("the node is replaced");
    assert_eq!(terminal.exit_status(), 0);

    // A claim that someone has deleted would bring the node back as a new member.
    site.ns.wait_rolled_out("c");
    site.ns.delete_claim_of(B);
    site.run("replace c c-dc-b-0 --allow healthy-node").exits(0);
    site.assert_replaced(&[A, B]);
}

#[test]
fn a_replace_that_hangs_can_be_given_up_and_started_over() {
    let site = Site::new(Namespace::on_shared_hosts(), Storage::Local, &["replace"]);
    site.ns.lose_disk(A);
    site.ns.kubelet.hold_joins(true);
    let mut run = site.begin("replace c c-dc-a-0");
    run.wait_for("has yet to come up");
    wait_until("the new node to start", || site.ns.history().boots_of(A).len() == 1);
    run.signal("INT");
    run.finish().exits(4);
    site.abort().exits(0).says("cannot be undone");
    assert!(site.has_replace_labels(A) && !site.has_journal());

    site.run("replace c c-dc-b-0 --allow healthy-node").exits(3).says("c-dc-a-0 is being replaced");
    site.run("replace c c-dc-a-0").exits(3).says("is being replaced already");
    let run = site.begin("replace c c-dc-a-0 --allow healthy-node");
    wait_until("the second start", || site.ns.history().boots_of(A).len() == 2);
    site.ns.kubelet.hold_joins(false);
    run.finish().exits(0);
    site.assert_settled();
    assert_eq!(site.ns.history().boots_of(A), [Boot::Replacement; 2]);
    assert_eq!(site.scylla.down(), NONE);
}

#[test]
fn an_apply_that_has_paused_at_a_dead_node_goes_on_after_its_replace() {
    let site = Site::new(Namespace::on_shared_hosts(), Storage::Local, &["apply", "replace"]);
    site.apply(&site.with(more_memory), "--max-steps 1").exits(4);
    site.ns.lose_disk(B);
    site.run("replace c c-dc-b-0 --max-steps 0").exits(4).says("set aside");
    site.resume().exits(0).says("the node is replaced");
    site.assert_held();
    site.resume().exits(0).says("the change is made");
    site.assert_settled();
    assert_eq!(site.memories(), ["16Gi"; 3]);
    assert_eq!(site.claims_deleted(), ["data-c-dc-b-0"]);
}

#[test]
fn a_pod_that_a_rollout_has_just_restarted_is_not_wiped_unasked_and_can_be_restarted() {
    let site = Site::new(Namespace::on_shared_hosts(), Storage::Local, &["replace", "restart"]);
    site.ns.kubelet.fail_pod(A, Failure::NotReady);
    site.ns.patch("ScyllaCluster", "c", json!({"spec": {"forceRedeploymentReason": "now"}}));
    let is_new =
        |pod: &Value| pod["metadata"]["annotations"].to_string().contains("now") && !pod["spec"]["nodeName"].is_null();
    wait_until("the new pod", || site.ns.find("Pod", A).is_some_and(|pod| is_new(&pod)));
    site.run("replace c c-dc-a-0").exits(3).says("healthy-node").says("being restarted by the operator");
    site.assert_nothing_was_written();

    let mut run = site.begin("restart c c-dc-a-0");
    run.wait_for(": restart c-dc-a-0");
    site.ns.kubelet.heal();
    run.finish().exits(0);
    site.assert_settled();
    assert_eq!(site.claims_deleted(), NONE);
}

#[test]
fn a_claim_that_would_not_go_or_not_come_again_is_told_beforehand() {
    let site = Site::new(Namespace::on_own_hosts(), Storage::Local, &["replace"]);
    let replace = "replace c c-dc-a-0 --allow healthy-node";
    let dry_run = || site.run(&format!("{replace} --dry-run"));
    assert!(!dry_run().exits(0).stdout.contains("claim-finalizer"));
    let finalizers = json!({"metadata": {"finalizers": ["kubernetes.io/pvc-protection", "backup.example/hold"]}});
    site.ns.patch("PersistentVolumeClaim", "data-c-dc-a-0", finalizers);
    dry_run().exits(0).says("claim-finalizer").says("until backup.example/hold has let");

    site.ns.plane.api().delete("StorageClass", "", Storage::Local.class()).unwrap();
    site.run(replace).exits(3).says("unschedulable-pod");
    site.assert_nothing_was_written();
}

#[test]
fn a_replace_that_the_operator_has_begun_does_not_stop_the_replacement() {
    let ns = Namespace::on_shared_hosts();
    if !ns.release().is_real {
        return skip("the stand-in does not pause between the claim and the pod");
    }
    let site = Site::new(ns, Storage::Local, &["replace"]);
    site.ns.patch("Service", A, json!({"metadata": {"labels": {"scylla/replace": ""}}}));
    wait_until("the operator to delete the claim", || !site.claims_deleted().is_empty());
    site.run("replace c c-dc-a-0 --allow healthy-node").exits(0);
    site.assert_replaced(&[A]);
    assert_eq!(site.stops(), [A]);
}

#[test]
fn no_node_is_replaced_with_a_version_that_the_operator_would_not_see_through() {
    let ns = Namespace::on_own_hosts();
    let cluster =
        edited(&testbed::hosted_cluster(THREE_RACKS, Storage::Local), |c| c["spec"]["version"] = "5.1.15".into());
    let site = Site::of(ns, cluster, &["replace", "drain"]);
    let drain = format!("drain {} --replace-nodes", site.ns.host_of(A));
    for version in ["5.1.15", "5.1"] {
        site.ns.patch("ScyllaCluster", "c", json!({"spec": {"version": version}}));
        for command in ["replace c c-dc-a-0 --allow healthy-node,rollout-stuck,gate-shut", &drain] {
            site.run(command).exits(3).says("needs a full version of 5.2");
        }
    }
    site.assert_nothing_was_written();
}
