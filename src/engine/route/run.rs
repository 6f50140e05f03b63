//! Runs the engine to the end against the simulation, and measures availability at every step.

use std::sync::Arc;

use super::{Obstacle, Outcome, QuorumLossCause, Route, Step, StepKind, describe, step_of};
use crate::engine;
use crate::engine::decision::{Action, Decision, Refusal, Waiting, WriteStage};
use crate::engine::gate::Blocker;
use crate::engine::goal::Goal;
use crate::engine::node_work::WorkAction;
use crate::engine::node_work::replace::ReplaceWrite;
use crate::engine::progress::Progress;
use crate::engine::simulation::{self, Move, StallReason};
use crate::model::node_work::{FoundAs, NodeWork};
use crate::model::nodes::Node;
use crate::model::state::{KnownMatches, NodeRef, Outage, Rack, State};
use crate::operator::cluster::ScyllaCluster;
use crate::operator::dead_ends;
use crate::scylladb::database::{Availability, Database};
use crate::scylladb::replicas::Datacenter;

/// What the operator does when `desired` is simply written.
pub fn direct(state: &State, desired: &Arc<ScyllaCluster>, database: &Database) -> Route {
    let mut run = Run::new(state, &NodeWork::default(), database);
    run.write(|state| state.write(desired.clone()));
    let rest = run.let_operator_work();
    let has_work_left = run.state.has_work_left();
    let (outcome, obstacle) = match rest {
        Obstacle::Operator(StallReason::Ignored(_)) => (Outcome::Completes, Some(rest)),
        Obstacle::Operator(StallReason::Finished | StallReason::Unready(_) | StallReason::Held(_))
            if !has_work_left =>
        {
            let fault = dead_ends::refused_service(state.exists.then_some(&state.cluster), desired);
            fault.map_or((Outcome::Completes, None), |fault| {
                (Outcome::Stuck, Some(Obstacle::Operator(StallReason::DeadEnd(fault))))
            })
        }
        _ => (Outcome::Stuck, Some(rest)),
    };
    let is_stuck_as_before = obstacle.as_ref().is_some_and(|obstacle| is_beside_the_point(obstacle, state, &run.state));
    Route { is_stuck_as_before, ..run.into_route(outcome, obstacle) }
}

/// A tag that the operator cannot parse keeps it from updating pods. That was so before, and no pod needs an update.
fn is_beside_the_point(obstacle: &Obstacle, start: &State, end: &State) -> bool {
    let Obstacle::Operator(StallReason::DeadEnd(fault)) = obstacle else { return false };
    let is_its_cause =
        |rack: &Rack| dead_ends::unparsable_version(&rack.version, &rack.version).as_ref() == Some(fault);
    start.racks.iter().any(is_its_cause) && !end.has_work_left()
}

/// What `apply --safe` does, assuming that whatever it waits for comes to pass.
pub fn safe(state: &State, goal: &Goal, database: &Database) -> Route {
    run_safely(Run::new(state, goal.work(), database), goal)
}

/// The same with a decision for every node.
#[cfg(test)]
pub fn safe_node_by_node(state: &State, goal: &Goal, database: &Database) -> Route {
    run_safely(Run { takes_strides: false, ..Run::new(state, goal.work(), database) }, goal)
}

fn run_safely(mut run: Run, goal: &Goal) -> Route {
    let state = &run.state;
    let obstacle = match dead_ends::refused_service(state.exists.then_some(&state.cluster), &goal.cluster) {
        Some(fault) => Some(Obstacle::Operator(StallReason::DeadEnd(fault))),
        None => run.drive(goal).err(),
    };
    if obstacle.is_some() {
        run.steps.clear();
    }
    run.into_route(if obstacle.is_some() { Outcome::Refused } else { Outcome::Completes }, obstacle)
}

pub(super) struct Run<'a> {
    pub state: State,
    pub database: std::borrow::Cow<'a, Database>,
    takes_strides: bool,
    standstill: Option<StallReason>,
    began_held: bool,
    /// No template is ours, so whatever a StatefulSet restarts is the operator's doing.
    only_works_on_nodes: bool,
    /// By budget.
    matches: Vec<KnownMatches>,
    pub steps: Vec<Step>,
    /// The last measurement, which most steps repeat.
    measured: Option<(Datacenter, Arc<Availability>)>,
    /// Where the adds begin that the operator has asked for at once, and its move.
    joining: Option<(usize, Move)>,
}

