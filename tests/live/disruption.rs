//! Predicted disruption budgets, against the real disruption controller and real evictions.

use serde_json::{Value, json};
use testbed::{Failure, Namespace, wait_until};

use crate::common::{Plan, items, text};
use crate::plan::with_new_seeds;
use crate::support::{plan, running};

fn add_budget(ns: &Namespace, name: &str, selector: Value, limit: (&str, Value)) {
    let spec = json!({"selector": selector, limit.0: limit.1});
    ns.create(&json!({"kind": "PodDisruptionBudget", "metadata": {"name": name}, "spec": spec}));
}

/// The budgets during the first step of this kind.
fn predicted<'a>(plan: &'a Plan, route: &str, action: &str) -> &'a [Value] {
    items(&items(&plan[route]["steps"]).iter().find(|step| step["action"] == action).expect("such a step")["pdb"])
}

fn wait_for_the_controller_to_agree(ns: &Namespace, predicted: &[Value]) {
    for budget in predicted {
        wait_until(&format!("the status {budget}"), || {
            // For a pod that several budgets select, the controller looks at only one until another is written.
            let touch = json!({"metadata": {"annotations": {"touched": fastrand::u64(..).to_string()}}});
            let status = &ns.patch("PodDisruptionBudget", text(&budget["name"]), touch)["status"];
            let pairs = [("currentHealthy", "healthy"), ("desiredHealthy", "desiredHealthy")];
            pairs.iter().all(|(real, ours)| status[real] == budget[ours])
                && status["disruptionsAllowed"] == budget["disruptionsAllowed"]
        });
    }
}

#[test]
fn every_kind_of_budget_is_counted_as_the_controller_counts_it() {
    let (ns, cluster) = running(&[("a", 3), ("b", 2)]);
    let (all, rack) = (json!({"matchLabels": {"app": "scylla"}}), json!({"matchLabels": {"scylla/rack": "a"}}));
    let not_b = json!({"matchExpressions": [{"key": "scylla/rack", "operator": "NotIn", "values": ["b"]}]});
    let one_pod = json!({"matchLabels": {"statefulset.kubernetes.io/pod-name": "c-dc-a-2"}});
    add_budget(&ns, "least", all.clone(), ("minAvailable", json!(3)));
    add_budget(&ns, "least-percent", all.clone(), ("minAvailable", json!("50%")));
    add_budget(&ns, "most-percent", json!({}), ("maxUnavailable", json!("30%")));
    add_budget(&ns, "none", all, ("maxUnavailable", json!(0)));
    add_budget(&ns, "rack", rack, ("maxUnavailable", json!(2)));
    add_budget(&ns, "expression", not_b, ("minAvailable", json!("100%")));
    add_budget(&ns, "one-pod", one_pod, ("maxUnavailable", json!(1)));
    add_budget(&ns, "elsewhere", json!({"matchLabels": {"app": "web"}}), ("maxUnavailable", json!(1)));

    let plan = plan(&ns.admin, &with_new_seeds(&cluster), "");
    let at_rest = predicted(&plan, "safe", "hold");
    assert_eq!(at_rest.len(), 8, "ours and the operator's, less the one that selects no node");
    wait_for_the_controller_to_agree(&ns, at_rest);

    assert_eq!(plan.steps("direct")[0], "restart c-dc-a-2");
    ns.kubelet.fail_now("c-dc-a-2", Failure::NotReady);
    wait_for_the_controller_to_agree(&ns, predicted(&plan, "direct", "restart"));
}

#[test]
fn a_drain_is_refused_exactly_while_the_plan_allows_none() {
    let (ns, cluster) = running(&[("a", 3)]);
    let plan = plan(&ns.admin, &with_new_seeds(&cluster), "");
    let (during, at_rest) = (predicted(&plan, "direct", "restart"), predicted(&plan, "safe", "hold"));
    assert_eq!([&during[0]["disruptionsAllowed"], &at_rest[0]["disruptionsAllowed"]], [0, 1]);

    ns.kubelet.fail_now("c-dc-a-2", Failure::NotReady);
    wait_for_the_controller_to_agree(&ns, during);
    assert_eq!(ns.evict("c-dc-a-0").unwrap_err().code, 429);

    ns.kubelet.recover("c-dc-a-2");
    wait_for_the_controller_to_agree(&ns, at_rest);
    ns.evict("c-dc-a-0").unwrap();
}

#[test]
fn a_budget_that_allows_nothing_does_not_slow_the_rollout() {
    let (ns, cluster) = running(&[("a", 3)]);
    add_budget(&ns, "none", json!({}), ("maxUnavailable", json!(0)));
    let desired = with_new_seeds(&cluster);
    let plan = plan(&ns.admin, &desired, "");
    assert_eq!(plan["direct"]["outcome"], "completes");

    ns.patch("ScyllaCluster", "c", json!({"spec": desired["spec"]}));
    ns.wait_rolled_out("c");
    assert_eq!(ns.history().steps(), plan.steps("direct"));
}
