//! What an apply asks ScyllaDB before each step, and what it does without an answer.

use std::sync::Arc;
use std::time::Duration;

use serde_json::{Value, json};
use testbed::{Fault, Keyspace, Namespace, Scylla, What};

use super::{Background, Bench, THREE_RACKS, more_memory, racks};
use crate::common::Run;
use crate::support::{self, documented_roles};

const APPLY: &str = "apply --safe --yes --step-timeout 150s";
const NO_ANSWER: &str = "ScyllaDB has yet to say";
const ALL_PODS: [&str; 3] = ["c-dc-a-0", "c-dc-b-0", "c-dc-c-0"];

/// Three racks of one node, with three replicas of `shop`.
fn probed() -> (Bench, Arc<Scylla>) {
    let ns = Namespace::shared();
    let scylla = ns.serve_scylla();
    scylla.set_keyspace("shop", Keyspace::Vnodes(&[("dc", 3)]));
    (Bench::of(ns, testbed::cluster(THREE_RACKS)), scylla)
}

fn deny_port_forward(role: &mut Value) {
    if let Some(rules) = role["rules"].as_array_mut() {
        rules.retain(|rule| !rule["resources"].to_string().contains("portforward"));
    }
}

fn start(bench: &Bench, desired: &Value, flags: &str) -> Background {
    bench.user.write_file("desired.yaml", desired);
    Background::start(&bench.user, &format!("{APPLY} -f desired.yaml {flags}"))
}

fn finish(bench: &Bench, desired: &Value, flags: &str) -> Run {
    start(bench, desired, flags).finish()
}

#[test]
fn a_slow_first_answer_does_not_switch_the_probe_off_nor_does_a_resume() {
    let (bench, scylla) = probed();
    scylla.hide("c-dc-c-0");
    scylla.fail("", Fault::Slow(Duration::from_secs(60)));
    let mut run = start(&bench, &bench.with(more_memory), "");
    run.wait_for("ScyllaDB has yet to say which nodes are up: no answer from c-dc-a-0");
    run.signal("INT");
    run.finish().exits(4);

    scylla.fail("", Fault::Refuse);
    let mut run = Background::start(&bench.user, &format!("{APPLY} --resume c"));
    run.wait_for(NO_ANSWER);
    scylla.fail("", Fault::Slow(Duration::ZERO));
    run.wait_for("c-dc-c-0 is not seen as up by the other nodes");
    assert_eq!(bench.stops(), [""; 0]);
    scylla.heal();
    run.finish().exits(0);
    assert_eq!(bench.stops(), ALL_PODS);
}

#[test]
fn each_part_of_the_answer_that_is_missing_shuts_the_gate() {
    let (bench, scylla) = probed();
    // Only this one sees a node as down.
    scylla.hide_from("c-dc-c-0", "c-dc-b-0");
    scylla.fail("c-dc-b-0 ", Fault::Status(500));
    let mut run = start(&bench, &bench.with(more_memory), "");
    let mut failing = "c-dc-b-0 ";
    run.wait_for("yet to say which nodes are up: c-dc-b-0 gave no view");
    // So that healing never leaves a moment with everything in order.
    scylla.fail("ownership", Fault::Status(500));
    scylla.reveal();
    for (path, told) in [
        ("failure_detector", "yet to say which nodes are up: no node told the schema versions"),
        ("node_ops", "yet to say which nodes are up: no node told which operations are running"),
        ("keyspaces", "yet to say how the data is replicated: the keyspaces could not be listed"),
        ("ownership", "yet to say how the data is replicated: keyspace shop could not be read"),
    ] {
        scylla.fail(path, Fault::Status(500));
        scylla.mend(std::mem::replace(&mut failing, path));
        run.wait_for(told);
    }
    assert_eq!(bench.stops(), [""; 0]);
}

#[test]
fn the_user_can_waive_the_evidence_but_not_what_it_shows() {
    let (bench, scylla) = probed();
    scylla.fail("c-dc-a-0 ", Fault::Refuse);
    scylla.hide("c-dc-c-0");
    let mut run = start(&bench, &bench.with(more_memory), "--allow evidence-missing");
    run.wait_for("waiting: c-dc-c-0 is not seen as up by the other nodes");
    assert_eq!(bench.stops(), [""; 0]);
    scylla.fail("", Fault::Refuse);
    run.finish().exits(0);
    assert_eq!(bench.stops(), ALL_PODS);
}

#[test]
fn a_role_without_port_forward_goes_on_but_one_that_loses_it_does_not() {
    let (bench, scylla) = probed();
    let mut without = documented_roles("apply.yaml");
    without.iter_mut().for_each(deny_port_forward);
    let first_step = format!("{APPLY} --max-steps 1");
    support::run_with(&bench.ns.user(&without), &first_step, &bench.with(more_memory)).exits(4);
    assert_eq!((bench.stops(), scylla.requests().len()), (vec!["c-dc-a-0".to_owned()], 0));

    scylla.hide("c-dc-c-0");
    let mut run = Background::start(&bench.user, &format!("{APPLY} --resume c"));
    run.wait_for("waiting: c-dc-c-0 is not seen as up");
    let roles = format!("/apis/rbac.authorization.k8s.io/v1/namespaces/{}/roles", bench.ns.name);
    for mut role in bench.ns.plane.api().request("GET", &roles, None).unwrap()["items"].as_array().unwrap().clone() {
        deny_port_forward(&mut role);
        let path = format!("{roles}/{}", role["metadata"]["name"].as_str().unwrap());
        bench.ns.plane.api().request("PUT", &path, Some(&role)).unwrap();
    }
    run.wait_for("yet to say which nodes are up: port-forward is not permitted");
    assert_eq!(bench.stops(), ["c-dc-a-0"]);
}

