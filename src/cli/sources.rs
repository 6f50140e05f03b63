//! Pairs the desired clusters with the current ones, from files or from the live cluster.

use std::collections::{BTreeMap, BTreeSet};

use futures::{StreamExt, stream};

use super::Error;
use super::configuration::{Configuration, Datacenters};
use super::current::{Current, Provenance};
use crate::assumption::{Assumption, AssumptionId};
use crate::cluster::api::Api;
use crate::cluster::connection::Connection;
use crate::cluster::{extras, operator_config, probe, survey};
use crate::json::Lenient;
use crate::manifest::Document;
use crate::object::path::Path;
use crate::object::{Id, write};
use crate::plan::answers;
use crate::plan::gathered;
use crate::plan::input::{self, Namespace, Sorted, World};
use crate::plan::operator_config::ConfigSubject;
use crate::plan::subject::Subject;
use crate::snapshot;
use crate::snapshot::inventory::Kind;

/// The clusters to plan, and the objects around them.
#[derive(Default)]
pub struct Loaded {
    pub subjects: Vec<Subject>,
    /// The current clusters that the input lacks, if those are pruned.
    pub removed: Vec<Subject>,
    pub operator_configs: Vec<ConfigSubject>,
    pub world: World,
}

/// What becomes of a current cluster that the input lacks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Absent {
    Kept,
    Pruned,
}

fn namespace(connection: &Connection, default: &str) -> Namespace {
    connection.namespace.clone().map_or_else(|| Namespace::Default(default.to_owned()), Namespace::Chosen)
}

/// Nothing here touches a network.
pub fn offline(
    desired: Sorted,
    Current { documents, nodetool, provenance }: Current,
    absent: Absent,
    connection: &Connection,
    configuration: &Configuration,
) -> Result<Loaded, Error> {
    let (current, namespace) = (input::sort(documents)?, namespace(connection, "default"));
    let clusters = input::identify(desired.clusters, &current.clusters, &namespace)?;
    let stored = input::identify_current(current.clusters, &clusters, &namespace)?;
    let scope = input::namespaces(&clusters, &desired.others, &namespace);
    let has_past = matches!(provenance, Provenance::Revision { .. });
    // An export holds clusters that are none of this input's business. An old manifest does not, whatever it began as.
    let is_pruned = |id: &Id, document: &Document| {
        let is_export = !has_past && write::came_from_a_cluster(&document.value);
        absent == Absent::Pruned && (!is_export || scope.is_empty() || scope.contains(&id.namespace))
    };
    let around = [current.others, current.operator_configs].concat();
    let world =
        World { has_past, ..world_of_files(around, &stored, desired.others, &clusters, &namespace, configuration) };
    let mut loaded = pair(clusters, &stored, is_pruned, world, configuration)?;
    loaded.operator_configs = operator_configs(desired.operator_configs, &loaded.world, configuration)?;
    for subject in &mut loaded.subjects {
        provenance.note(subject, &stored);
    }
    gathered::heed(&mut loaded.subjects, &mut loaded.world, &nodetool);
    Ok(loaded)
}

/// The clusters in files, with no change to their manifests.
pub fn offline_as_they_are(
    Current { documents, nodetool, .. }: Current,
    connection: &Connection,
    configuration: &Configuration,
) -> Result<Loaded, Error> {
    let (current, namespace) = (input::sort(documents)?, namespace(connection, "default"));
    let stored = input::identify_current(current.clusters, &[], &namespace)?;
    let is_chosen = |id: &Id| connection.namespace.as_ref().is_none_or(|chosen| *chosen == id.namespace);
    let clusters: Vec<_> = stored.clone().into_iter().filter(|(id, _)| is_chosen(id)).collect();
    let world = world_of_files(current.others, &stored, Vec::new(), &clusters, &namespace, configuration);
    let mut loaded = as_they_are(clusters, world, configuration)?;
    gathered::heed(&mut loaded.subjects, &mut loaded.world, &nodetool);
    Ok(loaded)
}

