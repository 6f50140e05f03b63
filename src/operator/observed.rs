//! Reads a live pod template back into the shape of a projection, so that the two can be compared.

use base64::Engine;
use serde_json::{Value, json};
use sha2::{Digest, Sha512};

use super::release::Behaviour;
use super::template::{Input, Template};
use super::tidy::{tidy, tidy_volumes};
use super::{Operator, labels};
use crate::json::{self, Lenient};
use crate::object::Metadata;

const SCYLLA: &str = "scylla";
const AGENT: &str = "scylla-manager-agent";
const CONFIG_VOLUME: &str = "scylla-config-volume";
const AGENT_CONFIG_VOLUME: &str = "scylla-agent-config-volume";

/// The volumes that the operator adds by itself.
pub const OWN_VOLUMES: [&str; 13] = [
    "data",
    "shared",
    CONFIG_VOLUME,
    AGENT_CONFIG_VOLUME,
    "scylla-client-config-volume",
    "scylla-agent-auth-token-volume",
    "scylla-managed-agent-config-volume",
    "scylladb-managed-config",
    "scylladb-snitch-config",
    "scylladb-serving-certs",
    "scylladb-client-ca",
    "scylladb-user-admin",
    "scylladb-alternator-serving-certs",
];

/// Flags that only a joining node acts on. The second is the bootstrap barrier's way of saying that there are seeds.
const BOOTSTRAP_FLAGS: [&str; 2] = ["--external-seeds=", "--single-report-allow-non-reporting-host-ids="];

/// The ConfigMap `<cluster>-managed-config`, of which pods carry only a hash.
#[derive(Clone, Debug)]
pub struct ManagedConfig {
    hash: String,
    alternator: Value,
    ipv6: bool,
}

impl ManagedConfig {
    pub fn of(config_map: &Value) -> Self {
        let digest = Sha512::digest(json::encode_as_go(&config_map["data"]));
        let text = config_map["data"]["scylladb-managed-config.yaml"].text();
        let wanted = ["alternator_write_isolation", "alternator_enforce_authorization", "alternator_port"];
        let settings = text.lines().filter_map(|line| line.split_once(": ")).filter(|(key, _)| wanted.contains(key));
        Self {
            hash: base64::engine::general_purpose::STANDARD.encode(digest),
            alternator: tidy(&settings.collect()),
            ipv6: text.contains(r#"listen_address: "::""#),
        }
    }

    pub fn agrees_with(&self, predicted: &Template) -> bool {
        self.alternator == *predicted.get(Input::Alternator) && self.ipv6 == (predicted.get(Input::IpFamily) == "IPv6")
    }
}

/// The image of the operator that wrote this pod template.
pub fn operator_image(raw: &Value) -> Option<&str> {
    raw["spec"]["initContainers"].named("sidecar-injection")["image"].as_str()
}

/// The kind of address that a pod's node gives to `nodes` or to `clients`.
pub fn broadcast_type<'a>(pod: &'a Value, audience: &str) -> Option<&'a str> {
    let flag = format!("--{audience}-broadcast-address-type=");
    words(&pod["spec"]["containers"].named(SCYLLA)["command"]).find_map(|word| word.strip_prefix(&flag))
}

