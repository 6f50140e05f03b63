//! Pods that lose the CPUs which they had to themselves.

use std::collections::BTreeMap;

use serde_json::Value;

use super::needs::nothing_more;
use super::{Check, Context};
use crate::k8s::path::Path;
use crate::k8s::quantity::millis;
use crate::model::finding::{Finding, FindingKind, Severity};
use crate::operator::spec::RackSpec;
use crate::operator::startup::populated;
use crate::util::words;

pub const CPU_PINNING_LOST: FindingKind = FindingKind {
    id: "cpu-pinning-lost",
    severity: Severity::Warning,
    meaning: "A rack's pods lose the Guaranteed QoS class, or their whole number of CPUs. The kubelet then gives ScyllaDB no CPUs of its own, and the operator tunes no pod that is not Guaranteed. Latency suffers, and nothing reports why.",
    advice: "Give both resources and agentResources limits for CPU and memory, with requests that equal them, and give ScyllaDB whole CPUs.",
};

pub const CHECK: Check = Check { defines: &[CPU_PINNING_LOST], needs: nothing_more, run: &[lost] };

fn lost(context: &Context) -> Vec<Finding> {
    let mut racks_by_loss = BTreeMap::<_, Vec<_>>::new();
    for rack in populated(context.desired()) {
        let old = context.before().cluster.rack(&rack.name).filter(|old| old.size() > 0);
        if let Some(loss) = old.and_then(|old| loss(old, rack)) {
            racks_by_loss.entry(loss).or_default().push(&rack.name);
        }
    }
    let finding = |((key, fate), racks): ((&str, &str), Vec<&String>)| {
        let message = format!("With these {key}, the pods of rack {} {fate}.", words::list(&racks));
        Finding::new(CPU_PINNING_LOST, message, CPU_PINNING_LOST.advice).at(Path::rack(racks[0]).key(key))
    };
    racks_by_loss.into_iter().map(finding).collect()
}

/// The field that is the cause, and what becomes of the pods.
fn loss(old: &RackSpec, new: &RackSpec) -> Option<(&'static str, &'static str)> {
    const UNTUNED: &str = "are no longer Guaranteed, and lose CPU pinning and the operator's tuning";
    let has_whole_cpus = |rack: &RackSpec| rack.limit("cpu").is_some_and(|cpu| cpu % 1000 == 0);
    if !is_guaranteed(&old.resources) || !is_guaranteed(&old.agent_resources) {
        None
    } else if !is_guaranteed(&new.resources) {
        Some(("resources", UNTUNED))
    } else if !is_guaranteed(&new.agent_resources) {
        Some(("agentResources", UNTUNED))
    } else {
        let fate = "stay Guaranteed, but have no whole number of CPUs, and lose CPU pinning";
        (has_whole_cpus(old) && !has_whole_cpus(new)).then_some(("resources", fate))
    }
}

/// A request that is left out is the limit.
fn is_guaranteed(resources: &Value) -> bool {
    ["cpu", "memory"].into_iter().all(|resource| {
        let [limit, request] = ["limits", "requests"].map(|list| millis(&resources[list][resource]));
        limit.is_some_and(|limit| limit > 0 && request.is_none_or(|request| request == limit))
    })
}
