//! Pods that no host would take.

mod as_made;
mod daemons;
mod moved;
mod reads;
mod starts;
#[cfg(test)]
mod tests;
mod wording;

use std::collections::BTreeSet;

use super::{Check, Context, tied_to_host};
use crate::engine::route::{Outcome, Step, StepKind};
use crate::input::plan_input::PlanInput;
use crate::k8s::inventory::Inventory;
use crate::k8s::kind::Kind;
use crate::k8s::scheduling::{self, Objection, Occupancy, Stranding, StrandingCause, node_selector};
use crate::k8s::views::{Host, Volume};
use crate::model::finding::{Finding, FindingKind, Severity};
use crate::model::state::{Rack, State};
use crate::observe::{self, identity::NodeIdentity};
use crate::operator::cluster::ScyllaCluster;
use crate::operator::pod_demands;
use crate::operator::release::{self, Release};
use crate::operator::spec::RackSpec;
use as_made::AsMade;
use starts::Starts;
use wording::{Commands, Stranded};

pub const UNSCHEDULABLE_POD: FindingKind = FindingKind {
    id: "unschedulable-pod",
    severity: Severity::Error,
    meaning: "No Kubernetes node could take a pod that this change starts, beside the pods that are there. It is a warning unless the pod's volume ties it to a host, since an autoscaler may add one.",
    advice: "Uncordon the host, make room, or correct the placement. If the host is lost, replace the ScyllaDB node.",
};

pub const CHECK: Check = Check {
    defines: &[UNSCHEDULABLE_POD],
    needs: reads::needs,
    run: &[unschedulable, moved::moved_racks, daemons::held_ports],
};

/// What [`first_without_a_host`] and its neighbours want listed across the whole Kubernetes cluster. Each is optional.
pub const READS: &[Kind] = &[Kind::Node, Kind::PersistentVolume, Kind::StorageClass, Kind::Pod, Kind::Namespace];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum VolumeFate {
    Kept,
    /// Its claim is deleted first, as in a replace.
    Fresh,
}

#[derive(Clone, Copy, Debug)]
pub struct NewPod<'a> {
    pub rack: &'a str,
    pub pod: &'a str,
    pub volume: VolumeFate,
}

/// The first of these pods, started in this order from `cluster`'s spec, that no host would take while the hosts in
/// `cordoned` are cordoned too.
pub fn first_without_a_host(
    objects: &Inventory,
    cluster: &ScyllaCluster,
    pods: &[NewPod],
    cordoned: &BTreeSet<String>,
) -> Option<Finding> {
    first_stranded(objects, cluster, pods.iter().map(|&pod| (cluster, pod)), cordoned)
}

/// The same for pods that start with no change of the spec, from the templates that their StatefulSets have now.
pub fn first_not_to_return(
    objects: &Inventory,
    state: &State,
    pods: &[NewPod],
    cordoned: &BTreeSet<String>,
) -> Option<Finding> {
    let made = AsMade::of(state);
    first_stranded(objects, &state.cluster, pods.iter().map(|&pod| (made.spec_of(pod.pod), pod)), cordoned)
}

/// Each pod comes with the spec that it is made from.
fn first_stranded<'a>(
    objects: &'a Inventory,
    cluster: &'a ScyllaCluster,
    pods: impl Iterator<Item = (&'a ScyllaCluster, NewPod<'a>)>,
    cordoned: &BTreeSet<String>,
) -> Option<Finding> {
    let occupancy = Occupancy::of(objects, cordoned)?;
    let mut starts = Starts::new(objects, cluster, release_of(objects, cluster));
    pods.for_each(|(spec, pod)| starts.start(spec, pod));
    starts.first_stranded(&occupancy, &Commands::default()).map(|(.., finding)| finding)
}

