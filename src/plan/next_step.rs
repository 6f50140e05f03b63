//! What to run after a plan.

use super::{Plan, PlanOperation};
use crate::checks::{self, Context};
use crate::engine::route::Outcome;
use crate::input::transition::Transition;
use crate::k8s::path::Path;
use crate::model::finding::{Finding, Severity};
use crate::model::settings::RouteKind;

/// Whether `apply --safe` would begin. Only the gated route's `findings` are known, so the checks may run once more.
pub(super) fn safe_route_is_open(context: &Context, findings: &[Finding]) -> bool {
    let settings = &context.input.settings;
    let has_an_error = |findings: &[Finding]| {
        findings
            .iter()
            .any(|finding| finding.severity == Severity::Error && !settings.allowed.contains(finding.kind.id))
    };
    let has_one_of_its_own = || {
        let mut transition = Transition::clone(context.input);
        transition.settings.route = RouteKind::Safe;
        let input = context.input.with_transition(transition);
        has_an_error(&checks::run(&Context { input: &input, route: context.safe, ..*context }))
    };
    context.safe.outcome == Outcome::Completes
        && !(has_an_error(findings) && (!context.is_direct() || has_one_of_its_own()))
}

/// Who is to write the change.
#[derive(Clone, Copy)]
pub enum Delivery<'a> {
    /// `apply --safe` with these arguments.
    Apply(&'a str),
    /// Flux, Argo CD, or whatever upgrades the operator.
    Another,
}

pub fn advice(plan: &Plan, delivery: Delivery) -> Option<String> {
    let target = &plan.target;
    let changes_config = plan.changes.iter().any(|change| change.path.starts_with(&Path::of("ConfigMap")));
    let touches_nodes = plan.direct.steps.iter().any(|step| step.pod.is_some());
    Some(match delivery {
        _ if plan.is_being_applied => format!("Wait for that apply: `{}`", target.command("status --watch")),
        // The findings say what is to be done.
        _ if plan.operation == PlanOperation::Delete || plan.changes.is_empty() => return None,
        _ if !plan.safe_route_is_open && plan.severity() < Some(Severity::Error) => {
            "`--route safe` shows why `apply --safe` would refuse this.".into()
        }
        _ if !plan.safe_route_is_open => "Fix the errors below, and plan again.".into(),
        _ if !touches_nodes && !changes_config && plan.severity() < Some(Severity::Error) => {
            "Write it as you usually do.".into()
        }
        Delivery::Apply(arguments) if changes_config => {
            format!("`kubectl scylla apply --safe --restart-for-config {arguments}`")
        }
        Delivery::Apply(arguments) => format!("`kubectl scylla apply --safe {arguments}`"),
        // A hold does not keep the operator from scaling.
        Delivery::Another if plan.scales() => {
            "`plan --emit-stages DIR` splits it into changes that are safe to merge one by one.".into()
        }
        Delivery::Another => {
            format!("`{}`, then make the change, then `{}`", target.command("hold"), target.command("apply --safe"))
        }
    })
}
