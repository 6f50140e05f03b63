//! What happens on the far side stops the near side.

use testbed::Failure;

use super::*;

#[test]
fn a_node_that_is_down_on_the_far_side_stops_the_near_side() {
    let sides = Sides::new(3, 3);
    let Sides { us, eu } = &sides;
    sides.write(more_memory);
    for pod in ["c-eu-a-0", "c-eu-a-1"] {
        eu.ns.kubelet.fail_now(pod, Failure::NotReady);
    }
    wait_until("two nodes to fail", || eu.ns.history().most_down == 2);
    // With no word from ScyllaDB, only the far side's pods can show it.
    let plan = "plan -f us.yaml --no-probe --rf us=3,eu=3 --consistency QUORUM";
    support::run(&us.user, plan).exits(0).says("SAFE");
    support::run(&us.user, &format!("{plan} --peer-context eu")).exits(3).says("UNSAFE").says("loses QUORUM");

    eu.ns.kubelet.recover("c-eu-a-0");
    let mut run = sides.start("-f us.yaml");
    run.wait_for("datacenter eu has 1 node down");
    assert_eq!(us.stops(), [""; 0]);
    eu.ns.kubelet.recover("c-eu-a-1");
    run.finish().exits(0);
    assert_eq!(us.ns.history().steps(), restarts("us", 3));
    sides.assert_settled();
}

#[test]
fn a_far_side_that_falls_silent_shuts_the_gate_by_name_and_a_pause_still_holds_the_near_side() {
    let sides = Sides::new(3, 3);
    let Sides { us, eu } = &sides;
    sides.write(more_memory);
    us.ns.kubelet.hold_stops(true);
    let mut run = sides.start("-o json -f us.yaml");
    wait_until("the first restart", || !us.stops().is_empty());
    eu.ns.set_unreachable(true);
    us.ns.kubelet.hold_stops(false);
    run.wait_for("in datacenter eu (context eu): cannot");
    wait_until("the pod to be back", || us.ns.history().pods(What::Ready) == ["c-us-a-2"]);
    run.signal("INT");
    run.finish().exits(4).says(r#""held":true"#).says("--resume c -n").says("--context us --peer-context eu");
    us.assert_held();
    assert_eq!(us.stops(), ["c-us-a-2"]);

    let patience = "--request-timeout 2s --peer-context eu";
    us.go(&format!("--resume c {patience}")).exits(1).says("datacenter eu").says("the context eu cannot be read");
    support::run(&us.user, &format!("status c --no-probe {patience}"))
        .exits(0)
        .says("NOT SEEN: the ScyllaCluster")
        .says("in the context eu");
    support::run(&us.user, &format!("plan -f us.yaml --no-probe --route safe {patience}")).says("evidence-missing");

    eu.ns.set_unreachable(false);
    eu.go("--resume c --peer-context away").exits(0);
    assert_eq!(sides.history().steps(), restarts("us", 3));
    sides.assert_settled();
}

#[test]
fn a_step_that_has_not_begun_is_taken_back_when_the_far_api_server_goes_and_asked_for_again_when_it_is_back() {
    let (first, second) = std::thread::scope(|scope| {
        let second = scope.spawn(ControlPlane::dedicated_second);
        (ControlPlane::dedicated(), second.join().unwrap())
    });
    let near = first.namespace();
    let far = second.namesake_of(&near);
    let sides = Sides::roll_out((near, datacenter("us", 3)), (far, datacenter("eu", 1)));
    let us = &sides.us;
    let members = || us.ns.get("ScyllaCluster", "c")["spec"]["datacenter"]["racks"][0]["members"].clone();
    us.user.write_file("us.yaml", &datacenter("us", 4));

    // With no operator, the add is asked for and cannot begin.
    first.stop_operator();
    let mut run = sides.start("-f us.yaml");
    wait_until("the add to be asked for", || members() == 4);
    second.stop_api_server();
    run.wait_for("in datacenter eu (context eu): cannot");
    wait_until("the add to be taken back", || members() == 3);
    first.start_operator();
    wait_until("the racks to be held", || us.partitions() == [(3, 3)]);
    assert_eq!(us.ns.history().steps(), [""; 0]);

    second.start_api_server();
    run.finish().exits(0);
    assert_eq!(us.ns.history().steps(), ["add c-us-a-3"]);
    us.assert_settled();
}

#[test]
fn a_rollout_on_the_far_side_stops_the_near_side_between_two_of_its_racks_too() {
    let (near, second) = std::thread::scope(|scope| {
        let second = scope.spawn(ControlPlane::dedicated_second);
        (Namespace::shared(), second.join().unwrap())
    });
    let far = second.namesake_of(&near);
    let sides = Sides::roll_out((near, datacenter("us", 3)), (far, with_racks("eu", &[("a", 1), ("b", 1)])));
    let eu = &sides.eu;
    sides.write(more_memory);

    // A real operator rests here for minReadySeconds, with every pod Ready and on its StatefulSet's template.
    eu.ns.kubelet.hold_stops(true);
    let written = eu.ns.edit("ScyllaCluster", "c", more_memory);
    wait_until("the first rack to roll", || {
        let status = eu.ns.get("ScyllaCluster", "c")["status"].clone();
        let is_rolling = |condition: &Value| {
            (&condition["type"], &condition["status"]) == (&json!("Progressing"), &json!("True"))
                && condition["observedGeneration"] == written["metadata"]["generation"]
        };
        !eu.stops().is_empty() && items(&status["conditions"]).iter().any(is_rolling)
    });
    second.stop_operator();
    eu.ns.kubelet.hold_stops(false);
    wait_until("its pod to be back", || eu.ns.history().pods(What::Ready) == ["c-eu-a-0"]);

    let mut run = sides.start("-f us.yaml");
    run.wait_for("datacenter eu is busy with the rollout of rack b");
    second.start_operator();
    run.finish().exits(0);
    let expected = [vec!["restart c-eu-a-0".to_owned(), "restart c-eu-b-0".to_owned()], restarts("us", 3)];
    assert_eq!((sides.history().steps(), sides.history().most_down), (expected.concat(), 1));
}

#[test]
fn the_first_node_of_a_datacenter_waits_for_what_only_the_other_members_nodes_can_tell() {
    let (near, far) = Sides::namespaces();
    let [scylla, _] = near.serve_scylla_with(&far);
    let us = Bench::of(near, by_pod_address(datacenter("us", 3), &[]));
    let cluster = by_pod_address(datacenter("eu", 1), &addresses(&us));
    let sides = Sides::joined(us, Bench { user: far.user(&documented_roles("apply.yaml")), ns: far, cluster });
    sides.write(|_| {});
    scylla.hide("c-us-a-2");
    let apply = "apply --safe --yes --step-timeout 150s -f eu.yaml --peer-context away";
    let mut run = Background::start(&sides.eu.user, apply);
    run.wait_for("waiting: datacenter us has 1 node down");
    scylla.fail("", testbed::Fault::Refuse);
    run.wait_for("in datacenter us (context away): cannot ask its nodes who is up");
    assert_eq!(sides.history().steps(), [""; 0]);
    scylla.heal();
    run.finish().exits(0);
    assert_eq!(sides.history().steps(), ["add c-eu-a-0"]);
    sides.assert_settled();
}
