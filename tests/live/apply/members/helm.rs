//! A Helm command for one member, while the other is read and locked.

use super::*;
use crate::apply::deployers::Deployer::{Helm3, Helm4};
use crate::apply::helm::{helm_role, own_chart};

/// The near side is the release `db`, whose datacenter is `dc`. The journal of the far side, `ap`, is written first.
fn released(helm: &str) -> Sides {
    let (near, far) = Sides::namespaces();
    let user = near.user(&[documented_roles("apply.yaml"), vec![helm_role()]].concat());
    Run::of(user.command(helm).args(["install", "db"]).arg(own_chart())).exits(0);
    let far = Bench::of(far, datacenter("ap", 1));
    near.wait_rolled_out("c");
    near.mark();
    Sides::joined(Bench { ns: near, user, cluster: Value::Null }, far)
}

fn upgrade(helm: &str, flags: &str) -> String {
    format!("-- {helm} upgrade db {} {flags}", own_chart().display())
}

fn revisions(sides: &Sides) -> usize {
    sides.us.ns.names("Secret").iter().filter(|name| name.starts_with("sh.helm.release")).count()
}

#[test]
fn a_helm_upgrade_locks_and_waits_for_the_other_member_and_is_aborted_from_there() {
    if !Helm4.is_installed() {
        return;
    }
    let sides = released("helm4");
    let Sides { us, eu } = &sides;
    us.user.write_file("values.yaml", &json!({"memory": "16Gi", "config": "a: 2"}));
    let bigger = upgrade("helm4", "-f values.yaml");
    let plan = support::run(&us.user, &format!("plan -o json --no-probe --peer-context eu {bigger}")).plan();
    assert!(plan.assumes("One database with datacenter ap"));

    eu.ns.kubelet.fail_now("c-ap-a-0", testbed::Failure::NotReady);
    wait_until("the node to fail", || eu.ns.history().most_down == 1);
    let mut run = sides.start(&format!("--max-steps 1 {bigger}"));
    run.wait_for("datacenter ap has 1 node down");
    assert_eq!(us.stops(), [""; 0]);
    eu.ns.kubelet.recover("c-ap-a-0");
    run.finish().exits(4).says("--context us --peer-context eu -- helm4 upgrade db");
    support::run(&eu.user, "hold c").exits(1).says("is part of an unfinished apply");

    eu.go("--abort c --peer-context away").exits(0);
    sides.assert_settled();
    assert_eq!(us.ns.get("ConfigMap", "settings")["data"]["scylla.yaml"], "{}");
    assert_eq!((us.memories(), revisions(&sides), sides.history().most_down), (vec!["8Gi".to_owned(); 3], 1, 1));
}

/// False if the run ended first, with fewer writes.
fn resumes_after(write: usize) -> bool {
    let sides = released("helm3");
    let new_seeds = upgrade("helm3", "--set seeds={10.0.0.2}");
    let killed = kills::kills_from([("us", &sides.us), ("eu", &sides.eu)], write, &new_seeds);
    let resume = || sides.us.go(&format!("--resume --peer-context eu {new_seeds}"));
    let mut resumed = resume();
    if let Some((_, remedy)) = resumed.stderr.split_once("remove that revision with `") {
        Run::of(sides.us.user.command("sh").args(["-c", remedy.split('`').next().unwrap()])).exits(0);
        resumed = resume();
    }
    assert_eq!(resumed.code, 0, "killed after write {write}: {}", resumed.stderr);
    sides.assert_settled();
    assert_eq!((revisions(&sides), sides.history().steps().len()), (2, 0), "killed after write {write}");
    killed
}

/// Before the first journal come the Lease, the record, and the Lease's release.
#[test]
fn a_helm_upgrade_that_is_killed_with_a_journal_only_in_the_other_member_resumes() {
    assert!(!Helm3.is_installed() || resumes_after(4));
}

#[test]
#[ignore = "a long sweep; docs/verification.md has its command"]
fn a_helm_upgrade_with_a_peer_resumes_from_every_write() {
    if Helm3.is_installed() {
        crate::apply::crashes::after_each_write(15, resumes_after);
    }
}
