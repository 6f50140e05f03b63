//! Whole changes, from the first write to a cluster that is rolled out.

use super::*;

fn seeds_of(bench: &Bench, pod: &str) -> String {
    scylla_container(&bench.ns.get("Pod", pod))["command"].to_string()
}

/// The steps that are announced, and those that the watcher sees, are the plan's.
#[track_caller]
fn follows_its_plan(bench: &Bench, desired: &Value, flags: &str) -> Vec<String> {
    let plan = support::plan(&bench.user, desired, &format!("--no-probe --route safe {flags}"));
    let run = bench.apply(desired, &format!("-o json {flags}")).exits(0);
    assert_eq!(announced(&run), plan.steps_of("safe", &["add", "restart", "decommission", "adopt"]));
    bench.assert_settled();
    assert_eq!(bench.ns.history().steps(), plan.steps("safe"));
    assert!(bench.ns.history().most_down <= 1);
    assert_eq!(support::plan(&bench.user, desired, "--no-probe")["changes"], json!([]));
    plan.steps("safe")
}

#[test]
fn the_founding_case_restarts_nothing() {
    let bench = Bench::applied(testbed::cluster(&[("a", 2)]), "");
    assert_eq!(follows_its_plan(&bench, &bench.with(new_seeds), "--rf 3"), [""; 0]);
    bench.ns.delete("Pod", "c-dc-a-0");
    wait_until("the pod to be back", || bench.ns.history().pods(What::Start) == ["c-dc-a-0"]);
    assert!(seeds_of(&bench, "c-dc-a-0").contains("--external-seeds=10.0.0.2"));
}

#[test]
fn the_founding_case_adds_its_third_node_with_the_new_seeds() {
    let bench = Bench::applied(testbed::cluster(&[("a", 2)]), "");
    let desired = edited(&bench.with(new_seeds), |cluster| racks(cluster)[0]["members"] = 3.into());
    assert_eq!(follows_its_plan(&bench, &desired, "--rf 3"), ["add c-dc-a-2"]);
    assert!(seeds_of(&bench, "c-dc-a-2").contains("--external-seeds=10.0.0.2"));
}

#[test]
fn three_racks_restart_one_node_at_a_time() {
    let bench = Bench::new(&[("a", 2), ("b", 1), ("c", 1)]);
    let steps = follows_its_plan(&bench, &bench.with(more_memory), "");
    assert_eq!(steps, ["restart c-dc-a-1", "restart c-dc-a-0", "restart c-dc-b-0", "restart c-dc-c-0"]);
    assert_eq!(bench.memories(), ["16Gi"; 4]);
}

#[test]
fn a_node_joins_on_the_new_template_before_the_others_restart() {
    let bench = Bench::new(&[("a", 1), ("b", 1)]);
    let desired = edited(&bench.with(more_memory), |cluster| racks(cluster)[1]["members"] = 2.into());
    assert_eq!(follows_its_plan(&bench, &desired, "--rf 3"), ["add c-dc-b-1", "restart c-dc-a-0", "restart c-dc-b-0"]);
    assert_eq!(bench.memories(), ["16Gi"; 3]);
}

#[test]
fn restarts_come_before_a_decommission() {
    let bench = Bench::new(&[("a", 2), ("b", 2)]);
    let desired = edited(&bench.with(more_memory), |cluster| racks(cluster)[0]["members"] = 1.into());
    assert_eq!(follows_its_plan(&bench, &desired, "").last().unwrap(), "decommission c-dc-a-1");
}

#[test]
fn a_rack_is_emptied_and_its_claims_are_gone_before_it_is_removed() {
    let bench = Bench::new(&[("a", 3), ("b", 1)]);
    bench.ns.patch("PersistentVolumeClaim", "data-c-dc-b-0", json!({"metadata": {"finalizers": ["example.com/keep"]}}));
    let mut run = bench.start(&bench.with(|cluster| drop(racks(cluster).pop())), "");
    run.wait_for("has yet to remove pvc/data-c-dc-b-0");
    assert_eq!(items(&bench.ns.get("ScyllaCluster", "c")["spec"]["datacenter"]["racks"]).len(), 2);
    bench.ns.patch("PersistentVolumeClaim", "data-c-dc-b-0", json!({"metadata": {"finalizers": null}}));
    run.finish().exits(0);
    bench.assert_settled();
    assert_eq!(bench.ns.names("StatefulSet"), ["c-dc-a"]);
    assert_eq!(bench.ns.history().steps(), ["decommission c-dc-b-0"]);
}

