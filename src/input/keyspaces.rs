//! The keyspaces that a plan is judged by: what the user gave, taken together with what the nodes show.

use std::sync::Arc;

use super::databases;
use super::evidence::Missing;
use super::transition::Transition;
use crate::model::assumption::{Assumption, AssumptionId};
use crate::model::settings::KeyspacesFrom;
use crate::scylladb::database::{EVERY_KEYSPACE, Weight};
use crate::scylladb::datacenters::DatacenterNames;
use crate::scylladb::keyspace::{Distribution, Factor, Keyspace, KeyspaceOrigin, Replication};
use crate::scylladb::ring::Keyspaces;
use crate::util::words;

#[derive(Debug, Default)]
pub struct Judged {
    pub keyspaces: Arc<[Keyspace]>,
    pub assumptions: Vec<Assumption>,
    pub missing: Option<Missing>,
}

/// `seen` is None if the nodes did not answer. `earlier` is what they showed for a saved plan or a journal.
pub fn judge(
    transition: &Transition,
    seen: Option<&Keyspaces>,
    names: &DatacenterNames,
    earlier: Option<&[Keyspace]>,
) -> Judged {
    let settings = &transition.settings;
    // A schema has ScyllaDB's names for the datacenters, which need not be those in the specs.
    let in_settings = settings.keyspaces.as_ref().map(|keyspaces| match seen {
        Some(_) => keyspaces.iter().map(|keyspace| names.translate_keyspace(keyspace)).collect(),
        None => keyspaces.clone(),
    });
    let given = if settings.keyspaces_from == KeyspacesFrom::User { in_settings.as_ref() } else { None };
    let mut judged = match (given, seen) {
        (Some(given), Some(seen)) => given_and_seen(transition, given, seen),
        (Some(given), None) => match earlier {
            Some(earlier) => given_and_seen(transition, given, &Keyspaces { read: earlier.to_vec(), gaps: Vec::new() }),
            None => Judged { keyspaces: given.clone(), ..Judged::default() },
        },
        (None, Some(seen)) => only_seen(transition, seen),
        (None, None) => Judged { keyspaces: earlier.unwrap_or_default().into(), ..Judged::default() },
    };
    if seen.is_none() && earlier.is_some() {
        let message = "The keyspaces are as the nodes showed them when this was first planned.";
        judged.assumptions.push(Assumption::new(AssumptionId::EarlierKeyspaces, message));
    }
    // These may be the user's word, or stale. Every keyspace must keep its quorum, so with both the stricter counts.
    if let (None, Some(unattributed)) = (given, &in_settings) {
        let others = unattributed.iter().filter(|keyspace| !judged.keyspaces.contains(keyspace));
        judged.keyspaces = judged.keyspaces.iter().chain(others).cloned().collect();
    }
    judged
}

fn only_seen(transition: &Transition, Keyspaces { read, gaps }: &Keyspaces) -> Judged {
    let local = transition.before.node_counts();
    let mut keyspaces = read.clone();
    let mut assumptions = Vec::new();
    let bounded =
        words::list(read.iter().filter(|seen| is_lower_bound(transition, seen)).map(|keyspace| &keyspace.name));
    if !bounded.is_empty() {
        let message = format!(
            "Replication factor {} for {bounded}. Every node holds a replica, so that is only a lower bound; a higher factor needs more nodes for quorum (--schema tells).",
            local.nodes()
        );
        assumptions.push(Assumption::new(AssumptionId::ReplicationLowerBound, message));
    }
    // Whether data that is all in other datacenters leaves room for doubt is settled with the database.
    let has_data = read.iter().any(|keyspace| !Weight::is_auth(&keyspace.name));
    let why = match gaps.first() {
        Some(gap) => Some(format!(" for the keyspaces that could not be read: {gap}")),
        None => (!has_data).then(|| format!(", since the nodes show no user's data in datacenter {}", local.name)),
    };
    if let Some(why) = why {
        let (assumed, assumption) = databases::assume_factor(transition, &why);
        keyspaces.push(assumed);
        assumptions.push(assumption);
    }
    Judged { keyspaces: keyspaces.into(), assumptions, missing: gaps.first().cloned().map(Missing::Keyspaces) }
}

/// Tablets are never made with more replicas than nodes. Rounding a vnode count up would promise what may not be there.
fn is_lower_bound(transition: &Transition, seen: &Keyspace) -> bool {
    let local = transition.before.node_counts();
    seen.distribution == Distribution::Vnodes
        && matches!(seen.replication, Replication::PerDatacenter(_))
        && seen.replication.factor_in(&local.name).replicas() == local.nodes()
}

/// The user's word counts for the replication that it covers. Only the nodes know which keyspaces use tablets.
fn given_and_seen(transition: &Transition, given: &[Keyspace], seen: &Keyspaces) -> Judged {
    let datacenter = &transition.desired.spec.datacenter.name;
    let replicas = |keyspace: &Keyspace| keyspace.replication.factor_in(datacenter).replicas();
    let is_listed = |keyspace: &Keyspace| matches!(keyspace.replication.factor_in(datacenter), Factor::Racks(_));
    let every = given.iter().rfind(|keyspace| keyspace.name == EVERY_KEYSPACE);
    let mut keyspaces = given.to_vec();
    let mut overridden = Vec::new();
    for shown in &seen.read {
        let named = given.iter().position(|keyspace| keyspace.name == shown.name);
        match (named, every) {
            (Some(position), _) => {
                let told = &mut keyspaces[position];
                told.distribution = shown.distribution;
                // ScyllaDB may have made a list of the number that a script gave it.
                if told.origin != KeyspaceOrigin::Dump && is_listed(shown) && replicas(told) == replicas(shown) {
                    told.replication = shown.replication.clone();
                }
            }
            (None, Some(every)) if is_listed(shown) && replicas(shown) == replicas(every) => {
                keyspaces.push(shown.clone())
            }
            (None, Some(every)) if shown.distribution == Distribution::Tablets && replicas(shown) > 0 => {
                keyspaces.push(Keyspace { replication: every.replication.clone(), ..shown.clone() })
            }
            (None, Some(_)) => {}
            // A schema that was dumped before this keyspace was made says nothing about it.
            (None, None) => keyspaces.push(shown.clone()),
        }
        let told = named.map(|position| &given[position]).or(every);
        let has_fewer = told.is_some_and(|told| (1..replicas(told)).contains(&replicas(shown)));
        if has_fewer && !is_lower_bound(transition, shown) {
            overridden.push(&shown.name);
        }
    }
    // Those with tablets now stand under their own names, which leaves the ones with vnodes.
    if seen.gaps.is_empty() && !seen.read.is_empty() {
        for rest in keyspaces.iter_mut().filter(|keyspace| keyspace.name == EVERY_KEYSPACE) {
            rest.distribution = Distribution::Vnodes;
        }
    }
    let mut assumptions = Vec::new();
    if !overridden.is_empty() {
        let message =
            format!("Replication as set, although the nodes show fewer replicas of {}.", words::list(overridden));
        assumptions.push(Assumption::new(AssumptionId::ReplicationAsSet, message));
    }
    let is_in_doubt = keyspaces.iter().any(|keyspace| keyspace.distribution == Distribution::Unknown);
    let missing = if is_in_doubt { seen.gaps.first().cloned().map(Missing::Tablets) } else { None };
    Judged { keyspaces: keyspaces.into(), assumptions, missing }
}
