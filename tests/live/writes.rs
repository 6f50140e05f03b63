//! What `plan` expects a write to make of the object, against what the real kubectl makes of it.

use serde_json::{Value, json};
use testbed::Namespace;

use crate::common::{Plan, items, text};
use crate::support::{edited, kubectl, plan};

const LAST_APPLIED: &str = "kubectl.kubernetes.io/last-applied-configuration";

fn changed_paths(plan: &Plan) -> Vec<&str> {
    items(&plan["changes"]).iter().map(|change| text(&change["path"])).collect()
}

fn written_by(command: &str, cluster: &Value) -> Namespace {
    let ns = Namespace::shared();
    kubectl(&ns.admin, command, cluster);
    ns.wait_rolled_out("c");
    ns
}

/// A manifest with all that an encoder could spell differently, and what generators leave behind.
fn awkward() -> Value {
    edited(&testbed::cluster(&[("a", 1)]), |cluster| {
        cluster["metadata"]["annotations"] = json!({"note": "<a> & \"b\" \\ é \u{2028} \u{1f600}\t\n", "Z": ""});
        cluster["metadata"]["creationTimestamp"] = Value::Null;
        cluster["spec"]["sysctls"] = json!([]);
        cluster["spec"]["datacenter"]["racks"][0]["resources"] = json!({"limits": {"cpu": 2, "memory": "8Gi"}});
        cluster["status"] = json!({});
    })
}

#[test]
fn last_applied_is_predicted_byte_for_byte() {
    let ns = written_by("apply", &awkward());
    let again = plan(&ns.admin, &awkward(), "");
    assert_eq!((changed_paths(&again), again.steps("direct")), (vec![], vec![]));
    if ns.release().minor() < 12 {
        return;
    }

    let desired = edited(&awkward(), |cluster| cluster["spec"]["automaticOrphanedNodeCleanup"] = true.into());
    let plan = plan(&ns.admin, &desired, "");
    kubectl(&ns.admin, "apply", &desired);
    let recorded = items(&plan["changes"]).iter().find(|change| text(&change["path"]).contains(LAST_APPLIED)).unwrap();
    assert_eq!(recorded["after"], ns.get("ScyllaCluster", "c")["metadata"]["annotations"][LAST_APPLIED]);
    assert_eq!(plan.steps("direct"), ["restart c-dc-a-0"]);
}

#[test]
fn a_server_side_apply_rewrites_the_annotation_only_under_kubectls_own_name() {
    let cluster = testbed::cluster(&[("a", 1)]);
    let ns = written_by("apply", &cluster);
    if ns.release().minor() < 12 {
        return;
    }
    let desired = edited(&cluster, |cluster| cluster["spec"]["automaticOrphanedNodeCleanup"] = true.into());
    let first = plan(&ns.admin, &desired, "--via server-side");
    assert_eq!(first.steps("direct"), ["restart c-dc-a-0"]);
    first.finds("client-side-apply", "even a server-side apply");
    ns.mark();
    kubectl(&ns.admin, "apply --server-side --force-conflicts", &desired);
    let recorded = items(&first["changes"]).iter().find(|change| text(&change["path"]).contains(LAST_APPLIED)).unwrap();
    assert_eq!(recorded["after"], ns.get("ScyllaCluster", "c")["metadata"]["annotations"][LAST_APPLIED]);
    testbed::wait_until("the restart", || ns.history().steps() == first.steps("direct"));
    ns.wait_rolled_out("c");
    let again = plan(&ns.admin, &desired, "");
    assert_eq!((text(&again["via"]), changed_paths(&again)), ("server-side", vec![]));

    let ns = written_by("apply", &cluster);
    kubectl(&ns.admin, "apply --server-side --force-conflicts --field-manager=deployer", &cluster);
    assert_eq!(plan(&ns.admin, &desired, "--via server-side").steps("direct"), [""; 0]);
}

#[test]
fn only_what_the_same_writer_set_is_removed() {
    let with = |labels| edited(&testbed::cluster(&[("a", 1)]), |cluster| cluster["metadata"]["labels"] = labels);
    let (labelled, bare) = (with(json!({"kept": "1", "mine": "1"})), with(json!({"kept": "1"})));
    for apply in ["apply", "apply --server-side"] {
        let ns = written_by(apply, &labelled);
        ns.patch(
            "ScyllaCluster",
            "c",
            json!({"metadata": {"labels": {"theirs": "1"}, "annotations": {"theirs": "1"}}}),
        );

        let plan = plan(&ns.admin, &bare, "");
        let paths: Vec<_> = changed_paths(&plan).into_iter().filter(|path| !path.contains(LAST_APPLIED)).collect();
        assert_eq!(paths, ["metadata.labels.mine"], "{apply}");
        kubectl(&ns.admin, apply, &bare);
        assert_eq!(ns.get("ScyllaCluster", "c")["metadata"]["labels"], json!({"kept": "1", "theirs": "1"}), "{apply}");
    }
}

#[test]
fn a_first_client_side_apply_removes_nothing() {
    let cluster = testbed::cluster(&[("a", 1)]);
    let ns = written_by("create", &cluster);
    let desired = edited(&cluster, |cluster| drop(cluster["spec"].as_object_mut().unwrap().remove("externalSeeds")));

    let plan = plan(&ns.admin, &desired, "--via client-side");
    kubectl(&ns.admin, "apply", &desired);
    assert_eq!(ns.get("ScyllaCluster", "c")["spec"]["externalSeeds"], json!(["10.0.0.1"]));
    assert!(!changed_paths(&plan).contains(&"spec.externalSeeds"), "{:#}", plan["changes"]);
}

#[test]
fn applying_an_export_is_said_to_rewrite_the_annotation() {
    let ns = written_by("apply", &testbed::cluster(&[("a", 1)]));
    let export = ns.get("ScyllaCluster", "c");
    let plan = plan(&ns.admin, &export, "");
    assert_eq!(changed_paths(&plan), [""; 0]);
    assert_eq!(plan.assumes("`kubectl apply` of this very file"), ns.release().minor() >= 12);
}
