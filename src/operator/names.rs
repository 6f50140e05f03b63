//! The names of the objects that belong to a cluster.

use crate::k8s::meta::Id;

pub fn managed_config_name(id: &Id) -> String {
    format!("{}-managed-config", id.name)
}

pub fn upgrade_context_name(id: &Id) -> String {
    format!("{}-upgrade-context", id.name)
}

/// The ConfigMap in which an unfinished `apply --safe` keeps its journal.
pub fn journal_name(id: &Id) -> String {
    format!("{}-kubectl-scylla", id.name)
}

/// The journal's key in that ConfigMap.
pub const JOURNAL_KEY: &str = "journal.json";

/// The ConfigMap, and the Secret, that an apply of a Helm command keeps until Helm has run.
pub fn helm_record_name(id: &Id) -> String {
    format!("{}-helm", journal_name(id))
}

pub fn claim_name(pod: &str) -> String {
    format!("data-{pod}")
}

pub const CLUSTER_DEFINITION: &str = "scyllaclusters.scylla.scylladb.com";
