//! Members in files. Clusters of one namespace and name that have different datacenters are one database.

use std::collections::{BTreeMap, BTreeSet};

use super::{belongings, datacenter_of, introduce, standing_by};
use crate::client::connection::Connection;
use crate::k8s::kind::KIND;
use crate::k8s::meta::Id;
use crate::load::configuration::Configuration;
use crate::load::current::{Current, Provenance};
use crate::load::sorting::Sorted;
use crate::load::sources::{self, Absent, Loaded};
use crate::load::{LoadError, pairing};
use crate::manifest::Document;
use crate::observe::gossip_view::HostIds;

/// The manifests of one member. More than one on a side is an error, which loading it reports.
#[derive(Default)]
struct MemberFiles {
    desired: Vec<Document>,
    current: Vec<Document>,
}

impl MemberFiles {
    fn datacenter(&self) -> &str {
        self.current.iter().chain(&self.desired).next().map_or("", datacenter_of)
    }
}

pub fn load(
    desired: Sorted,
    current: Current,
    absent: Absent,
    connection: &Connection,
    configuration: &Configuration,
) -> Result<Vec<Loaded>, LoadError> {
    let scope = pairing::namespaces_named(&desired, &sources::namespace(connection, "default"));
    let (databases, mut desired, current) = set_apart(desired, current, connection, configuration);
    let mut members = Vec::new();
    let mut configs = std::mem::take(&mut desired.operator_configs);
    for database in &databases {
        let mut loaded = Vec::new();
        for (member, others, configuration) in each(database, configuration) {
            let theirs: Vec<_> = others.iter().flat_map(|other| &other.desired).collect();
            let own = Sorted {
                clusters: member.desired.clone(),
                others: belongings::of(member.desired.first(), &theirs, &desired.others),
                operator_configs: take_own_configs(&mut configs, member, &theirs),
                unsupported: Vec::new(),
            };
            let current = || current_of(member, &others, &current);
            let changed = sources::offline(own, current(), absent, &scope, connection, &configuration)?;
            loaded.push(match changed.inputs.is_empty() && changed.removed.is_empty() {
                true => standing_by(sources::offline_as_they_are(current(), connection, &configuration)?),
                false => changed,
            });
        }
        members.extend(introduce(loaded, &[]));
    }
    let rest = Sorted { operator_configs: configs, ..desired };
    let rest = sources::offline(rest, current, absent, &scope, connection, configuration)?;
    Ok(std::iter::once(rest).chain(members).collect())
}

/// The clusters in files, with no change to their manifests.
pub fn load_as_they_are(
    current: Current,
    connection: &Connection,
    configuration: &Configuration,
) -> Result<Vec<Loaded>, LoadError> {
    let (databases, _, current) = set_apart(Sorted::default(), current, connection, configuration);
    let mut members = Vec::new();
    for database in &databases {
        let loaded = each(database, configuration).map(|(member, others, configuration)| {
            sources::offline_as_they_are(current_of(member, &others, &current), connection, &configuration)
        });
        members.extend(introduce(loaded.collect::<Result<_, _>>()?, &[]));
    }
    let rest = sources::offline_as_they_are(current, connection, configuration)?;
    Ok(std::iter::once(rest).chain(members).collect())
}

/// Each member, with the others and with its own settings.
fn each<'a>(
    database: &'a [MemberFiles],
    configuration: &'a Configuration,
) -> impl Iterator<Item = (&'a MemberFiles, Vec<&'a MemberFiles>, Configuration)> {
    let all: HostIds = database.iter().map(|member| (member.datacenter().to_owned(), BTreeSet::new())).collect();
    database.iter().map(move |member| {
        let others = database.iter().filter(|other| !std::ptr::eq(*other, member)).collect();
        (member, others, configuration.of_member(member.datacenter(), &all))
    })
}

fn current_of(member: &MemberFiles, others: &[&MemberFiles], rest: &Current) -> Current {
    let theirs: Vec<_> = others.iter().flat_map(|other| &other.current).collect();
    let mut documents = belongings::of(member.current.first(), &theirs, &rest.documents);
    documents.retain(|document| document.kind() != KIND);
    documents.extend(member.current.iter().cloned());
    Current { documents, nodetool: rest.nodetool.clone(), provenance: rest.provenance.clone() }
}

