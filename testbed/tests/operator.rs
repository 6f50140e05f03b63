//! The stand-in and the real operator must both pass these.

use serde_json::{Value, json};
use testbed::{Failure, Namespace, What, cluster, wait_until};

fn change_seeds(ns: &Namespace) {
    ns.patch("ScyllaCluster", "c", json!({"spec": {"externalSeeds": ["10.0.0.2", "10.0.0.3"]}}));
}

fn set_members(ns: &Namespace, rack: usize, members: u32) {
    ns.edit("ScyllaCluster", "c", |c| c["spec"]["datacenter"]["racks"][rack]["members"] = members.into());
}

fn set_partition(ns: &Namespace, rack: &str, partition: u32) {
    let strategy = json!({"rollingUpdate": {"partition": partition}});
    ns.patch("StatefulSet", rack, json!({"spec": {"updateStrategy": strategy}}));
}

fn has_new_seeds(object: &Value) -> bool {
    object["spec"].to_string().contains("--external-seeds=10.0.0.2,10.0.0.3")
}

/// Waits until the operator has seen the current spec and is held up for `reason`.
fn wait_progressing(ns: &Namespace, reason: &str) {
    wait_until(reason, || {
        let cluster = ns.get("ScyllaCluster", "c");
        cluster["status"]["conditions"].as_array().unwrap().iter().any(|condition| {
            condition["type"] == "Progressing"
                && condition["observedGeneration"] == cluster["metadata"]["generation"]
                && condition["reason"].as_str().unwrap().contains(reason)
        })
    });
}

#[test]
fn a_cluster_rolls_out_one_node_at_a_time() {
    let ns = Namespace::shared();
    ns.create(&cluster(&[("a", 2), ("b", 1)]));
    ns.wait_rolled_out("c");

    let history = ns.history();
    assert_eq!(history.steps(), ["add c-dc-a-0", "add c-dc-a-1", "add c-dc-b-0"]);
    assert_eq!(history.most_down, 0);
    assert_eq!(ns.names("Service"), ["c-client", "c-dc-a-0", "c-dc-a-1", "c-dc-b-0"]);
    assert_eq!(ns.get("ScyllaCluster", "c")["status"]["racks"]["a"]["readyMembers"], 2);
}

#[test]
fn a_template_change_restarts_the_top_ordinal_first() {
    let ns = Namespace::shared();
    ns.roll_out(&cluster(&[("a", 2), ("b", 1)]));
    change_seeds(&ns);
    ns.wait_rolled_out("c");

    let history = ns.history();
    assert_eq!(history.steps(), ["restart c-dc-a-1", "restart c-dc-a-0", "restart c-dc-b-0"]);
    assert_eq!(history.most_down, 1);
}

#[test]
fn a_held_rack_takes_its_template_after_a_nudge_and_steps_one_pod_at_a_time() {
    let ns = Namespace::shared();
    ns.roll_out(&cluster(&[("a", 2)]));
    set_partition(&ns, "c-dc-a", 2);
    wait_progressing(&ns, "WaitingForStatefulSetRollout");
    change_seeds(&ns);
    wait_progressing(&ns, "WaitingForStatefulSetRollout");
    assert!(!has_new_seeds(&ns.get("StatefulSet", "c-dc-a")));

    let nudge = json!({"spec": {"template": {"metadata": {"annotations": {"nudge": "1"}}}}});
    ns.patch("StatefulSet", "c-dc-a", nudge);
    wait_until("the new template", || has_new_seeds(&ns.get("StatefulSet", "c-dc-a")));
    let template = &ns.get("StatefulSet", "c-dc-a")["spec"]["template"];
    assert!(template["metadata"]["annotations"]["nudge"].is_null());
    assert!(ns.history().events.is_empty());

    set_partition(&ns, "c-dc-a", 1);
    wait_until("the first step", || !ns.history().pods(What::Ready).is_empty());
    assert_eq!(ns.history().steps(), ["restart c-dc-a-1"]);
    set_partition(&ns, "c-dc-a", 0);
    ns.wait_rolled_out("c");
    assert_eq!(ns.history().steps(), ["restart c-dc-a-1", "restart c-dc-a-0"]);
}

#[test]
fn scaling_down_removes_the_pod_its_service_and_its_data() {
    let ns = Namespace::shared();
    ns.roll_out(&cluster(&[("a", 2)]));
    ns.sidecar.hold_decommissions(true);
    set_members(&ns, 0, 1);
    wait_progressing(&ns, "WaitingForRackServiceDecommission");
    assert!(ns.history().events.is_empty());

    ns.sidecar.hold_decommissions(false);
    ns.wait_rolled_out("c");
    wait_until("the data to go", || ns.names("PersistentVolumeClaim") == ["data-c-dc-a-0"]);
    assert_eq!(ns.names("Service"), ["c-client", "c-dc-a-0"]);
    let history = ns.history();
    assert_eq!(history.lines(), ["decommission c-dc-a-1", "stop c-dc-a-1"]);
    assert_eq!(history.most_down, 0);
}

