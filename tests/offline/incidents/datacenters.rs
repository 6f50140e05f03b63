//! A datacenter is added to a database, or taken out of it.

use serde_json::json;

use super::database::{Site, keyspace, plan, project, site, statements};
use super::{NO_ALARM, ids};
use crate::common::Plan;

const MISMATCH: &str = "datacenter-mismatch";
const NOT_REPLICATED: &str = "datacenter-not-replicated";
const IN_USE: &str = "datacenter-in-use";

pub fn us() -> Site {
    site("us", 3).seeds(&["eu.example.com"])
}

pub fn adding(new: &Site, schema: &str) -> Plan {
    plan(&[&site("eu", 3)], &[new], schema, "--multi-dc")
}

fn alter(keyspace: &str, factors: &str) -> String {
    format!("ALTER KEYSPACE {keyspace} WITH replication = {{'class': 'NetworkTopologyStrategy', {factors}}};")
}

#[test]
fn a_new_datacenter_needs_the_cluster_name_of_the_others() {
    let renamed = us().edit(|cluster| cluster["metadata"]["name"] = "shop-us".into());
    let refused = adding(&renamed, "");
    assert_eq!(refused.alarms(), ["error datacenter-mismatch"]);
    refused.finds(MISMATCH, "The cluster name is metadata.name: shop-us here, and shop in datacenter eu.");
    assert_eq!(adding(&us(), "").alarms(), NO_ALARM);
    assert!(!ids(&adding(&renamed.set("scyllaArgs", "--cluster-name=shop"), "")).contains(&MISMATCH));
    // Nothing says that the two are one database.
    assert_eq!(plan(&[&site("eu", 3)], &[&renamed], "", "").alarms(), NO_ALARM);

    let beside = |eu: Site, new: &Site| plan(&[&eu], &[new], "", "--multi-dc");
    assert_eq!(beside(site("eu", 3).with_config("cluster_name: shop-us"), &renamed).alarms(), NO_ALARM);
    let overridden = beside(site("eu", 3).with_config("cluster_name: private"), &us());
    assert!(overridden.finding(MISMATCH)["severity"] == "error" && !overridden.to_string().contains("private"));
    let unread = site("eu", 3).edit(|cluster| cluster["spec"]["datacenter"]["racks"][0]["scyllaConfig"] = "own".into());
    assert_eq!(beside(unread, &renamed).alarms(), ["warning datacenter-mismatch"]);
}

#[test]
fn a_new_datacenter_needs_a_name_of_its_own() {
    let copied = us().edit(|cluster| cluster["spec"]["datacenter"]["name"] = "eu".into());
    adding(&copied, "").finds(MISMATCH, "has a datacenter eu already, in eu/shop");
    assert!(!ids(&adding(&copied.set("scyllaArgs", "--dc=us"), "")).contains(&MISMATCH));
}

#[test]
fn a_new_datacenter_needs_the_release_of_the_others() {
    let severity = |version| adding(&us().version(version), "").finding(MISMATCH)["severity"].clone();
    assert_eq!(["2025.3.1", "2026.1.0", "2026.2.0"].map(severity), ["error", "warning", "error"]);
    assert_eq!(adding(&us().version("2025.4.7"), "").alarms(), NO_ALARM);
}

#[test]
fn cluster_ips_are_only_a_note_where_both_may_be_in_one_kubernetes_cluster() {
    let inward = adding(&us().unexposed(), "");
    assert_eq!(inward.alarms(), NO_ALARM);
    inward.finds("broadcast-unreachable", "The nodes of datacenter us broadcast cluster IPs");
    assert!(!ids(&adding(&us(), "")).contains(&"broadcast-unreachable"));
    assert_eq!(ids(&plan(&[], &[&site("eu", 3).unexposed()], "", "")), [""; 0]);
}

pub const SIMPLE: &str = "CREATE KEYSPACE old WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 2};";

#[test]
fn a_keyspace_with_simple_strategy_is_altered_first() {
    let blind = adding(&us(), SIMPLE);
    assert_eq!(blind.alarms(), ["error simple-strategy"]);
    assert_eq!(statements(&blind, "simple-strategy"), [alter("\"old\"", "'eu': 2")]);
    let beside_shop = |name| adding(&us(), &(keyspace("shop", "'eu': 3", true) + &SIMPLE.replace("old", name)));
    assert_eq!(beside_shop("system_auth").alarms(), ["warning simple-strategy"]);
    assert_eq!(beside_shop("system_traces").alarms(), NO_ALARM);
    assert_eq!(plan(&[], &[&site("eu", 3)], SIMPLE, "").alarms(), NO_ALARM);
    assert_eq!(plan(&[&site("eu", 3)], &[&site("eu", 4)], SIMPLE, "").alarms(), NO_ALARM);
}

