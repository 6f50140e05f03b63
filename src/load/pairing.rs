//! Pairs the clusters of the two sides, and indexes the objects around them.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use super::members::datacenter_of;
use super::sorting::Sorted;
use crate::k8s::inventory::Inventory;
use crate::k8s::kind::Kind;
use crate::k8s::meta::Id;
use crate::manifest::{Document, ManifestError};

/// Where objects without a namespace go.
#[derive(Clone, Debug)]
pub enum Namespace {
    /// From `--namespace`, which a manifest may not contradict.
    Chosen(String),
    /// The context's, or `default`.
    Default(String),
}

impl Namespace {
    pub fn name(&self) -> &str {
        let (Self::Chosen(name) | Self::Default(name)) = self;
        name
    }
}

/// Gives each desired cluster its id. One without a namespace takes that of the only current cluster of its name.
pub fn identify(
    desired: Vec<Document>,
    current: &[Document],
    namespace: &Namespace,
) -> Result<Vec<(Id, Document)>, ManifestError> {
    let namesakes = namespaces_by_name(current);
    let mut seen = BTreeMap::new();
    let mut identify = |document: Document| {
        let id = match (document.namespace(), namespace) {
            (Some(own), Namespace::Chosen(chosen)) if own != chosen => {
                let cause = format!("this ScyllaCluster is in the namespace {own:?}, but --namespace says {chosen:?}");
                return Err(ManifestError::at(document.locate("/metadata/namespace"), cause));
            }
            (None, Namespace::Default(_)) => {
                Id::new(sole(&namesakes, &document)?.unwrap_or(namespace.name()), document.name())
            }
            (own, _) => Id::new(own.unwrap_or(namespace.name()), document.name()),
        };
        match seen.insert(id.clone(), (document.location(), datacenter_of(&document).to_owned())) {
            Some((first, datacenter)) => {
                let hint = match datacenter == datacenter_of(&document) {
                    true => "",
                    false => "; if they are datacenters of one database, name the other's context with --peer-context",
                };
                Err(ManifestError::at(document.location(), format!("the ScyllaCluster {id} is also at {first}{hint}")))
            }
            None => Ok((id, document)),
        }
    };
    desired.into_iter().map(&mut identify).collect()
}

/// Gives each current cluster its id. One without a namespace takes that of the only desired cluster of its name.
pub fn identify_current(
    current: Vec<Document>,
    desired: &[(Id, Document)],
    namespace: &Namespace,
) -> Result<BTreeMap<Id, Document>, ManifestError> {
    let mut namesakes = BTreeMap::<_, BTreeSet<_>>::new();
    for (id, _) in desired {
        namesakes.entry(id.name.as_str()).or_default().insert(id.namespace.as_str());
    }
    let mut identified = BTreeMap::new();
    for document in current {
        let own = match document.namespace() {
            Some(own) => own,
            None => sole(&namesakes, &document)?.unwrap_or(namespace.name()),
        };
        let id = Id::new(own, document.name());
        let location = document.location();
        if let Some(first) = identified.insert(id.clone(), document) {
            return Err(ManifestError::at(location, format!("the ScyllaCluster {id} is also at {}", first.location())));
        }
    }
    Ok(identified)
}

/// The id that each of these clusters, of either side, will be given, unless that is refused as ambiguous.
pub fn likely_ids(clusters: &[&Document], namespace: &Namespace) -> impl Fn(&Document) -> Id + use<> {
    let mut namespaces = BTreeMap::new();
    for cluster in clusters.iter().filter(|_| matches!(namespace, Namespace::Default(_))) {
        namespaces.extend(cluster.namespace().map(|own| (cluster.name().to_owned(), own.to_owned())));
    }
    let default = namespace.name().to_owned();
    move |cluster| {
        let namesakes = namespaces.get(cluster.name()).unwrap_or(&default);
        Id::new(cluster.namespace().unwrap_or(namesakes), cluster.name())
    }
}

type Namesakes<'a> = BTreeMap<&'a str, BTreeSet<&'a str>>;

fn namespaces_by_name(documents: &[Document]) -> Namesakes<'_> {
    let mut namesakes = Namesakes::new();
    for document in documents {
        namesakes.entry(document.name()).or_default().extend(document.namespace());
    }
    namesakes
}

fn sole<'a>(namesakes: &Namesakes<'a>, document: &Document) -> Result<Option<&'a str>, ManifestError> {
    match namesakes.get(document.name()) {
        Some(namespaces) if namespaces.len() > 1 => {
            let cause = format!(
                "{} has no namespace, and the other side has one in each of {}; choose with --namespace",
                document.name(),
                crate::util::words::list(namespaces)
            );
            Err(ManifestError::at(document.location(), cause))
        }
        namespaces => Ok(namespaces.and_then(BTreeSet::first).copied()),
    }
}

/// The namespaces that the input writes to, which are those that a prune looks in.
pub fn namespaces(clusters: &[(Id, Document)], others: &[Document], namespace: &Namespace) -> BTreeSet<String> {
    if let Namespace::Chosen(chosen) = namespace {
        return BTreeSet::from([chosen.clone()]);
    }
    let named = others.iter().filter_map(|other| match other.kind() {
        "Namespace" => Some(other.name()).filter(|name| !name.is_empty()),
        _ => other.namespace(),
    });
    clusters.iter().map(|(id, _)| id.namespace.as_str()).chain(named).map(str::to_owned).collect()
}

/// Those of them that the input names, for a part of the input that is loaded by itself.
pub fn namespaces_named(desired: &Sorted, namespace: &Namespace) -> BTreeSet<String> {
    let mut named = namespaces(&[], &desired.others, namespace);
    named.extend(desired.clusters.iter().filter_map(Document::namespace).map(str::to_owned));
    named
}

/// Indexes objects. Those without a namespace go where the clusters do, if that is one place.
pub fn index(
    objects: impl IntoIterator<Item = Value>,
    clusters: &[(Id, Document)],
    namespace: &Namespace,
) -> Inventory {
    let namespaces: BTreeSet<_> = clusters.iter().map(|(id, _)| id.namespace.as_str()).collect();
    let fallback = match Vec::from_iter(namespaces)[..] {
        [only] => only,
        _ => namespace.name(),
    };
    let mut inventory = Inventory::default();
    for object in objects {
        if let Some(kind) = Kind::of(&object) {
            let namespace = object["metadata"]["namespace"].as_str().unwrap_or(fallback).to_owned();
            inventory.insert(kind, &namespace, object);
        }
    }
    inventory
}
