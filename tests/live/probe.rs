//! `plan` asks ScyllaDB, through the real API server's port-forward, with the test bed answering for it.

use std::sync::Arc;
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use testbed::{Fault, Keyspace, Mode, Namespace, Scylla};

use crate::common::{Plan, items};
use crate::support::{documented_roles, edited, plan};

const NOT_ASKED: &str = "ScyllaDB was not asked";

struct Bed {
    ns: Namespace,
    scylla: Arc<Scylla>,
    cluster: Value,
}

impl Bed {
    /// Cluster `c`, whose keyspace `shop` has three replicas.
    fn new(racks: &[(&str, u32)]) -> Self {
        let bed = Self::of(testbed::cluster(racks));
        bed.scylla.set_keyspace("shop", Keyspace::Vnodes(&[("dc", 3)]));
        bed
    }

    fn of(cluster: Value) -> Self {
        let ns = Namespace::shared();
        let scylla = ns.serve_scylla();
        ns.roll_out(&cluster);
        Self { ns, scylla, cluster }
    }

    fn restarted(&self) -> Value {
        edited(&self.cluster, |cluster| cluster["spec"]["forceRedeploymentReason"] = "now".into())
    }

    fn restart(&self, flags: &str) -> Plan {
        plan(&self.ns.admin, &self.restarted(), flags)
    }

    fn resize(&self, members: u32) -> Plan {
        let desired = edited(&self.cluster, |c| c["spec"]["datacenter"]["racks"][0]["members"] = members.into());
        plan(&self.ns.admin, &desired, "")
    }
}

fn scenario(side: &str) -> Value {
    let path = format!("{}/testdata/ready-is-not-up/{side}.yaml", env!("CARGO_MANIFEST_DIR"));
    serde_yaml::from_str(&std::fs::read_to_string(path).unwrap()).unwrap()
}

#[test]
fn a_ready_pod_that_its_peers_see_as_down_makes_a_restart_unsafe() {
    let Bed { ns, scylla, .. } = Bed::of(scenario("current"));
    scylla.set_keyspace("shop", Keyspace::Tablets(&[("eu", 3)]));
    let upgrade = |flags| plan(&ns.admin, &scenario("desired"), flags);
    let harmless = upgrade("");
    assert_eq!((harmless.alarms(), harmless.steps("direct").len()), (vec![], 3));
    assert!(!harmless.assumes("Replication factor") && !harmless.assumes(NOT_ASKED), "{:#}", harmless["assumptions"]);

    scylla.hide_from("orders-eu-a-0", "orders-eu-a-1");
    let unsafe_now = upgrade("");
    assert_eq!(unsafe_now["direct"]["steps"][0]["quorumLoss"], "unsafe-now");
    unsafe_now.finds("unready-pod", "orders-eu-a-0 is not seen as up by the other nodes");
    assert_eq!(unsafe_now["safe"]["quorumLost"], false);
    assert!(items(&unsafe_now["safe"]["steps"]).iter().any(|step| step["action"] == "wait"));

    let asked = scylla.requests().len();
    let blind = upgrade("--no-probe");
    assert!(blind.alarms().is_empty() && blind.assumes("ScyllaDB was not asked (--no-probe)"));
    assert_eq!(scylla.requests().len(), asked);
}

#[test]
fn the_view_of_a_node_that_is_cut_off_is_left_out() {
    let bed = Bed::new(&[("a", 3)]);
    bed.scylla.hide("c-dc-a-0");
    for other in ["c-dc-a-1", "c-dc-a-2"] {
        bed.scylla.hide_from(other, "c-dc-a-0");
    }
    bed.restart("").finds("unready-pod", "c-dc-a-0 is not seen as up by the other nodes.");
}

