//! Stops the second Job of an earlier sync, which goes on when Helm has stopped waiting for it.
//!
//! The lock is not enough: between two tries the Job has no pod, and its next one would end the hold of this sync.

use std::time::Duration;

use serde_json::{Value, json};
use tokio::time::{Instant, sleep};

use crate::client::api::{Address, Api};
use crate::client::patch;
use crate::k8s::kind::Kind;
use crate::k8s::meta::Id;
use crate::run::RunError;
use crate::run::lock::{self, Vacancy};
use crate::util::json::Lenient;

/// Longer than the grace period of the Job's pod. One that is there after that has lost its host.
const PATIENCE: Duration = Duration::from_secs(150);
const RETRY: Duration = Duration::from_millis(250);

/// Suspends the Job, so that its pod gets SIGTERM and pauses. Returns once the cluster's lock is free.
pub async fn stop(api: &Api, cluster: &Id, name: &str) -> Result<Vacancy, RunError> {
    let address = Address::one(Kind::Job, &cluster.namespace, name);
    let pods = Address::all(Kind::Pod, &cluster.namespace).labelled(format!("job-name={name}"));
    let deadline = Instant::now() + PATIENCE;
    while let Some(job) = api.get(&address).await?.filter(|job| !has(job, "Complete") && !has(job, "Failed")) {
        let is_overdue = Instant::now() > deadline;
        if job["spec"]["suspend"] != true {
            let suspension = patch::on_this_version(&job, json!({"spec": {"suspend": true}}));
            match api.merge(address.clone(), &suspension).await {
                Err(error) if is_overdue || !error.is_a_conflict() => return Err(error.into()),
                _ => {}
            }
        } else if is_overdue || (has(&job, "Suspended") && api.read(&pods).await?.iter().all(has_ended)) {
            // A pod that was deleted by force is gone before its process is.
            match lock::await_vacancy(api, cluster).await {
                Err(RunError::Locked { .. }) if !is_overdue => {}
                vacancy => return vacancy,
            }
        }
        sleep(RETRY).await;
    }
    lock::await_vacancy(api, cluster).await
}

fn has(job: &Value, condition: &str) -> bool {
    job["status"]["conditions"].items().iter().any(|found| found["type"] == condition && found["status"] == "True")
}

fn has_ended(pod: &Value) -> bool {
    matches!(pod["status"]["phase"].text(), "Succeeded" | "Failed")
}
