//! The options that turn on a feature of the whole cluster.
//!
//! Once every node has supported a feature, each stores that it is enabled, and refuses to start without it.

use crate::scylladb::version::Version;

pub const EXPERIMENTAL: &str = "experimental_features";

const EVER: Version = Version::new(u64::MAX, 0, 0);
const ALWAYS: Version = Version::new(0, 0, 0);

const fn minor(major: u64, minor: u64) -> Version {
    Version::new(major, minor, 0)
}

/// The names that `experimental_features` takes, from a release and up to another.
const NAMES: [(&str, Version, Version); 13] = [
    ("lwt", ALWAYS, EVER),
    ("cdc", ALWAYS, EVER),
    ("udf", ALWAYS, EVER),
    ("alternator-streams", ALWAYS, EVER),
    ("alternator-ttl", ALWAYS, EVER),
    ("broadcast-tables", ALWAYS, EVER),
    ("keyspace-storage-options", ALWAYS, EVER),
    ("raft", ALWAYS, minor(5, 4)),
    ("consistent-topology-changes", minor(5, 4), EVER),
    ("tablets", minor(5, 4), EVER),
    ("views-with-tablets", minor(2025, 1), EVER),
    ("strongly-consistent-tables", minor(2026, 1), EVER),
    ("logstor", minor(2026, 2), EVER),
];

/// Those that turn on a feature, each with the release from which that is on by itself.
const LASTING: [(&str, Version); 6] = [
    ("alternator-streams", minor(2026, 2)),
    ("keyspace-storage-options", minor(2026, 3)),
    ("tablets", minor(6, 0)),
    ("views-with-tablets", minor(2025, 4)),
    ("strongly-consistent-tables", EVER),
    ("logstor", EVER),
];

/// A boolean option that turns on a feature.
pub struct FeatureSwitch {
    pub option: &'static str,
    /// The value with which the feature is on.
    pub on: bool,
    /// What the image has.
    pub default: bool,
    /// From here on the feature no longer depends on it.
    pub until: Version,
}

pub const SWITCHES: [FeatureSwitch; 7] = [
    FeatureSwitch { option: "enable_user_defined_functions", on: true, default: false, until: EVER },
    FeatureSwitch { option: "consistent_cluster_management", on: true, default: true, until: EVER },
    FeatureSwitch { option: "enable_tablets", on: true, default: true, until: minor(2025, 1) },
    FeatureSwitch { option: "force_gossip_topology_changes", on: false, default: false, until: EVER },
    FeatureSwitch { option: "uuid_sstable_identifiers_enabled", on: true, default: true, until: EVER },
    FeatureSwitch { option: "table_digest_insensitive_to_expiry", on: true, default: true, until: EVER },
    FeatureSwitch { option: "commitlog_use_fragmented_entries", on: true, default: true, until: EVER },
];

pub fn is_a_name(name: &str, version: Version) -> bool {
    NAMES.iter().any(|&(known, from, until)| known == name && (from..until).contains(&version))
}

/// The experimental features that a node of this release cannot start without, once the cluster has had them.
pub fn lasting(version: Version) -> impl Iterator<Item = &'static str> {
    LASTING.into_iter().filter(move |(_, until)| version.open_source_equivalent() < *until).map(|(name, _)| name)
}

/// What `experimental: true` stood for, of those.
pub const OF_THE_OLD_SWITCH: [&str; 2] = ["alternator-streams", "udf"];
