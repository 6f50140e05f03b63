//! ScyllaClusters of one namespace and name in files: the datacenters of one database, each in its own Kubernetes cluster.

use serde_json::{Value, json};

use crate::common::{Plan, items, text};
use crate::project::{Project, cluster, redeployed};
use crate::support::{edited, plans, rack, root};

fn member(datacenter: &str, members: u32) -> Value {
    edited(&cluster("scylla/orders", members), |cluster| cluster["spec"]["datacenter"]["name"] = json!(datacenter))
}

fn summary(plans: &[Plan]) -> Vec<String> {
    let of = |plan: &Plan| {
        let datacenter = plan["target"]["datacenter"].as_str().unwrap_or("-");
        format!(
            "{}@{datacenter} {} {}",
            text(&plan["target"]["name"]),
            text(&plan["operation"]),
            text(&plan["direct"]["outcome"])
        )
    };
    plans.iter().map(of).collect()
}

#[test]
fn namesakes_are_paired_by_datacenter_in_whatever_order_they_come() {
    let (us, eu, lone) = (member("us", 3), member("eu", 4), cluster("scylla/lone", 3));
    let all = plans(&[eu.clone(), lone.clone(), us.clone()], &[us.clone(), redeployed(&eu), lone], "");
    assert_eq!(summary(&all), ["lone@- update completes", "orders@us update completes", "orders@eu update completes"]);
    assert_eq!(all.iter().map(|plan| plan.steps("direct").len()).collect::<Vec<_>>(), [0, 0, 4]);
    assert!(all[1].assumes("One database with datacenter eu") && !all[0].assumes("One database"));

    let project = Project::changing(&[us.clone(), eu.clone()], &[redeployed(&us), redeployed(&eu)]);
    for format in ["table", "markdown", "github", "sarif"] {
        project.plan(&format!("-o {format}")).says("scylla/orders@us").says("scylla/orders@eu");
    }
    project.manifests("new.yaml", &[us.clone(), eu, us]).plan("").exits(1).says("is also at new.yaml:1");
    project.plan("--peer-context eu").exits(1).says("--peer-context is for live clusters");
}

#[test]
fn a_datacenter_is_added_or_removed_but_never_renamed() {
    let [us, eu, ap] = ["us", "eu", "ap"].map(|name| member(name, 3));
    let outcome = |current: &[&Value], desired: &[&Value], flags| {
        let [current, desired] = [current, desired].map(|side| side.iter().copied().cloned().collect::<Vec<_>>());
        summary(&plans(&current, &desired, flags)).pop().unwrap()
    };
    assert_eq!(outcome(&[&us], &[&eu], ""), "orders@- update rejected");
    assert_eq!(outcome(&[&us, &eu], &[&us, &ap], ""), "orders@eu update rejected");
    assert_eq!(outcome(&[&us], &[&us, &eu], ""), "orders@eu create completes");
    assert_eq!(outcome(&[&us, &eu], &[&ap], ""), "orders@ap create completes");
    assert_eq!(outcome(&[&us, &eu], &[&us], ""), "orders@us update completes");
    assert_eq!(outcome(&[&us, &eu], &[&us], "--prune"), "orders@eu delete completes");
}

#[test]
fn a_repository_with_a_folder_for_each_kubernetes_cluster_is_planned_against_its_past() {
    let project = Project::new();
    let config = |text: &str| json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "scylla-config", "namespace": "scylla"}, "data": {"scylla.yaml": text}});
    for name in ["us", "eu"] {
        project.manifests(&format!("db/{name}/cluster.yaml"), &[member(name, 3)]);
        project.manifests(&format!("db/{name}/config.yaml"), &[config("compaction_static_shares: 100")]);
    }
    project.commit();
    let plan = || project.run("plan -R -f db --current-ref main -o json").plans();
    project.manifests("db/eu/config.yaml", &[config("compaction_static_shares: 200")]);
    let has_it = |plan: &Plan| items(&plan["findings"]).iter().any(|finding| finding["id"] == "config-not-applied");
    assert_eq!(plan().iter().map(has_it).collect::<Vec<_>>(), [true, false]);

    project.manifests("db/eu/cluster.yaml", &[member("europe", 3)]).manifests("db/ap/cluster.yaml", &[member("ap", 3)]);
    assert_eq!(
        summary(&plan()),
        ["orders@ap create completes", "orders@eu update rejected", "orders@us update completes"]
    );
}

