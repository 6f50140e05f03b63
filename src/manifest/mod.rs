//! Files to objects, read as kubectl reads them, with the line of every value.

mod bases;
mod command;
mod document;
mod error;
mod files;
mod folder;
mod git;
pub mod gitops;
pub mod helm;
mod json;
mod kustomization;
mod kustomize;
mod limits;
mod must_gather;
mod objects;
mod place;
mod program;
mod scalar;
mod source;
mod stream;
#[cfg(test)]
mod tests;
mod trace;
mod tree;
mod yaml;

pub use bases::Bases;
pub use command::RenderCommand;
pub use document::{Document, Location};
pub use error::{Cause, ManifestError};
pub use files::{is_a_pipe, load, read_text};
pub use folder::Depth;
pub use git::{Tracking, path_in_repository, repository_root, tracking};
pub use must_gather::{MustGather, NodetoolLog};
pub use objects::{has_a_list, parse, parse_value};
pub use source::{Source, SourceTree};
