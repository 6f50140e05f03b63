//! Replicas of the same data on one host.

use std::collections::BTreeMap;

use super::needs::nothing_more;
use super::{Check, Context};
use crate::model::finding::{Finding, FindingKind, Severity};
use crate::model::state::State;
use crate::scylladb::database::QuorumStatus;
use crate::util::words;

pub const SHARED_HOST: FindingKind = FindingKind {
    id: "shared-host",
    severity: Severity::Warning,
    meaning: "Nodes that hold replicas of the same data run on one Kubernetes node, so losing that host loses quorum.",
    advice: "Give the racks a required podAntiAffinity on kubernetes.io/hostname. Over local disks, apply it with `apply --safe --replace-nodes`: a plain restart would leave a pod Pending.",
};

pub const CHECK: Check = Check { defines: &[SHARED_HOST], needs: nothing_more, run: &[shared_hosts] };

fn shared_hosts(context: &Context) -> Vec<Finding> {
    let now = crowded(context, context.before());
    let later = crowded(context, &context.route.end);
    let finding = |(host, (pods, QuorumStatus { requirement, margin })): (&&str, &(Vec<String>, QuorumStatus))| {
        let others = if later.len() > 1 { format!(" {} hosts are like that.", later.len()) } else { String::new() };
        let message = format!(
            "{} share the host {host}. Without it, {} has {} and needs {}.{others}",
            words::list(pods),
            requirement.describe(),
            words::count(margin.live as usize, "live replica"),
            margin.needed
        );
        let remedy = "Give the racks a required podAntiAffinity on kubernetes.io/hostname, with a host for each node and one for cleanup Jobs. \
                      A node on a local disk moves only by being replaced, so apply that with `kubectl scylla apply --safe --replace-nodes`.";
        Finding::new(SHARED_HOST, message, remedy).info_unless(!now.contains_key(host))
    };
    later.iter().min_by_key(|(host, _)| now.contains_key(*host)).map(finding).into_iter().collect()
}

/// The hosts with several pods whose loss together is a loss of quorum.
fn crowded<'a>(context: &'a Context, state: &State) -> BTreeMap<&'a str, (Vec<String>, QuorumStatus)> {
    let mut nodes_by_host = BTreeMap::<_, Vec<_>>::new();
    for (node_ref, _) in state.nodes(|_| true) {
        if let Some(host) = context.node(&state.pod_name(node_ref)).host() {
            nodes_by_host.entry(host).or_default().push(node_ref);
        }
    }
    let shared = nodes_by_host.into_iter().filter(|(_, node_refs)| node_refs.len() > 1);
    let fatal = shared.filter_map(|(host, node_refs)| {
        let mut node_counts = state.node_counts();
        node_counts.bring_up();
        node_refs.iter().for_each(|node_ref| node_counts.racks[node_ref.rack].down += 1);
        let quorum_status = context.database.availability(&node_counts, None).lost()?.clone();
        Some((host, (node_refs.iter().map(|&node_ref| state.pod_name(node_ref)).collect(), quorum_status)))
    });
    fatal.collect()
}
