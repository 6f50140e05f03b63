//! A cluster at one moment: what the spec asks for, and what is running.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

use serde_json::json;

use super::nodes::{Node, NodeCondition, Nodes, Revision, RevisionSource};
use super::orphans::OrphanMismatch;
use super::particulars::Particulars;
use super::volumes::Volumes;
use crate::k8s::budget::{Allowance, Amount, Budget, Limit, Selected};
use crate::k8s::labels::{POD_INDEX, POD_NAME};
use crate::k8s::meta::Metadata;
use crate::k8s::path::Path;
use crate::k8s::selector::Selector;
use crate::operator::cluster::ScyllaCluster;
use crate::operator::template::{self, Template};
use crate::operator::{Operator, dead_ends, handoff, labels, observed};
use crate::scylladb::gossip::RingAnomaly;
use crate::scylladb::replicas::{Datacenter, RackCount};
use crate::scylladb::version::Version;
use crate::util::json::Strings;

#[derive(Clone, Debug)]
pub struct State {
    pub operator: Operator,
    /// For a cluster that is yet to be created, one without racks.
    pub cluster: Arc<ScyllaCluster>,
    pub exists: bool,
    /// The cluster is known by its manifest alone, and a new one would have parallel node operations.
    pub is_parallel_by_default: bool,
    /// The metadata that pods can inherit; from 1.15, that of the ScyllaDBDatacenter.
    pub inheritable: Metadata,
    /// The template that the spec asks of each of its racks.
    pub required: Vec<Arc<Template>>,
    /// The StatefulSets, and the racks that have lost theirs, in the order of the spec.
    pub racks: Vec<Rack>,
    /// Every PodDisruptionBudget that selects a node.
    pub budgets: Vec<Budget>,
    pub volumes: Volumes,
    pub cleanup_jobs: Vec<String>,
    pub report: OperatorReport,
    /// What only ScyllaDB can tell; empty unless it was asked.
    pub anomalies: Vec<RingAnomaly>,
    /// Where orphaned objects contradict the spec in what no pod template shows.
    pub mismatches: Vec<OrphanMismatch>,
    pub particulars: Particulars,
}

/// What the operator says of its own work.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct OperatorReport {
    /// It has not yet taken in the latest write.
    pub behind: bool,
    /// It is running a ScyllaDB upgrade, and the partitions are its own.
    pub upgrading: bool,
    pub progressing: Option<String>,
    pub degraded: Option<String>,
}

/// A StatefulSet and its pods.
#[derive(Clone, Debug)]
pub struct Rack {
    pub name: String,
    /// Only its pods, Services or claims are there. `replicas` then counts those.
    pub lacks_stateful_set: bool,
    pub replicas: u32,
    /// Only pods from this ordinal up are replaced.
    pub partition: u32,
    /// Who put our hold on it.
    pub holder: Option<String>,
    pub nudged: bool,
    pub revision: Arc<Revision>,
    /// The StatefulSet's current revision, from which it recreates a pod below the partition.
    pub current: Arc<Revision>,
    /// How many nodes have a Service. That of a node to be added is made ahead of it.
    pub services: u32,
    /// Someone has edited the pod template, as `kubectl rollout restart` does. This is the template that the operator
    /// still takes to be there, until it next has any reason to write the StatefulSet.
    pub operator_template: Option<Arc<Template>>,
    /// The version label of the StatefulSet, which is what the operator compares.
    pub version: String,
    pub nodes: Nodes,
    /// Its controller has not yet reported on the latest write.
    pub status_is_stale: bool,
    /// A pod is Ready, but has not been so for `minReadySeconds`.
    pub warming_up: bool,
    /// Pods, Services and volume claims of nodes that were decommissioned.
    pub leftovers: Vec<Leftover>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Leftover {
    /// As `kind/name`.
    pub name: String,
    /// A claim that nothing is deleting, which matters only when the whole rack goes.
    pub abandoned: bool,
}

/// A node's place: an index into [`State::racks`], and an ordinal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NodeRef {
    pub rack: usize,
    pub ordinal: u32,
}

