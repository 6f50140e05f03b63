//! After our apply, each tool's next sync restarts nothing, and its next change meets no conflict.

use super::deployers::{Deployer, INSTANCE, LAST_APPLIED};
use super::*;

fn first() -> Value {
    edited(&testbed::cluster(&[("a", 1)]), |cluster| cluster["spec"]["automaticOrphanedNodeCleanup"] = true.into())
}

/// It changes a field, adds one and drops one, and needs no restart.
fn second() -> Value {
    edited(&testbed::cluster(&[("a", 1)]), |cluster| {
        new_seeds(cluster);
        cluster["spec"]["dnsDomains"] = json!(["db.example.com"]);
    })
}

/// It changes and drops what `second` wrote.
fn third() -> Value {
    edited(&testbed::cluster(&[("a", 1)]), |cluster| cluster["spec"]["externalSeeds"] = json!(["10.0.0.3"]))
}

fn empty_bench() -> Bench {
    let ns = Namespace::shared();
    Bench { user: ns.user(&documented_roles("apply.yaml")), ns, cluster: first() }
}

fn deployed_by(deployer: Deployer) -> Bench {
    let bench = empty_bench();
    deployer.sync(&bench.ns, &first());
    bench.ns.wait_rolled_out("c");
    bench.ns.mark();
    bench
}

/// All of the ScyllaCluster that can reach a pod.
fn content(bench: &Bench) -> Value {
    let stored = bench.ns.get("ScyllaCluster", "c");
    json!([stored["metadata"]["labels"], stored["metadata"]["annotations"], stored["spec"]])
}

#[track_caller]
fn assert_sync_changes_nothing(deployer: Deployer, bench: &Bench, cluster: &Value) {
    let before = content(bench);
    deployer.sync(&bench.ns, cluster);
    assert_eq!(content(bench), before);
    bench.assert_settled();
    assert_eq!(bench.stops(), [""; 0]);
}

#[track_caller]
fn assert_next_change_lands(deployer: Deployer, bench: &Bench) {
    deployer.sync(&bench.ns, &third());
    let spec = &bench.ns.get("ScyllaCluster", "c")["spec"];
    assert_eq!(json!([spec["externalSeeds"], spec["dnsDomains"]]), json!([["10.0.0.3"], null]));
}

/// Writes `cluster` with more memory, pauses before the restart, and goes back.
fn begin_and_abort(bench: &Bench, cluster: &Value) {
    bench.apply(&edited(cluster, more_memory), "--allow quorum-loss --max-steps 0").exits(4);
    assert_eq!(bench.ns.get("ScyllaCluster", "c")["spec"]["externalSeeds"], cluster["spec"]["externalSeeds"]);
    bench.go("--abort c").exits(0);
}

fn after_a_change(deployer: Deployer) {
    let bench = deployed_by(deployer);
    let unchanged = support::plan(&bench.user, &deployer.render(&bench.ns, &first()), "--no-probe");
    assert_eq!((&unchanged["changes"], unchanged.steps("direct")), (&json!([]), vec![]));

    bench.apply(&deployer.render(&bench.ns, &second()), "").exits(0);
    assert_ne!(bench.ns.get("ScyllaCluster", "c")["spec"]["automaticOrphanedNodeCleanup"], true);
    assert_sync_changes_nothing(deployer, &bench, &second());
    assert_next_change_lands(deployer, &bench);
}

fn after_an_abort(deployer: Deployer) {
    let bench = deployed_by(deployer);
    begin_and_abort(&bench, &deployer.render(&bench.ns, &second()));
    assert_sync_changes_nothing(deployer, &bench, &first());
    assert_next_change_lands(deployer, &bench);
}

/// Nothing on the cluster tells of the tool yet, so the manifest has to.
fn after_a_creation(deployer: Deployer) {
    let bench = empty_bench();
    let flags = if deployer == Deployer::KubectlServerSide { "--via server-side" } else { "" };
    bench.apply(&deployer.render_whole(&bench.ns, &second()), flags).exits(0);
    assert_sync_changes_nothing(deployer, &bench, &second());
    assert_next_change_lands(deployer, &bench);
}

macro_rules! for_each_deployer {
    ($($name:ident: $deployer:ident,)*) => {$(
        mod $name {
            use super::Deployer;

            fn run(test: fn(Deployer)) {
                if Deployer::$deployer.is_installed() {
                    test(Deployer::$deployer);
                }
            }

            #[test]
            fn after_a_change() {
                run(super::after_a_change);
            }

            #[test]
            fn after_an_abort() {
                run(super::after_an_abort);
            }

            #[test]
            fn after_a_creation() {
                run(super::after_a_creation);
            }
        }
    )*};
}

for_each_deployer! {
    kubectl_client_side: KubectlClientSide,
    kubectl_server_side: KubectlServerSide,
    helm_3: Helm3,
    helm_4: Helm4,
    argo_client_side: ArgoClientSide,
    argo_by_label: ArgoByLabel,
    argo_server_side: ArgoServerSide,
    flux_kustomize: FluxKustomize,
    flux_helm: FluxHelm,
}

#[test]
fn helm_4_can_change_and_drop_what_it_never_wrote_itself() {
    if !Deployer::Helm4.is_installed() {
        return;
    }
    let bench = deployed_by(Deployer::Helm4);
    let rendered = bench.user.write_file("rendered.yaml", &Deployer::Helm4.render(&bench.ns, &second()));
    let mut piped = support::plugin(&bench.user, &format!("{APPLY} -f -"));
    Run::of(piped.stdin(std::fs::File::open(rendered).unwrap())).exits(0);
    assert_next_change_lands(Deployer::Helm4, &bench);
}

#[test]
fn an_abort_returns_a_field_to_the_manager_that_had_it() {
    let bench = deployed_by(Deployer::KubectlServerSide);
    bench.ns.patch("ScyllaCluster", "c", json!({"spec": {"dnsDomains": ["theirs.example.com"]}}));
    bench.ns.wait_rolled_out("c");
    begin_and_abort(&bench, &second());
    assert_sync_changes_nothing(Deployer::KubectlServerSide, &bench, &first());
    assert_eq!(bench.ns.get("ScyllaCluster", "c")["spec"]["dnsDomains"], json!(["theirs.example.com"]));
}

#[test]
fn argos_direct_write_is_predicted_byte_for_byte() {
    let bench = deployed_by(Deployer::ArgoByLabel);
    if bench.ns.release().minor() < 12 {
        return skip("before operator 1.12 the annotation restarts nothing, and is not listed");
    }
    // A template that renders no annotations leaves the key with no value.
    let desired = edited(&first(), |cluster| {
        cluster["metadata"]["annotations"] = Value::Null;
        cluster["spec"]["automaticOrphanedNodeCleanup"] = false.into();
    });
    let plan = support::plan(&bench.user, &Deployer::ArgoByLabel.render(&bench.ns, &desired), "--no-probe");
    Deployer::ArgoByLabel.sync(&bench.ns, &desired);
    let metadata = &bench.ns.get("ScyllaCluster", "c")["metadata"];
    let recorded = items(&plan["changes"]).iter().find(|change| text(&change["path"]).contains(LAST_APPLIED)).unwrap();
    assert_eq!(recorded["after"], metadata["annotations"][LAST_APPLIED]);
    assert_eq!(metadata["labels"][INSTANCE], "prod");
}
