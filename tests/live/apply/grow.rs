//! `--grow-volumes`, as a user with exactly the documented Roles.

use testbed::{Failure, Json, Storage, hosted_cluster};

use super::crashes::{Tripwire, after_each_write};
use super::*;

const GROW: &str = "--grow-volumes";
const JOURNAL: &str = "c-kubectl-scylla";

pub(super) fn roles() -> Vec<Value> {
    [documented_roles("apply.yaml"), documented_roles("grow-volumes.yaml")].concat()
}

pub(super) fn larger(cluster: &mut Value) {
    racks(cluster).iter_mut().for_each(|rack| rack["storage"]["capacity"] = "200Gi".into());
}

/// Made with `kubectl apply` and these flags. `desired.yaml` is the same with larger volumes.
fn prepared(cluster: Value, flags: &str) -> Bench {
    let ns = Namespace::on_shared_hosts();
    support::kubectl(&ns.admin, &format!("apply {flags}"), &cluster);
    ns.wait_rolled_out("c");
    ns.mark();
    let bench = Bench { user: ns.user(&roles()), ns, cluster };
    bench.user.write_file("desired.yaml", &bench.with(larger));
    bench
}

fn on_network_volumes(flags: &str) -> Bench {
    prepared(hosted_cluster(TWO_RACKS, Storage::Network), flags)
}

fn claim_sizes(bench: &Bench) -> Vec<String> {
    let claims = bench.ns.list("PersistentVolumeClaim");
    claims.iter().map(|claim| claim["spec"]["resources"]["requests"]["storage"].text().into()).collect()
}

/// Of all that a deletion without `orphan` would take with it.
fn uids(bench: &Bench) -> Vec<String> {
    let kinds = ["Pod", "Service", "Secret", "PodDisruptionBudget", "PersistentVolumeClaim", "ControllerRevision"];
    let objects = kinds.into_iter().flat_map(|kind| bench.ns.list(kind));
    objects.map(|object| object.uid().to_owned()).collect()
}

#[track_caller]
fn assert_kept(bench: &Bench, before: &[String]) {
    let now = uids(bench);
    assert!(before.iter().all(|uid| now.contains(uid)));
    assert_eq!(bench.ns.history().lines(), [""; 0]);
}

/// Settled, with this capacity in every object, the operator's own budget, and no claim lost.
#[track_caller]
pub(super) fn assert_has_capacity(bench: &Bench, capacity: &str) {
    bench.assert_settled();
    for rack in racks(&mut bench.ns.get("ScyllaCluster", "c")) {
        assert_eq!(rack["storage"]["capacity"], capacity);
    }
    for set in bench.ns.list("StatefulSet") {
        assert_eq!(set["spec"]["volumeClaimTemplates"][0]["spec"]["resources"]["requests"]["storage"], capacity);
        assert!(set.owner().is_object(), "{set}");
    }
    let budget = &bench.ns.get("PodDisruptionBudget", "c")["spec"];
    assert_eq!([&budget["maxUnavailable"], &budget["minAvailable"]], [&json!(1), &Value::Null]);
    assert_eq!(bench.ns.history().claims_deleted, [""; 0]);
}

/// Kills a run as soon as the first StatefulSet is deleted, and waits until that is gone.
fn kill_with_a_rack_ownerless(bench: &Bench) {
    assert!(Tripwire::at(&bench.user, "DELETE /apis/apps/").kills(&bench.user, &format!("{GROW} -f desired.yaml")));
    wait_until("the StatefulSet to go", || bench.ns.names("StatefulSet") == ["c-dc-b"]);
    assert_eq!(bench.ns.names("ScyllaCluster"), [""; 0]);
}

