//! Why an input could not be read. No cause quotes a value from the input.

use std::io;
use std::path::Path;

use super::Location;
use super::limits::{MAX_ALIAS_EXPANSION, MAX_FILE_BYTES, MAX_NESTING, MAX_VALUES};

#[derive(Debug, thiserror::Error)]
#[error("{location}: {cause}")]
pub struct ManifestError {
    pub location: Location,
    pub cause: Cause,
}

impl ManifestError {
    pub fn at(location: Location, cause: impl Into<String>) -> Self {
        Cause::Invalid(cause.into()).at(location)
    }

    pub(super) fn io(path: &Path, error: io::Error) -> Self {
        Cause::Io(error).in_path(path)
    }
}

#[derive(Debug, thiserror::Error)]
pub enum Cause {
    #[error("cannot read it: {0}")]
    Io(io::Error),
    #[error("URLs are not fetched; download the file, or pipe it to `-f -`")]
    Url,
    #[error("not valid {0} text")]
    Encoding(&'static str),
    #[error("invalid YAML: {0}")]
    Yaml(String),
    #[error("invalid JSON: {0}")]
    Json(String),
    #[error("this is an unrendered Helm template; pipe the output of `helm template` to `-f -`")]
    Template,
    #[error("duplicate key{}, first set on line {first}", quoted(.key))]
    DuplicateKey { key: Option<String>, first: usize },
    #[error("expected a Kubernetes object, found {0}")]
    NotAnObject(&'static str),
    #[error("not a whole Kubernetes object: `{0}` is missing")]
    Missing(&'static str),
    #[error("{field} must be {expected}, but is {found}")]
    WrongType { field: String, expected: &'static str, found: &'static str },
    #[error("expected one document, found a second")]
    SecondDocument,
    #[error("larger than the limit of {} MiB", MAX_FILE_BYTES >> 20)]
    TooLarge,
    #[error("nested deeper than the limit of {MAX_NESTING} levels")]
    TooDeep,
    #[error("holds more than the limit of {MAX_VALUES} values")]
    TooManyValues,
    #[error("aliases expand beyond the limit of {MAX_ALIAS_EXPANSION} values")]
    TooManyAliases,
    #[error("too many comments follow a quote or bracket with no space; put one before each `#`")]
    TooManyRepairs,
    #[error("cannot run {program}: {source}")]
    CannotRun { program: String, source: io::Error },
    #[error("{program} failed: {message}")]
    ProgramFailed { program: String, message: String },
    #[error("neither kubectl nor kustomize was found to build it")]
    NoKustomize,
    #[error("not a folder with a kustomization.yaml")]
    NoKustomization,
    #[error("not in a git repository, so it has no earlier version")]
    NotInRepository,
    #[error("a pipe has no earlier version; render that as well, and pass it with --current")]
    PipeHasNoPast,
    #[error("nothing came through this pipe; did its command fail?")]
    EmptyPipe,
    #[error("the command printed nothing; did a part of it fail?")]
    NoOutput,
    #[error(
        "the earlier revision lacks this, so the same command cannot render it; render what was deployed, and pass that with --current (/dev/null for a new release)"
    )]
    NotInRevision,
    #[error(
        "this is outside the repository and has no earlier version, yet it has values of the ScyllaCluster; make it within --render, or pass what was deployed with --current"
    )]
    ValuesFromOutside,
    #[error("both revisions would read this from the work tree; give --render a relative path")]
    SameOnBothSides,
    #[error("a symbolic link here leads out of the repository, to what has no earlier version")]
    LinkLeaves,
    #[error("the submodule {0} lacks the commit that it had at that revision; initialise it, or fetch its history")]
    SubmoduleMissing(String),
    #[error("this kustomization {0}, which -f would not see; name each overlay with -k")]
    Unbuilt(&'static str),
    #[error("git knows no revision `{0}`; a shallow clone may have to fetch it first")]
    UnknownReference(String),
    #[error("not a must-gather folder")]
    NotMustGather,
    #[error("{0}")]
    Invalid(String),
}

impl Cause {
    pub(super) fn at(self, location: Location) -> ManifestError {
        ManifestError { location, cause: self }
    }

    pub(super) fn in_path(self, path: &Path) -> ManifestError {
        self.at(Location::whole_file(&path.to_string_lossy()))
    }

    pub(super) fn on(self, line: usize) -> Fault {
        Fault { line, cause: self }
    }
}

/// An error inside a text whose name is not known yet.
#[derive(Debug)]
pub(super) struct Fault {
    pub line: usize,
    pub cause: Cause,
}

impl Fault {
    pub fn in_file(self, file: &str) -> ManifestError {
        self.cause.at(Location::new(file, self.line))
    }
}

fn quoted(key: &Option<String>) -> String {
    key.as_ref().map(|key| format!(" `{:.80}`", key.escape_debug().to_string())).unwrap_or_default()
}
