//! The statements that change where a keyspace is replicated.

use std::collections::BTreeMap;

use crate::scylladb::keyspace::{Distribution, Factor};

pub type Factors = BTreeMap<String, Factor>;

/// Names every datacenter, since one that is left out is dropped or refused.
pub fn statement(keyspace: &str, factors: &Factors) -> String {
    let text = |text: &String| format!("'{}'", text.replace('\'', "''"));
    let option = |(datacenter, factor): (&String, &Factor)| match factor {
        Factor::Count(count) => format!(", {}: {count}", text(datacenter)),
        Factor::Racks(racks) => {
            format!(", {}: [{}]", text(datacenter), Vec::from_iter(racks.iter().map(text)).join(", "))
        }
    };
    format!(
        "ALTER KEYSPACE \"{}\" WITH replication = {{'class': 'NetworkTopologyStrategy'{}}};",
        keyspace.replace('"', "\"\""),
        String::from_iter(factors.iter().map(option))
    )
}

/// Takes one datacenter from no replicas to `goal`, or from those it has to none.
/// With tablets, ScyllaDB takes only one replica more or less at a time; that does no harm with vnodes.
pub fn statements(
    keyspace: &str,
    distribution: Distribution,
    factors: &Factors,
    datacenter: &str,
    goal: &Factor,
) -> Vec<String> {
    let now = factors.get(datacenter).unwrap_or(&Factor::Count(0));
    let (whole, mut counts): (_, Vec<_>) = match goal.replicas() {
        0 => (now, (0..now.replicas().min(MOST_STEPS)).rev().collect()),
        count => (goal, (1..=count.min(MOST_STEPS)).collect()),
    };
    if distribution == Distribution::Vnodes {
        counts = vec![goal.replicas()];
    }
    let step = |count: u32| {
        let factor = match whole {
            Factor::Count(_) => Factor::Count(count),
            Factor::Racks(racks) => Factor::Racks(racks.iter().take(count as usize).cloned().collect()),
        };
        let mut factors = factors.clone();
        factors.insert(datacenter.to_owned(), factor);
        statement(keyspace, &factors)
    };
    counts.into_iter().map(step).collect()
}

/// Bounds the output for a factor that no database has.
const MOST_STEPS: u32 = 100;
