//! A repository's files choose no program and no file outside it, and its secrets stay out of reports.

use super::*;

const SECRET: &str = "hunter2";

#[track_caller]
fn refuses(run: Run, cause: &str) {
    let run = run.exits(1).says(cause);
    assert!(!run.stdout.contains(SECRET) && !run.stderr.contains(SECRET), "{run:?}");
}

/// Values outside the repository, and their path from its top.
fn outside(repository: &Repository) -> (String, String) {
    let file = repository.home.path().join("values.yaml");
    std::fs::write(&file, format!("redeploy: {SECRET}")).unwrap();
    (file.display().to_string(), format!("../{}/values.yaml", repository.home.path().file_name().unwrap().display()))
}

#[cfg(unix)]
#[test]
fn no_file_outside_the_repository_is_read() {
    with_one_helm(&[], |repository| {
        let (absolute, relative) = outside(repository);
        let side = |helm: Value| [application(json!({"path": "charts/db", "helm": helm}))];
        let change = |helm| repository.change(&side(json!({})), &side(helm), "");
        refuses(change(json!({"valueFiles": [format!("../../{relative}")]})), "leads out of the repository");
        refuses(change(json!({"valueFiles": [absolute]})), "is not in this repository");
        refuses(change(json!({"valueFiles": [format!("file://{absolute}")]})), "given as a URL");
        refuses(change(json!({"fileParameters": [{"name": "redeploy", "path": "/.git/config"}]})), "leads out");
        let smuggled = json!([{"name": format!("redeploy={absolute},other"), "path": "values.yaml"}]);
        refuses(change(json!({"fileParameters": smuggled})), "no usable name of a value");
        std::os::unix::fs::symlink(&absolute, repository.path("linked.yaml")).unwrap();
        refuses(change(json!({"valueFiles": ["/linked.yaml"]})), "leads out of the repository");
        std::os::unix::fs::symlink(&absolute, repository.path("charts/db/linked.txt")).unwrap();
        refuses(change(json!({"values": "memory: 9Gi"})), "db/linked.txt leads out of the repository");
    });
}

#[test]
fn a_kustomization_reads_nothing_outside_either() {
    with_one_helm(&["kubectl"], |repository| {
        let (_, relative) = outside(repository);
        let release =
            with_spec(&local_release(Value::Null), "valuesFrom", json!([{"kind": "ConfigMap", "name": "own"}]));
        repository.manifests("deploy/release.yaml", &[release]).commit();
        let generator = format!(
            "configMapGenerator: [{{name: own, files: ['../{relative}'], options: {{disableNameSuffixHash: true}}}}]"
        );
        repository.write("deploy/kustomization.yaml", &format!("resources: [release.yaml]\n{generator}"));
        refuses(repository.review(""), "leads out of the repository");
    });
}

#[test]
fn no_text_becomes_an_option_or_a_scheme_of_helm() {
    for_each_helm(|repository| {
        let current = [local_release(sized(3))];
        refuses(
            repository.change(&current, &[with_spec(&current[0], "releaseName", json!("--help"))], ""),
            "release name",
        );
        let from = |url: &str, chart: &str| {
            [application(json!({"repoURL": url, "chart": chart, "helm": {"valuesObject": sized(3)}}))]
        };
        refuses(repository.change(&[], &from("s3://bucket", "scylla"), ""), "any but an http, https or oci address");
        refuses(repository.change(&[], &from("s3://bucket", "--help"), ""), "no usable name of a chart");
    });
}

#[test]
fn a_variable_never_reaches_the_environment_of_flux() {
    with_one_helm(&["flux"], |repository| {
        let annotated =
            edited(&cluster("a/x", 3), |own| own["metadata"]["annotations"] = json!({"seen": "at ${PATH} ${HOME}."}));
        repository.manifests("deploy/db/cluster.yaml", &[annotated]);
        let side = |path: &str| {
            [flux_kustomization(json!({"path": "deploy/db", "postBuild": {"substitute": {"PATH": path}}}))]
        };
        assert_eq!(
            changes(&repository.change(&side("a"), &side("b"), "").plan()),
            ["metadata.annotations.seen: \"at b .\""]
        );
    });
}

#[test]
fn helms_errors_quote_no_config_map() {
    for_each_helm(|repository| {
        repository.write("charts/db/templates/check.yaml", "{{ with .Values.word }}{{ fail . }}{{ end }}");
        let release =
            with_spec(&local_release(Value::Null), "valuesFrom", json!([{"kind": "ConfigMap", "name": "own"}]));
        let side = |text: &str| [release.clone(), config_map("own", json!({"values.yaml": text}))];
        refuses(repository.change(&side("{}"), &side(&format!("word: {SECRET}")), ""), "db/templates/check.yaml:1");
        refuses(repository.change(&side("{}"), &side(&format!("{SECRET}: 1\n{SECRET}: 2")), ""), "not valid YAML");
        let inline = [local_release(json!({"word": "too few nodes"}))];
        repository.change(&[], &inline, "").exits(1).says("too few nodes");
    });
}
