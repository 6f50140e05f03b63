//! What the two hook Jobs of a sync decide. The first holds the cluster, the user's tool writes, and the second steps.
//!
//! Either may be killed and run again, and any sync may follow any other, so each goes by the cluster alone.

pub mod after;
pub mod before;
mod earlier_job;
pub mod signature;

use super::RunError;
use super::journal::Journal;
use super::reading::Reading;
use crate::client::ClientError;
use crate::client::api::{Address, Api};
use crate::input::plan_input::PlanInput;
use crate::k8s::kind::Kind;
use crate::load::survey;
use crate::model::state::Rack;
use crate::model::target;
use crate::operator::names::journal_name;

#[derive(Debug, thiserror::Error)]
pub enum HookError {
    #[error(transparent)]
    Run(#[from] RunError),
    #[error(
        "{0} is leaving the cluster, and a write of more members now would wedge its rack; sync again once it has left"
    )]
    Decommissioning(String),
    #[error(
        "{pod} is leaving the cluster, and the hold may keep the operator from removing it; finish that with `{command}`, and sync again"
    )]
    DecommissionHeld { pod: String, command: String },
    #[error("a ScyllaDB upgrade is running, which cannot be held; sync again once it has ended")]
    Upgrading,
    #[error("the apply has ended, but the racks are still held")]
    StillHeld,
}

impl From<ClientError> for HookError {
    fn from(error: ClientError) -> Self {
        Self::Run(error.into())
    }
}

impl HookError {
    /// Whether another try of the Job would end the same way.
    pub fn is_final(&self) -> bool {
        matches!(
            self,
            Self::Decommissioning(_)
                | Self::DecommissionHeld { .. }
                | Self::Upgrading
                | Self::Run(RunError::Unfinished { .. } | RunError::NoCluster(_))
        )
    }
}

/// A fresh reading, with the journal of a run that was stepping through what something else wrote. An apply with a
/// manifest of its own, or to several contexts, is a person's, and no hook finishes it or drops it.
async fn read(api: &Api, input: &PlanInput) -> Result<(Reading, Option<Journal>), RunError> {
    let id = input.id();
    let mut reading = Reading::read(api, &input.desired, &[], &input.before.operator).await?;
    let address = Address::one(Kind::ConfigMap, &id.namespace, &journal_name(id));
    survey::read_into(&mut reading.objects, api, [address]).await?;
    let is_a_persons = |journal: &Journal| {
        // A manifest may say just what the cluster has already.
        journal.manifest.is_some() || !journal.was_written_by_another() || journal.joint().is_some()
    };
    match Journal::find(id, &reading.objects)? {
        Some(journal) if is_a_persons(&journal) => Err(RunError::Unfinished {
            id: id.clone(),
            by: journal.started_by,
            at: journal.started_at,
            resume: target::command("apply --safe --resume", id),
        }),
        journal => Ok((reading, journal)),
    }
}

/// An apply is planned on the API server's cache, which may not show the hold yet, and its flags may make it a dry run.
pub async fn require_released(api: &Api, input: &PlanInput) -> Result<(), HookError> {
    let reading = Reading::read(api, &input.desired, &[], &input.before.operator).await?;
    if reading.state.racks.iter().any(Rack::is_restrained) { Err(HookError::StillHeld) } else { Ok(()) }
}
