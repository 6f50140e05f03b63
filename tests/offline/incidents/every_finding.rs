//! Every finding that `explain` lists is seen raised. A new one fails here until it has a case.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::database::{keyspace, site};
use super::datacenters::{SIMPLE, adding, emptying, us};
use super::{Scenario, arbiters, case, healthy, ids, incident, next_operator, seeds, storage};
use crate::common::{Plan, items};
use crate::project::{Project, cluster};
use crate::support::{edited, plan, plan_texts, root, run};

/// What takes an API server to raise, with the file and name of the live test that asserts it.
const LIVE: [(&str, &str, &str); 10] = [
    ("disk-space", "usage.rs", "a_decommission_that_would_fill_the_other_nodes_is_a_warning"),
    ("maintenance-task", "usage.rs", "a_repair_that_runs_and_a_backup_that_is_due_are_told"),
    ("gate-shut", "apply/runbooks/replace.rs", "nothing_is_deleted_beside_a_node_that_is_down_or_of_a_last_replica"),
    ("last-replica", "apply/runbooks/replace.rs", "nothing_is_deleted_beside_a_node_that_is_down_or_of_a_last_replica"),
    ("claim-finalizer", "apply/runbooks/replace.rs", "a_claim_that_would_not_go_or_not_come_again_is_told_beforehand"),
    ("healthy-node", "apply/runbooks/replace.rs", "a_healthy_node_goes_only_when_that_is_typed_or_asked_for"),
    ("plan-overtaken", "apply/runbooks/config.rs", "another_edit_of_the_config_map_is_not_written_over"),
    ("tied-to-host", "apply/runbooks/drain.rs", "a_local_volume_is_refused_unless_its_host_returns_or_goes"),
    ("evidence-missing", "apply/evidence/reads.rs", "a_list_that_fails_in_any_way_is_a_warning"),
    ("unexpected-template", "apply/traps.rs", "a_template_that_was_not_predicted_stops_the_run_under_the_hold"),
];

fn testdata(path: &str) -> String {
    std::fs::read_to_string(root().join("testdata").join(path)).unwrap()
}

fn with_arguments(arguments: &str) -> Scenario {
    healthy().setting(&format!("scyllaArgs: {arguments}"))
}

/// A new member for the steady export, after an edit of one of its objects.
fn growing_after(kind: &str, name: &str, edit: impl FnOnce(&mut Value)) -> Plan {
    let mut export: Value = serde_yaml::from_str(&testdata("exports/steady.yaml")).unwrap();
    let mut objects = export["items"].as_array_mut().unwrap().iter_mut();
    edit(objects.find(|object| object["kind"] == kind && object["metadata"]["name"] == name).unwrap());
    plan(&export, &testbed::cluster(&[("a", 3), ("b", 1)]), "")
}

