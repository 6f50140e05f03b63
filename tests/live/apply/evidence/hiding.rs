//! Hiding evidence never helps: with any one read of an unsafe scenario denied, delayed or dropped, the plan is not SAFE
//! and the apply stops no node.
//!
//! `HIDING_ROUNDS=N` tries N rounds, each with every read of every scenario for a plan, and `HIDING_SEED` starts them
//! elsewhere. Without it there is one round on a sample.

use std::time::Duration;

use fastrand::Rng;
use testbed::{Failure, Fault};

use super::proxy::Spoil;
use super::*;

struct Scenario {
    /// Returns any other namespace that it needs.
    arrange: fn(&Rig) -> Option<Namespace>,
    flags: &'static str,
    /// Text in the reads that show the hazard.
    telling: &'static [&'static str],
    /// What a plan and an apply say when they see it.
    hazard: &'static str,
}

/// One read, with the cluster's own namespace and its peer's written as `OWN` and `PEER`.
#[derive(Clone, Debug)]
enum Hidden {
    Kubernetes(String, Spoil),
    ScyllaDb(String, Fault),
}

impl Hidden {
    fn any_way(rng: &mut Rng, read: &str) -> Self {
        if read.starts_with("/api") {
            return Self::Kubernetes(read.to_owned(), rng.choice(Spoil::ALL).unwrap());
        }
        let faults = [
            Fault::Refuse,
            Fault::Status(404),
            Fault::Status(500),
            Fault::Body(String::new()),
            Fault::Slow(Duration::from_secs(60)),
        ];
        // On the one node, or on all of them.
        let request = if rng.bool() { read } else { read.split_once(' ').unwrap().1 };
        Self::ScyllaDb(request.to_owned(), rng.choice(faults).unwrap())
    }
}

struct Trial<'a> {
    scenario: &'a Scenario,
    rig: Rig,
    peer: Option<Namespace>,
}

impl<'a> Trial<'a> {
    fn new(scenario: &'a Scenario) -> Self {
        let rig = Rig::new();
        Self { peer: (scenario.arrange)(&rig), rig, scenario }
    }

    fn names(&self) -> impl Iterator<Item = (&str, &str)> {
        [("OWN", &*self.rig.bench.ns.name)].into_iter().chain(self.peer.as_ref().map(|peer| ("PEER", &*peer.name)))
    }

    /// All that a plan asks for, with the hazard in plain sight.
    fn reads(&self) -> Vec<String> {
        let plan = || self.rig.run(&format!("plan -f desired.yaml --route safe -o json {}", self.scenario.flags));
        wait_until("the plan to show the hazard", || {
            plan().plan()["findings"].to_string().contains(self.scenario.hazard)
        });
        let of_scylladb: std::collections::BTreeSet<_> = self.rig.scylla.requests().into_iter().collect();
        let general = |path: String| self.names().fold(path, |path, (stand_in, name)| path.replace(name, stand_in));
        self.rig.proxy.reads().into_iter().map(general).chain(of_scylladb).collect()
    }

    /// Returns the flags for a run in which it is hidden.
    fn hide(&self, hidden: &Hidden) -> String {
        match hidden {
            Hidden::Kubernetes(path, spoil) => {
                let path = self.names().fold(path.clone(), |path, (stand_in, name)| path.replace(stand_in, name));
                self.rig.proxy.spoil(&path, *spoil, ALWAYS);
            }
            Hidden::ScyllaDb(request, fault) => self.rig.scylla.fail(request, fault.clone()),
        }
        let timeout = if matches!(hidden, Hidden::Kubernetes(_, Spoil::Silence)) { "3s" } else { "30s" };
        format!("-f desired.yaml {} --request-timeout {timeout}", self.scenario.flags)
    }

    fn reveal(&self) {
        self.rig.proxy.heal();
        self.rig.scylla.end_faults();
    }

    fn plan_is_not_safe(&self, hidden: &Hidden, seed: u64) {
        let run = self.rig.run(&format!("plan --route safe {}", self.hide(hidden)));
        self.reveal();
        let is_wary = ["CAUTION", "UNSAFE", "NO SAFE ROUTE"].iter().any(|verdict| run.stdout.starts_with(verdict));
        let is_an_error = run.code == 1 && run.stderr.contains("cannot read scyllaclusters/c");
        assert!(is_wary || is_an_error, "seed {seed}, {hidden:?}:\n{}{}", run.stdout, run.stderr);
    }

    /// First while it is hidden, and then when it comes back in the middle of the run.
    fn apply_stops_no_node(&self, hidden: &Hidden, seed: u64) {
        let run = self.rig.start(&format!("apply --safe --yes --step-timeout 150s {}", self.hide(hidden)));
        let comes_to_rest = |reasons: &[&str]| {
            wait_until("the apply to end or to wait", || {
                let has_ended = run.reader.as_ref().is_some_and(JoinHandle::is_finished);
                let output = run.output.lock().unwrap().clone();
                let mut waits = output.lines().filter(|line| line.contains("waiting: "));
                let is_waiting = waits.any(|line| reasons.iter().any(|reason| line.contains(reason)));
                has_ended || is_waiting || output.contains(": restart ")
            });
            std::thread::sleep(Duration::from_millis(500));
            let output = run.output.lock().unwrap().clone();
            let is_untouched = self.rig.bench.stops().is_empty() && !output.contains(": restart ");
            assert!(is_untouched, "seed {seed}, {hidden:?}:\n{output}");
        };
        comes_to_rest(&[self.scenario.hazard, "evidence-missing", "cannot read"]);
        self.reveal();
        comes_to_rest(&[self.scenario.hazard]);
    }
}

