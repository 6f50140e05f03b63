//! `scylla.yaml` and the flags, option by option.

use super::startup::{config_map, reconfigured};
use super::{Scenario, case, healthy};
use crate::common::{Plan, items, text};

/// New settings, and a restart that applies them.
fn editing(old: &str, new: &str) -> Scenario {
    reconfigured("scylla.yaml", old, new).restarting()
}

fn on(version: &str, old: &str, new: &str) -> Plan {
    editing(old, new).both("2025.1.5", version).plan("")
}

fn alarms(old: &str, new: &str) -> Vec<String> {
    editing(old, new).plan("").alarms()
}

fn with_flags(flags: &str) -> Scenario {
    healthy().setting(&format!("scyllaArgs: {flags}"))
}

/// Each row whose path has a bracket, as `path class`.
fn rows(plan: &Plan) -> Vec<String> {
    let flags = plan["changes"][0]["flags"].as_array().into_iter().flatten();
    let rows =
        flags.chain(items(&plan["changes"])).map(|row| format!("{} {}", text(&row["path"]), text(&row["class"])));
    rows.filter(|row| row.contains('[')).collect()
}

#[test]
fn a_changed_setting_is_a_row_with_its_name_and_never_its_value() {
    let old = "ldap_bind_passwd: hidden-1\nauto_snapshot: true\nread_request_timeout_in_ms: 77777";
    let new = "ldap_bind_passwd: hidden-2\nauto_snapshot: true\nauto_bootstrap: true\nlisten_address: hidden-3";
    let plan = editing(old, new).plan("");
    let expected = [
        "auto_bootstrap bootstrap-only",
        "ldap_bind_passwd next-restart",
        "listen_address no-effect",
        "read_request_timeout_in_ms next-restart",
    ];
    assert_eq!(rows(&plan), expected.map(|row| format!("ConfigMap[scylla-config].{row}")));
    assert!(!plan.to_string().contains("hidden") && !plan.to_string().contains("77777"));

    let flags = with_flags("--abort-on-ebadf=1 --smp=2").plan("");
    assert_eq!(
        rows(&flags),
        ["spec.scyllaArgs[--abort-on-ebadf] rollout-triggering", "spec.scyllaArgs[--smp] no-effect"]
    );
}

#[test]
fn a_config_map_under_a_new_name_is_compared_with_the_old() {
    let named = healthy().both("        storage:", "        scyllaConfig: scylla-config\n        storage:");
    let hashed = named
        .beside(&config_map("scylla.yaml", "experimental_features: [alternator-streams]"))
        .writing(&config_map("scylla.yaml", "auto_snapshot: true"))
        .desired("scylla-config", "scylla-config-7f9");
    assert_eq!(hashed.plan("").alarms(), ["error scylla-option-permanent"]);
}

#[test]
fn a_setting_that_does_nothing_is_named_with_the_reason() {
    for (setting, reason) in [
        ("read_request_timeout_ms: 1", "did you mean read_request_timeout_in_ms"),
        ("concurrent_reads: 32", "is unused in ScyllaDB 2025.1.5"),
        ("enforce_rack_list: true", "came with ScyllaDB 2026.1"),
        ("broadcast_address: 192.0.2.1", "overridden by a flag that the operator"),
        ("read_request_timeout_in_ms: 5s", "it takes a whole number"),
        ("auto_snapshot: 1", "it takes true or false"),
        ("experimental_features: udf", "it takes a list"),
        ("experimental_features: [udf, streams]", "names a feature"),
    ] {
        let plan = editing("", setting).plan("");
        assert_eq!(plan.alarms(), ["warning scylla-option-ignored"], "{setting}");
        plan.finds("scylla-option-ignored", reason);
        assert_eq!(editing(setting, setting).is_harmless("").finding("scylla-option-ignored")["severity"], "info");
    }
    assert_eq!(
        alarms("", "read_request_timeout_in_ms: '5000'\nauto_snapshot: no\ncompaction_static_shares: 100"),
        [""; 0]
    );
    let shadowed = editing("", "abort_on_ebadf: false").having("scyllaArgs: --abort-on-ebadf=1");
    shadowed.plan("").finds("scylla-option-ignored", "overridden by --abort-on-ebadf");
    assert_eq!(on("2024.2.5", "", "in_memory_storage_size_mb: 1\naudit: table").alarms(), [""; 0]);
}

#[test]
fn a_flag_that_the_release_does_not_take_makes_it_exit() {
    for (flags, reason) in [
        ("--compaction-static-share-count=1", "did you mean --compaction-static-shares"),
        ("--compaction_static_shares=1", "did you mean --compaction-static-shares"),
        ("--concurrent-reads=32", "is unused"),
        ("--read-request-timeout-in-ms=5s", "a whole number"),
        ("--experimental-features=streams", "names a feature"),
    ] {
        with_flags(flags).raises("", ["error scylla-option-invalid"]).finds("scylla-option-invalid", reason);
    }
    with_flags("--reactor-backend=epoll --compaction-static=1 --experimental-features=udf").is_harmless("");
    let retired =
        healthy().having("scyllaArgs: --rpc-port=9160").current("2025.1.5", "6.0.4").desired("2025.1.5", "6.1.5");
    retired.raises("", ["error scylla-option-invalid"]);
}

