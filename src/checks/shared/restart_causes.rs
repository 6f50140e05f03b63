//! Which changes a restart is for.

use std::collections::BTreeSet;

use crate::checks::Context;
use crate::engine::adoption;
use crate::engine::route::StepKind;
use crate::input::changes::Change;
use crate::k8s::path::Path;

pub fn is_bookkeeping(change: &Change) -> bool {
    change.path.starts_with(&Path::of("metadata")) && change.path.last_key().is_some_and(adoption::is_bookkeeping)
}

/// The changes that pass `test` and restart a pod for which every other change passes `is_excusable`, and how many such pods.
pub fn sole_causes<'a>(
    context: &'a Context,
    test: impl Fn(&Change) -> bool,
    is_excusable: impl Fn(&Change) -> bool,
) -> (Vec<&'a Change>, usize) {
    let mut pods: BTreeSet<_> =
        context.route.steps_of(StepKind::Restart).filter_map(|step| step.pod.as_ref()).collect();
    for pod in
        context.changes.iter().filter(|change| !test(change) && !is_excusable(change)).flat_map(|change| &change.pods)
    {
        pods.remove(pod);
    }
    let causes: Vec<_> = context
        .changes
        .iter()
        .filter(|change| test(change) && change.pods.iter().any(|pod| pods.contains(pod)))
        .collect();
    let restarted: BTreeSet<_> =
        causes.iter().flat_map(|change| &change.pods).filter(|pod| pods.contains(pod)).collect();
    (causes, restarted.len())
}
