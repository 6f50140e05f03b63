//! The class of a change, and whether a release restarts pods for it.

use serde_json::{Value, json};

use crate::common::{items, text};
use crate::support::{edited, plan, rack, run};

#[test]
fn the_founding_case() {
    for release in ["1.11", "1.21"] {
        let files = "-f testdata/founding/desired.yaml --current testdata/founding/current.yaml";
        let plan = run(&format!("plan {files} -o json --operator-version {release}")).exits(3).plan();
        let [change] = items(&plan["changes"]) else { panic!("{:#}", plan["changes"]) };
        assert_eq!([&change["path"], &change["class"]], ["spec.externalSeeds", "bootstrap-only"]);
        assert_eq!(change["restartsPods"], true);
        assert_eq!([&plan["direct"]["quorumLost"], &plan["safe"]["quorumLost"]], [true, false]);
        assert_eq!(plan.finding("quorum-loss")["severity"], "error");
        assert_eq!(plan.finding("redundant-rollout")["severity"], "warning");
        assert_eq!(plan.steps("safe"), [""; 0]);
        assert_eq!(plan.steps_of("safe", &["adopt"]), ["adopt orders-eu-a-1", "adopt orders-eu-a-0"]);
    }
}

/// The class of the one change on 1.11, 1.14, 1.15 and 1.21, with a `!` where pods restart for it.
fn classes(edit: impl Fn(&mut Value)) -> [String; 4] {
    let current = testbed::cluster(&[("a", 3)]);
    ["1.11", "1.14", "1.15", "1.21"].map(|release| {
        let plan = plan(&current, &edited(&current, &edit), &format!("--operator-version {release}"));
        let [change] = items(&plan["changes"]) else { panic!("{release}: {:#}", plan["changes"]) };
        let restarts = !plan.steps_of("direct", &["restart"]).is_empty();
        assert_eq!(change["restartsPods"], restarts, "{release}: {change:#}");
        format!("{}{}", text(&change["class"]), if restarts { "!" } else { "" })
    })
}

const ROLLS: &str = "rollout-triggering!";

#[test]
fn classes_that_every_release_shares() {
    assert_eq!(classes(|c| c["spec"]["version"] = "6.2.3".into()), [ROLLS; 4]);
    assert_eq!(classes(|c| c["spec"]["externalSeeds"] = json!([])), ["bootstrap-only!"; 4]);
    assert_eq!(classes(|c| c["spec"]["repairs"] = json!([{"name": "weekly"}])), ["in-place"; 4]);
    assert_eq!(classes(|c| c["spec"]["developerMode"] = false.into()), ["no-effect"; 4]);
    assert_eq!(classes(|c| rack(c, 0)["members"] = 4.into()), ["scaling"; 4]);
    assert_eq!(classes(|c| rack(c, 0)["resources"]["limits"]["cpu"] = "2000m".into()), ["no-effect"; 4]);
    assert_eq!(classes(|c| rack(c, 0)["storage"]["capacity"] = "200Gi".into()), ["rejected"; 4]);
}

#[test]
fn classes_that_depend_on_the_release() {
    let later = "next-restart";
    assert_eq!(classes(|c| c["spec"]["scyllaArgs"] = "--abort-on-ebadf=1".into()), [later, later, ROLLS, ROLLS]);
    assert_eq!(classes(|c| c["spec"]["cpuset"] = true.into()), [later, later, "no-effect", "no-effect"]);
    assert_eq!(classes(|c| c["metadata"]["labels"] = json!({"team": "db"})), ["in-place", ROLLS, ROLLS, ROLLS]);
    assert_eq!(classes(|c| c["spec"]["minReadySeconds"] = 9.into()), ["rejected", "in-place", "in-place", "in-place"]);
    let unmounted = json!([{"name": "spare", "emptyDir": {}}]);
    assert_eq!(classes(|c| rack(c, 0)["volumes"] = unmounted.clone()), [ROLLS, ROLLS, "no-effect", "no-effect"]);
}

#[test]
fn a_field_of_a_newer_operator_counts_as_a_restart() {
    let current = testbed::cluster(&[("a", 3)]);
    let plan = plan(&current, &edited(&current, |c| c["spec"]["zzz"] = true.into()), "--operator-version 1.99");
    assert_eq!(plan["changes"][0]["class"], "unknown");
    assert_eq!(plan.steps("direct").len(), 3);
    assert_eq!(plan.finding("unknown-operator")["severity"], "warning");
}
