//! A git revision, checked out into a scratch folder, so that filters and symbolic links work as they do in the work
//! tree. The user's work tree and index are not touched.

use std::path::{self, Component, Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

use super::{Cause, program};

/// The top of the work tree that an absolute path is in. git itself need not be installed.
pub fn repository_root(path: &Path) -> Option<&Path> {
    path.ancestors().find(|folder| folder.join(".git").exists())
}

/// A path from the top of the working directory's repository, or else from that directory, with `/` in it.
pub fn path_in_repository(file: &Path) -> Option<String> {
    let here = Path::new(".").canonicalize().ok()?;
    let file = file.canonicalize().or_else(|_| resolve(file)).ok()?;
    let parts = file.strip_prefix(repository_root(&here).unwrap_or(&here)).ok()?.iter();
    Some(parts.map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/"))
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tracking {
    Tracked,
    Untracked,
    Ignored,
}

pub fn tracking(file: &Path) -> Tracking {
    let folder = file.parent().filter(|folder| folder.is_dir()).unwrap_or(Path::new("."));
    let lists = |flags: &[&str]| {
        let listing = line(git(folder).arg("ls-files").args(flags).arg("--").arg(file.file_name().unwrap_or_default()));
        listing.is_ok_and(|listing| !listing.is_empty())
    };
    if lists(&["--cached"]) {
        Tracking::Tracked
    } else if lists(&["--others", "--ignored", "--exclude-standard"]) {
        Tracking::Ignored
    } else {
        Tracking::Untracked
    }
}

/// The addresses that a repository fetches from.
pub(super) fn remote_urls(root: &Path) -> Vec<String> {
    let settings = line(git(root).args(["config", "--get-regexp", r"^remote\..*\.url$"])).unwrap_or_default();
    settings.lines().filter_map(|setting| Some(setting.split_once(' ')?.1.to_owned())).collect()
}

pub(super) struct GitRevision {
    /// The top of the work tree.
    pub root: PathBuf,
    /// The id of the reference's tree, which is all that later commands are given.
    tree: String,
}

pub(super) struct Checkout {
    /// The copy of [`GitRevision::root`].
    pub root: PathBuf,
    _scratch: TempDir,
}

/// A line of `git ls-tree`.
struct GitEntry {
    mode: String,
    id: String,
    path: PathBuf,
}

const SYMBOLIC_LINK: &str = "120000";
const SUBMODULE: &str = "160000";

impl GitRevision {
    /// A revision of the repository that holds or held `path`, and the path within it.
    pub fn around(path: &Path, reference: &str) -> Result<(Self, PathBuf), Cause> {
        let path = resolve(path).map_err(Cause::Io)?;
        let here = Path::new(".").canonicalize().map_err(Cause::Io)?;
        let is_real = |folder: &&Path| folder.is_dir() && folder.canonicalize().is_ok_and(|real| real == *folder);
        let mut root =
            path.ancestors().find(is_real).and_then(repository_root).ok_or(Cause::NotInRepository)?.to_owned();
        // The reference is one of the repository that we are in, not of its submodule.
        while !here.starts_with(&root) {
            match line(git(&root).args(["rev-parse", "--show-superproject-working-tree"]))? {
                above if above.is_empty() => break,
                above => root = Path::new(&above).canonicalize().map_err(Cause::Io)?,
            }
        }
        let relative = Path::new(".").join(path.strip_prefix(&root).or(Err(Cause::NotInRepository))?);
        Ok((Self::of(root, reference)?, relative))
    }

    fn of(root: PathBuf, reference: &str) -> Result<Self, Cause> {
        let unknown = || Cause::UnknownReference(reference.escape_debug().to_string());
        if reference.starts_with('-') {
            return Err(unknown());
        }
        let tree = line(git(&root).args(["rev-parse", "--verify", "--quiet", &format!("{reference}^{{tree}}")]));
        Ok(Self { tree: tree.map_err(|_| unknown())?, root })
    }

    /// All that can be reached from `path`. That is the whole revision if a link or a submodule may be on the way.
    pub fn check_out(&self, path: &Path) -> Result<Checkout, Cause> {
        let entries = self.entries(&[path.to_owned()])?;
        let is_plain = |entry: &GitEntry| ![SYMBOLIC_LINK, SUBMODULE].contains(&entry.mode.as_str());
        if entries.is_empty() || !entries.iter().all(is_plain) {
            return self.check_out_all(path);
        }
        let checkout = Checkout::new()?;
        // The folders above may say how to filter it, as for git-crypt.
        let attributes: Vec<_> = path.ancestors().skip(1).map(|above| above.join(".gitattributes")).collect();
        let attributes = self.entries(&attributes)?.into_iter().map(|entry| entry.path);
        self.restore(&attributes.chain([path.to_owned()]).collect::<Vec<_>>(), &checkout.root)?;
        Ok(checkout)
    }

    /// A submodule whose commit was not fetched is left out, unless it has a part in `wanted` and has moved since.
    pub fn check_out_all(&self, wanted: &Path) -> Result<Checkout, Cause> {
        let checkout = Checkout::new()?;
        self.restore_all(&checkout.root, &self.root.join(wanted))?;
        Ok(checkout)
    }

    /// The files that the work tree has gained, changed or lost since.
    pub fn changed_files(&self) -> Result<Vec<PathBuf>, Cause> {
        let diff = ["diff", "-z", "--name-only", "--no-renames", "--no-relative", &self.tree, "--"];
        Ok(records(git(&self.root).args(diff))?.into_iter().map(PathBuf::from).collect())
    }

    fn entries(&self, paths: &[PathBuf]) -> Result<Vec<GitEntry>, Cause> {
        let entry = |record: &String| {
            let (about, path) = record.split_once('\t')?;
            let [mode, _, id] = about.split(' ').collect::<Vec<_>>()[..] else { return None };
            Some(GitEntry { mode: mode.into(), id: id.into(), path: path.into() })
        };
        let listing = records(git(&self.root).args(["ls-tree", "-r", "-z", &self.tree, "--"]).args(paths))?;
        Ok(listing.iter().filter_map(entry).collect())
    }

    fn restore_all(&self, copy: &Path, wanted: &Path) -> Result<(), Cause> {
        let entries = self.entries(&[".".into()])?;
        if !entries.is_empty() {
            self.restore(&[".".into()], copy)?;
        }
        for GitEntry { id, path, .. } in entries.iter().filter(|entry| entry.mode == SUBMODULE) {
            let root = self.root.join(path);
            let is_wanted = root.starts_with(wanted) || wanted.starts_with(&root);
            match root.join(".git").exists().then(|| Self::of(root, id)) {
                Some(Ok(submodule)) => submodule.restore_all(&copy.join(path), wanted)?,
                _ if is_wanted && self.has_moved(path, id)? => {
                    return Err(Cause::SubmoduleMissing(path.display().to_string()));
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// Whether a submodule is at another commit now.
    fn has_moved(&self, submodule: &Path, id: &str) -> Result<bool, Cause> {
        let staged = line(git(&self.root).args(["ls-files", "--stage", "--"]).arg(submodule))?;
        Ok(staged.starts_with(SUBMODULE) && !staged.contains(id))
    }

    fn restore(&self, paths: &[PathBuf], copy: &Path) -> Result<(), Cause> {
        let index = tempfile::tempdir().map_err(Cause::Io)?;
        std::fs::create_dir_all(copy).map_err(Cause::Io)?;
        let mut git = git(&self.root);
        git.env("GIT_INDEX_FILE", index.path().join("index"))
            .env("GIT_WORK_TREE", copy)
            .env("GIT_LFS_SKIP_SMUDGE", "1");
        git.args(["-c", "core.sparseCheckout=false", "-c", "core.fsmonitor=false"]);
        program::output(git.args(["restore", "--no-recurse-submodules", "--source", &self.tree, "--"]).args(paths))
            .map(drop)
    }
}

impl Checkout {
    fn new() -> Result<Self, Cause> {
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let scratch = builder.prefix("kubectl-scylla-").tempdir().map_err(Cause::Io)?;
        Ok(Self { root: scratch.path().canonicalize().map_err(Cause::Io)?, _scratch: scratch })
    }
}

/// An absolute path without `..`. It need not exist. Links inside a repository stay: they may have led elsewhere once.
pub(super) fn resolve(path: &Path) -> std::io::Result<PathBuf> {
    let mut resolved = PathBuf::new();
    for component in path::absolute(path)?.components() {
        let follows_links = component == Component::ParentDir || repository_root(&resolved).is_none();
        resolved.push(component);
        if follows_links && resolved.has_root() && resolved.is_dir() {
            resolved = resolved.canonicalize()?;
        } else if component == Component::ParentDir {
            resolved.pop();
            resolved.pop();
        }
    }
    Ok(resolved)
}

fn git(folder: &Path) -> Command {
    let mut git = Command::new("git");
    // A git hook sets these for its own working folder.
    git.env_remove("GIT_DIR").env_remove("GIT_WORK_TREE");
    git.current_dir(folder).args([
        "--literal-pathspecs",
        "-c",
        "core.hooksPath=/dev/null",
        "-c",
        "diff.autoRefreshIndex=false",
    ]);
    git
}

fn line(command: &mut Command) -> Result<String, Cause> {
    Ok(String::from_utf8_lossy(&program::output(command)?).trim_end_matches(['\r', '\n']).to_owned())
}

fn records(command: &mut Command) -> Result<Vec<String>, Cause> {
    Ok(String::from_utf8_lossy(&program::output(command)?).split_terminator('\0').map(str::to_owned).collect())
}
