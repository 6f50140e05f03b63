//! The requests that grow claims and create a cluster's objects again. [`crate::engine::grow`] decides on them.

use std::time::Duration;

use serde_json::{Value, json};
use tokio::time::{Instant, sleep};

use super::RunError;
use super::job::ApplyJob;
use super::journal::{Journal, Store};
use super::lock::Lock;
use super::reading::{Reading, gone};
use super::writes::address_of;
use crate::client::api::{Address, Api};
use crate::client::{ClientError, patch};
use crate::engine::grow::recreation::{Recreation, RecreationEnd, RecreationStep};
use crate::engine::grow::{GrowAction, GrowthWait};
use crate::engine::route::StepKind;
use crate::k8s::inventory::Inventory;
use crate::k8s::kind::Kind;
use crate::k8s::meta::Id;
use crate::k8s::quantity::millis;
use crate::k8s::views::View;
use crate::k8s::write;
use crate::load::survey;
use crate::observe::{self, volumes};
use crate::operator::cluster::ScyllaCluster;
use crate::operator::labels;
use crate::operator::release::Behaviour;

const POLL: Duration = Duration::from_millis(50);
/// A shorter wait is part of any re-creation, and is not told.
const USUAL_WAIT: Duration = Duration::from_secs(5);
/// For the operator to end what it was doing for an owner that is now gone. It might otherwise put back what we delete
/// next, for that owner, and the garbage collector would delete that with all that it has taken over.
const SETTLING: Duration = Duration::from_secs(1);

/// What a plan's growth must be allowed, beyond any apply. `docs/rbac/grow-volumes.yaml` grants it.
pub fn permissions(job: &ApplyJob) -> Vec<(&'static str, Address)> {
    let (id, route) = (job.input.id(), &job.plan.safe);
    let all = |kind| Address::all(kind, &id.namespace);
    let mut needs = Vec::new();
    needs.extend((route.count(StepKind::Grow) > 0).then(|| ("patch", all(Kind::PersistentVolumeClaim))));
    if route.count(StepKind::Recreate) > 0 {
        let has_datacenter = job.input.before.operator.release.does(Behaviour::UsesDatacenter);
        for kind in [Kind::ScyllaCluster].into_iter().chain(has_datacenter.then_some(Kind::ScyllaDBDatacenter)) {
            needs.extend([("delete", all(kind).named(&id.name)), ("create", all(kind))]);
        }
        needs.extend(has_datacenter.then(|| ("patch", all(Kind::ScyllaDBDatacenter).named(&id.name))));
        needs.extend(["delete", "create"].map(|verb| (verb, all(Kind::StatefulSet))));
        needs.push(("patch", all(Kind::PodDisruptionBudget).named(&id.name)));
    }
    needs
}

pub async fn perform(api: &Api, reading: &Reading, action: &GrowAction) -> Result<(), ClientError> {
    let state = &reading.state;
    let GrowAction::Claims { rack, capacity } = action else {
        return delete_cluster(api, reading.stored.as_ref().ok_or_else(gone)?).await;
    };
    let size = json!(capacity);
    let claims = volumes::claims_of(&state.cluster, &state.racks[*rack], &reading.objects);
    for claim in claims.into_iter().filter(|claim| claim.requested_storage() < millis(&size)) {
        let request = json!({"spec": {"resources": {"requests": {"storage": size}}}});
        api.merge(address_of(claim.json())?, &patch::on_this_version(claim.json(), request)).await?;
    }
    Ok(())
}

/// While a rack is held, the operator may keep rewriting the status. So the version is read just before each try.
async fn delete_cluster(api: &Api, stored: &Value) -> Result<(), ClientError> {
    let is_unedited = |now: &Value| {
        now["metadata"]["uid"] == stored["metadata"]["uid"] && write::user_part(now) == write::user_part(stored)
    };
    let mut tries_left = 20;
    loop {
        let now = api.get(&address_of(stored)?).await?.filter(is_unedited).ok_or_else(gone)?;
        match api.orphan(Kind::ScyllaCluster, &now).await {
            Err(error) if error.is_a_conflict() && tries_left > 0 => tries_left -= 1,
            deleted => return deleted,
        }
    }
}

/// The journal and the lock of a cluster that is created again.
pub struct Keeper<'a> {
    /// A fenced client.
    pub api: &'a Api,
    pub store: &'a Store,
    pub lock: &'a Lock,
    pub journal: &'a mut Journal,
}

