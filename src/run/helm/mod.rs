//! What an apply writes around a change that Helm is to record.
//!
//! Helm runs last, when the ScyllaCluster is as the chart has it, so that its write reaches no node. Before the first
//! step we write only those of the chart's objects that pods read. Nothing that an old pod needs is deleted before Helm runs.

mod early;
mod objects;
mod originals;

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::RunError;
use super::job::{ApplyJob, JobOrigin};
use super::journal::{self, Journal};
use super::lock::{Lock, Vacancy};
use crate::client::api::{Address, Api};
use crate::k8s::inventory::Inventory;
use crate::k8s::kind::Kind;
use crate::k8s::meta::Id;
use crate::k8s::write::user_part;
use crate::k8s::{diff, helm};
use crate::load::helm::HelmUpgrade;
use crate::load::helm::record::{EarlyObjects, HelmRecord};
use crate::manifest::Document;
use crate::operator::names::{helm_record_name, journal_name};
use crate::operator::references::read_by_pods;
use crate::util::json::or_empty;
pub use early::check;
use early::early_objects;
use originals::ObjectPatches;

/// The contents that were given to ConfigMaps, by name. None stands for one that was deleted.
pub type WrittenConfigMaps = BTreeMap<String, Option<Value>>;

/// What an abort leaves in the ConfigMaps among `objects` that the apply has written. One that it deletes is empty.
pub async fn restored_config(
    api: &Api,
    id: &Id,
    record: &HelmRecord,
    objects: &Inventory,
) -> Result<BTreeMap<String, Value>, RunError> {
    if record.objects == EarlyObjects::Untouched {
        return Ok(BTreeMap::new());
    }
    let restored = |((kind, name), undo): ((Kind, String), Option<Value>)| {
        let stored = objects.get(kind, &id.namespace, &name).filter(|_| kind == Kind::ConfigMap)?;
        Some((name, undo.map_or(json!({}), |undo| objects::patched(stored, &undo))))
    };
    let originals = originals::read(api, id).await?.ok_or(RunError::NoOriginals(id.clone()))?;
    Ok(originals.into_iter().filter_map(restored).collect())
}

/// The writes for one cluster, each made under its lock.
pub struct HelmWriter<'a> {
    pub api: &'a Api,
    pub who: &'a str,
    pub id: &'a Id,
    pub vacancy: &'a Vacancy,
}

