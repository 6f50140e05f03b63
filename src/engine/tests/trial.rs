//! One run of the engine beside a simulated operator, while things go wrong.

use std::sync::Arc;

use fastrand::Rng;
use serde_json::{Value, json};

use super::Scenario;
use super::checker::Checker;
use crate::engine::decision::{Action, Decision, Refusal, WriteStage};
use crate::engine::gate::Blocker;
use crate::engine::goal::Goal;
use crate::engine::progress::Progress;
use crate::engine::simulation::{self, Move};
use crate::engine::{self, requests, rest};
use crate::k8s::path::Path;
use crate::model::nodes::{Health, Node};
use crate::model::state::{NodeRef, Outage, Rack, State};
use crate::operator::cluster::ScyllaCluster;
use crate::operator::pod_inputs::Input;
use crate::scylladb::database::Database;
use crate::scylladb::replicas::Datacenter;
use crate::util::json::Lenient;

#[derive(Debug, PartialEq, Eq)]
pub enum End {
    Done,
    Refused,
}

pub struct Trial {
    state: State,
    start: Arc<ScyllaCluster>,
    goal: Goal,
    database: Database,
    progress: Progress,
    random: Rng,
    faults: u32,
    /// The operator and the StatefulSet controller are not running.
    controllers_are_away: bool,
    /// The operator has begun an upgrade, which nothing stops.
    is_upgrading: bool,
    pub checker: Checker,
    pub is_aborting: bool,
    pub taken_back: u32,
    /// What has happened, for a failure's message.
    log: Vec<String>,
}

impl Drop for Trial {
    fn drop(&mut self) {
        if std::thread::panicking() {
            let rack = |rack: &Rack| format!("{}: {} at partition {}", rack.name, rack.replicas, rack.partition);
            eprintln!("{}\n{:?}", self.log.join("; "), self.state.racks.iter().map(rack).collect::<Vec<_>>());
        }
    }
}

fn cpus(node: &Node) -> u32 {
    node.revision.template.get(Input::Resources)["limits"]["cpu"].text().parse().unwrap()
}

/// The StatefulSet controller makes a new pod for one that has stopped.
fn recreate(state: &mut State) -> Option<(NodeRef, Node)> {
    let (node_ref, _) = state.nodes(|node| !node.has_pod()).next()?;
    let rack = &mut state.racks[node_ref.rack];
    let node = Node { health: Health::Unready, ..Node::fresh(rack.revision_at(node_ref.ordinal)) };
    rack.nodes.update(node_ref.ordinal, |old| *old = node.clone());
    Some((node_ref, node))
}

impl Trial {
    pub fn new(Scenario { state, goal, factor, uses_tablets, database }: Scenario, random: Rng, faults: u32) -> Self {
        let pods = state
            .nodes(|_| true)
            .map(|(node_ref, _)| (state.racks[node_ref.rack].name.clone(), state.pod_name(node_ref)));
        let elsewhere = database.peers.iter().map(Datacenter::nodes).sum::<u32>() as usize;
        Self {
            checker: Checker::new(factor, pods, uses_tablets, elsewhere),
            progress: Progress::new(&state),
            start: state.cluster.clone(),
            state,
            goal,
            database,
            random,
            faults,
            controllers_are_away: false,
            is_upgrading: false,
            is_aborting: false,
            taken_back: 0,
            log: Vec::new(),
        }
    }

    pub fn run(&mut self) -> End {
        for _ in 0..5000 {
            // While controllers run, a request lands at once, and no gate could see a fault in between.
            let is_landing = !self.controllers_are_away && self.has_a_step_to_land();
            if self.faults > 0 && !is_landing && !self.is_upgrading && self.random.u8(..10) == 0 {
                self.faults -= 1;
                self.disturb();
            } else if self.random.bool() && self.play() {
                continue;
            }
            if self.is_aborting && self.has_outgrown_the_goal() {
                self.pause();
                self.go_back();
                self.resume();
            }
            match engine::next(&self.state, &self.goal, &self.database, &self.progress).decision {
                Decision::Do(action) => self.act(&action),
                Decision::Wait(waiting) => assert!(self.let_time_pass(), "waits for ever: {waiting}"),
                Decision::Refuse(refusal) => {
                    self.assert_needed(&refusal);
                    return End::Refused;
                }
                Decision::Done => {
                    self.assert_arrived();
                    return End::Done;
                }
            }
        }
        panic!("the engine does not come to an end");
    }

