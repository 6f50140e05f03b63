//! `--current-ref` where the overlay is new and its base is not.

use crate::project::Project;
use crate::support::root;

const PATCHED: &str = "resources: [../../base]\npatches: [{path: patch.yaml}]";

fn case(file: &str) -> String {
    std::fs::read_to_string(root().join("testdata/cases/overlay-introduced").join(file)).unwrap()
}

/// With a base that has yet to be committed.
fn project() -> Option<Project> {
    let project = Project::new();
    project.write("base/c.yaml", &case("current.yaml")).write("base/kustomization.yaml", "resources: [c.yaml]");
    project.has("kubectl").then_some(project)
}

/// Beside the kustomization lies a patch that renames the rack.
fn add_overlay(project: &Project, name: &str, kustomization: &str) {
    project.write(&format!("overlays/{name}/patch.yaml"), &case("desired.yaml"));
    project.write(&format!("overlays/{name}/kustomization.yaml"), kustomization).git("add --all");
}

const PLAN: &str = "plan -k overlays/prod --current-ref main --via server-side";

#[test]
fn a_first_overlay_is_compared_with_its_base() {
    let Some(project) = project() else { return };
    project.commit();
    add_overlay(&project, "prod", PATCHED);
    let plan = project.run(&format!("{PLAN} -o json")).exits(3).plan();
    assert_eq!(plan["operation"], "update");
    assert!(plan.assumes("the cluster that was in main:base/kustomization.yaml"));

    add_overlay(&project, "prod", "resources: [../../base]");
    project.run(PLAN).exits(0).says("NO CHANGES");
}

#[test]
fn the_base_may_have_been_plain_files() {
    let Some(project) = project() else { return };
    std::fs::remove_file(project.path("base/kustomization.yaml")).unwrap();
    project.commit();
    project.write("base/kustomization.yaml", "resources: [c.yaml]");
    add_overlay(&project, "prod", PATCHED);
    project.run(PLAN).exits(3).says("the cluster that was in main:base/c.yaml");
}

#[test]
fn an_overlay_may_come_between_a_base_and_what_included_it() {
    let Some(project) = project() else { return };
    project.write("site/kustomization.yaml", "resources: [../base]").commit();
    project.write("site/kustomization.yaml", "resources: [../overlays/prod]");
    add_overlay(&project, "prod", PATCHED);
    project.run(PLAN).exits(3).says("the cluster that was in main:site/kustomization.yaml");
}

#[test]
fn a_first_overlay_that_renames_the_cluster_removes_it_unless_another_keeps_it() {
    let Some(project) = project() else { return };
    project.commit();
    add_overlay(&project, "prod", "resources: [../../base]\nnamespace: prod");
    project.run(PLAN).exits(3).says("REMOVED, IRREVERSIBLE: ScyllaCluster db/shop");
    project.run(&format!("{PLAN} -k base")).exits(0);
    add_overlay(&project, "staging", "resources: [../../base]");
    project.run(PLAN).exits(0);
}

#[test]
fn a_second_overlay_and_a_file_that_was_left_out_are_creations() {
    for (file, text) in [
        ("overlays/staging/kustomization.yaml", "resources: [../../base]"),
        ("base/kustomization.yaml", "resources: []"),
    ] {
        let Some(project) = project() else { return };
        project.write(file, text).commit();
        project.write("base/kustomization.yaml", "resources: [c.yaml]");
        add_overlay(&project, "prod", PATCHED);
        assert_eq!(project.run(&format!("{PLAN} -o json")).exits(0).plan()["operation"], "create", "{file}");
    }
}
