//! A HelmRelease's values, names and post-renderers.

use super::*;

fn from(references: Value) -> Value {
    with_spec(&local_release(Value::Null), "valuesFrom", references)
}

#[test]
fn fewer_members_in_a_release_fail_the_gate_at_their_line() {
    for_each_helm(|repository| {
        let run = repository.change(&[local_release(sized(3))], &[local_release(sized(1))], "");
        assert_eq!((&run.plan()["via"], run.stderr.as_str()), (&json!("helm"), ""));
        assert_eq!(shrinks(run), repository.line_of("deploy/all.yaml", "members: 1"));
        repository.manifests("old.yaml", &[local_release(sized(3))]);
        shrinks(repository.plan("-f deploy/all.yaml --current old.yaml -o json").says("both sides read charts/db"));
    });
}

#[test]
fn an_unchanged_release_is_rendered_only_where_it_has_a_part_in_the_plan() {
    with_one_helm(&[], |repository| {
        let release = [local_release(sized(3))];
        let count =
            |current: &[Value], desired: &[Value], flags| repository.change(current, desired, flags).plans().len();
        assert_eq!(count(&release, &release, ""), 1);
        assert_eq!(count(&release, &release, "--allow-empty"), 0);
        assert_eq!(count(&release, &release, "--allow-empty --operator-version 1.20 --to-operator-version 1.21"), 1);
        let beside = |members| [release[0].clone(), cluster("b/x", members)];
        assert_eq!(count(&beside(3), &beside(4), ""), 1);
        assert_eq!(count(&beside(3), &beside(4), "--multi-dc"), 2);
        let configured = |text| [release[0].clone(), config_map("own", json!({"scylla.yaml": text}))];
        assert_eq!(count(&configured("a: 1"), &configured("a: 2"), "--allow-empty"), 1);
    });
}

#[test]
fn config_maps_are_merged_in_order_below_the_inline_values() {
    for_each_helm(|repository| {
        let release = from(json!([
            {"kind": "ConfigMap", "name": "common"},
            {"kind": "ConfigMap", "name": "sizes", "valuesKey": "prod.yaml"},
            {"kind": "ConfigMap", "name": "sizes", "valuesKey": "absent.yaml", "optional": true},
        ]));
        let side = |release: &Value, sizes: &str| {
            let common = config_map("common", json!({"values.yaml": sized(5).to_string()}));
            [release.clone(), common, config_map("sizes", json!({"prod.yaml": sizes}))]
        };
        let place = shrinks(repository.change(&side(&release, THREE), &side(&release, ONE), ""));
        assert_eq!(place, repository.line_of("deploy/all.yaml", "members: 1"));
        let overridden = with_spec(&release, "values", sized(3));
        assert!(changes(&repository.change(&side(&overridden, THREE), &side(&overridden, ONE), "").plan()).is_empty());
    });
}

#[test]
fn a_target_path_sets_one_value() {
    for_each_helm(|repository| {
        let side = |path: &str, values: Value, text: &str| {
            let release = from(json!([{"kind": "ConfigMap", "name": "one", "valuesKey": "k", "targetPath": path}]));
            [with_spec(&release, "values", values), config_map("one", json!({"k": text}))]
        };
        let members = |text| side("racks[0].members", sized(5), text);
        shrinks(repository.change(&members("3"), &members("1"), ""));
        let twice = |text| side("memory", json!({"memory": "8Gi"}), text);
        repository.change(&twice("8Gi"), &twice("9Gi"), "").exits(1).says("memory is set both by targetPath");
    });
}

#[test]
fn a_config_map_may_be_anywhere_in_the_repository_and_an_optional_one_nowhere() {
    with_one_helm(&[], |repository| {
        let release = [from(
            json!([{"kind": "ConfigMap", "name": "sizes"}, {"kind": "ConfigMap", "name": "extra", "optional": true}]),
        )];
        let sizes = |text: &str| {
            repository.manifests("settings/sizes.yaml", &[config_map("sizes", json!({"values.yaml": text}))])
        };
        sizes(THREE).manifests("deploy/all.yaml", &release).commit();
        sizes(ONE);
        shrinks(repository.review("").says("the optional ConfigMap extra is not in the input"));
        repository.write("settings/sizes.yaml", "");
        repository.review("").exits(1).says("the ConfigMap sizes is not in the input or the repository");
    });
}

#[test]
fn a_generated_config_map_is_built_with_or_without_k() {
    with_one_helm(&["kubectl"], |repository| {
        let names = "nameReference: [{kind: ConfigMap, fieldSpecs: [{kind: HelmRelease, path: spec/valuesFrom/name}]}]";
        let kustomization = "namespace: a\nresources: [release.yaml]\nconfigurations: [names.yaml]\n\
            configMapGenerator: [{name: sizes, files: [values.yaml=sizes.yaml]}]";
        repository.manifests("deploy/release.yaml", &[from(json!([{"kind": "ConfigMap", "name": "sizes"}]))]);
        repository.write("deploy/kustomization.yaml", kustomization).write("deploy/names.yaml", names);
        repository.write("deploy/sizes.yaml", THREE).commit();
        repository.write("deploy/sizes.yaml", ONE);
        assert_eq!(shrinks(repository.review("")), "deploy/sizes.yaml:3");
        assert_eq!(shrinks(repository.plan("-k deploy --current-ref main -o json")), "deploy/sizes.yaml:3");
    });
}

