//! A keyspace's replication, worked out from the share of its data that each node holds.
//!
//! A range with three replicas counts for three nodes, so a datacenter's shares add up to its number of replicas.
//! The reply has one row a node, where a token ring has one for each of a node's 256 tokens.

use std::collections::BTreeMap;
use std::net::IpAddr;

use serde::Deserialize;

use super::gossip::{Pair, Place};
use super::keyspace::{Factor, Replication};

/// ScyllaDB adds the ranges up in single precision.
const ROUNDING: f64 = 1e-3;

/// The reply of `storage_service/ownership`. Keyspaces that are replicated alike have the very same.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(try_from = "Vec<Pair<IpAddr, serde_json::Value>>")]
pub struct Ownership(BTreeMap<IpAddr, f64>);

impl TryFrom<Vec<Pair<IpAddr, serde_json::Value>>> for Ownership {
    type Error = &'static str;

    fn try_from(rows: Vec<Pair<IpAddr, serde_json::Value>>) -> Result<Self, Self::Error> {
        let mut shares = BTreeMap::new();
        for Pair { key, value } in rows {
            // The API writes every value of a map as a string.
            let share = value.as_str().map_or(value.as_f64(), |text| text.parse().ok());
            shares.insert(key, share.filter(|share| (0.0..=1.0 + ROUNDING).contains(share)).ok_or("not a share")?);
        }
        Ok(Self(shares))
    }
}

/// What the shares tell.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Inference {
    Certain(Replication),
    /// Either strategy could give these shares, and only the ring shows which it is.
    /// With one datacenter, SimpleStrategy is the worse of the two whatever is down, and can stand in.
    AskTheRing {
        at_worst: Option<Replication>,
    },
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Unreadable {
    #[error("the datacenter of node {0} is not known")]
    Unplaced(IpAddr),
    #[error("the nodes' shares add up to no number of replicas")]
    NoReplicas,
}

impl Ownership {
    /// Tablets always have NetworkTopologyStrategy.
    pub fn of_tablets(&self, places: &BTreeMap<IpAddr, Place>) -> Result<Replication, Unreadable> {
        let shares = by_datacenter(&self.by_rack(places)?);
        if shares.is_empty() {
            return Err(Unreadable::NoReplicas);
        }
        Ok(per_datacenter(&shares))
    }

    /// The same for a release that has lists of racks. One shows where some racks hold one copy each, and others nothing.
    pub fn of_tablets_or_rack_lists(&self, places: &BTreeMap<IpAddr, Place>) -> Result<Replication, Unreadable> {
        let Replication::PerDatacenter(mut factors) = self.of_tablets(places)? else {
            return Err(Unreadable::NoReplicas);
        };
        let racks = self.by_rack(places)?;
        for (datacenter, factor) in &mut factors {
            let holders = || racks.iter().filter(|(place, _)| place.datacenter == *datacenter);
            let has_an_idle_rack =
                places.values().any(|place| place.datacenter == *datacenter && !racks.contains_key(place));
            if has_an_idle_rack && holders().all(|(_, share)| (share - 1.0).abs() < ROUNDING) {
                *factor = Factor::Racks(holders().map(|(place, _)| place.rack.clone()).collect());
            }
        }
        Ok(Replication::PerDatacenter(factors))
    }

    pub fn of_vnodes(&self, places: &BTreeMap<IpAddr, Place>) -> Result<Inference, Unreadable> {
        let racks = self.by_rack(places)?;
        let datacenters = by_datacenter(&racks);
        let total: f64 = datacenters.values().sum();
        if !is_whole(total) {
            return Err(Unreadable::NoReplicas);
        }
        let replicas = total.round() as u32;
        let owners = self.0.values().filter(|share| **share > 0.0).count();
        if !datacenters.values().copied().all(is_whole) {
            return Ok(Inference::Certain(Replication::Simple(replicas)));
        }
        // Here both strategies allow the same sets of replicas.
        let is_all_the_same = datacenters.len() == 1 && (racks.len() == 1 || racks.len() == owners || replicas == 1);
        // Tokens are random, so SimpleStrategy may give two racks whole shares by chance, but hardly three.
        let is_rack_aware = racks.len() >= 3 && racks.values().copied().all(is_whole);
        if is_all_the_same || is_rack_aware {
            return Ok(Inference::Certain(per_datacenter(&datacenters)));
        }
        Ok(Inference::AskTheRing { at_worst: (datacenters.len() == 1).then_some(Replication::Simple(replicas)) })
    }

    /// The racks that hold any of the data, each with its datacenter.
    fn by_rack<'a>(&self, places: &'a BTreeMap<IpAddr, Place>) -> Result<BTreeMap<&'a Place, f64>, Unreadable> {
        let mut racks = BTreeMap::new();
        for (address, share) in self.0.iter().filter(|(_, share)| **share > 0.0) {
            *racks.entry(places.get(address).ok_or(Unreadable::Unplaced(*address))?).or_default() += share;
        }
        Ok(racks)
    }
}

