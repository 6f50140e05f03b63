//! What to run after a plan.

use serde::Serialize;

use super::{Plan, PlanOperation};
use crate::checks::evidence_missing::EVIDENCE_MISSING;
use crate::checks::{self, Context};
use crate::engine::route::Outcome;
use crate::input::surroundings::ApplyRunner;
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

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub enum NextStep {
    #[serde(rename = "nextCommand")]
    Run(String),
    /// In words, with any commands in backquotes.
    #[serde(rename = "next")]
    Do(String),
}

/// What one plan asks of the input that it is from. A later one goes before an earlier.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Asked {
    Nothing,
    PlainWrite,
    SafeRoute,
    SafeRouteWithConfig,
    Evidence,
    AnotherRoute,
    Fixes,
}

fn asked(plan: &Plan) -> Asked {
    let has_errors = plan.severity() == Some(Severity::Error);
    let lacks_evidence = plan.findings.iter().any(|finding| finding.kind == EVIDENCE_MISSING && !finding.allowed);
    let touches_nodes =
        [&plan.direct, &plan.safe].iter().flat_map(|route| &route.steps).any(|step| !step.is_mechanical);
    match plan.operation {
        PlanOperation::Delete if has_errors => Asked::Fixes,
        _ if plan.changes.is_empty() => Asked::Nothing,
        _ if !plan.safe_route_is_open && has_errors => Asked::Fixes,
        _ if !plan.safe_route_is_open => Asked::AnotherRoute,
        _ if lacks_evidence => Asked::Evidence,
        _ if plan.changes.iter().any(|change| change.path.starts_with(&Path::of("ConfigMap"))) => {
            Asked::SafeRouteWithConfig
        }
        _ if touches_nodes || has_errors || plan.direct.outcome != Outcome::Completes => Asked::SafeRoute,
        _ => Asked::PlainWrite,
    }
}

/// An input is written as a whole, so all of its plans give one advice. `arguments` are those of `apply --safe`, or None
/// if that cannot write this input.
pub fn advise(plans: &mut [Plan], arguments: Option<impl Fn() -> String>) {
    let of_all = plans.iter().map(asked).max().unwrap_or(Asked::Nothing);
    let arguments = arguments.filter(|_| of_all > Asked::PlainWrite).map(|arguments| arguments());
    for plan in plans {
        plan.next = advice(plan, of_all, arguments.as_deref().filter(|_| !plan.is_of_a_release));
    }
}

fn advice(plan: &Plan, of_all: Asked, arguments: Option<&str>) -> Option<NextStep> {
    let command = |verb| plan.target.command(verb);
    let words = match (&plan.apply, of_all, arguments) {
        (Some(ApplyRunner::Alive(_)), ..) => return Some(NextStep::Run(command("status --watch"))),
        (Some(ApplyRunner::Nobody { is_an_abort }), ..) => {
            return Some(NextStep::Run(command(if *is_an_abort {
                "apply --safe --abort"
            } else {
                "apply --safe --resume"
            })));
        }
        _ if asked(plan) == Asked::Nothing => return None,
        (_, Asked::Nothing | Asked::PlainWrite, _) => "Write it as you usually do.".into(),
        (_, Asked::Fixes, _) => "Fix the errors, and plan again.".into(),
        (_, Asked::AnotherRoute, _) => "`--route safe` shows why `apply --safe` would refuse this.".into(),
        (_, Asked::Evidence, _) => {
            "See to what could not be read, and plan again: `apply --safe` would wait for it.".into()
        }
        (_, Asked::SafeRoute, Some(arguments)) => {
            return Some(NextStep::Run(format!("kubectl scylla apply --safe {arguments}")));
        }
        (_, Asked::SafeRouteWithConfig, Some(arguments)) => {
            return Some(NextStep::Run(format!("kubectl scylla apply --safe --restart-for-config {arguments}")));
        }
        // A hold does not keep the operator from scaling.
        _ if plan.scales() => {
            "`plan --emit-stages DIR` splits it into changes that are safe to merge one by one.".into()
        }
        _ if asked(plan) == Asked::PlainWrite => return None,
        _ if asked(plan) == Asked::SafeRouteWithConfig => format!("Make the change, then `{}`.", command("restart")),
        _ => format!("`{}`, then make the change, then `{}`.", command("hold"), command("apply --safe")),
    };
    Some(NextStep::Do(words))
}
