//! The flags that name the desired manifests, and reading them: as they are, or as they were at a git revision.

use std::path::{Path, PathBuf};

use super::configuration::Configuration;
use super::{Error, complain};
use crate::finding::FindingId;
use crate::manifest::{self, Depth, Document};
use crate::object::Id;
use crate::plan::input::{self, Sorted};
use crate::words;

#[derive(Clone, Debug, Default, clap::Args)]
pub struct Desired {
    /// The desired manifests: a file, a folder, or - for standard input; may be repeated
    #[arg(short, long, value_name = "PATH")]
    pub filename: Vec<PathBuf>,
    /// A folder with a kustomization that builds the desired manifests
    #[arg(short, long, value_name = "DIR", conflicts_with_all = ["filename", "recursive"])]
    pub kustomize: Option<PathBuf>,
    /// Also read the folders inside folders
    #[arg(short = 'R', long)]
    pub recursive: bool,
}

impl Desired {
    pub fn is_given(&self) -> bool {
        self.paths().next().is_some()
    }

    pub fn depth(&self) -> Depth {
        if self.recursive { Depth::Recursive } else { Depth::Shallow }
    }

    /// The objects, with at least one ScyllaCluster among them.
    pub fn load(&self, configuration: &Configuration) -> Result<Sorted, Error> {
        let sorted = self.load_any(configuration)?;
        if sorted.has_nothing_to_plan() { Err(Error::Usage(self.lacks_clusters())) } else { Ok(sorted) }
    }

    /// Input that we cannot plan is an error, so that it never passes a gate unseen.
    pub fn load_any(&self, configuration: &Configuration) -> Result<Sorted, Error> {
        let sorted = input::sort(match &self.kustomize {
            Some(folder) => manifest::load_kustomization(folder)?,
            None => manifest::load(&self.filename, self.depth())?,
        })?;
        for document in &sorted.unsupported {
            let cause = format!("{} {} cannot be planned, only ScyllaClusters can", document.kind(), document.name());
            if !configuration.allows(&Id::of(&document.value), FindingId::UnsupportedKind) {
                let cause = format!("{cause}; to plan the rest, pass --allow unsupported-kind");
                return Err(manifest::Error::at(document.location(), cause).into());
            }
            complain("warning", &format!("{}: {cause}", document.location()));
        }
        Ok(sorted)
    }

    /// The objects now, and those at `reference`. A path may be gone now or new since then, but not both.
    pub fn load_with_past(
        &self,
        reference: &str,
        configuration: &Configuration,
    ) -> Result<(Sorted, Vec<Document>), Error> {
        let (mut remaining, mut past) = (self.clone(), Vec::new());
        for path in self.paths() {
            let documents = match self.kustomize {
                Some(_) => manifest::load_kustomization_at_ref(reference, path)?,
                None => manifest::load_at_ref(reference, &[path.to_owned()], self.depth())?,
            };
            match (documents.is_empty(), path.try_exists()) {
                (true, Ok(true)) => complain(
                    "warning",
                    &format!(
                        "{reference} has nothing at {}, so all that is there counts as new; if it was moved, name the old path too",
                        path.display()
                    ),
                ),
                (false, Ok(false)) => {
                    remaining.filename.retain(|other| other != path);
                    remaining.kustomize = None;
                }
                _ => {}
            }
            past.extend(documents);
        }
        Ok((remaining.load_any(configuration)?, past))
    }

    pub fn lacks_clusters(&self) -> String {
        format!("there is no ScyllaCluster in {}", words::list(self.paths().map(Path::display)))
    }

    fn paths(&self) -> impl Iterator<Item = &Path> {
        self.filename.iter().chain(&self.kustomize).map(PathBuf::as_path)
    }
}
