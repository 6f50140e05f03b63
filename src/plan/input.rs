//! Sorts documents into the clusters to plan and the objects around them, and pairs the two sides.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use crate::availability::replicas::Datacenter;
use crate::json::Lenient;
use crate::manifest::{Document, Error};
use crate::object::{API_VERSION, GROUP, Id, KIND};
use crate::operator::config;
use crate::snapshot::inventory::{Inventory, Kind};

/// The objects around the clusters.
#[derive(Debug, Default)]
pub struct World {
    /// What is there now, the ScyllaClusters included.
    pub current: Inventory,
    /// `current` is the input's own past, so what only the input has is new.
    pub has_past: bool,
    /// What is written along with the desired clusters.
    pub input: Inventory,
    /// The database that each current cluster was said to be in, for those that are not planned themselves.
    pub databases: BTreeMap<Id, String>,
    /// The other datacenters that each cluster's nodes list.
    pub witnessed: BTreeMap<Id, Vec<Datacenter>>,
}

/// The documents of one side, by what can be done with them.
#[derive(Debug, Default)]
pub struct Sorted {
    pub clusters: Vec<Document>,
    pub operator_configs: Vec<Document>,
    /// ScyllaDB that is described by a kind which we cannot plan.
    pub unsupported: Vec<Document>,
    pub others: Vec<Document>,
}

impl Sorted {
    pub fn has_nothing_to_plan(&self) -> bool {
        self.clusters.is_empty() && self.operator_configs.is_empty()
    }
}

pub fn sort(documents: Vec<Document>) -> Result<Sorted, Error> {
    let mut sorted = Sorted::default();
    for document in documents {
        let is_ours = document.api_version().split('/').next() == Some(GROUP);
        let refuse = |pointer, cause: String| Err(Error::at(document.locate(pointer), cause));
        match document.kind() {
            KIND if document.api_version() != API_VERSION => {
                return refuse(
                    "/apiVersion",
                    format!("a ScyllaCluster's apiVersion is {API_VERSION}, not {:?}", document.api_version()),
                );
            }
            KIND if document.name().is_empty() => {
                return refuse("/metadata/name", "this ScyllaCluster has no metadata.name".into());
            }
            KIND => sorted.clusters.push(document),
            config::KIND if is_ours => sorted.operator_configs.push(document),
            "Cluster" if is_ours => {
                return refuse(
                    "/kind",
                    format!(
                        "the kind Cluster is from before scylla-operator 1.0; it is now ScyllaCluster, in {API_VERSION}"
                    ),
                );
            }
            _ if is_unsupported(&document) => sorted.unsupported.push(document),
            kind if is_ours && strsim::levenshtein(&kind.to_lowercase(), "scyllacluster") <= 1 => {
                return refuse("/kind", format!("there is no kind {kind:?}; did you mean ScyllaCluster?"));
            }
            kind if is_cluster_in_disguise(&document) => {
                let cause = format!(
                    "this looks like a {KIND} in {API_VERSION}, but says {:?} in {:?}",
                    kind,
                    document.api_version()
                );
                return refuse("/kind", cause);
            }
            _ => sorted.others.push(document),
        }
    }
    Ok(sorted)
}

/// The operator makes a ScyllaDBDatacenter of each ScyllaCluster, and that one is no manifest of the user's.
pub fn is_unsupported(document: &Document) -> bool {
    let is_generated = document.value["metadata"]["ownerReferences"].items().iter().any(|owner| owner["kind"] == KIND);
    let is_another_kind = matches!(document.kind(), "ScyllaDBDatacenter" | "ScyllaDBCluster")
        && document.api_version().starts_with(GROUP);
    (is_another_kind && !is_generated) || patches_a_cluster(document)
}

/// Whether it has Flux or Argo CD change a ScyllaCluster on its way from the repository.
pub fn patches_a_cluster(document: &Document) -> bool {
    fn has_such_a_patch(value: &Value) -> bool {
        let fields = value.as_object().into_iter().flatten();
        value["patches"].to_string().contains(KIND)
            || fields.map(|(_, below)| below).chain(value.items()).any(has_such_a_patch)
    }
    ["fluxcd.io/", "argoproj.io/"].iter().any(|group| document.api_version().contains(group))
        && has_such_a_patch(&document.value["spec"])
}

/// Passing over a cluster whose type is mistyped would let its change through unplanned.
fn is_cluster_in_disguise(document: &Document) -> bool {
    let has_racks = document.value["spec"]["datacenter"]["racks"].is_array();
    document.kind().trim().eq_ignore_ascii_case(KIND) || (has_racks && document.api_version().contains(GROUP))
}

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
) -> Result<Vec<(Id, Document)>, Error> {
    let namesakes = namespaces_by_name(current);
    let mut seen = BTreeMap::new();
    let mut identify = |document: Document| {
        let id = match (document.namespace(), namespace) {
            (Some(own), Namespace::Chosen(chosen)) if own != chosen => {
                let cause = format!("this ScyllaCluster is in the namespace {own:?}, but --namespace says {chosen:?}");
                return Err(Error::at(document.locate("/metadata/namespace"), cause));
            }
            (None, Namespace::Default(_)) => {
                Id::new(sole(&namesakes, &document)?.unwrap_or(namespace.name()), document.name())
            }
            (own, _) => Id::new(own.unwrap_or(namespace.name()), document.name()),
        };
        match seen.insert(id.clone(), document.location()) {
            Some(first) => Err(Error::at(document.location(), format!("the ScyllaCluster {id} is also at {first}"))),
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
) -> Result<BTreeMap<Id, Document>, Error> {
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
        let (id, location) = (Id::new(own, document.name()), document.location());
        if let Some(first) = identified.insert(id.clone(), document) {
            return Err(Error::at(location, format!("the ScyllaCluster {id} is also at {}", first.location())));
        }
    }
    Ok(identified)
}

type Namesakes<'a> = BTreeMap<&'a str, BTreeSet<&'a str>>;

fn namespaces_by_name(documents: &[Document]) -> Namesakes<'_> {
    let mut namesakes = Namesakes::new();
    for document in documents {
        namesakes.entry(document.name()).or_default().extend(document.namespace());
    }
    namesakes
}

fn sole<'a>(namesakes: &Namesakes<'a>, document: &Document) -> Result<Option<&'a str>, Error> {
    match namesakes.get(document.name()) {
        Some(namespaces) if namespaces.len() > 1 => {
            let cause = format!(
                "{} has no namespace, and the other side has one in each of {}; choose with --namespace",
                document.name(),
                crate::words::list(namespaces)
            );
            Err(Error::at(document.location(), cause))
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

/// Indexes objects. Those without a namespace go where the clusters do, if that is one place.
pub fn index(
    objects: impl IntoIterator<Item = Value>,
    clusters: &[(Id, Document)],
    namespace: &Namespace,
) -> Inventory {
    let namespaces: BTreeSet<_> = clusters.iter().map(|(id, _)| id.namespace.as_str()).collect();
    let fallback = namespaces.first().filter(|_| namespaces.len() == 1).copied().unwrap_or(namespace.name());
    let mut inventory = Inventory::default();
    for object in objects {
        if let Some(kind) = Kind::of(&object) {
            let namespace = object["metadata"]["namespace"].as_str().unwrap_or(fallback).to_owned();
            inventory.insert(kind, &namespace, object);
        }
    }
    inventory
}