/// The ways in which a step takes a node out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outage {
    Restart,
    Decommission,
}

impl Rack {
    /// A rack whose nodes are all up and on `template`.
    pub fn settled(name: &str, replicas: u32, template: &Arc<Template>) -> Self {
        let revision = Revision::new(template.clone(), RevisionSource::Predicted);
        let mut nodes = Nodes::default();
        nodes.push(Node::fresh(&revision), replicas);
        Self {
            name: name.to_owned(),
            lacks_stateful_set: false,
            replicas,
            partition: 0,
            holder: None,
            nudged: false,
            operator_template: None,
            version: template.label(labels::VERSION).to_owned(),
            current: revision.clone(),
            services: replicas,
            revision,
            nodes,
            status_is_stale: false,
            warming_up: false,
            leftovers: Vec::new(),
        }
    }

    pub fn is_held(&self) -> bool {
        self.holder.is_some() && self.partition >= self.replicas
    }

    /// Whether a pod comes back on the rack's template wherever the partition is.
    pub fn recreates_updated_pods(&self) -> bool {
        Arc::ptr_eq(&self.current, &self.revision)
    }

    /// Whether its partition alone keeps it from counting as rolled out, however healthy its pods are.
    pub fn blocks_the_operator(&self) -> bool {
        let updated = self.nodes.count_where(|node| node.has_pod() && node.is_on(&self.revision));
        !self.nudged && updated + self.partition > self.replicas
    }

    /// Whether it can be held, and is not.
    pub fn is_loose(&self) -> bool {
        !self.lacks_stateful_set && !self.is_held()
    }

    /// Whether anything of a hold is on it.
    pub fn is_restrained(&self) -> bool {
        self.holder.is_some() || self.partition > 0 || self.nudged
    }

    pub fn all_ready(&self) -> bool {
        self.nodes.runs().all(|(_, node)| node.is_ready())
    }

    /// The nodes that are not on the rack's template, lowest ordinal first.
    pub fn stale(&self) -> impl DoubleEndedIterator<Item = (u32, &Node)> {
        self.nodes.such_that(|node| !node.is_on(&self.revision))
    }

    /// The lowest partition at which no pod restarts.
    pub fn frontier(&self) -> u32 {
        self.stale().next_back().map_or(0, |(ordinal, _)| ordinal + 1)
    }

    /// Whether an updated node sits below a stale one. No partition then makes the rack count as rolled out.
    pub fn is_ragged(&self) -> bool {
        self.nodes.count_where(|node| !node.is_on(&self.revision)) != self.frontier()
    }

    /// The operator's own test, which it waits on before it touches any rack.
    pub fn is_rolled_out(&self) -> bool {
        let updated = if self.nudged { 0 } else { self.nodes.count_where(|node| node.is_on(&self.revision)) };
        self.nodes.count() == self.replicas && self.all_ready() && updated + self.partition == self.replicas
    }

    /// Where the live template differs from a stale pod's, in their own terms.
    pub fn unexplained_differences(&self) -> Vec<String> {
        let (Some((_, node)), RevisionSource::Observed { runtime_spec: new }) =
            (self.stale().next(), &self.revision.source)
        else {
            return Vec::new();
        };
        let RevisionSource::Observed { runtime_spec: old } = &node.revision.source else { return Vec::new() };
        observed::runtime_spec_differences(old, new)
    }

    /// How many of its pods are selected, and how many of those are Ready. `matching` counts those of a run of alike nodes.
    fn selected(&self, mut matching: impl FnMut(Range<u32>, &Node) -> u32) -> Selected {
        let mut selected = Selected::default();
        for (ordinals, node) in self.nodes.runs() {
            let matching = matching(ordinals, node);
            selected.pods += matching;
            selected.ready += if node.is_ready() { matching } else { 0 };
        }
        selected.scale = if selected.pods > 0 { self.replicas } else { 0 };
        selected
    }
}

/// What one selector made of the labels of each run of nodes, when it last counted. A step changes few of them.
#[derive(Default)]
pub struct KnownMatches(Vec<(Arc<Strings>, bool)>);

