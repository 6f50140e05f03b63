//! `restart`, `replace` and `drain` heed the whole database.

use testbed::{Failure, Storage};

use super::*;

#[test]
fn work_on_single_nodes_waits_for_the_far_side_and_resumes_from_it() {
    let near = Namespace::on_own_hosts();
    let far = ControlPlane::second().namesake_of(&near);
    let mut hosted = testbed::hosted_cluster(THREE_RACKS, Storage::Local);
    hosted["spec"]["datacenter"]["name"] = "us".into();
    let mut sides = Sides::roll_out((near, hosted), (far, datacenter("eu", 3)));
    let roles = ["apply.yaml", "restart.yaml", "replace.yaml", "drain.yaml"].map(documented_roles).concat();
    sides.us.user = sides.us.ns.user(&roles);
    let sides = Sides::joined(sides.us, sides.eu);
    let Sides { us, eu } = &sides;
    let flags = "--no-probe --rf us=3,eu=3 --yes --peer-context eu";
    let run = |command: &str| support::run(&us.user, &format!("{command} {flags}"));

    eu.ns.kubelet.fail_now("c-eu-a-0", Failure::NotReady);
    eu.ns.wait_ready("c-eu-a-0", false);
    run("replace c c-us-a-0 --allow healthy-node").exits(3).says("gate-shut").says("datacenter eu");
    let drain = format!("drain {} --will-return --dry-run", us.ns.host_of("c-us-a-0"));
    run(&drain).exits(3).says("gate-shut").says("datacenter eu");
    sides.assert_untouched();

    run("restart c --rack b --step-timeout 2s").exits(4).says("datacenter eu has 1 node down");
    assert_eq!(us.stops(), [""; 0]);
    support::run(&eu.user, "restart c --no-probe --yes").exits(1).says("unfinished apply");
    eu.ns.kubelet.recover("c-eu-a-0");
    eu.go("--resume c --peer-context away").exits(0);
    sides.assert_settled();
    run("replace c c-us-a-0 --allow healthy-node").exits(0);
    sides.assert_settled();
    assert_eq!(us.stops(), ["c-us-b-0", "c-us-a-0"]);
    assert_eq!((eu.stops().len(), sides.history().most_down), (0, 1));
    assert_eq!(us.ns.history().claims_deleted, ["data-c-us-a-0"]);
}
