//! `explain`, and completion with no cluster.

use std::net::TcpListener;
use std::time::{Duration, Instant};

use crate::common::Run;
use crate::project::Project;
use crate::support::{plugin, root, run};

#[test]
fn explain_takes_a_path_as_plans_print_it_or_its_end() {
    run("explain externalSeeds").exits(0).says("spec.externalSeeds").says("Class: bootstrap-only");
    run("explain spec.datacenter.racks[a].resources.limits.cpu").exits(0).says("rollout-triggering");
    run("explain metadata.annotations[example.invalid/key]").exits(0).says("Pods inherit");
    run("explain quorum-loss").exits(0).says("Severity: error");
    run("explain quorum-los").exits(1).says("did you mean quorum-loss?");
}

#[test]
fn explain_knows_all_that_it_lists() {
    let index = run("explain").exits(0).stdout;
    let topics: Vec<_> =
        index.lines().filter(|line| line.starts_with(' ')).filter_map(|line| line.rsplit(' ').next()).collect();
    assert!(topics.len() > 50);
    topics.iter().for_each(|topic| drop(run(&format!("explain {topic}")).exits(0).says(topic)));
}

fn complete(line: &str) -> Vec<String> {
    let run = Run::of(plugin("__complete").args(line.split(' '))).exits(0);
    assert_eq!(run.stderr, "");
    run.stdout.lines().map(|line| line.split('\t').next().unwrap().to_owned()).collect()
}

#[test]
fn commands_flags_and_values_complete() {
    assert_eq!(complete("-n plan pl"), ["plan", ":4"]);
    assert_eq!(complete("plan --fail"), ["--fail-on", ":4"]);
    assert_eq!(complete("plan -o m"), ["markdown", ":4"]);
    assert_eq!(complete("plan --via=h"), ["helm", ":4"]);
    assert_eq!(complete("plan --allow rejected,quorum-l"), ["rejected,quorum-loss", ":4"]);
    assert_eq!(complete("explain spec.externalS"), ["spec.externalSeeds", ":4"]);
    assert_eq!(complete("plan -f "), [":0"]);
}

#[test]
fn completion_gives_up_on_a_silent_server() {
    let silent = TcpListener::bind("127.0.0.1:0").unwrap();
    let start = Instant::now();
    assert_eq!(complete(&format!("--server http://{} status ", silent.local_addr().unwrap())), [":4"]);
    assert!((Duration::from_secs(1)..Duration::from_secs(15)).contains(&start.elapsed()));
}

#[test]
fn the_scripts_work_in_their_shells() {
    let project = Project::new();
    let bash = "COMP_WORDS=(kubectl-scylla plan --allow quorum-l) COMP_CWORD=3
        $(complete -p kubectl-scylla | sed 's/.*-F \\([^ ]*\\).*/\\1/') kubectl-scylla quorum-l --allow; echo $COMPREPLY";
    for (shell, file, script, expected) in [
        ("bash", "kubectl-scylla.bash", bash, "quorum-loss"),
        ("fish", "kubectl-scylla.fish", "complete -C 'kubectl-scylla plan --allow quorum-l'", "quorum-loss"),
        (
            "pwsh",
            "kubectl-scylla.ps1",
            "(TabExpansion2 'kubectl-scylla plan --fail' 26).CompletionMatches.CompletionText",
            "--fail-on",
        ),
        ("zsh", "_kubectl-scylla", "echo $_comps[kubectl-scylla]", "_kubectl-scylla"),
    ] {
        if project.has(shell) {
            let source = match shell {
                "zsh" => "autoload compinit; compinit -uD; source",
                "pwsh" => ".",
                _ => "source",
            };
            let script = format!("{source} '{}'; {script}", root().join("completions").join(file).display());
            // Else PowerShell would call home.
            let offline = [("POWERSHELL_TELEMETRY_OPTOUT", "1"), ("POWERSHELL_UPDATECHECK", "Off")];
            Run::of(project.command(shell).env("HOME", project.path(".")).envs(offline).args(["-c", &script]))
                .exits(0)
                .says(expected);
        }
    }
}