/// Whether some host meets both the rack's placement and the pod's volume. True if either was not read.
///
/// Of two pods that an anti-affinity parts, it is the one which a rollout reaches first that must go.
pub fn volume_can_follow(objects: &Inventory, cluster: &ScyllaCluster, rack: &str, pod: &str) -> bool {
    let (namespace, none) = (&cluster.id.namespace, BTreeSet::new());
    let Some((rack, volume)) = cluster.rack(rack).zip(volume_of(objects, namespace, pod)) else { return true };
    let demand = pod_demands::of_node(objects, cluster, rack, pod, release_of(objects, cluster));
    let suits = |host: Host| demand.selects(host) && scheduling::reaches(host, volume);
    if demand.footprint.shuns.is_empty() || !node_selector::is_local(volume.reach()) {
        return objects.every::<Host>().next().is_none() || objects.every().any(suits);
    }
    let Some(mut occupancy) = Occupancy::of(objects, &none) else { return true };
    let in_order = cluster
        .racks()
        .iter()
        .flat_map(|rack| (0..rack.size()).rev().map(|ordinal| cluster.pod_name(&rack.name, ordinal)));
    for gone in in_order.take_while(|earlier| earlier != pod).chain([pod.to_owned()]) {
        occupancy.unseat(namespace, &gone);
    }
    let prospect = occupancy.prospect(&demand);
    let is_shunned = |host| matches!(prospect.repulsion(host), Some(Objection::Shunned(..)));
    objects.every().any(|host| suits(host) && !is_shunned(host))
}

/// The finding for a pod whose volume is tied to a host that is gone.
pub fn of_lost_host(objects: &Inventory, input: &PlanInput, rack: &str, pod: &str) -> Option<Finding> {
    let id = input.id();
    let stranding = Stranding { event: 0, cause: StrandingCause::HostGone, depends_on_chance: false };
    let is_lost = has_local_volume(objects, &id.namespace, pod)? && no_host_reaches(objects, &id.namespace, pod);
    is_lost.then(|| wording::finding(id, rack, Stranded::Node(pod), stranding, &Commands::of(input)))
}

/// Whether the pod's volume and the hosts were read, and none of those can reach it.
pub fn no_host_reaches(objects: &Inventory, namespace: &str, pod: &str) -> bool {
    let present = NodeIdentity::named(objects, namespace, pod).host().and_then(|host| objects.find("", host));
    // Its present host nearly always does, which spares the search.
    let mut hosts = present.into_iter().chain(objects.every()).peekable();
    hosts.peek().is_some()
        && volume_of(objects, namespace, pod).is_some_and(|volume| !hosts.any(|host| scheduling::reaches(host, volume)))
}

fn release_of(objects: &Inventory, cluster: &ScyllaCluster) -> Release {
    observe::detect_release(&cluster.id, objects).and_then(Result::ok).unwrap_or(release::NEWEST)
}

/// Whether the pod's volume ties it to one host. None if the volume was not read.
pub fn has_local_volume(objects: &Inventory, namespace: &str, pod: &str) -> Option<bool> {
    volume_of(objects, namespace, pod).map(|volume| node_selector::is_local(volume.reach()))
}

fn volume_of<'a>(objects: &'a Inventory, namespace: &str, pod: &str) -> Option<Volume<'a>> {
    objects.find("", NodeIdentity::named(objects, namespace, pod).claim?.volume()?)
}

