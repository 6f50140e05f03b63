//! Pods that no host would take.

mod hosts;

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use super::needs::{Outlook, Wanted};
use super::{Check, Context};
use crate::engine::route::StepKind;
use crate::k8s::inventory::Inventory;
use crate::k8s::kind::Kind;
use crate::k8s::path::Path;
use crate::k8s::views::{Host, View, Volume};
use crate::model::finding::{Finding, FindingKind, Severity};
use crate::observe::identity::NodeIdentity;
use crate::operator::cluster::ScyllaCluster;
use crate::operator::spec::RackSpec;
use crate::util::words;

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

/// What [`first_without_a_host`] and its neighbours want listed across the whole Kubernetes cluster.
#[allow(dead_code)]
pub const READS: &[Kind] = &[Kind::Node, Kind::PersistentVolume];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum VolumeFate {
    Kept,
    /// Its claim is deleted first, as in a replace.
    #[allow(dead_code)]
    Fresh,
}

#[derive(Clone, Copy, Debug)]
pub struct NewPod<'a> {
    pub rack: &'a str,
    pub pod: &'a str,
    pub volume: VolumeFate,
}

/// Whether some host meets both the rack's node affinity and the pod's volume. True if either was not read.
#[allow(dead_code)]
pub fn volume_can_follow(objects: &Inventory, cluster: &ScyllaCluster, rack: &str, pod: &str) -> bool {
    let Some((rack, volume)) = cluster.rack(rack).zip(volume_of(objects, &cluster.id.namespace, pod)) else {
        return true;
    };
    let suits = |host| hosts::satisfies(host, hosts::required(rack)) && hosts::satisfies(host, volume.reach());
    objects.every::<Host>().next().is_none() || objects.every().any(suits)
}

/// Whether the pod's volume ties it to one host. None if the volume was not read.
#[allow(dead_code)]
pub fn has_local_volume(objects: &Inventory, namespace: &str, pod: &str) -> Option<bool> {
    volume_of(objects, namespace, pod).map(|volume| hosts::is_local(volume.reach()))
}

fn volume_of<'a>(objects: &'a Inventory, namespace: &str, pod: &str) -> Option<Volume<'a>> {
    objects.find("", NodeIdentity::named(objects, namespace, pod).claim?.volume()?)
}

/// Why no host would take a pod.
enum NoHostReason {
    /// Its volume is on a host that is not there.
    HostGone,
    /// Its volume is on this host, which objects.
    Tied { host: String, objection: String },
    /// It would be put back on this host, which it is to leave.
    Returns { host: String },
    /// One host's objection, for all. An autoscaler may yet add a host.
    NoHost { example: Option<(String, String)> },
}

