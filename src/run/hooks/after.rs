//! After a sync: finds what there is to do, and does it at once if that is only to end the hold.

use super::{HookError, signature};
use crate::client::api::Api;
use crate::input::plan_input::PlanInput;
use crate::model::state::Rack;
use crate::run::{lock, writes};
use crate::util::json::or_empty;

#[derive(Debug, PartialEq, Eq)]
pub enum AfterSync {
    /// As after a first install.
    NotHeld,
    /// The sync changed nothing, and the hold is over.
    Released,
    /// Someone ran `hold`, and it is theirs to end.
    HeldBy(String),
    Apply,
    /// An earlier try of this Job was killed or evicted.
    Resume,
}

/// Ending an idle hold asks nothing of the operator, so it takes no time and works with a node down.
pub async fn release_if_idle(api: &Api, input: &PlanInput) -> Result<AfterSync, HookError> {
    /// A write that loses a race with a controller is decided again.
    const TRIES: usize = 20;
    let mut ending = AfterSync::NotHeld;
    for _ in 0..TRIES + input.before.racks.len() {
        let (reading, journal) = super::read(api, input).await?;
        if let Some(holder) = signature::other_holder(&reading.state) {
            return Ok(AfterSync::HeldBy(holder.to_owned()));
        }
        if journal.is_some() {
            return Ok(AfterSync::Resume);
        }
        let Some(rack) = reading.state.racks.iter().position(Rack::is_restrained) else {
            // A try that was killed after its last step has left its Lease.
            lock::await_vacancy(api, input.id()).await?.clear(api).await?;
            return Ok(ending);
        };
        if !signature::kept_nothing_back(&reading.state, or_empty(&reading.stored)) {
            break;
        }
        match writes::release(api, reading.stateful_set(rack)?, 0).await {
            Err(error) if !error.is_a_conflict() => return Err(error.into()),
            _ => ending = AfterSync::Released,
        }
    }
    Ok(AfterSync::Apply)
}
