//! An operator image whose tag can move.

use super::needs::nothing_more;
use super::{Check, Context};
use crate::model::finding::{Finding, FindingKind, Severity};
use crate::observe;
use crate::operator::release::Release;

pub const FLOATING_TAG: FindingKind = FindingKind {
    id: "floating-tag",
    severity: Severity::Warning,
    meaning: "The operator's image tag can move, so a restart of its pod can be an upgrade that nobody planned. A tag that names a minor is only `info`.",
    advice: "Pin the image to a full version or a digest.",
};

pub const CHECK: Check = Check { defines: &[FLOATING_TAG], needs: nothing_more, run: &[floating_tag] };

fn floating_tag(context: &Context) -> Vec<Finding> {
    let container = context.input.leaving.and_then(|_| observe::operator_container(&context.surroundings.current));
    let Some(image) = container.and_then(|container| container["image"].as_str()) else { return Vec::new() };
    let tag = image.rsplit('/').next().and_then(|name| name.split_once(':')).map_or("latest", |(_, tag)| tag);
    let (severity, reach) = match tag {
        _ if image.contains('@') => return Vec::new(),
        "latest" => (Severity::Warning, "any release, with no regard for the upgrade path or the CRDs"),
        _ if tag.parse::<Release>().is_ok() && tag.matches('.').count() == 1 => (Severity::Info, "a later patch"),
        _ => return Vec::new(),
    };
    let message = format!("The operator runs {image}, whose tag moves: a restart of its pod may bring {reach}.");
    let remedy = format!("Pin the image to {} or to its digest.", context.release());
    vec![Finding::new(FLOATING_TAG, message, remedy).with_severity(severity)]
}
