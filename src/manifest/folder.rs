//! The objects in a folder, which holds other things too.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::files::read_text_as;
use super::objects::{Strays, parse_with};
use super::{Cause, Document, ManifestError, kustomization};
use crate::k8s::kind::KIND;

/// How far to look into a folder.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Depth {
    Shallow,
    Recursive,
}

/// Loads `folder`, which the user knows as `shown_as`.
pub(super) fn load(folder: &Path, shown_as: &Path, depth: Depth) -> Result<Vec<Document>, ManifestError> {
    let name = |file: &Path| shown_as.join(file.strip_prefix(folder).unwrap_or(file));
    let (kustomizations, files): (Vec<_>, Vec<_>) =
        manifests_in(folder, depth)?.into_iter().partition(|file| kustomization::is_named(file));
    if let Some(file) = kustomizations.iter().find(|file| kustomization::changes_a_cluster(file)) {
        return Err(Cause::Unbuilt("may change a ScyllaCluster").in_path(&name(file)));
    }
    let mut documents = Vec::new();
    let mut with_clusters = BTreeSet::new();
    for file in &files {
        let objects = load_among_others(file, &name(file))?;
        with_clusters
            .extend(objects.iter().any(|object| object.kind() == KIND).then(|| file.canonicalize().ok()).flatten());
        documents.extend(objects);
    }
    match kustomization::disagreeing(&kustomizations, &with_clusters) {
        Some((file, how)) => Err(Cause::Unbuilt(how).in_path(&name(file))),
        None => Ok(documents),
    }
}

/// A fault in a file that has nothing to do with ScyllaDB, such as a template of another chart, stops nothing.
pub(super) fn load_among_others(file: &Path, shown_as: &Path) -> Result<Vec<Document>, ManifestError> {
    const SIGNS: [&str; 5] = ["scyllacluster", "scylla.scylladb.com", "scylla/cluster", " racks:", "\"racks\""];
    let text = read_text_as(file, shown_as)?;
    parse_with(&text, &shown_as.to_string_lossy(), Strays::Skip).or_else(|error| {
        let text = text.to_lowercase().replace('{', " ");
        if text.contains('\0') || SIGNS.iter().any(|sign| text.contains(sign)) { Err(error) } else { Ok(Vec::new()) }
    })
}

pub(super) fn manifests_in(folder: &Path, depth: Depth) -> Result<Vec<PathBuf>, ManifestError> {
    let walk = WalkDir::new(folder).min_depth(1).max_depth(if depth == Depth::Shallow { 1 } else { usize::MAX });
    let mut files = Vec::new();
    for entry in walk.sort_by_file_name().into_iter().filter_entry(|entry| !is_gits_own(entry)) {
        let entry = entry.map_err(|error| {
            let path = error.path().unwrap_or(folder).to_owned();
            ManifestError::io(&path, error.into())
        })?;
        if is_manifest(entry.path()) && !entry.path().is_dir() {
            files.push(entry.into_path());
        }
    }
    Ok(files)
}

/// A linked work tree is another copy of the same files.
pub(super) fn is_gits_own(entry: &DirEntry) -> bool {
    let is_work_tree = || {
        std::fs::read_to_string(entry.path().join(".git"))
            .is_ok_and(|link| link.contains("/worktrees/") && !link.contains("/modules/"))
    };
    entry.file_name() == ".git" || (entry.file_type().is_dir() && is_work_tree())
}

pub(super) fn is_manifest(path: &Path) -> bool {
    matches!(path.extension().and_then(OsStr::to_str), Some("yaml" | "yml" | "json")) || kustomization::is_named(path)
}
