//! Manifests that are accepted, and that Kubernetes then refuses to make pods or Services of.

use serde_json::{Value, json};

use crate::support::{edited, plan, rack};

#[track_caller]
fn is_stuck(cause: &str, steps: &[&str], edit: impl FnOnce(&mut Value)) {
    let current =
        edited(&testbed::cluster(&[("a", 2), ("b", 1)]), |cluster| cluster["spec"]["exposeOptions"] = json!({}));
    let plan = plan(&current, &edited(&current, edit), "");
    assert_eq!([&plan["direct"]["outcome"], &plan["safe"]["outcome"]], ["stuck", "refused"]);
    assert_eq!(plan.steps("direct"), steps);
    plan.finds("rollout-stuck", cause);
}

#[test]
fn racks_before_an_invalid_one_roll_unless_it_is_an_upgrade() {
    let misspell = |cluster: &mut Value, version: &str| {
        cluster["spec"]["version"] = version.into();
        rack(cluster, 1)["resources"]["requests"]["cpus"] = "1".into();
    };
    is_stuck("no resource \"cpus\"", &["restart c-dc-a-1", "restart c-dc-a-0"], |cluster| misspell(cluster, "6.2.3"));
    is_stuck("no resource \"cpus\"", &[], |cluster| misspell(cluster, "2025.1.0"));
}

#[test]
fn a_service_can_be_invalid_too() {
    let service = |key: &'static str, value: Value| {
        move |cluster: &mut Value| {
            cluster["spec"]["exposeOptions"]["nodeService"] = json!({"type": "ClusterIP", key: value})
        }
    };
    is_stuck("only for a LoadBalancer", &[], service("externalTrafficPolicy", "Local".into()));
    is_stuck("no traffic policy", &[], service("internalTrafficPolicy", "local".into()));
    is_stuck("invalid label", &[], service("labels", json!({"team": "data platform"})));
    is_stuck("two families", &[], |cluster| cluster["spec"]["network"] = json!({"ipFamilies": ["IPv4", "IPv6"]}));
}

#[test]
fn a_rack_is_not_emptied_where_a_lagging_status_would_keep_it_from_being_removed() {
    let current = testbed::cluster(&[("a", 3), ("b", 1)]);
    let shrunk = testbed::cluster(&[("a", 3)]);
    let with_a_task = edited(&shrunk, |cluster| cluster["spec"]["repairs"] = json!([{"name": "weekly"}]));
    let lagging = edited(&current, |cluster| {
        (cluster["metadata"]["generation"], cluster["status"]) = (3.into(), json!({"observedGeneration": 2}))
    });
    for (current, desired, release, passes) in [
        (&current, &shrunk, "1.16", true),
        (&current, &with_a_task, "1.16", false),
        (&lagging, &shrunk, "1.16", false),
        (&current, &with_a_task, "1.21", true),
    ] {
        assert_eq!(plan(current, desired, &format!("--route safe --operator-version {release}"))["passes"], passes);
    }
}
