//! Whether the pods of a runbook find a host beside other pods.

use super::new_pool::{MOVE, moving};
use super::*;
use crate::common::Plan;

/// The plan among a run's events.
fn shown(run: &Run) -> Plan {
    let first: Value = serde_json::from_str(run.stdout.lines().next().expect(&run.stderr)).unwrap();
    Plan(first["plan"].clone())
}

/// A pod of another namespace that keeps the cluster's nodes out of its zone.
fn shun(site: &Site, guests: &Namespace, host: &str) {
    let term = json!({"topologyKey": testbed::ZONE, "labelSelector": {"matchLabels": {"app": "scylla"}}, "namespaces": [site.ns.name]});
    let affinity = json!({"podAntiAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": [term]}});
    let spec = json!({"nodeName": host, "affinity": affinity, "containers": [{"name": "c", "image": "i"}]});
    guests.create(&json!({"kind": "Pod", "metadata": {"name": "guest"}, "spec": spec}));
}

#[test]
fn each_runbook_sees_other_pods_with_its_own_role_and_says_so_once() {
    let site = moving(Namespace::on_own_hosts(), 1);
    let plan = |roles: &[&str], command: &str| {
        let roles: Vec<_> = roles.iter().flat_map(|name| documented_roles(&format!("{name}.yaml"))).collect();
        let plan = shown(&support::run(&site.ns.user(&roles), &format!("{command} --dry-run -o json")));
        assert!(!plan.assumes("Not allowed to read"), "{command}: {:#}", plan["assumptions"]);
        plan
    };
    let strandings = |alarms: Vec<String>| alarms.iter().filter(|alarm| alarm.contains("unschedulable-pod")).count();

    // The first node takes the only host of the new pool.
    let moved = shown(&site.run(&format!("{MOVE} --dry-run -o json")).exits(3));
    assert_eq!(strandings(moved.alarms()), 1, "{:#}", moved["findings"]);
    moved.finds("unschedulable-pod", "new-0, for one, has the pod c-dc-a-1");

    let (guests, host) = (site.ns.plane.namespace(), site.ns.host_of(B));
    let drain = format!("drain {host} --replace-nodes");
    let runbooks: [(&[&str], &str); 3] = [
        (&["restart"], "restart c c-dc-b-0"),
        (&["replace"], "replace c c-dc-b-0 --allow healthy-node"),
        (&["drain", "replace"], &drain),
    ];
    for (roles, command) in runbooks {
        assert_eq!(strandings(plan(roles, command).alarms()), 0, "{command}");
    }

    // It comes after the plan, while another pod restarts.
    site.ns.kubelet.hold_stops(true);
    let mut run = site.begin("restart c c-dc-a-0 c-dc-b-0");
    run.wait_for("c-dc-a-0 is terminating");
    shun(&site, &guests, &host);
    site.ns.kubelet.hold_stops(false);
    run.finish().exits(4).says("unschedulable-pod").says("/guest");
    site.abort().exits(0);
    assert_eq!(site.stops(), [A]);

    for (roles, command) in runbooks {
        let refused = plan(roles, command);
        assert_eq!(strandings(refused.alarms()), 1, "{command}: {:#}", refused["findings"]);
        assert_eq!(refused.finding("unschedulable-pod")["severity"], "error");
        refused.finds("unschedulable-pod", "/guest, whose anti-affinity keeps this one away");
    }

    let reboot = format!("drain {host} --will-return");
    assert!(!plan(&["drain"], &reboot).alarms().contains(&"warning orphaned-node-cleanup".to_owned()));
    site.ns.patch("ScyllaCluster", "c", json!({"spec": {"automaticOrphanedNodeCleanup": true}}));
    plan(&["drain"], &reboot).finds("orphaned-node-cleanup", "That can wipe c-dc-b-0");
}
