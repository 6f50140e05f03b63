//! An Application's charts and kustomize options.

use super::server::ChartServer;
use super::*;

fn with_helm(helm: Value) -> [Value; 1] {
    [application(json!({"repoURL": "https://git.example.com/infra.git", "path": "charts/db", "helm": helm}))]
}

#[test]
fn fewer_members_in_an_application_fail_the_gate_at_their_line() {
    for_each_helm(|repository| {
        for [current, desired] in [
            [THREE, ONE].map(|text| json!({"values": text})),
            [3, 1].map(|count| json!({"valuesObject": sized(count)})),
        ] {
            let place = shrinks(repository.change(&with_helm(current), &with_helm(desired), "--via server-side"));
            assert_eq!(place, repository.line_of("deploy/all.yaml", "members: 1"));
        }
    });
}

#[test]
fn parameters_win_over_the_values_object_and_that_over_values_and_files() {
    for_each_helm(|repository| {
        repository
            .write("charts/db/prod.yaml", "redeploy: file\nmemory: 9Gi\nseeds: [file]")
            .write("reason.txt", "read");
        let helm = json!({
            "releaseName": "own",
            "valueFiles": ["prod.yaml", "absent.yaml"],
            "ignoreMissingValueFiles": true,
            "values": "memory: 1Gi",
            "valuesObject": {"redeploy": "object", "seeds": ["object"]},
            "parameters": [{"name": "redeploy", "value": "by: {{ .Release.Name }}, $ARGOCD_APP_NAME", "forceString": true}],
        });
        let changed = |helm: Value| {
            changes(&repository.change(&with_helm(json!({})), &with_helm(helm), "--via server-side").plan())
        };
        let expected = [
            "spec.datacenter.racks[a].resources.limits.memory: \"9Gi\"",
            "spec.externalSeeds: [\"object\"]",
            "spec.forceRedeploymentReason: \"by: own, orders\"",
        ];
        assert_eq!(changed(helm), expected);
        let from_a_file = json!({"fileParameters": [{"name": "redeploy", "path": "/reason.txt"}]});
        assert_eq!(changed(from_a_file), ["spec.forceRedeploymentReason: \"read\""]);
    });
}

#[test]
fn values_files_may_come_from_another_source_or_from_the_chart() {
    for_each_helm(|repository| {
        let server = ChartServer::start(repository);
        let side = |files: Value, revision: &str| {
            let chart = json!({"repoURL": server.url(), "chart": "scylla", "targetRevision": "1.0.0", "helm": {"valueFiles": files}});
            let values =
                json!({"repoURL": "https://git.example.com/infra.git", "targetRevision": revision, "ref": "values"});
            let operator = json!({"repoURL": server.url(), "chart": "scylla-operator"});
            [with_spec(&application(Value::Null), "sources", json!([chart, values, operator]))]
        };
        let flags = "--via server-side";
        shrinks(repository.change(&side(json!([]), "main"), &side(json!(["small.yaml"]), "main"), flags));
        let files = json!(["$values/envs/*.yaml"]);
        repository.write("envs/a.yaml", ONE).write("envs/b.yaml", THREE);
        repository
            .change(&side(files.clone(), "main"), &side(files.clone(), "v2"), flags)
            .exits(1)
            .says("the revision or repository");
        repository.manifests("deploy/all.yaml", &side(files, "main")).write("envs/b.yaml", ONE);
        assert_eq!(shrinks(repository.review(flags)), "envs/b.yaml:3");
        repository.git("remote add origin https://git.example.com/another.git");
        repository.review(flags).exits(1).says("envs/ is not in this repository");
    });
}

#[test]
fn a_folder_may_override_its_application() {
    with_one_helm(&[], |repository| {
        repository.manifests("deploy/all.yaml", &[application(json!({"path": "charts/db"}))]).commit();
        repository.write("charts/db/.argocd-source.yaml", &json!({"helm": {"valuesObject": sized(1)}}).to_string());
        shrinks(repository.review("--via server-side"));
    });
}

#[test]
fn another_destination_is_no_change_in_place() {
    with_one_helm(&[], |repository| {
        let current = with_helm(json!({}));
        let moved = edited(&current[0], |application| application["spec"]["destination"]["name"] = json!("west"));
        repository.change(&current, &[moved], "").exits(1).says("has another destination");
    });
}

#[test]
fn kustomize_options_apply_to_the_folder() {
    with_one_helm(&["kubectl"], |repository| {
        repository
            .manifests("db/cluster.yaml", &[cluster("a/x", 3)])
            .write("db/kustomization.yaml", "resources: [cluster.yaml]");
        let side = |options: Value| [application(json!({"path": "db", "kustomize": options}))];
        let change = |options| repository.change(&side(json!({})), &side(options), "--via server-side");
        shrinks(change(json!({"patches": [{"target": {"name": "x"}, "patch": resize(1)}]})));
        let metadata =
            change(json!({"commonLabels": {"app": "${ARGOCD_APP_NAME}"}, "commonAnnotations": {"b": "c"}})).plan();
        assert_eq!(changes(&metadata), ["metadata.annotations.b: \"c\"", "metadata.labels.app: \"orders\""]);
        change(json!({"namePrefix": "new-"})).exits(3).says("cluster-removed").says("new-x");
    });
}

#[test]
fn a_plugin_stops_the_gate_when_its_cluster_changes() {
    let repository = Repository::with("no-helm");
    let side = |members| [application(json!({"path": "deploy", "plugin": {"name": "vault"}})), cluster("a/x", members)];
    is_quiet(repository.change(&side(3), &side(3), ""));
    repository.change(&side(3), &side(4), "").exits(1).says("a plugin of Argo CD is not rendered");
    repository.review("--allow unsupported-kind").exits(0).says("members");
}
