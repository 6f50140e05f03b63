//! The database that a datacenter is part of: its keyspaces, the levels they are used at, and its other datacenters.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Serialize;

use super::activity::PeerActivity;
use super::arbiters::Arbiters;
use super::keyspace::{Distribution, Factor, Keyspace, Replication};
use super::replicas::{self, Consistency, Datacenter, Margin};
use super::version::Version;

#[derive(Clone, Debug, Default)]
pub struct Database {
    pub requirements: Vec<Arc<QuorumRequirement>>,
    pub peers: Vec<Datacenter>,
    pub arbiters: Arbiters,
    /// Of the peers that are read through a context, or from files, of their own.
    pub activities: Vec<PeerActivity>,
    pub tablets_stay_in_their_rack: bool,
}

/// Keyspaces that are replicated alike and used at one level, and so stand or fall together.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct QuorumRequirement {
    pub keyspaces: Vec<String>,
    pub replication: Replication,
    pub distribution: Distribution,
    pub consistency: Consistency,
    pub weight: Weight,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Weight {
    /// Users' data and their logins.
    Essential,
    /// ScyllaDB's other keyspaces, which clients do not notice the loss of.
    Internal,
}

impl Weight {
    /// By exact name, since users may start theirs with `system_` too.
    pub fn of(keyspace: &str) -> Self {
        const INTERNAL: [&str; 6] = [
            "system",
            "system_distributed",
            "system_distributed_everywhere",
            "system_replicated_keys",
            "system_schema",
            "system_traces",
        ];
        if INTERNAL.contains(&keyspace) { Self::Internal } else { Self::Essential }
    }

    pub fn is_auth(keyspace: &str) -> bool {
        matches!(keyspace, "system_auth" | "system_auth_v2")
    }
}

/// How the database fares with some nodes down.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Availability {
    pub quorum: Vec<QuorumStatus>,
    /// The voters of Raft group 0; none before ScyllaDB had it.
    pub raft: Option<Margin>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct QuorumStatus {
    pub requirement: Arc<QuorumRequirement>,
    pub margin: Margin,
}

/// The name under which `--rf` and the default stand for every keyspace.
pub const EVERY_KEYSPACE: &str = "*";

