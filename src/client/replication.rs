//! Asks ScyllaDB's nodes how each keyspace is replicated. No endpoint says so, so it is worked out from who holds what.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::net::IpAddr;
use std::time::Duration;

use futures::future::join_all;
use serde_json::Value;

use super::api::Api;
use super::probe::ProbeError;
use super::tunnel::{Tunnel, get_from_any};
use crate::scylladb::database::Weight;
use crate::scylladb::gossip::Place;
use crate::scylladb::keyspace::{Distribution, FIRST_WITH_RACK_LISTS, Keyspace, Replication};
use crate::scylladb::ownership::{Inference, Ownership};
use crate::scylladb::rest::{Replicated, RestRequest};
use crate::scylladb::ring::{self, Keyspaces, Range};
use crate::scylladb::version::Version;

const CONNECTIONS: usize = 16;
const REQUEST_TIME: Duration = Duration::from_secs(10);
/// A ring is about 10 MB on 60 nodes.
const RING_TIME: Duration = Duration::from_secs(20);
/// For all the keyspaces' shares, and again for all the rings.
const TOTAL_TIME: Duration = Duration::from_secs(60);

/// What a ring has shown of keyspaces with these shares. It holds for as long as the shares stay the same.
pub type KnownRings = Vec<(Ownership, Replication)>;

pub struct KeyspaceReader<'a> {
    pub api: &'a Api,
    pub namespace: &'a str,
    /// Pods that have just answered.
    pub pods: Vec<&'a str>,
    pub places: &'a BTreeMap<IpAddr, Place>,
    pub rings: &'a mut KnownRings,
    pub version: Option<Version>,
}

impl<'a> KeyspaceReader<'a> {
    /// Every keyspace is either read, or has a gap that names it. Datacenters go by ScyllaDB's names.
    pub async fn read(mut self) -> Keyspaces {
        let mut found = Keyspaces::default();
        let mut tunnels = self.tunnels(0);
        let listed = match list(&mut tunnels, &mut found.gaps).await {
            Ok(listed) => listed,
            Err(error) => {
                found.gaps.push(format!("the keyspaces could not be listed: {error}"));
                return found;
            }
        };
        let mut shares = self.shares(&listed).await;
        let mut failed_rings = Vec::new();
        let rings_due = tokio::time::Instant::now() + TOTAL_TIME;
        for data in &listed {
            let replication = match shares.remove(data.keyspace()) {
                Some(Ok(ownership)) => {
                    let inferring = self.infer(&mut tunnels, data, ownership, &mut failed_rings);
                    tokio::time::timeout_at(rings_due, inferring).await.unwrap_or_else(|_| Err(out_of_time()))
                }
                Some(Err(error)) => Err(error),
                None if data.has_ownership() => Err(out_of_time()),
                None => read_ring(&mut tunnels, data).await,
            };
            let name = data.keyspace().to_owned();
            let distribution = if data.has_tablets() { Distribution::Tablets } else { Distribution::Vnodes };
            match replication {
                Ok(replication) => found.read.push(Keyspace::counted(&name, replication, distribution)),
                Err(error) => found.gaps.push(format!("keyspace {name} could not be read: {error}")),
            }
        }
        found
    }

