//! What the safe route is asked for, what it remembers, and what it can answer.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::sync::Arc;

use super::gate::Shut;
use super::orphans::Misfit;
use super::safe::Cures;
use super::state::{Seat, State};
use crate::finding::FindingId;
use crate::object::{Cluster, Metadata};
use crate::operator::template::Difference;
use crate::words;

#[derive(Clone, Debug)]
pub struct Goal {
    pub cluster: Arc<Cluster>,
    pub allowed: BTreeSet<FindingId>,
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
    /// Move a held rack's partition to where no pod restarts.
    Pin {
        rack: usize,
        partition: u32,
    },
    /// Make the operator write the rack's next template.
    Nudge(usize),
    Release(usize),
    Write(Stage, Arc<Cluster>),
    /// Remove these keys from the ScyllaDBDatacenter, which the operator never does.
    Scrub(Metadata),
    Adopt(Seat),
    Restart(Seat),
    /// Replace a pod that is down with one that has the cure, which the operator will not do.
    Repair(Seat, Cures),
    /// Write the new version if it is not there yet, and let the operator run.
    Upgrade(Arc<Cluster>),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Stage {
    Create,
    Settings,
    Add(Seat),
    Decommission(Seat),
    /// The desired object itself, which removes the racks that are now empty.
    Finish,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Waiting {
    Gate(Shut),
    /// The StatefulSet controller has yet to see our write.
    Controller,
    /// The operator has yet to see our write.
    Operator,
    Templates(Vec<String>),
    /// The operator has yet to create the StatefulSet of these racks anew.
    StatefulSets(Vec<String>),
    Restart(String),
    Scaling,
    Upgrade,
    Rollout(String),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Refusal {
    Gate(Shut),
    StaleDecommissionLabel(String),
    DecommissionInFlight(String),
    Orphans(Misfit),
    /// With no differences, the templates differ in something that is no known input.
    UnexpectedTemplate {
        rack: usize,
        differences: Vec<Difference>,
    },
}

/// What one run has done so far. A resumed run starts with a new one and verifies everything again.
#[derive(Clone, Debug)]
pub struct Memory {
    /// How often each rack that was there at the start has been nudged.
    nudges: BTreeMap<String, u8>,
    repaired: BTreeSet<String>,
    pub settings_written: bool,
    pub upgrade_started: bool,
    /// The desired object was written. What is stored may still differ from it, by defaults that we do not know.
    pub finished: bool,
    /// Pods were touched, so the run is over only when they are all back.
    pub must_settle: bool,
}

impl Memory {
    pub fn new(state: &State) -> Self {
        Self {
            nudges: state.racks.iter().map(|rack| (rack.name.clone(), 0)).collect(),
            repaired: BTreeSet::new(),
            settings_written: false,
            upgrade_started: state.report.upgrading,
            finished: false,
            must_settle: false,
        }
    }

    /// Records an action that was decided on `state` and has succeeded.
    pub fn note(&mut self, state: &State, action: &Action) {
        // Orphaned nodes are first taken over as they run, so their settings are still to be written.
        let takes_over = state.racks.iter().any(|rack| !state.exists || rack.lacks_stateful_set);
        self.settings_written |= !matches!(action, Action::Hold(_)) && !takes_over;
        self.must_settle |= !matches!(action, Action::Write(Stage::Settings, _));
        match action {
            Action::Nudge(rack) => *self.nudges.entry(state.racks[*rack].name.clone()).or_default() += 1,
            Action::Repair(seat, _) => self.repaired.extend([state.pod_name(*seat)]),
            Action::Upgrade(_) => self.upgrade_started = true,
            Action::Write(Stage::Finish, _) => self.finished = true,
            _ => {}
        }
    }

    /// None for a rack that this run created, whose first template is already the right one.
    pub fn nudges(&self, rack: &str) -> Option<u8> {
        self.nudges.get(rack).copied()
    }

    pub fn has_repaired(&self, pod: &str) -> bool {
        self.repaired.contains(pod)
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

impl From<Shut> for Decision {
    fn from(shut: Shut) -> Self {
        if shut.for_good().is_some() { Self::Refuse(Refusal::Gate(shut)) } else { Self::Wait(Waiting::Gate(shut)) }
    }
}

impl fmt::Display for Waiting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Gate(shut) => shut.fmt(f),
            Self::Controller => f.write_str("the StatefulSet controller has yet to see the last write"),
            Self::Operator => f.write_str("the operator has yet to see the last write"),
            Self::Templates(racks) => {
                write!(f, "the operator has yet to deliver the pod template of rack {}", words::list(racks))
            }
            Self::StatefulSets(racks) => {
                write!(f, "the operator has yet to create the StatefulSet of rack {}", words::list(racks))
            }
            Self::Restart(pod) => write!(f, "{pod} is restarting"),
            Self::Scaling => f.write_str("the operator is scaling"),
            Self::Upgrade => f.write_str("the operator is upgrading ScyllaDB"),
            Self::Rollout(message) => write!(f, "the operator reports Progressing: {message}"),
        }
    }
}