impl KnownMatches {
    fn matches(&mut self, position: usize, selector: &Selector, labels: &Arc<Strings>) -> bool {
        let fresh = || (labels.clone(), selector.matches(labels));
        match self.0.get_mut(position) {
            Some((known, _)) if Arc::ptr_eq(known, labels) => {}
            Some(stale) => *stale = fresh(),
            None => self.0.push(fresh()),
        }
        self.0[position].1
    }
}

pub fn tells_pods_apart(selector: &Selector) -> bool {
    selector.mentions(POD_NAME) || selector.mentions(POD_INDEX)
}

fn selects_pod(selector: &Selector, node: &Node, name: &str, ordinal: u32) -> bool {
    let index = ordinal.to_string();
    selector.matches_by(|key| match key {
        POD_NAME => Some(name),
        POD_INDEX => Some(&index),
        _ => node.labels.get(key).map(String::as_str),
    })
}

impl State {
    /// A cluster that is fully rolled out, with the operator's own budget.
    pub fn settled(cluster: ScyllaCluster, inherited: &Metadata, operator: Operator) -> Self {
        let selector = labels::budget_selector(&cluster, operator.release);
        let mut state = Self {
            budgets: vec![Budget::new(&cluster.id.name, selector, Limit::MaxUnavailable(Amount::Pods(1)))],
            operator,
            cluster: Arc::new(cluster),
            exists: true,
            is_parallel_by_default: false,
            inheritable: inherited.clone(),
            required: Vec::new(),
            racks: Vec::new(),
            volumes: Volumes::default(),
            cleanup_jobs: Vec::new(),
            report: OperatorReport::default(),
            anomalies: Vec::new(),
            mismatches: Vec::new(),
            particulars: Particulars::default(),
        };
        state.write(state.cluster.clone());
        let racks = state.cluster.racks().iter().zip(&state.required);
        state.racks = racks.map(|(rack, template)| Rack::settled(&rack.name, rack.size(), template)).collect();
        state
    }

    /// The moment before `cluster` is created.
    pub fn absent(cluster: &ScyllaCluster, operator: Operator) -> Self {
        Self {
            exists: false,
            ..Self::settled(cluster.with([(Path::racks(), json!([]))]), &Metadata::default(), operator)
        }
    }

    /// No cluster at all, for a route that concerns none.
    pub fn vacant(operator: Operator) -> Self {
        Self::absent(&ScyllaCluster::default(), operator)
    }

    /// Stores a ScyllaCluster. The operator has yet to act on it.
    pub fn write(&mut self, cluster: Arc<ScyllaCluster>) {
        let inheritable = handoff::inheritable(&cluster, &self.inheritable, self.operator.release);
        if self.rewrites_every_rack(&cluster, &inheritable) {
            self.racks.iter_mut().for_each(|rack| rack.operator_template = None);
        }
        self.inheritable = inheritable;
        self.required = template::project(&cluster, &self.inheritable, &self.operator);
        self.cluster = cluster;
        self.exists = true;
        self.sort_racks();
        // The same `Arc` compares at once, and a decision compares every rack's.
        for (rack, required) in self.racks.iter().zip(&mut self.required) {
            if rack.revision.template == *required {
                *required = rack.revision.template.clone();
            }
        }
    }

    /// The same for one that differs from the stored one only in member counts, which are in no pod template.
    pub fn write_members(&mut self, cluster: Arc<ScyllaCluster>) {
        self.cluster = cluster;
    }

    fn rewrites_every_rack(&self, cluster: &ScyllaCluster, inheritable: &Metadata) -> bool {
        *inheritable != self.inheritable || cluster.spec.min_ready_seconds != self.cluster.spec.min_ready_seconds
    }

    /// Whether `cluster` has the operator undo a hand edit of this rack's template, even if it asks for no new one.
    pub fn undoes_hand_edit(&self, rack: &Rack, cluster: &ScyllaCluster) -> bool {
        let inheritable = || handoff::inheritable(cluster, &self.inheritable, self.operator.release);
        rack.operator_template.is_some()
            && (cluster.members_of(&rack.name) != rack.replicas || self.rewrites_every_rack(cluster, &inheritable()))
    }

