//! Fields that we, or the operator's release, do not know.

use super::needs::nothing_more;
use super::{Check, Context};
use crate::model::finding::{Finding, FindingKind, Severity};
use crate::operator::schema::Problem;
use crate::util::json::or_empty;

pub const UNKNOWN_FIELD: FindingKind = FindingKind {
    id: "unknown-field",
    severity: Severity::Error,
    meaning: "The manifest has a field that this release's CRD lacks. kubectl refuses it; Helm and other lenient clients drop it silently.",
    advice: "Correct the spelling or the indentation, or upgrade the operator and its CRDs.",
};

pub const CHECK: Check = Check { defines: &[UNKNOWN_FIELD], needs: nothing_more, run: &[unruled_fields] };

/// Fields that are served although we do not know them, where they change.
fn unruled_fields(context: &Context) -> Vec<Finding> {
    let changed = context
        .input
        .unruled
        .iter()
        .filter(|issue| context.changes.iter().any(|change| change.path.overlaps(&issue.path)));
    let findings = changed.map(|issue| {
        let path = &issue.path;
        let (severity, message, remedy) = match &issue.problem {
            Problem::Unknown { likely: Some(name) } if path.get(or_empty(&context.input.stored)).is_null() => (
                Severity::Error,
                format!("{path} is accepted by this cluster, but looks like a misspelling of {name}."),
                format!("Rename it to {name}."),
            ),
            Problem::TooNew { since } => {
                let message = format!("{path} is accepted by the CRD, but operator {} ignores it.", context.release());
                (Severity::Warning, message, format!("Upgrade the operator to {}.", since.minor_name()))
            }
            _ => (
                Severity::Warning,
                format!("There is no rule for {path}; it is counted as a restart."),
                "Upgrade the plugin.".to_owned(),
            ),
        };
        Finding::new(UNKNOWN_FIELD, message, remedy).with_severity(severity).at(path.clone())
    });
    findings.collect()
}
