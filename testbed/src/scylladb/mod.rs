//! Plays ScyllaDB's REST API behind a kubelet's port-forward. No real ScyllaDB is involved.

mod endpoint;
mod rest;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use serde_json::{Value, json};

use crate::hosts::Power;
use crate::json::Json;
use crate::mirror::Mirror;
use crate::names::{DATACENTER, DECOMMISSIONED, HOST_ID, RACK};
use crate::{ControlPlane, Hosts, Kubelet};
pub(crate) use endpoint::listen;
use rest::{Database, Node, Task};
pub use rest::{Keyspace, Mode};

/// What a node does with a request, in place of answering it.
#[derive(Clone, Debug)]
pub enum Fault {
    /// Nothing listens on the port.
    Refuse,
    Status(u16),
    /// Status 200, with this body.
    Body(String),
    /// The usual answer, this much later.
    Slow(Duration),
}

#[derive(Default)]
struct State {
    keyspaces: BTreeMap<String, Keyspace>,
    without_pods: Vec<Node>,
    /// Who is seen as down, and by whom; by everyone else if nobody is named.
    hidden: BTreeSet<(String, Option<String>)>,
    /// The uids of the only pods that are seen as up.
    known_pods: Option<BTreeSet<String>>,
    modes: BTreeMap<String, Mode>,
    tasks: Vec<Task>,
    load: u64,
    /// What the snitch adds to the name of each pod's datacenter.
    datacenter_suffix: String,
    faults: Vec<(String, Fault)>,
    requests: Vec<String>,
    /// The other control planes in which this namespace has nodes of the database.
    elsewhere: Vec<Arc<Mirror>>,
}

/// The database of one namespace: all of its ScyllaDB pods, and any nodes that a test adds.
///
/// By default a node is up while its pod is Ready or only in maintenance, and there is no keyspace.
pub struct Scylla {
    namespace: String,
    mirror: Arc<Mirror>,
    kubelet: Arc<Kubelet>,
    hosts: Option<Arc<Hosts>>,
    state: Mutex<State>,
}

impl Scylla {
    /// The bytes of data that every node reports.
    pub fn set_load(&self, bytes: u64) {
        self.state.lock().unwrap().load = bytes;
    }

    pub fn set_keyspace(&self, name: &str, keyspace: Keyspace) {
        self.state.lock().unwrap().keyspaces.insert(name.into(), keyspace);
    }

    /// Adds a node that has no pod here, such as one of another datacenter, and returns its made-up address.
    pub fn add_node(&self, name: &str, datacenter: &str, rack: &str) -> String {
        let nodes = &mut self.state.lock().unwrap().without_pods;
        let address = format!("192.0.2.{}", nodes.len() + 1);
        let [name, host_id, datacenter, rack] = [name, name, datacenter, rack].map(str::to_owned);
        nodes.push(Node { name, address: address.clone(), host_id, datacenter, rack, is_up: true, mode: Mode::Normal });
        address
    }

    /// All other nodes see this pod or added node as down, Ready or not.
    pub fn hide(&self, name: &str) {
        self.state.lock().unwrap().hidden.insert((name.into(), None));
    }

    /// Only the pod `witness` does.
    pub fn hide_from(&self, name: &str, witness: &str) {
        self.state.lock().unwrap().hidden.insert((name.into(), Some(witness.into())));
    }

    /// Pods that start from now on are seen as down. Calling it again reveals those that have started so far.
    pub fn hide_new_pods(&self) {
        self.mirror.catch_up("Pod", &self.namespace);
        let pods = self.mirror.list("Pod", &self.namespace);
        self.state.lock().unwrap().known_pods = Some(pods.iter().map(|pod| pod.uid().into()).collect());
    }

    pub fn set_mode(&self, name: &str, mode: Mode) {
        self.state.lock().unwrap().modes.insert(name.into(), mode);
    }

