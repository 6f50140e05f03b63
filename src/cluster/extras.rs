//! Reads what only some plans need, once it is known what each changes.

use std::collections::{BTreeMap, BTreeSet};

use futures::{StreamExt, stream};

use super::api::{Address, Api};
use super::survey::{self, CONCURRENCY};
use crate::checks::CLUSTER_DEFINITION;
use crate::json::Lenient;
use crate::plan::subject::Transition;
use crate::snapshot::inventory::{Inventory, Kind, Unread};

/// Adds to `current` what the clusters' checks can use. Returns, for each cluster, what could not be read.
pub async fn read_into(
    current: &mut Inventory,
    api: &Api,
    transitions: &[Transition],
    input: &Inventory,
) -> Vec<Vec<Unread>> {
    let mut wanted = BTreeMap::<_, BTreeSet<_>>::new();
    for (index, transition) in transitions.iter().enumerate() {
        for address in wants(transition, current, input) {
            wanted.entry(address).or_default().insert(index);
        }
    }
    let read = async |(address, wanted_by): (Address, _)| (api.read(&address).await, address, wanted_by);
    let mut answers = stream::iter(wanted).map(read).buffered(CONCURRENCY);
    let mut unread = vec![Vec::new(); transitions.len()];
    while let Some((answer, address, wanted_by)) = answers.next().await {
        match answer {
            Ok(objects) => survey::insert(current, &address, objects),
            Err(error) => {
                let failed = survey::unread(address, &error);
                wanted_by.into_iter().for_each(|index| unread[index].push(failed.clone()));
            }
        }
    }
    unread
}

fn wants(transition: &Transition, current: &Inventory, input: &Inventory) -> Vec<Address> {
    let (before, desired, namespace) = (&transition.before, &transition.desired, &transition.id().namespace);
    let coming = || desired.racks().iter().zip(&transition.coming);
    let running = |rack: &str| before.rack(rack).into_iter().flat_map(|rack| rack.nodes.runs()).map(|(_, node)| node);
    let restarts = coming().any(|(rack, template)| {
        running(&rack.name).any(|node| node.revision.template != *template)
            || before.rack(&rack.name).is_some_and(|rack| rack.frontier() > 0)
    });
    let relabels = restarts
        && coming().any(|(rack, template)| running(&rack.name).any(|node| *node.labels != template.metadata.labels));
    let grows = desired.racks().iter().any(|rack| rack.size() > before.cluster.members_of(&rack.name));
    let shrinks = before.racks.iter().any(|rack| rack.replicas > desired.members_of(&rack.name));
    let is_troubled = before.nodes(|node| !node.is_ready()).next().is_some();
    let prefix = desired.stateful_set_name("");
    let mut claims = current.prefixed(Kind::PersistentVolumeClaim, namespace, &format!("data-{prefix}"));
    let has_volumes = claims.any(|claim| !claim["spec"]["volumeName"].text().is_empty());
    let has_hosts = current.prefixed(Kind::Pod, namespace, &prefix).any(|pod| pod["spec"]["nodeName"].is_string());
    let schedules = (restarts || is_troubled) && (has_hosts || has_volumes);

    // These lists can be long, so they come from the API server's cache.
    let cached = |kind| Address::all(kind, "").with("resourceVersion", "0");
    let has_policies = input.all(Kind::NetworkPolicy, namespace).next().is_some();
    let lists = [
        (relabels || has_policies, Address::all(Kind::NetworkPolicy, namespace)),
        (schedules || (grows && has_hosts), cached(Kind::Node)),
        (has_volumes && (schedules || shrinks), cached(Kind::PersistentVolume)),
        (transition.leaving.is_some(), Address::one(Kind::CustomResourceDefinition, "", CLUSTER_DEFINITION)),
    ];
    let lists = lists.into_iter().filter(|(matters, _)| *matters).map(|(_, address)| address);
    lists.chain(config_maps(transition)).collect()
}

/// The racks' own ConfigMaps by name, so that no other is ever fetched.
fn config_maps(transition: &Transition) -> impl Iterator<Item = Address> {
    let racks = transition.before.cluster.racks().iter().chain(transition.desired.racks());
    let mounted = transition.coming.iter().flat_map(|template| template.mounted_config_maps());
    let names = racks.map(|rack| rack.config_map()).chain(mounted);
    names.map(|name| Address::one(Kind::ConfigMap, &transition.id().namespace, name))
}
