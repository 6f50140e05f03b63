//! Racks that restart because one ahead of them is removed.

use super::context::started_racks;
use super::needs::nothing_more;
use super::{Check, Context};
use crate::engine::route::StepKind;
use crate::k8s::path::Path;
use crate::model::finding::{Finding, FindingKind, Severity};
use crate::operator::release::Behaviour;
use crate::util::words;

pub const RACK_SHIFT: FindingKind = FindingKind {
    id: "rack-shift",
    severity: Severity::Warning,
    meaning: "A rack is removed from ahead of others. A rack's position is a pod label, so those restart; from operator 1.15 the operator can also crash over it.",
    advice: "Keep the rack with `members: 0`, or use `apply --safe`.",
};

pub const CHECK: Check = Check { defines: &[RACK_SHIFT], needs: nothing_more, run: &[shifted_racks] };

fn shifted_racks(context: &Context) -> Vec<Finding> {
    let former = context.before().cluster.racks();
    let desired = context.desired();
    let Some(position) = former.iter().position(|rack| desired.rack(&rack.name).is_none()) else { return Vec::new() };
    let restarted = started_racks(context.route.steps_of(StepKind::Restart));
    let shifted = former.iter().enumerate().skip(position).filter(|(index, rack)| {
        restarted.contains(rack.name.as_str()) && desired.racks().get(*index).is_none_or(|now| now.name != rack.name)
    });
    let shifted = words::list(shifted.map(|(_, rack)| &rack.name));
    if shifted.is_empty() {
        return Vec::new();
    }
    let removed = &former[position].name;
    let may_crash = context.is_direct() && context.release().does(Behaviour::CrashesOnRackShift);
    let message = format!(
        "Removing rack {removed} moves rack {shifted} up the list. A rack's position is a pod label, so all pods there restart.{}",
        if may_crash { " The operator may also crash over it, and be restarted." } else { "" }
    );
    let remedy = format!("Keep rack {removed} with `members: 0`, which costs nothing.");
    vec![Finding::new(RACK_SHIFT, message, remedy).at(Path::racks()).info_unless(context.is_direct())]
}
