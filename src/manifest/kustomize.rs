//! Objects from a kustomization, built by the user's own kubectl or kustomize.

use std::env;
use std::io::ErrorKind;
use std::path::{self, Path};
use std::process::Command;

use super::files::{decode, refuse_url};
use super::{Cause, Document, Error, parse, program};

const FILE_NAMES: [&str; 3] = ["kustomization.yaml", "kustomization.yml", "Kustomization"];

/// The objects that `kubectl kustomize DIR` builds.
///
/// The output is in no file, so every location names the kustomization and has no line.
pub fn load_kustomization(dir: &Path) -> Result<Vec<Document>, Error> {
    refuse_url(dir)?;
    build(dir, dir)
}

/// Builds `dir`, which the user knows as `shown_as`.
pub(super) fn build(dir: &Path, shown_as: &Path) -> Result<Vec<Document>, Error> {
    let file = FILE_NAMES.iter().find(|name| dir.join(name).is_file());
    let file = shown_as.join(file.ok_or_else(|| Cause::NoKustomization.in_path(shown_as))?);
    let name = file.to_string_lossy();
    let output = run(dir).map_err(|cause| redact(cause).in_path(&file))?;
    let objects = parse(&decode(&output, &name)?, &name);
    let objects = objects.map_err(|error| error.cause.in_path(&file))?;
    let without_lines = |object: Document| Document::new(object.value, &name);
    Ok(objects.into_iter().map(without_lines).collect())
}

fn run(dir: &Path) -> Result<Vec<u8>, Cause> {
    // An absolute path is never taken for an option or a repository.
    let dir = path::absolute(dir).map_err(Cause::Io)?;
    let kubectl = env::var_os("KUBECTL_PATH").filter(|path| !path.is_empty());
    let kubectl = kubectl.unwrap_or_else(|| "kubectl".into());
    let is_missing = |result: &Result<_, Cause>| matches!(result, Err(Cause::CannotRun { source, .. }) if source.kind() == ErrorKind::NotFound);
    let mut result = program::output(Command::new(kubectl).arg("kustomize").arg(&dir));
    if is_missing(&result) {
        result = program::output(Command::new("kustomize").arg("build").arg(&dir));
    }
    if is_missing(&result) {
        return Err(Cause::NoKustomize);
    }
    result
}

/// kustomize quotes whole patches and objects in some errors. Those may be Secrets.
fn redact(mut cause: Cause) -> Cause {
    if let Cause::ProgramFailed { message, .. } = &mut cause {
        let signs =
            ["apiVersion", "kind:", "data:", "Data:", "map[", "{", "`", "literal source", "env source", "env file"];
        if let Some(start) = signs.iter().filter_map(|sign| message.find(sign)).min() {
            message.replace_range(start.., "… (run `kubectl kustomize` to see the rest)");
        }
    }
    cause
}
