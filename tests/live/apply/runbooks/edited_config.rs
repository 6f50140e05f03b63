//! No node starts with settings that no plan has compared with those that the others run on.

use testbed::Json;

use super::config::{APPLY_CONFIG, NEW, OLD, assert_settings, config_map, tuned, with_settings};
use super::*;

const SETTINGS: &str = "scylla.yaml";
const SNITCH: &str = "cassandra-rackdc.properties";
const APPLY_SPEC: &str = "apply --safe -f desired.yaml";

fn edit(site: &Site, file: &str, text: &str) {
    site.ns.patch("ConfigMap", "tuned", json!({"data": {file: text}}));
}

fn edit_settings(site: &Site, settings: &str) {
    edit(site, SETTINGS, settings);
}

/// Runs the command, and does something while this pod is the first to stop.
fn disturbed(site: &Site, command: &str, pod: &str, meanwhile: impl FnOnce()) -> Run {
    site.ns.kubelet.hold_stops(true);
    let mut run = site.begin(command);
    run.wait_for(&format!(": restart {pod}"));
    meanwhile();
    site.ns.kubelet.hold_stops(false);
    run.finish()
}

fn edited_under(site: &Site, command: &str, pod: &str, settings: &str) -> Run {
    disturbed(site, command, pod, || edit_settings(site, settings))
}

#[test]
fn a_config_map_that_is_put_back_is_not_written_again_unasked() {
    let site = tuned();
    edited_under(&site, APPLY_CONFIG, A, OLD).exits(4).says("has changed ConfigMap tuned since this run wrote it");
    assert_settings(&site, OLD);
    assert_eq!(site.stops(), [A]);
    site.run("apply --safe --resume c --max-steps 1").exits(4).says("This restarts 2 pods");
    assert_eq!(site.stops(), [A, A]);

    edited_under(&site, "apply --safe --abort c", A, NEW)
        .exits(4)
        .says("has changed ConfigMap tuned since this run wrote it");
    site.abort().exits(0);
    site.assert_settled();
    assert_settings(&site, OLD);
    assert_eq!(site.stops(), [A; 4]);
    assert!(site.user.requests().iter().all(|request| request.user_agent.starts_with("kubectl-scylla/")));
}

#[test]
fn a_change_of_the_spec_pauses_too_for_settings_that_no_plan_has_seen() {
    let site = tuned();
    site.user.write_file("desired.yaml", &site.with(more_memory));
    edited_under(&site, APPLY_SPEC, A, "a: [1").exits(4).says("plan-overtaken");
    site.resume().exits(3).says("no valid YAML");
    assert_eq!(site.stops(), [A]);
    edit_settings(&site, OLD);
    site.resume().exits(0);
    assert_eq!(site.stops(), [A, B, C]);
}

#[test]
fn the_resume_and_the_abort_of_such_a_change_pause_for_them_too() {
    let site = tuned();
    site.user.write_file("desired.yaml", &site.with(more_memory));
    site.run("apply --safe -f desired.yaml --max-steps 0").exits(4);
    edited_under(&site, "apply --safe --resume c", A, "a: [1").exits(4).says("plan-overtaken");
    assert_eq!(site.stops(), [A]);
    edit_settings(&site, OLD);
    site.run("apply --safe --resume c --max-steps 1").exits(4);
    edited_under(&site, "apply --safe --abort c", A, "a: [1").exits(4).says("plan-overtaken");
    assert_eq!(site.stops(), [A, B, A]);
}

