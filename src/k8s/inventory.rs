//! The objects at hand, indexed by kind, namespace and name.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::ops::Bound;

use serde_json::Value;

use super::kind::Kind;
use super::labels::{self, POD_NAME};
use super::views::{DisruptionBudget, Service, View};
use crate::util::json::Lenient;

/// The cluster that an object's selector is confined to, if any. None if no change can make it gain or lose a node.
///
/// With this, the clusters of a crowded namespace need not each look at all of its Services.
fn selected_cluster(kind: Kind, object: &Value) -> Option<Option<&str>> {
    let required = match kind {
        Kind::Service => Service::of(object).required_labels(),
        Kind::PodDisruptionBudget => DisruptionBudget::of(object).required_labels(),
        // Its rules can select pods other than those that it applies to.
        Kind::NetworkPolicy => return Some(None),
        _ => return None,
    };
    let names_a_pod = required.as_object().is_some_and(|labels| labels.keys().eq([POD_NAME]));
    (!names_a_pod).then(|| required[labels::CLUSTER].as_str())
}

type ByName = BTreeMap<String, Value>;

/// A list, or one object, that was asked for and did not come.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unread {
    pub kind: Kind,
    /// Empty for all namespaces, and for a kind that has none.
    pub namespace: String,
    pub name: Option<String>,
    pub failure: Failure,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Failure {
    Forbidden,
    /// The server says that it has no such kind, as it does without the CRD.
    NotServed,
    /// A server error, a timeout, or an answer that makes no sense.
    Other(String),
}

impl Unread {
    /// Whether it is the list of all namespaces' pods, which only tells what room the hosts have left.
    pub fn is_of_every_pod(&self) -> bool {
        self.kind == Kind::Pod && self.namespace.is_empty()
    }
}

impl fmt::Display for Unread {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.kind.plural())?;
        self.name.iter().try_for_each(|name| write!(f, "/{name}"))?;
        if self.namespace.is_empty() { Ok(()) } else { write!(f, " in {}", self.namespace) }
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Forbidden => "not permitted",
            Self::NotServed => "the API server says that it has no such kind",
            Self::Other(cause) => cause,
        })
    }
}

#[derive(Clone, Debug, Default)]
pub struct Inventory {
    objects: BTreeMap<Kind, BTreeMap<String, ByName>>,
    /// The namespaces in which each kind was listed from a cluster, so that an object's absence means something.
    complete: BTreeMap<Kind, BTreeSet<String>>,
    unread: Vec<Unread>,
    /// What was asked for by namespace and name, and is not there.
    absent: BTreeSet<(Kind, String, String)>,
    /// The names of the objects that can select ScyllaDB pods, by namespace and [`selected_cluster`].
    selecting: BTreeMap<(Kind, String, Option<String>), BTreeSet<String>>,
}

impl Inventory {
    /// Cluster-scoped objects go under the empty namespace.
    pub fn insert(&mut self, kind: Kind, namespace: &str, object: Value) {
        let namespace = kind.scope(namespace);
        if let Some(cluster) = selected_cluster(kind, &object) {
            let key = (kind, namespace.to_owned(), cluster.map(str::to_owned));
            self.selecting.entry(key).or_default().insert(object.name().to_owned());
        }
        let by_name = self.objects.entry(kind).or_default().entry(namespace.to_owned()).or_default();
        by_name.insert(object.name().to_owned(), object);
    }

    /// Adds the answer to a request for all objects of a kind that matter to us in a namespace.
    pub fn insert_listed(&mut self, kind: Kind, namespace: &str, objects: Vec<Value>) {
        self.complete.entry(kind).or_default().insert(namespace.to_owned());
        for object in objects {
            let namespace = object["metadata"]["namespace"].text().to_owned();
            self.insert(kind, &namespace, object);
        }
    }

    pub fn note_absent(&mut self, kind: Kind, namespace: &str, name: &str) {
        self.absent.insert((kind, namespace.to_owned(), name.to_owned()));
    }

