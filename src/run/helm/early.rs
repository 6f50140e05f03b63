//! Which of a chart's objects must be there before the first step, and whether we can put them there.

use std::collections::BTreeSet;

use serde_json::Value;

use super::objects;
use crate::client::api::{Address, Api};
use crate::k8s::helm;
use crate::k8s::kind::Kind;
use crate::load::helm::HelmUpgrade;
use crate::manifest::Document;
use crate::operator::references::{Reliance, read_by_pods};
use crate::run::job::ApplyJob;
use crate::run::{RunError, permissions};

/// The chart's objects that we write before the first step.
pub fn early_objects<'a>(upgrade: &'a HelmUpgrade, job: &ApplyJob) -> Vec<(Kind, &'a Document)> {
    let references = read_by_pods(&job.input.id().name, &job.input.after_safe.body()["spec"]);
    let with_kind = |object: &'a Document| Some((Kind::of(&object.value)?, object));
    let is_read = |(kind, object): &(Kind, &Document)| {
        objects::WRITABLE.contains(kind)
            && object.namespace() == Some(&job.input.id().namespace)
            && references.contains_key(&(*kind, object.name().to_owned()))
    };
    upgrade.preview.objects.iter().filter_map(with_kind).filter(is_read).collect()
}

/// Fails if the apply could not be carried through. It writes nothing.
pub async fn check(api: &Api, upgrade: &HelmUpgrade, job: &ApplyJob) -> Result<(), RunError> {
    let namespace = &job.input.id().namespace;
    let early = early_objects(upgrade, job);
    let kinds: BTreeSet<_> = early.iter().flat_map(|(kind, _)| [*kind, Kind::Secret]).collect();
    let needs = |kind| ["get", "create", "patch", "delete"].map(|verb| (verb, Address::all(kind, namespace)));
    permissions::require(api, namespace, &Vec::from_iter(kinds.into_iter().flat_map(needs))).await?;

    for (kind, object) in early.iter().filter(|_| upgrade.fails_on_conflicts()) {
        let stored = api.get(&Address::one(*kind, namespace, object.name())).await?.unwrap_or_default();
        if let Some((_, manager)) = helm::conflicts(&stored, &object.value).first() {
            let why = format!(
                "{manager} has edited, so that Helm would fail; put that in the values, or give Helm --force-conflicts"
            );
            return Err(unready(*kind, object.name(), &why));
        }
    }
    if job.plan.safe.steps.iter().any(|step| step.action.moves_a_node()) {
        require_for_new_pods(api, upgrade, job).await?;
    }
    Ok(())
}

async fn require_for_new_pods(api: &Api, upgrade: &HelmUpgrade, job: &ApplyJob) -> Result<(), RunError> {
    const FIRST: &str = "deploy that in an upgrade of its own first";
    let id = job.input.id();
    let early = early_objects(upgrade, job);
    let is_beside_it = |object: &&Document| object.namespace() == Some(&id.namespace);
    let changed = || upgrade.preview.objects.iter().filter(is_beside_it).filter(|object| !upgrade.has_released(object));
    let others = || upgrade.clusters().filter(is_beside_it).filter(|other| other.name() != id.name);
    for (key, reliance) in read_by_pods(&id.name, &job.input.after_safe.body()["spec"]) {
        let (kind, name) = (key.0, key.1.as_str());
        if let Some(maker) = changed().find(|object| provides(object).as_ref() == Some(&key)) {
            let why = format!("comes from a new or changed {}, and Helm writes that last; {FIRST}", maker.kind());
            return Err(unready(kind, name, &why));
        }
        let is_shared = others().any(|other| read_by_pods(other.name(), &other.value["spec"]).contains_key(&key));
        match early.iter().find(|(own, object)| (*own, object.name()) == (kind, name)) {
            // An abort of one cluster could not put it back without taking it from the other.
            Some((_, object)) if is_shared && upgrade.preview.deployed.is_some() && !upgrade.has_released(object) => {
                return Err(unready(
                    kind,
                    name,
                    &format!("changes, and which another ScyllaCluster reads too; {FIRST}"),
                ));
            }
            None if reliance == Reliance::Required
                && matches!(api.get(&Address::one(kind, &id.namespace, name)).await, Ok(None)) =>
            {
                return Err(unready(
                    kind,
                    name,
                    &format!("does not exist, and a hook could make only at the end; {FIRST}"),
                ));
            }
            _ => {}
        }
    }
    Ok(())
}

fn unready(kind: Kind, name: &str, why: &str) -> RunError {
    RunError::Unready { kind, name: name.to_owned(), why: why.to_owned() }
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
