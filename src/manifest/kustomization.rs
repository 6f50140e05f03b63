//! What can be told from a kustomization without building it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::objects::{Strays, parse_with};
use super::{Document, parse_value, read_text};
use crate::k8s::kind::KIND;
use crate::util::json::Lenient;

const FILE_NAMES: [&str; 3] = ["kustomization.yaml", "kustomization.yml", "Kustomization"];
const INCLUDES: [&str; 3] = ["resources", "bases", "components"];
/// These leave a ScyllaCluster as its file has it.
const HARMLESS: [&str; 10] = [
    "apiVersion",
    "kind",
    "metadata",
    "resources",
    "bases",
    "images",
    "replicas",
    "configMapGenerator",
    "secretGenerator",
    "generatorOptions",
];

pub(super) fn is_named(file: &Path) -> bool {
    FILE_NAMES.iter().any(|name| file.ends_with(name))
}

pub(super) fn file_in(dir: &Path) -> Option<PathBuf> {
    FILE_NAMES.iter().map(|name| dir.join(name)).find(|file| file.is_file())
}

/// Whether it may build a ScyllaCluster that is not the one in the files.
pub(super) fn changes_a_cluster(file: &Path) -> bool {
    let kustomization = read(file);
    let clusters = std::cell::LazyCell::new(|| clusters_of(file));
    let changes = |(key, value): (&String, &Value)| match key.as_str() {
        key if HARMLESS.contains(&key) || crate::util::json::is_blank(value) => false,
        "patches" | "patchesJson6902" if value.items().iter().all(is_for_another_kind) => false,
        "namespace" => clusters.iter().any(|(_, cluster)| cluster.namespace() != value.as_str()),
        _ => !clusters.is_empty() || value.to_string().contains(KIND),
    };
    kustomization.as_object().into_iter().flatten().any(changes)
}

fn is_for_another_kind(patch: &Value) -> bool {
    // A target's kind is a regular expression.
    patch["target"]["kind"]
        .as_str()
        .is_some_and(|kind| kind != KIND && !kind.is_empty() && kind.chars().all(char::is_alphanumeric))
}

/// One of a folder's kustomizations that builds other clusters than those in its `files`, and how.
pub(super) fn disagreeing<'a>(
    kustomizations: &'a [PathBuf],
    files: &BTreeSet<PathBuf>,
) -> Option<(&'a Path, &'static str)> {
    let mut unlisted = files.clone();
    for kustomization in kustomizations {
        for (file, _) in clusters_of(kustomization) {
            if !files.contains(&file) {
                return Some((kustomization, "includes a ScyllaCluster from elsewhere"));
            }
            unlisted.remove(&file);
        }
    }
    let is_beside_one =
        |own: &&PathBuf| own.canonicalize().is_ok_and(|own| unlisted.iter().any(|file| file.parent() == own.parent()));
    Some((kustomizations.iter().find(is_beside_one)?, "leaves out a ScyllaCluster that is beside it"))
}

/// The ScyllaClusters in the local files that a kustomization includes, each with its file and as that has it.
pub(super) fn clusters_of(file: &Path) -> Vec<(PathBuf, Document)> {
    let mut clusters = Vec::new();
    for file in reach(file).into_iter().filter(|file| !is_named(file)) {
        let documents = read_text(&file).and_then(|text| parse_with(&text, "", Strays::Skip)).unwrap_or_default();
        let own = documents.into_iter().filter(|document| document.kind() == KIND);
        clusters.extend(own.map(|cluster| (file.clone(), cluster)));
    }
    clusters
}

/// The real paths of the local files that a kustomization includes, at any remove.
pub(super) fn reach(file: &Path) -> BTreeSet<PathBuf> {
    let mut pending = includes(file);
    let mut reached = BTreeSet::new();
    while let Some(file) = pending.pop() {
        if reached.insert(file.clone()) && is_named(&file) {
            pending.extend(includes(&file));
        }
    }
    reached
}

/// The real paths of the local files that a kustomization lists. A folder stands for its kustomization.
pub(super) fn includes(file: &Path) -> Vec<PathBuf> {
    let kustomization = read(file);
    let paths = INCLUDES.iter().flat_map(|key| kustomization[key].items()).map(|path| file.with_file_name(path.text()));
    let files = paths.map(|path| file_in(&path).unwrap_or(path)).filter(|file| file.is_file());
    files.filter_map(|file| file.canonicalize().ok()).collect()
}

pub(super) fn read(file: &Path) -> Value {
    read_text(file).and_then(|text| parse_value(&text, "")).map(|document| document.value).unwrap_or_default()
}
