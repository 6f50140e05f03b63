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
    project
        .run("plan -f deploy/y.yaml --current-ref main --allow-empty")
        .exits(3)
        .says("REMOVED, IRREVERSIBLE: ScyllaCluster b/w");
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
    project.git("add prod");
    let plan = project.run("plan -f prod --current-ref main -o json").exits(0).plan();
    assert_eq!((&plan["operation"], plan.alarms()), (&json!("create"), vec![]));
}

#[test]
fn of_two_that_have_moved_the_one_with_the_like_path_counts() {
    let project = Project::new();
    project.manifests("k8s/prod/c.yaml", &fragile()).manifests("k8s/staging/c.yaml", &outage()).commit();
    project.git("mv k8s deploy");
    project.manifests("deploy/prod/c.yaml", &outage()).manifests("other/c.yaml", &outage());
    let index = || std::fs::read(project.path(".git/index")).unwrap();
    let before = index();
    project.manifests("deploy/staging/c.yaml", &outage()).run("plan -f deploy/prod --current-ref main").exits(3);
    assert!(index() == before, "the index is not touched");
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
    project.git("add deploy/db");
    project.git("submodule deinit --force --all");
    project.run("plan -R -f deploy --current-ref main --allow-empty").exits(1).says("the submodule deploy/db");
    project.git("reset --quiet");
    project.run("plan -R -f deploy --current-ref main --allow-empty").exits(0);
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
    project.git("checkout c.yaml");
    assert!(!project.run("plan -f c.yaml --current-ref main").exits(1).stderr.contains("main"));
    project.run("plan -f - --current-ref main").exits(1).says("a pipe has no earlier version");
}

#[test]
fn a_service_that_is_new_to_the_repository_may_wait_for_its_pods() {
    let service = |name: &str, selector: Value| json!({"apiVersion": "v1", "kind": "Service", "metadata": {"namespace": "a", "name": name}, "spec": {"selector": selector}});
    let exporter = json!({"scylla/cluster": "x", "role": "exporter"});
    let deployment = json!({
        "apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"namespace": "a", "name": "exporter"},
        "spec": {"template": {"metadata": {"labels": exporter}}},
    });
    let labelled =
        edited(&cluster("a/x", 3), |cluster| cluster["spec"]["podMetadata"] = json!({"labels": {"tier": "db"}}));
    let project = Project::new();
    project.manifests("c.yaml", &[cluster("a/x", 3)]).commit();
    project.manifests(
        "c.yaml",
        &[labelled, service("db", json!({"tier": "db"})), service("exporter", exporter), deployment],
    );
    assert_eq!(project.run("plan -f c.yaml --current-ref main -o json").plan().alarms(), [""; 0]);
}

#[test]
fn what_git_does_not_track_has_no_past() {
    let project = Project::new();
    project.write(".gitignore", "rendered/").commit();
    project.manifests("rendered/c.yaml", &outage()).manifests("new/c.yaml", &outage());
    project.run("plan -f rendered --current-ref main").exits(1).says("git ignores this file");
    assert_eq!(project.run("plan -f new --current-ref main -o json").plan().alarms(), ["warning no-current-cluster"]);
}

#[test]
fn a_cluster_that_is_dropped_while_its_folder_is_renamed_is_removed() {
    let project = Project::new();
    for name in ["stays", "goes", "leaves"] {
        project.manifests(&format!("old/{name}.yaml"), &[cluster(&format!("a/{name}"), 3)]);
    }
    project.manifests("theirs/c.yaml", &fragile()).commit();
    for command in ["mv old new", "mv new/leaves.yaml leaves.yaml", "rm --force --quiet new/goes.yaml theirs/c.yaml"] {
        project.git(command);
    }
    let plans = project.run("plan -f new --current-ref main -o json").exits(3).plans();
    assert_eq!(
        plans.iter().map(|plan| [&plan["target"]["name"], &plan["operation"]]).collect::<Vec<_>>(),
        [["stays", "update"], ["goes", "delete"]]
    );
    assert!(plans[0].assumes("the cluster that was in main:old/stays.yaml"));
}

#[test]
fn a_cluster_is_followed_through_a_refactoring_of_kustomizations() {
    let project = Project::new();
    if project.has("kubectl") {
        project.manifests("base/db/c.yaml", &fragile()).commit();
        project.manifests("base/db/c.yaml", &outage()).write("base/kustomization.yaml", "resources: [db/c.yaml]");
        project.run("plan -k base --current-ref main").exits(3);

        project
            .manifests("base/db/c.yaml", &fragile())
            .write("apps/kustomization.yaml", "resources: [../base]")
            .commit();
        project
            .write("apps/kustomization.yaml", "resources: []")
            .write("data/kustomization.yaml", "resources: [../base]");
        project.manifests("base/db/c.yaml", &outage()).run("plan -k data --current-ref main").exits(3);
    }
}

#[test]
fn a_move_is_not_lost_for_a_fault_in_the_old_file() {
    let project = Project::new();
    project.write("a/all.yaml", &format!("{}\n---\nkey: 1\nkey: 2", fragile()[0])).commit();
    project.write("a/all.yaml", "").manifests("b/c.yaml", &outage());
    project.run("plan -f b --current-ref main").exits(1).says("main:a/all.yaml:4: duplicate key");
}

#[test]
fn a_revision_goes_through_its_filters_and_through_no_hook() {
    let project = Project::new();
    project.git("config filter.packed.clean gzip");
    project.git("config filter.packed.smudge gunzip");
    project.write(".gitattributes", "deploy/** filter=packed").manifests("deploy/db/c.yaml", &fragile()).commit();
    std::fs::create_dir_all(project.path(".git/hooks")).unwrap();
    symlink("/bin/false", project.path(".git/hooks/post-checkout")).unwrap();
    project.manifests("deploy/db/c.yaml", &outage()).run("plan -f deploy/db --current-ref main").exits(3);
}
