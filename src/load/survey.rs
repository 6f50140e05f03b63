//! Reads all that a plan needs, in a number of requests that does not depend on the number of pods.

use std::collections::{BTreeMap, BTreeSet};

use futures::{StreamExt, stream};
use serde_json::Value;

use crate::client::api::{Address, Api};
use crate::client::dry_run::{DryRun, verdict};
use crate::client::{ClientError, patch};
use crate::input::transition::Transition;
use crate::k8s::inventory::{Failure, Inventory, Unread};
use crate::k8s::kind::Kind;
use crate::k8s::labels::MANAGED_BY;
use crate::k8s::meta::Id;
use crate::k8s::write;
use crate::operator::{capacity, labels, names};
use crate::util::json::Lenient;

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
    [names::managed_config_name(id), names::upgrade_context_name(id), names::journal_name(id)]
        .map(|name| Address::one(Kind::ConfigMap, &id.namespace, &name))
}

/// The operator's Deployment, in its usual place and wherever else it is.
pub fn operator() -> [Address; 2] {
    [
        Address::one(Kind::Deployment, "scylla-operator", "scylla-operator"),
        Address::all(Kind::Deployment, "").labelled("app.kubernetes.io/name=scylla-operator"),
    ]
}

/// All that the plans of `clusters` are made from. Only those ScyllaClusters must be readable: the inventory notes
/// whatever else is not.
///
/// Lists come from the API server's cache: a consistent one waits up to 100 ms for that to prove itself current. The
/// ScyllaClusters themselves are read from storage, and so is all that an apply decides on.
pub async fn survey(api: &Api, clusters: &[Id], peers: &[Id]) -> Result<Inventory, ClientError> {
    let namespaces = clusters.iter().chain(peers).map(|id| id.namespace.as_str()).collect::<BTreeSet<_>>();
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
    read_what_answers(&mut inventory, api, addresses).await?;
    Ok(inventory)
}

/// For a plan: what cannot be read is noted and left out, unless it is a ScyllaCluster that was asked for by name.
pub async fn read_what_answers(
    inventory: &mut Inventory,
    api: &Api,
    addresses: impl IntoIterator<Item = Address>,
) -> Result<(), ClientError> {
    let is_fatal = |address: &Address, _: &ClientError| address.kind == Kind::ScyllaCluster && address.name.is_some();
    for (address, answer) in read_all(api, addresses, is_fatal).await? {
        match answer {
            Ok(objects) => insert(inventory, &address, objects),
            Err(error) => inventory.note_unread(unread(address, &error)),
        }
    }
    Ok(())
}

/// For an apply: everything, or an error.
pub async fn read_into(
    inventory: &mut Inventory,
    api: &Api,
    addresses: impl IntoIterator<Item = Address>,
) -> Result<(), ClientError> {
    // Old operators have no such CRD. With one that does, an apply waits until it sees the object.
    let is_fatal =
        |address: &Address, error: &ClientError| address.kind != Kind::ScyllaDBDatacenter || error.code() != Some(404);
    let answers = read_all(api, addresses, is_fatal).await.map_err(|error| match error {
        // An API server that has just started, or a proxy in front of it, lacks a kind only for a moment.
        ClientError::Refused { doing, code: 404, message } => ClientError::Unreachable { doing, cause: message },
        error => error,
    })?;
    for (address, answer) in answers {
        insert(inventory, &address, answer.unwrap_or_default());
    }
    Ok(())
}