    /// The templates that writing `cluster` would ask for.
    pub fn project(&self, cluster: &ScyllaCluster) -> Vec<Arc<Template>> {
        self.project_racks(cluster, |_| true)
    }

    pub fn project_racks(&self, cluster: &ScyllaCluster, is_wanted: impl Fn(&str) -> bool) -> Vec<Arc<Template>> {
        let inheritable = handoff::inheritable(cluster, &self.inheritable, self.operator.release);
        template::project_racks(cluster, &inheritable, &self.operator, is_wanted)
    }

    pub fn sort_racks(&mut self) {
        self.racks.sort_by_cached_key(|rack| self.cluster.position_of(&rack.name).unwrap_or(usize::MAX));
    }

    /// Whether its StatefulSets start and stop pods without waiting for all the others.
    pub fn is_parallel(&self) -> bool {
        self.cluster.spec.enable_parallel_node_operations.unwrap_or(self.is_parallel_by_default)
    }

    pub fn rack(&self, name: &str) -> Option<&Rack> {
        // It is where the spec has it, unless a rack before it is yet to be made.
        let likeliest = self.cluster.position_of(name).and_then(|position| self.racks.get(position));
        likeliest.into_iter().chain(&self.racks).find(|rack| rack.name == name)
    }

    pub fn required_of(&self, rack: &str) -> Option<&Arc<Template>> {
        self.required.get(self.cluster.position_of(rack)?)
    }

    pub fn pod_name(&self, node_ref: NodeRef) -> String {
        self.cluster.pod_name(&self.racks[node_ref.rack].name, node_ref.ordinal)
    }

    /// The node that has a pod of this name, or should have.
    pub fn node_named(&self, pod: &str) -> Option<NodeRef> {
        let (set, ordinal) = pod.rsplit_once('-')?;
        let name = set.strip_prefix(&self.cluster.stateful_set_name(""))?;
        let rack = self.racks.iter().position(|rack| rack.name == name)?;
        let node_ref = NodeRef { rack, ordinal: ordinal.parse().ok()? };
        (self.node(node_ref).is_some() && self.pod_name(node_ref) == pod).then_some(node_ref)
    }

    pub fn node(&self, node_ref: NodeRef) -> Option<&Node> {
        self.racks.get(node_ref.rack)?.nodes.get(node_ref.ordinal)
    }

