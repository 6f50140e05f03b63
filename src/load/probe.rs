//! Asks the nodes of each cluster all that a plan needs.

use futures::{StreamExt, stream};

use crate::client::api::Api;
use crate::client::probe::{Probe, ProbeError};
use crate::input::answers::ScyllaAnswer;
use crate::k8s::inventory::Inventory;
use crate::model::state::State;
use crate::observe::gossip_view::{self, GossipView, HostIds, Survey};

/// How many nodes are asked for a plan.
pub const SURVEY_WITNESSES: usize = 3;

const CLUSTERS_AT_ONCE: usize = 8;

/// What the nodes of each cluster say, in order.
pub async fn survey_all(
    api: &Api,
    states: Vec<&State>,
    objects: &Inventory,
    elsewhere: &HostIds,
) -> Vec<ScyllaAnswer<'static>> {
    let ask = async |state: &State| match survey(api, state, objects, elsewhere).await {
        Ok(survey) => ScyllaAnswer::Seen(Box::new(survey)),
        Err(error @ (ProbeError::NotPermitted | ProbeError::NoReadyPod | ProbeError::NoHost)) => {
            ScyllaAnswer::NotAsked(error.to_string())
        }
        Err(error) => ScyllaAnswer::Unreadable(error.to_string()),
    };
    stream::iter(states).map(ask).buffered(CLUSTERS_AT_ONCE).collect().await
}

async fn survey(api: &Api, state: &State, objects: &Inventory, elsewhere: &HostIds) -> Result<Survey, ProbeError> {
    let mut probe = Probe::new(api, &state.cluster.id.namespace);
    let replies = probe.ask(&gossip_view::witnesses(state, objects, None, SURVEY_WITNESSES)).await?;
    let gossip_view = GossipView::new(state, objects, elsewhere, &replies).ok_or(ProbeError::NoMatch)?;
    let beside = Probe::new(api, &state.cluster.id.namespace);
    let keyspaces = probe.keyspaces(&replies, &gossip_view.names, state.running_version());
    let (keyspaces, repairing) = tokio::join!(keyspaces, beside.repairing(&replies));
    Ok(Survey { gossip_view, keyspaces, repairing: repairing.map_err(|error| error.to_string()) })
}
