//! An operator that is newer than any we know.

use super::needs::nothing_more;
use super::{Check, Context};
use crate::model::finding::{Finding, FindingKind, Severity};
use crate::operator::release::NEWEST_KNOWN;

pub const UNKNOWN_OPERATOR: FindingKind = FindingKind {
    id: "unknown-operator",
    severity: Severity::Warning,
    meaning: "The operator is newer than any that this plugin knows, and is planned as the newest known.",
    advice: "Upgrade the plugin.",
};

pub const CHECK: Check = Check { defines: &[UNKNOWN_OPERATOR], needs: nothing_more, run: &[unknown_operator] };

fn unknown_operator(context: &Context) -> Vec<Finding> {
    let release = context.release();
    let message = || {
        format!(
            "Operator {} is newer than this plugin knows, and is planned as {}.",
            release.minor_name(),
            NEWEST_KNOWN.minor_name()
        )
    };
    let finding =
        || Finding::new(UNKNOWN_OPERATOR, message(), "Upgrade the plugin, and read the operator's release notes.");
    release.is_newer_than_known().then(finding).into_iter().collect()
}