#[test]
fn a_node_that_is_up_only_at_its_earlier_pods_address_is_not_up() {
    let by_pod_ip = json!({"type": "PodIP"});
    let bed = Bed::of(edited(&testbed::cluster(&[("a", 3)]), |cluster| {
        cluster["spec"]["exposeOptions"] = json!({"nodeService": {"type": "Headless"}, "broadcastOptions": {"nodes": by_pod_ip, "clients": by_pod_ip}});
    }));
    assert_eq!(bed.restart("").alarms(), [""; 0]);

    let entry = |name: &str| {
        let host_id =
            &bed.ns.get("Service", name)["metadata"]["annotations"]["internal.scylla-operator.scylladb.com/host-id"];
        let address =
            if name == "c-dc-a-2" { json!("192.0.2.9") } else { bed.ns.get("Pod", name)["status"]["podIP"].clone() };
        json!({"key": address, "value": host_id})
    };
    let ring = ["c-dc-a-0", "c-dc-a-1", "c-dc-a-2"].map(entry);
    bed.scylla.fail("host_id", Fault::Body(json!(ring).to_string()));
    bed.scylla.fail("live", Fault::Body(json!(ring.map(|entry| entry["key"].clone())).to_string()));
    bed.restart("").finds("unready-pod", "c-dc-a-2 is not seen as up");
}

#[test]
fn keyspaces_come_from_the_nodes_unless_they_are_given() {
    let bed = Bed::new(&[("a", 2), ("b", 1), ("c", 1)]);
    bed.scylla.set_keyspace("system_traces", Keyspace::Simple(2));
    assert_eq!(bed.restart("").alarms(), [""; 0]);

    bed.scylla.set_keyspace("carts", Keyspace::Tablets(&[("dc", 2)]));
    bed.scylla.set_keyspace("legacy", Keyspace::Simple(3));
    let plan = bed.restart("");
    plan.finds("quorum-loss", "LOCAL_QUORUM on carts has 1 live replica and needs 2");
    let described = |demand: &Value| json!([demand["keyspaces"][0], demand["replication"], demand["distribution"]]);
    let expected = [
        json!(["legacy", {"simple": 3}, "vnodes"]),
        json!(["carts", {"perDatacenter": {"dc": 2}}, "tablets"]),
        json!(["shop", {"perDatacenter": {"dc": 3}}, "vnodes"]),
    ];
    assert_eq!(items(&plan["replication"]).iter().map(described).collect::<Vec<_>>(), expected);
    assert_eq!(bed.restart("--rf 3").alarms(), [""; 0]);
}

#[test]
fn a_count_of_every_node_is_a_lower_bound_and_is_not_rounded_up() {
    let bed = Bed::new(&[("a", 2)]);
    let desired = edited(&bed.restarted(), |c| c["spec"]["datacenter"]["racks"][0]["members"] = 3.into());
    let plan = plan(&bed.ns.admin, &desired, "");
    assert!(plan.assumes("Replication factor 2 for shop") && plan.assumes("only a lower bound"));
    assert_eq!(plan["direct"]["quorumLost"], true);
}

#[test]
fn system_auth_counts_only_while_logins_read_it() {
    let bed = Bed::new(&[("a", 3)]);
    bed.scylla.set_keyspace("system_auth", Keyspace::Simple(1));
    assert_eq!(bed.restart("").alarms(), [""; 0]);
    bed.scylla.fail("raft_topology", Fault::Status(404));
    bed.restart("").finds("quorum-loss", "system_auth");
    bed.scylla.fail("authenticator", Fault::Body(json!("AllowAllAuthenticator").to_string()));
    assert_eq!(bed.restart("").alarms(), [""; 0]);
}

