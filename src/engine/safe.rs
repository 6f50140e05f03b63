//! The next step of the safe route.
//!
//! The operator has no pause switch, but it keeps a StatefulSet's partition, and goes on only while every rack has
//! exactly `replicas - partition` updated pods. So a rack is in one of three positions:
//!
//! - *held*, partition at `replicas`: no pod restarts, whatever is written;
//! - *pinned* at its frontier: no pod restarts for the present template, and the operator is free to act;
//! - *released*.
//!
//! Racks are held while their template changes, and pinned while the operator has something to do. Between steps they
//! [`rest`].

use std::collections::BTreeSet;
use std::sync::Arc;

use super::adoption::{self, Verdict};
use super::decision::{Action, Decision, Goal, Memory, Refusal, Stage, Waiting};
use super::gate::{Gate, Shut};
use super::nodes::{Health, Mark, Node};
use super::requests::{self, Request};
use super::state::{Outage, Rack, Seat, State};
use super::{orphans, rest, stages};
use crate::availability::database::Database;
use crate::finding::FindingId;
use crate::operator::observed::CURES;
use crate::operator::template::Difference;

/// A nudge that overtakes the write gets the old template back, so a wrong one is asked for again.
const MOST_NUDGES: u8 = 2;

pub fn next(state: &State, goal: &Goal, database: &Database, memory: &Memory) -> Decision {
    let turn = Turn { state, goal, memory, gate: Gate { state, database, allowed: &goal.allowed } };
    let phases = [
        Turn::create,
        Turn::await_stateful_sets,
        Turn::watch_requests,
        Turn::let_motion_end,
        Turn::refuse_decommission_marks,
        Turn::write_settings,
        Turn::scrub,
        Turn::deliver,
        Turn::adopt,
        Turn::follow_scaling,
        Turn::add,
        Turn::restart,
        Turn::release,
        Turn::upgrade,
        Turn::decommission,
        Turn::finish,
    ];
    phases.iter().find_map(|phase| phase(&turn)).unwrap_or(Decision::Done)
}

/// Whether the operator is blocked by a rack that it is not about to scale.
pub fn operator_is_blocked(state: &State) -> bool {
    state.racks.iter().any(|rack| rack.replicas == state.cluster.members_of(&rack.name) && !rack.is_rolled_out())
}

/// Whether a node that is down differs from the spec in something that could be why.
pub fn is_curable(state: &State, seat: Seat) -> bool {
    Cures::Writable.apply_to(state, seat)
}

/// The differences that a repair can make good.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cures {
    /// Those that we can write into a template ourselves.
    Writable,
    /// All, since the whole template is at hand.
    Anything,
}

impl Cures {
    fn apply_to(self, state: &State, seat: Seat) -> bool {
        let Some((node, required)) = state.node(seat).zip(state.required_of(&state.racks[seat.rack].name)) else {
            return false;
        };
        let is_cure = |difference: &Difference| match self {
            Self::Writable => matches!(difference, Difference::Input(input) if CURES.contains(input)),
            Self::Anything => !adoption::is_harmless(difference, &BTreeSet::new()),
        };
        matches!(node.health, Health::Unready | Health::Broken(_))
            && node.mark.is_none()
            && node.revision.template.differences(required).iter().any(is_cure)
    }
}

struct Turn<'a> {
    state: &'a State,
    goal: &'a Goal,
    memory: &'a Memory,
    gate: Gate<'a>,
}

