//! The locks and journals of one run: one of each, or one of each in every member of a database.
//!
//! Members are in Kubernetes clusters that share nothing, so there is no one place for a lock, and no write to two at
//! once. Why a run over several is safe all the same:
//!
//! - **Never two runs.** A run acts only while it holds the Lease of every member, changed or not. Two runs that have a
//!   member in common cannot both do that, and a run that was told of no peers still needs the Lease of its own.
//! - **No deadlock.** Nobody waits for a lock that a live run holds: it fails, and gives back what it has taken. Both sides
//!   take them in the same order, so the first conflict is also the last, and one of the two goes on.
//! - **Nor after a pause or a kill.** The Leases are free then, while a step may be in flight. So every member has a journal
//!   before any is changed, and until all are done. No new apply starts where there is one. It is in a format that a
//!   release which knows one cluster refuses, and a later one goes on from it only with every member's Lease.
//! - **One write decides.** One member, the keeper, has its journal written first and removed first. That write holds the
//!   journals of all, so a run that is killed while it starts, turns back or ends has done so for all members or for none.
//!   [`super::joint`] reads them back by that rule.
//! - **Losing any Lease fences every write.** If one is taken or deleted, the run ends at once.
//! - **A member out of reach stops the steps, and not the way to rest.** When its Lease goes unrenewed, what was decided
//!   is not sent. But a step that was asked for here must still be taken back, and the racks held. That needs only this
//!   member's Lease: while we hold it, no other run can have all of them, and none with no peers can pass its journal.

use std::pin::pin;
use std::time::Duration;

use futures::future::{Either, select, try_join_all};
use tokio::time::sleep;

use super::job::{ApplyJob, JobOrigin};
use super::journal::{Journal, Store};
use super::lock::{Lock, Vacancy};
use super::{RunError, joint};
use crate::client::ClientError;
use crate::client::api::Api;
use crate::model::member::DatabaseMember;

/// One cluster's part in a run.
pub struct RunPart {
    pub api: Api,
    pub job: ApplyJob,
    /// What was seen of its lock while the job was planned.
    pub vacancy: Vacancy,
}

impl RunPart {
    pub fn member(&self) -> Option<&DatabaseMember> {
        self.job.input.membership().map(|membership| &membership.own)
    }
}

/// The Leases that a write depends on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FenceScope {
    EveryMember,
    /// For taking back and holding, and for the journal.
    OwnMember,
}

/// Members are known by their place in the list of [`RunPart`]s.
pub struct Custody {
    members: Vec<Held>,
    /// The keeper, and then the others by datacenter.
    order: Vec<usize>,
}

struct Held {
    api: Api,
    member: Option<DatabaseMember>,
    store: Store,
    lock: Lock,
}

impl Custody {
    /// Takes the locks and the journals. A run that gets only some leaves no lock behind, and a new one no journal.
    pub async fn take(parts: &mut [RunPart], who: &str, signature: &str) -> Result<Self, RunError> {
        let order = joint::bind(parts)?;
        let parts = &*parts;
        let stores: Vec<_> =
            parts.iter().map(|part| Store::new(part.job.input.id(), signature, &part.job.journal)).collect();
        let is_new = parts.iter().all(|part| part.job.origin == JobOrigin::New);
        let mut locks: Vec<_> = parts.iter().map(|_| None).collect();
        let mut claimed = Vec::new();
        let taking = async {
            // The journals of a new apply come first, so that there is something to resume whichever write is the last.
            for &index in order.iter().filter(|_| is_new) {
                let part = &parts[index];
                claimed.push(index);
                stores[index].claim(&part.api, &part.job.journal).await.map_err(|error| error.at(part.member()))?;
            }
            for &index in &order {
                let part @ RunPart { api, job, vacancy } = &parts[index];
                let lock = Lock::acquire(api, job.input.id(), who, vacancy, job.journal.uid.as_deref()).await;
                locks[index] = Some(lock.map_err(|error| error.at(part.member()))?);
            }
            for &index in order.iter().filter(|_| !is_new) {
                let part = &parts[index];
                let fenced = fence(&part.api, locks.iter().flatten(), []);
                stores[index].claim(&fenced, &part.job.journal).await.map_err(|error| error.at(part.member()))?;
            }
            Ok(())
        };
        if let Err(error) = taking.await {
            for lock in locks.iter().flatten() {
                let _ = lock.release().await;
            }
            for &index in claimed.iter().rev() {
                let _ = stores[index].remove(&parts[index].api).await;
            }
            return Err(error);
        }
        let held = |((part, store), lock): ((&RunPart, _), _)| Held {
            api: part.api.clone(),
            member: part.member().cloned(),
            store,
            lock,
        };
        Ok(Self { members: parts.iter().zip(stores).zip(locks.into_iter().flatten()).map(held).collect(), order })
    }

