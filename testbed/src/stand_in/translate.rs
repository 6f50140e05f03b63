//! From a ScyllaCluster to its ScyllaDBDatacenter.

use serde_json::{Value, json};

use super::datacenter::cluster_labels;
use super::write::invalid;
use crate::api::Result;
use crate::json::{Json, merged, without, without_nulls};
use crate::names::{
    ALTERNATOR_HTTP, ALTERNATOR_NO_AUTHORIZATION, ALTERNATOR_PORT, HOST_NETWORKING, MANAGER_NAME,
    REGISTER_WITH_MANAGER, SYSCTLS,
};

pub fn datacenter(cluster: &Value) -> Result<Value> {
    let (metadata, spec) = (&cluster["metadata"], &cluster["spec"]);
    let network = &spec["network"];
    let registered = json!({REGISTER_WITH_MANAGER: "true"});
    let arguments: Vec<_> = spec["scyllaArgs"].text().split(' ').collect();
    let racks: Vec<_> = spec["datacenter"]["racks"].items().iter().map(rack).collect();
    let alternator = spec["alternator"]
        .is_object()
        .then(|| without(&spec["alternator"], &["port", "insecureEnableHTTP", "insecureDisableAuthorization"]));
    Ok(json!({
        "kind": "ScyllaDBDatacenter",
        "metadata": {
            "name": cluster.name(),
            "labels": merged(&[&metadata["labels"], &registered, &cluster_labels(cluster.name())]),
            "annotations": merged(&[&metadata["annotations"], &internal_annotations(cluster)]),
        },
        "spec": {
            "metadata": without_empty_maps(&spec["podMetadata"]),
            "clusterName": cluster.name(),
            "datacenterName": spec["datacenter"]["name"],
            "scyllaDB": {
                "image": image(spec, "repository", "version")?,
                "externalSeeds": non_empty(&spec["externalSeeds"]),
                "alternatorOptions": alternator,
                "additionalScyllaDBArguments": arguments,
                "enableDeveloperMode": spec["developerMode"] == true,
            },
            "scyllaDBManagerAgent": {"image": image(spec, "agentRepository", "agentVersion")?},
            "imagePullSecrets": non_empty(&spec["imagePullSecrets"]),
            "dnsPolicy": network["dnsPolicy"].or("ClusterFirstWithHostNet"),
            "dnsDomains": non_empty(&spec["dnsDomains"]),
            "ipFamilies": network["ipFamilies"].or(["IPv4"]),
            "ipFamilyPolicy": network["ipFamilyPolicy"].or("SingleStack"),
            "forceRedeploymentReason": spec["forceRedeploymentReason"].text(),
            "exposeOptions": spec["exposeOptions"],
            "racks": racks,
            "disableAutomaticOrphanedNodeReplacement": spec["automaticOrphanedNodeCleanup"] != true,
            "minTerminationGracePeriodSeconds": spec["minTerminationGracePeriodSeconds"],
            "minReadySeconds": spec["minReadySeconds"],
            "readinessGates": non_empty(&spec["readinessGates"]),
        },
    }))
}

fn rack(rack: &Value) -> Value {
    let mounted_by = |mounts: &str| {
        let mounts = rack[mounts].items();
        let volumes = rack["volumes"].items().iter();
        let mounted = volumes.filter(|volume| mounts.iter().any(|m| m["name"] == volume["name"]));
        non_empty(&mounted.cloned().collect())
    };
    json!({
        "name": rack["name"],
        "nodes": rack["members"].int(),
        "placement": rack["placement"],
        "exposeOptions": rack["exposeOptions"],
        "scyllaDB": {
            "resources": rack["resources"],
            "storage": rack["storage"],
            "customConfigMapRef": non_empty(&rack["scyllaConfig"]),
            "volumes": mounted_by("volumeMounts"),
            "volumeMounts": non_empty(&rack["volumeMounts"]),
        },
        "scyllaDBManagerAgent": {
            "resources": rack["agentResources"],
            "customConfigSecretRef": non_empty(&rack["scyllaAgentConfig"]),
            "volumes": mounted_by("agentVolumeMounts"),
            "volumeMounts": non_empty(&rack["agentVolumeMounts"]),
        },
    })
}

/// Settings for which a ScyllaDBDatacenter has no field.
fn internal_annotations(cluster: &Value) -> Value {
    let spec = &cluster["spec"];
    let alternator = |field: &str| non_empty(&spec["alternator"][field]).map(|v| v.to_string());
    without_nulls(json!({
        MANAGER_NAME: format!("{}/{}", cluster.namespace(), cluster.name()),
        HOST_NETWORKING: (spec["network"]["hostNetworking"] == true).then_some("true"),
        SYSCTLS: non_empty(&spec["sysctls"]).map(|sysctls| format!("{sysctls}\n")),
        ALTERNATOR_PORT: alternator("port").filter(|port| port != "0"),
        ALTERNATOR_HTTP: alternator("insecureEnableHTTP"),
        ALTERNATOR_NO_AUTHORIZATION: alternator("insecureDisableAuthorization"),
    }))
}

fn image(spec: &Value, repository: &str, tag: &str) -> Result<String> {
    match [repository, tag].into_iter().find(|&field| spec[field].text().is_empty()) {
        Some(field) => Err(invalid(format!("spec.{field} is empty"))),
        None => Ok(format!("{}:{}", spec[repository].text(), spec[tag].text())),
    }
}

/// What survives Go's `omitempty`.
fn non_empty(value: &Value) -> Option<Value> {
    let empty = [json!(null), json!(""), json!([]), json!({})];
    (!empty.contains(value)).then(|| value.clone())
}

fn without_empty_maps(metadata: &Value) -> Option<Value> {
    metadata.is_object().then(|| {
        json!({
            "labels": non_empty(&metadata["labels"]),
            "annotations": non_empty(&metadata["annotations"]),
        })
    })
}
