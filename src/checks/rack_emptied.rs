//! A rack that has lost its `members` field.

use super::needs::nothing_more;
use super::{Check, Context};
use crate::engine::stages;
use crate::k8s::path::Path;
use crate::model::finding::{Finding, FindingKind, Severity};
use crate::util::words;

pub const RACK_EMPTIED: FindingKind = FindingKind {
    id: "rack-emptied",
    severity: Severity::Error,
    meaning: "A rack has no `members`, which means 0: all of its nodes would be decommissioned.",
    advice: "Put `members` back, or write `members: 0` if that is meant.",
};

pub const CHECK: Check = Check { defines: &[RACK_EMPTIED], needs: nothing_more, run: &[emptied_racks] };

fn emptied_racks(context: &Context) -> Vec<Finding> {
    let unset = context.desired().racks().iter().filter(|rack| rack.members.is_none());
    // Under a hold the spec is written already, and only the nodes tell what it was.
    let members = |rack: &str| match context.before().cluster.members_of(rack) {
        0 => stages::running_members(context.before(), rack),
        written => written,
    };
    let emptied = unset.map(|rack| (&rack.name, members(&rack.name))).filter(|(_, members)| *members > 0);
    let finding = |(rack, members): (&String, u32)| {
        let message = format!(
            "Rack {rack} has no members field, which means 0. Its {} would be decommissioned, and the data deleted.",
            words::count(members as usize, "node")
        );
        Finding::new(
            RACK_EMPTIED,
            message,
            format!("Put `members: {members}` back, or write `members: 0` if that is meant."),
        )
        .at(Path::rack(rack).key("members"))
    };
    emptied.map(finding).collect()
}
