//! Reads of Kubernetes that fail.

use super::proxy::Spoil;
use super::*;

const PLAN: &str = "plan -f desired.yaml --no-probe";
const WARNING: [&str; 1] = ["warning evidence-missing"];

#[test]
fn a_list_that_fails_in_any_way_is_a_warning() {
    let rig = Rig::new();
    assert!(rig.run(PLAN).exits(0).stdout.starts_with("SAFE"));
    for spoil in Spoil::ALL {
        rig.proxy.spoil("/pods?", spoil, ALWAYS);
        let timeout = if spoil == Spoil::Silence { "5s" } else { "30s" };
        let plan = rig.run(&format!("{PLAN} -o json --request-timeout {timeout}")).exits(0).plan();
        assert_eq!(plan.alarms(), WARNING, "{spoil:?}");
        plan.finds("evidence-missing", &format!("pods in {}", rig.bench.ns.name));
        assert!(items(&plan["assumptionIds"]).contains(&json!("objects-not-read")), "{spoil:?}");
    }
    assert!(rig.run(&format!("{PLAN} --fail-on warning")).exits(3).stdout.starts_with("CAUTION"));
    assert!(
        rig.run(&format!("{PLAN} --fail-on warning --allow evidence-missing")).exits(0).stdout.starts_with("CAUTION")
    );
    rig.run("status c --no-probe").exits(0).says("Restart: no: evidence-missing: could not read pods");

    for read in ["/nodes?", "/deployments", "/configmaps/scylla-config", "/configmaps/c-upgrade-context", "/jobs?"] {
        rig.proxy.spoil(read, Spoil::Status(500), ALWAYS);
        assert_eq!(rig.run(&format!("{PLAN} -o json")).plan().alarms(), WARNING, "{read}");
    }
}

#[test]
fn what_is_optional_or_cannot_matter_is_no_warning() {
    let rig = Rig::new();
    let (bench, desired) = (&rig.bench, rig.bench.with(more_memory));
    for file in ["read-only.yaml", "apply.yaml"] {
        let mut role = documented_roles(file).remove(0);
        role["rules"].as_array_mut().unwrap().retain(|rule| rule["resources"] != json!(["pods/portforward"]));
        let user = bench.ns.user(&[role]);
        let plan = support::plan(&user, &desired, "");
        assert_eq!(plan.alarms(), [""; 0], "{file}");
        assert!(plan.assumes("Not allowed to read nodes") && plan.assumes("port-forward is not permitted"));
        if file == "apply.yaml" {
            support::run_with(&user, "apply --safe --yes --max-steps 1 --step-timeout 150s", &desired).exits(4);
            assert_eq!(bench.stops(), ["c-dc-a-0"]);
        }
    }

    // No node moves, so neither a cleanup Job nor a node that is down could stand in the way.
    let rig = Rig::new();
    rig.bench.ns.admin.write_file("same.yaml", &rig.bench.cluster);
    rig.proxy.spoil("/jobs?", Spoil::Status(500), ALWAYS);
    rig.scylla.fail("", testbed::Fault::Status(500));
    rig.run("plan -f same.yaml --fail-on warning").exits(0).says("Could not read jobs");
}

#[test]
fn an_apply_asks_again_before_its_first_write_and_before_each_step() {
    let rig = Rig::new();
    let ns = &rig.bench.ns;
    rig.proxy.spoil("/nodes?", Spoil::Status(500), ALWAYS);
    let apply = "apply --safe --yes --no-probe -f desired.yaml";
    rig.run(&format!("{apply} --step-timeout 1s")).exits(3).says("nothing was written; evidence-missing");
    assert!(!ns.admin.requests().iter().any(|request| request.is_write()));

    ns.kubelet.fail_pod("c-dc-a-0", testbed::Failure::NotReady);
    let mut run = rig.start(&format!("{apply} --step-timeout 150s"));
    run.wait_for("waiting: evidence-missing: could not read nodes");
    rig.proxy.heal();
    run.wait_for("waiting: c-dc-a-0 is not Ready");

    rig.proxy.spoil("/poddisruptionbudgets?", Spoil::Status(404), ALWAYS);
    ns.kubelet.heal();
    run.wait_for("waiting: cannot read poddisruptionbudgets");
    assert_eq!(rig.bench.stops(), ["c-dc-a-0"]);
    rig.proxy.heal();
    run.finish().exits(0);
    assert_eq!(rig.bench.stops(), ["c-dc-a-0", "c-dc-b-0", "c-dc-c-0"]);
}

#[test]
fn a_peers_namespace_that_may_not_be_read_can_be_waived() {
    let rig = Rig::new();
    let peer = rig.add_peer();
    let plan = || rig.run(&format!("{PLAN} --policy policy.yaml -o json")).exits(0).plan();
    assert_eq!(plan().alarms(), [""; 0]);

    rig.proxy.spoil(&format!("/namespaces/{}/", peer.name), Spoil::Status(403), ALWAYS);
    plan().finds("evidence-missing", &format!("pods in {} (not permitted)", peer.name));
    let apply = format!("{APPLY} -f desired.yaml --policy policy.yaml --max-steps 1");
    rig.run(&apply).exits(3).says("nothing was written; evidence-missing");

    rig.proxy.spoil(&format!("/namespaces/{}/pods", peer.name), Spoil::Status(403), ALWAYS);
    rig.run(&format!("{apply} --allow evidence-missing")).exits(4).says("--max-steps is reached");
    assert_eq!(rig.bench.stops(), ["c-dc-a-0"]);
}

#[test]
fn a_journal_that_may_not_be_read_is_not_taken_to_be_absent() {
    let rig = Rig::new();
    rig.run(&format!("{APPLY} -f desired.yaml --max-steps 0")).exits(4);
    rig.proxy.spoil("/configmaps/c-kubectl-scylla", Spoil::Status(403), ALWAYS);
    rig.run(&format!("{APPLY} --resume c")).exits(1).says("cannot read configmaps/c-kubectl-scylla");
}

#[test]
fn a_wait_does_not_end_well_while_it_cannot_tell_whether_a_cluster_is_deleted_to_grow() {
    let rig = Rig::new();
    let journals = "/configmaps?labelSelector=app.kubernetes.io";
    rig.proxy.spoil(journals, Spoil::Status(500), ALWAYS);
    rig.run("status --wait").exits(1).says("spoiled");
    rig.run("status").exits(0).says("spoiled");
    rig.proxy.spoil(journals, Spoil::Status(403), ALWAYS);
    rig.run("status --wait").exits(0);
}
