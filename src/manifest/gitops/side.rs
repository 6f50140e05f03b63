//! One side's objects as they reach the cluster, each with the way that it took.

use std::collections::BTreeSet;
use std::rc::Rc;

use serde_json::Value;

use super::hindrance::Hindrance;
use super::tree::Tree;
use crate::manifest::Document;

pub struct GitOpsSide {
    pub(super) objects: Vec<Deployed>,
    /// Deployers that may reach a cluster which is not among the objects. Each has a doubt.
    pub(super) blind_spots: Vec<Deployed>,
    pub(super) tree: Tree,
    /// From `--namespace`.
    pub(super) namespace: Option<String>,
    /// The names of the charts of `--chart`, which the user would not give unless they made a cluster.
    pub(super) charts: Vec<String>,
}

#[derive(Clone)]
pub(super) struct Deployed {
    pub document: Document,
    /// What deploys it, outermost first.
    pub route: Vec<Rc<Hop>>,
    /// False for what was found only by following a deployer's path.
    pub is_input: bool,
    pub doubt: Option<Doubt>,
    /// What was taken for granted on the way.
    pub warnings: Vec<String>,
}

/// A Flux Kustomization, an Application, or a kustomization that nothing includes.
pub(super) struct Hop {
    pub label: String,
    pub deployer: Document,
    /// The folder that it deploys. None where that is not at hand.
    pub folder: Option<String>,
    pub kustomizations: BTreeSet<String>,
    pub substitutes: bool,
    /// The Kubernetes cluster that it writes to.
    pub destination: Value,
}

/// Why an object may reach the cluster otherwise than we have it.
#[derive(Clone)]
pub(super) struct Doubt {
    pub hindrance: Hindrance,
    /// All that could not be applied. While this and the object stay the same, so does the result.
    pub influences: Vec<Value>,
}

impl Deployed {
    pub fn new(document: Document, is_input: bool) -> Self {
        Self { document, route: Vec::new(), is_input, doubt: None, warnings: Vec::new() }
    }

    pub fn add_doubt(&mut self, hindrance: Hindrance, influences: impl IntoIterator<Item = Value>) {
        self.doubt.get_or_insert(Doubt { hindrance, influences: Vec::new() }).influences.extend(influences);
    }

    pub fn influences(&self) -> &[Value] {
        self.doubt.as_ref().map_or(&[], |doubt| &doubt.influences)
    }

    pub fn certain(&self) -> Result<&Document, Hindrance> {
        self.doubt.as_ref().map_or(Ok(&self.document), |doubt| Err(doubt.hindrance.clone()))
    }

    pub fn spec(&self) -> &Value {
        &self.document.value["spec"]
    }
}

impl GitOpsSide {
    /// The objects that a reference in `from` may mean. Of those of several environments, the nearest.
    pub(super) fn look_up(&self, from: &Deployed, kind: &str, name: &str, namespace: Option<&str>) -> Vec<Deployed> {
        if name.is_empty() {
            return Vec::new();
        }
        let is_meant = |object: &Document| is_named(object, kind, name, namespace);
        let mut found: Vec<_> = self.objects.iter().filter(|other| is_meant(&other.document)).cloned().collect();
        if found.is_empty() {
            let elsewhere = self.tree.objects_of_kind(kind);
            found.extend(
                elsewhere.iter().filter(|other| is_meant(other)).map(|other| Deployed::new(other.clone(), false)),
            );
        }
        let nearness = |other: &Deployed| {
            let hops = from.route.iter().zip(&other.route).take_while(|(own, other)| Rc::ptr_eq(own, other)).count();
            let [own, other] = [from, other].map(|object| object.document.location().file);
            (hops, own.split('/').zip(other.split('/')).take_while(|(own, other)| own == other).count())
        };
        let nearest = found.iter().map(nearness).max();
        found.retain(|other| Some(nearness(other)) == nearest);
        found
    }

    /// The same where it must be one, if there is any.
    pub(super) fn the_one(
        &self,
        from: &Deployed,
        kind: &str,
        name: &str,
        namespace: Option<&str>,
    ) -> Result<Option<Document>, Hindrance> {
        let found = self.look_up(from, kind, name, namespace);
        let found: Vec<_> = found.iter().map(Deployed::certain).collect::<Result<_, _>>()?;
        let differ = |pair: &[&Document]| {
            ["spec", "data", "stringData"].iter().any(|key| pair[0].value[key] != pair[1].value[key])
        };
        if found.windows(2).any(differ) {
            return Err(Hindrance::SeveralObjects { kind: kind.to_owned(), name: name.to_owned() });
        }
        Ok(found.first().copied().cloned())
    }
}

/// Whether a reference may mean this object. A manifest without a namespace may be written to any.
fn is_named(object: &Document, kind: &str, name: &str, namespace: Option<&str>) -> bool {
    (object.kind(), object.name()) == (kind, name)
        && object.namespace().zip(namespace).is_none_or(|(own, wanted)| own == wanted)
}
