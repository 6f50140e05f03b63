//! What a keyspace with no `tablets` clause means, by release and by the kind of file.

use serde_json::{Value, json};

use crate::common::Plan;
use crate::support::plans;

const SCRIPT: &str = "CREATE KEYSPACE shop WITH replication = {'class': 'NetworkTopologyStrategy', 'dc': '3'}";
const AS_DESCRIBED: &str = " AND durable_writes = true";

/// Emptying a rack, which never ends if `shop` has tablets.
fn empty_a_rack(spec: Value, around: &[Value], clauses: &str) -> Plan {
    let cluster = |last: u32| {
        let mut cluster = testbed::cluster(&[("a", 2), ("b", 2), ("c", last)]);
        cluster["spec"].as_object_mut().unwrap().extend(spec.as_object().unwrap().clone());
        [&[cluster], around].concat()
    };
    let schema = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&schema, format!("{SCRIPT}{clauses};")).unwrap();
    plans(&cluster(2), &cluster(0), &format!("--via server-side --schema {}", schema.path().display())).remove(0)
}

#[test]
fn a_dump_of_release_6_shows_tablets_by_no_clause() {
    for version in ["6.0.4", "6.1.5", "6.2.3"] {
        let plan = empty_a_rack(json!({"version": version}), &[], AS_DESCRIBED);
        plan.finds("rollout-stuck", "tablets of shop");
        assert!(plan.assumes("Tablets for shop"), "{:#}", plan["assumptions"]);
    }
    let with_vnodes = format!("{AS_DESCRIBED} AND tablets = {{'enabled': false}}");
    assert_eq!(empty_a_rack(json!({"version": "6.2.3"}), &[], &with_vnodes)["direct"]["outcome"], "completes");
}

#[test]
fn anywhere_else_no_clause_tells_nothing() {
    let config = json!({
        "apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "scylla-config"},
        "data": {"scylla.yaml": "enable_tablets: false"},
    });
    for (spec, around, clauses) in [
        (json!({"version": "6.2.3"}), vec![], ""),
        (json!({"version": "2025.1.2"}), vec![], AS_DESCRIBED),
        (json!({"version": "6.2.3", "scyllaArgs": "--enable-tablets=false"}), vec![], AS_DESCRIBED),
        (json!({"version": "6.2.3"}), vec![config], AS_DESCRIBED),
    ] {
        let plan = empty_a_rack(spec, &around, clauses);
        assert_eq!(plan["replication"][0]["distribution"], "unknown");
        plan.finds("below-replication-factor", "If any keyspace uses tablets");
    }
    let before_tablets = empty_a_rack(json!({"version": "5.4.9"}), &[], AS_DESCRIBED);
    assert!(!before_tablets["findings"].to_string().contains("tablets"), "{:#}", before_tablets["findings"]);
}