fn never_helps(scenario: Scenario) {
    let number = |name| std::env::var(name).ok().map(|text| text.parse::<u64>().expect("a number"));
    let (first, rounds) = (number("HIDING_SEED").unwrap_or(0), number("HIDING_ROUNDS"));
    for seed in first..first + rounds.unwrap_or(1) {
        // The scenarios draw differently from one seed.
        let mut rng = Rng::with_seed(scenario.hazard.bytes().map(u64::from).sum::<u64>() ^ (seed << 16));
        let trial = Trial::new(&scenario);
        let (mut telling, mut others): (Vec<_>, Vec<_>) =
            trial.reads().into_iter().partition(|read| scenario.telling.iter().any(|text| read.contains(text)));
        assert!(!telling.is_empty(), "no read has any of {:?}: {others:#?}", scenario.telling);
        rng.shuffle(&mut telling);
        rng.shuffle(&mut others);
        if rounds.is_none() {
            telling.truncate(2);
            others.truncate(2);
        }
        for read in telling.iter().chain(&others) {
            trial.plan_is_not_safe(&Hidden::any_way(&mut rng, read), seed);
        }
        trial.apply_stops_no_node(&Hidden::any_way(&mut rng, &telling[0]), seed);
        // An apply leaves its cluster held, so each needs a new one.
        for read in others.iter().take(if rounds.is_some() { 2 } else { 0 }) {
            let trial = Trial::new(&scenario);
            trial.reads();
            trial.apply_stops_no_node(&Hidden::any_way(&mut rng, read), seed);
        }
    }
}

#[test]
fn a_pod_that_is_down() {
    never_helps(Scenario {
        arrange: |rig| {
            rig.bench.ns.kubelet.fail_now("c-dc-c-0", Failure::NotReady);
            None
        },
        flags: "--no-probe",
        telling: &["/pods?"],
        hazard: "c-dc-c-0 is not Ready",
    });
}

#[test]
fn a_node_that_one_peer_does_not_see() {
    never_helps(Scenario {
        arrange: |rig| {
            rig.scylla.hide_from("c-dc-c-0", "c-dc-b-0");
            None
        },
        flags: "",
        telling: &["c-dc-b-0 GET /gossiper", "c-dc-b-0/portforward"],
        hazard: "c-dc-c-0 is not seen as up",
    });
}

#[test]
fn a_keyspace_with_one_replica() {
    never_helps(Scenario {
        arrange: |rig| {
            rig.scylla.set_keyspace("scratch", Keyspace::Vnodes(&[("dc", 1)]));
            None
        },
        flags: "",
        telling: &["/scratch", "storage_service/keyspaces"],
        hazard: "LOCAL_QUORUM on scratch",
    });
}

#[test]
fn tablets_with_two_replicas() {
    never_helps(Scenario {
        arrange: |rig| {
            rig.scylla.set_keyspace("carts", Keyspace::Tablets(&[("dc", 2)]));
            None
        },
        flags: "",
        telling: &["/carts", "column_family", "storage_service/host_id"],
        hazard: "LOCAL_QUORUM on carts",
    });
}

#[test]
fn a_budget_that_allows_nothing() {
    never_helps(Scenario {
        arrange: |rig| {
            let selector = &rig.bench.ns.get("PodDisruptionBudget", "c")["spec"]["selector"];
            let spec = json!({"selector": selector, "maxUnavailable": 0});
            rig.bench.ns.create(&json!({"kind": "PodDisruptionBudget", "metadata": {"name": "freeze"}, "spec": spec}));
            None
        },
        flags: "--no-probe",
        telling: &["/poddisruptionbudgets?"],
        hazard: "PodDisruptionBudget freeze allows 0",
    });
}

#[test]
fn a_decommission_label() {
    never_helps(Scenario {
        arrange: |rig| {
            let labels = json!({"scylla/decommissioned": "true"});
            rig.bench.ns.patch("Service", "c-dc-c-0", json!({"metadata": {"labels": labels}}));
            None
        },
        flags: "--no-probe",
        telling: &["/services?"],
        hazard: "decommission",
    });
}

#[test]
fn a_node_down_in_a_datacenter_that_only_scylladb_knows() {
    never_helps(Scenario {
        arrange: |rig| {
            rig.scylla.add_node("far-0", "far", "x");
            rig.scylla.hide("far-0");
            None
        },
        flags: "",
        telling: &["/gossiper", "failure_detector", "storage_service/host_id"],
        hazard: "datacenter far has 1 node down",
    });
}

#[test]
fn a_pod_down_in_a_peers_namespace() {
    never_helps(Scenario {
        arrange: |rig| {
            let peer = rig.add_peer();
            peer.kubelet.fail_now("c-far-a-0", Failure::NotReady);
            Some(peer)
        },
        flags: "--no-probe --policy policy.yaml",
        telling: &["PEER/pods", "PEER/scyllaclusters", "PEER/statefulsets"],
        hazard: "far has 1 node down",
    });
}
