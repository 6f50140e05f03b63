//! Users, faults, and the watcher.

use std::process::Stdio;
use std::time::{Duration, Instant};

use serde_json::json;
use testbed::{ControlPlane, Failure, Namespace, What, cluster, wait_until};

#[test]
fn a_user_has_exactly_the_given_roles_and_a_record_of_requests() {
    let ns = Namespace::shared();
    let reader = ns.user(&[json!({"kind": "Role", "rules": [
        {"apiGroups": [""], "resources": ["pods"], "verbs": ["list"]},
    ]})]);
    let succeeds = |args: &[&str]| reader.kubectl(args).output().unwrap().status.success();
    assert!(succeeds(&["get", "pods"]));
    assert!(!succeeds(&["create", "configmap", "notes"]));

    let requests = reader.requests();
    let seen: Vec<_> = requests.iter().map(|r| (&*r.verb, &*r.resource, r.is_write())).collect();
    assert_eq!(seen, [("list", "pods", false), ("create", "configmaps", true)]);
}

#[test]
fn a_misspelled_field_is_refused() {
    let ns = Namespace::shared();
    let mut misspelled = cluster(&[("a", 1)]);
    misspelled["spec"]["externalSeed"] = json!(["10.0.0.1"]);
    ns.admin.write_file("c.yaml", &misspelled);
    let output = ns.admin.kubectl(["apply", "-f", "c.yaml"]).output().unwrap();
    let error = String::from_utf8_lossy(&output.stderr);
    assert!(error.contains(r#"unknown field "spec.externalSeed""#), "{error}");
}

#[test]
fn watches_can_be_ended_and_expired() {
    let ns = ControlPlane::dedicated().namespace();
    let configs = format!("/api/v1/namespaces/{}/configmaps", ns.name);
    let now = &ns.plane.api().list("ConfigMap", &ns.name).unwrap()["metadata"]["resourceVersion"];
    let path = format!("{configs}?watch=true&resourceVersion={}", now.as_str().unwrap());
    let watch = || ns.admin.kubectl(["get", "--raw", &path]);
    let mut open = watch().stderr(Stdio::null()).spawn().unwrap();
    wait_until("the watch to open", || !ns.admin.requests().is_empty());

    ns.expire_watches();
    open.wait().unwrap();
    let resumed = watch().output().unwrap();
    assert!(String::from_utf8_lossy(&resumed.stdout).contains(r#""code":410"#), "{resumed:?}");
}

#[test]
fn the_watcher_counts_every_node_that_is_down() {
    let ns = Namespace::shared();
    ns.roll_out(&cluster(&[("a", 2)]));
    ns.kubelet.fail_now("c-dc-a-1", Failure::NotReady);
    wait_until("the PDB to close", || ns.get("PodDisruptionBudget", "c")["status"]["disruptionsAllowed"] == 0);
    assert_eq!(ns.evict("c-dc-a-0").unwrap_err().code, 429);

    ns.mark();
    assert_eq!(ns.history().most_down, 1);
    ns.delete("Pod", "c-dc-a-0");
    assert_eq!(ns.history().most_down, 2);
    ns.kubelet.recover("c-dc-a-1");
    ns.wait_rolled_out("c");
}

#[test]
fn a_rollout_and_its_record_survive_restarts() {
    let ns = ControlPlane::dedicated().namespace();
    ns.roll_out(&cluster(&[("a", 3)]));
    ns.plane.stop_operator();
    ns.patch("ScyllaCluster", "c", json!({"spec": {"forceRedeploymentReason": "test"}}));
    ns.plane.start_operator();
    wait_until("the first stop", || !ns.history().events.is_empty());
    ns.plane.restart_api_server();
    ns.wait_rolled_out("c");

    let history = ns.history();
    assert_eq!(history.pods(What::Stop), ["c-dc-a-2", "c-dc-a-1", "c-dc-a-0"]);
    assert_eq!(history.most_down, 1);
}

#[test]
fn the_watcher_goes_on_when_its_own_watch_expires() {
    let ns = ControlPlane::dedicated().namespace();
    ns.roll_out(&cluster(&[("a", 2)]));
    ns.expire_watches();
    ns.plane.restart_api_server();
    ns.delete("Pod", "c-dc-a-0");
    wait_until("the new pod", || !ns.history().pods(What::Ready).is_empty());
    assert_eq!(ns.history().steps(), ["restart c-dc-a-0"]);
}

#[test]
fn a_pod_is_recreated_only_while_the_controllers_run() {
    let ns = ControlPlane::dedicated().namespace();
    ns.roll_out(&cluster(&[("a", 1)]));
    ns.plane.stop_controllers();
    ns.delete("Pod", "c-dc-a-0");
    std::thread::sleep(Duration::from_millis(500));
    assert_eq!(ns.history().lines(), ["stop c-dc-a-0"]);

    ns.plane.start_controllers();
    wait_until("the new pod", || !ns.history().pods(What::Ready).is_empty());
}

#[test]
fn a_pod_stops_slowly_and_keeps_its_deleted_claim_until_then() {
    let ns = Namespace::shared();
    ns.roll_out(&cluster(&[("a", 1)]));
    let claim = || ns.get("PersistentVolumeClaim", "data-c-dc-a-0")["metadata"].clone();
    let old_claim = claim();
    ns.delete_claim_of("c-dc-a-0");
    ns.kubelet.hold_stops(true);
    ns.delete("Pod", "c-dc-a-0");
    std::thread::sleep(Duration::from_millis(500));
    assert!(ns.get("Pod", "c-dc-a-0")["metadata"]["deletionTimestamp"].is_string());
    assert!(claim()["deletionTimestamp"].is_string());

    ns.kubelet.hold_stops(false);
    wait_until("the new pod", || ns.history().pods(What::Ready).len() == 1);
    assert_ne!(claim()["uid"], old_claim["uid"]);

    ns.kubelet.set_stop_delay(Duration::from_secs(1));
    let deleted_at = Instant::now();
    ns.delete("Pod", "c-dc-a-0");
    wait_until("the next pod", || ns.history().pods(What::Start).len() == 2);
    assert!(deleted_at.elapsed() >= Duration::from_secs(1));
}
