//! Edits of a StatefulSet's pod template that this change makes the operator undo.

use std::collections::BTreeSet;

use super::needs::nothing_more;
use super::redundant_rollout::REDUNDANT_ROLLOUT;
use super::{Check, Context};
use crate::engine::adoption;
use crate::engine::route::StepKind;
use crate::model::finding::{Finding, FindingKind, Severity};
use crate::model::state::Rack;
use crate::operator::pod_inputs::Input;
use crate::operator::template::{Difference, Template};
use crate::util::json::Lenient;
use crate::util::words;

pub const TEMPLATE_EDITED: FindingKind = FindingKind {
    id: "template-edited",
    severity: Severity::Warning,
    meaning: "Someone has edited a StatefulSet's pod template. The operator leaves that until it next has any reason to write the StatefulSet, such as a new member. Then the edit is lost, and the pods restart.",
    advice: "Put the setting in the ScyllaCluster with this change, or make sure that it is no longer needed.",
};

pub const CHECK: Check = Check { defines: &[TEMPLATE_EDITED], needs: nothing_more, run: &[undone] };

fn undone(context: &Context) -> Vec<Finding> {
    context.before().racks.iter().filter_map(|rack| undone_in(context, rack)).collect()
}

fn undone_in(context: &Context, rack: &Rack) -> Option<Finding> {
    let name = &rack.name;
    let live = &rack.revision.template;
    let mut edits = rack.operator_template.as_ref()?.differences(live);
    let restarts = context.route.steps_of(StepKind::Restart).filter(|step| step.rack.as_ref() == Some(name));
    let restarted: BTreeSet<_> = restarts.filter_map(|step| step.pod.as_ref()).collect();
    let wanted = context.route.end.required_of(name)?;
    let remaining = live.differences(wanted);
    edits.retain(|edit| remaining.contains(edit));
    if restarted.is_empty() || edits.is_empty() {
        return None;
    }
    let message = format!(
        "The pod template of rack {name} was edited by hand: {}. This change makes the operator undo that, and the pods restart.",
        words::list(edits.iter().map(|edit| in_words(edit, live)))
    );
    if !edits.iter().all(|edit| adoption::needs_no_restart(edit, wanted, &context.input.settings.adopt_keys)) {
        return Some(Finding::new(TEMPLATE_EDITED, message, TEMPLATE_EDITED.advice));
    }
    let explained: BTreeSet<_> = context.changes.iter().flat_map(|change| &change.pods).collect();
    let remedy = "Use `kubectl scylla apply --safe`, which adopts the running pods instead.";
    (!restarted.is_subset(&explained)).then(|| Finding::new(REDUNDANT_ROLLOUT, message, remedy))
}

fn in_words(edit: &Difference, live: &Template) -> String {
    match edit {
        Difference::Input(Input::HandEdits) => {
            words::list(live.get(Input::HandEdits).items().iter().map(Lenient::text))
        }
        _ => edit.to_string(),
    }
}
