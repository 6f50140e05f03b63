//! `enableParallelNodeOperations`, which is the `podManagementPolicy` of the racks' StatefulSets.

use super::cluster::ScyllaCluster;
use super::dead_ends::strict_version;
use super::release::{Behaviour, Release};

pub const FIELD: &str = "spec.enableParallelNodeOperations";

/// Whether the webhook allows it with this tag of ScyllaDB.
pub fn is_possible_with(tag: &str) -> bool {
    strict_version(tag).is_some_and(|version| version >= semver::Version::new(2026, 2, 0))
}

/// Whether the webhook turns it on as this cluster is created. On a cluster that exists, unset means off.
pub fn is_on_by_default(cluster: &ScyllaCluster, release: Release) -> bool {
    release.does(Behaviour::OperatesInParallel)
        && cluster.spec.enable_parallel_node_operations.is_none()
        && is_possible_with(&cluster.spec.version)
}
