//! Upgrades of ScyllaDB and of the operator.

use super::{NO_ALARM, Scenario, healthy, ids, incident};

fn upgrade(from: &str, to: &str) -> Scenario {
    healthy().current("2025.1.5", from).desired("2025.1.5", to)
}

#[test]
fn a_new_minor_is_an_upgrade_with_hooks_and_a_point_of_no_return() {
    let plan = incident(12).is_harmless("");
    plan.finds("upgrade-hooks", "status.upgrade");
    plan.finds("upgrade-hooks", "no return is when orders-eu-a-0 starts 6.2.2");
}

#[test]
fn a_new_patch_is_a_plain_rollout() {
    assert!(!ids(&incident(12).desired("6.2.2", "6.1.5").is_harmless("")).contains(&"upgrade-hooks"));
}

#[test]
fn supported_steps_raise_nothing() {
    for (from, to) in [
        ("5.2.9", "5.4.0"),
        ("5.4.9", "2024.1.3"),
        ("2024.1.9", "2025.1.0"),
        ("2025.1.5", "2026.1.0"),
        ("2026.1.0", "2026.3.0"),
    ] {
        upgrade(from, to).having("repository: mirror.example.com/scylla").is_harmless("");
    }
}

#[test]
fn a_jump_is_given_its_steps() {
    for (from, to, path) in [
        ("5.4.9", "2025.1.0", "6.0, then 6.1, then 6.2, then 2025.1,"),
        ("2025.1.5", "2025.3.0", "2025.2, then 2025.3,"),
        ("2025.4.0", "2026.2.0", "2026.1, then 2026.2,"),
        ("6.1.0", "2024.2.0", "Stay on 6.1"),
        ("6.2.2", "6.1.0", "point of no return"),
    ] {
        upgrade(from, to)
            .having("repository: mirror.example.com/scylla")
            .raises("", ["error upgrade-path"])
            .finds("upgrade-path", path);
    }
    upgrade("6.2.2", "6.2.1").raises("", ["warning upgrade-path"]);
    upgrade("2026.1.0", "2027.1.0").raises("", ["warning upgrade-path"]);
}

#[test]
fn an_unfinished_upgrade_can_be_rolled_back() {
    let mut midway = incident(19).unchanged().current("[host-3]", "[host-2]").current("2025.1.5", "2025.2.0");
    midway.current = midway.current.replacen("scylla-version: 2025.2.0", "scylla-version: 2025.1.5", 1);
    midway.raises("", ["warning upgrade-path"]).finds("upgrade-path", "rolls back an unfinished upgrade");
}

#[test]
fn a_new_rack_joins_in_the_middle_of_a_direct_upgrade() {
    let mut grown = incident(12);
    grown.desired +=
        "      - {name: b, members: 1, storage: {capacity: 100Gi}, resources: {limits: {cpu: 2, memory: 8Gi}}}\n";
    assert_eq!(grown.plan("").alarms(), ["warning upgrade-path"]);
    assert_eq!(grown.plan("--route safe").alarms(), NO_ALARM);
}

#[test]
fn an_operator_upgrade_may_not_skip_a_minor_or_go_back() {
    let plan = incident(18).plan("--to-operator-version 1.21");
    plan.finds("operator-upgrade-path", "skips 1.20");
    assert_eq!((plan.steps("direct").len(), &plan["passes"]), (3, &false.into()));
    incident(18).raises("--to-operator-version 1.18", ["error operator-upgrade-path"]);
}

#[test]
fn the_next_minor_only_restarts_the_pods() {
    let plan = incident(18).is_harmless("--to-operator-version 1.20");
    assert_eq!(plan.steps("direct").len(), 3);
    plan.finds("crds-behind", "spec.network.ipFamilies");
}

#[test]
fn crds_that_an_earlier_upgrade_left_behind_are_a_warning() {
    let old = incident(18).current("                podMetadata: {}\n", "");
    old.raises("--to-operator-version 1.20", ["warning crds-behind"]).finds("crds-behind", "before operator 1.12");
}

#[test]
fn a_floating_tag_is_an_upgrade_that_nobody_plans() {
    let flags = "--operator-version 1.19 --to-operator-version 1.20";
    incident(18).current(":1.19.0", ":latest").raises(flags, ["warning floating-tag"]);
    incident(18).current(":1.19.0", ":1.19").is_harmless(flags).finds("floating-tag", "a later patch");
    assert!(!ids(&incident(18).plan(flags)).contains(&"floating-tag"));
}

#[test]
fn a_new_operator_can_refuse_a_spec_that_the_old_one_took() {
    let to_1_21 = "--operator-version 1.20 --to-operator-version 1.21";
    let named = healthy().having("repairs: [{name: weekly}]");
    named.is_harmless(to_1_21);
    let misnamed = named.both("weekly", "Weekly_Repair");
    misnamed.raises(to_1_21, ["error operator-upgrade-path"]).finds("operator-upgrade-path", "does not start");
    incident(18).having("scyllaArgs: '--rpc-address=fd00::1'").raises("--to-operator-version 1.20", ["error rejected"]);
}

#[test]
fn an_operator_upgrade_that_ends_support_is_a_warning() {
    let old = healthy().both("2025.1.5", "6.2.2");
    let plan = old.raises("--operator-version 1.17 --to-operator-version 1.18", ["warning support-matrix"]);
    plan.finds("support-matrix", "2024.1 to 2025.1");
    plan.finds("operator-upgrade-path", "scylla-manager-controller");
    old.is_harmless("--operator-version 1.20 --to-operator-version 1.21").finding("support-matrix");
}
