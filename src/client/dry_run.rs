//! What the API server says to a write that is not made.

use serde_json::Value;

use super::ClientError;

/// What the API server said to a dry run.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum DryRun {
    Accepted,
    Refused(String),
    /// It may not be made, or its namespace is not there yet.
    NotTried(String),
    Unanswered(String),
}

pub fn verdict(dry_run: Result<Value, ClientError>) -> DryRun {
    match dry_run {
        Ok(_) => DryRun::Accepted,
        Err(ClientError::Refused { code: 403, message, .. })
            if message.contains(" cannot ") && message.contains("User \"") =>
        {
            DryRun::NotTried("not permitted".into())
        }
        Err(ClientError::Refused { code: 400 | 403 | 422, message, .. }) => DryRun::Refused(message),
        // A conflict is no word on the manifest either, but says only that someone else is writing.
        Err(error) if error.is_transient() && !error.is_a_conflict() => DryRun::Unanswered(error.to_string()),
        Err(error) => DryRun::NotTried(error.to_string()),
    }
}
