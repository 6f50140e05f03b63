//! CPU, memory and time.

use super::{healthy, ids, incident};

const STARVED: [&str; 1] = ["error memory-per-shard"];

#[test]
fn more_cpu_is_no_ordinary_restart() {
    let plan = incident(13).raises("", ["warning cpu-reshard"]);
    plan.finds("cpu-reshard", "from 2 to 4 shards");
    plan.finds("cpu-reshard", "startup probe");
}

#[test]
fn less_cpu_stops_a_node_with_tablets() {
    let fewer = incident(13).desired("cpu: 4", "cpu: 1");
    fewer.raises("", ["error cpu-reshard"]).finds("cpu-reshard", "tablets of shop");
    let unknown = fewer.with_schema(None);
    unknown.raises("", ["warning cpu-reshard"]).finds("cpu-reshard", "If any keyspace uses tablets");
    unknown
        .both("2025.1.5", "5.4.9")
        .raises("", ["warning cpu-reshard"])
        .finds("cpu-reshard", "reshards its vnode tables");
}

#[test]
fn a_cpu_limit_that_rounds_to_the_same_shards_is_an_ordinary_restart() {
    assert_eq!(incident(13).desired("cpu: 4", "cpu: 1500m").is_harmless("").steps("direct").len(), 3);
}

#[test]
fn one_cpu_and_two_gibibytes_are_too_little_outside_developer_mode() {
    let plan = incident(14).raises("", STARVED);
    plan.finds("memory-per-shard", "476 MiB a shard");
    plan.finds("memory-per-shard", "at least 3Gi");
    incident(14).raises("--operator-version 1.14", STARVED).finds("memory-per-shard", "next restart");
}

#[test]
fn three_gibibytes_or_developer_mode_are_enough() {
    incident(14).desired("2Gi", "3Gi").is_harmless("");
    incident(14).unchanged().restarting().is_harmless("");
}

#[test]
fn memory_flags_count() {
    incident(14).setting("scyllaArgs: --reserve-memory=512M").is_harmless("");
    healthy().setting("scyllaArgs: --memory=1G").raises("", STARVED);
    healthy().setting("scyllaArgs: --memory=8G").raises("", STARVED).finds("memory-per-shard", "asks for 8192");
}

#[test]
fn too_little_memory_that_was_there_before_is_info_until_a_node_starts() {
    let starved = incident(14).current("developerMode: true", "developerMode: false");
    assert_eq!(ids(&starved.is_harmless("")), ["memory-per-shard"]);
    starved.restarting().raises("", STARVED);
}

#[test]
fn a_stop_delay_must_leave_time_to_stop() {
    healthy().setting("minTerminationGracePeriodSeconds: 900").raises("", ["warning stop-budget"]);
    healthy().setting("minTerminationGracePeriodSeconds: 120").is_harmless("");
}
