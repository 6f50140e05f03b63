//! Finds what an earlier run has left: in one cluster, or in all members of a database, from any one of them.

use futures::future::try_join_all;

use super::RunError;
use super::joint::Joint;
use super::journal::{self, Journal};
use super::lock::{self, Vacancy};
use crate::client::api::{Address, Api};
use crate::client::contexts::Contexts;
use crate::k8s::inventory::Inventory;
use crate::k8s::kind::Kind;
use crate::k8s::meta::Id;
use crate::load::configuration::Configuration;
use crate::load::members::locate::{self, Sighting};
use crate::load::policy::MemberAddress;
use crate::load::{LoadError, survey};
use crate::model::member::DatabaseMember;
use crate::operator::names::journal_name;
use crate::util::words;

/// What is left in one cluster.
pub struct Remains {
    pub api: Api,
    pub id: Id,
    /// None for a cluster that is by itself.
    pub member: Option<DatabaseMember>,
    /// The ScyllaCluster and its ConfigMaps.
    pub objects: Inventory,
    pub vacancy: Vacancy,
    /// What it is to go on from. None if the apply is over, or does not have this member yet.
    pub journal: Option<Journal>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Locks {
    /// Wait out those of a killed run, and fail for a live one.
    Await,
    /// For a dry run.
    Ignore,
}

impl Remains {
    fn new(api: &Api, id: &Id, member: Option<DatabaseMember>) -> Self {
        let (objects, vacancy) = Default::default();
        Self { api: api.clone(), id: id.clone(), member, objects, vacancy, journal: None }
    }

    fn of_member(seen: &Sighting) -> Self {
        let member = DatabaseMember {
            id: seen.address.id.clone(),
            datacenter: seen.datacenter().unwrap_or_default().to_owned(),
            uid: seen.found.as_ref().map(|found| found.uid.clone()),
            context: Some(seen.address.context.clone()),
            is_recreated: false,
        };
        Self::new(&seen.api, &seen.address.id, Some(member))
    }

    async fn read(&mut self) -> Result<(), RunError> {
        let id = &self.id;
        let addresses =
            survey::config_maps(id).into_iter().chain([Address::one(Kind::ScyllaCluster, &id.namespace, &id.name)]);
        self.objects = Inventory::default();
        let read = survey::read_into(&mut self.objects, &self.api, addresses).await.map_err(RunError::from);
        self.journal =
            read.and_then(|()| Journal::find(id, &self.objects)).map_err(|error| error.at(self.member.as_ref()))?;
        Ok(())
    }

    pub fn stored(&self) -> Option<&serde_json::Value> {
        self.objects.get(Kind::ScyllaCluster, &self.id.namespace, &self.id.name)
    }

    pub fn datacenter(&self) -> Option<&str> {
        self.member.as_ref().map(|member| member.datacenter.as_str())
    }

    fn joint(&self) -> Option<&Joint> {
        self.journal.as_ref()?.joint()
    }

