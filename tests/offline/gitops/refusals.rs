//! What cannot be rendered, here for want of Helm or of its chart, stops the gate if it has changed, and only then.

use super::*;
use crate::support::{plan_texts, run};

pub fn application_set(generators: Value, source: Value) -> Value {
    let spec = json!({"generators": generators, "template": {"spec": {"source": source}}});
    object("argoproj.io/v1alpha1", "ApplicationSet", "orders", spec)
}

/// Plans these objects beside a cluster that does not change.
pub fn beside(current: &[Value], desired: &[Value], flags: &str) -> Run {
    let unchanged = [cluster("a/x", 3)];
    let project = Project::changing(&[&unchanged, current].concat(), &[&unchanged, desired].concat());
    without_programs(&project, &format!("-f new.yaml --current old.yaml {flags}"))
}

fn without_programs(project: &Project, flags: &str) -> Run {
    let mut plugin = project.command(PLUGIN);
    Run::of(plugin.arg("plan").args(flags.split_whitespace()).env("HELM_BIN", "no-helm").env("KUBECTL_PATH", "false"))
}

fn case(name: &str, desired: &str, flags: &str) -> Run {
    run(&format!("plan --current testdata/cases/{name}/current.yaml -f testdata/cases/{name}/{desired}.yaml {flags}"))
}

#[test]
fn changed_values_of_an_application_are_refused() {
    let name = "argo-chart-values-changed";
    case(name, "desired", "")
        .exits(1)
        .says("desired.yaml:24: Application orders deploys the scylla chart, and has changed");
    case(name, "desired", "--allow-empty --fail-on never").exits(1);
    case(name, "desired", "--allow unsupported-kind").exits(0).says("warning").says("NO CHANGES");
    is_quiet(case(name, "current", ""));
}

#[test]
fn a_release_of_the_scylla_chart_is_refused_if_it_comes_goes_or_changes() {
    let releases = |chart: &str| {
        [
            helm_release(chart),
            helm_release(&format!("./charts/{chart}-1.21.1.tgz")),
            application(json!({"chart": chart})),
            application(json!({"repoURL": format!("oci://charts.example.com/{chart}"), "path": "."})),
            application(json!({"repoURL": "https://example.com/scylla-operator.git", "path": format!("helm/{chart}")})),
            with_spec(&application(Value::Null), "sources", json!([{"ref": "values"}, {"chart": chart}])),
            application_set(json!([]), json!({"chart": chart})),
            application_set(json!([{"list": {"elements": [{"chart": chart}]}}]), json!({"chart": "{{chart}}"})),
        ]
    };
    let sides = |release: Value| ([with_spec(&release, "targetNamespace", json!("b"))], [release]);
    for (changed, release) in releases("scylla").map(sides) {
        beside(&[], &release, "").exits(1).says("orders deploys the scylla chart, and is new");
        beside(&release, &[], "").exits(1).says("and was removed");
        beside(&release, &changed, "").exits(1).says("and has changed");
        is_quiet(beside(&release, &release, ""));
    }
    for chart in ["scylla-operator", "scylla-manager", "scylladb", "redis"] {
        for (changed, release) in releases(chart).map(sides) {
            is_quiet(beside(&release, &changed, ""));
        }
    }
}

#[test]
fn another_version_of_the_operators_chart_is_a_warning() {
    let releases = |chart: &str, version: &str| {
        let flux = edited(&helm_release(chart), |own| own["spec"]["chart"]["spec"]["version"] = json!(version));
        [flux, application(json!({"chart": chart, "targetRevision": version}))].map(|release| [release])
    };
    let bumps = |chart| releases(chart, "1.20.0").into_iter().zip(releases(chart, "1.21.1"));
    for (old, new) in bumps("scylla-operator") {
        beside(&old, &new, "").exits(0).says("another version of the operator restarts every cluster");
        is_quiet(beside(&[], &new, ""));
    }
    bumps("scylla-manager").for_each(|(old, new)| is_quiet(beside(&old, &new, "")));
}

#[test]
fn allow_empty_excuses_no_release() {
    let release = [helm_release("scylla")];
    Project::changing(&[], &release).plan("--allow-empty").exits(1).says("is new");
    Project::changing(&release, &[]).plan("--allow-empty").exits(1).says("was removed");
    Project::changing(&release, &release).plan("--allow-empty").exits(0);
}

