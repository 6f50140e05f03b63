//! A chart's scylla.yaml is judged against what the nodes run on, whichever way the apply goes.

use super::*;

fn values(memory: &str, settings: &str) -> Value {
    json!({"memory": memory, "config": settings})
}

#[test]
fn an_upgrade_pauses_for_an_edit_or_a_revert_and_its_abort_is_judged_by_what_it_puts_back() {
    with_helm(Helm3, |helm| {
        for theirs in ["a: [1", "a: 1"] {
            let release = Release::new(helm, values("8Gi", "a: 1"));
            let Bench { ns, user, .. } = &release.bench;
            ns.kubelet.hold_stops(true);
            let mut run = Background::start(user, &format!("{APPLY} {}", release.upgrade_to(&values("16Gi", "a: 2"))));
            run.wait_for(": restart c-dc-");
            ns.patch("ConfigMap", "settings", json!({"data": {"scylla.yaml": theirs}}));
            ns.kubelet.hold_stops(false);
            run.finish().exits(4).says("plan-overtaken");
            assert_eq!((release.history().len(), release.bench.stops().len()), (1, 1));
            release.bench.go("--abort c").exits(0);
            assert_eq!(release.settings(), "a: 1");
        }
    });
}

#[test]
fn a_resume_with_other_values_must_suit_the_nodes_that_have_not_restarted() {
    with_helm(Helm4, |helm| {
        let release = Release::new(helm, values("8Gi", "storage_port: 7100"));
        release
            .bench
            .go(&format!("--max-steps 1 {}", release.upgrade_to(&values("16Gi", "storage_port: 7100"))))
            .exits(4);
        release.bench.ns.patch("ConfigMap", "settings", json!({"data": {"scylla.yaml": "storage_port: 7200"}}));
        let upgrade = release.upgrade_to(&values("16Gi", "storage_port: 7200"));
        release.bench.go(&format!("--resume --dry-run {upgrade}")).exits(3).says("scylla-option-splits");
    });
}

#[test]
fn an_abort_does_not_take_back_a_feature_that_every_node_has_run_with() {
    with_helm(Helm4, |helm| {
        let release = Release::new(helm, values("8Gi", "a: 1"));
        let feature = values("16Gi", "enable_user_defined_functions: true\nexperimental_features: [udf]");
        release.bench.go(&format!("--max-steps 2 {}", release.upgrade_to(&feature))).exits(4);
        release.bench.go("--abort c --dry-run").exits(0);

        let (ns, user) = (&release.bench.ns, &release.bench.user);
        ns.kubelet.hold_stops(true);
        let mut run = Background::start(user, &format!("{APPLY} --resume c"));
        run.wait_for("c-dc-a-0 is restarting");
        run.signal("INT");
        run.finish().exits(4);
        ns.kubelet.hold_stops(false);
        wait_until("the abort to be refused", || {
            release.bench.go("--abort c --dry-run").stdout.contains("scylla-option-permanent")
        });
    });
}
