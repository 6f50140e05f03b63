//! The current side for `--current-ref`: what the desired manifests were at a git revision.

use super::Error;
use crate::manifest::{self, Document, Source};
use crate::object::KIND;
use crate::plan::input::Sorted;
use crate::words;

/// Adds the clusters that have moved into the desired paths, which would otherwise pass as creations.
pub fn follow_moves(past: &mut Vec<Document>, desired: &Sorted, source: Source, reference: &str) -> Result<(), Error> {
    let former: std::collections::BTreeSet<_> =
        past.iter().map(|old| (old.kind(), old.namespace(), old.name())).collect();
    let is_new = |cluster: &&Document| {
        !former.contains(&(KIND, cluster.namespace(), cluster.name())) && !past.iter().any(|old| old.may_be(cluster))
    };
    let new: Vec<_> = desired.clusters.iter().filter(is_new).collect();
    if new.is_empty() {
        return Ok(());
    }
    let departed = source.departed_since(reference)?;
    for cluster in new {
        past.extend(origin(cluster, &departed)?.cloned());
    }
    Ok(())
}

/// Of several with its name, as in the folders of two environments, the one whose path ends most like its own.
fn origin<'a>(cluster: &Document, departed: &'a [Document]) -> Result<Option<&'a Document>, manifest::Error> {
    let likeness = |old: &Document| {
        let (then, now) = (old.location().file, cluster.location().file);
        let parts = then.rsplit(['/', '\\', ':']).zip(now.rsplit(['/', '\\']));
        (parts.take_while(|(then, now)| then == now).count(), old.namespace() == cluster.namespace())
    };
    let mut candidates: Vec<_> = departed.iter().filter(|old| old.may_be(cluster)).collect();
    let best = candidates.iter().map(|old| likeness(old)).max();
    candidates.retain(|old| Some(likeness(old)) == best);
    if candidates.len() > 1 {
        let places = words::list(candidates.iter().map(|old| old.location().file));
        let cause = format!("{} may have moved here from {places}; name the old path as well", cluster.name());
        return Err(manifest::Error::at(cluster.location(), cause));
    }
    Ok(candidates.pop())
}

/// The change under review may be the very one that corrects such a fault.
pub fn blame(error: Error, reference: &str) -> Error {
    match error {
        Error::Input(error) if error.location.file.starts_with(&format!("{reference}:")) => Error::Usage(format!(
            "{error}. That fault is in {reference}, which cannot have been applied as it is: give --current-ref the last revision that was"
        )),
        other => other,
    }
}
