//! What the engine can answer.

use std::fmt;
use std::sync::Arc;

use super::change::Cures;
use super::gate::Blocker;
use super::grow::{GrowAction, GrowthWait};
use super::node_work::WorkAction;
use super::requests::PendingStep;
use crate::k8s::meta::Metadata;
use crate::model::orphans::OrphanMismatch;
use crate::model::state::NodeRef;
use crate::operator::cluster::ScyllaCluster;
use crate::operator::template::Difference;
use crate::util::words;

/// A decision, with the phase that made it, for the log.
pub struct Decided {
    pub phase: &'static str,
    pub decision: Decision,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Decision {
    Do(Action),
    Wait(Waiting),
    Refuse(Refusal),
    Done,
}

/// Racks are indices into [`State::racks`].
#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    /// Raise the partition to the number of replicas, and say who did.
    Hold(usize),
    /// The same, with another partition at which no running pod restarts.
    Pin {
        rack: usize,
        partition: u32,
    },
    /// Make the rack's template the StatefulSet's current revision.
    Advance(usize),
    /// Take back an add or a decommission that has not begun, or ask again for one that has after all.
    SetMembers {
        rack: usize,
        members: u32,
    },
    /// Make the operator write the rack's next template.
    Nudge(usize),
    Release(usize),
    Write(WriteStage, Arc<ScyllaCluster>),
    /// Remove these keys from the ScyllaDBDatacenter, which the operator never does.
    Scrub(Metadata),
    Grow(GrowAction),
    Adopt(NodeRef),
    Restart(NodeRef),
    /// Replace a pod that is down with one that has the cure, which the operator will not do.
    Repair(NodeRef, Cures),
    /// Write the new version if it is not there yet, and let the operator run.
    Upgrade(Arc<ScyllaCluster>),
    Work(WorkAction),
}

#[derive(Clone, Debug, PartialEq)]
pub enum WriteStage {
    Create,
    Settings,
    Add(NodeRef),
    Decommission(NodeRef),
    /// The desired object itself, which removes the racks that are now empty.
    Finish,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Waiting {
    Gate(Blocker),
    /// The StatefulSet controller has yet to see our write.
    Controller,
    /// The operator has yet to see our write.
    Operator,
    Templates(Vec<String>),
    /// The operator has yet to create the StatefulSet of these racks anew.
    StatefulSets(Vec<String>),
    /// A step has been asked for. It is taken back if its gate shuts before it begins.
    Requested(PendingStep),
    Restart(String),
    /// An evicted pod has yet to end.
    Eviction(String),
    /// The new node has yet to take the old one's place.
    Replace(NodeRef, String),
    Scaling,
    Upgrade,
    Rollout(String),
    Growth(GrowthWait),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Refusal {
    Gate(Blocker),
    StaleDecommissionLabel(String),
    DecommissionInFlight(String),
    Orphans(OrphanMismatch),
    /// The pod to be replaced has another host ID or claim than the plan named.
    AnotherNode(String),
    /// Someone else has edited a ConfigMap that is to be written.
    ConfigEdited(String),
    StillOnHost {
        pod: String,
        host: String,
    },
    /// With no differences, the templates differ in something that is no known input.
    UnexpectedTemplate {
        rack: usize,
        differences: Vec<Difference>,
    },
}

impl Waiting {
    /// Whether the answer could change if a node were found to be down.
    pub fn awaits_a_step(&self) -> bool {
        matches!(self, Self::Requested(_))
    }
}

impl From<Action> for Decision {
    fn from(action: Action) -> Self {
        Self::Do(action)
    }
}

impl From<Waiting> for Decision {
    fn from(waiting: Waiting) -> Self {
        Self::Wait(waiting)
    }
}

impl From<Blocker> for Decision {
    fn from(blocker: Blocker) -> Self {
        if blocker.is_permanent() { Self::Refuse(Refusal::Gate(blocker)) } else { Self::Wait(Waiting::Gate(blocker)) }
    }
}

impl fmt::Display for Waiting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Gate(blocker) => blocker.fmt(f),
            Self::Growth(wait) => wait.fmt(f),
            Self::Controller => f.write_str("the StatefulSet controller has yet to see the last write"),
            Self::Operator => f.write_str("the operator has yet to see the last write"),
            Self::Templates(racks) => {
                write!(f, "the operator has yet to deliver the pod template of rack {}", words::list(racks))
            }
            Self::StatefulSets(racks) => {
                write!(f, "the operator has yet to create the StatefulSet of rack {}", words::list(racks))
            }
            Self::Requested(step) => write!(f, "{step} has yet to begin"),
            Self::Restart(pod) => write!(f, "{pod} is restarting"),
            Self::Eviction(pod) => write!(f, "{pod} is terminating"),
            Self::Replace(_, pod) => write!(f, "{pod} has yet to come up with a new host ID"),
            Self::Scaling => f.write_str("the operator is scaling"),
            Self::Upgrade => f.write_str("the operator is upgrading ScyllaDB"),
            Self::Rollout(message) => write!(f, "the operator reports Progressing: {message}"),
        }
    }
}