impl Database {
    /// `levels` gives the consistency levels that a keyspace is used at.
    pub fn new<'a>(keyspaces: &[Keyspace], levels: impl Fn(&str) -> &'a [Consistency], peers: Vec<Datacenter>) -> Self {
        let mut groups = BTreeMap::<_, Vec<String>>::new();
        for Keyspace { name, replication, distribution, .. } in keyspaces {
            let weight = Weight::of(name);
            let is_scylladbs_own = weight == Weight::Internal || Weight::is_auth(name);
            for &level in levels(name) {
                // ScyllaDB's own SimpleStrategy keyspaces have no local datacenter to speak of.
                let spans = is_scylladbs_own && matches!(replication, Replication::Simple(_));
                let level = if spans && level == Consistency::LocalQuorum { Consistency::Quorum } else { level };
                groups.entry((weight, replication, *distribution, level)).or_default().push(name.clone());
            }
        }
        let requirements = groups.into_iter().map(|((weight, replication, distribution, consistency), keyspaces)| {
            Arc::new(QuorumRequirement {
                keyspaces,
                replication: replication.clone(),
                distribution,
                consistency,
                weight,
            })
        });
        Self { requirements: requirements.collect(), peers, ..Self::default() }
    }

    pub fn availability(&self, local: &Datacenter, version: Option<Version>) -> Availability {
        Availability { quorum: self.quorum(local), raft: self.raft(local, version) }
    }

    fn quorum(&self, local: &Datacenter) -> Vec<QuorumStatus> {
        if self.arbiters.fill(local) {
            return Vec::new();
        }
        let local = self.arbiters.without(local);
        let data_peers = self.data_peers();
        let all_peers: Vec<_> = self.peers.iter().map(|peer| self.arbiters.without(peer)).collect();
        let quorum_status = |requirement: &Arc<QuorumRequirement>| {
            // Replicas that a keyspace asks of arbiters by name count towards its quorum, and are never there.
            let is_by_name = matches!(requirement.replication, Replication::PerDatacenter(_));
            let peers = if is_by_name { &all_peers } else { &data_peers };
            let margin = replicas::margin(&requirement.replication, requirement.consistency, &local, peers)?;
            Some(QuorumStatus { requirement: requirement.clone(), margin })
        };
        self.requirements.iter().filter_map(quorum_status).collect()
    }

    /// The essential keyspaces that have no live replica of some data in any datacenter, with a node of `rack` down.
    pub fn left_without_a_replica(&self, local: &Datacenter, rack: &str) -> Option<&Arc<QuorumRequirement>> {
        if self.arbiters.has(&local.name, rack) {
            return None;
        }
        let (local, peers) = (self.arbiters.without(local), self.data_peers());
        self.requirements.iter().filter(|requirement| requirement.weight == Weight::Essential).find(|requirement| {
            let margin = replicas::margin(&requirement.replication, Consistency::One, &local, &peers);
            margin.is_some_and(|margin| !margin.holds())
        })
    }

    /// The other datacenters, less their arbiters and less those that have nothing else.
    pub fn data_peers(&self) -> Vec<Datacenter> {
        self.peers.iter().filter(|peer| !self.arbiters.fill(peer)).map(|peer| self.arbiters.without(peer)).collect()
    }

    /// Whether a decommission that leaves `local` would take the last node with tokens, which ScyllaDB refuses.
    pub fn is_left_without_tokens(&self, local: &Datacenter) -> bool {
        // Arbiters cannot have joined without a node that has tokens, whether or not we see it.
        let had_tokens = local.racks.iter().any(|rack| !self.arbiters.has(&local.name, &rack.name));
        had_tokens
            && self.arbiters.without(local).nodes() == 0
            && self.data_peers().iter().all(|peer| peer.nodes() == 0)
            && self.unseen(local).is_empty()
    }

    /// Which nodes vote is not known, so every node that is down may be a voter, as far as its datacenter has votes.
    fn raft(&self, local: &Datacenter, version: Option<Version>) -> Option<Margin> {
        let seen = || std::iter::once(local).chain(&self.peers);
        let mut sizes: Vec<_> = seen().map(Datacenter::nodes).chain(self.unseen(local).into_values()).collect();
        sizes.retain(|&nodes| nodes > 0);
        let most = version.and_then(|version| version.raft_voters_per_datacenter(&sizes)).unwrap_or(u32::MAX);
        let total = |most: u32| sizes.iter().map(|&nodes| nodes.min(most)).fold(0, u32::saturating_add);
        // With no version to go by, all nodes vote, as in the releases that are strictest about two nodes.
        let nodes = total(u32::MAX);
        let voters = version.map_or(Some(nodes), |version| version.raft_voters(nodes))?.min(total(most));
        Some(Margin {
            live: voters.saturating_sub(seen().map(|datacenter| datacenter.down().min(most)).sum()),
            needed: replicas::majority(voters),
        })
    }

    /// The datacenters that only the replication tells of, each with the least number of nodes that it implies.
    pub fn unseen(&self, local: &Datacenter) -> BTreeMap<&str, u32> {
        let mut unseen = BTreeMap::new();
        for requirement in &self.requirements {
            let Replication::PerDatacenter(factors) = &requirement.replication else { continue };
            let is_seen = |name: &str| name == local.name || self.peers.iter().any(|peer| peer.name == name);
            for (name, factor) in factors.iter().filter(|(name, factor)| !is_seen(name) && factor.replicas() > 0) {
                let nodes = unseen.entry(name.as_str()).or_default();
                *nodes = factor.replicas().max(*nodes);
            }
        }
        unseen
    }

    /// The tablets that would have nowhere to go if `rack` lost a node, which makes ScyllaDB refuse the decommission.
    pub fn stranded_tablets(&self, local: &Datacenter, rack: &str) -> Option<&Arc<QuorumRequirement>> {
        if self.arbiters.has(&local.name, rack) {
            return None;
        }
        let local = self.arbiters.without(local);
        let empties_rack = local.racks.iter().any(|count| count.name == rack && count.nodes == 1);
        let racks = local.racks.iter().filter(|count| count.nodes > 0).count() as u32;
        let mut tablets =
            self.requirements.iter().filter(|requirement| requirement.distribution == Distribution::Tablets);
        tablets.find(|requirement| match requirement.replication.factor_in(&local.name) {
            Factor::Racks(listed) => empties_rack && listed.iter().any(|listed| listed == rack),
            Factor::Count(0) => false,
            Factor::Count(factor) => {
                local.nodes() <= factor
                    || (empties_rack && self.tablets_stay_in_their_rack)
                    || (empties_rack && racks > 1 && factor.div_ceil(racks - 1) > factor.div_ceil(racks))
            }
        })
    }
}

impl Availability {
    /// The essential keyspaces that are closest to failing.
    pub fn tightest(&self) -> Option<&QuorumStatus> {
        self.quorum
            .iter()
            .filter(|quorum_status| quorum_status.requirement.weight == Weight::Essential)
            .min_by_key(|quorum_status| quorum_status.margin.spare())
    }

    pub fn lost(&self) -> Option<&QuorumStatus> {
        self.tightest().filter(|quorum_status| !quorum_status.margin.holds())
    }

    pub fn lost_raft(&self) -> Option<Margin> {
        self.raft.filter(|margin| !margin.holds())
    }
}

impl QuorumRequirement {
    /// As in `LOCAL_QUORUM on shop and 2 more keyspaces`.
    pub fn describe(&self) -> String {
        format!(
            "{}{}",
            self.consistency,
            self.named_keyspaces().map(|input| format!(" on {input}")).unwrap_or_default()
        )
    }

    /// None when it stands for every keyspace.
    pub fn named_keyspaces(&self) -> Option<String> {
        match self.keyspaces.as_slice() {
            [] => None,
            [only] => (only != EVERY_KEYSPACE).then(|| only.clone()),
            [first, second] => Some(format!("{first} and {second}")),
            [first, others @ ..] => Some(format!("{first} and {} more keyspaces", others.len())),
        }
    }
}

/// Names the group by its first keyspace; the plan lists each group's members once.
impl Serialize for QuorumStatus {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Row<'a> {
            keyspace: Option<&'a String>,
            consistency: Consistency,
            live: u32,
            needed: u32,
        }
        let Margin { live, needed } = self.margin;
        Row { keyspace: self.requirement.keyspaces.first(), consistency: self.requirement.consistency, live, needed }
            .serialize(serializer)
    }
}
