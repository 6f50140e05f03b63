//! What keeps a node from starting, in its flags, its ConfigMap and its pod.

use super::{Scenario, healthy};

pub fn config_map(file: &str, text: &str) -> String {
    format!("{{apiVersion: v1, kind: ConfigMap, metadata: {{name: scylla-config}}, data: {{{file}: {text:?}}}}}")
}

pub fn reconfigured(file: &str, old: &str, new: &str) -> Scenario {
    healthy().beside(&config_map(file, old)).writing(&config_map(file, new))
}

#[test]
fn settings_that_are_no_yaml_keep_a_node_down() {
    for invalid in ["hidden: 1\n  b: 2", "# note\n- hidden"] {
        let plan = reconfigured("scylla.yaml", "a: 1", invalid).raises("", ["error config-not-applied"]);
        plan.finds("config-not-applied", "at its line 2");
        assert!(!plan.to_string().contains("hidden"));
    }
    assert_eq!(
        reconfigured("scylla.yaml", "auto_snapshot: true", "auto_snapshot: true\nauto_snapshot: false")
            .restarting()
            .plan("")
            .alarms(),
        [""; 0]
    );
    let cured = reconfigured("scylla.yaml", "a: [", "auto_snapshot: true").restarting();
    assert_eq!(cured.plan("").alarms(), [""; 0]);
    assert_eq!(cured.plan("--route safe").alarms(), ["error config-not-applied"]);
    reconfigured("scylla.yaml", "a: 1\nb: 2", "# why\nb: 2\na: 1").is_harmless("");
}

#[test]
fn a_node_keeps_the_identity_that_it_was_first_started_with() {
    let named = "scyllaArgs: --cluster-name=prod";
    healthy().setting(named).raises("", ["error node-identity", "warning scylla-args-override"]);
    healthy().having(named).desired("--cluster-name=prod", "--memory=4G").raises("", ["error node-identity"]);
    healthy().having(named).restarting().is_harmless("").finds("scylla-args-override", "Keep it");
    for (file, text, part) in [
        ("scylla.yaml", "cluster_name: hidden", "cluster name"),
        ("scylla.yaml", "endpoint_snitch: hidden", "snitch"),
        ("cassandra-rackdc.properties", "dc_suffix = hidden", "datacenter"),
    ] {
        let plan = reconfigured(file, "", text).plan("");
        assert_eq!(plan.alarms(), ["error node-identity", "warning config-not-applied"]);
        plan.finds("node-identity", &format!("another {part}"));
        plan.finds("config-not-applied", "Restart nothing until node-identity");
        assert!(!plan.to_string().contains("hidden"));
        reconfigured(file, text, text).restarting().is_harmless("");
    }
    assert_eq!(reconfigured("scylla.yaml", "", "cluster_name: orders").restarting().plan("").alarms(), [""; 0]);
    let unseen = healthy().writing(&config_map("scylla.yaml", "cluster_name: prod"));
    unseen.raises("", ["warning node-identity"]);
}

#[test]
fn rack_validity_wants_a_rack_for_each_replica() {
    let keyspace = |factor: u8, tablets: bool| {
        format!(
            "CREATE KEYSPACE k WITH replication = {{'class': 'NetworkTopologyStrategy', 'eu': {factor}}} AND tablets = {{'enabled': {tablets}}};"
        )
    };
    let enforcing = healthy().setting("scyllaArgs: --rf-rack-valid-keyspaces=true");
    enforcing
        .with_schema(Some(&keyspace(3, true)))
        .raises("", ["error rf-rack-invalid"])
        .finds("rf-rack-invalid", "3 replicas in 1 rack");
    enforcing.raises("", ["warning rf-rack-invalid"]);
    enforcing.with_schema(Some(&keyspace(3, false))).is_harmless("");
    enforcing.desired("=true", "=false").with_schema(Some(&keyspace(3, true))).is_harmless("");
}

#[test]
fn a_sysctl_with_blanks_needs_quotes() {
    for setting in ["net.ipv4.tcp_rmem=4096 87380", "fs.aio-max-nr = 1", "fs.aio-max-nr"] {
        healthy().setting(&format!("sysctls: ['{setting}']")).raises("", ["error rollout-stuck"]);
    }
    healthy().setting(r#"sysctls: ['net.ipv4.tcp_rmem="4096 87380"', 'a=1 b=2']"#).is_harmless("");
}

#[test]
fn a_mounted_config_map_must_exist() {
    let mount = "        volumes: [{name: v, configMap: {name: extra}}]\n        volumeMounts: [{name: v, mountPath: /v}]\n        storage:";
    let mounting = healthy().desired("        storage:", mount);
    mounting.is_harmless("");
    let all_listed = mounting.beside("{apiVersion: v1, kind: ConfigMap, metadata: {name: kube-root-ca.crt}}");
    all_listed.raises("", ["error config-not-applied"]).finds("config-not-applied", "mounts ConfigMap extra");
    all_listed.desired("name: extra", "name: extra, optional: true").is_harmless("");
    let together = all_listed.writing("{apiVersion: v1, kind: ConfigMap, metadata: {name: extra}}");
    assert_eq!(together.plan("").alarms(), [""; 0]);
    assert_eq!(together.plan("--route safe").alarms(), ["error config-not-applied"]);
}

#[test]
fn an_image_is_looked_for_in_the_repository_of_its_line() {
    let enterprise =
        healthy().having("repository: docker.io/scylladb/scylla-enterprise").current("2025.1.5", "2024.1.10");
    enterprise
        .raises("", ["warning upgrade-path"])
        .finds("upgrade-path", "Set spec.repository to docker.io/scylladb/scylla with");
    enterprise.desired("-enterprise", "").is_harmless("");
    enterprise.both("docker.io", "mirror.example.com").is_harmless("");
}