    fn has_a_step_to_land(&self) -> bool {
        !requests::in_flight(&self.state).is_empty() && simulation::next(&self.state).is_ok()
    }

    fn act(&mut self, action: &Action) {
        if let Action::Write(_, written) = action {
            let scales = written.racks().iter().any(|rack| rack.size() != self.state.cluster.members_of(&rack.name));
            let retemplates = self.state.project(written).iter().zip(&self.state.required).any(|(new, old)| new != old);
            assert!(!(scales && retemplates), "members and a template were written together");
        }
        self.log.push(match action {
            Action::Write(stage, _) => format!("write {stage:?}"),
            Action::Upgrade(_) => "upgrade".into(),
            other => format!("{other:?}"),
        });
        let open = requests::open(&self.state, &self.progress).len();
        self.progress.note(&self.state, action);
        self.state.apply_action(action);
        self.taken_back += u32::from(requests::open(&self.state, &self.progress).len() < open);

        let is_a_request = matches!(
            action,
            Action::Restart(_)
                | Action::Upgrade(_)
                | Action::Write(WriteStage::Add(_) | WriteStage::Decommission(_), _)
        );
        if is_a_request && self.faults > 0 && self.random.u8(..4) == 0 {
            self.controllers_are_away = true;
            self.faults -= 1;
            self.disturb();
        }
    }

    fn disturb(&mut self) {
        let running: Vec<_> = self.state.nodes(Node::has_pod).map(|(node_ref, _)| node_ref).collect();
        let Some(node_ref) = self.random.choice(running) else { return };
        // A fault of the very node that is about to go makes no second one down.
        let is_asked_for =
            requests::open(&self.state, &self.progress).iter().any(|request| request.node() == Some(node_ref));
        match self.random.u8(..7) {
            0 | 1 if is_asked_for => {}
            0 => self.take_down(node_ref, Health::Unready),
            1 => self.take_down(node_ref, Health::Terminating),
            2 if !self.database.peers.is_empty() => {
                self.database.peers[0].racks[0].down = 1;
                self.checker.dies("far");
            }
            2 | 3 => self.resume(),
            4 | 5 => {
                self.pause();
                self.resume();
            }
            _ => {
                self.pause();
                self.abort();
                self.resume();
            }
        }
    }

    fn take_down(&mut self, node_ref: NodeRef, health: Health) {
        self.log.push(format!("{} {health}", self.state.pod_name(node_ref)));
        self.state.racks[node_ref.rack].nodes.update(node_ref.ordinal, |node| node.health = health.clone());
        self.checker.dies(&self.state.pod_name(node_ref));
    }

    fn resume(&mut self) {
        self.log.push(if self.is_aborting { "ABORT" } else { "RESUME" }.into());
        self.progress = Progress::new(&self.state);
        self.progress.must_settle = true;
    }

    /// During a pause no node stops, and another's write restarts only the pods that were named.
    fn pause(&mut self) {
        self.log.push("PAUSE".into());
        for _ in 0..100 {
            match requests::before_pausing(&self.state, &self.goal.cluster, &self.progress) {
                Some(action) => self.act(&action),
                None => break,
            }
        }
        assert_eq!(requests::before_pausing(&self.state, &self.goal.cluster, &self.progress), None);
        let stops = |checker: &Checker| checker.steps.iter().filter(|step| !step.starts_with("add")).count();
        let before = stops(&self.checker);
        if self.random.bool() {
            while self.let_time_pass() {}
        }
        assert_eq!(stops(&self.checker), before, "a node stopped during a pause: {:?}", self.checker.steps);

        let mut overwritten = self.state.clone();
        while recreate(&mut overwritten).is_some() {}
        overwritten.recover();
        let exposed = rest::exposed(&self.state);
        overwritten.write(Arc::new(self.state.cluster.with([(Path::of("spec.agentVersion"), json!("9"))])));
        while let Ok(played) = simulation::next(&overwritten) {
            if let Move::Restart(node_ref) = played {
                assert!(exposed.contains(&node_ref), "{node_ref:?} is not among {exposed:?}");
            }
            overwritten.play(played);
        }
    }

    fn abort(&mut self) {
        if !self.is_aborting && !self.state.is_upgrade_to(&self.start.spec.version) {
            self.go_back();
        }
    }

