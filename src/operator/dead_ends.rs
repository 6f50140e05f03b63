//! Specs that are accepted and that the operator then never finishes.

use std::collections::BTreeSet;

use serde_json::Value;

use super::cluster::ScyllaCluster;
use super::observed::OWN_VOLUMES;
use super::pod_inputs::Input;
use super::release::{Behaviour, Release};
use super::syntax;
use super::template::Template;
use crate::k8s::path::Path;
use crate::k8s::quantity::{Quantity, millis};
use crate::util::json::Lenient;

/// A pod's revision label is its StatefulSet's name and 11 more characters, and may have 63.
const LONGEST_STATEFUL_SET_NAME: usize = 52;

#[derive(Clone, Debug, PartialEq)]
pub struct DeadEnd {
    pub path: Path,
    pub cause: String,
    pub remedy: String,
}

fn dead_end(path: Path, cause: impl Into<String>, remedy: impl Into<String>) -> Option<DeadEnd> {
    Some(DeadEnd { path, cause: cause.into(), remedy: remedy.into() })
}

pub fn strict_version(tag: &str) -> Option<semver::Version> {
    semver::Version::parse(tag).ok()
}

/// Whether the operator runs its upgrade hooks between these two tags.
pub fn is_hooked_upgrade(from: &str, to: &str) -> bool {
    from != to
        && strict_version(from)
            .zip(strict_version(to))
            .is_some_and(|(from, to)| (from.major, from.minor) != (to.major, to.minor))
}

/// Why the operator would pass over this cluster altogether, while its conditions go on saying what they last said.
pub fn ignored(cluster: &ScyllaCluster, release: Release) -> Option<DeadEnd> {
    if !release.does(Behaviour::ChecksVersionFirst) {
        return None;
    }
    let spec = &cluster.spec;
    let path = Path::of("spec.version");
    let silently = "stops reconciling the cluster, and no condition says so";
    let Some(version) = strict_version(&spec.version) else {
        let cause = format!(
            "Operator {release} cannot parse the version {:?}. It {silently}: no change reaches a pod.",
            spec.version
        );
        return dead_end(path, cause, "Use a full version with no digest, such as 6.2.2.");
    };
    let broadcast = &spec.expose_options["broadcastOptions"];
    let exposed = spec.node_service_type() != "ClusterIP"
        || ["nodes", "clients"]
            .iter()
            .any(|to| broadcast[to]["type"].as_str().is_some_and(|kind| kind != "ServiceClusterIP"));
    if exposed && !goes_by_host_ids(&version) {
        let cause = format!("ScyllaDB {version} cannot be exposed in this way, so operator {release} {silently}.");
        return dead_end(path, cause, "Use ScyllaDB 5.2, 2023.1 or later.");
    }
    None
}

/// Whether the operator sees a replace through, with the old host ID that we give it.
///
/// For any other version it turns Degraded. Old releases replace by address instead, and delete the claim themselves.
pub fn can_replace_nodes(cluster: &ScyllaCluster, release: Release) -> bool {
    let written = cluster.spec.version.as_str();
    let tag = written.split_once('@').filter(|_| release.does(Behaviour::UsesDatacenter)).map_or(written, |it| it.0);
    strict_version(tag).is_some_and(|version| goes_by_host_ids(&version))
}

fn goes_by_host_ids(version: &semver::Version) -> bool {
    *version >= if version.major < 2000 { semver::Version::new(5, 2, 0) } else { semver::Version::new(2023, 1, 0) }
}

/// Why no StatefulSet of this cluster can be touched.
pub fn frozen(cluster: &ScyllaCluster, release: Release) -> Option<DeadEnd> {
    let spec = &cluster.spec;
    let images = [("spec.version", spec.image()), ("spec.agentVersion", spec.agent_image())];
    if release.does(Behaviour::UsesDatacenter)
        && let Some((field, image)) = images.into_iter().find(|(_, image)| !syntax::is_tagged_image(image))
    {
        let cause = format!("{image:?} is not an image reference, so no part of the change reaches the pods.");
        return dead_end(Path::of(field), cause, "Correct the repository and the version.");
    }
    let rack = cluster.racks().iter().find(|rack| Quantity::parse(rack.storage["capacity"].text()).is_err())?;
    let cause = format!("Rack {} has no valid storage capacity, so the operator reconciles no rack at all.", rack.name);
    dead_end(Path::rack(&rack.name).keys("storage.capacity"), cause, "Set it to a quantity such as 100Gi.")
}

