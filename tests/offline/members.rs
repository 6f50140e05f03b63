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

fn on(cluster: &Value, version: &str) -> Value {
    edited(cluster, |cluster| cluster["spec"]["version"] = json!(version))
}

fn seeded(cluster: &Value, seed: &str) -> Value {
    edited(cluster, |cluster| cluster["spec"]["externalSeeds"] = json!([seed]))
}

fn unseeded(cluster: &Value) -> Value {
    edited(cluster, |cluster| cluster["spec"]["externalSeeds"] = json!([]))
}

fn by_pod_address(cluster: &Value) -> Value {
    let address = json!({"type": "PodIP"});
    let exposure =
        json!({"nodeService": {"type": "Headless"}, "broadcastOptions": {"nodes": address, "clients": address}});
    edited(cluster, |cluster| cluster["spec"]["exposeOptions"] = exposure)
}

/// The plan of the first that is desired.
fn first(current: &[&Value], desired: &[&Value], route: &str) -> Plan {
    let [current, desired] = [current, desired].map(|side| side.iter().copied().cloned().collect::<Vec<_>>());
    plans(&current, &desired, &format!("--via server-side --route {route}")).remove(0)
}

#[test]
fn no_datacenter_gets_two_upgrades_ahead_of_another() {
    let us = |version| on(&member("us", 3), version);
    let eu = |version| on(&member("eu", 3), version);
    for route in ["direct", "safe"] {
        let ahead = first(&[&us("2025.1.0"), &eu("6.2.2")], &[&us("2026.1.0")], route);
        assert_eq!(ahead.alarms(), ["error upgrade-path"]);
        ahead.finds("upgrade-path", "starts ScyllaDB 2026.1 while datacenter eu still runs 6.2");
    }
    let begun = first(&[&us("2025.1.0"), &eu("2025.1.0")], &[&us("2026.1.0")], "safe");
    assert_eq!(begun.alarms(), [""; 0]);
    begun.finds("upgrade-path", "Datacenter eu stays on a release before 2026.1");
    // The one that is behind may catch up, however far that is.
    assert_eq!(first(&[&us("2026.1.0"), &eu("6.2.2")], &[&eu("2025.1.0")], "safe").alarms(), [""; 0]);
}

#[test]
fn a_direct_write_is_warned_of_scaling_while_the_datacenters_run_different_releases() {
    let (us, eu) = (on(&member("us", 3), "2025.1.0"), on(&member("eu", 4), "2025.1.0"));
    let upgraded = on(&us, "2026.1.0");
    for members in [3, 5] {
        let scaled = on(&member("eu", members), "2025.1.0");
        for mixed in
            [first(&[&upgraded, &eu], &[&scaled], "direct"), first(&[&us, &eu], &[&scaled, &upgraded], "direct")]
        {
            assert_eq!(mixed.finding("upgrade-path")["severity"], "warning");
            mixed.finds("upgrade-path", "ScyllaDB 2025.1 here and 2026.1 in datacenter us");
        }
        assert_eq!(first(&[&us, &eu], &[&scaled, &upgraded], "safe").alarms(), [""; 0]);
        assert_eq!(first(&[&on(&us, "2025.1.3"), &eu], &[&scaled], "direct").alarms(), [""; 0]);
    }
}

#[test]
fn a_new_datacenter_waits_for_the_upgrade_that_the_same_apply_makes() {
    let us = on(&by_pod_address(&member("us", 3)), "2025.1.0");
    let eu = on(&seeded(&by_pod_address(&member("eu", 3)), "us.example.com"), "2026.1.0");
    let plan = |route| first(&[&us], &[&eu, &on(&us, "2026.1.0")], route);
    assert_eq!(plan("safe").alarms(), [""; 0]);
    plan("direct").finds("datacenter-mismatch", "would join on ScyllaDB 2026.1");
}

#[test]
fn a_direct_write_is_warned_of_scaling_while_another_datacenter_restarts() {
    let (us, eu) = (member("us", 3), member("eu", 3));
    let beside = |other: &Value, route| first(&[&us, &eu], &[&member("eu", 4), other], route).alarms();
    assert_eq!(beside(&redeployed(&us), "direct"), ["warning database-unsettled"]);
    assert_eq!(beside(&redeployed(&us), "safe"), [""; 0]);
    assert_eq!(beside(&us, "direct"), [""; 0]);
}