    pub fn is_absent(&self, kind: Kind, namespace: &str, name: &str) -> bool {
        self.absent.contains(&(kind, namespace.to_owned(), name.to_owned()))
    }

    /// The object, or `Some(None)` if it was asked for and is not there. None if nothing is known of it.
    pub fn known(&self, kind: Kind, namespace: &str, name: &str) -> Option<Option<&Value>> {
        let object = self.get(kind, namespace, name);
        (object.is_some() || self.is_absent(kind, namespace, name)).then_some(object)
    }

    /// The names of the objects whose selectors name this cluster or, for `None`, no cluster at all.
    pub fn selecting(
        &self,
        kind: Kind,
        namespace: &str,
        cluster: Option<&str>,
    ) -> impl Iterator<Item = &str> + use<'_> {
        let names = self.selecting.get(&(kind, namespace.to_owned(), cluster.map(str::to_owned)));
        names.into_iter().flatten().map(String::as_str)
    }

    /// Drops the objects of these kinds, which are about to be read again.
    pub fn forget(&mut self, kinds: &BTreeSet<Kind>) {
        self.objects.retain(|kind, _| !kinds.contains(kind));
    }

    /// Whether an object that is not here does not exist. Files never say that, nor does a list that failed.
    pub fn is_complete(&self, kind: Kind, namespace: &str) -> bool {
        self.complete.get(&kind).is_some_and(|namespaces| namespaces.contains(namespace))
    }

    pub fn note_unread(&mut self, unread: Unread) {
        self.unread.push(unread);
    }

    pub fn unread(&self) -> &[Unread] {
        &self.unread
    }

    pub fn get(&self, kind: Kind, namespace: &str, name: &str) -> Option<&Value> {
        self.objects.get(&kind)?.get(kind.scope(namespace))?.get(name)
    }

    pub fn all<'a>(&'a self, kind: Kind, namespace: &str) -> impl Iterator<Item = &'a Value> + use<'a> {
        self.prefixed(kind, namespace, "")
    }

    pub fn prefixed<'a>(
        &'a self,
        kind: Kind,
        namespace: &str,
        prefix: &str,
    ) -> impl Iterator<Item = &'a Value> + use<'a> {
        let by_name = self.objects.get(&kind).and_then(|namespaces| namespaces.get(namespace));
        let from_prefix = by_name.map(|by_name| by_name.range::<str, _>((Bound::Included(prefix), Bound::Unbounded)));
        let prefix = prefix.to_owned();
        from_prefix
            .into_iter()
            .flatten()
            .take_while(move |(name, _)| name.starts_with(&prefix))
            .map(|(_, object)| object)
    }

    pub fn find<'a, T: View<'a>>(&'a self, namespace: &str, name: &str) -> Option<T> {
        self.get(T::KIND, namespace, name).map(T::of)
    }

    pub fn starting_with<'a, T: View<'a>>(
        &'a self,
        namespace: &str,
        prefix: &str,
    ) -> impl Iterator<Item = T> + use<'a, T> {
        self.prefixed(T::KIND, namespace, prefix).map(T::of)
    }

    pub fn in_namespace<'a, T: View<'a>>(&'a self, namespace: &str) -> impl Iterator<Item = T> + use<'a, T> {
        self.starting_with(namespace, "")
    }

    pub fn every<'a, T: View<'a>>(&'a self) -> impl Iterator<Item = T> {
        self.everywhere(T::KIND).map(T::of)
    }

    /// Each with the namespace that it is kept under, which one from a file may not name.
    pub fn with_namespaces(&self, kind: Kind) -> impl Iterator<Item = (&str, &Value)> {
        let namespaces = self.objects.get(&kind).into_iter().flatten();
        namespaces.flat_map(|(namespace, by_name)| by_name.values().map(move |object| (namespace.as_str(), object)))
    }

    pub fn everywhere(&self, kind: Kind) -> impl Iterator<Item = &Value> + Clone {
        self.objects.get(&kind).into_iter().flat_map(BTreeMap::values).flat_map(BTreeMap::values)
    }
}
