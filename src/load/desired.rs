//! Reads the desired manifests: as they are, or as they were at a git revision.

use std::path::{Path, PathBuf};

use super::configuration::Configuration;
use super::sorting::{self, Sorted};
use super::{LoadError, gitops, unplannable};
use crate::manifest::helm::HelmCommand;
use crate::manifest::{Depth, Document, RenderCommand, Source, SourceTree};
use crate::util::words;

#[derive(Clone, Debug)]
pub struct Desired {
    /// Files, folders, or `-` for standard input.
    pub files: Vec<PathBuf>,
    pub kustomizations: Vec<PathBuf>,
    pub commands: Vec<RenderCommand>,
    pub depth: Depth,
}

impl Desired {
    pub fn of_command(command: RenderCommand) -> Self {
        Self { files: Vec::new(), kustomizations: Vec::new(), commands: vec![command], depth: Depth::Shallow }
    }

    pub fn helm(&self) -> Option<&HelmCommand> {
        self.commands.iter().find_map(|command| match command {
            RenderCommand::Helm(helm) => Some(helm),
            _ => None,
        })
    }

    pub fn is_given(&self) -> bool {
        self.sources().next().is_some() || !self.commands.is_empty()
    }

    /// What `apply` writes, with at least one ScyllaCluster among it. `namespace` is from `--namespace`.
    pub fn load(&self, namespace: Option<&str>, configuration: &Configuration) -> Result<Sorted, LoadError> {
        let sorted = gitops::delivered(self.read()?, &self.places(), namespace, configuration)?;
        if sorted.has_nothing_to_plan() { Err(LoadError::Usage(self.lacks_clusters())) } else { Ok(sorted) }
    }

    /// The objects just as they are given.
    pub fn load_any(&self, configuration: &Configuration) -> Result<Sorted, LoadError> {
        let sorted = sorting::sort(self.read()?)?;
        unplannable::refuse_present(&sorted, configuration)?;
        Ok(sorted)
    }

    pub fn read(&self) -> Result<Vec<Document>, LoadError> {
        self.read_from(self.sources())
    }

    /// The objects now, and those at `reference`. A path may be gone now or new since then, but not both.
    pub fn read_with_past(&self, reference: &str) -> Result<(Vec<Document>, Vec<Document>), LoadError> {
        let remaining: Vec<_> = self.sources().filter(|source| !source.is_gone()).collect();
        // What is wrong with a pipe is that it has no past, whatever comes through it.
        remaining.iter().try_for_each(|source| source.require_a_past())?;
        let desired = self.read_from(remaining.into_iter())?;
        let mut past = Vec::new();
        for source in self.sources() {
            match source.render(SourceTree::Revision(reference))? {
                documents if documents.is_empty() && source.is_gone() => drop(source.render(SourceTree::WorkTree)?),
                documents => past.extend(documents),
            }
        }
        for command in &self.commands {
            past.extend(command.render(SourceTree::Revision(reference))?);
        }
        Ok((desired, past))
    }

    /// The paths that tell which repository it is in.
    pub fn places(&self) -> Vec<Source<'_>> {
        self.sources().chain(self.where_commands_run()).collect()
    }

    pub fn lacks_clusters(&self) -> String {
        let paths = self.sources().map(|source| source.path.display().to_string());
        let outputs = self.commands.iter().map(|command| command.output_name().to_owned());
        format!("there is no ScyllaCluster in {}", words::list(paths.chain(outputs)))
    }

    fn sources(&self) -> impl Iterator<Item = Source<'_>> {
        let files = self.files.iter().map(|path| Source::files(path, self.depth));
        files.chain(self.kustomizations.iter().map(|dir| Source::kustomization(dir)))
    }

    /// It only tells the repository, and is not rendered.
    fn where_commands_run(&self) -> Option<Source<'static>> {
        self.commands.first().map(|_| Source::kustomization(Path::new(".")))
    }

    fn read_from<'a>(&self, sources: impl Iterator<Item = Source<'a>>) -> Result<Vec<Document>, LoadError> {
        let read = sources.map(|source| source.render(SourceTree::WorkTree));
        let printed = self.commands.iter().map(|command| command.render(SourceTree::WorkTree));
        let documents: Vec<_> = read.chain(printed).collect::<Result<_, _>>()?;
        Ok(documents.into_iter().flatten().collect())
    }
}
