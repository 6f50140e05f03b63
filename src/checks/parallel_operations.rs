//! What `enableParallelNodeOperations` takes away: with it, a StatefulSet no longer waits for every pod.

use std::collections::BTreeMap;

use super::needs::nothing_more;
use super::{Check, Context};
use crate::engine::route::StepKind;
use crate::k8s::path::Path;
use crate::k8s::views::StatefulSet;
use crate::model::finding::{Finding, FindingKind, Severity};
use crate::operator::parallel::FIELD;
use crate::util::words;

pub const PARALLEL_ROLLOUT: FindingKind = FindingKind {
    id: "parallel-rollout",
    severity: Severity::Warning,
    meaning: "With `enableParallelNodeOperations`, which operator 1.22 turns on for new clusters, a direct rollout goes on stopping nodes after another of the rack has failed. It is `info` where the setting is only assumed.",
    advice: "Use `kubectl scylla apply --safe`, which stops no node while another is down.",
};

pub const HOLD_DROPPED: FindingKind = FindingKind {
    id: "hold-dropped",
    severity: Severity::Error,
    meaning: "`enableParallelNodeOperations` changes while a rack is held. The operator makes each StatefulSet anew for that, with no hold, and what was held back reaches the pods with no gate.",
    advice: "Put the field back until the held change is made, and then change it on its own. `apply --safe -f` takes that order.",
};

pub const CHECK: Check =
    Check { defines: &[PARALLEL_ROLLOUT, HOLD_DROPPED], needs: nothing_more, run: &[rollout, dropped_hold] };

fn rollout(context: &Context) -> Vec<Finding> {
    let mut restarts = BTreeMap::<_, u32>::new();
    for rack in context.route.steps_of(StepKind::Restart).filter_map(|step| step.rack.as_ref()) {
        *restarts.entry(rack).or_default() += 1;
    }
    // A rack's last restart has no further pod to stop.
    restarts.retain(|_, count| *count > 1);
    // In an upgrade the operator moves the partition itself, and only while every pod is Ready.
    let is_stepped = !context.is_direct() || context.before().is_upgrade_to(&context.desired().spec.version);
    if restarts.is_empty() || is_stepped || !context.route.end.is_parallel() {
        return Vec::new();
    }
    let message = format!(
        "With parallel node operations, rack {} waits only for the pods that it has restarted. If another node fails meanwhile, the next is stopped all the same, and two are down.",
        words::list(restarts.keys())
    );
    let is_known = context.desired().spec.enable_parallel_node_operations.is_some();
    vec![Finding::new(PARALLEL_ROLLOUT, message, PARALLEL_ROLLOUT.advice).info_unless(is_known)]
}

fn dropped_hold(context: &Context) -> Vec<Finding> {
    let before = context.before();
    // The safe route writes the field last, but cannot undo what another has written under a hold.
    let to_be = if context.is_direct() { context.route.end.is_parallel() } else { before.is_parallel() };
    let is_recreated = |rack: &str| {
        let name = before.cluster.stateful_set_name(rack);
        let set = context.surroundings.current.find::<StatefulSet>(&before.cluster.id.namespace, &name);
        set.is_some_and(|set| set.is_parallel() != to_be)
    };
    let racks = before.racks.iter().filter(|rack| rack.is_restrained() && is_recreated(&rack.name));
    let racks = words::list(racks.map(|rack| &rack.name));
    if racks.is_empty() || context.route.count(StepKind::Restart) + context.route.count(StepKind::Adopt) == 0 {
        return Vec::new();
    }
    let message = format!(
        "{FIELD} changes, so the operator makes the StatefulSet of rack {racks} anew, without its hold. Its pods then restart with no gate."
    );
    vec![Finding::new(HOLD_DROPPED, message, HOLD_DROPPED.advice).at(Path::of(FIELD))]
}
