//! The scripts behind the Action and a release.

use serde_json::Value;

use crate::common::{Run, items, text};
use crate::project::{Project, cluster, redeployed};
use crate::support::root;

/// Runs the Action's step on a shallow checkout of a branch that loses quorum.
fn action(reference: &str, arguments: &str) -> (Project, Run) {
    let project = Project::new();
    project.manifests("my deploy/eu/c.yaml", &[cluster("a/x", 2)]).commit();
    project.git("checkout --quiet -b change");
    project.manifests("my deploy/eu/c.yaml", &[redeployed(&cluster("a/x", 2))]).commit();
    project.git("checkout --quiet main");
    project.git("clone --quiet --no-local --depth=1 --branch=change . checkout");
    let inputs = [("INPUT_FILENAME", "my deploy\n"), ("INPUT_CURRENT_REF", reference), ("INPUT_ARGS", arguments)];
    let run = step(&project, "checkout", &inputs);
    (project, run)
}

fn step(project: &Project, folder: &str, inputs: &[(&str, &str)]) -> Run {
    let mut action = project.command(root().join("scripts/action"));
    action.current_dir(project.path(folder)).envs(inputs.iter().copied());
    for (name, path) in [("GITHUB_OUTPUT", "outputs"), ("GITHUB_STEP_SUMMARY", "summary"), ("RUNNER_TEMP", ".")] {
        action.env(name, project.path(path));
    }
    Run::of(&mut action)
}

#[test]
fn the_action_fetches_the_base_and_reports_in_every_format() {
    let (project, run) = action("origin/main", "--rf 2\n--emit-stages stages");
    run.exits(3).says("::error file=my deploy/eu/c.yaml,line=").says("title=quorum-loss::");
    let read = |path: &str| std::fs::read_to_string(project.path(path)).unwrap();
    assert!(read("summary").contains("UNSAFE") && read("outputs").starts_with("exit-status=3\n"));
    let reports = read("outputs").lines().skip(1).map(|line| read(line.split_once('=').unwrap().1)).collect::<Vec<_>>();
    assert_eq!(reports.iter().filter(|report| report.contains("quorum-loss")).count(), 3);
}

#[test]
fn the_action_copes_with_a_first_push_a_missing_revision_and_a_detailed_status() {
    action(&"0".repeat(40), "").1.exits(3).says("quorum-loss");
    action("HEAD~1", "").1.exits(1).says("title=no-plan::").says("a shallow clone may have to fetch it");
    action("origin/main", "--fail-on never --detailed-exitcode").1.exits(0);
}

/// A chart in `db` whose committed values have three members, and one now.
fn shrinking_release() -> Option<Project> {
    let project = crate::rendering::with_a_chart();
    project.write("my values.yaml", "racks: [{name: a, members: 3}]").commit();
    project.write("my values.yaml", "racks: [{name: a, members: 1}]");
    project.has("helm4").then_some(project)
}

#[test]
fn the_action_takes_a_helm_command_or_a_script() {
    let Some(project) = shrinking_release() else { return };
    let with = |input, value| step(&project, ".", &[("INPUT_CURRENT_REF", "main"), (input, value)]);
    let helm = "helm4 upgrade db ./db \\\n  -f 'my values.yaml' --set-literal 'greeting=$(exit 9)'\n";
    with("INPUT_HELM", helm).exits(3).says("::error file=my values.yaml,line=1,");
    with("INPUT_RENDER", "cd db\nhelm4 template db . -f '../my values.yaml'\n")
        .exits(3)
        .says("below-replication-factor");
    assert_ne!(with("INPUT_HELM", "helm4 upgrade db ./db -f 'my values.yaml").code, 0);
}

#[test]
fn the_gitlab_example_takes_a_helm_command() {
    let Some(project) = shrinking_release() else { return };
    let example: Value = serde_yaml::from_str(include_str!("../../docs/examples/gitlab-ci.yml")).unwrap();
    let script: Vec<_> = items(&example["scylla-plan"]["script"]).iter().map(text).collect();
    std::fs::create_dir_all(project.path(".tools/bin")).unwrap();
    std::os::unix::fs::symlink(crate::common::PLUGIN, project.path(".tools/bin/kubectl-scylla")).unwrap();
    project.git("remote add origin .");
    let mut job = project.command("sh");
    job.args(["-e", "-c", &script.join("\n")]).env("CI_MERGE_REQUEST_DIFF_BASE_SHA", "main");
    Run::of(job.env("SCYLLA_INPUT", "-- helm4 upgrade db ./db -f 'my values.yaml'")).exits(3);
    assert!(std::fs::read_to_string(project.path("plan.md")).unwrap().contains("UNSAFE"));
}

#[test]
fn the_workflows_pass_actionlint() {
    let project = Project::new();
    if project.has("actionlint") {
        Run::of(project.command("actionlint").current_dir(root())).exits(0);
    }
}

#[test]
fn a_release_is_published_only_after_the_checks_of_every_change() {
    let workflow =
        |path: &str| -> Value { serde_yaml::from_str(&std::fs::read_to_string(root().join(path)).unwrap()).unwrap() };
    let jobs = &workflow(".github/workflows/release.yml")["jobs"];
    assert!(items(&jobs["publish"]["needs"]).contains(&"ci".into()));
    let called = workflow(text(&jobs["ci"]["uses"]));
    assert!(items(&called["jobs"]["checks"]["steps"]).iter().any(|step| step["run"] == ".ci/run"));
}

#[test]
fn the_krew_manifest_describes_the_archives() {
    let project = Project::new();
    project.write("kubectl-scylla", "program").write("dist/kubectl-scylla_v1.2.3_windows_amd64.zip", "");
    let script = |name: &str, arguments: &str| {
        Run::of(project.command(root().join("scripts").join(name)).args(arguments.split(' '))).exits(0).stdout
    };
    script("archive", "kubectl-scylla v1.2.3 linux arm64");
    let archive = "kubectl-scylla_v1.2.3_linux_arm64.tar.gz";
    Run::of(project.command("tar").args(["-tf", &format!("dist/{archive}")]))
        .says("LICENSE")
        .says("man/kubectl-scylla.1");

    let manifest: Value =
        serde_yaml::from_str(&script("krew-manifest", "https://example.invalid/r v1.2.3 dist")).unwrap();
    let [linux, windows] = items(&manifest["spec"]["platforms"]) else { panic!("{manifest:#}") };
    assert_eq!(linux["uri"], format!("https://example.invalid/r/releases/download/v1.2.3/{archive}"));
    assert_eq!(linux["selector"]["matchLabels"], serde_json::json!({"os": "linux", "arch": "arm64"}));
    assert_eq!([&linux["bin"], &windows["bin"]], ["kubectl-scylla", "kubectl-scylla.exe"]);
    assert!(text(&windows["sha256"]).starts_with("e3b0c44298fc1c14"), "the hash of an empty file");
}
