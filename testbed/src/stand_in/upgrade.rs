//! A change of ScyllaDB's major or minor version, during which the operator moves the partitions.

use semver::Version;
use serde_json::{Value, json};

use super::datacenter::Datacenter;
use super::racks::Rack;
use super::stateful_set::{partition, replicas, strategy};
use super::write::invalid;
use super::{Outcome, in_progress};
use crate::api::Result;
use crate::json::Json;
use crate::names::SCYLLA_VERSION;

const KEY: &str = "upgrade-context.json";

fn name(dc: &Datacenter) -> String {
    format!("{}-upgrade-context", dc.name())
}

/// The state of the upgrade in progress, as `status.upgrade` shows it.
pub fn context(dc: &Datacenter) -> Option<Value> {
    serde_json::from_str(dc.get("ConfigMap", &name(dc))?["data"][KEY].text()).ok()
}

pub fn begin_if_due(dc: &Datacenter, rack: &Rack) -> Outcome {
    let Some(from) = rack.live.label(SCYLLA_VERSION) else {
        return Ok(None);
    };
    if series(from)? == series(dc.version())? {
        return Ok(None);
    }
    let context = json!({
        "fromVersion": from,
        "toVersion": dc.version(),
        "systemSnapshotTag": "so_system",
        "dataSnapshotTag": "so_data",
    });
    enter(dc, context, "PreHooks")?;
    in_progress("Upgrading", "The upgrade begins.")
}

/// Takes one step. The caller has seen that every rack is rolled out, up to its partition.
pub fn go_on(dc: &Datacenter, context: Value, racks: Vec<Rack>) -> Outcome {
    match context["state"].text() {
        "PreHooks" => enter(dc, context, "RolloutInit")?,
        "RolloutInit" => {
            for Rack { mut required, live } in racks {
                required["spec"]["updateStrategy"] = strategy(replicas(&live));
                dc.apply(required)?;
            }
            enter(dc, context, "RolloutRun")?;
        }
        "RolloutRun" => match racks.iter().find(|rack| partition(&rack.live) > 0) {
            Some(Rack { live, .. }) => {
                let step = json!({"spec": {"updateStrategy": strategy(partition(live) - 1)}});
                dc.mirror.patch(live, "", step)?;
            }
            None => enter(dc, context, "PostHooks")?,
        },
        _ => drop(dc.delete("ConfigMap", &name(dc))?),
    }
    in_progress("RunningUpgradeHooks", "The upgrade is running.")
}

fn enter(dc: &Datacenter, mut context: Value, state: &str) -> Result<()> {
    context["state"] = state.into();
    let metadata = dc.metadata(&name(dc), &json!({}));
    let data = json!({KEY: context.to_string()});
    dc.apply(json!({"kind": "ConfigMap", "metadata": metadata, "data": data})).map(drop)
}

fn series(version: &str) -> Result<(u64, u64)> {
    match Version::parse(version) {
        Ok(version) => Ok((version.major, version.minor)),
        // The plugin knows this fault by these words.
        Err(_) if version.matches('.').count() < 2 => {
            Err(invalid(format!("{version:?}: No Major.Minor.Patch elements found")))
        }
        Err(error) => Err(invalid(format!("{version:?} is not a semantic version: {error}"))),
    }
}
