//! The cases of `testdata/cases`, and the neighbours of those that have no file of tests to themselves.

use serde_json::{Value, json};

use super::database::keyspace;
use super::startup::config_map;
use super::{case, healthy, ids};
use crate::common::{Run, items, text};
use crate::support::{plan, plan_texts, plugin, read_json, root};

#[test]
fn each_case_gives_its_answer() {
    let folders = std::fs::read_dir(root().join("testdata/cases")).unwrap().map(|entry| entry.unwrap().path());
    let folders: Vec<_> = folders.filter(|folder| folder.join("case.json").exists()).collect();
    assert!(folders.len() >= 25);
    for folder in folders {
        let case = read_json(folder.join("case.json"));
        let mut command = plugin("plan --current current.yaml -f desired.yaml -o json");
        let run = Run::of(command.args(items(&case["flags"]).iter().map(text)).current_dir(&folder));
        for (key, expected) in case["expect"].as_object().unwrap() {
            assert!(
                holds(key, expected, &run),
                "{}: not {key} {expected}\n{}{}",
                folder.display(),
                run.stdout,
                run.stderr
            );
        }
    }
}

fn holds(key: &str, expected: &Value, run: &Run) -> bool {
    if key == "fails" {
        return [1, 3].contains(&run.code);
    }
    let plans = run.plans();
    let findings = || plans.iter().flat_map(|plan| items(&plan["findings"]));
    let rank = |severity: &Value| ["info", "warning", "error"].iter().position(|known| severity == known);
    let worst = findings().filter_map(|finding| rank(&finding["severity"])).max().or(Some(0));
    let mut steps = plans.iter().flat_map(|plan| items(&plan[text(&plan["route"])]["steps"]));
    match key {
        "atLeast" => worst >= rank(expected),
        "atMost" => worst <= rank(expected),
        "mentions" => findings().any(|it| it["severity"] != "info" && it.to_string().contains(text(expected))),
        "neverSays" => !run.stdout.contains(text(expected)),
        "noStep" => steps.all(|step| step["action"] != *expected),
        _ => panic!("no such expectation: {key}"),
    }
}

#[test]
fn pinning_is_lost_with_the_qos_class_or_the_whole_cpus() {
    let lost = case("guaranteed-qos-lost");
    lost.raises("", ["warning cpu-pinning-lost"]);
    let guaranteed = lost.unchanged();
    guaranteed.desired("memory: 16Gi", "memory: 32Gi").is_harmless("");
    guaranteed
        .desired("cpu: '4'", "cpu: 3500m")
        .raises("", ["warning cpu-pinning-lost"])
        .finds("cpu-pinning-lost", "whole");
    // The agent's default resources have no limits, so these pods never had it.
    healthy().desired("cpu: 2", "cpu: 1500m").is_harmless("");
}

#[test]
fn a_cure_is_undelivered_only_where_nothing_shows_the_pods() {
    let cure = case("cure-for-crash-loop-memory");
    cure.raises("", ["warning cure-not-delivered"]);
    cure.current("2Gi", "3Gi").both("  datacenter:\n", "  developerMode: true\n  datacenter:\n").is_harmless("");
    let flag = healthy().current("  datacenter:\n", "  scyllaArgs: --no-such-flag=1\n  datacenter:\n");
    flag.raises("", ["warning cure-not-delivered"]).finds("cure-not-delivered", "--repair orders-eu-a-0");
    // There each start of the container reads the spec anew.
    flag.is_harmless("--operator-version 1.14");
    let ready = "status: {racks: {a: {members: 3, readyMembers: 3, updatedMembers: 3}}}\nspec:";
    flag.current("spec:", ready).is_harmless("");
}

