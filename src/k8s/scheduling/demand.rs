//! What a pod asks of a host, and what it takes of one. Only what is required counts: a preference strands no pod.

use std::collections::BTreeMap;
use std::rc::Rc;

use serde_json::{Value, json};

use super::{REQUIRED, node_selector};
use crate::k8s::inventory::Inventory;
use crate::k8s::kind::Kind;
use crate::k8s::quantity::millis;
use crate::k8s::selector::Selector;
use crate::k8s::views::{Host, Taint, View};
use crate::util::json::{Lenient, Strings};

/// By resource, in thousandths.
type Requests = BTreeMap<String, i128>;

/// All of a pod that bears on other pods.
#[derive(Debug)]
pub struct Footprint {
    pub namespace: String,
    pub name: String,
    pub labels: Strings,
    pub requests: Requests,
    pub ports: Vec<HostPort>,
    /// Its anti-affinity.
    pub shuns: Vec<AffinityTerm>,
    pub priority: i64,
}

#[derive(Debug)]
pub struct Demand {
    pub footprint: Rc<Footprint>,
    /// Its affinity to other pods.
    pub seeks: Vec<AffinityTerm>,
    /// Whether the scheduler evicts pods of a lower priority for it.
    pub preempts: bool,
    tolerations: Value,
    host_labels: Strings,
    node_affinity: Value,
}

#[derive(Debug, PartialEq, Eq)]
pub struct HostPort {
    pub number: u32,
    protocol: String,
    /// None for every address of the host.
    address: Option<String>,
}

/// Some pods, and the label of hosts by which "beside them" is measured.
#[derive(Debug, PartialEq, Eq)]
pub struct AffinityTerm {
    pub topology_key: String,
    pods: Option<Selector>,
    namespaces: Vec<String>,
    more_namespaces: Option<Selector>,
}

impl Footprint {
    /// Of a pod, or of a pod template.
    pub fn of(namespace: &str, pod: &Value) -> Self {
        let labels = pod["metadata"]["labels"].strings();
        Self {
            namespace: namespace.to_owned(),
            name: pod.name().to_owned(),
            requests: requests(&pod["spec"]),
            ports: ports(&pod["spec"]),
            shuns: AffinityTerm::all(&pod["spec"]["affinity"]["podAntiAffinity"], namespace, &labels),
            priority: pod["spec"]["priority"].as_i64().unwrap_or(0),
            labels,
        }
    }

    pub fn request(&self, resource: &str) -> i128 {
        self.requests.get(resource).copied().unwrap_or(0)
    }

    /// A port that both pods want of their host.
    pub fn shared_port(&self, other: &Self) -> Option<u32> {
        let clashes = |port: &&HostPort| other.ports.iter().any(|held| port.clashes_with(held));
        self.ports.iter().find(clashes).map(|port| port.number)
    }

    /// Whether it leaves other pods all that `other` does.
    pub fn is_within(&self, other: &Self) -> bool {
        self.requests.iter().all(|(resource, amount)| *amount <= other.request(resource))
            && self.ports.iter().all(|port| other.ports.contains(port))
            && self.shuns.iter().all(|term| other.shuns.contains(term))
    }

    /// Its name, as a user in that namespace would write it.
    pub fn name_from(&self, namespace: &str) -> String {
        if self.namespace == namespace { self.name.clone() } else { format!("{}/{}", self.namespace, self.name) }
    }
}

impl Demand {
    /// Of a pod, or of a pod template.
    pub fn of(namespace: &str, pod: &Value) -> Self {
        let (spec, footprint) = (&pod["spec"], Footprint::of(namespace, pod));
        Self {
            seeks: AffinityTerm::all(&spec["affinity"]["podAffinity"], namespace, &footprint.labels),
            footprint: Rc::new(footprint),
            preempts: spec["preemptionPolicy"] != "Never",
            tolerations: spec["tolerations"].clone(),
            host_labels: spec["nodeSelector"].strings(),
            node_affinity: node_selector::required(&spec["affinity"]).clone(),
        }
    }

    pub fn selects(&self, host: Host) -> bool {
        self.host_labels.iter().all(|(key, value)| host.label(key) == Some(value))
            && node_selector::satisfies(host, &self.node_affinity)
    }

    pub fn tolerates(&self, taint: &Taint) -> bool {
        let covers = |toleration: &Value| {
            let fits = |field: &str, value: &str| toleration[field].text().is_empty() || toleration[field] == value;
            // The numeric operators are taken to match, so that they raise no false alarm.
            let compares_values = matches!(toleration["operator"].text(), "" | "Equal");
            fits("key", taint.key)
                && fits("effect", taint.effect)
                && (!compares_values || toleration["value"].text() == taint.value)
        };
        taint.effect == "PreferNoSchedule" || self.tolerations.items().iter().any(covers)
    }

    /// Whether it may share a host with `other`, where no hosts are at hand. A pod that tolerates a taint by name is
    /// taken to run on hosts that have it.
    pub fn may_run_beside(&self, other: &Self) -> bool {
        let selector = |demand: &Self| {
            let tests =
                demand.host_labels.iter().map(|(key, value)| json!({"key": key, "operator": "In", "values": [value]}));
            json!({"nodeSelectorTerms": [{"matchExpressions": Vec::from_iter(tests)}]})
        };
        let (own, others) =
            ([selector(self), self.node_affinity.clone()], [selector(other), other.node_affinity.clone()]);
        let named = other.tolerations.items().iter().filter(|toleration| {
            let key = toleration["key"].text();
            !key.is_empty() && !key.starts_with("node.kubernetes.io/")
        });
        let mut taints = named.map(|toleration| Taint {
            key: toleration["key"].text(),
            value: toleration["value"].text(),
            effect: toleration["effect"].as_str().unwrap_or("NoSchedule"),
        });
        taints.all(|taint| self.tolerates(&taint))
            && own.iter().all(|own| others.iter().all(|other| node_selector::conflict(own, other).is_none()))
    }
}