/// Has the API server refuse to create a ScyllaCluster with larger volumes in this namespace.
fn forbid_larger_clusters(bench: &Bench) {
    let name = &bench.ns.name;
    let rule = json!({"apiGroups": ["scylla.scylladb.com"], "apiVersions": ["v1"], "resources": ["scyllaclusters"], "operations": ["CREATE"]});
    let validation =
        json!({"message": "too large", "expression": "object.spec.datacenter.racks[0].storage.capacity == '100Gi'"});
    let here = json!({"matchLabels": {"kubernetes.io/metadata.name": name}});
    let policy =
        json!({"matchConstraints": {"resourceRules": [rule], "namespaceSelector": here}, "validations": [validation]});
    let binding = json!({"policyName": name, "validationActions": ["Deny"]});
    for (kind, spec) in [("ValidatingAdmissionPolicy", policy), ("ValidatingAdmissionPolicyBinding", binding)] {
        bench.ns.create(&json!({"kind": kind, "metadata": {"name": name}, "spec": spec}));
    }
    let path = format!("/apis/scylla.scylladb.com/v1/namespaces/{name}/scyllaclusters?dryRun=All");
    wait_until("the policy to take effect", || {
        let created = bench.ns.plane.api().request("POST", &path, Some(&bench.with(larger)));
        created.is_err_and(|error| error.message.contains("too large"))
    });
}

#[test]
fn volumes_grow_with_no_restart_now_or_at_the_next_sync() {
    // From operator 1.15, pods keep a label that their ScyllaCluster has lost.
    let labelled =
        edited(&hosted_cluster(TWO_RACKS, Storage::Network), |c| c["metadata"]["labels"] = json!({"team": "a"}));
    let mut bench = prepared(labelled, "");
    if bench.ns.release().minor() >= 15 {
        bench.cluster = hosted_cluster(TWO_RACKS, Storage::Network);
        bench.apply(&bench.cluster, "").exits(0);
        assert_eq!(bench.ns.get("Pod", "c-dc-a-0").label("team"), Some("a"));
    }
    let (ns, desired, before) = (&bench.ns, bench.with(larger), uids(&bench));
    ns.serve_scylla();
    let most_allowed = Arc::new(Mutex::new(0));
    let (seen, namespace) = (most_allowed.clone(), ns.name.clone());
    ns.plane.watch(&["PodDisruptionBudget"], move |change| {
        if let Some(budget) = change.after.filter(|_| change.namespace == namespace) {
            let mut most = seen.lock().unwrap();
            *most = budget["status"]["disruptionsAllowed"].int().max(*most);
        }
    });

    let run = support::run_with(&bench.user, &format!("apply --safe --yes --step-timeout 150s {GROW}"), &desired);
    run.exits(0).says("gives the cluster a new id").says("restarts no pod");
    assert_has_capacity(&bench, "200Gi");
    assert_kept(&bench, &before);
    assert_eq!(claim_sizes(&bench), ["200Gi"; 3]);
    assert_eq!(*most_allowed.lock().unwrap(), 1);
    let uid = ns.get("ScyllaCluster", "c").uid().to_owned();
    assert!(ns.list("Event").iter().any(|it| it["reason"] == "ApplyDone" && it["involvedObject"]["uid"] == uid));

    support::kubectl(&ns.admin, "apply", &desired);
    bench.apply(&edited(&desired, |cluster| racks(cluster)[1]["members"] = 2.into()), "").exits(0);
    assert_eq!(ns.history().steps(), ["add c-dc-b-1"]);
    assert_eq!(claim_sizes(&bench), ["200Gi"; 4]);
}

