//! A change that restarts a rack twice.

use serde_json::Value;

use super::needs::nothing_more;
use super::{Check, Context};
use crate::engine::route::StepKind;
use crate::k8s::path::Path;
use crate::model::finding::{Finding, FindingKind, Severity};
use crate::operator::pod_inputs::Input;
use crate::operator::release::Behaviour;

pub const REPEATED_ROLLOUT: FindingKind = FindingKind {
    id: "repeated-rollout",
    severity: Severity::Warning,
    meaning: "An Alternator change reaches the pod template in two parts, and the first rack may be restarted once for each.",
    advice: "`apply --safe` waits for both parts, and restarts each pod once.",
};

pub const CHECK: Check = Check { defines: &[REPEATED_ROLLOUT], needs: nothing_more, run: &[repeated] };

fn repeated(context: &Context) -> Vec<Finding> {
    let old = context.before().required.first();
    let new = context.input.desired_templates.first();
    // The other settings are in the managed ConfigMap alone.
    let ports = |alternator: &Value| (alternator.is_null(), alternator["alternator_port"].clone());
    let changes_config =
        old.zip(new).is_some_and(|(old, new)| ports(old.get(Input::Alternator)) != ports(new.get(Input::Alternator)));
    let first = context.route.steps_of(StepKind::Restart).find_map(|step| step.rack.as_ref());
    let may_repeat = changes_config && context.is_direct() && context.release().does(Behaviour::ManagesConfig);
    let finding = |rack| {
        let message = format!(
            "Alternator's settings reach the pod template in two parts, so rack {rack} may be restarted twice."
        );
        Finding::new(REPEATED_ROLLOUT, message, REPEATED_ROLLOUT.advice).at(Path::of("spec.alternator"))
    };
    if may_repeat { Vec::from_iter(first.map(finding)) } else { Vec::new() }
}
