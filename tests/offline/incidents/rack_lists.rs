//! Racks and tablets, as ScyllaDB 2025.4 and 2026 have them.

use super::{Scenario, case, ids};

const DUMP: &str = " AND durable_writes = true AND tablets = {'enabled': true};";
const SCRIPT: &str = " AND tablets = {'enabled': true};";
const VALID: &str = "scyllaArgs: --rf-rack-valid-keyspaces=true";
const LISTS: &str = "scyllaArgs: --enforce-rack-list=true";

/// Racks a, b and c get a rack d, on ScyllaDB 2026.1.
fn fourth_rack(factor: &str, rest: &str) -> Scenario {
    let schema =
        format!("CREATE KEYSPACE shop WITH replication = {{'class': 'NetworkTopologyStrategy', 'dc': {factor}}}{rest}");
    case("view-and-a-fourth-rack").with_schema(Some(&schema))
}

/// Of those four, one is emptied.
fn emptying(rack: &str, factor: &str, rest: &str) -> Scenario {
    let four = fourth_rack(factor, rest);
    let sized = |members| format!("- name: {rack}\n      members: {members}");
    Scenario { current: four.desired.clone(), ..four }.desired(&sized(1), &sized(0))
}

#[test]
fn a_view_or_an_index_enforces_rack_validity_from_2026_1() {
    for view in [
        "CREATE MATERIALIZED VIEW IF NOT EXISTS \"shop\".v AS SELECT * FROM t WHERE b IS NOT NULL PRIMARY KEY (b, a);",
        "CREATE INDEX by_b ON shop.t (b);",
        "USE shop; create index on t (b);",
    ] {
        let with_view = fourth_rack("3", &format!("{DUMP} {view}"));
        with_view.raises("", ["error rf-rack-invalid"]).finds("rf-rack-invalid", "A view or an index");
        with_view.both("2026.1.3", "2025.3.1").is_harmless("");
        fourth_rack("['a', 'b', 'c']", &format!("{DUMP} {view}")).is_harmless("");
    }
    fourth_rack("3", &format!("{DUMP} CREATE INDEX ON other.t (b); CREATE TABLE shop.\"index\" (a int PRIMARY KEY);"))
        .is_harmless("");
    assert_eq!(fourth_rack("3", DUMP).with_schema(None).is_harmless("").finding("rf-rack-invalid")["severity"], "info");
}

#[test]
fn a_rack_may_be_added_beside_a_list_whether_given_or_made() {
    fourth_rack("['a', 'b', 'c']", DUMP).having(VALID).is_harmless("");
    fourth_rack("3", SCRIPT).having(LISTS).is_harmless("");
    fourth_rack("3", DUMP).with_schema(None).having(LISTS).is_harmless("");
    // The script may have run before the upgrade.
    fourth_rack("3", SCRIPT).having(VALID).raises("", ["warning rf-rack-invalid"]);
    fourth_rack("3", DUMP).having(VALID).raises("", ["error rf-rack-invalid"]);
    fourth_rack("3", SCRIPT).having(VALID).both("2026.1.3", "2025.4.1").raises("", ["error rf-rack-invalid"]);
}

#[test]
fn a_rack_that_tablets_cannot_leave_is_not_emptied() {
    let listed = emptying("a", "['a', 'b', 'c']", DUMP);
    listed.raises("", ["error rollout-stuck"]).finds("rollout-stuck", "list of racks");
    emptying("d", "['a', 'b', 'c']", DUMP).having(VALID).is_harmless("");
    emptying("a", "3", DUMP).is_harmless("");
    emptying("a", "3", SCRIPT).having(LISTS).raises("", ["error rollout-stuck"]);
    let single = emptying("a", "1", DUMP).having(VALID).both("2026.1.3", "2025.4.1");
    assert!(ids(&single.plan("")).contains(&"rollout-stuck"));
    assert!(!ids(&single.both("2025.4.1", "2025.2.1").plan("")).contains(&"rollout-stuck"));
    emptying("a", "3", DUMP).with_schema(None).having(LISTS).raises("", ["warning below-replication-factor"]);
}

#[test]
fn enforce_rack_list_needs_a_list_in_every_keyspace_with_tablets() {
    let enforcing = |factor, rest| fourth_rack(factor, rest).unchanged().setting(LISTS);
    enforcing("3", DUMP).raises("", ["error rf-rack-invalid"]).finds("rf-rack-invalid", "ALTER KEYSPACE");
    enforcing("3", SCRIPT).raises("", ["error rf-rack-invalid"]);
    enforcing("3", DUMP).with_schema(None).raises("", ["warning rf-rack-invalid"]);
    enforcing("['a', 'b', 'c']", DUMP).is_harmless("");
    enforcing("3", " AND tablets = {'enabled': false};").is_harmless("");
}