#[test]
fn only_an_empty_rack_can_be_removed() {
    let ns = Namespace::shared();
    ns.roll_out(&cluster(&[("a", 1), ("b", 1)]));
    let spec = json!({"spec": cluster(&[("a", 1)])["spec"]});
    let remove = || ns.plane.api().patch("ScyllaCluster", &ns.name, "c", &spec);
    let dry_run = format!("/apis/scylla.scylladb.com/v1/namespaces/{}/scyllaclusters/c?dryRun=All", ns.name);
    wait_until("admission to refuse", || ns.plane.api().request("PATCH", &dry_run, Some(&spec)).is_err());

    set_members(&ns, 1, 0);
    ns.wait_rolled_out("c");
    remove().unwrap();
    wait_until("the rack to go", || ns.names("StatefulSet") == ["c-dc-a"]);
}

#[test]
fn a_pod_that_never_turns_ready_stops_the_rollout() {
    let ns = Namespace::shared();
    ns.roll_out(&cluster(&[("a", 2)]));
    ns.kubelet.fail_pods(has_new_seeds, Failure::OomKilled);
    change_seeds(&ns);
    wait_until("the crash", || {
        let pod = ns.find("Pod", "c-dc-a-1").unwrap_or_default();
        pod["status"]["containerStatuses"][0]["lastState"]["terminated"]["reason"] == "OOMKilled"
    });
    assert_eq!(ns.history().lines(), ["stop c-dc-a-1", "start c-dc-a-1"]);

    ns.kubelet.heal();
    ns.wait_rolled_out("c");
    assert_eq!(ns.history().pods(What::Stop), ["c-dc-a-1", "c-dc-a-0"]);
}

#[test]
fn cleanup_follows_scaling() {
    let ns = Namespace::shared();
    ns.roll_out(&cluster(&[("a", 1)]));
    ns.sidecar.change_ring_on_scaling();
    ns.kubelet.hold_jobs(true);
    set_members(&ns, 0, 2);
    wait_progressing(&ns, "WaitingForJobCompletion");
    assert_eq!(ns.names("Job"), ["cleanup-c-dc-a-0"]);

    ns.kubelet.hold_jobs(false);
    ns.wait_rolled_out("c");
    assert_eq!(ns.history().steps(), ["add c-dc-a-1"]);
}

#[test]
fn cleanup_pods_of_1_14_block_evictions() {
    let ns = Namespace::shared();
    if ns.release().is_real && !(12..=14).contains(&ns.release().minor()) {
        return eprintln!("skipped: this release keeps cleanup pods out of the PDB");
    }
    ns.use_cleanup_of_1_14();
    let mut labelled = cluster(&[("a", 2)]);
    labelled["metadata"]["labels"] = json!({
        "app": "scylla",
        "app.kubernetes.io/name": "scylla",
        "app.kubernetes.io/managed-by": "scylla-operator",
    });
    ns.roll_out(&labelled);
    ns.kubelet.hold_jobs(true);
    ns.sidecar.change_ring();
    wait_until("the PDB to fail", || {
        ns.get("PodDisruptionBudget", "c")["status"]["conditions"][0]["reason"] == "SyncFailed"
    });
    assert_eq!(ns.evict("c-dc-a-0").unwrap_err().code, 429);
}

#[test]
fn an_upgrade_is_stepped_by_the_operator() {
    let ns = Namespace::shared();
    if ns.release().is_real {
        return eprintln!("skipped: a real operator's upgrade hooks need a database");
    }
    ns.roll_out(&cluster(&[("a", 2), ("b", 1)]));
    ns.kubelet.fail_pod("c-dc-a-1", Failure::NotReady);
    ns.patch("ScyllaCluster", "c", json!({"spec": {"version": "2025.1.0"}}));
    wait_until("the first node", || !ns.history().pods(What::Start).is_empty());
    assert_eq!(ns.get("ScyllaCluster", "c")["status"]["upgrade"]["state"], "RolloutRun");
    let strategy = &ns.get("StatefulSet", "c-dc-b")["spec"]["updateStrategy"];
    assert_eq!(strategy["rollingUpdate"]["partition"], 1);

    ns.kubelet.heal();
    ns.wait_rolled_out("c");
    assert!(ns.get("ScyllaCluster", "c")["status"]["upgrade"].is_null());
    assert_eq!(ns.history().pods(What::Stop), ["c-dc-a-1", "c-dc-a-0", "c-dc-b-0"]);
}
