//! Quorum at each step, and the flags that say how data is replicated.

use serde_json::{Value, json};
use testbed::cluster;

use crate::common::{Plan, items};
use crate::support::{edited, plan, plans, rack};

fn restarted(cluster: &Value) -> Value {
    edited(cluster, |cluster| cluster["spec"]["forceRedeploymentReason"] = "now".into())
}

fn restart(racks: &[(&str, u32)], flags: &str) -> Plan {
    plan(&cluster(racks), &restarted(&cluster(racks)), flags)
}

fn loses_quorum(plan: &Plan) -> bool {
    plan["direct"]["quorumLost"] == true
}

/// Decommissions one of rack a's five nodes, with only so many of them Ready.
fn shrink_with_ready(ready: u32) -> Plan {
    let manifest = cluster(&[("a", 5), ("b", 1)]);
    let status = json!({"racks": {"a": {"members": 5, "readyMembers": ready}, "b": {"members": 1, "readyMembers": 1}}});
    let current = edited(&manifest, |cluster| cluster["status"] = status);
    plan(&current, &edited(&manifest, |cluster| rack(cluster, 0)["members"] = 4.into()), "--rf 3")
}

#[test]
fn a_restart_is_judged_by_the_factor_and_the_level() {
    for (members, flags, lost) in [
        (3, "", false),
        (3, "--rf 2", true),
        (3, "--rf 2 --consistency one", false),
        (3, "--rf 3 --consistency local_one,all", true),
        (3, "--rf 4", true),
        (2, "--rf 3", true),
        (1, "", true),
        (3, "--rf dc=3,far=1", false),
        (3, "--rf dc=2,far=3 --consistency quorum", false),
    ] {
        assert_eq!(loses_quorum(&restart(&[("a", members)], flags)), lost, "{members} nodes, {flags}");
    }
}

#[test]
fn a_topology_that_can_never_restart_safely() {
    let plan = restart(&[("a", 3)], "--rf 2");
    assert_eq!(plan["direct"]["steps"][0]["quorumLoss"], "topology");
    plan.finds("quorum-loss", "can never restart a node safely");
    assert_eq!(plan["safe"]["outcome"], "refused");
}

#[test]
fn a_cluster_that_is_already_without_quorum() {
    let plan = restart(&[("a", 1)], "--rf 3");
    assert_eq!(plan["direct"]["steps"][0]["quorumLoss"], "already-lost");
    plan.finds("quorum-loss", "already without quorum");
    shrink_with_ready(3).finds("quorum-loss", "already without quorum");
}

#[test]
fn a_node_that_is_down_makes_a_change_unsafe_now() {
    assert_eq!(shrink_with_ready(5).alarms(), [""; 0]);
    shrink_with_ready(4).finds("unready-pod", "unsafe now");
}

#[test]
fn the_factor_is_assumed_aloud() {
    assert!(restart(&[("a", 5)], "").assumes("Replication factor 3"));
    assert!(restart(&[("a", 2)], "").assumes("Replication factor 2"));
    assert!(!restart(&[("a", 3)], "--rf 3").assumes("Replication factor"));
}

#[test]
fn a_schema_is_judged_by_its_weakest_keyspace() {
    let with = |name: &str, factor: u32| {
        let schema = tempfile::NamedTempFile::new().unwrap();
        let text = format!(
            "CREATE KEYSPACE shop WITH replication = {{'class': 'NetworkTopologyStrategy', 'dc': '3'}};
             CREATE KEYSPACE {name} WITH replication = {{'class': 'SimpleStrategy', 'replication_factor': '{factor}'}};"
        );
        std::fs::write(&schema, text).unwrap();
        restart(&[("a", 3)], &format!("--schema {}", schema.path().display()))
    };
    assert_eq!(with("carts", 3).alarms(), [""; 0]);
    assert_eq!(with("system_traces", 2).alarms(), [""; 0]);
    with("carts", 2).finds("quorum-loss", "carts");
    assert!(loses_quorum(&with("system_events", 2)));
}

#[test]
fn datacenters_that_roll_together_are_judged_together() {
    let current = ["eu", "us"].map(|name| {
        edited(&cluster(&[("a", 3)]), |cluster| {
            (cluster["metadata"]["name"], cluster["spec"]["datacenter"]["name"]) = (name.into(), name.into())
        })
    });
    let (both, one) = (current.each_ref().map(restarted), [restarted(&current[0]), current[1].clone()]);
    let first = |desired: &[Value], flags| plans(&current, desired, &format!("--consistency quorum {flags}")).remove(0);

    for flags in ["--rf 2 --multi-dc", "--rf eu=2,us=2"] {
        let together = first(&both, flags);
        assert_eq!(items(&together["direct"]["steps"])[0]["quorumLoss"], "unsafe-now", "{flags}");
        together.finds("quorum-loss", "This is unsafe now");
        assert!(!loses_quorum(&first(&one, flags)), "{flags}");
    }
    assert!(!loses_quorum(&first(&both, "--rf 3 --multi-dc")));
}
