//! A source of manifests: a renderer over a path, in the work tree or at a git revision.
//!
//! Files of a revision are named with its reference: `main:deploy/cluster.yaml`.

use std::path::{Path, PathBuf};

use super::files::{self, STDIN, load_as, refuse_url};
use super::git::GitRevision;
use super::{Cause, Depth, Document, ManifestError, folder, kustomization, kustomize};
use crate::k8s::kind::KIND;

#[derive(Clone, Copy, Debug)]
pub struct Source<'a> {
    pub renderer: Renderer,
    pub path: &'a Path,
}

/// What makes objects of a path.
#[derive(Clone, Copy, Debug)]
pub enum Renderer {
    Files(Depth),
    Kustomize,
}

/// Where a source's files are taken from.
#[derive(Clone, Copy, Debug)]
pub enum SourceTree<'a> {
    WorkTree,
    Revision(&'a str),
}

impl Renderer {
    /// `shown_as` is what messages call `path`, which may be a scratch copy.
    fn render(self, path: &Path, shown_as: &Path) -> Result<Vec<Document>, ManifestError> {
        match self {
            Self::Files(depth) => load_as(path, shown_as, depth),
            Self::Kustomize => kustomize::build(path, shown_as),
        }
    }

    /// The one for a path as it was. A folder may have gained its kustomization since, or lost it.
    fn for_the_past(self, copy: &Path) -> Self {
        match (self, kustomization::file_in(copy)) {
            (Self::Kustomize, None) => Self::Files(Depth::Recursive),
            (Self::Files(_), Some(file)) if kustomization::changes_a_cluster(&file) => Self::Kustomize,
            _ => self,
        }
    }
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
    pub fn files(path: &'a Path, depth: Depth) -> Self {
        Self { renderer: Renderer::Files(depth), path }
    }

    pub fn kustomization(path: &'a Path) -> Self {
        Self { renderer: Renderer::Kustomize, path }
    }

    pub fn render(self, tree: SourceTree) -> Result<Vec<Document>, ManifestError> {
        refuse_url(self.path)?;
        match tree {
            SourceTree::WorkTree => self.renderer.render(self.path, self.path),
            SourceTree::Revision(reference) => self.render_at(reference),
        }
    }

    pub fn is_gone(self) -> bool {
        self.path != STDIN && self.path.try_exists().is_ok_and(|exists| !exists)
    }

    pub fn require_a_past(self) -> Result<(), ManifestError> {
        let path = self.path;
        let is_a_pipe = path == STDIN || (path.exists() && !path.is_file() && !path.is_dir());
        if is_a_pipe { Err(Cause::PipeHasNoPast.in_path(path)) } else { Ok(()) }
    }

    /// A path that is absent at `reference` gives nothing.
    fn render_at(self, reference: &str) -> Result<Vec<Document>, ManifestError> {
        let in_path = |cause: Cause| cause.in_path(self.path);
        let (revision, relative) = self.revision(reference)?;
        let (checkout, depth) = match self.renderer {
            Renderer::Files(depth) => (revision.check_out(&relative), depth),
            // Its bases may be anywhere in the repository.
            Renderer::Kustomize => (revision.check_out_all(&relative), Depth::Recursive),
        };
        let checkout = checkout.map_err(in_path)?;
        let copy = checkout.root.join(relative);
        if !copy.exists() {
            return Ok(Vec::new());
        }
        let files = if copy.is_dir() { folder::manifests_in(&copy, depth)? } else { Vec::new() };
        if files.iter().chain([&copy]).any(|path| leads_out(path, &checkout.root)) {
            return Err(in_path(Cause::LinkLeaves));
        }
        self.renderer.for_the_past(&copy).render(&copy, &at(reference, self.path))
    }

    /// In all of this path's repository. A file that cannot be read is an error only if it names one of `sought`.
    pub fn moves_since(self, reference: &str, sought: &[&Document]) -> Result<Moves, ManifestError> {
        let in_path = |cause: Cause| cause.in_path(self.path);
        let (revision, relative) = self.revision(reference)?;
        let checkout = revision.check_out_all(&relative).map_err(in_path)?;
        let mut moves = Moves::default();
        for file in revision.changed_files().map_err(in_path)?.iter().filter(|file| folder::is_manifest(file)) {
            let then = checkout.root.join(file);
            let now = revision.root.join(file);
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

    pub(super) fn revision(self, reference: &str) -> Result<(GitRevision, PathBuf), ManifestError> {
        let path = self.path;
        refuse_url(path)?;
        match GitRevision::around(path, reference) {
            Ok((revision, _)) if leads_out(path, &revision.root) => Err(Cause::LinkLeaves.in_path(path)),
            found => found.map_err(|cause| cause.in_path(path)),
        }
    }
}

/// The whole clusters that a file holds or, if it is a kustomization, builds.
pub(super) fn clusters_from(file: &Path, shown_as: &Path) -> Result<Vec<Document>, ManifestError> {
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
