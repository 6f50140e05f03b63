//! The racks' ConfigMaps.

use super::{NO_ALARM, healthy, ids, incident};

const NOT_APPLIED: [&str; 1] = ["warning config-not-applied"];

#[test]
fn an_edited_config_map_is_pending_until_a_restart() {
    let plan = incident(17).raises("", NOT_APPLIED);
    plan.finds("config-not-applied", "forceRedeploymentReason");
    assert!(!plan.to_string().contains("7531"), "contents stay out of reports");
}

#[test]
fn an_edit_that_comes_with_a_restart_is_applied() {
    assert_eq!(incident(17).restarting().plan("").alarms(), NO_ALARM);
    incident(17).desired("7531", "5000").is_harmless("");
}

#[test]
fn the_safe_route_restarts_nodes_on_the_config_map_that_is_there() {
    let plan = incident(17).restarting().plan("--route safe");
    assert_eq!(plan.alarms(), NOT_APPLIED);
    plan.finds("config-not-applied", "Pass --restart-for-config");
}

#[test]
fn settings_under_another_key_are_never_read() {
    let plan = incident(17).desired("  scylla.yaml:", "  private.yaml:").restarting().raises("", NOT_APPLIED);
    plan.finds("config-not-applied", "no key scylla.yaml");
    assert!(!plan.to_string().contains("private"), "keys stay out of reports");
    let as_ever = incident(17).unchanged().current("  scylla.yaml:", "  private.yaml:").restarting();
    assert_eq!(ids(&as_ever.is_harmless("")), ["config-not-applied"]);
}

#[test]
fn a_config_map_is_missing_only_where_its_absence_shows() {
    incident(17).unchanged().desired("orders-config", "order-config").raises("", NOT_APPLIED);
    let named = healthy().desired("        storage:", "        scyllaConfig: mine\n        storage:");
    named.is_harmless("");
    let all_listed = named.beside("{apiVersion: v1, kind: ConfigMap, metadata: {name: kube-root-ca.crt}}");
    all_listed.raises("", NOT_APPLIED).finds("config-not-applied", "does not exist");
    all_listed.desired("mine", "scylla-config").is_harmless("");
}

#[test]
fn a_config_map_that_was_written_after_its_pods_started_may_be_pending() {
    let written = "{name: scylla-config, managedFields: [{time: '2026-02-01T00:00:00Z', fieldsV1: {'f:data': {'f:scylla.yaml': {}}}}]}";
    let config_map = format!("{{apiVersion: v1, kind: ConfigMap, metadata: {written}, data: {{scylla.yaml: 'a: 1'}}}}");
    let pods = incident(19)
        .unchanged()
        .current("  name: orders-eu-a-0\n", "  name: orders-eu-a-0\n  creationTimestamp: '2026-01-01T00:00:00Z'\n");
    let stale = pods.beside(&config_map);
    stale.is_harmless("").finds("config-not-applied", "after the start of orders-eu-a-0.");
    assert!(!ids(&stale.current("2026-01", "2026-03").plan("")).contains(&"config-not-applied"));
}