#[test]
fn a_renamed_rack_moves_to_new_storage_with_no_restart() {
    let bench = Bench::new(TWO_RACKS);
    let desired = bench.with(|cluster| {
        (racks(cluster)[1]["name"], racks(cluster)[1]["storage"]["capacity"]) = ("z".into(), "200Gi".into())
    });
    if bench.ns.release().version == "1.11.0" {
        bench.apply(&desired, "").exits(3).says("immutable selector");
    } else {
        assert_eq!(follows_its_plan(&bench, &desired, ""), ["add c-dc-z-0", "decommission c-dc-b-0"]);
    }
}

#[test]
fn every_input_of_a_pod_is_delivered_as_predicted() {
    let bench = Bench::new(&[("a", 3)]);
    let is_real = bench.ns.release().is_real;
    let secret = json!({"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "agent"}, "stringData": {"scylla-manager-agent.yaml": "{}"}});
    support::kubectl(&bench.ns.admin, "create", &secret);
    support::kubectl(
        &bench.ns.admin,
        "create",
        &json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "one"}}),
    );
    let desired = bench.with(|cluster| {
        let spec = &mut cluster["spec"];
        (spec["version"], spec["agentVersion"], spec["forceRedeploymentReason"]) =
            ("6.2.3".into(), "3.4.1".into(), "test".into());
        (spec["scyllaArgs"], spec["sysctls"]) = ("--abort-on-ebadf  1".into(), json!(["fs.aio-max-nr=30000000"]));
        spec["network"] = json!({"hostNetworking": true, "dnsPolicy": "ClusterFirst"});
        let rack = &mut racks(cluster)[0];
        rack["placement"] = json!({"tolerations": [{"key": "dedicated", "operator": "Exists"}]});
        if is_real {
            // The stand-in does not play these.
            (rack["scyllaConfig"], rack["scyllaAgentConfig"]) = ("tuned".into(), "agent".into());
            rack["resources"]["limits"]["memory"] = "16384Mi".into();
            rack["volumes"] =
                json!([{"name": "one", "configMap": {"name": "one"}}, {"name": "two", "hostPath": {"path": "/two"}}]);
            rack["volumeMounts"] = json!([{"name": "one", "mountPath": "/one", "readOnly": false}]);
            rack["agentVolumeMounts"] = json!([{"name": "two", "mountPath": "/two"}]);
            cluster["spec"]["imagePullSecrets"] = json!([{"name": "registry"}]);
        }
        cluster["spec"]["alternator"] = json!({"port": 8000, "writeIsolation": "always"});
    });
    assert_eq!(follows_its_plan(&bench, &desired, "").len(), 3);
}

#[test]
fn inherited_metadata_restarts_unless_it_is_bookkeeping_or_vouched_for() {
    let bench = Bench::new(&[("a", 3)]);
    let inherits = bench.ns.release().minor() >= 12;
    let charted =
        bench.with(|cluster| cluster["metadata"]["labels"] = json!({"helm.sh/chart": "db-1.0.1", "team": "data"}));
    assert_eq!(follows_its_plan(&bench, &charted, "--adopt-metadata team"), [""; 0]);
    assert_eq!(bench.ns.get("Pod", "c-dc-a-0")["metadata"]["labels"]["team"] == "data", inherits);
    let injected =
        edited(&charted, |cluster| cluster["metadata"]["annotations"] = json!({"sidecar.example.com/inject": "true"}));
    assert_eq!(follows_its_plan(&bench, &injected, "").len(), if inherits { 3 } else { 0 });
}

