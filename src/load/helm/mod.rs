//! What a Helm command would do to the live cluster.

pub mod record;

use super::configuration::Configuration;
use super::desired::Desired;
use super::sources::{self, Loaded};
use super::{LoadError, collateral};
use crate::client::api::{Address, Api};
use crate::input::plan_input::PlanInput;
use crate::k8s::helm::{self, HelmWrite};
use crate::k8s::kind::Kind;
use crate::k8s::meta::Id;
use crate::manifest::helm::{HelmCommand, HelmPreview};
use crate::manifest::{Document, ManifestError, RenderCommand};
use crate::model::assumption::{Assumption, AssumptionId};
use crate::util::json::{self, or_empty};
use crate::util::words;
use record::HelmRecord;

pub struct HelmUpgrade {
    pub command: HelmCommand,
    pub preview: HelmPreview,
    /// The objects of the preview, with each ScyllaCluster as Helm's write would leave it.
    results: Vec<Document>,
    /// The live ScyllaClusters that Helm would delete.
    deleted: Vec<Id>,
}

impl HelmUpgrade {
    pub async fn preview(
        command: HelmCommand,
        api: &Api,
        configuration: &mut Configuration,
    ) -> Result<Self, LoadError> {
        let command = pinned(command, api);
        let preview = command.preview()?;
        if preview.namespace != api.namespace {
            return Err(elsewhere(&format!("the namespace {}", api.namespace), api));
        }
        if let Some(hook) = preview.early_hooks.iter().find(|hook| is_a_cluster(hook)) {
            return Err(LoadError::Usage(format!(
                "the ScyllaCluster {} is a Helm hook, which cannot be planned",
                hook.name()
            )));
        }
        let former: Vec<_> = preview.deployed.iter().flat_map(|revision| &revision.objects).collect();
        collateral::refuse(&former, &Vec::from_iter(&preview.objects), configuration)?;
        let mut upgrade = Self { command, preview, results: Vec::new(), deleted: Vec::new() };
        for object in upgrade.preview.objects.clone() {
            let result =
                if is_a_cluster(&object) { upgrade.result_of(object, api, configuration).await? } else { object };
            upgrade.results.push(result);
        }
        for id in upgrade.dropped_clusters() {
            if upgrade.live_cluster(&id, api).await?.is_some_and(|stored| !helm::is_kept(&stored)) {
                upgrade.deleted.push(id);
            }
        }
        Ok(upgrade)
    }

    pub fn desired(&self) -> Desired {
        Desired::of_command(RenderCommand::Previewed(self.results.clone()))
    }

    /// Adds what Helm would delete, which no manifest shows. Fails if a manifest has gone to another context than Helm's.
    pub async fn complete(
        &self,
        all: &mut Vec<Loaded>,
        api: &Api,
        configuration: &Configuration,
    ) -> Result<(), LoadError> {
        let is_helms = |loaded: &Loaded| loaded.surroundings.context.as_ref() == Some(&api.context);
        let mut strays = all.iter().filter(|loaded| !is_helms(loaded)).flat_map(|loaded| &loaded.inputs);
        if let Some(membership) = strays.find_map(PlanInput::membership) {
            let message = format!("Helm would write to the context {}, but renders {}", api.context, membership.own);
            return Err(LoadError::Usage(message));
        }
        for id in &self.deleted {
            if all.iter().flat_map(|loaded| &loaded.removed).all(|input| input.id() != id) {
                let loaded = sources::live_as_they_are(api, [id.clone()].into(), configuration).await?;
                all.push(Loaded { removed: loaded.inputs, inputs: Vec::new(), ..loaded });
            }
        }
        Ok(())
    }

    pub fn clusters(&self) -> impl Iterator<Item = &Document> {
        self.preview.objects.iter().filter(|object| is_a_cluster(object))
    }

    /// The same object as the release has it now.
    pub fn deployed(&self, object: &Document) -> Option<&Document> {
        self.preview.deployed.as_ref()?.objects.iter().find(|old| old.may_be(object))
    }

    /// Whether the release has this very object already.
    pub fn has_released(&self, object: &Document) -> bool {
        self.deployed(object).is_some_and(|old| old.value == object.value)
    }