#[test]
fn a_keyspace_that_is_added_during_the_run_counts_even_if_reading_is_slow() {
    let (bench, scylla) = probed();
    scylla.fail("ownership", Fault::Slow(Duration::from_millis(2100)));
    scylla.hide_new_pods();
    let mut run = start(&bench, &bench.with(more_memory), "");
    run.wait_for("c-dc-a-0 is not seen as up by the other nodes");
    scylla.set_keyspace("scratch", Keyspace::Vnodes(&[("dc", 1)]));
    scylla.heal();
    run.finish().exits(4).says("quorum-loss").says("LOCAL_QUORUM on scratch");
    assert_eq!(bench.stops(), ["c-dc-a-0"]);
}

#[test]
fn a_factor_that_the_user_gave_stands_in_for_keyspaces_that_cannot_be_read() {
    let (bench, scylla) = probed();
    scylla.fail("ownership", Fault::Status(500));
    finish(&bench, &bench.with(more_memory), "--rf 3").exits(0);
    assert_eq!(bench.stops(), ALL_PODS);
}

#[test]
fn a_rebuild_shuts_the_gate_and_tablet_moves_do_only_after_an_add() {
    let (bench, scylla) = probed();
    scylla.set_keyspace("shop", Keyspace::Tablets(&[("dc", 3)]));
    scylla.add_task("node_ops", "rebuild", "running", "c-dc-b-0");
    scylla.add_task("tablets", "migration", "running", "");
    let desired = bench.with(|cluster| {
        more_memory(cluster);
        racks(cluster)[2]["members"] = 2.into();
    });
    let mut run = start(&bench, &desired, "");
    run.wait_for("waiting: a rebuild operation is running on node c-dc-b-0");
    assert_eq!(bench.ns.history().pods(What::Start), [""; 0]);

    scylla.end_tasks("node_ops");
    run.wait_for("tablets have yet to settle after the add (1 on the move)");
    run.signal("INT");
    run.finish().exits(4);
    let mut run = Background::start(&bench.user, &format!("{APPLY} --resume c"));
    run.wait_for("tablets have yet to settle after the add (1 on the move)");
    assert_eq!((bench.ns.history().pods(What::Start), bench.stops()), (vec!["c-dc-c-1"], vec![]));

    scylla.end_tasks("tablets");
    run.wait_for("restart c-dc-a-0\n");
    scylla.add_task("tablets", "migration", "running", "");
    run.finish().exits(0);
    assert_eq!(bench.stops(), ALL_PODS);
}

#[test]
fn a_new_cluster_is_asked_as_soon_as_it_has_a_node() {
    let ns = Namespace::shared();
    let scylla = ns.serve_scylla();
    let bench = Bench { user: ns.user(&documented_roles("apply.yaml")), cluster: testbed::cluster(&[("a", 2)]), ns };
    scylla.fail("", Fault::Refuse);
    let mut run = start(&bench, &bench.cluster, "");
    run.wait_for(NO_ANSWER);
    assert_eq!(bench.ns.names("Pod"), ["c-dc-a-0"]);
    scylla.heal();
    run.finish().exits(0);
    assert_eq!(bench.ns.history().pods(What::Start), ["c-dc-a-0", "c-dc-a-1"]);
}

#[test]
fn a_change_that_moves_no_node_needs_no_answer() {
    let (bench, scylla) = probed();
    scylla.fail("", Fault::Refuse);
    let desired = bench.with(|cluster| cluster["spec"]["automaticOrphanedNodeCleanup"] = true.into());
    finish(&bench, &desired, "").exits(0);
    assert_eq!(bench.ns.get("ScyllaCluster", "c")["spec"]["automaticOrphanedNodeCleanup"], json!(true));
}

#[test]
fn tablets_that_the_plan_could_not_see_keep_the_nodes_from_losing_shards() {
    let (bench, scylla) = probed();
    scylla.set_keyspace("shop", Keyspace::Tablets(&[("dc", 3)]));
    scylla.fail("keyspaces", Fault::Status(500));
    let desired = bench.with(|cluster| {
        racks(cluster).iter_mut().for_each(|rack| rack["resources"] = json!({"limits": {"cpu": "1", "memory": "8Gi"}}))
    });
    let mut run = start(&bench, &desired, "--rf 3");
    run.wait_for("yet to say how the data is replicated");
    scylla.heal();
    run.finish().exits(4).says("A node with tablets of shop on a removed shard refuses to start");
    assert_eq!(bench.stops(), [""; 0]);
}
