//! The manifests between the current one and the desired one. They keep the user's spelling, and gain no defaults.

use serde::Serialize;
use serde_json::{Map, Value, json};

use crate::engine::stages::UPGRADE_FIELDS;
use crate::input::plan_input::PlanInput;
use crate::k8s::path::Path;
use crate::k8s::write;
use crate::util::json::{Lenient, or_empty};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Purpose {
    Create,
    Settings,
    Upgrade,
    ScaleUp,
    ScaleDown,
    RemoveRacks,
}

impl Purpose {
    pub fn name(self) -> &'static str {
        match self {
            Self::Create => "create",
            Self::Settings => "settings",
            Self::Upgrade => "upgrade",
            Self::ScaleUp => "scale-up",
            Self::ScaleDown => "scale-down",
            Self::RemoveRacks => "remove-racks",
        }
    }
}

pub type Sequence = Vec<(Purpose, Value)>;

/// The orders worth trying, the plainest first. A manifest may be the same as the one before it.
///
/// New nodes that come after the settings need no restart. Those that come before may keep quorum during it.
/// Nodes that are to go keep it as well, so they always go last.
pub fn sequences(input: &PlanInput) -> Vec<Sequence> {
    let desired = written_part(&input.manifest.value);
    if !input.before.exists {
        return vec![vec![(Purpose::Create, desired)]];
    }
    let current = current_manifest(input, &desired);
    let old = &input.before.cluster;
    let new = &input.desired;
    let as_now = |rack: &str| old.members_of(rack);
    let grown = |rack: &str| old.members_of(rack).max(new.members_of(rack));

    let settings = |size: &dyn Fn(&str) -> u32| {
        let upgraded = with_racks(&desired, &current, size);
        let mut held_back = upgraded.clone();
        if input.before.is_upgrade_to(&new.spec.version) {
            UPGRADE_FIELDS
                .map(Path::of)
                .iter()
                .for_each(|field| field.set(&mut held_back, field.get(&current).clone()));
        }
        [(Purpose::Settings, held_back), (Purpose::Upgrade, upgraded)]
    };
    let ending = [
        (Purpose::ScaleDown, with_racks(&desired, &current, &|rack| new.members_of(rack))),
        (Purpose::RemoveRacks, desired.clone()),
    ];
    let grow_late = [(Purpose::ScaleUp, with_racks(&desired, &current, &grown))];
    let grow_early = [(Purpose::ScaleUp, with_racks(&current, &desired, &grown))];
    let mut sequences = vec![[&settings(&as_now)[..], &grow_late, &ending].concat()];
    if new.racks().iter().any(|rack| rack.size() > as_now(&rack.name)) {
        sequences.push([&grow_early[..], &settings(&grown), &ending].concat());
    }
    sequences
}

/// `manifest` with racks of these sizes. Those that only `other` has go at the end, where they shift no other rack.
fn with_racks(manifest: &Value, other: &Value, size: &dyn Fn(&str) -> u32) -> Value {
    let own = Path::racks().get(manifest);
    let extra = Path::racks().get(other).items().iter().filter(|rack| own.named(rack["name"].text()).is_null());
    let resized = |rack: &Value| {
        let (mut rack, members) = (rack.clone(), size(rack["name"].text()));
        if rack["members"].count().unwrap_or(0) != members {
            Path::of("members").set(&mut rack, json!(members));
        }
        rack
    };
    let racks: Vec<_> = own.items().iter().chain(extra).map(resized).collect();
    let mut manifest = manifest.clone();
    if !racks.is_empty() {
        Path::racks().set(&mut manifest, racks.into());
    }
    manifest
}

fn written_part(object: &Value) -> Value {
    let mut manifest = write::without_server_fields(object);
    write::last_applied_path().set(&mut manifest, Value::Null);
    manifest
}

/// The current object as a manifest, without what the server and other managers put there.
fn current_manifest(input: &PlanInput, desired: &Value) -> Value {
    let stored = write::user_part(&written_part(or_empty(&input.stored)));
    let own = without_foreign(&stored, desired, input.desired.body());
    let mut manifest = desired.clone();
    for part in ["metadata.labels", "metadata.annotations", "spec"].map(Path::of) {
        let is_spare = crate::util::json::is_blank(part.get(&own)) && part.get(desired).is_null();
        part.set(&mut manifest, if is_spare { Value::Null } else { part.get(&own).clone() });
    }
    manifest
}

/// What the desired manifest lacks, and writing it leaves in place, is not its writer's.
fn without_foreign(stored: &Value, desired: &Value, result: &Value) -> Value {
    let Some(fields) = stored.as_object() else { return stored.clone() };
    let own = fields.iter().filter_map(|(key, value)| {
        let kept = without_foreign(value, &desired[key], &result[key]);
        let is_foreign = desired[key].is_null() && (*value == result[key] || (kept == json!({}) && kept != *value));
        (!is_foreign).then(|| (key.clone(), kept))
    });
    own.collect::<Map<_, _>>().into()
}
