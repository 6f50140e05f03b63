//! A stand-in for scylla-operator 1.21.1. It shares no code with the plugin.
//!
//! It writes what the real one writes for a ScyllaCluster, in the same order and under the same
//! conditions. It makes no certificates, Ingresses or Manager tasks, replaces no node unasked,
//! calls no database, and doesn't pause after a write.

mod cleanup;
mod config;
mod datacenter;
mod racks;
mod replace;
mod services;
mod stateful_set;
mod status;
mod template;
mod translate;
mod upgrade;
mod write;

use std::collections::HashSet;
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};

use crate::api::Result;
use crate::json::{Json, from_yaml};
use crate::mirror::Mirror;
use crate::workers::Workers;
use datacenter::Datacenter;
use status::Stages;

pub const VERSION: &str = "1.21.1";

const WATCHED: [&str; 9] = [
    "ScyllaCluster",
    "ScyllaDBDatacenter",
    "ConfigMap",
    "ServiceAccount",
    "PodDisruptionBudget",
    "Job",
    "Pod",
    "Service",
    "StatefulSet",
];

/// Why a stage of the reconciliation isn't done.
#[derive(Clone)]
struct Progress {
    reason: &'static str,
    message: String,
}

/// How a stage ended: done, in progress, or failed.
type Outcome = Result<Option<Progress>>;

fn in_progress(reason: &'static str, message: impl Into<String>) -> Outcome {
    Ok(Some(Progress { reason, message: message.into() }))
}

#[derive(Clone)]
pub struct StandIn {
    mirror: Arc<Mirror>,
    image: String,
    namespaces_on_1_14: Arc<Mutex<HashSet<String>>>,
}

impl StandIn {
    pub fn install(mirror: &Arc<Mirror>, image: String) -> Self {
        let config = json!({
            "apiVersion": "scylla.scylladb.com/v1alpha1",
            "kind": "ScyllaOperatorConfig",
            "metadata": {"name": "cluster"},
        });
        for object in from_yaml(include_str!("../../assets/admission.yaml")).iter().chain([&config]) {
            mirror.api.create("", object).unwrap();
        }
        mirror.follow(&WATCHED);
        Self { mirror: mirror.clone(), image, namespaces_on_1_14: Arc::default() }
    }

    pub fn start(&self) -> Workers {
        let this = self.clone();
        Workers::start(&self.mirror, Arc::default(), &WATCHED, move |mirror, namespace| {
            let clusters = mirror.list("ScyllaCluster", namespace);
            let live = clusters.iter().filter(|cluster| !cluster.is_terminating());
            // One failing cluster doesn't keep the others waiting.
            let results: Vec<_> = live.map(|cluster| this.reconcile(cluster)).collect();
            results.into_iter().collect()
        })
    }

    pub fn use_cleanup_of_1_14(&self, namespace: &str) {
        self.namespaces_on_1_14.lock().unwrap().insert(namespace.into());
    }

    fn reconcile(&self, cluster: &Value) -> Result<()> {
        let mirror = &*self.mirror;
        let required = translate::datacenter(cluster);
        let object = match required.and_then(|required| write::apply(mirror, cluster, required)) {
            Ok(applied) => applied.object,
            Err(error) => return status::report_untranslated(mirror, cluster, error),
        };
        if object.is_terminating() {
            return Ok(());
        }
        let cleanup_of_1_14 = self.namespaces_on_1_14.lock().unwrap().contains(cluster.namespace());
        let dc = Datacenter { object, mirror, operator_image: &self.image, cleanup_of_1_14 };
        dc.adopt_orphans()?;

        // A stage that fails doesn't stop the later ones.
        let mut stages = Stages::default();
        stages.add("ServiceAccount", config::sync_service_account(&dc));
        stages.add("Config", config::sync(&dc));
        stages.add("StatefulSet", racks::sync(&dc));
        stages.add("Service", services::sync(&dc));
        stages.add("PDB", cleanup::sync_disruption_budget(&dc));
        let racks = status::racks(&dc);
        let availability = status::unavailability(&dc, &racks);
        let is_calm = availability.is_none() && stages.allow_jobs();
        stages.add("Job", cleanup::sync_jobs(&dc, is_calm));
        status::report(&dc, cluster, &racks, &stages.conditions(availability))?;
        stages.first_error()
    }
}
