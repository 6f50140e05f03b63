//! What a person sees of an apply while it runs.

use super::*;

#[test]
fn a_running_apply_is_pictured_and_timed_and_is_not_called_stuck() {
    let bench = Bench::new(&[("a", 2), ("b", 1)]);
    let desired = bench.with(|cluster| cluster["spec"]["forceRedeploymentReason"] = "now".into());
    let reader = bench.ns.user(&documented_roles("read-only.yaml"));
    let mut watch = Background::start(&reader, "status c --no-probe --watch");
    watch.wait_for("3 live replicas");

    bench.ns.kubelet.hold_stops(true);
    bench.user.write_file("desired.yaml", &desired);
    let mut apply = Background::start(&bench.user, "apply --safe -f desired.yaml --yes --no-probe");
    apply.wait_for(": restart c-dc-a-1");
    watch.wait_for("X down");
    support::run(&reader, "status c --no-probe").says("RUNNING").says("a > X b = (> next, = held, X down)");
    let plan = support::run_with(&reader, "plan --no-probe", &desired).exits(3).says("BUSY").says("status --watch c");
    assert!(!plan.stdout.contains("--resume") && !plan.stdout.contains("STUCK"), "{}", plan.stdout);

    // An earlier Role cannot read the lock, and so cannot tell.
    let mut roles = documented_roles("read-only.yaml");
    roles[0]["rules"].as_array_mut().unwrap().retain(|rule| rule["resources"] != json!(["leases"]));
    support::run(&bench.ns.user(&roles), "status c --no-probe").says("is running or was cut off");

    bench.ns.kubelet.hold_stops(false);
    apply.finish().exits(0).says("to restart; 1 of 3 done, about").says("c-dc-b-0 took").says("3 of 3 done");
    watch.signal("INT");
    bench.assert_settled();
}

#[test]
fn an_abort_that_is_paused_is_not_advised_to_go_back() {
    let bench = Bench::new(&[("a", 3)]);
    let desired = bench.with(|cluster| cluster["spec"]["forceRedeploymentReason"] = "now".into());
    let apply = |flags: &str| support::run(&bench.user, &format!("apply --safe --yes --no-probe {flags}"));
    bench.user.write_file("desired.yaml", &desired);
    apply("-f desired.yaml --max-steps 2").exits(4).says("to go back");
    support::run_with(&bench.user, "plan --no-probe", &desired)
        .says("PAUSED")
        .says("Next: kubectl scylla apply --safe --resume c");

    let abort = apply("--abort c --max-steps 1").exits(4).says("to finish the abort");
    let status = support::run(&bench.user, "status c --no-probe").says("Finish it with");
    let plan =
        support::run_with(&bench.user, "plan --no-probe", &desired).says("Next: kubectl scylla apply --safe --abort c");
    for run in [abort, status, plan] {
        assert!(!run.stdout.contains("go back") && !run.stdout.contains("--resume"), "{}", run.stdout);
    }
    apply("--abort c").exits(0);
}
