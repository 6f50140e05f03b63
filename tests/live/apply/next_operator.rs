//! What only operator 1.22 does. The stand-in plays 1.21, so these need the real one.

use testbed::{ControlPlane, Release};

use super::*;

const FIELD: &str = "enableParallelNodeOperations";

fn has_it() -> bool {
    let has_it = Release::in_use().minor() >= 22;
    if !has_it {
        skip("it needs a real operator of 1.22 or later");
    }
    has_it
}

fn on(version: &str, racks: &[(&str, u32)]) -> Value {
    edited(&testbed::cluster(racks), |cluster| cluster["spec"]["version"] = version.into())
}

fn policies(bench: &Bench) -> Vec<String> {
    bench.ns.list("StatefulSet").iter().map(|set| text(&set["spec"]["podManagementPolicy"]).to_owned()).collect()
}

#[test]
fn a_new_cluster_keeps_the_default_of_the_webhook() {
    if !has_it() {
        return;
    }
    let (ns, cluster) = (Namespace::shared(), on("2026.2.1", &[("a", 2)]));
    let bench = Bench { user: ns.user(&documented_roles("apply.yaml")), ns, cluster };
    bench.apply(&bench.cluster, "").exits(0);
    assert_eq!(bench.ns.get("ScyllaCluster", "c")["spec"][FIELD], true);
    bench.apply(&bench.cluster, "").exits(0).says("NO CHANGES");
    assert_eq!(policies(&bench), ["Parallel"]);
}

#[test]
fn the_policy_changes_after_the_gated_restarts() {
    if !has_it() {
        return;
    }
    let bench =
        Bench::of(Namespace::shared(), edited(&on("2026.2.1", TWO_RACKS), |it| it["spec"][FIELD] = false.into()));
    let desired = edited(&bench.with(more_memory), |cluster| cluster["spec"][FIELD] = true.into());
    bench.apply(&desired, "--max-steps 1").exits(4);
    assert_eq!((bench.stops().len(), policies(&bench)), (1, vec!["OrderedReady".to_owned(); 2]));
    bench.go("--resume c").exits(0);
    wait_until("the new StatefulSets", || policies(&bench) == ["Parallel"; 2]);
    bench.assert_settled();
    assert_eq!(bench.stops(), ["c-dc-a-1", "c-dc-a-0", "c-dc-b-0"]);
}

#[test]
fn a_policy_that_was_written_under_a_hold_is_refused() {
    if !has_it() {
        return;
    }
    let bench =
        Bench::of(Namespace::shared(), edited(&on("2026.2.1", TWO_RACKS), |it| it["spec"][FIELD] = false.into()));
    support::run(&bench.user, "hold c").exits(0);
    bench.ns.patch("ScyllaCluster", "c", json!({"spec": {FIELD: true, "agentVersion": "3.5.0"}}));
    bench.go("c").exits(3).says("hold-dropped");
    bench.ns.patch("ScyllaCluster", "c", json!({"spec": {FIELD: false}}));
    bench.go("c").exits(0);
    assert_eq!(bench.stops(), ["c-dc-a-1", "c-dc-a-0", "c-dc-b-0"]);
}

#[test]
fn a_new_node_exporter_reaches_one_cluster_at_a_time() {
    if !has_it() {
        return;
    }
    let plane = ControlPlane::dedicated();
    let [first, second, old] =
        ["2026.3.0", "2026.3.0", "2026.2.1"].map(|version| Bench::of(plane.namespace(), on(version, &[("a", 3)])));
    let config = json!({
        "apiVersion": "scylla.scylladb.com/v1alpha1", "kind": "ScyllaOperatorConfig",
        "metadata": {"name": "cluster"}, "spec": {"scyllaDBNodeExporterImage": "example.com/exporter:2"},
    });
    let as_admin = |flags: &str| support::run_with(&first.ns.admin, &format!("{APPLY} {flags}"), &config);
    as_admin("--dry-run").exits(0).says("fleet-restart");
    as_admin("--max-steps 1").exits(4).says("is still held");
    second.assert_held();
    assert_eq!([first.stops().len(), second.stops().len()], [1, 0]);

    first.go("--resume c").exits(0);
    second.go("c").exits(0);
    for bench in [&first, &second] {
        bench.assert_settled();
        assert_eq!(bench.stops(), ["c-dc-a-2", "c-dc-a-1", "c-dc-a-0"]);
        assert!(bench.ns.list("Pod").iter().all(|pod| pod.to_string().contains("example.com/exporter:2")));
    }
    assert_eq!(old.stops(), [""; 0]);
}

#[test]
fn growing_volumes_does_not_turn_it_on() {
    if !has_it() {
        return;
    }
    let mut cluster = testbed::hosted_cluster(TWO_RACKS, testbed::Storage::Network);
    (cluster["spec"]["version"], cluster["spec"][FIELD]) = ("2026.2.1".into(), false.into());
    let ns = Namespace::on_shared_hosts();
    ns.roll_out(&cluster);
    // As a cluster from before the operator's upgrade has it.
    ns.patch("ScyllaCluster", "c", json!({"spec": {FIELD: null}}));
    cluster["spec"].as_object_mut().unwrap().remove(FIELD);
    let bench = Bench { user: ns.user(&grow::roles()), ns, cluster };
    bench.apply(&bench.with(grow::larger), "--grow-volumes").exits(0);
    grow::assert_has_capacity(&bench, "200Gi");
    assert_eq!(bench.ns.get("ScyllaCluster", "c")["spec"][FIELD], Value::Null);
    assert_eq!((bench.stops().len(), policies(&bench)), (0, vec!["OrderedReady".to_owned(); 2]));
}
