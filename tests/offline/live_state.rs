//! What `kubectl get -o yaml` printed of clusters under the stand-in and the real operator, as `--current`.

use serde_json::{Value, json};

use crate::common::{Plan, items, text};
use crate::support::{edited, exports, plan_texts};

/// Plans an edit of the manifest that the recorded cluster was made from.
fn plan_edit(yaml: &str, edit: impl FnOnce(&mut Value)) -> Plan {
    let state: Value = serde_yaml::from_str(yaml).unwrap();
    let stored = items(&state["items"]).iter().find(|object| object["kind"] == "ScyllaCluster").unwrap();
    let manifest = match &stored["metadata"]["annotations"]["kubectl.kubernetes.io/last-applied-configuration"] {
        Value::Null => stored.clone(),
        recorded => serde_json::from_str(text(recorded)).unwrap(),
    };
    plan_texts(yaml, &edited(&manifest, edit).to_string(), "-o json").plan()
}

#[test]
fn a_steady_cluster_plans_nothing_and_tells_its_operator() {
    for (release, export) in exports("steady", &["1.14", "1.21"]) {
        let plan = plan_edit(&export, |_| {});
        assert_eq!([&plan["operatorVersion"], &plan["via"]], [release, "client-side"]);
        assert_eq!([&plan["changes"], &plan["direct"]["steps"], &plan["safe"]["steps"]], [&json!([]); 3]);
        assert_eq!(plan.alarms(), [""; 0]);
    }
}

#[test]
fn any_client_side_edit_restarts_a_steady_cluster() {
    for (_, export) in exports("steady", &["1.14", "1.21"]) {
        let plan = plan_edit(&export, |cluster| cluster["spec"]["automaticOrphanedNodeCleanup"] = true.into());
        assert_eq!(plan.steps("direct"), ["restart c-dc-a-1", "restart c-dc-a-0", "restart c-dc-b-0"]);
        assert_eq!(plan.steps("safe"), [""; 0]);
        assert_eq!(plan.alarms(), ["warning client-side-apply", "warning orphaned-node-cleanup"]);
    }
}

#[test]
fn cleanup_pods_block_the_budget_only_where_it_selects_them() {
    for (_, export) in exports("cleanup-blocks-pdb", &["1.14"]) {
        plan_edit(&export, |_| {}).finds("pdb-blocked", "cleanup-c-dc-a-0");
    }
    for (_, export) in exports("cleanup-harmless", &["1.21"]) {
        assert_eq!(plan_edit(&export, |_| {}).alarms(), [""; 0]);
    }
}
