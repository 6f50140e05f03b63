//! A new datacenter that does not fit the database that it is to join.

use super::needs::nothing_more;
use super::shared::joining::{joins_a_database, profiles};
use super::shared::startup::coming;
use super::shared::version::{at_version, is_upgraded_alike, wanted};
use super::{Check, Context};
use crate::input::profile::Profile;
use crate::k8s::dns::service_name;
use crate::k8s::kind::Kind;
use crate::k8s::meta::Id;
use crate::k8s::path::Path;
use crate::model::finding::{Finding, FindingKind, Severity};
use crate::operator::cluster::ScyllaCluster;
use crate::operator::spec::Broadcast;
use crate::operator::startup::{Startup, StoredNames, populated};
use crate::scylladb::upgrade::Minor;
use crate::util::json::Lenient;
use crate::util::words;

pub const DATACENTER_MISMATCH: FindingKind = FindingKind {
    id: "datacenter-mismatch",
    severity: Severity::Error,
    meaning: "A new datacenter has another cluster name than its database, the name of a datacenter that is there already, or another ScyllaDB release. It is a warning for a release that the others can be upgraded to, and where a ConfigMap that was not read may set the name.",
    advice: "Give every datacenter's ScyllaCluster the same metadata.name and spec.version, and a spec.datacenter.name of its own.",
};

pub const BROADCAST_UNREACHABLE: FindingKind = FindingKind {
    id: "broadcast-unreachable",
    severity: Severity::Error,
    meaning: "A new datacenter joins one in another Kubernetes cluster, and the nodes of either broadcast their Services' cluster IPs, which is the default. Those work only inside one Kubernetes cluster. It is `info` where nothing shows that there are two.",
    advice: "Set spec.exposeOptions.broadcastOptions.nodes.type to PodIP or ServiceLoadBalancerIngress; it cannot be changed later. If you route cluster IPs between the Kubernetes clusters, allow the finding.",
};

pub const CHECK: Check = Check {
    defines: &[DATACENTER_MISMATCH, BROADCAST_UNREACHABLE],
    needs: nothing_more,
    run: &[|context| if joins_a_database(context) { mismatches(context) } else { Vec::new() }],
};

fn mismatches(context: &Context) -> Vec<Finding> {
    let Some(rack) = populated(context.desired()).next() else { return Vec::new() };
    let names = coming(context, rack).names();
    let findings = [
        cluster_name(context, &names).or_else(|| name_at_a_seed(context, &names)),
        datacenter_name(context, &names),
        release(context),
        reach(context),
    ];
    findings.into_iter().flatten().collect()
}

fn cluster_name(context: &Context, names: &StoredNames) -> Option<Finding> {
    let own = &context.desired().id.name;
    let set_for = |peer: &Profile| peer.names.as_ref().and_then(|names| names.cluster.clone());
    let differs = |peer: &Profile| {
        set_for(peer).as_ref().unwrap_or(&peer.cluster.id.name) != names.cluster.as_ref().unwrap_or(own)
    };
    // It joins those that its seeds lead to, so one that fits is enough.
    if !profiles(context).all(|(_, peer)| differs(peer)) {
        return None;
    }
    let (datacenter, peer) = profiles(context).max_by_key(|(_, peer)| peer.names.is_some())?;
    let theirs = &peer.cluster.id.name;
    let is_plain = names.cluster.is_none() && set_for(peer).is_none();
    let (difference, remedy) = if is_plain {
        (
            format!("The cluster name is metadata.name: {own} here, and {theirs} in datacenter {datacenter}."),
            format!("Name this ScyllaCluster {theirs} too, in another namespace or Kubernetes cluster."),
        )
    } else {
        (
            format!("With scyllaArgs and scylla.yaml, the cluster name here is not that of datacenter {datacenter}."),
            "Give both the same cluster_name.".to_owned(),
        )
    };
    let (severity, doubt) = match peer.names {
        Some(_) => (Severity::Error, ""),
        None => (Severity::Warning, " That datacenter's ConfigMap, which may set another, was not read."),
    };
    let message = format!("{difference} ScyllaDB lets no node join under another cluster name.{doubt}");
    Some(Finding::new(DATACENTER_MISMATCH, message, remedy).with_severity(severity).at(Path::of("metadata.name")))
}

