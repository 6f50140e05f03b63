//! What a run has to tell. It only states what happened; [`Reporter`] finds the words.

use std::collections::BTreeSet;
use std::time::Duration;

use serde::Serialize;

use super::journal::Direction;
use super::pause::{Pause, RacksAtRest};
use super::rollout::{Lap, Picture};
use crate::engine::decision::Waiting;
use crate::engine::route::StepKind;
use crate::input::evidence::Missing;
use crate::k8s::meta::Id;
use crate::load::helm::record::HelmRecord;
use crate::model::member::MemberLabel;
use crate::plan::Plan;

pub trait Reporter {
    fn report(&mut self, id: &Id, event: &Event);
    /// Which member of a database the next events are about, if any.
    fn set_member(&mut self, member: Option<MemberLabel>);
    /// How many node steps are taken, and how many are planned.
    fn set_progress(&mut self, taken: usize, planned: usize);
    /// Leaves the terminal to a prompt.
    fn make_way(&mut self);
    /// For the journal, from which `status` shows it.
    fn describe(&self, pause: &Pause) -> String;
    /// For a Kubernetes Event.
    fn describe_wait(&self, wait: &Wait) -> String;
}

pub enum Event<'a> {
    Plan {
        server: &'a str,
        plan: &'a Plan,
    },
    Note(&'a PlanNote),
    Step(TakenStep),
    Waiting(&'a Wait),
    /// How the nodes stand while it waits.
    Nodes(&'a Picture),
    NodeDone(&'a Lap),
    /// `racks` is None if they could not all be held.
    Paused {
        pause: &'a Pause,
        racks: Option<&'a RacksAtRest>,
        direction: Direction,
    },
    /// Nothing was written, because of the plan's findings.
    Refused,
    /// Nothing was written, for lack of this.
    EvidenceMissing(&'a [Missing]),
    Done(Completion),
    /// The cluster is not as its Helm release has it.
    ReleaseBehind(&'a HelmRecord),
}

#[derive(Clone, Debug, Serialize)]
pub struct TakenStep {
    pub action: StepKind,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pod: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rack: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub detail: Option<String>,
}

impl TakenStep {
    pub fn write(detail: Option<String>) -> Self {
        Self { action: StepKind::Write, pod: None, rack: None, detail }
    }
}

/// What the user should know before they agree to a plan.
pub enum PlanNote {
    Started {
        by: String,
        at: String,
    },
    /// A GitOps tool keeps the object as a repository has it.
    Reconciler(&'static str),
    GoesBack,
    /// Going back also undoes another's change of these fields.
    UndoesForeignChange(String),
    KeepsCreation,
    KeepsMembers {
        rack: String,
        members: u32,
        at_start: u32,
    },
    KeepsResources {
        rack: String,
    },
    KeepsVersion(String),
    /// The abort of a restart, a replace or a drain.
    GivesUp,
    /// A replace comes between a paused apply and its resume.
    SetsAside,
    KeepsReplacing {
        pod: String,
    },
    KeepsReplacement {
        pod: String,
    },
    /// A drain is resumed in one of its clusters.
    DrainsOneCluster {
        hosts: BTreeSet<String>,
        later: Vec<Id>,
    },
    /// `capacity` is set if the ScyllaCluster has the new one already.
    KeepsVolumes {
        rack: String,
        capacity: Option<String>,
    },
    /// A GitOps tool manages the ScyllaCluster that is to be deleted.
    ReconcilerOfDeleted(&'static str),
    /// An earlier run has left the ScyllaCluster deleted.
    Recreates(Direction),
    /// The chart's hooks that would have run before the change.
    HelmHooksRunLast(Vec<String>),
    HelmDoesNotRollBack,
}

#[derive(Clone)]
pub enum Wait {
    Engine(Waiting),
    Upgrade {
        phase: String,
        pods_left: u32,
    },
    Soak {
        length: Duration,
        next: String,
    },
    /// Kubernetes has yet to answer, before the first write.
    Objects(Vec<Missing>),
    /// ScyllaDB has yet to answer, for this reason.
    ScyllaDb(Question, String),
    /// A request failed in a way that may pass.
    Retry(String),
    ConfigStatus,
}

#[derive(Clone, Copy)]
pub enum Question {
    Liveness,
    Replication,
}

#[derive(Clone, Copy)]
pub enum Completion {
    Made,
    TakenBack,
    Restarted,
    Replaced,
    Drained,
    GivenUp,
    HostIsFree,
    /// Helm has recorded the change.
    Released,
    DryRun,
    NothingToDo,
    NothingToResume,
    NeverCreated,
}
