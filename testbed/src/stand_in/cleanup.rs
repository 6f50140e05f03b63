//! Cleanup Jobs, and the PodDisruptionBudget that their pods must stay out of.

use serde_json::{Value, json};

use super::datacenter::{Datacenter, cluster_labels, wrote};
use super::template::affinity;
use super::{Outcome, in_progress};
use crate::json::{Json, merged};
use crate::names::{CLEANED_RING, CLUSTER, CURRENT_RING, JOB_RING, POD_TYPE};

pub fn sync_disruption_budget(dc: &Datacenter) -> Outcome {
    let no_jobs = json!([{"key": "batch.kubernetes.io/job-name", "operator": "DoesNotExist"}]);
    dc.apply_all([json!({
        "kind": "PodDisruptionBudget",
        "metadata": dc.metadata(dc.name(), &json!({})),
        "spec": {
            "maxUnavailable": 1,
            "selector": {
                "matchLabels": cluster_labels(dc.name()),
                "matchExpressions": (!dc.cleanup_of_1_14).then_some(no_jobs),
            },
        },
    })])
}

/// Runs a Job for each node whose ring has changed, but starts none unless the cluster `is_calm`.
pub fn sync_jobs(dc: &Datacenter, is_calm: bool) -> Outcome {
    let mut due = Vec::new();
    for (rack, name) in dc.members() {
        let Some(service) = dc.get("Service", &name) else {
            return in_progress("WaitingForService", format!("Waiting for Service {name}."));
        };
        let Some(ring) = service.annotation(CURRENT_RING) else {
            return in_progress("WaitingForServiceState", format!("{name} has reported no ring."));
        };
        if service.annotation(CLEANED_RING) != Some(ring) {
            due.push((job(dc, rack, &name, ring), service));
        }
    }

    for live in dc.owned("Job") {
        let is_this = |job: &Value| job.name() == live.name() && job.annotation(JOB_RING) == live.annotation(JOB_RING);
        let Some((_, service)) = due.iter().find(|(job, _)| is_this(job)) else {
            return dc.delete("Job", live.name());
        };
        if !live["status"]["completionTime"].is_null() {
            let done = json!({"metadata": {"annotations": {CLEANED_RING: live.annotation(JOB_RING)}}});
            return wrote(&dc.mirror.patch(service, "", done)?);
        }
    }

    if !is_calm {
        return in_progress("Progressing", "Waiting for the nodes to be ready.");
    }
    let Some((first, _)) = due.first() else {
        return Ok(None);
    };
    let waiting = format!("Waiting for Job {} to complete.", first.name());
    // A Job's template is immutable, so one that exists is left to finish.
    let jobs = due.into_iter().map(|(job, _)| job);
    dc.apply_all(jobs.filter(|job| dc.get("Job", job.name()).is_none()))?;
    in_progress("WaitingForJobCompletion", waiting)
}

fn job(dc: &Datacenter, rack: &Value, node: &str, ring: &str) -> Value {
    let own = json!({
        CLUSTER: dc.name(),
        "scylla-operator.scylladb.com/node-job": node,
        "scylla-operator.scylladb.com/node-job-type": "Cleanup",
    });
    let pod_labels = match dc.get("ScyllaCluster", dc.name()) {
        Some(cluster) if dc.cleanup_of_1_14 => merged(&[&cluster["metadata"]["labels"], &own]),
        _ => merged(&[&dc.inherited_labels(), &own, &json!({POD_TYPE: "cleanup-job"})]),
    };
    let mut metadata = dc.metadata(&format!("cleanup-{node}"), &own);
    metadata["annotations"][JOB_RING] = ring.into();
    json!({
        "kind": "Job",
        "metadata": metadata,
        "spec": {"template": {
            "metadata": {"labels": pod_labels, "annotations": metadata["annotations"]},
            "spec": {
                "restartPolicy": "OnFailure",
                "affinity": affinity(rack),
                "tolerations": rack["placement"]["tolerations"],
                "containers": [{"name": "cleanup", "image": dc.operator_image}],
            },
        }},
    })
}
