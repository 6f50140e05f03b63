//! What the API server or the webhook refuses.

use super::needs::nothing_more;
use super::unknown_field::UNKNOWN_FIELD;
use super::{Check, Context};
use crate::model::finding::{Finding, FindingKind, Severity};
use crate::operator::admission::{Ground, Rejection};

pub const REJECTED: FindingKind = FindingKind {
    id: "rejected",
    severity: Severity::Error,
    meaning: "The API server or the operator's webhook refuses the manifest, and nothing changes.",
    advice: "The finding names the way that works instead.",
};

pub const CHECK: Check = Check { defines: &[REJECTED], needs: nothing_more, run: &[rejections] };

fn rejections(context: &Context) -> Vec<Finding> {
    let applies = |rejection: &&Rejection| context.is_direct() || !context.input.gets_past(rejection);
    context.input.rejections.iter().filter(applies).map(of_rejection).collect()
}

pub fn of_rejection(Rejection { path, ground, complaint, remedy }: &Rejection) -> Finding {
    let id = if *ground == Ground::UnknownField { UNKNOWN_FIELD } else { REJECTED };
    Finding::new(id, format!("{path} {complaint}"), remedy).at(path.clone())
}

pub fn for_the_next_change(rejection: &Rejection) -> Finding {
    let finding = of_rejection(rejection).with_severity(Severity::Info);
    Finding { message: format!("The next change would be rejected: {}", finding.message), ..finding }
}
