//! Seeded random topologies, changes and faults, judged by a checker that shares no code with the engine.

mod checker;
mod trial;

use std::collections::BTreeSet;
use std::sync::Arc;

use fastrand::Rng;
use serde_json::{Value, json};

use super::gate::{Blocker, Gate};
use super::goal::{Goal, Operation, SpecChange};
use super::route::{self, Outcome, StepKind};
use crate::k8s::meta::{Id, Metadata};
use crate::model::state::{NodeRef, Outage, State};
use crate::operator::cluster::ScyllaCluster;
use crate::operator::release::KNOWN;
use crate::scylladb::database::Database;
use crate::scylladb::keyspace::{Distribution, Keyspace, Replication};
use crate::scylladb::replicas::{Consistency, Datacenter};
use trial::{End, Trial};

struct Scenario {
    state: State,
    goal: Goal,
    factor: u32,
    uses_tablets: bool,
    database: Database,
}

fn rack(name: &str, members: u32) -> Value {
    json!({"name": name, "members": members, "storage": {"capacity": "1Gi"}, "resources": {"limits": {"cpu": "2", "memory": "8Gi"}}})
}

fn scenario(random: &mut Rng) -> Scenario {
    scenario_of_racks_up_to(3, random)
}

fn scenario_of_racks_up_to(most: u32, random: &mut Rng) -> Scenario {
    let racks: Vec<_> =
        ["a", "b", "c", "d"][..random.usize(1..=4)].iter().map(|name| rack(name, random.u32(1..=most))).collect();
    let spec = json!({"repository": "scylla", "version": "6.1.4", "agentRepository": "agent", "agentVersion": "3", "datacenter": {"name": "dc", "racks": racks}});
    let before = json!({"spec": spec});
    let mut after = json!({"spec": spec});
    for _ in 0..random.usize(1..=4) {
        let version = *random.choice(&["6.1.5", "6.2.2"]).unwrap();
        let seed = random.u8(..).to_string();
        let racks = after["spec"]["datacenter"]["racks"].as_array_mut().unwrap();
        let index = random.usize(..racks.len());
        match random.u8(..11) {
            0 | 1 => racks[index]["members"] = random.u32(0..=most + 1).into(),
            2 => racks[index]["resources"]["limits"]["memory"] = "16Gi".into(),
            3 if !racks.iter().any(|rack| rack["name"] == "z") => racks.insert(index, rack("z", random.u32(0..most))),
            4 if racks.len() > 1 => drop(racks.remove(index)),
            5 => random.shuffle(racks),
            6 => after["spec"]["version"] = version.into(),
            7 => after["spec"]["agentVersion"] = "4".into(),
            8 | 9 => racks.iter_mut().for_each(|rack| rack["resources"]["limits"]["cpu"] = "4".into()),
            _ => after["spec"]["externalSeeds"] = json!([seed]),
        }
    }
    let [before, after] = [before, after].map(|object| ScyllaCluster::new(Id::new("n", "c"), &object).unwrap());
    let factor = *random.choice(&[1, 2, 3, 3, 3, 3, 5]).unwrap();
    let uses_tablets = random.bool();
    let peers = Datacenter::tally((0..3 * random.u8(..2)).map(|_| ("far", "a", true)));
    let keyspace = Keyspace {
        origin: Default::default(),
        has_views: false,
        name: "k".into(),
        replication: Replication::EveryDatacenter(factor),
        distribution: if uses_tablets { Distribution::Tablets } else { Distribution::Vnodes },
    };
    Scenario {
        state: State::settled(before, &Metadata::default(), random.choice(KNOWN).unwrap().into()),
        goal: Goal {
            cluster: Arc::new(after),
            allowed: BTreeSet::new(),
            operation: Operation::Change(SpecChange::default()),
        },
        factor,
        uses_tablets,
        database: Database::new(&[keyspace], |_| &[Consistency::LocalQuorum], peers),
    }
}

/// Names the seed of a failure.
struct Seed(u64);

impl Drop for Seed {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("with the seed {}", self.0);
        }
    }
}

#[test]
fn no_step_of_ours_does_harm_whatever_happens_meanwhile() {
    let mut finished = 0;
    let mut aborted = 0;
    let mut taken_back = 0;
    for seed in 0..2000 {
        let _named = Seed(seed);
        let mut random = Rng::with_seed(seed);
        let mut trial = Trial::new(scenario(&mut random), random, 6);
        finished += u32::from(trial.run() == End::Done);
        aborted += u32::from(trial.is_aborting);
        taken_back += trial.taken_back;
    }
    assert!(finished > 800 && aborted > 100 && taken_back > 100, "{finished} {aborted} {taken_back}");
}

