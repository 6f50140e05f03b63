//! Applies a ScyllaOperatorConfig: one write, and then a wait for the operator to publish it. No rack is held.

use std::time::Duration;

use super::events::{Completion, Event, Reporter, TakenStep, Wait};
use super::{RunError, hand_back, permissions};
use crate::client::api::Api;
use crate::k8s::ownership::{self, HandBack};
use crate::load::operator_config::{collection, write};
use crate::plan::operator_config::{ConfigInput, Publication, publication};
use crate::util::json::or_empty;

pub async fn check_permissions(api: &Api, input: &ConfigInput) -> Result<(), RunError> {
    let object = collection().named(&input.id().name);
    let write = if input.stored.is_none() { ("create", collection()) } else { ("patch", object.clone()) };
    permissions::require(api, "the cluster", &[("get", object), write]).await
}

/// A `timeout` of zero waits for ever.
pub async fn run(
    api: &Api,
    input: &ConfigInput,
    timeout: Duration,
    reporter: &mut dyn Reporter,
) -> Result<(), RunError> {
    let id = input.id();
    let mut stored = write(api, input, collection()).await?;
    reporter.report(&id, &Event::Step(TakenStep::write(None)));
    give_back(api, input, stored.clone()).await?;
    let began = tokio::time::Instant::now();
    loop {
        match publication(&stored, input.release) {
            Publication::Published => break,
            Publication::Degraded(why) => {
                return Err(RunError::Unpublished(format!("the operator reports Degraded: {why}")));
            }
            Publication::Awaited if !timeout.is_zero() && began.elapsed() > timeout => {
                return Err(RunError::Unpublished(
                    "the operator has not published its status in time; check that it is running".into(),
                ));
            }
            Publication::Awaited => reporter.report(&id, &Event::Waiting(&Wait::ConfigStatus)),
        }
        tokio::time::sleep(Duration::from_millis(500)).await;
        match api.get(&collection().named(&id.name)).await {
            Err(error) if error.is_transient() => {}
            read => stored = read?.ok_or_else(|| RunError::Vanished(id.clone()))?,
        }
    }
    reporter.report(&id, &Event::Done(Completion::Made));
    Ok(())
}

/// The operator's write of the status may get in between, and then the object is read again.
async fn give_back(api: &Api, input: &ConfigInput, mut stored: serde_json::Value) -> Result<(), RunError> {
    let address = collection().named(&input.id().name);
    let earlier: Vec<_> = ownership::entries(or_empty(&input.stored)).map(|entry| entry.0.clone()).collect();
    let fields = HandBack { earlier: &earlier, manifest: Some(&input.manifest.value), via: input.via };
    for _ in 0..3 {
        match hand_back::write(api, address.clone(), &stored, &fields).await {
            Err(error) if error.is_transient() => stored = api.get(&address).await?.unwrap_or_default(),
            done => return Ok(done?),
        }
    }
    Ok(hand_back::write(api, address, &stored, &fields).await?)
}
