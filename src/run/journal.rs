//! All that a later run, on any machine, needs to go on or go back. It lives in a ConfigMap beside the cluster.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::RunError;
use super::joint::Joint;
use super::pause::PauseReason;
use crate::client::api::{Address, Api};
use crate::client::patch;
use crate::engine::grow::recreation::Recreation;
use crate::input::plan_input::PlanInput;
use crate::input::settings_history::SettingsHistory;
use crate::k8s::inventory::Inventory;
use crate::k8s::kind::{API_VERSION, KIND, Kind};
use crate::k8s::labels::MANAGED_BY;
use crate::k8s::meta::{Id, Metadata};
use crate::k8s::write::{self, MANAGER};
use crate::k8s::{diff, ownership};
use crate::model::node_work::NodeWork;
use crate::model::settings::Settings;
use crate::observe::stateful_sets;
use crate::operator::cluster::ScyllaCluster;
use crate::operator::names::{JOURNAL_KEY, journal_name};
use crate::scylladb::keyspace::Keyspace;
use crate::util::json::{Lenient, or_empty};
use crate::util::words;

/// That of an apply to one cluster, which every release can go on from.
const PLAIN_FORMAT: u32 = 1;
/// That of one member's part in an apply to a database. The first release refuses it, as it would take it for the whole.
const JOINT_FORMAT: u32 = 2;
/// That of either with work on single nodes, or a ScyllaCluster to create again, which an earlier release would leave undone.
const WORK_FORMAT: u32 = 3;
/// Beside the journal: the run that may write it.
const RUN: &str = "run";

/// Objects are kept as their labels, annotations and spec.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Journal {
    format_version: u32,
    /// None if this apply creates the cluster, or is creating it again.
    pub uid: Option<String>,
    pub started_by: String,
    pub started_at: String,
    pub direction: Direction,
    /// Why it last stopped, if it did so in good order.
    pub paused: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pause_reason: Option<PauseReason>,
    /// None if this apply creates the cluster.
    pub start: Option<Value>,
    pub desired: Value,
    /// The user's manifest, for handing the fields back to a server-side manager at the end.
    pub manifest: Option<Value>,
    /// Who owned which fields at the start, for the same end.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub managed_fields: Vec<Value>,
    /// What the object may be now: as we last saw it and, if a write may have gone through, as that made it.
    pub expected: Vec<Option<Value>>,
    /// What pods could inherit at the start.
    pub inheritable: Metadata,
    /// Each rack's pod template at the start.
    pub old_templates: BTreeMap<String, Value>,
    /// The racks in which a node has been Ready with more CPU than at the start.
    pub grown_racks: BTreeSet<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub recreation: Option<Recreation>,
    /// The ScyllaClusters of the database's other datacenters.
    pub peers: Vec<Id>,
    pub settings: Settings,
    /// What the nodes showed. It counts only if they cannot be asked again.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub seen_keyspaces: Option<Arc<[Keyspace]>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    joint: Option<Joint>,
    /// The member is locked with the others, and not changed.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub stands_by: bool,
    #[serde(default, skip_serializing_if = "NodeWork::is_empty")]
    work: NodeWork,
    #[serde(default, skip_serializing_if = "SettingsHistory::is_empty")]
    pub settings_history: SettingsHistory,
    /// The paused apply that this replace has come between. It is put back at the end.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    set_aside: Option<Box<Journal>>,
    /// The ConfigMap's resource version when this was read from it.
    #[serde(skip)]
    read_at: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Direction {
    Forward,
    Back,
}

impl Journal {
    pub fn begin(input: &PlanInput, objects: &Inventory, peers: Vec<Id>, who: &str) -> Self {
        let start = input.stored.as_ref().map(write::user_part);
        let templates =
            stateful_sets(&input.before.cluster, objects).map(|(rack, set)| (rack.to_owned(), set.template().clone()));
        Self {
            format_version: if input.work().is_empty() { PLAIN_FORMAT } else { WORK_FORMAT },
            work: input.work().clone(),
            settings_history: SettingsHistory::begin(&input.before, objects),
            joint: None,
            set_aside: None,
            stands_by: false,
            uid: or_empty(&input.stored)["metadata"]["uid"].as_str().map(str::to_owned),
            started_by: who.to_owned(),
            started_at: crate::util::clock::now(),
            direction: Direction::Forward,
            paused: None,
            pause_reason: None,
            read_at: None,
            expected: vec![start.clone()],
            start,
            desired: input.after_safe.body().clone(),
            manifest: (Some(&input.manifest.value) != input.stored.as_ref()).then(|| input.manifest.value.clone()),
            managed_fields: ownership::entries(or_empty(&input.stored)).map(|entry| entry.0.clone()).collect(),
            inheritable: input.before.inheritable.clone(),
            old_templates: templates.collect(),
            grown_racks: BTreeSet::new(),
            recreation: None,
            peers,
            settings: input.settings.clone(),
            seen_keyspaces: input.seen_keyspaces().cloned(),
        }
    }

