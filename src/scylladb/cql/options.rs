//! What the `replication` and `tablets` options of a keyspace mean.

use std::collections::{BTreeMap, BTreeSet};

use super::Problem;
use super::statement::{Options, Term};
use crate::availability::keyspace::{Distribution, Factor, Replication};

pub(super) const DEFAULT_FACTOR: &str = "replication_factor";

/// `None` for the strategies that keep a copy on every node.
pub(super) fn replication(options: &Options, datacenters: &[&str]) -> Result<Option<Replication>, Problem> {
    let Some(Term::Constant(class)) = options.get("class") else {
        return Err(Problem::UnknownStrategy);
    };
    match class.strip_prefix("org.apache.cassandra.locator.").unwrap_or(class) {
        "LocalStrategy" | "EverywhereStrategy" => Ok(None),
        "SimpleStrategy" => simple(options).map(Some),
        "NetworkTopologyStrategy" => network_topology(options, datacenters).map(Some),
        _ => Err(Problem::UnknownStrategy),
    }
}

fn simple(options: &Options) -> Result<Replication, Problem> {
    match options.get(DEFAULT_FACTOR) {
        Some(factor) if options.len() == 2 => count(factor).map(Replication::Simple),
        _ => Err(Problem::SimpleOptions),
    }
}

fn network_topology(options: &Options, datacenters: &[&str]) -> Result<Replication, Problem> {
    let (mut default, mut factors) = (None, BTreeMap::new());
    for (key, term) in options {
        if key.eq_ignore_ascii_case(DEFAULT_FACTOR) {
            default = Some(count(term)?);
        } else if key != "class" {
            factors.insert(key.clone(), factor(term)?);
        }
    }
    match default {
        None if factors.is_empty() => return Err(Problem::NoReplication),
        None => {}
        Some(count) if factors.values().all(|factor| *factor == Factor::Count(count)) => {
            return Ok(Replication::EveryDatacenter(count));
        }
        Some(_) if datacenters.is_empty() => return Err(Problem::UnnamedDatacenters),
        Some(count) => {
            for &name in datacenters {
                factors.entry(name.into()).or_insert(Factor::Count(count));
            }
        }
    }
    Ok(Replication::PerDatacenter(factors))
}

fn factor(term: &Term) -> Result<Factor, Problem> {
    match term {
        Term::List(racks) if BTreeSet::from_iter(racks).len() < racks.len() => Err(Problem::Factor),
        Term::List(racks) => Ok(Factor::Racks(racks.clone())),
        _ => count(term).map(Factor::Count),
    }
}

fn count(term: &Term) -> Result<u32, Problem> {
    match term {
        Term::Constant(text) => text.parse().or(Err(Problem::Factor)),
        _ => Err(Problem::Factor),
    }
}

/// Without a `tablets` clause, the server's settings decide unless the replication does.
pub(super) fn distribution(tablets: Option<&Options>, replication: &Replication) -> Result<Distribution, Problem> {
    let option = |name| tablets.and_then(|options| options.get(name));
    let is_rack_list = |factor: &Factor| matches!(factor, Factor::Racks(_));
    Ok(match (option("enabled"), replication) {
        (Some(Term::Constant(on)), _) if on.eq_ignore_ascii_case("true") => Distribution::Tablets,
        (Some(Term::Constant(on)), _) if on.eq_ignore_ascii_case("false") => Distribution::Vnodes,
        (Some(_), _) => return Err(Problem::Tablets),
        _ if option("initial").is_some() => Distribution::Tablets,
        _ if tablets.is_some_and(|options| !options.is_empty()) => return Err(Problem::Tablets),
        (_, Replication::Simple(_)) => Distribution::Vnodes,
        (_, Replication::PerDatacenter(factors)) if factors.values().any(is_rack_list) => Distribution::Tablets,
        _ => Distribution::Unknown,
    })
}
