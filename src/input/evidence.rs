//! What is gathered about a cluster besides its objects, and what was asked for in vain.

use std::collections::BTreeSet;
use std::fmt;
use std::sync::Arc;

use super::answers::ScyllaAnswer;
use super::databases::Peer;
use super::membership::UnreadMember;
use super::plan_input::PlanInput;
use super::surroundings::Surroundings;
use super::transition::Transition;
use crate::client::dry_run::DryRun;
use crate::engine::route::{Route, StepKind};
use crate::k8s::inventory::{Failure, Inventory, Unread};
use crate::k8s::kind::Kind;
use crate::k8s::meta::Id;
use crate::model::assumption::{Assumption, AssumptionId};
use crate::model::finding::Finding;
use crate::model::overrides::Override;
use crate::model::settings::Settings;
use crate::observe;
use crate::operator::names;
use crate::operator::spec::RackSpec;
use crate::scylladb::keyspace::Keyspace;
use crate::util::words;

/// All that loading has found out about one cluster. [`PlanInput::new`] puts it together with the objects.
#[derive(Debug, Default)]
pub struct Evidence<'a> {
    pub notes: Notes,
    /// None if there is no API server, or nothing to write.
    pub dry_run: Option<DryRun>,
    /// What only this cluster's checks wanted, and did not get.
    pub unread_extras: Vec<Unread>,
    pub scylladb: ScyllaAnswer<'a>,
    /// What the nodes showed when a saved plan or a journal was written.
    pub earlier_keyspaces: Option<Arc<[Keyspace]>>,
    /// The clusters that the policy or a journal puts in its database.
    pub named_peers: Vec<Id>,
}

/// What there is to say about where the input came from.
#[derive(Debug, Default)]
pub struct Notes {
    pub assumptions: Vec<Assumption>,
    pub findings: Vec<Finding>,
}

impl Notes {
    pub fn and(mut self, more: Self) -> Self {
        self.assumptions.extend(more.assumptions);
        self.findings.extend(more.findings);
        self
    }
}

impl From<Assumption> for Notes {
    fn from(assumption: Assumption) -> Self {
        Self { assumptions: vec![assumption], findings: Vec::new() }
    }
}

impl From<Finding> for Notes {
    fn from(finding: Finding) -> Self {
        Self { assumptions: Vec::new(), findings: vec![finding] }
    }
}

/// Something that we tried to read and could not. Each string says why.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Missing {
    /// Objects that the cluster's state is made from.
    Objects(Unread),
    /// Objects that only a check wants, and the operator's Deployment.
    Extra(Unread),
    /// The objects of another datacenter's ScyllaCluster.
    Peer(Unread),
    /// The same in another context. No apply goes on without them, since it must lock that member too.
    Member(UnreadMember),
    DryRun(String),
    /// Which nodes ScyllaDB sees as up.
    Liveness(String),
    Keyspaces(String),
    /// Which keyspaces use tablets, where the user has given the replication.
    Tablets(String),
}

impl Missing {
    /// None for what the published Roles leave optional: denying that is a choice, and no failure.
    pub fn extra(unread: &Unread) -> Option<Self> {
        let is_optional = matches!(
            unread.kind,
            Kind::Deployment
                | Kind::Node
                | Kind::PersistentVolume
                | Kind::StorageClass
                | Kind::Namespace
                | Kind::CustomResourceDefinition
        ) || unread.is_of_every_pod();
        let is_a_choice = is_optional && unread.failure == Failure::Forbidden;
        (!is_a_choice).then(|| Self::Extra(unread.clone()))
    }

    /// The request, if it was one for Kubernetes objects.
    pub fn unread(&self) -> Option<&Unread> {
        match self {
            Self::Objects(unread) | Self::Extra(unread) | Self::Peer(unread) => Some(unread),
            _ => None,
        }
    }

    /// Whether it was denied, which no wait changes.
    pub fn is_forbidden(&self) -> bool {
        match self {
            Self::Member(member) => member.failure == Failure::Forbidden,
            _ => self.unread().is_some_and(|unread| unread.failure == Failure::Forbidden),
        }
    }