/// The answers in the order of the addresses, or the first error that is fatal.
async fn read_all(
    api: &Api,
    addresses: impl IntoIterator<Item = Address>,
    is_fatal: impl Fn(&Address, &ClientError) -> bool,
) -> Result<Vec<(Address, Result<Vec<Value>, ClientError>)>, ClientError> {
    let addresses: Vec<_> = addresses.into_iter().collect();
    // Each request at once is a connection, and a TLS handshake costs more than a small request does.
    let at_once = (addresses.len() / 4).clamp(4, CONCURRENCY);
    let read = async |(position, address): (usize, Address)| (position, api.read(&address).await, address);
    let mut reads = stream::iter(addresses.into_iter().enumerate()).map(read).buffer_unordered(at_once);
    // A long list holds up no other request, but a later answer must still replace an earlier one.
    let mut answers = BTreeMap::new();
    while let Some((position, answer, address)) = reads.next().await {
        match answer {
            Err(error) if is_fatal(&address, &error) => return Err(error),
            answer => answers.insert(position, (address, answer)),
        };
    }
    Ok(answers.into_values().collect())
}

pub fn insert(inventory: &mut Inventory, Address { kind, namespace, name, .. }: &Address, mut objects: Vec<Value>) {
    let Some(name) = name else { return inventory.insert_listed(*kind, namespace, objects) };
    match objects.pop() {
        Some(object) => inventory.insert(*kind, namespace, object),
        None => inventory.note_absent(*kind, namespace, name),
    }
}

pub fn unread(Address { kind, namespace, name, .. }: Address, error: &ClientError) -> Unread {
    Unread { kind, namespace, name, failure: failure(error) }
}

pub fn failure(error: &ClientError) -> Failure {
    match error {
        ClientError::Refused { code: 403, .. } => Failure::Forbidden,
        ClientError::Refused { code: 404, .. } => Failure::NotServed,
        ClientError::Refused { code, message, .. } => Failure::Other(format!("status {code}: {message}")),
        ClientError::Unreachable { cause, .. } => Failure::Other(cause.clone()),
        ClientError::TimedOut { after, .. } => {
            Failure::Other(format!("no answer in {}", humantime::format_duration(*after)))
        }
        error => Failure::Other(error.to_string()),
    }
}

/// The objects of one of the operator's kinds. There are none until its CRD is installed.
pub async fn list_if_served(api: &Api, address: &Address) -> Result<Vec<Value>, ClientError> {
    match api.read(address).await {
        Err(error) if error.code() == Some(404) => Ok(Vec::new()),
        answer => answer,
    }
}

/// The ScyllaClusters in a namespace; in all of them if it is empty.
pub async fn cluster_ids(api: &Api, namespace: &str) -> Result<Vec<Id>, ClientError> {
    Ok(list_if_served(api, &Address::all(Kind::ScyllaCluster, namespace)).await?.iter().map(Id::of).collect())
}

/// The clusters there that have a journal with no owner, as from the start of a creation and while their volumes grow.
pub async fn ownerless_journals(api: &Api, namespace: &str) -> Result<Vec<Id>, ClientError> {
    let ours = Address::all(Kind::ConfigMap, namespace).labelled(format!("{MANAGED_BY}={}", write::MANAGER));
    let cluster = |config_map: &Value| {
        let Id { namespace, name } = Id::of(config_map);
        let name = name.strip_suffix(&names::journal_name(&Id::default()))?;
        config_map["metadata"]["ownerReferences"].items().is_empty().then(|| Id::new(&namespace, name))
    };
    Ok(api.read(&ours).await?.iter().filter_map(cluster).collect())
}

/// Asks the API server and its webhooks about the direct write, without making it.
pub async fn dry_run(api: &Api, input: &Transition) -> DryRun {
    let address = Address::all(Kind::ScyllaCluster, &input.id().namespace).with("dryRun", "All");
    let Some(stored) = input.stored.as_ref().filter(|_| input.rejections.iter().any(|it| input.grows_past(it))) else {
        return verdict(patch::write(api, input.stored.as_ref(), &input.desired, address).await);
    };
    // The capacity comes with a new object, and the rest with an update.
    let successor = capacity::copy(input.desired.body(), write::without_server_fields(stored));
    let rest = capacity::as_in(&input.before.cluster, &input.desired);
    let created = api.rehearse_creation(Kind::ScyllaCluster, &successor).await;
    verdict(created.and(patch::write(api, Some(stored), &rest, address).await))
}
