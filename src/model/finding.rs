//! What a plan finds. Each kind is defined beside the check that raises it.

use std::fmt;

use serde::Serialize;

use crate::k8s::path::Path;
use crate::manifest::Location;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Info,
    Warning,
    Error,
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Info => "info",
            Self::Warning => "warning",
            Self::Error => "error",
        })
    }
}

/// What `explain`, `--allow`, SARIF and the reference page know of a finding.
#[derive(Clone, Copy, Debug, Serialize)]
#[serde(into = "&str")]
pub struct FindingKind {
    /// Scripts and policy files depend on it, so it never changes.
    pub id: &'static str,
    /// The usual one.
    pub severity: Severity,
    pub meaning: &'static str,
    /// What usually helps. Each finding carries a remedy for its own case.
    pub advice: &'static str,
}

impl PartialEq for FindingKind {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl From<FindingKind> for &'static str {
    fn from(kind: FindingKind) -> Self {
        kind.id
    }
}

impl fmt::Display for FindingKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.id)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Finding {
    #[serde(rename = "id")]
    pub kind: FindingKind,
    pub severity: Severity,
    pub message: String,
    pub remedy: String,
    /// The CQL that the remedy speaks of, in the order to run it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub statements: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub path: Option<Path>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub location: Option<Location>,
    /// Excused by `--allow` or the policy file: shown, but not gated.
    pub allowed: bool,
    #[serde(rename = "allowedBecause", skip_serializing_if = "Option::is_none")]
    pub allowed_because: Option<String>,
}

impl Finding {
    /// A finding of its kind's usual severity.
    pub fn new(kind: FindingKind, message: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self {
            kind,
            severity: kind.severity,
            message: message.into(),
            remedy: remedy.into(),
            statements: Vec::new(),
            path: None,
            location: None,
            allowed: false,
            allowed_because: None,
        }
    }

    pub fn at(self, path: Path) -> Self {
        Self { path: Some(path), ..self }
    }

    pub fn with_statements(self, statements: Vec<String>) -> Self {
        Self { statements, ..self }
    }

    pub fn with_severity(self, severity: Severity) -> Self {
        Self { severity, ..self }
    }

    /// What was there before, and neither worsens with this change nor stands in its way, is only `info`.
    pub fn info_unless(self, concerns_this_change: bool) -> Self {
        if concerns_this_change { self } else { self.with_severity(Severity::Info) }
    }
}
