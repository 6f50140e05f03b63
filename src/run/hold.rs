//! Brings the racks of a cluster to rest, for a change that something else writes. It needs no journal and no lock.

use std::time::Duration;

use super::hooks::signature::is_a_syncs;
use super::journal::Journal;
use super::pause::ControllerWait;
use super::reading::Reading;
use super::{RunError, job, lock, writes};
use crate::client::api::Api;
use crate::engine::decision::Action;
use crate::engine::progress::Progress;
use crate::engine::rest;
use crate::input::plan_input::PlanInput;
use crate::k8s::inventory::Inventory;
use crate::k8s::kind::Kind;
use crate::load::survey;
use crate::model::state::{Rack, State};

const RETRY: Duration = Duration::from_millis(100);

/// Returns a fresh reading that shows every rack at rest.
pub async fn hold(api: &Api, input: &PlanInput, signature: &str) -> Result<State, RunError> {
    if let Some(holder) = lock::holder(api, input.id()).await.ok().flatten() {
        return Err(RunError::Locked { id: input.id().clone(), holder });
    }
    // Whoever was not told of the other members cannot know what goes on there.
    if input.membership().is_none() {
        refuse_a_joint_apply(api, input).await?;
    }
    bring_to(api, input, signature, |state| rest::next(state, &state.cluster, &Progress::new(state), None)).await
}

/// The same, for a write that is about to come. No pod may be exposed to it, even if that takes a full hold,
/// and its scaling is to wait wherever it can.
pub async fn hold_for_a_write(api: &Api, input: &PlanInput, signature: &str) -> Result<State, RunError> {
    let mut state = hold(api, input, signature).await?;
    let in_full = |state: &State| {
        rest::keep_updated_pods(state, &state.cluster, |rack| rack.replicas)
            .or_else(|| state.racks.iter().position(Rack::is_loose).map(Action::Hold))
    };
    if !rest::exposed(&state).is_empty() {
        state = bring_to(api, input, signature, in_full).await?;
    }
    if rest::against_scaling(&state).is_some() {
        state = bring_to(api, input, signature, rest::against_scaling).await?;
    }
    Ok(state)
}

async fn bring_to(
    api: &Api,
    input: &PlanInput,
    signature: &str,
    next: impl Fn(&State) -> Option<Action>,
) -> Result<State, RunError> {
    let mut controller_wait = ControllerWait::default();
    for _ in 0..100 + 3 * input.before.racks.len() {
        let reading = Reading::read(api, &input.desired, &[], &input.before.operator).await?;
        if reading.state.report.upgrading {
            return Err(RunError::CannotHold(
                "a ScyllaDB upgrade is running, and the partitions are the operator's until it ends".into(),
            ));
        }
        if reading.state.racks.is_empty() {
            return Err(RunError::CannotHold("it has no StatefulSet yet".into()));
        }
        if let Some(rack) = reading.state.racks.iter().find(|rack| rack.lacks_stateful_set) {
            return Err(RunError::CannotHold(format!("rack {} has no StatefulSet", rack.name)));
        }
        let written = match (next(&reading.state), to_take_over(&reading.state, signature)) {
            (Some(action), _) => writes::position(api, &reading, &action, signature).await,
            (None, Some(rack)) => writes::sign(api, reading.stateful_set(rack)?, signature).await,
            (None, None) if controller_wait.is_worthwhile(&reading.state) => {
                tokio::time::sleep(RETRY).await;
                continue;
            }
            (None, None) => return Ok(reading.state),
        };
        match written {
            Err(error) if !error.is_transient() => return Err(error.into()),
            Err(_) => tokio::time::sleep(RETRY).await,
            Ok(()) => {}
        }
    }
    Err(RunError::CannotHold("its StatefulSets keep changing".into()))
}

/// A rack that a sync holds. Left in that name, it would be released by a hook while whoever holds it now counts on it.
/// A person's hold stays theirs.
fn to_take_over(state: &State, signature: &str) -> Option<usize> {
    let is_anothers = |holder: &str| is_a_syncs(holder) && holder != signature;
    state.racks.iter().position(|rack| rack.holder.as_deref().is_some_and(is_anothers))
}

/// Fails if the cluster is part of an unfinished apply to several members of a database.
pub async fn refuse_a_joint_apply(api: &Api, input: &PlanInput) -> Result<(), RunError> {
    let id = input.id();
    let mut objects = Inventory::default();
    survey::read_what_answers(&mut objects, api, survey::config_maps(id)).await?;
    input.stored.iter().for_each(|stored| objects.insert(Kind::ScyllaCluster, &id.namespace, stored.clone()));
    match Journal::find(id, &objects) {
        Ok(Some(journal)) if journal.joint().is_some() => Err(job::unfinished(input, &journal)),
        _ => Ok(()),
    }
}
