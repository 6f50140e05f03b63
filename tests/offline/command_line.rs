//! `plan` as a script or a tired person meets it: exit statuses, bad input and the layout.

use serde_json::{Value, json};
use testbed::cluster;

use crate::common::Run;
use crate::support::{edited, plan_texts, plugin, rack, run};

const FOUNDING: &str = "plan -f testdata/founding/desired.yaml --current testdata/founding/current.yaml";

fn status(edit: impl FnOnce(&mut Value), flags: &str) -> i32 {
    let current = cluster(&[("a", 3)]);
    plan_texts(&current.to_string(), &edited(&current, edit).to_string(), &format!("--via server-side {flags}")).code
}

#[test]
fn each_gate_level_refuses_what_it_names_and_errors() {
    let by_level = |edit: fn(&mut Value)| {
        ["never", "error", "warning", "restart", "change"].map(|level| status(edit, &format!("--fail-on {level}")))
    };
    assert_eq!(by_level(|_| {}), [0, 0, 0, 0, 0]);
    assert_eq!(by_level(|c| c["spec"]["dnsDomains"] = json!(["db.example.com"])), [0, 0, 0, 0, 3]);
    assert_eq!(by_level(|c| c["spec"]["forceRedeploymentReason"] = "now".into()), [0, 0, 0, 3, 3]);
    assert_eq!(by_level(|c| c["spec"]["externalSeeds"] = json!([])), [0, 0, 3, 3, 3]);
    assert_eq!(by_level(|c| rack(c, 0)["storage"]["capacity"] = "1Ti".into()), [0, 3, 3, 3, 3]);
}

#[test]
fn a_detailed_exit_status_tells_of_changes_that_pass() {
    assert_eq!(status(|_| {}, "--detailed-exitcode"), 0);
    assert_eq!(status(|c| rack(c, 0)["members"] = 4.into(), "--detailed-exitcode"), 2);
    assert_eq!(status(|c| rack(c, 0)["members"] = Value::Null, "--detailed-exitcode"), 3);
}

#[test]
fn an_allowed_finding_passes_and_is_still_shown() {
    run(&format!("{FOUNDING} --allow quorum-loss")).exits(0).says("quorum-loss");
    run(&format!("{FOUNDING} --allow redundant-rollout")).exits(3);
    run(&format!("{FOUNDING} --route safe --fail-on restart")).exits(0);
}

#[test]
fn a_usage_error_exits_with_1_and_not_as_a_change() {
    for flags in ["--nonsense", "--rf 0", "--rf dc=", "--operator-version 1.10", "--allow quorum", "--schema absent"] {
        assert_eq!(run(&format!("{FOUNDING} {flags}")).exits(1).stdout, "", "{flags}");
    }
}

#[test]
fn bad_input_is_told_with_its_file_line_and_cause() {
    let good = std::fs::read_to_string(crate::support::root().join("testdata/founding/current.yaml")).unwrap();
    for (old, new, told) in [
        ("version: 6.2.2", "version: 6.20", "desired.yaml:8: spec.version must be a string, but 6.20 is a number"),
        ("members: 2", "members: two", "desired.yaml:16: spec.datacenter.racks[a].members must be a whole number"),
        ("members: 2", "members: 99999999999", "desired.yaml:16"),
        ("members: 2", "members: 2000000", "the limits are"),
        ("cpu: 2", "cpu: 0.5", "desired.yaml:21"),
        ("    name: eu", "\tname: eu", "desired.yaml:13"),
        ("  datacenter:", "  datacentre:", "is datacentre meant to be datacenter?"),
        ("kind: ScyllaCluster", "kind: ScyllaDBDatacenter", "cannot be planned"),
        ("kind: ScyllaCluster", "kind: Scyllacluster", "did you mean ScyllaCluster?"),
        (&good, "", "no ScyllaCluster"),
        (&good, "{apiVersion: v1, kind: ConfigMap, metadata: {name: c}}", "no ScyllaCluster"),
    ] {
        let refused = plan_texts(&good, &good.replace(old, new), "--fail-on never -o json").exits(1).says(told);
        assert_eq!(refused.stdout, "");
    }
    plan_texts(&good, &good.replace("externalSeeds", "externalSeed"), "").exits(3).says("did you mean externalSeeds?");
}

#[test]
fn the_report_fits_80_columns_whatever_the_names() {
    let current = edited(&cluster(&[("us-east-1a-storage", 40), ("us-east-1b-storage", 2)]), |cluster| {
        cluster["metadata"] = json!({"name": "orders-production-primary-db", "namespace": "n".repeat(63)})
    });
    let desired = edited(&current, |cluster| {
        cluster["metadata"]["annotations"] = json!({format!("example.com/{}", "k".repeat(63)): "v".repeat(300)});
        rack(cluster, 1)["members"] = 3.into();
    });
    let report = plan_texts(&current.to_string(), &desired.to_string(), "--rf 2").exits(3).stdout;
    assert_eq!(report.lines().find(|line| line.chars().count() > 80), None);
    assert!(report.lines().count() < 100, "long runs are folded:\n{report}");
}

#[test]
fn colour_is_for_terminals_that_want_it() {
    let is_coloured = |variables: &[(&str, &str)]| {
        Run::of(plugin(&format!("{FOUNDING} --diff")).envs(variables.iter().copied())).stdout.contains('\x1b')
    };
    assert!(!is_coloured(&[]));
    assert!(is_coloured(&[("CLICOLOR_FORCE", "1")]));
    assert!(!is_coloured(&[("CLICOLOR_FORCE", "1"), ("NO_COLOR", "1")]));
}
