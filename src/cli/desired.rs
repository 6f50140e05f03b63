//! The flags that name the desired manifests, and reading them: as they are, or as they were at a git revision.

use std::path::PathBuf;

use super::configuration::Configuration;
use super::current::{Current, Provenance};
use super::unplannable::{self, Past};
use super::{Error, past};
use crate::manifest::gitops::Tree;
use crate::manifest::{Depth, Source};
use crate::plan::sorting::{self, Sorted};
use crate::words;

#[derive(Clone, Debug, Default, clap::Args)]
pub struct Desired {
    /// The desired manifests: a file, a folder, or - for standard input; may be repeated
    #[arg(short, long, value_name = "PATH")]
    pub filename: Vec<PathBuf>,
    /// A folder with a kustomization that builds the desired manifests; may be repeated
    #[arg(short, long, value_name = "DIR")]
    pub kustomize: Vec<PathBuf>,
    /// Also read the folders inside folders
    #[arg(short = 'R', long)]
    pub recursive: bool,
}

impl Desired {
    pub fn is_given(&self) -> bool {
        self.sources().next().is_some()
    }

    pub fn depth(&self) -> Depth {
        if self.recursive { Depth::Recursive } else { Depth::Shallow }
    }

    /// The objects, with at least one ScyllaCluster among them.
    pub fn load(&self, configuration: &Configuration) -> Result<Sorted, Error> {
        let sorted = self.load_any(configuration)?;
        if sorted.has_nothing_to_plan() { Err(Error::Usage(self.lacks_clusters())) } else { Ok(sorted) }
    }

    pub fn load_any(&self, configuration: &Configuration) -> Result<Sorted, Error> {
        load(self.sources(), configuration)
    }

    /// The objects now, and those at `reference`. A path may be gone now or new since then, but not both.
    pub fn load_with_past(&self, reference: &str, configuration: &Configuration) -> Result<(Sorted, Current), Error> {
        let is_gone = |source: &Source| source.path() != "-" && source.path().try_exists().is_ok_and(|exists| !exists);
        let remaining: Vec<_> = self.sources().filter(|source| !is_gone(source)).collect();
        // What is wrong with a pipe is that it has no past, whatever comes through it.
        remaining.iter().try_for_each(|source| source.require_a_past())?;
        let (desired, mut past) = (load(remaining.iter().copied(), configuration)?, Vec::new());
        for source in self.sources() {
            match source.load_at(reference)? {
                documents if documents.is_empty() && is_gone(&source) => drop(source.load()?),
                documents => past.extend(documents),
            }
        }
        let untracked = match remaining.first() {
            Some(&source) => past::trace_newcomers(&mut past, &desired.clusters, source, reference)?,
            None => Default::default(),
        };
        let sources: Vec<_> = self.sources().collect();
        let trees = || Ok((Tree::of_revision(&sources, reference)?, Tree::of_work_tree(&sources)));
        unplannable::refuse_changes(&Past { documents: &past, is_pruned: true }, &desired, trees, configuration)?;
        Ok((desired, Current { documents: past, nodetool: Vec::new(), provenance: Provenance::Revision { untracked } }))
    }

    /// Refuses what may change a database unseen. `current` has the paths of `--current`, or none for a live cluster.
    pub fn refuse_unplannable(
        &self,
        desired: &Sorted,
        current: &[PathBuf],
        past: &Past,
        configuration: &Configuration,
    ) -> Result<(), Error> {
        let tree = Tree::of_folders(&self.sources().collect::<Vec<_>>());
        if current.is_empty() {
            return unplannable::refuse_releases(desired, tree, configuration);
        }
        let current: Vec<_> = current.iter().map(|path| Source::Files(path, self.depth())).collect();
        unplannable::refuse_changes(past, desired, || Ok((Tree::of_folders(&current), tree)), configuration)
    }

    pub fn lacks_clusters(&self) -> String {
        format!("there is no ScyllaCluster in {}", words::list(self.sources().map(|source| source.path().display())))
    }

    fn sources(&self) -> impl Iterator<Item = Source<'_>> {
        let files = self.filename.iter().map(|path| Source::Files(path, self.depth()));
        files.chain(self.kustomize.iter().map(|dir| Source::Kustomization(dir)))
    }
}

fn load<'a>(sources: impl Iterator<Item = Source<'a>>, configuration: &Configuration) -> Result<Sorted, Error> {
    let documents: Vec<_> = sources.map(Source::load).collect::<Result<_, _>>()?;
    let sorted = sorting::sort(documents.into_iter().flatten().collect())?;
    unplannable::refuse_present(&sorted, configuration)?;
    Ok(sorted)
}
