//! Replaces the nodes whose Services are labelled for it. Like the operator, it checks nothing first.

use serde_json::{Value, json};

use super::datacenter::{Datacenter, wrote};
use super::{Outcome, in_progress};
use crate::json::Json;
use crate::names::{HOST_ID, REPLACE, REPLACING_HOST_ID};

pub fn sync(dc: &Datacenter) -> Outcome {
    let mut progress = None;
    for service in dc.owned("Service").iter().filter(|service| service.label(REPLACE).is_some()) {
        progress = match (service.annotation(HOST_ID), service.label(REPLACING_HOST_ID)) {
            (None, _) => wait("WaitingForHostIDAnnotationBeforeReplacement", service),
            (Some(host_id), None) => begin(dc, service, host_id),
            (Some(host_id), Some(replaced)) => finish(dc, service, host_id != replaced),
        }?;
    }
    Ok(progress)
}

/// The claim goes first, even if the budget then refuses the eviction.
fn begin(dc: &Datacenter, service: &Value, host_id: &str) -> Outcome {
    dc.delete("PersistentVolumeClaim", &format!("data-{}", service.name()))?;
    match dc.mirror.api.evict(dc.namespace(), service.name()) {
        Err(error) if error.code != 404 => Err(error),
        _ => wrote(&dc.mirror.patch(service, "", json!({"metadata": {"labels": {REPLACING_HOST_ID: host_id}}}))?),
    }
}

fn finish(dc: &Datacenter, service: &Value, has_new_host_id: bool) -> Outcome {
    match dc.get("Pod", service.name()) {
        None => wait("WaitingForPodRecreation", service),
        Some(_) if !has_new_host_id => wait("WaitingForUpdatedHostIDAnnotation", service),
        Some(pod) if pod.condition("Ready")["status"] != "True" => wait("WaitingForPodReadiness", service),
        Some(_) => {
            let done = json!({"metadata": {"labels": {REPLACE: null, REPLACING_HOST_ID: null}}});
            wrote(&dc.mirror.patch(service, "", done)?)
        }
    }
}

fn wait(reason: &'static str, service: &Value) -> Outcome {
    in_progress(reason, format!("{} is being replaced.", service.name()))
}
