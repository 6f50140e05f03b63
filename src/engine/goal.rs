//! What the engine is asked for.

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::k8s::meta::Metadata;
use crate::model::overrides::Override;
use crate::operator::cluster::ScyllaCluster;

#[derive(Clone, Debug)]
pub struct Goal {
    pub operation: Operation,
    /// The ScyllaCluster as it is to be at the end.
    pub cluster: Arc<ScyllaCluster>,
    pub allowed: BTreeSet<Override>,
}

impl Goal {
    /// Whether a pod may be restarted although the plan did not list it.
    pub fn allows_unplanned_restarts(&self) -> bool {
        let Operation::Change(change) = &self.operation;
        change.open_ended || self.allowed.contains(&Override::UnexpectedTemplate)
    }
}

/// What is to be done to the cluster. Each has a module with its phases, and all share the gate.
#[derive(Clone, Debug)]
pub enum Operation {
    Change(SpecChange),
}

#[derive(Clone, Debug, Default)]
pub struct SpecChange {
    /// Labels and annotations that the user says are safe to change on a running pod.
    pub adopt_keys: BTreeSet<String>,
    /// Pods that may be replaced while they are down, if the change can cure them.
    pub repairs: BTreeSet<String>,
    pub restoration: Option<Restoration>,
    /// Pods may be restarted for differences that no known input accounts for.
    pub open_ended: bool,
}

/// What going back takes besides writing the old object. The old templates are known, so any pod can be repaired.
#[derive(Clone, Debug, Default)]
pub struct Restoration {
    /// The keys that the abandoned change left on the ScyllaDBDatacenter.
    pub leftovers: Metadata,
    /// The pods that it added. One that is not Ready may be streaming its data, and is left to finish.
    pub newcomers: BTreeSet<String>,
}
