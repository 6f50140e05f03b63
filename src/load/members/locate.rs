//! Finds the members of a database, and notices a context that leads to the wrong cluster or to the same one.

use std::collections::BTreeSet;

use futures::future::join_all;
use serde_json::Value;

use crate::client::ClientError;
use crate::client::api::{Address, Api};
use crate::client::contexts::Contexts;
use crate::input::membership::UnreadMember;
use crate::k8s::inventory::Failure;
use crate::k8s::kind::Kind;
use crate::k8s::meta::Id;
use crate::k8s::views::{Service, View};
use crate::load::configuration::Configuration;
use crate::load::policy::MemberAddress;
use crate::load::{LoadError, survey};
use crate::model::member::DatabaseMember;
use crate::observe::gossip_view;
use crate::operator::labels;
use crate::operator::names::{JOURNAL_KEY, journal_name};
use crate::util::json::Lenient;
use crate::util::words;

/// A member's address, and what is there.
pub struct Sighting {
    pub address: MemberAddress,
    /// Its default namespace is the member's.
    pub api: Api,
    /// None if there is no such ScyllaCluster.
    pub found: Option<FoundCluster>,
}

pub struct FoundCluster {
    pub uid: String,
    pub datacenter: String,
    pub host_ids: BTreeSet<String>,
}

impl Sighting {
    pub fn datacenter(&self) -> Option<&str> {
        self.found.as_ref().map(|found| found.datacenter.as_str()).or(self.address.datacenter.as_deref())
    }
}

/// Where the members of the database of `id` are said to be. Empty for a cluster that is said to be in no other context.
pub fn addresses(id: &Id, contexts: &Contexts, configuration: &Configuration) -> Result<Vec<MemberAddress>, LoadError> {
    let namesake = |context: &str| MemberAddress { context: context.to_owned(), id: id.clone(), datacenter: None };
    let own = &contexts.own.context;
    if let Some(recorded) = configuration.recorded_database(id) {
        let more = contexts.peers().filter(|peer| recorded.iter().all(|member| member.context != *peer));
        return Ok(recorded.iter().cloned().chain(more.map(namesake)).collect());
    }
    if !contexts.connection.peer_context.is_empty() {
        return Ok(std::iter::once(own.as_str()).chain(contexts.peers()).map(namesake).collect());
    }
    let databases: Vec<_> = configuration.spread_databases(id).collect();
    let is_here = |members: &[MemberAddress]| members.iter().any(|member| member.context == *own);
    match (databases.iter().find(|(_, members)| is_here(members)), databases.first()) {
        (Some((_, members)), _) => Ok(members.to_vec()),
        (None, None) => Ok(Vec::new()),
        // This may be a copy for staging, whose manifests must not go to production, or a member under another name.
        (None, Some((name, members))) => Err(LoadError::Usage(format!(
            "the policy file has the database {name} in the contexts {}, but this is the context {own}; choose one of \
             those with --context, name the other datacenters with --peer-context, or pass --no-policy",
            words::list(members.iter().map(|member| &member.context).collect::<BTreeSet<_>>())
        ))),
    }
}

/// The members that answer, and those that do not. That our own context does not is an error.
pub async fn look_at(
    addresses: Vec<MemberAddress>,
    contexts: &Contexts<'_>,
) -> Result<(Vec<Sighting>, Vec<UnreadMember>), LoadError> {
    let answers = join_all(addresses.iter().map(|address| sight(address, contexts))).await;
    let (mut sightings, mut unreached) = (Vec::new(), Vec::new());
    for (address, answer) in addresses.iter().zip(answers) {
        match answer {
            Ok(sighting) => sightings.push(sighting),
            Err(error) if address.context == contexts.own.context => return Err(error.into()),
            Err(error) => unreached.push(unread(address, &error)),
        }
    }
    require_distinct(&sightings)?;
    Ok((sightings, unreached))
}

pub fn unread(address: &MemberAddress, error: &ClientError) -> UnreadMember {
    let failure = match error {
        ClientError::Kubeconfig(_) => Failure::Other(error.to_string()),
        _ => survey::failure(error),
    };
    UnreadMember { context: address.context.clone(), what: format!("the ScyllaCluster {}", address.id), failure }
}

async fn sight(address: &MemberAddress, contexts: &Contexts<'_>) -> Result<Sighting, ClientError> {
    let Id { namespace, name } = &address.id;
    let mut api = contexts.api(&address.context).await?;
    api.namespace = namespace.clone();
    let cluster = Address::one(Kind::ScyllaCluster, namespace, name);
    let services = Address::all(Kind::Service, namespace).labelled(format!("{}={name}", labels::CLUSTER));
    let (cluster, services) = futures::join!(api.get(&cluster), api.read(&services));
    // If the Services cannot be read, loading the member says so.
    let services = services.unwrap_or_default();
    let found = cluster?.map(|cluster| FoundCluster {
        uid: cluster["metadata"]["uid"].text().to_owned(),
        datacenter: cluster["spec"]["datacenter"]["name"].text().to_owned(),
        host_ids: gossip_view::host_ids(name, services.iter().map(Service::of)),
    });
    Ok(Sighting { address: address.clone(), api, found })
}

