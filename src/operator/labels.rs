//! The keys that the operator sets and reads, and the selectors that it builds from them.

use super::cluster::ScyllaCluster;
use super::release::{Behaviour, Release};
pub use crate::k8s::labels::{CLUSTER, JOB_NAME, REVISION};
use crate::k8s::selector::Selector;
use crate::util::json::Strings;

/// What the operator's own keys start with, after an optional `internal.`.
pub const DOMAIN: &str = "scylla-operator.scylladb.com/";
pub const DATACENTER: &str = "scylla/datacenter";
pub const RACK: &str = "scylla/rack";
pub const RACK_ORDINAL: &str = "scylla/rack-ordinal";
pub const VERSION: &str = "scylla/scylla-version";
pub const POD_TYPE: &str = "scylla-operator.scylladb.com/pod-type";
pub const JOB_TYPE: &str = "scylla-operator.scylladb.com/node-job-type";
pub const DECOMMISSIONED: &str = "scylla/decommissioned";
pub const REPLACE: &str = "scylla/replace";
pub const REPLACING_HOST_ID: &str = "internal.scylla-operator.scylladb.com/replacing-node-hostid";
pub const MAINTENANCE: &str = "scylla/node-maintenance";

pub const MANAGED_HASH: &str = "scylla-operator.scylladb.com/managed-hash";
pub const INPUTS_HASH: &str = "scylla-operator.scylladb.com/inputs-hash";
pub const FORCE_REDEPLOYMENT: &str = "scylla-operator.scylladb.com/force-redeployment-reason";
pub const HOST_ID: &str = "internal.scylla-operator.scylladb.com/host-id";

/// Ours, on a StatefulSet: who holds the rack, and since when.
pub const HOLD: &str = "kubectl-scylla/hold";
/// Ours, on a claim whose replace was taken back: fences off a deletion that is still on its way.
pub const SPARED: &str = "kubectl-scylla/spared";
/// Ours, on a pod template: makes a held rack count as done, so that the operator writes its next template.
pub const NUDGE: &str = "kubectl-scylla/nudge";

fn strings<const N: usize>(pairs: [(&str, &str); N]) -> Strings {
    pairs.into_iter().map(|(key, value)| (key.to_owned(), value.to_owned())).collect()
}

/// The labels of everything that belongs to a cluster.
pub fn base(cluster: &ScyllaCluster) -> Strings {
    strings([
        ("app", "scylla"),
        ("app.kubernetes.io/name", "scylla"),
        ("app.kubernetes.io/managed-by", "scylla-operator"),
        (CLUSTER, &cluster.id.name),
    ])
}

/// The labels that the operator sets on a rack's pods, over any that they inherit.
pub fn of_node(cluster: &ScyllaCluster, rack: &str, position: usize, release: Release) -> Strings {
    let spec = &cluster.spec;
    let tag = spec.version.split('@').next().unwrap_or_default();
    let version = if release.does(Behaviour::UsesDatacenter) { tag } else { &spec.version };
    let mut labels = base(cluster);
    labels.extend(strings([
        (DATACENTER, &spec.datacenter.name),
        (RACK, rack),
        (RACK_ORDINAL, &position.to_string()),
        (VERSION, version),
    ]));
    if release.does(Behaviour::LabelsPodType) {
        labels.extend(strings([(POD_TYPE, "scylladb-node")]));
    }
    labels
}

pub fn of_cleanup_pod(cluster: &ScyllaCluster, release: Release) -> Strings {
    let mut labels =
        if release.does(Behaviour::InheritsMetadata) { cluster.metadata.labels.clone() } else { Strings::new() };
    labels.extend(strings([(CLUSTER, &cluster.id.name), (JOB_TYPE, "Cleanup"), (JOB_NAME, "cleanup")]));
    if release.does(Behaviour::LabelsCleanupPods) {
        labels.extend(base(cluster));
    }
    if release.does(Behaviour::LabelsPodType) {
        labels.extend(strings([(POD_TYPE, "cleanup-job")]));
    }
    labels
}

pub fn budget_selector(cluster: &ScyllaCluster, release: Release) -> Selector {
    let selector = Selector::of_labels(&base(cluster));
    if release.does(Behaviour::BudgetExcludesJobs) { selector.without(JOB_NAME) } else { selector }
}

pub fn client_service_selector(cluster: &ScyllaCluster, release: Release) -> Selector {
    let mut labels = base(cluster);
    if release.does(Behaviour::ServiceSelectsPodType) {
        labels.extend(strings([(POD_TYPE, "scylladb-node")]));
    }
    Selector::of_labels(&labels)
}
