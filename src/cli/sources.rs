//! Loads the two sides of a plan: the desired one from files, the current one from files or the live cluster.

use std::collections::BTreeMap;
use std::path::PathBuf;

use futures::{StreamExt, stream};

use super::{Error, complain};
use crate::cluster::api::Api;
use crate::cluster::connection::Connection;
use crate::cluster::survey;
use crate::finding::FindingId;
use crate::manifest::{self, Depth, Document};
use crate::object::Id;
use crate::object::path::Path;
use crate::plan::input::{self, Namespace, Sorted, World};
use crate::plan::settings::Settings;
use crate::plan::subject::Subject;
use crate::snapshot::inventory::Kind;

#[derive(Clone, Debug, Default, clap::Args)]
pub struct Desired {
    /// The desired manifests: a file, a folder, or - for standard input; may be repeated
    #[arg(short, long, value_name = "PATH")]
    pub filename: Vec<PathBuf>,
    /// Also read the folders inside folders
    #[arg(short = 'R', long)]
    pub recursive: bool,
}

/// The clusters to plan, and the objects around them.
pub struct Loaded {
    pub subjects: Vec<Subject>,
    pub world: World,
}

impl Desired {
    pub fn depth(&self) -> Depth {
        if self.recursive { Depth::Recursive } else { Depth::Shallow }
    }

    /// Input that we cannot plan is an error, so that it never passes a gate unseen.
    pub fn load(&self, settings: &Settings) -> Result<Sorted, Error> {
        let sorted = input::sort(manifest::load(&self.filename, self.depth())?)?;
        for document in &sorted.unsupported {
            let cause = format!("{} {} cannot be planned, only ScyllaClusters can", document.kind(), document.name());
            if !settings.allowed.contains(&FindingId::UnsupportedKind) {
                return Err(manifest::Error::at(
                    document.location(),
                    format!("{cause}; to plan the rest, pass --allow unsupported-kind"),
                )
                .into());
            }
            complain("warning", &format!("{}: {cause}", document.location()));
        }
        if sorted.clusters.is_empty() {
            let paths = crate::words::list(self.filename.iter().map(|path| path.display()));
            return Err(Error::Usage(format!("there is no ScyllaCluster in {paths}")));
        }
        Ok(sorted)
    }
}

fn namespace(connection: &Connection, default: &str) -> Namespace {
    connection.namespace.clone().map_or_else(|| Namespace::Default(default.to_owned()), Namespace::Chosen)
}

/// Nothing here touches a network.
pub fn offline(
    desired: Sorted,
    current: Vec<Document>,
    connection: &Connection,
    settings: &Settings,
) -> Result<Loaded, Error> {
    let (current, namespace) = (input::sort(current)?, namespace(connection, "default"));
    let clusters = input::identify(desired.clusters, &current.clusters, &namespace)?;
    let stored = input::identify_current(current.clusters, &clusters, &namespace)?;
    let in_their_namespaces = stored.iter().map(|(id, document)| {
        let mut object = document.value.clone();
        Path::of("metadata.namespace").set(&mut object, id.namespace.as_str().into());
        object
    });
    let around = current.others.into_iter().map(|document| document.value).chain(in_their_namespaces);
    let world = World {
        current: input::index(around, &clusters, &namespace),
        input: input::index(desired.others.into_iter().map(|document| document.value), &clusters, &namespace),
        databases: BTreeMap::new(),
    };
    let subject = |(id, manifest): (Id, Document)| {
        Subject::new(id.clone(), manifest, stored.get(&id), &world.current, settings.clone())
    };
    Ok(Loaded { subjects: clusters.into_iter().map(subject).collect::<Result<_, _>>()?, world })
}

pub async fn live(desired: Sorted, api: &Api, connection: &Connection, settings: &Settings) -> Result<Loaded, Error> {
    let namespace = namespace(connection, &api.namespace);
    let clusters = input::identify(desired.clusters, &[], &namespace)?;
    let ids: Vec<_> = clusters.iter().map(|(id, _)| id.clone()).collect();
    let world = World {
        current: survey::survey(api, &ids).await?,
        input: input::index(desired.others.into_iter().map(|document| document.value), &clusters, &namespace),
        databases: BTreeMap::new(),
    };
    let subject = |(id, manifest): (Id, Document)| {
        let stored = stored(&world, &id);
        Subject::new(id, manifest, stored.as_ref(), &world.current, settings.clone())
    };
    let mut subjects: Vec<_> = clusters.into_iter().map(subject).collect::<Result<_, _>>()?;
    let changed =
        subjects.iter_mut().filter(|subject| !subject.before.exists || subject.desired != subject.before.cluster);
    stream::iter(changed)
        .for_each_concurrent(survey::CONCURRENCY, async |subject| subject.heed(survey::dry_run(api, subject).await))
        .await;
    Ok(Loaded { subjects, world })
}

/// The live clusters in a namespace, or in all if it is empty, with no change to their manifests.
pub async fn live_as_they_are(
    api: &Api,
    namespace: &str,
    name: Option<&str>,
    settings: &Settings,
) -> Result<Loaded, Error> {
    let ids = match name {
        Some(name) => vec![Id::new(namespace, name)],
        None => survey::cluster_ids(api, namespace).await?,
    };
    let world = World { current: survey::survey(api, &ids).await?, ..World::default() };
    let subject = |id: Id| {
        let stored = stored(&world, &id).ok_or_else(|| Error::Usage(format!("there is no ScyllaCluster {id}")))?;
        Ok::<_, Error>(Subject::as_it_is(id, &stored, &world.current, settings.clone())?)
    };
    Ok(Loaded { subjects: ids.into_iter().map(subject).collect::<Result<_, _>>()?, world })
}

/// The same for the clusters in a file.
pub fn offline_as_they_are(
    current: Vec<Document>,
    connection: &Connection,
    settings: &Settings,
) -> Result<Loaded, Error> {
    let desired = Sorted { clusters: input::sort(current.clone())?.clusters, ..Sorted::default() };
    let Loaded { subjects, world } = offline(desired, current, connection, settings)?;
    let unchanged =
        |subject: Subject| Subject::as_it_is(subject.id().clone(), &subject.manifest, &world.current, subject.settings);
    Ok(Loaded { subjects: subjects.into_iter().map(unchanged).collect::<Result<_, _>>()?, world })
}

/// The live ScyllaCluster as a document.
pub fn stored(world: &World, id: &Id) -> Option<Document> {
    let object = world.current.get(Kind::ScyllaCluster, &id.namespace, &id.name)?;
    Some(Document::new(object.clone(), &format!("the live ScyllaCluster {id}")))
}
