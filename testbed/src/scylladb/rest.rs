//! The replies of ScyllaDB's REST API, in the shapes that its documentation gives.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

#[derive(Clone, Debug)]
pub struct Node {
    /// Its pod's name, or any other for a node that has no pod here.
    pub name: String,
    pub address: String,
    pub host_id: String,
    pub datacenter: String,
    pub rack: String,
    pub is_up: bool,
    pub mode: Mode,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Mode {
    #[default]
    Normal,
    Joining,
    Leaving,
    /// Normal, but on a schema version of its own.
    OtherSchema,
}

/// How a keyspace is replicated. The factors are by datacenter.
#[derive(Clone, Copy, Debug)]
pub enum Keyspace {
    Simple(usize),
    Vnodes(&'static [(&'static str, usize)]),
    Tablets(&'static [(&'static str, usize)]),
}

/// An unfinished or ended task of the task manager.
#[derive(Clone, Debug)]
pub struct Task {
    pub module: String,
    pub kind: String,
    pub state: String,
    /// The name of its node, or empty.
    pub node: String,
}

/// The database as one node sees it.
pub struct Database<'a> {
    pub nodes: &'a [Node],
    pub keyspaces: &'a BTreeMap<String, Keyspace>,
    pub tasks: &'a [Task],
    /// The bytes of data on each node.
    pub load: u64,
}

/// None for a path that is not served, or that lacks a parameter.
pub fn reply(target: &str, Database { nodes, keyspaces, tasks, load }: Database) -> Option<Value> {
    let (path, query) = target.split_once('?').unwrap_or((target, ""));
    let parameter = |name: &str| query.split('&').find_map(|pair| pair.strip_prefix(name)?.strip_prefix('='));
    let addresses = |test: &dyn Fn(&Node) -> bool| -> Value {
        nodes.iter().filter(|node| test(node)).map(|node| node.address.clone()).collect()
    };
    let host = || nodes.iter().find(|node| Some(node.address.as_str()) == parameter("host"));
    Some(match path {
        "/gossiper/endpoint/live/" => addresses(&|node| node.is_up),
        "/gossiper/endpoint/down/" => addresses(&|node| !node.is_up),
        "/storage_service/nodes/joining" => addresses(&|node| node.mode == Mode::Joining),
        "/storage_service/nodes/leaving" => addresses(&|node| node.mode == Mode::Leaving),
        "/storage_service/host_id" => {
            nodes.iter().map(|node| json!({"key": node.address, "value": node.host_id})).collect()
        }
        "/storage_service/raft_topology/upgrade" => json!("done"),
        "/v2/config/authenticator" => json!("PasswordAuthenticator"),
        "/snitch/datacenter" => json!(host()?.datacenter),
        "/snitch/rack" => json!(host()?.rack),
        "/failure_detector/endpoints/" => nodes.iter().map(|node| endpoint_state(node, load)).collect(),
        "/storage_service/active_repair/" => json!([]),
        "/storage_proxy/schema_versions" => {
            let on = |version: &str| addresses(&|node| node.is_up && schema_version(node) == version);
            let versions: BTreeSet<_> = nodes.iter().filter(|node| node.is_up).map(schema_version).collect();
            versions.iter().map(|version| json!({"key": version, "value": on(version)})).collect()
        }
        "/task_manager/list_module_tasks/node_ops" | "/task_manager/list_module_tasks/tablets" => {
            let stats = |task: &Task| {
                let entity = nodes.iter().find(|node| node.name == task.node).map_or("", |node| &node.host_id);
                json!({"type": task.kind, "kind": "cluster", "state": task.state, "entity": entity})
            };
            tasks.iter().filter(|task| path.ends_with(&task.module)).map(stats).collect()
        }
        "/storage_service/keyspaces" => {
            let is_wanted = |keyspace: &Keyspace| {
                let kind = if matches!(keyspace, Keyspace::Tablets(_)) { "tablets" } else { "vnodes" };
                parameter("replication").is_none_or(|wanted| wanted == kind || wanted == "all")
            };
            // Every real node has replicated keyspaces of its own.
            let own = ("system_distributed", &Keyspace::Vnodes(&[]));
            let all = keyspaces.iter().map(|(name, keyspace)| (name.as_str(), keyspace)).chain([own]);
            all.filter(|(_, keyspace)| is_wanted(keyspace)).map(|(name, _)| name).collect()
        }
        "/column_family/name" => keyspaces.keys().map(|name| format!("{name}:items")).collect(),
        _ => {
            let (endpoint, name) = path.strip_prefix("/storage_service/")?.split_once('/')?;
            let keyspace = *keyspaces.get(name)?;
            let names_a_table = |by| !matches!(keyspace, Keyspace::Tablets(_)) || parameter(by) == Some("items");
            match endpoint {
                "describe_ring" if names_a_table("table") => ring(&replica_sets(keyspace, nodes)),
                "ownership" if names_a_table("cf") => ownership(&replica_sets(keyspace, nodes), nodes),
                _ => return None,
            }
        }
    })
}