impl Keeper<'_> {
    /// Comes before the ScyllaCluster is deleted: tries every write in a dry run, and makes the journal outlive it.
    pub async fn prepare(self, reading: &Reading, grown: &ScyllaCluster) -> Result<(), RunError> {
        let stored = reading.stored.as_ref().ok_or_else(gone)?;
        let sets = observe::stateful_sets(&reading.state.cluster, &reading.objects).map(|(_, set)| set.json());
        let recreation = Recreation::new(stored, reading.datacenter().into_iter().chain(sets), grown);
        for object in recreation.replacements() {
            let address = address_of(&object)?;
            self.api.rehearse_creation(address.kind, &object).await?;
            self.api.rehearse_deletion(address).await?;
        }
        self.journal.begin_recreation(recreation);
        self.store.save(self.api, self.journal).await?;
        self.lock.set_owner(self.api, None).await
    }

    /// Goes on until there is a ScyllaCluster, or until something takes unusually long. It never deletes one.
    pub async fn advance(&mut self) -> Result<Result<RecreationEnd, GrowthWait>, RunError> {
        let mut settled_for = None;
        let mut last_write = Instant::now();
        while let Some(recreation) = &mut self.journal.recreation {
            let written = match next_step(self.api, recreation).await? {
                RecreationStep::End(RecreationEnd::NotBegun) => return Ok(Ok(RecreationEnd::NotBegun)),
                RecreationStep::End(end) => {
                    self.journal.recreation = None;
                    self.store.save(self.api, self.journal).await?;
                    return Ok(Ok(end));
                }
                RecreationStep::Wait(wait) if last_write.elapsed() > USUAL_WAIT => return Ok(Err(wait)),
                RecreationStep::Wait(_) => {
                    sleep(POLL).await;
                    continue;
                }
                RecreationStep::Orphan(object) if settled_for != Kind::of(&object) => {
                    settled_for = Kind::of(&object);
                    sleep(SETTLING).await;
                    continue;
                }
                RecreationStep::Orphan(object) => {
                    recreation.keep(&object);
                    // Only a run that can still write the journal deletes anything.
                    self.store.save(self.api, self.journal).await?;
                    self.api.orphan(address_of(&object)?.kind, &object).await
                }
                RecreationStep::Create(object) => {
                    let Address { kind, namespace, .. } = address_of(&object)?;
                    self.api.create(Address::all(kind, &namespace), &object).await.map(drop)
                }
                RecreationStep::Patch(object, change) => {
                    self.api.merge(address_of(&object)?, &patch::on_this_version(&object, change)).await.map(drop)
                }
            };
            match written {
                Ok(()) => last_write = Instant::now(),
                Err(error) if error.is_a_conflict() && last_write.elapsed() < USUAL_WAIT => sleep(POLL).await,
                Err(error) => return Err(error.into()),
            }
        }
        Ok(Ok(RecreationEnd::Recreated))
    }

    /// For a run that has nothing else to do until there is a ScyllaCluster again.
    pub async fn finish(&mut self, id: &Id, patience: Duration) -> Result<(), RunError> {
        let deadline = Instant::now() + patience;
        loop {
            let cause = match self.advance().await {
                Ok(Ok(_)) => return Ok(()),
                Err(error) if error.is_a_lost_lock() => return Err(error),
                Ok(Err(_)) if Instant::now() < deadline => continue,
                Err(error) if error.is_transient() && Instant::now() < deadline => {
                    sleep(POLL * 10).await;
                    continue;
                }
                Ok(Err(wait)) => wait.to_string(),
                Err(error) => error.to_string(),
            };
            return Err(RunError::NotRecreated { id: id.clone(), cause });
        }
    }
}

async fn next_step(api: &Api, recreation: &Recreation) -> Result<RecreationStep, RunError> {
    let id = Id::of(recreation.cluster());
    let all = |kind| Address::all(kind, &id.namespace);
    let ours =
        [Kind::StatefulSet, Kind::Pod].map(|kind| all(kind).labelled(format!("{}={}", labels::CLUSTER, id.name)));
    let namesakes = [Kind::ScyllaCluster, Kind::ScyllaDBDatacenter, Kind::PodDisruptionBudget]
        .map(|kind| all(kind).with("fieldSelector", format!("metadata.name={}", id.name)));
    let mut objects = Inventory::default();
    survey::read_into(&mut objects, api, namesakes.into_iter().chain(ours)).await?;
    Ok(recreation.next(&objects))
}
