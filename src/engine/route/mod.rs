//! A route: its steps, what availability is during each, and how it ends.

mod run;
mod stride;

use std::sync::Arc;

use serde::Serialize;

use super::decision::{Action, Refusal, WriteStage};
use super::gate::Blocker;
use super::grow::GrowAction;
use super::node_work::WorkAction;
use super::simulation::StallReason;
use crate::k8s::budget::Allowance;
use crate::model::node_work::Eviction;
use crate::model::state::{NodeRef, State};
use crate::operator::names::claim_name;
use crate::scylladb::database::Availability;
use crate::util::json::Strings;
use crate::util::words;
#[cfg(test)]
pub use run::safe_node_by_node;
pub use run::{direct, safe};

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Route {
    pub outcome: Outcome,
    pub quorum_lost: bool,
    pub steps: Vec<Step>,
    /// The obstacle in words.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub explanation: Option<String>,
    #[serde(skip)]
    pub obstacle: Option<Obstacle>,
    /// The change is made, and the operator then reports the same fault as it did before.
    #[serde(skip)]
    pub is_stuck_as_before: bool,
    /// The cluster where the route ended, which the obstacle refers to.
    #[serde(skip)]
    pub end: State,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    Completes,
    Rejected,
    Stuck,
    Refused,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Obstacle {
    /// The operator goes no further.
    Operator(StallReason),
    /// We go no further.
    Refusal(Refusal),
}

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Step {
    pub action: StepKind,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pod: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rack: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub detail: Option<String>,
    /// For an add: how many nodes join at the same time, in any order, if it is not alone.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub join_together: Option<usize>,
    pub availability: Arc<Availability>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub quorum_loss: Option<QuorumLossCause>,
    pub pdb: Vec<Allowance>,
    /// A restart of a pod that is down already.
    #[serde(skip)]
    pub is_a_repair: bool,
    /// It only steers the operator, and no node notices it.
    #[serde(skip)]
    pub is_mechanical: bool,
    /// The labels that the pod has afterwards.
    #[serde(skip)]
    pub labels: Option<Arc<Strings>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum StepKind {
    Add,
    Restart,
    Decommission,
    Adopt,
    /// A pod and its volume are deleted with no decommission.
    Delete,
    /// A pod is deleted for good with no decommission. Its volume stays.
    Stop,
    Hold,
    Write,
    Deliver,
    Release,
    Upgrade,
    /// A rack's claims ask for more.
    Grow,
    /// The ScyllaCluster is deleted and created again, and its pods run on.
    Recreate,
    Wait,
    /// A node loses its data, and is rebuilt from the others. With no pod: the pods of another workload are replaced.
    Replace,
    Cordon,
    Uncordon,
}

/// Why a step loses quorum.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum QuorumLossCause {
    /// It would be safe if all nodes were up.
    UnsafeNow,
    /// It loses quorum even then.
    Topology,
    /// Quorum was lost before the step.
    AlreadyLost,
}

impl Obstacle {
    fn explain(&self, end: &State) -> Option<String> {
        Some(match self {
            Self::Operator(StallReason::DeadEnd(fault) | StallReason::Ignored(fault)) => fault.cause.clone(),
            Self::Operator(StallReason::Unready(node_ref)) => {
                format!("The operator waits for {}.", end.pod_name(*node_ref))
            }
            Self::Operator(StallReason::Held(rack)) => {
                format!("The operator waits for rack {}, which is held.", end.racks[*rack].name)
            }
            Self::Operator(StallReason::Wedged(node_ref)) => {
                format!("{} is leaving although it should stay.", end.pod_name(*node_ref))
            }
            Self::Refusal(Refusal::DecommissionInFlight(pod)) => format!("{pod} is leaving although it should stay."),
            Self::Refusal(Refusal::StaleDecommissionLabel(pod)) => {
                format!("{pod} is wrongly labelled as decommissioned.")
            }
            Self::Refusal(Refusal::Gate(Blocker::ClaimDeleted { pod })) => {
                format!("The claim of {pod} is Terminating.")
            }
            Self::Refusal(Refusal::Gate(Blocker::LastReplica { .. } | Blocker::NoRaftToReplace { .. })) => return None,
            Self::Refusal(Refusal::Gate(blocker)) => format!("With every node up, {blocker}."),
            Self::Refusal(Refusal::Orphans(_)) => "The orphaned nodes cannot be taken over as they are.".into(),
            Self::Operator(StallReason::Finished)
            | Self::Refusal(
                Refusal::UnexpectedTemplate { .. }
                | Refusal::AnotherNode(_)
                | Refusal::ConfigEdited(_)
                | Refusal::StillOnHost { .. },
            ) => return None,
        })
    }
}

impl StepKind {
    /// Whether a ScyllaDB process starts in it.
    pub fn starts_a_node(self) -> bool {
        matches!(self, Self::Add | Self::Restart | Self::Replace)
    }

    /// Whether the step starts or stops a node.
    pub fn moves_a_node(self) -> bool {
        matches!(self, Self::Add | Self::Restart | Self::Decommission | Self::Delete | Self::Stop | Self::Replace)
    }
}

impl std::fmt::Display for StepKind {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(match self {
            Self::Add => "add",
            Self::Restart => "restart",
            Self::Decommission => "decommission",
            Self::Adopt => "adopt",
            Self::Delete => "delete",
            Self::Stop => "stop",
            Self::Hold => "hold",
            Self::Write => "write",
            Self::Deliver => "deliver",
            Self::Release => "release",
            Self::Upgrade => "upgrade",
            Self::Grow => "grow",
            Self::Recreate => "recreate",
            Self::Wait => "wait",
            Self::Replace => "replace",
            Self::Cordon => "cordon",
            Self::Uncordon => "uncordon",
        })
    }
}

