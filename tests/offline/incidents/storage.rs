//! A larger `capacity`.

use super::{Scenario, healthy};
use crate::common::{Plan, items, text};

const GROW: &str = "--route safe --grow-volumes";
const CLASS: &str =
    "{apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: ssd}, allowVolumeExpansion: true}";

fn unseen_class() -> Scenario {
    healthy().both("capacity: 100Gi", "capacity: 100Gi, storageClassName: ssd").desired("100Gi", "200Gi")
}

pub(super) fn growing() -> Scenario {
    unseen_class().beside(CLASS)
}

pub(super) fn on_fixed_volumes() -> Scenario {
    growing().current("allowVolumeExpansion: true", "provisioner: local")
}

fn actions(plan: &Plan) -> Vec<&str> {
    items(&plan["safe"]["steps"]).iter().map(|step| text(&step["action"])).collect()
}

#[test]
fn a_larger_capacity_is_rejected_but_on_the_safe_route_with_the_flag() {
    growing().raises("", ["error rejected"]).finds("rejected", "apply --safe --grow-volumes");
    let direct = growing().plan("--grow-volumes");
    assert_eq!((direct.alarms(), &direct["safe"]["outcome"]), (vec!["error rejected".into()], &"completes".into()));

    for operator in ["1.11", "1.21"] {
        let plan = growing().plan(&format!("{GROW} --operator-version {operator}"));
        assert_eq!((plan.alarms(), plan.steps("safe")), (vec!["warning cluster-recreated".into()], Vec::new()));
        assert_eq!(actions(&plan)[..3], ["grow", "hold", "recreate"]);
        plan.finds("cluster-recreated", "earlier backups stay under the old id");
    }
    let registered = growing().current("\nspec:", "\nstatus: {managerId: 3f2a}\nspec:");
    registered.plan(GROW).finds("cluster-recreated", "a new id in place of 3f2a");
    assert_eq!(actions(&healthy().plan(GROW)), [""; 0]);
}

#[test]
fn no_other_change_of_storage_gets_through() {
    for (old, new) in [("200Gi", "50Gi"), ("200Gi", "102400Mi"), ("Name: ssd", "Name: hdd")] {
        let plan = growing().desired(old, new).plan(GROW);
        assert_eq!((plan.alarms(), &plan["safe"]["outcome"]), (vec!["error rejected".into()], &"rejected".into()));
        assert!(!plan.finding("rejected").to_string().contains("--grow-volumes"));
    }
}

#[test]
fn the_storage_class_finalizers_and_upgrades_are_checked_first() {
    on_fixed_volumes().plan(GROW).finds("growth-blocked", "StorageClass ssd does not allow expansion");
    assert!(unseen_class().plan(GROW).alarms().contains(&"warning growth-blocked".into()));
    let kept = growing().current("  name: orders\n", "  name: orders\n  finalizers: [example.com/backup]\n").plan(GROW);
    assert_eq!(kept.alarms()[0], "error growth-blocked");
    kept.finds("growth-blocked", "example.com/backup");
    let upgrading = growing().beside("{apiVersion: v1, kind: ConfigMap, metadata: {name: orders-upgrade-context}}");
    upgrading.plan(GROW).finds("growth-blocked", "is not over");
}

#[test]
fn any_other_change_comes_after_the_new_objects_and_by_its_usual_route() {
    let position = |plan: &Plan, action| actions(plan).iter().position(|step| *step == action).unwrap();
    let client_side = growing().plan(&format!("{GROW} --via client-side"));
    assert_eq!((client_side.steps("safe").len(), client_side.steps_of("safe", &["adopt"]).len()), (0, 3));
    assert!(position(&client_side, "recreate") < position(&client_side, "write"));

    let upgrade = growing().both("2025.1.5", "6.2.2").desired("6.2.2", "2025.1.5").plan(GROW);
    assert!(position(&upgrade, "recreate") < position(&upgrade, "upgrade"));
    let resized = growing().desired("8Gi", "16Gi").plan(GROW);
    assert!(position(&resized, "recreate") < position(&resized, "write") && resized.steps("safe").len() == 3);
}