#[test]
fn a_live_plan_cannot_know_a_release_to_be_unchanged() {
    Project::changing(&[], &[helm_release("scylla")])
        .run("plan -f new.yaml --allow-empty")
        .exits(1)
        .says("cannot be rendered: the HelmRepository charts is not in the input");
    Project::changing(&[], &[helm_release("redis")]).run("plan -f new.yaml --allow-empty").exits(0);
}

#[test]
fn a_chart_of_another_name_is_known_by_its_values() {
    let sized = |chart: &str, members: u32| {
        [with_spec(&helm_release(chart), "values", json!({"scylla": {"racks": [{"members": members}]}}))]
    };
    beside(&sized("platform", 3), &sized("platform", 1), "").exits(1).says("has changed");
    is_quiet(beside(&sized("scylla-manager", 3), &sized("scylla-manager", 1), ""));
}

#[test]
fn what_reaches_no_cluster_is_no_change() {
    let release = helm_release("scylla");
    let retimed = edited(&with_spec(&release, "interval", json!("5m")), |release| {
        release["metadata"]["labels"] = json!({"team": "data"});
    });
    is_quiet(beside(&[release], &[retimed], ""));
    let valued = |values: &str| [application(json!({"chart": "scylla", "helm": {"values": values}}))];
    is_quiet(beside(&valued(THREE), &valued(&format!("# Enough.\n{THREE}")), ""));
    beside(&valued(THREE), &valued(ONE), "").exits(1);
}

#[test]
fn an_export_may_hold_releases_that_are_not_the_inputs() {
    let release = helm_release("scylla");
    let export = [edited(&release, |export| {
        export["metadata"]["uid"] = json!("u");
        export["spec"]["chart"]["spec"]["reconcileStrategy"] = json!("ChartVersion");
    })];
    is_quiet(beside(&export, &[], ""));
    is_quiet(beside(&export, &[release], ""));
    beside(&export, &[], "--prune").exits(1).says("was removed");
}

#[test]
fn values_from_a_config_map_or_a_secret_count_and_are_never_shown() {
    for (kind, field) in [("ConfigMap", "data"), ("Secret", "stringData")] {
        let side = |chart: &str, key: &str, text: &str| {
            let mut values = json!({"apiVersion": "v1", "kind": kind, "metadata": {"name": "sizes"}});
            values[field] = json!({key: text});
            [with_spec(&helm_release(chart), "valuesFrom", json!([{"kind": kind, "name": "sizes"}])), values]
        };
        let change = |chart, key| beside(&side(chart, key, "word: old"), &side(chart, key, "word: hunter2"), "");
        let refused = change("scylla", "values.yaml").exits(1).says(&format!("its {kind} sizes has changed"));
        assert!(!refused.stderr.contains("hunter2"));
        is_quiet(change("scylla", "unused.yaml"));
        is_quiet(change("redis", "values.yaml"));
    }
}

#[test]
fn the_chart_may_be_named_by_another_object() {
    let side = |chart: &str, tag: &str| {
        let repository = json!({"url": format!("oci://charts.example.com/{chart}"), "ref": {"tag": tag}});
        let release = json!({"chartRef": {"kind": "OCIRepository", "name": "db"}});
        [
            object("source.toolkit.fluxcd.io/v1", "OCIRepository", "db", repository),
            object("helm.toolkit.fluxcd.io/v2", "HelmRelease", "orders", release),
        ]
    };
    beside(&side("scylla", "1.20"), &side("scylla", "1.21"), "").exits(1).says("its OCIRepository db has changed");
    is_quiet(beside(&side("scylla-manager", "1.20"), &side("scylla-manager", "1.21"), ""));
    beside(&side("scylla-operator", "1.20"), &side("scylla-operator", "1.21"), "").exits(0).says("of the operator");
}

#[test]
fn flux_may_patch_a_release_or_fill_in_its_variables() {
    let release = with_spec(&helm_release("scylla"), "values", json!({"racks": [{"members": "${NODES:=3}"}]}));
    let change = |spec: Value| {
        let current = flux_kustomization(json!({"postBuild": {"substitute": {"REGION": "us"}}}));
        let desired = spec
            .as_object()
            .unwrap()
            .iter()
            .fold(current.clone(), |own, (key, value)| with_spec(&own, key, value.clone()));
        beside(&[release.clone(), current], &[release.clone(), desired], "")
    };
    let patch = |name: &str| json!({"patches": [{"target": {"kind": "HelmRelease", "name": name}, "patch": "[]"}]});
    change(patch("orders")).exits(1).says("HelmRelease orders deploys the scylla chart");
    is_quiet(change(patch("redis")));
    change(json!({"postBuild": {"substitute": {"NODES": "1"}}}))
        .exits(1)
        .says("HelmRelease orders deploys the scylla chart");
    is_quiet(change(json!({"postBuild": {"substitute": {"REGION": "eu"}}})));
}

