//! Reads what only some plans need, once it is known what each changes.

use std::collections::{BTreeMap, BTreeSet};

use futures::{StreamExt, stream};
use serde_json::Value;

use super::configuration::Configuration;
use super::survey::{self, CONCURRENCY};
use crate::checks;
use crate::checks::needs::{Outlook, Wanted};
use crate::client::api::{Address, Api};
use crate::input::transition::Transition;
use crate::k8s::inventory::{Inventory, Unread};
use crate::k8s::kind::Kind;
use crate::util::json::Lenient;

/// Adds to `current` what the clusters' checks can use. Returns, for each cluster, what could not be read.
pub async fn read_into(
    current: &mut Inventory,
    api: &Api,
    transitions: &[Transition],
    input: &Inventory,
    configuration: &Configuration,
) -> Vec<Vec<Unread>> {
    let mut unread = vec![Vec::new(); transitions.len()];
    let mut failures = BTreeMap::<Address, Option<Unread>>::new();
    // One answer can show the need for another, as a cordoned host does for the pods of the other hosts.
    loop {
        let mut wanted = BTreeMap::<_, BTreeSet<_>>::new();
        for (index, transition) in transitions.iter().enumerate() {
            let outlook = Outlook { transition, current, written: input, hosts: configuration.hosts_wanted() };
            let earlier = configuration.earlier_config_maps(transition.id());
            let earlier = earlier.map(|name| Wanted::One(Kind::ConfigMap, name.clone()));
            for need in checks::needs(&outlook).into_iter().chain(earlier) {
                wanted.entry(address_of(need, &transition.id().namespace)).or_default().insert(index);
            }
        }
        let new: Vec<_> = wanted.keys().filter(|address| !failures.contains_key(address)).cloned().collect();
        if new.is_empty() {
            for (address, wanted_by) in wanted {
                wanted_by.into_iter().for_each(|index| unread[index].extend(failures[&address].clone()));
            }
            return unread;
        }
        failures.extend(read(current, api, new).await);
    }
}

async fn read(current: &mut Inventory, api: &Api, addresses: Vec<Address>) -> Vec<(Address, Option<Unread>)> {
    let read = async |address: Address| (api.read(&address).await, address);
    let mut answers = stream::iter(addresses).map(read).buffered(CONCURRENCY);
    let mut failures = Vec::new();
    while let Some((answer, address)) = answers.next().await {
        let failure = answer.as_ref().err().map(|error| survey::unread(address.clone(), error));
        if let Ok(mut objects) = answer {
            // The clusters' states were made from the pods that are at hand, so those stay as they were read.
            let is_at_hand = |pod: &Value| current.is_complete(Kind::Pod, pod["metadata"]["namespace"].text());
            objects.retain(|object| address.kind != Kind::Pod || !is_at_hand(object));
            survey::insert(current, &address, objects);
        }
        failures.push((address, failure));
    }
    failures
}

fn address_of(wanted: Wanted, namespace: &str) -> Address {
    match wanted {
        Wanted::One(kind, name) => Address::one(kind, kind.scope(namespace), &name),
        Wanted::All(kind) if !kind.scope(namespace).is_empty() => Address::all(kind, namespace),
        // A list for the whole Kubernetes cluster can be long, so it comes from the API server's cache.
        Wanted::All(kind) | Wanted::Everywhere(kind) => Address::all(kind, "").with("resourceVersion", "0"),
    }
}
