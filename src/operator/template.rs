//! The projection: what a release puts in a rack's pod template. Pods restart exactly when this changes.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::sync::Arc;

use serde_json::{Value, json};

use super::cluster::ScyllaCluster;
use super::pod_inputs::{Input, Projection, WrittenSpec};
use super::release::{Behaviour, Release};
use super::spec::RackSpec;
use super::{Operator, handoff, labels};
use crate::k8s::meta::Metadata;
use crate::util::json::{self, Lenient, Strings};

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

    /// What [`crate::operator::observed::with_cure`] makes of this template.
    pub fn cured(&self, wanted: &Self) -> Self {
        let mut cured = self.clone();
        Input::curable().for_each(|input| cured.set(input, wanted.get(input).clone()));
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
            Self::Input(input) => f.write_str(input.row().name),
            Self::Label(key) => write!(f, "label {key}"),
            Self::Annotation(key) => write!(f, "annotation {key}"),
        }
    }
}

/// A cluster's pod templates, in the order of its racks. `inheritable` comes from [`handoff::inheritable`].
pub fn project(cluster: &ScyllaCluster, inheritable: &Metadata, operator: &Operator) -> Vec<Arc<Template>> {
    project_racks(cluster, inheritable, operator, |_| true)
}

/// The same for some racks.
pub fn project_racks(
    cluster: &ScyllaCluster,
    inheritable: &Metadata,
    operator: &Operator,
    is_wanted: impl Fn(&str) -> bool,
) -> Vec<Arc<Template>> {
    let metadata = pod_metadata(cluster, inheritable, operator.release);
    let carried = if operator.release.does(Behaviour::UsesDatacenter) {
        &inheritable.annotations
    } else {
        &handoff::carried(cluster)
    };
    let spec = WrittenSpec { cluster, operator, carried };
    let mut shared = Template { metadata, inputs: BTreeMap::new() };
    for &input in Input::ALL {
        if let Projection::Cluster(project) = input.row().project {
            shared.set(input, project(&spec));
        }
    }
    let for_rack = |(position, rack): (usize, &RackSpec)| {
        let mut template = shared.clone();
        template.metadata.labels.extend(labels::of_node(cluster, &rack.name, position, operator.release));
        for &input in Input::ALL {
            if let Projection::Rack(project) = input.row().project {
                template.set(input, project(&spec, rack));
            }
        }
        Arc::new(template)
    };
    cluster.racks().iter().enumerate().filter(|(_, rack)| is_wanted(&rack.name)).map(for_rack).collect()
}

fn pod_metadata(cluster: &ScyllaCluster, inheritable: &Metadata, release: Release) -> Metadata {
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
