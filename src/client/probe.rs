//! Asks ScyllaDB's nodes who is up and what they are doing.

use std::collections::{BTreeMap, BTreeSet};
use std::net::IpAddr;
use std::time::Duration;

use futures::future::join_all;

use super::api::Api;
use super::replication::{self, KnownRings};
use super::tunnel::{Tunnel, get_from_any, within};
use crate::scylladb::datacenters::DatacenterNames;
use crate::scylladb::gossip::{EndpointState, NodeView, Pair, Place, Replies};
use crate::scylladb::ownership::Unreadable;
use crate::scylladb::rest::RestRequest;
use crate::scylladb::ring::Keyspaces;
use crate::scylladb::tasks::Task;
use crate::scylladb::version::Version;

/// For the nodes' views, which are asked for together, and for each further request.
const REPLY_TIME: Duration = Duration::from_secs(4);
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ProbeError {
    #[error("port-forward is not permitted")]
    NotPermitted,
    #[error("no pod is Ready")]
    NoReadyPod,
    /// No kubelet has made these pods Ready, so they are a simulation, and no ScyllaDB runs in them.
    #[error("no pod is known to run on a Kubernetes node")]
    NoHost,
    #[error("the nodes' addresses match no pod or Service")]
    NoMatch,
    /// The node has no such path, keyspace or task module.
    #[error("{0}")]
    NotServed(String),
    #[error(transparent)]
    Shares(#[from] Unreadable),
    #[error("{0}")]
    Failed(String),
}

impl From<crate::client::ClientError> for ProbeError {
    fn from(error: crate::client::ClientError) -> Self {
        if error.code() == Some(403) { Self::NotPermitted } else { Self::Failed(error.to_string()) }
    }
}

/// Whom to ask.
#[derive(Debug, PartialEq, Eq)]
pub enum Witnesses {
    Pods(Vec<String>),
    /// Pods are Ready, and none of them has a host.
    NoneOnAHost,
}

/// Asks about one cluster. Keep it between calls, so that no token ring is fetched twice.
pub struct Probe<'a> {
    api: &'a Api,
    namespace: String,
    rings: KnownRings,
}

impl<'a> Probe<'a> {
    pub fn new(api: &'a Api, namespace: &str) -> Self {
        Self { api, namespace: namespace.to_owned(), rings: KnownRings::new() }
    }

    /// Asks the nodes that gave `replies`.
    pub async fn keyspaces(
        &mut self,
        replies: &Replies,
        names: &DatacenterNames,
        version: Option<Version>,
    ) -> Keyspaces {
        let pods = replies.views.iter().map(|(pod, _)| pod.as_str()).collect();
        let namespace = &self.namespace;
        let places = &replies.places;
        let reader =
            replication::KeyspaceReader { api: self.api, namespace, pods, places, rings: &mut self.rings, version };
        let mut keyspaces = reader.read().await;
        keyspaces.read.iter_mut().for_each(|keyspace| *keyspace = names.translate_keyspace(keyspace));
        keyspaces
    }

    /// How many tablets are on the move, by the nodes that gave `replies`. None if the release does not tell.
    pub async fn tablet_moves(&self, replies: &Replies) -> Result<Option<usize>, ProbeError> {
        let mut tunnels: Vec<_> = replies.views.iter().map(|(pod, _)| self.tunnel(pod)).collect();
        let tasks = unfinished_tasks(&mut tunnels, RestRequest::TabletOperations).await?;
        Ok(tasks.map(|tasks| tasks.iter().filter(|task| task.moves_a_tablet()).count()))
    }

    /// Those of the nodes that gave `replies` which lead a repair.
    pub async fn repairing(&self, replies: &Replies) -> Result<Vec<String>, ProbeError> {
        let ask = async |(pod, _): &(String, NodeView)| {
            let repairs: Vec<u64> = within(REPLY_TIME, pod, self.tunnel(pod).get(RestRequest::ActiveRepairs)).await?;
            Ok((!repairs.is_empty()).then(|| pod.clone()))
        };
        join_all(replies.views.iter().map(ask)).await.into_iter().filter_map(Result::transpose).collect()
    }

