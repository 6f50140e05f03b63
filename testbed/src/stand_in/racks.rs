//! The order in which StatefulSets are removed, created, scaled and updated.

use std::sync::Arc;

use serde_json::{Value, json};

use super::datacenter::{Datacenter, wrote};
use super::stateful_set::{self, is_rolled_out, replicas};
use super::{Outcome, config, in_progress, upgrade, write};
use crate::json::Json;
use crate::names::{DECOMMISSIONED, RACK};

pub struct Rack {
    pub required: Value,
    pub live: Arc<Value>,
}

/// Takes the first step that is due. The write that it makes wakes the next round.
pub fn sync(dc: &Datacenter) -> Outcome {
    let Some(config) = dc.get("ConfigMap", &config::name(dc)) else {
        return in_progress("WaitingForManagedConfig", "Waiting for the managed config.");
    };
    let inputs_hash = write::hash(&config["data"]);
    let sets = dc.owned("StatefulSet");
    let is_wanted = |set: &Value| dc.racks().iter().any(|rack| dc.name_of(rack) == set.name());
    if let Some(removed) = sets.iter().find(|set| !is_wanted(set)) {
        return dc.delete("StatefulSet", removed.name());
    }

    let (mut racks, mut missing) = (Vec::new(), None);
    for (ordinal, rack) in dc.racks().iter().enumerate() {
        let live = sets.iter().find(|set| set.name() == dc.name_of(rack)).cloned();
        let required = stateful_set::required(dc, ordinal, live.as_deref(), &inputs_hash);
        match live {
            Some(live) => racks.push(Rack { required, live }),
            None => missing = missing.or(Some(required)),
        }
    }

    for Rack { required, live } in &racks {
        if replicas(required) == replicas(live) && !is_rolled_out(live)? {
            return wait_for_rollout(live);
        }
    }
    if missing.is_some() {
        return dc.apply_all(missing);
    }
    for rack in &racks {
        if let Some(progress) = scale(dc, rack)? {
            return Ok(Some(progress));
        }
    }
    if let Some(context) = upgrade::context(dc) {
        return upgrade::go_on(dc, context, racks);
    }
    for rack in racks {
        if let Some(progress) = upgrade::begin_if_due(dc, &rack)? {
            return Ok(Some(progress));
        }
        let updated = dc.apply(rack.required)?.object;
        if !is_rolled_out(&updated)? {
            return wait_for_rollout(&updated);
        }
    }
    Ok(None)
}

/// Scales up in one jump, and down by one decommissioned node. The template stays as it is.
fn scale(dc: &Datacenter, Rack { required, live }: &Rack) -> Outcome {
    let mut services = dc.owned("Service");
    services.retain(|service| service.label(RACK) == live.label(RACK));
    if let Some(leaving) = services.iter().find(|s| s.label(DECOMMISSIONED) == Some("false")) {
        let message = format!("Waiting for {} to be decommissioned.", leaving.name());
        return in_progress("WaitingForRackServiceDecommission", message);
    }

    let (wanted, present) = (replicas(required), replicas(live));
    if wanted == present {
        return Ok(None);
    }
    if wanted < present {
        let name = format!("{}-{}", live.name(), present - 1);
        let Some(last) = services.iter().find(|service| service.name() == name) else {
            return in_progress("WaitingForMissingService", format!("Waiting for Service {name}."));
        };
        if last.label(DECOMMISSIONED).unwrap_or_default().is_empty() {
            let request = json!({"metadata": {"labels": {DECOMMISSIONED: "false"}}});
            return wrote(&dc.mirror.patch(last, "", request)?);
        }
    }
    wrote(&dc.mirror.patch(live, "", json!({"spec": {"replicas": wanted.max(present - 1)}}))?)
}

fn wait_for_rollout(set: &Value) -> Outcome {
    let message = format!("Waiting for StatefulSet {} to roll out.", set.name());
    in_progress("WaitingForStatefulSetRollout", message)
}
