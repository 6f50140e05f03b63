//! Keyspaces from the output of `DESCRIBE SCHEMA`, or from a CQL script.

pub mod alter;
mod lexer;
mod options;
mod statement;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

use self::statement::{Options, Script, Statement, Term, Verb};

use super::keyspace::{Distribution, Keyspace, KeyspaceOrigin, Replication};
use crate::manifest::{Location, ManifestError};

/// The replicated keyspaces that the statements leave behind, sorted by name.
///
/// Where `replication_factor` stands beside factors for some of `datacenters`, it applies to the rest.
pub fn keyspaces_in(text: &str, file: &str, datacenters: &[&str]) -> Result<Vec<Keyspace>, ManifestError> {
    read(text, datacenters)
        .map_err(|fault| ManifestError::at(Location::new(file, fault.line), fault.problem.to_string()))
}

#[derive(Debug)]
struct CqlFault {
    line: usize,
    problem: CqlProblem,
}

#[derive(Debug, thiserror::Error)]
enum CqlProblem {
    #[error("no replicated keyspace is created here; give the output of `DESCRIBE SCHEMA`")]
    NoKeyspace,
    #[error("the {0} opened here is never closed")]
    Unclosed(&'static str),
    #[error("cannot read this keyspace statement: expected {0}")]
    Expected(&'static str),
    #[error("an option of this keyspace is given twice")]
    RepeatedOption,
    #[error("`{0}` must be a map in braces")]
    NotAMap(&'static str),
    #[error("the keyspace does not state its replication factor")]
    NoReplication,
    #[error("the replication 'class' must be NetworkTopologyStrategy or SimpleStrategy")]
    UnknownStrategy,
    #[error("SimpleStrategy takes 'replication_factor' and nothing else")]
    SimpleOptions,
    #[error("a replication factor must be a whole number, or a list of different racks")]
    Factor,
    #[error("`tablets` takes 'enabled': true or false, or 'initial'")]
    Tablets,
    #[error("cannot tell which datacenters 'replication_factor' applies to; name each one")]
    UnnamedDatacenters,
    #[error("cannot tell what this does to the datacenters that it does not name; name each one")]
    PartialAlter,
    #[error("the keyspace was created above with other options")]
    CreatedTwice,
}

type Schema = BTreeMap<String, Keyspace>;

fn read(text: &str, datacenters: &[&str]) -> Result<Vec<Keyspace>, CqlFault> {
    let mut schema = Schema::new();
    let Script { statements, with_views } = statement::script(text)?;
    for statement in statements {
        let line = statement.line;
        apply(&mut schema, &statement, datacenters).map_err(|problem| CqlFault { line, problem })?;
    }
    schema.values_mut().for_each(|keyspace| keyspace.has_views = with_views.contains(&keyspace.name));
    if schema.is_empty() {
        let problem = CqlProblem::NoKeyspace;
        return Err(CqlFault { line: 0, problem });
    }
    Ok(schema.into_values().collect())
}

fn apply(schema: &mut Schema, statement: &Statement, datacenters: &[&str]) -> Result<(), CqlProblem> {
    let name = &statement.keyspace;
    let options = match (statement.verb, map(statement, "replication")?) {
        (Verb::Drop, _) => {
            schema.remove(name);
            return Ok(());
        }
        (Verb::Alter, None) => return Ok(()),
        (_, options) => options.ok_or(CqlProblem::NoReplication)?,
    };
    let Some(replication) = options::replication(options, datacenters)? else {
        schema.remove(name);
        return Ok(());
    };
    // DESCRIBE always prints `durable_writes`, which people seldom write. Without it this is a script, and the
    // keyspace has whatever was the default when the script was run.
    let is_described = statement.verb == Verb::Create && statement.properties.contains_key("durable_writes");
    let mut new = Keyspace {
        origin: if is_described { KeyspaceOrigin::Dump } else { KeyspaceOrigin::Script },
        has_views: false,
        name: name.clone(),
        distribution: options::distribution(map(statement, "tablets")?, &replication)?,
        replication,
    };
    match (statement.verb, schema.get(name)) {
        (Verb::CreateIfAbsent, Some(_)) => return Ok(()),
        (Verb::Create, Some(old)) if differs(old, &new) => return Err(CqlProblem::CreatedTwice),
        (Verb::Alter, Some(old)) if is_partial(old, options) => return Err(CqlProblem::PartialAlter),
        // A keyspace never moves between vnodes and tablets by ALTER.
        (Verb::Alter, Some(old)) if keeps_its_distribution(old, &new) => {
            new.distribution = old.distribution;
        }
        _ => {}
    }
    if is_described && new.distribution == Distribution::Unknown {
        new.distribution = Distribution::Unprinted;
    }
    schema.insert(name.clone(), new);
    Ok(())
}

fn keeps_its_distribution(old: &Keyspace, new: &Keyspace) -> bool {
    matches!(old.distribution, Distribution::Vnodes | Distribution::Tablets)
        || new.distribution == Distribution::Unknown
}

fn differs(old: &Keyspace, new: &Keyspace) -> bool {
    let has_no_clause = old.distribution == Distribution::Unprinted && new.distribution == Distribution::Unknown;
    old.replication != new.replication || (old.distribution != new.distribution && !has_no_clause)
}

/// An ALTER replaces the factors, but `replication_factor` does not touch a datacenter that has
/// one, and with tablets a datacenter that is left out is not dropped.
fn is_partial(old: &Keyspace, options: &Options) -> bool {
    let is_simple = matches!(options.get("class"), Some(Term::Constant(class)) if class.ends_with("SimpleStrategy"));
    let has_default = !is_simple && options.contains_key(options::DEFAULT_FACTOR);
    match &old.replication {
        Replication::Simple(_) => false,
        Replication::EveryDatacenter(_) => has_default,
        Replication::PerDatacenter(factors) => {
            (has_default || old.distribution == Distribution::Tablets)
                && factors.keys().any(|name| !options.contains_key(name))
        }
    }
}

fn map<'a>(statement: &'a Statement, name: &'static str) -> Result<Option<&'a Options>, CqlProblem> {
    match statement.properties.get(name) {
        Some(Term::Map(options)) => Ok(Some(options)),
        Some(_) => Err(CqlProblem::NotAMap(name)),
        None => Ok(None),
    }
}
