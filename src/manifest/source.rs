//! A path that the user names, read as it is or as it was at a git revision.
//!
//! Files of a revision are named with its reference: `main:deploy/cluster.yaml`.

use std::path::{Path, PathBuf};

use super::files::{self, STDIN, has_manifest_extension, load_as, refuse_url};
use super::git::Revision;
use super::{Cause, Depth, Document, Error, kustomization, kustomize};

#[derive(Clone, Copy, Debug)]
pub enum Source<'a> {
    Files(&'a Path, Depth),
    Kustomization(&'a Path),
}

impl<'a> Source<'a> {
    pub fn path(self) -> &'a Path {
        let (Self::Files(path, _) | Self::Kustomization(path)) = self;
        path
    }

    pub fn load(self) -> Result<Vec<Document>, Error> {
        refuse_url(self.path())?;
        match self {
            Self::Files(path, depth) => files::load(path, depth),
            Self::Kustomization(dir) => kustomize::build(dir, dir),
        }
    }

    /// A path that is absent at `reference` gives nothing.
    pub fn load_at(self, reference: &str) -> Result<Vec<Document>, Error> {
        let in_path = |cause: Cause| cause.in_path(self.path());
        let (revision, relative) = self.revision(reference)?;
        if self.path().canonicalize().is_ok_and(|real| !real.starts_with(&revision.root)) {
            return Err(in_path(Cause::LinkLeaves));
        }
        let checkout = match self {
            Self::Files(..) => revision.check_out(&relative),
            Self::Kustomization(_) => revision.check_out_all(&relative),
        };
        let checkout = checkout.map_err(in_path)?;
        let (copy, shown_as) = (checkout.root.join(relative), at(reference, self.path()));
        let depth = if let Self::Files(_, depth) = self { depth } else { Depth::Shallow };
        let files = if copy.is_dir() { files::manifests_in(&copy, depth)? } else { Vec::new() };
        match self {
            _ if !copy.exists() => Ok(Vec::new()),
            _ if files.iter().chain([&copy]).any(|path| checkout.is_left_by(path)) => Err(in_path(Cause::LinkLeaves)),
            Self::Kustomization(_) if kustomization::file_in(&copy).is_some() => kustomize::build(&copy, &shown_as),
            // A folder may have been plain files before it got its kustomization.
            _ => load_as(&copy, &shown_as, depth),
        }
    }

    /// What was anywhere in this path's repository at `reference`, and is no longer where it was.
    pub fn departed_since(self, reference: &str) -> Result<Vec<Document>, Error> {
        let in_path = |cause: Cause| cause.in_path(self.path());
        let (revision, relative) = self.revision(reference)?;
        let mut changed = revision.changed_files().map_err(in_path)?;
        changed.retain(|file| has_manifest_extension(file) || kustomization::is_named(file));
        if changed.is_empty() {
            return Ok(Vec::new());
        }
        let checkout = revision.check_out_all(&relative).map_err(in_path)?;
        // These are not the user's input, so what cannot be read is none of our business.
        let departed_from = |file: &PathBuf| {
            let (then, now) = (checkout.root.join(file), revision.root.join(file));
            if kustomization::is_named(file) {
                let is_gone = !now.exists() && !kustomization::clusters_of(&then).is_empty();
                let folders = then.parent().zip(file.parent()).filter(|_| is_gone)?;
                return kustomize::build(folders.0, &at(reference, folders.1)).ok();
            }
            let staying = files::load(&now, Depth::Shallow).unwrap_or_default();
            let mut documents = load_as(&then, &at(reference, file), Depth::Shallow).ok()?;
            documents.retain(|document| !staying.iter().any(|other| other.may_be(document)));
            Some(documents)
        };
        Ok(changed.iter().filter_map(departed_from).flatten().collect())
    }

    fn revision(self, reference: &str) -> Result<(Revision, PathBuf), Error> {
        let path = self.path();
        refuse_url(path)?;
        let revision = if path == STDIN { Err(Cause::PipeHasNoPast) } else { Revision::around(path, reference) };
        revision.map_err(|cause| cause.in_path(path))
    }
}

fn at(reference: &str, path: &Path) -> PathBuf {
    format!("{reference}:{}", path.display()).into()
}
