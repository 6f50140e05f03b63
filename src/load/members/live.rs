//! Members behind contexts of their own.

use std::collections::BTreeSet;

use futures::future::join_all;

use super::locate::{self, Sighting};
use super::{belongings, datacenter_of, introduce, standing_by};
use crate::client::api::Api;
use crate::client::contexts::Contexts;
use crate::input::membership::UnreadMember;
use crate::k8s::meta::Id;
use crate::load::configuration::Configuration;
use crate::load::sorting::Sorted;
use crate::load::sources::{self, Absent, Loaded};
use crate::load::{LoadError, pairing, survey};
use crate::manifest::{Document, ManifestError};
use crate::observe::gossip_view::HostIds;
use crate::util::words;

/// One database, as far as its contexts answer.
struct SightedDatabase {
    sightings: Vec<Sighting>,
    unreached: Vec<UnreadMember>,
    ids: BTreeSet<Id>,
}

pub async fn load(
    mut desired: Sorted,
    absent: Absent,
    contexts: &Contexts<'_>,
    configuration: &Configuration,
) -> Result<Vec<Loaded>, LoadError> {
    let namespace = sources::namespace(contexts.connection, &contexts.own.namespace);
    let scope = pairing::namespaces_named(&desired, &namespace);
    let id_of = |cluster: &Document| Id::new(cluster.namespace().unwrap_or(namespace.name()), cluster.name());
    let databases = sight_all(desired.clusters.iter().map(id_of).collect(), contexts, configuration).await?;
    let mut pruned = BTreeSet::new();
    if absent == Absent::Pruned {
        pruned.extend(desired.clusters.iter().map(|cluster| id_of(cluster).namespace).chain(scope.iter().cloned()));
    }
    let mut members = Vec::new();
    let mut member_ids = BTreeSet::new();
    for database in databases {
        let manifests = desired.clusters.extract_if(.., |cluster| database.ids.contains(&id_of(cluster)));
        let manifests = manifests.map(|manifest| (id_of(&manifest), manifest)).collect();
        member_ids.extend(database.ids.clone());
        members.extend(database.load(manifests, &desired, &pruned, contexts, configuration).await?);
    }
    if !members.is_empty() && desired.has_nothing_to_plan() && absent == Absent::Kept {
        return Ok(members);
    }
    let mut rest = sources::live(desired, absent, &scope, &contexts.own, contexts.connection, configuration).await?;
    rest.removed.retain(|input| !member_ids.contains(input.id()));
    Ok(std::iter::once(rest).chain(members).collect())
}

/// The clusters of our own context in a namespace, or in all if it is empty, with the other members of their databases.
pub async fn load_as_they_are(
    namespace: &str,
    name: Option<&str>,
    contexts: &Contexts<'_>,
    configuration: &Configuration,
) -> Result<Vec<Loaded>, LoadError> {
    let ids = match name {
        Some(name) => vec![Id::new(namespace, name)],
        None => survey::cluster_ids(&contexts.own, namespace).await?,
    };
    let api = if namespace.is_empty() { contexts.own.for_one_reading_of_the_fleet() } else { contexts.own.clone() };
    load_through(&api, ids, contexts, configuration).await
}

/// The same for these clusters of our own context.
pub async fn load_these(
    ids: Vec<Id>,
    contexts: &Contexts<'_>,
    configuration: &Configuration,
) -> Result<Vec<Loaded>, LoadError> {
    load_through(&contexts.own, ids, contexts, configuration).await
}

async fn load_through(
    api: &Api,
    mut ids: Vec<Id>,
    contexts: &Contexts<'_>,
    configuration: &Configuration,
) -> Result<Vec<Loaded>, LoadError> {
    let mut members = Vec::new();
    for database in sight_all(ids.clone(), contexts, configuration).await? {
        ids.retain(|id| !database.ids.contains(id));
        let loaded = database.load(Vec::new(), &Sorted::default(), &BTreeSet::new(), contexts, configuration).await?;
        members.extend(loaded.into_iter().map(|loaded| Loaded {
            inputs: loaded.bystanders,
            bystanders: Vec::new(),
            ..loaded
        }));
    }
    if ids.is_empty() && !members.is_empty() {
        return Ok(members);
    }
    let rest = sources::live_as_they_are(api, ids.into_iter().collect(), configuration).await?;
    Ok(std::iter::once(rest).chain(members).collect())
}