    /// The driver pauses an abort when a node comes up with more CPU than it is going back to.
    fn has_outgrown_the_goal(&self) -> bool {
        self.state.nodes(|node| node.is_ready() && cpus(node) > 2).any(|(node_ref, _)| {
            let wanted = self.goal.cluster.rack(&self.state.racks[node_ref.rack].name);
            wanted.is_some_and(|rack| rack.resources["limits"]["cpu"] == "2")
        })
    }

    /// Back to the start, but for the nodes that have come or gone, and for more CPU that a node has had.
    fn go_back(&mut self) {
        let state = &self.state;
        let old = Path::racks().get(self.start.body()).items().iter();
        let new = Path::racks().get(state.cluster.body()).items().iter();
        let kept = |listed: &Value| {
            let rack = state.rack(listed["name"].text())?;
            let mut listed = listed.clone();
            listed["members"] = rack.replicas.into();
            if rack.nodes.runs().any(|(_, node)| cpus(node) > 2) {
                listed["resources"]["limits"]["cpu"] = "4".into();
            }
            Some(listed)
        };
        let racks = old.chain(new.filter(|rack| self.start.rack(rack["name"].text()).is_none())).filter_map(kept);
        self.goal.cluster = Arc::new(self.start.with([(Path::racks(), racks.collect())]));
        self.is_aborting = true;
    }

    /// One move of the operator or of the StatefulSet controller, shown to the checker.
    fn play(&mut self) -> bool {
        if self.controllers_are_away {
            return false;
        }
        if let Some((node_ref, node)) = recreate(&mut self.state) {
            self.checker.starts_with(&self.state.pod_name(node_ref), cpus(&node));
            return true;
        }
        let Ok(played) = simulation::next(&self.state) else {
            self.is_upgrading = false;
            return false;
        };
        self.log.push(format!("({played:?})"));
        match played {
            Move::Add(node_ref) => {
                self.checker.add(&self.state.racks[node_ref.rack].name, &self.state.pod_name(node_ref))
            }
            Move::Restart(node_ref) => self.checker.restart(&self.state.pod_name(node_ref)),
            Move::Decommission(node_ref) => self.checker.decommission(&self.state.pod_name(node_ref)),
            Move::Discard(_) | Move::Stop(_) => panic!("a node went with no decommission"),
            Move::Upgrade => self.is_upgrading = true,
            Move::Create(_) | Move::Prune(_) | Move::Grow(_) | Move::Update(_) => {}
        }
        match played {
            Move::Restart(node_ref) if !self.is_upgrading => self.take_down(node_ref, Health::Terminating),
            _ => self.state.play(played),
        }
        self.note_cpus();
        true
    }

    fn note_cpus(&mut self) {
        for (node_ref, node) in self.state.nodes(Node::is_ready) {
            self.checker.is_up_with(&self.state.pod_name(node_ref), cpus(node));
        }
    }

    /// The controllers come back, or move, or else all that is down comes up. False if there is nothing left to happen.
    fn let_time_pass(&mut self) -> bool {
        if std::mem::take(&mut self.controllers_are_away) | self.play() {
            return true;
        }
        let peer_was_down = self.database.peers.iter().any(|peer| peer.down() > 0);
        self.database.peers.iter_mut().for_each(Datacenter::bring_up);
        self.checker.all_recover();
        let recovered = self.state.recover();
        self.note_cpus();
        recovered || peer_was_down
    }

    /// A refusal is needed only if the checker would forbid that step too, with every node added that is to be.
    fn assert_needed(&self, refusal: &Refusal) {
        let is_possible = match refusal {
            Refusal::Gate(Blocker::Quorum { pod, outage: Outage::Restart, .. } | Blocker::Raft { pod, .. }) => {
                self.checker.may_restart(pod)
            }
            Refusal::Gate(Blocker::Quorum { pod, .. } | Blocker::Tablets { pod, .. } | Blocker::LastNode { pod }) => {
                self.checker.may_decommission(pod)
            }
            _ => true,
        };
        let could_add = self.goal.cluster.racks().iter().any(|rack| self.checker.size(&rack.name) < rack.size());
        assert!(!is_possible && !could_add, "a needless refusal: {refusal:?} after {:?}", self.checker.steps);
    }

    fn assert_arrived(&mut self) {
        while self.let_time_pass() {}
        let state = &self.state;
        let wanted = &self.goal.cluster;
        assert!(state.cluster == *wanted && state.racks.len() == wanted.racks().len());
        for rack in &state.racks {
            assert!(!rack.is_restrained() && rack.is_rolled_out() && !state.awaits_template(rack), "{rack:?}");
        }
    }
}