    /// Whether an apply must have it before its first write. Every step is decided on the cluster's own objects, so those
    /// cannot be waived. What ScyllaDB says is asked again before each step, and each write has a dry run of its own.
    pub fn holds_up_an_apply(&self, settings: &Settings) -> bool {
        match self {
            Self::Objects(_) | Self::Member(_) => true,
            Self::Extra(_) | Self::Peer(_) => !settings.allows(Override::EvidenceMissing),
            Self::DryRun(_) | Self::Liveness(_) | Self::Keyspaces(_) | Self::Tablets(_) => false,
        }
    }

    /// Whether any answer could give this route a warning or an error.
    pub fn could_change_the_verdict(&self, input: &PlanInput, route: &Route, surroundings: &Surroundings) -> bool {
        let moves_nodes = route.steps.iter().any(|step| step.action.moves_a_node());
        let is_a_change = !input.before.exists || input.desired != input.before.cluster || moves_nodes;
        match self {
            Self::Extra(unread) if unread.is_of_every_pod() => moves_nodes,
            Self::Objects(Unread { kind, namespace, name, .. }) | Self::Extra(Unread { kind, namespace, name, .. }) => {
                match kind {
                    Kind::ScyllaCluster
                    | Kind::ControllerRevision
                    | Kind::Job
                    | Kind::Node
                    | Kind::Namespace
                    | Kind::StorageClass
                    | Kind::PersistentVolume => moves_nodes,
                    Kind::Deployment => is_a_change,
                    Kind::ConfigMap => {
                        is_a_change
                            || name
                                .as_ref()
                                .is_some_and(|name| surroundings.input.get(*kind, namespace, name).is_some())
                    }
                    // The others can show a rollout that is pending, or a hazard that needs no change to strike.
                    _ => true,
                }
            }
            Self::Peer(unread) => {
                moves_nodes
                    && matches!(unread.kind, Kind::ScyllaCluster | Kind::StatefulSet | Kind::Pod | Kind::Service)
            }
            Self::Member(_) => is_a_change,
            Self::Liveness(_) | Self::Keyspaces(_) => moves_nodes,
            Self::DryRun(_) => true,
            Self::Tablets(_) => route.count(StepKind::Decommission) > 0 || (moves_nodes && reshapes_racks(input)),
        }
    }
}

/// Tablets stand in the way of fewer shards, and of another number of racks.
fn reshapes_racks(input: &PlanInput) -> bool {
    let old = &input.before.cluster;
    let new = &input.desired;
    let keeps_its_cpus = |rack: &RackSpec| {
        old.rack(&rack.name).is_some_and(|was| {
            was.resources["limits"]["cpu"] == rack.resources["limits"]["cpu"] && (was.size() == 0) == (rack.size() == 0)
        })
    };
    old.spec.scylla_args != new.spec.scylla_args || !new.racks().iter().all(keeps_its_cpus)
}

impl fmt::Display for Missing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Objects(unread) | Self::Extra(unread) | Self::Peer(unread) => {
                write!(f, "{unread} ({})", unread.failure)
            }
            Self::Member(member) => member.fmt(f),
            Self::DryRun(why) => write!(f, "the answer to the dry run ({why})"),
            Self::Liveness(why) => write!(f, "which nodes ScyllaDB sees as up ({why})"),
            Self::Keyspaces(why) => write!(f, "how the keyspaces are replicated ({why})"),
            Self::Tablets(why) => write!(f, "which keyspaces use tablets ({why})"),
        }
    }
}

