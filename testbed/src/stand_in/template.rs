//! The pod template of a rack.

use serde_json::{Value, json};

use super::config;
use super::datacenter::Datacenter;
use crate::json::{Json, without, without_nulls};
use crate::names::{HOST_NETWORKING, SYSCTLS};

pub fn template(dc: &Datacenter, rack: &Value, labels: &Value, inputs_hash: &str) -> Value {
    let spec = dc.spec();
    let annotations = without_nulls(json!({
        "prometheus.io/scrape": "true",
        "prometheus.io/port": "9180",
        "scylla-operator.scylladb.com/inputs-hash": inputs_hash,
        "scylla-operator.scylladb.com/force-redeployment-reason":
            spec["forceRedeploymentReason"].or(Value::Null),
    }));
    json!({
        "metadata": dc.template_metadata(&spec["metadata"], labels, &annotations, None),
        "spec": {
            "hostNetwork": dc.annotation(HOST_NETWORKING).is_some(),
            "dnsPolicy": spec["dnsPolicy"],
            "serviceAccountName": config::service_account(dc),
            "imagePullSecrets": spec["imagePullSecrets"],
            "readinessGates": spec["readinessGates"],
            "affinity": affinity(rack),
            "tolerations": rack["placement"]["tolerations"],
            "terminationGracePeriodSeconds": 900,
            "volumes": volumes(dc, rack),
            "initContainers": init_containers(dc),
            "containers": [
                scylla(dc, rack),
                operator_container(dc, "scylladb-api-status-probe"),
                operator_container(dc, "scylladb-ignition"),
                agent(dc, rack),
            ],
        },
    })
}

pub fn affinity(rack: &Value) -> Value {
    without(&rack["placement"], &["tolerations"])
}

/// The spec's `field`, or else `usual` seconds, or a minute behind a load balancer.
pub fn seconds(dc: &Datacenter, field: &str, usual: i64) -> Value {
    let is_balanced = dc.spec()["exposeOptions"]["nodeService"]["type"] == "LoadBalancer";
    dc.spec()[field].or(if is_balanced { 60 } else { usual })
}

fn volumes(dc: &Datacenter, rack: &Value) -> Vec<Value> {
    let (scylla, agent) = (&rack["scyllaDB"], &rack["scyllaDBManagerAgent"]);
    let own = [
        json!({"name": "shared", "emptyDir": {}}),
        json!({"name": "scylla-config-volume", "configMap": {
            "name": scylla["customConfigMapRef"].or("scylla-config"),
            "optional": true,
        }}),
        json!({"name": "scylladb-managed-config", "configMap": {
            "name": config::name(dc),
            "optional": false,
        }}),
        json!({"name": "scylla-agent-config-volume", "secret": {
            "secretName": agent["customConfigSecretRef"].or("scylla-agent-config-secret"),
            "optional": true,
        }}),
    ];
    [&own, scylla["volumes"].items(), agent["volumes"].items()].concat()
}

fn operator_container(dc: &Datacenter, name: &str) -> Value {
    json!({"name": name, "image": dc.operator_image, "imagePullPolicy": "IfNotPresent"})
}

fn init_containers(dc: &Datacenter) -> Vec<Value> {
    let mut containers = vec![operator_container(dc, "sidecar-injection")];
    if let Some(sysctls) = dc.annotation(SYSCTLS) {
        let sysctls: Value = serde_json::from_str(sysctls).unwrap_or_default();
        let mut container = operator_container(dc, "sysctl-buddy");
        container["command"] = json!(["/bin/sh", "-c", format!("sysctl -w {}", sysctls.join(" "))]);
        containers.push(container);
    }
    containers
}

fn scylla(dc: &Datacenter, rack: &Value) -> Value {
    let database = &dc.spec()["scyllaDB"];
    let developer_mode = u8::from(database["enableDeveloperMode"] == true);
    let mut command = bash(&sidecar_script(dc));
    command.push("--".into());
    command.extend_from_slice(database["additionalScyllaDBArguments"].items());
    command.push(format!("--developer-mode={developer_mode}").into());

    let grace = seconds(dc, "minTerminationGracePeriodSeconds", 15);
    let pre_stop = bash(&format!("nodetool drain &\nsleep {grace} &\nwait"));
    let mounts = [
        json!({"name": "data", "mountPath": "/var/lib/scylla"}),
        json!({"name": "shared", "mountPath": "/mnt/shared"}),
        json!({"name": "scylla-config-volume", "mountPath": "/mnt/scylla-config", "readOnly": true}),
    ];
    let mounts = [&mounts, rack["scyllaDB"]["volumeMounts"].items()].concat();
    json!({
        "name": "scylla",
        "image": database["image"],
        "imagePullPolicy": "IfNotPresent",
        "command": command,
        "resources": rack["scyllaDB"]["resources"],
        "ports": [{"name": "cql", "containerPort": 9042}],
        "volumeMounts": mounts,
        "lifecycle": {"preStop": {"exec": {"command": pre_stop}}},
        "startupProbe": probe("/healthz", 40),
        "livenessProbe": probe("/healthz", 12),
        "readinessProbe": probe("/readyz", 1),
    })
}

fn sidecar_script(dc: &Datacenter) -> String {
    let spec = dc.spec();
    let broadcast = |to: &str| {
        let address = spec["exposeOptions"]["broadcastOptions"][to]["type"].or("ServiceClusterIP");
        format!("--{to}-broadcast-address-type={}", address.text())
    };
    let seeds = match spec["scyllaDB"]["externalSeeds"].join(",") {
        seeds if seeds.is_empty() => seeds,
        seeds => format!("--external-seeds={seeds}"),
    };
    let lines = [
        "exec /mnt/shared/scylla-operator sidecar",
        &broadcast("nodes"),
        &broadcast("clients"),
        &format!("--ip-family={}", spec["ipFamilies"][0].text()),
        "--loglevel=2",
        &format!("{seeds} -- \"$@\""),
    ];
    lines.join(" \\\n")
}

fn agent(dc: &Datacenter, rack: &Value) -> Value {
    let agent = &rack["scyllaDBManagerAgent"];
    let mounts = [
        json!({"name": "data", "mountPath": "/var/lib/scylla"}),
        json!({
            "name": "scylla-agent-config-volume",
            "mountPath": "/mnt/scylla-agent-config/scylla-manager-agent.yaml",
            "subPath": "scylla-manager-agent.yaml",
            "readOnly": true,
        }),
    ];
    let mounts = [&mounts, agent["volumeMounts"].items()].concat();
    json!({
        "name": "scylla-manager-agent",
        "image": dc.spec()["scyllaDBManagerAgent"]["image"],
        "imagePullPolicy": "IfNotPresent",
        "resources": agent["resources"],
        "volumeMounts": mounts,
    })
}

fn bash(script: &str) -> Vec<Value> {
    let words = ["/usr/bin/bash", "-euEo", "pipefail", "-O", "inherit_errexit", "-c", script];
    words.map(Value::from).into()
}

fn probe(path: &str, failures: u32) -> Value {
    json!({"httpGet": {"path": path, "port": 8080}, "periodSeconds": 10, "failureThreshold": failures})
}