#[test]
fn exports_of_both_count_the_nodes_that_are_down_in_the_other_even_in_one_file() {
    let export = std::fs::read_to_string(root().join("testdata/exports/steady.yaml")).unwrap();
    let mut far: Value =
        serde_yaml::from_str(&export.replace("c-dc-", "c-eu-").replace(": dc\n", ": eu\n").replace("uid: ", "uid: e"))
            .unwrap();
    let pods = far["items"].as_array_mut().unwrap().iter_mut().filter(|object| object["kind"] == "Pod");
    pods.take(2).for_each(|pod| pod["status"]["conditions"] = json!([{"type": "Ready", "status": "False"}]));
    let desired = redeployed(&edited(&testbed::cluster(&[("a", 2), ("b", 1)]), |cluster| {
        cluster["metadata"]["namespace"] = json!("test-0001")
    }));
    let project = Project::new();
    project.manifests("new.yaml", &[desired]).write("near.yaml", &export).manifests("far.yaml", &[far.clone()]);
    project.write("both.yaml", &format!("{export}---\n{}", serde_yaml::to_string(&far).unwrap()));
    let plan = |current: &str| {
        project.run(&format!("plan -f new.yaml -o json --rf 3 --consistency QUORUM --current {current}")).plan()
    };
    assert_eq!(plan("near.yaml").alarms(), [""; 0]);
    for current in ["near.yaml --current far.yaml", "both.yaml"] {
        assert_eq!(plan(current).alarms(), ["error quorum-loss", "warning raft-majority-loss"], "{current}");
        assert_eq!(plan(current).steps("direct").len(), 3, "{current}");
    }
}

#[test]
fn no_node_joins_or_leaves_while_the_datacenters_run_different_releases() {
    let (us, eu) = (member("us", 4), member("eu", 4));
    let changed = |cluster: &Value, version: &str, members: u32| {
        edited(cluster, |cluster| {
            (cluster["spec"]["version"], rack(cluster, 0)["members"]) = (json!(version), json!(members))
        })
    };
    let safe = |desired: &[Value]| plans(&[us.clone(), eu.clone()], desired, "--route safe").remove(0);
    for members in [3, 5] {
        safe(&[changed(&us, "2025.1.0", members)])
            .finds("rollout-stuck", "while this datacenter runs ScyllaDB 2025.1.0 and eu runs 6.2.2");
        let together = safe(&[changed(&us, "2025.1.0", members), changed(&eu, "2025.1.0", 4)]);
        let actions: Vec<_> = items(&together["safe"]["steps"]).iter().map(|step| text(&step["action"])).collect();
        let at = |actions_of: &[&str]| actions.iter().position(|action| actions_of.contains(action)).unwrap();
        assert!(at(&["upgrade"]) < at(&["wait"]) && at(&["wait"]) < at(&["add", "decommission"]), "{actions:?}");
        assert_eq!(safe(&[changed(&us, "6.2.3", members)])["safe"]["outcome"], "completes");
    }
}

#[test]
fn policy_format_2_opens_whole() {
    let named = |id: &str, datacenter: &str| {
        edited(&cluster(id, 3), |cluster| cluster["spec"]["datacenter"]["name"] = json!(datacenter))
    };
    let all = [
        ("scylla/orders", "us"),
        ("scylla/orders", "eu"),
        ("us/carts", "us"),
        ("eu/carts", "eu"),
        ("east/users", "us"),
        ("west/users", "eu"),
    ];
    let all = all.map(|(id, datacenter)| named(id, datacenter));
    let flags = format!("-o json --policy {}", root().join("testdata/formats/policy-2.yaml").display());
    let plans = Project::changing(&all, &all).plan(&flags).exits(0).plans();
    assert!(
        plans.len() == 6
            && plans.iter().all(|plan| plan.assumes("One database with") && !plan.assumes("could be seen"))
    );
    let orders = plans.iter().filter(|plan| plan["target"]["name"] == "orders");
    assert_eq!(orders.map(|plan| text(&plan["operatorVersion"])).collect::<Vec<_>>(), ["1.21", "1.19"]);
    assert!(
        Project::changing(&all[..1], &all[..1])
            .plan(&flags)
            .plan()
            .assumes("Of the 2 members that the policy file lists, only 1")
    );
}

#[test]
fn a_mistake_in_the_members_of_a_policy_file_names_its_line() {
    let current = [member("us", 3), member("eu", 3)];
    let project = Project::changing(&current, &current.each_ref().map(redeployed));
    let us = "{cluster: scylla/orders, context: us}";
    for (policy, words) in [
        (format!("version: 1\ndatabases:\n  d: [{us}]"), ":3: d: a member with a context needs `version: 2`"),
        ("version: 1\nclusters:\n  scylla/orders@eu: {}".into(), ":3: scylla/orders@eu: a datacenter in a name needs"),
        (
            format!("version: 2\ndatabases:\n  d: [{us}, scylla/orders]"),
            ":3: d: expected a mapping with cluster and context",
        ),
        (
            format!("version: 2\ndatabases:\n  d: [{us}]\n  e: [{us}]"),
            ":4: e: scylla/orders in the context us is already",
        ),
        ("version: 2\ndatabases:\n  d: [{cluster: a/b, contxt: us}]".into(), "did you mean context?"),
    ] {
        project.write(".kubectl-scylla.yaml", &policy).plan("").exits(1).says(words);
    }
    let members = format!("databases:\n  d: [{us}, {{cluster: scylla/orders, context: eu}}]");
    project.write(".kubectl-scylla.yaml", &format!("version: 2\n{members}\nclusters:\n  scylla/orders@ue: {{rf: 2}}"));
    project.plan("-o json").plans()[0].finds("setting-unused", "scylla/orders@ue, and there is no such datacenter");
}
