//! Nodes that have outlived their ScyllaCluster or their StatefulSets.

use testbed::ControlPlane;

use super::*;

impl Bench {
    /// Deletes the objects of these kinds, and leaves what they own.
    fn orphan(&self, kinds: &[&str]) {
        for kind in kinds.iter().filter(|kind| **kind != "scylladbdatacenter" || self.ns.release().minor() >= 15) {
            Run::of(&mut self.ns.admin.kubectl(["delete", kind, "--all", "--cascade=orphan"])).exits(0);
        }
    }

    fn pod_uids(&self) -> Vec<Value> {
        self.ns.list("Pod").iter().map(|pod| pod["metadata"]["uid"].clone()).collect()
    }
}

const OWNERS: [&str; 3] = ["scyllacluster", "scylladbdatacenter", "statefulset"];

fn larger_volumes(cluster: &mut Value) {
    racks(cluster).iter_mut().for_each(|rack| rack["storage"]["capacity"] = "200Gi".into());
}

#[test]
fn a_creation_takes_over_statefulsets_with_no_restart() {
    for kinds in [&OWNERS[..1], &OWNERS[..2]] {
        let bench = Bench::new(TWO_RACKS);
        let pods = bench.pod_uids();
        bench.orphan(kinds);
        bench.apply(&bench.with(larger_volumes), "").exits(3).says("is still there with other storage");
        bench.apply(&bench.with(new_seeds), "").exits(0).says("with the 3 nodes that it has already");
        bench.assert_settled();
        assert_eq!(bench.ns.get("ScyllaCluster", "c")["spec"]["externalSeeds"], json!(["10.0.0.2"]));
        assert_eq!(bench.pod_uids(), pods);
    }
}

#[test]
fn a_creation_takes_over_bare_pods_with_no_restart_and_then_adds() {
    // Its last-applied annotation is in the pods, and changes with the capacity.
    let bench = Bench::applied(testbed::cluster(TWO_RACKS), "");
    let pods = bench.pod_uids();
    bench.orphan(&OWNERS);
    let desired = edited(&bench.with(larger_volumes), |cluster| racks(cluster)[1]["members"] = 2.into());
    bench.apply(&desired, "").exits(0);
    bench.assert_settled();
    assert_eq!(bench.pod_uids()[..3], pods);
    assert_eq!(bench.stops(), [""; 0]);
    assert_eq!(bench.ns.get("StatefulSet", "c-dc-b")["spec"]["replicas"], 2);
}

#[test]
fn a_creation_that_does_not_fit_the_orphans_is_refused() {
    let bench = Bench::new(TWO_RACKS);
    bench.orphan(&OWNERS);
    let refused = |edit: fn(&mut Value), words| bench.apply(&bench.with(edit), "").exits(3).says(words);
    refused(more_memory, "differ from the spec in resources");
    refused(|cluster| racks(cluster)[0]["members"] = 1.into(), "Rack a still has 2 nodes");
    refused(|cluster| drop(racks(cluster).pop()), "Rack b still has nodes");
    refused(|cluster| cluster["spec"]["version"] = "2025.1.0".into(), "without its upgrade hooks");
    refused(|cluster| cluster["spec"]["datacenter"]["name"] = "east".into(), "another datacenter name");
    assert!(!bench.user.requests().iter().any(|request| request.is_write()));

    let direct = support::plan(&bench.user, &bench.with(more_memory), "--no-probe");
    assert_eq!(direct.steps("direct"), ["restart c-dc-a-1", "restart c-dc-a-0", "restart c-dc-b-0"]);
}

#[test]
fn a_cluster_that_has_lost_its_statefulsets_is_not_taken_to_be_up_or_empty() {
    let bench = Bench::of(ControlPlane::dedicated().namespace(), testbed::cluster(TWO_RACKS));
    bench.ns.plane.stop_operator();
    bench.orphan(&["statefulset"]);
    bench.apply(&bench.with(more_memory), "--step-timeout 2s").exits(4).says("yet to create the StatefulSet");
    assert_eq!(bench.ns.get("ScyllaCluster", "c")["metadata"]["generation"], 1);

    Run::of(&mut bench.ns.admin.kubectl(["delete", "pods", "--all"])).exits(0);
    support::run(&bench.user, "status c --no-probe").exits(0).says("a 0/2").says("c-dc-a-0 has no pod");
    support::run_with(&bench.user, "plan --no-probe", &bench.with(more_memory)).exits(3).says("unready-pod");
}

#[test]
fn a_creation_sets_off_no_replace_and_invents_no_node() {
    let bench = Bench::new(&[("a", 3)]);
    bench.orphan(&OWNERS);
    let label = |value: Value| {
        bench.ns.patch("Service", "c-dc-a-0", json!({"metadata": {"labels": {"scylla/replace": value}}}))
    };
    label("".into());
    bench.apply(&bench.cluster, "").exits(3).says("is labelled for a replace");
    label(Value::Null);

    let claim = bench.ns.get("PersistentVolumeClaim", "data-c-dc-a-0");
    let metadata = json!({"name": "data-c-dc-a-5", "labels": claim["metadata"]["labels"]});
    bench.ns.create(&json!({"kind": "PersistentVolumeClaim", "metadata": metadata, "spec": claim["spec"]}));
    let six = bench.with(|cluster| racks(cluster)[0]["members"] = 6.into());
    bench.apply(&six, "").exits(3).says("c-dc-a-3 has neither a pod nor a claim");
    assert!(!bench.user.requests().iter().any(|request| request.is_write()));
}
