//! Reads and writes the ScyllaOperatorConfig.

use serde_json::Value;

use super::survey;
use crate::client::api::{Address, Api};
use crate::client::dry_run::{DryRun, verdict};
use crate::client::{ClientError, patch};
use crate::k8s::inventory::Inventory;
use crate::k8s::kind::Kind;
use crate::k8s::{diff, write};
use crate::plan::operator_config::ConfigInput;

pub fn collection() -> Address {
    Address::all(Kind::ScyllaOperatorConfig, "")
}

/// Adds the object itself, which must be readable, and the fleet that it governs.
pub async fn read_into(inventory: &mut Inventory, api: &Api) -> Result<(), ClientError> {
    inventory.insert_listed(Kind::ScyllaOperatorConfig, "", survey::list_if_served(api, &collection()).await?);
    let fleet = [Kind::NodeConfig, Kind::ScyllaDBMonitoring].map(|kind| Address::all(kind, ""));
    survey::read_what_answers(inventory, api, fleet).await
}

/// Only the version of the object that was planned on is written over.
pub async fn write(api: &Api, input: &ConfigInput, address: Address) -> Result<Value, ClientError> {
    let object = input.object();
    let Some(stored) = &input.stored else { return api.create(address, &object).await };
    let patch = diff::merge_patch(&write::user_part(stored), &write::user_part(&object));
    api.merge(address.named(&input.id().name), &patch::on_this_version(stored, patch)).await
}

pub async fn dry_run(api: &Api, input: &ConfigInput) -> DryRun {
    verdict(write(api, input, collection().with("dryRun", "All")).await)
}
