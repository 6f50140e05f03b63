//! What `plan` needs permission for, what it does without, and what it asks of the API server.

use serde_json::{Value, json};
use testbed::{Namespace, Request, User};

use crate::plan::with_new_seeds;
use crate::support::{documented_roles, edited, plan, run_with, running};

fn reader_of(group: &str, resources: &[&str]) -> Value {
    json!({"kind": "Role", "rules": [{"apiGroups": [group], "resources": resources, "verbs": ["get", "list"]}]})
}

#[test]
fn the_documented_role_is_enough_for_the_same_plan() {
    let (ns, cluster) = running(&[("a", 2), ("b", 1)]);
    let (reader, desired) = (ns.user(&documented_roles("read-only.yaml")), with_new_seeds(&cluster));
    let (limited, full) = (plan(&reader, &desired, ""), plan(&ns.admin, &desired, ""));
    for part in ["operatorRelease", "changes", "direct", "safe", "findings"] {
        assert_eq!(limited[part], full[part], "{part}");
    }
    assert!(!limited.assumes("Not allowed to read"), "{:#}", limited["assumptions"]);
    assert!(limited.assumes("No server-side dry run (not permitted)"));
    assert!(!full.assumes("dry run"));
}

#[test]
fn the_version_comes_from_the_operator_or_else_the_pods() {
    let (ns, cluster) = running(&[("a", 1)]);
    let namespaced = ns.user(&documented_roles("read-only.yaml")[..1]);
    for user in [&ns.admin, &namespaced] {
        let plan = plan(user, &cluster, "");
        assert_eq!(plan["operatorRelease"], ns.release().version);
        assert!(!plan.assumes("--operator-version"));
    }
    assert_eq!(plan(&ns.admin, &cluster, "--operator-version v1.14.0")["operatorRelease"], "1.14.0");
}

#[test]
fn what_may_not_be_read_is_an_assumption_unless_it_is_the_cluster() {
    let (ns, cluster) = running(&[("a", 3)]);
    let desired = with_new_seeds(&cluster);
    let plan = plan(&ns.user(&[reader_of("scylla.scylladb.com", &["scyllaclusters"])]), &desired, "");
    assert_eq!(plan.steps("direct").len(), 3);
    assert!(plan.assumes("Not allowed to read") && plan.assumes("--operator-version"), "{:#}", plan["assumptions"]);

    run_with(&ns.user(&[reader_of("", &["pods"])]), "plan", &desired).exits(1).says("scyllaclusters").says("forbidden");
}

#[test]
fn plan_writes_nothing_and_reads_no_secret() {
    let (ns, cluster) = running(&[("a", 2)]);
    let before = ns.get("ScyllaCluster", "c");
    plan(&ns.admin, &with_new_seeds(&cluster), "");

    let requests = ns.admin.requests();
    assert!(requests.iter().any(|request| request.dry_run), "{requests:?}");
    let is_off_limits = |request: &&Request| request.is_write() || request.resource == "secrets";
    assert_eq!(requests.iter().find(is_off_limits), None);
    assert_eq!(ns.get("ScyllaCluster", "c")["metadata"]["generation"], before["metadata"]["generation"]);
}

#[test]
fn requests_do_not_grow_with_pods_or_racks() {
    let requests = |racks: &[(&str, u32)]| {
        let (ns, cluster) = running(racks);
        plan(&ns.admin, &with_new_seeds(&cluster), "");
        ns.admin.requests().len()
    };
    assert_eq!(requests(&[("a", 1)]), requests(&[("a", 3), ("b", 2), ("c", 2)]));
}

/// A policy of the cluster's owners, which no rule of ours knows of.
fn forbid_forced_restarts(ns: &Namespace, reason: &str) {
    let rules = [json!({
        "apiGroups": ["scylla.scylladb.com"], "apiVersions": ["v1"], "resources": ["scyllaclusters"], "operations": ["UPDATE"],
    })];
    ns.create(&json!({"kind": "ValidatingAdmissionPolicy", "metadata": {"name": ns.name}, "spec": {
        "matchConstraints": {
            "resourceRules": rules,
            "namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": ns.name}},
        },
        "validations": [{"expression": "!has(object.spec.forceRedeploymentReason)", "message": "change freeze", "reason": reason}],
    }}));
    let binding = json!({"policyName": ns.name, "validationActions": ["Deny"]});
    ns.create(&json!({"kind": "ValidatingAdmissionPolicyBinding", "metadata": {"name": ns.name}, "spec": binding}));
}

#[test]
fn a_dry_run_finds_what_only_the_cluster_refuses() {
    for reason in ["Invalid", "Forbidden"] {
        let (ns, cluster) = running(&[("a", 1)]);
        let desired = edited(&cluster, |cluster| cluster["spec"]["forceRedeploymentReason"] = "now".into());
        forbid_forced_restarts(&ns, reason);
        let is_rejected = |user: &User| plan(user, &desired, "")["direct"]["outcome"] == "rejected";
        testbed::wait_until("the policy to take effect", || is_rejected(&ns.admin));
        plan(&ns.admin, &desired, "").finds("rejected", "change freeze");
        assert!(!is_rejected(&ns.user(&documented_roles("read-only.yaml"))));
    }
}