#[test]
fn a_crash_shows_as_a_running_container_with_restarts() {
    let export = std::fs::read_to_string(root().join("testdata/exports/steady.yaml")).unwrap();
    let with_restarts = |restarts: u32, started: bool| {
        let mut export: Value = serde_yaml::from_str(&export).unwrap();
        let mut objects = export["items"].as_array_mut().unwrap().iter_mut();
        let pod = objects.find(|object| object["kind"] == "Pod" && object["metadata"]["name"] == "c-dc-a-0").unwrap();
        let running = json!({"running": {}});
        let status =
            json!({"name": "scylla", "ready": false, "started": started, "restartCount": restarts, "state": running});
        pod["status"]["containerStatuses"] = json!([status]);
        pod["status"]["conditions"] = json!([{"type": "Ready", "status": "False"}]);
        let mut cured = testbed::cluster(&[("a", 2), ("b", 1)]);
        cured["spec"]["scyllaArgs"] = "--abort-on-ebadf=1".into();
        plan(&export, &cured, "--route safe")
    };
    let is_repaired = |restarts, started| with_restarts(restarts, started)["safe"].to_string().contains("a repair");
    with_restarts(1, false).finds("unready-pod", "restarted 1 time, which is how a crash of ScyllaDB shows");
    assert!(is_repaired(3, false));
    // A host may have rebooted, and one that has passed its startup probe may be serving.
    assert!(!is_repaired(1, false) && !is_repaired(3, true));
}

#[test]
fn the_hooks_of_1_11_0_alone_need_a_cluster_ip() {
    let upgrade = case("podip-upgrade-on-1.11.0");
    upgrade.raises("--operator-version 1.11.0", ["error rollout-stuck"]);
    upgrade.is_harmless("--operator-version 1.11.1");
    upgrade.desired("5.4.0", "5.2.12").is_harmless("--operator-version 1.11.0");
}

#[test]
fn a_second_datacenter_may_have_the_name_of_the_first() {
    let same = case("second-dc-other-name").desired("name: shop-us", "name: shop");
    let plans = plan_texts(&same.current, &same.desired, "--multi-dc -o json").plans();
    assert!(plans.iter().all(|plan| !ids(plan).contains(&"datacenter-mismatch")));
}

#[test]
fn only_some_utils_images_lack_what_tuning_needs() {
    let image = |image| case("utils-image-without-ps").desired("scylladb/scylla:2025.2.0", image);
    image("scylladb/scylla:2025.2.1").is_harmless("");
    image("mirror/db:2025.3.1").is_harmless("");
    image("library/busybox:1.36").raises("", ["warning utils-image-unfit"]);
    image("scylladb/scylla:2025.2.0@sha256:00").raises("", ["warning utils-image-unfit"]);
}

#[test]
fn a_short_tag_stands_only_in_the_way_of_a_new_template() {
    let scaling = case("scale-with-old-short-tag");
    let plan = scaling.is_harmless("");
    assert_eq!((plan.steps("direct").len(), text(&plan["direct"]["outcome"])), (1, "stuck"));
    plan.finds("rollout-stuck", "This change updates no pod");
    scaling.restarting().raises("", ["error rollout-stuck"]);
    // These pass over the whole cluster.
    assert_eq!(scaling.plan("--operator-version 1.13").alarms(), ["error rollout-stuck"]);
}

#[test]
fn audit_is_the_users_unless_scylladb_writes_its_log_there() {
    let restart = healthy()
        .restarting()
        .with_schema(Some(&(keyspace("shop", "'eu': 3", true) + &keyspace("audit", "'eu': 1", false))));
    assert_eq!(restart.plan("").alarms(), ["error quorum-loss"]);
    restart.beside(&config_map("scylla.yaml", "audit: table")).is_harmless("");
    let by_default = restart.both("2025.1.5", "2026.1.3");
    assert!(by_default.is_harmless("").assumes("audit log"));
    let policy = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&policy, "version: 1\nkeyspaces: {audit: {consistency: ONE}}").unwrap();
    assert_eq!(by_default.plan(&format!("--policy {}", policy.path().display())).alarms(), ["error quorum-loss"]);
}

#[test]
fn system_auth_counts_only_while_logins_may_read_it() {
    let auth = "CREATE KEYSPACE system_auth WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1};";
    let restart = healthy().restarting().with_schema(Some(&(keyspace("shop", "'eu': 3", false) + auth)));
    assert!(restart.is_harmless("").assumes("keeps roles in Raft"));
    let old = restart.both("2025.1.5", "5.4.9");
    assert_eq!(old.plan("").alarms(), ["error quorum-loss"]);
    let with = |settings| old.beside(&config_map("scylla.yaml", settings)).plan("").alarms();
    assert_eq!(with("authenticator: PasswordAuthenticator"), ["error quorum-loss"]);
    assert_eq!(with("auto_snapshot: true"), [""; 0]);
}
