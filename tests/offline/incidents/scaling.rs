//! Scale-downs, and what they leave behind.

use super::{NO_ALARM, healthy, ids, incident};

const SERVICE: &str =
    "{apiVersion: v1, kind: Service, metadata: {name: orders-eu-a-3, labels: {scylla/decommissioned: 'true'}}}";
const CLAIM: &str = "{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data-orders-eu-a-3}, spec: {storageClassName: fast}}";

#[test]
fn a_leftover_label_deletes_a_volume_with_no_decommission() {
    let plan = incident(7).raises("", ["error stale-decommission-label"]);
    assert_eq!(plan.steps_of("direct", &["delete", "decommission"]), ["delete orders-eu-a-3"]);
    assert_eq!(plan["safe"]["outcome"], "refused");
    incident(7).unchanged().raises("", ["error stale-decommission-label"]);
}

#[test]
fn without_the_label_the_node_is_decommissioned() {
    let plan = incident(7).current("scylla/decommissioned", "team").is_harmless("");
    assert_eq!(plan.steps("direct"), ["decommission orders-eu-a-3"]);
    plan.finds("volumes-deleted", "data-orders-eu-a-3");
}

#[test]
fn a_decommission_cannot_be_undone() {
    assert!(incident(8).plan("").alarms().contains(&"error decommission-in-flight".into()));
    let safe = incident(8).plan("--route safe");
    assert_eq!(safe.steps("safe"), ["decommission orders-eu-a-3", "add orders-eu-a-3"], "it lets the node leave first");
    assert_eq!(safe.alarms(), NO_ALARM);
}

#[test]
fn a_scale_down_ends_when_its_service_and_claim_are_gone() {
    let grown = incident(6);
    grown.is_harmless("");
    grown.beside(SERVICE).beside(CLAIM).raises("", ["error decommission-in-flight"]);
    grown.beside(SERVICE).raises("", ["error stale-decommission-label"]);
    grown.beside(CLAIM).raises("", ["warning leftover-volume"]);
}

#[test]
fn scylladbs_own_keyspaces_count_against_the_nodes_that_remain() {
    let plan = incident(9).raises("", ["warning below-replication-factor"]);
    plan.finds("below-replication-factor", "4 nodes for the 5 replicas of system_auth");
    healthy().desired("members: 3", "members: 2").raises("", ["warning below-replication-factor"]);
}

#[test]
fn as_many_nodes_as_replicas_are_enough() {
    let scenario = incident(9);
    scenario.with_schema(Some(&scenario.schema.clone().unwrap().replace("'5'", "'4'"))).is_harmless("");
}

#[test]
fn tablets_need_somewhere_to_go() {
    let mut three_racks = incident(15).unchanged();
    for side in [&mut three_racks.current, &mut three_racks.desired] {
        *side +=
            "      - {name: c, members: 2, storage: {capacity: 100Gi}, resources: {limits: {cpu: 2, memory: 8Gi}}}\n";
    }
    let emptied = three_racks.desired("members: 1", "members: 0");
    emptied
        .raises("", ["warning below-replication-factor"])
        .finds("below-replication-factor", "If any keyspace uses tablets");
    emptied.with_schema(incident(13).schema.as_deref()).raises("", ["error rollout-stuck"]);
}

#[test]
fn the_reclaim_policy_comes_from_the_volume_or_its_class() {
    incident(19)
        .unchanged()
        .desired("members: 3", "members: 2")
        .plan("")
        .finds("volumes-deleted", "Retain, so the data stays");
    let class = "{apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: fast}}";
    let shrunk = healthy().current("members: 3", "members: 4").beside(CLAIM).beside(class);
    shrunk.is_harmless("").finds("volumes-deleted", "Delete, so the data is erased");
}

#[test]
fn removing_an_empty_rack_from_ahead_of_another_restarts_that_one() {
    let empty =
        "      - {name: old, members: 0, storage: {capacity: 100Gi}, resources: {limits: {cpu: 2, memory: 8Gi}}}\n";
    let ahead = healthy().current("    racks:\n", &format!("    racks:\n{empty}"));
    assert_eq!(ahead.plan("").alarms(), ["warning rack-shift"]);
    ahead.plan("").finds("rack-shift", "crash");
    assert!(!ahead.plan("--operator-version 1.14").finding("rack-shift").to_string().contains("crash"));
    assert_eq!(ahead.plan("--route safe").alarms(), NO_ALARM);

    let mut last = healthy();
    last.current += empty;
    assert_eq!(ids(&last.is_harmless("")), NO_ALARM);
}
