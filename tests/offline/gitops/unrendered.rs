//! Ways to a cluster that a release's own manifest does not show.

use super::refusals::{application_set, beside, file_change};
use super::*;

#[test]
fn a_chart_inside_a_kustomization_stops_the_gate_when_it_changes() {
    let listed = |scylla: &str, redis: &str| {
        let scylla = json!({"name": "scylla", "version": scylla, "valuesFile": "sizes.yaml"});
        json!({"helmCharts": [scylla, {"name": "redis", "version": redis}]}).to_string()
    };
    let (own, before) = ("db/kustomization.yaml", listed("1.0.0", "1.0.0"));
    for deployer in [application(json!({"path": "db"})), flux_kustomization(json!({"path": "db"}))] {
        let change =
            |file, text: &str| file_change(&deployer, &[(own, &before), ("db/sizes.yaml", THREE)], (file, text));
        change("db/sizes.yaml", ONE).exits(1).says("a chart inside a kustomization is not rendered");
        change(own, &listed("2.0.0", "1.0.0")).exits(1);
        is_quiet(change(own, &listed("1.0.0", "2.0.0")));
    }
}

#[test]
fn the_files_of_a_plugin_stop_the_gate_when_they_change() {
    let deployer = application(json!({"path": "db", "plugin": {"name": "helmfile"}}));
    let change = |before, after| file_change(&deployer, &[("db/sizes.yaml", before)], ("db/sizes.yaml", after));
    change(THREE, ONE).exits(1).says("a plugin of Argo CD is not rendered");
    is_quiet(change("replicas: 3", "replicas: 1"));
}

#[test]
fn a_cluster_that_only_an_application_set_leads_to_stops_the_gate_when_it_changes() {
    let [three, one] = [3, 1].map(|members| cluster("a/y", members).to_string());
    let set = |folders: &str| {
        application_set(json!([{"git": {"directories": [{"path": folders}]}}]), json!({"path": "{{path}}"}))
    };
    let change = |folders, file, text| file_change(&set(folders), &[("apps/db/y.yaml", &three)], (file, text));
    change("apps/*", "apps/db/y.yaml", &one).exits(1).says("apps/db/y.yaml is not in the input");
    is_quiet(change("apps/*", "apps/web/values.yaml", "replicas: 1"));
    is_quiet(change("tools/*", "apps/db/y.yaml", &one));
    let own = "deploy/y/y.yaml";
    file_change(&set("deploy/*"), &[(own, &three)], (own, &one)).exits(3);
}

#[test]
fn a_folder_that_goes_to_another_kubernetes_cluster_is_refused() {
    let files = [("db/y.yaml", &*cluster("a/y", 3).to_string())];
    let change = |old: &Value, key, value| {
        file_change(old, &files, ("deploy/db/release.yaml", &with_spec(old, key, value).to_string()))
    };
    let argo = application(json!({"path": "db"}));
    change(&argo, "destination", json!({"namespace": "a", "name": "other"})).exits(1).says("has another destination");
    is_quiet(change(&argo, "destination", json!({"namespace": "a", "name": "in-cluster"})));
    change(&flux_kustomization(json!({"path": "db"})), "kubeConfig", json!({"secretRef": {"name": "other"}}))
        .exits(1)
        .says("Kustomization apps has another destination");
}

#[test]
fn a_kustomization_that_prunes_is_not_renamed() {
    let rename = |spec: Value, deployed: &Value| {
        let old = with_spec(&flux_kustomization(spec), "path", json!("db"));
        let new = edited(&old, |own| own["metadata"]["name"] = json!("databases"));
        file_change(&old, &[("db/y.yaml", &deployed.to_string())], ("deploy/db/release.yaml", &new.to_string()))
    };
    let release = helm_release("scylla");
    for deployed in [&cluster("a/y", 3), &release] {
        rename(json!({"prune": true}), deployed).exits(1).says("leaves Kustomization apps, which may delete it");
    }
    is_quiet(rename(json!({"prune": false}), &release));
    is_quiet(rename(json!({"prune": true, "deletionPolicy": "Orphan"}), &release));
    let kept = json!({"kustomize.toolkit.fluxcd.io/prune": "disabled"});
    is_quiet(rename(json!({"prune": true}), &edited(&release, |own| own["metadata"]["annotations"] = kept)));
}

#[test]
fn a_release_that_cannot_be_parsed_is_not_skipped() {
    let broken = |fields: &str| {
        let text = format!("apiVersion: argoproj.io/v1alpha1\nkind: Application\nspec: [\n  {fields}\n");
        file_change(&helm_release("redis"), &[], ("deploy/new.yaml", &text))
    };
    for fields in ["chart: scylla", "chartRef: {name: scylla}", "chart: scylla\n  name: '{{cluster}}'"] {
        broken(fields).exits(1).says("deploy/new.yaml");
    }
    for fields in ["chart: scylla-operator", "name: scylla", "chart: scylla\n  name: {{ .Values.name }}"] {
        is_quiet(broken(fields));
    }
}

#[test]
fn values_that_are_not_at_hand_are_not_silently_unchanged() {
    let release = [with_spec(&helm_release("scylla"), "valuesFrom", json!([{"kind": "ConfigMap", "name": "sizes"}]))];
    Project::changing(&release, &release).plan("").exits(0).says("unchanged, though the ConfigMap sizes is not in");
    is_quiet(beside(&release, &release, ""));
}

#[test]
fn a_chart_of_any_name_is_rendered_if_it_is_given() {
    with_one_helm(&[], |repository| {
        let of_oci = object("helm.toolkit.fluxcd.io/v2", "HelmRelease", "orders", json!({}));
        let of_oci = with_spec(&of_oci, "chartRef", json!({"kind": "OCIRepository", "name": "db"}));
        for release in [helm_release("db"), of_oci] {
            let side = |memory: &str| [with_spec(&release, "values", json!({"memory": memory}))];
            let run = repository.change(&side("8Gi"), &side("9Gi"), "--chart charts/db --fail-on change");
            assert!(changes(&run.exits(3).plan()).iter().any(|change| change.contains("9Gi")));
        }
    });
}

#[test]
fn a_chart_with_no_version_serves_a_new_release() {
    with_one_helm(&[], |repository| {
        repository.change(&[], &[helm_release("db")], "--chart charts/db").exits(1).says("and not 1.21.1");
        repository.write("charts/db/Chart.yaml", "{apiVersion: v2, name: db, version: 0.0.0}");
        repository.review("--chart charts/db --fail-on never").exits(0).says("db 0.0.0 of --chart stands in");
    });
}

#[test]
fn the_input_may_hold_the_chart_of_one_of_its_releases() {
    with_one_helm(&[], |repository| {
        repository.manifests("deploy/all.yaml", &[local_release(sized(3))]).commit();
        repository.manifests("deploy/all.yaml", &[local_release(sized(1))]);
        shrinks(repository.plan("-R -f . --current-ref main -o json"));
        repository.plan("-R -f charts --current-ref main").exits(1).says("charts/db/templates");
    });
}
