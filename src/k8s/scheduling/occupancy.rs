//! The hosts with the pods that are on them, and the scheduler's filters.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::rc::Rc;

use super::demand::{Demand, Footprint};
use crate::k8s::inventory::Inventory;
use crate::k8s::kind::Kind;
use crate::k8s::views::{Host, Pod, Taint, View};

const CORDON: Taint = Taint { key: "node.kubernetes.io/unschedulable", value: "", effect: "NoSchedule" };
const NOT_READY: Taint = Taint { key: "node.kubernetes.io/not-ready", value: "", effect: "NoSchedule" };

/// Why a host would not take a pod, to follow the host's name in a sentence. A host with a later one came closer.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Objection {
    NodeAffinity,
    Cordoned,
    Down,
    Taint(String),
    TooSmall(String),
    /// The pod that the new one shuns, and the topology key.
    Shunned(String, String),
    /// The pod that shuns the new one, and the topology key.
    Shunning(String, String),
    Lonely(String),
    Port(u32, String),
    Full(String),
    NoVolume(String),
}

impl fmt::Display for Objection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let beside = |pod: &str, key: &str| match key.ends_with("/hostname") {
            true => format!("has the pod {pod}"),
            false => format!("shares its {key} with the pod {pod}"),
        };
        match self {
            Self::NodeAffinity => f.write_str("does not match the rack's node affinity"),
            Self::Cordoned => f.write_str("is cordoned"),
            Self::Down => f.write_str("is not Ready"),
            Self::Taint(key) => write!(f, "has the taint {key}, which the rack does not tolerate"),
            Self::TooSmall(resource) => write!(f, "has less {resource} than the pod requests"),
            Self::Shunned(pod, key) => write!(f, "{}, against the rack's anti-affinity", beside(pod, key)),
            Self::Shunning(pod, key) => write!(f, "{}, whose anti-affinity keeps this one away", beside(pod, key)),
            Self::Lonely(key) => write!(f, "shares its {key} with no pod that the rack's pod affinity asks for"),
            Self::Port(port, pod) => write!(f, "has given port {port} to the pod {pod}"),
            Self::Full(resource) if resource == "pods" => f.write_str("has as many pods as it may"),
            Self::Full(resource) => write!(f, "has too little {resource} left beside its other pods"),
            Self::NoVolume(class) if class.is_empty() => {
                f.write_str("can get no volume, as there is no default StorageClass")
            }
            Self::NoVolume(class) => write!(f, "can get no volume of the StorageClass {class}"),
        }
    }
}

/// Hosts are known by their position.
#[derive(Clone)]
pub struct Occupancy<'a> {
    objects: &'a Inventory,
    pub hosts: Vec<Host<'a>>,
    /// Cordoned besides those that are, since their pods are to leave.
    to_leave: &'a BTreeSet<String>,
    pods: Vec<Vec<Rc<Footprint>>>,
    /// By namespace and name.
    homes: BTreeMap<(String, String), usize>,
    /// How many of the pods have an anti-affinity.
    shunners: usize,
}

impl<'a> Occupancy<'a> {
    /// None if no host is at hand.
    pub fn of(objects: &'a Inventory, to_leave: &'a BTreeSet<String>) -> Option<Self> {
        let hosts: Vec<Host> = objects.every().collect();
        hosts.first()?;
        let pods = vec![Vec::new(); hosts.len()];
        let mut occupancy = Self { objects, hosts, to_leave, pods, homes: BTreeMap::new(), shunners: 0 };
        for (namespace, pod) in objects.with_namespaces(Kind::Pod).map(|(namespace, pod)| (namespace, Pod::of(pod))) {
            // A StatefulSet's pod is likely to come back to the room that it leaves.
            let is_leaving = pod.is_terminating() && pod.controller().is_none_or(|(kind, _)| kind != "StatefulSet");
            let host = pod.host().and_then(|name| occupancy.hosts.binary_search_by_key(&name, |host| host.name()).ok());
            if let Some(host) = host.filter(|_| !pod.has_ended() && !is_leaving) {
                occupancy.seat(host, Rc::new(Footprint::of(namespace, pod.json())));
            }
        }
        Some(occupancy)
    }

    /// Puts a DaemonSet's pod on each host that it would run on.
    pub fn with_daemon(mut self, daemon: &Demand) -> Self {
        for index in 0..self.hosts.len() {
            let host = self.hosts[index];
            let is_tolerated = |taint: Taint| taint.key.starts_with("node.kubernetes.io/") || daemon.tolerates(&taint);
            // Its pod is Pending where another has the port.
            let has_its_ports = self.pods[index].iter().all(|pod| daemon.footprint.shared_port(pod).is_none());
            if daemon.selects(host) && host.taints().all(is_tolerated) && has_its_ports {
                self.seat(index, daemon.footprint.clone());
            }
        }
        self
    }

    pub fn seat(&mut self, host: usize, pod: Rc<Footprint>) {
        self.homes.insert((pod.namespace.clone(), pod.name.clone()), host);
        self.shunners += usize::from(!pod.shuns.is_empty());
        self.pods[host].push(pod);
    }

    /// Takes a pod off its host, if it has one.
    pub fn unseat(&mut self, namespace: &str, name: &str) -> Option<(usize, Rc<Footprint>)> {
        let host = self.homes.remove(&(namespace.to_owned(), name.to_owned()))?;
        let position = self.pods[host].iter().position(|pod| pod.name == name && pod.namespace == namespace)?;
        let pod = self.pods[host].remove(position);
        self.shunners -= usize::from(!pod.shuns.is_empty());
        Some((host, pod))
    }