#[test]
fn vnodes_take_one_statement_and_a_rebuild_and_tablets_one_replica_at_a_time() {
    let vnodes = adding(&us(), &keyspace("shop", "'eu': 3", false));
    assert_eq!(ids(&vnodes), [NOT_REPLICATED]);
    assert_eq!(statements(&vnodes, NOT_REPLICATED), [alter("\"shop\"", "'eu': 3, 'us': 3")]);
    vnodes.finds(NOT_REPLICATED, "`nodetool rebuild eu` on each of its nodes");

    let tablets = adding(&us().members(2), &keyspace("shop", "'eu': 3", true));
    let steps = ["'eu': 3, 'us': 1", "'eu': 3, 'us': 2"].map(|factors| alter("\"shop\"", factors));
    assert_eq!(statements(&tablets, NOT_REPLICATED), steps);
    tablets.finds(NOT_REPLICATED, "with no rebuild");

    let by_rack = adding(&us(), &keyspace("shop", "'eu': ['a']", true));
    assert_eq!(statements(&by_rack, NOT_REPLICATED), [alter("\"shop\"", "'eu': ['a'], 'us': ['a']")]);
    adding(&us(), "").finds(NOT_REPLICATED, "pass --schema");
}

#[test]
fn the_statements_stay_on_offer_until_they_have_been_run() {
    let schema = keyspace("\"Sh\"\"op\"", "'eu': 3, 'it''s': 1", true);
    let standing = |schema: &str| plan(&[&site("eu", 3), &us()], &[&us()], schema, "--multi-dc");
    let waiting = standing(&schema);
    let printed = statements(&waiting, NOT_REPLICATED);
    assert_eq!(printed[0], alter("\"Sh\"\"op\"", "'eu': 3, 'it''s': 1, 'us': 1"));

    let done = standing(&(schema + &printed.join("\n")));
    assert_eq!(done["replication"][0]["replication"], json!({"perDatacenter": {"eu": 3, "it's": 1, "us": 3}}));
    assert!(!ids(&done).contains(&NOT_REPLICATED));
}

#[test]
fn a_statement_is_one_line_in_a_table_and_code_in_markdown() {
    let project = project(&[&site("eu", 3)], &[&us()], &keyspace("shop", "'eu': 3", false));
    let statement = alter("\"shop\"", "'eu': 3, 'us': 3");
    let output = |format| project.plan(&format!("--multi-dc --schema schema.cql -o {format}")).exits(0).stdout;
    assert!(output("table").lines().any(|line| line.trim() == statement));
    assert!(output("markdown").contains(&format!("  ```sql\n  {statement}\n  ```")));
}

#[test]
fn no_statement_names_a_datacenter_that_scylladb_may_know_by_another_name() {
    let renamed = adding(&us().set("scyllaArgs", "--dc=west"), &keyspace("shop", "'eu': 3", false));
    assert!(renamed.finding(NOT_REPLICATED)["statements"].is_null());
    renamed.finds(NOT_REPLICATED, "as `nodetool status` does");
}

pub fn emptying(schema: &str, flags: &str) -> Plan {
    plan(&[&site("eu", 3), &us()], &[&us().members(0)], schema, flags)
}

#[test]
fn a_datacenter_is_emptied_only_after_the_keyspaces_have_left_it() {
    let named = keyspace("shop", "'eu': 3, 'us': 2", true) + &keyspace("logs", "'eu': 3, 'us': 3", false);
    for route in ["direct", "safe"] {
        let flags = format!("--multi-dc --route {route}");
        let early = emptying(&named, &flags);
        assert_eq!(early.finding(IN_USE)["severity"], "error");
        let printed = statements(&early, IN_USE);
        let expected = [("\"logs\"", 0), ("\"shop\"", 1), ("\"shop\"", 0)];
        assert_eq!(printed, expected.map(|(name, left)| alter(name, &format!("'eu': 3, 'us': {left}"))));

        // ScyllaDB describes a keyspace with or without the datacenters that have no replicas.
        for schema in [named.clone() + &printed.join("\n"), keyspace("shop", "'eu': 3", true)] {
            let vacated = emptying(&schema, &flags);
            assert_eq!(vacated.alarms(), NO_ALARM, "{:#}", vacated["findings"]);
            assert_eq!(vacated.steps(route).len(), 3);
        }
    }
}

#[test]
fn a_schema_that_may_have_this_datacenter_under_another_name_does_not_clear_it() {
    assert_eq!(emptying(&keyspace("shop", "'eu': 3, 'us_1': 3", true), "--multi-dc")["passes"], false);
    assert_eq!(emptying("", "--multi-dc")["passes"], false);
}

#[test]
fn no_statement_takes_away_the_last_replicas() {
    let alone = emptying(&keyspace("local", "'us': 3", false), "--multi-dc");
    alone.finds(IN_USE, "No other has a replica of local");
    assert!(alone.finding(IN_USE)["statements"].is_null());
}

#[test]
fn a_datacenter_that_keyspaces_name_is_not_pruned_even_where_removal_is_allowed() {
    let pruning = |factors| {
        let project = project(&[&site("eu", 3), &us().members(0)], &[&site("eu", 3)], &keyspace("shop", factors, true));
        project.plan("--prune --allow cluster-removed --schema schema.cql -o json")
    };
    pruning("'eu': 3, 'us': 3").exits(3).plans()[1].finds(IN_USE, "still in the replication of shop");
    pruning("'eu': 3").exits(0);
}