    /// Whether Helm has nothing left to record.
    pub fn is_released(&self) -> bool {
        let HelmPreview { objects, deployed, .. } = &self.preview;
        deployed.as_ref().is_some_and(|revision| revision.objects.len() == objects.len())
            && objects.iter().all(|object| self.has_released(object))
    }

    pub fn has_the_clusters_of(&self, other: &HelmPreview) -> bool {
        let others = other.objects.iter().filter(|object| is_a_cluster(object));
        self.clusters().map(|own| &own.value).eq(others.map(|other| &other.value))
    }

    pub fn fails_on_conflicts(&self) -> bool {
        self.preview.write == HelmWrite::ServerSide && !self.command.has("force-conflicts")
    }

    pub fn shown_command(&self) -> String {
        self.command.shown(&self.clusters().flat_map(|cluster| json::scalars(&cluster.value["spec"])).collect())
    }

    fn dropped_clusters(&self) -> Vec<Id> {
        let former = self.preview.deployed.iter().flat_map(|revision| &revision.objects);
        let is_dropped = |old: &&Document| is_a_cluster(old) && !self.preview.objects.iter().any(|new| new.may_be(old));
        former.filter(is_dropped).map(|old| Id::of(&old.value)).collect()
    }

    async fn result_of(
        &self,
        mut cluster: Document,
        api: &Api,
        configuration: &mut Configuration,
    ) -> Result<Document, LoadError> {
        let id = Id::of(&cluster.value);
        let Some(stored) = self.live_cluster(&id, api).await? else { return Ok(cluster) };
        if self.fails_on_conflicts()
            && let Some((path, manager)) = helm::conflicts(&stored, &cluster.value).into_iter().next()
        {
            let cause = format!(
                "Helm would fail, since {manager} has set {path} of {id} otherwise; put that in the values, or give Helm --force-conflicts"
            );
            return Err(ManifestError::at(cluster.locate(&path.pointer(&cluster.value)), cause).into());
        }
        // Of an object that it takes over, Helm knows no earlier rendering, and so removes nothing.
        let nothing = serde_json::json!({"spec": {}});
        let deployed = match (self.preview.write, self.deployed(&cluster)) {
            (HelmWrite::ServerSide, Some(_)) => return Ok(cluster),
            (_, deployed) => deployed.map_or(&nothing, |old| &old.value),
        };
        let unfinished = HelmRecord::find(api, &id).await?.unwrap_or_default().renderings;
        let result = helm::patched(&stored, [deployed].into_iter().chain(&unfinished), &cluster.value);
        let overridden = words::list(helm::overridden(&cluster.value, &result));
        if !overridden.is_empty() {
            let message =
                format!("Helm leaves {overridden} as the cluster has it, since the chart's value has not changed.");
            configuration.assume(&id, Assumption::new(AssumptionId::HelmDrift, message));
        }
        cluster.value = result;
        Ok(cluster)
    }

    /// The flags agree, but the program may be a wrapper that chooses a cluster of its own.
    async fn live_cluster(&self, id: &Id, api: &Api) -> Result<Option<serde_json::Value>, LoadError> {
        let stored = api.get(&Address::one(Kind::ScyllaCluster, &id.namespace, &id.name)).await?;
        let sees_the_same = self.command.uid_of(id)?.as_deref() == or_empty(&stored)["metadata"]["uid"].as_str();
        if sees_the_same { Ok(stored) } else { Err(elsewhere(&format!("the ScyllaCluster {id}"), api)) }
    }
}

fn elsewhere(what: &str, api: &Api) -> LoadError {
    let context = &api.context;
    LoadError::Usage(format!(
        "Helm does not see {what} of the context {context}, so it talks to another cluster or namespace"
    ))
}

fn is_a_cluster(object: &Document) -> bool {
    Kind::of(&object.value) == Some(Kind::ScyllaCluster)
}

/// Helm runs again hours later, when the kubeconfig may have another current context.
fn pinned(mut command: HelmCommand, api: &Api) -> HelmCommand {
    if command.value("namespace").is_none() {
        command = command.with("namespace", Some(&api.namespace));
    }
    match api.context_name() {
        Some(context) if command.value("kube-context").is_none() => command.with("kube-context", Some(context)),
        _ => command,
    }
}
