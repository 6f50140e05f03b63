//! The hook chart, and the manifests for Argo CD, which `scripts/generate` makes from it.

use crate::common::Run;
use crate::project::Project;
use crate::support::root;

const HEADER: &str = "\
# Argo CD's hooks for one ScyllaCluster. Replace the two words in capitals with its name and with an image of
# kubectl-scylla, and put the result beside the cluster's manifest. See docs/unattended.md.
";

fn render(project: &Project, helm: &str, values: &str) -> Run {
    Run::of(project.command(helm).args(["template", "db"]).arg(root().join("deploy/chart")).args(["--set", values]))
}

#[test]
fn generated_files_are_current() {
    let project = Project::new();
    if !project.has("helm3") {
        return;
    }
    let for_argo_cd = [
        ("helm.sh/hook: pre-install,pre-upgrade,pre-rollback", "argocd.argoproj.io/hook: PreSync"),
        ("helm.sh/hook: post-install,post-upgrade,post-rollback", "argocd.argoproj.io/hook: PostSync"),
        ("helm.sh/hook-weight", "argocd.argoproj.io/sync-wave"),
        (
            "helm.sh/hook-delete-policy: before-hook-creation",
            "argocd.argoproj.io/hook-delete-policy: BeforeHookCreation",
        ),
    ];
    let rendered = render(&project, "helm3", "cluster=CLUSTER,image=IMAGE").exits(0).stdout;
    let lines = rendered.lines().filter(|line| !line.is_empty() && !line.starts_with("# Source:"));
    let manifests = lines.fold(HEADER.to_owned(), |text, line| text + line + "\n");
    let fresh = for_argo_cd.iter().fold(manifests, |text, (helm, argo_cd)| text.replace(helm, argo_cd));
    assert!(!fresh.contains("helm.sh"), "{fresh}");

    let path = root().join("deploy/argocd/hooks.yaml");
    if std::env::var_os("REGENERATE").is_some() {
        return std::fs::write(path, fresh).unwrap();
    }
    assert!(std::fs::read_to_string(path).unwrap() == fresh, "hooks.yaml is out of date; run scripts/generate");
}

#[test]
fn the_chart_names_what_is_missing_or_misspelled() {
    let project = Project::new();
    for helm in ["helm3", "helm4"].into_iter().filter(|helm| project.has(helm)) {
        render(&project, helm, "image=i").exits(1).says("set `cluster`");
        render(&project, helm, "cluster=c").exits(1).says("set `image`");
        render(&project, helm, "cluster=c,image=i,polcy.rf=2").exits(1).says("polcy");
        assert_eq!(render(&project, helm, "enabled=false").exits(0).stdout.trim(), "");
        render(&project, helm, "cluster=c,image=i,nodeSelector.pool=tools,args={--max-steps,1}")
            .exits(0)
            .says(r#"nodeSelector: {"pool":"tools"}"#)
            .says(r#"- --max-steps - "1""#);
    }
}

#[test]
fn the_chart_has_the_crates_version() {
    let chart: serde_json::Value = serde_yaml::from_str(include_str!("../../deploy/chart/Chart.yaml")).unwrap();
    assert_eq!([&chart["version"], &chart["appVersion"]], [env!("CARGO_PKG_VERSION"); 2]);
}
