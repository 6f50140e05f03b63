//! What the writes leave on the object, for the tools that write it next.

use super::*;

fn with_tasks_and_labels() -> Value {
    edited(&testbed::cluster(&[("a", 3)]), |cluster| {
        cluster["metadata"]["annotations"] = json!({"argocd.argoproj.io/sync-wave": "<1>"});
        cluster["spec"]["dnsDomains"] = json!(["db.example.com"]);
    })
}

fn without_domains(cluster: &mut Value) {
    new_seeds(cluster);
    cluster["spec"].as_object_mut().unwrap().remove("dnsDomains");
}

#[test]
fn the_next_client_side_apply_changes_nothing() {
    let bench = Bench::applied(with_tasks_and_labels(), "");
    bench.ns.patch("ScyllaCluster", "c", json!({"spec": {"automaticOrphanedNodeCleanup": true}}));
    let desired = edited(&bench.with(without_domains), |cluster| racks(cluster)[0]["members"] = 4.into());
    bench.apply(&desired, "").exits(0).says("Argo CD manages this object, and its self-heal would undo these steps");
    let stored = bench.ns.get("ScyllaCluster", "c");
    assert_eq!(
        json!([stored["spec"]["dnsDomains"], stored["spec"]["automaticOrphanedNodeCleanup"]]),
        json!([null, true])
    );

    support::kubectl(&bench.ns.admin, "apply", &desired);
    let after = bench.ns.get("ScyllaCluster", "c");
    assert_eq!(
        [&after["metadata"]["annotations"], &after["spec"]],
        [&stored["metadata"]["annotations"], &stored["spec"]]
    );
    assert_eq!(bench.ns.history().steps(), ["add c-dc-a-3"]);
}

#[test]
fn the_next_server_side_apply_meets_no_conflict() {
    let flags = "--server-side --field-manager=deployer";
    let bench = Bench::applied(with_tasks_and_labels(), flags);
    let desired = bench.with(without_domains);
    bench.apply(&desired, "").exits(0);
    assert!(bench.ns.get("ScyllaCluster", "c")["spec"]["dnsDomains"].is_null());
    assert_eq!(bench.stops(), [""; 0]);
    support::kubectl(
        &bench.ns.admin,
        &format!("apply {flags}"),
        &edited(&desired, |cluster| cluster["spec"]["externalSeeds"] = json!(["10.0.0.3"])),
    );
}

#[test]
fn helms_bookkeeping_and_other_managers_metadata_stay() {
    let released = edited(&with_tasks_and_labels(), |cluster| {
        cluster["metadata"]["labels"] = json!({"app.kubernetes.io/managed-by": "Helm"});
        cluster["metadata"]["annotations"] = json!({"meta.helm.sh/release-name": "db"});
    });
    let bench = Bench::of(Namespace::shared(), released);
    Run::of(&mut bench.ns.admin.kubectl(["annotate", "scyllacluster", "c", "kubernetes.io/change-cause=audit"]))
        .exits(0);
    if bench.ns.release().minor() >= 12 {
        wait_until("the annotation to roll", || bench.stops().len() == 3);
        bench.ns.wait_rolled_out("c");
    }
    bench.apply(&edited(&testbed::cluster(&[("a", 3)]), new_seeds), "").exits(0);
    let stored = bench.ns.get("ScyllaCluster", "c");
    assert_eq!(
        stored["metadata"]["annotations"],
        json!({"meta.helm.sh/release-name": "db", "kubernetes.io/change-cause": "audit"})
    );
    assert_eq!(stored["metadata"]["labels"], json!({"app.kubernetes.io/managed-by": "Helm"}));
    assert!(stored["spec"]["dnsDomains"].is_null());
}

#[test]
fn a_saved_plan_outlives_a_status_update_but_no_edit_and_no_other_object() {
    let bench = Bench::new(&[("a", 3)]);
    let save = || support::run_with(&bench.user, "plan --no-probe --out saved.json", &bench.with(new_seeds)).exits(0);
    save();
    bench.ns.patch("ScyllaCluster", "c", json!({"spec": {"automaticOrphanedNodeCleanup": true}}));
    bench.go("--plan saved.json").exits(1).says("the plan is stale").says("spec.automaticOrphanedNodeCleanup");

    save();
    bench.ns.kubelet.fail_now("c-dc-a-0", testbed::Failure::NotReady);
    wait_until("the status to change", || {
        bench.ns.get("ScyllaCluster", "c")["status"]["racks"]["a"]["readyMembers"] == 2
    });
    bench.ns.kubelet.heal();
    bench.go("--plan saved.json").exits(0);
    assert_eq!(bench.ns.get("ScyllaCluster", "c")["spec"]["externalSeeds"], json!(["10.0.0.2"]));

    save();
    bench.ns.delete("ScyllaCluster", "c");
    bench.ns.create(&bench.with(new_seeds));
    bench.go("--plan saved.json").exits(1).says("made for another object");
}

#[test]
fn a_missing_permission_is_found_before_the_first_write() {
    let bench = Bench::new(&[("a", 3)]);
    let mut roles = documented_roles("apply.yaml");
    roles[0]["rules"].as_array_mut().unwrap().retain(|rule| rule["resources"] != json!(["leases"]));
    let user = bench.ns.user(&roles);
    support::run_with(&user, APPLY, &bench.with(new_seeds)).exits(1).says("create leases");
    assert!(!user.requests().iter().any(|request| request.is_write()));
}

#[test]
fn a_long_apply_outlives_its_first_token() {
    let bench = Bench::new(&[("a", 3)]);
    let successor = bench.ns.user(&documented_roles("apply.yaml"));
    let kubeconfig_of =
        |user: &User| serde_yaml::from_str::<Value>(&std::fs::read_to_string(&user.kubeconfig).unwrap()).unwrap();
    let version = "client.authentication.k8s.io/v1";
    let hand_out = |user: &User| {
        let token = &kubeconfig_of(user)["users"][0]["user"]["token"];
        bench.user.write_file("credential", &json!({"apiVersion": version, "status": {"token": token}}));
    };
    hand_out(&bench.user);
    let exec = json!({"apiVersion": version, "command": "cat", "args": ["credential"], "interactiveMode": "Never"});
    let with_plugin = edited(&kubeconfig_of(&bench.user), |config| config["users"][0]["user"] = json!({"exec": exec}));
    bench.user.write_file("with-plugin", &with_plugin);

    // The API server goes on trusting a token for ten seconds after its account is gone.
    let mut run = bench.start(&bench.with(more_memory), "--kubeconfig with-plugin --soak 6s");
    run.wait_for("soaking");
    hand_out(&successor);
    bench.ns.delete("ServiceAccount", bench.user.name.rsplit(':').next().unwrap());
    run.finish().exits(0);
    assert!(successor.requests().iter().any(|request| request.is_write()));
    bench.assert_settled();
}
