//! Before a sync: makes the cluster ready for a write that nobody has planned.

use serde_json::{Value, json};

use super::{HookError, earlier_job, signature};
use crate::client::api::Api;
use crate::input::plan_input::PlanInput;
use crate::k8s::diff;
use crate::k8s::kind::Kind;
use crate::model::nodes::Node;
use crate::model::state::{Rack, State};
use crate::model::target;
use crate::operator::names::journal_name;
use crate::run::journal::Journal;
use crate::run::reading::Reading;
use crate::run::{hold, lock};
use crate::util::json::or_empty;

pub struct HeldForSync {
    pub state: State,
    /// The fields that an earlier sync asked for, and that its unfinished run had written back.
    pub dropped: Option<String>,
}

/// None if there is no node to protect yet. `job` is the second hook's.
pub async fn hold_for_a_sync(
    api: &Api,
    input: &PlanInput,
    job: Option<&str>,
) -> Result<Option<HeldForSync>, HookError> {
    let id = input.id();
    // What refuses this sync must not stop the last one.
    let (reading, _) = look(api, input).await?;
    if reading.state.racks.is_empty() {
        return Ok(None);
    }
    let vacancy = match job {
        Some(job) => earlier_job::stop(api, id, job).await?,
        None => lock::await_vacancy(api, id).await?,
    };
    vacancy.clear(api).await?;

    let (Reading { state, stored, objects, .. }, journal) = look(api, input).await?;
    let who = lock::whoami(api).await;
    let was_held = journal.is_some() || state.racks.iter().any(Rack::is_restrained);
    let signature = if was_held { signature::open(&who) } else { signature::sealed(&who, or_empty(&stored)) };
    let held = hold::hold_for_a_write(api, input, &signature).await?;
    require_writable(&held, journal.as_ref())?;

    // The sync says anew what is wanted. A run that went on from the journal could not tell a revert of `members` from its
    // own writing back, and would decommission a node that is to stay.
    if let Some(config_map) = journal.as_ref().and(objects.get(Kind::ConfigMap, &id.namespace, &journal_name(id))) {
        api.delete_unchanged(Kind::ConfigMap, config_map).await?;
    }
    let spec = |object: &Value| json!({"spec": object["spec"]});
    let dropped = journal.and_then(|journal| diff::summary(&spec(or_empty(&stored)), &spec(&journal.desired)));
    Ok(Some(HeldForSync { state: held, dropped }))
}

/// A fresh reading and the journal, unless the cluster is in no state to be written.
async fn look(api: &Api, input: &PlanInput) -> Result<(Reading, Option<Journal>), HookError> {
    let (reading, journal) = super::read(api, input).await?;
    require_writable(&reading.state, journal.as_ref())?;
    Ok((reading, journal))
}

fn require_writable(state: &State, journal: Option<&Journal>) -> Result<(), HookError> {
    if state.report.upgrading {
        return Err(HookError::Upgrading);
    }
    let is_to_go = |rack: &Rack, ordinal| ordinal >= state.cluster.members_of(&rack.name);
    // A label on a node that is to stay is a fault, whose cure may be this very sync.
    let leaving = state.nodes(Node::is_departing).find(|(node, _)| is_to_go(&state.racks[node.rack], node.ordinal));
    let Some(pod) = leaving.map(|(node, _)| state.pod_name(node)) else { return Ok(()) };
    if !state.racks.iter().any(Rack::is_restrained) {
        return Err(HookError::Decommissioning(pod));
    }
    let verb = if journal.is_some() { "apply --safe --resume" } else { "apply --safe" };
    Err(HookError::DecommissionHeld { pod, command: target::command(verb, &state.cluster.id) })
}