    /// Lists a task in the task manager's module `node_ops` or `tablets`. `node` may be empty.
    pub fn add_task(&self, module: &str, kind: &str, state: &str, node: &str) {
        let [module, kind, state, node] = [module, kind, state, node].map(str::to_owned);
        self.state.lock().unwrap().tasks.push(Task { module, kind, state, node });
    }

    /// A node operation lingers as `done`, and a tablet's leaves the list.
    pub fn end_tasks(&self, module: &str) {
        let tasks = &mut self.state.lock().unwrap().tasks;
        tasks.iter_mut().filter(|task| task.module == module).for_each(|task| task.state = "done".into());
        tasks.retain(|task| task.module != "tablets" || task.state != "done");
    }

    /// ScyllaDB then has another name for each pod's datacenter than the pod's ScyllaCluster.
    pub fn set_datacenter_suffix(&self, suffix: &str) {
        self.state.lock().unwrap().datacenter_suffix = suffix.into();
    }

    /// Spoils the requests whose line in [`Self::requests`] has this text; all of them if it is empty.
    pub fn fail(&self, matching: &str, fault: Fault) {
        self.state.lock().unwrap().faults.push((matching.into(), fault));
    }

    /// Ends the faults that were set for this text.
    pub fn mend(&self, matching: &str) {
        self.state.lock().unwrap().faults.retain(|(text, _)| text != matching);
    }

    /// Ends [`Self::hide`] and [`Self::hide_from`].
    pub fn reveal(&self) {
        self.state.lock().unwrap().hidden.clear();
    }

    pub fn end_faults(&self) {
        self.state.lock().unwrap().faults.clear();
    }

    /// Ends all hiding, modes, tasks and faults.
    pub fn heal(&self) {
        let mut state = self.state.lock().unwrap();
        (state.hidden, state.known_pods, state.modes, state.tasks, state.faults) = Default::default();
    }

    /// The host IDs of the ring's members that are down.
    pub fn down(&self) -> Vec<String> {
        self.mirror.catch_up("Service", &self.namespace);
        self.mirror.catch_up("Pod", &self.namespace);
        let nodes = self.nodes(&self.state.lock().unwrap(), "");
        nodes.into_iter().filter(|node| !node.is_up).map(|node| node.host_id).collect()
    }

    /// Every request so far, as `POD METHOD PATH`.
    pub fn requests(&self) -> Vec<String> {
        self.state.lock().unwrap().requests.clone()
    }

    /// These nodes see those of a namespace of the same name in another control plane.
    pub(crate) fn join(&self, other: &Self) {
        assert_eq!(self.namespace, other.namespace);
        self.state.lock().unwrap().elsewhere.push(other.mirror.clone());
    }

    /// Without hosts, starts an endpoint and registers it as a Kubernetes node with the namespace's name.
    pub(crate) fn start(namespace: &str, plane: &ControlPlane) -> Arc<Self> {
        let mirror = &plane.mirror;
        let scylla = Arc::new(Self {
            namespace: namespace.into(),
            mirror: mirror.clone(),
            kubelet: plane.kubelets.get(namespace),
            hosts: plane.hosts.clone(),
            state: Mutex::default(),
        });
        if let Some(hosts) = &plane.hosts {
            hosts.serve(namespace, &scylla);
            return scylla;
        }
        let served = Arc::downgrade(&scylla);
        let status = json!({
            "addresses": [{"type": "InternalIP", "address": "127.0.0.1"}],
            "daemonEndpoints": {"kubeletEndpoint": {"Port": listen(move |_| served.upgrade(), plane.servers.folder())}},
        });
        mirror.api.create("", &json!({"kind": "Node", "metadata": {"name": namespace}, "status": status})).unwrap();
        // A new Node is tainted as not ready, and no controller here lifts that.
        mirror.api.patch("Node", "", namespace, &json!({"spec": {"taints": null}})).unwrap();
        scylla
    }