/// Why the operator's update step fails on the version labels of a rack, which it must parse.
pub fn unparsable_version(running: &str, wanted: &str) -> Option<DeadEnd> {
    let path = Path::of("spec.version");
    if strict_version(running).is_none() {
        let cause = format!(
            "The StatefulSets are labelled with the version {running:?}, which the operator cannot parse. It scales them but never updates them, even once spec.version is correct."
        );
        let remedy = "Set spec.version to the full version that is running, then set the label scylla/scylla-version on each StatefulSet to the same. The pods then roll.";
        return dead_end(path, cause, remedy);
    }
    if strict_version(wanted).is_none() {
        let cause = format!("The operator cannot parse the version {wanted:?}, so it never updates a pod.");
        return dead_end(path, cause, "Use a full version with three numbers and no leading v, such as 6.2.2.");
    }
    None
}

/// Whether a Degraded condition says no more than that a tag such as `5.4` cannot be parsed.
pub fn is_about_a_short_tag(message: &str) -> bool {
    message.ends_with("No Major.Minor.Patch elements found") && message.matches("Degraded").count() <= 1
}

/// Why the upgrade hooks cannot reach the nodes.
pub fn unreachable_for_hooks(cluster: &ScyllaCluster, release: Release) -> Option<DeadEnd> {
    let service = cluster.spec.node_service_type();
    if service == "ClusterIP" || !release.does(Behaviour::HooksNeedClusterIp) {
        return None;
    }
    let cause = format!(
        "The upgrade hooks of operator {release} need a ClusterIP Service for each node, and these are {service}. The upgrade never starts."
    );
    dead_end(Path::of("spec.version"), cause, "Upgrade the operator to 1.11.1 or later first.")
}

/// Why the API server would refuse a rack's StatefulSet, or its pods.
pub fn invalid_rack(cluster: &ScyllaCluster, rack: &str, template: &Template) -> Option<DeadEnd> {
    let name = cluster.stateful_set_name(rack);
    if !syntax::is_dns_label(&name) || !name.starts_with(char::is_alphabetic) || name.len() > LONGEST_STATEFUL_SET_NAME
    {
        let remedy = format!(
            "Shorten or respell the cluster's, datacenter's or rack's name: lower-case letters, digits and hyphens, {LONGEST_STATEFUL_SET_NAME} characters in all."
        );
        return dead_end(
            Path::rack(rack).key("name"),
            format!("Kubernetes cannot make pods and Services named after {name:?}."),
            remedy,
        );
    }
    let (path, fault, remedy) = pod_fault(rack, template)?;
    dead_end(path, format!("Kubernetes refuses the pods of rack {rack}: {fault}."), remedy)
}