#[test]
fn a_snitch_file_that_stays_as_it_is_is_no_change_to_a_resume_or_an_abort() {
    let site = with_settings(TWO_RACKS, "storage_port: 7100\n");
    let snitch = json!({"data": {SNITCH: "dc_suffix=_x\n"}});
    site.ns.patch("ConfigMap", "tuned", snitch);
    site.run("restart c --max-steps 1").exits(4);
    site.run("apply --safe --resume c --dry-run").exits(0);
    site.abort().exits(0);

    let same_snitch = |map: &mut Value| map["data"][SNITCH] = "dc_suffix=_x\n".into();
    site.user.write_file("config.yaml", &edited(&config_map("storage_port: 7200\n"), same_snitch));
    site.run(&format!("{APPLY_CONFIG} --max-steps 1 --allow scylla-option-splits")).exits(4);
    let abort = site.run("apply --safe --abort c --dry-run").exits(0);
    assert!(!abort.stdout.contains("scylla-option-"), "{}", abort.stdout);
}

#[test]
fn a_resume_compares_new_settings_with_all_that_nodes_run_on() {
    let [first, second] = [7100, 7200].map(|port| format!("storage_port: {port}\n"));
    let site = with_settings(THREE_RACKS, &first);
    let given = |settings: &str, command: &str| {
        site.user.write_file("config.yaml", &config_map(settings));
        site.run(command)
    };
    let redirect = "apply --safe --resume c -f desired.yaml -f config.yaml --dry-run";
    given(&format!("{first}{OLD}"), &format!("{APPLY_CONFIG} --max-steps 1")).exits(4);
    given(&format!("{first}{NEW}"), redirect).exits(0);
    edit_settings(&site, &second);
    // Some nodes run on the first, and any that starts now on the second.
    given(&second, redirect).exits(3).says("scylla-option-splits");
    given(&format!("{first}{NEW}"), redirect).exits(3).says("scylla-option-splits");
    site.abort().exits(0).says("Someone else has changed ConfigMap tuned since");
    assert_settings(&site, &first);

    edited_under(&site, "restart c", A, &second).exits(4).says("plan-overtaken");
    site.resume().exits(3).says("scylla-option-splits");
    edit_settings(&site, &first);
    site.resume().exits(0);
}

#[test]
fn the_file_that_a_run_does_not_write_is_watched_too_and_its_resume_judges_the_edit() {
    let site = tuned();
    disturbed(&site, APPLY_CONFIG, A, || edit(&site, SNITCH, "dc_suffix=_x")).exits(4).says("plan-overtaken");
    site.resume().exits(3).says("node-identity");
    assert_eq!(site.stops(), [A]);
    edit(&site, SNITCH, "# dc_suffix=_x");
    site.resume().exits(0);
}

#[test]
fn no_node_is_added_on_an_edit() {
    let ns = Namespace::shared();
    ns.create(&config_map(OLD));
    let cluster = edited(&testbed::cluster(&[("a", 3)]), |cluster| racks(cluster)[0]["scyllaConfig"] = "tuned".into());
    let site = Site::of(ns, cluster, &["apply"]);
    site.user.write_file("desired.yaml", &site.with(|cluster| racks(cluster)[0]["members"] = 5.into()));
    site.ns.kubelet.hold_joins(true);
    let mut run = site.begin(APPLY_SPEC);
    run.wait_for(": add c-dc-a-3");
    edit_settings(&site, "a: [1");
    site.ns.kubelet.hold_joins(false);
    run.finish().exits(4).says("plan-overtaken");
    assert_eq!(site.ns.find("Pod", "c-dc-a-4"), None);
}

#[test]
fn an_edit_that_is_wrong_only_beside_the_running_nodes_stops_a_resume_and_an_abort() {
    let [first, second] = [7100, 7200].map(|port| format!("storage_port: {port}\n"));
    let site = with_settings(THREE_RACKS, &first);
    site.user.write_file("desired.yaml", &site.with(more_memory));
    edited_under(&site, APPLY_SPEC, A, &second).exits(4).says("plan-overtaken");
    site.resume().exits(3).says("scylla-option-splits");
    site.abort().exits(3).says("scylla-option-splits");

    // Every node that reads it has started anew.
    edit_settings(&site, &first);
    site.run("apply --safe --resume c --max-steps 1").exits(4);
    edit_settings(&site, &second);
    site.abort().exits(3).says("scylla-option-splits");
    assert_eq!(site.stops(), [A, B]);
}