    /// The nodes that pass a test, by rack and then by ordinal.
    pub fn nodes<'a>(&'a self, test: impl Fn(&Node) -> bool + Copy + 'a) -> impl Iterator<Item = (NodeRef, &'a Node)> {
        let of_rack = move |(rack, of): (usize, &'a Rack)| {
            of.nodes.such_that(test).map(move |(ordinal, node)| (NodeRef { rack, ordinal }, node))
        };
        self.racks.iter().enumerate().flat_map(of_rack)
    }

    /// The nodes marked as decommissioned that the spec wants to keep.
    pub fn stale_decommission_labels(&self) -> impl Iterator<Item = NodeRef> {
        let marked = self.nodes(|node| node.condition == Some(NodeCondition::Left)).map(|(node_ref, _)| node_ref);
        marked.filter(|node_ref| node_ref.ordinal < self.cluster.members_of(&self.racks[node_ref.rack].name))
    }

    /// Whether a StatefulSet has yet to get the template that the spec asks for.
    pub fn awaits_template(&self, rack: &Rack) -> bool {
        self.required_of(&rack.name)
            .is_some_and(|required| required != rack.operator_template.as_ref().unwrap_or(&rack.revision.template))
    }

    /// Whether the operator has yet to give some rack its number of nodes.
    pub fn awaits_scaling(&self) -> bool {
        self.cluster
            .racks()
            .iter()
            .any(|wanted| self.rack(&wanted.name).map_or(0, |rack| rack.replicas) != wanted.size())
    }

    /// Whether the operator will run its upgrade hooks to get to this version.
    pub fn is_upgrade_to(&self, version: &str) -> bool {
        let tag = version.split('@').next().unwrap_or_default();
        self.racks.iter().any(|rack| dead_ends::is_hooked_upgrade(&rack.version, tag))
    }

    /// The oldest ScyllaDB version that a rack has.
    pub fn running_version(&self) -> Option<Version> {
        let alike = self.racks.chunk_by(|one, other| one.version == other.version);
        alike.map(|racks| Version::from_tag(&racks[0].version)).min().flatten()
    }

    /// The versions that nodes have been started with, which in an unfinished upgrade are not the spec's.
    pub fn node_versions(&self) -> BTreeSet<Version> {
        let nodes = self.racks.iter().flat_map(|rack| rack.nodes.runs());
        nodes.filter_map(|(_, node)| Version::from_tag(node.labels.get(labels::VERSION)?)).collect()
    }

    /// The nodes by rack, and how many of them are down.
    pub fn node_counts(&self) -> Datacenter {
        let count = |rack: &Rack| RackCount {
            name: rack.name.clone(),
            nodes: rack.nodes.count(),
            down: rack.nodes.count_where(|node| !node.is_up()),
        };
        Datacenter {
            name: self.cluster.spec.datacenter.name.clone(),
            racks: self.racks.iter().map(count).collect(),
            roaming: self.anomalies.iter().filter(|anomaly| matches!(anomaly, RingAnomaly::Stray(_))).count() as u32,
        }
    }

    /// The same, while these nodes are out.
    pub fn node_counts_during(&self, outage: Outage, nodes: &[NodeRef]) -> Datacenter {
        let mut counts = self.node_counts();
        for &node_ref in nodes {
            let Some(node) = self.node(node_ref) else { continue };
            let count = &mut counts.racks[node_ref.rack];
            match outage {
                Outage::Restart => count.down += u32::from(node.is_up()),
                // A leaving node serves until it has handed its data over, so the worst comes when it is gone.
                Outage::Decommission => {
                    count.nodes -= 1;
                    count.down -= u32::from(!node.is_up());
                }
            }
        }
        counts
    }

    pub fn selects(&self, selector: &Selector, node_ref: NodeRef) -> bool {
        self.node(node_ref).is_some_and(|node| selects_pod(selector, node, &self.pod_name(node_ref), node_ref.ordinal))
    }

    pub fn selected(&self, selector: &Selector) -> Selected {
        self.selected_again(selector, &mut KnownMatches::default())
    }

    fn selected_again(&self, selector: &Selector, known: &mut KnownMatches) -> Selected {
        let tells_pods_apart = tells_pods_apart(selector);
        let mut runs = 0;
        let of_rack = |rack: &Rack| {
            rack.selected(|ordinals, node| {
                let by_name =
                    |&ordinal: &u32| selects_pod(selector, node, &self.cluster.pod_name(&rack.name, ordinal), ordinal);
                runs += 1;
                match tells_pods_apart {
                    true => ordinals.filter(by_name).count() as u32,
                    false if known.matches(runs - 1, selector, &node.labels) => ordinals.end - ordinals.start,
                    false => 0,
                }
            })
        };
        self.racks.iter().map(of_rack).fold(Selected::default(), |sum, rack| Selected {
            scale: sum.scale + rack.scale,
            pods: sum.pods + rack.pods,
            ready: sum.ready + rack.ready,
        })
    }

    /// What a budget allows, now or while the pod at `unready` is not Ready.
    pub fn allowance(&self, budget: &Budget, unready: Option<NodeRef>) -> Allowance {
        self.allowance_again(budget, unready, &mut KnownMatches::default())
    }

    /// The same for whoever asks at every step. `known` must be this budget's.
    pub fn allowance_again(&self, budget: &Budget, unready: Option<NodeRef>, known: &mut KnownMatches) -> Allowance {
        let mut selected = self.selected_again(&budget.selector, known);
        if unready.is_some_and(|node_ref| {
            self.node(node_ref).is_some_and(Node::is_ready) && self.selects(&budget.selector, node_ref)
        }) {
            selected.ready -= 1;
        }
        budget.allowance(selected)
    }
}

/// The most members that one cluster may have. It bounds the length of a plan.
pub const MOST_MEMBERS: u32 = 10_000;