impl HelmWriter<'_> {
    /// The record that `job` is to begin with. `found` is that of an earlier run.
    pub fn record(upgrade: &HelmUpgrade, job: &ApplyJob, found: Option<HelmRecord>) -> HelmRecord {
        let now = job.input.stored.as_ref().map(user_part);
        let revision = upgrade.preview.deployed.as_ref().map(|deployed| deployed.number);
        let mut record = found.unwrap_or_default();
        let is_the_same_apply =
            job.origin == JobOrigin::Journal || (record.start == now && record.revision == revision);
        if !is_the_same_apply {
            record.objects = EarlyObjects::Untouched;
        }
        let rendered = upgrade.clusters().find(|cluster| Id::of(&cluster.value) == *job.input.id());
        for cluster in rendered.and_then(|cluster| upgrade.deployed(cluster)).into_iter().chain(rendered) {
            let rendering = user_part(&cluster.value);
            if !record.renderings.contains(&rendering) {
                record.renderings.push(rendering);
            }
        }
        let clusters = upgrade.clusters().map(|cluster| Id::of(&cluster.value));
        HelmRecord {
            release: upgrade.preview.release.clone(),
            revision,
            next_revision: Id::new(
                &upgrade.preview.namespace,
                &format!("sh.helm.release.v1.{}.v{}", upgrade.preview.release, upgrade.preview.revision),
            ),
            other_clusters: clusters.filter(|other| other != job.input.id()).collect(),
            command: upgrade.shown_command(),
            start: job.journal.start.clone(),
            ..record
        }
    }

    /// Stores the record, and then puts the chart's objects that pods read in place.
    pub async fn begin(
        &self,
        upgrade: &HelmUpgrade,
        job: &ApplyJob,
        mut record: HelmRecord,
    ) -> Result<WrittenConfigMaps, RunError> {
        if upgrade.command.has("create-namespace") && job.input.stored.is_none() {
            self.create_namespace(&upgrade.preview.namespace).await?;
        }
        self.locked(&job.journal, async |api| {
            let journal = Address::one(Kind::ConfigMap, &self.id.namespace, &journal_name(self.id));
            if job.origin == JobOrigin::New && api.get(&journal).await?.is_some() {
                return Err(RunError::Overtaken(self.id.clone()));
            }
            let mut originals = self.originals(&record).await?;
            // What an earlier command of this apply wrote, and this one lacks, goes back.
            let mut wanted = originals.clone();
            let early = early_objects(upgrade, job);
            for (kind, object) in &early {
                let key = (*kind, object.name().to_owned());
                let now = api.get(&self.address(&key)).await?.as_ref().map(objects::content);
                let original = match originals.get(&key) {
                    Some(undo) => undo.as_ref().map(|undo| objects::patched(or_empty(&now), undo)),
                    None => now.clone(),
                };
                let deployed = upgrade.deployed(object).map(|old| &old.value);
                let upgraded = objects::upgraded(&original, deployed, &object.value);
                if Some(&upgraded) != now.as_ref() || originals.contains_key(&key) {
                    // It must also undo an earlier command, in case we are killed before this one is written.
                    let mut undo = original.map(|original| diff::merge_patch(&upgraded, &original));
                    if let (Some(undo), Some(Some(earlier))) = (&mut undo, originals.get(&key)) {
                        helm::overlay(undo, earlier);
                    }
                    originals.insert(key.clone(), undo);
                    wanted.insert(key, Some(diff::merge_patch(or_empty(&now), &upgraded)));
                }
            }
            let mut written = WrittenConfigMaps::new();
            if !wanted.is_empty() {
                self.store(api, Kind::Secret, originals::data(&originals), &job.journal).await?;
                record.objects = EarlyObjects::BeingWritten;
                self.store(api, Kind::ConfigMap, record.data(), &job.journal).await?;
                let is_read = read_by_pods(&self.id.name, &job.input.after_safe.body()["spec"]);
                wanted.retain(|key, content| content.is_some() || is_read.contains_key(key));
                written = self.write_all(api, &wanted, &early).await?;
                record.objects = EarlyObjects::Written;
            }
            self.store(api, Kind::ConfigMap, record.data(), &job.journal).await?;
            Ok(written)
        })
        .await
    }

    /// Before an abort restarts a node. An object that we made stays for now, unless the old pods would read it too.
    pub async fn begin_abort(&self, journal: &Journal, record: &HelmRecord) -> Result<WrittenConfigMaps, RunError> {
        let (Some(start), false) = (&journal.start, record.objects == EarlyObjects::Untouched) else {
            return Ok(WrittenConfigMaps::new());
        };
        let is_read = read_by_pods(&self.id.name, &start["spec"]);
        self.locked(journal, async |api| {
            let mut originals = originals::read(api, self.id).await?.ok_or(RunError::NoOriginals(self.id.clone()))?;
            originals.retain(|key, content| content.is_some() || is_read.contains_key(key));
            self.write_all(api, &originals, &[]).await
        })
        .await
    }

    /// Puts back all that is left, but for the objects that we made and that a part which is kept still reads.
    /// Returns whether the cluster is as the release has it.
    pub async fn end_abort(&self, record: &HelmRecord) -> Result<bool, RunError> {
        let stored = self.api.get(&Address::one(Kind::ScyllaCluster, &self.id.namespace, &self.id.name)).await?;
        let is_back = or_empty(&stored)["spec"] == or_empty(&record.start)["spec"];
        let mut originals = self.originals(record).await?;
        let is_read = match &stored {
            Some(stored) if !is_back => read_by_pods(&self.id.name, &stored["spec"]),
            _ => Default::default(),
        };
        originals.retain(|key, content| !is_read.contains_key(key) || (content.is_some() && record.start.is_some()));
        self.write_all(self.api, &originals, &[]).await?;
        if self.has_helm_run(record).await {
            // The record's renderings are what lets a later upgrade write the release's own values.
            return Ok(false);
        }
        self.forget().await?;
        Ok(is_back)
    }

    /// Whether someone has run Helm by itself meanwhile, as far as we may look.
    async fn has_helm_run(&self, record: &HelmRecord) -> bool {
        let Id { namespace, name } = &record.next_revision;
        matches!(self.api.get(&Address::one(Kind::Secret, namespace, name)).await, Ok(Some(_)))
    }

    /// The record goes last, so that the next run finishes this if we are killed.
    pub async fn forget(&self) -> Result<(), RunError> {
        for kind in [Kind::Secret, Kind::ConfigMap] {
            match self.api.get(&self.address(&(kind, helm_record_name(self.id)))).await {
                Ok(Some(object)) => self.api.delete_unchanged(kind, &object).await?,
                // Whoever resumes without Helm may have no right to Secrets. It then goes with the cluster.
                Err(error) if error.code() != Some(403) => return Err(error.into()),
                _ => {}
            }
        }
        Ok(())
    }

    async fn locked<T>(
        &self,
        journal: &Journal,
        write: impl AsyncFnOnce(&Api) -> Result<T, RunError>,
    ) -> Result<T, RunError> {
        let lock = Lock::acquire(self.api, self.id, self.who, self.vacancy, journal.uid.as_deref()).await?;
        let written = write(&self.api.fenced(lock.unbroken_from_now())).await;
        let released = lock.release().await;
        written.and_then(|written| released.map(|()| written))
    }

    async fn originals(&self, record: &HelmRecord) -> Result<ObjectPatches, RunError> {
        match record.objects {
            EarlyObjects::Untouched => Ok(ObjectPatches::new()),
            EarlyObjects::BeingWritten | EarlyObjects::Written => {
                Ok(originals::read(self.api, self.id).await?.unwrap_or_default())
            }
        }
    }

    async fn write_all(
        &self,
        api: &Api,
        wanted: &ObjectPatches,
        manifests: &[(Kind, &Document)],
    ) -> Result<WrittenConfigMaps, RunError> {
        let mut written = WrittenConfigMaps::new();
        for (key, content) in wanted {
            let address = self.address(key);
            let manifest = manifests.iter().find(|(kind, object)| (*kind, object.name()) == (key.0, &key.1));
            let stored = api.get(&address).await?;
            objects::write(api, &address, stored.as_ref(), content.as_ref(), manifest.map(|(_, own)| &own.value))
                .await?;
            if let (Kind::ConfigMap, name) = key {
                written.insert(name.clone(), content.as_ref().map(|patch| objects::patched(or_empty(&stored), patch)));
            }
        }
        Ok(written)
    }

    async fn store(&self, api: &Api, kind: Kind, data: Value, journal: &Journal) -> Result<(), RunError> {
        let name = helm_record_name(self.id);
        let mut metadata = journal::metadata(self.id, journal.uid.as_deref());
        metadata["name"] = name.as_str().into();
        let object = json!({"apiVersion": "v1", "kind": kind.name(), "metadata": metadata, "data": data});
        let address = self.address(&(kind, name));
        match api.get(&address).await? {
            Some(stored) => api.merge(address, &crate::client::patch::on_this_version(&stored, object)).await?,
            None => api.create(Address::all(kind, &self.id.namespace), &object).await?,
        };
        Ok(())
    }

    async fn create_namespace(&self, name: &str) -> Result<(), RunError> {
        let namespace =
            json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": name, "labels": {"name": name}}});
        match self.api.create(Address::all(Kind::Namespace, ""), &namespace).await {
            Err(error) if !error.is_a_conflict() => Err(error.into()),
            _ => Ok(()),
        }
    }

    fn address(&self, (kind, name): &(Kind, String)) -> Address {
        Address::one(*kind, &self.id.namespace, name)
    }
}
