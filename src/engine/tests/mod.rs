//! Seeded random topologies, changes and faults, judged by a checker that shares no code with the engine.

mod checker;

use std::collections::BTreeSet;
use std::sync::Arc;

use fastrand::Rng;
use serde_json::{Value, json};

use super::decision::{Action, Decision, Goal, Memory, Stage};
use super::nodes::Health;
use super::route::{self, Outcome, StepKind};
use super::safe;
use super::simulation::{self, Move};
use super::state::{Seat, State};
use crate::availability::database::Database;
use crate::availability::keyspace::{Distribution, Keyspace, Replication};
use crate::availability::replicas::Consistency;
use crate::object::{Cluster, Id, Metadata};
use crate::operator::release::KNOWN;
use checker::Checker;

struct Scenario {
    state: State,
    goal: Goal,
    factor: u32,
    database: Database,
}

fn rack(name: &str, members: u32) -> Value {
    json!({"name": name, "members": members, "storage": {"capacity": "1Gi"}, "resources": {"limits": {"cpu": "2", "memory": "8Gi"}}})
}

fn scenario(random: &mut Rng) -> Scenario {
    let racks: Vec<_> =
        ["a", "b", "c", "d"][..random.usize(1..=4)].iter().map(|name| rack(name, random.u32(1..=3))).collect();
    let spec = json!({"repository": "scylla", "version": "6.1.4", "agentRepository": "agent", "agentVersion": "3", "datacenter": {"name": "dc", "racks": racks}});
    let (before, mut after) = (json!({"spec": spec}), json!({"spec": spec}));
    for _ in 0..random.usize(1..=4) {
        let (version, seed) = (*random.choice(&["6.1.5", "6.2.2"]).unwrap(), random.u8(..).to_string());
        let racks = after["spec"]["datacenter"]["racks"].as_array_mut().unwrap();
        let index = random.usize(..racks.len());
        match random.u8(..9) {
            0 | 1 => racks[index]["members"] = random.u32(0..=4).into(),
            2 => racks[index]["resources"]["limits"]["memory"] = "16Gi".into(),
            3 if !racks.iter().any(|rack| rack["name"] == "z") => racks.insert(index, rack("z", random.u32(0..=2))),
            4 if racks.len() > 1 => drop(racks.remove(index)),
            5 => random.shuffle(racks),
            6 => after["spec"]["version"] = version.into(),
            7 => after["spec"]["agentVersion"] = "4".into(),
            _ => after["spec"]["externalSeeds"] = json!([seed]),
        }
    }
    let [before, after] = [before, after].map(|object| Cluster::new(Id::new("n", "c"), &object).unwrap());
    let factor = *random.choice(&[1, 2, 3, 3, 3, 3, 5]).unwrap();
    let keyspace = Keyspace {
        name: "k".into(),
        replication: Replication::EveryDatacenter(factor),
        distribution: Distribution::Vnodes,
    };
    Scenario {
        state: State::settled(before, &Metadata::default(), random.choice(KNOWN).unwrap().into()),
        goal: Goal {
            cluster: Arc::new(after),
            allowed: BTreeSet::new(),
            adopt_keys: BTreeSet::new(),
            repairs: BTreeSet::new(),
            restoration: None,
            open_ended: false,
        },
        factor,
        database: Database::new(&[keyspace], |_| &[Consistency::LocalQuorum], Vec::new()),
    }
}

/// Lets the operator and the StatefulSet controller make one move, and shows the checker what that does to nodes.
fn play(state: &mut State, checker: &mut Checker) -> bool {
    let Ok(played) = simulation::next(state) else { return false };
    match played {
        Move::Add(seat) => checker.add(&state.racks[seat.rack].name, &state.pod_name(seat)),
        Move::Restart(seat) => checker.restart(&state.pod_name(seat)),
        Move::Decommission(seat) => checker.decommission(&state.pod_name(seat)),
        Move::Discard(_) => panic!("a volume was deleted with no decommission"),
        _ => {}
    }
    state.play(played);
    true
}

