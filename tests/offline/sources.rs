//! Where the two sides of a plan come from, and files as people write them.

use serde_json::{Value, json};

use crate::project::{Project, cluster, redeployed};
use crate::support::{edited, outside, plan_texts, run};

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
fn a_prune_spares_an_exports_other_namespaces() {
    let exported = |id| edited(&cluster(id, 3), |cluster| cluster["metadata"]["uid"] = json!(id));
    let project = Project::changing(&["a/x", "a/w", "b/z"].map(exported), &[cluster("a/x", 3)]);
    project.plan("").exits(0);
    let plans = project.plan("--prune -o json").exits(3).plans();
    assert_eq!(plans.iter().map(|plan| &plan["target"]["name"]).collect::<Vec<_>>(), ["x", "w"]);
}

#[test]
fn input_without_a_cluster_passes_only_if_allowed() {
    let project =
        Project::changing(&[], &[json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": "a"}})]);
    project.plan("").exits(1).says("there is no ScyllaCluster in new.yaml");
    assert!(project.run("plan -f new.yaml --allow-empty -o json").exits(0).plans().is_empty());
}

#[test]
fn a_factor_must_name_a_datacenter_of_the_input() {
    let project = Project::changing(&[cluster("a/x", 3)], &[cluster("a/x", 4)]);
    project.plan("--rf DC=3").exits(1).says("--rf names DC, but no datacenter of the input, which has dc");
    project.plan("--rf dc=3,elsewhere=3").exits(0);
}

/// A must-gather folder for three nodes, whose first pod lists these.
fn gathered(rows: &[(&str, &str, u8)]) -> Project {
    let (project, current) = (Project::new(), cluster("db/c", 3));
    project.manifests("new.yaml", &[redeployed(&current)]);
    project.manifests("mg/namespaces/db/scyllaclusters.scylla.scylladb.com/c.yaml", &[current]);
    for ordinal in 0..3 {
        let metadata = json!({"namespace": "db", "name": format!("c-dc-a-{ordinal}")});
        let spec = json!({"clusterIP": format!("10.0.1.{ordinal}")});
        let service = json!({"apiVersion": "v1", "kind": "Service", "metadata": metadata, "spec": spec});
        project.manifests(&format!("mg/namespaces/db/services/{ordinal}.yaml"), &[service]);
    }
    let row = |(datacenter, code, n): &(&str, &str, u8)| {
        format!("Datacenter: {datacenter}\n{code} 10.0.1.{n} 1 GB 256 ? 00000000-0000-4000-8000-{n:012} a\n")
    };
    project.write("mg/namespaces/db/pods/c-dc-a-0/nodetool-status.log", &rows.iter().map(row).collect::<String>());
    project
}

#[test]
fn nodetool_status_in_a_must_gather_tells_of_down_nodes_and_other_datacenters() {
    let plan =
        |rows: &[_], flags: &str| gathered(rows).run(&format!("plan -f new.yaml --current mg -o json {flags}")).plan();
    let up = [("dc", "UN", 0), ("dc", "UN", 1), ("dc", "UN", 2)];
    assert_eq!(plan(&up, "").alarms(), [""; 0]);
    plan(&[up[0], ("dc", "DN", 1), up[2]], "").finds("quorum-loss", "unsafe now");

    let with_stranger = plan(&[&up[..], &[("dc", "DN", 9)]].concat(), "");
    assert!(with_stranger.assumes("10.0.1.9 is down") && with_stranger["direct"]["quorumLost"] == true);

    for (code, is_lost) in [("UN", false), ("DN", true)] {
        let plan =
            plan(&[&up[..], &[("us", "UN", 4), ("us", code, 5), ("us", code, 6)]].concat(), "--consistency QUORUM");
        assert!(plan.assumes("One database with datacenter us"));
        assert_eq!(plan["direct"]["quorumLost"], is_lost);
    }
    assert!(plan(&[], "").assumes("nodetool status of c-dc-a-0 cannot be read"));
}

#[test]
fn a_file_that_cannot_be_planned_is_never_passed_over() {
    let good = cluster("a/x", 3);
    let with = |edit: fn(&mut Value)| format!("{good}\n{}", edited(&cluster("a/w", 3), edit));
    for (desired, cause) in [
        (with(|c| c["kind"] = json!("Cluster")), "from before scylla-operator 1.0"),
        (with(|c| c["kind"] = json!(" ScyllaCluster ")), "looks like a ScyllaCluster"),
        (with(|c| c["kind"] = json!("ＳｃｙｌｌａＣｌｕｓｔｅｒ")), "looks like a ScyllaCluster"),
        (with(|c| c["spec"] = json!({"datacenter": {"racks": []}})), "kustomize patch"),
        (with(|c| c["spec"]["version"] = json!(6.2)), "6.2 is a number"),
    ] {
        plan_texts(&good.to_string(), &desired, "").exits(1).says(cause);
    }
}

#[test]
fn habits_of_real_files_change_nothing() {
    let run =
        run("plan -f testdata/habits/as-written.yaml --current testdata/habits/clean.yaml --via server-side -o json");
    assert_eq!(run.exits(0).plan()["changes"], json!([]));
}

#[test]
fn published_manifests_give_a_plan_or_a_cause() {
    let Some(folder) = outside("manifests") else { return };
    let files = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    for file in files.filter(|file| file.extension().is_some_and(|extension| extension == "yaml")) {
        let text = std::fs::read_to_string(&file).unwrap();
        let run = plan_texts(&text, &text, "-o json");
        match run.code {
            1 => assert!(["operator 1.0", "kustomize patch"].iter().any(|cause| run.stderr.contains(cause)), "{run:?}"),
            _ => assert_eq!(run.plan()["changes"], json!([]), "{file:?}"),
        }
    }
}
