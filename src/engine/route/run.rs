//! Runs the engine to the end against the simulation, and measures availability at every step.

use std::sync::Arc;

use super::{Loss, Obstacle, Outcome, Route, Step, StepKind, describe, step_of};
use crate::availability::database::{Availability, Database};
use crate::availability::replicas::Datacenter;
use crate::engine::decision::{Action, Decision, Goal, Memory, Refusal, Stage, Waiting};
use crate::engine::gate::Shut;
use crate::engine::nodes::Node;
use crate::engine::safe;
use crate::engine::simulation::{self, Move, Rest};
use crate::engine::state::{Outage, Seat, State};
use crate::object::Cluster;
use crate::operator::dead_ends;

/// What the operator does when `desired` is simply written.
pub fn direct(state: &State, desired: &Arc<Cluster>, database: &Database) -> Route {
    let mut run = Run::new(state, database);
    run.write(|state| state.write(desired.clone()));
    let rest = run.let_operator_work();
    let end = &run.state;
    let has_work_left = end.awaits_scaling()
        || end.racks.len() != desired.racks().len()
        || end
            .racks
            .iter()
            .any(|rack| end.awaits_template(rack) || rack.frontier() > 0 || rack.nodes.count() < rack.replicas);
    let (outcome, obstacle) = match rest {
        Obstacle::Operator(Rest::Ignored(_)) => (Outcome::Completes, Some(rest)),
        Obstacle::Operator(Rest::Finished | Rest::Unready(_) | Rest::Held(_)) if !has_work_left => {
            let fault = dead_ends::refused_service(state.exists.then_some(&state.cluster), desired);
            fault.map_or((Outcome::Completes, None), |fault| {
                (Outcome::Stuck, Some(Obstacle::Operator(Rest::DeadEnd(fault))))
            })
        }
        _ => (Outcome::Stuck, Some(rest)),
    };
    run.into_route(outcome, obstacle)
}

/// What `apply --safe` does, assuming that whatever it waits for comes to pass.
pub fn safe(state: &State, goal: &Goal, database: &Database) -> Route {
    let mut run = Run::new(state, database);
    let obstacle = match dead_ends::refused_service(state.exists.then_some(&state.cluster), &goal.cluster) {
        Some(fault) => Some(Obstacle::Operator(Rest::DeadEnd(fault))),
        None => run.drive(goal).err(),
    };
    if obstacle.is_some() {
        run.steps.clear();
    }
    run.into_route(if obstacle.is_some() { Outcome::Refused } else { Outcome::Completes }, obstacle)
}

struct Run<'a> {
    state: State,
    database: std::borrow::Cow<'a, Database>,
    standstill: Option<Rest>,
    steps: Vec<Step>,
    /// The last measurement, which most steps repeat.
    measured: Option<(Datacenter, Arc<Availability>)>,
}

impl<'a> Run<'a> {
    fn new(state: &State, database: &'a Database) -> Self {
        let mut state = state.clone();
        for seat in state.restarting() {
            state.renew(seat);
        }
        let standstill = simulation::standstill(&state);
        Self { state, database: std::borrow::Cow::Borrowed(database), standstill, steps: Vec::new(), measured: None }
    }

    fn into_route(self, outcome: Outcome, obstacle: Option<Obstacle>) -> Route {
        let quorum_lost = self.steps.iter().any(|step| step.quorum_loss.is_some());
        let explanation = obstacle.as_ref().and_then(|obstacle| obstacle.explain(&self.state));
        Route { outcome, quorum_lost, steps: self.steps, explanation, obstacle, end: self.state }
    }

    fn write(&mut self, write: impl FnOnce(&mut State)) {
        write(&mut self.state);
        (self.state.report.behind, self.standstill) = (false, simulation::standstill(&self.state));
    }

    fn drive(&mut self, goal: &Goal) -> Result<(), Obstacle> {
        let mut memory = Memory::new(&self.state);
        loop {
            let action = match safe::next(&self.state, goal, &self.database, &memory) {
                Decision::Do(action) => action,
                Decision::Refuse(refusal) => return Err(Obstacle::Refusal(refusal)),
                Decision::Wait(waiting) => {
                    self.wait(&waiting)?;
                    continue;
                }
                Decision::Done if self.steps.is_empty() => return Ok(()),
                Decision::Done => {
                    return match self.let_operator_work() {
                        Obstacle::Operator(Rest::Finished | Rest::Unready(_)) => Ok(()),
                        obstacle => Err(obstacle),
                    };
                }
            };
            self.record_action(&action);
            memory.note(&self.state, &action);
            match action {
                Action::Write(Stage::Create | Stage::Settings | Stage::Finish, _) | Action::Upgrade(_) => {
                    self.write(|state| state.undergo(&action))
                }
                _ => self.state.undergo(&action),
            }
        }
    }

