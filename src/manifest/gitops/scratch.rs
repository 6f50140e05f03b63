//! A private folder for what other programs are given, so that they read and write nothing else.

use std::fs;
use std::path::{Component, Path, PathBuf};

use tempfile::TempDir;

use super::hindrance::Hindrance;

pub(super) struct Scratch {
    root: PathBuf,
    _folder: TempDir,
}

impl Scratch {
    pub fn new() -> Result<Self, Hindrance> {
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let folder = builder.prefix("kubectl-scylla-").tempdir()?;
        Ok(Self { root: std::path::absolute(folder.path())?, _folder: folder })
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.root.join(name)
    }

    /// Where the copy of an absolute path goes. Copies lie to each other as their originals do.
    pub fn place_of(&self, original: &Path) -> PathBuf {
        let parts = original.components().filter(|part| matches!(part, Component::Normal(_)));
        self.path("copy").join(parts.collect::<PathBuf>())
    }

    pub fn write(&self, name: impl AsRef<Path>, contents: impl AsRef<[u8]>) -> Result<PathBuf, Hindrance> {
        let file = self.path(name);
        fs::create_dir_all(file.parent().unwrap_or(&self.root))?;
        fs::write(&file, contents)?;
        Ok(file)
    }
}