pub async fn live(
    desired: Sorted,
    absent: Absent,
    api: &Api,
    connection: &Connection,
    configuration: &Configuration,
) -> Result<Loaded, Error> {
    let namespace = namespace(connection, &api.namespace);
    let clusters = input::identify(desired.clusters, &[], &namespace)?;
    let mut ids: BTreeSet<_> = clusters.iter().map(|(id, _)| id.clone()).collect();
    if absent == Absent::Pruned {
        let mut scope = input::namespaces(&clusters, &desired.others, &namespace);
        scope.extend(scope.is_empty().then(|| api.namespace.clone()));
        for namespace in scope {
            ids.extend(survey::cluster_ids(api, &namespace).await?);
        }
    }
    let world = World {
        input: input::index(desired.others.into_iter().map(|document| document.value), &clusters, &namespace),
        ..live_world(api, &ids, configuration).await?
    };
    let current = ids.into_iter().filter_map(|id| Some((id.clone(), stored(&world, &id)?))).collect();
    let mut loaded = pair(clusters, &current, |_, _| absent == Absent::Pruned, world, configuration)?;
    if !desired.operator_configs.is_empty() {
        operator_config::read_into(&mut loaded.world.current, api).await?;
        loaded.operator_configs = operator_configs(desired.operator_configs, &loaded.world, configuration)?;
        for config in &mut loaded.operator_configs {
            config.heed(operator_config::dry_run(api, config).await);
        }
    }
    let changed = loaded
        .subjects
        .iter_mut()
        .filter(|subject| !subject.before.exists || subject.desired != subject.before.cluster);
    stream::iter(changed)
        .for_each_concurrent(survey::CONCURRENCY, async |subject| subject.heed(survey::dry_run(api, subject).await))
        .await;
    extras::survey(api, &mut loaded.subjects, &mut loaded.world).await?;
    Ok(with_scylladbs_word(loaded, api, configuration).await)
}

/// The live clusters in a namespace, or in all if it is empty, with no change to their manifests.
pub async fn live_as_they_are(
    api: &Api,
    namespace: &str,
    name: Option<&str>,
    configuration: &Configuration,
) -> Result<Loaded, Error> {
    let ids = match name {
        Some(name) => BTreeSet::from([Id::new(namespace, name)]),
        None => survey::cluster_ids(api, namespace).await?.into_iter().collect(),
    };
    let world = live_world(api, &ids, configuration).await?;
    let with_document = |id: Id| match stored(&world, &id) {
        Some(document) => Ok((id, document)),
        None => Err(Error::Usage(format!("there is no ScyllaCluster {id}"))),
    };
    let clusters = ids.into_iter().map(with_document).collect::<Result<_, _>>()?;
    let mut loaded = as_they_are(clusters, world, configuration)?;
    extras::survey(api, &mut loaded.subjects, &mut loaded.world).await?;
    Ok(with_scylladbs_word(loaded, api, configuration).await)
}

async fn with_scylladbs_word(mut loaded: Loaded, api: &Api, configuration: &Configuration) -> Loaded {
    if configuration.probes() {
        probe::survey_all(api, &mut loaded.subjects, &mut loaded.world).await;
    } else {
        loaded.subjects.iter_mut().for_each(|subject| answers::go_without(subject, &"--no-probe"));
    }
    loaded
}

/// The live ScyllaCluster as a document.
pub fn stored(world: &World, id: &Id) -> Option<Document> {
    let object = world.current.get(Kind::ScyllaCluster, &id.namespace, &id.name)?;
    Some(Document::new(object.clone(), &format!("the live ScyllaCluster {id}")))
}

/// These clusters, and those that the policy puts in one database with them.
async fn live_world(api: &Api, ids: &BTreeSet<Id>, configuration: &Configuration) -> Result<World, Error> {
    let databases = configuration.databases();
    let ours: BTreeSet<_> = ids.iter().filter_map(|id| databases.get(id)).collect();
    let peers = databases.iter().filter(|(id, database)| ours.contains(database) && !ids.contains(id));
    let wanted: Vec<_> = ids.iter().chain(peers.map(|(id, _)| id)).cloned().collect();
    Ok(World { current: survey::survey(api, &wanted).await?, databases, ..World::default() })
}

