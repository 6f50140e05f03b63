//! An export gives the plan that its cluster gives. With `REGENERATE=1`, these rewrite `testdata/exports`.

use std::path::Path;

use serde_json::{Value, json};
use testbed::{Json, Namespace, cluster, wait_until};

use crate::common::Run;
use crate::support::{edited, kubectl, plan};

const KINDS: &str = "scyllaclusters,scylladbdatacenters,statefulsets,pods,services,pdb,jobs,pvc";

fn assert_exports(ns: &Namespace, cluster: &Value, state: &str) {
    let kinds = if ns.release().minor() < 15 { KINDS.replace("scylladbdatacenters,", "") } else { KINDS.into() };
    let export = Run::of(&mut ns.admin.kubectl(["get", &kinds, "-o", "yaml"])).exits(0).stdout;
    ns.admin.write_file("export.yaml", &serde_yaml::from_str(&export).unwrap());
    let desired = edited(cluster, |cluster| cluster["spec"]["agentVersion"] = "3.4.1".into());
    let [live, exported] = ["--no-probe", "--current export.yaml"].map(|flags| plan(&ns.admin, &desired, flags));
    assert!(exported.steps("direct").contains(&"restart c-dc-a-0".into()));
    assert_eq!([exported.steps("direct"), exported.alarms()], [live.steps("direct"), live.alarms()]);

    if std::env::var_os("REGENERATE").is_some() {
        assert!(!ns.release().is_real, "the committed exports are the stand-in's");
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("testdata/exports/{state}.yaml"));
        std::fs::write(path, export).unwrap();
    }
}

fn roll_out_client_side(ns: &Namespace, cluster: &Value) {
    kubectl(&ns.admin, "apply", cluster);
    ns.wait_rolled_out("c");
}

/// A cluster with the labels of the Helm chart, whose cleanup Jobs do not end.
fn cleaning_up(ns: &Namespace) -> Value {
    let labels =
        json!({"app": "scylla", "app.kubernetes.io/name": "scylla", "app.kubernetes.io/managed-by": "scylla-operator"});
    let cluster = edited(&cluster(&[("a", 2)]), |cluster| cluster["metadata"]["labels"] = labels);
    roll_out_client_side(ns, &cluster);
    ns.kubelet.hold_jobs(true);
    ns.sidecar.change_ring();
    let is_running = |pod: &&Value| pod["status"]["phase"] == "Running";
    wait_until("a cleanup pod for each node", || ns.list("Pod").iter().filter(is_running).count() == 4);
    wait_until("the status to tell", || ns.get("ScyllaCluster", "c").condition("Progressing")["status"] == "True");
    cluster
}

#[test]
fn of_a_steady_cluster() {
    let (ns, cluster) = (Namespace::shared(), cluster(&[("a", 2), ("b", 1)]));
    roll_out_client_side(&ns, &cluster);
    assert_exports(&ns, &cluster, "steady");
}

#[test]
fn with_cleanup_pods_outside_the_budget() {
    let ns = Namespace::shared();
    assert_exports(&ns, &cleaning_up(&ns), "cleanup-harmless");
}

#[test]
fn with_cleanup_pods_inside_the_budget() {
    let ns = Namespace::shared();
    ns.use_cleanup_of_1_14();
    assert_exports(&ns, &cleaning_up(&ns), "cleanup-blocks-pdb");
}
