//! The flags that name the desired manifests, and reading them: as they are, or as they were at a git revision.

use std::path::PathBuf;

use super::configuration::Configuration;
use super::current::{Current, Provenance};
use super::{Error, complain, past};
use crate::finding::FindingId;
use crate::manifest::{self, Depth, Document, Source};
use crate::object::Id;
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
        let is_removed = |old: &&Document| !desired.unsupported.iter().any(|kept| kept.may_be(old));
        for old in past.iter().filter(|old| sorting::is_unsupported(old)).filter(is_removed) {
            refuse_unless_allowed(old, "was removed, and that cannot be planned", configuration)
                .map_err(|error| Error::Usage(error.to_string()))?;
        }
        Ok((desired, Current { documents: past, nodetool: Vec::new(), provenance: Provenance::Revision { untracked } }))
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
    for document in &sorted.unsupported {
        let why = if sorting::patches_a_cluster(document) {
            "patches a ScyllaCluster as it is deployed, which cannot be planned"
        } else {
            "cannot be planned, only ScyllaClusters can"
        };
        refuse_unless_allowed(document, why, configuration)?;
    }
    Ok(sorted)
}

/// Input that we cannot plan is an error, so that it never passes a gate unseen.
fn refuse_unless_allowed(document: &Document, why: &str, configuration: &Configuration) -> Result<(), manifest::Error> {
    let cause = format!("{} {} {why}", document.kind(), document.name());
    if !configuration.allows(&Id::of(&document.value), FindingId::UnsupportedKind) {
        return Err(manifest::Error::at(
            document.location(),
            format!("{cause}; to plan the rest, pass --allow unsupported-kind"),
        ));
    }
    complain("warning", &format!("{}: {cause}", document.location()));
    Ok(())
}