/// Each Kubernetes cluster has a ScyllaOperatorConfig of the same name. One that is as near to several is planned once.
fn take_own_configs(configs: &mut Vec<Document>, member: &MemberFiles, theirs: &[&Document]) -> Vec<Document> {
    let is_own = |config: &mut Document| {
        let config = std::slice::from_ref(config);
        !member.desired.is_empty() && !belongings::of(member.desired.first(), theirs, config).is_empty()
    };
    configs.extract_if(.., is_own).collect()
}

/// What makes clusters one database.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Bond {
    Name(Id),
    Policy(String),
}

/// The members of each database, and what is left of the two sides.
fn set_apart(
    mut desired: Sorted,
    mut current: Current,
    connection: &Connection,
    configuration: &Configuration,
) -> (Vec<Vec<MemberFiles>>, Sorted, Current) {
    let stored = || current.documents.iter().filter(|document| document.kind() == KIND);
    let had_clusters = stored().next().is_some();
    let id_of = pairing::likely_ids(
        &Vec::from_iter(desired.clusters.iter().chain(stored())),
        &sources::namespace(connection, "default"),
    );
    let bond = |cluster: &Document| {
        let id = id_of(cluster);
        let database = configuration.spread_databases(&id).next().map(|(name, _)| name.to_owned());
        database.map_or(Bond::Name(id), Bond::Policy)
    };

    // A cluster that has one datacenter on one side and another on the other is being renamed, and is no two members.
    let mut sides = BTreeMap::<_, [BTreeSet<_>; 2]>::new();
    for (side, cluster) in desired.clusters.iter().map(|new| (0, new)).chain(stored().map(|old| (1, old))) {
        sides.entry(bond(cluster)).or_default()[side].insert((id_of(cluster), datacenter_of(cluster).to_owned()));
    }
    sides.retain(|_, [new, old]| {
        new.len() > 1 || old.len() > 1 || new.iter().zip(&*old).any(|((new, _), (old, _))| new != old)
    });
    if sides.is_empty() {
        return (Vec::new(), desired, current);
    }

    let mut databases = BTreeMap::<_, (Vec<_>, Vec<_>)>::new();
    for cluster in desired.clusters.extract_if(.., |new| sides.contains_key(&bond(new))) {
        databases.entry(bond(&cluster)).or_default().0.push(cluster);
    }
    for cluster in current.documents.extract_if(.., |old| old.kind() == KIND && sides.contains_key(&bond(old))) {
        databases.entry(bond(&cluster)).or_default().1.push(cluster);
    }
    if had_clusters && matches!(current.provenance, Provenance::Files) {
        current.provenance = Provenance::PlainlyEmpty;
    }
    (databases.into_values().map(|(new, old)| pair(new, old, &id_of)).collect(), desired, current)
}

/// By datacenter. A manifest that is left over renames the datacenter that is left over, or the one from the same file.
fn pair(desired: Vec<Document>, current: Vec<Document>, id_of: &impl Fn(&Document) -> Id) -> Vec<MemberFiles> {
    let mut members = Vec::<MemberFiles>::new();
    for (is_desired, cluster) in
        desired.into_iter().map(|new| (true, new)).chain(current.into_iter().map(|old| (false, old)))
    {
        let is_it =
            |other: &Document| id_of(other) == id_of(&cluster) && datacenter_of(other) == datacenter_of(&cluster);
        let index = members.iter().position(|member| member.desired.iter().chain(&member.current).any(is_it));
        let index = index.unwrap_or_else(|| {
            members.push(MemberFiles::default());
            members.len() - 1
        });
        let MemberFiles { desired, current } = &mut members[index];
        let side = if is_desired { desired } else { current };
        side.push(cluster);
    }

    let mut dropped: Vec<_> = members.extract_if(.., |member| member.desired.is_empty()).collect();
    let new_ids: Vec<_> =
        members.iter().filter(|member| member.current.is_empty()).map(|member| id_of(&member.desired[0])).collect();
    for member in members.iter_mut().filter(|member| member.current.is_empty()) {
        let new = &member.desired[0];
        let namesakes = || dropped.iter().enumerate().filter(|(_, old)| id_of(&old.current[0]) == id_of(new));
        let is_the_only_pair = namesakes().count() == 1 && new_ids.iter().filter(|id| **id == id_of(new)).count() == 1;
        let was_here = |old: &Document| old.location().file.ends_with(&format!(":{}", new.location().file));
        if let Some((index, _)) = namesakes().find(|(_, old)| is_the_only_pair || was_here(&old.current[0])) {
            member.current = dropped.remove(index).current;
        }
    }
    members.extend(dropped);
    members
}