#[test]
fn an_upgrade_is_a_stage_of_its_own_that_the_operator_drives() {
    let bench = Bench::of(
        Namespace::shared(),
        edited(&testbed::cluster(TWO_RACKS), |cluster| cluster["spec"]["version"] = "6.1.4".into()),
    );
    if bench.ns.release().is_real {
        return skip("the upgrade hooks of a real operator need a real ScyllaDB");
    }
    let desired = edited(&bench.with(new_seeds), |cluster| {
        (cluster["spec"]["version"], racks(cluster)[1]["members"]) = ("6.2.2".into(), 2.into())
    });
    bench.apply(&desired, "").exits(0).says("cannot be paused");
    bench.assert_settled();
    assert_eq!(
        bench.ns.history().steps(),
        ["restart c-dc-a-1", "restart c-dc-a-0", "restart c-dc-b-0", "add c-dc-b-1"]
    );
}

#[test]
fn a_new_cluster_is_created_node_by_node() {
    let ns = Namespace::shared();
    let bench = Bench { user: ns.user(&documented_roles("apply.yaml")), ns, cluster: testbed::cluster(TWO_RACKS) };
    assert_eq!(follows_its_plan(&bench, &bench.cluster, ""), ["add c-dc-a-0", "add c-dc-a-1", "add c-dc-b-0"]);
}

#[test]
fn a_topology_that_can_never_pass_is_refused_until_that_is_allowed() {
    let bench = Bench::new(&[("a", 1)]);
    bench.apply(&bench.with(more_memory), "").exits(3).says("--allow quorum-loss");
    assert!(!bench.user.requests().iter().any(|request| request.is_write()));
    assert_eq!(follows_its_plan(&bench, &bench.with(more_memory), "--allow quorum-loss"), ["restart c-dc-a-0"]);
}

#[test]
fn a_hold_keeps_a_plain_apply_from_the_pods_until_it_is_stepped() {
    let bench = Bench::applied(testbed::cluster(TWO_RACKS), "");
    support::run(&bench.user, "hold c").exits(0).says("is held");
    let desired =
        edited(&bench.with(new_seeds), |cluster| racks(cluster)[1]["resources"]["limits"]["memory"] = "16Gi".into());
    support::kubectl(&bench.ns.admin, "apply", &desired);
    support::run(&bench.user, "status c --no-probe").exits(0).says("HELD by").says("(a change is pending)");
    assert!(support::plan(&bench.user, &desired, "--no-probe").alarms().contains(&"error rack-held".into()));
    assert_eq!(bench.stops(), [""; 0]);

    assert_eq!(announced(&bench.go("c -o json").exits(0)), ["adopt c-dc-a-1", "adopt c-dc-a-0", "restart c-dc-b-0"]);
    bench.assert_settled();
    assert_eq!(bench.stops(), ["c-dc-b-0"]);
    support::run(&bench.user, "status --no-probe").exits(0).says("Restart: yes").says("Drain: yes");
}

#[test]
fn cleanup_jobs_are_waited_for() {
    let bench = Bench::new(TWO_RACKS);
    bench.ns.sidecar.change_ring_on_scaling();
    bench.ns.kubelet.hold_jobs(true);
    let mut run = bench.start(&bench.with(|cluster| racks(cluster)[1]["members"] = 2.into()), "");
    run.wait_for("cleanup is running in job/cleanup-c-dc-");
    bench.ns.kubelet.hold_jobs(false);
    run.finish().exits(0);
    bench.assert_settled();
}

#[test]
fn a_cluster_with_a_short_tag_can_be_scaled() {
    let ns = Namespace::shared();
    if ns.release().minor() < 14 {
        return skip("this operator passes over such a cluster");
    }
    let cluster = edited(&testbed::cluster(&[("a", 1)]), |cluster| cluster["spec"]["version"] = "6.2".into());
    ns.create(&cluster);
    ns.wait_ready("c-dc-a-0", true);
    let bench = Bench { user: ns.user(&documented_roles("apply.yaml")), ns, cluster };
    bench.apply(&bench.with(|cluster| racks(cluster)[0]["members"] = 2.into()), "--rf 1").exits(0);
    bench.ns.wait_ready("c-dc-a-1", true);
}
