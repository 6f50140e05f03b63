//! Nodes with `join_ring: false`, which vote in Raft and hold no data.

use serde_json::json;

use super::NO_ALARM;
use super::database::{Site, keyspace, plan, site};
use super::datacenters::{SIMPLE, adding};
use crate::common::{Plan, items};
use crate::support::{root, survey};

const MISUSED: &str = "arbiter-misused";

pub fn arbiter(members: u32) -> Site {
    site("arb", members).seeds(&["eu.example.com"]).set("scyllaArgs", "--join-ring=false")
}

fn shop() -> String {
    keyspace("shop", "'eu': 3, 'us': 3", true)
}

/// The availability during the first restart.
fn during(plan: &Plan) -> &serde_json::Value {
    &items(&plan["direct"]["steps"]).iter().find(|step| step["action"] == "restart").unwrap()["availability"]
}

#[test]
fn an_arbiter_restarts_with_no_loss_of_quorum() {
    let by_file = site("arb", 1).with_config("join_ring: false");
    for (arbiter, route) in [(arbiter(1), "direct"), (arbiter(1), "safe"), (by_file, "safe")] {
        let restart = plan(&[&arbiter], &[&arbiter.restarted()], &shop(), &format!("--route {route}"));
        assert_eq!((restart.alarms(), restart.steps(route).len()), (vec![], 1));
        assert_eq!(*during(&restart), json!({"quorum": [], "raft": {"live": 4, "needed": 3}}));
    }
    for holder in [site("arb", 1), arbiter(1).version("6.1.4"), site("arb", 1).set("scyllaArgs", "--join-ring=true")] {
        assert!(plan(&[&holder], &[&holder.restarted()], &shop(), "").alarms().contains(&"error quorum-loss".into()));
    }
}

#[test]
fn an_arbiter_is_no_replica_for_the_other_datacenters() {
    let eu = site("eu", 2);
    let beside = |other: Site| plan(&[&eu, &other], &[&eu.restarted()], "", "--multi-dc --rf 2 --consistency QUORUM");
    assert_eq!(beside(arbiter(3)).alarms(), ["error quorum-loss"]);
    assert_eq!(beside(site("arb", 3)).alarms(), NO_ALARM);
}

#[test]
fn an_arbiter_is_a_voter() {
    let eu = site("eu", 2).version("2025.1.5");
    let restart = |current: &[&Site]| plan(current, &[&eu.restarted()], "", "--multi-dc --rf 2 --consistency ONE");
    assert_eq!(restart(&[&eu]).alarms(), ["warning raft-majority-loss"]);
    assert_eq!(restart(&[&eu, &arbiter(1).version("2025.1.5")]).alarms(), NO_ALARM);
}

#[test]
fn with_a_datacenter_down_the_majority_rests_on_the_arbiter() {
    let (eu, us) = (site("eu", 3).at("10.1.0").down(&[0, 1, 2]), site("us", 3));
    let restart = plan(&[&eu, &us, &arbiter(1)], &[&arbiter(1).restarted()], &shop(), "--multi-dc");
    // Of three datacenters, none has more than two of the five votes.
    assert_eq!(during(&restart)["raft"], json!({"live": 2, "needed": 3}));
    assert_eq!(restart.alarms(), ["warning raft-majority-loss"]);
}

#[test]
fn a_rack_of_arbiters_holds_no_replica_of_its_datacenter() {
    let with_rack_b = |scylla_yaml| {
        let mut rack = testbed::rack("b", 1);
        rack["scyllaConfig"] = "b".into();
        let eu = site("eu", 2).with("ConfigMap", "b", json!({"data": {"scylla.yaml": scylla_yaml}}));
        let eu = eu.edit(|cluster| cluster["spec"]["datacenter"]["racks"].as_array_mut().unwrap().push(rack));
        plan(&[&eu], &[&eu.restarted()], "", "--rf 3")
    };
    with_rack_b("join_ring: false").finds("quorum-loss", "During the restart of shop-eu-a-1 and shop-eu-a-0,");
    assert_eq!(with_rack_b("join_ring: true").alarms(), NO_ALARM);
}

#[test]
fn arbiters_come_and_go_with_no_regard_to_keyspaces() {
    let added = adding(&arbiter(1), SIMPLE);
    assert_eq!(added["findings"], json!([]));
    let eu = site("eu", 3);
    let removed = plan(&[&eu, &arbiter(1)], &[&arbiter(0)], "", "--multi-dc --rf 3 --route safe");
    assert_eq!((&removed["passes"], removed.steps("safe").len()), (&json!(true), 1));
    // They cannot take over from the last node with tokens.
    let last = plan(&[&eu, &arbiter(1)], &[&eu.members(0)], "", "--multi-dc --route safe --allow quorum-loss");
    assert_eq!(last["safe"]["outcome"], "refused");
}

#[test]
fn a_node_that_has_joined_keeps_its_role() {
    let holder = site("arb", 3).seeds(&["eu.example.com"]);
    let upgraded = [arbiter(3).version("6.1.4"), arbiter(3).version("6.2.3")];
    for [old, new] in [[holder.clone(), arbiter(3)], [arbiter(3), holder.set("scyllaArgs", "")], upgraded] {
        plan(&[&old], &[&new], &shop(), "").finds("node-identity", "get another join_ring");
    }
}

#[test]
fn join_ring_makes_no_arbiter_on_an_old_release_or_of_the_first_node() {
    plan(&[], &[&arbiter(1).version("6.1.4")], "", "").finds(MISUSED, "ScyllaDB 6.1.4 ignores join_ring");
    plan(&[], &[&arbiter(1).seeds(&[])], "", "").finds(MISUSED, "does not start a database with an arbiter");
    assert_eq!(plan(&[], &[&arbiter(1)], "", "").alarms(), NO_ALARM);
}

#[test]
fn replicas_that_are_asked_of_an_arbiter_never_answer() {
    let schema = keyspace("shop", "'eu': 3, 'arb': 1", false);
    let (eu, arbiter) = (site("eu", 3), arbiter(1));
    let restart = |site: &Site| plan(&[&eu, &arbiter], &[&site.restarted()], &schema, "--consistency QUORUM");
    assert_eq!(restart(&arbiter).alarms(), ["warning arbiter-misused"]);
    restart(&eu).finds("quorum-loss", "has 2 live replicas and needs 3");
}

#[test]
fn a_flag_that_has_yet_to_reach_the_pods_makes_no_arbiter() {
    let export = std::fs::read_to_string(root().join("testdata/exports/steady.yaml")).unwrap();
    let mut export: serde_json::Value = serde_yaml::from_str(&export).unwrap();
    let mut objects = export["items"].as_array_mut().unwrap().iter_mut();
    let cluster = objects.find(|object| object["kind"] == "ScyllaCluster").unwrap();
    cluster["spec"]["scyllaArgs"] = "--join-ring=false".into();
    let pending = survey(&export.to_string(), "--rf 2");
    pending.finds(MISUSED, "its nodes were started with it on");
    assert_eq!(pending["direct"]["quorumLost"], true);
}
