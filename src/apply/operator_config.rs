//! Applies a ScyllaOperatorConfig: one write, and then a wait for the operator to publish it. No rack is held.

use std::time::Duration;

use super::console::{Console, Event};
use super::{Error, hand_back, permissions};
use crate::cluster::api::Api;
use crate::cluster::operator_config::{collection, write};
use crate::engine::route::StepKind;
use crate::object::ownership::{self, HandBack};
use crate::plan::operator_config::{ConfigSubject, Publication, publication};

pub async fn check_permissions(api: &Api, subject: &ConfigSubject) -> Result<(), Error> {
    let object = collection().named(&subject.id().name);
    let write = if subject.stored.is_null() { ("create", collection()) } else { ("patch", object.clone()) };
    permissions::require(api, "the cluster", &[("get", object), write]).await
}

/// A `timeout` of zero waits for ever.
pub async fn run(api: &Api, subject: &ConfigSubject, timeout: Duration, console: &mut Console) -> Result<(), Error> {
    let id = subject.id();
    let mut stored = write(api, subject, collection()).await?;
    console.say(&id, &Event::Step { action: StepKind::Write, pod: None, rack: None, detail: None });
    give_back(api, subject, stored.clone()).await?;
    let began = tokio::time::Instant::now();
    loop {
        match publication(&stored, subject.release) {
            Publication::Published => break,
            Publication::Degraded(why) => {
                return Err(Error::Unpublished(format!("the operator reports Degraded: {why}")));
            }
            Publication::Awaited if !timeout.is_zero() && began.elapsed() > timeout => {
                return Err(Error::Unpublished(
                    "the operator has not published its status in time; check that it is running".into(),
                ));
            }
            Publication::Awaited => {
                console.say(&id, &Event::Waiting { message: "the operator has yet to publish the status" })
            }
        }
        tokio::time::sleep(Duration::from_millis(500)).await;
        match api.get(&collection().named(&id.name)).await {
            Err(error) if error.is_passing() => {}
            read => stored = read?.ok_or_else(|| Error::Vanished(id.clone()))?,
        }
    }
    console.say(&id, &Event::Done { message: "the change is made" });
    Ok(())
}

/// The operator's write of the status may get in between, and then the object is read again.
async fn give_back(api: &Api, subject: &ConfigSubject, mut stored: serde_json::Value) -> Result<(), Error> {
    let address = collection().named(&subject.id().name);
    let earlier: Vec<_> = ownership::entries(&subject.stored).map(|entry| entry.0.clone()).collect();
    let fields = HandBack { earlier: &earlier, manifest: Some(&subject.manifest.value), via: subject.via };
    for _ in 0..3 {
        match hand_back::write(api, address.clone(), &stored, &fields).await {
            Err(error) if error.is_passing() => stored = api.get(&address).await?.unwrap_or_default(),
            done => return Ok(done?),
        }
    }
    Ok(hand_back::write(api, address, &stored, &fields).await?)
}