    /// An error if none of the `witnesses` answers. Whatever else fails is a gap in the replies.
    pub async fn ask(&self, witnesses: &Witnesses) -> Result<Replies, ProbeError> {
        let witnesses = match witnesses {
            Witnesses::Pods(pods) => pods,
            Witnesses::NoneOnAHost => return Err(ProbeError::NoHost),
        };
        let ask = async |pod: &String| {
            let mut tunnel = self.tunnel(pod);
            (within(REPLY_TIME, pod, view(&mut tunnel)).await, tunnel)
        };
        let mut replies = Replies::default();
        let mut tunnels = Vec::new();
        let mut errors = Vec::new();
        for (view, tunnel) in join_all(witnesses.iter().map(ask)).await {
            match view {
                Ok(view) => {
                    replies.views.push((tunnel.pod.clone(), view));
                    tunnels.push(tunnel);
                }
                Err(error) => {
                    // It may be the very node that sees another as down, or be frozen itself.
                    replies.gaps.push(format!("{} gave no view of the others: {error}", tunnel.pod));
                    errors.push(error);
                }
            }
        }
        if tunnels.is_empty() {
            // A denial is the cause only if it is the cause of all.
            return Err(errors
                .into_iter()
                .min_by_key(|error| *error == ProbeError::NotPermitted)
                .unwrap_or(ProbeError::NoReadyPod));
        }
        replies.all_answered = errors.is_empty();
        add_details(&mut replies, &mut tunnels).await;
        Ok(replies)
    }

    fn tunnel(&self, pod: &str) -> Tunnel<'_> {
        Tunnel::new(self.api, &self.namespace, pod)
    }
}

async fn view(tunnel: &mut Tunnel<'_>) -> Result<NodeView, ProbeError> {
    let ring: Vec<Pair<IpAddr, String>> = tunnel.get(RestRequest::HostIds).await?;
    Ok(NodeView {
        host_ids: ring.into_iter().map(|pair| (pair.key, pair.value)).collect(),
        live: tunnel.get(RestRequest::LiveNodes).await?,
        down: tunnel.get(RestRequest::DownNodes).await?,
        joining: tunnel.get(RestRequest::JoiningNodes).await?,
        leaving: tunnel.get(RestRequest::LeavingNodes).await?,
    })
}

/// What one node can tell of all: their schema versions and places, and the operations that are running.
async fn add_details(replies: &mut Replies, tunnels: &mut [Tunnel<'_>]) {
    let members: BTreeSet<_> = replies.views.iter().flat_map(|(_, view)| view.host_ids.keys().copied()).collect();
    match endpoint_states(tunnels, &members).await {
        Ok(states) => {
            let alive = states.iter().filter(|state| state.is_alive);
            replies.schema_versions = alive.filter_map(EndpointState::schema_version).collect::<BTreeSet<_>>().len();
            replies.loads = states.iter().filter_map(|state| Some((state.address, state.load()?))).collect();
            replies.places = states.iter().filter_map(|state| Some((state.address, state.place()?))).collect();
        }
        Err(error) => replies.gaps.push(format!("no node told the schema versions: {error}")),
    }
    if let Err(error) =
        within(REPLY_TIME * 2, "the snitch", ask_the_snitch(tunnels, &members, &mut replies.places)).await
    {
        replies.gaps.push(format!("no node told each node's datacenter: {error}"));
    }
    match unfinished_tasks(tunnels, RestRequest::NodeOperations).await {
        Ok(tasks) => replies.operations = tasks,
        Err(error) => replies.gaps.push(format!("no node told which operations are running: {error}")),
    }
}

async fn endpoint_states(
    tunnels: &mut [Tunnel<'_>],
    members: &BTreeSet<IpAddr>,
) -> Result<Vec<EndpointState>, ProbeError> {
    let mut states: Vec<EndpointState> = get_from_any(tunnels, RestRequest::EndpointStates, REPLY_TIME).await?;
    // Gossip also remembers nodes that have left.
    states.retain(|state| members.contains(&state.address));
    if states.is_empty() { Err(ProbeError::Failed("gossip lists no member".into())) } else { Ok(states) }
}

/// Finds the datacenter and rack of the members that gossip has not placed.
async fn ask_the_snitch(
    tunnels: &mut [Tunnel<'_>],
    members: &BTreeSet<IpAddr>,
    places: &mut BTreeMap<IpAddr, Place>,
) -> Result<(), ProbeError> {
    let unplaced: Vec<_> = members.iter().copied().filter(|address| !places.contains_key(address)).collect();
    for address in unplaced {
        let datacenter = get_from_any(tunnels, RestRequest::DatacenterOf(address), REPLY_TIME).await?;
        let rack = get_from_any(tunnels, RestRequest::RackOf(address), REPLY_TIME).await?;
        places.insert(address, Place { datacenter, rack });
    }
    Ok(())
}

/// None if the node says that it has no such module, or no task manager.
async fn unfinished_tasks(
    tunnels: &mut [Tunnel<'_>],
    module: RestRequest<'_>,
) -> Result<Option<Vec<Task>>, ProbeError> {
    match get_from_any::<Vec<Task>>(tunnels, module, REPLY_TIME).await {
        Ok(tasks) => Ok(Some(tasks.into_iter().filter(|task| !task.has_ended()).collect())),
        Err(ProbeError::NotServed(_)) => Ok(None),
        Err(error) => Err(error),
    }
}
