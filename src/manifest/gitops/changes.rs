//! Which releases of the scylla chart differ between two sides.

use std::fmt;

use serde_json::Value;

use super::ingredients::{Ingredient, Ingredients};
use super::release::{Chart, is_release, shows_scylla};
use super::tree::Tree;
use super::{is_of_argo, is_of_flux};
use crate::manifest::{Document, ManifestError};

/// The manifests of one side that can bear on a release, and the files around them.
pub struct GitOpsSide {
    pub(super) documents: Vec<Document>,
    pub(super) releases: Vec<Document>,
    pub(super) tree: Tree,
}

impl GitOpsSide {
    pub fn new<'a>(documents: impl IntoIterator<Item = &'a Document>, tree: Tree) -> Self {
        let may_bear = |document: &&Document| {
            is_of_flux(document)
                || is_of_argo(document)
                || is_release(document)
                || matches!(document.kind(), "ConfigMap" | "Secret" | "SealedSecret")
        };
        let documents: Vec<_> = documents.into_iter().filter(may_bear).cloned().collect();
        let releases = documents.iter().filter(|document| is_release(document)).cloned().collect();
        Self { documents, releases, tree }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ReleaseChange {
    Added,
    Removed,
    /// A kustomization has begun or ceased to include it.
    Relisted,
    Edited(Ingredient),
}

/// It names what has changed and never shows it, since values may be secret.
impl fmt::Display for ReleaseChange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Added => write!(f, "is new"),
            Self::Removed => write!(f, "was removed"),
            Self::Relisted => write!(f, "the kustomizations that include it have changed"),
            Self::Edited(Ingredient::Spec) => write!(f, "has changed"),
            Self::Edited(Ingredient::Object { kind, name }) => write!(f, "its {kind} {name} has changed"),
            Self::Edited(Ingredient::File(file) | Ingredient::PossibleFile(file)) => {
                write!(f, "its file {file} has changed")
            }
            Self::Edited(Ingredient::Patch) => write!(f, "a patch of it has changed"),
            Self::Edited(Ingredient::Variable(name)) => write!(f, "its variable {name} has changed"),
        }
    }
}

/// Each release that may make a ScyllaCluster and is not the same on both sides.
pub fn changed_releases<'a>(
    current: &'a GitOpsSide,
    desired: &'a GitOpsSide,
) -> Result<Vec<(&'a Document, ReleaseChange)>, ManifestError> {
    let mut seen = Vec::<&Document>::new();
    let mut changed = Vec::new();
    for release in desired.releases.iter().chain(&current.releases) {
        if seen.iter().any(|other| other.may_be(release) && other.namespace() == release.namespace()) {
            continue;
        }
        seen.push(release);
        let old = Ingredients::of(release, current)?;
        let new = Ingredients::of(release, desired)?;
        if old.may_make_a_cluster() || new.may_make_a_cluster() {
            changed.extend(difference(&old, &new).map(|change| (release, change)));
        }
    }
    Ok(changed)
}

fn difference(old: &Ingredients, new: &Ingredients) -> Option<ReleaseChange> {
    if old.values.is_empty() {
        return Some(ReleaseChange::Added);
    }
    if new.values.is_empty() {
        return Some(ReleaseChange::Removed);
    }
    if old.listings.zip(new.listings).is_some_and(|(before, after)| before != after) {
        return Some(ReleaseChange::Relisted);
    }
    let differs = |ingredient: &&Ingredient| {
        let [before, after] = [old, new].map(|side| side.values.get(ingredient).map_or(&[][..], Vec::as_slice));
        // One ApplicationSet may deploy every chart of a repository, and only the scylla chart's files count then.
        let is_another_charts = matches!(ingredient, Ingredient::PossibleFile(_))
            && new.chart != Some(Chart::Scylla)
            && !before.iter().chain(after).any(shows_scylla);
        !is_another_charts && !has_the_same(before, after)
    };
    old.values.keys().chain(new.values.keys()).find(differs).cloned().map(ReleaseChange::Edited)
}

/// In any order, which is only that in which the files were read.
fn has_the_same(some: &[Value], others: &[Value]) -> bool {
    some.len() == others.len() && some.iter().all(|value| others.contains(value))
}
