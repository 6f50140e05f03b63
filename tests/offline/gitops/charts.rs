//! Where charts come from.

use super::server::ChartServer;
use super::*;

const BUMPED: &str = "spec.version: \"6.2.3\"";

fn at(version: &str, members: u32) -> Value {
    edited(&with_spec(&helm_release("scylla"), "values", sized(members)), |release| {
        release["spec"]["chart"]["spec"]["version"] = version.into();
    })
}

#[track_caller]
fn is_bumped(run: Run) {
    let changes = changes(&run.plan());
    assert!(changes.contains(&BUMPED.to_owned()), "{changes:?}");
}

#[test]
fn each_side_gets_its_own_version_from_a_repository_or_a_registry() {
    for_each_helm(|repository| {
        let server = ChartServer::start(repository);
        repository.manifests("sources/charts.yaml", &[server.helm_repository()]);
        is_bumped(repository.change(&[at("1.0.0", 3)], &[at("1.x", 3)], ""));
        let by_reference = |tag: &str| {
            let spec = json!({"url": format!("oci://{}/charts/scylla", server.address), "insecure": true, "ref": {"tag": tag}});
            let release = json!({"chartRef": {"kind": "OCIRepository", "name": "db"}});
            [
                object("source.toolkit.fluxcd.io/v1", "OCIRepository", "db", spec),
                object("helm.toolkit.fluxcd.io/v2", "HelmRelease", "orders", release),
            ]
        };
        is_bumped(repository.change(&by_reference("1.0.0"), &by_reference("1.1.0"), ""));
        repository
            .change(&[at("1.0.0", 3)], &[at("2.0.0", 3)], "")
            .exits(1)
            .says("helm")
            .says("name the chart with --chart");
    });
}

#[test]
fn a_chart_of_the_repository_is_taken_from_each_revision_with_its_dependencies() {
    for_each_helm(|repository| {
        let server = ChartServer::start(repository);
        let wrap = |version: &str| {
            let dependencies = json!([{"name": "scylla", "version": version, "repository": server.url()}]);
            let about =
                json!({"apiVersion": "v2", "name": "platform", "version": "1.0.0", "dependencies": dependencies});
            repository.write("platform/Chart.yaml", &about.to_string());
            let _ = std::fs::remove_file(repository.path("platform/Chart.lock"));
            Run::of(repository.program(repository.helm).args(["dependency", "update", "platform"])).exits(0);
        };
        wrap("1.0.0");
        repository
            .write(".gitignore", "*.tgz")
            .manifests("deploy/all.yaml", &[application(json!({"path": "platform"}))])
            .commit();
        wrap("1.1.0");
        is_bumped(repository.review(""));
    });
}

#[test]
fn a_chart_may_depend_on_one_beside_it() {
    with_one_helm(&[], |repository| {
        let about = "{apiVersion: v2, name: platform, version: 1.0.0, dependencies: [{name: db, version: 0.1.0, repository: 'file://../db'}]}";
        repository.write("charts/platform/Chart.yaml", about);
        repository.manifests("deploy/all.yaml", &[application(json!({"path": "charts/platform"}))]).commit();
        let defaults = std::fs::read_to_string(repository.path("charts/db/values.yaml")).unwrap();
        repository.write("charts/db/values.yaml", &defaults.replace("members: 3", "members: 1"));
        shrinks(repository.review("--via server-side"));
        assert!(!repository.path("charts/platform/charts").exists());
    });
}

#[test]
fn a_given_chart_never_hides_a_change_of_version() {
    for_each_helm(|repository| {
        let server = ChartServer::start(repository);
        let path = |name: &str| server.folder.path().join(name).display().to_string();
        let (old, new) = (path("1.0.0"), path("scylla-1.1.0.tgz"));
        let run = repository.change(&[at("v1.0.0", 3)], &[at("v1.0.0", 1)], &format!("--chart {old}"));
        assert_eq!(run.stderr, "");
        shrinks(run);
        shrinks(repository.review(&format!("--chart {new}")).says("scylla 1.1.0 of --chart stands in for v1.0.0"));

        repository.change(&[at("1.0.0", 3)], &[at(">=1.0.0", 3)], &format!("--chart {old}")).exits(1);
        let run = repository.change(&[at("1.0.0", 3)], &[at("1.1.0", 3)], &format!("--chart {old}"));
        run.exits(1).says("--chart has scylla 1.0.0 and not 1.1.0");
        is_bumped(repository.review(&format!("--chart {old} --chart {new}")));
        is_bumped(repository.review(&format!("--chart scylla@1.0.0=charts/db --chart {new}")));
        assert_eq!(server.requests(), 0);
        Run::of(repository.program(repository.helm).args(["repo", "add", "own", &server.url()])).exits(0);
        is_bumped(repository.review("--chart own/scylla"));
    });
}

#[cfg(unix)]
#[test]
fn helm_runs_for_no_release_that_is_unrelated_or_unchanged() {
    use std::os::unix::fs::PermissionsExt;
    let repository = Repository::with("./helm");
    repository.write("helm", "#!/bin/sh\ntouch ran\nexit 1\n");
    std::fs::set_permissions(repository.path("helm"), PermissionsExt::from_mode(0o755)).unwrap();
    let side = |replicas: u32, members| {
        let other = |number| {
            let release = with_spec(&helm_release(&format!("web-{number}")), "values", json!({"replicas": replicas}));
            edited(&release, |release| release["metadata"]["name"] = json!(format!("web-{number}")))
        };
        Vec::from_iter((0..50).map(other).chain([local_release(sized(members)), cluster("b/x", 3)]))
    };
    is_quiet(repository.change(&side(1, 3), &side(2, 3), ""));
    assert!(!repository.path("ran").exists());
    repository.change(&side(1, 3), &side(1, 1), "").exits(1);
    assert!(repository.path("ran").exists());
}

#[test]
fn without_helm_only_a_change_stops_the_gate() {
    let repository = Repository::with("no-helm");
    let side = |members| [local_release(sized(members))];
    is_quiet(repository.change(&side(3), &side(3), ""));
    repository.change(&side(3), &side(1), "").exits(1).says("no-helm is not installed");
    repository.review("--allow unsupported-kind --allow-empty").exits(0).says("warning");
}