fn by_datacenter(racks: &BTreeMap<&Place, f64>) -> BTreeMap<String, f64> {
    let mut datacenters = BTreeMap::new();
    for (place, share) in racks {
        *datacenters.entry(place.datacenter.clone()).or_default() += share;
    }
    datacenters
}

/// While a factor is being altered, the tablets with the fewest replicas are the first to fail, so this rounds down.
fn per_datacenter(shares: &BTreeMap<String, f64>) -> Replication {
    let factor = |share: f64| Factor::Count(((share + ROUNDING) as u32).max(1));
    Replication::PerDatacenter(shares.iter().map(|(name, share)| (name.clone(), factor(*share))).collect())
}

fn is_whole(share: f64) -> bool {
    share > 0.5 && (share - share.round()).abs() < ROUNDING
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    /// Each node is written `datacenter/rack=share`.
    fn parse(nodes: &str) -> (Ownership, BTreeMap<IpAddr, Place>) {
        let mut rows = Vec::new();
        let mut places = BTreeMap::new();
        for (node, index) in nodes.split_whitespace().zip(1..) {
            let [datacenter, rack, share] = node.split(['/', '=']).collect::<Vec<_>>().try_into().unwrap();
            let address = IpAddr::from([192, 0, 2, index]);
            rows.push(json!({"key": address, "value": share}));
            places.insert(address, Place { datacenter: datacenter.into(), rack: rack.into() });
        }
        (serde_json::from_value(rows.into()).unwrap(), places)
    }

    fn vnodes(nodes: &str) -> Result<Inference, Unreadable> {
        let (ownership, places) = parse(nodes);
        ownership.of_vnodes(&places)
    }

    fn factors(factors: &[(&str, u32)]) -> Replication {
        Replication::PerDatacenter(factors.iter().map(|&(name, n)| (name.into(), Factor::Count(n))).collect())
    }

    #[test]
    fn the_usual_layouts_need_no_ring() {
        for (nodes, expected) in [
            ("eu/a=0.666667 eu/a=0.7 eu/a=0.63333 eu/a=0", factors(&[("eu", 2)])),
            ("eu/a=0.7 eu/b=0.7 eu/c=0.6", factors(&[("eu", 2)])),
            ("eu/a=0.48 eu/a=0.52 eu/b=1 eu/c=0.99999 us/a=1", factors(&[("eu", 3), ("us", 1)])),
            ("eu/a=0.8 eu/a=0.73 us/a=0.7 us/a=0.77", Replication::Simple(3)),
        ] {
            assert_eq!(vnodes(nodes), Ok(Inference::Certain(expected)), "{nodes}");
        }
    }

    #[test]
    fn shares_that_either_strategy_could_give_are_left_to_the_ring() {
        let at_worst = Some(Replication::Simple(3));
        assert_eq!(vnodes("eu/a=0.7 eu/a=0.8 eu/b=0.7 eu/b=0.8"), Ok(Inference::AskTheRing { at_worst }));
        assert_eq!(vnodes("eu/a=0.5 eu/a=0.5 us/a=0.5 us/a=0.5"), Ok(Inference::AskTheRing { at_worst: None }));
    }

    #[test]
    fn a_factor_that_is_being_raised_counts_as_the_old_one() {
        let (ownership, places) = parse("eu/a=1 eu/b=1 eu/c=0.875 us/a=0.25");
        assert_eq!(ownership.of_tablets(&places), Ok(factors(&[("eu", 2), ("us", 1)])));
    }

    #[test]
    fn a_rack_that_holds_nothing_shows_a_list() {
        let of = |nodes| {
            let (ownership, places) = parse(nodes);
            ownership.of_tablets_or_rack_lists(&places).unwrap().factor_in("eu")
        };
        assert_eq!(of("eu/a=0.5 eu/a=0.5 eu/b=1 eu/c=0"), Factor::Racks(vec!["a".into(), "b".into()]));
        assert_eq!(of("eu/a=1 eu/b=1 us/a=0"), Factor::Count(2));
        assert_eq!(of("eu/a=0.75 eu/b=0.75 eu/c=0.5 eu/d=0"), Factor::Count(2));
    }

    #[test]
    fn shares_that_make_no_sense_are_no_factor() {
        for nodes in ["", "eu/a=0", "eu/a=1 eu/b=0.5"] {
            assert_eq!(vnodes(nodes), Err(Unreadable::NoReplicas), "{nodes}");
        }
        let (ownership, _) = parse("eu/a=1");
        assert_eq!(ownership.of_tablets(&BTreeMap::new()), Err(Unreadable::Unplaced([192, 0, 2, 1].into())));
        for share in ["nan", "-1", "3", "much"] {
            assert!(serde_json::from_value::<Ownership>(json!([{"key": "192.0.2.1", "value": share}])).is_err());
        }
    }
}