/// Runs a scenario while pods die and come back, and the plugin is killed or paused. Returns the checker if it finishes.
fn run(Scenario { mut state, goal, factor, database }: Scenario, random: &mut Rng, mut faults: u32) -> Option<Checker> {
    let pods = state.nodes(|_| true).map(|(seat, _)| (state.racks[seat.rack].name.clone(), state.pod_name(seat)));
    let (mut checker, mut memory) = (Checker::new(factor, pods), Memory::new(&state));
    // From our deciding on a step until its node moves, no fault is injected: no gate could see one.
    let mut is_stepping = false;
    for _ in 0..5000 {
        if faults > 0 && !is_stepping && random.u8(..12) == 0 {
            faults -= 1;
            let seats: Vec<Seat> = state.nodes(|_| true).map(|(seat, _)| seat).collect();
            match (random.u8(..3), random.choice(seats)) {
                (0, Some(seat)) => {
                    state.racks[seat.rack].nodes.update(seat.ordinal, |node| node.health = Health::Unready);
                    checker.dies(&state.pod_name(seat));
                }
                (pause, _) => {
                    (0..state.racks.len()).filter(|_| pause == 1).for_each(|rack| state.undergo(&Action::Hold(rack)));
                    memory = Memory::new(&state);
                    memory.must_settle = true;
                }
            }
        }
        // The operator runs beside us, and gets its turn at any moment.
        if random.bool() && play(&mut state, &mut checker) {
            continue;
        }
        match safe::next(&state, &goal, &database, &memory) {
            Decision::Do(action) => {
                is_stepping = matches!(
                    action,
                    Action::Restart(_) | Action::Upgrade(_) | Action::Write(Stage::Add(_) | Stage::Decommission(_), _)
                );
                if let Action::Write(_, written) = &action {
                    let scales = written.racks().iter().any(|rack| rack.size() != state.cluster.members_of(&rack.name));
                    let retemplates = state.project(written).iter().zip(&state.required).any(|(new, old)| new != old);
                    assert!(!(scales && retemplates), "members and a template were written together");
                }
                memory.note(&state, &action);
                state.undergo(&action);
            }
            Decision::Wait(waiting) if !play(&mut state, &mut checker) => {
                assert!(state.recover(), "waits for ever: {waiting}");
                checker.all_recover();
            }
            Decision::Wait(_) => {}
            Decision::Refuse(_) => return None,
            Decision::Done => {
                state.recover();
                while play(&mut state, &mut checker) {}
                assert!(state.cluster == goal.cluster && state.racks.len() == goal.cluster.racks().len());
                assert!(
                    state
                        .racks
                        .iter()
                        .all(|rack| !rack.is_restrained() && rack.is_rolled_out() && !state.awaits_template(rack))
                );
                return Some(checker);
            }
        }
        is_stepping &= simulation::next(&state).is_ok();
    }
    panic!("the engine does not come to an end");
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
fn no_step_of_ours_loses_quorum_whatever_happens_meanwhile() {
    let finishes = |seed: &u64| {
        let (_named, mut random) = (Seed(*seed), Rng::with_seed(*seed));
        run(scenario(&mut random), &mut random, 4).is_some()
    };
    assert!((0..1500).filter(finishes).count() > 600);
}

#[test]
fn with_no_fault_the_steps_taken_are_the_plans() {
    for seed in 0..600 {
        let (_named, mut random) = (Seed(seed), Rng::with_seed(seed));
        let scenario = scenario(&mut random);
        let plan = route::safe(&scenario.state, &scenario.goal, &scenario.database);
        let is_upgrade = plan.count(StepKind::Upgrade) > 0;
        let steps = plan.steps.iter().filter(|step| step.action.moves_a_node());
        let planned: Vec<_> = steps.map(|step| format!("{} {}", step.action, step.pod.as_ref().unwrap())).collect();
        let taken = run(scenario, &mut random, 0).map(|checker| checker.steps);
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
