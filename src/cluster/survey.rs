//! Reads all that a plan needs, in a number of requests that does not depend on the number of pods.

use std::collections::{BTreeMap, BTreeSet};

use futures::{StreamExt, stream};
use serde_json::Value;

use super::api::{Address, Api};
use super::{Error, patch};
use crate::object::Id;
use crate::operator::labels;
use crate::plan::subject::{DryRun, Subject};
use crate::snapshot;
use crate::snapshot::inventory::{Inventory, Kind};

/// The most requests that are under way at once.
pub const CONCURRENCY: usize = 24;

/// What the engine's state is made from, in one namespace.
pub fn workloads(namespace: &str) -> Vec<Address> {
    // Other pods and budgets matter too, since they can select one another.
    let all = [Kind::ScyllaCluster, Kind::ScyllaDBDatacenter, Kind::Pod, Kind::Service, Kind::PodDisruptionBudget];
    let labelled = [Kind::StatefulSet, Kind::ControllerRevision, Kind::Job, Kind::PersistentVolumeClaim];
    let labelled = labelled.into_iter().map(|kind| Address::all(kind, namespace).labelled(labels::CLUSTER));
    all.into_iter().map(|kind| Address::all(kind, namespace)).chain(labelled).collect()
}

/// The operator's ConfigMaps for a cluster, and ours.
pub fn config_maps(id: &Id) -> [Address; 3] {
    [snapshot::managed_config_name(id), snapshot::upgrade_context_name(id), snapshot::journal_name(id)]
        .map(|name| Address::one(Kind::ConfigMap, &id.namespace, &name))
}

/// The operator's Deployment, in its usual place and wherever else it is.
pub fn operator() -> [Address; 2] {
    [
        Address::one(Kind::Deployment, "scylla-operator", "scylla-operator"),
        Address::all(Kind::Deployment, "").labelled("app.kubernetes.io/name=scylla-operator"),
    ]
}

/// Lists come from the API server's cache: a consistent one waits up to 100 ms for that to prove itself current. The
/// ScyllaClusters themselves are read from storage, and so is all that an apply decides on.
pub async fn survey(api: &Api, clusters: &[Id]) -> Result<Inventory, Error> {
    let namespaces = clusters.iter().map(|id| id.namespace.as_str()).collect::<BTreeSet<_>>();
    let cached = |address: Address| if address.name.is_none() { address.with("resourceVersion", "0") } else { address };
    let themselves = clusters.iter().map(|id| Address::one(Kind::ScyllaCluster, &id.namespace, &id.name));
    let addresses = namespaces
        .into_iter()
        .flat_map(workloads)
        .chain(themselves)
        .chain(clusters.iter().flat_map(config_maps))
        .chain(operator())
        .map(cached);
    let mut inventory = Inventory::default();
    read_into(&mut inventory, api, addresses).await?;
    Ok(inventory)
}

/// What may not be read is noted and left out, unless it is the ScyllaClusters themselves.
pub async fn read_into(
    inventory: &mut Inventory,
    api: &Api,
    addresses: impl IntoIterator<Item = Address>,
) -> Result<(), Error> {
    let addresses: Vec<_> = addresses.into_iter().collect();
    // Each request at once is a connection, and a TLS handshake costs more than a small request does.
    let at_once = (addresses.len() / 4).clamp(4, CONCURRENCY);
    let read = async |(position, address): (usize, Address)| (position, (api.read(&address).await, address.kind));
    let mut reads = stream::iter(addresses.into_iter().enumerate()).map(read).buffer_unordered(at_once);
    // A long list holds up no other request, but a later answer must still replace an earlier one.
    let mut answers = BTreeMap::new();
    while let Some((position, answer)) = reads.next().await {
        match answer {
            (Err(error), _) if error.code() != Some(403) => return Err(error),
            answer => answers.insert(position, answer),
        };
    }
    for (answer, kind) in answers.into_values() {
        match answer {
            Ok(objects) => inventory.insert_listed(kind, objects),
            // The operator's version has other witnesses, and its absence is reported where it matters.
            Err(_) if kind == Kind::Deployment => {}
            Err(_) if kind != Kind::ScyllaCluster => inventory.denied.extend([kind]),
            Err(error) => return Err(error),
        }
    }
    Ok(())
}

/// The ScyllaClusters in a namespace; in all of them if it is empty.
pub async fn cluster_ids(api: &Api, namespace: &str) -> Result<Vec<Id>, Error> {
    Ok(api.read(&Address::all(Kind::ScyllaCluster, namespace)).await?.iter().map(Id::of).collect())
}

/// Asks the API server and its webhooks about the direct write, without making it.
pub async fn dry_run(api: &Api, subject: &Subject) -> DryRun {
    let address = Address::all(Kind::ScyllaCluster, &subject.id().namespace).with("dryRun", "All");
    verdict(patch::write(api, &subject.stored, &subject.desired, address).await)
}

pub fn verdict(dry_run: Result<Value, Error>) -> DryRun {
    match dry_run {
        Ok(_) => DryRun::Accepted,
        Err(Error::Refused { code: 403, message, .. })
            if message.contains(" cannot ") && message.contains("User \"") =>
        {
            DryRun::NotTried("not permitted".into())
        }
        Err(Error::Refused { code: 400 | 403 | 422, message, .. }) => DryRun::Refused(message),
        Err(error) => DryRun::NotTried(error.to_string()),
    }
}