fn pod_fault(rack: &str, template: &Template) -> Option<(Path, String, &'static str)> {
    let at = |key| Path::rack(rack).keys(key);
    for (input, key) in [(Input::Resources, "resources"), (Input::AgentResources, "agentResources")] {
        let resources = template.get(input);
        let mut names = ["limits", "requests"]
            .into_iter()
            .filter_map(|list| resources[list].as_object())
            .flat_map(|list| list.keys());
        let is_resource = |name: &str| {
            ["cpu", "memory", "ephemeral-storage"].contains(&name)
                || name.starts_with("hugepages-")
                || name.contains('/')
        };
        if let Some(name) = names.find(|name| !is_resource(name)) {
            return Some((at(key), format!("there is no resource {name:?}"), "Use cpu, memory or ephemeral-storage."));
        }
        for (name, request) in resources["requests"].as_object().into_iter().flatten() {
            if millis(&resources["limits"][name]).is_some_and(|limit| millis(request) > Some(limit))
                || millis(request) < Some(0)
            {
                return Some((
                    at(key),
                    format!("the {name} request is not between 0 and its limit"),
                    "Lower the request or raise the limit.",
                ));
            }
        }
    }
    let mut volumes = BTreeSet::from(OWN_VOLUMES);
    for volume in template.get(Input::Volumes).items() {
        let name = volume["name"].text();
        if !volumes.insert(name) && name != "data" {
            let remedy =
                "Give each volume its own name. To mount one in both containers, list it twice under two names.";
            return Some((at("volumes"), format!("the volume {name:?} ends up in the pod twice"), remedy));
        }
        if !syntax::is_dns_label(name) || volume.as_object().is_some_and(|keys| keys.len() > 2) {
            return Some((
                at("volumes"),
                format!("the volume {name:?} is invalid"),
                "Give it a lower-case name and exactly one source.",
            ));
        }
    }
    for (input, key) in [(Input::Mounts, "volumeMounts"), (Input::AgentMounts, "agentVolumeMounts")] {
        let mut paths = BTreeSet::from(["/var/lib/scylla"]);
        if input == Input::Mounts {
            paths.extend(["/mnt/shared", "/mnt/scylla-config", "/mnt/scylla-client-config"]);
        }
        for mount in template.get(input).items() {
            if !volumes.contains(mount["name"].text()) {
                return Some((
                    at(key),
                    format!("there is no volume {} to mount", mount["name"]),
                    "Add it to the rack's volumes.",
                ));
            }
            if !paths.insert(mount["mountPath"].text()) {
                return Some((
                    at(key),
                    format!("two volumes are mounted at {}", mount["mountPath"]),
                    "Use another mountPath.",
                ));
            }
        }
    }
    if !template.get(Input::Tolerations).items().iter().all(is_valid_toleration) {
        let remedy = "Use Equal with a key, or Exists with no value, and an effect of NoSchedule, PreferNoSchedule or NoExecute.";
        return Some((at("placement.tolerations"), "a toleration is invalid".into(), remedy));
    }
    if !has_valid_expressions(template.get(Input::Affinity)) {
        let remedy = "Give In and NotIn some values, Exists and DoesNotExist none, and Gt and Lt one.";
        return Some((at("placement"), "an affinity expression is invalid".into(), remedy));
    }
    let policy = template.get(Input::DnsPolicy);
    if !["ClusterFirstWithHostNet", "ClusterFirst", "Default"].contains(&policy.text()) {
        return Some((
            Path::of("spec.network.dnsPolicy"),
            format!("the DNS policy cannot be {policy}"),
            "Use ClusterFirstWithHostNet, ClusterFirst or Default.",
        ));
    }
    let metadata = &template.metadata;
    let bad_label =
        metadata.labels.iter().find(|(key, value)| !syntax::is_label_key(key) || !syntax::is_label_value(value));
    let key =
        bad_label.map(|(key, _)| key).or(metadata.annotations.keys().find(|key| !syntax::is_annotation_key(key)))?;
    let field = if key == crate::operator::labels::VERSION { "spec.version" } else { "spec.podMetadata" };
    Some((
        Path::of(field),
        format!("{key} is not a valid label or annotation"),
        "Use up to 63 letters, digits, hyphens, underscores and dots.",
    ))
}

fn is_valid_toleration(toleration: &Value) -> bool {
    let effect = toleration["effect"].text();
    let operands_fit = match toleration["operator"].text() {
        "Exists" => toleration["value"].is_null(),
        "" | "Equal" | "Lt" | "Gt" => !toleration["key"].is_null(),
        _ => false,
    };
    operands_fit
        && ["", "NoSchedule", "PreferNoSchedule", "NoExecute"].contains(&effect)
        && (toleration["tolerationSeconds"].is_null() || effect == "NoExecute")
}

fn has_valid_expressions(affinity: &Value) -> bool {
    match affinity {
        Value::Array(items) => items.iter().all(has_valid_expressions),
        Value::Object(entries) if entries.contains_key("operator") && entries.contains_key("key") => {
            matches!(
                (affinity["operator"].text(), affinity["values"].items().len()),
                ("In" | "NotIn", 1..) | ("Exists" | "DoesNotExist", 0) | ("Gt" | "Lt", 1)
            )
        }
        Value::Object(entries) => {
            entries.iter().all(|(key, value)| key == "matchLabels" || has_valid_expressions(value))
        }
        _ => true,
    }
}

