//! The policy file.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::common::{Plan, items, text};
use crate::project::{Project, cluster, redeployed};
use crate::support::edited;

const FILE: &str = ".kubectl-scylla.yaml";

fn restarting(ids: &[&str], members: u32, policy: &str) -> Project {
    let current: Vec<_> = ids.iter().map(|id| cluster(id, members)).collect();
    let project = Project::changing(&current, &current.iter().map(redeployed).collect::<Vec<_>>());
    project.write(FILE, &format!("version: 1\n{policy}"));
    project
}

#[test]
fn flags_win_over_a_cluster_over_a_namespace_over_the_top() {
    let policy = "operatorVersion: 1.20\nclusters:\n  b/*: {operatorVersion: 1.19}\n  b/w: {operatorVersion: 1.18}";
    let project = restarting(&["a/x", "b/x", "b/w"], 3, policy);
    let versions = |flags| project.plan(flags).plans().iter().map(|p| p["operatorVersion"].clone()).collect::<Vec<_>>();
    assert_eq!(versions("-o json"), ["1.20", "1.19", "1.18"]);
    assert_eq!(versions("-o json --operator-version 1.17"), ["1.17"; 3]);
    assert_eq!(versions("-o json --no-policy"), ["1.21"; 3]);
}

#[test]
fn it_is_found_upward_but_not_beyond_the_repository() {
    let project = restarting(&["a/x"], 3, "schema: db/schema.cql");
    project.write(
        "db/schema.cql",
        "CREATE KEYSPACE k WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1};",
    );
    let plan = "plan -f ../new.yaml --current ../old.yaml";
    project.run_in("db", plan).exits(3).says("on k has 0 live");
    project.git("init --quiet db");
    project.run_in("db", plan).exits(0);
    project.run_in("db", &format!("{plan} --policy ../{FILE}")).exits(3);
}

#[test]
fn a_finding_is_allowed_for_one_cluster_with_its_reason() {
    let policy = "clusters:\n  dev/*:\n    allow:\n      - {id: quorum-loss, reason: Only test data.}";
    let project = restarting(&["dev/c", "prod/c"], 2, policy);
    let plans = project.plan("-o json").exits(3).plans();
    assert_eq!([&plans[0]["passes"], &plans[1]["passes"]], [true, false]);
    assert_eq!(plans[0].finding("quorum-loss")["allowedBecause"], "Only test data.");
    project.plan("").says("Allowed: Only test data.");
}

#[test]
fn the_restart_budget_is_a_finding() {
    let project = restarting(&["a/x"], 3, "maxRestarts: 2");
    assert_eq!(project.plan("-o json").exits(3).plan().alarms(), ["error restart-budget"]);
    project.plan("--max-restarts 3").exits(0);
}

#[test]
fn a_keyspace_is_judged_at_its_own_level_without_a_schema_too() {
    let project = restarting(&["a/x"], 3, "keyspaces:\n  ledger: {consistency: all}");
    project.plan("-o json").exits(3).plan().finds("quorum-loss", "ALL on ledger");
    project.plan("--rf 3").exits(3);
    project.plan("--consistency QUORUM").exits(0);
}

#[test]
fn the_clusters_of_a_database_roll_together() {
    let in_datacenter =
        |name: &str| edited(&cluster(&format!("{name}/c"), 1), |c| c["spec"]["datacenter"]["name"] = json!(name));
    let current = ["eu", "us", "ap"].map(in_datacenter);
    let project = Project::changing(&current, &current.each_ref().map(redeployed));
    project.write(FILE, "version: 1\nschema: s.cql\nconsistency: QUORUM\ndatabases:\n  shop: [eu/c, us/c, ap/c]");
    let replication = "{'class': 'NetworkTopologyStrategy', 'replication_factor': 1, 'ap': 0}";
    project.write("s.cql", &format!("CREATE KEYSPACE k WITH replication = {replication};"));
    let plan = project.plan("-o json").exits(3).plans().remove(0);
    assert!(plan.assumes("One database with datacenter us and ap"), "{:#}", *plan);
    let factors = &plan["replication"][0]["replication"]["perDatacenter"];
    assert_eq!([&factors["eu"], &factors["us"]], [1, 1]);
}

#[test]
fn a_mistake_is_an_error_on_its_line() {
    for (policy, message) in [
        ("failon: never", ":2: failon: no such key here; did you mean failOn?"),
        ("clusters:\n  a/x:\n    maxRestart: 1", ":4: maxRestart: no such key here; did you mean maxRestarts?"),
        (
            "allow:\n- id: quorum-los\n  reason: r",
            ":3: id: `quorum-los` is not a finding id; did you mean quorum-loss?",
        ),
        ("allow: [quorum-loss]", ":2: allow: expected a mapping with id and reason"),
        ("clusters:\n  x: {}", ":3: x: name clusters as NAMESPACE/NAME"),
        ("databases: {a: [a/x], b: [a/x]}", "a/x is already in the database a"),
        ("rf: {dc: many}", "dc: expected a whole number"),
        ("rf: 3\nschema: s.cql", "give rf or schema, not both"),
    ] {
        restarting(&["a/x"], 3, policy).plan("").exits(1).says(message);
    }
    restarting(&["a/x"], 3, "").write(FILE, "version: 3\nnovelty: 1").plan("").exits(1).says("only versions 1 and 2");
}