    /// The journal of a cluster. One that belongs to an earlier object of the same name does not count.
    pub fn find(id: &Id, objects: &Inventory) -> Result<Option<Self>, RunError> {
        let Some(config_map) = objects.get(Kind::ConfigMap, &id.namespace, &journal_name(id)) else { return Ok(None) };
        let mut journal = Self::decode(id, config_map["data"][JOURNAL_KEY].text())?;
        journal.read_at = config_map["metadata"]["resourceVersion"].as_str().map(str::to_owned);
        let uid = objects
            .get(Kind::ScyllaCluster, &id.namespace, &id.name)
            .and_then(|stored| stored["metadata"]["uid"].as_str());
        Ok((journal.uid.is_none() || journal.uid.as_deref() == uid).then_some(journal))
    }

    pub fn joint(&self) -> Option<&Joint> {
        self.joint.as_ref()
    }

    pub fn join(&mut self, joint: Joint) {
        self.format_version = self.format_version.max(JOINT_FORMAT);
        self.joint = Some(joint);
    }

    pub fn work(&self) -> &NodeWork {
        &self.work
    }

    pub fn set_work(&mut self, work: NodeWork) {
        if !work.is_empty() {
            self.format_version = WORK_FORMAT;
        }
        self.work = work;
    }

    /// From here on the journal has no owner, and so outlives the ScyllaCluster.
    pub fn begin_recreation(&mut self, recreation: Recreation) {
        (self.format_version, self.uid) = (WORK_FORMAT, None);
        self.expected =
            [recreation.cluster(), recreation.successor()].map(|object| Some(write::user_part(object))).into();
        self.recreation = Some(recreation);
    }

    /// This journal, to be written over the one that was found.
    pub fn in_place_of(self, found: Option<&Self>) -> Self {
        Self { read_at: found.and_then(|found| found.read_at.clone()), ..self }
    }

    /// An apply that waits for a dead node can be neither finished nor aborted until that is replaced. One that was
    /// killed is not set aside, since it may have left a step to take back.
    pub fn can_wait_for_a_replace(&self) -> bool {
        self.paused.is_some() && self.joint.is_none() && !self.work.stands_alone()
    }

    pub fn setting_aside(self, paused: Self) -> Self {
        let settings_history = paused.settings_history.clone();
        Self { read_at: paused.read_at.clone(), settings_history, set_aside: Some(Box::new(paused)), ..self }
    }

    pub fn has_set_one_aside(&self) -> bool {
        self.set_aside.is_some()
    }

    pub fn datacenter(&self) -> &str {
        self.desired["spec"]["datacenter"]["name"].text()
    }

    /// The ConfigMaps that racks refer to, at either end of the apply.
    pub fn config_maps(&self, id: &Id) -> BTreeSet<String> {
        let ends = self.start.iter().chain([&self.desired]).filter_map(|end| ScyllaCluster::new(id.clone(), end).ok());
        ends.flat_map(|end| end.spec.datacenter.racks).map(|rack| rack.config_map().to_owned()).collect()
    }

    pub(super) fn decode(id: &Id, text: &str) -> Result<Self, RunError> {
        let corrupt = |error: serde_json::Error| RunError::Journal { id: id.clone(), cause: error.to_string() };
        let value: Value = serde_json::from_str(text).map_err(corrupt)?;
        match value["formatVersion"].as_u64() {
            Some(format) if format > WORK_FORMAT.into() => Err(RunError::LaterJournal { id: id.clone(), format }),
            Some(format)
                if format < WORK_FORMAT.into() && (format == u64::from(JOINT_FORMAT)) == value["joint"].is_null() =>
            {
                Err(RunError::Journal { id: id.clone(), cause: format!("it is not as format {format} has it") })
            }
            _ => Self::deserialize(&value).map_err(corrupt),
        }
    }

    /// Takes in what others did to the labels and annotations. What they did to the spec is returned.
    pub fn catch_up(&mut self, stored: Option<&Value>) -> Option<String> {
        let now = stored.map(write::user_part);
        let distance = |expected: &&Option<Value>| diff::edits(or_empty(expected), or_empty(&now)).len();
        let expected = self.expected.iter().min_by_key(distance).cloned().flatten();
        let part = |object: &Option<Value>, key: &str| json!({key: or_empty(object)[key]});
        for edit in diff::edits(&part(&expected, "metadata"), &part(&now, "metadata")) {
            if let Some(start) = &mut self.start {
                edit.path.set(start, edit.after.clone());
            }
            edit.path.set(&mut self.desired, edit.after);
        }
        let foreign = diff::summary(&part(&expected, "spec"), &part(&now, "spec"));
        if foreign.is_none() {
            self.expected = vec![now];
        }
        foreign
    }

    /// Whether the change was there before the apply began, as under a hold.
    pub fn was_written_by_another(&self) -> bool {
        self.start.as_ref() == Some(&self.desired) && !self.work.stands_alone() && self.work.config_maps.is_empty()
    }

    /// The ConfigMap's data when `run` writes it.
    fn data(&self, run: &str) -> Value {
        json!({JOURNAL_KEY: json!(self).to_string(), RUN: run})
    }
}