impl<'a> Run<'a> {
    /// A pod that a rollout is restarting is taken to come back, unless the work goes ahead while it is down.
    fn new(state: &State, work: &NodeWork, database: &'a Database) -> Self {
        let mut state = state.clone();
        for node_ref in state.restarting() {
            let task = work.task_of(&state.pod_name(node_ref)).filter(|_| work.stands_alone());
            if task.is_none_or(|task| task.found != FoundAs::Down) {
                state.renew(node_ref);
            }
        }
        let standstill = simulation::standstill(&state);
        Self {
            matches: state.budgets.iter().map(|_| KnownMatches::default()).collect(),
            only_works_on_nodes: work.stands_alone(),
            began_held: state.racks.iter().any(|rack| rack.holder.is_some()),
            state,
            database: std::borrow::Cow::Borrowed(database),
            takes_strides: true,
            standstill,
            steps: Vec::new(),
            measured: None,
            joining: None,
        }
    }

    fn into_route(self, outcome: Outcome, obstacle: Option<Obstacle>) -> Route {
        let quorum_lost = self.steps.iter().any(|step| step.quorum_loss.is_some());
        let explanation = obstacle.as_ref().and_then(|obstacle| obstacle.explain(&self.state));
        Route {
            outcome,
            quorum_lost,
            steps: self.steps,
            explanation,
            obstacle,
            is_stuck_as_before: false,
            end: self.state,
        }
    }

    fn write(&mut self, write: impl FnOnce(&mut State)) {
        write(&mut self.state);
        self.state.report.behind = false;
        self.standstill = simulation::standstill(&self.state);
    }

    fn drive(&mut self, goal: &Goal) -> Result<(), Obstacle> {
        let start = self.state.clone();
        let mut progress = Progress::new(&start);
        loop {
            let decided = engine::next(&self.state, goal, &self.database, &progress);
            engine::log::decided(&self.state, &decided, "the simulation");
            let action = match decided.decision {
                Decision::Do(action) => action,
                Decision::Refuse(refusal) => return Err(Obstacle::Refusal(refusal)),
                Decision::Wait(waiting) => {
                    self.wait(&waiting)?;
                    continue;
                }
                Decision::Done if self.steps.is_empty() || goal.work().stands_alone() => return Ok(()),
                Decision::Done => {
                    return match self.let_operator_work() {
                        Obstacle::Operator(StallReason::Finished | StallReason::Unready(_)) => Ok(()),
                        obstacle if is_beside_the_point(&obstacle, &start, &self.state) => Ok(()),
                        obstacle => Err(obstacle),
                    };
                }
            };
            if !(self.takes_strides && self.stride(&action, goal, &mut progress)?) {
                self.take(&action, &mut progress);
            }
        }
    }

    pub(super) fn take(&mut self, action: &Action, progress: &mut Progress) {
        self.record_action(action);
        progress.note(&self.state, action);
        match action {
            Action::Write(WriteStage::Create | WriteStage::Settings | WriteStage::Finish, _) | Action::Upgrade(_) => {
                self.write(|state| state.apply_action(action))
            }
            _ => self.state.apply_action(action),
        }
    }

    /// Lets the operator move; if it cannot, lets pods recover and Jobs end; if there are none, gives up.
    fn wait(&mut self, waiting: &Waiting) -> Result<(), Obstacle> {
        if let Waiting::Replace(node_ref, pod) = waiting {
            if !self.lists_replace_of(pod) {
                self.record(StepKind::Wait, None, None).detail = Some(waiting.to_string());
            }
            self.state.finish_replace(*node_ref);
            return Ok(());
        }
        if let Waiting::Eviction(pod) = waiting
            && let Some(node_ref) = self.state.node_named(pod)
        {
            self.state.note_new_pod(node_ref);
            return Ok(());
        }
        if let Waiting::Growth(_) = waiting {
            self.record(StepKind::Wait, None, None).detail = Some(waiting.to_string());
            self.state.volumes.settle();
            return Ok(());
        }
        let Err(obstacle) = self.play_one() else { return Ok(()) };
        if matches!(waiting, Waiting::Gate(_) | Waiting::Upgrade) {
            self.record(StepKind::Wait, None, None).detail = Some(waiting.to_string());
        }
        let peers_were_down = self.database.peers.iter().any(|peer| peer.down() > 0);
        if peers_were_down {
            self.database.to_mut().peers.iter_mut().for_each(Datacenter::bring_up);
            self.measured = None;
        }
        if self.state.recover() || peers_were_down || self.let_peers_work(waiting) { Ok(()) } else { Err(obstacle) }
    }

