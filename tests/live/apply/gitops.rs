//! `plan` and `apply --safe` with the objects of Flux and Argo CD in their input. No controller of either runs.

use std::path::Path;

use super::*;

fn object(api_version: &str, kind: &str, bench: &Bench, spec: Value) -> Value {
    json!({"apiVersion": api_version, "kind": kind, "metadata": {"name": "db", "namespace": bench.ns.name}, "spec": spec})
}

#[test]
fn a_release_is_planned_against_the_cluster_and_never_applied() {
    if !deployers::Deployer::Helm4.is_installed() {
        return;
    }
    let bench = Bench::of(
        Namespace::shared(),
        edited(&testbed::cluster(&[("a", 3)]), |cluster| {
            cluster["metadata"]["labels"] = json!({"helm.toolkit.fluxcd.io/name": "db"})
        }),
    );
    bench.ns.patch(
        "ScyllaCluster",
        "c",
        json!({"metadata": {"labels": {"helm.toolkit.fluxcd.io/namespace": bench.ns.name}}}),
    );
    let chart = Path::new(env!("CARGO_MANIFEST_DIR")).join("testdata/helm/db");
    let run = |arguments: &str, values: Value| {
        let chart =
            json!({"chart": "db", "version": "0.1.0", "sourceRef": {"kind": "HelmRepository", "name": "charts"}});
        let spec = json!({"chart": {"spec": chart}, "values": values});
        bench.user.write_file("release.yaml", &object("helm.toolkit.fluxcd.io/v2", "HelmRelease", &bench, spec));
        Run::of(support::plugin(&bench.user, &format!("{arguments} -f release.yaml")).env("HELM_BIN", "helm4"))
    };
    let plan = format!("plan --no-probe --chart {}", chart.display());
    let shrunk = json!({"racks": [{"name": "a", "members": 1}]});
    run(&plan, shrunk.clone()).exits(3).says("decommissions 2 nodes");
    let renamed = edited(&shrunk, |values| values["cluster"] = json!("d"));
    run(&plan, renamed).exits(3).says("cluster-removed");
    run(APPLY, shrunk).exits(1).says("there is no ScyllaCluster in release.yaml");
    assert_eq!(bench.ns.get("ScyllaCluster", "c")["spec"]["datacenter"]["racks"][0]["members"], 3);
}

#[test]
fn apply_writes_a_cluster_as_its_kustomization_patches_it() {
    let bench = Bench::new(&[("a", 1)]);
    let patch = json!([{"op": "add", "path": "/spec/externalSeeds/-", "value": "10.0.0.2"}]).to_string();
    let apply = |path: &str| {
        let spec = json!({"path": path, "patches": [{"target": {"kind": "ScyllaCluster"}, "patch": patch}]});
        bench.user.write_file("flux.yaml", &object("kustomize.toolkit.fluxcd.io/v1", "Kustomization", &bench, spec));
        bench.go("-f flux.yaml -f db")
    };
    Run::of(bench.user.command("mkdir").arg("db")).exits(0);
    bench.user.write_file("db/cluster.yaml", &bench.cluster);
    apply("elsewhere").exits(1).says("nothing shows whether that deploys it");
    apply("db").exits(0);
    assert_eq!(bench.ns.get("ScyllaCluster", "c")["spec"]["externalSeeds"], json!(["10.0.0.1", "10.0.0.2"]));
    assert_eq!(bench.stops(), [""; 0]);
}