#[test]
fn an_abort_that_starts_no_node_is_not_held_up_by_an_edit() {
    let site = with_settings(THREE_RACKS, "storage_port: 7100");
    site.run("restart c --max-steps 1").exits(4);
    edit_settings(&site, "storage_port: 7200");
    site.abort().exits(0);
    assert_eq!(site.stops(), [A]);
}

#[test]
fn an_abort_reads_the_config_map_that_it_goes_back_to() {
    let site = with_settings(TWO_RACKS, OLD);
    site.ns.create(&edited(&config_map(NEW), |map| map["metadata"]["name"] = "retuned".into()));
    let renamed =
        site.with(|cluster| racks(cluster).iter_mut().for_each(|rack| rack["scyllaConfig"] = "retuned".into()));
    site.user.write_file("desired.yaml", &renamed);
    site.run(&format!("{APPLY_SPEC} --max-steps 1")).exits(4);
    let dry_run = site.run("apply --safe --abort c --dry-run").exits(0);
    assert!(!dry_run.stdout.contains("on default settings"), "{}", dry_run.stdout);
    edit_settings(&site, "a: [1");
    site.abort().exits(3).says("no valid YAML");
}

/// Three racks with one ConfigMap, of a release that has the mode `transitional`.
fn unencrypted() -> Site {
    let ns = Namespace::on_shared_hosts();
    ns.create(&config_map(&encryption("none")));
    let cluster = edited(&testbed::hosted_cluster(THREE_RACKS, Storage::Local), |cluster| {
        cluster["spec"]["version"] = "2025.1.5".into();
        racks(cluster).iter_mut().for_each(|rack| rack["scyllaConfig"] = "tuned".into());
    });
    let site = Site::of(ns, cluster, &["apply", "restart"]);
    site.user.write_file("desired.yaml", &site.with(more_memory));
    site
}

fn encryption(mode: &str) -> String {
    format!("server_encryption_options: {{internode_encryption: {mode}, certificate: /c, keyfile: /k}}\n")
}

fn start_anew(site: &Site, pod: &str) {
    let old = site.ns.get("Pod", pod).uid().to_owned();
    site.ns.delete("Pod", pod);
    wait_until("a new pod", || site.ns.find("Pod", pod).is_some_and(|pod| pod.uid() != old));
    site.ns.wait_ready(pod, true);
}

fn turn_to(site: &Site, settings: &str, command: &str) -> Run {
    site.user.write_file("config.yaml", &config_map(settings));
    site.run(command)
}

#[test]
fn each_node_counts_with_the_settings_of_its_own_last_start() {
    let site = unencrypted();
    let redirect = "apply --safe --resume c -f desired.yaml -f config.yaml";
    turn_to(&site, &encryption("transitional"), &format!("{APPLY_CONFIG} --max-steps 2")).exits(4);
    turn_to(&site, &encryption("all"), &format!("{redirect} --dry-run")).exits(3).says("scylla-option-splits");

    // It returns on its old template, and with the new file.
    start_anew(&site, C);
    turn_to(&site, &encryption("all"), &format!("{redirect} --max-steps 2")).exits(4);
    site.ns.kubelet.fail_now(C, Failure::NotReady);
    site.ns.wait_ready(C, false);
    site.run("apply --safe --abort c --dry-run").exits(3).says("scylla-option-splits");
    site.run("apply --safe --resume c --dry-run").exits(0);
    site.ns.kubelet.recover(C);
    site.ns.wait_ready(C, true);

    // One node still runs on `all` after this.
    turn_to(&site, &format!("{}{NEW}", encryption("transitional")), &format!("{redirect} --max-steps 1")).exits(4);
    turn_to(&site, &encryption("none"), &format!("{redirect} --dry-run")).exits(3).says("scylla-option-splits");
}