    /// How many hosts and pods a search for a host looks at.
    pub fn size(&self) -> usize {
        self.hosts.len() + self.homes.len()
    }

    pub fn is_to_be_left(&self, host: Host) -> bool {
        self.to_leave.contains(host.name())
    }

    pub fn own_objection(&self, host: Host, demand: &Demand) -> Option<Objection> {
        own_objection(host, demand, host.is_cordoned() || self.is_to_be_left(host))
    }

    /// What the pods that are there now mean for a new one.
    pub fn prospect<'p>(&'p self, demand: &'p Demand) -> Prospect<'p> {
        let new = &*demand.footprint;
        let (mut barred, mut sought) = (BTreeMap::new(), BTreeSet::new());
        let has_any_bearing = self.shunners > 0 || !new.shuns.is_empty() || !demand.seeks.is_empty();
        for (&host, pods) in self.hosts.iter().zip(&self.pods).take_while(|_| has_any_bearing) {
            let domain = |key: &'p str| Some((key, host.label(key)?));
            for pod in pods.iter().map(Rc::as_ref) {
                let own = new.shuns.iter().filter(|term| term.selects(pod, self.objects)).map(|term| (term, true));
                let theirs = pod.shuns.iter().filter(|term| term.selects(new, self.objects)).map(|term| (term, false));
                for (term, is_own) in own.chain(theirs) {
                    domain(&term.topology_key).map(|domain| barred.entry(domain).or_insert((pod, is_own)));
                }
                // One pod must meet all the terms.
                if demand.seeks.iter().all(|term| term.selects(pod, self.objects)) {
                    sought.extend(demand.seeks.iter().filter_map(|term| domain(&term.topology_key)));
                }
            }
        }
        // The first of some pods that seek each other may go anywhere. So may one whose like we have not read.
        let is_free = sought.is_empty()
            && (demand.seeks.iter().all(|term| term.selects(new, self.objects))
                || !demand.seeks.iter().all(|term| term.is_answered_by(self.objects)));
        let keys = barred.keys().map(|(key, _)| *key).collect();
        Prospect { occupancy: self, demand, keys, barred, sought: (!is_free).then_some(sought) }
    }
}

/// The filters that do not depend on other pods.
pub fn own_objection(host: Host, demand: &Demand, is_cordoned: bool) -> Option<Objection> {
    if !demand.selects(host) {
        return Some(Objection::NodeAffinity);
    }
    if is_cordoned && !demand.tolerates(&CORDON) {
        return Some(Objection::Cordoned);
    }
    if host.is_down() && !demand.tolerates(&NOT_READY) {
        return Some(Objection::Down);
    }
    if let Some(taint) = host.taints().find(|taint| !demand.tolerates(taint)) {
        return Some(Objection::Taint(taint.key.to_owned()));
    }
    let mut requests = demand.footprint.requests.iter();
    let lacking = requests.find(|(resource, amount)| room(host, resource).is_some_and(|room| room < **amount));
    lacking.map(|(resource, _)| Objection::TooSmall(resource.clone()))
}

/// A topology key with one of its values.
type Domain<'p> = (&'p str, &'p str);

pub struct Prospect<'p> {
    occupancy: &'p Occupancy<'p>,
    demand: &'p Demand,
    /// The topology keys of `barred`.
    keys: BTreeSet<&'p str>,
    /// Each with the pod that is in the way, and whether the anti-affinity is the new pod's own.
    barred: BTreeMap<Domain<'p>, (&'p Footprint, bool)>,
    /// None if any will do.
    sought: Option<BTreeSet<Domain<'p>>>,
}

impl Prospect<'_> {
    /// The filter of anti-affinity.
    pub fn repulsion(&self, host: Host) -> Option<Objection> {
        self.keys.iter().find_map(|&key| {
            let (pod, is_own) = self.barred.get(&(key, host.label(key)?))?;
            let objection = if *is_own { Objection::Shunned } else { Objection::Shunning };
            Some(objection(pod.name_from(&self.demand.footprint.namespace), key.to_owned()))
        })
    }

    /// All filters but the volume's.
    pub fn objection(&self, index: usize) -> Option<Objection> {
        let (host, new) = (self.occupancy.hosts[index], &self.demand.footprint);
        if let Some(objection) = self.occupancy.own_objection(host, self.demand).or_else(|| self.repulsion(host)) {
            return Some(objection);
        }
        for key in self.demand.seeks.iter().map(|term| term.topology_key.as_str()) {
            let is_sought = |value| self.sought.as_ref().is_none_or(|sought| sought.contains(&(key, value)));
            if !host.label(key).is_some_and(is_sought) {
                return Some(Objection::Lonely(key.to_owned()));
            }
        }
        let staying =
            || self.occupancy.pods[index].iter().filter(|pod| !self.demand.preempts || pod.priority >= new.priority);
        if let Some((port, pod)) = staying().find_map(|pod| Some((new.shared_port(pod)?, pod))) {
            return Some(Objection::Port(port, pod.name_from(&new.namespace)));
        }
        let is_short = |(resource, amount): &(&String, &i128)| {
            let needed = staying().fold(**amount, |sum, pod| sum.saturating_add(pod.request(resource)));
            room(host, resource).is_some_and(|room| room < needed)
        };
        new.requests.iter().find(is_short).map(|(resource, _)| Objection::Full(resource.clone()))
    }
}

/// None if the Node does not tell. One from a kubelet lists pods, and every optional resource that it has.
fn room(host: Host, resource: &str) -> Option<i128> {
    let is_optional = resource.contains('/') || resource.starts_with("hugepages-");
    host.allocatable(resource).or((is_optional && host.allocatable("pods").is_some()).then_some(0))
}
