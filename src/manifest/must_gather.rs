//! The folder that `scylla-operator must-gather` writes.
//!
//! ```text
//! cluster-scoped/<resource>/<name>.yaml
//! namespaces/<namespace>/<resource>/<name>.yaml
//! namespaces/<namespace>/pods/<pod>/nodetool-status.log
//! ```

use std::fs;
use std::path::{Path, PathBuf};

use super::folder::is_manifest;
use super::objects::{Strays, parse_with};
use super::{Cause, Document, ManifestError, read_text};

#[derive(Clone, Debug, Default)]
pub struct MustGather {
    pub documents: Vec<Document>,
    pub nodetool: Vec<NodetoolLog>,
}

/// What `nodetool status` printed in one pod.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NodetoolLog {
    pub namespace: String,
    pub pod: String,
    pub text: String,
}

impl MustGather {
    pub fn detect(dir: &Path) -> bool {
        // A GitOps repository may well have `namespaces` and `cluster-scoped` folders of its own.
        let holds_clusters = |namespace: &PathBuf| namespace.join("scyllaclusters.scylla.scylladb.com").is_dir();
        dir.join("scylla-operator-must-gather.log").is_file()
            || folders(&dir.join("namespaces")).is_ok_and(|all| all.iter().any(holds_clusters))
    }

    /// Secrets are never opened, and no symbolic link is followed.
    pub fn read(dir: &Path) -> Result<Self, ManifestError> {
        if !Self::detect(dir) {
            return Err(Cause::NotMustGather.in_path(dir));
        }
        let mut gathered = Self::default();
        for scope in folders(dir)? {
            if scope.ends_with("cluster-scoped") {
                gathered.read_resources(&scope)?;
            } else if scope.ends_with("namespaces") {
                for namespace in folders(&scope)? {
                    gathered.read_resources(&namespace)?;
                }
            }
        }
        Ok(gathered)
    }

    fn read_resources(&mut self, scope: &Path) -> Result<(), ManifestError> {
        for resource in folders(scope)? {
            match name(&resource).split('.').next() {
                Some("secrets") => continue,
                Some("pods") => self.read_nodetool(&name(scope), &resource)?,
                _ => {}
            }
            for file in files(&resource)?.iter().filter(|f| is_manifest(f)) {
                let objects = parse_with(&read_text(file)?, &file.to_string_lossy(), Strays::Skip);
                self.documents.extend(objects?);
            }
        }
        Ok(())
    }

    fn read_nodetool(&mut self, namespace: &str, pods: &Path) -> Result<(), ManifestError> {
        for pod in folders(pods)? {
            if let Some(log) = files(&pod)?.iter().find(|f| f.ends_with("nodetool-status.log")) {
                self.nodetool.push(NodetoolLog {
                    namespace: namespace.to_owned(),
                    pod: name(&pod),
                    text: read_text(log)?,
                });
            }
        }
        Ok(())
    }
}

fn name(path: &Path) -> String {
    path.file_name().unwrap_or_default().display().to_string()
}

fn folders(folder: &Path) -> Result<Vec<PathBuf>, ManifestError> {
    entries(folder, fs::FileType::is_dir)
}

fn files(folder: &Path) -> Result<Vec<PathBuf>, ManifestError> {
    entries(folder, fs::FileType::is_file)
}

fn entries(folder: &Path, wanted: fn(&fs::FileType) -> bool) -> Result<Vec<PathBuf>, ManifestError> {
    let fail = |error| ManifestError::io(folder, error);
    let mut paths = Vec::new();
    for entry in fs::read_dir(folder).map_err(fail)? {
        let entry = entry.map_err(fail)?;
        if wanted(&entry.file_type().map_err(fail)?) && !name(&entry.path()).starts_with('.') {
            paths.push(entry.path());
        }
    }
    paths.sort();
    Ok(paths)
}
