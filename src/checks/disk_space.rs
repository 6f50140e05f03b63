//! Whether the nodes that stay can hold the data of those that leave.

use std::collections::BTreeMap;

use super::needs::nothing_more;
use super::shared::resizes::{Resize, racks_in_use, resizes};
use super::{Check, Context};
use crate::engine::route::StepKind;
use crate::k8s::quantity::millis;
use crate::model::finding::{Finding, FindingKind, Severity};
use crate::scylladb::database::{QuorumRequirement, Weight};
use crate::scylladb::keyspace::{Factor, Replication};
use crate::scylladb::replicas::Datacenter;

/// Compaction needs the rest. ScyllaDB's own limit, with tablets and incremental compaction, is 90.
const MOST_PERCENT: f64 = 80.0;
const GIB: f64 = (1 << 30) as f64;

pub const DISK_SPACE: FindingKind = FindingKind {
    id: "disk-space",
    severity: Severity::Warning,
    meaning: "After a decommission, a node that stays would have its volume over 80% full. That is reckoned from the load that the nodes report, so it takes the probe or a must-gather folder. Snapshots and the commit log come on top.",
    advice: "Keep the nodes, or first grow the volumes with `apply --safe --grow-volumes`.",
};

pub const CHECK: Check = Check { defines: &[DISK_SPACE], needs: nothing_more, run: &[too_full] };

/// The fullest node after a step.
struct Fullest<'a> {
    leaving: &'a str,
    pod: String,
    load: f64,
    capacity: f64,
}

impl Fullest<'_> {
    fn percent(&self) -> f64 {
        100.0 * self.load / self.capacity
    }
}

fn too_full(context: &Context) -> Vec<Finding> {
    if context.route.count(StepKind::Decommission) == 0 {
        return Vec::new();
    }
    let Some(loads) = rack_loads(context) else { return Vec::new() };
    let shrinks = resizes(context).filter(|resize| resize.step.action == StepKind::Decommission);
    let fullest = shrinks.filter_map(|resize| fullest(context, &loads, &resize));
    let worst = fullest.max_by(|a, b| a.percent().total_cmp(&b.percent())).filter(|it| it.percent() > MOST_PERCENT);
    let finding = |worst: Fullest| {
        let message = format!(
            "Once {} has left, {} would hold about {:.0} GiB on a volume of {:.0} GiB, which is {:.0}%.",
            worst.leaving,
            worst.pod,
            worst.load / GIB,
            worst.capacity / GIB,
            worst.percent()
        );
        Finding::new(DISK_SPACE, message, DISK_SPACE.advice)
    };
    worst.map(finding).into_iter().collect()
}

/// In bytes. A node that has told none counts as the average. None if no node has.
fn rack_loads<'a>(context: &'a Context) -> Option<BTreeMap<&'a str, f64>> {
    let (before, told) = (context.before(), &context.input.usage().loads);
    let average = (!told.is_empty()).then(|| told.values().sum::<f64>() / told.len() as f64)?;
    let mut loads = BTreeMap::new();
    for (node_ref, _) in before.nodes(|_| true) {
        *loads.entry(&*before.racks[node_ref.rack].name).or_default() +=
            told.get(&before.pod_name(node_ref)).unwrap_or(&average);
    }
    Some(loads)
}

fn fullest<'a>(context: &Context, loads: &BTreeMap<&str, f64>, resize: &Resize<'a>) -> Option<Fullest<'a>> {
    let (start, after) = (context.database.arbiters.without(&context.before().node_counts()), &resize.after);
    let essential = || context.database.requirements.iter().filter(|it| it.weight == Weight::Essential);
    let stays_in_its_rack = racks_in_use(&start) == racks_in_use(after)
        && essential().any(|requirement| has_a_copy_in_each_rack(context, requirement, after));
    // No node holds a second copy of anything.
    let fewest_replicas =
        essential().map(|it| it.replication.factor_in(&after.name).replicas()).filter(|&count| count > 0).min();
    let sharers = after.nodes().max(fewest_replicas?.min(start.nodes()));
    let even_share = loads.values().sum::<f64>() / f64::from(sharers);

    let receivers =
        after.racks.iter().filter(|rack| rack.nodes > 0 && (!stays_in_its_rack || rack.name == resize.rack));
    let of_racks = receivers.filter_map(|rack| {
        let own = loads.get(&*rack.name).filter(|_| stays_in_its_rack);
        let load = own.map_or(even_share, |load| load / f64::from(rack.nodes));
        let pods = (0..rack.nodes).map(|ordinal| context.desired().pod_name(&rack.name, ordinal));
        let sized = pods.filter_map(|pod| Some((capacity(context, &rack.name, &pod)?, pod)));
        let (capacity, pod) = sized.min_by(|a, b| a.0.total_cmp(&b.0))?;
        Some(Fullest { leaving: resize.step.pod.as_deref()?, pod, load, capacity })
    });
    of_racks.max_by(|a, b| a.percent().total_cmp(&b.percent()))
}

fn has_a_copy_in_each_rack(context: &Context, requirement: &QuorumRequirement, nodes: &Datacenter) -> bool {
    match (&requirement.replication, requirement.replication.factor_in(&nodes.name)) {
        (Replication::Simple(_), _) => false,
        (_, Factor::Racks(_)) => true,
        (_, Factor::Count(count)) => {
            context.database.tablets_stay_in_their_rack || (count as usize == racks_in_use(nodes) && count > 1)
        }
    }
}

/// In bytes. A claim may be larger than the spec says, and one that is to grow does so first.
fn capacity(context: &Context, rack: &str, pod: &str) -> Option<f64> {
    let spec = context.desired().rack(rack).or(context.before().cluster.rack(rack));
    let claimed = context.node(pod).claim.and_then(|claim| claim.capacity());
    let size = claimed.max(spec.and_then(|rack| millis(&rack.storage["capacity"])))?;
    (size > 0).then(|| size as f64 / 1000.0)
}
