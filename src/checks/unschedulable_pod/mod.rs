//! Pods that no host would take.

mod hosts;

use std::collections::BTreeMap;

use serde_json::Value;

use super::needs::{Outlook, Wanted};
use super::{Check, Context};
use crate::engine::route::StepKind;
use crate::k8s::kind::Kind;
use crate::k8s::path::Path;
use crate::k8s::views::{View, Volume};
use crate::model::finding::{Finding, FindingKind, Severity};
use crate::operator::spec::RackSpec;

pub const UNSCHEDULABLE_POD: FindingKind = FindingKind {
    id: "unschedulable-pod",
    severity: Severity::Error,
    meaning: "No Kubernetes node could take a pod that this change starts. It is a warning unless the pod's volume ties it to a host, since an autoscaler may add one.",
    advice: "Uncordon the host or correct the placement. If the host is lost, replace the ScyllaDB node.",
};

pub const CHECK: Check = Check { defines: &[UNSCHEDULABLE_POD], needs, run: &[unschedulable, moved_racks] };

fn needs(outlook: &Outlook) -> Vec<Wanted> {
    let reschedules = outlook.restarts_pods() || outlook.has_unready_pods();
    let mut wanted = Vec::new();
    if (reschedules && outlook.has_volumes()) || ((reschedules || outlook.adds_nodes()) && outlook.has_hosts()) {
        wanted.push(Wanted::All(Kind::Node));
    }
    if reschedules && outlook.has_volumes() {
        wanted.push(Wanted::All(Kind::PersistentVolume));
    }
    wanted
}

/// Why no host would take a pod.
enum NoHostReason {
    /// Its volume is on a host that is not there.
    HostGone,
    /// Its volume is on this host, which objects.
    Tied { host: String, objection: String },
    /// One host's objection, for all. An autoscaler may yet add a host.
    NoHost { example: Option<(String, String)> },
}

fn unschedulable(context: &Context) -> Vec<Finding> {
    if context.hosts().next().is_none() {
        return Vec::new();
    }
    let starts = context.route.steps.iter().filter(|step| matches!(step.action, StepKind::Add | StepKind::Restart));
    let mut pods_by_rack = BTreeMap::<_, Vec<_>>::new();
    for (rack, pod) in starts.filter_map(|step| step.rack.as_deref().zip(step.pod.as_deref())) {
        pods_by_rack.entry(rack).or_default().push(pod);
    }
    let of_rack = |rack: &RackSpec| match pods_by_rack.get(rack.name.as_str()) {
        Some(_) if moved(context, rack).is_some_and(|finding| finding.severity == Severity::Error) => None,
        Some(started) => first_without_a_host(context, rack, started.iter().copied()),
        None => {
            let pods: Vec<_> =
                (0..rack.size()).map(|ordinal| context.desired().pod_name(&rack.name, ordinal)).collect();
            let tied = pods.iter().map(String::as_str).filter(|pod| context.volume_of(pod).is_some());
            first_without_a_host(context, rack, tied).map(|finding| finding.with_severity(Severity::Info))
        }
    };
    context.desired().racks().iter().filter_map(of_rack).collect()
}

/// A pod keeps its volume, which stays where it was made. This needs no Nodes at hand.
fn moved_racks(context: &Context) -> Vec<Finding> {
    context.desired().racks().iter().filter_map(|rack| moved(context, rack)).collect()
}

