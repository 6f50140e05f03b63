//! ScyllaDB's names for datacenters, where they are not the names in the ScyllaClusters.
//!
//! A cloud snitch names a datacenter by its region and `dc_suffix`, and `--dc` renames it outright. The rest of
//! this program knows one name for each, that in the spec, so ScyllaDB's are translated as they come in.

use std::collections::BTreeMap;

use super::keyspace::{Keyspace, Replication};

/// From ScyllaDB's name to ours.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct DatacenterNames(BTreeMap<String, String>);

impl DatacenterNames {
    /// `own` and `peers` pair ScyllaDB's name with the spec's. `all` has every name that ScyllaDB uses.
    /// No two datacenters end up with one name.
    pub fn new(own: (&str, &str), peers: &BTreeMap<&str, &str>, all: &[&str]) -> Self {
        let mut names = BTreeMap::from([(own.0.to_owned(), own.1.to_owned())]);
        for &name in all.iter().filter(|name| **name != own.0) {
            let is_free = |wanted: &str| !all.contains(&wanted) && names.values().all(|taken| taken != wanted);
            let ours = match peers.get(name) {
                Some(&in_spec) if is_free(in_spec) => in_spec.to_owned(),
                _ if name == own.1 => format!("{name} (remote)"),
                _ => continue,
            };
            names.insert(name.to_owned(), ours);
        }
        names.retain(|theirs, ours| theirs != ours);
        Self(names)
    }

    pub fn translate<'a>(&'a self, name: &'a str) -> &'a str {
        self.0.get(name).map_or(name, String::as_str)
    }

    /// ScyllaDB's name for one of ours.
    pub fn original<'a>(&'a self, name: &'a str) -> &'a str {
        self.0.iter().find(|(_, ours)| *ours == name).map_or(name, |(theirs, _)| theirs)
    }

    /// The keyspace with its datacenters under our names. Where it has a factor under both names, ScyllaDB's counts.
    pub fn translate_keyspace(&self, keyspace: &Keyspace) -> Keyspace {
        let Replication::PerDatacenter(factors) = &keyspace.replication else { return keyspace.clone() };
        let (renamed, kept): (Vec<_>, Vec<_>) = factors.iter().partition(|(name, _)| self.0.contains_key(*name));
        let factors =
            kept.into_iter().chain(renamed).map(|(name, factor)| (self.translate(name).into(), factor.clone()));
        Keyspace { replication: Replication::PerDatacenter(factors.collect()), ..keyspace.clone() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scylladb::keyspace::Distribution;
    use crate::scylladb::keyspace::Factor;

    #[test]
    fn two_datacenters_with_one_name_in_their_specs_stay_apart() {
        let names = DatacenterNames::new(("dc_b", "dc"), &BTreeMap::from([("dc", "dc")]), &["dc", "dc_b"]);
        assert_eq!(["dc_b", "dc"].map(|name| names.translate(name)), ["dc", "dc (remote)"]);

        let names = DatacenterNames::new(("dc", "dc"), &BTreeMap::from([("dc_b", "dc")]), &["dc", "dc_b"]);
        assert_eq!(["dc", "dc_b"].map(|name| names.translate(name)), ["dc", "dc_b"]);
    }

    #[test]
    fn a_factor_under_scylladbs_name_wins() {
        let keyspace = |factors: &[(&str, u32)]| {
            let factors = factors.iter().map(|&(name, count)| (name.to_owned(), Factor::Count(count)));
            let replication = Replication::PerDatacenter(factors.collect());
            Keyspace::counted("shop", replication, Distribution::Vnodes)
        };
        let names = DatacenterNames::new(("a_x", "dc"), &BTreeMap::new(), &["a_x", "far"]);
        let given = keyspace(&[("a_x", 2), ("dc", 3), ("far", 1)]);
        assert_eq!(names.translate_keyspace(&given), keyspace(&[("dc", 2), ("far", 1)]));
    }
}
