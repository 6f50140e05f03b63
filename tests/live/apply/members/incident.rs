//! The founding incident, as `docs/datacenters.md` tells it.

use testbed::Keyspace;

use super::*;

#[test]
fn new_seeds_and_a_third_node_restart_nothing_after_the_other_datacenters_pods_have_moved() {
    let (near, far) = Sides::namespaces();
    for scylla in near.serve_scylla_with(&far) {
        scylla.set_keyspace("shop", Keyspace::Vnodes(&[("us", 3), ("eu", 2)]));
    }
    let us = Bench::of(near, by_pod_address(datacenter("us", 3), &[]));
    let old_seeds = addresses(&us);
    let sides = Sides::joined(us, Bench::of(far, by_pod_address(datacenter("eu", 2), &old_seeds)));
    let Sides { us, eu } = &sides;
    for pod in ["c-us-a-0", "c-us-a-1", "c-us-a-2"] {
        let old = us.ns.get("Pod", pod)["metadata"]["uid"].clone();
        us.ns.delete("Pod", pod);
        wait_until("a new pod", || {
            us.ns
                .find("Pod", pod)
                .is_some_and(|new| new["metadata"]["uid"] != old && new["status"]["podIP"].is_string())
        });
        us.ns.wait_rolled_out("c");
    }
    us.ns.mark();
    let seeds = addresses(us);
    assert!(seeds.len() == 3 && seeds.iter().all(|seed| !old_seeds.contains(seed)), "{seeds:?}");

    let grown = eu.with(|cluster| racks(cluster)[0]["members"] = 3.into());
    let plan = support::plan(&us.user, &grown, "--peer-context eu");
    assert_eq!((&plan["target"]["datacenter"], &plan["target"]["context"]), (&json!("eu"), &json!("eu")));
    assert!(seeds.iter().any(|seed| plan.finding("stale-seeds").to_string().contains(seed)), "{:#}", plan["findings"]);

    let desired = edited(&grown, |cluster| cluster["spec"]["externalSeeds"] = json!(seeds));
    let plan = support::plan(&us.user, &desired, "--peer-context eu");
    assert_eq!(plan.steps("direct"), ["add c-eu-a-2", "restart c-eu-a-2", "restart c-eu-a-1", "restart c-eu-a-0"]);
    assert_eq!(plan.steps("safe"), ["add c-eu-a-2"]);

    support::run_with(&us.user, "apply --safe --yes --step-timeout 150s --peer-context eu", &desired).exits(0);
    sides.assert_settled();
    assert_eq!(sides.history().steps(), ["add c-eu-a-2"]);
    let command = scylla_container(&eu.ns.get("Pod", "c-eu-a-2"))["command"].to_string();
    assert!(command.contains(&format!("--external-seeds={}", seeds.join(","))), "{command}");
    assert!(
        us.user
            .requests()
            .iter()
            .all(|request| { !request.is_write() || ["leases", "configmaps"].contains(&request.resource.as_str()) })
    );

    let status = support::run(&eu.user, "status c --peer-context away").exits(0);
    let status =
        status.says("/c@eu (context home,").says("/c@us (context away,").says("eu/a 3/3 3/3").says("us/a 3/3 3/3");
    status.says("Restart: us: yes, any one node");
}
