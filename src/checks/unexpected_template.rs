//! A pod template other than the predicted one, which only a run can meet.

use super::Check;
use super::needs::nothing_more;
use crate::model::finding::{FindingKind, Severity};
use crate::model::overrides::Override;

pub const UNEXPECTED_TEMPLATE: FindingKind = FindingKind {
    id: Override::UnexpectedTemplate.id(),
    severity: Severity::Error,
    meaning: "During `apply --safe`, the operator delivered a pod template other than the predicted one. The run pauses with every rack held.",
    advice: "Read the difference. Resume with `--allow unexpected-template` to restart for it, or abort.",
};

pub const CHECK: Check = Check { defines: &[UNEXPECTED_TEMPLATE], needs: nothing_more, run: &[] };
