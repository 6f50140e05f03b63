//! Changes after which Flux or Argo CD deletes a cluster whose own manifest is as it was.

use super::*;

type Files<'a> = &'a [(&'a str, &'a [&'a Value])];

/// Plans `deploy` after `changed` has been written over `files`.
fn change_in(repository: &Repository, files: Files, changed: Files) -> Run {
    let write = |files: Files| {
        for (file, objects) in files {
            repository.manifests(file, &Vec::from_iter(objects.iter().copied().cloned()));
        }
    };
    write(files);
    repository.write("commit", &fastrand::u64(..).to_string()).commit();
    write(changed);
    repository.review("")
}

fn change(files: Files, changed: Files) -> Run {
    change_in(&Repository::with("no-helm"), files, changed)
}

fn named(object: &Value, name: &str) -> Value {
    edited(object, |own| own["metadata"]["name"] = name.into())
}

fn annotated(object: &Value, key: &str, value: &str) -> Value {
    edited(object, |own| own["metadata"]["annotations"] = json!({key: value}))
}

fn pruning(name: &str, path: &str) -> Value {
    named(&flux_kustomization(json!({"path": path, "prune": true})), name)
}

fn with_finalizer(application: &Value) -> Value {
    edited(application, |own| own["metadata"]["finalizers"] = json!(["resources-finalizer.argocd.argoproj.io"]))
}

fn namespace(name: &str) -> Value {
    json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": name}})
}

#[test]
fn the_namespace_or_definition_of_a_cluster_is_not_dropped() {
    let definition = json!({
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": "scyllaclusters.scylla.scylladb.com"},
    });
    let (flux, argo) = (pruning("base", "base"), application(json!({"path": "base"})));
    let dropping = |deployer: &Value, held: &Value, dropped: &Value| {
        let deployers = [deployer, &pruning("db", "db")];
        let files: Files = &[("deploy/all.yaml", &deployers), ("db/y.yaml", &[held]), ("base/all.yaml", &[dropped])];
        change(files, &[("base/all.yaml", &[])])
    };
    let (own, database) = (namespace("a"), cluster("a/db", 3));
    for deployer in [&flux, &argo] {
        dropping(deployer, &database, &own).exits(1).says("Namespace a would take ScyllaCluster db along");
        dropping(deployer, &helm_release("scylla"), &own).exits(1).says("would take HelmRelease orders along");
        dropping(deployer, &database, &definition).exits(1).says("would take ScyllaCluster db along");
        is_quiet(dropping(deployer, &database, &namespace("web")));
    }
    is_quiet(dropping(&with_spec(&flux, "prune", json!(false)), &database, &own));
    is_quiet(dropping(&flux, &database, &annotated(&own, "kustomize.toolkit.fluxcd.io/prune", "disabled")));
    is_quiet(dropping(&argo, &database, &annotated(&own, "argocd.argoproj.io/sync-options", "Prune=false")));

    let beside_it = |dropped: &Value| {
        change(&[("deploy/y.yaml", &[&database]), ("deploy/ns.yaml", &[dropped])], &[("deploy/ns.yaml", &[])])
    };
    beside_it(&own).exits(1).says("is no longer in the input, and may be pruned");
    is_quiet(beside_it(&namespace("web")));

    let files: Files = &[("deploy/all.yaml", &[&flux, &database]), ("base/ns.yaml", &[&own])];
    change(files, &[("deploy/all.yaml", &[&named(&flux, "new"), &database])])
        .exits(1)
        .says("It leaves Kustomization base");
    is_quiet(change(files, &[("base/ns.yaml", &[]), ("base/namespaces.yaml", &[&own])]));
}

#[test]
fn a_kustomization_goes_with_the_one_above_it() {
    let (outer, inner, database) = (pruning("outer", "apps"), pruning("inner", "db"), cluster("a/db", 3));
    let with_outer = |inner: &Value, new: &Value| {
        let files: Files = &[("deploy/all.yaml", &[&outer]), ("apps/all.yaml", &[inner]), ("db/y.yaml", &[&database])];
        change(files, &[("deploy/all.yaml", &[new])])
    };
    let renamed = named(&outer, "new");
    let moved = edited(&outer, |own| own["metadata"]["namespace"] = json!("b"));
    for new in [&renamed, &moved] {
        with_outer(&inner, new).exits(1).says("goes with Kustomization inner, and that leaves Kustomization outer");
    }
    is_quiet(with_outer(&with_spec(&inner, "deletionPolicy", json!("Orphan")), &renamed));
    is_quiet(with_outer(&annotated(&inner, "kustomize.toolkit.fluxcd.io/prune", "disabled"), &renamed));
    with_outer(&inner, &with_spec(&outer, "kubeConfig", json!({"secretRef": {"name": "other"}})))
        .exits(1)
        .says("Kustomization outer has another destination");
}

#[test]
fn a_deployer_that_stays_goes_by_prune_and_one_that_is_deleted_by_its_policy() {
    let release = helm_release("scylla");
    let first = |prune: bool, policy: &str| {
        with_spec(&with_spec(&pruning("one", "one"), "prune", prune.into()), "deletionPolicy", policy.into())
    };
    let moving = |first: &Value, now: &Value| {
        let second = pruning("two", "two");
        let files: Files = &[("deploy/all.yaml", &[first, &second]), ("one/y.yaml", &[&release]), ("two/y.yaml", &[])];
        change(files, &[("deploy/all.yaml", &[now, &second]), ("one/y.yaml", &[]), ("two/y.yaml", &[&release])])
    };
    let (prunes, deletes) = (first(true, "Orphan"), first(false, "Delete"));
    moving(&prunes, &prunes).exits(1).says("first turn off its `prune`");
    moving(&deletes, &prunes).exits(1).says("first turn off its `prune`");
    moving(&deletes, &deletes).exits(0);
    moving(&deletes, &named(&deletes, "new")).exits(1).says("set its `deletionPolicy` to Orphan");
}

#[test]
fn an_application_with_a_finalizer_is_not_renamed() {
    with_one_helm(&[], |repository| {
        for source in [json!({"path": "db"}), json!({"path": "charts/db"})] {
            let renaming = |old: &Value| {
                let files: Files = &[("deploy/all.yaml", &[old]), ("db/y.yaml", &[&cluster("a/db", 3)])];
                change_in(repository, files, &[("deploy/all.yaml", &[&named(old, "new")])])
            };
            let plain = application(source);
            renaming(&with_finalizer(&plain)).exits(1).says("leaves Application orders").says("remove its finalizer");
            renaming(&plain).exits(0);
        }
    });
}

#[test]
fn a_manifest_that_is_pruned_does_not_give_way_to_a_chart() {
    with_one_helm(&[], |repository| {
        let files: Files = &[("deploy/all.yaml", &[&pruning("db", "db")]), ("db/c.yaml", &[&cluster("a/c", 3)])];
        change_in(repository, files, &[("db/c.yaml", &[&local_release(sized(3))])])
            .exits(1)
            .says("ScyllaCluster c leaves Kustomization db, which may delete it");
    });
}

#[test]
fn a_cluster_that_argo_cd_would_recreate_at_each_sync_is_refused() {
    let marking = |key: &str, value: &str| {
        let database = cluster("a/db", 3);
        let files: Files = &[("deploy/all.yaml", &[&application(json!({"path": "db"}))]), ("db/y.yaml", &[&database])];
        change(files, &[("db/y.yaml", &[&annotated(&database, key, value)])])
    };
    const OPTIONS: &str = "argocd.argoproj.io/sync-options";
    marking(OPTIONS, "Force=true,Replace=true").exits(1).says("is deleted and made anew at each sync");
    marking("argocd.argoproj.io/hook", "Sync").exits(1).says("is a hook");
    marking("helm.sh/hook", "post-install").exits(1).says("is a hook");
    marking(OPTIONS, "Replace=true").exits(0);
    marking("argocd.argoproj.io/hook", "Skip").exits(0);
}
