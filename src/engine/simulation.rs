//! The operator and the StatefulSet controller, played one move at a time, and the effect of our own actions.

use std::sync::Arc;

use super::change::Cures;
use super::decision::{Action, WriteStage};
use crate::k8s::path::Path;
use crate::model::nodes::{Health, Node, NodeCondition, Revision, RevisionSource};
use crate::model::state::{NodeRef, OperatorReport, Rack, State};
use crate::operator::dead_ends::{self, DeadEnd};
use crate::operator::labels;
use crate::operator::release::Behaviour;
use crate::operator::template::Template;

/// Racks are indices into [`State::racks`], except where a rack is created from its position in the spec.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Move {
    Add(NodeRef),
    Restart(NodeRef),
    Decommission(NodeRef),
    /// A node that is marked as decommissioned loses its pod and volume at once.
    Discard(NodeRef),
    /// A StatefulSet has a pod too many, or is deleted. The node is neither decommissioned nor loses its volume.
    Stop(NodeRef),
    Create(usize),
    Prune(usize),
    Grow(usize),
    Update(usize),
    Upgrade,
}

/// Why nothing moves.
#[derive(Clone, Debug, PartialEq)]
pub enum StallReason {
    Finished,
    /// Waiting for a pod to turn Ready.
    Unready(NodeRef),
    Held(usize),
    /// A node is leaving although the spec wants it.
    Wedged(NodeRef),
    DeadEnd(DeadEnd),
    /// As a dead end, but the cluster goes on reporting that it is rolled out.
    Ignored(DeadEnd),
}

/// What keeps the operator from every StatefulSet. It depends on the spec alone.
pub fn standstill(state: &State) -> Option<StallReason> {
    let cluster = &state.cluster;
    let release = state.operator.release;
    dead_ends::ignored(cluster, release)
        .map(StallReason::Ignored)
        .or_else(|| dead_ends::frozen(cluster, release).map(StallReason::DeadEnd))
}

/// The next move, given that there is no [`standstill`].
pub fn next(state: &State) -> Result<Move, StallReason> {
    let of_controller = |(index, rack)| controller_move(index, rack, state.is_parallel());
    if let Some(pod_move) = state.racks.iter().enumerate().find_map(of_controller) {
        return Ok(pod_move);
    }
    if let Some(index) = state.racks.iter().position(|rack| state.cluster.rack(&rack.name).is_none()) {
        let rack = &state.racks[index];
        // With no StatefulSet to delete, its pods stay.
        let top = if rack.lacks_stateful_set { None } else { rack.nodes.count().checked_sub(1) };
        return Ok(top.map_or(Move::Prune(index), |ordinal| Move::Stop(NodeRef { rack: index, ordinal })));
    }
    let phases = [create_racks, scale, await_all, update];
    phases.iter().find_map(|phase| phase(state)).unwrap_or(Err(StallReason::Finished))
}

type OperatorStep = Option<Result<Move, StallReason>>;

/// Pods start in order and are replaced from the top, each only while all others are Ready. In parallel, only a
/// replacement waits, and only for the pods above it.
fn controller_move(index: usize, rack: &Rack, is_parallel: bool) -> Option<Move> {
    if rack.lacks_stateful_set || !(is_parallel || rack.all_ready()) {
        return None;
    }
    if rack.nodes.count() > rack.replicas {
        return Some(Move::Stop(NodeRef { rack: index, ordinal: rack.nodes.count() - 1 }));
    }
    if rack.nodes.count() < rack.replicas {
        return Some(Move::Add(NodeRef { rack: index, ordinal: rack.nodes.count() }));
    }
    let ordinal = rack.frontier().checked_sub(1).filter(|&ordinal| ordinal >= rack.partition)?;
    let is_awaited = rack.nodes.such_that(|node| !node.is_ready()).any(|(down, _)| down > ordinal);
    (!is_awaited).then_some(Move::Restart(NodeRef { rack: index, ordinal }))
}

fn waiting_on(index: usize, rack: &Rack) -> Option<StallReason> {
    let unready = rack.nodes.such_that(|node| !node.is_ready()).next();
    let rest =
        unready.map_or(StallReason::Held(index), |(ordinal, _)| StallReason::Unready(NodeRef { rack: index, ordinal }));
    (!rack.is_rolled_out()).then_some(rest)
}

fn create_racks(state: &State) -> OperatorStep {
    let mut missing = None;
    for (position, wanted) in state.cluster.racks().iter().enumerate() {
        match state.racks.iter().enumerate().find(|(_, rack)| rack.name == wanted.name && !rack.lacks_stateful_set) {
            None if state.operator.release.does(Behaviour::CreatesRacksEagerly) => {
                return Some(create(state, position));
            }
            None => missing = missing.or(Some(position)),
            Some((_, rack)) if i64::from(rack.replicas) != i64::from(wanted.members.unwrap_or(0)) => {}
            Some((index, rack)) => {
                if let Some(rest) = waiting_on(index, rack) {
                    return Some(Err(rest));
                }
            }
        }
    }
    missing.map(|position| create(state, position))
}