fn moved(context: &Context, rack: &RackSpec) -> Option<Finding> {
    let former = hosts::required(context.before().cluster.rack(&rack.name)?);
    let restarts = context.route.steps_of(StepKind::Restart).filter(|step| step.rack.as_ref() == Some(&rack.name));
    let has_hosts = context.hosts().next().is_some();
    let (pod, key, is_certain) = restarts.filter_map(|step| step.pod.as_ref()).find_map(|pod| {
        let reach = context.volume_of(pod).map(Volume::reach);
        match (reach, hosts::conflict(reach.unwrap_or(former), hosts::required(rack))) {
            // The hosts at hand tell more.
            (Some(reach), _) if has_hosts && hosts::is_local(reach) => None,
            (_, Some(key)) => Some((pod, key, reach.is_some() || hosts::is_area(key) || key.ends_with("hostname"))),
            (Some(reach), None) if hosts::is_local(reach) => {
                Some((pod, hosts::conflict(former, hosts::required(rack))?, false))
            }
            _ => None,
        }
    })?;
    let (severity, fate) = match is_certain {
        true => (Severity::Error, "cannot follow"),
        false => (Severity::Warning, "cannot follow if it is a local disk"),
    };
    let message = format!(
        "Rack {} moves to hosts with another {key}. The volume of {pod} {fate}, and the new pod stays Pending.",
        rack.name
    );
    let remedy = "Add a rack with the new placement, and then empty this one.";
    Some(
        Finding::new(UNSCHEDULABLE_POD, message, remedy)
            .with_severity(severity)
            .at(Path::rack(&rack.name).key("placement")),
    )
}

/// A rollout stops at the first such pod, so that is the one to report.
fn first_without_a_host<'a>(
    context: &Context,
    rack: &RackSpec,
    mut pods: impl Iterator<Item = &'a str>,
) -> Option<Finding> {
    // Pods whose volumes reach the same hosts fare alike.
    let mut last_reach = None;
    let (pod, no_host_reason) = pods.find_map(|pod| {
        let reach = context.volume_of(pod).map_or(&Value::Null, Volume::reach);
        if last_reach.replace(reach) == Some(reach) {
            return None;
        }
        Some((pod, no_host_reason(context, rack, pod, reach)?))
    })?;
    let (severity, cause, remedy) = match no_host_reason {
        NoHostReason::HostGone => (
            Severity::Error,
            "its volume is tied to a host that is gone".to_owned(),
            format!(
                "Replace the node first, which rebuilds its data from the others: `{} scylla/replace=`.",
                context.kubectl("label service", pod)
            ),
        ),
        NoHostReason::Tied { host, objection } => (
            Severity::Error,
            format!("its volume is tied to the host {host}, which {objection}"),
            format!(
                "Make that host fit first, or move the node with `{} scylla/replace=`.",
                context.kubectl("label service", pod)
            ),
        ),
        NoHostReason::NoHost { example } => (
            Severity::Warning,
            match example {
                Some((host, objection)) => {
                    format!("no host that is there now would take it; {host}, for one, {objection}")
                }
                None => "no host that is there now can reach its volume".to_owned(),
            },
            "Correct the rack's placement or resources, or add such a host first.".to_owned(),
        ),
    };
    let verb = if severity == Severity::Error { "cannot" } else { "may not" };
    let finding = Finding::new(UNSCHEDULABLE_POD, format!("A new pod {pod} {verb} be scheduled: {cause}."), remedy);
    Some(finding.with_severity(severity).at(Path::rack(&rack.name)))
}

/// `reach` is the node selector of the pod's volume.
fn no_host_reason(context: &Context, rack: &RackSpec, pod: &str, reach: &Value) -> Option<NoHostReason> {
    // Its present host nearly always does, which spares the search.
    let present = context.node(pod).host().and_then(|host| context.surroundings.current.find("", host));
    let mut example = None;
    for host in present.into_iter().chain(context.hosts()) {
        if hosts::satisfies(host, reach) {
            let objection = hosts::objection(host, rack)?;
            example.get_or_insert_with(|| (host.name().to_owned(), objection));
        }
    }
    Some(match (hosts::is_local(reach), example) {
        (true, None) => NoHostReason::HostGone,
        (true, Some((host, objection))) => NoHostReason::Tied { host, objection },
        (false, example) => NoHostReason::NoHost { example },
    })
}
