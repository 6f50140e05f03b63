//! What the nodes hold and do: whether the data will fit, and whether a repair or a backup is in the way.

use serde_json::json;
use testbed::{Fault, Keyspace, Namespace};

use crate::common::Plan;
use crate::support::{edited, plan};

const GIB: u64 = 1 << 30;

fn has(plan: &Plan, id: &str) -> bool {
    plan["findings"].to_string().contains(id)
}

#[test]
fn a_decommission_that_would_fill_the_other_nodes_is_a_warning() {
    let ns = Namespace::shared();
    let (scylla, cluster) = (ns.serve_scylla(), testbed::cluster(&[("a", 2), ("b", 2), ("c", 1)]));
    ns.roll_out(&cluster);
    let shrunk = edited(&cluster, |cluster| cluster["spec"]["datacenter"]["racks"][0]["members"] = 1.into());
    let with = |keyspace, gib: u64| {
        scylla.set_keyspace("shop", keyspace);
        scylla.set_load(gib * GIB);
        plan(&ns.admin, &shrunk, "")
    };
    // With a replica in each rack, the one node that stays in rack a gets it all.
    let by_rack = Keyspace::Vnodes(&[("dc", 3)]);
    let full = with(by_rack, 45);
    assert_eq!(full.alarms(), ["warning disk-space"]);
    full.finds("disk-space", "c-dc-a-0 would hold about 90 GiB on a volume of 100 GiB");
    assert!(!has(&with(by_rack, 35), "disk-space"));
    assert!(!has(&with(Keyspace::Simple(3), 45), "disk-space"));
    with(Keyspace::Simple(3), 72).finds("disk-space", "90%");
}

#[test]
fn a_repair_that_runs_and_a_backup_that_is_due_are_told() {
    let ns = Namespace::shared();
    let backup = json!({"name": "hourly", "location": ["s3:backups"], "cron": "@hourly"});
    let cluster = edited(&testbed::cluster(&[("a", 3)]), |cluster| cluster["spec"]["backups"] = json!([backup]));
    let scylla = ns.serve_scylla();
    ns.roll_out(&cluster);
    let restarted = edited(&cluster, |cluster| cluster["spec"]["forceRedeploymentReason"] = "now".into());

    let due = plan(&ns.admin, &restarted, "");
    assert!(due.alarms().is_empty());
    due.finds("maintenance-task", "The backup hourly was due at");

    scylla.fail("c-dc-a-1 GET /storage_service/active_repair", Fault::Body("[7]".into()));
    let running = plan(&ns.admin, &restarted, "");
    assert_eq!(running.alarms(), ["warning maintenance-task"]);
    running.finds("maintenance-task", "A repair is running on c-dc-a-1");
    assert!(!has(&plan(&ns.admin, &cluster, ""), "maintenance-task"));

    scylla.fail("active_repair", Fault::Status(500));
    assert!(plan(&ns.admin, &restarted, "").assumes("No repair is running"));
}
