//! A path that the user names, read as it is or as it was at a git revision.
//!
//! Files of a revision are named with its reference: `main:deploy/cluster.yaml`.

use std::path::{Path, PathBuf};

use super::files::{self, STDIN, load_as, refuse_url};
use super::git::Revision;
use super::{Cause, Depth, Document, Error, folder, kustomization, kustomize};
use crate::object::KIND;

#[derive(Clone, Copy, Debug)]
pub enum Source<'a> {
    Files(&'a Path, Depth),
    Kustomization(&'a Path),
}

/// The ScyllaClusters of the files that have changed since a revision.
#[derive(Default)]
pub struct Moves {
    /// Those that are no longer in their file.
    pub departed: Vec<Document>,
    /// Those that the files hold now.
    pub arrived: Vec<Document>,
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

    pub fn require_a_past(self) -> Result<(), Error> {
        let path = self.path();
        let is_a_pipe = path == STDIN || (path.exists() && !path.is_file() && !path.is_dir());
        if is_a_pipe { Err(Cause::PipeHasNoPast.in_path(path)) } else { Ok(()) }
    }

    /// A path that is absent at `reference` gives nothing.
    pub fn load_at(self, reference: &str) -> Result<Vec<Document>, Error> {
        let in_path = |cause: Cause| cause.in_path(self.path());
        let (revision, relative) = self.revision(reference)?;
        let (checkout, depth) = match self {
            Self::Files(_, depth) => (revision.check_out(&relative), depth),
            // The folder may have been plain files before it got its kustomization.
            Self::Kustomization(_) => (revision.check_out_all(&relative), Depth::Recursive),
        };
        let checkout = checkout.map_err(in_path)?;
        let (copy, shown_as) = (checkout.root.join(relative), at(reference, self.path()));
        let files = if copy.is_dir() { folder::manifests_in(&copy, depth)? } else { Vec::new() };
        let is_built =
            |file: PathBuf| matches!(self, Self::Kustomization(_)) || kustomization::changes_a_cluster(&file);
        match () {
            () if !copy.exists() => Ok(Vec::new()),
            () if files.iter().chain([&copy]).any(|path| leads_out(path, &checkout.root)) => {
                Err(in_path(Cause::LinkLeaves))
            }
            () if kustomization::file_in(&copy).is_some_and(is_built) => kustomize::build(&copy, &shown_as),
            () => load_as(&copy, &shown_as, depth),
        }
    }

    /// In all of this path's repository. A file that cannot be read is an error only if it names one of `sought`.
    pub fn moves_since(self, reference: &str, sought: &[&Document]) -> Result<Moves, Error> {
        let in_path = |cause: Cause| cause.in_path(self.path());
        let (revision, relative) = self.revision(reference)?;
        let checkout = revision.check_out_all(&relative).map_err(in_path)?;
        let mut moves = Moves::default();
        for file in revision.changed_files().map_err(in_path)?.iter().filter(|file| folder::is_manifest(file)) {
            let (then, now) = (checkout.root.join(file), revision.root.join(file));
            let arrived = clusters_from(&now, file).unwrap_or_default();
            let former = match clusters_from(&then, &at(reference, file)) {
                Err(error) if sought.iter().any(|cluster| mentions(&then, cluster.name())) => return Err(error),
                former => former.unwrap_or_default(),
            };
            moves.departed.extend(former.into_iter().filter(|old| !arrived.iter().any(|new| new.may_be(old))));
            moves.arrived.extend(arrived);
        }
        Ok(moves)
    }

    pub(super) fn revision(self, reference: &str) -> Result<(Revision, PathBuf), Error> {
        let path = self.path();
        refuse_url(path)?;
        match Revision::around(path, reference) {
            Ok((revision, _)) if leads_out(path, &revision.root) => Err(Cause::LinkLeaves.in_path(path)),
            found => found.map_err(|cause| cause.in_path(path)),
        }
    }
}

/// The whole clusters that a file holds or, if it is a kustomization, builds.
pub(super) fn clusters_from(file: &Path, shown_as: &Path) -> Result<Vec<Document>, Error> {
    let mut documents = match file.parent().zip(shown_as.parent()) {
        _ if !file.is_file() => Vec::new(),
        _ if !kustomization::is_named(file) => folder::load_among_others(file, shown_as)?,
        Some((dir, shown_as)) if !kustomization::clusters_of(file).is_empty() => kustomize::build(dir, shown_as)?,
        _ => Vec::new(),
    };
    documents.retain(|document| document.kind() == KIND && !document.value["spec"]["datacenter"]["name"].is_null());
    Ok(documents)
}

fn mentions(file: &Path, name: &str) -> bool {
    match kustomization::is_named(file) {
        true => kustomization::clusters_of(file).iter().any(|(_, cluster)| cluster.name() == name),
        false => files::read_text(file).is_ok_and(|text| text.contains(KIND) && text.contains(name)),
    }
}

fn leads_out(path: &Path, root: &Path) -> bool {
    path.canonicalize().is_ok_and(|real| !real.starts_with(root))
}

pub(super) fn at(reference: &str, path: &Path) -> PathBuf {
    format!("{reference}:{}", path.display()).into()
}
