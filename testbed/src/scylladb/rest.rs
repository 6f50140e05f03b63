//! The replies of ScyllaDB's REST API, in the shapes that its documentation gives.

use std::collections::BTreeMap;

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

/// None for a path that is not served, or that lacks a parameter.
pub fn reply(target: &str, nodes: &[Node], keyspaces: &BTreeMap<String, Keyspace>) -> Option<Value> {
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
        "/storage_proxy/schema_versions" => {
            let on = |other: bool| addresses(&|node| node.is_up && (node.mode == Mode::OtherSchema) == other);
            let versions =
                [false, true].map(|other| (format!("00000000-0000-3000-8000-{:012}", u8::from(other)), on(other)));
            let used = versions.into_iter().filter(|(_, nodes)| *nodes != json!([]));
            used.map(|(key, value)| json!({"key": key, "value": value})).collect()
        }
        "/storage_service/keyspaces" => {
            let is_wanted = |keyspace: &Keyspace| {
                let kind = if matches!(keyspace, Keyspace::Tablets(_)) { "tablets" } else { "vnodes" };
                parameter("replication").is_none_or(|wanted| wanted == kind || wanted == "all")
            };
            keyspaces.iter().filter(|(_, keyspace)| is_wanted(keyspace)).map(|(name, _)| name.clone()).collect()
        }
        "/column_family/name" => keyspaces.keys().map(|name| format!("{name}:items")).collect(),
        _ => match keyspaces.get(path.strip_prefix("/storage_service/describe_ring/")?)? {
            Keyspace::Tablets(_) if parameter("table") != Some("items") => return None,
            keyspace => ring(*keyspace, nodes),
        },
    })
}

/// One range for each node, whose replicas are found by walking on from it.
fn ring(keyspace: Keyspace, nodes: &[Node]) -> Value {
    let owners: Vec<_> = nodes.iter().filter(|node| node.mode != Mode::Joining).collect();
    let range = |start: usize| {
        let walk = || owners.iter().copied().cycle().skip(start).take(owners.len());
        let replicas: Vec<_> = match keyspace {
            Keyspace::Simple(factor) => walk().take(factor).collect(),
            Keyspace::Vnodes(factors) | Keyspace::Tablets(factors) => {
                let of_datacenter = |&(datacenter, factor): &(&str, usize)| {
                    let mut here: Vec<_> = walk().filter(|node| node.datacenter == datacenter).collect();
                    let is_first_of_rack = |node: &Node| {
                        walk()
                            .find(|other| (&other.datacenter, &other.rack) == (&node.datacenter, &node.rack))
                            .is_some_and(|first| first.name == node.name)
                    };
                    here.sort_by_key(|node| !is_first_of_rack(node));
                    here.into_iter().take(factor)
                };
                factors.iter().flat_map(of_datacenter).collect()
            }
        };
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
    (0..owners.len()).map(range).collect()
}