/// Commits these files with a release and a cluster in `deploy`, and plans a change of one file.
pub fn file_change(release: &Value, files: &[(&str, &str)], (file, text): (&str, &str)) -> Run {
    let project = Project::new();
    project.manifests("deploy/c.yaml", &[cluster("a/x", 3)]);
    project.manifests("deploy/db/release.yaml", std::slice::from_ref(release));
    for (file, text) in files {
        project.write(file, text);
    }
    project.commit();
    without_programs(project.write(file, text), "-R -f deploy --current-ref main")
}

#[test]
fn a_values_file_counts_wherever_it_is_in_the_repository() {
    let sources = json!([{"chart": "scylla", "helm": {"valueFiles": ["$values/envs/prod.yaml"]}}, {"ref": "values"}]);
    let releases = [
        with_spec(&application(Value::Null), "sources", sources),
        application(json!({"path": "charts/db", "helm": {"valueFiles": ["../../envs/prod.yaml"]}})),
        application_set(json!([]), json!({"path": "{{path}}", "helm": {"valueFiles": ["/envs/{{ .name }}.yaml"]}})),
        application_set(json!([{"git": {"files": [{"path": "envs/**/*.yaml"}]}}]), json!({"path": "{{path}}"})),
    ];
    let files = [("envs/prod.yaml", THREE), ("envs/web.yaml", "replicas: 3")];
    for release in &releases {
        file_change(release, &files, ("envs/prod.yaml", ONE)).exits(1).says("its file envs/prod.yaml has changed");
        is_quiet(file_change(release, &files, ("envs/prod.yaml", &format!("{THREE}# Enough.\r\n"))));
        is_quiet(file_change(release, &files, ("envs/web.yaml", "replicas: 1")));
    }
}

#[test]
fn a_chart_in_the_repository_may_wrap_the_scylla_chart() {
    let release = application(json!({"path": "charts/db"}));
    let change = |dependency: &str| {
        let chart = format!("{{apiVersion: v2, name: db, dependencies: [{{name: {dependency}, version: 1.21.1}}]}}");
        file_change(&release, &[("charts/db/Chart.yaml", &chart)], ("charts/db/values.yaml", "sysctls: []"))
    };
    change("scylla").exits(1).says("its file charts/db/values.yaml has changed");
    is_quiet(change("scylla-operator"));
}

#[test]
fn a_kustomization_that_is_not_built_may_generate_values_patch_a_release_or_drop_it() {
    let release = with_spec(&helm_release("scylla"), "valuesFrom", json!([{"kind": "ConfigMap", "name": "sizes"}]));
    let own = "deploy/db/kustomization.yaml";
    let listed = "resources: [release.yaml]\nconfigMapGenerator: [{name: sizes, files: [values.yaml=sizes.yaml]}]\n";
    let change =
        |file, text: &str| file_change(&release, &[(own, listed), ("deploy/db/sizes.yaml", THREE)], (file, text));
    change("deploy/db/sizes.yaml", ONE).exits(1).says("its ConfigMap sizes has changed");
    change(own, &format!("{listed}patches: [{{target: {{name: orders}}, patch: '[]'}}]"))
        .exits(1)
        .says("a patch, variable or kustomization of it");
    change(own, &listed.replace("release.yaml", ""))
        .exits(1)
        .says("is no longer deployed by deploy/db/kustomization.yaml");
    is_quiet(change(own, &listed.replace("release.yaml", "release.yaml, more.yaml")));
}

#[test]
fn values_files_are_found_in_the_folders_that_are_compared() {
    let source = json!({"chart": "scylla", "helm": {"valueFiles": ["$values/deploy/db/sizes.yaml"]}});
    let project = Project::new();
    for side in ["old", "new"] {
        project.manifests(&format!("{side}/all.yaml"), &[cluster("a/x", 3), application(source.clone())]);
        project.write(&format!("{side}/db/sizes.yaml"), THREE);
    }
    is_quiet(without_programs(&project, "-R -f new --current old"));
    without_programs(project.write("new/db/sizes.yaml", ONE), "-R -f new --current old")
        .exits(1)
        .says("its file db/sizes.yaml");
}

