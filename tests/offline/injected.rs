//! Metadata that Argo CD, Flux or Helm adds to a manifest, on exports of the objects that they wrote.

use serde_json::{Value, json};

use crate::common::{Plan, items, text};
use crate::support::{edited, plans};

const LAST_APPLIED: &str = "kubectl.kubernetes.io/last-applied-configuration";
const INSTANCE: &str = "app.kubernetes.io/instance";
const TRACKING_ID: &str = "argocd.argoproj.io/tracking-id";
const TRACKED: &str = "prod:scylla.scylladb.com/ScyllaCluster:db/c";

fn manifest(labels: Value, annotations: Value) -> Value {
    edited(&testbed::cluster(&[("a", 3)]), |cluster| {
        cluster["metadata"] = json!({"name": "c", "namespace": "db", "labels": labels, "annotations": annotations});
    })
}

/// The managed fields of an object, with each list taken whole.
fn fields(object: &Value) -> Value {
    let entries = object.as_object().into_iter().flatten();
    Value::Object(entries.map(|(key, value)| (format!("f:{key}"), fields(value))).collect())
}

fn entry(manager: &str, operation: &str, year: u32, object: &Value) -> Value {
    let time = format!("{year}-01-01T00:00:00Z");
    json!({"manager": manager, "operation": operation, "time": time, "fieldsV1": fields(object)})
}

fn applied_server_side(manager: &str, sent: &Value) -> Value {
    edited(sent, |stored| stored["metadata"]["managedFields"] = json!([entry(manager, "Apply", 2025, sent)]))
}

fn applied_client_side(manager: &str, sent: &Value) -> Value {
    let mut stored = sent.clone();
    stored["metadata"]["annotations"][LAST_APPLIED] = format!("{sent}\n").into();
    stored["metadata"]["managedFields"] = json!([entry(manager, "Update", 2025, &stored)]);
    stored
}

fn plan(stored: &Value, desired: &Value) -> Plan {
    plans(std::slice::from_ref(stored), std::slice::from_ref(desired), "").remove(0)
}

fn changed_paths(stored: &Value, desired: &Value) -> Vec<String> {
    items(&plan(stored, desired)["changes"]).iter().map(|change| text(&change["path"]).to_owned()).collect()
}

#[test]
fn what_a_tool_adds_is_no_removal_but_the_users_own_key_is() {
    let tracked = json!({TRACKING_ID: TRACKED, "argocd.argoproj.io/installation-id": "7"});
    let flux = json!({"kustomize.toolkit.fluxcd.io/name": "prod", "kustomize.toolkit.fluxcd.io/namespace": "flux"});
    let cases = [
        ("argocd-controller", json!({}), tracked.clone()),
        ("argocd-controller", json!({INSTANCE: "prod"}), tracked),
        ("argocd-controller", json!({INSTANCE: "prod"}), json!({})),
        ("argocd-controller", json!({"argocd.argoproj.io/instance": "prod"}), json!({})),
        ("kustomize-controller", flux, json!({})),
        ("helm-controller", json!({"helm.toolkit.fluxcd.io/name": "prod"}), json!({})),
        ("kubectl", json!({"applyset.kubernetes.io/part-of": "applyset-1-v1"}), json!({})),
    ];
    for (manager, mut labels, annotations) in cases {
        labels["team"] = "a".into();
        let sent = manifest(labels, annotations);
        for stored in [applied_server_side(manager, &sent), applied_client_side(manager, &sent)] {
            assert_eq!(changed_paths(&stored, &manifest(json!({"team": "a"}), json!({}))), [""; 0], "{stored}");
            let mut removed = changed_paths(&stored, &manifest(json!({}), json!({})));
            removed.retain(|path| !path.contains(LAST_APPLIED));
            assert_eq!(removed, ["metadata.labels.team"], "{stored}");
        }
    }
}

#[test]
fn argos_key_is_recorded_where_a_template_left_its_map_without_a_value() {
    let stored = applied_client_side("argocd-controller", &manifest(json!({}), json!({TRACKING_ID: TRACKED})));
    assert_eq!(changed_paths(&stored, &manifest(json!({}), Value::Null)), [""; 0]);
    assert!(plan(&stored, &manifest(json!({}), json!({}))).assumes("Argo CD writes this manifest"));
}

#[test]
fn an_instance_label_that_argo_does_not_track_by_is_the_users() {
    let by_annotation = manifest(json!({INSTANCE: "db"}), json!({TRACKING_ID: TRACKED}));
    let by_its_own_label = manifest(json!({INSTANCE: "db", "argocd.argoproj.io/instance": "prod"}), json!({}));
    let untracked = manifest(json!({INSTANCE: "db"}), json!({}));
    for (manager, sent) in
        [("argocd-controller", by_annotation), ("argocd-controller", by_its_own_label), ("kubectl", untracked)]
    {
        let paths = changed_paths(&applied_server_side(manager, &sent), &manifest(json!({}), json!({})));
        assert_eq!(paths, [format!("metadata.labels[{INSTANCE}]")], "{sent}");
    }
}

#[test]
fn an_annotation_that_kubectl_left_does_not_make_helm_client_side() {
    let bare = manifest(json!({}), json!({}));
    let via_after_helm_wrote_in = |year| {
        let mut stored = applied_client_side("kubectl-client-side-apply", &bare);
        stored["metadata"]["annotations"]["meta.helm.sh/release-name"] = "db".into();
        stored["metadata"]["managedFields"].as_array_mut().unwrap().push(entry("helm", "Apply", year, &bare));
        plan(&stored, &bare)["via"].clone()
    };
    assert_eq!([2026, 2024].map(via_after_helm_wrote_in), ["helm", "client-side"]);
}
