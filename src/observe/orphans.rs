//! What is left of a cluster whose ScyllaCluster or StatefulSets are gone.

use std::collections::BTreeSet;

use super::identity::NodeIdentity;
use super::stateful_sets;
use crate::k8s::inventory::Inventory;
use crate::k8s::kind::Kind;
use crate::k8s::quantity::millis;
use crate::k8s::views::{Pod, StatefulSet, View};
use crate::model::orphans::OrphanMismatch;
use crate::model::state::Rack;
use crate::operator::cluster::ScyllaCluster;
use crate::operator::{labels, observed, spec};
use crate::util::json::Lenient;

/// The racks that a cluster's pods, Services and claims are of, whether or not the spec has them.
pub fn rack_names(cluster: &ScyllaCluster, objects: &Inventory) -> BTreeSet<String> {
    let mut names: BTreeSet<_> = cluster.racks().iter().map(|rack| rack.name.clone()).collect();
    for (kind, prefix) in [(Kind::Pod, ""), (Kind::Service, ""), (Kind::PersistentVolumeClaim, "data-")] {
        let prefix = format!("{prefix}{}", cluster.stateful_set_name(""));
        let ours = objects
            .prefixed(kind, &cluster.id.namespace, &prefix)
            .filter(|object| object.label(labels::CLUSTER) == Some(&cluster.id.name));
        names.extend(ours.filter_map(|object| object.label(labels::RACK)).map(str::to_owned));
    }
    names
}

/// What stands against creating `cluster`, apart from its racks' members and pod templates.
pub fn mismatches_of_a_creation(cluster: &ScyllaCluster, objects: &Inventory) -> Vec<OrphanMismatch> {
    let id = &cluster.id;
    let prefix = cluster.stateful_set_name("");
    let of_another_datacenter = |(kind, short): (Kind, &str)| {
        let mut named = objects.prefixed(kind, &id.namespace, &format!("{}-", id.name));
        let other = named.find(|object| {
            object.label(labels::CLUSTER) == Some(&id.name)
                && object.label(labels::DATACENTER).is_some_and(|name| name != cluster.spec.datacenter.name)
                && !object.name().starts_with(&prefix)
        });
        other.map(|object| OrphanMismatch::OtherDatacenter(format!("{short}/{}", object.name())))
    };
    let other = [(Kind::StatefulSet, "statefulset"), (Kind::Pod, "pod"), (Kind::Service, "service")]
        .into_iter()
        .find_map(of_another_datacenter);
    let storage = stateful_sets(cluster, objects)
        .filter(|(name, set)| cluster.rack(name).is_some_and(|rack| changes_storage(*set, rack)))
        .map(|(name, _)| OrphanMismatch::Storage { rack: name.to_owned() });
    other.into_iter().chain(storage).collect()
}

/// A rack is taken over up to its highest claim, which may be a stray one.
pub fn gap(cluster: &ScyllaCluster, rack: &Rack, objects: &Inventory) -> Option<OrphanMismatch> {
    let node = |ordinal| NodeIdentity::named(objects, &cluster.id.namespace, &cluster.pod_name(&rack.name, ordinal));
    let top_claim = node(rack.replicas.checked_sub(1)?).claim?.name().to_owned();
    let absent = (0..rack.replicas).map(node).find(|node| node.pod.is_none() && node.claim.is_none())?;
    Some(OrphanMismatch::Gap { pod: absent.name, top_claim })
}

fn changes_storage(set: StatefulSet, rack: &spec::RackSpec) -> bool {
    let Some(claim) = set.claim_template() else { return false };
    claim.requested_storage() != millis(&rack.storage["capacity"])
        || claim.storage_class().unwrap_or_default() != rack.storage["storageClassName"].text()
}

/// The webhook lets no update change what nodes broadcast, so no projection has it. A creation can change it.
pub fn changed_broadcast(cluster: &ScyllaCluster, rack: &Rack, objects: &Inventory) -> Option<OrphanMismatch> {
    let differs = |pod: Pod| {
        ["nodes", "clients"].into_iter().any(|audience| {
            let wanted = cluster.spec.expose_options["broadcastOptions"][audience]["type"].as_str();
            observed::broadcast_type(pod, audience).is_some_and(|now| now != wanted.unwrap_or("ServiceClusterIP"))
        })
    };
    let pod = |ordinal| objects.get(Kind::Pod, &cluster.id.namespace, &cluster.pod_name(&rack.name, ordinal));
    (0..rack.replicas)
        .filter_map(pod)
        .map(Pod::of)
        .any(differs)
        .then(|| OrphanMismatch::Broadcast { rack: rack.name.clone() })
}
