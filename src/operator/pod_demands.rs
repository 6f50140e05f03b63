//! What the operator's pods ask of a host.

use serde_json::{Value, json};

use super::cluster::ScyllaCluster;
use super::labels;
use super::observed::{AGENT, SCYLLA};
use super::release::{Behaviour, Release};
use super::spec::{RackSpec, Spec};
use crate::k8s::inventory::Inventory;
use crate::k8s::labels::{POD_INDEX, POD_NAME};
use crate::k8s::scheduling::Demand;
use crate::k8s::views::{Pod, View};
use crate::util::json::Lenient;

const OWN_SIDECARS: [&str; 2] = ["scylladb-api-status-probe", "scylladb-ignition"];

/// A new pod of a node.
pub fn of_node(objects: &Inventory, cluster: &ScyllaCluster, rack: &RackSpec, name: &str, release: Release) -> Demand {
    let namespace = &cluster.id.namespace;
    // What admission adds to a pod, such as a mesh's container, it will add to the next one too.
    let is_a_node = |pod: &Pod| pod.label(labels::CLUSTER) == Some(&cluster.id.name);
    let sibling = || objects.starting_with(namespace, &cluster.stateful_set_name("")).find(is_a_node);
    let like = objects.find::<Pod>(namespace, name).or_else(sibling).map_or(&Value::Null, |pod| &pod.json()["spec"]);

    let sized =
        |container: &Value| json!({"resources": container["resources"], "restartPolicy": container["restartPolicy"]});
    let ports: Vec<_> = ports(&cluster.spec, release).into_iter().map(|port| json!({"containerPort": port})).collect();
    let mut containers =
        vec![json!({"resources": rack.resources, "ports": ports}), json!({"resources": rack.agent_resources})];
    let others =
        like["containers"].items().iter().filter(|container| ![SCYLLA, AGENT].contains(&container["name"].text()));
    containers.extend(others.map(sized));
    let is_to_come = |name: &&str| release.does(Behaviour::RunsIgnition) && like["containers"].named(name).is_null();
    containers.extend(
        OWN_SIDECARS
            .into_iter()
            .filter(is_to_come)
            .map(|_| json!({"resources": {"requests": {"cpu": "50m", "memory": "40Mi"}}})),
    );

    let own_labels = cluster.spec.pod_metadata.labels.as_ref().filter(|labels| !labels.is_empty());
    let inherited = own_labels.unwrap_or(&cluster.metadata.labels);
    let mut pod_labels = inherited.clone();
    pod_labels.retain(|_, _| release.does(Behaviour::InheritsMetadata));
    let position = cluster.racks().iter().position(|other| other.name == rack.name).unwrap_or(0);
    pod_labels.extend(labels::of_node(cluster, &rack.name, position, release));
    let ordinal = name.rsplit('-').next().unwrap_or_default();
    pod_labels.extend([(POD_NAME, name), (POD_INDEX, ordinal)].map(|(key, value)| (key.to_owned(), value.to_owned())));

    // The ScyllaDBDatacenter never loses the annotation that turns it on.
    let keeps_host_network = like["hostNetwork"] == true && release.does(Behaviour::UsesDatacenter);
    let mut spec = json!({
        "containers": containers,
        "initContainers": Vec::from_iter(like["initContainers"].items().iter().map(sized)),
        "hostNetwork": cluster.spec.network.host_networking || keeps_host_network,
        "affinity": rack.placement,
        "tolerations": rack.placement["tolerations"],
    });
    for key in ["nodeSelector", "overhead", "priority", "preemptionPolicy"] {
        spec[key] = like[key].clone();
    }
    Demand::of(namespace, &json!({"metadata": {"name": name, "labels": pod_labels}, "spec": spec}))
}

/// The pod of a cleanup Job has the placement of its node's rack, and requests nothing.
pub fn of_cleanup(cluster: &ScyllaCluster, rack: &RackSpec, release: Release) -> Demand {
    let spec = json!({"affinity": rack.placement, "tolerations": rack.placement["tolerations"]});
    let pod = json!({"metadata": {"labels": labels::of_cleanup_pod(cluster, release)}, "spec": spec});
    Demand::of(&cluster.id.namespace, &pod)
}

/// The ports that ScyllaDB's container and the agent's declare, whether or not anything listens on them.
fn ports(spec: &Spec, release: Release) -> Vec<i32> {
    let mut ports = vec![7000, 7001, 7199, 9100, 9180, 10001];
    let cql = [9042, 9142, 9160];
    match &spec.alternator {
        Some(alternator) if release.does(Behaviour::ManagesConfig) => {
            let plain = (alternator.insecure_enable_http == Some(true)).then_some(8000);
            ports.extend(cql.into_iter().chain([8043]).chain(Some(alternator.port).filter(|port| *port > 0).or(plain)));
        }
        Some(alternator) if alternator.port > 0 => ports.push(alternator.port),
        _ => ports.extend(cql),
    }
    ports
}
