//! Reads a live pod template back into the shape of a projection, so that the two can be compared.

use base64::Engine;
use serde_json::{Value, json};
use sha2::{Digest, Sha512};

use super::pod_inputs::{Input, LiveTemplate};
use super::template::Template;
use super::tidy::tidy;
use super::{Operator, labels};
use crate::k8s::meta::Metadata;
use crate::k8s::views::Pod;
use crate::util::json::{self, Lenient};

pub(super) const SCYLLA: &str = "scylla";
pub(super) const AGENT: &str = "scylla-manager-agent";
pub(super) const CONFIG_VOLUME: &str = "scylla-config-volume";
pub(super) const AGENT_CONFIG_VOLUME: &str = "scylla-agent-config-volume";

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
pub(super) const BOOTSTRAP_FLAGS: [&str; 2] = ["--external-seeds=", "--single-report-allow-non-reporting-host-ids="];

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

    /// Alternator's settings, if this is the config that a template with this hash was made with.
    pub fn alternator_for(&self, hash: Option<&str>) -> Option<&Value> {
        (hash == Some(&self.hash)).then_some(&self.alternator)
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
pub fn broadcast_type<'a>(pod: Pod<'a>, audience: &str) -> Option<&'a str> {
    let flag = format!("--{audience}-broadcast-address-type=");
    words(pod.command_of(SCYLLA)).find_map(|word| word.strip_prefix(&flag))
}

/// Reads `raw`, taking from `predicted` only what a template does not show. None if the operator did not write it.
pub fn read(
    raw: &Value,
    predicted: &Template,
    config: Option<&ManagedConfig>,
    operator: &Operator,
) -> Option<Template> {
    operator_image(raw)?;
    let live = LiveTemplate { raw, predicted, config, operator };
    let mut template = predicted.clone();
    template.metadata = Metadata::of(raw);
    template.metadata.annotations.remove(labels::INPUTS_HASH);
    for &input in Input::ALL {
        if let Some(value) = (input.row().read)(&live) {
            template.set(input, value);
        }
    }
    Some(template)
}

/// `raw` with every curable input as `wanted` has it, for when a broken pod keeps the operator from writing them.
pub fn with_cure(raw: &Value, wanted: &Template) -> Value {
    let mut pod = raw["spec"].clone();
    for &input in Input::ALL {
        if let Some(cure) = input.row().cure {
            cure.apply(&mut pod, wanted.get(input));
        }
    }
    let mut metadata = Metadata::of(raw);
    metadata.annotations.remove(labels::NUDGE);
    metadata.labels.insert(labels::VERSION.into(), wanted.label(labels::VERSION).into());
    json!({"metadata": metadata, "spec": pod})
}

/// All of a template that a running node depends on, apart from labels and annotations that users set.
///
/// Two revisions with the same runtime spec differ only in metadata and bootstrap-only flags.
pub fn runtime_spec(raw: &Value) -> Value {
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

/// The lines that differ between two runtime specs, each with its `-` or `+`.
pub fn runtime_spec_differences(old: &Value, new: &Value) -> Vec<String> {
    let [old, new] = [old, new].map(|runtime_spec| serde_yaml::to_string(runtime_spec).unwrap_or_default());
    let diff = similar::TextDiff::from_lines(&old, &new);
    let changed = diff.iter_all_changes().filter(|change| change.tag() != similar::ChangeTag::Equal);
    changed.map(|change| format!("{}{}", change.tag(), change.value().trim())).collect()
}

pub(super) fn words(command: &Value) -> impl Iterator<Item = &str> {
    command.items().iter().flat_map(|part| part.text().split_whitespace())
}