/// The databases of those clusters that have members in other contexts.
async fn sight_all(
    ids: Vec<Id>,
    contexts: &Contexts<'_>,
    configuration: &Configuration,
) -> Result<Vec<SightedDatabase>, LoadError> {
    let mut databases = Vec::<SightedDatabase>::new();
    for id in &ids {
        if databases.iter().any(|database| database.ids.contains(id)) {
            continue;
        }
        let addresses = locate::addresses(id, contexts, configuration)?;
        let ids = addresses.iter().map(|address| address.id.clone()).collect();
        let (mut sightings, unreached) = locate::look_at(addresses, contexts).await?;
        // Of several clusters, only some need be in the context of a `--peer-context`.
        sightings
            .retain(|seen| seen.datacenter().is_some() || contexts.peers().all(|peer| peer != seen.address.context));
        if sightings.len() + unreached.len() > 1 {
            databases.push(SightedDatabase { sightings, unreached, ids });
        }
    }
    let is_of_use = |peer: &&str| {
        databases.iter().any(|database| {
            database.sightings.iter().any(|seen| seen.address.context == *peer)
                || database.unreached.iter().any(|member| member.context == *peer)
        })
    };
    match contexts.peers().find(|peer| !is_of_use(peer)) {
        Some(peer) if !ids.is_empty() => {
            let ids = words::list(ids.iter().collect::<BTreeSet<_>>());
            Err(LoadError::Usage(format!("--peer-context {peer} has no ScyllaCluster {ids}")))
        }
        _ => Ok(databases),
    }
}

impl SightedDatabase {
    /// `around` has the other objects of the input. `pruned` are the namespaces in which it is all that our own context keeps.
    async fn load(
        mut self,
        manifests: Vec<(Id, Document)>,
        around: &Sorted,
        pruned: &BTreeSet<String>,
        contexts: &Contexts<'_>,
        configuration: &Configuration,
    ) -> Result<Vec<Loaded>, LoadError> {
        let own = &contexts.own.context;
        let members = self.assign(manifests, own)?;
        let is_elsewhere =
            |(seen, manifest): &(Sighting, Option<Document>)| manifest.is_some() && seen.address.context != *own;
        if let Some(config) = around.operator_configs.first().filter(|_| members.iter().any(is_elsewhere)) {
            let cause = "a ScyllaOperatorConfig does not say which context it is for; give it in a run of its own";
            return Err(ManifestError::at(config.location(), cause).into());
        }
        let datacenter = |(seen, manifest): &(Sighting, Option<Document>)| {
            seen.datacenter().or(manifest.as_ref().map(datacenter_of)).unwrap_or_default().to_owned()
        };
        let host_ids = |seen: &Sighting| seen.found.as_ref().map(|found| found.host_ids.clone()).unwrap_or_default();
        let all: HostIds = members.iter().map(|member| (datacenter(member), host_ids(&member.0))).collect();

        let load = async |member: &(Sighting, Option<Document>)| {
            let (Sighting { api, address, .. }, manifest) = member;
            let configuration = configuration.of_member(&datacenter(member), &all);
            let Some(manifest) = manifest else {
                if address.context == *own && pruned.contains(&address.id.namespace) {
                    let scope = [address.id.namespace.clone()].into();
                    let nothing = Sorted::default();
                    let mut loaded =
                        sources::live(nothing, Absent::Pruned, &scope, api, contexts.connection, &configuration)
                            .await?;
                    loaded.removed.retain(|input| *input.id() == address.id);
                    return Ok(loaded);
                }
                return sources::live_as_they_are(api, [address.id.clone()].into(), &configuration)
                    .await
                    .map(standing_by);
            };
            let theirs = members.iter().filter(|other| !std::ptr::eq(*other, member));
            let theirs: Vec<_> = theirs.filter_map(|(_, manifest)| manifest.as_ref()).collect();
            let others = belongings::of(Some(manifest), &theirs, &around.others);
            let desired = Sorted { clusters: vec![manifest.clone()], others, ..Sorted::default() };
            sources::live(desired, Absent::Kept, &BTreeSet::new(), api, contexts.connection, &configuration).await
        };
        let mut loaded = Vec::new();
        for ((seen, manifest), answer) in members.iter().zip(join_all(members.iter().map(load)).await) {
            match answer {
                Err(LoadError::Client(error)) if manifest.is_none() && seen.address.context != *own => {
                    self.unreached.push(locate::unread(&seen.address, &error))
                }
                answer => loaded.push(answer?),
            }
        }
        Ok(introduce(loaded, &self.unreached))
    }

