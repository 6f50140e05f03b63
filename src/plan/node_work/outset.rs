//! What the nodes ran on when the work began, and which of them have started since.

use super::NodesAtHand;
use crate::k8s::kind::Kind;
use crate::model::node_work::Outset;
use crate::model::state::NodeRef;
use crate::scylladb::config;

/// Notes the pods and the settings of these racks. What an earlier run has noted stays.
pub(super) fn note(outset: &mut Outset, nodes: NodesAtHand, is_meant: impl Fn(&str) -> bool) {
    let cluster = &nodes.state.cluster;
    for node_ref in nodes.in_order().filter(|node_ref| is_meant(&nodes.state.racks[node_ref.rack].name)) {
        let (pod, node) = (nodes.state.pod_name(node_ref), nodes.particulars(node_ref));
        if let Some(uid) = node.pod_uid.filter(|_| !outset.pod_uids.contains_key(&pod)) {
            outset.restarts.extend((node.restarts > 0).then(|| (pod.clone(), node.restarts)));
            outset.pod_uids.insert(pod, uid);
        }
    }
    for rack in cluster.racks().iter().filter(|rack| is_meant(&rack.name)) {
        if let Some(stored) = nodes.objects.known(Kind::ConfigMap, &cluster.id.namespace, rack.config_map()) {
            outset.settings.entry(rack.name.clone()).or_insert_with(|| config::only_the_files(stored));
        }
    }
}

pub(super) fn has_started_since(outset: &Outset, nodes: NodesAtHand, node_ref: NodeRef) -> bool {
    outset.has_started_since(&nodes.state.pod_name(node_ref), &nodes.particulars(node_ref))
}
