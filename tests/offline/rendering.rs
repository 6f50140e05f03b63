//! A Helm command or `--render`, run on both sides with no cluster.

use std::process::Stdio;

use crate::common::{PLUGIN, Run};
use crate::project::{Project, cluster, redeployed};
use crate::support::root;

const THREE: &str = "# Production\nracks:\n  - name: a\n    members: 3\n";
const ONE: &str = "# Production\nracks:\n  - name: a\n    members: 1\n";

/// A committed chart in `db`, and its values in `prod.yaml`.
pub fn with_a_chart() -> Project {
    let project = Project::new();
    Run::of(project.command("cp").arg("-R").arg(root().join("testdata/helm/db")).arg("db")).exits(0);
    project.write("prod.yaml", THREE).commit();
    project
}

fn for_each_helm(test: impl Fn(&Project, &str)) {
    for helm in ["helm3", "helm4"] {
        let project = with_a_chart();
        if project.has(helm) {
            test(&project, helm);
        }
    }
}

fn render(project: &Project, flags: &str, command: &str) -> Run {
    let mut plugin = project.command(PLUGIN);
    plugin.env("ABOVE", project.path(".."));
    Run::of(plugin.args(flags.split(' ')).args(["--render", command]).env("WORKSPACE", project.path("")))
}

#[test]
fn fewer_members_in_a_values_file_fail_the_gate_at_their_line() {
    for_each_helm(|project, helm| {
        let plan = |values: &str| {
            let command = format!("{helm} upgrade -i db ./db --atomic --history-max 3 -n prod -f {values}");
            project.run(&format!("plan --current-ref main --detailed-exitcode -o github -- {command}"))
        };
        plan("prod.yaml").exits(0);
        project.write("prod.yaml", ONE);
        plan("prod.yaml").exits(3).says("::error file=prod.yaml,line=4,").says("prod/c");
        plan(&project.path("prod.yaml").display().to_string()).exits(3).says("::error file=prod.yaml,line=4,");
    });
}

#[test]
fn a_change_of_the_chart_is_seen_and_written_as_helm_writes() {
    for_each_helm(|project, helm| {
        let defaults = std::fs::read_to_string(project.path("db/values.yaml")).unwrap();
        project.write("db/values.yaml", &defaults.replace("6.2.2", "6.2.3"));
        let run = project.run(&format!("plan --current-ref main -o json -- {helm} upgrade db ./db -f prod.yaml"));
        let plan = run.exits(0).plan();
        assert_eq!(crate::common::items(&plan["changes"]).len(), 1, "{:#}", plan["changes"]);
        assert_eq!(plan["changes"][0]["location"], serde_json::json!({"file": "db/values.yaml", "line": 3}));
        assert_eq!(plan.steps("direct").len(), 3);
    });
}

#[test]
fn a_dependency_that_git_does_not_hold_is_built_for_the_earlier_revision() {
    for_each_helm(|project, helm| {
        let umbrella = "apiVersion: v2\nname: all\nversion: 1.0.0\ndependencies:\n- {name: db, version: 0.1.0, repository: 'file://../db'}";
        project.write("all/Chart.yaml", umbrella).write(".gitignore", "charts/\n.cache/").commit();
        project.write("all/values.yaml", "db:\n  racks:\n  - {name: a, members: 1}\n");
        let command = format!("plan --current-ref main -o github -- {helm} template db ./all --dependency-update");
        project.run(&command).exits(3).says("::error file=all/values.yaml,line=3,");
    });
}

#[test]
fn what_cannot_be_rendered_the_same_way_twice_is_an_error() {
    for_each_helm(|project, helm| {
        let plan = |flags: &str| project.run(&format!("plan --current-ref main -- {helm} upgrade db ./db {flags}"));
        plan("--reuse-values").exits(1).says("only against the cluster");
        project.write("renamed.yaml", ONE);
        plan("-f renamed.yaml").exits(1).says("renamed.yaml: the earlier revision lacks this");
        plan("-f absent.yaml").exits(1).says("absent.yaml");
        plan("-f -").exits(1).says("nothing came through this pipe");

        let mut piped = project.command(PLUGIN);
        piped.args(["plan", "--current-ref", "main", "--", helm, "upgrade", "db", "./db", "-f", "-"]);
        let values = std::fs::File::open(project.path("prod.yaml")).unwrap();
        Run::of(piped.stdin(Stdio::from(values))).exits(1).says("a pipe has no earlier version");
    });
}