/// Why the Services could not follow a change from `old`, if there is one, to `new`.
pub fn refused_service(old: Option<&ScyllaCluster>, new: &ScyllaCluster) -> Option<DeadEnd> {
    invalid_service(new).or_else(|| immutable_service_field(old?, new))
}

fn invalid_service(cluster: &ScyllaCluster) -> Option<DeadEnd> {
    let refused = |path: Path, fault: &str, remedy: &str| {
        dead_end(path.clone(), format!("Kubernetes refuses the nodes' Services: {path} {fault}."), remedy)
    };
    let service = &cluster.spec.expose_options["nodeService"];
    let at = |key| Path::of("spec.exposeOptions.nodeService").key(key);
    let is_set = |key: &&str| !service[key].is_null() && service[key] != "";
    let for_balancers = ["externalTrafficPolicy", "allocateLoadBalancerNodePorts", "loadBalancerClass"];
    if let Some(key) =
        if cluster.spec.node_service_type() == "LoadBalancer" { None } else { for_balancers.into_iter().find(is_set) }
    {
        return refused(at(key), "is only for a LoadBalancer", "Remove it.");
    }
    let mut policies = ["externalTrafficPolicy", "internalTrafficPolicy"].into_iter().filter(is_set);
    if let Some(key) = policies.find(|key| !["Cluster", "Local"].contains(&service[key].text())) {
        return refused(at(key), "is no traffic policy", "Use Cluster or Local.");
    }
    let of_racks = cluster.racks().iter().map(|rack| Path::rack(&rack.name).keys("exposeOptions.nodeService.labels"));
    let is_invalid = |path: &Path| {
        path.get(cluster.body())
            .strings()
            .iter()
            .any(|(key, value)| !syntax::is_label_key(key) || !syntax::is_label_value(value))
    };
    if let Some(path) = of_racks.chain([at("labels")]).find(is_invalid) {
        return refused(path, "has an invalid label", "Use up to 63 letters, digits, hyphens, underscores and dots.");
    }
    if cluster.spec.network.ip_families.len() > 1
        && cluster.body()["spec"]["network"]["ipFamilyPolicy"] == "SingleStack"
    {
        return refused(
            Path::of("spec.network.ipFamilies"),
            "has two families for a single stack",
            "Set ipFamilyPolicy to PreferDualStack.",
        );
    }
    None
}

/// The operator never recreates a Service.
fn immutable_service_field(old: &ScyllaCluster, new: &ScyllaCluster) -> Option<DeadEnd> {
    let class = Path::of("spec.exposeOptions.nodeService.loadBalancerClass");
    let path = if new.spec.node_service_type() == "LoadBalancer" && class.get(old.body()) != class.get(new.body()) {
        class
    } else if old.spec.network.ip_family() != new.spec.network.ip_family() {
        Path::of("spec.network.ipFamilies")
    } else {
        return None;
    };
    let cause = format!("Kubernetes does not let {path} change on a Service, and the operator never recreates one.");
    dead_end(path, cause, "Keep the old value, or move to a new datacenter that is created with the new one.")
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::k8s::meta::Id;

    #[test]
    fn a_replace_takes_a_full_version_that_knows_host_ids() {
        let can = |version: &str, release: &str| {
            let cluster = ScyllaCluster::new(Id::default(), &json!({"spec": {"version": version}})).unwrap();
            can_replace_nodes(&cluster, release.parse().unwrap())
        };
        for release in ["1.11.0", "1.21.1"] {
            assert!(["5.2.0", "6.2.3", "2023.1.0", "2026.1.0-rc1"].iter().all(|version| can(version, release)));
            assert!(
                !["5.1.15", "5.2.0-rc1", "2022.2.9", "2025.3", "latest"].iter().any(|version| can(version, release))
            );
        }
        assert!(can("6.2.3@sha256:00", "1.21.1") && !can("6.2.3@sha256:00", "1.11.0"));
    }
}
