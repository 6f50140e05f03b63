//! Reads and writes the ScyllaOperatorConfig.

use serde_json::Value;

use super::api::{Address, Api};
use super::{Error, survey};
use crate::object::{diff, write};
use crate::plan::evidence::DryRun;
use crate::plan::operator_config::ConfigSubject;
use crate::snapshot::inventory::{Inventory, Kind};

pub fn collection() -> Address {
    Address::all(Kind::ScyllaOperatorConfig, "")
}

/// Adds the object itself, which must be readable, and the fleet that it governs.
pub async fn read_into(inventory: &mut Inventory, api: &Api) -> Result<(), Error> {
    inventory.insert_listed(Kind::ScyllaOperatorConfig, "", survey::list_if_served(api, &collection()).await?);
    let fleet = [Kind::NodeConfig, Kind::ScyllaDBMonitoring].map(|kind| Address::all(kind, ""));
    survey::read_what_answers(inventory, api, fleet).await
}

/// Only the version of the object that was planned on is written over.
pub async fn write(api: &Api, subject: &ConfigSubject, address: Address) -> Result<Value, Error> {
    let (stored, object) = (&subject.stored, subject.object());
    if stored.is_null() {
        return api.create(address, &object).await;
    }
    let patch = diff::merge_patch(&write::user_part(stored), &write::user_part(&object));
    api.merge(address.named(&subject.id().name), &super::patch::on_this_version(stored, patch)).await
}

pub async fn dry_run(api: &Api, subject: &ConfigSubject) -> DryRun {
    survey::verdict(write(api, subject, collection().with("dryRun", "All")).await)
}