#[test]
fn the_documented_example_is_valid() {
    let page = std::fs::read_to_string(crate::support::root().join("docs/ci.md")).unwrap();
    let example = page.split("```yaml\n").find(|block| block.starts_with("version: 1")).unwrap();
    let project = restarting(&["staging/x"], 3, "");
    let plan = project.write(FILE, example.split("```").next().unwrap()).plan("-o json").plan();
    assert_eq!(plan["via"], "server-side");
}

#[test]
fn either_ending_is_found_and_the_plan_says_so() {
    let project = restarting(&["a/x"], 3, "failOn: restart");
    std::fs::rename(project.path(FILE), project.path(".kubectl-scylla.yml")).unwrap();
    project.plan("").exits(3).says("The gate refuses it.").says("Settings are from .kubectl-scylla.yml");
}

#[test]
fn a_name_that_fits_nothing_does_not_go_unnoticed() {
    restarting(&["a/x"], 3, "rf: {DC: 2}").plan("").exits(1).says("rf for a/x names DC, but not its datacenter dc");
    let schema = |datacenter| {
        format!("CREATE KEYSPACE Ledger WITH replication = {{'class': 'NetworkTopologyStrategy', '{datacenter}': 3}};")
    };
    for (policy, datacenter, words) in [
        ("", "DC", Some("no data in datacenter dc")),
        ("keyspaces: {Ledger: {consistency: ONE}}", "dc", Some("no keyspace Ledger")),
        ("keyspaces: {ledger: {consistency: ONE}}", "dc", None),
        ("databases: {d: [a/x, b/order]}", "dc", Some("there is b/orders")),
        ("databases: {d: [a/x, far/away]}", "dc", None),
        ("databases: {d: [a/x, b/orders2, c/orders]}", "dc", None),
    ] {
        let project = restarting(&["a/x", "b/orders"], 3, &format!("schema: s.cql\n{policy}"));
        let plan = project.write("s.cql", &schema(datacenter)).plan("-o json").plans().remove(0);
        match words {
            Some(words) => plan.finds("setting-unused", words),
            None => assert_eq!(plan.alarms(), [""; 0], "{policy}"),
        }
        assert_eq!(plan.assumes("far/away, of the same database, was not seen"), policy.contains("far/away"));
    }
}

#[test]
fn a_section_that_a_manifest_misses_for_want_of_a_namespace_is_pointed_out() {
    let current = edited(&cluster("a/x", 3), |cluster| cluster["metadata"] = json!({"name": "x"}));
    let project = Project::changing(std::slice::from_ref(&current), &[redeployed(&current)]);
    project.write(FILE, "version: 1\nclusters:\n  a/x: {failOn: restart}");
    project.plan("-o json").exits(0).plan().finds("setting-unused", "settings for a/x do not apply");
    assert_eq!(project.plan("-n a -o json").exits(3).plan().alarms(), [""; 0]);
}

#[test]
fn format_1_opens_whole() {
    let site =
        |name: &str| edited(&cluster(&format!("{name}/orders"), 3), |c| c["spec"]["datacenter"]["name"] = json!(name));
    let current = ["eu", "us"].map(site);
    let desired =
        current.each_ref().map(|c| edited(c, |c| c["metadata"]["labels"] = json!({"example.com/team": "db"})));
    let policy = crate::support::root().join("testdata/formats/policy-1.yaml");
    let plans = Project::changing(&current, &desired).plan(&format!("-o json --policy {}", policy.display())).plans();
    let [eu, us] = &plans[..] else { panic!("{plans:?}") };
    assert_eq!(
        [&eu["operatorVersion"], &eu["via"], &eu["route"], &us["route"]],
        ["1.20", "server-side", "direct", "safe"]
    );
    assert_eq!(eu.finding("restart-budget")["allowedBecause"], "Agreed for this week.");
    assert!(eu.assumes("One database with datacenter us"));
    let demands = |plan: &Plan| {
        let demand = |demand: &Value| format!("{} {}", text(&demand["keyspaces"][0]), text(&demand["consistency"]));
        items(&plan["replication"]).iter().map(demand).collect::<BTreeSet<_>>()
    };
    assert_eq!(demands(eu), ["* LOCAL_QUORUM", "* ONE", "ledger ALL"].map(String::from).into());
    assert_eq!(demands(us), ["shop LOCAL_QUORUM", "shop ONE"].map(String::from).into());
    assert_eq!(eu["replication"][0]["replication"]["perDatacenter"], json!({"eu": 2, "us": 3}));
    assert_eq!((us.steps_of("safe", &["adopt"]).len(), us.steps("safe").len()), (3, 0));
}
