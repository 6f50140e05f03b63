//! The keyspaces of a database that gains a datacenter. Neither the operator nor we ever alter one.

use super::needs::nothing_more;
use super::shared::alterations::Alterations;
use super::shared::joining::{joins_a_database, profiles, running_peers};
use super::shared::startup::{coming, data_racks};
use super::{Check, Context};
use crate::model::finding::{Finding, FindingKind, Severity};
use crate::scylladb::cql::alter::Factors;
use crate::scylladb::database::{EVERY_KEYSPACE, Weight};
use crate::scylladb::keyspace::{Distribution, Factor, Keyspace, Replication};
use crate::util::words;

pub const SIMPLE_STRATEGY: FindingKind = FindingKind {
    id: "simple-strategy",
    severity: Severity::Error,
    meaning: "A datacenter joins while a keyspace has SimpleStrategy, which is blind to datacenters. The new nodes take over some of its replicas, and local consistency levels start to fail. It is a warning for `system_auth` and `audit`.",
    advice: "First alter the keyspace to NetworkTopologyStrategy, and run a full repair.",
};

pub const DATACENTER_NOT_REPLICATED: FindingKind = FindingKind {
    id: "datacenter-not-replicated",
    severity: Severity::Info,
    meaning: "A datacenter is new, or no keyspace replicates to it yet. It holds no data until you alter the keyspaces and, for those with vnodes, rebuild its nodes.",
    advice: "Run the statements that the finding prints, then the rebuild. Keep clients away until that is done.",
};

pub const CHECK: Check = Check {
    defines: &[SIMPLE_STRATEGY, DATACENTER_NOT_REPLICATED],
    needs: nothing_more,
    run: &[simple_strategy, not_replicated],
};

/// Its own, and for a datacenter with no node to ask, the rest that another's nodes show.
fn keyspaces<'a>(context: &Context<'a>) -> impl Iterator<Item = &'a Keyspace> {
    let own = context.input.keyspaces();
    let witness = profiles(context).find(|(_, peer)| !peer.keyspaces.is_empty());
    let shown = witness.filter(|_| joins_a_database(context)).into_iter().flat_map(|(_, peer)| peer.keyspaces.iter());
    own.iter().chain(shown.filter(|shown| own.iter().all(|keyspace| keyspace.name != shown.name)))
}

fn essential<'a>(context: &Context<'a>) -> impl Iterator<Item = &'a Keyspace> {
    keyspaces(context).filter(|keyspace| Weight::of(&keyspace.name) == Weight::Essential)
}

fn data_peers(context: &Context) -> Vec<String> {
    context.database.data_peers().into_iter().filter(|peer| peer.nodes() > 0).map(|peer| peer.name).collect()
}

fn simple_strategy(context: &Context) -> Vec<Finding> {
    let Some(rack) = data_racks(context).next().filter(|_| joins_a_database(context)) else { return Vec::new() };
    let simple = essential(context).filter(|keyspace| matches!(keyspace.replication, Replication::Simple(_)));
    let simple: Vec<_> = simple.collect();
    if simple.is_empty() {
        return Vec::new();
    }
    let mut alterations = Alterations::new(context.input, context.peers);
    // With several datacenters, only the user knows how many replicas each should have.
    if let [only] = &data_peers(context)[..] {
        for keyspace in &simple {
            alterations.set(keyspace, &[(only.clone(), keyspace.replication.factor_in(only))].into());
        }
    }
    let message = format!(
        "SimpleStrategy places the replicas of {} with no regard to datacenters. The new nodes take some over as they join, so local consistency levels fail, and other requests cross datacenters.",
        words::list(simple.iter().map(|keyspace| &keyspace.name))
    );
    let is_a_users = simple.iter().any(|keyspace| !Weight::is_auth(&keyspace.name) && keyspace.name != "audit");
    let finding = Finding::new(SIMPLE_STRATEGY, message, SIMPLE_STRATEGY.advice).with_severity(if is_a_users {
        Severity::Error
    } else {
        Severity::Warning
    });
    vec![alterations.attach(finding, &coming(context, rack).names())]
}

