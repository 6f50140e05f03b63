//! What a ScyllaDB upgrade involves.

use super::needs::nothing_more;
use super::shared::version::{at_version, changes_version, wanted};
use super::{Check, Context};
use crate::engine::route::StepKind;
use crate::model::finding::{Finding, FindingKind, Severity};
use crate::scylladb::upgrade::Minor;

pub const UPGRADE_HOOKS: FindingKind = FindingKind {
    id: "upgrade-hooks",
    severity: Severity::Info,
    meaning: "The change is a ScyllaDB upgrade, which the operator runs with its hooks: schema agreement, snapshots and drains. Once the last node has started the new release, the only way back is a restore.",
    advice: "Take a backup first, and follow status.upgrade.",
};

pub const CHECK: Check = Check { defines: &[UPGRADE_HOOKS], needs: nothing_more, run: &[hooks] };

fn hooks(context: &Context) -> Vec<Finding> {
    let before = context.before();
    let spec = &context.desired().spec;
    let is_upgrade = changes_version(context) && before.is_upgrade_to(&spec.version);
    if !is_upgrade {
        return Vec::new();
    }
    let Some(to) = wanted(context) else { return Vec::new() };
    let last = context.route.steps_of(StepKind::Restart).last().and_then(|step| step.pod.as_deref());
    let message = format!(
        "This is a ScyllaDB upgrade with hooks: the operator waits for schema agreement, then drains and snapshots each node before it restarts. The point of no return is when {} starts {to}.{}",
        last.unwrap_or("the last node"),
        Minor::of(to).precondition().map(|text| format!(" {text}")).unwrap_or_default()
    );
    let remedy = format!(
        "Take a backup first. The member counts look fine while a hook runs, so follow `{} -o jsonpath='{{.status.upgrade}}'`.",
        context.kubectl("get scyllacluster", &context.desired().id.name)
    );
    vec![at_version(Finding::new(UPGRADE_HOOKS, message, remedy))]
}
