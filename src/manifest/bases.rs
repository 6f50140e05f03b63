//! What was deployed before a kustomization built on it.
//!
//! git does not say what is deployed. We take it to be each kustomization that no other includes, and each file in a
//! folder that has none. So a base is deployed until it gets its first overlay, and a second overlay is a new cluster.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::source::{at, clusters_from};
use super::{Depth, Document, ManifestError, Source, folder, kustomization};

/// The ScyllaClusters that were deployed at a revision, by what has to do with an overlay now.
#[derive(Default)]
pub struct Bases {
    /// Those of what it includes. It takes their place.
    pub below: Vec<Document>,
    /// Those of the kustomizations that include it, which may build other clusters as well.
    pub above: Vec<Document>,
}

impl Bases {
    /// `overlay` is a kustomization's file in the work tree.
    pub fn of(overlay: &Path, reference: &str) -> Result<Self, ManifestError> {
        let (revision, relative) = Source::kustomization(overlay).revision(reference)?;
        let checkout = revision.check_out_all(&relative).map_err(|cause| cause.in_path(overlay))?;
        let own = overlay.canonicalize().map_err(|error| ManifestError::io(overlay, error))?;

        let mut kustomizations = folder::manifests_in(&checkout.root, Depth::Recursive)?;
        kustomizations.retain(|file| kustomization::is_named(file));
        let included: BTreeSet<_> = kustomizations.iter().flat_map(|file| kustomization::includes(file)).collect();
        let deployed_by = |path: &Path| {
            let then = checkout.root.join(path);
            let is_left_out =
                !kustomization::is_named(&then) && then.parent().and_then(kustomization::file_in).is_some();
            if is_left_out || included.contains(&then) {
                Ok(Vec::new())
            } else {
                clusters_from(&then, &at(reference, path))
            }
        };

        let mut bases = Self::default();
        let below: BTreeSet<PathBuf> = kustomization::clusters_of(&own).into_iter().map(|(file, _)| file).collect();
        for file in kustomization::reach(&own) {
            if file != own
                && (kustomization::is_named(&file) || below.contains(&file))
                && let Ok(path) = file.strip_prefix(&revision.root)
            {
                bases.below.extend(deployed_by(path)?);
            }
        }
        for path in kustomizations.iter().filter_map(|file| file.strip_prefix(&checkout.root).ok()) {
            let now = revision.root.join(path);
            if now != own && kustomization::reach(&now).contains(&own) {
                bases.above.extend(deployed_by(path)?);
            }
        }
        Ok(bases)
    }
}
