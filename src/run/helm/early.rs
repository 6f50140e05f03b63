//! Which of a chart's objects must be there before the first step, and whether we can put them there.

use serde_json::Value;

use super::objects;
use crate::client::api::{Address, Api};
use crate::k8s::kind::Kind;
use crate::load::helm::HelmUpgrade;
use crate::manifest::Document;
use crate::operator::references::read_by_pods;
use crate::run::job::ApplyJob;
use crate::run::{RunError, permissions};

/// The chart's objects that we write before the first step.
pub fn early_objects<'a>(upgrade: &'a HelmUpgrade, job: &ApplyJob) -> Vec<(Kind, &'a Document)> {
    let references = read_by_pods(&job.input.after_safe);
    let with_kind = |object: &'a Document| Some((Kind::of(&object.value)?, object));
    let is_read = |(kind, object): &(Kind, &Document)| {
        objects::WRITABLE.contains(kind)
            && object.namespace() == Some(&job.input.id().namespace)
            && references.contains(&(*kind, object.name().to_owned()))
    };
    upgrade.preview.objects.iter().filter_map(with_kind).filter(is_read).collect()
}

/// Fails if the apply could not be carried through. It writes nothing.
pub async fn check(api: &Api, upgrade: &HelmUpgrade, job: &ApplyJob) -> Result<(), RunError> {
    let id = job.input.id();
    let references = read_by_pods(&job.input.after_safe);
    let is_needed = |object: &&Document| {
        object.namespace() == Some(&id.namespace)
            && provides(object).is_some_and(|provided| references.contains(&provided))
            && !upgrade.has_released(object)
    };
    if job.plan.safe.steps.iter().any(|step| step.action.moves_a_node())
        && let Some(object) = upgrade.preview.objects.iter().find(is_needed)
    {
        return Err(RunError::OnlyHelmWrites { kind: object.kind().to_owned(), name: object.name().to_owned() });
    }
    let mut needs = Vec::new();
    for (kind, _) in early_objects(upgrade, job) {
        for kind in [kind, Kind::Secret] {
            needs.extend(["get", "create", "patch", "delete"].map(|verb| (verb, Address::all(kind, &id.namespace))));
        }
    }
    needs.sort();
    needs.dedup();
    permissions::require(api, &id.namespace, &needs).await
}

/// What a pod could read of an object that we do not write: a claim, or the Secret that a controller makes of it.
fn provides(object: &Document) -> Option<(Kind, String)> {
    let spec = &object.value["spec"];
    let secret = match object.kind() {
        "PersistentVolumeClaim" => return Some((Kind::PersistentVolumeClaim, object.name().to_owned())),
        "Secret" => return None,
        kind => [&spec["secretName"], &spec["target"]["name"], &spec["destination"]["name"]]
            .into_iter()
            .find_map(Value::as_str)
            .or(kind.contains("Secret").then(|| object.name()))?,
    };
    Some((Kind::Secret, secret.to_owned()))
}
