//! Objects from a kustomization, built by the user's own kubectl or kustomize.

use std::env;
use std::io::ErrorKind;
use std::path::{self, Path};
use std::process::Command;

use super::files::decode;
use super::folder::is_manifest;
use super::{Cause, Document, ManifestError, kustomization, parse, program};

/// The objects that `kubectl kustomize DIR` builds of `dir`, which the user knows as `shown_as`.
///
/// The output is in no file, so every location names the kustomization and has no line.
pub(super) fn build(dir: &Path, shown_as: &Path) -> Result<Vec<Document>, ManifestError> {
    let file = kustomization::file_in(dir).ok_or_else(|| Cause::NoKustomization.in_path(shown_as))?;
    let file = shown_as.join(file.file_name().unwrap_or_default());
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

/// kustomize's errors quote patches and values, which may be a Secret's. Only its usual phrases and file names are kept.
fn redact(mut cause: Cause) -> Cause {
    const PHRASES: [&str; 12] = [
        "no such file or directory",
        "is not in or below",
        "cycle detected",
        "already registered id",
        "no matches for",
        "unknown field",
        "unknown anchor",
        "missing metadata.name",
        "missing Resource metadata",
        "--enable-helm",
        "git fetch",
        "MalformedYAMLError",
    ];
    if let Cause::ProgramFailed { message, .. } = &mut cause {
        let words = message.split([' ', '\'', '"']).map(|word| word.trim_end_matches([':', ',']));
        let file = words.map(Path::new).find(|word| is_manifest(word) && !kustomization::is_named(word));
        let phrase = PHRASES.iter().find(|phrase| message.contains(*phrase));
        let parts = [
            file.and_then(Path::file_name).map(|name| name.display().to_string()),
            phrase.map(|&phrase| phrase.into()),
        ];
        let known: String = parts.into_iter().flatten().map(|part| part + ": ").collect();
        *message = format!("{known}run `kubectl kustomize` on the folder for the whole message");
    }
    cause
}
