//! The status of the ScyllaDBDatacenter, and its copy on the ScyllaCluster.

use std::time::SystemTime;

use serde_json::{Value, json};

use super::datacenter::{Datacenter, version_of};
use super::stateful_set::{is_stale, replicas};
use super::{Outcome, Progress, upgrade};
use crate::api::{self, ApiError, Result};
use crate::json::{Json, merged, timestamp, without_nulls};
use crate::mirror::Mirror;
use crate::names::{DECOMMISSIONED, RACK, REPLACE};

/// How each stage of one round ended.
#[derive(Default)]
pub struct Stages(Vec<(&'static str, Outcome)>);

impl Stages {
    pub fn add(&mut self, stage: &'static str, outcome: Outcome) {
        self.0.push((stage, outcome));
    }

    pub fn allow_jobs(&self) -> bool {
        self.0.iter().all(|(stage, outcome)| match outcome {
            Ok(progress) => progress.is_none() || *stage != "StatefulSet",
            Err(_) => false,
        })
    }

    pub fn first_error(self) -> Result<()> {
        self.0.into_iter().try_for_each(|(_, outcome)| outcome.map(drop))
    }

    pub fn conditions(&self, unavailability: Option<Progress>) -> Vec<Value> {
        let mut conditions = Vec::new();
        let (mut progressing, mut degraded) = (Vec::new(), Vec::new());
        for (stage, outcome) in &self.0 {
            let (progress, failure) = match outcome {
                Ok(progress) => (progress.clone(), None),
                // A lost race is over by the next round.
                Err(error) if error.code == 409 => (Some(because("Progressing", error)), None),
                Err(error) => (None, Some(because("Error", error))),
            };
            conditions.push(condition(&format!("{stage}ControllerProgressing"), progress.as_slice()));
            conditions.push(condition(&format!("{stage}ControllerDegraded"), failure.as_slice()));
            progressing.extend(progress);
            degraded.extend(failure);
        }
        conditions.extend([
            condition("StatefulSetControllerAvailable", unavailability.as_slice()),
            condition("Available", unavailability.as_slice()),
            condition("Progressing", &progressing),
            condition("Degraded", &degraded),
        ]);
        conditions
    }
}

fn because(reason: &'static str, error: &ApiError) -> Progress {
    Progress { reason, message: error.message.clone() }
}

/// With no `causes` all is well: an Available condition is true, and the others are false.
fn condition(kind: &str, causes: &[Progress]) -> Value {
    let mut reasons: Vec<_> = causes.iter().map(|cause| cause.reason).collect();
    reasons.dedup();
    let messages: Vec<_> = causes.iter().map(|cause| cause.message.as_str()).collect();
    json!({
        "type": kind,
        "status": if kind.ends_with("Available") == causes.is_empty() { "True" } else { "False" },
        "reason": if causes.is_empty() { "AsExpected".into() } else { reasons.join(",") },
        "message": messages.join("\n"),
    })
}

pub fn racks(dc: &Datacenter) -> Vec<Value> {
    let status_of = |rack: &Value| {
        let name = dc.name_of(rack);
        let set = dc.get("StatefulSet", &name).unwrap_or_default();
        let first_pod = dc.get("Pod", &format!("{name}-0")).unwrap_or_default();
        let running = version_of(first_pod["spec"]["containers"][0]["image"].text());
        let is_empty = !set.is_null() && replicas(&set) == 0;
        json!({
            "name": rack["name"],
            "nodes": replicas(&set),
            "currentNodes": set["status"]["currentReplicas"].int(),
            "updatedNodes": set["status"]["updatedReplicas"].int(),
            "readyNodes": set["status"]["readyReplicas"].int(),
            "availableNodes": set["status"]["availableReplicas"].int(),
            "stale": set.is_null() || is_stale(&set),
            "currentVersion": if is_empty { dc.version() } else { running },
            "updatedVersion": dc.version(),
        })
    };
    dc.racks().iter().map(status_of).collect()
}

pub fn unavailability(dc: &Datacenter, racks: &[Value]) -> Option<Progress> {
    if let Some(rack) = racks.iter().find(|rack| rack["currentVersion"] != dc.version()) {
        let message = format!("Rack {} does not run version {}.", rack["name"], dc.version());
        return Some(Progress { reason: "RacksNotAtDesiredVersion", message });
    }
    let wanted = total(dc.racks(), "nodes");
    let fresh: Vec<_> = racks.iter().filter(|rack| rack["stale"] == false).cloned().collect();
    let checks = [("MembersNotUpdated", "updated"), ("MembersNotReady", "ready")];
    checks.into_iter().find_map(|(reason, state)| {
        let count = total(&fresh, &format!("{state}Nodes"));
        let message = format!("{count} of {wanted} members are {state}.");
        (count != wanted).then_some(Progress { reason, message })
    })
}

pub fn report(dc: &Datacenter, cluster: &Value, racks: &[Value], conditions: &[Value]) -> Result<()> {
    let of_datacenter = json!({
        "racks": racks,
        "nodes": total(racks, "nodes"),
        "readyNodes": total(racks, "readyNodes"),
        "availableNodes": total(racks, "availableNodes"),
    });
    write(dc.mirror, &dc.object, of_datacenter, conditions)?;

    let by_name: Value = racks.iter().map(|r| (r["name"].text(), cluster_rack(dc, r))).collect();
    let of_cluster = json!({
        "racks": by_name,
        "rackCount": racks.len(),
        "members": total(racks, "nodes"),
        "readyMembers": total(racks, "readyNodes"),
        "availableMembers": total(racks, "availableNodes"),
        "upgrade": upgrade::context(dc),
    });
    write(dc.mirror, cluster, of_cluster, conditions)
}

/// Says why the cluster's spec did not reach its ScyllaDBDatacenter, and passes the error on.
pub fn report_untranslated(mirror: &Mirror, cluster: &Value, error: ApiError) -> Result<()> {
    if error.code == 422 {
        let mut conditions = cluster["status"]["conditions"].items().to_vec();
        conditions.retain(|condition| condition["type"] != "Degraded");
        conditions.push(condition("Degraded", &[because("Error", &error)]));
        write(mirror, cluster, cluster["status"].clone(), &conditions)?;
    }
    Err(error)
}

fn cluster_rack(dc: &Datacenter, rack: &Value) -> Value {
    let mut services = dc.owned("Service");
    services.retain(|service| service.label(RACK) == rack["name"].as_str());
    let marks: Vec<_> = services.iter().filter_map(|s| s.label(DECOMMISSIONED)).collect();
    let states = [
        ("MemberDecommissioning", marks.contains(&"false")),
        ("MemberLeaving", !marks.is_empty()),
        ("MemberReplacing", services.iter().any(|service| service.label(REPLACE).is_some())),
        ("RackUpgrading", rack["currentVersion"] != rack["updatedVersion"]),
    ];
    let holding = states.into_iter().filter(|&(_, holds)| holds);
    let conditions: Vec<_> = holding.map(|(kind, _)| json!({"type": kind, "status": "True"})).collect();
    json!({
        "version": rack["currentVersion"],
        "members": rack["nodes"],
        "readyMembers": rack["readyNodes"],
        "availableMembers": rack["availableNodes"],
        "updatedMembers": rack["updatedNodes"],
        "stale": rack["stale"],
        "conditions": (!conditions.is_empty()).then_some(conditions),
    })
}

fn write(mirror: &Mirror, object: &Value, mut status: Value, conditions: &[Value]) -> Result<()> {
    let generation = &object["metadata"]["generation"];
    let stamped = conditions.iter().map(|condition| {
        let old = object.condition(condition["type"].text());
        let since = if old["status"] == condition["status"] {
            old["lastTransitionTime"].clone()
        } else {
            timestamp(SystemTime::now()).into()
        };
        merged(&[condition, &json!({"observedGeneration": generation, "lastTransitionTime": since})])
    });
    status["conditions"] = stamped.collect();
    status["observedGeneration"] = generation.clone();
    let status = without_nulls(status);
    if status != object["status"] {
        let path = api::path(object["kind"].text(), object.namespace(), object.name()) + "/status";
        let updated = merged(&[object, &json!({"status": status})]);
        mirror.observe(mirror.api.request("PUT", &path, Some(&updated))?);
    }
    Ok(())
}

fn total(racks: &[Value], count: &str) -> i64 {
    racks.iter().map(|rack| rack[count].int()).sum()
}
