//! `scyllaArgs`.

use super::{NO_ALARM, Scenario, healthy, ids, incident};

const DUPLICATE: [&str; 1] = ["error scylla-args-duplicate"];

fn with_arguments(arguments: &str) -> Scenario {
    healthy().setting(&format!("scyllaArgs: '{arguments}'"))
}

#[test]
fn a_flag_that_the_image_passes_too_crashes_it() {
    for version in ["4.6.3", "6.2.2", "2024.1.9", "2025.1.5", "2025.4.4"] {
        let plan = incident(2).both("4.6.3", version).raises("", DUPLICATE);
        plan.finds("scylla-args-duplicate", "2025.4.5");
        assert_eq!(plan["direct"]["outcome"], "completes");
    }
    incident(2).both("4.6.3", "2024.1.9").plan("").finds("scylla-args-duplicate", "may pass");
}

#[test]
fn later_images_take_that_flag() {
    for version in ["2025.4.5", "2026.1.0"] {
        incident(2).both("4.6.3", version).is_harmless("");
    }
    with_arguments("--default-log-level=debug").is_harmless("");
    with_arguments("--default-log-level=debug").both("2025.1.5", "6.0.3").raises("", DUPLICATE);
    with_arguments("--log-to-stdout=1").both("2025.1.5", "2026.1.0").raises("", DUPLICATE);
}

#[test]
fn an_old_operator_leaves_the_crash_for_the_next_restart() {
    let plan = incident(2).raises("--operator-version 1.11", DUPLICATE);
    assert!(plan.steps("direct").is_empty());
    plan.finds("scylla-args-duplicate", "next restart");
}

#[test]
fn a_flag_that_was_there_before_matters_once_a_node_starts() {
    let pending = healthy().having("scyllaArgs: --blocked-reactor-notify-ms 100");
    assert_eq!(ids(&pending.is_harmless("--operator-version 1.14")), ["scylla-args-duplicate"]);
    pending.restarting().raises("--operator-version 1.14", DUPLICATE);
    pending.desired("members: 3", "members: 4").raises("--operator-version 1.14", DUPLICATE);
}

#[test]
fn ready_pods_that_have_the_flag_outweigh_the_table() {
    let running = incident(19).unchanged().current("[host-3]", "[host-2]").having("scyllaArgs: --log-to-stdout=1");
    running.restarting().is_harmless("").finds("scylla-args-duplicate", "are Ready");
    running.desired("2025.1.5", "2025.1.6").raises("", DUPLICATE);
}

#[test]
fn the_safe_route_is_judged_on_what_it_starts_before_an_upgrade() {
    let cure = healthy().both("2025.1.5", "2025.3.1").having("scyllaArgs: --blocked-reactor-notify-ms 100");
    let cure = cure.desired("2025.3.1", "2025.4.5");
    cure.raises("--operator-version 1.14", ["warning cure-not-delivered"]);
    let ready = "status: {racks: {a: {members: 3, readyMembers: 3, updatedMembers: 3}}}\nspec:";
    let with_more_memory = cure.current("spec:", ready).desired("8Gi", "16Gi");
    assert_eq!(with_more_memory.plan("--operator-version 1.14").alarms(), NO_ALARM);
    let safe = with_more_memory.plan("--operator-version 1.14 --route safe");
    assert_eq!(safe.alarms(), DUPLICATE);
    safe.finds("scylla-args-duplicate", "before the upgrade");
}

#[test]
fn the_direct_route_adds_nodes_on_the_old_image() {
    let change =
        incident(2).current("4.6.3", "2025.4.4").desired("4.6.3", "2025.4.5").desired("members: 3", "members: 4");
    assert_eq!(change.plan("--operator-version 1.14").alarms(), DUPLICATE);
    assert_eq!(change.plan("--operator-version 1.14 --route safe").alarms(), NO_ALARM);
    change.is_harmless("--operator-version 1.21");
}

#[test]
fn who_wins_a_clash_depends_on_the_release() {
    let clash = with_arguments("--broadcast-address=10.0.0.9");
    for release in ["1.11", "1.16.2", "1.17.0", "1.20.0", "1.21"] {
        clash.raises(&format!("--operator-version {release}"), ["warning scylla-args-ignored"]);
    }
    for release in ["1.16.3", "1.17.1", "1.19.2"] {
        clash.raises(&format!("--operator-version {release}"), ["warning scylla-args-override"]);
    }
    with_arguments("--developer-mode=1").raises("--operator-version 1.18", ["warning scylla-args-ignored"]);
}

#[test]
fn an_operator_upgrade_can_turn_a_clash() {
    let clash = healthy().having("scyllaArgs: --smp 1");
    let turned = ["warning scylla-args-ignored", "warning cpu-reshard"];
    clash
        .raises("--operator-version 1.19 --to-operator-version 1.20", turned)
        .finds("scylla-args-ignored", "was in force");
    clash.is_harmless("--operator-version 1.20 --to-operator-version 1.21");
}

#[test]
fn the_sidecar_mangles_what_a_shell_would_not() {
    for (arguments, severity, words) in [
        ("--prometheus-prefix my-own", "warning", "--prometheus-prefix=my-own"),
        (
            "--experimental-features=udf --experimental-features=cdc",
            "warning",
            "experimental_features in the scylla.yaml",
        ),
        ("-c 2", "warning", "belongs to no flag"),
        ("--max-io-requests -1", "warning", "--max-io-requests=-1."),
        ("--memory", "error", "has no value"),
        ("--prometheus-prefix=\"a b\"", "error", "may break"),
    ] {
        let plan = with_arguments(arguments).plan("");
        assert_eq!(plan.alarms().first(), Some(&format!("{severity} scylla-args-mangled")), "{arguments}");
        plan.finds("scylla-args-mangled", words);
    }
    with_arguments("--prometheus-prefix=\"my-own\"").is_harmless("");
}

#[test]
fn a_switch_crashes_the_releases_that_give_it_an_empty_value() {
    let switch = with_arguments("--abort-on-seastar-bad-alloc");
    switch.raises("--operator-version 1.17.0", ["error scylla-args-mangled"]);
    switch.is_harmless("--operator-version 1.17.1");
    with_arguments("--overprovisioned").raises("--operator-version 1.14", ["warning scylla-args-ignored"]);
}

#[test]
fn a_flag_can_cut_off_the_sidecar() {
    with_arguments("--api-port=10001")
        .raises("", ["warning scylla-args-override"])
        .finds("scylla-args-override", "may");
    with_arguments("--api-address=0.0.0.0").is_harmless("");
}
