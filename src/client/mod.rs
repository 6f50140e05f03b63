//! The only code that talks to Kubernetes or ScyllaDB.

pub mod api;
pub mod connection;
pub mod contexts;
pub mod dry_run;
mod fleet_lists;
pub mod patch;
pub mod probe;
pub mod replication;
pub mod stack;
pub mod tunnel;
pub mod watch;

use std::time::Duration;

#[derive(Debug, thiserror::Error)]
pub enum ClientError {
    #[error("cannot use the kubeconfig: {0}")]
    Kubeconfig(String),
    #[error("cannot {doing}: {message}")]
    Refused { doing: String, code: u16, message: String },
    /// Someone else wrote first, or the object is there already.
    #[error("cannot {doing}: {message}")]
    Conflict { doing: String, message: String },
    /// A refusal that asks for a retry.
    #[error("cannot {doing}: {message}")]
    NotYet { doing: String, message: String },
    #[error("cannot {doing}: {cause}")]
    Unreachable { doing: String, cause: String },
    #[error("cannot {doing}: no answer from the API server in {}", humantime::format_duration(*after))]
    TimedOut { doing: String, after: Duration },
    #[error("cannot {doing}: the lock has not been renewed in time")]
    Fenced { doing: String },
}

impl ClientError {
    /// The HTTP status, if the API server answered.
    pub fn code(&self) -> Option<u16> {
        match self {
            Self::Refused { code, .. } => Some(*code),
            _ => None,
        }
    }

    /// For the log, with nothing that the server wrote.
    fn outcome(&self) -> String {
        match self {
            Self::Refused { code, .. } => format!("status {code}"),
            Self::Conflict { .. } => "a conflict".into(),
            _ => "no answer".into(),
        }
    }

    pub fn is_a_conflict(&self) -> bool {
        matches!(self, Self::Conflict { .. })
    }

    /// Whether a write that ended so may have been carried out all the same, or may yet be.
    pub fn leaves_doubt(&self) -> bool {
        matches!(self, Self::Unreachable { .. } | Self::TimedOut { .. } | Self::Refused { code: 500.., .. })
    }

    /// Whether the same request may go through in a moment.
    pub fn is_transient(&self) -> bool {
        matches!(
            self,
            Self::Unreachable { .. }
                | Self::TimedOut { .. }
                | Self::Fenced { .. }
                | Self::Conflict { .. }
                | Self::NotYet { .. }
                | Self::Refused { code: 429 | 500.., .. }
        )
    }
}

/// An error with all of its causes, each once.
fn with_causes(error: &dyn std::error::Error) -> String {
    let causes = std::iter::successors(error.source(), |cause| cause.source()).map(ToString::to_string);
    causes.fold(error.to_string(), |text, cause| if text.contains(&cause) { text } else { format!("{text}: {cause}") })
}