fn world_of_files(
    around_current: Vec<Document>,
    stored: &BTreeMap<Id, Document>,
    around_desired: Vec<Document>,
    clusters: &[(Id, Document)],
    namespace: &Namespace,
    configuration: &Configuration,
) -> World {
    let in_their_namespaces = stored.iter().map(|(id, document)| {
        let mut object = document.value.clone();
        Path::of("metadata.namespace").set(&mut object, id.namespace.as_str().into());
        object
    });
    let current = around_current.into_iter().map(|document| document.value).chain(in_their_namespaces);
    World {
        current: input::index(current, clusters, namespace),
        input: input::index(around_desired.into_iter().map(|document| document.value), clusters, namespace),
        databases: configuration.databases(),
        ..World::default()
    }
}

fn pair(
    clusters: Vec<(Id, Document)>,
    stored: &BTreeMap<Id, Document>,
    is_pruned: impl Fn(&Id, &Document) -> bool,
    world: World,
    configuration: &Configuration,
) -> Result<Loaded, Error> {
    let desired: BTreeSet<_> = clusters.iter().map(|(id, _)| id).collect();
    let gone = stored.iter().filter(|(id, document)| !desired.contains(id) && is_pruned(id, document));
    let gone: Vec<_> = gone.map(|(id, document)| (id.clone(), document.clone())).collect();
    configuration.check_factors(&datacenters(&World::default(), clusters.iter().chain(&gone)))?;
    let at_hand = datacenters(&world, &clusters);
    let settings: Vec<_> =
        clusters.iter().map(|(id, _)| configuration.settings(id, &at_hand)).collect::<Result<_, _>>()?;
    let subjects = crate::parallel::map(clusters.into_iter().zip(settings), |((id, manifest), settings)| {
        let current = stored.get(&id);
        Subject::new(id, manifest, current, &world.current, settings).map(|subject| noting_release(subject, &world))
    });
    let subjects = subjects
        .into_iter()
        .map(|subject| Ok(configuration.noted_in(subject?, &at_hand)))
        .collect::<Result<_, Error>>()?;
    Ok(Loaded { subjects, removed: unchanged(gone, &world, &at_hand, configuration)?, world, ..Loaded::default() })
}

fn operator_configs(
    manifests: Vec<Document>,
    world: &World,
    configuration: &Configuration,
) -> Result<Vec<ConfigSubject>, Error> {
    let subject = |manifest: Document| {
        let settings = configuration.settings(&Id::new("", manifest.name()), &Datacenters::new())?;
        Ok(ConfigSubject::new(manifest, &world.current, settings)?)
    };
    manifests.into_iter().map(subject).collect()
}

fn as_they_are(clusters: Vec<(Id, Document)>, world: World, configuration: &Configuration) -> Result<Loaded, Error> {
    configuration.check_factors(&datacenters(&World::default(), &clusters))?;
    let subjects = unchanged(clusters, &world, &datacenters(&world, []), configuration)?;
    Ok(Loaded { subjects, world, ..Loaded::default() })
}

fn unchanged(
    clusters: Vec<(Id, Document)>,
    world: &World,
    at_hand: &Datacenters,
    configuration: &Configuration,
) -> Result<Vec<Subject>, Error> {
    let subject = |(id, document): (Id, Document)| {
        let settings = configuration.settings(&id, at_hand)?;
        let subject = Subject::as_it_is(id, &document, &world.current, settings)?;
        Ok(configuration.noted_in(noting_release(subject, world), at_hand))
    };
    clusters.into_iter().map(subject).collect()
}

fn datacenters<'a>(world: &World, clusters: impl IntoIterator<Item = &'a (Id, Document)>) -> Datacenters {
    let name = |cluster: &serde_json::Value| cluster["spec"]["datacenter"]["name"].text().to_owned();
    let current = world.current.everywhere(Kind::ScyllaCluster).map(|cluster| (Id::of(cluster), name(cluster)));
    let desired = clusters.into_iter().map(|(id, document)| (id.clone(), name(&document.value)));
    current.chain(desired).filter(|(_, name)| !name.is_empty()).collect()
}

/// A version in the policy file is easily forgotten when the operator is upgraded.
fn noting_release(mut subject: Subject, world: &World) -> Subject {
    if let Some(told) = subject.settings.operator_version
        && let Some(Ok(seen)) = snapshot::detect_release(subject.id(), &world.current)
        && seen.minor_name() != told.minor_name()
    {
        subject.assumptions.push(Assumption::new(
            AssumptionId::OperatorVersionAsSet,
            format!("Operator {told}, as set, although the objects show {seen}."),
        ));
    }
    subject
}