    fn keeps(&self, joint: &Joint) -> bool {
        self.datacenter() == Some(&joint.keeper)
    }
}

/// In the order in which they are changed. `configuration` is told where the members of a joint apply were found.
pub async fn find(
    id: &Id,
    contexts: &Contexts<'_>,
    configuration: &mut Configuration,
    locks: Locks,
) -> Result<Vec<Remains>, RunError> {
    let (mut all, joint) = locate_members(id, contexts, configuration).await?;
    if locks == Locks::Await {
        try_join_all(all.iter_mut().map(async |remains| {
            let vacancy = lock::await_vacancy(&remains.api, &remains.id).await;
            remains.vacancy = vacancy.map_err(|error| error.at(remains.member.as_ref()))?;
            Ok::<_, RunError>(())
        }))
        .await?;
    }
    // The keeper's journal is written first and read last, so any other that is seen without it is of an apply that is over.
    let is_keeper = |remains: &&mut Remains| joint.as_ref().is_some_and(|joint| remains.keeps(joint));
    let (keeper, others): (Vec<_>, Vec<_>) = all.iter_mut().partition(is_keeper);
    for remains in others.into_iter().chain(keeper) {
        remains.read().await?;
    }

    for remains in &all {
        let Some(journal) = &remains.journal else { continue };
        let is_own = remains.api.context == contexts.own.context && remains.id == *id;
        match (&joint, &remains.member) {
            (Some(joint), _) if joint.is_of(journal) => {}
            (None, _) if journal.joint().is_some() => return Err(RunError::Overtaken(id.clone())),
            (None, _) if is_own => {}
            (_, Some(member)) => return Err(RunError::UnfinishedAlone(member.clone().into())),
            (_, None) => return Err(RunError::Overtaken(id.clone())),
        }
    }
    if let Some(joint) = joint {
        let decisive = all.iter().find(|remains| remains.keeps(&joint)).and_then(Remains::joint).cloned();
        if decisive.as_ref().is_some_and(|decisive| decisive.members.len() != joint.members.len()) {
            return Err(RunError::Overtaken(id.clone()));
        }
        for remains in &mut all {
            let datacenter = remains.datacenter().unwrap_or_default();
            remains.journal =
                decisive.as_ref().and_then(|decisive| decisive.journal_of(datacenter, remains.journal.as_ref()));
        }
    }
    Ok(all)
}

/// The clusters to look in, and the joint apply that they are of, if there is one.
async fn locate_members(
    id: &Id,
    contexts: &Contexts<'_>,
    configuration: &mut Configuration,
) -> Result<(Vec<Remains>, Option<Joint>), RunError> {
    let mut own = Remains::new(&contexts.own, id, None);
    own.read().await?;
    let mut joint = own.joint().cloned();
    loop {
        if let Some(joint) = &joint {
            let found = locate::find_again(&joint.members, contexts, configuration).await;
            let found = found.map_err(|error| with_a_way_out(error, id))?;
            let is_own = |address: &MemberAddress| address.context == contexts.own.context && address.id == *id;
            if !found.iter().any(is_own) {
                let message = format!(
                    "the unfinished apply is to {}, and {id} in this context is none of them",
                    joint.describe()
                );
                return Err(LoadError::Usage(message).into());
            }
            configuration.record_database(found);
        }
        let (mut sightings, unreached) =
            locate::look_at(locate::addresses(id, contexts, configuration)?, contexts).await?;
        if !unreached.is_empty() {
            return Err(
                LoadError::Usage(format!("nothing was written: could not read {}", words::list(unreached))).into()
            );
        }
        sightings.retain(|seen| seen.datacenter().is_some() || seen.address.context == contexts.own.context);
        if sightings.len() < 2 {
            return Ok((vec![own], None));
        }
        let mut all: Vec<_> = sightings.iter().map(Remains::of_member).collect();
        try_join_all(all.iter_mut().map(Remains::read)).await?;
        // Ours may be missing, or be from before a run that took in another member.
        let knows_more = |other: &&Joint| {
            joint.as_ref().is_none_or(|known| other.apply == known.apply && other.members.len() > known.members.len())
        };
        match all.iter().filter_map(Remains::joint).find(knows_more) {
            Some(other) => joint = Some(other.clone()),
            None => return Ok((all, joint)),
        }
    }
}

/// Without one of its members an apply can be neither resumed nor aborted, and its journal keeps out any other.
fn with_a_way_out(error: LoadError, id: &Id) -> LoadError {
    match error {
        LoadError::Usage(why) => LoadError::Usage(format!(
            "{why}. If it is gone for good, give up this journal in each member that is left. {}",
            journal::remedy(id)
        )),
        error => error,
    }
}

/// Removes the journals and the Leases of an apply that has nothing left to do, or no cluster.
pub async fn clear_up(all: &[Remains]) -> Result<(), RunError> {
    let mut in_order: Vec<_> = all.iter().collect();
    in_order.sort_by_key(|remains| !remains.joint().is_some_and(|joint| remains.keeps(joint)));
    for Remains { api, id, objects, vacancy, member, .. } in in_order {
        let cleared = async {
            if let Some(journal) = objects.get(Kind::ConfigMap, &id.namespace, &journal_name(id)) {
                api.delete_unchanged(Kind::ConfigMap, journal).await?;
            }
            vacancy.clone().clear(api).await
        };
        cleared.await.map_err(|error| error.at(member.as_ref()))?;
    }
    Ok(())
}
