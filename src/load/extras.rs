//! Reads what only some plans need, once it is known what each changes.

use std::collections::{BTreeMap, BTreeSet};

use futures::{StreamExt, stream};

use super::survey::{self, CONCURRENCY};
use crate::checks;
use crate::checks::needs::{Outlook, Wanted};
use crate::client::api::{Address, Api};
use crate::input::transition::Transition;
use crate::k8s::inventory::{Inventory, Unread};

/// Adds to `current` what the clusters' checks can use. Returns, for each cluster, what could not be read.
pub async fn read_into(
    current: &mut Inventory,
    api: &Api,
    transitions: &[Transition],
    input: &Inventory,
) -> Vec<Vec<Unread>> {
    let mut wanted = BTreeMap::<_, BTreeSet<_>>::new();
    for (index, transition) in transitions.iter().enumerate() {
        for need in checks::needs(&Outlook { transition, current, written: input }) {
            wanted.entry(address_of(need, &transition.id().namespace)).or_default().insert(index);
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

fn address_of(wanted: Wanted, namespace: &str) -> Address {
    match wanted {
        Wanted::One(kind, name) => Address::one(kind, kind.scope(namespace), &name),
        // A list for the whole Kubernetes cluster can be long, so it comes from the API server's cache.
        Wanted::All(kind) if kind.scope(namespace).is_empty() => Address::all(kind, "").with("resourceVersion", "0"),
        Wanted::All(kind) => Address::all(kind, namespace),
    }
}