impl HostPort {
    fn clashes_with(&self, other: &Self) -> bool {
        (self.number, &self.protocol) == (other.number, &other.protocol)
            && (self.address.is_none() || other.address.is_none() || self.address == other.address)
    }
}

impl AffinityTerm {
    /// The required terms of a `podAffinity` or a `podAntiAffinity`, on a pod with these labels.
    fn all(affinity: &Value, namespace: &str, labels: &Strings) -> Vec<Self> {
        let term = |term: &Value| {
            let own = |list: &str| {
                let keys = term[list].items().iter();
                keys.filter_map(|key| labels.get_key_value(key.text())).collect::<Vec<_>>()
            };
            let pods = Selector::parse(&term["labelSelector"]).map(|pods| {
                let pods = own("matchLabelKeys").into_iter().fold(pods, |pods, (key, value)| pods.with(key, value));
                own("mismatchLabelKeys").into_iter().fold(pods, |pods, (key, value)| pods.with_other_than(key, value))
            });
            let more_namespaces = Selector::parse(&term["namespaceSelector"]);
            let mut namespaces: Vec<_> = term["namespaces"].items().iter().map(|name| name.text().to_owned()).collect();
            if namespaces.is_empty() && more_namespaces.is_none() {
                namespaces.push(namespace.to_owned());
            }
            Self { topology_key: term["topologyKey"].text().to_owned(), pods, namespaces, more_namespaces }
        };
        affinity[REQUIRED].items().iter().map(term).collect()
    }

    /// `objects` has the Namespaces. One that is not there has only the label with its name.
    pub fn selects(&self, pod: &Footprint, objects: &Inventory) -> bool {
        let label = |key: &str| match key {
            "kubernetes.io/metadata.name" => Some(pod.namespace.as_str()),
            _ => objects.get(Kind::Namespace, "", &pod.namespace)?.label(key),
        };
        (self.namespaces.contains(&pod.namespace)
            || self.more_namespaces.as_ref().is_some_and(|more| more.matches_by(label)))
            && self.pods.as_ref().is_some_and(|pods| pods.matches(&pod.labels))
    }

    /// Whether every pod that it could select is among `objects`. Files with one pod of a namespace have them all.
    pub fn is_answered_by(&self, objects: &Inventory) -> bool {
        let has = |namespace: &str| {
            objects.is_complete(Kind::Pod, namespace) || objects.all(Kind::Pod, namespace).next().is_some()
        };
        match &self.more_namespaces {
            Some(more) => has("") && (more.is_empty() || objects.is_complete(Kind::Namespace, "")),
            None => has("") || self.namespaces.iter().all(|namespace| has(namespace)),
        }
    }
}

/// The required terms of an `affinity` that are about other pods.
pub fn pod_terms(affinity: &Value) -> impl Iterator<Item = &Value> {
    ["podAffinity", "podAntiAffinity"].into_iter().flat_map(|key| affinity[key][REQUIRED].items())
}

fn is_sidecar(init_container: &Value) -> bool {
    init_container["restartPolicy"] == "Always"
}

/// The most that the pod needs at any time: init containers run one by one, beside the sidecars that have started.
fn requests(spec: &Value) -> Requests {
    let amounts = |list: &Value| {
        let list = list.as_object().into_iter().flatten();
        list.filter_map(|(resource, amount)| Some((resource.clone(), millis(amount)?))).collect::<Requests>()
    };
    // A limit with no request is the request too.
    let of = |container: &Value| {
        let resources = &container["resources"];
        amounts(&resources["limits"]).into_iter().chain(amounts(&resources["requests"])).collect::<Requests>()
    };
    let merge = |mut one: Requests, other: Requests, both: fn(i128, i128) -> i128| {
        for (resource, amount) in other {
            one.entry(resource).and_modify(|own| *own = both(*own, amount)).or_insert(amount);
        }
        one
    };
    let (mut running, mut peak) = (Requests::new(), Requests::new());
    for container in spec["initContainers"].items() {
        let with_it = merge(running.clone(), of(container), i128::saturating_add);
        if is_sidecar(container) {
            running = with_it.clone();
        }
        peak = merge(peak, with_it, i128::max);
    }
    let running = spec["containers"]
        .items()
        .iter()
        .fold(running, |sum, container| merge(sum, of(container), i128::saturating_add));
    let mut requests = merge(running, peak, i128::max);
    requests.extend(amounts(&spec["resources"]["requests"]));
    requests.insert("pods".to_owned(), 1000);
    let mut requests = merge(requests, amounts(&spec["overhead"]), i128::saturating_add);
    requests.retain(|_, amount| *amount > 0);
    requests
}

fn ports(spec: &Value) -> Vec<HostPort> {
    let sidecars = spec["initContainers"].items().iter().filter(|container| is_sidecar(container));
    let declared = spec["containers"].items().iter().chain(sidecars).flat_map(|container| container["ports"].items());
    let port = |port: &Value| {
        // With the host's network, the API server makes each of a container's ports a host port.
        let number = &port[if spec["hostNetwork"] == true { "containerPort" } else { "hostPort" }];
        Some(HostPort {
            number: number.count().filter(|number| *number > 0)?,
            protocol: port["protocol"].as_str().unwrap_or("TCP").to_owned(),
            address: port["hostIP"].as_str().filter(|address| !matches!(*address, "" | "0.0.0.0")).map(str::to_owned),
        })
    };
    declared.filter_map(port).collect()
}
