//! Edits of a StatefulSet's pod template that this change makes the operator undo.

use std::collections::BTreeSet;

use super::Context;
use crate::engine::adoption;
use crate::engine::route::StepKind;
use crate::engine::state::Rack;
use crate::finding::{Finding, FindingId};
use crate::json::Lenient;
use crate::operator::template::{Difference, Input, Template};
use crate::words;

pub fn undone(context: &Context) -> Vec<Finding> {
    context.before().racks.iter().filter_map(|rack| undone_in(context, rack)).collect()
}

fn undone_in(context: &Context, rack: &Rack) -> Option<Finding> {
    let (name, live) = (&rack.name, &rack.revision.template);
    let mut edits = rack.believed.as_ref()?.differences(live);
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
    if !edits.iter().all(|edit| adoption::needs_no_restart(edit, wanted, &context.subject.settings.adopt_keys)) {
        return Some(Finding::new(FindingId::TemplateEdited, message, FindingId::TemplateEdited.advice()));
    }
    let explained: BTreeSet<_> = context.changes.iter().flat_map(|change| &change.pods).collect();
    let remedy = "Use `kubectl scylla apply --safe`, which adopts the running pods instead.";
    (!restarted.is_subset(&explained)).then(|| Finding::new(FindingId::RedundantRollout, message, remedy))
}

fn in_words(edit: &Difference, live: &Template) -> String {
    match edit {
        Difference::Input(Input::HandEdits) => {
            words::list(live.get(Input::HandEdits).items().iter().map(Lenient::text))
        }
        _ => edit.to_string(),
    }
}
