//! Plans for a ScyllaOperatorConfig.

use serde_json::{Value, json};

use crate::common::{Plan, items};
use crate::crd_facts::releases;
use crate::support::{edited, plan, plan_texts, root, run};

fn config(spec: Value) -> Value {
    json!({"apiVersion": "scylla.scylladb.com/v1alpha1", "kind": "ScyllaOperatorConfig", "metadata": {"name": "cluster"}, "spec": spec})
}

fn against_the_fleet(spec: Value) -> Plan {
    let fleet = std::fs::read_to_string(root().join("testdata/operator-config/current.yaml")).unwrap();
    plan_texts(&fleet, &config(spec).to_string(), "-o json").plan()
}

#[test]
fn an_override_says_what_restarts_and_what_the_user_takes_on() {
    let plan =
        run("plan -f testdata/operator-config/desired.yaml --current testdata/operator-config/current.yaml -o json")
            .exits(0)
            .plan();
    assert_eq!(plan.alarms(), ["warning unsupported-override"]);
    plan.finds("unsupported-override", "security fixes");
    assert_eq!(plan["changes"][0]["pods"], json!(["Grafana of ScyllaDBMonitoring scylla/orders"]));
    assert!(plan["changes"][0]["reason"].as_str().unwrap().contains("In effect now: docker.io/grafana/grafana:12.0.2"));
    assert_eq!(plan.steps("direct"), [""; 0]);
}

#[test]
fn a_supported_setting_plans_with_no_warning() {
    let plan = against_the_fleet(
        json!({"scyllaUtilsImage": "docker.io/scylladb/scylla:2025.1.6", "configuredClusterDomain": "db.local"}),
    );
    assert_eq!(plan.alarms(), [""; 0]);
    let classes: Vec<_> =
        items(&plan["changes"]).iter().map(|change| [&change["class"], &change["restartsPods"]]).collect();
    assert_eq!(json!(classes), json!([["in-place", false], ["rollout-triggering", true]]));
    let pinned = against_the_fleet(json!({"scyllaUtilsImage": "docker.io/scylladb/scylla:2025.1.5"}));
    assert_eq!(pinned["changes"][0]["class"], "no-effect");
}

#[test]
fn waiting_is_told_from_broken() {
    let stored = edited(&config(json!({})), |stored| {
        (stored["metadata"]["generation"], stored["status"]) = (2.into(), json!({"observedGeneration": 1}))
    });
    let waiting = plan(&stored, &config(json!({})), "");
    assert_eq!(waiting.finding("operator-config-status")["severity"], "info");
    let degraded =
        json!([{"type": "Degraded", "status": "True", "message": "no cluster domain", "observedGeneration": 2}]);
    let broken = plan(&edited(&stored, |stored| stored["status"]["conditions"] = degraded), &config(json!({})), "");
    assert_eq!(broken.alarms(), ["warning operator-config-status"]);
    broken.finds("operator-config-status", "no cluster domain");
}

#[test]
fn a_field_that_the_release_lacks_is_rejected() {
    let plan =
        plan(&config(json!({})), &config(json!({"configuredClusterDomain": "db.local"})), "--operator-version 1.14");
    assert_eq!(
        (plan.alarms(), &plan["direct"]["outcome"]),
        (vec!["error unknown-field".to_owned()], &json!("rejected"))
    );
}

#[test]
fn every_field_of_the_crds_has_a_rule() {
    for (release, fields) in releases("ScyllaOperatorConfig") {
        let fields: Vec<_> = fields.keys().filter_map(|place| place.get(1)).collect();
        let spec = fields.iter().map(|field| (*field, "value")).collect();
        let plan = plan(&config(json!({})), &config(spec), &format!("--operator-version {release}"));
        assert_eq!(items(&plan["changes"]).len(), fields.len());
        assert!(
            items(&plan["changes"]).iter().all(|change| change["class"] != "rejected" && change["class"] != "unknown")
        );
    }
}