fn of_manifests() -> Vec<(&'static str, Plan)> {
    let exposed = healthy().having("exposeOptions: {nodeService: {type: ClusterIP}}");
    let empty_rack = "    racks:\n      - {name: old, members: 0, storage: {capacity: 100Gi}}\n";
    let claim = "{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data-orders-eu-a-3}}";
    let cases = [
        ("below-replication-factor", incident(9), ""),
        ("cleanup-jobs", incident(6), ""),
        ("client-side-apply", incident(6), "--via client-side"),
        ("cluster-recreated", storage::growing(), "--route safe --grow-volumes"),
        ("config-not-applied", incident(17), ""),
        ("connections-cut", exposed.desired("ClusterIP", "ClusterIP, internalTrafficPolicy: Local"), ""),
        ("cpu-pinning-lost", case("guaranteed-qos-lost"), ""),
        ("cure-not-delivered", case("cure-for-crash-loop-memory"), ""),
        ("data-off-volume", with_arguments("--workdir=/tmp/scylla"), ""),
        ("logins-changed", with_arguments("--authenticator=PasswordAuthenticator"), ""),
        ("parallel-rollout", next_operator::parallel().restarting(), "--operator-version 1.22"),
        ("scylla-option-ignored", super::startup::reconfigured("scylla.yaml", "", "no_such_option: 1"), ""),
        ("scylla-option-invalid", with_arguments("--no-such-flag=1"), ""),
        ("scylla-option-permanent", case("experimental-feature-removed"), ""),
        ("scylla-option-splits", case("internode-encryption-on"), ""),
        ("utils-image-unfit", case("utils-image-without-ps"), ""),
        ("cpu-reshard", incident(13), ""),
        ("crds-behind", incident(18), "--to-operator-version 1.21"),
        ("decommission-in-flight", incident(8), ""),
        ("floating-tag", incident(18).current(":1.19.0", ":1.19"), "--to-operator-version 1.20"),
        ("growth-blocked", storage::on_fixed_volumes(), "--route safe --grow-volumes"),
        ("leftover-volume", incident(6).beside(claim), ""),
        ("memory-per-shard", incident(14), ""),
        ("no-current-cluster", Scenario { current: claim.into(), ..healthy() }, ""),
        ("node-identity", with_arguments("--cluster-name=prod"), ""),
        ("operator-upgrade-path", incident(18), "--to-operator-version 1.21"),
        ("orphaned-node-cleanup", healthy().setting("automaticOrphanedNodeCleanup: true"), ""),
        ("pdb-blocked", incident(3), "--operator-version 1.14"),
        ("pending-restart", incident(2), "--operator-version 1.11"),
        ("quorum-loss", incident(1), "--rf 2"),
        ("rack-emptied", without_members(), ""),
        ("rack-shift", healthy().current("    racks:\n", empty_rack), ""),
        ("raft-majority-loss", healthy().both("members: 3", "members: 2").restarting(), ""),
        ("redundant-rollout", incident(1), ""),
        ("rejected", incident(15), ""),
        ("removal-ignored", without_sysctls(), ""),
        ("repeated-rollout", with_alternator(), ""),
        ("restart-budget", healthy().restarting(), "--max-restarts 2"),
        ("rf-rack-invalid", with_arguments("--rf-rack-valid-keyspaces=true"), ""),
        ("rollout-in-flight", incident(8), ""),
        ("rollout-stuck", incident(16), ""),
        ("scylla-args-duplicate", incident(2), ""),
        ("scylla-args-ignored", with_arguments("--broadcast-address=10.0.0.9"), ""),
        ("scylla-args-mangled", with_arguments("--memory"), ""),
        ("scylla-args-override", with_arguments("--api-port=10001"), ""),
        ("selector-mismatch", incident(4), ""),
        ("shared-host", incident(19), ""),
        ("stale-decommission-label", incident(7), ""),
        ("stop-budget", healthy().setting("minTerminationGracePeriodSeconds: 900"), ""),
        ("support-matrix", incident(12), ""),
        ("unknown-field", healthy().setting("noSuchField: true"), ""),
        ("unknown-operator", healthy(), "--operator-version 1.99"),
        ("unready-pod", incident(11), ""),
        ("unschedulable-pod", incident(19), ""),
        ("upgrade-hooks", incident(12), ""),
        ("upgrade-path", healthy().desired("2025.1.5", "2025.3.0"), ""),
        ("volumes-deleted", incident(9), ""),
    ];
    cases.map(|(id, scenario, flags)| (id, scenario.plan(flags))).into()
}

fn of_exports() -> Vec<(&'static str, Plan)> {
    let delete = |claim: &mut Value| claim["metadata"]["deletionTimestamp"] = "2026-01-01T00:00:00Z".into();
    let hold = |rack: &mut Value| rack["spec"]["updateStrategy"]["rollingUpdate"]["partition"] = 2.into();
    let resize = |rack: &mut Value| {
        rack["spec"]["template"]["spec"]["containers"][0]["resources"]["limits"]["memory"] = "16Gi".into()
    };
    let export: Value = serde_yaml::from_str(&testdata("exports/steady.yaml")).unwrap();
    let mut orphans = items(&export["items"]).to_vec();
    orphans.retain(|object| object["kind"] == "Pod");
    let created = edited(&testbed::cluster(&[("a", 1)]), |cluster| {
        cluster["metadata"]["namespace"] = orphans[0]["metadata"]["namespace"].clone()
    });
    vec![
        ("claim-terminating", growing_after("PersistentVolumeClaim", "data-c-dc-a-0", delete)),
        ("orphaned-nodes", plan(&edited(&export, |export| export["items"] = orphans.into()), &created, "")),
        ("hold-dropped", next_operator::toggled_under_a_hold()),
        ("rack-held", growing_after("StatefulSet", "c-dc-a", hold)),
        ("template-edited", growing_after("StatefulSet", "c-dc-a", resize)),
    ]
}

