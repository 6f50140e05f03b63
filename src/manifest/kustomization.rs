//! What can be told from a kustomization without building it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::objects::{Strays, parse_with};
use super::{Document, parse_value, read_text};
use crate::json::Lenient;
use crate::object::KIND;

const FILE_NAMES: [&str; 3] = ["kustomization.yaml", "kustomization.yml", "Kustomization"];
const INCLUDES: [&str; 3] = ["resources", "bases", "components"];
/// These leave a ScyllaCluster as its file has it.
const HARMLESS: [&str; 9] = [
    "apiVersion",
    "kind",
    "metadata",
    "resources",
    "bases",
    "images",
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
        key if HARMLESS.contains(&key) || crate::json::is_blank(value) => false,
        "namespace" => clusters.iter().any(|cluster| cluster.namespace() != value.as_str()),
        _ => !clusters.is_empty() || value.to_string().contains(KIND),
    };
    kustomization.as_object().into_iter().flatten().any(changes)
}

/// The ScyllaClusters in the local files that a kustomization includes, as those files have them.
pub(super) fn clusters_of(file: &Path) -> Vec<Document> {
    let (mut pending, mut seen, mut clusters) = (vec![file.to_owned()], BTreeSet::new(), Vec::new());
    while let Some(path) = pending.pop() {
        let file = file_in(&path).unwrap_or(path);
        if !file.is_file() || !seen.insert(file.canonicalize().unwrap_or_default()) {
            continue;
        }
        if is_named(&file) {
            let kustomization = read(&file);
            let included = INCLUDES.iter().flat_map(|key| kustomization[key].items());
            pending.extend(included.map(|path| file.with_file_name(path.text())));
        } else if let Ok(documents) = read_text(&file).and_then(|text| parse_with(&text, "", Strays::Skip)) {
            clusters.extend(documents.into_iter().filter(|document| document.kind() == KIND));
        }
    }
    clusters
}

fn read(file: &Path) -> Value {
    read_text(file).and_then(|text| parse_value(&text, "")).map(|document| document.value).unwrap_or_default()
}
