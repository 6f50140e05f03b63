//! The user's own Helm, and the command that they type for it.

mod command;
mod flags;
mod release;
mod shown;
mod template;

pub use command::{HelmCommand, HelmCommandError, HelmVerb};
pub use release::HelmPreview;
pub(super) use template::ensure_dependencies;