/// A seed that is the name of another ScyllaCluster's Service says which database is meant, with no flag.
fn name_at_a_seed(context: &Context, names: &StoredNames) -> Option<Finding> {
    let (own, objects) = (context.desired(), &context.surroundings.current);
    let led_to = |seed: &String| {
        let (service, namespace) = service_name(seed)?;
        let mut clusters = objects.all(Kind::ScyllaCluster, namespace);
        clusters.find_map(|stored| {
            let other = ScyllaCluster::new(Id::new(namespace, stored.name()), stored).ok()?;
            (service == format!("{}-client", other.id.name) || service.starts_with(&other.stateful_set_name("")))
                .then_some(other)
        })
    };
    let other = own.spec.external_seeds.iter().find_map(led_to)?;
    let rack = populated(&other).next()?;
    let config_map = objects.get(Kind::ConfigMap, &other.id.namespace, rack.config_map());
    let theirs = Startup::new(&other, rack, context.release(), config_map).names().cluster;
    if theirs.as_ref().unwrap_or(&other.id.name) == names.cluster.as_ref().unwrap_or(&own.id.name) {
        return None;
    }
    let message = format!(
        "The seeds lead to {}, which has another cluster name. ScyllaDB lets no node join under another.",
        other.id
    );
    let remedy = format!("Name this ScyllaCluster {} too, in another namespace or Kubernetes cluster.", other.id.name);
    let is_certain = config_map.is_some() || rack.scylla_config.is_empty();
    let finding = Finding::new(DATACENTER_MISMATCH, message, remedy).at(Path::of("metadata.name"));
    Some(if is_certain { finding } else { finding.with_severity(Severity::Warning) })
}

fn datacenter_name(context: &Context, names: &StoredNames) -> Option<Finding> {
    let own = &context.desired().spec.datacenter.name;
    // Another snitch names a datacenter by where it runs.
    let is_namesake = |(name, peer): &(&str, &Profile)| {
        let theirs = peer.names.clone().unwrap_or_default();
        name == own && theirs.datacenter == names.datacenter && theirs.snitch.is_none() && names.snitch.is_none()
    };
    let (_, peer) = profiles(context).find(is_namesake)?;
    let message = format!(
        "The database has a datacenter {own} already, in {}. These nodes would become part of it, and take over replicas as they join.",
        peer.cluster.id
    );
    let finding = Finding::new(DATACENTER_MISMATCH, message, "Give this one a spec.datacenter.name of its own.");
    let severity = if peer.names.is_some() { Severity::Error } else { Severity::Warning };
    Some(finding.with_severity(severity).at(Path::of("spec.datacenter.name")))
}

fn release(context: &Context) -> Option<Finding> {
    let own = Minor::of(wanted(context)?);
    // The safe route adds no node until the members that the same apply upgrades have got there.
    let staying = profiles(context).filter(|(name, _)| context.is_direct() || !is_upgraded_alike(context, name));
    let running: Vec<_> = staying.flat_map(|(_, peer)| peer.versions.iter().copied()).collect();
    let other = running.iter().copied().find(|&version| Minor::of(version) != own)?;
    let theirs = Minor::of(other);
    let (severity, consequence) = if running.iter().any(|&version| Minor::of(version) != theirs) {
        (Severity::Warning, "The database is in the middle of an upgrade, during which no node should be added.")
    } else if theirs.upgrades_to(own) || own.is_too_new() {
        (Severity::Warning, "Releases should be mixed only during an upgrade, and no node be added then.")
    } else if theirs.is_after(own) {
        (Severity::Error, "ScyllaDB refuses a node that lacks a feature which the others have turned on.")
    } else {
        (Severity::Error, "No supported upgrade has those two run side by side.")
    };
    let message = format!("This datacenter would join on ScyllaDB {own}, while other nodes run {other}. {consequence}");
    let remedy = "Join with the release that all other nodes run, and upgrade before or afterwards.";
    Some(at_version(Finding::new(DATACENTER_MISMATCH, message, remedy).with_severity(severity)))
}

fn reach(context: &Context) -> Option<Finding> {
    let desired = context.desired();
    // One Kubernetes cluster cannot hold two objects of one name.
    let is_in_another_context = |peer: &Profile| {
        context
            .input
            .membership()
            .is_some_and(|membership| membership.is_apart_from(&peer.cluster.spec.datacenter.name))
    };
    let is_apart = |peer: &Profile| peer.cluster.id == desired.id || is_in_another_context(peer);
    let is_any_apart = profiles(context).any(|(_, peer)| is_apart(peer));
    let concerned = profiles(context).filter(|(_, peer)| is_apart(peer) || !is_any_apart);
    let all = concerned.map(|(_, peer)| &*peer.cluster).chain([desired]);
    let inward = all.filter(|cluster| cluster.spec.node_broadcast() == Broadcast::ClusterIp);
    let inward: Vec<_> = inward.map(|cluster| &cluster.spec.datacenter.name).collect();
    let message = format!(
        "The nodes of datacenter {} broadcast cluster IPs, which work only inside one Kubernetes cluster. {}",
        words::list(&inward),
        if is_any_apart { "This database spans two." } else { "That is enough if all datacenters run in one." }
    );
    let finding = Finding::new(BROADCAST_UNREACHABLE, message, BROADCAST_UNREACHABLE.advice);
    (!inward.is_empty()).then(|| finding.info_unless(is_any_apart).at(Path::of("spec.exposeOptions")))
}
