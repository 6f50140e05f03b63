//! The only code that talks to Kubernetes or ScyllaDB.

pub mod api;
mod client;
pub mod connection;
pub mod extras;
pub mod operator_config;
pub mod patch;
pub mod probe;
mod replication;
pub mod survey;
mod tunnel;
pub mod watch;

use std::time::Duration;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot use the kubeconfig: {0}")]
    Kubeconfig(String),
    #[error("cannot {doing}: {message}")]
    Refused { doing: String, code: u16, message: String },
    #[error("cannot {doing}: {cause}")]
    Unreachable { doing: String, cause: String },
    #[error("cannot {doing}: no answer from the API server in {}", humantime::format_duration(*after))]
    TimedOut { doing: String, after: Duration },
    #[error("cannot {doing}: the lock has not been renewed in time")]
    Fenced { doing: String },
}

impl Error {
    /// The HTTP status, if the API server answered.
    pub fn code(&self) -> Option<u16> {
        match self {
            Self::Refused { code, .. } => Some(*code),
            _ => None,
        }
    }

    /// Whether a write that ended so may have been carried out all the same, or may yet be.
    pub fn leaves_doubt(&self) -> bool {
        matches!(self, Self::Unreachable { .. } | Self::TimedOut { .. } | Self::Refused { code: 500.., .. })
    }

    /// Whether the same request may go through in a moment.
    pub fn is_passing(&self) -> bool {
        matches!(
            self,
            Self::Unreachable { .. }
                | Self::TimedOut { .. }
                | Self::Fenced { .. }
                | Self::Refused { code: 409 | 429 | 500.., .. }
        )
    }
}

/// An error with all of its causes, each once.
fn with_causes(error: &dyn std::error::Error) -> String {
    let causes = std::iter::successors(error.source(), |cause| cause.source()).map(ToString::to_string);
    causes.fold(error.to_string(), |text, cause| if text.contains(&cause) { text } else { format!("{text}: {cause}") })
}