impl Turn<'_> {
    /// StatefulSets that have outlived their ScyllaCluster are held first, in case we mispredict their template.
    fn create(&self) -> Option<Decision> {
        let (state, desired) = (self.state, &self.goal.cluster);
        if state.exists {
            return None;
        }
        if let Some(misfit) = orphans::against_creating(state, desired).into_iter().next() {
            return Some(Decision::Refuse(Refusal::Orphans(misfit)));
        }
        let create = || Action::Write(Stage::Create, Arc::new(orphans::as_they_run(state, desired))).into();
        Some(self.hold_all().unwrap_or_else(create))
    }

    /// Nothing is written while a rack has nodes and no StatefulSet: the new one would take it to them with no gate.
    fn await_stateful_sets(&self) -> Option<Decision> {
        let state = self.state;
        let lacking = state.racks.iter().filter(|rack| rack.lacks_stateful_set);
        let lacking: Vec<_> = lacking.map(|rack| rack.name.clone()).collect();
        if lacking.is_empty() {
            return None;
        }
        if let Some(misfit) = orphans::misfits(state, &state.cluster).into_iter().next() {
            return Some(Decision::Refuse(Refusal::Orphans(misfit)));
        }
        // The operator creates nothing while another rack is held. Letting it through must not deliver a template.
        let others = || self.racks().filter(|(_, rack)| !rack.lacks_stateful_set);
        let pin = others().find(|(_, rack)| rack.partition != rack.frontier() && !rack.nudged);
        let Some((index, rack)) = pin else { return Some(Waiting::StatefulSets(lacking).into()) };
        match others().find(|(_, rack)| state.awaits_template(rack) && !rack.nudged) {
            Some((pending, _)) => Some(self.nudge(pending)),
            None => Some(Action::Pin { rack: index, partition: rack.frontier() }.into()),
        }
    }

    /// Takes back a step that has not begun, if it is no longer safe or is none of this run's.
    fn watch_requests(&self) -> Option<Decision> {
        let (state, memory) = (self.state, self.memory);
        if let Some(action) = requests::overtaken(state, memory) {
            return Some(action.into());
        }
        let may_stand = |request: &Request| {
            let wanted = |seat: Seat| self.goal.cluster.members_of(&state.racks[seat.rack].name);
            let is_ours = match *request {
                Request::Restart(seat) => {
                    memory.has_asked_to_restart(&state.pod_name(seat))
                        && state.racks[seat.rack].partition == seat.ordinal
                }
                Request::Add(seat) => seat.ordinal < wanted(seat),
                Request::Decommission(seat) => seat.ordinal >= wanted(seat),
                Request::Upgrade => state.is_upgrade_to(&self.goal.cluster.spec.version),
            };
            is_ours && self.gate.others_are_up(request.node()).is_ok()
        };
        let mut open = requests::open(state, memory).into_iter();
        open.find(|request| !may_stand(request))?.take_back(state, memory).map(Decision::from)
    }

    /// Waits for a step to begin, or else as `otherwise` says.
    fn await_request(&self, otherwise: Waiting) -> Decision {
        let request = requests::open(self.state, self.memory).into_iter().next();
        request.map_or(otherwise, |request| Waiting::Requested(request.step(self.state))).into()
    }

    /// Nothing is decided while a pod is being replaced or added, or on a status that is about to change.
    fn let_motion_end(&self) -> Option<Decision> {
        let state = self.state;
        if self.memory.operator_is_upgrading(state) {
            return Some(Waiting::Upgrade.into());
        }
        let is_restart = |request: &Request| matches!(request, Request::Restart(_));
        if let Some(request) = requests::open(state, self.memory).into_iter().find(is_restart) {
            return Some(Waiting::Requested(request.step(state)).into());
        }
        if state.racks.iter().any(|rack| rack.status_is_stale) {
            return Some(self.await_request(Waiting::Controller));
        }
        self.racks().find_map(|(index, rack)| {
            if rack.nodes.count() < rack.replicas && rack.all_ready() {
                return Some(Waiting::Scaling.into());
            }
            let seat = Seat { rack: index, ordinal: rack.partition };
            let is_stepping = rack.holder.is_some() && !rack.nudged && rack.frontier() <= seat.ordinal + 1;
            let is_replaced = is_stepping && !state.node(seat)?.has_pod();
            is_replaced.then(|| Waiting::Restart(state.pod_name(seat)).into())
        })
    }

    fn refuse_decommission_marks(&self) -> Option<Decision> {
        let state = self.state;
        if let Some(seat) = state.stale_decommission_marks().next() {
            return Some(Decision::Refuse(Refusal::StaleDecommissionLabel(state.pod_name(seat))));
        }
        let mut leaving = state.nodes(|node| node.mark == Some(Mark::Leaving)).map(|(seat, _)| seat);
        let is_wedged = |seat: &Seat| {
            let rack = &state.racks[seat.rack].name;
            seat.ordinal < state.cluster.members_of(rack).min(self.goal.cluster.members_of(rack))
        };
        leaving.find(is_wedged).map(|seat| Decision::Refuse(Refusal::DecommissionInFlight(state.pod_name(seat))))
    }

    fn write_settings(&self) -> Option<Decision> {
        let state = self.state;
        if self.memory.settings_written {
            return None;
        }
        // Scaling that has begun must end. Scaling that waits behind a hold is taken back, and redone through the gate.
        if state.awaits_scaling() && !operator_is_blocked(state) {
            return Some(self.await_request(Waiting::Scaling));
        }
        let settings = stages::settings(state, &self.goal.cluster);
        if settings == *state.cluster {
            return None;
        }
        let changes_pods = |(wanted, template): (&crate::object::spec::Rack, _)| {
            state.required_of(&wanted.name).is_some_and(|now| *now != template)
        };
        let must_hold = self.is_pending() || settings.racks().iter().zip(state.project(&settings)).any(changes_pods);
        let hold = self.hold_all().filter(|_| must_hold);
        hold.or_else(|| Some(Action::Write(Stage::Settings, Arc::new(settings)).into()))
    }

    fn scrub(&self) -> Option<Decision> {
        let (leftovers, present) = (&self.goal.restoration.as_ref()?.leftovers, &self.state.inheritable);
        let is_left = leftovers.labels.keys().any(|key| present.labels.contains_key(key))
            || leftovers.annotations.keys().any(|key| present.annotations.contains_key(key));
        let scrub = || {
            if self.state.report.behind { Waiting::Operator.into() } else { Action::Scrub(leftovers.clone()).into() }
        };
        is_left.then(|| self.hold_all().unwrap_or_else(scrub))
    }

    /// Gets the operator to write every rack's template while no pod can follow it, and checks what it wrote.
    fn deliver(&self) -> Option<Decision> {
        let state = self.state;
        let unborn =
            state.cluster.racks().iter().filter(|rack| state.rack(&rack.name).is_none()).map(|rack| rack.name.clone());
        let awaited: Vec<_> =
            state.racks.iter().filter(|rack| rack.nudged).map(|rack| rack.name.clone()).chain(unborn).collect();
        if self.upgrade_is_written() || (awaited.is_empty() && !self.is_pending()) {
            return None;
        }
        let unasked = |rack: &Rack| {
            self.memory.nudges(&rack.name) == Some(0) && self.is_pending() && !self.is_partly_updated(rack)
        };
        if let Some(hold) = self.hold(|rack| unasked(rack) || rack.nudged) {
            return Some(hold);
        }
        if let Some((index, _)) = self.racks().find(|(_, rack)| unasked(rack)) {
            return self.repair().or_else(|| Some(self.nudge(index)));
        }
        if let Some(decision) = self.racks().find_map(|(index, rack)| self.verify(index, rack)) {
            return Some(decision);
        }
        if awaited.is_empty() {
            return None;
        }
        self.pod_in_the_way().or_else(|| self.let_operator_through()).or(Some(Waiting::Templates(awaited).into()))
    }

    /// Whether a rack is on its way to the right template already. A nudge would need a full hold, and bring nothing.
    fn is_partly_updated(&self, rack: &Rack) -> bool {
        let is_under_way = !rack.recreates_updated_pods() && rack.frontier() < rack.replicas;
        is_under_way && !self.state.awaits_template(rack) && !self.goal.open_ended && self.repair().is_none()
    }

    /// A pod that is merely unready may be serving. It goes only when all that are down are still awaiting their repair.
    fn repair(&self) -> Option<Decision> {
        let cures = if self.goal.restoration.is_some() { Cures::Anything } else { Cures::Writable };
        let is_due = |seat: Seat| {
            let pod = self.state.pod_name(seat);
            self.goal.repairs.contains(&pod) && !self.memory.has_repaired(&pod) && cures.apply_to(self.state, seat)
        };
        if self.state.nodes(Node::is_losing_its_data).next().is_some() {
            return None;
        }
        let down = || self.state.nodes(|node| !node.is_ready());
        let all_are_due = down().all(|(seat, _)| is_due(seat));
        let (seat, _) =
            down().find(|(seat, node)| is_due(*seat) && (all_are_due || matches!(node.health, Health::Broken(_))))?;
        Some(Action::Repair(seat, cures).into())
    }

    fn nudge(&self, index: usize) -> Decision {
        if let Some(hold) = self.hold(|rack| rack.name == self.state.racks[index].name) {
            return hold;
        }
        match self.pod_in_the_way() {
            Some(wait) => wait,
            None if self.state.report.behind => Waiting::Operator.into(),
            None => Action::Nudge(index).into(),
        }
    }

    /// The operator writes no template while a pod is not Ready.
    fn pod_in_the_way(&self) -> Option<Decision> {
        let (seat, node) = self.state.nodes(|node| !node.is_ready() && !node.is_departing()).next()?;
        Some(
            Shut::Down { pod: self.state.pod_name(seat), trouble: node.trouble().unwrap_or_default(), quorum: None }
                .into(),
        )
    }

    fn verify(&self, index: usize, rack: &Rack) -> Option<Decision> {
        let nudges = self.memory.nudges(&rack.name).filter(|&nudges| nudges > 0 && !rack.nudged)?;
        let is_tolerated = self.goal.allowed.contains(&FindingId::UnexpectedTemplate);
        let differences = match self.state.required_of(&rack.name) {
            Some(required) if *required != rack.revision.template => required.differences(&rack.revision.template),
            _ if self.goal.open_ended => return None,
            _ if rack.nodes.runs().any(|(_, node)| self.verdict(rack, node) == Some(Verdict::Unexplained)) => {
                Vec::new()
            }
            _ => return None,
        };
        if nudges < MOST_NUDGES && !differences.is_empty() {
            return Some(self.nudge(index));
        }
        (!is_tolerated).then_some(Decision::Refuse(Refusal::UnexpectedTemplate { rack: index, differences }))
    }

    fn adopt(&self) -> Option<Decision> {
        self.racks().filter(|_| !self.upgrade_is_written()).find_map(|(index, rack)| self.adopt_in(index, rack))
    }

    fn adopt_in(&self, index: usize, rack: &Rack) -> Option<Decision> {
        let (ordinal, _) = rack
            .nodes
            .such_that(|node| node.has_pod() && self.verdict(rack, node) == Some(Verdict::Adopt))
            .next_back()?;
        Some(Action::Adopt(Seat { rack: index, ordinal }).into())
    }

    fn follow_scaling(&self) -> Option<Decision> {
        self.state
            .awaits_scaling()
            .then(|| self.let_operator_through().unwrap_or_else(|| self.await_request(Waiting::Scaling)))
    }

    /// Nodes join before any restart, so that they carry quorum, and on the new template, so that they never need one.
    /// They join after an upgrade, unless the upgrade needs them.
    fn add(&self) -> Option<Decision> {
        let (state, desired) = (self.state, &self.goal.cluster);
        let (index, rack) = self.racks().find(|(_, rack)| rack.replicas < desired.members_of(&rack.name))?;
        let upgrade_goes_first = state.is_upgrade_to(&desired.spec.version)
            && (self.upgrade_is_written()
                || self.top_seats().all(|seat| self.gate.survives(Outage::Restart, seat).is_ok()));
        if upgrade_goes_first {
            return None;
        }
        if let Err(shut) = self.gate.all_up() {
            return Some(self.park(shut));
        }
        let write = || {
            let grown = state.cluster.with_members(&rack.name, rack.replicas + 1);
            Action::Write(Stage::Add(Seat { rack: index, ordinal: rack.replicas }), Arc::new(grown)).into()
        };
        let restarts_follow = self.racks().any(|(_, rack)| self.needs_restarts(rack));
        let clear_the_way = if restarts_follow { self.let_operator_through() } else { self.release() };
        clear_the_way.or_else(|| Some(write()))
    }

    fn restart(&self) -> Option<Decision> {
        let (index, rack) = self.racks().find(|(_, rack)| self.needs_restarts(rack) && !self.upgrade_is_written())?;
        self.rest(Some(index)).or_else(|| self.restart_in(index, rack))
    }

    fn restart_in(&self, index: usize, rack: &Rack) -> Option<Decision> {
        let seat = Seat { rack: index, ordinal: rack.frontier().checked_sub(1)? };
        Some(self.gate.check(Outage::Restart, seat).map_or_else(Decision::from, |()| Action::Restart(seat).into()))
    }

    /// Ends the hold once every pod is back. A rack that is to be emptied is never restarted, and stays pinned.
    fn release(&self) -> Option<Decision> {
        let is_due = |rack: &Rack| rack.is_restrained() && rack.frontier() == 0;
        if self.upgrade_is_written() || !self.state.racks.iter().any(Rack::is_restrained) {
            return None;
        }
        if let Some(wait) = self.pod_in_the_way() {
            return self.rest(None).or(Some(wait));
        }
        self.racks()
            .find(|(_, rack)| is_due(rack))
            .map(|(index, _)| Action::Release(index).into())
            .or_else(|| self.let_operator_through())
    }

    fn upgrade(&self) -> Option<Decision> {
        let (state, desired) = (self.state, &self.goal.cluster);
        if !state.is_upgrade_to(&desired.spec.version) {
            return None;
        }
        let upgraded = stages::upgrade(&state.cluster, desired);
        if upgraded == *state.cluster && (self.memory.upgrade_started || !operator_is_blocked(state)) {
            return Some(self.await_request(Waiting::Upgrade));
        }
        let shut = self.top_seats().find_map(|seat| self.gate.check(Outage::Restart, seat).err());
        Some(shut.map_or_else(|| Action::Upgrade(Arc::new(upgraded)).into(), Decision::from))
    }

    fn decommission(&self) -> Option<Decision> {
        let (index, rack) = self.racks().find(|(_, rack)| rack.replicas > self.goal.cluster.members_of(&rack.name))?;
        let seat = Seat { rack: index, ordinal: rack.replicas - 1 };
        let shrunk = || Arc::new(self.state.cluster.with_members(&rack.name, seat.ordinal));
        Some(
            self.gate
                .check(Outage::Decommission, seat)
                .map_or_else(Decision::from, |()| Action::Write(Stage::Decommission(seat), shrunk()).into()),
        )
    }

    fn finish(&self) -> Option<Decision> {
        let (state, desired) = (self.state, &self.goal.cluster);
        let removed = state.racks.iter().filter(|rack| desired.rack(&rack.name).is_none());
        let leftovers: Vec<_> =
            removed.clone().flat_map(|rack| &rack.leftovers).map(|leftover| leftover.name.clone()).collect();
        if !leftovers.is_empty() {
            return Some(Shut::Leftovers(leftovers).into());
        }
        if self.memory.must_settle || removed.count() > 0 {
            let busy = self
                .gate
                .all_up()
                .err()
                .map(Decision::from)
                .or(state.report.behind.then_some(Waiting::Operator.into()));
            let cleanup = (!state.cleanup_jobs.is_empty()).then(|| Shut::Cleanup(state.cleanup_jobs.clone()).into());
            let wait =
                busy.or(cleanup).or(state.report.progressing.clone().map(|message| Waiting::Rollout(message).into()));
            if wait.is_some() {
                return wait;
            }
        }
        (state.cluster != *desired && !self.memory.finished)
            .then(|| Action::Write(Stage::Finish, desired.clone()).into())
    }

    /// Pins every rack whose template is final. A ragged rack cannot be pinned, and is brought up to date first.
    fn let_operator_through(&self) -> Option<Decision> {
        let mut delivered = self.racks().filter(|(_, rack)| !rack.nudged);
        if let Some((index, rack)) = self.racks().find(|(_, rack)| !rack.nudged && rack.is_ragged()) {
            let hold = (!rack.is_held()).then_some(Action::Hold(index).into());
            return hold.or_else(|| self.adopt_in(index, rack)).or_else(|| self.restart_in(index, rack));
        }
        let is_scaling = |rack: &Rack| rack.replicas != self.state.cluster.members_of(&rack.name);
        let (index, rack) = delivered.find(|(_, rack)| rack.partition != rack.frontier() && !is_scaling(rack))?;
        Some(Action::Pin { rack: index, partition: rack.frontier() }.into())
    }

    /// Waits at a shut gate, with every rack at rest if there are still pods to restart.
    fn park(&self, shut: Shut) -> Decision {
        if self.racks().any(|(_, rack)| self.needs_restarts(rack)) {
            self.rest(None).unwrap_or(shut.into())
        } else {
            shut.into()
        }
    }

    fn rest(&self, stepping: Option<usize>) -> Option<Decision> {
        rest::next(self.state, &self.goal.cluster, self.memory, stepping).map(Decision::from)
    }

    /// Holds every rack in full, as a write that changes a template needs.
    fn hold_all(&self) -> Option<Decision> {
        self.hold(|_| true)
    }

    fn hold(&self, is_meant: impl Fn(&Rack) -> bool) -> Option<Decision> {
        let partition = |rack: &Rack| if is_meant(rack) { rack.replicas } else { 0 };
        let hold = || self.state.racks.iter().position(|rack| is_meant(rack) && rack.is_loose()).map(Action::Hold);
        rest::keep_updated_pods(self.state, &self.goal.cluster, partition).or_else(hold).map(Decision::from)
    }

    /// Whether a template may be on its way to pods, or held back from them.
    fn is_pending(&self) -> bool {
        let is_unsettled =
            |rack: &Rack| rack.is_restrained() || rack.frontier() > 0 || self.state.awaits_template(rack);
        !self.upgrade_is_written()
            && self
                .state
                .racks
                .iter()
                .any(|rack| is_unsettled(rack) || self.state.undoes_hand_edit(rack, &self.goal.cluster))
    }

    fn upgrade_is_written(&self) -> bool {
        self.state.is_upgrade_to(&self.state.cluster.spec.version)
    }

    fn needs_restarts(&self, rack: &Rack) -> bool {
        rack.frontier() > 0 && self.goal.cluster.members_of(&rack.name) > 0
    }

    /// None for a node that is up to date.
    fn verdict(&self, rack: &Rack, node: &Node) -> Option<Verdict> {
        (!node.is_on(&rack.revision)).then(|| adoption::verdict(&node.revision, &rack.revision, &self.goal.adopt_keys))
    }

    /// One node of each rack, which stands for all of that rack.
    fn top_seats(&self) -> impl Iterator<Item = Seat> {
        self.racks().filter_map(|(index, rack)| Some(Seat { rack: index, ordinal: rack.nodes.count().checked_sub(1)? }))
    }

    fn racks(&self) -> impl Iterator<Item = (usize, &Rack)> {
        self.state.racks.iter().enumerate()
    }
}