/// A journal's ConfigMap, as one run writes it. Once another run has taken it over, no write of this one lands.
pub struct Store {
    id: Id,
    run: String,
    set_aside: Option<Box<Journal>>,
}

impl Store {
    pub fn new(id: &Id, run: &str, journal: &Journal) -> Self {
        Self { id: id.clone(), run: run.to_owned(), set_aside: journal.set_aside.clone() }
    }

    /// Takes over the journal that was found, or else creates one.
    pub async fn claim(&self, api: &Api, journal: &Journal) -> Result<(), RunError> {
        if journal.read_at.is_some() { self.take_over(api, journal).await } else { self.create(api, journal).await }
    }

    /// Fails if there is one already, which makes this the first lock.
    async fn create(&self, api: &Api, journal: &Journal) -> Result<(), RunError> {
        let metadata = metadata(&self.id, journal.uid.as_deref());
        let data = journal.data(&self.run);
        let config_map = json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": metadata, "data": data});
        match api.create(Address::all(Kind::ConfigMap, &self.id.namespace), &config_map).await {
            Err(error) if error.is_a_conflict() => Err(RunError::Overtaken(self.id.clone())),
            created => Ok(created.map(drop)?),
        }
    }

    /// Fails if the journal has changed since it was read.
    async fn take_over(&self, api: &Api, journal: &Journal) -> Result<(), RunError> {
        let mut change =
            json!({"metadata": metadata(&self.id, journal.uid.as_deref()), "data": journal.data(&self.run)});
        change["metadata"]["resourceVersion"] = json!(journal.read_at);
        match api.merge(address(&self.id), &change).await {
            Err(error) if error.is_a_conflict() || error.code() == Some(404) => {
                Err(RunError::Overtaken(self.id.clone()))
            }
            taken => Ok(taken.map(drop)?),
        }
    }

    /// A journal that someone has deleted under the run is put back.
    pub async fn save(&self, api: &Api, journal: &Journal) -> Result<(), RunError> {
        let owners = &metadata(&self.id, journal.uid.as_deref())["ownerReferences"];
        let operations = json!([
            {"op": "test", "path": format!("/data/{RUN}"), "value": self.run},
            {"op": "add", "path": "/data", "value": journal.data(&self.run)},
            {"op": "add", "path": "/metadata/ownerReferences", "value": owners},
        ]);
        match api.patch(address(&self.id), operations).await {
            Err(error) if error.code() == Some(404) => self.create(api, journal).await,
            Err(error) if error.is_a_conflict() => {
                Err(RunError::LockLost { id: self.id.clone(), holder: "whoever has rewritten its journal".into() })
            }
            saved => Ok(saved.map(drop)?),
        }
    }

    pub async fn remove(&self, api: &Api) -> Result<(), RunError> {
        match api.get(&address(&self.id)).await? {
            Some(config_map) if config_map["data"][RUN] == self.run => match &self.set_aside {
                // It is nobody's run, so that no late save of this one lands on it.
                Some(paused) => {
                    let change = patch::on_this_version(&config_map, json!({"data": paused.data("")}));
                    Ok(api.merge(address(&self.id), &change).await.map(drop)?)
                }
                None => Ok(api.delete_unchanged(Kind::ConfigMap, &config_map).await?),
            },
            _ => Ok(()),
        }
    }
}

/// The metadata of the journal and of the lock. Both go when the ScyllaCluster with the uid `owner` is deleted.
pub fn metadata(id: &Id, owner: Option<&str>) -> Value {
    let owner = owner.map(|uid| json!({"apiVersion": API_VERSION, "kind": KIND, "name": id.name, "uid": uid}));
    // No label here is one that the operator selects on.
    json!({
        "name": journal_name(id),
        "labels": {MANAGED_BY: MANAGER},
        "ownerReferences": Vec::from_iter(owner),
    })
}

/// How to go on without the journal.
pub fn remedy(id: &Id) -> String {
    format!(
        "To go on without it, run `kubectl delete configmap {} -n {}`, and then `apply --safe -f` with the manifest that you want",
        words::shell(&journal_name(id)),
        words::shell(&id.namespace)
    )
}

fn address(id: &Id) -> Address {
    Address::one(Kind::ConfigMap, &id.namespace, &journal_name(id))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn format_3_opens_whole() {
        let text = include_str!("../../testdata/formats/journal-3.json");
        let journal = Journal::decode(&Id::default(), text).unwrap();
        crate::util::json::assert_kept(&serde_json::from_str(text).unwrap(), &json!(journal));
        assert!(journal.work().replaces_nodes() && journal.has_set_one_aside());
    }

    #[test]
    fn format_1_opens_whole_and_a_later_one_is_refused() {
        let text = include_str!("../../testdata/formats/journal-1.json");
        crate::util::json::assert_kept(
            &serde_json::from_str(text).unwrap(),
            &json!(Journal::decode(&Id::default(), text).unwrap()),
        );
        assert!(
            Journal::decode(&Id::default(), r#"{"formatVersion": 99}"#)
                .unwrap_err()
                .to_string()
                .contains("a later release")
        );
    }
}
