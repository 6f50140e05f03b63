//! The same paths as they were at a git revision.
//!
//! They are checked out into a scratch folder, so that filters and symbolic links work as they do
//! in the work tree. The user's work tree and index are not touched.

use std::path::{self, Component, Path, PathBuf};
use std::process::Command;

use super::files::{STDIN, load_as, refuse_url};
use super::scratch::Scratch;
use super::{Cause, Depth, Document, Error, kustomize, program};

/// What [`load`](super::load) would have read at `reference`. A path absent there gives nothing.
///
/// Files are named with the reference: `main:deploy/cluster.yaml`.
pub fn load_at_ref(reference: &str, paths: &[PathBuf], depth: Depth) -> Result<Vec<Document>, Error> {
    let mut documents = Vec::new();
    for path in paths {
        let load = |copy: &Path, shown_as: &Path| load_as(copy, shown_as, depth);
        documents.extend(read_at(reference, path, Scope::Path, load)?);
    }
    Ok(documents)
}

/// What the kustomization in `dir` built at `reference`; nothing if `dir` was absent.
pub fn load_kustomization_at_ref(reference: &str, dir: &Path) -> Result<Vec<Document>, Error> {
    read_at(reference, dir, Scope::Repository, kustomize::build)
}

/// The top of the work tree that an absolute path is in. git itself need not be installed.
pub fn repository_root(path: &Path) -> Option<&Path> {
    path.ancestors().find(|folder| folder.join(".git").exists())
}

/// A file's path from the top of the working directory's repository, or else from that directory, with `/` in it.
pub fn path_in_repository(file: &str) -> Option<String> {
    let here = Path::new(".").canonicalize().ok()?;
    let file = Path::new(file).canonicalize().ok().filter(|file| file.is_file())?;
    let parts = file.strip_prefix(repository_root(&here).unwrap_or(&here)).ok()?.iter();
    Some(parts.map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/"))
}

/// How much of the revision a reader may need.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Scope {
    Path,
    Repository,
}

fn read_at(
    reference: &str,
    path: &Path,
    scope: Scope,
    read: impl Fn(&Path, &Path) -> Result<Vec<Document>, Error>,
) -> Result<Vec<Document>, Error> {
    refuse_url(path)?;
    let in_path = |cause: Cause| cause.in_path(path);
    let (repository, relative) = Repository::around(path).map_err(in_path)?;
    let tree = repository.tree(reference).map_err(in_path)?;
    let Some(scratch) = repository.check_out(&tree, &relative, scope).map_err(in_path)? else {
        return Ok(Vec::new());
    };
    let shown_as = format!("{reference}:{}", path.display());
    read(&work_tree(&scratch).join(relative), Path::new(&shown_as))
}

fn work_tree(scratch: &Scratch) -> PathBuf {
    scratch.path().join("tree")
}

struct Repository {
    root: PathBuf,
}

impl Repository {
    /// The repository that holds or held `path`, and the path within it.
    fn around(path: &Path) -> Result<(Self, PathBuf), Cause> {
        if path == STDIN {
            return Err(Cause::NotInRepository);
        }
        let path = resolve(path)?;
        let folder = path.ancestors().find(|folder| folder.is_dir());
        let mut git = git(folder.ok_or(Cause::NotInRepository)?);
        let root = line(git.args(["rev-parse", "--show-toplevel"]))?;
        let root = Path::new(&root).canonicalize().map_err(Cause::Io)?;
        let relative = path.strip_prefix(&root).or(Err(Cause::NotInRepository))?;
        let relative = Path::new(".").join(relative);
        Ok((Self { root }, relative))
    }

    /// The id of the reference's tree, which is all that later commands are given.
    fn tree(&self, reference: &str) -> Result<String, Cause> {
        let unknown = || Cause::UnknownReference(reference.escape_debug().to_string());
        if reference.starts_with('-') {
            return Err(unknown());
        }
        let revision = format!("{reference}^{{tree}}");
        line(git(&self.root).args(["rev-parse", "--verify", "--quiet", &revision])).map_err(|_| unknown())
    }

    /// `None` if the tree has nothing at `path`.
    fn check_out(&self, tree: &str, path: &Path, scope: Scope) -> Result<Option<Scratch>, Cause> {
        const SYMBOLIC_LINK: &[u8] = b"120000 ";
        let listing = program::output(git(&self.root).args(["ls-tree", "-r", tree, "--"]).arg(path))?;
        if listing.is_empty() {
            return Ok(None);
        }
        let mut entries = listing.split(|&byte| byte == b'\n');
        let reaches_out = scope == Scope::Repository || entries.any(|entry| entry.starts_with(SYMBOLIC_LINK));

        let scratch = Scratch::new().map_err(Cause::Io)?;
        std::fs::create_dir(work_tree(&scratch)).map_err(Cause::Io)?;
        program::output(
            git(&self.root)
                .env("GIT_INDEX_FILE", scratch.path().join("index"))
                .env("GIT_WORK_TREE", work_tree(&scratch))
                .env("GIT_LFS_SKIP_SMUDGE", "1")
                .args(["-c", "core.sparseCheckout=false", "-c", "core.fsmonitor=false"])
                .args(["restore", "--no-recurse-submodules", "--source", tree, "--"])
                .arg(if reaches_out { Path::new(".") } else { path }),
        )?;
        Ok(Some(scratch))
    }
}

/// An absolute path without `..` or links to folders. It need not exist.
fn resolve(path: &Path) -> Result<PathBuf, Cause> {
    let mut resolved = PathBuf::new();
    for component in path::absolute(path).map_err(Cause::Io)?.components() {
        match component {
            Component::ParentDir => _ = resolved.pop(),
            component => resolved.push(component),
        }
        if resolved.has_root() && resolved.is_dir() {
            resolved = resolved.canonicalize().map_err(Cause::Io)?;
        }
    }
    Ok(resolved)
}

fn git(folder: &Path) -> Command {
    let mut git = Command::new("git");
    // A git hook sets these for its own working folder.
    git.env_remove("GIT_DIR").env_remove("GIT_WORK_TREE");
    git.current_dir(folder).arg("--literal-pathspecs");
    git
}

fn line(command: &mut Command) -> Result<String, Cause> {
    let output = program::output(command)?;
    let text = String::from_utf8_lossy(&output);
    Ok(text.trim_end_matches(['\r', '\n']).to_owned())
}