#[test]
fn nothing_is_written_unless_all_of_it_can_be() {
    let mut cluster = hosted_cluster(TWO_RACKS, Storage::Network);
    racks(&mut cluster)[1]["storage"]["storageClassName"] = Storage::FixedNetwork.class().into();
    let bench = prepared(cluster, "--server-side --field-manager kustomize-controller");
    let first_rack = bench.with(|cluster| racks(cluster)[0]["storage"]["capacity"] = "200Gi".into());
    bench.apply(&first_rack, "").exits(3).says("--grow-volumes");
    bench.apply(&bench.with(larger), GROW).exits(3).says("StorageClass fixed-network does not allow expansion");

    let dry_run = bench.apply(&first_rack, &format!("{GROW} --dry-run -o json")).exits(0);
    let dry_run = dry_run.says("it would put the old one back");
    let event: Value = serde_json::from_str(dry_run.stdout.lines().next().unwrap()).unwrap();
    let steps: Vec<_> = event["plan"]["safe"]["steps"].items().iter().map(|step| step["action"].text()).collect();
    assert_eq!(steps[..3], ["grow", "hold", "recreate"]);

    let classes = documented_roles("grow-volumes.yaml").pop().unwrap();
    let lesser = bench.ns.user(&[documented_roles("apply.yaml"), vec![classes]].concat());
    let denied = support::run_with(&lesser, &format!("{APPLY} {GROW}"), &first_rack).exits(1);
    let denied = denied.says("patch persistentvolumeclaims, delete scyllaclusters");
    denied.says("delete statefulsets, create statefulsets, patch poddisruptionbudgets");

    forbid_larger_clusters(&bench);
    bench.apply(&first_rack, GROW).exits(3).says("too large");
    assert!(![bench.user.requests(), lesser.requests()].concat().iter().any(|request| request.is_write()));
}

#[test]
fn nothing_is_deleted_before_the_volumes_have_grown_and_every_node_is_up() {
    let bench = on_network_volumes("--server-side");
    let (ns, uid) = (&bench.ns, bench.ns.get("ScyllaCluster", "c").uid().to_owned());
    ns.hosts().hold_resizes(&ns.name, true);
    let mut run = bench.start(&edited(&bench.with(larger), more_memory), GROW);
    run.wait_for("the volume of claim data-c-dc-a-0 has yet to grow");
    ns.kubelet.fail_now("c-dc-b-0", Failure::NotReady);
    ns.hosts().hold_resizes(&ns.name, false);
    run.wait_for("c-dc-b-0 is not Ready");
    run.signal("TERM");
    run.finish().exits(4);
    assert_eq!(ns.get("ScyllaCluster", "c").uid(), uid);
    ns.kubelet.recover("c-dc-b-0");
    bench.go("--abort c --dry-run").exits(0).says("The claims of rack a stay as large as they are");

    // The rest of the change waits for a stage of its own, and goes through the gate.
    bench.go("--resume c --max-steps 1").exits(4).says("the next step is: restart");
    assert_ne!(ns.get("ScyllaCluster", "c").uid(), uid);
    bench.go("--abort c").exits(0).says("Rack a keeps its capacity of 200Gi");
    assert_has_capacity(&bench, "200Gi");
    assert_eq!((bench.stops().len(), bench.memories()), (0, vec!["8Gi".to_owned(); 3]));
    // The deployer owns its fields again.
    support::kubectl(&ns.admin, "apply --server-side", &edited(&bench.with(larger), new_seeds));
}

#[test]
fn a_run_that_dies_with_the_cluster_deleted_leaves_no_pod_to_evict_and_can_go_either_way() {
    let bench = on_network_volumes("");
    let ns = &bench.ns;
    kill_with_a_rack_ownerless(&bench);
    assert!(["c-dc-a-0", "c-dc-b-0"].iter().all(|pod| ns.evict(pod).is_err_and(|error| error.code == 429)));
    bench.go(&format!("{GROW} -f desired.yaml")).exits(1).says("has an unfinished apply");
    let reader = ns.user(&documented_roles("read-only.yaml")[..1]);
    for (command, code) in [("status c", 1), ("status", 0), ("status --wait", 1)] {
        support::run(&reader, command).exits(code).says("but it has an unfinished apply");
    }
    bench.go("--resume c --dry-run").exits(0).says("stopped with the ScyllaCluster deleted");
    assert_eq!(ns.names("StatefulSet"), ["c-dc-b"]);

    // A node that is down keeps no later rack from getting its StatefulSet.
    ns.kubelet.fail_now("c-dc-a-0", Failure::NotReady);
    forbid_larger_clusters(&bench);
    bench.go("--resume c").exits(1).says("too large").says("get the old capacity back with --abort");
    assert_eq!(ns.names("StatefulSet"), ["c-dc-a", "c-dc-b"]);
    ns.kubelet.recover("c-dc-a-0");

    bench.go("--abort c").exits(0).says("with the old capacity");
    assert_has_capacity(&bench, "100Gi");
    assert_eq!((bench.stops().len(), claim_sizes(&bench)), (0, vec!["200Gi".to_owned(); 3]));
}