#[test]
fn other_datacenters_count_with_their_nodes_that_are_down() {
    let bed = Bed::new(&[("a", 3)]);
    bed.scylla.set_keyspace("shop", Keyspace::Vnodes(&[("dc", 3), ("far", 2)]));
    for (name, rack) in [("far-0", "x"), ("far-1", "y")] {
        bed.scylla.add_node(name, "far", rack);
    }
    let healthy = bed.restart("--consistency quorum");
    assert!(healthy.alarms().is_empty() && healthy.assumes("One database with datacenter far"));
    assert!(!bed.scylla.requests().iter().any(|request| request.contains("snitch")), "gossip has told their places");

    bed.scylla.hide("far-1");
    assert_eq!(bed.restart("").alarms(), [""; 0]);
    // This control plane has no StorageClass for a new node.
    assert_eq!(
        bed.resize(4).alarms(),
        ["error database-unsettled", "warning stale-seeds", "warning unschedulable-pod"]
    );
    bed.restart("--route safe").finds("database-unsettled", "datacenter far has 1 node down");
    assert_eq!(bed.restart("--rf 2 --consistency quorum")["direct"]["steps"][0]["quorumLoss"], "unsafe-now");
}

#[test]
fn what_no_pod_shows_is_reported_and_waited_for() {
    let bed = Bed::new(&[("a", 3)]);
    let address = bed.scylla.add_node("newcomer", "far", "x");
    for (name, mode, told) in [
        ("c-dc-a-1", Mode::OtherSchema, "2 different schema versions".to_owned()),
        ("c-dc-a-1", Mode::Leaving, "node c-dc-a-1 is leaving".to_owned()),
        ("newcomer", Mode::Joining, format!("node {address} is joining")),
    ] {
        bed.scylla.heal();
        bed.scylla.set_mode(name, mode);
        let plan = bed.restart("");
        assert_eq!(plan.alarms(), ["warning database-unsettled"]);
        plan.finds("database-unsettled", &told);
        assert!(plan["safe"]["steps"].to_string().contains(&told), "{:#}", plan["safe"]);
    }
    assert_eq!(plan(&bed.ns.admin, &bed.cluster, "").alarms(), [""; 0]);
}

#[test]
fn a_dead_member_with_no_pod_still_holds_replicas() {
    let bed = Bed::new(&[("a", 3)]);
    let address = bed.scylla.add_node("never-removed", "dc", "a");
    bed.scylla.hide("never-removed");
    let plan = bed.restart("");
    plan.finds("database-unsettled", &format!("node {address} of this datacenter is down"));
    assert_eq!(plan["direct"]["steps"][0]["quorumLoss"], "unsafe-now");
}

#[test]
fn it_takes_the_documented_permission_and_sends_only_get() {
    let bed = Bed::new(&[("a", 3)]);
    let reader = bed.ns.user(&documented_roles("read-only.yaml"));
    let blind = plan(&reader, &bed.restarted(), "");
    assert!(blind.assumes("(port-forward is not permitted)") && blind.assumes("Replication factor 3 (set"));
    assert_eq!(bed.scylla.requests(), [""; 0]);

    let prober = bed.ns.user(&[documented_roles("read-only.yaml"), documented_roles("probe.yaml")].concat());
    assert!(!plan(&prober, &bed.restarted(), "").assumes(NOT_ASKED));
    assert_eq!(bed.scylla.requests().iter().find(|request| !request.contains(" GET /")), None);
    assert!(!prober.requests().iter().any(|request| request.is_write()));
}

#[test]
fn requests_do_not_grow_with_pods() {
    let requests = |racks: &[(&str, u32)]| {
        let bed = Bed::new(racks);
        bed.restart("");
        (bed.ns.admin.requests().len(), bed.scylla.requests().len())
    };
    assert_eq!(requests(&[("a", 3)]), requests(&[("a", 3), ("b", 2), ("c", 2)]));
}

#[test]
fn when_no_node_gives_a_usable_answer_the_plan_goes_on_and_says_so() {
    let bed = Bed::new(&[("a", 3)]);
    for (fault, told) in [
        (Fault::Refuse, "connection refused"),
        (Fault::Status(500), "500 Internal Server Error"),
        (Fault::Status(404), "404 Not Found"),
        (Fault::Body("<html>".into()), "not as ScyllaDB documents it"),
        (Fault::Body("[]".into()), "match no pod"),
        (Fault::Slow(Duration::from_secs(60)), "no answer from c-dc-a-0 in 4s"),
    ] {
        bed.scylla.fail("", fault);
        let (started, plan) = (Instant::now(), bed.restart(""));
        assert!(plan.assumes(NOT_ASKED) && plan.assumes(told), "{told}: {:#}", plan["assumptions"]);
        assert!(plan.alarms() == ["warning evidence-missing"] && started.elapsed() < Duration::from_secs(30));
    }
}

