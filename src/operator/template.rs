//! The projection: what a release puts in a rack's pod template. Pods restart exactly when this changes.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::sync::Arc;

use serde_json::{Value, json};

use super::release::{Behaviour, Release};
use super::tidy::{tidy, tidy_volumes};
use super::{Operator, handoff, labels, schema};
use crate::json::{self, Lenient, Strings};
use crate::object::spec::Rack;
use crate::object::{Cluster, Metadata};

/// One thing that a pod's spec is made from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Input {
    Image,
    AgentImage,
    OperatorImage,
    Seeds,
    Arguments,
    Resources,
    AgentResources,
    Affinity,
    Tolerations,
    Volumes,
    Mounts,
    AgentMounts,
    ConfigMap,
    AgentSecret,
    HostNetwork,
    DnsPolicy,
    IpFamily,
    Sysctls,
    PullSecrets,
    ReadinessGates,
    StopDelay,
    Alternator,
    /// Fields that the cluster serves and we have no rule for.
    Unruled,
    /// The names of other fields of the pod that someone has set on the StatefulSet.
    HandEdits,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Template {
    pub metadata: Metadata,
    inputs: BTreeMap<Input, Value>,
}

/// One way in which two templates differ.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Difference {
    Input(Input),
    Label(String),
    Annotation(String),
}

impl Template {
    pub fn get(&self, input: Input) -> &Value {
        self.inputs.get(&input).unwrap_or(&Value::Null)
    }

    pub(super) fn set(&mut self, input: Input, value: Value) {
        if json::is_blank(&value) {
            self.inputs.remove(&input);
        } else {
            self.inputs.insert(input, value);
        }
    }

    pub fn label(&self, key: &str) -> &str {
        self.metadata.labels.get(key).map_or("", String::as_str)
    }

    /// The ConfigMaps that the user's volumes cannot do without.
    pub fn mounted_config_maps(&self) -> impl Iterator<Item = &str> {
        let is_mounted = |volume: &&Value| {
            [Input::Mounts, Input::AgentMounts]
                .iter()
                .any(|&mounts| !self.get(mounts).named(volume["name"].text()).is_null())
        };
        let sources = self.get(Input::Volumes).items().iter().filter(is_mounted).map(|volume| &volume["configMap"]);
        sources.filter(|source| source["optional"] != true).filter_map(|source| source["name"].as_str())
    }

    pub fn differences(&self, other: &Self) -> Vec<Difference> {
        fn keys<'a, K: Ord, V: PartialEq>(a: &'a BTreeMap<K, V>, b: &'a BTreeMap<K, V>) -> BTreeSet<&'a K> {
            if a == b {
                return BTreeSet::new();
            }
            let changed = a.iter().filter(|(key, value)| b.get(key) != Some(value)).map(|(key, _)| key);
            changed.chain(b.keys().filter(|key| !a.contains_key(key))).collect()
        }
        let inputs = keys(&self.inputs, &other.inputs).into_iter().copied().map(Difference::Input);
        let labels = keys(&self.metadata.labels, &other.metadata.labels).into_iter().cloned().map(Difference::Label);
        let annotations = keys(&self.metadata.annotations, &other.metadata.annotations).into_iter().cloned();
        inputs.chain(labels).chain(annotations.map(Difference::Annotation)).collect()
    }

    /// The prediction for [`super::observed::with_cure`].
    pub fn cured(&self, wanted: &Self) -> Self {
        let mut cured = self.clone();
        super::observed::CURES.into_iter().for_each(|input| cured.set(input, wanted.get(input).clone()));
        cured.metadata.labels.insert(labels::VERSION.into(), wanted.label(labels::VERSION).into());
        cured
    }

    /// This template's side of a difference.
    pub fn value_of(&self, difference: &Difference) -> Value {
        match difference {
            Difference::Input(input) => self.get(*input).clone(),
            Difference::Label(key) => json!(self.metadata.labels.get(key)),
            Difference::Annotation(key) => json!(self.metadata.annotations.get(key)),
        }
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Input(input) => {
                let spaced =
                    |c: char| [c.is_uppercase().then_some(' '), Some(c.to_ascii_lowercase())].into_iter().flatten();
                f.write_str(format!("{input:?}").chars().flat_map(spaced).collect::<String>().trim_start())
            }
            Self::Label(key) => write!(f, "label {key}"),
            Self::Annotation(key) => write!(f, "annotation {key}"),
        }
    }
}

/// A cluster's pod templates, in the order of its racks. `inheritable` comes from [`handoff::inheritable`].
pub fn project(cluster: &Cluster, inheritable: &Metadata, operator: &Operator) -> Vec<Arc<Template>> {
    let shared = shared_by_all_racks(cluster, inheritable, operator);
    let for_rack = |(position, rack): (usize, &Rack)| {
        let mut template = shared.clone();
        template.metadata.labels.extend(labels::of_node(cluster, &rack.name, position, operator.release));
        template.set(Input::Resources, tidy(&rack.resources));
        template.set(Input::AgentResources, tidy(&rack.agent_resources));
        let mut affinity = rack.placement.clone();
        template.set(Input::Tolerations, tidy(&json::remove(&mut affinity, "tolerations").unwrap_or_default()));
        template.set(Input::Affinity, tidy(&affinity));
        template.set(Input::Volumes, tidy_volumes(volumes(rack, operator.release)));
        template.set(Input::Mounts, tidy(&json!(rack.volume_mounts)));
        template.set(Input::AgentMounts, tidy(&json!(rack.agent_volume_mounts)));
        template.set(Input::ConfigMap, json!(rack.config_map()));
        template.set(Input::AgentSecret, json!(rack.agent_secret()));
        Arc::new(template)
    };
    cluster.racks().iter().enumerate().map(for_rack).collect()
}

