//! A ScyllaDB release that the operator does not list.

use super::needs::nothing_more;
use super::shared::version::{at_version, changes_version, wanted};
use super::{Check, Context};
use crate::model::finding::{Finding, FindingKind, Severity};
use crate::scylladb::upgrade::Minor;
use crate::scylladb::version::Version;
use crate::util::words;

pub const SUPPORT_MATRIX: FindingKind = FindingKind {
    id: "support-matrix",
    severity: Severity::Warning,
    meaning: "The operator's support matrix does not list this ScyllaDB release. It is a warning only where an operator upgrade ends the support.",
    advice: "Upgrade ScyllaDB to a release that both operators list.",
};

pub const CHECK: Check = Check { defines: &[SUPPORT_MATRIX], needs: nothing_more, run: &[support] };

/// Many clusters run well outside the matrix, so this is raised only when one of the two versions changes.
fn support(context: &Context) -> Vec<Finding> {
    let release = context.release();
    let former = context.former_release();
    let is_a_new_pair = release != former || changes_version(context);
    let unlisted = wanted(context).filter(|&version| is_a_new_pair && !release.supports(version));
    let finding = |version: Version| {
        let message = format!(
            "Operator {} does not list ScyllaDB {} as supported, but {}.",
            release.minor_name(),
            Minor::of(version),
            words::list(release.supported())
        );
        let finding = Finding::new(
            SUPPORT_MATRIX,
            message,
            if release == former {
                "Upgrade the operator first, or choose one of those."
            } else {
                "Upgrade ScyllaDB to one of those."
            },
        );
        at_version(finding).info_unless(former.supports(version))
    };
    unlisted.map(finding).into_iter().collect()
}
