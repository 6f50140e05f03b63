//! Reads what only some plans need, once it is known what each changes. None of it is required.

use std::collections::{BTreeMap, BTreeSet};

use futures::{StreamExt, stream};

use super::Error;
use super::api::{Address, Api};
use super::survey::CONCURRENCY;
use crate::assumption::{Assumption, AssumptionId};
use crate::checks::CLUSTER_DEFINITION;
use crate::json::Lenient;
use crate::plan::input::World;
use crate::plan::subject::Subject;
use crate::snapshot::inventory::Kind;

/// Something to read, and what a plan takes for granted if it may not be read.
type Want = (Address, Option<Assumption>);

/// Adds to `world` what the subjects' checks can use and it does not have yet.
pub async fn survey(api: &Api, subjects: &mut [Subject], world: &mut World) -> Result<(), Error> {
    let mut wanted = BTreeMap::<_, Vec<_>>::new();
    for (index, subject) in subjects.iter().enumerate() {
        for (address, assumption) in wants(subject, world) {
            wanted.entry(address).or_default().extend(assumption.map(|assumption| (index, assumption)));
        }
    }
    let objects = &mut world.current;
    wanted.retain(|Address { kind, namespace, name, .. }, _| match name {
        Some(name) => objects.get(*kind, namespace, name).is_none() && !objects.is_absent(*kind, namespace, name),
        None => objects.all(*kind, namespace).next().is_none(),
    });
    let read = async |(address, assumptions): (Address, _)| (api.read(&address).await, address, assumptions);
    let mut answers = stream::iter(wanted).map(read).buffered(CONCURRENCY);
    while let Some((answer, Address { kind, namespace, name, .. }, assumptions)) = answers.next().await {
        match (answer, name) {
            (Ok(found), None) => objects.insert_listed(kind, found),
            (Ok(found), Some(name)) => match found.into_iter().next() {
                Some(object) => objects.insert(kind, &namespace, object),
                None => objects.note_absent(kind, &namespace, &name),
            },
            (Err(error), _) if error.code() == Some(403) => {
                for (index, assumption) in assumptions {
                    let noted = &mut subjects[index].assumptions;
                    noted.extend(Some(assumption).filter(|assumption| !noted.contains(assumption)));
                }
            }
            (Err(error), _) => return Err(error),
        }
    }
    Ok(())
}

fn wants(subject: &Subject, world: &World) -> Vec<Want> {
    let (before, desired, namespace) = (&subject.before, &subject.desired, &subject.id().namespace);
    let coming = || desired.racks().iter().zip(&subject.coming);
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
    let mut claims = world.current.prefixed(Kind::PersistentVolumeClaim, namespace, &format!("data-{prefix}"));
    let has_volumes = claims.any(|claim| !claim["spec"]["volumeName"].text().is_empty());
    let has_hosts =
        world.current.prefixed(Kind::Pod, namespace, &prefix).any(|pod| pod["spec"]["nodeName"].is_string());
    let schedules = (restarts || is_troubled) && (has_hosts || has_volumes);

    // These lists can be long, so they come from the API server's cache.
    let cached = |kind| Address::all(kind, "").with("resourceVersion", "0");
    let lists = [
        (
            relabels || world.input.all(Kind::NetworkPolicy, namespace).next().is_some(),
            Address::all(Kind::NetworkPolicy, namespace),
            "none depends on the labels that change",
        ),
        (schedules || (grows && has_hosts), cached(Kind::Node), "every pod that starts finds a host"),
        (
            has_volumes && (schedules || shrinks),
            cached(Kind::PersistentVolume),
            "no volume is tied to a lost host, or retained",
        ),
        (
            subject.leaving.is_some(),
            Address::one(Kind::CustomResourceDefinition, "", CLUSTER_DEFINITION),
            "the CRDs are up to date",
        ),
    ];
    let lists = lists.into_iter().filter(|(matters, ..)| *matters).map(|(_, address, taken)| {
        let assumption = Assumption::new(
            AssumptionId::ObjectsNotRead,
            format!("Not allowed to read {}: {taken}.", address.kind.plural()),
        );
        (address, Some(assumption))
    });
    lists.chain(config_maps(subject, world)).collect()
}

/// The racks' own ConfigMaps by name, so that no other is ever fetched.
fn config_maps(subject: &Subject, world: &World) -> Vec<Want> {
    let namespace = &subject.id().namespace;
    let [former, coming] = [&subject.before.cluster, &subject.desired]
        .map(|cluster| cluster.racks().iter().map(|rack| rack.config_map()).collect::<BTreeSet<_>>());
    let want = |name: &&str| {
        let is_named = subject.desired.racks().iter().any(|rack| rack.scylla_config == *name);
        let matters =
            (is_named && !former.contains(name)) || world.input.get(Kind::ConfigMap, namespace, name).is_some();
        let assumption = matters.then(|| {
            Assumption::new(
                AssumptionId::ObjectsNotRead,
                format!("Not allowed to read ConfigMap {name}: it is there, and as it should be."),
            )
        });
        (Address::one(Kind::ConfigMap, namespace, name), assumption)
    };
    let mounted = subject.coming.iter().flat_map(|template| template.mounted_config_maps());
    former.union(&coming).copied().chain(mounted).map(|name| want(&name)).collect()
}
