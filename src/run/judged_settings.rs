//! The racks' ConfigMaps as a plan has judged them. Another writer may change them under a run.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use super::helm::WrittenConfigMaps;
use crate::engine::node_work::unwritten_config;
use crate::input::plan_input::PlanInput;
use crate::input::surroundings::Surroundings;
use crate::k8s::kind::Kind;
use crate::model::node_work::NodeWork;
use crate::model::state::State;
use crate::scylladb::config;

pub struct JudgedSettings {
    /// What a node may start with: what the run writes, or else what was stored and what the input has. None stands for
    /// no ConfigMap.
    watched: BTreeMap<String, Vec<Option<Value>>>,
    /// Those that the run has yet to write.
    unwritten: BTreeSet<String>,
}

impl JudgedSettings {
    pub fn of(input: &PlanInput, surroundings: &Surroundings) -> Self {
        let (work, namespace) = (input.work(), &input.id().namespace);
        let versions = |name: &str| {
            let stored = surroundings.current.known(Kind::ConfigMap, namespace, name)?;
            let given = surroundings.input.get(Kind::ConfigMap, namespace, name);
            let versions = match input.edited_config(name) {
                Some(edited) => vec![Some(edited.clone())],
                None => [stored.cloned()].into_iter().chain(given.cloned().map(Some)).collect(),
            };
            Some((name.to_owned(), versions))
        };
        let names = input.desired.racks().iter().map(|rack| rack.config_map());
        Self {
            watched: names.filter_map(versions).collect(),
            unwritten: unwritten_config(work, &input.before).map(|edit| edit.name.clone()).collect(),
        }
    }

    /// Those of a Helm release are written, and put back, after the plan. That is no edit by another.
    pub fn accept(&mut self, written: &WrittenConfigMaps) {
        for (name, versions) in &mut self.watched {
            if let Some(written) = written.get(name) {
                *versions = vec![written.clone()];
            }
        }
    }

    pub fn watches(&self, name: &str) -> bool {
        self.watched.contains_key(name)
    }

    pub fn has_seen(&self, name: &str, now: Option<&Value>) -> bool {
        self.watched.get(name).into_iter().flatten().any(|judged| config::mean_the_same(judged.as_ref(), now))
    }

    /// Each is written once. Another write would follow someone's revert, and make every restart due again.
    pub fn may_write(&self, name: &str) -> bool {
        self.unwritten.contains(name)
    }

    pub fn note_write(&mut self, name: &str) {
        self.unwritten.remove(name);
    }

    /// A write may land unanswered, or be that of another cluster that shares the ConfigMap.
    pub fn note_reading(&mut self, work: &NodeWork, state: &State) {
        self.unwritten.retain(|name| unwritten_config(work, state).any(|edit| edit.name == *name));
    }
}
