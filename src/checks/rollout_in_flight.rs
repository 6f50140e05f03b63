//! An earlier change that has not finished.

use super::needs::nothing_more;
use super::{Check, Context};
use crate::model::finding::{Finding, FindingKind, Severity};
use crate::util::words;

pub const ROLLOUT_IN_FLIGHT: FindingKind = FindingKind {
    id: "rollout-in-flight",
    severity: Severity::Warning,
    meaning: "An earlier change has not reached every pod yet. Its remaining steps are part of this plan.",
    advice: "Let it finish first, or take it over with `apply --safe`.",
};

pub const CHECK: Check = Check { defines: &[ROLLOUT_IN_FLIGHT], needs: nothing_more, run: &[rollout_in_flight] };

fn rollout_in_flight(context: &Context) -> Vec<Finding> {
    let before = context.before();
    let unfinished = before.racks.iter().filter(|rack| {
        !rack.is_restrained()
            && (rack.frontier() > 0 || (before.awaits_template(rack) && !context.input.rolls_with_the_fleet()))
    });
    let lacking = words::list(before.racks.iter().filter(|rack| rack.lacks_stateful_set).map(|rack| &rack.name));
    let racks = words::list(unfinished.map(|rack| &rack.name));
    let message = if before.report.upgrading {
        "A ScyllaDB upgrade is running; follow status.upgrade.".to_owned()
    } else if before.exists && !lacking.is_empty() {
        format!("Rack {lacking} has no StatefulSet.")
    } else if !racks.is_empty() {
        format!("An earlier change has yet to reach every pod of rack {racks}.")
    } else if before.exists && before.awaits_scaling() {
        "An earlier change of members is not finished.".to_owned()
    } else {
        return Vec::new();
    };
    let finding = Finding::new(
        ROLLOUT_IN_FLIGHT,
        format!("{message} What is left of it is among the steps."),
        ROLLOUT_IN_FLIGHT.advice,
    );
    vec![finding.info_unless(context.is_direct())]
}
