//! Asks ScyllaDB's nodes who is up and how data is replicated. [`sighting`] says what the answers mean.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};
use std::net::IpAddr;
use std::time::Duration;

use futures::future::join_all;
use futures::{StreamExt, stream};
use serde_json::Value;

use super::api::Api;
use super::tunnel::Tunnel;
use crate::availability::database::Weight;
use crate::availability::keyspace::Distribution;
use crate::engine::state::State;
use crate::plan::answers;
use crate::plan::databases::Peer;
use crate::plan::input::World;
use crate::plan::sighting::{self, Sighting, Survey};
use crate::plan::subject::Subject;
use crate::scylladb::gossip::{Pair, Place, View};
use crate::scylladb::ring::{self, Keyspaces, Range};
use crate::snapshot::inventory::Inventory;

/// How many nodes are asked for a plan, and before a step.
const SURVEY_WITNESSES: usize = 3;
const GLANCE_WITNESSES: usize = 12;
/// For the nodes' views, which are asked for together.
const VIEW_TIME: Duration = Duration::from_secs(4);
/// For the keyspaces, and again for the datacenters of other nodes.
const DETAIL_TIME: Duration = Duration::from_secs(15);
const CLUSTERS_AT_ONCE: usize = 8;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error("port-forward is not permitted")]
    NotPermitted,
    /// There is nothing to ask, or what answers is of no use to us.
    #[error("{0}")]
    Absent(String),
    /// No answer this time.
    #[error("{0}")]
    Silent(String),
}

impl Error {
    /// Whether asking again may help.
    pub fn is_passing(&self) -> bool {
        matches!(self, Self::Silent(_))
    }
}

impl From<super::Error> for Error {
    fn from(error: super::Error) -> Self {
        match error.code() {
            Some(403) => Self::NotPermitted,
            // The pod has just been deleted, or the credentials are due for renewal.
            Some(401 | 404) => Self::Silent(error.to_string()),
            _ if error.is_passing() => Self::Silent(error.to_string()),
            _ => Self::Absent(error.to_string()),
        }
    }
}

/// Surveys every cluster for its plan. One that cannot be asked gets an assumption that says so.
pub async fn survey_all(api: &Api, subjects: &mut [Subject], world: &mut World) {
    let running = subjects.iter_mut().filter(|subject| subject.before.census(None).nodes() > 0);
    let surveys = stream::iter(running).map(async |subject| {
        let survey = Probe::new(api).survey(subject, &world.current).await;
        (subject, survey)
    });
    for (subject, survey) in surveys.buffer_unordered(CLUSTERS_AT_ONCE).collect::<Vec<_>>().await {
        match survey {
            Ok(survey) => survey.fold_into(subject, world),
            Err(error) => answers::go_without(subject, &error),
        }
    }
}

/// Asks about one cluster. Keep it between calls: it remembers where the other datacenters' nodes are.
pub struct Probe<'a> {
    api: &'a Api,
    places: BTreeMap<IpAddr, Place>,
}

impl<'a> Probe<'a> {
    pub fn new(api: &'a Api) -> Self {
        Self { api, places: BTreeMap::new() }
    }

    /// Topology and, unless the user gave them, keyspaces. See [`Survey::fold_into`].
    pub async fn survey(&mut self, subject: &Subject, objects: &Inventory) -> Result<Survey, Error> {
        let state = &subject.before;
        let witnesses = sighting::witnesses(state, objects, None, SURVEY_WITNESSES);
        let (sighting, mut tunnel) = self.sight(state, objects, &witnesses, 1).await?;
        let keyspaces = match subject.settings.keyspaces {
            Some(_) => None,
            None => Some(self.keyspaces(&state.cluster.id.namespace, &tunnel.pod).await),
        };
        self.locate(&sighting, &mut tunnel).await?;
        Ok(Survey { sighting, places: self.places.clone(), keyspaces })
    }

    /// Marks in `state` what nodes other than the pod `restarted` see as down or unsettled, and returns the other
    /// datacenters. After an error, `state` is as it was.
    pub async fn glance(
        &mut self,
        state: &mut State,
        objects: &Inventory,
        restarted: Option<&str>,
    ) -> Result<Vec<Peer>, Error> {
        let witnesses = sighting::witnesses(state, objects, restarted, GLANCE_WITNESSES);
        // Any one of them may be the node that has just restarted, and cannot vouch for itself.
        let least = if restarted.is_some() { 1 } else { 2 };
        let (sighting, mut tunnel) = self.sight(state, objects, &witnesses, least).await?;
        self.locate(&sighting, &mut tunnel).await?;
        let datacenters = sighting.fold_into(state, &self.places);
        Ok(datacenters.into_iter().map(|datacenter| Peer { id: None, datacenter, rolls: false }).collect())
    }

