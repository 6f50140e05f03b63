//! The sizes that a datacenter passes through count, and not only the last.

use serde_json::{Value, json};

use crate::support::{edited, plan, run};

const NO_ALARM: [&str; 0] = [];
const DIP: [&str; 1] = ["warning below-replication-factor"];

fn cluster(racks: &[(&str, u32)]) -> Value {
    edited(&testbed::cluster(racks), |cluster| cluster["spec"]["version"] = json!("2026.1.3"))
}

#[test]
fn a_member_that_moves_to_a_later_rack_leaves_before_the_new_one_joins() {
    let planned = |current: &str, desired: &str, route: &str| {
        let folder = "testdata/cases/move-member-between-racks";
        let files = format!("--current {folder}/{current}.yaml -f {folder}/{desired}.yaml");
        run(&format!("plan {files} --via server-side --rf 3 -o json --route {route}")).plan()
    };
    let direct = planned("current", "desired", "direct");
    assert_eq!(direct.alarms(), DIP);
    direct.finds("below-replication-factor", "shop-eu-a-1 is decommissioned before the new nodes join");
    direct.finds("below-replication-factor", "2 nodes for the 3 replicas. If any keyspace uses tablets");
    assert_eq!(planned("current", "desired", "safe").alarms(), NO_ALARM);
    assert_eq!(planned("desired", "current", "direct").alarms(), NO_ALARM, "the first rack grows first");
}

#[test]
fn a_dip_counts_although_the_datacenter_grows_and_only_below_the_factor() {
    let current = cluster(&[("a", 2), ("b", 1)]);
    assert_eq!(plan(&current, &cluster(&[("a", 1), ("b", 4)]), "--rf 3").alarms(), DIP);
    let roomy = plan(&cluster(&[("a", 2), ("b", 2)]), &cluster(&[("a", 1), ("b", 3)]), "--rf 3");
    assert_eq!(roomy.alarms(), NO_ALARM);
}

#[test]
fn a_rack_that_is_emptied_strands_tablets_whichever_decommission_is_the_last() {
    let current = cluster(&[("a", 1), ("b", 2), ("c", 3), ("d", 0)]);
    for desired in [[("a", 0), ("b", 2), ("c", 2), ("d", 0)], [("a", 0), ("b", 2), ("c", 3), ("d", 1)]] {
        plan(&current, &cluster(&desired), "--rf 3").finds("below-replication-factor", "the last node of rack a");
    }
    let replaced = cluster(&[("a", 0), ("b", 2), ("c", 3), ("d", 1)]);
    assert_eq!(plan(&current, &replaced, "--rf 3 --route safe").alarms(), NO_ALARM, "rack d comes first");
}

#[test]
fn a_rack_that_takes_the_place_of_another_breaks_rack_validity_on_the_way() {
    let alarms = |arguments: &str, desired: &[(&str, u32)]| {
        let with = |racks| edited(&cluster(racks), |cluster| cluster["spec"]["scyllaArgs"] = json!(arguments));
        plan(&with(&[("a", 1), ("b", 1), ("c", 1), ("d", 0)]), &with(desired), "--rf 3 --route safe").alarms()
    };
    let (swapped, grown) = ([("a", 1), ("b", 1), ("c", 0), ("d", 1)], [("a", 2), ("b", 2), ("c", 2), ("d", 0)]);
    assert_eq!(
        alarms("--rf-rack-valid-keyspaces=true", &swapped),
        ["warning rf-rack-invalid", "warning below-replication-factor"]
    );
    assert_eq!(alarms("--rf-rack-valid-keyspaces=true", &grown), NO_ALARM);
    assert_eq!(alarms("--rf-rack-valid-keyspaces=false", &swapped), NO_ALARM);
}