#[test]
fn the_manual_says_what_each_override_opens() {
    let manual = include_str!("../../../docs/apply.md");
    let opens = |blocker: Blocker, words: &str| {
        let row = manual.lines().find(|line| line.starts_with(&format!("| {words}"))).expect(words);
        let named: Vec<_> = row.rsplit('|').nth(1).unwrap().split('`').skip(1).step_by(2).collect();
        assert_eq!(named, blocker.overrides().iter().map(|what| what.id()).collect::<Vec<_>>(), "{row}");
    };
    let pod = String::new;
    opens(Blocker::Down { pod: pod(), trouble: pod(), quorum: None }, "a node of this cluster is down");
    opens(Blocker::ClaimDeleted { pod: pod() }, "a node's volume claim is Terminating");
    opens(Blocker::DownElsewhere { datacenter: pod(), nodes: 1 }, "a node of another datacenter is down");
    opens(Blocker::Cleanup(Vec::new()), "a budget that selects the pod");
    opens(Blocker::Degraded(pod()), "the operator is Degraded");
    opens(Blocker::LastNode { pod: pod() }, "tablets have nowhere to go");
}

#[test]
fn with_no_fault_the_steps_taken_are_the_plans() {
    for seed in 0..600 {
        let _named = Seed(seed);
        let mut random = Rng::with_seed(seed);
        let scenario = scenario(&mut random);
        let plan = route::safe(&scenario.state, &scenario.goal, &scenario.database);
        let is_upgrade = plan.count(StepKind::Upgrade) > 0;
        let steps = plan.steps.iter().filter(|step| step.action.moves_a_node());
        let planned: Vec<_> = steps.map(|step| format!("{} {}", step.action, step.pod.as_ref().unwrap())).collect();
        let mut trial = Trial::new(scenario, random, 0);
        let taken = (trial.run() == End::Done).then(|| trial.checker.steps.clone());
        assert_eq!(taken, (plan.outcome == Outcome::Completes).then(|| planned.clone()));
        let pods: BTreeSet<_> = planned
            .iter()
            .filter(|step| !step.starts_with("decommission"))
            .map(|step| step.split(' ').nth(1))
            .collect();
        assert!(
            is_upgrade || pods.len() == plan.count(StepKind::Add) + plan.count(StepKind::Restart),
            "a pod is started twice: {planned:?}"
        );
    }
}

#[test]
fn strides_change_no_step() {
    let mut long_routes = 0;
    for seed in 0..1000 {
        let _named = Seed(seed);
        let mut random = Rng::with_seed(seed);
        let Scenario { mut state, goal, database, .. } = scenario_of_racks_up_to(12, &mut random);
        state.is_parallel_by_default = random.bool();
        if random.u8(..4) == 0 {
            let ordinal = random.u32(..state.racks[0].replicas);
            state.racks[0].nodes.update(ordinal, |node| node.health = crate::model::nodes::Health::Unready);
        }
        let [with, without] = [route::safe, route::safe_node_by_node].map(|run| run(&state, &goal, &database));
        assert_eq!((json!(with), &with.end.cluster), (json!(without), &without.end.cluster));
        long_routes += u32::from(with.steps.len() > 20);
    }
    assert!(long_routes > 200, "{long_routes}");
}

#[test]
fn the_gate_judges_nodes_together() {
    let cluster = ScyllaCluster::new(Id::new("n", "c"), &testbed::cluster(&[("a", 2), ("b", 2), ("c", 2)])).unwrap();
    let state = State::settled(cluster, &Metadata::default(), KNOWN[0].into());
    let keyspace = Keyspace::counted("k", Replication::EveryDatacenter(3), Distribution::Vnodes);
    let database = Database::new(&[keyspace], |_| &[Consistency::LocalQuorum], Vec::new());
    let gate = Gate { state: &state, database: &database, allowed: &BTreeSet::new() };
    let [a0, a1, b0] = [(0, 0), (0, 1), (1, 0)].map(|(rack, ordinal)| NodeRef { rack, ordinal });

    assert_eq!(gate.check(Outage::Restart, &[a0]), Ok(()));
    // A rack holds one replica, so quorum survives its loss, and only the budget objects.
    assert!(matches!(gate.check(Outage::Restart, &[a0, a1]), Err(Blocker::Budget { .. })));
    assert!(matches!(gate.check(Outage::Restart, &[a0, b0]), Err(Blocker::Quorum { .. })));
}
