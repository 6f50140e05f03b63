//! The CQL that a finding hands to the user, under ScyllaDB's names for the datacenters.

use crate::input::databases::Peer;
use crate::input::plan_input::PlanInput;
use crate::input::profile::Profile;
use crate::model::finding::Finding;
use crate::operator::startup::StoredNames;
use crate::scylladb::cql::alter::{self, Factors};
use crate::scylladb::database::EVERY_KEYSPACE;
use crate::scylladb::datacenters::DatacenterNames;
use crate::scylladb::keyspace::{Factor, Keyspace};

pub struct Alterations<'a> {
    input: &'a PlanInput,
    peers: &'a [Peer],
    statements: Vec<String>,
    /// A factor was worked out from who holds what, and not read from a schema.
    is_inferred: bool,
}

impl<'a> Alterations<'a> {
    pub fn new(input: &'a PlanInput, peers: &'a [Peer]) -> Self {
        Self { input, peers, statements: Vec::new(), is_inferred: false }
    }

    /// From `factors` to `goal` in the cluster's own datacenter.
    pub fn change_here(&mut self, keyspace: &Keyspace, factors: &Factors, goal: &Factor) {
        let own = self.original(&self.input.desired.spec.datacenter.name);
        let statements = alter::statements(&keyspace.name, keyspace.distribution, &self.originals(factors), &own, goal);
        self.add(keyspace, statements);
    }

    pub fn set(&mut self, keyspace: &Keyspace, factors: &Factors) {
        self.add(keyspace, vec![alter::statement(&keyspace.name, &self.originals(factors))]);
    }

    fn add(&mut self, keyspace: &Keyspace, statements: Vec<String>) {
        if keyspace.name != EVERY_KEYSPACE {
            let given = self.input.settings.keyspaces.as_deref().unwrap_or_default();
            self.is_inferred |= given.iter().all(|given| given.name != keyspace.name);
            self.statements.extend(statements);
        }
    }

    /// ScyllaDB's name for a datacenter.
    pub fn original(&self, name: &str) -> String {
        self.told_names().map_or(name, |names| names.original(name)).to_owned()
    }

    fn profiles(&self) -> impl Iterator<Item = &Profile> {
        self.peers.iter().filter_map(|peer| peer.profile.as_deref())
    }

    fn told_names(&self) -> Option<&DatacenterNames> {
        self.input.datacenter_names().or_else(|| self.profiles().find_map(|peer| peer.datacenter_names.as_ref()))
    }

    fn originals(&self, factors: &Factors) -> Factors {
        factors.iter().map(|(name, factor)| (self.original(name), factor.clone())).collect()
    }

    /// Leaves the statements out if a datacenter, `own` or a peer, has a name in ScyllaDB that no node has told us.
    pub fn attach(self, mut finding: Finding, own: &StoredNames) -> Finding {
        let is_renamed = |names: &StoredNames| names.datacenter.is_some() || names.snitch.is_some();
        let is_a_peer_renamed = self.profiles().filter_map(|peer| peer.names.as_ref()).any(is_renamed);
        if (is_renamed(own) && self.input.datacenter_names().is_none())
            || (is_a_peer_renamed && self.told_names().is_none())
        {
            finding.remedy += " Name the datacenters as `nodetool status` does.";
            return finding;
        }
        if self.is_inferred {
            finding.remedy += " Compare the factors with DESCRIBE KEYSPACE first: the nodes show no rack list, and no more replicas than there are nodes.";
        }
        finding.with_statements(self.statements)
    }
}
