//! Upgrades that go to their end.

use super::*;

#[test]
fn new_seeds_restart_nothing_and_helm_goes_on_from_there() {
    for_each_helm(|helm| {
        let release = Release::of_any_chart(helm, 3);
        let upgrade = release.upgrade_to(&release.values(3, "8Gi", "10.0.0.2"));
        let plan = release.plan(&upgrade).exits(0).plan();
        assert_eq!((plan.steps("direct").len(), plan.steps("safe").len()), (3, 0));
        assert_eq!(plan["changes"][0]["location"]["file"], "values.yaml");
        release.bench.go(&format!("--dry-run {upgrade}")).exits(0);
        assert_eq!((release.history().len(), &release.spec()["externalSeeds"]), (1, &json!(["10.0.0.1"])));

        release.bench.go(&upgrade).exits(0);
        assert_eq!(release.history(), ["superseded", "deployed"]);
        release.assert_agrees();
        assert_eq!((release.bench.stops().len(), &release.spec()["externalSeeds"]), (0, &json!(["10.0.0.2"])));

        release.helm("rollback db").exits(0);
        assert_eq!(release.spec()["externalSeeds"], json!(["10.0.0.1"]));
        release.directly(&release.upgrade_to(&release.values(3, "8Gi", "10.0.0.3"))).exits(0);
        assert_eq!(release.spec()["externalSeeds"], json!(["10.0.0.3"]));
    });
}

#[test]
fn more_memory_with_a_scale_down_goes_one_node_at_a_time() {
    for_each_helm(|helm| {
        let release = Release::of_any_chart(helm, 4);
        release.bench.go(&release.upgrade_to(&release.values(3, "16Gi", "10.0.0.1"))).exits(0);
        release.assert_agrees();
        let history = release.bench.ns.history();
        let restarts = [3, 2, 1, 0].map(|ordinal| format!("restart c-dc-a-{ordinal}"));
        assert_eq!(history.steps(), [&restarts[..], &["decommission c-dc-a-3".into()]].concat());
        assert_eq!((history.most_down, release.history().len()), (1, 2));
    });
}

#[test]
fn a_first_install_grows_through_the_gate_and_helm_takes_it_over() {
    for_each_helm(|helm| {
        let release = Release::to_install(helm, operators_chart().unwrap_or_else(own_chart));
        let upgrade = release.upgrade_to(&release.values(2, "8Gi", "10.0.0.1"));
        release.plan(&upgrade).exits(1).says("has no deployed releases");
        release.bench.go(&format!("{upgrade} --install --atomic")).exits(0).says("not roll back");
        release.assert_agrees();
        assert_eq!(release.bench.ns.history().steps(), ["add c-dc-a-0", "add c-dc-a-1"]);
        assert_eq!(release.history(), ["deployed"]);
    });
}

#[test]
fn a_chart_bump_that_reuses_the_values_changes_only_what_the_chart_did() {
    for_each_helm(|helm| {
        let release = Release::new(helm, json!({"memory": "16Gi", "racks": [{"name": "a", "members": 1}]}));
        let package = format!("package {} --version 0.2.0", own_chart().display());
        release.helm(&package).exits(0);
        let upgrade = format!("-- {helm} upgrade db db-0.2.0.tgz --reuse-values --set greeting=hi");
        let plan = release.plan(&upgrade).plan();
        let paths: Vec<_> = items(&plan["changes"]).iter().map(|change| text(&change["path"])).collect();
        assert!(paths.iter().all(|path| path.contains("helm.sh/chart")), "{paths:?}");

        release.bench.go(&upgrade).exits(0);
        release.bench.assert_settled();
        assert_eq!(release.bench.ns.get("ScyllaCluster", "c")["metadata"]["labels"]["helm.sh/chart"], "db-0.2.0");
        assert_eq!(release.bench.ns.get("ConfigMap", "greeting")["data"]["text"], "hi");
        assert_eq!((release.bench.stops().len(), release.bench.memories()), (0, vec!["16Gi".to_owned()]));
    });
}

#[test]
fn what_pods_read_is_there_before_the_first_restart_and_the_rest_comes_last() {
    for_each_helm(|helm| {
        let release = Release::new(helm, json!({"config": "a: 1"}));
        let upgrade = release.upgrade_to(&json!({"memory": "16Gi", "config": "a: 2", "token": "t", "greeting": "hi"}));
        let paused = release.bench.go(&format!("--max-steps 0 {upgrade}")).exits(4);
        assert!(!paused.stdout.contains("config-not-applied"), "{}", paused.stdout);
        assert_eq!((release.settings(), release.bench.stops().len()), ("a: 2".into(), 0));
        assert!(release.bench.ns.find("Secret", AGENT).is_some());
        assert_eq!(release.bench.ns.get("ConfigMap", "greeting")["data"]["text"], "hello");

        release.bench.go(&format!("--resume {upgrade}")).exits(0);
        release.assert_agrees();
        assert_eq!(release.bench.ns.get("ConfigMap", "greeting")["data"]["text"], "hi");

        // Helm owns them as if it had written them itself.
        release.directly(&release.upgrade_to(&json!({"memory": "16Gi", "config": "a: 3"}))).exits(0);
        assert_eq!((release.settings(), release.bench.ns.find("Secret", AGENT)), ("a: 3".into(), None));
    });
}

#[test]
fn an_edit_of_the_live_object_fares_as_it_would_with_that_helm() {
    for_each_helm(|helm| {
        let release = Release::new(helm, json!({"racks": [{"name": "a", "members": 1}]}));
        release.bench.ns.edit("ScyllaCluster", "c", |cluster| racks(cluster)[0]["members"] = 2.into());
        release.bench.ns.wait_rolled_out("c");
        let upgrade = release.upgrade("--reuse-values --set seeds={10.0.0.2}");
        if helm == "helm4" {
            release.plan(&upgrade).exits(1).says("Helm would fail").says("--force-conflicts");
            release.directly(&upgrade).exits(1).says("conflict");
            let forced = release.plan(&format!("{upgrade} --force-conflicts")).plan();
            return assert_eq!(forced.steps_of("direct", &["decommission"]), ["decommission c-dc-a-1"]);
        }
        assert!(release.plan(&upgrade).plan().assumes("Helm leaves spec.datacenter.racks[a].members"));
        release.bench.go(&upgrade).exits(0);
        release.bench.assert_settled();
        assert_eq!((release.bench.memories().len(), release.bench.stops().len()), (2, 0));
    });
}

#[test]
fn a_larger_capacity_is_grown_and_helm_takes_the_new_object_for_its_own() {
    for_each_helm(|helm| {
        let mut release = Release::to_install(helm, own_chart());
        release.bench.user = release.bench.ns.user(&[grow::roles(), vec![helm_role()]].concat());
        let release = release.installed(json!({"racks": [{"name": "a", "members": 1}]}));
        release
            .bench
            .go(&format!("--grow-volumes {}", release.upgrade("--reuse-values --set capacity=200Gi")))
            .exits(0);
        release.assert_agrees();
        grow::assert_has_capacity(&release.bench, "200Gi");
        assert_eq!((release.bench.stops().len(), release.history().len()), (0, 2));
    });
}
