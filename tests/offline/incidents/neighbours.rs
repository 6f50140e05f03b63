//! Settings that must agree between racks and datacenters, and faults that are there already.

use serde_json::{Value, json};

use crate::common::Plan;
use crate::project::Project;
use crate::support::{edited, plans, rack};

const UDF: &str = "experimental_features: [udf]\nenable_user_defined_functions: true";

fn encrypted(mode: &str) -> String {
    let files = "certificate: /mnt/scylla-config/crt, keyfile: /mnt/scylla-config/key";
    format!("server_encryption_options: {{internode_encryption: {mode}, {files}}}")
}

/// A datacenter in a namespace of its name, and its ConfigMap.
fn datacenter(name: &str, settings: &str) -> [Value; 2] {
    let cluster = edited(&testbed::cluster(&[("a", 1), ("b", 1), ("c", 1)]), |cluster| {
        cluster["metadata"]["namespace"] = name.into();
        cluster["spec"]["version"] = "2026.1.3".into();
        cluster["spec"]["datacenter"]["name"] = name.into();
        (0..3).for_each(|index| rack(cluster, index)["scyllaConfig"] = "tuned".into());
    });
    let metadata = json!({"name": "tuned", "namespace": name});
    [cluster, json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": metadata, "data": {"scylla.yaml": settings}})]
}

fn with(objects: &[Value; 2], edit: impl FnOnce(&mut Value)) -> [Value; 2] {
    [edited(&objects[0], edit), objects[1].clone()]
}

fn plan(current: &[Value], desired: &[Value], flags: &str) -> Plan {
    plans(current, desired, &format!("--via server-side {flags}")).remove(0)
}

fn of_options(plan: &Plan) -> Vec<String> {
    let mut alarms = plan.alarms();
    alarms.retain(|alarm| alarm.contains("scylla-option") || alarm.contains("logins") || alarm.contains("cure"));
    alarms.dedup();
    alarms
}

#[test]
fn a_datacenter_must_talk_to_the_others_and_have_their_features() {
    let next_step = |theirs: &str| {
        let current = [datacenter("eu", &encrypted("transitional")), datacenter("us", &encrypted(theirs))].concat();
        of_options(&plan(&current, &datacenter("eu", &encrypted("all")), "--multi-dc"))
    };
    assert_eq!(next_step("none"), ["error scylla-option-splits"]);
    assert_eq!(next_step("transitional"), [""; 0]);

    let joining =
        |theirs: &str, ours: &str| of_options(&plan(&datacenter("us", theirs), &datacenter("eu", ours), "--multi-dc"));
    assert_eq!(joining(&encrypted("all"), ""), ["error scylla-option-splits"]);
    assert_eq!(joining(UDF, ""), ["error scylla-option-permanent"]);
    assert_eq!([joining(UDF, UDF), joining("", "num_tokens: 16")], [[""; 0]; 2]);
}

#[test]
fn a_new_rack_without_the_config_map_of_the_others_is_compared_with_them() {
    let grown = |settings: &str| {
        let current = datacenter("eu", settings);
        let bare = edited(&current[0]["spec"]["datacenter"]["racks"][0], |rack| {
            rack["name"] = "d".into();
            rack.as_object_mut().unwrap().remove("scyllaConfig");
        });
        let desired =
            with(&current, |cluster| cluster["spec"]["datacenter"]["racks"].as_array_mut().unwrap().push(bare));
        plan(&current, &desired, "")
    };
    grown(&encrypted("all")).finds("scylla-option-splits", "rack d cannot talk to the nodes of rack a");
    grown("authenticator: PasswordAuthenticator").finds("logins-changed", "Rack d is new");
    assert_eq!(of_options(&grown("read_request_timeout_in_ms: 9000")), [""; 0]);

    let [cluster, tuned] = datacenter("eu", &encrypted("all"));
    let plain = edited(&datacenter("eu", "")[1], |map| map["metadata"]["name"] = "plain".into());
    let mixed = edited(&cluster, |cluster| rack(cluster, 2)["scyllaConfig"] = "plain".into());
    assert_eq!(of_options(&plan(&datacenter("us", ""), &[mixed, tuned, plain], "")), ["error scylla-option-splits"]);
}

#[test]
fn a_setting_that_keeps_a_node_down_is_an_error_and_its_cure_is_not_delivered() {
    let good = datacenter("eu", "");
    let faults =
        ["role_manager: com.scylladb.auth.LDAPRoleManager", "maintenance_mode: true", "start_native_transport: false"];
    for fault in faults {
        assert_eq!(of_options(&plan(&good, &datacenter("eu", fault), "")), ["error scylla-option-invalid"], "{fault}");
    }
    let mut renamed =
        with(&good, |cluster| (0..3).for_each(|index| rack(cluster, index)["scyllaConfig"] = "good".into()));
    renamed[1]["metadata"]["name"] = "good".into();
    for fault in ["authenticator: Nope", "maintenance_mode: true", "a: [b"] {
        assert_eq!(
            of_options(&plan(&datacenter("eu", fault), &renamed, "")),
            ["warning cure-not-delivered"],
            "{fault}"
        );
    }
    assert_eq!(of_options(&plan(&good, &renamed, "")), [""; 0]);
}

#[test]
fn a_seed_that_names_another_clusters_service_tells_its_name() {
    let joining = |name: &str| {
        let desired = with(&datacenter("eu", ""), |cluster| {
            cluster["metadata"]["name"] = name.into();
            cluster["spec"]["externalSeeds"] = json!(["c-client.us.svc"]);
        });
        plan(&datacenter("us", ""), &desired, "").alarms().contains(&"error datacenter-mismatch".to_owned())
    };
    assert_eq!([joining("other"), joining("c")], [true, false]);
}

#[test]
fn a_config_map_that_leaves_the_repository_is_missed() {
    let (project, objects) = (Project::new(), datacenter("eu", UDF));
    project.manifests("db.yaml", &objects).commit();
    let plan = || project.run("plan -f db.yaml --current-ref HEAD -o json").plan();
    assert_eq!(plan().alarms(), [""; 0]);
    project.manifests("db.yaml", &objects[..1]);
    plan().finds("config-not-applied", "is no longer in the input");
}