/// As in `the restart of c-dc-a-0`.
impl std::fmt::Display for Step {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match (&self.pod, self.action) {
            (Some(pod), StepKind::Add) => write!(f, "the joining of {pod}"),
            (Some(pod), StepKind::Adopt) => write!(f, "the relabelling of {pod}"),
            (Some(pod), action) => write!(f, "the {action} of {pod}"),
            (None, action) => write!(f, "the {action} step"),
        }
    }
}

impl Step {
    /// A step that concerns no ScyllaDB cluster.
    pub fn outside(action: StepKind, detail: String) -> Self {
        Self {
            action,
            pod: None,
            rack: None,
            detail: Some(detail),
            join_together: None,
            availability: Arc::default(),
            quorum_loss: None,
            pdb: Vec::new(),
            is_a_repair: false,
            is_mechanical: false,
            labels: None,
        }
    }
}

impl Route {
    /// A route that ends before its first write.
    pub fn barred(outcome: Outcome, state: &State) -> Self {
        Self {
            outcome,
            quorum_lost: false,
            steps: Vec::new(),
            explanation: None,
            obstacle: None,
            is_stuck_as_before: false,
            end: state.clone(),
        }
    }

    pub fn steps_of(&self, kind: StepKind) -> impl Iterator<Item = &Step> {
        self.steps.iter().filter(move |step| step.action == kind)
    }

    pub fn count(&self, kind: StepKind) -> usize {
        self.steps_of(kind).count()
    }
}