fn of_other_input() -> Vec<(&'static str, Plan)> {
    let far = incident(11).current.replace("orders", "far").replace("eu", "us");
    let config = testdata("operator-config/desired.yaml");
    let degraded = format!("{config}status: {{conditions: [{{type: Degraded, status: 'True'}}]}}\n");
    let pruned = Project::changing(&[cluster("a/w", 3), cluster("a/x", 3)], &[cluster("a/w", 3)]);
    let nameless = [edited(&cluster("a/x", 3), |cluster| cluster["metadata"] = json!({"name": "x"}))];
    let missed = Project::changing(&nameless, &nameless);
    missed.write("policy.yaml", "version: 1\nclusters:\n  a/x: {failOn: restart}");
    vec![
        ("cluster-removed", pruned.plan("--prune -o json").plans().remove(1)),
        ("database-unsettled", healthy().restarting().beside(&far).plan("--multi-dc")),
        ("fleet-restart", next_operator::new_exporter("2026.3.0", "").pop().unwrap()),
        ("operator-config-status", plan_texts(&degraded, &config, "-o json").plan()),
        ("setting-unused", missed.plan("--policy policy.yaml -o json").plan()),
        ("unsupported-override", plan_texts(&testdata("operator-config/current.yaml"), &config, "-o json").plan()),
    ]
}

fn of_databases() -> Vec<(&'static str, Plan)> {
    vec![
        ("arbiter-misused", adding(&arbiters::arbiter(1).version("6.1.4"), "")),
        ("broadcast-unreachable", adding(&us().unexposed(), "")),
        ("datacenter-in-use", emptying(&keyspace("shop", "'eu': 3, 'us': 3", true), "")),
        ("datacenter-mismatch", adding(&us().version("2025.3.1"), "")),
        ("datacenter-not-replicated", adding(&us(), "")),
        ("simple-strategy", adding(&us(), SIMPLE)),
        ("stale-seeds", seeds::joining(&site("eu", 3), &[], "")),
    ]
}

#[test]
fn each_listed_finding_is_raised() {
    let mut raised = BTreeSet::new();
    for (id, plan) in [of_manifests(), of_exports(), of_other_input(), of_databases()].concat() {
        assert!(ids(&plan).contains(&id), "no {id} in {:#}", plan["findings"]);
        raised.insert(id);
    }

    // This one stops the command before there is a plan.
    let id = "unsupported-kind";
    let datacenter = "{apiVersion: scylla.scylladb.com/v1alpha1, kind: ScyllaDBDatacenter, metadata: {name: d}}";
    let unplannable = healthy().writing(datacenter);
    plan_texts(&unplannable.current, &unplannable.desired, "").exits(1).says(id);
    raised.insert(id);

    for (id, file, test) in LIVE {
        let source = std::fs::read_to_string(root().join("tests/live").join(file)).unwrap();
        let body = source.split("#[test]\n").find(|body| body.starts_with(&format!("fn {test}()")));
        assert!(body.is_some_and(|body| body.contains(&format!("\"{id}\""))), "{test} no longer asserts {id}");
        raised.insert(id);
    }

    let index = run("explain").exits(0).stdout;
    let findings = index.lines().skip(1).take_while(|line| !line.is_empty());
    let listed: BTreeSet<_> = findings.map(|line| line.split_whitespace().last().unwrap()).collect();
    assert_eq!(Vec::from_iter(listed.difference(&raised)), [&""; 0], "add a case that raises each to this file");
    assert_eq!(Vec::from_iter(raised.difference(&listed)), [&""; 0], "raised, but no check defines it");
}

fn without_members() -> Scenario {
    healthy().desired("        members: 3\n", "")
}

#[test]
fn a_rack_that_loses_its_members_field_is_emptied() {
    let plan = without_members().plan("");
    assert_eq!(plan.finding("rack-emptied")["severity"], "error");
    plan.finds("rack-emptied", "Its 3 nodes would be decommissioned");
    assert!(!ids(&healthy().desired("members: 3", "members: 0").plan("")).contains(&"rack-emptied"));
    healthy().both("        members: 3\n", "").is_harmless("");
}

fn without_sysctls() -> Scenario {
    Scenario { desired: healthy().desired, ..healthy().having("sysctls: [fs.aio-max-nr=30000000]") }
}

#[test]
fn a_removed_setting_stays_where_the_datacenter_keeps_it() {
    let plan = without_sysctls().raises("", ["warning removal-ignored"]);
    plan.finds("removal-ignored", "kubectl annotate scylladbdatacenter orders");
    assert_eq!(plan.steps("direct"), [""; 0]);
    assert_eq!(without_sysctls().is_harmless("--operator-version 1.14").steps("direct").len(), 3);
}

fn with_alternator() -> Scenario {
    healthy().setting("alternator: {port: 8000, writeIsolation: always}")
}

#[test]
fn turning_alternator_on_may_restart_a_rack_twice_on_the_direct_route() {
    let plan = with_alternator().plan("");
    assert_eq!(plan.alarms(), ["warning repeated-rollout"]);
    plan.finds("repeated-rollout", "rack a may be restarted twice");
    assert_eq!(with_alternator().plan("--route safe").alarms(), [""; 0]);
    with_alternator().is_harmless("--operator-version 1.11");
}