fn create(state: &State, position: usize) -> Result<Move, StallReason> {
    let rack = &state.cluster.racks()[position];
    let fault = negative_members(state, &rack.name)
        .or_else(|| dead_ends::invalid_rack(&state.cluster, &rack.name, &state.required[position]));
    fault.map_or(Ok(Move::Create(position)), |fault| Err(StallReason::DeadEnd(fault)))
}

fn negative_members(state: &State, rack: &str) -> Option<DeadEnd> {
    state.cluster.rack(rack)?.members.filter(|members| members.is_negative()).map(|members| DeadEnd {
        path: Path::rack(rack).key("members"),
        cause: format!("Rack {rack} asks for {members} members. The operator decommissions all of its nodes, and then waits for ever."),
        remedy: "Use 0 or more.".into(),
    })
}

fn scale(state: &State) -> OperatorStep {
    state.racks.iter().enumerate().find_map(|(index, rack)| {
        let wanted = state.cluster.members_of(&rack.name);
        let mut leaving = rack.nodes.such_that(|node| node.condition == Some(NodeCondition::Leaving));
        if let Some((ordinal, _)) = leaving.find(|(ordinal, _)| *ordinal < wanted) {
            return Some(Err(StallReason::Wedged(NodeRef { rack: index, ordinal })));
        }
        if wanted > rack.replicas {
            return Some(Ok(Move::Grow(index)));
        }
        let Some(ordinal) = rack.replicas.checked_sub(1).filter(|&ordinal| ordinal >= wanted) else {
            return negative_members(state, &rack.name).map(|fault| Err(StallReason::DeadEnd(fault)));
        };
        let node_ref = NodeRef { rack: index, ordinal };
        // The operator does not wait for a rack that it is shrinking, so a pod that is down there stops nothing.
        let down_elsewhere = state.nodes(|node| !node.is_ready() && !node.is_departing()).find(|(down, _)| {
            let other = &state.racks[down.rack];
            other.replicas == state.cluster.members_of(&other.name)
        });
        Some(match (rack.nodes.get(ordinal).and_then(|node| node.condition), down_elsewhere) {
            (Some(NodeCondition::Left), _) => Ok(Move::Discard(node_ref)),
            (_, Some((down, _))) => Err(StallReason::Unready(down)),
            _ => Ok(Move::Decommission(node_ref)),
        })
    })
}

fn await_all(state: &State) -> OperatorStep {
    state.racks.iter().enumerate().find_map(|(index, rack)| waiting_on(index, rack)).map(Err)
}

fn update(state: &State) -> OperatorStep {
    state.racks.iter().zip(&state.required).enumerate().find_map(|(index, (rack, required))| {
        let version = required.label(labels::VERSION);
        if let Some(fault) = dead_ends::unparsable_version(&rack.version, version) {
            return Some(Err(StallReason::DeadEnd(fault)));
        }
        if !rack.nudged && !state.awaits_template(rack) {
            return None;
        }
        let fault_of = |(rack, required): (&Rack, &Arc<Template>)| {
            moved_under_its_selector(state, rack, required)
                .or_else(|| dead_ends::invalid_rack(&state.cluster, &rack.name, required))
        };
        // An upgrade writes every StatefulSet before it restarts any pod.
        let upgrades = dead_ends::is_hooked_upgrade(&rack.version, version);
        let fault = if upgrades {
            dead_ends::unreachable_for_hooks(&state.cluster, state.operator.release)
                .or_else(|| state.racks.iter().zip(&state.required).find_map(fault_of))
        } else {
            fault_of((rack, required))
        };
        Some(fault.map_or(Ok(if upgrades { Move::Upgrade } else { Move::Update(index) }), |fault| {
            Err(StallReason::DeadEnd(fault))
        }))
    })
}

fn moved_under_its_selector(state: &State, rack: &Rack, required: &Template) -> Option<DeadEnd> {
    let moves = required.label(labels::RACK_ORDINAL) != rack.revision.template.label(labels::RACK_ORDINAL);
    (moves && state.operator.release.does(Behaviour::SelectsOnRackOrdinal)).then(|| DeadEnd {
        path: Path::racks(),
        cause: format!(
            "Rack {} changes its position, which on this release is part of its StatefulSet's immutable selector.",
            rack.name
        ),
        remedy:
            "Keep every rack where it is and add new ones at the end, or first upgrade the operator to 1.11.1 or later."
                .into(),
    })
}

