//! The objects in a folder, which holds other things too.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::files::read_text_as;
use super::objects::{Strays, parse_with};
use super::{Cause, Document, ManifestError, gitops, kustomization};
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
    let mut faults = Vec::new();
    for file in &files {
        let objects = load_among_others(file, &name(file)).unwrap_or_else(|fault| {
            faults.push((file, fault));
            Vec::new()
        });
        with_clusters
            .extend(objects.iter().any(|object| object.kind() == KIND).then(|| file.canonicalize().ok()).flatten());
        documents.extend(objects);
    }
    if let Some((_, fault)) = faults.into_iter().find(|(file, _)| !is_a_template_of_a_release(file, &documents)) {
        return Err(fault);
    }
    match kustomization::disagreeing(&kustomizations, &with_clusters) {
        Some((file, how)) => Err(Cause::Unbuilt(how).in_path(&name(file))),
        None => Ok(documents),
    }
}

/// It is rendered with that release, if it has a part in the plan.
fn is_a_template_of_a_release(file: &Path, documents: &[Document]) -> bool {
    let file = file.canonicalize().unwrap_or_default();
    let is_its_chart = |folder: &&Path| {
        folder.join("Chart.yaml").is_file()
            && ["templates", "charts"].iter().any(|own| file.starts_with(folder.join(own)))
    };
    file.ancestors().filter(is_its_chart).any(|chart| documents.iter().any(|own| gitops::has_its_chart_in(own, chart)))
}

/// Whether a text in lower case has a HelmRelease or an Application of the scylla chart. A template of one does not count.
fn has_a_release(text: &str) -> bool {
    let words: Vec<_> =
        text.split(|c: char| c.is_whitespace() || "\"',{}".contains(c)).filter(|own| !own.is_empty()).collect();
    let names_a_chart =
        |key: &str| matches!(key, "chart:" | "path:" | "url:") || (key == "name:" && words.contains(&"chartref:"));
    let is_the_chart = |pair: &[&str]| names_a_chart(pair[0]) && pair[1].rsplit('/').next() == Some("scylla");
    // An ApplicationSet has its own templates in quotes.
    let is_a_template = |line: &str| line.split_once("{{").is_some_and(|(before, _)| !before.contains(['"', '\'']));
    !text.lines().any(is_a_template)
        && (text.contains("fluxcd.io/") || text.contains("argoproj.io/"))
        && words.windows(2).any(is_the_chart)
}

/// A fault in a file that has nothing to do with ScyllaDB, such as a template of another chart, stops nothing.
pub(super) fn load_among_others(file: &Path, shown_as: &Path) -> Result<Vec<Document>, ManifestError> {
    const SIGNS: [&str; 5] = ["scyllacluster", "scylla.scylladb.com", "scylla/cluster", " racks:", "\"racks\""];
    let text = read_text_as(file, shown_as)?;
    parse_with(&text, &shown_as.to_string_lossy(), Strays::Skip).or_else(|error| {
        let text = text.to_lowercase();
        let has_signs = has_a_release(&text) || SIGNS.iter().any(|sign| text.replace('{', " ").contains(sign));
        if text.contains('\0') || has_signs { Err(error) } else { Ok(Vec::new()) }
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
