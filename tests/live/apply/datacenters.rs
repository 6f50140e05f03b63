//! Arbiters and a datacenter that is being removed, as the gate sees them with ScyllaDB's own word.

use testbed::{Keyspace, Scylla};

use super::*;

const PROBING_APPLY: &str = "apply --safe --yes --step-timeout 150s";

/// Three nodes of datacenter `far` hold all of `shop`. Returns the address of one.
fn far_datacenter(scylla: &Scylla) -> String {
    scylla.set_keyspace("shop", Keyspace::Vnodes(&[("far", 3)]));
    let [address, ..] = ["far-0", "far-1", "far-2"].map(|name| scylla.add_node(name, "far", "x"));
    address
}

#[test]
fn a_lone_arbiter_is_restarted_unless_the_nodes_show_that_it_has_data() {
    let ns = Namespace::shared();
    let scylla = ns.serve_scylla();
    far_datacenter(&scylla);
    let settings = json!({"scylla.yaml": "join_ring: false"});
    ns.create(
        &json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "scylla-config"}, "data": settings}),
    );
    let bench = Bench::of(ns, testbed::cluster(&[("a", 1)]));
    let apply = || support::run_with(&bench.ns.admin, PROBING_APPLY, &bench.with(more_memory));

    scylla.set_keyspace("local", Keyspace::Vnodes(&[("dc", 1)]));
    apply().exits(3).says("its nodes were started with it on").says("LOCAL_QUORUM on local");
    assert_eq!(bench.stops(), [""; 0]);

    scylla.set_keyspace("local", Keyspace::Vnodes(&[("far", 1)]));
    apply().exits(0);
    assert_eq!(bench.stops(), ["c-dc-a-0"]);
    bench.assert_settled();
}

#[test]
fn a_datacenter_is_emptied_once_the_keyspaces_have_left_it() {
    let ns = Namespace::shared();
    let scylla = ns.serve_scylla();
    far_datacenter(&scylla);
    scylla.set_datacenter_suffix("_1");
    let bench = Bench::of(ns, testbed::cluster(&[("a", 2)]));
    let emptied = bench.with(|cluster| racks(cluster)[0]["members"] = 0.into());
    let apply = |flags| support::run_with(&bench.ns.admin, &format!("{PROBING_APPLY} {flags}"), &emptied);

    scylla.set_keyspace("shop", Keyspace::Vnodes(&[("dc_1", 1), ("far", 3)]));
    apply("").exits(3).says("'dc_1': 0, 'far': 3};").says("Compare the factors with DESCRIBE KEYSPACE");
    assert_eq!(bench.stops(), [""; 0]);

    scylla.set_keyspace("shop", Keyspace::Vnodes(&[("far", 3)]));
    apply("--max-steps 1").exits(4);
    support::run(&bench.ns.admin, &format!("{PROBING_APPLY} --resume c")).exits(0);
    assert_eq!(bench.stops(), ["c-dc-a-1", "c-dc-a-0"]);
}

#[test]
fn gossip_tells_which_seeds_are_right() {
    let ns = Namespace::shared();
    let scylla = ns.serve_scylla();
    let address = far_datacenter(&scylla);
    scylla.set_keyspace("shop", Keyspace::Vnodes(&[("dc", 2), ("far", 3)]));
    let bench = Bench::of(ns, testbed::cluster(&[("a", 2)]));
    let grown = bench.with(|cluster| racks(cluster)[0]["members"] = 3.into());
    support::plan(&bench.ns.admin, &grown, "--route safe").finds("stale-seeds", &address);

    let cured = edited(&grown, |cluster| cluster["spec"]["externalSeeds"] = json!([address]));
    assert!(!support::run_with(&bench.ns.admin, PROBING_APPLY, &cured).exits(0).stdout.contains("stale-seeds"));
    assert_eq!(bench.stops(), [""; 0]);
}