#[test]
fn values_files_take_the_place_of_the_charts_own() {
    with_one_helm(&[], |repository| {
        let release = edited(&local_release(Value::Null), |release| {
            release["spec"]["chart"]["spec"]["valuesFiles"] = json!(["./charts/db/values.yaml", "./envs/prod.yaml"]);
        });
        repository.write("envs/prod.yaml", THREE).manifests("deploy/all.yaml", std::slice::from_ref(&release)).commit();
        repository.write("envs/prod.yaml", ONE);
        assert_eq!(shrinks(repository.review("")), "envs/prod.yaml:3");
        let alone =
            edited(&release, |release| release["spec"]["chart"]["spec"]["valuesFiles"] = json!(["envs/prod.yaml"]));
        repository.manifests("deploy/all.yaml", &[alone]);
        repository.review("").exits(3).plan().finding("cluster-removed");
    });
}

#[test]
fn post_renderers_and_common_metadata_apply() {
    with_one_helm(&["kubectl"], |repository| {
        let release = local_release(sized(3));
        let patched = |members| json!({"kustomize": {"patches": [{"target": {"kind": "ScyllaCluster"}, "patch": resize(members)}]}});
        let current = std::slice::from_ref(&release);
        shrinks(repository.change(
            current,
            &[with_spec(&release, "postRenderers", json!([patched(5), patched(1)]))],
            "",
        ));
        let labelled = with_spec(&release, "commonMetadata", json!({"labels": {"team": "data"}}));
        let plan = repository.change(current, &[labelled], "--operator-version 1.14").plan();
        assert_eq!(changes(&plan), [r#"metadata.labels.team: "data""#]);
        assert_eq!(plan.steps("direct").len(), 3);
    });
}

#[test]
fn the_release_has_the_name_and_namespace_that_flux_gives_it() {
    with_one_helm(&[], |repository| {
        let release = local_release(json!({"redeploy": "{{ .Release.Namespace }}/{{ .Release.Name }}"}));
        let targeted = |release: &Value| [with_spec(release, "targetNamespace", json!("prod"))];
        let plan = repository.change(&targeted(&local_release(json!({}))), &targeted(&release), "").plan();
        assert_eq!(plan["target"]["namespace"], "prod");
        assert_eq!(changes(&plan), [r#"spec.forceRedeploymentReason: "prod/prod-orders""#]);
    });
}

#[test]
fn what_flux_uninstalls_is_never_no_change() {
    with_one_helm(&[], |repository| {
        let current = [local_release(sized(3))];
        let renamed = edited(&current[0], |release| release["metadata"]["name"] = json!("sales"));
        let others =
            [with_spec(&current[0], "releaseName", json!("b")), with_spec(&current[0], "storageNamespace", json!("b"))];
        for desired in others.into_iter().chain([renamed, cluster("a/c", 3)]) {
            repository
                .change(&current, &[desired], "")
                .exits(1)
                .says("Flux uninstalls it, which deletes ScyllaCluster c");
        }
        is_quiet(repository.change(&current, &[with_spec(&current[0], "releaseName", json!("orders"))], ""));
        repository.change(&current, &[], "").exits(3).plan().finding("cluster-removed");
        // A release deletes what it no longer makes, with or without --prune.
        repository.manifests("old.yaml", &current).manifests("new.yaml", &[local_release(json!({"cluster": "d"}))]);
        repository.plan("-f new.yaml --current old.yaml").exits(3).says("cluster-removed");
    });
}

#[test]
fn an_export_of_the_cluster_is_what_a_release_is_compared_with() {
    with_one_helm(&[], |repository| {
        let export = edited(&cluster("a/c", 3), |cluster| {
            cluster["metadata"]["uid"] = json!("u");
            cluster["metadata"]["labels"] =
                json!({"helm.toolkit.fluxcd.io/name": "orders", "helm.toolkit.fluxcd.io/namespace": "a"});
        });
        repository.manifests("old.yaml", &[export]).manifests("new.yaml", &[local_release(sized(1))]);
        repository.plan("-f new.yaml --current old.yaml").exits(3).says("below-replication-factor");
        repository
            .plan("-f new.yaml --current old.yaml --out plan")
            .exits(1)
            .says("no plan for what HelmRelease orders deploys");
        repository.manifests("new.yaml", &[local_release(json!({"cluster": "d"}))]);
        repository.plan("-f new.yaml --current old.yaml").exits(3).says("cluster-removed");
    });
}

#[test]
fn a_release_that_has_moved_into_the_paths_is_no_creation() {
    with_one_helm(&[], |repository| {
        repository.manifests("elsewhere/db.yaml", &[local_release(sized(3))]).commit();
        repository.manifests("deploy/db.yaml", &[local_release(sized(1))]).write("elsewhere/db.yaml", "");
        repository.review("").exits(1).says("HelmRelease orders was in main:elsewhere/db.yaml");
        shrinks(repository.review("-f elsewhere"));
    });
}

#[test]
fn environments_that_swap_their_values_have_both_changed() {
    with_one_helm(&[], |repository| {
        let write = |prod: u32, test: u32| {
            repository.manifests("deploy/prod/db.yaml", &[local_release(sized(prod))]);
            repository.manifests("deploy/test/db.yaml", &[local_release(sized(test))])
        };
        write(3, 1).commit();
        write(1, 1);
        shrinks(repository.review(""));
        write(2, 2);
        repository.review("").exits(1).says("plan each environment on its own");
        write(1, 3);
        repository.review("").exits(1).says("plan each environment on its own");
    });
}