/// A Ready pod of `us`, at an address from 10.1.0.1 up.
fn pod(ordinal: u32) -> Value {
    let status =
        json!({"podIP": format!("10.1.0.{}", ordinal + 1), "conditions": [{"type": "Ready", "status": "True"}]});
    let metadata = json!({"name": format!("orders-us-a-{ordinal}"), "namespace": "scylla"});
    json!({"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "status": status})
}

#[test]
fn a_first_node_cannot_join_by_pods_that_the_same_apply_restarts_before_it() {
    let us = on(&by_pod_address(&member("us", 3)), "2025.1.0");
    let eu = |members| on(&seeded(&by_pod_address(&member("eu", members)), "10.1.0.2"), "2025.1.0");
    let severity = |eu_now: &[Value], desired: &[Value]| {
        let current = [&[us.clone(), pod(0), pod(1), pod(2)], eu_now].concat();
        let all = plans(&current, desired, "--via server-side --route safe");
        let plan = all.iter().find(|plan| plan["target"]["datacenter"] == "eu").unwrap();
        text(&plan.finding("stale-seeds")["severity"]).to_owned()
    };
    assert_eq!(severity(&[], &[on(&eu(3), "2026.1.0"), on(&us, "2026.1.0")]), "error");
    assert_eq!(severity(&[eu(0)], &[redeployed(&us), eu(3)]), "error");
    // In these it joins before they move.
    assert_eq!(severity(&[], &[redeployed(&us), eu(3)]), "warning");
    assert_eq!(severity(&[eu(0)], &[eu(3), redeployed(&us)]), "warning");
}

#[test]
fn seeds_are_judged_by_the_pods_of_the_namesake() {
    let [us, eu] = ["us", "eu"].map(|name| by_pod_address(&member(name, 3)));
    let joining = |eu: &Value| first(&[&us, &pod(0), &pod(1), &pod(2)], &[eu, &us], "safe");
    let stale = joining(&seeded(&eu, "10.1.9.1"));
    assert_eq!(stale.alarms(), ["error stale-seeds"]);
    stale.finds("stale-seeds", "up now: 10.1.0.1, 10.1.0.2, 10.1.0.3.");
    joining(&unseeded(&eu)).finds("stale-seeds", "founds a database of its own and never joins datacenter us");
    assert_eq!(joining(&seeded(&eu, "10.1.0.2")).alarms(), [""; 0]);
}

#[test]
fn only_one_of_the_datacenters_that_a_database_begins_with_has_no_seeds() {
    let [us, eu] = ["us", "eu"].map(|name| unseeded(&by_pod_address(&member(name, 3))));
    let nothing = json!({"apiVersion": "v1", "kind": "List", "items": []});
    let split = first(&[&nothing], &[&us, &eu], "direct");
    assert_eq!(split.alarms(), ["error stale-seeds"]);
    split.finds("stale-seeds", "no external seeds here or in datacenter eu");
    assert_eq!(first(&[&nothing], &[&us, &seeded(&eu, "us.example.com")], "direct").alarms(), [""; 0]);
}

#[test]
fn namesakes_are_in_two_kubernetes_clusters_so_neither_may_broadcast_cluster_ips() {
    let (us, eu) = (member("us", 3), seeded(&member("eu", 3), "us.example.com"));
    let joining = |us: &Value, eu: &Value| first(&[us], &[eu, us], "direct");
    for (inward, plan) in [("eu", joining(&by_pod_address(&us), &eu)), ("us", joining(&us, &by_pod_address(&eu)))] {
        assert_eq!(plan.alarms(), ["error broadcast-unreachable"]);
        plan.finds("broadcast-unreachable", &format!("The nodes of datacenter {inward} broadcast cluster IPs"));
    }
    assert_eq!(joining(&by_pod_address(&us), &by_pod_address(&eu)).alarms(), [""; 0]);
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
