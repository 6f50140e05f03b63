//! What a live plan reads to tell where pods can go. A pod that asks for no more than it leaves needs little.

use serde_json::Value;

use crate::checks::needs::{HostsWanted, Outlook, Wanted};
use crate::k8s::kind::Kind;
use crate::k8s::scheduling::{Demand, own_objection, pod_terms};
use crate::k8s::views::{Claim, Host, Pod, StorageClass, View};
use crate::operator::names::claim_name;
use crate::operator::spec::RackSpec;
use crate::util::json::{self, Lenient};

pub fn needs(outlook: &Outlook) -> Vec<Wanted> {
    let (objects, racks) = (outlook.current, outlook.transition.desired.racks());
    let own_terms = || racks.iter().flat_map(|rack| pod_terms(&rack.placement));
    let reschedules = outlook.hosts == HostsWanted::ForAnyPod || outlook.restarts_pods() || outlook.has_unready_pods();
    // Cleanup Jobs follow a decommission too.
    let scales = outlook.adds_nodes() || (outlook.removes_nodes() && own_terms().next().is_some());
    let mut wanted = Vec::new();
    if (reschedules && outlook.has_volumes()) || ((reschedules || scales) && outlook.has_hosts()) {
        wanted.push(Wanted::All(Kind::Node));
    }
    if reschedules && outlook.has_volumes() {
        wanted.push(Wanted::All(Kind::PersistentVolume));
    }
    // The rest is asked for once the hosts are in.
    if wanted.is_empty() || objects.every::<Host>().next().is_none() {
        return wanted;
    }
    // A replace makes a new volume, and a drain moves pods.
    let works_on_nodes = outlook.transition.settings.works_on_nodes;
    if outlook.adds_nodes() || works_on_nodes {
        wanted.push(Wanted::All(Kind::StorageClass));
        wanted.extend(takes_existing_volumes(outlook).then_some(Wanted::All(Kind::PersistentVolume)));
    }
    let seeks_other_namespaces = racks.iter().any(|rack| {
        let terms = rack.placement["podAffinity"]["requiredDuringSchedulingIgnoredDuringExecution"].items();
        terms.iter().any(|term| !term["namespaces"].is_null() || !term["namespaceSelector"].is_null())
    });
    if scales || works_on_nodes || outlook.changes_demands() || seeks_other_namespaces || has_a_displaced_pod(outlook) {
        wanted.push(Wanted::Everywhere(Kind::Pod));
    }
    let others_terms = objects.everywhere(Kind::Pod).flat_map(|pod| pod_terms(&pod["spec"]["affinity"]));
    if own_terms().chain(others_terms).any(|term: &Value| !json::is_blank(&term["namespaceSelector"])) {
        wanted.push(Wanted::All(Kind::Namespace));
    }
    wanted
}

/// Whether a new node may get a volume that is there already: a free one, or that of a claim that was left.
fn takes_existing_volumes(outlook: &Outlook) -> bool {
    let (objects, cluster) = (outlook.current, &outlook.transition.desired);
    let is_made_to_order = |rack: &RackSpec| {
        let is_named = |class: &StorageClass| {
            rack.storage["storageClassName"].as_str().map_or(class.is_default(), |name| name == class.name())
        };
        objects.every().find(is_named).is_some_and(StorageClass::provisions)
    };
    let is_left =
        |claim: Claim| objects.get(Kind::Pod, outlook.namespace(), &claim.name()[claim_name("").len()..]).is_none();
    (objects.is_complete(Kind::StorageClass, "") && !cluster.racks().iter().all(is_made_to_order))
        || objects.starting_with(outlook.namespace(), &claim_name(&cluster.stateful_set_name(""))).any(is_left)
}

/// Whether a node's next pod cannot simply take the place of its present one.
fn has_a_displaced_pod(outlook: &Outlook) -> bool {
    let before = &outlook.transition.before;
    before.nodes(|_| true).any(|(node_ref, _)| {
        let pod = outlook.current.find::<Pod>(outlook.namespace(), &before.pod_name(node_ref));
        let host = pod.and_then(Pod::host).and_then(|name| outlook.current.find::<Host>("", name));
        pod.zip(host).is_none_or(|(pod, host)| {
            own_objection(host, &Demand::of(outlook.namespace(), pod.json()), host.is_cordoned()).is_some()
        })
    })
}
