//! Rollouts that nobody asked for, and those that never come.

use super::{NO_ALARM, incident};

#[test]
fn new_seeds_cost_two_nodes_their_quorum_unless_the_pods_are_adopted() {
    let plan = incident(1).plan("--operator-version 1.11");
    assert_eq!(plan.alarms(), ["error quorum-loss", "warning raft-majority-loss", "warning redundant-rollout"]);
    assert_eq!((plan.steps("direct").len(), plan.steps("safe").len()), (2, 0));
    assert_eq!(incident(1).plan("--operator-version 1.11 --route safe").alarms(), NO_ALARM);
}

#[test]
fn a_third_node_with_the_old_seeds_restarts_nothing() {
    let third = incident(1).unchanged().desired("members: 2", "members: 3");
    assert_eq!(third.is_harmless("--operator-version 1.11").steps("direct"), ["add orders-eu-a-2"]);
}

#[test]
fn a_client_side_apply_restarts_every_pod() {
    let plan = incident(6).plan("--via client-side");
    assert_eq!(plan.alarms(), ["warning client-side-apply"]);
    assert_eq!(plan.steps_of("direct", &["restart"]).len(), 4);
    plan.finds("client-side-apply", "spec.podMetadata.annotations");
}

#[test]
fn pinned_annotations_or_a_server_side_apply_restart_nothing() {
    let pinned = incident(6).having("podMetadata: {annotations: {pinned: yes-please}}");
    for plan in [pinned.is_harmless("--via client-side"), incident(6).is_harmless("--via server-side")] {
        assert_eq!(plan.steps("direct"), ["add orders-eu-a-3"]);
    }
}

#[test]
fn a_charts_label_restarts_every_pod_unless_the_pods_labels_are_pinned() {
    let labelled =
        incident(6).unchanged().both("  name: orders\n", "  name: orders\n  labels: {helm.sh/chart: db-1}\n");
    let bumped = labelled.desired("db-1", "db-2");
    bumped.plan("--via helm").finds("client-side-apply", "spec.podMetadata.labels");
    let pinned = bumped.having("podMetadata: {labels: {team: shop}}");
    assert!(pinned.is_harmless("--via helm").steps("direct").is_empty());
}

#[test]
fn a_node_in_maintenance_stops_every_rollout() {
    let plan = incident(11).plan("");
    assert_eq!((plan["direct"]["outcome"].as_str(), plan.alarms()), (Some("stuck"), vec!["error unready-pod".into()]));
    plan.finds("unready-pod", "scylla/node-maintenance");
}

#[test]
fn a_node_in_maintenance_does_not_stop_a_new_backup() {
    let plan = incident(11).unchanged().setting("backups: [{name: daily, location: ['s3:orders']}]").is_harmless("");
    plan.finds("unready-pod", "does not depend on it");
}

#[test]
fn the_webhook_refuses_more_storage_and_the_removal_of_a_rack_with_members() {
    incident(15).raises("", ["error rejected", "error rejected"]).finds("rejected", "--grow-volumes");
    let without_rack = incident(15).unchanged().desired(
        "      - name: b\n        members: 1\n        storage: {capacity: 100Gi}\n        resources: {limits: {cpu: 2, memory: 8Gi}}\n",
        "",
    );
    assert_eq!(without_rack.plan("").alarms(), ["error rejected"]);
    assert_eq!(without_rack.plan("--route safe").alarms(), ["warning below-replication-factor"]);
}

#[test]
fn a_new_rack_may_have_more_storage() {
    let rack =
        "      - {name: c, members: 1, storage: {capacity: 200Gi}, resources: {limits: {cpu: 2, memory: 8Gi}}}\n";
    let mut grown = incident(15).unchanged();
    grown.desired += rack;
    assert_eq!(grown.is_harmless("").steps("direct"), ["add orders-eu-c-0"]);
}

#[test]
fn correcting_a_tag_does_not_cure_a_cluster_that_was_created_with_it() {
    incident(16).raises("", ["error rollout-stuck"]).finds("rollout-stuck", "scylla/scylla-version");
}

#[test]
fn a_full_version_rolls_out() {
    assert_eq!(incident(16).current("latest", "2025.1.4").is_harmless("").steps("direct").len(), 3);
}
