//! `plan` predicts from what is really in the cluster.

use serde_json::json;

use crate::common::items;
use crate::support::{edited, plan, run_with, running};

#[test]
fn a_settled_cluster_plans_nothing() {
    let (ns, cluster) = running(&[("a", 2), ("b", 1)]);
    let plan = run_with(&ns.admin, "plan -o json --detailed-exitcode --via server-side", &cluster).exits(0).plan();
    for list in [&plan["changes"], &plan["direct"]["steps"], &plan["safe"]["steps"]] {
        assert!(items(list).is_empty(), "{:#}", *plan);
    }
    assert_eq!(plan.alarms(), [""; 0]);
}

#[test]
fn new_seeds_cost_two_nodes_their_quorum() {
    let (ns, cluster) = running(&[("a", 2)]);
    let desired = edited(&cluster, |cluster| cluster["spec"]["externalSeeds"] = json!(["10.0.0.2"]));
    let plan = plan(&ns.admin, &desired, "--via server-side");
    assert_eq!(plan.steps("direct"), ["restart c-dc-a-1", "restart c-dc-a-0"]);
    assert_eq!(plan.steps("safe"), [""; 0]);
    assert_eq!(plan.alarms(), ["error quorum-loss", "warning raft-majority-loss", "warning redundant-rollout"]);
}
