//! What a Flux Kustomization does to the clusters and releases in its folder.

use super::*;

fn of_folder(path: &str, mut spec: Value) -> Value {
    spec["path"] = path.into();
    spec["sourceRef"] = json!({"kind": "GitRepository", "name": "infra"});
    flux_kustomization(spec)
}

fn with_members(members: &str) -> Value {
    edited(&cluster("a/x", 3), |cluster| cluster["spec"]["datacenter"]["racks"][0]["members"] = members.into())
}

#[test]
fn patches_apply_whether_the_folder_is_in_the_input_or_only_named() {
    with_one_helm(&["kubectl"], |repository| {
        repository.manifests("db/cluster.yaml", &[cluster("a/x", 3)]);
        let patched =
            of_folder("./db", json!({"patches": [{"target": {"kind": "ScyllaCluster"}, "patch": resize(1)}]}));
        shrinks(repository.change(&[of_folder("./db", json!({}))], std::slice::from_ref(&patched), ""));
        shrinks(repository.review("-f db"));
        // The patch hides a change of the file.
        repository.commit();
        repository.manifests("db/cluster.yaml", &[cluster("a/x", 2)]);
        assert!(changes(&repository.review("-f db").plan()).is_empty());
    });
}

#[test]
fn a_patch_applies_where_the_folder_is_not_at_hand() {
    let case = |name: &str| {
        std::fs::read_to_string(root().join(format!("testdata/cases/flux-patch-without-kind/{name}.yaml"))).unwrap()
    };
    with_one_helm(&["kubectl"], |repository| {
        repository.write("old.yaml", &case("current")).write("new.yaml", &case("desired"));
        let plan = repository.plan("-f new.yaml --current old.yaml --fail-on warning -o json").exits(3).plan();
        assert_eq!(changes(&plan), ["spec.datacenter.racks[a].members: 0"]);
    });
}

#[test]
fn a_copy_of_a_folders_cluster_is_patched_in_its_place() {
    with_one_helm(&["kubectl"], |repository| {
        let patched = of_folder("db", json!({"patches": [{"target": {"name": "x"}, "patch": resize(3)}]}));
        repository.manifests("db/cluster.yaml", &[cluster("a/x", 3)]);
        repository.manifests("old.yaml", &[patched.clone(), cluster("a/x", 3)]);
        repository.manifests("new.yaml", &[patched, with_spec(&cluster("a/x", 1), "version", json!("6.2.3"))]);
        assert_eq!(
            changes(&repository.plan("-f new.yaml --current old.yaml -o json").plan()),
            ["spec.version: \"6.2.3\""]
        );
    });
}

#[test]
fn a_target_namespace_and_common_metadata_apply() {
    with_one_helm(&["kubectl"], |repository| {
        repository.manifests("deploy/db/cluster.yaml", &[cluster("a/x", 3)]);
        let current = [of_folder("deploy/db", json!({"targetNamespace": "prod"}))];
        let desired = with_spec(&current[0], "commonMetadata", json!({"annotations": {"team": "data"}}));
        let plan = repository.change(&current, &[desired], "").plan();
        assert_eq!((&plan["target"]["namespace"], &plan["via"]), (&json!("prod"), &json!("server-side")));
        assert_eq!(changes(&plan), ["metadata.annotations.team: \"data\""]);
        let moved = with_spec(&current[0], "targetNamespace", json!("other"));
        repository.change(&current, &[moved], "").exits(3).says("cluster-removed");
    });
}

#[test]
fn variables_are_filled_in_by_flux() {
    with_one_helm(&["flux"], |repository| {
        repository.manifests("deploy/db/cluster.yaml", &[with_members("${NODES:=3}")]);
        let side = |inline: Value, data: Value| {
            let post_build = json!({"substitute": inline, "substituteFrom": [{"kind": "ConfigMap", "name": "vars"}]});
            [of_folder("deploy/db", json!({"postBuild": post_build})), config_map("vars", data)]
        };
        let current = side(json!({}), json!({"OTHER": "1"}));
        let place = shrinks(repository.change(&current, &side(json!({}), json!({"NODES": "1"})), ""));
        assert_eq!(place, repository.line_of("deploy/db/cluster.yaml", "NODES"));
        shrinks(repository.change(&current, &side(json!({"NODES": "1"}), json!({"NODES": "5"})), ""));
    });
}