fn not_replicated(context: &Context) -> Vec<Finding> {
    let Some(rack) = data_racks(context).next() else { return Vec::new() };
    let own = &context.desired().spec.datacenter.name;
    let is_new = joins_a_database(context);
    let is_named = |keyspace: &Keyspace| keyspace.replication.factor_in(own).replicas() > 0;
    let mut of_users = essential(context).filter(|keyspace| !Weight::is_auth(&keyspace.name)).peekable();
    let is_unused = running_peers(context).next().is_some() && of_users.peek().is_some() && !of_users.any(is_named);
    if !is_new && !is_unused {
        return Vec::new();
    }
    let named = keyspaces(context).filter(|keyspace| keyspace.name != EVERY_KEYSPACE);
    let elsewhere: Vec<_> =
        named.filter_map(|keyspace| Some((keyspace, factors_elsewhere(context, keyspace)?))).collect();
    if elsewhere.is_empty() {
        let message = format!("Datacenter {own} holds no data until the keyspaces name it.");
        let remedy = "Plan again once its nodes are up, or pass --schema, to get the statements and the rebuild.";
        let is_unknown = keyspaces(context).all(|keyspace| keyspace.name == EVERY_KEYSPACE);
        return Vec::from_iter(is_unknown.then(|| Finding::new(DATACENTER_NOT_REPLICATED, message, remedy)));
    }

    let mut alterations = Alterations::new(context.input, context.peers);
    for (keyspace, factors) in &elsewhere {
        alterations.change_here(keyspace, factors, &goal(context, factors));
    }
    let message = format!(
        "Datacenter {own} has no replicas of {} yet, so keep clients away from it.",
        words::list(elsewhere.iter().map(|(keyspace, _)| &keyspace.name))
    );
    let remedy = format!(
        "Once all its nodes are up, alter the keyspaces that it should hold, and system_distributed and system_traces likewise. {}",
        rebuild(&elsewhere, &alterations)
    );
    let finding = Finding::new(DATACENTER_NOT_REPLICATED, message, remedy);
    vec![alterations.attach(finding, &coming(context, rack).names())]
}

/// The factors of a keyspace that has replicas, and none here.
fn factors_elsewhere(context: &Context, keyspace: &Keyspace) -> Option<Factors> {
    let factors = match &keyspace.replication {
        Replication::PerDatacenter(factors) => factors.clone(),
        // ScyllaDB has spelled that out for the datacenters that there were.
        Replication::EveryDatacenter(count) if joins_a_database(context) => {
            data_peers(context).into_iter().map(|name| (name, Factor::Count(*count))).collect()
        }
        _ => return None,
    };
    let is_here = factors.get(&context.desired().spec.datacenter.name).is_some_and(|factor| factor.replicas() > 0);
    (!is_here && factors.values().any(|factor| factor.replicas() > 0)).then_some(factors)
}

/// As many replicas as any other datacenter has, as far as there is room, and in the same form.
fn goal(context: &Context, factors: &Factors) -> Factor {
    let most = factors.values().map(Factor::replicas).max().unwrap_or(1);
    if factors.values().any(|factor| matches!(factor, Factor::Racks(_))) {
        return Factor::Racks(data_racks(context).take(most as usize).map(|rack| rack.name.clone()).collect());
    }
    Factor::Count(most.min(data_racks(context).map(|rack| rack.size()).sum()))
}

fn rebuild(keyspaces: &[(&Keyspace, Factors)], alterations: &Alterations) -> String {
    let with_vnodes = keyspaces.iter().filter(|(keyspace, _)| keyspace.distribution != Distribution::Tablets);
    let with_vnodes: Vec<_> = with_vnodes.collect();
    let Some((_, first)) = with_vnodes.first() else {
        return "Tablets are copied by the statements themselves, with no rebuild.".into();
    };
    let has_all = |name: &&String| {
        with_vnodes.iter().all(|(_, factors)| factors.get(*name).is_some_and(|factor| factor.replicas() > 0))
    };
    let rebuild = match first.keys().find(has_all) {
        Some(source) => format!("`nodetool rebuild {}`", words::shell(&alterations.original(source))),
        None => "`nodetool rebuild` from each other datacenter".into(),
    };
    format!(
        "Then run {rebuild} on each of its nodes, and a full repair, or {} stays empty there.",
        words::list(with_vnodes.iter().map(|(keyspace, _)| &keyspace.name))
    )
}
