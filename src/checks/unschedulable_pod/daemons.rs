//! The DaemonSets in files, which stand for pods that are not at hand.

use std::collections::BTreeMap;

use super::UNSCHEDULABLE_POD;
use crate::checks::Context;
use crate::checks::context::started_racks;
use crate::engine::route::StepKind;
use crate::k8s::kind::Kind;
use crate::k8s::path::Path;
use crate::k8s::scheduling::Demand;
use crate::k8s::views::Pod;
use crate::model::finding::{Finding, Severity};
use crate::operator::pod_demands;
use crate::operator::spec::RackSpec;
use crate::util::json::Lenient;

/// The pod of each DaemonSet of which no pod was seen, named after it.
pub fn unseen(context: &Context) -> Vec<Demand> {
    let (current, input) = (&context.surroundings.current, &context.surroundings.input);
    let sets = current.with_namespaces(Kind::DaemonSet).chain(input.with_namespaces(Kind::DaemonSet));
    let latest: BTreeMap<_, _> = sets.map(|(namespace, set)| ((namespace, set.name()), set)).collect();
    let has_a_pod = |namespace, name| {
        current.in_namespace(namespace).any(|pod: Pod| pod.controller() == Some((Kind::DaemonSet.name(), name)))
    };
    let unseen = latest.into_iter().filter(|((namespace, name), _)| !has_a_pod(namespace, name));
    let pod = |((namespace, name), set): ((&str, &str), &serde_json::Value)| {
        let template = &set["spec"]["template"];
        let metadata = serde_json::json!({"name": name, "labels": template["metadata"]["labels"]});
        Demand::of(namespace, &serde_json::json!({"metadata": metadata, "spec": template["spec"]}))
    };
    unseen.map(pod).collect()
}

/// With no hosts at hand, a DaemonSet is still likely to be on those of a rack.
pub fn held_ports(context: &Context) -> Vec<Finding> {
    let (objects, desired) = (&context.surroundings.current, context.desired());
    if context.hosts().next().is_some() || !desired.spec.network.host_networking {
        return Vec::new();
    }
    // Pods that have the ports already get them again.
    let had_them = context.before().cluster.spec.network.host_networking;
    let racks = started_racks(context.route.steps.iter().filter(|step| !had_them || step.action == StepKind::Add));
    let daemons = unseen(context);
    let of_rack = |rack: &RackSpec| {
        let node = pod_demands::of_node(objects, desired, rack, &desired.pod_name(&rack.name, 0), context.release());
        let mut beside = daemons.iter().filter(|daemon| daemon.may_run_beside(&node)).map(|daemon| &daemon.footprint);
        let (port, daemon) = beside.find_map(|daemon| Some((node.footprint.shared_port(daemon)?, daemon)))?;
        let message = format!(
            "With the host's network, a pod of rack {} needs port {port} of its host, which DaemonSet {} holds. It stays Pending on any host that has such a pod.",
            rack.name,
            daemon.name_from(&desired.id.namespace)
        );
        let remedy = "Move the DaemonSet to another port, or keep it off the rack's hosts, first.";
        let finding = Finding::new(UNSCHEDULABLE_POD, message, remedy).with_severity(Severity::Warning);
        Some(finding.at(Path::of("spec.network.hostNetworking")))
    };
    desired.racks().iter().filter(|rack| racks.contains(rack.name.as_str())).find_map(of_rack).into_iter().collect()
}
