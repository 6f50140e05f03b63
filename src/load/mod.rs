//! From files, the policy and the live cluster to the planner's input.

pub mod backlog;
pub mod collateral;
pub mod configuration;
pub mod current;
pub mod desired;
pub mod extras;
pub mod gitops;
pub mod helm;
pub mod members;
mod node_exporter;
pub mod operator_config;
pub mod pairing;
pub mod past;
pub mod policy;
pub mod probe;
pub mod request;
pub mod sorting;
pub mod sources;
pub mod survey;
pub mod unplannable;

use crate::client::ClientError;
use crate::client::connection::helm::HelmMismatch;
use crate::manifest::ManifestError;
use crate::manifest::helm::HelmCommandError;

#[derive(Debug, thiserror::Error)]
pub enum LoadError {
    #[error(transparent)]
    Manifest(#[from] ManifestError),
    #[error(transparent)]
    Client(#[from] ClientError),
    #[error(transparent)]
    HelmCommand(#[from] HelmCommandError),
    #[error(transparent)]
    HelmMismatch(#[from] HelmMismatch),
    /// The flags or files ask for something that makes no sense.
    #[error("{0}")]
    Usage(String),
}