fn schema_version(node: &Node) -> String {
    format!("00000000-0000-3000-8000-{:012}", u8::from(node.mode == Mode::OtherSchema))
}

fn endpoint_state(node: &Node, load: u64) -> Value {
    let states = [
        (1, &format!("{:e}", load as f64)),
        (2, &schema_version(node)),
        (3, &node.datacenter),
        (4, &node.rack),
        (12, &node.host_id),
    ];
    let states = states.map(|(key, value)| json!({"application_state": key, "value": value, "version": 1}));
    json!({"addrs": node.address, "generation": 1, "version": 1, "is_alive": node.is_up, "application_state": states})
}

/// One range for each node, whose replicas are found by walking on from it.
fn replica_sets(keyspace: Keyspace, nodes: &[Node]) -> Vec<Vec<&Node>> {
    let owners: Vec<_> = nodes.iter().filter(|node| node.mode != Mode::Joining).collect();
    let replicas = |start: usize| {
        let walk = || owners.iter().copied().cycle().skip(start).take(owners.len());
        match keyspace {
            Keyspace::Simple(factor) => walk().take(factor).collect(),
            Keyspace::Vnodes(factors) | Keyspace::Tablets(factors) => {
                let of_datacenter = |&(datacenter, factor): &(&str, usize)| {
                    let mut racks = BTreeSet::new();
                    let here = walk().filter(|node| node.datacenter == datacenter);
                    let (first_of_rack, others): (Vec<_>, Vec<_>) = here.partition(|node| racks.insert(&node.rack));
                    first_of_rack.into_iter().chain(others).take(factor)
                };
                factors.iter().flat_map(of_datacenter).collect()
            }
        }
    };
    (0..owners.len()).map(replicas).collect()
}

fn ring(replica_sets: &[Vec<&Node>]) -> Value {
    let range = |(start, replicas): (usize, &Vec<&Node>)| {
        let endpoints: Vec<_> = replicas.iter().map(|node| &node.address).collect();
        let details =
            replicas.iter().map(|node| json!({"host": node.address, "datacenter": node.datacenter, "rack": node.rack}));
        json!({
            "start_token": start.to_string(),
            "end_token": (start + 1).to_string(),
            "endpoints": endpoints,
            "rpc_endpoints": endpoints,
            "endpoint_details": details.collect::<Vec<_>>(),
        })
    };
    replica_sets.iter().enumerate().map(range).collect()
}

/// The ranges differ in width, as those between random tokens do. A share is a single-precision number in a string.
fn ownership(replica_sets: &[Vec<&Node>], nodes: &[Node]) -> Value {
    let width = |range: usize| (range as f32 + 1.0).sqrt();
    let whole: f32 = (0..replica_sets.len()).map(width).sum();
    let row = |node: &Node| {
        let held = (0..replica_sets.len()).filter(|&range| replica_sets[range].iter().any(|n| n.name == node.name));
        json!({"key": node.address, "value": held.fold(0.0, |sum, range| sum + width(range) / whole).to_string()})
    };
    nodes.iter().map(row).collect()
}