#[test]
fn what_could_be_read_is_used_and_the_rest_is_assumed() {
    let bed = Bed::new(&[("a", 3)]);
    bed.scylla.set_keyspace("tight", Keyspace::Vnodes(&[("dc", 2)]));
    bed.scylla.fail("c-dc-a-0 ", Fault::Refuse);
    bed.scylla.fail("ownership/shop", Fault::Status(500));
    let plan = bed.restart("");
    plan.finds("quorum-loss", "tight");
    assert!(plan.assumes("Replication factor 3 for the keyspaces that could not be read"), "{:#}", plan["assumptions"]);
}

#[test]
fn the_operator_rolls_on_while_restarted_nodes_are_not_yet_seen() {
    let bed = Bed::new(&[("a", 3)]);
    bed.scylla.hide_new_pods();
    bed.ns.patch("ScyllaCluster", "c", json!({"spec": bed.restarted()["spec"]}));
    bed.ns.wait_rolled_out("c");
    assert_eq!(bed.ns.history().steps().len(), 3);
    bed.restart("").finds("quorum-loss", "already without quorum");

    bed.scylla.hide_new_pods();
    assert!(!bed.restart("")["findings"].to_string().contains("quorum-loss"));
}

fn asked(scylla: &Scylla, path: &str) -> usize {
    scylla.requests().iter().filter(|request| request.contains(path)).count()
}

#[test]
fn a_frozen_peer_does_not_hide_what_the_others_see() {
    let bed = Bed::new(&[("a", 1), ("b", 1), ("c", 1)]);
    // This calls every peer, and so waits for the frozen one.
    bed.scylla.fail("schema_versions", Fault::Slow(Duration::from_secs(60)));
    bed.scylla.hide("c-dc-c-0");
    bed.restart("").finds("unready-pod", "c-dc-c-0 is not seen as up");
}

#[test]
fn the_last_of_200_slow_keyspaces_counts_and_alike_keyspaces_share_one_ring() {
    let bed = Bed::new(&[("a", 2), ("b", 2)]);
    for index in 0..198 {
        bed.scylla.set_keyspace(&format!("tenant_{index}"), Keyspace::Vnodes(&[("dc", 3)]));
    }
    bed.scylla.set_keyspace("zebra", Keyspace::Tablets(&[("dc", 2)]));
    for path in ["ownership/", "describe_ring/"] {
        bed.scylla.fail(path, Fault::Slow(Duration::from_millis(80)));
    }
    let plan = bed.restart("");
    plan.finds("quorum-loss", "LOCAL_QUORUM on zebra has 1 live replica");
    assert!(!plan.assumes("Replication factor"), "{:#}", plan["assumptions"]);
    assert_eq!([asked(&bed.scylla, "ownership/"), asked(&bed.scylla, "describe_ring/")], [200, 1]);
}

#[test]
fn a_ring_that_cannot_be_read_leaves_the_factor_with_the_worse_strategy() {
    let bed = Bed::new(&[("a", 2), ("b", 2)]);
    assert_eq!(bed.restart("")["replication"][0]["replication"], json!({"perDatacenter": {"dc": 3}}));
    bed.scylla.fail("describe_ring", Fault::Status(500));
    assert_eq!(bed.restart("")["replication"][0]["replication"], json!({"simple": 3}));
}