fn require_distinct(sightings: &[Sighting]) -> Result<(), LoadError> {
    let found: Vec<_> = sightings.iter().filter_map(|seen| Some((&seen.address, seen.found.as_ref()?))).collect();
    for (index, (MemberAddress { context, id, datacenter: expected }, cluster)) in found.iter().enumerate() {
        let datacenter = &cluster.datacenter;
        if let Some(expected) = expected.as_ref().filter(|expected| *expected != datacenter) {
            let message =
                format!("the context {context} should have datacenter {expected} of {id}, but has {datacenter}");
            return Err(LoadError::Usage(message));
        }
        if let Some((twin, other)) = found[..index].iter().find(|(_, other)| other.datacenter == *datacenter) {
            let both = format!("the contexts {} and {context}", twin.context);
            return Err(LoadError::Usage(match other.uid == cluster.uid {
                true => format!("{both} lead to the same ScyllaCluster {id}, and not to two datacenters"),
                false => format!("{both} both have a datacenter {datacenter}, so they are not of one database"),
            }));
        }
    }
    Ok(())
}

/// Finds on this machine the members that a journal or a saved plan tells of.
pub async fn find_again(
    members: &[DatabaseMember],
    contexts: &Contexts<'_>,
    configuration: &Configuration,
) -> Result<Vec<MemberAddress>, LoadError> {
    join_all(members.iter().map(|member| find_one(member, contexts, configuration))).await.into_iter().collect()
}

/// Adds the members that the policy file has besides those of a saved plan, unless they are yet to be created.
pub async fn with_those_listed(
    mut members: Vec<MemberAddress>,
    contexts: &Contexts<'_>,
    configuration: &Configuration,
) -> Vec<MemberAddress> {
    let Some(id) = members.first().map(|first| first.id.clone()) else { return members };
    let is_here = |listed: &&[MemberAddress]| listed.iter().any(|member| member.context == contexts.own.context);
    let listed = configuration.spread_databases(&id).map(|(_, listed)| listed).find(is_here);
    for address in listed.filter(|_| contexts.connection.peer_context.is_empty()).unwrap_or_default() {
        let is_lacking = match sight(address, contexts).await {
            Ok(Sighting { found: None, .. }) => false,
            Ok(seen) => members.iter().all(|known| known.datacenter.as_deref() != seen.datacenter()),
            Err(_) => members.iter().all(|known| (&known.context, &known.id) != (&address.context, &address.id)),
        };
        if is_lacking {
            members.push(address.clone());
        }
    }
    members
}

async fn find_one(
    member: &DatabaseMember,
    contexts: &Contexts<'_>,
    configuration: &Configuration,
) -> Result<MemberAddress, LoadError> {
    let DatabaseMember { id, datacenter, uid, context: hint, is_recreated } = member;
    let listed = configuration.spread_databases(id).flat_map(|(_, members)| members);
    let listed = listed.filter(|listed| listed.id == *id).map(|listed| listed.context.as_str());
    let given: Vec<_> = std::iter::once(contexts.own.context.as_str()).chain(contexts.peers()).collect();
    let mut tried = BTreeSet::new();
    let (mut vacant, mut misses) = (None, Vec::new());
    for context in given.iter().copied().chain(hint.as_deref()).chain(listed).filter(|name| tried.insert(*name)) {
        let address =
            MemberAddress { context: context.to_owned(), id: id.clone(), datacenter: Some(datacenter.clone()) };
        let miss = match sight(&address, contexts).await {
            Ok(Sighting { found: Some(found), .. }) if found.datacenter != *datacenter => {
                format!("has datacenter {}", found.datacenter)
            }
            Ok(Sighting { found: Some(found), .. })
                if !is_recreated && uid.as_ref().is_some_and(|uid| *uid != found.uid) =>
            {
                "has another ScyllaCluster of that name".to_owned()
            }
            Ok(Sighting { found: Some(_), .. }) => return Ok(address),
            // With no ScyllaCluster it is where its journal is. One that is new may also be where the user says.
            Ok(Sighting { found: None, api, .. }) if uid.is_none() || *is_recreated => {
                match datacenter_of_journal(&api, id).await? {
                    Some(found) if found == *datacenter => return Ok(address),
                    Some(other) => format!("has datacenter {other}"),
                    None => {
                        vacant = vacant.or((uid.is_none() && given.contains(&context)).then_some(address));
                        "has no such ScyllaCluster".to_owned()
                    }
                }
            }
            Ok(_) => "has no such ScyllaCluster".to_owned(),
            Err(error) => format!("cannot be read ({})", unread(&address, &error).failure),
        };
        misses.push(format!("the context {context} {miss}"));
    }
    vacant.ok_or_else(|| {
        LoadError::Usage(format!(
            "datacenter {datacenter} of {id} was not found: {}. Name its context with --peer-context",
            misses.join("; ")
        ))
    })
}

/// A journal that cannot be parsed tells of no datacenter.
async fn datacenter_of_journal(api: &Api, id: &Id) -> Result<Option<String>, ClientError> {
    let config_map =
        api.get(&Address::one(Kind::ConfigMap, &id.namespace, &journal_name(id))).await?.unwrap_or_default();
    let journal: Value = serde_json::from_str(config_map["data"][JOURNAL_KEY].text()).unwrap_or_default();
    Ok(journal["desired"]["spec"]["datacenter"]["name"].as_str().map(str::to_owned))
}
