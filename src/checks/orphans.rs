//! Nodes that have outlived their ScyllaCluster or their StatefulSet.

use super::Context;
use crate::engine::orphans::{self, Misfit};
use crate::finding::{Finding, FindingId, Severity};
use crate::object::path::Path;
use crate::words;

pub fn misfits(context: &Context) -> Vec<Finding> {
    let before = context.before();
    let misfits = match (context.is_direct(), before.exists) {
        (true, _) => orphans::misfits(before, context.desired()),
        (false, true) => orphans::misfits(before, &before.cluster),
        (false, false) => orphans::against_creating(before, &context.subject.target),
    };
    let finding = |misfit: &Misfit| {
        // The direct route's restarts are among its steps, where quorum judges them.
        let only_restarts = context.is_direct() && matches!(misfit, Misfit::Template { .. } | Misfit::Unproven { .. });
        of_misfit(misfit).with_severity(if only_restarts { Severity::Warning } else { Severity::Error })
    };
    misfits.iter().map(finding).collect()
}

pub fn of_misfit(misfit: &Misfit) -> Finding {
    const TWO_STEPS: &str = "Write the ScyllaCluster as its nodes run now, and make the change in a second apply.";
    let finding = |message: String, remedy: &str| Finding::new(FindingId::OrphanedNodes, message, remedy);
    match misfit {
        Misfit::OtherDatacenter(object) => finding(
            format!(
                "{object} belongs to an earlier cluster of this name, with another datacenter name. The operator would delete its StatefulSets, and put its pods behind this cluster's Service."
            ),
            "Keep the datacenter's name, or give the new cluster a name of its own.",
        )
        .at(Path::of("spec.datacenter.name")),
        Misfit::RackMissing { rack } => finding(
            format!("Rack {rack} still has nodes, and the manifest lacks it. They would be lost with no decommission."),
            "Put the rack in the manifest. If its claims hold nothing that is needed, delete them first.",
        )
        .at(Path::racks()),
        Misfit::FewerMembers { rack, there, wanted } => finding(
            format!(
                "Rack {rack} still has {}, and the spec asks for {wanted}. The others would be decommissioned or, with no StatefulSet, just stopped.",
                words::count(*there as usize, "node")
            ),
            &format!("Write it with `members: {there}`, and scale down in a second apply."),
        )
        .at(Path::rack(rack).key("members")),
        Misfit::Storage { rack } => finding(
            format!(
                "The StatefulSet of rack {rack} is still there with other storage. That cannot be changed, so the operator would fail on it for ever."
            ),
            "Delete the StatefulSet too, with `--cascade=orphan`, or keep the storage as it was.",
        )
        .at(Path::rack(rack).key("storage")),
        Misfit::Broadcast { rack } => finding(
            format!("The nodes of rack {rack} broadcast another kind of address than the spec asks for, and would restart with a new one."),
            "Keep spec.exposeOptions as it was.",
        )
        .at(Path::of("spec.exposeOptions")),
        Misfit::SkippedUpgrade { rack, running } => finding(
            format!(
                "Rack {rack} runs ScyllaDB {running} and has no StatefulSet, so the operator would restart it into this version without its upgrade hooks: no snapshots, no drain and no wait for schema agreement."
            ),
            TWO_STEPS,
        )
        .at(Path::of("spec.version")),
        Misfit::Template { rack, differences } => finding(
            format!(
                "The orphaned pods of rack {rack} differ from the spec in {}, and would restart as soon as the operator takes them over.",
                words::list(differences)
            ),
            TWO_STEPS,
        ),
        Misfit::Unproven { rack } => finding(
            format!(
                "Rack {rack} has pods and no StatefulSet. A new one restarts them at once unless its template is exactly theirs, and that cannot be told."
            ),
            "It takes one ControllerRevision for all of the pods, and the operator's Deployment: be allowed to read both, or put them in --current.",
        ),
        Misfit::Busy => finding(
            "The orphaned nodes are in the middle of an upgrade or a decommission.".into(),
            "Put back the very ScyllaCluster that was deleted, with `kubectl create`, and let that finish.",
        ),
    }
}

/// A creation whose nodes start on the data of an earlier cluster.
pub fn old_data(context: &Context) -> Vec<Finding> {
    let before = context.before();
    let stopped: Vec<_> = before.nodes(|node| !node.has_pod()).map(|(seat, _)| before.pod_name(seat)).collect();
    if before.exists || stopped.is_empty() {
        return Vec::new();
    }
    let message = format!(
        "This brings back an earlier cluster: {} would start on the old claims, with the old data, all with no gate.",
        words::list(&stopped)
    );
    let remedy = "Keep the ScyllaDB version and the racks that the data was written with. For an empty cluster, delete the claims first.";
    vec![Finding::new(FindingId::LeftoverVolume, message, remedy)]
}
