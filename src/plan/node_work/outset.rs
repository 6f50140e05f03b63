//! What the nodes ran on when the work began, and which of them have started since.

use serde_json::json;

use super::NodesAtHand;
use crate::k8s::kind::Kind;
use crate::model::node_work::NodeWork;
use crate::model::state::NodeRef;
use crate::scylladb::config;

/// Notes the pods and the settings of these racks. What an earlier run has noted stays.
pub(super) fn note(work: &mut NodeWork, nodes: NodesAtHand, is_meant: impl Fn(&str) -> bool) {
    let cluster = &nodes.state.cluster;
    for node_ref in nodes.in_order().filter(|node_ref| is_meant(&nodes.state.racks[node_ref.rack].name)) {
        let (pod, node) = (nodes.state.pod_name(node_ref), nodes.particulars(node_ref));
        if let Some(uid) = node.pod_uid.filter(|_| !work.pods_at_start.contains_key(&pod)) {
            work.restarts_at_start.extend((node.restarts > 0).then(|| (pod.clone(), node.restarts)));
            work.pods_at_start.insert(pod, uid);
        }
    }
    for rack in cluster.racks().iter().filter(|rack| is_meant(&rack.name)) {
        let stored = nodes.objects.get(Kind::ConfigMap, &cluster.id.namespace, rack.config_map());
        if stored.is_some() || nodes.objects.is_absent(Kind::ConfigMap, &cluster.id.namespace, rack.config_map()) {
            let [settings, _] = config::files(stored);
            let data = settings.map_or(json!({}), |settings| json!({config::SETTINGS: settings}));
            work.settings_at_start.entry(rack.name.clone()).or_insert(json!({"data": data}));
        }
    }
}

pub(super) fn has_started_since(work: &NodeWork, nodes: NodesAtHand, node_ref: NodeRef) -> bool {
    work.has_started_since(&nodes.state.pod_name(node_ref), &nodes.particulars(node_ref))
}
