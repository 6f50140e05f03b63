//! Why a run pauses, and what a hold leaves open.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use tokio::time::Instant;

use super::diagnosis::PodFact;
use super::events::Wait;
use crate::engine::requests::{self, PendingStep};
use crate::engine::rest;
use crate::engine::route::StepKind;
use crate::model::finding::Finding;
use crate::model::state::State;

/// `next` is the step that was about to be taken.
pub enum Pause {
    Requested {
        next: String,
    },
    ToAbort,
    Interrupted,
    MaxSteps {
        next: String,
    },
    TimedOut {
        after: Duration,
        wait: Wait,
    },
    Foreign(ForeignChange),
    Unplanned {
        next: String,
    },
    Degraded(String),
    Refused(Box<Finding>),
    /// During an abort, a node of this rack has come up with more CPU than the abort goes back to.
    Outgrown {
        rack: String,
    },
    Failed(String),
}

pub enum ForeignChange {
    Fields(String),
    InheritedMetadata,
    /// Of the ScyllaCluster that this run had deleted.
    Recreation,
    Partition {
        rack: String,
        from: u32,
        to: u32,
    },
}

impl Pause {
    pub fn reason(&self) -> PauseReason {
        match self {
            Self::Requested { .. } | Self::ToAbort => PauseReason::Requested,
            Self::Interrupted => PauseReason::Interrupted,
            Self::MaxSteps { .. } => PauseReason::MaxSteps,
            Self::TimedOut { .. } => PauseReason::StepTimeout,
            Self::Foreign(_) => PauseReason::ForeignChange,
            Self::Unplanned { .. } => PauseReason::UnplannedStep,
            Self::Degraded(_) => PauseReason::OperatorDegraded,
            Self::Refused(_) | Self::Outgrown { .. } => PauseReason::Refused,
            Self::Failed(_) => PauseReason::Error,
        }
    }
}

/// The ids are part of the JSON. `docs/apply.md` lists them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum PauseReason {
    Requested,
    Interrupted,
    MaxSteps,
    StepTimeout,
    ForeignChange,
    UnplannedStep,
    OperatorDegraded,
    Refused,
    /// Also any reason that a later release has written.
    #[serde(other)]
    Error,
}

/// How a pause leaves the cluster.
pub struct RacksAtRest {
    /// None if nothing that this run asked for can still stop a node.
    pub gap: Option<HoldGap>,
    /// A restart, a replace and a drain hold no rack.
    pub is_held: bool,
    pub unguarded: Unguarded,
    /// Why pods are down, by pod.
    pub facts: Vec<(String, PodFact)>,
    /// A pod that is down, and that this change may cure.
    pub curable: Option<String>,
}

/// Why a node may stop although the run has paused.
pub enum HoldGap {
    Upgrade,
    NoStatefulSet(Vec<String>),
    /// The last write of the ScyllaCluster may still land.
    UnansweredWrite,
    /// So may an eviction, or the deletion of a claim.
    UnansweredStop,
    StepInFlight,
}

/// What can still happen to nodes while no run is there to gate it.
#[derive(Clone, Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Unguarded {
    pub in_flight: Vec<PendingStep>,
    /// The pods that a new template from someone else's write would restart.
    pub exposed: Vec<String>,
}

impl Unguarded {
    pub fn of(state: &State) -> Self {
        let is_held = state.racks.iter().any(|rack| rack.is_restrained());
        let exposed = if is_held { rest::exposed(state) } else { Vec::new() };
        Self {
            in_flight: requests::in_flight(state),
            exposed: exposed.into_iter().map(|node_ref| state.pod_name(node_ref)).collect(),
        }
    }

    pub fn may_stop_a_node(&self) -> bool {
        self.in_flight.iter().any(|step| step.action != StepKind::Add)
    }
}

/// A hold counts once the StatefulSet controller has seen it. One that runs does so at once, and one that does not is
/// not waited for: [`Unguarded`] then names what it may still do.
#[derive(Default)]
pub struct ControllerWait {
    since: Option<Instant>,
}

impl ControllerWait {
    const LONGEST: Duration = Duration::from_secs(5);

    pub fn is_worthwhile(&mut self, state: &State) -> bool {
        state.racks.iter().any(|rack| rack.status_is_stale)
            && self.since.get_or_insert_with(Instant::now).elapsed() < Self::LONGEST
    }
}