/// A rollout stops at a rack's first such pod, so that is the one to report.
fn unschedulable(context: &Context) -> Vec<Finding> {
    let (objects, none) = (&context.surroundings.current, BTreeSet::new());
    let Some(occupancy) = Occupancy::of(objects, &none) else { return Vec::new() };
    let occupancy = daemons::unseen(context).iter().fold(occupancy, Occupancy::with_daemon);
    let commands = Commands::of(context.input);
    let (racks, work) = (context.desired().racks(), context.input.work());
    let steps: Vec<_> = context.route.steps.iter().filter(|step| step.action.moves_a_node()).collect();

    let is_moved =
        |rack: &&RackSpec| moved::moved(context, rack).is_some_and(|finding| finding.severity == Severity::Error);
    let mut stuck: BTreeSet<_> = racks.iter().filter(is_moved).map(|rack| rack.name.as_str()).collect();
    let mut findings = Vec::new();
    while let Some((rack, stranded, finding)) = along(context, &steps, &stuck).first_stranded(&occupancy, &commands) {
        match stranded {
            Stranded::Node(pod) if is_left_to_the_work(context, pod) => {}
            Stranded::Node(pod) if work.task_of(pod).is_some() => findings.push(finding.with_severity(Severity::Error)),
            _ => findings.push(finding),
        }
        stuck.insert(rack);
    }

    let started = super::context::started_racks(steps.iter().copied());
    for rack in racks.iter().filter(|rack| !started.contains(rack.name.as_str())) {
        let pods: Vec<_> = (0..rack.size()).map(|ordinal| context.desired().pod_name(&rack.name, ordinal)).collect();
        let mut starts = Starts::new(objects, context.desired(), context.release());
        for pod in pods.iter().filter(|pod| context.volume_of(pod).is_some()) {
            starts.start(context.desired(), NewPod { rack: &rack.name, pod, volume: VolumeFate::Kept });
        }
        findings.extend(
            starts.first_stranded(&occupancy, &commands).map(|(.., finding)| finding.with_severity(Severity::Info)),
        );
    }
    findings
}

/// Whether the check of the work on nodes speaks for this pod. It knows of a drain's cordons and of held templates, but
/// not of the change's other pods.
fn is_left_to_the_work(context: &Context, pod: &str) -> bool {
    let work = context.input.work();
    let is_under_a_hold = work.stands_alone() && context.before().racks.iter().any(Rack::is_restrained);
    work.task_of(pod).is_some()
        && (!work.drain.hosts.is_empty() || is_under_a_hold || !tied_to_host::stranded(context).is_empty())
}

/// What the route does to pods, but for those of the racks that are `stuck`.
fn along<'a>(context: &'a Context, steps: &[&'a Step], stuck: &BTreeSet<&str>) -> Starts<'a> {
    let (before, desired) = (context.before(), context.desired());
    let mut starts = Starts::new(&context.surroundings.current, desired, context.release());
    if steps.is_empty() {
        return starts;
    }
    for (node_ref, _) in before.nodes(|_| true) {
        starts.find_if_unseen(&before.cluster, &before.racks[node_ref.rack].name, &before.pod_name(node_ref));
    }
    let restarted: BTreeSet<_> =
        context.route.steps_of(StepKind::Restart).filter_map(|step| step.pod.as_deref()).collect();
    for step in steps {
        let Some((rack, pod)) = step.rack.as_deref().zip(step.pod.as_deref()) else { continue };
        match step.action {
            _ if stuck.contains(rack) => {}
            // The operator scales a rack before it gives it the new template.
            StepKind::Add if restarted.contains(pod) && before.cluster.rack(rack).is_some() => {
                starts.add(&before.cluster, rack, pod)
            }
            StepKind::Add => starts.add(desired, rack, pod),
            StepKind::Restart => starts.start(desired, NewPod { rack, pod, volume: VolumeFate::Kept }),
            StepKind::Replace => starts.start(desired, NewPod { rack, pod, volume: VolumeFate::Fresh }),
            StepKind::Decommission | StepKind::Delete | StepKind::Stop => starts.remove(pod),
            _ => {}
        }
    }
    let last_scaling = steps.iter().rfind(|step| matches!(step.action, StepKind::Add | StepKind::Decommission));
    if let Some(last) = last_scaling.filter(|_| context.route.outcome == Outcome::Completes) {
        // A node is exempt for the first ring that it sees.
        let exempt =
            |rack: &RackSpec| u32::from(last.action == StepKind::Add && last.rack.as_ref() == Some(&rack.name));
        let racks =
            desired.racks().iter().filter(|rack| rack.size() > exempt(rack) && !stuck.contains(rack.name.as_str()));
        racks.for_each(|rack| starts.clean_up(rack));
    }
    starts
}