fn unschedulable(context: &Context) -> Vec<Finding> {
    let starts = context.route.steps.iter().filter(|step| matches!(step.action, StepKind::Add | StepKind::Restart));
    let mut pods_by_rack = BTreeMap::<_, Vec<_>>::new();
    for (rack, pod) in starts.filter_map(|step| step.rack.as_deref().zip(step.pod.as_deref())) {
        pods_by_rack.entry(rack).or_default().push(pod);
    }
    let of_rack = |rack: &RackSpec| match pods_by_rack.get(rack.name.as_str()) {
        Some(_) if moved(context, rack).is_some_and(|finding| finding.severity == Severity::Error) => None,
        Some(started) => first_of_rack(context, rack, started.iter().copied()),
        None => {
            let pods: Vec<_> =
                (0..rack.size()).map(|ordinal| context.desired().pod_name(&rack.name, ordinal)).collect();
            let tied = pods.iter().map(String::as_str).filter(|pod| context.volume_of(pod).is_some());
            first_of_rack(context, rack, tied).map(|finding| finding.with_severity(Severity::Info))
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
    let remedy =
        "Move it with `kubectl scylla apply --safe --replace-nodes`, which rebuilds each node on a new volume.";
    Some(
        Finding::new(UNSCHEDULABLE_POD, message, remedy)
            .with_severity(severity)
            .at(Path::rack(&rack.name).key("placement")),
    )
}

fn first_of_rack<'a>(context: &Context, rack: &'a RackSpec, pods: impl Iterator<Item = &'a str>) -> Option<Finding> {
    let pods: Vec<_> = pods.map(|pod| NewPod { rack: &rack.name, pod, volume: VolumeFate::Kept }).collect();
    let flags = context.input.label().map(|label| label.context_flag()).unwrap_or_default();
    first_stranded(&context.surroundings.current, context.desired(), &pods, &BTreeSet::new(), &flags)
}

/// The first of these pods, started in this order from `cluster`'s spec, that no host would take while the hosts in
/// `cordoned` are cordoned too.
#[allow(dead_code)]
pub fn first_without_a_host(
    objects: &Inventory,
    cluster: &ScyllaCluster,
    pods: &[NewPod],
    cordoned: &BTreeSet<String>,
) -> Option<Finding> {
    first_stranded(objects, cluster, pods, cordoned, "")
}

/// A rollout stops at the first such pod, so that is the one to report.
fn first_stranded(
    objects: &Inventory,
    cluster: &ScyllaCluster,
    pods: &[NewPod],
    cordoned: &BTreeSet<String>,
    flags: &str,
) -> Option<Finding> {
    objects.every::<Host>().next()?;
    // Pods of a rack whose volumes reach the same hosts fare alike.
    let mut last = None;
    let (&NewPod { rack, pod, .. }, no_host_reason) = pods.iter().find_map(|new| {
        let volume = volume_of(objects, &cluster.id.namespace, new.pod).filter(|_| new.volume == VolumeFate::Kept);
        let reach = volume.map_or(&Value::Null, Volume::reach);
        if last.replace((new.rack, reach)) == Some((new.rack, reach)) {
            return None;
        }
        let present = NodeIdentity::named(objects, &cluster.id.namespace, new.pod).host();
        let present = present.and_then(|host| objects.find("", host));
        Some((new, no_host_reason(objects, cluster.rack(new.rack)?, present, reach, cordoned)?))
    })?;
    let (name, namespace) = (words::shell(&cluster.id.name), words::shell(&cluster.id.namespace));
    let replace = format!("kubectl scylla replace {name} {} -n {namespace}{flags}", words::shell(pod));
    let (severity, cause, remedy) = match no_host_reason {
        NoHostReason::HostGone => (
            Severity::Error,
            "its volume is tied to a host that is gone".to_owned(),
            format!("Replace the node first, which rebuilds its data from the others: `{replace}`."),
        ),
        NoHostReason::Tied { host, objection } => (
            Severity::Error,
            format!("its volume is tied to the host {host}, which {objection}"),
            format!("Make that host fit first, or move the node with `{replace}`."),
        ),
        NoHostReason::Returns { host } => (
            Severity::Error,
            format!("the rack tolerates the cordon, so it could return to the host {host}"),
            "Narrow the rack's tolerations first, so that they leave out node.kubernetes.io/unschedulable.".to_owned(),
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
    Some(finding.with_severity(severity).at(Path::rack(rack)))
}

/// `reach` is the node selector of the pod's volume.
fn no_host_reason(
    objects: &Inventory,
    rack: &RackSpec,
    present: Option<Host>,
    reach: &Value,
    cordoned: &BTreeSet<String>,
) -> Option<NoHostReason> {
    let mut to_leave = cordoned.iter().filter_map(|name| objects.find::<Host>("", name));
    if let Some(host) =
        to_leave.find(|&host| hosts::satisfies(host, reach) && hosts::objection(host, rack, true).is_none())
    {
        return Some(NoHostReason::Returns { host: host.name().to_owned() });
    }
    let mut example = None;
    // Its present host nearly always does, which spares the search.
    for host in present.into_iter().chain(objects.every()) {
        if hosts::satisfies(host, reach) {
            let objection = hosts::objection(host, rack, host.is_cordoned() || cordoned.contains(host.name()))?;
            example.get_or_insert_with(|| (host.name().to_owned(), objection));
        }
    }
    Some(match (hosts::is_local(reach), example) {
        (true, None) => NoHostReason::HostGone,
        (true, Some((host, objection))) => NoHostReason::Tied { host, objection },
        (false, example) => NoHostReason::NoHost { example },
    })
}
