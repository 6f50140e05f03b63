//! What is refused before the first write.

use std::os::unix::fs::PermissionsExt;

use super::*;

fn small() -> Value {
    json!({"racks": [{"name": "a", "members": 1}]})
}

#[test]
fn what_helm_would_do_beyond_the_plan_is_refused() {
    with_helm(Helm3, |helm| {
        let release = Release::new(helm, small());
        let apply = |flags: &str| release.bench.go(&release.upgrade(&format!("--reuse-values {flags}")));
        release.plan(&release.upgrade("--reuse-values --set cluster=")).exits(3).says("cluster-removed");
        apply("--set cluster=").exits(3).says("never deletes a cluster");
        apply("--set cluster=renamed").exits(3).says("cluster-removed");
        apply("--set memory=16Gi").exits(3).says("quorum-loss");
        apply("--set-literal redeploy={{uuidv4}}").exits(1).says("renders another ScyllaCluster each time");
        let install = release.upgrade("--set seeds={10.0.0.2}").replace("upgrade", "install");
        release.bench.go(&install).exits(1).says("there is a release db already");
        apply("--dry-run").exits(1).says("makes no release");
        assert_eq!(release.history().len(), 1);
        release.assert_agrees();
    });
}

#[test]
fn what_pods_need_and_we_cannot_put_in_place_is_refused() {
    if !Helm4.is_installed() {
        return;
    }
    let tls = json!({"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "tls"}});
    let volumes = |name: &str| json!([{"name": "tls", "secret": {"secretName": name}}]);
    let release = Release::new("helm4", json!({"objects": [tls], "volumes": volumes("tls")}));
    let apply = |values: Value| release.bench.go(&release.upgrade_to(&values)).exits(1);
    apply(json!({"volumes": volumes("tls")})).says("Secret tls is no longer rendered");

    let hook =
        edited(&tls, |hook| hook["metadata"] = json!({"name": "made", "annotations": {"helm.sh/hook": "pre-upgrade"}}));
    apply(json!({"objects": [hook], "volumes": volumes("made")})).says("the Secret made, which does not exist");

    let mut second = edited(&testbed::cluster(&[("a", 0)]), |cluster| cluster["metadata"]["name"] = "d".into());
    racks(&mut second)[0]["scyllaConfig"] = "settings".into();
    apply(json!({"objects": [second], "config": "a: 2"})).says("which another ScyllaCluster reads too");

    release.bench.ns.patch("ConfigMap", "settings", json!({"data": {"scylla.yaml": "hotfix: true"}}));
    apply(json!({"config": "a: 2"})).says("the ConfigMap settings").says("--force-conflicts");
    assert_eq!((release.history().len(), release.settings()), (1, "hotfix: true".into()));
}

#[test]
fn we_and_helm_talk_to_one_cluster_and_namespace() {
    for_each_helm(|helm| {
        let release = Release::new(helm, small());
        let upgrade = release.upgrade("--reuse-values --set seeds={10.0.0.2}");
        release.bench.go(&format!("--context one {upgrade} --kube-context two")).exits(1).says("--context differs");
        release.bench.go(&format!("{upgrade} --kube-context two")).exits(1).says("it has no context \"two\"");
        let mut elsewhere = support::plugin(&release.bench.user, &format!("{APPLY} -n one {upgrade}"));
        Run::of(elsewhere.env("HELM_NAMESPACE", "two")).exits(1).says("--namespace differs");

        let other = Release::new(helm, small());
        let wrapper = release.bench.user.write_file("my-helm", &Value::Null);
        let redirected = format!("--kubeconfig {} -n {}", other.bench.user.kubeconfig.display(), other.bench.ns.name);
        std::fs::write(&wrapper, format!("#!/bin/sh\nexec {helm} \"$@\" {redirected}\n")).unwrap();
        std::fs::set_permissions(&wrapper, PermissionsExt::from_mode(0o755)).unwrap();
        release.bench.go(&upgrade.replacen(helm, "./my-helm", 1)).exits(1).says("another cluster or namespace");
        assert_eq!(
            [&release, &other].map(|own| own.spec()["externalSeeds"].clone()),
            [0, 1].map(|_| json!(["10.0.0.1"]))
        );
    });
}

#[test]
fn a_secret_on_the_command_line_is_neither_stored_nor_printed() {
    if Helm3.is_installed() {
        let release = Release::new("helm3", json!({}));
        let upgrade = release.upgrade("--set memory=16Gi --set token=s3cret");
        let run =
            release.bench.go(&format!("-v 6 --max-steps 0 {upgrade}")).exits(4).says("memory=16Gi --set token=HIDDEN");
        let stored = json!(release.bench.ns.list("ConfigMap"));
        assert!(!format!("{}{}{stored}", run.stdout, run.stderr).contains("s3cret"));
        release.follow(&run, "to go on:").exits(1).says("HIDDEN stands for");
    }
}