#[test]
fn values_from_outside_the_repository_may_not_shape_the_cluster() {
    for_each_helm(|project, helm| {
        let outside = tempfile::NamedTempFile::new().unwrap();
        let command = format!("plan --current-ref main -- {helm} upgrade db ./db -f {}", outside.path().display());
        std::fs::write(&outside, "token: s3cret").unwrap();
        project.run(&command).exits(0);
        std::fs::write(&outside, ONE).unwrap();
        project.run(&command).exits(1).says("outside the repository and has no earlier version");
    });
}

#[test]
fn a_charts_other_objects_cannot_harm_the_cluster_unseen() {
    use serde_json::json;
    let object = |kind: &str, name: &str| json!({"apiVersion": "v1", "kind": kind, "metadata": {"name": name}});
    let operator = |version: &str| {
        let pod = json!({"containers": [{"name": "scylla-operator", "image": format!("scylladb/scylla-operator:{version}")}]});
        json!({"apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"name": "scylla-operator"}, "spec": {"template": {"spec": pod}}})
    };
    let mut kept = object("Namespace", "prod");
    kept["metadata"]["annotations"] = json!({"helm.sh/resource-policy": "keep"});
    let project = with_a_chart();
    if !project.has("helm4") {
        return;
    }
    for (before, after, complaint) in [
        (object("Namespace", "prod"), object("Secret", "x"), Some("deleting it deletes the ScyllaCluster c")),
        (object("ServiceAccount", "c-member"), object("Secret", "x"), Some("the pods of c use it")),
        (operator("1.20.0"), operator("1.21.1"), Some("a new operator restarts every cluster")),
        (operator("1.21.1"), operator("1.21.1"), None),
        (object("Namespace", "other"), object("Secret", "x"), None),
        (object("Secret", "unused"), object("Secret", "x"), None),
        (kept, object("Secret", "x"), None),
    ] {
        project
            .write("prod.yaml", &json!({"objects": [before]}).to_string())
            .write("turn", &format!("{before}{after}"))
            .commit();
        project.write("prod.yaml", &json!({"objects": [after]}).to_string());
        let run = project.run("plan --current-ref main -- helm4 upgrade db ./db -n prod -f prod.yaml");
        run.exits(complaint.is_some().into()).says(complaint.unwrap_or("NO CHANGES"));
    }
}

#[test]
fn only_a_helm_command_that_renders_a_release_is_taken() {
    let project = Project::new();
    for (arguments, message) in [
        ("-- helmfile apply", "use --render"),
        ("-- helm uninstall db", "must be `helm upgrade`"),
        ("-- helm upgrade db", "must name a release and a chart"),
        ("-- helm upgrade db ./db --force", "--force cannot be planned"),
        ("-- helm upgrade db ./db --recreate-pods", "--recreate-pods cannot be planned"),
        ("-n a -- helm upgrade db ./db -n b", "--namespace differs from Helm's"),
        ("-- ./no-helm upgrade db ./db", "cannot run"),
    ] {
        project.run(&format!("plan --current /dev/null {arguments}")).exits(1).says(message);
    }
}

#[test]
fn any_command_is_run_in_each_revision() {
    let project = Project::new();
    let fragile = cluster("a/x", 2);
    project.manifests("env/x.yaml", std::slice::from_ref(&fragile)).commit();
    let against_main = "plan --current-ref main --detailed-exitcode";
    render(&project, against_main, "cat env/*.yaml").exits(0);

    project.manifests("env/x.yaml", &[redeployed(&fragile)]);
    render(&project, against_main, "cat env/*.yaml").exits(3).says("quorum-loss");
    render(&project, against_main, "cat \"$WORKSPACE\"/env/x.yaml").exits(3).says("quorum-loss");
    let root = project.path("").canonicalize().unwrap();
    let name = root.file_name().unwrap().display();
    let root = root.display();
    for command in [
        format!("cd {root}; cat env/*"),
        format!("sort -T{root}/env /dev/null; cat env/*"),
        format!("cat \"${{ABOVE}}\"/{name}/env/*"),
    ] {
        render(&project, against_main, &command).exits(1).says("both revisions would read this from the work tree");
    }

    project.manifests("env/x.yaml", &[serde_json::json!({"apiVersion": "v1", "kind": "Namespace"})]);
    render(&project, against_main, "cat env/*.yaml").exits(3).says("cluster-removed");
}

#[test]
fn a_command_that_fails_or_prints_nothing_never_passes() {
    let project = Project::new();
    project.write("README", "").commit();
    project.manifests("x.yaml", &[cluster("a/x", 3)]);
    let flags = "plan --current-ref main --allow-empty";
    render(&project, flags, "cat x.yaml").exits(1).says("main:<render>").says("No such file");
    render(&project, flags, "true").exits(1).says("printed nothing");
    render(&project, flags, "cat x.yaml absent.yaml | cat").exits(1).says("<render>");
    render(&project, flags, "false; cat x.yaml").exits(1).says("failed");
}
