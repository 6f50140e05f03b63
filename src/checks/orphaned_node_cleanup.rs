//! The operator's own replacing of nodes whose hosts are deleted.

use super::needs::{Outlook, Wanted};
use super::{Check, Context, unschedulable_pod};
use crate::k8s::kind::Kind;
use crate::k8s::path::Path;
use crate::model::finding::{Finding, FindingKind, Severity};
use crate::operator::cluster::ScyllaCluster;
use crate::util::words;

pub const ORPHANED_NODE_CLEANUP: FindingKind = FindingKind {
    id: "orphaned-node-cleanup",
    severity: Severity::Warning,
    meaning: "With automaticOrphanedNodeCleanup, the operator deletes the volume claim of every node whose Kubernetes Node is deleted, at once and with no check of replicas. It is raised when the option is turned on, and by `drain`. It is an error if turning it on wipes several nodes now, and `info` for a new cluster.",
    advice: "Leave it off, and use `kubectl scylla replace` for a lost host. With it on, delete one Node at a time, and wait for `kubectl scylla status --wait` in between.",
};

pub const CHECK: Check = Check { defines: &[ORPHANED_NODE_CLEANUP], needs, run: &[turned_on, in_a_drain] };

fn is_turned_on(before: &ScyllaCluster, desired: &ScyllaCluster) -> bool {
    desired.spec.automatic_orphaned_node_cleanup && !before.spec.automatic_orphaned_node_cleanup
}

fn needs(outlook: &Outlook) -> Vec<Wanted> {
    let is_turned_on = is_turned_on(&outlook.transition.before.cluster, &outlook.transition.desired);
    let kinds = [Kind::Node, Kind::PersistentVolume].into_iter();
    kinds.filter(|_| is_turned_on && outlook.has_volumes()).map(Wanted::All).collect()
}

fn turned_on(context: &Context) -> Vec<Finding> {
    let (before, desired) = (context.before(), context.desired());
    let Some(mut finding) = when_on(desired).filter(|_| !before.exists || is_turned_on(&before.cluster, desired))
    else {
        return Vec::new();
    };
    let pods = before.nodes(|_| true).map(|(node_ref, _)| before.pod_name(node_ref));
    let is_orphaned =
        |pod: &String| unschedulable_pod::no_host_reaches(&context.surroundings.current, &desired.id.namespace, pod);
    let orphaned: Vec<_> = pods.filter(is_orphaned).collect();
    if !orphaned.is_empty() {
        finding.message += &format!(" It wipes {} as soon as it is on.", words::list(&orphaned));
    }
    let severity = if orphaned.len() > 1 { Severity::Error } else { Severity::Warning };
    vec![finding.with_severity(severity).info_unless(before.exists)]
}

/// A drained host's Node is often deleted next.
fn in_a_drain(context: &Context) -> Vec<Finding> {
    let work = context.input.work();
    let Some(mut finding) = when_on(context.desired()).filter(|_| !work.drain.hosts.is_empty()) else {
        return Vec::new();
    };
    if let Some(task) = work.tasks.iter().find(|task| task.awaits_its_host()) {
        finding.message += &format!(" That can wipe {} if its host's Node is deleted, even for a moment.", task.pod);
    }
    vec![finding]
}

fn when_on(cluster: &ScyllaCluster) -> Option<Finding> {
    let message = "With automaticOrphanedNodeCleanup, the operator wipes every node whose volume no Kubernetes Node can reach, \
                   as soon as a Node is deleted. It asks no budget and counts no replicas, so a node pool that goes at once takes all its data with it.";
    let finding = || {
        Finding::new(ORPHANED_NODE_CLEANUP, message, ORPHANED_NODE_CLEANUP.advice)
            .at(Path::of("spec.automaticOrphanedNodeCleanup"))
    };
    cluster.spec.automatic_orphaned_node_cleanup.then(finding)
}
