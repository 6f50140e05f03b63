//! Upgrades of the operator that are not supported, or that this cluster would break.

use super::needs::nothing_more;
use super::rejected::REJECTED;
use super::{Check, Context};
use crate::k8s::path::Path;
use crate::model::finding::{Finding, FindingKind, Severity};
use crate::operator::admission::{self, Rejection};
use crate::operator::release::{Behaviour, Release};
use crate::util::words;

pub const OPERATOR_UPGRADE_PATH: FindingKind = FindingKind {
    id: "operator-upgrade-path",
    severity: Severity::Error,
    meaning: "The operator upgrade skips a minor, goes backwards, or leads to a release that will not start with this cluster.",
    advice: "Upgrade one minor at a time, and let every cluster finish rolling in between.",
};

pub const CHECK: Check = Check { defines: &[OPERATOR_UPGRADE_PATH], needs: nothing_more, run: &[path, refused_specs] };

fn path(context: &Context) -> Vec<Finding> {
    let from = context.former_release();
    let to = context.release();
    let finding = |message: String, remedy: String| Finding::new(OPERATOR_UPGRADE_PATH, message, remedy);
    let unsupported = if (to.major, to.minor) < (from.major, from.minor) {
        Some(finding(
            format!("Going back from operator {from} to {to} is not supported."),
            format!("Stay on {}.", from.minor_name()),
        ))
    } else if to.major == from.major && to.minor - from.minor > 1 {
        let skipped = (from.minor + 1..to.minor).take(100).map(|minor| Release { minor, ..to }.minor_name());
        Some(finding(
            format!(
                "Going from operator {from} to {to} skips {}. Only one minor at a time is supported.",
                words::list(skipped)
            ),
            format!(
                "Upgrade to {} first, and let every cluster finish rolling before the next minor.",
                Release { minor: from.minor + 1, ..from }.minor_name()
            ),
        ))
    } else {
        None
    };
    let gains = |behaviour| to.does(behaviour) && !from.does(behaviour);
    let manager = gains(Behaviour::EmbedsManagerController).then(|| {
        finding(
            format!("Operator {} has the controller for ScyllaDB Manager built in.", to.minor_name()),
            "If ScyllaDB Manager is installed, first delete its Deployment scylla-manager-controller.".into(),
        )
        .with_severity(Severity::Info)
    });
    unsupported.into_iter().chain(manager).collect()
}

/// The stored object is not checked again until its next update, which then fails whatever it is about.
fn refused_specs(context: &Context) -> Vec<Finding> {
    let (Some(from), to) = (context.input.leaving, context.release()) else { return Vec::new() };
    let known = admission::review(None, context.desired(), from);
    let new = admission::review(None, context.desired(), to).into_iter();
    let finding = |Rejection { path, complaint, remedy, .. }: Rejection| {
        let is_task_name = path.last_key() == Some("name")
            && ["spec.repairs", "spec.backups"].iter().any(|tasks| path.starts_with(&Path::of(tasks)));
        let (id, consequence) = match is_task_name && to.does(Behaviour::ChecksTaskNamesAtStart) {
            true => (OPERATOR_UPGRADE_PATH, "does not start, for any cluster, while"),
            false => (REJECTED, "refuses every update of this cluster while"),
        };
        let message = format!("{path} {complaint} Operator {to} {consequence} that is so.");
        Finding::new(id, message, format!("{remedy} Do that before the upgrade.")).at(path)
    };
    new.filter(|rejection| known.iter().all(|known| known.path != rejection.path)).map(finding).collect()
}