#[test]
fn a_variable_of_a_secret_stops_the_gate_only_when_something_changes() {
    let repository = Repository::with("no-helm");
    let side = |nodes: &str, other: &str| {
        let post_build = json!({"substituteFrom": [{"kind": "Secret", "name": "vars"}]});
        let secret = json!({"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "vars"}, "stringData": {"NODES": nodes, "OTHER": other}});
        [of_folder("deploy/db", json!({"postBuild": post_build})), secret]
    };
    repository.manifests("deploy/db/cluster.yaml", &[with_members("${NODES}")]);
    is_quiet(repository.change(&side("3", "a"), &side("3", "b"), ""));
    let run = repository.change(&side("3", "a"), &side("hunter2", "a"), "").exits(1);
    assert!(!run.says("its variable NODES may come from the Secret vars").stderr.contains("hunter2"));
}

/// The usual layout: Flux bootstraps `clusters/prod`, which names an overlay, which patches a base.
#[test]
fn a_release_is_followed_through_every_layer() {
    with_one_helm(&["kubectl", "flux"], |repository| {
        let post_build = json!({"postBuild": {"substituteFrom": [{"kind": "ConfigMap", "name": "vars"}]}});
        let patch = json!({"apiVersion": "kustomize.toolkit.fluxcd.io/v1", "kind": "Kustomization", "metadata": {"name": "any"}, "spec": post_build});
        let root = of_folder(
            "./clusters/prod",
            json!({"patches": [{"target": {"name": "apps"}, "patch": patch.to_string()}]}),
        );
        let root = edited(&root, |root| root["metadata"]["name"] = json!("flux-system"));
        let settings = |nodes: &str| {
            repository.manifests("clusters/prod/settings.yaml", &[config_map("vars", json!({"NODES": nodes}))])
        };
        let overlay = |members: &str| {
            let patch = object("helm.toolkit.fluxcd.io/v2", "HelmRelease", "orders", json!({"values": sized(members)}));
            repository.manifests("apps/prod/sizes.yaml", &[patch])
        };
        repository.manifests("clusters/prod/flux-system/sync.yaml", &[root]);
        repository.write("clusters/prod/flux-system/kustomization.yaml", "resources: [sync.yaml]");
        repository.manifests("clusters/prod/apps.yaml", &[of_folder("./apps/prod", json!({}))]);
        repository.manifests("apps/base/release.yaml", &[local_release(sized(5))]);
        repository.write("apps/base/kustomization.yaml", "resources: [release.yaml]");
        repository.write(
            "apps/prod/kustomization.yaml",
            "resources: [../base, 'https://example.invalid/crds.yaml']\npatches: [{path: sizes.yaml}]",
        );
        settings("3");
        overlay("${NODES}").commit();
        settings("1");
        for input in ["-R -f clusters -f apps", "-R -f clusters/prod"] {
            shrinks(repository.plan(&format!("{input} --current-ref main -o json")));
        }
        repository
            .write("apps/prod/kustomization.yaml", "resources: [../base]\npatches: [{path: sizes.yaml}]")
            .commit();
        overlay("${NODES:=2}");
        repository
            .plan("-k apps/prod --current-ref main")
            .exits(1)
            .says("the Flux Kustomization that sets them is not in the input");
        repository.plan("-k apps/prod -R -f clusters/prod --current-ref main").exits(0).says("NO CHANGES");
    });
}

#[test]
fn two_folders_are_compared_each_with_its_own_files() {
    with_one_helm(&["kubectl"], |repository| {
        for (side, members) in [("old", 3), ("new", 1)] {
            let patch =
                json!([{"op": "replace", "path": "/spec/values/racks/0/members", "value": members}]).to_string();
            let patches = json!({"patches": [{"target": {"kind": "HelmRelease"}, "patch": patch}]});
            repository.manifests(&format!("{side}/flux/apps.yaml"), &[of_folder("./db", patches)]);
            repository.manifests(&format!("{side}/db/release.yaml"), &[local_release(sized(5))]);
        }
        shrinks(repository.plan("-R -f new --current old -o json"));
        shrinks(repository.plan("-f new/flux --current old/flux -o json"));
    });
}

#[test]
fn a_cluster_that_its_kustomization_lets_go_of_stops_the_gate() {
    let repository = Repository::with("no-helm");
    repository.manifests("deploy/db/cluster.yaml", &[cluster("a/x", 3)]);
    let deployed = [of_folder("deploy/db", json!({"prune": true}))];
    repository.change(&deployed, &[], "").exits(1).says("ScyllaCluster x is no longer deployed by Kustomization apps");
    is_quiet(repository.change(&[], &deployed, ""));
}

#[test]
fn one_cluster_in_two_environments_is_planned_once() {
    let repository = Repository::with("no-helm");
    let both = ["prod", "test"]
        .map(|name| edited(&of_folder("deploy/db", json!({})), |own| own["metadata"]["name"] = name.into()));
    repository.manifests("deploy/all.yaml", &both).manifests("deploy/db/cluster.yaml", &[cluster("a/x", 3)]).commit();
    assert_eq!(repository.review("").exits(0).plans().len(), 1);
    repository.manifests("deploy/db/cluster.yaml", &[cluster("a/x", 1)]);
    shrinks(repository.review(""));
}
