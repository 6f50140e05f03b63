//! Repositories that Flux or Argo CD deploys. The real Helm, kustomize and flux render them; the controllers are not run.

mod argo;
mod charts;
mod flux;
mod guards;
mod kustomizations;
mod pruning;
mod refusals;
mod server;
mod unrendered;
mod writers;

use serde_json::{Value, json};

use crate::common::{PLUGIN, Plan, Run, items, text};
use crate::project::{Project, cluster};
use crate::support::{edited, root};

const THREE: &str = "racks:\n  - name: a\n    members: 3\n";
const ONE: &str = "racks:\n  - name: a\n    members: 1\n";

fn object(api_version: &str, kind: &str, name: &str, spec: Value) -> Value {
    json!({"apiVersion": api_version, "kind": kind, "metadata": {"namespace": "a", "name": name}, "spec": spec})
}

fn helm_release(chart: &str) -> Value {
    let chart = json!({"chart": chart, "version": "1.21.1", "sourceRef": {"kind": "HelmRepository", "name": "charts"}});
    object("helm.toolkit.fluxcd.io/v2", "HelmRelease", "orders", json!({"interval": "1h", "chart": {"spec": chart}}))
}

/// Of the chart in the repository.
fn local_release(values: Value) -> Value {
    let chart = json!({"chart": "./charts/db", "sourceRef": {"kind": "GitRepository", "name": "infra"}});
    with_spec(&with_spec(&helm_release(""), "chart", json!({"spec": chart})), "values", values)
}

fn application(source: Value) -> Value {
    object(
        "argoproj.io/v1alpha1",
        "Application",
        "orders",
        json!({"source": source, "destination": {"namespace": "a"}}),
    )
}

fn flux_kustomization(spec: Value) -> Value {
    object("kustomize.toolkit.fluxcd.io/v1", "Kustomization", "apps", spec)
}

fn config_map(name: &str, data: Value) -> Value {
    json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"namespace": "a", "name": name}, "data": data})
}

fn with_spec(object: &Value, key: &str, value: Value) -> Value {
    edited(object, |object| object["spec"][key] = value)
}

fn sized(members: impl Into<Value>) -> Value {
    json!({"racks": [{"name": "a", "members": members.into()}]})
}

fn resize(members: impl Into<Value>) -> String {
    json!([{"op": "replace", "path": "/spec/datacenter/racks/0/members", "value": members.into()}]).to_string()
}

#[track_caller]
fn is_quiet(run: Run) {
    assert_eq!(run.exits(0).stderr, "");
}

/// Each as `path: new value`.
fn changes(plan: &Plan) -> Vec<String> {
    items(&plan["changes"]).iter().map(|change| format!("{}: {}", text(&change["path"]), change["after"])).collect()
}

/// Asserts that the gate fails for a rack that goes from three members to one, and gives the place that it names.
#[track_caller]
fn shrinks(run: Run) -> String {
    let plan = run.exits(3).plan();
    assert_eq!(changes(&plan), ["spec.datacenter.racks[a].members: 1"]);
    let location = &plan.finding("below-replication-factor")["location"];
    format!("{}:{}", location["file"].as_str().unwrap_or_default(), location["line"])
}

/// A repository with our chart in `charts/db`, and the Helm that renders it.
struct Repository {
    project: Project,
    helm: &'static str,
    home: tempfile::TempDir,
}

impl std::ops::Deref for Repository {
    type Target = Project;

    fn deref(&self) -> &Project {
        &self.project
    }
}

impl Repository {
    fn with(helm: &'static str) -> Self {
        let project = Project::new();
        std::fs::create_dir(project.path("charts")).unwrap();
        Run::of(project.command("cp").arg("-R").arg(root().join("testdata/helm/db")).arg("charts/db")).exits(0);
        Self { project, helm, home: tempfile::tempdir().unwrap() }
    }

    fn program(&self, program: &str) -> std::process::Command {
        let mut command = self.command(program);
        command.env("HELM_BIN", self.helm).env("HOME", self.home.path());
        command
    }

    fn plan(&self, flags: &str) -> Run {
        Run::of(self.program(PLUGIN).arg("plan").args(flags.split_whitespace()))
    }

    /// Plans the folder `deploy` against the last commit.
    fn review(&self, flags: &str) -> Run {
        self.plan(&format!("-R -f deploy --current-ref main -o json {flags}"))
    }

    /// Commits these objects as all of `deploy/all.yaml`, and then plans a change to the others.
    fn change(&self, current: &[Value], desired: &[Value], flags: &str) -> Run {
        self.manifests("deploy/all.yaml", current).write("commit", &fastrand::u64(..).to_string()).commit();
        self.manifests("deploy/all.yaml", desired);
        self.review(flags)
    }

    /// The line of a file that has this text, as `file:line`.
    fn line_of(&self, file: &str, words: &str) -> String {
        let text = std::fs::read_to_string(self.path(file)).unwrap();
        format!("{file}:{}", text.lines().position(|line| line.contains(words)).unwrap() + 1)
    }
}

fn for_each_helm(test: impl Fn(&Repository)) {
    for repository in ["helm3", "helm4"].map(Repository::with) {
        if repository.has(repository.helm) {
            test(&repository);
        }
    }
}

/// For what does not depend on Helm's release.
fn with_one_helm(programs: &[&str], test: impl Fn(&Repository)) {
    let repository = Repository::with("helm4");
    if programs.iter().chain([&repository.helm]).all(|program| repository.has(program)) {
        test(&repository);
    }
}
