//! `apply --safe --restart-for-config`.

use super::*;

pub(super) const APPLY_CONFIG: &str = "apply --safe -f desired.yaml -f config.yaml --restart-for-config";
pub(super) const OLD: &str = "compaction_throughput_mb_per_sec: 10\n";
pub(super) const NEW: &str = "compaction_throughput_mb_per_sec: 20\n";

pub(super) fn config_map(settings: &str) -> Value {
    json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "tuned"}, "data": {"scylla.yaml": settings}})
}

/// Racks `a` and `b` refer to the ConfigMap, and the user's files have new settings for it.
pub(super) fn tuned() -> Site {
    with_settings(THREE_RACKS, OLD)
}

/// The same for the first two of any racks.
pub(super) fn with_settings(layout: &[(&str, u32)], settings: &str) -> Site {
    let ns = Namespace::on_shared_hosts();
    ns.create(&edited(&config_map(settings), |map| map["data"]["notes"] = "another's".into()));
    let mut cluster = testbed::hosted_cluster(layout, Storage::Local);
    racks(&mut cluster)[..2].iter_mut().for_each(|rack| rack["scyllaConfig"] = "tuned".into());
    let site = Site::of(ns, cluster, &["apply", "restart"]);
    site.user.write_file("desired.yaml", &site.cluster);
    site.user.write_file("config.yaml", &config_map(NEW));
    site
}

#[track_caller]
pub(super) fn assert_settings(site: &Site, settings: &str) {
    assert_eq!(site.ns.get("ConfigMap", "tuned")["data"], json!({"scylla.yaml": settings, "notes": "another's"}));
}

#[test]
fn only_the_nodes_that_read_it_restart_and_once_with_any_other_change() {
    let site = tuned();
    let dry_run = site.run(&format!("{APPLY_CONFIG} --dry-run")).exits(0);
    let bigger = site.with(|cluster| racks(cluster)[1]["resources"]["limits"]["memory"] = "16Gi".into());
    site.user.write_file("desired.yaml", &bigger);
    site.run(APPLY_CONFIG).exits(0).says("compaction_throughput_mb_per_sec: (a value) -> (another value)");
    site.assert_settled();
    assert_settings(&site, NEW);
    assert_eq!(site.stops(), [B, A]);
    site.run(APPLY_CONFIG).exits(0).says("nothing to do");

    // A comment is written, and restarts nothing.
    let commented = format!("# why\n{NEW}");
    site.user.write_file("config.yaml", &config_map(&commented));
    site.run(APPLY_CONFIG).exits(0);
    site.user.write_file("config.yaml", &config_map("a: [1"));
    site.run(APPLY_CONFIG).exits(3).says("no valid YAML");
    assert_settings(&site, &commented);
    assert_eq!(site.stops(), [B, A]);
    assert_documented(&site, &dry_run, "restart.md", "settings");
}

#[track_caller]
fn abort_with_the_canary_down(site: &Site) {
    site.ns.kubelet.fail_pod(A, Failure::NotReady);
    let mut run = site.begin(APPLY_CONFIG);
    run.wait_for("c-dc-a-0 is not Ready");
    run.signal("INT");
    run.finish().exits(4);
    assert_settings(site, NEW);

    let mut run = site.begin("apply --safe --abort c");
    run.wait_for(": restart c-dc-a-0");
    site.ns.kubelet.heal();
    run.finish().exits(0);
    site.assert_settled();
    assert_settings(site, OLD);
    assert_eq!(site.stops(), [A, A]);
}

#[test]
fn an_abort_puts_the_old_contents_back_and_restarts_the_canary_that_is_down() {
    abort_with_the_canary_down(&tuned());
}

#[test]
fn an_abort_restarts_that_canary_also_if_the_pods_are_to_be_adopted() {
    let site = tuned();
    site.user.write_file("desired.yaml", &site.with(|cluster| cluster["spec"]["externalSeeds"] = json!(["10.0.0.2"])));
    abort_with_the_canary_down(&site);
}