fn shared_by_all_racks(cluster: &Cluster, inheritable: &Metadata, operator: &Operator) -> Template {
    let (spec, release) = (&cluster.spec, operator.release);
    let carried =
        if release.does(Behaviour::UsesDatacenter) { &inheritable.annotations } else { &handoff::carried(cluster) };
    let sysctls = carried.get(handoff::SYSCTLS).and_then(|list| serde_json::from_str::<Vec<String>>(list).ok());
    let dns_policy = Some(spec.network.dns_policy.as_str()).filter(|policy| !policy.is_empty());

    let mut template = Template { metadata: pod_metadata(cluster, inheritable, release), inputs: BTreeMap::new() };
    template.set(Input::Image, json!(spec.image()));
    template.set(Input::AgentImage, json!(spec.agent_image()));
    template.set(Input::OperatorImage, json!(operator.image));
    template.set(Input::Seeds, json!(spec.external_seeds.join(",")));
    template.set(Input::HostNetwork, json!(carried.contains_key(handoff::HOST_NETWORKING)));
    template.set(Input::DnsPolicy, json!(dns_policy.unwrap_or("ClusterFirstWithHostNet")));
    template.set(Input::Sysctls, json!(sysctls.unwrap_or_default().join(" ")));
    template.set(Input::PullSecrets, tidy(&spec.image_pull_secrets));
    template.set(Input::ReadinessGates, tidy(&spec.readiness_gates));
    template.set(Input::Alternator, alternator(cluster, carried, release));
    template.set(Input::Unruled, schema::unruled(&cluster.body()["spec"]).into());
    if !release.does(Behaviour::ReadsSpecAtStart) {
        let developer_mode = format!("--developer-mode={}", u8::from(spec.developer_mode));
        template.set(Input::Arguments, spec.scylla_args.split(' ').chain([developer_mode.as_str()]).collect());
    }
    if release.does(Behaviour::KnowsIpFamily) {
        template.set(Input::IpFamily, json!(spec.network.ip_family()));
    }
    if release.does(Behaviour::SleepsBeforeStop) {
        let default = if spec.node_service_type() == "LoadBalancer" { 60 } else { 15 };
        template.set(Input::StopDelay, json!(spec.min_termination_grace_period_seconds.unwrap_or(default)));
    }
    template
}

fn pod_metadata(cluster: &Cluster, inheritable: &Metadata, release: Release) -> Metadata {
    // An empty map does not survive the way to the ScyllaDBDatacenter, and then counts as unset.
    let choose = |own: &Option<Strings>, inherited: &Strings| {
        let own = own.as_ref().filter(|own| !own.is_empty() || !release.does(Behaviour::UsesDatacenter));
        own.unwrap_or(inherited).clone()
    };
    let own = &cluster.spec.pod_metadata;
    let mut annotations = choose(&own.annotations, &inheritable.annotations);
    annotations.insert("prometheus.io/scrape".into(), "true".into());
    annotations.insert("prometheus.io/port".into(), "9180".into());
    annotations.remove(labels::INPUTS_HASH);
    if !cluster.spec.force_redeployment_reason.is_empty() {
        annotations.insert(labels::FORCE_REDEPLOYMENT.into(), cluster.spec.force_redeployment_reason.clone());
    }
    Metadata { labels: choose(&own.labels, &inheritable.labels), annotations }
}

/// A volume that both containers mount is listed twice from 1.15, which makes the pod invalid.
fn volumes(rack: &Rack, release: Release) -> Vec<Value> {
    if !release.does(Behaviour::UsesDatacenter) {
        return rack.volumes.clone();
    }
    let mounted_by = |mounts: &[Value]| {
        let is_mounted = |volume: &&Value| mounts.iter().any(|mount| mount["name"].text() == volume["name"].text());
        rack.volumes.iter().filter(is_mounted).cloned().collect::<Vec<_>>()
    };
    [mounted_by(&rack.volume_mounts), mounted_by(&rack.agent_volume_mounts)].concat()
}

/// The port alone on 1.11; later, the Alternator lines of the managed scylla.yaml.
fn alternator(cluster: &Cluster, carried: &Strings, release: Release) -> Value {
    let Some(alternator) = &cluster.spec.alternator else { return Value::Null };
    if !release.does(Behaviour::ManagesConfig) {
        return json!(alternator.port.max(0));
    }
    let setting = |key| carried.get(key).map(String::as_str);
    let port = setting(handoff::ALTERNATOR_PORT);
    let open = setting(handoff::ALTERNATOR_NO_AUTH).map_or(port.is_some(), |disabled| disabled == "true");
    let isolation = if alternator.write_isolation.is_empty() { "always_use_lwt" } else { &alternator.write_isolation };
    let mut lines =
        json!({"alternator_write_isolation": isolation, "alternator_enforce_authorization": (!open).to_string()});
    if let Some(port) = port.or((setting(handoff::ALTERNATOR_HTTP) == Some("true")).then_some("8000")) {
        lines["alternator_port"] = json!(port);
    }
    lines
}
