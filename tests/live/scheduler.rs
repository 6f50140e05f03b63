//! What a plan says of hosts, held to the real kube-scheduler on seeded hosts, pods and changes.

use std::ops::Range;
use std::sync::Arc;
use std::time::{Duration, Instant};

use fastrand::Rng;
use serde_json::{Value, json};
use testbed::{ControlPlane, HOSTNAME, Json, Namespace, POOL, ZONE, wait_for};

use crate::common::{items, text};
use crate::support::{kubectl, plan};

const REQUIRED: &str = "requiredDuringSchedulingIgnoredDuringExecution";
/// Longer than the scheduler backs off from a pod that has just become schedulable.
const STUCK_AFTER: Duration = Duration::from_secs(4);
const AT_ONCE: u64 = 6;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Outcome {
    Scheduled,
    Stranded,
    /// The plan said that it depends on the scheduler's choices, and these went well.
    Lucky,
    /// Its choices stranded another pod than the one that the plan named.
    Unlucky,
}

/// Hosts in a pool of their own, a cluster on them, and a namespace of other pods.
struct Trial {
    rng: Rng,
    ns: Namespace,
    guests: Namespace,
    hosts: Vec<String>,
}

impl Trial {
    fn new(plane: &Arc<ControlPlane>, seed: u64) -> Self {
        let (mut rng, ns) = (Rng::with_seed(seed), plane.namespace());
        let hosts = (0..rng.usize(3..=5)).map(|number| format!("{}-{number}", ns.name)).collect();
        let mut trial = Self { rng, ns, guests: plane.namespace(), hosts };
        for (number, host) in trial.hosts.clone().iter().enumerate() {
            trial.ns.hosts().add(host, ["a", "b"][number % 2], &trial.ns.name);
            let room = json!({"cpu": trial.pick(&["4", "6", "8"]), "memory": trial.pick(&["16Gi", "32Gi"])});
            trial.patch_host(&format!("{host}/status"), json!({"status": {"allocatable": room}}));
        }
        trial
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())].clone()
    }

    fn one_in(&mut self, times: u32) -> bool {
        self.rng.u32(..times) == 0
    }

    fn any_host(&mut self) -> String {
        self.pick(&self.hosts.clone())
    }

    fn patch_host(&self, name: &str, patch: Value) {
        self.ns.plane.api().patch("Node", "", name, &patch).unwrap();
    }

    /// A class with no provisioner, and disks on the first three hosts and some others.
    fn disks(&mut self) -> String {
        let class = self.ns.name.clone();
        self.ns.create(&json!({
            "kind": "StorageClass", "metadata": {"name": class},
            "provisioner": "kubernetes.io/no-provisioner", "volumeBindingMode": "WaitForFirstConsumer",
        }));
        for number in 0..self.rng.usize(3..=6) {
            let (host, size) = if number < 3 {
                (self.hosts[number].clone(), "100Gi")
            } else {
                (self.any_host(), self.pick(&["50Gi", "200Gi"]))
            };
            self.ns.create(&json!({
                "kind": "PersistentVolume", "metadata": {"name": format!("{class}-{number}")},
                "spec": {
                    "storageClassName": class, "capacity": {"storage": size}, "accessModes": ["ReadWriteOnce"], "local": {"path": "/disk"},
                    "nodeAffinity": {"required": {"nodeSelectorTerms": [{"matchExpressions": [is_in(HOSTNAME, &host)]}]}},
                },
            }));
        }
        class
    }

    /// One that fits on any draw of hosts.
    fn cluster(&mut self) -> Value {
        let racks: &[(&str, u32)] =
            self.pick(&[&[("a", 2)][..], &[("a", 3)], &[("a", 1), ("b", 1)], &[("a", 2), ("b", 1)]]);
        let class = if self.one_in(3) { self.disks() } else { self.pick(&["local", "network"]).to_owned() };
        let (mut cluster, is_spread) = (testbed::cluster(racks), self.one_in(2));
        for rack in cluster["spec"]["datacenter"]["racks"].as_array_mut().unwrap() {
            rack["storage"]["storageClassName"] = class.clone().into();
            rack["resources"] = json!({"limits": {"cpu": "1", "memory": "4Gi"}});
            rack["placement"]["nodeAffinity"][REQUIRED] =
                json!({"nodeSelectorTerms": [{"matchExpressions": [is_in(POOL, &self.ns.name)]}]});
            if is_spread {
                rack["placement"]["podAntiAffinity"][REQUIRED] = json!([term(HOSTNAME, "scylla", &self.ns.name)]);
            }
        }
        cluster
    }

    /// What has come to the hosts since the cluster did.
    fn crowd(&mut self) {
        let ports: &[u32] =
            if self.ns.release().is_real { &[7000, 7199, 9042, 9100, 9160, 10001, 19042] } else { &[9042, 19042] };
        for number in 0..self.rng.usize(1..=3) {
            let requests = json!({"cpu": self.pick(&["500m", "1", "2"]), "memory": self.pick(&["1Gi", "4Gi"])});
            let mut spec = json!({"nodeSelector": {HOSTNAME: self.any_host()}, "containers": [{"name": "c", "image": "i", "resources": {"requests": requests}}]});
            if self.one_in(2) {
                spec["containers"][0]["ports"] = json!([{"containerPort": 80, "hostPort": self.pick(ports)}]);
            }
            if self.one_in(10) {
                spec["affinity"]["podAntiAffinity"][REQUIRED] =
                    json!([term(self.pick(&[HOSTNAME, ZONE]), "scylla", &self.ns.name)]);
            }
            let metadata = json!({"name": format!("guest-{number}"), "labels": {"app": "guest"}});
            let guest = self.guests.create(&json!({"kind": "Pod", "metadata": metadata, "spec": spec}));
            let verdict = || {
                self.guests.get("Pod", guest.name()).condition("PodScheduled")["status"]
                    .as_str()
                    .map(|status| status == "True")
            };
            // One that waited would race the nodes for the room that they leave.
            if !wait_for("the scheduler's verdict", verdict) {
                self.guests.force_delete(guest.name());
            }
        }
        let host = self.any_host();
        match self.rng.u32(..8) {
            0 => self.ns.hosts().cordon(&host),
            1 => self.patch_host(&host, json!({"spec": {"taints": [{"key": "dedicated", "effect": "NoSchedule"}]}})),
            _ => {}
        }
    }

    fn change(&mut self, cluster: &mut Value) {
        let spec = &mut cluster["spec"];
        let position = self.rng.usize(..items(&spec["datacenter"]["racks"]).len());
        let (key, own, guests) =
            (self.pick(&[HOSTNAME, HOSTNAME, ZONE]), self.ns.name.clone(), self.guests.name.clone());
        let rack = &mut spec["datacenter"]["racks"][position];
        match self.rng.u32(..12) {
            0..=2 => rack["members"] = (rack["members"].int() + self.rng.i64(1..=2)).into(),
            3 => rack["resources"]["limits"]["cpu"] = self.pick(&["2", "3", "5"]).into(),
            4 => rack["resources"]["limits"]["memory"] = self.pick(&["7Gi", "13Gi"]).into(),
            5 => rack["placement"]["podAntiAffinity"][REQUIRED] = json!([term(key, "scylla", &own)]),
            6 => rack["placement"]["podAntiAffinity"][REQUIRED] = json!([term(key, "guest", &guests)]),
            7 => {
                rack["placement"]["podAffinity"][REQUIRED] =
                    json!([self.pick(&[term(key, "guest", &guests), term(ZONE, "scylla", &own)])])
            }
            8 => {
                let tests = [is_in(POOL, &own), is_in(ZONE, self.pick(&["a", "b"]))];
                rack["placement"]["nodeAffinity"][REQUIRED]["nodeSelectorTerms"] = json!([{"matchExpressions": tests}]);
            }
            9 => rack["placement"]["tolerations"] = json!([{"key": "dedicated", "operator": "Exists"}]),
            10 => spec["network"] = json!({"hostNetworking": true}),
            _ => spec["forceRedeploymentReason"] = "again".into(),
        }
    }

    /// None once it has rolled out, or else a pod that the scheduler has long refused, with its reason.
    fn stranded_pod(&self, patience: Duration) -> Option<(String, String)> {
        let mut refused: Option<(String, Instant)> = None;
        wait_for("the rollout to end or stick", || {
            if self.ns.is_rolled_out("c") {
                return Some(None);
            }
            let pods = self.ns.list("Pod");
            let Some(pod) = pods.iter().find(|pod| pod.condition("PodScheduled")["reason"] == "Unschedulable") else {
                refused = None;
                return None;
            };
            refused.take_if(|(uid, _)| uid != pod.uid());
            let (_, since) = refused.get_or_insert_with(|| (pod.uid().to_owned(), Instant::now()));
            (since.elapsed() > patience)
                .then(|| Some((pod.name().to_owned(), pod.condition("PodScheduled")["message"].text().to_owned())))
        })
    }

    fn run(mut self, seed: u64) -> Outcome {
        let mut cluster = self.cluster();
        self.ns.roll_out(&cluster);
        self.ns.sidecar.change_ring_on_scaling();
        self.crowd();
        (0..self.rng.u32(1..=2)).for_each(|_| self.change(&mut cluster));
        let plan = plan(&self.ns.admin, &cluster, "--via server-side --no-probe");
        let is_an_alarm = |finding: &&Value| finding["id"] == "unschedulable-pod" && finding["severity"] != "info";
        let foreseen: Vec<_> =
            items(&plan["findings"]).iter().filter(is_an_alarm).map(|finding| text(&finding["message"])).collect();

        kubectl(&self.ns.admin, "apply --server-side --force-conflicts", &cluster);
        // A busy machine must not pass for a refusal that the plan has missed.
        let stranded = self.stranded_pod(if foreseen.is_empty() { STUCK_AFTER * 8 } else { STUCK_AFTER });
        let is_by_chance = |message: &&str| message.contains("depending on");
        let names = |pod: &str| {
            foreseen
                .iter()
                .any(|message| message.contains(if pod.starts_with("cleanup") { "cleanup Job" } else { pod }))
        };
        let is_right = if stranded.is_some() { !foreseen.is_empty() } else { foreseen.iter().all(is_by_chance) };
        assert!(
            is_right,
            "seed {seed}: the plan said {foreseen:#?}, and the scheduler {stranded:#?}, of {}",
            cluster["spec"]
        );
        match (stranded, foreseen.is_empty()) {
            (Some((pod, _)), _) if names(&pod) => Outcome::Stranded,
            (Some(_), _) => Outcome::Unlucky,
            (None, true) => Outcome::Scheduled,
            (None, false) => Outcome::Lucky,
        }
    }
}