/// Reads `raw`, taking from `predicted` only what a template does not show. None if the operator did not write it.
pub fn read(
    raw: &Value,
    predicted: &Template,
    config: Option<&ManagedConfig>,
    operator: &Operator,
) -> Option<Template> {
    let sidecar_image = operator_image(raw)?;
    let pod = &raw["spec"];
    let (scylla, agent) = (pod["containers"].named(SCYLLA), pod["containers"].named(AGENT));
    let command = scylla["command"].items();
    let flag = |name: &str| words(&scylla["command"]).find_map(|word| word.strip_prefix(name));
    let stop_delay =
        words(&scylla["lifecycle"]["preStop"]["exec"]["command"]).skip_while(|word| *word != "sleep").nth(1);
    let sysctls = pod["initContainers"].named("sysctl-buddy")["command"][2].text().strip_prefix("sysctl -w ");

    let mut template = predicted.clone();
    template.metadata = Metadata::of(raw);
    let config_hash = template.metadata.annotations.remove(labels::INPUTS_HASH);
    template.set(Input::Image, scylla["image"].clone());
    template.set(Input::AgentImage, agent["image"].clone());
    template.set(Input::Seeds, json!(flag(BOOTSTRAP_FLAGS[0])));
    template.set(Input::Arguments, command.iter().skip_while(|word| *word != "--").skip(1).cloned().collect());
    template.set(Input::IpFamily, json!(flag("--ip-family=")));
    template.set(Input::Resources, tidy(&scylla["resources"]));
    template.set(Input::AgentResources, tidy(&agent["resources"]));
    template.set(Input::Affinity, tidy(&pod["affinity"]));
    template.set(Input::Tolerations, tidy(&pod["tolerations"]));
    template.set(
        Input::Volumes,
        tidy_volumes(pod["volumes"].items().iter().filter(|volume| !is_own(volume)).cloned().collect()),
    );
    template.set(Input::Mounts, users_mounts(scylla, predicted.get(Input::Mounts)));
    template.set(Input::AgentMounts, users_mounts(agent, predicted.get(Input::AgentMounts)));
    template.set(Input::ConfigMap, pod["volumes"].named(CONFIG_VOLUME)["configMap"]["name"].clone());
    template.set(Input::AgentSecret, pod["volumes"].named(AGENT_CONFIG_VOLUME)["secret"]["secretName"].clone());
    template.set(Input::HostNetwork, pod["hostNetwork"].clone());
    template.set(Input::DnsPolicy, pod["dnsPolicy"].clone());
    template.set(Input::Sysctls, json!(sysctls));
    template.set(Input::PullSecrets, tidy(&pod["imagePullSecrets"]));
    template.set(Input::ReadinessGates, tidy(&pod["readinessGates"]));
    if operator.image.is_some() {
        template.set(Input::OperatorImage, json!(sidecar_image));
    }
    if operator.release.does(Behaviour::SleepsBeforeStop) {
        template.set(Input::StopDelay, json!(stop_delay.and_then(|seconds| seconds.parse::<i32>().ok())));
    }
    match config {
        _ if !operator.release.does(Behaviour::ManagesConfig) => {
            template.set(Input::Alternator, scylla["ports"].named("alternator")["containerPort"].clone());
        }
        Some(config) if config_hash.as_ref() == Some(&config.hash) => {
            template.set(Input::Alternator, config.alternator.clone())
        }
        Some(_) => template.set(Input::Alternator, json!("the settings of another managed config")),
        None => {}
    }
    Some(template)
}

/// All of a template that a running node depends on, apart from labels and annotations that users set.
///
/// Two revisions with the same essence differ only in metadata and bootstrap-only flags.
pub fn essence(raw: &Value) -> Value {
    let mut pod = raw["spec"].clone();
    for list in ["containers", "initContainers"] {
        for command in pod
            .get_mut(list)
            .and_then(Value::as_array_mut)
            .into_iter()
            .flatten()
            .filter_map(|container| container.get_mut("command"))
        {
            let matters = |word: &&str| *word != "\\" && !BOOTSTRAP_FLAGS.iter().any(|flag| word.starts_with(flag));
            *command = words(command).filter(matters).collect();
        }
    }
    json!({"spec": pod, "managedConfig": raw.annotation(labels::INPUTS_HASH)})
}

/// The lines that differ between two essences, each with its `-` or `+`.
pub fn essence_differences(old: &Value, new: &Value) -> Vec<String> {
    let [old, new] = [old, new].map(|essence| serde_yaml::to_string(essence).unwrap_or_default());
    let diff = similar::TextDiff::from_lines(&old, &new);
    let changed = diff.iter_all_changes().filter(|change| change.tag() != similar::ChangeTag::Equal);
    changed.map(|change| format!("{}{}", change.tag(), change.value().trim())).collect()
}

/// The inputs that [`with_cure`] can write, which are those that can keep a pod from starting.
pub const CURES: [Input; 15] = [
    Input::Seeds,
    Input::Volumes,
    Input::Mounts,
    Input::AgentMounts,
    Input::AgentSecret,
    Input::Image,
    Input::AgentImage,
    Input::Arguments,
    Input::Resources,
    Input::AgentResources,
    Input::Affinity,
    Input::Tolerations,
    Input::ConfigMap,
    Input::PullSecrets,
    Input::ReadinessGates,
];