    /// Lets another datacenter end its step or its upgrade, if that is what is waited for.
    fn let_peers_work(&mut self, waiting: &Waiting) -> bool {
        let Waiting::Gate(blocker @ (Blocker::BusyElsewhere { .. } | Blocker::MixedVersions { .. })) = waiting else {
            return false;
        };
        for peer in &mut self.database.to_mut().activities {
            peer.under_way = None;
            if matches!(blocker, Blocker::MixedVersions { .. }) {
                peer.version = peer.coming_version.take().or(peer.version);
            }
        }
        true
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
        self.play(played)?;
        if self.state.is_parallel() {
            self.note_joining(played);
        }
        Ok(())
    }

    pub(super) fn play(&mut self, played: Move) -> Result<(), Obstacle> {
        match played {
            Move::Restart(node_ref) if self.state.is_doomed(node_ref) => self.record_replace(node_ref),
            Move::Restart(node_ref) => {
                let detail = self.only_works_on_nodes.then(|| "by the operator's rollout".to_owned());
                self.record(StepKind::Restart, Some(node_ref), Some(Outage::Restart)).detail = detail;
            }
            Move::Stop(node_ref) => drop(self.record(StepKind::Stop, Some(node_ref), Some(Outage::Decommission))),
            Move::Discard(node_ref) => drop(self.record(StepKind::Delete, Some(node_ref), Some(Outage::Decommission))),
            Move::Decommission(node_ref) => {
                if let Some(requirement) =
                    self.database.stranded_tablets(&self.state.node_counts(), &self.state.racks[node_ref.rack].name)
                {
                    let blocker =
                        Blocker::Tablets { pod: self.state.pod_name(node_ref), requirement: requirement.clone() };
                    return Err(Obstacle::Refusal(Refusal::Gate(blocker)));
                }
                self.record(StepKind::Decommission, Some(node_ref), Some(Outage::Decommission));
            }
            _ => {}
        }
        let joining = matches!(played, Move::Add(_)).then(|| self.measure(self.state.node_counts()));
        self.state.play(played);
        if let (Move::Add(node_ref), Some(before)) = (played, joining) {
            self.record(StepKind::Add, Some(node_ref), None).availability = before;
        }
        Ok(())
    }

    /// In parallel, a rack's new nodes join together, and so do those of all new racks.
    fn note_joining(&mut self, played: Move) {
        match (played, self.joining) {
            (Move::Create(_), Some((_, Move::Create(_)))) => {}
            (Move::Create(_) | Move::Grow(_), _) => self.joining = Some((self.steps.len(), played)),
            (Move::Add(NodeRef { rack, ordinal }), Some((first, _)))
                if ordinal + 1 == self.state.racks[rack].replicas =>
            {
                let together = self.steps.len() - first;
                for step in self.steps[first..].iter_mut().filter(|_| together > 1) {
                    step.join_together = Some(together);
                    step.detail = Some(format!("one of {together} that join together"));
                }
            }
            (Move::Add(_), _) => {}
            _ => self.joining = None,
        }
    }