#[test]
fn a_config_map_that_is_shared_or_immutable_is_said_to_be() {
    let site = tuned();
    site.ns.create(&site.with(|cluster| {
        cluster["metadata"]["name"] = "d".into();
        racks(cluster).iter_mut().for_each(|rack| rack["members"] = 0.into());
    }));
    let dry_run = || site.run(&format!("{APPLY_CONFIG} --dry-run"));
    wait_until("the plan to see it", || dry_run().stdout.contains("ScyllaCluster d reads ConfigMap tuned too"));
    site.run(&format!("{APPLY_CONFIG} --max-steps 1")).exits(4);
    site.resume().exits(0).says("ScyllaCluster d reads ConfigMap tuned too");

    site.ns.patch("ConfigMap", "tuned", json!({"immutable": true}));
    site.user.write_file("config.yaml", &config_map(OLD));
    let writes = || site.user.requests().iter().filter(|request| request.is_write()).count();
    let earlier = writes();
    site.run(APPLY_CONFIG).exits(3).says("ConfigMap tuned is immutable");
    assert_eq!(writes(), earlier);
}

#[test]
fn another_edit_of_the_config_map_is_not_written_over() {
    let site = tuned();
    site.ns.kubelet.hold_stops(true);
    let mut run = site.begin(APPLY_CONFIG);
    run.wait_for("c-dc-a-0 is terminating");
    site.ns.patch("ConfigMap", "tuned", json!({"data": {"scylla.yaml": "theirs: 1"}}));
    site.ns.kubelet.hold_stops(false);
    run.finish().exits(4).says("plan-overtaken");
    assert_settings(&site, "theirs: 1");
    assert_eq!(site.stops(), [A]);

    // With the files given again, they are what is wanted.
    site.run("apply --safe --resume c -f desired.yaml -f config.yaml").exits(0);
    site.assert_settled();
    assert_settings(&site, NEW);
    assert_eq!(site.stops(), [A, A, B]);
}

#[test]
fn an_abort_takes_back_a_feature_only_until_every_node_has_started_with_it() {
    let site = with_settings(TWO_RACKS, OLD);
    site.user
        .write_file("config.yaml", &config_map("enable_user_defined_functions: true\nexperimental_features: [udf]\n"));
    site.run(&format!("{APPLY_CONFIG} --max-steps 2")).exits(4);
    site.run("apply --safe --abort c --dry-run").exits(0).says("This restarts 2 pods");

    site.ns.kubelet.fail_pod(B, Failure::NotReady);
    let mut run = site.begin("apply --safe --resume c");
    run.wait_for("c-dc-b-0 is not Ready");
    run.signal("INT");
    run.finish().exits(4);
    // It may have joined the others, whether or not it is Ready.
    site.run("apply --safe --abort c --dry-run").exits(3).says("scylla-option-permanent");
    site.ns.kubelet.heal();
    site.ns.kubelet.recover(B);
    site.ns.wait_ready(B, true);
    site.abort().exits(3).says("scylla-option-permanent");
    site.resume().exits(0);
    assert_eq!(site.stops().len(), 3);
}

#[test]
fn an_abort_writes_the_old_settings_although_the_canary_keeps_another_pod_missing() {
    let site = with_settings(TWO_RACKS, OLD);
    site.ns.kubelet.fail_pod(A, Failure::NotReady);
    let mut run = site.begin(APPLY_CONFIG);
    run.wait_for("c-dc-a-0 is not Ready");
    run.signal("INT");
    run.finish().exits(4);
    site.ns.force_delete("c-dc-a-1");

    let mut run = site.begin("apply --safe --abort c");
    run.wait_for("waiting: c-dc-a-1 gets no pod until c-dc-a-0 is Ready");
    assert_settings(&site, OLD);
    site.ns.kubelet.heal();
    site.ns.delete("Pod", A);
    run.finish().exits(0);
    site.assert_settled();
}

#[test]
fn an_abort_keeps_the_keys_of_others_and_restarts_what_has_restarted_within_its_pod() {
    let site = tuned();
    site.ns.delete("ConfigMap", "tuned");
    site.run(&format!("{APPLY_CONFIG} --max-steps 1")).exits(4);
    site.run("apply --safe --abort c --dry-run").exits(0).says("by deleting it");
    site.ns.patch("ConfigMap", "tuned", json!({"data": {"notes": "another's"}}));
    site.run("apply --safe --abort c --dry-run").exits(0).says("This restarts 1 pod");
    site.ns.kubelet.fail_now(B, Failure::CrashLoop);
    site.ns.wait_ready(B, false);
    let mut run = site.begin("apply --safe --abort c");
    run.wait_for(": restart c-dc-b-0");
    site.ns.kubelet.heal();
    run.finish().exits(0);
    assert_eq!(site.ns.get("ConfigMap", "tuned")["data"], json!({"notes": "another's"}));
    assert_eq!(site.stops(), [A, B, A]);
}
