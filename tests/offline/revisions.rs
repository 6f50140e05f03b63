//! `--current-ref`: a repository's past as the current side.

use std::os::unix::fs::symlink;

use serde_json::{Value, json};

use crate::project::{Project, cluster, redeployed};
use crate::support::edited;

/// Two nodes, so that a restart loses quorum and a creation does not.
fn fragile() -> [Value; 1] {
    [cluster("a/x", 2)]
}

fn outage() -> [Value; 1] {
    fragile().each_ref().map(redeployed)
}

#[test]
fn a_git_revision_is_the_current_side() {
    let project = Project::new();
    project.manifests("deploy/x.yaml", &[cluster("a/x", 3)]).manifests("deploy/y.yaml", &[cluster("b/w", 3)]).commit();
    project.manifests("deploy/x.yaml", &[redeployed(&cluster("a/x", 3))]);
    assert_eq!(project.run("plan -f deploy --current-ref main -o json").exits(0).plans()[0].steps("direct").len(), 3);

    std::fs::remove_file(project.path("deploy/y.yaml")).unwrap();
    let removal = project.run("plan -f deploy --current-ref main -o json").exits(3).plans().remove(1);
    assert_eq!([&removal["operation"], &removal["target"]["name"]], ["delete", "w"]);
    assert_eq!(removal.alarms(), ["error cluster-removed"]);
    project.run("plan -f deploy/y.yaml --current-ref main --allow-empty").exits(3).says("REMOVED: ScyllaCluster b/w");
    project.run("plan -f deploy/z.yaml --current-ref main --allow-empty").exits(1).says("cannot read it");
    project.run("plan -f deploy --current-ref main --allow cluster-removed --detailed-exitcode").exits(2);
}

#[test]
fn a_kustomization_is_built_on_both_sides() {
    let project = Project::new();
    if project.has("kubectl") {
        project.manifests("base/c.yaml", &[cluster("a/x", 2)]).write("base/kustomization.yaml", "resources: [c.yaml]");
        project.write("prod/kustomization.yaml", "namespace: prod\nresources: [../base]").commit();
        project.manifests("base/c.yaml", &[redeployed(&cluster("a/x", 2))]);
        let run = project.run("plan -k prod --current-ref main -o github").exits(3);
        run.says("::error file=prod/kustomization.yaml,title=quorum-loss::prod/x:");
    }
}

#[test]
fn a_cluster_that_has_moved_is_no_creation() {
    for (from, to) in [("old/c.yaml", "deploy/c.yaml"), ("deploy/us/all.yaml", "deploy/eu/c.yaml")] {
        let project = Project::new();
        project.manifests(from, &fragile()).commit();
        project.manifests(from, &[]).manifests(to, &outage());
        project
            .run(&format!("plan -f {} --current-ref main", to.trim_end_matches("/c.yaml")))
            .exits(3)
            .says("quorum-loss");
    }
}

#[test]
fn a_copy_for_another_environment_is_a_creation() {
    let project = Project::new();
    project.manifests("staging/c.yaml", &fragile()).commit();
    project.manifests("staging/c.yaml", &outage()).manifests("prod/c.yaml", &outage());
    assert_eq!(project.run("plan -f prod --current-ref main -o json").exits(0).plan()["operation"], "create");
}

#[test]
fn of_two_that_have_moved_the_one_with_the_like_path_counts() {
    let project = Project::new();
    project.manifests("k8s/prod/c.yaml", &fragile()).manifests("k8s/staging/c.yaml", &outage()).commit();
    project.git("mv k8s deploy");
    project.manifests("deploy/prod/c.yaml", &outage()).manifests("other/c.yaml", &outage());
    project.run("plan -f deploy/prod --current-ref main").exits(3);
    project.run("plan -f deploy/staging --current-ref main").exits(0).says("NO CHANGES");
    project.run("plan -f other --current-ref main").exits(1).says("main:k8s/prod/c.yaml and main:k8s/staging/c.yaml");
}

#[test]
fn an_overlay_is_followed_when_it_is_added_or_renamed() {
    let project = Project::new();
    if project.has("kubectl") {
        project.manifests("base/c.yaml", &fragile()).commit();
        project.manifests("base/c.yaml", &outage()).write("base/kustomization.yaml", "resources: [c.yaml]");
        project.run("plan -k base --current-ref main").exits(3);

        project.manifests("base/c.yaml", &fragile());
        project.write("prod/kustomization.yaml", "namespace: prod\nresources: [../base]").commit();
        project.git("mv prod live");
        project.manifests("base/c.yaml", &outage());
        project.run("plan -k live -k base --current-ref main").exits(3).says("2 refused by the gate");
    }
}

#[test]
fn a_link_to_a_folder_leads_where_it_led_then() {
    let project = Project::new();
    project.manifests("v1/c.yaml", &fragile()).manifests("v2/c.yaml", &outage());
    let point_at = |target: &std::path::Path| {
        let _ = std::fs::remove_file(project.path("prod"));
        symlink(target, project.path("prod")).unwrap();
    };
    point_at("v1".as_ref());
    project.commit();
    point_at("v2".as_ref());
    project.run("plan -f prod --current-ref main").exits(3);
    project.run("plan -f prod/c.yaml --current-ref main").exits(3);

    point_at(&project.path("v1"));
    project.commit();
    project.run("plan -f prod --current-ref main").exits(1).says("leads out of the repository");
}

#[test]
fn a_submodule_is_read_at_the_commit_that_the_revision_names() {
    let (project, database) = (Project::new(), Project::new());
    database.manifests("c.yaml", &fragile()).commit();
    project.git(&format!("-c protocol.file.allow=always submodule add {} deploy/db", database.path("").display()));
    project.commit();
    database.manifests("c.yaml", &outage()).commit();
    project.git("-C deploy/db pull --quiet");
    for path in ["-R -f deploy", "-f deploy/db", "-f deploy/db/c.yaml"] {
        project.run(&format!("plan {path} --current-ref main")).exits(3).says("quorum-loss");
    }
    project.git("submodule deinit --force --all");
    project.run("plan -R -f deploy --current-ref main --allow-empty").exits(1).says("the submodule deploy/db");
}

#[test]
fn whatever_is_deleted_is_noticed() {
    let export = edited(&cluster("b/w", 3), |cluster| cluster["metadata"]["uid"] = json!("u"));
    let datacenter =
        json!({"apiVersion": "scylla.scylladb.com/v1alpha1", "kind": "ScyllaDBDatacenter", "metadata": {"name": "d"}});
    for (deleted, status, words) in
        [(export, 3, "cluster-removed"), (datacenter, 1, "ScyllaDBDatacenter d was removed")]
    {
        let project = Project::new();
        project.manifests("deploy/c.yaml", &fragile()).manifests("deploy/gone.yaml", &[deleted]).commit();
        project.git("rm --quiet deploy/gone.yaml");
        project.run("plan -f deploy --current-ref main").exits(status).says(words);
        project.run("plan -f deploy --current-ref main -o github").says(if status == 3 {
            "::error file=deploy/gone.yaml,"
        } else {
            "::error title=no-plan"
        });
    }
}

#[test]
fn a_fault_of_the_past_is_said_to_be_one() {
    let project = Project::new();
    project
        .manifests("c.yaml", &[edited(&cluster("a/x", 2), |cluster| cluster["spec"]["version"] = json!(6.2))])
        .commit();
    project.manifests("c.yaml", &fragile());
    project.run("plan -f c.yaml --current-ref main").exits(1).says("That fault is in main");
    project.run("plan -f - --current-ref main").exits(1).says("a pipe has no earlier version");
}
