//! What a node is told as it starts, by its flags and its rack's ConfigMap together.
//!
//! No value from a ConfigMap goes into a finding.

use std::path::Path;

use serde_json::Value;

use super::cluster::ScyllaCluster;
use super::release::Release;
use super::spec::{RackSpec, Spec};
use crate::scylladb::arbiters;
use crate::scylladb::args::{self, Parsed};
use crate::scylladb::config::{self, ScyllaYaml};
use crate::scylladb::keyspace::FIRST_WITH_RACK_LISTS;
use crate::scylladb::options::logins::{Authenticator, Authorizer};
use crate::scylladb::options::{self, features};
use crate::scylladb::version::Version;
use crate::util::json::Lenient;

/// Where a node's volume is mounted.
pub const DATA_VOLUME: &str = "/var/lib/scylla";

#[derive(Clone)]
pub struct Startup<'a> {
    pub cluster: &'a ScyllaCluster,
    pub rack: &'a RackSpec,
    flags: Parsed,
    pub config_map: Option<&'a Value>,
    /// None if there is a file that cannot be read.
    settings: Option<Value>,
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
            Some(ScyllaYaml::Read(settings)) => Some(settings),
            Some(_) => None,
            None => Some(Value::Null),
        };
        Self { cluster, rack, flags: flags_in_force(&cluster.spec, release), config_map, settings }
    }

    pub fn is_alike(&self, other: &Self) -> bool {
        self.cluster.spec.scylla_args == other.cluster.spec.scylla_args
            && config::mean_the_same(self.config_map, other.config_map)
    }

    /// The settings of the rack's scylla.yaml, as they are written.
    pub fn file(&self) -> &Value {
        self.settings.as_ref().unwrap_or(&Value::Null)
    }

    pub fn has_an_unread_file(&self) -> bool {
        self.settings.is_none()
    }

    pub fn setting_names(&self) -> impl Iterator<Item = &str> {
        self.file().as_object().into_iter().flatten().map(|(name, _)| name.as_str())
    }

    /// `name` is spelled as in the file.
    pub fn has_flag(&self, name: &str) -> bool {
        self.flags.flags.contains_key(&name.replace('_', "-"))
    }

    /// Whether the sidecar or the image passes a flag for it, which wins over the file.
    pub fn is_overridden_by_the_operator(&self, name: &str) -> bool {
        const PASSED: [&str; 10] = [
            "alternator_address",
            "broadcast_address",
            "broadcast_rpc_address",
            "developer_mode",
            "listen_address",
            "log_to_stdout",
            "log_to_syslog",
            "prometheus_address",
            "rpc_address",
            "seed_provider",
        ];
        PASSED.contains(&name)
    }

    /// What is written for an option, whether or not the release takes it.
    fn option(&self, flag: &str) -> Option<String> {
        let of_file = || self.file().get(flag.replace('-', "_")).filter(|value| !value.is_null()).map(options::text);
        self.flags.value(flag).map(str::to_owned).or_else(of_file)
    }

    /// The user's value that is in force. `name` is spelled as in the file.
    pub fn setting(&self, name: &str) -> Option<Value> {
        let value = match self.flags.value(&name.replace('_', "-")) {
            Some(value) => return Some(options::flag_value(name, value)),
            None => self.file().get(name).filter(|value| !value.is_null())?,
        };
        options::fault_in_file(name, value, self.version()).is_none().then(|| value.clone())
    }

    pub fn text(&self, name: &str) -> Option<String> {
        self.setting(name).as_ref().map(options::text)
    }

    pub fn switch(&self, name: &str) -> Option<bool> {
        options::truth(&self.text(name)?)
    }

    pub fn has_experimental(&self, feature: &str) -> bool {
        let is_listed = |list: Value| list.items().iter().any(|listed| listed == feature);
        self.setting(features::EXPERIMENTAL).is_some_and(is_listed)
            || (self.switch("experimental") == Some(true) && features::OF_THE_OLD_SWITCH.contains(&feature))
    }

    /// None for a class that the release does not have.
    pub fn authenticator(&self) -> Option<Authenticator> {
        let named = |name: String| Authenticator::named(&name, self.version());
        self.text("authenticator").map_or(Some(Authenticator::AllowAll), named)
    }

    pub fn authorizer(&self) -> Option<Authorizer> {
        self.text("authorizer").map_or(Some(Authorizer::AllowAll), |name| Authorizer::named(&name, self.version()))
    }

    /// The user's volume that a file is on.
    fn volume_at(&self, file: &Path) -> Option<&Value> {
        let mounts = self.rack.volume_mounts.iter().filter(|mount| file.starts_with(mount["mountPath"].text()));
        let mount = mounts.max_by_key(|mount| mount["mountPath"].text().len())?;
        self.rack.volumes.iter().find(|volume| volume["name"] == mount["name"]).or(Some(mount))
    }

    /// Whether a file is on any volume, the operator's included.
    pub fn mounts(&self, file: &Path) -> bool {
        let own = [DATA_VOLUME, "/mnt/scylla-config", "/var/run/secrets", "/var/run/configmaps"];
        self.volume_at(file).is_some() || own.iter().any(|mount| file.starts_with(mount))
    }

    /// Whether what is written in a directory outlives the pod.
    pub fn keeps(&self, directory: &Path) -> bool {
        match self.volume_at(directory) {
            Some(volume) => volume["emptyDir"].is_null() && volume["ephemeral"].is_null(),
            None => directory.starts_with(DATA_VOLUME),
        }
    }

    pub fn version(&self) -> Option<Version> {
        Version::from_tag(&self.cluster.spec.version)
    }

    pub fn has_at_least(&self, first: Version) -> bool {
        self.version().is_some_and(|version| version.at_least(first))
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
        self.switch("rf_rack_valid_keyspaces") == Some(true) && self.has_at_least(Version::new(2025, 1, 0))
    }

    pub fn enforces_rack_lists(&self) -> bool {
        self.switch("enforce_rack_list") == Some(true) && self.has_at_least(FIRST_WITH_RACK_LISTS)
    }

    /// Whether a keyspace that is created with a number gets a list of that many racks.
    pub fn makes_rack_lists(&self) -> bool {
        self.enforces_rack_lists() || (self.wants_valid_racks() && self.has_at_least(FIRST_WITH_RACK_LISTS))
    }

    /// Whether tablets move only between the nodes of one rack.
    pub fn keeps_tablets_in_their_rack(&self) -> bool {
        self.enforces_rack_lists() || (self.wants_valid_racks() && self.has_at_least(Version::new(2025, 3, 6)))
    }

    /// Whether ScyllaDB keeps its audit log in the keyspace `audit`, as the image has it do from 2026.1.
    pub fn audits_into_a_table(&self) -> bool {
        self.text("audit").map_or(self.has_at_least(Version::new(2026, 1, 0)), |sinks| sinks.contains("table"))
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
