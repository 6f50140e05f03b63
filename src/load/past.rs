//! The current side for `--current-ref`: what the desired manifests were at a git revision.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use super::LoadError;
use crate::k8s::kind::KIND;
use crate::manifest::{self, Bases, Cause, Document, Source, Tracking};
use crate::util::words;

/// Completes the past of the clusters that the paths did not have then, which would otherwise pass as creations.
///
/// Returns the files of those that have none because git does not track them.
pub fn trace_newcomers(
    past: &mut Vec<Document>,
    desired: &[Document],
    source: Source,
    reference: &str,
) -> Result<BTreeSet<Arc<str>>, LoadError> {
    // Nearly all are found in the set, which keeps a large run from comparing each with each.
    let former: BTreeSet<_> = past.iter().map(|old| (old.kind(), old.namespace(), old.name())).collect();
    let is_new = |cluster: &&Document| {
        !former.contains(&(KIND, cluster.namespace(), cluster.name())) && !past.iter().any(|old| old.may_be(cluster))
    };
    let newcomers: Vec<_> = desired.iter().filter(is_new).collect();
    if newcomers.is_empty() {
        return Ok(BTreeSet::new());
    }
    let moves = source.moves_since(reference, &newcomers)?;
    let mut origins = Vec::new();
    let mut untracked = BTreeSet::new();
    let mut bases_by_overlay = BTreeMap::new();
    for cluster in newcomers {
        let file = cluster.location().file;
        if let Some(old) = origin(cluster, &moves.departed)? {
            origins.push((old, former_place(old, cluster)));
            continue;
        }
        if cluster.is_rendered() {
            continue;
        }
        if is_built(cluster) {
            if !bases_by_overlay.contains_key(&file) {
                bases_by_overlay.insert(file.clone(), Bases::of(Path::new(&*file), reference)?);
            }
            let Bases { below, above } = &bases_by_overlay[&file];
            if let Some(old) = below.iter().chain(above).find(|old| old.may_be(cluster)) {
                add_once(past, old);
                continue;
            }
        }
        match manifest::tracking(Path::new(&*file)) {
            Tracking::Tracked => {}
            Tracking::Untracked => drop(untracked.insert(file)),
            Tracking::Ignored => return Err(manifest::ManifestError::at(cluster.location(), IGNORED).into()),
        }
    }
    // A base's cluster that none of its new overlays builds under that name is removed.
    for old in bases_by_overlay.values().flat_map(|bases| &bases.below) {
        let is_an_overlays = |new: &&Document| is_built(new) && !is_in_the_same_file(old, new);
        if !moves.arrived.iter().filter(is_an_overlays).any(|new| new.may_be(old)) {
            add_once(past, old);
        }
    }
    past.extend(origins.iter().map(|&(old, _)| old.clone()));
    // What stood beside a cluster that has moved, and is nowhere now, was removed on the way.
    for old in &moves.departed {
        let file = old.location().file;
        let was_beside =
            origins.iter().any(|(origin, place)| file.starts_with(place) && is_built(old) == is_built(origin));
        if was_beside && !moves.arrived.iter().chain(desired).chain(past.iter()).any(|other| other.may_be(old)) {
            past.push(old.clone());
        }
    }
    Ok(untracked)
}

const IGNORED: &str =
    "git ignores this file, so it has no earlier version; render that as well, and pass it with --current";

fn add_once(past: &mut Vec<Document>, old: &Document) {
    if !past.iter().any(|other| other.may_be(old)) {
        past.push(old.clone());
    }
}

fn is_in_the_same_file(old: &Document, new: &Document) -> bool {
    old.location().file.ends_with(&format!(":{}", new.location().file))
}

fn is_built(document: &Document) -> bool {
    document.location().line == 0
}

/// How many of the last parts of their paths are the same.
fn shared_parts(old: &Document, new: &Document) -> usize {
    let then = old.location().file;
    let now = new.location().file;
    then.rsplit(['/', '\\', ':']).zip(now.rsplit(['/', '\\'])).take_while(|(then, now)| then == now).count()
}

/// The folder that was renamed, or else the file.
fn former_place(old: &Document, new: &Document) -> String {
    let file = old.location().file;
    let parts: Vec<_> = file.split_inclusive('/').collect();
    parts[..parts.len().saturating_sub(shared_parts(old, new)).max(1)].concat()
}

/// Of several with its name, as in the folders of two environments, the one whose path ends most like its own.
fn origin<'a>(cluster: &Document, departed: &'a [Document]) -> Result<Option<&'a Document>, manifest::ManifestError> {
    let likeness = |old: &Document| (shared_parts(old, cluster), old.namespace() == cluster.namespace());
    let mut candidates: Vec<_> = departed.iter().filter(|old| old.may_be(cluster)).collect();
    let best = candidates.iter().map(|old| likeness(old)).max();
    candidates.retain(|old| Some(likeness(old)) == best);
    if candidates.len() > 1 {
        let places = words::list(candidates.iter().map(|old| old.location().file));
        let cause = format!("{} may have moved here from {places}; name the old path as well", cluster.name());
        return Err(manifest::ManifestError::at(cluster.location(), cause));
    }
    Ok(candidates.pop())
}

/// The work tree is read first, so the change under review may be the very one that corrects such a fault.
pub fn blame(error: LoadError, reference: &str) -> LoadError {
    match error {
        LoadError::Manifest(error)
            if error.location.file.starts_with(&format!("{reference}:"))
                && !matches!(error.cause, Cause::Unbuilt(_)) =>
        {
            LoadError::Usage(format!(
                "{error}. That fault is in {reference}; if it was never applied, give --current-ref the last revision that was"
            ))
        }
        other => other,
    }
}
