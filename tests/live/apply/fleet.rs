//! What concerns every cluster at once, each on a control plane of its own.

use testbed::ControlPlane;

use super::*;

#[test]
fn the_operators_config_is_written_and_its_status_waited_for() {
    let bench = Bench::of(ControlPlane::dedicated().namespace(), testbed::cluster(&[("a", 1)]));
    let config = json!({
        "apiVersion": "scylla.scylladb.com/v1alpha1", "kind": "ScyllaOperatorConfig",
        "metadata": {"name": "cluster"}, "spec": {"scyllaUtilsImage": "docker.io/scylladb/scylla:6.2.3"},
    });
    // Kubernetes tracks no owners on an object that has none yet, so it is given a writer first.
    let installed = edited(&config, |old| old["spec"]["scyllaUtilsImage"] = "docker.io/scylladb/scylla:6.2.2".into());
    support::kubectl(&bench.ns.admin, "apply --server-side --force-conflicts", &installed);
    let before = bench.ns.get("ScyllaOperatorConfig", "cluster");
    let mut run = bench.start(&config, "");
    if !bench.ns.release().is_real {
        // The stand-in publishes nothing.
        run.wait_for("the operator has yet to publish the status");
        let status = json!({"status": {"observedGeneration": bench.ns.get("ScyllaOperatorConfig", "cluster")["metadata"]["generation"]}});
        Run::of(&mut bench.ns.admin.kubectl([
            "patch",
            "scyllaoperatorconfig",
            "cluster",
            "--subresource=status",
            "--type=merge",
            "-p",
            &status.to_string(),
        ]))
        .exits(0);
    }
    run.finish().exits(0);
    let expected =
        edited(&before, |object| object["spec"]["scyllaUtilsImage"] = config["spec"]["scyllaUtilsImage"].clone());
    assert_eq!(bench.ns.get("ScyllaOperatorConfig", "cluster")["spec"], expected["spec"]);
    let next = edited(&config, |next| next["spec"]["scyllaUtilsImage"] = "docker.io/scylladb/scylla:6.2.4".into());
    support::kubectl(&bench.ns.admin, "apply --server-side --dry-run=server", &next);

    support::run(&bench.ns.admin, "hold -A").exits(0);
    bench.assert_held();
    support::run(&bench.ns.admin, "status -A --no-probe").exits(0).says("HELD");
    bench.go("c").exits(0);
    bench.assert_settled();
    assert_eq!(bench.stops(), [""; 0]);
}