    pub fn api(&self, index: usize) -> &Api {
        &self.members[index].api
    }

    pub fn store(&self, index: usize) -> &Store {
        &self.members[index].store
    }

    pub fn lock(&self, index: usize) -> &Lock {
        &self.members[index].lock
    }

    /// A client of one member, whose writes are sent only while those Leases have been held without a break since now,
    /// and no other is known to be lost.
    pub fn fenced(&self, index: usize, scope: FenceScope) -> Result<Api, RunError> {
        for held in &self.members {
            held.lock.require_tenure().map_err(|error| error.at(held.member.as_ref()))?;
        }
        let needed = self.within(index, scope).map(|index| self.lock(index));
        Ok(fence(self.api(index), needed, self.members.iter().map(|held| &held.lock)))
    }

    /// Asks the API servers, for a Lease that was taken or deleted before its time.
    pub async fn confirm(&self, index: usize, scope: FenceScope) -> Result<(), RunError> {
        let others = self.within(index, scope).filter(|&other| other != index);
        let others = try_join_all(others.map(|other| self.while_in_reach(other, self.lock(other).confirm())));
        futures::try_join!(self.lock(index).confirm(), others).map(drop)
    }

    /// Does something in another member, and gives up when its Lease goes unrenewed. An error names the member.
    pub async fn while_in_reach<T>(
        &self,
        index: usize,
        work: impl Future<Output = Result<T, RunError>>,
    ) -> Result<T, RunError> {
        let Held { lock, member, api, .. } = &self.members[index];
        let lapse = async {
            while !lock.has_lapsed() {
                sleep(Duration::from_millis(100)).await;
            }
            Err(ClientError::Unreachable {
                doing: format!("renew its Lease at {}", api.server),
                cause: "no answer in time".into(),
            })
        };
        let result = match select(pin!(lapse), pin!(work)).await {
            Either::Left((lapsed, _)) => lapsed.map_err(RunError::from),
            Either::Right((result, _)) => result,
        };
        result.map_err(|error| error.at(member.as_ref()))
    }

    /// Saves the journal of another member than the one that is being changed.
    pub async fn save_other(&self, index: usize, journal: &Journal) -> Result<(), RunError> {
        let fenced = self.fenced(index, FenceScope::OwnMember)?;
        self.while_in_reach(index, self.store(index).save(&fenced, journal)).await
    }

    /// Ends the apply. It can be tried again.
    pub async fn remove_journals(&self) -> Result<(), RunError> {
        for &index in &self.order {
            let removed = self.store(index).remove(&self.fenced(index, FenceScope::OwnMember)?).await;
            removed.map_err(|error| error.at(self.members[index].member.as_ref()))?;
        }
        Ok(())
    }

    /// One that cannot be released runs out.
    pub async fn release_others(&self, index: usize) {
        for other in self.within(index, FenceScope::EveryMember).filter(|&other| other != index) {
            let _ = self.while_in_reach(other, self.lock(other).release()).await;
        }
    }

    fn within(&self, index: usize, scope: FenceScope) -> impl Iterator<Item = usize> {
        self.order.iter().copied().filter(move |&other| scope == FenceScope::EveryMember || other == index)
    }
}

fn fence<'a>(api: &Api, needed: impl IntoIterator<Item = &'a Lock>, all: impl IntoIterator<Item = &'a Lock>) -> Api {
    let are_unbroken: Vec<_> = needed.into_iter().map(Lock::unbroken_from_now).collect();
    let are_lost: Vec<_> = all.into_iter().map(Lock::loss).collect();
    api.fenced(move || {
        are_unbroken.iter().all(|is_unbroken| is_unbroken()) && !are_lost.iter().any(|is_lost| is_lost())
    })
}
