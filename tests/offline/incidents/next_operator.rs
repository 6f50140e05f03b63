//! What operator 1.22 does differently.

use serde_json::{Value, json};

use super::{Scenario, healthy, ids};
use crate::common::{Plan, items, text};
use crate::support::{edited, plan, plan_texts, root, survey};

const NEXT: &str = "--operator-version 1.22";
const FIELD: &str = "enableParallelNodeOperations";

fn recent() -> Scenario {
    healthy().both("2025.1.5", "2026.2.1")
}

pub fn parallel() -> Scenario {
    recent().having(&format!("{FIELD}: true"))
}

#[test]
fn a_direct_rollout_in_parallel_does_not_wait_for_a_node_that_fails() {
    let restart = parallel().restarting();
    assert_eq!(restart.plan(NEXT).alarms(), ["warning parallel-rollout"]);
    assert_eq!(restart.plan(&format!("{NEXT} --route safe")).alarms(), [""; 0]);
    restart.both(": true", ": false").is_harmless(NEXT);
    let by_default = recent().restarting().is_harmless(NEXT);
    assert!(ids(&by_default).contains(&"parallel-rollout") && by_default.assumes("Parallel node operations"));
    assert!(!ids(&recent().restarting().is_harmless("")).contains(&"parallel-rollout"), "1.21 is assumed");
}

#[test]
fn nodes_join_together_only_on_the_direct_route() {
    let plan = parallel().desired("members: 3", "members: 5").is_harmless(NEXT);
    let together = |route: &str| -> Value {
        items(&plan[route]["steps"]).iter().map(|step| step["joinTogether"].clone()).collect()
    };
    assert_eq!([together("direct"), together("safe")], [json!([2, 2]), json!([null, null])]);
}

#[test]
fn the_safe_route_changes_the_policy_after_its_last_restart() {
    let plan = recent().having(&format!("{FIELD}: false")).desired(": false", ": true").restarting().plan(NEXT);
    let actions: Vec<_> = items(&plan["safe"]["steps"]).iter().map(|step| text(&step["action"])).collect();
    assert_eq!(actions[actions.len() - 3..], ["restart", "release", "write"]);
}

fn steady_export() -> String {
    std::fs::read_to_string(root().join("testdata/exports/steady.yaml")).unwrap()
}

/// Someone has written the field, and more memory, while rack a is held.
pub fn toggled_under_a_hold() -> Plan {
    let mut export: Value = serde_yaml::from_str(&steady_export().replace("6.2.2", "2026.2.1")).unwrap();
    let objects = export["items"].as_array_mut().unwrap();
    for object in objects.iter_mut() {
        match text(&object["kind"]) {
            "StatefulSet" => {
                object["spec"]["updateStrategy"]["rollingUpdate"]["partition"] = object["spec"]["replicas"].clone()
            }
            "ScyllaCluster" => (object["spec"][FIELD], object["spec"]["agentVersion"]) = (true.into(), "3.5.0".into()),
            _ => {}
        }
    }
    let cluster = objects.iter().find(|object| object["kind"] == "ScyllaCluster").unwrap().clone();
    plan(&export, &cluster, &format!("{NEXT} --route safe"))
}

#[test]
fn a_hold_does_not_outlive_a_change_of_the_policy() {
    assert_eq!(toggled_under_a_hold().finding("hold-dropped")["severity"], "error");
}

#[test]
fn an_upgrade_to_it_restarts_every_pod_and_turns_nothing_on() {
    let plan = survey(&steady_export().replace("6.2.2", "2026.2.1"), "--to-operator-version 1.22");
    assert_eq!((plan.steps("direct").len(), plan.alarms()), (3, Vec::new()));
    assert!(!ids(&plan).contains(&"parallel-rollout"));
}

/// The plans for a new node-exporter image, beside a cluster on this version of ScyllaDB.
pub fn new_exporter(version: &str, flags: &str) -> Vec<Plan> {
    let config = json!({"apiVersion": "scylla.scylladb.com/v1alpha1", "kind": "ScyllaOperatorConfig", "metadata": {"name": "cluster"}, "spec": {}});
    let desired =
        edited(&config, |config| config["spec"]["scyllaDBNodeExporterImage"] = "example.com/exporter:2".into());
    let current = healthy().current("2025.1.5", version).beside(&config.to_string()).current;
    plan_texts(&current, &desired.to_string(), &format!("{NEXT} -o json {flags}")).plans()
}

#[test]
fn the_node_exporter_image_gets_a_plan_for_each_cluster_that_has_it() {
    let [cluster, config] = new_exporter("2026.3.0", "").try_into().unwrap();
    assert_eq!([cluster.steps("direct").len(), cluster.steps("safe").len(), config.steps("direct").len()], [3; 3]);
    assert_eq!([cluster.alarms(), config.alarms()], [vec![], vec!["warning fleet-restart".to_owned()]]);
    assert_eq!(cluster["changes"][0]["path"], "ScyllaOperatorConfig.spec.scyllaDBNodeExporterImage");
    assert_eq!(new_exporter("2026.3.0", "--rf 2")[0].alarms(), ["error quorum-loss"]);
    // The files need not hold the whole fleet.
    let [config] = new_exporter("2026.2.1", "").try_into().unwrap();
    assert_eq!(config.alarms(), ["warning fleet-restart"]);
}