    /// The status and body for a request line; nothing if the connection is refused.
    fn answer(&self, pod: &str, line: &str) -> Option<(u16, String)> {
        let request = format!("{pod} {line}");
        let mut state = self.state.lock().unwrap();
        let fault = state.faults.iter().rfind(|(text, _)| request.contains(text)).map(|(_, fault)| fault.clone());
        state.requests.push(request);
        let object = self.mirror.get("Pod", &self.namespace, pod).unwrap_or_default();
        let is_crashing = object["status"]["containerStatuses"][0]["started"] == false;
        if self.hosts.as_ref().is_some_and(|hosts| is_crashing || hosts.power_of(&object) != Some(Power::On)) {
            return None;
        }
        let database = Database {
            nodes: &self.nodes(&state, pod),
            keyspaces: &state.keyspaces,
            tasks: &state.tasks,
            load: state.load,
        };
        let reply = line.strip_prefix("GET ").and_then(|path| rest::reply(path, database));
        drop(state);
        let error = |code: u16| Some((code, json!({"message": "failed", "code": code}).to_string()));
        match fault {
            Some(Fault::Refuse) => return None,
            Some(Fault::Status(code)) => return error(code),
            Some(Fault::Body(body)) => return Some((200, body)),
            Some(Fault::Slow(delay)) => std::thread::sleep(delay),
            None => {}
        }
        reply.map_or(error(404), |reply| Some((200, reply.to_string())))
    }

    /// The database as the pod `witness` sees it.
    fn nodes(&self, state: &State, witness: &str) -> Vec<Node> {
        let members = std::iter::once(&self.mirror).chain(&state.elsewhere).flat_map(|mirror| {
            let services = mirror.list("Service", &self.namespace).into_iter();
            services.filter_map(move |service| self.member(mirror, &service, state))
        });
        let as_seen = |node: Node| {
            let is_hidden =
                [None, Some(witness.to_owned())].into_iter().any(|by| state.hidden.contains(&(node.name.clone(), by)));
            let mode = state.modes.get(&node.name).copied().unwrap_or(node.mode);
            Node { is_up: node.name == witness || (node.is_up && !is_hidden), mode, ..node }
        };
        members.chain(state.without_pods.iter().cloned()).chain(self.abandoned()).map(as_seen).collect()
    }

    /// The members whose pods came back on empty volumes without replacing them.
    fn abandoned(&self) -> impl Iterator<Item = Node> {
        let nodes = self.hosts.iter().flat_map(|hosts| hosts.disks.abandoned(&self.namespace));
        nodes.enumerate().map(|(index, node)| Node {
            name: node.host_id.clone(),
            address: format!("192.0.2.{}", 254 - index),
            host_id: node.host_id,
            datacenter: node.datacenter,
            rack: node.rack,
            is_up: false,
            mode: Mode::Normal,
        })
    }

    fn member(&self, mirror: &Mirror, service: &Value, state: &State) -> Option<Node> {
        let pod = mirror.get("Pod", &self.namespace, service.name()).unwrap_or_default();
        let is_known = state.known_pods.as_ref().is_none_or(|known| known.contains(pod.uid()));
        let is_serving = pod.condition("Ready")["status"] == "True" || self.kubelet.is_in_maintenance(&pod);
        let address = service["spec"]["clusterIP"].as_str().filter(|address| *address != "None");
        Some(Node {
            name: service.name().into(),
            address: address.or(pod["status"]["podIP"].as_str())?.into(),
            host_id: service.annotation(HOST_ID)?.into(),
            datacenter: format!("{}{}", service.label(DATACENTER)?, state.datacenter_suffix),
            rack: service.label(RACK)?.into(),
            is_up: is_known && !pod.is_terminating() && is_serving,
            mode: match service.label(DECOMMISSIONED) {
                Some("true") => return None,
                Some(_) => Mode::Leaving,
                None => Mode::Normal,
            },
        })
    }
}
