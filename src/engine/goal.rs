//! What the engine is asked for.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::grow::Growth;
use crate::k8s::meta::Metadata;
use crate::model::node_work::NodeWork;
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
        let Operation::Change(change) = &self.operation else { return false };
        change.open_ended || self.allowed.contains(&Override::UnexpectedTemplate)
    }

    pub fn work(&self) -> &NodeWork {
        let (Operation::Change(SpecChange { work, .. }) | Operation::Runbook(work)) = &self.operation;
        work
    }

    pub fn set_work(&mut self, new: NodeWork) {
        let (Operation::Change(SpecChange { work, .. }) | Operation::Runbook(work)) = &mut self.operation;
        *work = new;
    }
}

/// What is to be done to the cluster. Each has a module with its phases, and all share the gate.
#[derive(Clone, Debug)]
pub enum Operation {
    Change(SpecChange),
    /// A restart, a replace or a drain.
    Runbook(NodeWork),
}

#[derive(Clone, Debug, Default)]
pub struct SpecChange {
    /// Labels and annotations that the user says are safe to change on a running pod.
    pub adopt_keys: BTreeSet<String>,
    /// Pods that may be replaced while they are down, if the change can cure them.
    pub repairs: BTreeSet<String>,
    pub restoration: Option<Restoration>,
    /// None unless a rack's capacity may change.
    pub growth: Option<Growth>,
    /// Pods may be restarted for differences that no known input accounts for.
    pub open_ended: bool,
    /// The ConfigMaps that are written with it, and the nodes that restart or are replaced besides.
    pub work: NodeWork,
}

/// What going back takes besides writing the old object. The old templates are known, so any pod can be repaired.
#[derive(Clone, Debug, Default)]
pub struct Restoration {
    /// The keys that the abandoned change left on the ScyllaDBDatacenter.
    pub leftovers: Metadata,
    /// The pods that it added. One that is not Ready may be streaming its data, and is left to finish.
    pub newcomers: BTreeSet<String>,
}