fn is_in(key: &str, value: &str) -> Value {
    json!({"key": key, "operator": "In", "values": [value]})
}

fn term(key: &str, app: &str, namespace: &str) -> Value {
    json!({"topologyKey": key, "labelSelector": {"matchLabels": {"app": app}}, "namespaces": [namespace]})
}

fn compare(seeds: Range<u64>) {
    let mut outcomes = Vec::new();
    // A new control plane now and then keeps the hosts and pods of earlier seeds few.
    for batch in Vec::from_iter(seeds).chunks(AT_ONCE as usize * 4) {
        let plane = ControlPlane::dedicated_with_hosts();
        for together in batch.chunks(AT_ONCE as usize) {
            std::thread::scope(|scope| {
                let plane = &plane;
                let trials: Vec<_> =
                    together.iter().map(|&seed| scope.spawn(move || Trial::new(plane, seed).run(seed))).collect();
                outcomes.extend(trials.into_iter().map(|trial| trial.join().ok()));
            });
        }
    }
    let count = |outcome| outcomes.iter().filter(|other| **other == outcome).count();
    let [scheduled, stranded, lucky, unlucky] =
        [Outcome::Scheduled, Outcome::Stranded, Outcome::Lucky, Outcome::Unlucky].map(|outcome| count(Some(outcome)));
    eprintln!(
        "{scheduled} scheduled and {stranded} stranded as foreseen, {lucky} scheduled by luck, {unlucky} stranded at another pod, {} wrong",
        count(None)
    );
    assert_eq!(count(None), 0);
    assert!(outcomes.len() == 1 || (scheduled > 0 && stranded > 0), "the seeds must try both answers");
}

#[test]
fn the_plan_agrees_with_the_scheduler() {
    compare(1..1 + AT_ONCE);
}

/// The operator adds a node by the old placement, and its local volume then ties it to a host that the new one shuns.
#[test]
fn the_plan_agrees_with_the_scheduler_on_a_node_that_is_added_and_then_restarted() {
    compare(201..202);
}

/// `SCHEDULER_SEEDS=FIRST..END` chooses others.
#[test]
#[ignore = "takes minutes"]
fn the_plan_agrees_with_the_scheduler_on_many_seeds() {
    let seeds = std::env::var("SCHEDULER_SEEDS").unwrap_or("1..241".into());
    let (first, end) = seeds.split_once("..").expect("FIRST..END");
    compare(first.parse().unwrap()..end.parse().unwrap());
}