    /// What the witnesses see, if `least` of them or all answer, and an open connection to one.
    async fn sight(
        &self,
        state: &State,
        objects: &Inventory,
        witnesses: &[String],
        least: usize,
    ) -> Result<(Sighting, Tunnel), Error> {
        let ask = async |pod: &String| {
            let asking = async {
                let mut tunnel = Tunnel::open(self.api, &state.cluster.id.namespace, pod).await?;
                Ok(((pod.clone(), view(&mut tunnel).await?), tunnel))
            };
            within(VIEW_TIME, pod, asking).await
        };
        let (mut views, mut tunnels, mut errors) = (Vec::new(), Vec::new(), Vec::new());
        for answer in join_all(witnesses.iter().map(ask)).await {
            match answer {
                Ok((view, tunnel)) => {
                    views.push(view);
                    tunnels.push(tunnel);
                }
                Err(error) => errors.push(error),
            }
        }
        let Some(tunnel) = tunnels.into_iter().next().filter(|_| views.len() >= least || errors.is_empty()) else {
            let error = errors.into_iter().min_by_key(|error| !error.is_passing());
            return Err(error.unwrap_or_else(|| match state.nodes(|node| node.is_ready()).next() {
                Some(_) => Error::Absent("no pod is known to run on a Kubernetes node".into()),
                None => Error::Silent("no pod is Ready".into()),
            }));
        };
        let sighting = Sighting::new(state, objects, &views);
        Ok((sighting.ok_or(Error::Absent("the nodes' addresses match no pod or Service".into()))?, tunnel))
    }

    /// Finds the datacenter and rack of the nodes that are no pods of this cluster, where no ring has told them.
    async fn locate(&mut self, sighting: &Sighting, tunnel: &mut Tunnel) -> Result<(), Error> {
        let asking = async {
            for address in sighting.strangers() {
                if let Entry::Vacant(place) = self.places.entry(address) {
                    let host = escape(&address.to_string());
                    let datacenter = tunnel.get(&format!("/snitch/datacenter?host={host}")).await?;
                    let rack = tunnel.get(&format!("/snitch/rack?host={host}")).await?;
                    place.insert(Place { datacenter, rack });
                }
            }
            Ok(())
        };
        within(DETAIL_TIME, "the snitch", asking).await
    }

    /// As many keyspaces as can be read in time.
    async fn keyspaces(&mut self, namespace: &str, pod: &str) -> Keyspaces {
        let mut found = Keyspaces::default();
        let reading = async {
            // A request that is given up takes its connection with it, so these have their own.
            let mut tunnel = Tunnel::open(self.api, namespace, pod).await?;
            self.read_keyspaces(&mut tunnel, &mut found).await
        };
        if let Err(error) = within(DETAIL_TIME, "the token ring", reading).await {
            found.gaps.push(error.to_string());
        }
        found
    }

    async fn read_keyspaces(&mut self, tunnel: &mut Tunnel, found: &mut Keyspaces) -> Result<(), Error> {
        const LIST: &str = "/storage_service/keyspaces?type=non_local_strategy";
        let names: BTreeSet<String> = tunnel.get(LIST).await?;
        // A release without tablets ignores the filter, and so lists every keyspace.
        let with_vnodes: BTreeSet<String> = tunnel.get(&format!("{LIST}&replication=vnodes")).await?;
        let tables: Vec<String> = if names == with_vnodes { vec![] } else { tunnel.get("/column_family/name").await? };
        for name in &names {
            if Weight::of(name) == Weight::Internal || (Weight::is_auth(name) && !logins_read_it(tunnel).await) {
                continue;
            }
            let table = tables.iter().find_map(|table| table.strip_prefix(name)?.strip_prefix(':'));
            let (distribution, query) = match table {
                _ if with_vnodes.contains(name) => (Distribution::Vnodes, String::new()),
                Some(table) => (Distribution::Tablets, format!("?table={}", escape(table))),
                // With no table there are no tablets, and no data to lose.
                None => continue,
            };
            match tunnel.get::<Vec<Range>>(&format!("/storage_service/describe_ring/{}{query}", escape(name))).await {
                Ok(ranges) => {
                    self.places.extend(ring::places(&ranges));
                    found.add(name, distribution, &ranges);
                }
                Err(error) => found.gaps.push(error.to_string()),
            }
        }
        Ok(())
    }
}

async fn view(tunnel: &mut Tunnel) -> Result<View, Error> {
    let ring: Vec<Pair<IpAddr, String>> = tunnel.get("/storage_service/host_id").await?;
    Ok(View {
        host_ids: ring.into_iter().map(|pair| (pair.key, pair.value)).collect(),
        live: tunnel.get("/gossiper/endpoint/live/").await?,
        down: tunnel.get("/gossiper/endpoint/down/").await?,
        joining: tunnel.get("/storage_service/nodes/joining").await?,
        leaving: tunnel.get("/storage_service/nodes/leaving").await?,
        schemas: tunnel.get("/storage_proxy/schema_versions").await?,
    })
}

/// `system_auth` lingers with one replica where logins are off or have moved to Raft. In doubt, it is in use.
async fn logins_read_it(tunnel: &mut Tunnel) -> bool {
    let mut says = async |path, word| {
        tunnel.get::<Value>(path).await.is_ok_and(|reply| reply.as_str().is_some_and(|text| text.ends_with(word)))
    };
    let is_open = says("/v2/config/authenticator", "AllowAllAuthenticator").await;
    !is_open && !says("/storage_service/raft_topology/upgrade", "done").await
}

async fn within<T>(time: Duration, who: &str, asking: impl Future<Output = Result<T, Error>>) -> Result<T, Error> {
    let late = |_| Error::Silent(format!("no answer from {who} in {}", humantime::format_duration(time)));
    tokio::time::timeout(time, asking).await.map_err(late)?
}

fn escape(text: &str) -> String {
    form_urlencoded::byte_serialize(text.as_bytes()).collect()
}
