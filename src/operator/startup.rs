//! What a node is told as it starts, by its flags and its rack's ConfigMap together.
//!
//! Nothing of a ConfigMap's contents goes into a finding.

use serde_json::Value;

use super::cluster::ScyllaCluster;
use super::release::Release;
use super::spec::{RackSpec, Spec};
use crate::scylladb::arbiters;
use crate::scylladb::args::{self, Parsed};
use crate::scylladb::config::{self, ScyllaYaml};
use crate::scylladb::version::Version;

pub struct Startup<'a> {
    pub cluster: &'a ScyllaCluster,
    pub rack: &'a RackSpec,
    flags: Parsed,
    pub config_map: Option<&'a Value>,
    settings: Value,
}

/// The names that a node stores at its first start. None stands for what the operator gives it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct StoredNames {
    pub cluster: Option<String>,
    pub snitch: Option<String>,
    pub datacenter: Option<String>,
    pub rack: Option<String>,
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
        Self { cluster, rack, flags: flags_in_force(&cluster.spec, release), config_map, settings }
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

    pub fn names(&self) -> StoredNames {
        let place = |flag, own: &str| {
            // Earlier images have no such flags.
            if !self.has_at_least(Version::new(2025, 4, 0)) {
                return None;
            }
            self.flags.value(flag).filter(|named| *named != own).map(str::to_owned)
        };
        let suffix = self.config_map.and_then(config::datacenter_suffix).map(str::to_owned);
        StoredNames {
            cluster: self.option("cluster-name").filter(|name| *name != self.cluster.id.name),
            snitch: self.option("endpoint-snitch").filter(|name| !name.ends_with("GossipingPropertyFileSnitch")),
            datacenter: place("dc", &self.cluster.spec.datacenter.name).or(suffix),
            rack: place("rack", &self.rack.name),
        }
    }

    /// Whether it is told to own no tokens, which an old release ignores.
    pub fn declines_tokens(&self) -> bool {
        arbiters::declines_tokens(self.option(arbiters::JOIN_RING).as_deref())
    }

    pub fn is_arbiter(&self) -> bool {
        self.declines_tokens() && self.has_at_least(arbiters::FIRST_WITH_ARBITERS)
    }

    pub fn wants_valid_racks(&self) -> bool {
        let is_on = matches!(self.option("rf-rack-valid-keyspaces").as_deref(), Some("true" | "1"));
        is_on && self.has_at_least(Version::new(2025, 1, 0))
    }
}

/// The flags that reach ScyllaDB.
pub fn flags_in_force(spec: &Spec, release: Release) -> Parsed {
    let mut parsed = args::parse(&spec.scylla_args);
    parsed.flags.retain(|flag, _| !release.ignores_flag(flag, spec));
    parsed
}

pub fn populated(cluster: &ScyllaCluster) -> impl Iterator<Item = &RackSpec> {
    cluster.racks().iter().filter(|rack| rack.size() > 0)
}
