//! The pods of a restart, a replace or a drain that would not come back.

use super::needs::nothing_more;
use super::unschedulable_pod::{NewPod, VolumeFate, first_not_to_return, first_without_a_host, has_local_volume};
use super::{Check, Context};
use crate::engine::node_work::is_to_come;
use crate::k8s::inventory::Inventory;
use crate::model::finding::{Finding, FindingKind, Severity};
use crate::model::node_work::{Chore, Eviction, NodeTask, NodeWork, Runbook};
use crate::model::state::State;
use crate::operator::cluster::ScyllaCluster;
use crate::util::words;

pub const TIED_TO_HOST: FindingKind = FindingKind {
    id: "tied-to-host",
    severity: Severity::Error,
    meaning: "`drain` finds a pod whose local volume keeps it from moving, or whose host is not Ready to end it. With `--will-return` it is a warning, that the node stays down until its host is uncordoned; only one node of a database may.",
    advice: "Pass `--will-return` if the host comes back with its disks, as after a reboot, or `--replace-nodes` if it goes for good.",
};

pub const CHECK: Check = Check { defines: &[TIED_TO_HOST], needs: nothing_more, run: &[stranded, staying_down] };

pub(super) fn stranded(context: &Context) -> Vec<Finding> {
    let work = context.input.work();
    let coming: Vec<_> = work.tasks.iter().filter(|task| is_to_come(context.before(), task)).collect();
    Vec::from_iter(first_stranded(context.before(), context.desired(), &context.surroundings.current, work, &coming))
}

/// The first of these tasks whose new pod would find no host. No autoscaler is counted on, since a node that runs would
/// be stopped for it.
pub fn first_stranded(
    state: &State,
    cluster: &ScyllaCluster,
    objects: &Inventory,
    work: &NodeWork,
    tasks: &[&NodeTask],
) -> Option<Finding> {
    let is_tied = |task: &&&NodeTask| {
        matches!(task.chore, Chore::Evict { purpose: Eviction::Move, .. })
            && has_local_volume(objects, &cluster.id.namespace, &task.pod) == Some(true)
    };
    if let Some(task) = tasks.iter().find(is_tied) {
        let message = format!("{} has a local volume on {}, and cannot move.", task.pod, host_of(state, task));
        return Some(Finding::new(TIED_TO_HOST, message, TIED_TO_HOST.advice));
    }
    let cannot_end = |task: &&&NodeTask| {
        work.runbook == Runbook::Drain
            && matches!(task.chore, Chore::Evict { .. })
            && state.particulars.of(&task.pod).host_is_lost
    };
    if let Some(task) = tasks.iter().find(cannot_end) {
        let host = host_of(state, task);
        let message = format!("{host} is not Ready, so no kubelet would end {} or free its volume.", task.pod);
        let remedy = format!(
            "Bring the host back. If it is switched off, `kubectl taint node {} node.kubernetes.io/out-of-service:NoExecute` frees both.",
            words::shell(&host)
        );
        return Some(Finding::new(TIED_TO_HOST, message, remedy));
    }
    let new_pod = |task: &&'_ NodeTask| {
        let volume = match task.chore {
            Chore::Evict { purpose: Eviction::Restart | Eviction::Move, .. } => VolumeFate::Kept,
            Chore::Replace(_) => VolumeFate::Fresh,
            Chore::Evict { purpose: Eviction::AwaitHost, .. } | Chore::Spare(_) => return None,
        };
        Some((state.node_named(&task.pod)?.rack, task.pod.clone(), volume))
    };
    let pods: Vec<_> = tasks.iter().filter_map(new_pod).collect();
    let pods: Vec<_> = pods
        .iter()
        .map(|(rack, pod, volume)| NewPod { rack: &state.racks[*rack].name, pod, volume: *volume })
        .collect();
    let finding = match work.stands_alone() {
        true => first_not_to_return(objects, state, &pods, &work.drain.hosts),
        false => first_without_a_host(objects, cluster, &pods, &work.drain.hosts),
    };
    finding.map(|finding| finding.with_severity(Severity::Error))
}

fn staying_down(context: &Context) -> Vec<Finding> {
    let (state, work) = (context.before(), context.input.work());
    let Some(task) = work.tasks.iter().find(|task| task.awaits_its_host() && is_to_come(state, task)) else {
        return Vec::new();
    };
    let own = work.tasks.iter().filter(|task| task.awaits_its_host()).map(|task| &task.pod);
    let down: Vec<_> = work.drain.down_elsewhere.iter().chain(own).collect();
    if down.len() > 1 {
        let message = format!("{} would all stay down, and they are nodes of one database.", words::list(down));
        return vec![Finding::new(
            TIED_TO_HOST,
            message,
            "Drain one host at a time. If they share a host, move one with `kubectl scylla replace` first.",
        )];
    }
    let host = host_of(state, task);
    let message = format!(
        "{} stays down until {host} is uncordoned. No other node of the database can be stopped meanwhile.",
        task.pod
    );
    let remedy = format!("When the host is back, run `kubectl uncordon {}`.", words::shell(&host));
    vec![Finding::new(TIED_TO_HOST, message, remedy).with_severity(Severity::Warning)]
}

fn host_of(state: &State, task: &NodeTask) -> String {
    state.particulars.of(&task.pod).host.unwrap_or_else(|| "its host".into())
}
