//! Nodes that have outlived their ScyllaCluster or their StatefulSet.

use super::needs::nothing_more;
use super::{Check, Context};
use crate::engine::orphans;
use crate::k8s::path::Path;
use crate::model::finding::{Finding, FindingKind, Severity};
use crate::model::orphans::OrphanMismatch;
use crate::util::words;

pub const ORPHANED_NODES: FindingKind = FindingKind {
    id: "orphaned-nodes",
    severity: Severity::Error,
    meaning: "Nodes have outlived their ScyllaCluster or their StatefulSet, and the manifest does not fit them. The operator takes them over, and then stops, decommissions or restarts them with no gate. It is a warning where the direct route only restarts them.",
    advice: "Write the ScyllaCluster as its nodes run now, and make the change in a second apply.",
};

pub const CHECK: Check = Check { defines: &[ORPHANED_NODES], needs: nothing_more, run: &[mismatches] };

fn mismatches(context: &Context) -> Vec<Finding> {
    let before = context.before();
    let mismatches = match (context.is_direct(), before.exists) {
        (true, _) => orphans::mismatches(before, context.desired()),
        (false, true) => orphans::mismatches(before, &before.cluster),
        (false, false) => orphans::against_creating(before, &context.input.after_safe),
    };
    let finding = |mismatch: &OrphanMismatch| {
        // The direct route's restarts are among its steps, where quorum judges them.
        let only_restarts = context.is_direct()
            && matches!(mismatch, OrphanMismatch::Template { .. } | OrphanMismatch::Unproven { .. });
        of_mismatch(mismatch).with_severity(if only_restarts { Severity::Warning } else { Severity::Error })
    };
    mismatches.iter().map(finding).collect()
}

pub fn of_mismatch(mismatch: &OrphanMismatch) -> Finding {
    const TWO_STEPS: &str = "Write the ScyllaCluster as its nodes run now, and make the change in a second apply.";
    let finding = |message: String, remedy: &str| Finding::new(ORPHANED_NODES, message, remedy);
    match mismatch {
        OrphanMismatch::OtherDatacenter(object) => finding(
            format!(
                "{object} belongs to an earlier cluster of this name, with another datacenter name. The operator would delete its StatefulSets, and put its pods behind this cluster's Service."
            ),
            "Keep the datacenter's name, or give the new cluster a name of its own.",
        )
        .at(Path::of("spec.datacenter.name")),
        OrphanMismatch::RackMissing { rack } => finding(
            format!("Rack {rack} still has nodes, and the manifest lacks it. They would be lost with no decommission."),
            "Put the rack in the manifest. If its claims hold nothing that is needed, delete them first.",
        )
        .at(Path::racks()),
        OrphanMismatch::FewerMembers { rack, there, wanted } => finding(
            format!(
                "Rack {rack} still has {}, and the spec asks for {wanted}. The others would be decommissioned or, with no StatefulSet, just stopped.",
                words::count(*there as usize, "node")
            ),
            &format!("Write it with `members: {there}`, and scale down in a second apply."),
        )
        .at(Path::rack(rack).key("members")),
        OrphanMismatch::Storage { rack } => finding(
            format!(
                "The StatefulSet of rack {rack} is still there with other storage. That cannot be changed, so the operator would fail on it for ever."
            ),
            "Delete the StatefulSet too, with `--cascade=orphan`, or keep the storage as it was.",
        )
        .at(Path::rack(rack).key("storage")),
        OrphanMismatch::Broadcast { rack } => finding(
            format!("The nodes of rack {rack} broadcast another kind of address than the spec asks for, and would restart with a new one."),
            "Keep spec.exposeOptions as it was.",
        )
        .at(Path::of("spec.exposeOptions")),
        OrphanMismatch::SkippedUpgrade { rack, running } => finding(
            format!(
                "Rack {rack} runs ScyllaDB {running} and has no StatefulSet, so the operator would restart it into this version without its upgrade hooks: no snapshots, no drain and no wait for schema agreement."
            ),
            TWO_STEPS,
        )
        .at(Path::of("spec.version")),
        OrphanMismatch::Template { rack, differences } => finding(
            format!(
                "The orphaned pods of rack {rack} differ from the spec in {}, and would restart as soon as the operator takes them over.",
                words::list(differences)
            ),
            TWO_STEPS,
        ),
        OrphanMismatch::Unproven { rack } => finding(
            format!(
                "Rack {rack} has pods and no StatefulSet. A new one restarts them at once unless its template is exactly theirs, and that cannot be told."
            ),
            "It takes one ControllerRevision for all of the pods, and the operator's Deployment: be allowed to read both, or put them in --current.",
        ),
        OrphanMismatch::Gap { pod, top_claim } => finding(
            format!("The claim {top_claim} is there, but {pod} has neither a pod nor a claim. Taking over the one would start the other as a new node, with no gate."),
            "Delete the claims above the rack's last node if they are leftovers. Otherwise restore the one that is missing.",
        ),
        OrphanMismatch::Replacing { pod } => finding(
            format!("The Service {pod} is labelled for a replace. The operator would delete that node's volume as soon as it takes over, with no gate."),
            "Remove the label scylla/replace, and set it again once the cluster is back and every other node is up.",
        ),
        OrphanMismatch::Busy => finding(
            "The orphaned nodes are in the middle of an upgrade or a decommission.".into(),
            "Put back the very ScyllaCluster that was deleted, with `kubectl create`, and let that finish.",
        ),
    }
}