#[test]
fn a_cluster_that_gitops_restores_meanwhile_is_not_deleted_again_unasked() {
    let bench = on_network_volumes("--server-side");
    let (ns, before) = (&bench.ns, uids(&bench));
    ns.serve_scylla();
    let dry_run = support::run(&bench.user, &format!("apply --safe -f desired.yaml {GROW} --dry-run")).exits(0);
    runbooks::assert_documented(&bench, &dry_run, "storage.md", "grow");
    let mut run = bench.start(&bench.with(larger), GROW);
    run.wait_for("recreate (the ScyllaCluster");
    run.signal("STOP");
    wait_until("the cluster to go", || ns.find("ScyllaCluster", "c").is_none());
    support::kubectl(&ns.admin, "apply --server-side", &bench.cluster);
    let restored = ns.get("ScyllaCluster", "c").uid().to_owned();
    run.signal("CONT");
    run.finish().exits(4).says("someone else created the ScyllaCluster");
    assert_eq!(ns.get("ScyllaCluster", "c").uid(), restored);

    bench.go("--resume c").exits(0);
    assert_has_capacity(&bench, "200Gi");
    assert_kept(&bench, &before);
}

#[test]
#[ignore = "takes minutes; docs/verification.md has the command"]
fn resume_grows_the_volumes_from_every_write() {
    after_each_write(25, |write| {
        let bench = on_network_volumes("");
        let before = uids(&bench);
        let killed = Tripwire::set(&bench.user, write).kills(&bench.user, &format!("{GROW} -f desired.yaml"));
        bench.go("--resume c").exits(0);
        assert_has_capacity(&bench, "200Gi");
        assert_kept(&bench, &before);
        assert_eq!(claim_sizes(&bench), ["200Gi"; 3], "killed after write {write}");
        println!("resumed after write {write}");
        killed
    });
}

#[test]
#[ignore = "takes minutes; docs/verification.md has the command"]
fn abort_leaves_a_whole_cluster_from_every_write() {
    after_each_write(25, |write| {
        let bench = on_network_volumes("");
        let before = uids(&bench);
        let killed = Tripwire::set(&bench.user, write).kills(&bench.user, &format!("{GROW} -f desired.yaml"));
        let stored = bench.ns.find("ScyllaCluster", "c").unwrap_or(bench.cluster.clone());
        if bench.ns.find("ConfigMap", JOURNAL).is_some() {
            bench.go("--abort c").exits(0);
        } else {
            // Once the journal is removed the apply is over, and only its Lease may be left to clear.
            bench.go("--abort c").exits(1).says("has no unfinished apply");
        }
        assert_has_capacity(&bench, stored["spec"]["datacenter"]["racks"][0]["storage"]["capacity"].text());
        assert_kept(&bench, &before);
        println!("aborted after write {write}");
        killed
    });
}

#[test]
fn a_wait_outlasts_a_growth_and_a_resume_says_what_it_costs_a_rollout() {
    let bench = on_network_volumes("--server-side");
    let reader = bench.ns.user(&documented_roles("read-only.yaml")[..1]);
    bench.user.write_file("rolling.yaml", &bench.with(more_memory));
    bench.go("-f rolling.yaml --max-steps 1").exits(4);
    let waits = ["status --wait 200s", "status c --wait 200s"].map(|command| Background::start(&reader, command));

    bench.user.write_file("both.yaml", &edited(&bench.with(more_memory), larger));
    let resumed = bench.go(&format!("--resume c -f both.yaml {GROW}")).exits(0);
    resumed.says("no hold keeps c-dc-a-0 and c-dc-b-0 from").says("The volumes grow under their running pods");
    for wait in waits {
        wait.finish().exits(0);
    }
    assert_has_capacity(&bench, "200Gi");
}