#[test]
fn a_datacenter_is_matched_whatever_scylladb_calls_it() {
    let bed = Bed::new(&[("a", 3)]);
    bed.scylla.set_datacenter_suffix("_east");
    bed.scylla.set_keyspace("shop", Keyspace::Vnodes(&[("dc_east", 2)]));
    let schema = "CREATE KEYSPACE shop WITH replication = {'class': 'NetworkTopologyStrategy', 'dc_east': 2};";
    std::fs::write(bed.ns.admin.write_file("schema.cql", &Value::Null), schema).unwrap();
    for flags in ["", "--schema schema.cql"] {
        let plan = bed.restart(flags);
        plan.finds("quorum-loss", "LOCAL_QUORUM on shop has 1 live replica and needs 2");
        assert!(!plan.assumes("dc_east") && !plan.assumes("Replication factor"), "{:#}", plan["assumptions"]);
    }

    let address = bed.scylla.add_node("never-removed", "dc_east", "a");
    bed.scylla.hide("never-removed");
    bed.restart("").finds("database-unsettled", &format!("node {address} of this datacenter is down"));
}

#[test]
fn a_peer_that_scylladb_has_another_name_for_counts_once() {
    let bed = Bed::new(&[("a", 3)]);
    bed.ns.roll_out(&edited(&testbed::cluster(&[("a", 1)]), |cluster| {
        cluster["metadata"]["name"] = "d".into();
        cluster["spec"]["datacenter"]["name"] = "far".into();
    }));
    bed.scylla.set_datacenter_suffix("_1");
    bed.scylla.set_keyspace("shop", Keyspace::Vnodes(&[("dc_1", 3), ("far_1", 1)]));
    let plan = bed.restart("--multi-dc");
    assert!(plan.assumes("One database with datacenter far."), "{:#}", plan["assumptions"]);
    assert_eq!(plan["replication"][0]["replication"], json!({"perDatacenter": {"dc": 3, "far": 1}}));
}

#[test]
fn operations_that_only_the_task_manager_shows_are_waited_for() {
    let bed = Bed::new(&[("a", 3)]);
    for (kind, state, node, told) in [
        ("rebuild", "running", "c-dc-a-1", "a rebuild operation is running on node c-dc-a-1"),
        ("decommission", "running", "c-dc-a-2", "a decommission operation is running on node c-dc-a-2"),
        ("replace", "running", "", "a replace operation is running"),
        ("", "created", "", "a topology operation is running"),
    ] {
        bed.scylla.heal();
        bed.scylla.add_task("node_ops", kind, state, node);
        let plan = bed.restart("");
        plan.finds("database-unsettled", told);
        assert!(plan["safe"]["steps"].to_string().contains(told), "{:#}", plan["safe"]);
    }

    bed.scylla.heal();
    bed.scylla.add_task("node_ops", "rebuild", "done", "");
    bed.scylla.add_task("node_ops", "replace", "failed", "");
    bed.scylla.add_task("tablets", "migration", "running", "");
    let healthy = bed.restart("");
    assert_eq!(healthy.alarms(), [""; 0]);
    // This release has the list, so a node that denies it has not answered.
    for status in [400, 404] {
        bed.scylla.fail("task_manager", Fault::Status(status));
        assert_eq!(bed.restart("").alarms(), ["warning evidence-missing"]);
    }
}

#[test]
fn an_empty_list_of_keyspaces_is_no_answer() {
    let bed = Bed::new(&[("a", 3)]);
    bed.scylla.fail("storage_service/keyspaces", Fault::Body("[]".into()));
    bed.restart("").finds("evidence-missing", "no keyspace is listed");
}

#[test]
fn a_keyspace_name_never_becomes_another_path() {
    let bed = Bed::new(&[("a", 3)]);
    bed.scylla.set_keyspace("../keyspace_scrub/shop", Keyspace::Vnodes(&[("dc", 3)]));
    let plan = bed.restart("");
    assert!(plan["assumptions"].to_string().contains("ScyllaDB allows no such name"), "{:#}", plan["assumptions"]);
    assert_eq!(asked(&bed.scylla, "keyspace_scrub"), 0);
}
