//! What a node is told as it starts, by its flags and its rack's ConfigMap together.
//!
//! Nothing of a ConfigMap's contents goes into a finding.

use serde_json::Value;

use super::launch;
use crate::checks::Context;
use crate::k8s::kind::Kind;
use crate::operator::cluster::ScyllaCluster;
use crate::operator::release::Release;
use crate::operator::spec::RackSpec;
use crate::scylladb::args::Parsed;
use crate::scylladb::config::{self, ScyllaYaml};
use crate::scylladb::version::Version;

pub struct Startup<'a> {
    pub cluster: &'a ScyllaCluster,
    pub rack: &'a RackSpec,
    flags: Parsed,
    pub config_map: Option<&'a Value>,
    settings: Value,
}

impl<'a> Startup<'a> {
    pub fn new(
        cluster: &'a ScyllaCluster,
        rack: &'a RackSpec,
        release: Release,
        config_map: Option<&'a Value>,
    ) -> Self {
        let settings = match config_map.map(config::settings) {
            Some(ScyllaYaml::Read(settings)) => settings,
            _ => Value::Null,
        };
        Self { cluster, rack, flags: launch::in_force(&cluster.spec, release), config_map, settings }
    }

    /// A rack as it has run so far, or for a new one the first.
    pub fn former(context: &'a Context, rack: &RackSpec) -> Option<Self> {
        let cluster = &context.before().cluster;
        let rack = populated(cluster).find(|old| old.name == rack.name).or(populated(cluster).next())?;
        Some(Self::new(cluster, rack, context.former_release(), context.existing(Kind::ConfigMap, rack.config_map())))
    }

    pub fn coming(context: &'a Context, rack: &'a RackSpec) -> Self {
        let name = rack.config_map();
        let config_map = context.written(Kind::ConfigMap, name).or(context.existing(Kind::ConfigMap, name));
        Self::new(context.desired(), rack, context.release(), config_map)
    }

    pub fn option(&self, flag: &str) -> Option<String> {
        let of_file = || match &self.settings[flag.replace('-', "_")] {
            Value::Null => None,
            Value::String(text) => Some(text.clone()),
            other => Some(other.to_string()),
        };
        self.flags.value(flag).map(str::to_owned).or_else(of_file)
    }

    pub fn has_at_least(&self, first: Version) -> bool {
        Version::from_tag(&self.cluster.spec.version).is_some_and(|version| version.at_least(first))
    }

    /// What a node stores at its first start. None stands for what the operator gives it.
    pub fn identity(&self) -> [(&'static str, Option<String>); 4] {
        let place = |flag, own: &str| {
            // Earlier images have no such flags.
            if !self.has_at_least(Version::new(2025, 4, 0)) {
                return None;
            }
            self.flags.value(flag).filter(|named| *named != own).map(str::to_owned)
        };
        let suffix = self.config_map.and_then(config::datacenter_suffix).map(str::to_owned);
        [
            ("cluster name", self.option("cluster-name").filter(|name| *name != self.cluster.id.name)),
            ("snitch", self.option("endpoint-snitch").filter(|name| !name.ends_with("GossipingPropertyFileSnitch"))),
            ("datacenter", place("dc", &self.cluster.spec.datacenter.name).or(suffix)),
            ("rack", place("rack", &self.rack.name)),
        ]
    }

    pub fn wants_valid_racks(&self) -> bool {
        let is_on = matches!(self.option("rf-rack-valid-keyspaces").as_deref(), Some("true" | "1"));
        is_on && self.has_at_least(Version::new(2025, 1, 0))
    }
}

pub fn populated(cluster: &ScyllaCluster) -> impl Iterator<Item = &RackSpec> {
    cluster.racks().iter().filter(|rack| rack.size() > 0)
}
