//! The way of writing, the namespace and the injected metadata come from the deployer at hand.

use super::*;

const OLD_OPERATOR: &str = "--operator-version 1.14";

fn syncing(options: Value) -> Value {
    with_spec(&application(json!({"path": "deploy"})), "syncPolicy", json!({"syncOptions": options}))
}

fn with_a_backup(cluster: &Value) -> Value {
    with_spec(cluster, "backups", json!([{"name": "nightly", "location": ["s3:bucket"], "cron": "0 3 * * *"}]))
}

fn exported(metadata: Value) -> Value {
    edited(&cluster("a/x", 3), |cluster| {
        cluster["metadata"] = metadata;
        cluster["metadata"]["name"] = json!("x");
        cluster["metadata"]["namespace"] = json!("a");
        cluster["metadata"]["uid"] = json!("u");
    })
}

/// How it is written, and how many pods that restarts.
#[track_caller]
fn effect(run: Run) -> (String, usize) {
    let plan = run.plan();
    (text(&plan["via"]).to_owned(), plan.steps("direct").len())
}

#[test]
fn a_backup_task_restarts_nothing_beside_a_server_side_application() {
    let repository = Repository::with("no-helm");
    let one = cluster("a/x", 1);
    let add = |application: Value, cluster: &Value, flags: &str| {
        repository.change(
            &[application.clone(), cluster.clone()],
            &[application, with_a_backup(cluster)],
            &format!("{OLD_OPERATOR} {flags}"),
        )
    };
    let server_side = syncing(json!(["ServerSideApply=true"]));
    let elsewhere = edited(&server_side, |own| own["spec"]["source"]["path"] = json!("not/here"));
    for application in [&server_side, &elsewhere] {
        let run = add(application.clone(), &one, "").exits(0).says("Written server-side by Application orders");
        assert_eq!(effect(run), ("server-side".into(), 0));
        let text = repository.plan(&format!("-f deploy --current-ref main {OLD_OPERATOR}")).stdout;
        assert!(text.starts_with("SAFE"), "{text}");
    }
    let restarted = ("client-side".to_owned(), 1);
    assert_eq!(effect(add(syncing(json!([])), &one, "")), restarted);
    assert_eq!(effect(add(server_side.clone(), &one, "--via client-side")), restarted);
    let opted_out = edited(&one, |own| {
        own["metadata"]["annotations"] = json!({"argocd.argoproj.io/sync-options": "ServerSideApply=false"})
    });
    assert_eq!(effect(add(server_side.clone(), &opted_out, "")), restarted);
    // Neither of these deploys it.
    assert_eq!(
        effect(add(edited(&elsewhere, |own| own["spec"]["destination"]["namespace"] = json!("b")), &one, "")),
        restarted
    );
    repository.manifests("web/all.yaml", &[config_map("web", json!({}))]);
    assert_eq!(
        effect(add(edited(&server_side, |own| own["spec"]["source"]["path"] = json!("web")), &one, "")),
        restarted
    );
}

#[test]
fn going_back_to_client_side_adds_the_annotation() {
    let repository = Repository::with("no-helm");
    let side = |options| [syncing(options), cluster("a/x", 3)];
    let run = repository.change(&side(json!(["ServerSideApply=true"])), &side(json!([])), OLD_OPERATOR);
    assert_eq!(effect(run), ("client-side".into(), 3));
}

#[test]
fn an_annotation_on_the_object_outweighs_the_application() {
    let repository = Repository::with("no-helm");
    let recorded =
        json!({"annotations": {"kubectl.kubernetes.io/last-applied-configuration": cluster("a/x", 3).to_string()}});
    repository.manifests("old.yaml", &[exported(recorded)]);
    repository
        .manifests("deploy/all.yaml", &[syncing(json!(["ServerSideApply=true"])), with_a_backup(&cluster("a/x", 3))]);
    assert_eq!(
        effect(repository.plan(&format!("-f deploy --current old.yaml -o json {OLD_OPERATOR}"))).0,
        "client-side"
    );
}

#[test]
fn the_destination_is_the_namespace_of_a_cluster_that_has_none() {
    let repository = Repository::with("no-helm");
    let bare = edited(&cluster("a/x", 3), |cluster| cluster["metadata"] = json!({"name": "x"}));
    let namespace = |cluster: &Value, flags| {
        repository.change(&[], &[syncing(json!([])), cluster.clone()], flags).plan()["target"]["namespace"].clone()
    };
    assert_eq!([namespace(&bare, ""), namespace(&bare, "-n b"), namespace(&cluster("c/x", 3), "")], ["a", "b", "c"]);
}

#[test]
fn a_renamed_deployer_relabels_the_pods_of_an_old_operator() {
    let repository = Repository::with("no-helm");
    let flux = flux_kustomization(json!({"path": "deploy"}));
    let marks = [
        json!({"labels": {"kustomize.toolkit.fluxcd.io/name": "apps", "kustomize.toolkit.fluxcd.io/namespace": "a"}}),
        json!({"annotations": {"argocd.argoproj.io/tracking-id": "orders:scylla.scylladb.com/ScyllaCluster:a/x"}}),
    ];
    for (deployer, marks) in [flux, syncing(json!(["ServerSideApply=true"]))].into_iter().zip(marks) {
        let renamed = edited(&deployer, |own| own["metadata"]["name"] = json!("new"));
        repository.manifests("old.yaml", &[exported(marks)]);
        for (desired, restarts) in [(&deployer, 0), (&renamed, 3)] {
            let [current, desired] = [&deployer, desired].map(|own| [own.clone(), cluster("a/x", 3)]);
            assert_eq!(effect(repository.change(&current, &desired, OLD_OPERATOR)).1, restarts);
            assert_eq!(
                effect(repository.plan(&format!("-f deploy --current old.yaml -o json {OLD_OPERATOR}"))).1,
                restarts
            );
        }
    }
}
