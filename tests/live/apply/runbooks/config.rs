//! `apply --safe --restart-for-config`.

use super::*;

pub(super) const APPLY_CONFIG: &str = "apply --safe -f desired.yaml -f config.yaml --restart-for-config";
pub(super) const OLD: &str = "compaction_throughput_mb_per_sec: 10\n";
pub(super) const NEW: &str = "compaction_throughput_mb_per_sec: 20\n";

fn config_map(settings: &str) -> Value {
    json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "tuned"}, "data": {"scylla.yaml": settings}})
}

/// Racks `a` and `b` refer to the ConfigMap, and the user's files have new settings for it.
pub(super) fn tuned() -> Site {
    let ns = Namespace::on_shared_hosts();
    ns.create(&edited(&config_map(OLD), |map| map["data"]["notes"] = "another's".into()));
    let mut cluster = testbed::hosted_cluster(THREE_RACKS, Storage::Local);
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
    site.run(APPLY_CONFIG).exits(3).says("ConfigMap tuned is immutable");
    assert!(!site.has_journal());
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
