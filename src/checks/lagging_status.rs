//! A rack that could be emptied, and then not removed.

use super::needs::nothing_more;
use super::rejected::REJECTED;
use super::{Check, Context};
use crate::engine::stages;
use crate::k8s::diff;
use crate::k8s::path::Path;
use crate::model::finding::Finding;
use crate::operator::handoff;
use crate::operator::release::Behaviour;
use crate::util::json::or_empty;

pub const CHECK: Check = Check { defines: &[], needs: nothing_more, run: &[removal_behind_a_lagging_status] };

/// The webhook removes a rack only on a status that is up to date. That must be known before the rack is emptied.
fn removal_behind_a_lagging_status(context: &Context) -> Vec<Finding> {
    let before = context.before();
    let stored = or_empty(&context.input.stored);
    let removed =
        before.cluster.racks().iter().find(|rack| rack.size() > 0 && context.desired().rack(&rack.name).is_none());
    if context.is_direct() || !context.release().does(Behaviour::CopiesGeneration) {
        return Vec::new();
    }
    let Some(rack) = removed else {
        return Vec::new();
    };
    let lags = stored["status"]["observedGeneration"]
        .as_i64()
        .is_some_and(|seen| Some(seen) < stored["metadata"]["generation"].as_i64());
    let first_write = diff::edits(before.cluster.body(), stages::settings(before, context.desired()).body());
    let mut in_the_spec = first_write.iter().filter(|edit| edit.path.starts_with(&Path::of("spec"))).peekable();
    let will_lag = in_the_spec.peek().is_some() && in_the_spec.all(|edit| handoff::skips_the_datacenter(&edit.path));
    let message = format!(
        "Rack {} could be emptied but not removed: on operator {} the status {} behind the spec for good, and the webhook waits for it.",
        rack.name,
        context.release(),
        if lags { "is" } else { "would fall" },
    );
    let remedy = "Set its members to 0 for now, and remove it after upgrading the operator to 1.19.2, 1.20.1 or later.";
    Vec::from_iter((lags || will_lag).then(|| Finding::new(REJECTED, message, remedy).at(Path::rack(&rack.name))))
}
