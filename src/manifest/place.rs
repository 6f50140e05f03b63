//! Where a command that renders manifests is run: in the working directory, or in its copy at a git revision.

use std::path::{Path, PathBuf};
use std::process::Command;

use super::git::{Checkout, resolve};
use super::{Cause, ManifestError, Source, SourceTree};

pub(super) struct Workplace {
    pub folder: PathBuf,
    past: Option<PastCopy>,
}

struct PastCopy {
    reference: String,
    /// The top of the work tree.
    original: PathBuf,
    checkout: Checkout,
}

impl Workplace {
    pub fn of(tree: SourceTree) -> Result<Self, ManifestError> {
        let here = Path::new(".");
        let SourceTree::Revision(reference) = tree else { return Ok(Self { folder: here.to_owned(), past: None }) };
        let (revision, relative) = Source::kustomization(here).revision(reference)?;
        let checkout = revision.check_out_all(&relative).map_err(|cause| cause.in_path(here))?;
        let folder = checkout.root.join(relative);
        if !folder.is_dir() {
            return Err(Cause::NotInRevision.in_path(here));
        }
        Ok(Self { folder, past: Some(PastCopy { reference: reference.to_owned(), original: revision.root, checkout }) })
    }

    /// What messages call a file of this place.
    pub fn name(&self, file: &str) -> String {
        let Some(PastCopy { reference, original, checkout }) = &self.past else { return file.to_owned() };
        match Path::new(file).strip_prefix(&checkout.root) {
            Ok(relative) => format!("{reference}:{}", original.join(relative).display()),
            Err(_) => format!("{reference}:{file}"),
        }
    }

    /// Where a path of the work tree is at the revision. None for one outside the repository.
    pub fn copy_of(&self, path: &Path) -> Option<PathBuf> {
        let PastCopy { original, checkout, .. } = self.past.as_ref()?;
        Some(checkout.root.join(resolve(path).ok()?.strip_prefix(original).ok()?))
    }

    pub fn is_scratch(&self, path: &Path) -> bool {
        let real = path.canonicalize().unwrap_or_default();
        self.past.as_ref().is_some_and(|past| real.starts_with(&past.checkout.root))
    }

    /// How a shell command names the work tree from above, if it does: as `/repo`, `~/repo` or `$HOME/repo`.
    pub fn leads_to_the_work_tree(&self, line: &str) -> Option<String> {
        let original = &self.past.as_ref()?.original;
        let variables = std::env::vars_os().map(|(name, value)| (format!("${}", name.display()), PathBuf::from(value)));
        let starts = variables.chain(std::env::home_dir().map(|home| ("~".to_owned(), home)));
        let by_a_start = |(name, folder): (String, PathBuf)| {
            let rest =
                original.strip_prefix(Some(folder).filter(|folder| folder.is_absolute())?.canonicalize().ok()?).ok()?;
            (rest != "").then(|| format!("{name}/{}", rest.display()))
        };
        let line = line.replace(['"', '\'', '{', '}'], "");
        let is_named = |spelling: &String| {
            let is_part_of_a_name = |c: char| c.is_alphanumeric() || "._-".contains(c);
            line.match_indices(spelling).any(|(at, _)| {
                let before =
                    line[..at].rsplit(|c: char| c.is_whitespace() || "=,;<(:".contains(c)).next().unwrap_or_default();
                // What stands before an absolute path can only be a flag, as in `-f/repo`.
                (before.is_empty() || before.starts_with('-'))
                    && !line[at + spelling.len()..].starts_with(is_part_of_a_name)
            })
        };
        starts.filter_map(by_a_start).chain([original.display().to_string()]).find(is_named)
    }

    /// A variable such as `GITHUB_WORKSPACE` would lead back to the work tree, and so hide the change.
    pub fn enter<'a>(&self, command: &'a mut Command) -> &'a mut Command {
        for (variable, value) in std::env::vars_os() {
            let path = Path::new(&value);
            if path.is_absolute()
                && let Some(copy) = self.copy_of(path).filter(|copy| copy.exists())
            {
                command.env(variable, copy.components().as_path());
            }
        }
        command.current_dir(&self.folder)
    }
}