impl State {
    pub fn play(&mut self, played: Move) {
        match played {
            Move::Add(NodeRef { rack, ordinal }) => {
                let rack = &mut self.racks[rack];
                rack.nodes.push(Node::fresh(rack.revision_at(ordinal)), 1);
            }
            Move::Restart(node_ref) => self.renew(node_ref),
            Move::Decommission(node_ref) | Move::Discard(node_ref) => {
                let rack = &mut self.racks[node_ref.rack];
                rack.replicas = node_ref.ordinal;
                rack.services = node_ref.ordinal;
                rack.operator_template = None;
                if rack.nodes.count() > rack.replicas {
                    rack.nodes.pop();
                }
            }
            Move::Stop(node_ref) => {
                let rack = &mut self.racks[node_ref.rack];
                rack.nodes.pop();
                rack.replicas = rack.replicas.min(node_ref.ordinal);
            }
            Move::Create(position) => {
                let wanted = &self.cluster.racks()[position];
                let template = &self.required[position];
                match self.racks.iter_mut().find(|rack| rack.name == wanted.name) {
                    Some(orphaned) => orphaned.take_over(wanted.size(), template),
                    None => {
                        self.racks.push(Rack { replicas: wanted.size(), ..Rack::settled(&wanted.name, 0, template) })
                    }
                }
                self.sort_racks();
            }
            Move::Prune(rack) => drop(self.racks.remove(rack)),
            Move::Grow(rack) => {
                let rack = &mut self.racks[rack];
                rack.replicas = self.cluster.members_of(&rack.name);
                rack.operator_template = None;
            }
            Move::Update(rack) => self.racks[rack].receive(self.required[rack].clone()),
            Move::Upgrade => {
                for (rack, required) in self.racks.iter_mut().zip(&self.required) {
                    rack.receive(required.clone());
                    rack.partition = 0;
                }
            }
        }
        self.racks.iter_mut().for_each(Rack::complete_rollout);
    }

    /// What one of our actions does to the cluster, before the operator reacts.
    pub fn apply_action(&mut self, action: &Action) {
        match action {
            Action::Hold(rack) => {
                let rack = &mut self.racks[*rack];
                rack.partition = rack.replicas;
                rack.holder = Some(String::new());
                rack.operator_template = None;
            }
            Action::Pin { rack, partition } => {
                let rack = &mut self.racks[*rack];
                rack.partition = *partition;
                rack.holder = Some(String::new());
            }
            Action::Restart(node_ref) => self.racks[node_ref.rack].partition = node_ref.ordinal,
            Action::Work(action) => self.apply_work(action),
            Action::Advance(rack) => self.racks[*rack].current = self.racks[*rack].revision.clone(),
            Action::SetMembers { rack, members } => {
                self.write(Arc::new(self.cluster.with_members(&self.racks[*rack].name, *members)))
            }
            Action::Nudge(rack) => {
                let rack = &mut self.racks[*rack];
                rack.nudged = true;
                rack.partition = rack.replicas;
            }
            Action::Release(rack) => (self.racks[*rack].partition, self.racks[*rack].holder) = (0, None),
            Action::Write(WriteStage::Add(_) | WriteStage::Decommission(_), cluster) => {
                self.write_members(cluster.clone())
            }
            Action::Write(_, cluster) => self.write(cluster.clone()),
            Action::Grow(action) => action.simulate(self),
            Action::Adopt(node_ref) => {
                let rack = &mut self.racks[node_ref.rack];
                let fresh = Node::fresh(&rack.revision);
                rack.nodes.update(node_ref.ordinal, |node| {
                    (node.revision, node.labels) = (fresh.revision.clone(), fresh.labels.clone())
                });
            }
            Action::Scrub(keys) => {
                self.inheritable.labels.retain(|key, _| !keys.labels.contains_key(key));
                self.inheritable.annotations.retain(|key, _| !keys.annotations.contains_key(key));
                self.write(self.cluster.clone());
            }
            Action::Repair(node_ref, cures) => {
                if let Some(required) = self.required_of(&self.racks[node_ref.rack].name) {
                    let base =
                        if *cures == Cures::Anything { required } else { &self.racks[node_ref.rack].revision.template };
                    let cured = base.cured(required);
                    self.racks[node_ref.rack].receive(Arc::new(cured));
                }
                self.racks[node_ref.rack].current = self.racks[node_ref.rack].revision.clone();
                self.renew(*node_ref);
            }
            Action::Upgrade(cluster) => {
                self.write(cluster.clone());
                self.racks.iter_mut().for_each(|rack| (rack.partition, rack.holder) = (rack.frontier(), None));
            }
        }
        self.racks.iter_mut().for_each(Rack::complete_rollout);
    }