/// The step that an action is, and its node.
pub fn step_of(action: &Action) -> Option<(StepKind, Option<NodeRef>)> {
    Some(match action {
        Action::Pin { .. } | Action::Advance(_) => return None,
        Action::Hold(_) => (StepKind::Hold, None),
        Action::Nudge(_) => (StepKind::Deliver, None),
        Action::Release(_) => (StepKind::Release, None),
        Action::Upgrade(_) => (StepKind::Upgrade, None),
        Action::Grow(GrowAction::Claims { .. }) => (StepKind::Grow, None),
        Action::Grow(GrowAction::Recreate(_)) => (StepKind::Recreate, None),
        Action::Write(WriteStage::Add(node_ref), _) => (StepKind::Add, Some(*node_ref)),
        Action::Write(WriteStage::Decommission(node_ref), _) => (StepKind::Decommission, Some(*node_ref)),
        Action::Write(..) | Action::Scrub(_) | Action::SetMembers { .. } => (StepKind::Write, None),
        Action::Adopt(node_ref) => (StepKind::Adopt, Some(*node_ref)),
        Action::Restart(node_ref) | Action::Repair(node_ref, _) => (StepKind::Restart, Some(*node_ref)),
        Action::Work(WorkAction::Cordon(_)) => (StepKind::Cordon, None),
        Action::Work(WorkAction::Uncordon(_)) => (StepKind::Uncordon, None),
        Action::Work(WorkAction::WriteConfig(_) | WorkAction::Unmark(_)) => (StepKind::Write, None),
        Action::Work(WorkAction::Evict(node_ref, _)) => (StepKind::Restart, Some(*node_ref)),
        Action::Work(WorkAction::Replace(node_ref, _)) => (StepKind::Replace, Some(*node_ref)),
    })
}

/// A step in words, such as `restart c-dc-a-0`.
pub fn name_of(state: &State, kind: StepKind, node_ref: Option<NodeRef>) -> String {
    node_ref.map_or_else(|| kind.to_string(), |node_ref| format!("{kind} {}", state.pod_name(node_ref)))
}

/// What an action is for, where its name does not say.
pub fn describe(state: &State, action: &Action) -> Option<String> {
    Some(match action {
        Action::Write(WriteStage::Create, cluster) if cluster.size() > 0 => {
            format!("the cluster, with the {} that it has already", words::count(cluster.size() as usize, "node"))
        }
        Action::Write(WriteStage::Create, _) => "the cluster, with no members".into(),
        Action::Write(WriteStage::Settings, _) => "the new settings".into(),
        Action::Write(WriteStage::Finish, cluster) => {
            let removed = state.cluster.racks().iter().filter(|rack| cluster.rack(&rack.name).is_none());
            let removed = words::list(removed.map(|rack| &rack.name));
            if removed.is_empty() { "the rest".into() } else { format!("without rack {removed}") }
        }
        Action::Upgrade(cluster) => {
            format!("to {}; the operator drives it, and it cannot be paused", cluster.spec.version)
        }
        Action::SetMembers { rack, members } => {
            let rack = &state.racks[*rack];
            let why = if *members == rack.replicas { "to take back what has not begun" } else { "as that has begun" };
            format!("members: {members} in rack {}, {why}", rack.name)
        }
        Action::Grow(action) => action.describe(state),
        Action::Scrub(_) => "the ScyllaDBDatacenter, without the added keys".into(),
        Action::Repair(..) => "a repair: it is down already".into(),
        Action::Work(action) => return describe_work(state, action),
        _ => return None,
    })
}

fn describe_work(state: &State, action: &WorkAction) -> Option<String> {
    let host = |node_ref: &NodeRef| state.particulars.of(&state.pod_name(*node_ref)).host.unwrap_or("its host".into());
    Some(match action {
        WorkAction::Cordon(host) | WorkAction::Uncordon(host) => format!("host {host}"),
        WorkAction::WriteConfig(edit) if edit.change.is_none() => format!("ConfigMap {}, by deleting it", edit.name),
        WorkAction::WriteConfig(edit) => format!("ConfigMap {}", edit.name),
        WorkAction::Evict(_, Eviction::Restart) => return None,
        WorkAction::Evict(node_ref, Eviction::Move) => format!("off {}", host(node_ref)),
        WorkAction::Evict(node_ref, Eviction::AwaitHost) => format!("down until {} is uncordoned", host(node_ref)),
        WorkAction::Replace(node_ref, _) => format!("deleting claim {}", claim_name(&state.pod_name(*node_ref))),
        WorkAction::Unmark(node_ref) => format!("Service {}, to take back the replace", state.pod_name(*node_ref)),
    })
}
