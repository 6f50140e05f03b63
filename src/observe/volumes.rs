//! The sizes of claims, and those in the objects that make claims.

use serde_json::Value;

use crate::k8s::inventory::Inventory;
use crate::k8s::kind::Kind;
use crate::k8s::quantity::millis;
use crate::k8s::views::{Claim, StatefulSet, View};
use crate::model::state::Rack;
use crate::model::volumes::{RackVolumes, SmallestVolume, Volumes};
use crate::operator::capacity;
use crate::operator::cluster::ScyllaCluster;
use crate::operator::names::claim_name;
use crate::util::json::Lenient;

pub fn read(cluster: &ScyllaCluster, racks: &[Rack], datacenter: Option<&Value>, objects: &Inventory) -> Volumes {
    let of_rack = |rack: &Rack| {
        let set = objects.find::<StatefulSet>(&cluster.id.namespace, &cluster.stateful_set_name(&rack.name));
        let makers = datacenter.into_iter().chain(set.map(View::json));
        let claims = claims_of(cluster, rack, objects);
        let requests = || claims.iter().filter_map(|claim| claim.requested_storage());
        // Claims that files leave out are taken to be as the spec says.
        let is_unseen = rack.replicas > 0 && !objects.is_complete(Kind::PersistentVolumeClaim, &cluster.id.namespace);
        let assumed = millis(capacity::of(cluster.body(), &rack.name)).filter(|_| is_unseen).map(|size| [size; 2]);
        let volume = |claim: &Claim| {
            let resize = claim.resize_report().map(str::to_owned);
            Some(SmallestVolume { size: claim.capacity()?, claim: claim.name().to_owned(), resize })
        };
        let volumes = RackVolumes {
            templates: makers.filter_map(|object| millis(capacity::of(object, &rack.name))).collect(),
            requests: requests().min().zip(requests().max()).map(Into::into).or(assumed),
            smallest: claims.iter().filter_map(volume).min(),
        };
        (rack.name.clone(), volumes)
    };
    Volumes {
        racks: racks.iter().map(of_rack).collect(),
        datacenter_is_orphaned: datacenter
            .is_some_and(|object| object["metadata"]["ownerReferences"].items().is_empty()),
    }
}

/// The claims that hold a rack's nodes. One that is not bound can't be resized, and one that is deleted needn't be.
pub fn claims_of<'a>(cluster: &ScyllaCluster, rack: &Rack, objects: &'a Inventory) -> Vec<Claim<'a>> {
    let prefix = claim_name(&cluster.stateful_set_name(&rack.name)) + "-";
    let holds_a_node = |claim: &Claim| {
        let ordinal = claim.name().strip_prefix(&prefix).and_then(|ordinal| ordinal.parse::<u32>().ok());
        ordinal.is_some_and(|ordinal| ordinal < rack.replicas) && claim.volume().is_some() && !claim.is_terminating()
    };
    objects.starting_with(&cluster.id.namespace, &prefix).filter(holds_a_node).collect()
}
