//! Reads the desired manifests: as they are, or as they were at a git revision.

use std::path::{Path, PathBuf};

use super::configuration::Configuration;
use super::current::{Current, Provenance};
use super::sorting::{self, Sorted};
use super::unplannable::{self, Past};
use super::{LoadError, past};
use crate::manifest::gitops::Tree;
use crate::manifest::helm::HelmCommand;
use crate::manifest::{Depth, RenderCommand, Source, SourceTree};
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

    /// The objects, with at least one ScyllaCluster among them.
    pub fn load(&self, configuration: &Configuration) -> Result<Sorted, LoadError> {
        let sorted = self.load_any(configuration)?;
        if sorted.has_nothing_to_plan() { Err(LoadError::Usage(self.lacks_clusters())) } else { Ok(sorted) }
    }

    pub fn load_any(&self, configuration: &Configuration) -> Result<Sorted, LoadError> {
        self.load_from(self.sources(), configuration)
    }

    /// The objects now, and those at `reference`. A path may be gone now or new since then, but not both.
    pub fn load_with_past(
        &self,
        reference: &str,
        configuration: &Configuration,
    ) -> Result<(Sorted, Current), LoadError> {
        let is_gone = |source: &Source| source.path != "-" && source.path.try_exists().is_ok_and(|exists| !exists);
        let remaining: Vec<_> = self.sources().filter(|source| !is_gone(source)).collect();
        // What is wrong with a pipe is that it has no past, whatever comes through it.
        remaining.iter().try_for_each(|source| source.require_a_past())?;
        let desired = self.load_from(remaining.iter().copied(), configuration)?;
        let mut past = Vec::new();
        for source in self.sources() {
            match source.render(SourceTree::Revision(reference))? {
                documents if documents.is_empty() && is_gone(&source) => drop(source.render(SourceTree::WorkTree)?),
                documents => past.extend(documents),
            }
        }
        for command in &self.commands {
            past.extend(command.render(SourceTree::Revision(reference))?);
        }
        let untracked = match remaining.first().copied().or(self.where_commands_run()) {
            Some(source) => past::trace_newcomers(&mut past, &desired.clusters, source, reference)?,
            None => Default::default(),
        };
        let sources: Vec<_> = self.sources().chain(self.where_commands_run()).collect();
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
    ) -> Result<(), LoadError> {
        let tree = Tree::of_folders(&self.sources().collect::<Vec<_>>());
        if current.is_empty() {
            return unplannable::refuse_releases(desired, tree, configuration);
        }
        let current: Vec<_> = current.iter().map(|path| Source::files(path, self.depth)).collect();
        unplannable::refuse_changes(past, desired, || Ok((Tree::of_folders(&current), tree)), configuration)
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

    fn load_from<'a>(
        &self,
        sources: impl Iterator<Item = Source<'a>>,
        configuration: &Configuration,
    ) -> Result<Sorted, LoadError> {
        let read = sources.map(|source| source.render(SourceTree::WorkTree));
        let printed = self.commands.iter().map(|command| command.render(SourceTree::WorkTree));
        let documents: Vec<_> = read.chain(printed).collect::<Result<_, _>>()?;
        let sorted = sorting::sort(documents.into_iter().flatten().collect())?;
        unplannable::refuse_present(&sorted, configuration)?;
        Ok(sorted)
    }
}