    /// Lets the operator move; if it cannot, lets pods recover and Jobs end; if there are none, gives up.
    fn wait(&mut self, waiting: &Waiting) -> Result<(), Obstacle> {
        let Err(obstacle) = self.play_one() else { return Ok(()) };
        if matches!(waiting, Waiting::Gate(_) | Waiting::Upgrade) {
            self.record(StepKind::Wait, None, None).detail = Some(waiting.to_string());
        }
        let peers_were_down = self.database.peers.iter().any(|peer| peer.down() > 0);
        if peers_were_down {
            self.database.to_mut().peers.iter_mut().for_each(Datacenter::bring_up);
            self.measured = None;
        }
        if self.state.recover() || peers_were_down { Ok(()) } else { Err(obstacle) }
    }

    fn let_operator_work(&mut self) -> Obstacle {
        loop {
            if let Err(obstacle) = self.play_one() {
                return obstacle;
            }
        }
    }

    fn play_one(&mut self) -> Result<(), Obstacle> {
        let played =
            self.standstill.clone().map_or_else(|| simulation::next(&self.state), Err).map_err(Obstacle::Operator)?;
        match played {
            Move::Restart(seat) => drop(self.record(StepKind::Restart, Some(seat), Some(Outage::Restart))),
            Move::Stop(seat) => drop(self.record(StepKind::Stop, Some(seat), Some(Outage::Decommission))),
            Move::Discard(seat) => drop(self.record(StepKind::Delete, Some(seat), Some(Outage::Decommission))),
            Move::Decommission(seat) => {
                if let Some(demand) =
                    self.database.stranded_tablets(&self.state.census(None), &self.state.racks[seat.rack].name)
                {
                    let shut = Shut::Tablets { pod: self.state.pod_name(seat), demand: demand.clone() };
                    return Err(Obstacle::Refusal(Refusal::Gate(shut)));
                }
                self.record(StepKind::Decommission, Some(seat), Some(Outage::Decommission));
            }
            _ => {}
        }
        let joining = matches!(played, Move::Add(_)).then(|| self.measure(self.state.census(None)));
        self.state.play(played);
        if let (Move::Add(seat), Some(before)) = (played, joining) {
            self.record(StepKind::Add, Some(seat), None).availability = before;
        }
        Ok(())
    }

    /// Lists the actions that a person would name; moving partitions to and fro is not among them.
    fn record_action(&mut self, action: &Action) {
        let has_held = || self.steps.iter().any(|step| step.action == StepKind::Hold);
        let first_hold = matches!(action, Action::Pin { rack, .. } if self.state.racks[*rack].holder.is_none());
        let step = if first_hold { Some((StepKind::Hold, None)) } else { step_of(action) };
        // Adds, restarts and decommissions are listed when the operator makes them.
        let Some((kind, seat)) = step.filter(|(kind, _)| !kind.moves_a_node() || matches!(action, Action::Repair(..)))
        else {
            return;
        };
        if kind == StepKind::Hold && has_held() {
            return;
        }
        let repeats = matches!(kind, StepKind::Deliver | StepKind::Release)
            && self.steps.last().is_some_and(|last| last.action == kind);
        if !repeats {
            let detail = describe(&self.state, action);
            self.record(kind, seat, None).detail = detail;
        }
    }

    fn record(&mut self, action: StepKind, seat: Option<Seat>, outage: Option<Outage>) -> &mut Step {
        let availability = self.measure(self.state.census(outage.zip(seat)));
        let state = &self.state;
        let stops_a_live_node = seat.and_then(|seat| state.node(seat)).is_some_and(Node::is_up);
        let loses = outage.zip(seat).filter(|_| stops_a_live_node && availability.lost().is_some());
        let unready = seat.filter(|_| action.moves_a_node());
        let step = Step {
            action,
            pod: seat.map(|seat| state.pod_name(seat)),
            rack: seat.map(|seat| state.racks[seat.rack].name.clone()),
            detail: None,
            availability,
            quorum_loss: loses.map(|outage| self.cause_of_loss(outage)),
            pdb: state.budgets.iter().map(|budget| state.allowance(budget, unready)).collect(),
            labels: seat.map(|seat| state.racks[seat.rack].revision.labels.clone()),
        };
        self.steps.push_mut(step)
    }

    fn measure(&mut self, census: Datacenter) -> Arc<Availability> {
        match &self.measured {
            Some((same, availability)) if *same == census => availability.clone(),
            _ => {
                let availability = Arc::new(self.database.availability(&census, self.state.running_version()));
                self.measured = Some((census, availability.clone()));
                availability
            }
        }
    }

    fn cause_of_loss(&self, (outage, seat): (Outage, Seat)) -> Loss {
        let mut at_rest = self.database.clone().into_owned();
        at_rest.peers.iter_mut().for_each(|peer| peer.roaming = 0);
        if at_rest.availability(&self.state.census(None), None).lost().is_some() {
            return Loss::AlreadyLost;
        }
        at_rest.peers.iter_mut().for_each(Datacenter::bring_up);
        let mut alone = self.state.census(Some((outage, seat)));
        alone.bring_up();
        alone.racks[seat.rack].down = (outage == Outage::Restart).into();
        if at_rest.availability(&alone, None).lost().is_some() { Loss::Topology } else { Loss::UnsafeNow }
    }
}