    /// The members with their manifests, in the order of those, and then the members that have none.
    fn assign(
        &mut self,
        manifests: Vec<(Id, Document)>,
        own: &str,
    ) -> Result<Vec<(Sighting, Option<Document>)>, LoadError> {
        let mut places = Vec::new();
        for (id, manifest) in &manifests {
            let place = self.place_of(id, manifest, own)?;
            if let Some((_, first)) = places.iter().position(|taken| *taken == place).map(|first| &manifests[first]) {
                let cause = match datacenter_of(first) == datacenter_of(manifest) {
                    true => format!("the ScyllaCluster {id} is also at {}", first.location()),
                    false => format!(
                        "this and {} would both go to the context {}. A new datacenter goes to --context, so choose \
                         the one that it is for",
                        first.location(),
                        self.sightings[place].address.context
                    ),
                };
                return Err(ManifestError::at(manifest.location(), cause).into());
            }
            places.push(place);
        }
        let mut sightings: Vec<_> = std::mem::take(&mut self.sightings).into_iter().map(Some).collect();
        let changed = places.into_iter().zip(manifests);
        let mut members: Vec<_> =
            changed.filter_map(|(place, (_, manifest))| Some((sightings[place].take()?, Some(manifest)))).collect();
        // A database is founded, and grown, one datacenter after another, while its policy file lists them all.
        let creates = members.iter().any(|(seen, _)| seen.found.is_none());
        for seen in sightings.into_iter().flatten() {
            match seen.found {
                Some(_) => members.push((seen, None)),
                None if creates && seen.address.context != own => {}
                None => {
                    let address = seen.address;
                    return Err(LoadError::Usage(format!(
                        "there is no ScyllaCluster {} in the context {}",
                        address.id, address.context
                    )));
                }
            }
        }
        Ok(members)
    }

    /// A manifest belongs to the member that has its datacenter, and a new datacenter to our own context.
    fn place_of(&self, id: &Id, manifest: &Document, own: &str) -> Result<usize, ManifestError> {
        let datacenter = datacenter_of(manifest);
        let namesakes = || self.sightings.iter().enumerate().filter(|(_, seen)| seen.address.id == *id);
        if let Some((place, _)) = namesakes().find(|(_, seen)| seen.datacenter() == Some(datacenter)) {
            return Ok(place);
        }
        let refuse = |why: String| {
            ManifestError::at(
                manifest.locate("/spec/datacenter/name"),
                format!("no context has datacenter {datacenter} of {id}, {why}"),
            )
        };
        if !self.unreached.is_empty() {
            return Err(refuse(format!("of those that answer: could not read {}", words::list(&self.unreached))));
        }
        let only = namesakes().next().filter(|_| namesakes().count() == 1);
        let (place, seen) = (namesakes().find(|(_, seen)| seen.address.context == own).or(only))
            .ok_or_else(|| refuse(format!("and the policy file has no such member in the context {own}")))?;
        match (&seen.found, &seen.address.datacenter) {
            (None, Some(other)) => Err(refuse(format!("and the context {} is for {other}", seen.address.context))),
            _ => Ok(place),
        }
    }
}