    /// A tunnel to each pod, starting with another for each `turn`, so that no one node does all the work.
    fn tunnels(&self, turn: usize) -> Vec<Tunnel<'a>> {
        let pods = self.pods.iter().cycle().skip(turn).take(self.pods.len());
        pods.map(|pod| Tunnel::new(self.api, self.namespace, pod)).collect()
    }

    /// By keyspace, for as many as there was time to ask about.
    async fn shares<'k>(&self, listed: &'k [Replicated]) -> BTreeMap<&'k str, Result<Ownership, ProbeError>> {
        let queue = RefCell::new(listed.iter().filter(|data| data.has_ownership()));
        let next = || queue.borrow_mut().next();
        let shares = RefCell::new(BTreeMap::new());
        let work = async |turn| {
            let mut tunnels = self.tunnels(turn);
            while let Some(data) = next() {
                let ownership = get_from_any(&mut tunnels, RestRequest::Ownership(data), REQUEST_TIME).await;
                shares.borrow_mut().insert(data.keyspace(), ownership);
            }
        };
        let _ = tokio::time::timeout(TOTAL_TIME, join_all((0..CONNECTIONS).map(work))).await;
        shares.take()
    }

    /// Asks for a ring only if the shares leave the strategy open, and then once for all keyspaces with those shares.
    async fn infer(
        &mut self,
        tunnels: &mut [Tunnel<'_>],
        data: &Replicated,
        ownership: Ownership,
        failed_rings: &mut Vec<(Ownership, ProbeError)>,
    ) -> Result<Replication, ProbeError> {
        if data.has_tablets() && self.version.is_some_and(|version| version.at_least(FIRST_WITH_RACK_LISTS)) {
            return Ok(ownership.of_tablets_or_rack_lists(self.places)?);
        }
        if data.has_tablets() {
            return Ok(ownership.of_tablets(self.places)?);
        }
        let at_worst = match ownership.of_vnodes(self.places)? {
            Inference::Certain(replication) => return Ok(replication),
            Inference::AskTheRing { at_worst } => at_worst,
        };
        if let Some((_, replication)) = self.rings.iter().find(|(known, _)| *known == ownership) {
            return Ok(replication.clone());
        }
        if let Some((_, error)) = failed_rings.iter().find(|(known, _)| *known == ownership) {
            return at_worst.ok_or_else(|| error.clone());
        }
        let ring = read_ring(tunnels, data).await;
        match &ring {
            Ok(replication) => self.rings.push((ownership, replication.clone())),
            Err(error) => failed_rings.push((ownership, error.clone())),
        }
        ring.or_else(|error| at_worst.ok_or(error))
    }
}

/// The keyspaces that clients depend on.
async fn list(tunnels: &mut [Tunnel<'_>], gaps: &mut Vec<String>) -> Result<Vec<Replicated>, ProbeError> {
    let names: BTreeSet<String> = get_from_any(tunnels, RestRequest::Keyspaces, REQUEST_TIME).await?;
    if names.is_empty() {
        return Err(ProbeError::Failed("no keyspace is listed, not even ScyllaDB's own".into()));
    }
    let with_vnodes: BTreeSet<String> = get_from_any(tunnels, RestRequest::VnodeKeyspaces, REQUEST_TIME).await?;
    let mut tables = Vec::<String>::new();
    if !names.is_subset(&with_vnodes) {
        tables = get_from_any(tunnels, RestRequest::Tables, REQUEST_TIME).await?;
        if tables.is_empty() {
            return Err(ProbeError::Failed("no table is listed, not even ScyllaDB's own".into()));
        }
    }
    let a_table_of: BTreeMap<_, _> = tables.iter().filter_map(|table| table.split_once(':')).collect();
    let mut listed = Vec::new();
    for name in names.union(&with_vnodes) {
        if Weight::of(name) == Weight::Internal || (Weight::is_auth(name) && !logins_read_it(tunnels).await) {
            continue;
        }
        let table = match a_table_of.get(name.as_str()) {
            _ if with_vnodes.contains(name) => None,
            Some(table) => Some(*table),
            // With no table there are no tablets, and no data to lose.
            None => continue,
        };
        match Replicated::new(name, table) {
            Some(data) => listed.push(data),
            None => gaps.push(format!("keyspace {name:?} could not be read: ScyllaDB allows no such name")),
        }
    }
    Ok(listed)
}

/// `system_auth` lingers with one replica where logins are off or have moved to Raft. In doubt, it is in use.
async fn logins_read_it(tunnels: &mut [Tunnel<'_>]) -> bool {
    let mut says = async |request, word| {
        let reply = get_from_any::<Value>(tunnels, request, REQUEST_TIME).await;
        reply.is_ok_and(|reply| reply.as_str().is_some_and(|text| text.ends_with(word)))
    };
    let is_open = says(RestRequest::Authenticator, "AllowAllAuthenticator").await;
    !is_open && !says(RestRequest::RaftTopologyUpgrade, "done").await
}

async fn read_ring(tunnels: &mut [Tunnel<'_>], data: &Replicated) -> Result<Replication, ProbeError> {
    let ranges: Vec<Range> = get_from_any(tunnels, RestRequest::Ring(data), RING_TIME).await?;
    ring::replication(&ranges).ok_or_else(|| ProbeError::Failed("its ring shows no replicas".into()))
}

fn out_of_time() -> ProbeError {
    ProbeError::Failed(format!("reading the keyspaces took over {}", humantime::format_duration(TOTAL_TIME)))
}