    /// Lists the actions that a person would name; moving partitions to and fro is not among them.
    fn record_action(&mut self, action: &Action) {
        match action {
            Action::Work(WorkAction::Replace(node_ref, _)) => return self.record_replace(*node_ref),
            Action::Work(WorkAction::Evict(node_ref, _)) => {
                let detail = describe(&self.state, action);
                return self.record(StepKind::Restart, Some(*node_ref), Some(Outage::Restart)).detail = detail;
            }
            _ => {}
        }
        // An apply that is picked up may go on with a node first, under the holds that it has left.
        let has_held =
            || self.steps.iter().any(|step| step.action == StepKind::Hold || (self.began_held && step.pod.is_some()));
        let first_hold = matches!(action, Action::Pin { rack, .. } if self.state.racks[*rack].holder.is_none());
        let step = if first_hold { Some((StepKind::Hold, None)) } else { step_of(action) };
        // Adds, restarts and decommissions are listed when the operator makes them.
        let Some((kind, node_ref)) =
            step.filter(|(kind, _)| !kind.moves_a_node() || matches!(action, Action::Repair(..)))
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
            let step = self.record(kind, node_ref, None);
            step.detail = detail;
            step.is_a_repair = matches!(action, Action::Repair(..));
            step.is_mechanical = !matches!(action, Action::Work(_))
                && matches!(kind, StepKind::Hold | StepKind::Write | StepKind::Deliver | StepKind::Release);
            if kind == StepKind::Recreate {
                step.pdb.iter_mut().for_each(|allowance| allowance.disruptions_allowed = 0);
            }
        }
    }

    /// One step stands for all writes of a replace.
    fn record_replace(&mut self, node_ref: NodeRef) {
        if !self.lists_replace_of(&self.state.pod_name(node_ref)) {
            let detail = describe(&self.state, &Action::Work(WorkAction::Replace(node_ref, ReplaceWrite::DeleteClaim)));
            self.record(StepKind::Replace, Some(node_ref), Some(Outage::Restart)).detail = detail;
        }
    }

    fn lists_replace_of(&self, pod: &str) -> bool {
        self.steps.iter().any(|step| step.action == StepKind::Replace && step.pod.as_deref() == Some(pod))
    }

    fn record(&mut self, action: StepKind, node_ref: Option<NodeRef>, outage: Option<Outage>) -> &mut Step {
        let counts = match outage {
            Some(outage) => self.state.node_counts_during(outage, node_ref.as_slice()),
            None => self.state.node_counts(),
        };
        let availability = self.measure(counts);
        let state = &self.state;
        let stops_a_live_node = node_ref.and_then(|node_ref| state.node(node_ref)).is_some_and(Node::is_up);
        let loses = if stops_a_live_node && availability.lost().is_some() { outage.zip(node_ref) } else { None };
        let unready = if action.moves_a_node() { node_ref } else { None };
        let quorum_loss = loses.map(|outage| self.cause_of_loss(outage));
        let budgets = state.budgets.iter().zip(&mut self.matches);
        let step = Step {
            action,
            pod: node_ref.map(|node_ref| state.pod_name(node_ref)),
            rack: node_ref.map(|node_ref| state.racks[node_ref.rack].name.clone()),
            detail: None,
            join_together: None,
            availability,
            quorum_loss,
            pdb: budgets.map(|(budget, known)| state.allowance_again(budget, unready, known)).collect(),
            is_a_repair: false,
            is_mechanical: false,
            labels: node_ref.map(|node_ref| state.racks[node_ref.rack].revision.labels.clone()),
        };
        self.steps.push_mut(step)
    }

    fn measure(&mut self, node_counts: Datacenter) -> Arc<Availability> {
        match &self.measured {
            Some((same, availability)) if *same == node_counts => availability.clone(),
            _ => {
                let availability = Arc::new(self.database.availability(&node_counts, self.state.running_version()));
                self.measured = Some((node_counts, availability.clone()));
                availability
            }
        }
    }

    fn cause_of_loss(&self, (outage, node_ref): (Outage, NodeRef)) -> QuorumLossCause {
        let mut at_rest = self.database.clone().into_owned();
        at_rest.peers.iter_mut().for_each(|peer| peer.roaming = 0);
        if at_rest.availability(&self.state.node_counts(), None).lost().is_some() {
            return QuorumLossCause::AlreadyLost;
        }
        at_rest.peers.iter_mut().for_each(Datacenter::bring_up);
        let mut alone = self.state.node_counts_during(outage, &[node_ref]);
        alone.bring_up();
        alone.racks[node_ref.rack].down = (outage == Outage::Restart).into();
        if at_rest.availability(&alone, None).lost().is_some() {
            QuorumLossCause::Topology
        } else {
            QuorumLossCause::UnsafeNow
        }
    }
}