    /// Lets everything pass that passes by itself. Returns whether there was anything.
    pub fn recover(&mut self) -> bool {
        let lasts = |node: &Node| node.is_departing() || node.condition == Some(NodeCondition::ClaimDeleted);
        let troubled = self
            .nodes(|node| {
                if lasts(node) {
                    !node.is_departing() && node.health != Health::Ready
                } else {
                    node.trouble().is_some()
                }
            })
            .next()
            .is_some()
            || self.racks.iter().any(|rack| rack.status_is_stale || rack.warming_up || !rack.leftovers.is_empty())
            || self.budgets.iter().any(|budget| budget.reported.is_some() || !budget.other_pods.is_empty())
            || !self.cleanup_jobs.is_empty()
            || !self.anomalies.is_empty()
            || self.report != OperatorReport::default();
        for rack in &mut self.racks {
            rack.nodes.update_all(|node| {
                node.health = Health::Ready;
                if !lasts(node) {
                    node.condition = None;
                }
            });
            rack.complete_rollout();
            rack.status_is_stale = false;
            rack.warming_up = false;
            rack.leftovers.clear();
        }
        for budget in &mut self.budgets {
            budget.reported = None;
            budget.other_pods = Vec::new();
        }
        self.cleanup_jobs.clear();
        self.anomalies.clear();
        self.report = OperatorReport::default();
        troubled
    }

    /// Whether the operator has yet to add, remove or replace any pod.
    pub fn has_work_left(&self) -> bool {
        let is_unfinished =
            |rack: &Rack| self.awaits_template(rack) || rack.frontier() > 0 || rack.nodes.count() < rack.replicas;
        self.awaits_scaling() || self.racks.len() != self.cluster.racks().len() || self.racks.iter().any(is_unfinished)
    }

    /// The pods that a rollout is replacing at this moment, which can be expected back.
    pub fn restarting(&self) -> Vec<NodeRef> {
        let is_in_flight = |(node_ref, node): &(NodeRef, &Node)| {
            let rack = &self.racks[node_ref.rack];
            let is_next = if node.has_pod() {
                node.is_on(&rack.revision) && node_ref.ordinal == rack.frontier()
            } else {
                node_ref.ordinal + 1 >= rack.frontier()
            };
            let others_follow = rack.frontier() > 0
                || self.report.upgrading
                || self.racks.iter().any(|rack| self.awaits_template(rack));
            is_next && others_follow && node_ref.ordinal >= rack.partition
        };
        let down = self.nodes(|node| {
            matches!(node.health, Health::Unready | Health::Terminating | Health::Missing) && node.condition.is_none()
        });
        down.filter(is_in_flight).map(|(node_ref, _)| node_ref).collect()
    }

    pub fn renew(&mut self, node_ref: NodeRef) {
        let rack = &mut self.racks[node_ref.rack];
        let fresh = Node::fresh(&rack.revision);
        rack.nodes.update(node_ref.ordinal, |node| *node = Node { condition: node.condition, ..fresh.clone() });
        self.note_new_pod(node_ref);
    }
}

impl Rack {
    /// The revision that the StatefulSet controller makes this pod from.
    pub fn revision_at(&self, ordinal: u32) -> &Arc<Revision> {
        if ordinal < self.partition { &self.current } else { &self.revision }
    }

    fn complete_rollout(&mut self) {
        let is_done = |(_, node): (_, &Node)| node.is_ready() && node.is_on(&self.revision);
        if !self.recreates_updated_pods()
            && !self.nudged
            && self.nodes.count() == self.replicas
            && self.nodes.runs().all(is_done)
        {
            self.current = self.revision.clone();
        }
    }

    /// A new StatefulSet takes over the pods that are there, and starts those that are not.
    fn take_over(&mut self, replicas: u32, template: &Arc<Template>) {
        self.lacks_stateful_set = false;
        self.replicas = replicas;
        self.receive(template.clone());
        self.current = self.revision.clone();
        let fresh = Node::fresh(&self.revision);
        self.nodes.update_all(|node| {
            if !node.has_pod() {
                *node = Node { condition: node.condition, ..fresh.clone() };
            }
        });
    }

    /// Takes a new template. As in Kubernetes, one that some pod still has is that pod's revision again.
    fn receive(&mut self, template: Arc<Template>) {
        let of_pods = self.nodes.runs().map(|(_, node)| &node.revision);
        let known = std::iter::once(&self.revision).chain(of_pods).chain([&self.current]);
        let same = known
            .filter(|revision| !matches!(revision.source, RevisionSource::Unread))
            .find(|revision| revision.template == template);
        self.version = template.label(labels::VERSION).to_owned();
        self.revision = same.cloned().unwrap_or_else(|| Revision::new(template, RevisionSource::Predicted));
        self.nudged = false;
        self.operator_template = None;
        self.partition = self.partition.min(self.replicas);
    }
}