#[test]
fn a_setting_may_need_another() {
    let certificates = "authenticator: com.scylladb.auth.CertificateAuthenticator";
    let queries = "auth_certificate_role_queries: [{source: SUBJECT, query: 'CN=(.+)'}]";
    for (setting, companion) in [
        (certificates, queries),
        ("enable_user_defined_functions: true", "experimental_features: [udf]"),
        ("alternator_port: 8000", "alternator_write_isolation: always"),
        ("force_gossip_topology_changes: true", "tablets_mode_for_new_keyspaces: disabled"),
    ] {
        let whole = format!("{setting}\n{companion}");
        assert_eq!(alarms(&whole, setting), ["error scylla-option-invalid"], "{setting}");
        assert_eq!(alarms(&whole, &format!("{whole}\nauto_snapshot: true")), [""; 0], "{setting}");
        assert_eq!(alarms(setting, setting), ["error scylla-option-invalid"], "{setting}");
        reconfigured("scylla.yaml", setting, setting).is_harmless("");
    }
    assert_eq!(alarms("", "authenticator: TransitionalAuthenticator"), ["error scylla-option-invalid"]);
    assert_eq!(alarms("", "client_encryption_options: {enabled: true}"), ["error scylla-option-invalid"]);
}

#[test]
fn a_feature_that_the_cluster_has_enabled_stays() {
    let functions = "experimental_features: [udf]\nenable_user_defined_functions: true";
    let streams = "experimental_features: [alternator-streams]";
    for (version, old, new) in [
        ("2025.1.5", streams, "experimental_features: [udf]"),
        ("2025.1.5", functions, "experimental_features: [udf]"),
        ("2025.1.5", "", "commitlog_use_fragmented_entries: false"),
        ("6.2.2", "", "enable_tablets: false"),
        ("5.4.9", "", "consistent_cluster_management: false"),
        ("5.4.9", "", "num_tokens: 16"),
        ("2025.1.5", "", "partitioner: RandomPartitioner"),
        ("2025.1.5", "", "data_file_directories: [/var/lib/scylla/other]"),
    ] {
        assert_eq!(on(version, old, new).alarms(), ["error scylla-option-permanent"], "{new}");
        assert_eq!(on(version, new, new).alarms(), [""; 0], "{new}");
    }
    assert_eq!(alarms("", streams), [""; 0]);
    assert_eq!(alarms("experimental_features: [udf]", ""), [""; 0]);
    assert_eq!(alarms("", "enable_tablets: false\nnum_tokens: 256\nworkdir: /var/lib/scylla"), [""; 0]);
    assert_eq!(on("2026.2.1", streams, "").alarms(), [""; 0]);
    assert_eq!(alarms("", "num_tokens: 16"), ["warning scylla-option-permanent"]);
}

#[test]
fn a_directory_must_be_on_a_volume_that_lasts() {
    let moved = editing("", "commitlog_directory: /mnt/log/commitlog");
    let on_volume = |source: &str| {
        let mount = format!(
            "        volumes: [{{name: v, {source}}}]\n        volumeMounts: [{{name: v, mountPath: /mnt/log}}]\n        storage:"
        );
        moved.desired("        storage:", &mount).plan("").alarms()
    };
    assert_eq!(moved.plan("").alarms(), ["warning data-off-volume"]);
    assert_eq!(on_volume("emptyDir: {}"), ["warning data-off-volume"]);
    assert_eq!(on_volume("hostPath: {path: /log}"), [""; 0]);
    assert_eq!(alarms("", "workdir: /var/lib/scylla-2"), ["error data-off-volume", "error scylla-option-permanent"]);
}

#[test]
fn encryption_between_nodes_changes_only_in_the_order_that_works() {
    let mode = |mode: &str| match mode {
        "" => String::new(),
        mode => format!(
            "server_encryption_options: {{internode_encryption: {mode}, certificate: /var/run/secrets/c, keyfile: /var/run/secrets/k}}"
        ),
    };
    let splits = |version, old, new| on(version, &mode(old), &mode(new)).alarms() == ["error scylla-option-splits"];
    for step in ["", "none", "transitional", "all", "transitional", "none", ""].windows(2) {
        assert_eq!(alarms(&mode(step[0]), &mode(step[1])), [""; 0], "{step:?}");
    }
    for (old, new) in [("", "all"), ("none", "all"), ("", "transitional"), ("all", ""), ("", "dc"), ("dc", "all")] {
        assert!(splits("2025.1.5", old, new), "{old} to {new}");
    }
    on("6.2.2", &mode("none"), &mode("dc")).finds("scylla-option-splits", "no order works");
    case("internode-encryption-on").plan("").finds("scylla-option-splits", "then transitional");
    let alone = editing("", &mode("all")).both("members: 3", "members: 1");
    assert!(!alone.plan("").alarms().contains(&"error scylla-option-splits".to_owned()));
    assert_eq!(alarms("", "storage_port: 7100"), ["error scylla-option-splits"]);
    assert_eq!(alarms("", "api_port: 10001"), ["error connections-cut"]);
}

#[test]
fn logins_change_through_the_transitional_classes() {
    let transitional = "authenticator: com.scylladb.auth.TransitionalAuthenticator\nauthorizer: com.scylladb.auth.TransitionalAuthorizer";
    let password = "authenticator: PasswordAuthenticator\nauthorizer: CassandraAuthorizer";
    assert_eq!(alarms("", transitional), [""; 0]);
    assert_eq!(alarms(transitional, password), [""; 0]);
    assert_eq!(alarms("", password), ["warning logins-changed"; 2]);
    editing(password, "").plan("").finds("logins-changed", "lets anybody in");
    // With the old file not at hand, there is no change to speak of.
    healthy().restarting().writing(&config_map("scylla.yaml", password)).is_harmless("");
}
