//! Where the two sides of a plan come from, and files as people write them.

use serde_json::{Value, json};

use crate::common::Run;
use crate::project::{Project, cluster, redeployed};
use crate::support::{edited, outside, plan_texts, run};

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
    plan(&[up[0], ("dc", "DN", 1), up[2]], "")
        .finds("quorum-loss", "unsafe now: it would be safe with no other node down. Down now: c-dc-a-1.");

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
        (with(|c| c["spec"]["datacenter"]["racks"][0]["members"] = json!(1u64 << 32)), "4294967296 is out of range"),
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

    // Other people's manifests have more habits. Each gives a plan or a cause.
    let files = outside("manifests").into_iter().flat_map(|folder| folder.read_dir().unwrap());
    let files = files.map(|entry| entry.unwrap().path());
    for file in files.filter(|file| file.extension().is_some_and(|extension| extension == "yaml")) {
        let text = std::fs::read_to_string(&file).unwrap();
        let run = plan_texts(&text, &text, "-o json");
        match run.code {
            1 => assert!(["operator 1.0", "kustomize patch"].iter().any(|cause| run.stderr.contains(cause)), "{run:?}"),
            _ => assert_eq!(run.plan()["changes"], json!([]), "{file:?}"),
        }
    }
}

#[test]
fn a_current_side_without_a_cluster_is_not_taken_lightly() {
    let project = Project::changing(&[], &[cluster("a/x", 3)]);
    assert_eq!(project.plan("-o json").exits(0).plan().alarms(), ["warning no-current-cluster"]);
    let in_bash = |line: &str| Run::of(project.command("bash").args(["-c", &format!("kubectl-scylla plan {line}")]));
    in_bash("-f new.yaml --current <(false)").exits(1).says("did its command fail?");
    in_bash("-f - --current - <new.yaml").exits(1).says("only one of");
    in_bash("-f - --current <(cat new.yaml) <new.yaml").exits(0).says("NO CHANGES");

    assert_eq!(project.run("plan -f new.yaml --current /dev/null -o json").plan().alarms(), [""; 0]);
    project.write("old.yaml", "---\n# Source: nothing\n");
    assert_eq!(project.plan("-o json").plan().alarms(), ["warning no-current-cluster"]);
    let beside_another = Project::changing(&[cluster("a/w", 3)], &[cluster("a/x", 3)]);
    assert_eq!(beside_another.plan("-o json").plan().alarms(), [""; 0]);
}

#[test]
fn a_folder_is_not_read_past_a_kustomization_that_changes_its_cluster() {
    let project = Project::changing(&[cluster("a/x", 3)], &[]);
    project.manifests("k/base/c.yaml", &[cluster("a/x", 3)]).write("k/base/kustomization.yaml", "resources: [c.yaml]");
    project.write("k/web/kustomization.yaml", "resources: [web.yaml]\npatches: [{path: more.yaml}]");
    for (overlay, status) in [
        ("namespace: a", 0),
        ("namespace: b", 1),
        ("patches: [{path: empty.yaml}]", 1),
        ("patches: [{path: web.yaml, target: {kind: Deployment}}]", 0),
    ] {
        project.write("k/prod/kustomization.yaml", &format!("resources: [../base]\n{overlay}"));
        let run = project.run("plan -R -f k --current old.yaml").exits(status);
        run.says(if status == 0 { "NO CHANGES" } else { "k/prod/kustomization.yaml: this kustomization may change" });
    }
    project
        .run("plan -f k/prod --current old.yaml --allow-empty")
        .exits(1)
        .says("includes a ScyllaCluster from elsewhere");
    project.write("k/base/kustomization.yaml", "resources: []");
    project.run("plan -f k/base --current old.yaml").exits(1).says("leaves out a ScyllaCluster");
}

#[test]
fn kustomize_itself_builds_where_there_is_no_kubectl_and_no_secret_gets_into_its_errors() {
    let project = Project::changing(&[cluster("a/x", 3)], &[]);
    if project.has("kustomize") {
        project
            .manifests("k/c.yaml", &[cluster("a/x", 4)])
            .write("k/kustomization.yaml", "resources: [c.yaml, s.yaml]");
        let plan = |password: &str| {
            project.write(
                "k/s.yaml",
                &format!("{{apiVersion: v1, kind: Secret, metadata: {{name: s}}, stringData: {{p: {password}}}}}"),
            );
            Run::of(
                project
                    .command("kubectl-scylla")
                    .env("KUBECTL_PATH", "no-kubectl")
                    .args("plan -k k --current old.yaml".split(' ')),
            )
        };
        plan("hunter2").exits(0).says("adds 1 node");
        let refused = plan("*hunter2").exits(1).says("kustomize failed: s.yaml: unknown anchor");
        assert!(!refused.stderr.contains("hunter2"), "{refused:?}");
    }
}

#[test]
fn what_the_webhook_would_refuse_does_not_fail_a_manifest_that_is_unchanged() {
    let current = edited(&cluster("a/x", 3), |cluster| cluster["spec"]["repairs"] = json!([{"name": "Weekly repair"}]));
    let same = Project::changing(std::slice::from_ref(&current), std::slice::from_ref(&current));
    same.plan("-o json").exits(0).plan().finds("rejected", "The next change would be rejected");
    Project::changing(std::slice::from_ref(&current), &[redeployed(&current)]).plan("").exits(3).says("REJECTED");
}
