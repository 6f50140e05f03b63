//! What the safe route is asked for, what it remembers, and what it can answer.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::sync::Arc;

use super::gate::Shut;
use super::orphans::Misfit;
use super::requests::PendingStep;
use super::safe::Cures;
use super::state::{Rack, Seat, State};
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
    /// A step has been asked for. It is taken back if its gate shuts before it begins.
    Requested(PendingStep),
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
    /// The pod whose restart was last asked for.
    restarting: Option<String>,
    /// The member counts that were asked for, by rack. What waits behind a hold at the start counts as ours.
    requested: BTreeMap<String, u32>,
    /// Those of them that were taken back.
    withdrawn: BTreeMap<String, u32>,
    pub settings_written: bool,
    pub upgrade_started: bool,
    /// The desired object was written. What is stored may still differ from it, by defaults that we do not know.
    pub finished: bool,
    /// Pods were touched, so the run is over only when they are all back.
    pub must_settle: bool,
}

impl Memory {
    pub fn new(state: &State) -> Self {
        let written = |rack: &Rack| (rack.name.clone(), state.cluster.members_of(&rack.name));
        let scaling = state.racks.iter().filter(|rack| state.exists && rack.replicas != written(rack).1);
        Self {
            restarting: None,
            requested: scaling.map(written).collect(),
            withdrawn: BTreeMap::new(),
            nudges: state.racks.iter().map(|rack| (rack.name.clone(), 0)).collect(),
            repaired: BTreeSet::new(),
            settings_written: false,
            upgrade_started: state.report.upgrading,
            finished: false,
            must_settle: false,
        }
    }

    /// Records an action that was decided on `state`, before its write: one that seems to fail may still go through.
    pub fn intend(&mut self, state: &State, action: &Action) {
        match action {
            Action::Restart(seat) => self.restarting = Some(state.pod_name(*seat)),
            Action::Write(Stage::Add(seat) | Stage::Decommission(seat), cluster) => {
                let rack = &state.racks[seat.rack].name;
                self.requested.insert(rack.clone(), cluster.members_of(rack));
                self.withdrawn.remove(rack);
            }
            Action::SetMembers { rack, members } => {
                let rack = &state.racks[*rack].name;
                let taken_back = self.requested.get(rack).filter(|&requested| requested != members);
                self.withdrawn.extend(taken_back.map(|&requested| (rack.clone(), requested)));
            }
            _ => {}
        }
    }

    /// Records an action that was decided on `state` and has succeeded.
    pub fn note(&mut self, state: &State, action: &Action) {
        self.intend(state, action);
        // Orphaned nodes are first taken over as they run, so their settings are still to be written.
        let takes_over = state.racks.iter().any(|rack| !state.exists || rack.lacks_stateful_set);
        let comes_before_settings = matches!(
            action,
            Action::Hold(_) | Action::Pin { .. } | Action::Advance(_) | Action::SetMembers { .. } | Action::Release(_)
        );
        self.settings_written |= !comes_before_settings && !takes_over;
        self.must_settle |= !matches!(action, Action::Write(Stage::Settings, _));
        match action {
            Action::Nudge(rack) => *self.nudges.entry(state.racks[*rack].name.clone()).or_default() += 1,
            Action::Repair(seat, _) => self.repaired.extend([state.pod_name(*seat)]),
            Action::Upgrade(_) => self.upgrade_started = true,
            // A hold is how an upgrade is taken back.
            Action::Hold(_) => self.upgrade_started = false,
            Action::Write(Stage::Finish, _) => self.finished = true,
            // Delivery is over, also for a rack that was found partly updated and so was never nudged.
            Action::Restart(_) | Action::Write(Stage::Add(_), _) => self.nudges.retain(|_, nudges| *nudges > 0),
            _ => {}
        }
    }

    pub fn has_asked_to_restart(&self, pod: &str) -> bool {
        self.restarting.as_deref() == Some(pod)
    }

    pub fn requested_members(&self, rack: &str) -> Option<u32> {
        self.requested.get(rack).copied()
    }

    pub fn withdrawn_members(&self, rack: &str) -> Option<u32> {
        self.withdrawn.get(rack).copied()
    }

    /// The operator's report of an upgrade can lag behind the partitions that it moves.
    pub fn operator_is_upgrading(&self, state: &State) -> bool {
        let is_stepped = |rack: &Rack| rack.holder.is_none() && (rack.partition > 0 || rack.frontier() > 0);
        state.report.upgrading || (self.upgrade_started && state.racks.iter().any(is_stepped))
    }

    /// None for a rack that this run created, whose first template is already the right one.
    pub fn nudges(&self, rack: &str) -> Option<u8> {
        self.nudges.get(rack).copied()
    }

    pub fn has_repaired(&self, pod: &str) -> bool {
        self.repaired.contains(pod)
    }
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
            Self::Requested(step) => write!(f, "{step} has yet to begin"),
            Self::Restart(pod) => write!(f, "{pod} is restarting"),
            Self::Scaling => f.write_str("the operator is scaling"),
            Self::Upgrade => f.write_str("the operator is upgrading ScyllaDB"),
            Self::Rollout(message) => write!(f, "the operator reports Progressing: {message}"),
        }
    }
}