#[test]
fn a_replace_under_a_paused_apply_is_judged_by_what_that_knows() {
    let site = with_settings(THREE_RACKS, OLD);
    let user = site.ns.user(&documented_roles("replace.yaml"));
    site.user.write_file("desired.yaml", &site.with(more_memory));
    site.run(&format!("{APPLY_SPEC} --max-steps 1")).exits(4);
    edit(&site, SNITCH, "dc_suffix=_x");
    site.ns.lose_disk(B);
    let replace = || support::run(&user, &unattended(&format!("replace c {B} --dry-run")));
    replace().exits(3).says("node-identity").says("--allow node-identity");
    edit(&site, SNITCH, "");
    replace().exits(0);
}

#[test]
fn a_node_that_starts_in_a_pause_counts_with_what_was_stored_then() {
    let site = unencrypted();
    turn_to(&site, &encryption("transitional"), &format!("{APPLY_CONFIG} --max-steps 1")).exits(4);
    edit_settings(&site, &encryption("none"));
    start_anew(&site, A);
    site.run("apply --safe --resume c --max-steps 2").exits(4);
    assert_eq!(site.stops(), [A, A, B, C]);
    let redirect = "apply --safe --resume c -f desired.yaml -f config.yaml --dry-run";
    turn_to(&site, &encryption("all"), redirect).exits(3).says("scylla-option-splits");
}

#[test]
fn an_abort_keeps_the_volume_of_a_certificate_that_is_in_use() {
    let site = tuned();
    site.ns.create(&json!({"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "tls"}}));
    edit_settings(&site, "client_encryption_options: {enabled: true, certificate: /tls/c, keyfile: /tls/k}");
    let mounted = site.with(|cluster| {
        for rack in racks(cluster) {
            rack["volumes"] = json!([{"name": "tls", "secret": {"secretName": "tls"}}]);
            rack["volumeMounts"] = json!([{"name": "tls", "mountPath": "/tls"}]);
        }
    });
    site.user.write_file("desired.yaml", &mounted);
    site.run(&format!("{APPLY_SPEC} --max-steps 1")).exits(4);
    site.abort().exits(3).says("is no longer mounted");
}

#[test]
fn a_feature_is_enabled_when_every_node_has_it_from_its_own_racks_file() {
    const FEATURE: &str = "experimental_features: [alternator-streams]\n";
    // Rack `c` has a ConfigMap of its own.
    for (of_rack_c, exit) in [(OLD, 0), (FEATURE, 3)] {
        let ns = Namespace::on_shared_hosts();
        ns.create(&config_map(OLD));
        ns.create(&edited(&config_map(of_rack_c), |map| map["metadata"]["name"] = "scylla-config".into()));
        let mut cluster = testbed::hosted_cluster(THREE_RACKS, Storage::Local);
        racks(&mut cluster)[..2].iter_mut().for_each(|rack| rack["scyllaConfig"] = "tuned".into());
        let site = Site::of(ns, cluster, &["apply", "restart"]);
        site.user.write_file("desired.yaml", &site.with(more_memory));
        turn_to(&site, FEATURE, &format!("{APPLY_CONFIG} --max-steps 2")).exits(4);
        let abort = site.run("apply --safe --abort c --dry-run").exits(exit);
        assert_eq!(abort.stdout.contains("scylla-option-permanent"), exit == 3);
    }
}

#[test]
fn a_flag_for_a_feature_can_be_taken_back_before_any_node_has_it() {
    let site = tuned();
    let flag = "--experimental-features=alternator-streams";
    // Old operators restart nothing for a flag alone.
    let desired = edited(&site.with(more_memory), |cluster| cluster["spec"]["scyllaArgs"] = flag.into());
    site.user.write_file("desired.yaml", &desired);
    site.run(&format!("{APPLY_SPEC} --max-steps 0")).exits(4);
    assert_eq!(site.ns.get("ScyllaCluster", "c")["spec"]["scyllaArgs"], flag);
    site.abort().exits(0);
    assert_eq!(site.stops(), NONE);
}
