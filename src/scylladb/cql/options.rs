//! What the `replication` and `tablets` options of a keyspace mean.

use std::collections::{BTreeMap, BTreeSet};

use super::CqlProblem;
use super::statement::{Options, Term};
use crate::scylladb::keyspace::{Distribution, Factor, Replication};

pub(super) const DEFAULT_FACTOR: &str = "replication_factor";

/// `None` for the strategies that keep a copy on every node.
pub(super) fn replication(options: &Options, datacenters: &[&str]) -> Result<Option<Replication>, CqlProblem> {
    let Some(Term::Constant(class)) = options.get("class") else {
        return Err(CqlProblem::UnknownStrategy);
    };
    match class.strip_prefix("org.apache.cassandra.locator.").unwrap_or(class) {
        "LocalStrategy" | "EverywhereStrategy" => Ok(None),
        "SimpleStrategy" => simple(options).map(Some),
        "NetworkTopologyStrategy" => network_topology(options, datacenters).map(Some),
        _ => Err(CqlProblem::UnknownStrategy),
    }
}

fn simple(options: &Options) -> Result<Replication, CqlProblem> {
    match options.get(DEFAULT_FACTOR) {
        Some(factor) if options.len() == 2 => count(factor).map(Replication::Simple),
        _ => Err(CqlProblem::SimpleOptions),
    }
}

fn network_topology(options: &Options, datacenters: &[&str]) -> Result<Replication, CqlProblem> {
    let mut default = None;
    let mut factors = BTreeMap::new();
    for (key, term) in options {
        if key.eq_ignore_ascii_case(DEFAULT_FACTOR) {
            default = Some(count(term)?);
        } else if key != "class" {
            factors.insert(key.clone(), factor(term)?);
        }
    }
    match default {
        None if factors.is_empty() => return Err(CqlProblem::NoReplication),
        None => {}
        Some(count) if factors.values().all(|factor| *factor == Factor::Count(count)) => {
            return Ok(Replication::EveryDatacenter(count));
        }
        Some(_) if datacenters.is_empty() => return Err(CqlProblem::UnnamedDatacenters),
        Some(count) => {
            for &name in datacenters {
                factors.entry(name.into()).or_insert(Factor::Count(count));
            }
        }
    }
    Ok(Replication::PerDatacenter(factors))
}

fn factor(term: &Term) -> Result<Factor, CqlProblem> {
    match term {
        Term::List(racks) if BTreeSet::from_iter(racks).len() < racks.len() => Err(CqlProblem::Factor),
        Term::List(racks) => Ok(Factor::Racks(racks.clone())),
        _ => count(term).map(Factor::Count),
    }
}

fn count(term: &Term) -> Result<u32, CqlProblem> {
    match term {
        Term::Constant(text) => text.parse().or(Err(CqlProblem::Factor)),
        _ => Err(CqlProblem::Factor),
    }
}

/// Without a `tablets` clause, the server's settings decide unless the replication does.
pub(super) fn distribution(tablets: Option<&Options>, replication: &Replication) -> Result<Distribution, CqlProblem> {
    let option = |name| tablets.and_then(|options| options.get(name));
    let is_rack_list = |factor: &Factor| matches!(factor, Factor::Racks(_));
    Ok(match (option("enabled"), replication) {
        (Some(Term::Constant(on)), _) if on.eq_ignore_ascii_case("true") => Distribution::Tablets,
        (Some(Term::Constant(on)), _) if on.eq_ignore_ascii_case("false") => Distribution::Vnodes,
        (Some(_), _) => return Err(CqlProblem::Tablets),
        _ if option("initial").is_some() => Distribution::Tablets,
        _ if tablets.is_some_and(|options| !options.is_empty()) => return Err(CqlProblem::Tablets),
        (_, Replication::Simple(_)) => Distribution::Vnodes,
        (_, Replication::PerDatacenter(factors)) if factors.values().any(is_rack_list) => Distribution::Tablets,
        _ => Distribution::Unknown,
    })
}