/// The reads that failed, of those that this cluster's state is made from.
pub fn unread_objects<'a>(transition: &Transition, objects: &'a Inventory) -> Vec<&'a Unread> {
    let id = transition.id();
    let cluster = &transition.before.cluster;
    let config_maps = [names::managed_config_name, names::upgrade_context_name, names::journal_name];
    let is_ours = |unread: &&Unread| match (unread.kind, &unread.failure) {
        (Kind::ConfigMap, _) => config_maps.iter().any(|name| unread.name == Some(name(id))),
        // A server without the CRD has no such objects, unless others show that it does.
        (Kind::ScyllaCluster, Failure::NotServed) => transition.before.exists,
        (Kind::ScyllaDBDatacenter, Failure::NotServed) => {
            observe::stateful_sets(cluster, objects).any(|(_, set)| set.is_owned_by(Kind::ScyllaDBDatacenter))
        }
        (kind, _) => kind != Kind::Deployment,
    };
    objects.unread().iter().filter(|unread| unread.namespace == id.namespace).filter(is_ours).collect()
}

/// The operator's Deployment is looked for in two ways, and one answer is enough.
pub fn missing_operator(objects: &Inventory) -> Option<Missing> {
    if observe::operator_container(objects).is_some() {
        return None;
    }
    objects.unread().iter().filter(|unread| unread.kind == Kind::Deployment).find_map(Missing::extra)
}

/// All that is missing for a cluster, its other datacenters included.
pub fn all_missing(input: &PlanInput, peers: &[Peer], objects: &Inventory) -> Vec<Missing> {
    let ids = || input.named_peers().iter().chain(peers.iter().filter_map(|peer| peer.id.as_ref()));
    let is_a_peers = |unread: &&Unread| {
        let is_an_old_operator = unread.kind == Kind::ScyllaDBDatacenter && unread.failure == Failure::NotServed;
        !is_an_old_operator
            && unread.name.is_none()
            && unread.namespace != input.id().namespace
            && ids().any(|id| id.namespace == unread.namespace)
    };
    let elsewhere = objects.unread().iter().filter(is_a_peers).cloned().map(Missing::Peer);
    input.missing().iter().cloned().chain(elsewhere).collect()
}

/// What stands in for the objects that a cluster's state is made from.
pub fn assume_nothing_amiss(unread: &[&Unread]) -> Vec<Assumption> {
    let kinds = |is_forbidden: bool| {
        let failed = unread.iter().filter(|unread| (unread.failure == Failure::Forbidden) == is_forbidden);
        let kinds: BTreeSet<_> = failed.map(|unread| unread.kind).collect();
        kinds.into_iter().map(Kind::plural).collect::<Vec<_>>().join(", ")
    };
    let mut assumptions = Vec::new();
    for (lead, kinds) in [("Not allowed to", kinds(true)), ("Could not", kinds(false))] {
        if !kinds.is_empty() {
            let message = format!("{lead} read {kinds}; nothing there is taken to be amiss.");
            assumptions.push(Assumption::new(AssumptionId::ObjectsNotRead, message));
        }
    }
    assumptions
}

/// What stands in for something that only one check wanted.
pub fn assume_extra(unread: &Unread) -> Assumption {
    let lead = if unread.failure == Failure::Forbidden { "Not allowed to" } else { "Could not" };
    let what = match (unread.kind, &unread.name) {
        (Kind::ConfigMap, Some(name)) => format!("ConfigMap {name}"),
        _ if unread.is_of_every_pod() => "the pods of other namespaces".to_owned(),
        (kind, _) => kind.plural().to_owned(),
    };
    let taken = match unread.kind {
        Kind::NetworkPolicy => "none depends on the labels that change",
        Kind::Node => "every pod that starts finds a host",
        Kind::PersistentVolume => "no volume is tied to a lost host, or retained",
        Kind::Pod => "none is in the way of a pod that starts",
        Kind::StorageClass => "a new volume can be made on any host",
        Kind::Namespace => "no affinity selects one by more than its name",
        Kind::CustomResourceDefinition => "the CRDs are up to date",
        _ => "it is there, and as it should be",
    };
    Assumption::new(AssumptionId::ObjectsNotRead, format!("{lead} read {what}: {taken}."))
}

/// As in `could not read pods in db (not permitted)`.
pub fn describe(missing: &[Missing]) -> String {
    format!("could not read {}", words::list(missing))
}
