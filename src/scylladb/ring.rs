//! A keyspace's replication, worked out from its token ring where [`crate::scylladb::ownership`] leaves it open.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;

use super::keyspace::{Factor, Keyspace, Replication};

/// One item of `describe_ring`.
#[derive(Clone, Debug, Deserialize)]
pub struct Range {
    /// The API leaves an empty list out.
    #[serde(default, rename = "endpoint_details")]
    replicas: Vec<Replica>,
}

#[derive(Clone, Debug, Deserialize)]
struct Replica {
    datacenter: String,
    rack: String,
}

/// The keyspaces that the nodes told of.
#[derive(Clone, Debug, Default)]
pub struct Keyspaces {
    /// Their datacenters go by the names in the specs.
    pub read: Vec<Keyspace>,
    /// Why there are, or may be, others.
    pub gaps: Vec<String>,
}

fn replicas(ranges: &[Range]) -> impl Iterator<Item = &Replica> {
    ranges.iter().flat_map(|range| &range.replicas)
}

/// NetworkTopologyStrategy if every range is placed as that would; otherwise SimpleStrategy, which promises less.
pub fn replication(ranges: &[Range]) -> Option<Replication> {
    let mut racks = BTreeMap::<&str, BTreeSet<&str>>::new();
    for replica in replicas(ranges) {
        racks.entry(&replica.datacenter).or_default().insert(&replica.rack);
    }
    let mut factors = BTreeMap::new();
    let mut is_even = true;
    let mut is_spread = true;
    for (&datacenter, all_racks) in &racks {
        let mut counts = BTreeSet::new();
        for range in ranges {
            let here = || range.replicas.iter().filter(|replica| replica.datacenter == datacenter);
            let used: BTreeSet<_> = here().map(|replica| &replica.rack).collect();
            is_spread &= used.len() == here().count().min(all_racks.len());
            counts.insert(here().count() as u32);
        }
        is_even &= counts.len() == 1;
        // While a factor is being altered, the range with the fewest replicas is the first to fail.
        factors.insert(datacenter.to_owned(), Factor::Count(counts.into_iter().find(|&count| count > 0)?));
    }
    let totals: BTreeSet<_> = ranges.iter().map(|range| range.replicas.len() as u32).collect();
    let fewest = totals.iter().copied().find(|&total| total > 0)?;
    let is_simple = if racks.len() == 1 { !is_spread } else { !is_even && totals.len() == 1 };
    Some(if is_simple { Replication::Simple(fewest) } else { Replication::PerDatacenter(factors) })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each range as its replicas, each written `datacenter/rack`.
    fn inferred(ranges: &[&str]) -> Option<Replication> {
        let replica = |place: &str| {
            let (datacenter, rack) = place.split_once('/').unwrap();
            Replica { datacenter: datacenter.into(), rack: rack.into() }
        };
        let range = |range: &&str| Range { replicas: range.split_whitespace().map(replica).collect() };
        replication(&ranges.iter().map(range).collect::<Vec<_>>())
    }

    fn per_datacenter(factors: &[(&str, u32)]) -> Option<Replication> {
        Some(Replication::PerDatacenter(factors.iter().map(|&(name, n)| (name.into(), Factor::Count(n))).collect()))
    }

    #[test]
    fn even_counts_over_all_racks_are_factors_by_datacenter() {
        assert_eq!(inferred(&["eu/a eu/b eu/b us/a", "eu/a eu/a eu/b us/b"]), per_datacenter(&[("eu", 3), ("us", 1)]));
    }

    #[test]
    fn a_ring_that_is_blind_to_racks_or_datacenters_is_simple() {
        assert_eq!(inferred(&["eu/a eu/b eu/c", "eu/a eu/a eu/b"]), Some(Replication::Simple(3)));
        assert_eq!(inferred(&["eu/a eu/b us/a", "eu/a us/a us/b"]), Some(Replication::Simple(3)));
    }

    #[test]
    fn a_factor_that_is_being_raised_counts_as_the_old_one() {
        assert_eq!(inferred(&["eu/a eu/b eu/c", "eu/a eu/b"]), per_datacenter(&[("eu", 2)]));
    }

    #[test]
    fn an_empty_ring_tells_nothing() {
        assert_eq!([inferred(&[]), inferred(&[""])], [None, None]);
    }
}
