//! The part of a run in which its ScyllaCluster is deleted, and nothing else can be read or decided.

use std::time::Duration;

use super::{Driver, Stop};
use crate::engine::decision::Waiting;
use crate::engine::grow::recreation::RecreationEnd;
use crate::run::RunError;
use crate::run::custody::FenceScope;
use crate::run::events::Wait;
use crate::run::grow::Keeper;
use crate::run::pause::{ForeignChange, Pause};

/// How long a run that is to pause goes on creating the ScyllaCluster.
const PATIENCE: Duration = Duration::from_secs(20);

impl Driver<'_> {
    pub(super) fn keeper(&mut self) -> Keeper<'_> {
        let lock = self.common.custody.lock(self.index);
        Keeper { api: &self.fenced, store: self.store, lock, journal: &mut self.job.journal }
    }

    /// Returns once there is a ScyllaCluster, or a reason to stop.
    pub(super) async fn recreate(&mut self) -> Result<Option<Stop>, RunError> {
        while self.job.journal.recreation.is_some() {
            self.fence_for_recreation()?;
            match self.keeper().advance().await? {
                Ok(RecreationEnd::Overtaken) => {
                    return Ok(Some(Stop::Pause(Pause::Foreign(ForeignChange::Recreation))));
                }
                Ok(_) => break,
                Err(wait) => {
                    if let Some(stop) = self.wait(Wait::Engine(Waiting::Growth(wait))) {
                        return Ok(Some(stop));
                    }
                }
            }
        }
        Ok(None)
    }

    /// No run pauses with its ScyllaCluster deleted.
    pub(super) async fn recreate_before_pausing(&mut self) -> Result<(), RunError> {
        if self.job.journal.recreation.is_none() {
            return Ok(());
        }
        self.fence_for_recreation()?;
        let id = self.id.clone();
        self.keeper().finish(&id, PATIENCE).await
    }

    /// As on the way to rest, another member that is out of reach must not hold this up.
    fn fence_for_recreation(&mut self) -> Result<(), RunError> {
        self.scope = FenceScope::OwnMember;
        self.fenced = self.common.custody.fenced(self.index, self.scope)?;
        Ok(())
    }
}