/// `raw` with the [`CURES`] of `wanted`, for when a broken pod keeps the operator from writing them.
pub fn with_cure(raw: &Value, wanted: &Template) -> Value {
    fn put(parent: &mut Value, key: &str, value: &Value) {
        crate::object::path::Path::default().key(key).set(parent, value.clone());
    }
    fn named_mut<'a>(pod: &'a mut Value, list: &str, name: &str) -> Option<&'a mut Value> {
        pod.get_mut(list)?.as_array_mut()?.iter_mut().find(|item| item["name"] == name)
    }
    fn replace_users(parent: &mut Value, list: &str, wanted: &Value) {
        let own = parent[list].items().iter().filter(|item| is_own(item) && !wanted.items().contains(&tidy(item)));
        let items = own.chain(wanted.items()).cloned().collect();
        put(parent, list, &items);
    }
    let mut pod = raw["spec"].clone();
    replace_users(&mut pod, "volumes", wanted.get(Input::Volumes));
    if let Some(source) =
        named_mut(&mut pod, "volumes", AGENT_CONFIG_VOLUME).and_then(|volume| volume.get_mut("secret"))
    {
        put(source, "secretName", wanted.get(Input::AgentSecret));
    }
    let affinity = Some(wanted.get(Input::Affinity).clone()).filter(Value::is_object);
    put(&mut pod, "affinity", &affinity.unwrap_or(json!({})));
    put(&mut pod, "tolerations", wanted.get(Input::Tolerations));
    put(&mut pod, "imagePullSecrets", wanted.get(Input::PullSecrets));
    put(&mut pod, "readinessGates", wanted.get(Input::ReadinessGates));
    if let Some(source) = named_mut(&mut pod, "volumes", CONFIG_VOLUME).and_then(|volume| volume.get_mut("configMap")) {
        put(source, "name", wanted.get(Input::ConfigMap));
    }
    if let Some(agent) = named_mut(&mut pod, "containers", AGENT) {
        put(agent, "image", wanted.get(Input::AgentImage));
        put(agent, "resources", wanted.get(Input::AgentResources));
        replace_users(agent, "volumeMounts", wanted.get(Input::AgentMounts));
    }
    if let Some(scylla) = named_mut(&mut pod, "containers", SCYLLA) {
        put(scylla, "image", wanted.get(Input::Image));
        put(scylla, "resources", wanted.get(Input::Resources));
        replace_users(scylla, "volumeMounts", wanted.get(Input::Mounts));
        let reseeded = with_seeds(&scylla["command"], wanted.get(Input::Seeds).text());
        put(scylla, "command", &reseeded);
        let command = scylla["command"].items();
        if let Some(separator) = command.iter().position(|word| word == "--") {
            let command = [&command[..=separator], wanted.get(Input::Arguments).items()].concat();
            put(scylla, "command", &command.into());
        }
    }
    let mut metadata = Metadata::of(raw);
    metadata.annotations.remove(labels::NUDGE);
    metadata.labels.insert(labels::VERSION.into(), wanted.label(labels::VERSION).into());
    json!({"metadata": metadata, "spec": pod})
}

/// Replaces or removes the seeds. A node that has none is not kept from starting by that, so none are added.
fn with_seeds(command: &Value, seeds: &str) -> Value {
    let Some(old) = words(command).find(|word| word.starts_with(BOOTSTRAP_FLAGS[0])) else { return command.clone() };
    let new = if seeds.is_empty() { String::new() } else { format!("{}{seeds}", BOOTSTRAP_FLAGS[0]) };
    let parts = command.items().iter().map(Lenient::text).filter(|part| *part != old || !new.is_empty());
    parts.map(|part| part.replace(old, &new)).collect()
}

fn words(command: &Value) -> impl Iterator<Item = &str> {
    command.items().iter().flat_map(|part| part.text().split_whitespace())
}

fn is_own(volume_or_mount: &Value) -> bool {
    OWN_VOLUMES.contains(&volume_or_mount["name"].text())
}

/// Users may mount the operator's volumes a second time; those mounts are told by their being predicted.
fn users_mounts(container: &Value, predicted: &Value) -> Value {
    let mounts = container["volumeMounts"].items().iter().map(tidy);
    mounts.filter(|mount| !is_own(mount) || predicted.items().contains(mount)).collect()
}
