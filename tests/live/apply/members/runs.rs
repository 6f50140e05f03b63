//! One run for several members.

use super::*;

#[test]
fn a_change_to_both_goes_one_datacenter_after_the_other_and_never_has_two_nodes_down() {
    let sides = Sides::new(3, 3);
    let Sides { us, eu } = &sides;
    sides.write(more_memory);
    [us, eu].iter().for_each(|side| side.ns.kubelet.set_start_delay(std::time::Duration::from_millis(300)));
    support::run(&us.user, &format!("plan {BOTH} --no-probe --peer-context eu --out plan.json")).exits(0);
    // The limit counts the steps of the whole database.
    us.go("--plan plan.json --max-steps 4").exits(4).says("/c@eu: paused");
    eu.assert_held();
    eu.go("--resume c --peer-context away").exits(0);
    let history = sides.history();
    assert_eq!((history.steps(), history.most_down), ([restarts("us", 3), restarts("eu", 3)].concat(), 1));
    sides.assert_settled();
}

#[test]
fn an_abort_from_the_other_side_takes_back_the_member_that_is_done_too() {
    let sides = Sides::new(3, 3);
    sides.write(more_memory);
    sides.start(&format!("{BOTH} --max-steps 4")).finish().exits(4);
    sides.eu.go("--abort c --peer-context away").exits(0);
    sides.assert_settled();
    assert_eq!([sides.us.memories(), sides.eu.memories()], [["8Gi"; 3]; 2]);
    assert_eq!((sides.history().steps().len(), sides.history().most_down), (8, 1));
}

#[test]
fn no_node_joins_while_an_upgrade_has_reached_only_one_datacenter() {
    let sides = Sides::new(3, 2);
    let Sides { us, eu } = &sides;
    if us.ns.release().is_real {
        return skip("the upgrade hooks of a real operator need ScyllaDB");
    }
    sides.write(|cluster| {
        cluster["spec"]["version"] = "2025.1.0".into();
        racks(cluster)[0]["members"] = (racks(cluster)[0]["members"].as_u64().unwrap() + 1).into();
    });
    sides.start("-f us.yaml").finish().exits(3).says("no node may join or leave");
    sides.assert_untouched();

    // The pause comes with one datacenter upgraded and the other not.
    sides.start(&format!("{BOTH} --max-steps 2")).finish().exits(4).says("the next step is: upgrade datacenter eu");
    eu.go("--resume c --peer-context away").exits(0);
    // Two nodes need a third for their upgrade. Three can wait for their fourth.
    let expected =
        [vec!["add c-eu-a-2".to_owned()], restarts("us", 3), restarts("eu", 3), vec!["add c-us-a-3".to_owned()]];
    assert_eq!((sides.history().steps(), sides.history().most_down), (expected.concat(), 1));
    sides.assert_settled();
}

#[test]
fn one_hold_covers_both_and_one_apply_steps_through_both() {
    let sides = Sides::new(3, 3);
    let Sides { us, eu } = &sides;
    let member = |context: &str| json!({"cluster": format!("{}/c@{context}", us.ns.name), "context": context});
    us.user.write_file(
        ".kubectl-scylla.yaml",
        &json!({"version": 2, "databases": {"shop": [member("us"), member("eu")]}}),
    );
    support::run(&us.user, "hold c").exits(0).says("/c@us is held").says("/c@eu is held");
    [us, eu].iter().for_each(|side| drop(side.ns.edit("ScyllaCluster", "c", more_memory)));
    us.go("c --context eu").exits(0);
    let history = sides.history();
    assert_eq!((history.steps(), history.most_down), ([restarts("us", 3), restarts("eu", 3)].concat(), 1));
    sides.assert_settled();
}

#[test]
fn a_new_datacenter_goes_to_our_own_context_and_can_be_finished_from_the_other() {
    let (near, far) = Sides::namespaces();
    let us = Bench::of(near, by_pod_address(datacenter("us", 3), &[]));
    let cluster = by_pod_address(datacenter("eu", 2), &addresses(&us));
    let sides = Sides::joined(us, Bench { user: far.user(&documented_roles("apply.yaml")), ns: far, cluster });
    let Sides { us, eu } = &sides;
    sides.write(|_| {});
    us.go("-f eu.yaml --peer-context eu").exits(1).says("--peer-context eu has no ScyllaCluster");
    eu.go("-f eu.yaml --peer-context away --max-steps 1").exits(4);
    us.go("--resume c --peer-context eu").exits(0);
    assert_eq!(sides.history().steps(), ["add c-eu-a-0", "add c-eu-a-1"]);
    sides.assert_settled();
}

#[test]
fn an_abort_leaves_a_member_whose_change_was_anothers_held_and_takes_back_the_rest() {
    let sides = Sides::new(3, 3);
    let Sides { us, eu } = &sides;
    sides.write(more_memory);
    support::run(&eu.user, "hold c").exits(0);
    eu.ns.edit("ScyllaCluster", "c", more_memory);
    sides.start(&format!("{BOTH} --max-steps 1")).finish().exits(4);
    eu.go("--abort c --peer-context away").exits(0);
    us.assert_settled();
    eu.assert_held();
    assert_eq!((us.memories(), eu.stops().len()), (vec!["8Gi".to_owned(); 3], 0));
    assert_eq!(eu.ns.find("ConfigMap", JOURNAL), None);
}
