//! How ScyllaDB's answers, or the lack of them, enter a plan.

use std::fmt::Display;

use super::databases;
use super::input::World;
use super::sighting::Survey;
use super::subject::Subject;
use crate::assumption::{Assumption, AssumptionId};
use crate::availability::database::Weight;
use crate::availability::keyspace::{Distribution, Keyspace, Replication};
use crate::scylladb::ring::Keyspaces;
use crate::words;

impl Survey {
    /// Afterwards [`databases::Directory`] has the other datacenters among the subject's peers.
    pub fn fold_into(self, subject: &mut Subject, world: &mut World) {
        subject.was_probed = true;
        let names = self.sighting.names.clone();
        if let Some(gap) = self.sighting.gaps.first() {
            let message = format!("ScyllaDB answered only in part ({gap}): nothing else is taken to be amiss.");
            subject.assumptions.push(Assumption::new(AssumptionId::NotProbed, message));
        }
        let remote = self.sighting.fold_into(&mut subject.before);
        if !remote.is_empty() {
            world.witnessed.insert(subject.id().clone(), remote);
        }
        match &subject.settings.keyspaces {
            Some(given) => {
                subject.settings.keyspaces = Some(given.iter().map(|given| names.translate_keyspace(given)).collect())
            }
            None => adopt_keyspaces(subject, self.keyspaces),
        }
    }
}

fn adopt_keyspaces(subject: &mut Subject, Keyspaces { mut read, gaps }: Keyspaces) {
    let local = subject.before.census(None);
    let replicas = |keyspace: &Keyspace| keyspace.replication.factor_in(&local.name).replicas();
    // Tablets are never made with more replicas than nodes. Rounding a vnode count up would promise what may not be there.
    let is_lower_bound = |keyspace: &&Keyspace| {
        keyspace.distribution == Distribution::Vnodes
            && matches!(keyspace.replication, Replication::PerDatacenter(_))
            && replicas(keyspace) == local.nodes()
    };
    let bounded = words::list(read.iter().filter(is_lower_bound).map(|keyspace| &keyspace.name));
    if !bounded.is_empty() {
        let nodes = local.nodes();
        subject.assumptions.push(Assumption::new(AssumptionId::ReplicationLowerBound, format!(
            "Replication factor {nodes} for {bounded}. Every node holds a replica, so that is only a lower bound; a higher factor needs more nodes for quorum (--schema tells)."
        )));
    }
    let has_data_here = read.iter().any(|keyspace| !Weight::is_auth(&keyspace.name) && replicas(keyspace) > 0);
    let why = match gaps.first() {
        Some(gap) => Some(format!(" for the keyspaces that could not be read: {gap}")),
        None => (!has_data_here).then(|| format!(", since the nodes show no user's data in datacenter {}", local.name)),
    };
    if let Some((assumed, assumption)) = why.map(|why| databases::assume_factor(subject, &why)) {
        read.push(assumed);
        subject.assumptions.push(assumption);
    }
    subject.settings.keyspaces = Some(read.into());
}

/// Says that a plan rests on Kubernetes' word alone.
pub fn go_without(subject: &mut Subject, why: &dyn Display) {
    if subject.before.census(None).nodes() > 0 {
        subject.assumptions.push(Assumption::new(
            AssumptionId::NotProbed,
            format!("ScyllaDB was not asked ({why}): a Ready pod is taken to be a node that is up."),
        ));
    }
}