#[test]
fn a_release_that_is_deleted_from_git_is_no_fault_of_the_past() {
    let refused = file_change(&helm_release("scylla"), &[], ("deploy/db/release.yaml", ""));
    let refused = refused.exits(1).says("main:deploy/db/release.yaml:1: HelmRelease orders").says("was removed");
    assert!(!refused.stderr.contains("That fault"));
}

#[test]
fn a_patch_counts_if_its_target_may_select_a_cluster() {
    let labelled = [edited(&cluster("a/x", 3), |cluster| cluster["metadata"]["labels"] = json!({"tier": "db"}))];
    let status = |target: &Value| {
        let patches = json!({"patches": [{"target": target, "patch": "[]"}]});
        [flux_kustomization(patches.clone()), application(json!({"path": "deploy", "kustomize": patches}))].map(
            |patcher| {
                without_programs(
                    &Project::changing(&labelled, &[labelled[0].clone(), patcher]),
                    "-f new.yaml --current old.yaml",
                )
                .code
            },
        )
    };
    let hits = json!([
        {}, {"name": "x"}, {"name": "w|x", "namespace": "a"}, {"kind": "Scylla.*"}, {"version": "v1"},
        {"group": "scylla.scylladb.com", "name": "elsewhere"}, {"labelSelector": "tier=db"},
        {"labelSelector": "tier in (web, db)"}, {"labelSelector": "tier!=web,!canary"}, {"name": "{{name}}"},
    ]);
    let misses = json!([
        {"name": "xy"}, {"namespace": "b"}, {"kind": "(Deployment|StatefulSet)"}, {"group": "apps", "name": "x"},
        {"labelSelector": "tier=web"}, {"labelSelector": "tier=db, canary"}, {"annotationSelector": "sync=off"},
    ]);
    for (targets, expected) in [(hits, 1), (misses, 0)] {
        for target in targets.as_array().unwrap() {
            assert_eq!(status(target), [expected; 2], "{target}");
        }
    }
}

#[test]
fn a_patch_counts_with_no_cluster_in_view_and_when_it_is_taken_away() {
    let patch = json!({"target": {"name": "x"}, "patch": "[{op: remove, path: /spec/datacenter/racks/0}]"});
    let patcher = [flux_kustomization(json!({"patches": [patch]}))];
    Project::changing(&[], &patcher).plan("--allow-empty").exits(1).says("patches a ScyllaCluster");
    beside(&patcher, &[flux_kustomization(json!({}))], "")
        .exits(1)
        .says("ScyllaCluster x cannot be told as it is deployed");
    is_quiet(beside(&patcher, &patcher, ""));
}

#[test]
fn only_a_list_says_that_there_is_no_current_cluster() {
    let alarms = |current: &str| plan_texts(current, &cluster("a/x", 3).to_string(), "-o json").plan().alarms();
    assert_eq!(alarms("# No items were rendered.\n"), ["warning no-current-cluster"]);
    assert_eq!(alarms("# No items.\n{apiVersion: v1, kind: List, items: []}"), [""; 0]);
}

#[test]
fn a_k3s_chart_is_a_release_too() {
    let chart = |name: &str, values: &str| {
        object("helm.cattle.io/v1", "HelmChart", "orders", json!({"chart": name, "valuesContent": values}))
    };
    beside(&[chart("scylla", THREE)], &[chart("scylla", ONE)], "")
        .exits(1)
        .says("HelmChart orders deploys the scylla chart");
    is_quiet(beside(&[chart("scylla", THREE)], &[chart("scylla", THREE)], ""));
    is_quiet(beside(&[chart("redis", "a: 1")], &[chart("redis", "a: 2")], ""));
}

#[test]
fn suspending_self_heal_is_no_change_of_the_release() {
    let release = helm_release("scylla");
    is_quiet(beside(std::slice::from_ref(&release), &[with_spec(&release, "suspend", true.into())], ""));
    let healing = |is_on: bool| {
        with_spec(&application(json!({"chart": "scylla"})), "syncPolicy", json!({"automated": {"selfHeal": is_on}}))
    };
    is_quiet(beside(&[healing(true)], &[healing(false)], ""));
}
