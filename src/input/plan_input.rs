//! All that one cluster is planned from.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Deref;
use std::sync::Arc;

use serde_json::Value;

use super::answers::{NodeUsage, Probing};
use super::evidence::{self, Evidence, Missing};
use super::membership::Membership;
use super::profile::OptionsInForce;
use super::settings_history::RunningSettings;
use super::surroundings::Surroundings;
use super::transition::Transition;
use super::{keyspaces, profile};
use crate::client::dry_run::DryRun;
use crate::engine::goal::{Goal, Operation, Restoration, SpecChange};
use crate::engine::grow::Growth;
use crate::engine::node_work;
use crate::k8s::inventory::Inventory;
use crate::k8s::kind::KIND;
use crate::k8s::meta::Id;
use crate::model::member::MemberLabel;
use crate::model::node_work::NodeWork;
use crate::model::nodes::Health;
use crate::model::target::{self, Target};
use crate::observe::particulars;
use crate::operator::cluster::ScyllaCluster;
use crate::operator::startup::Startup;
use crate::scylladb::datacenters::DatacenterNames;
use crate::scylladb::gossip::RemoteNode;
use crate::scylladb::keyspace::Keyspace;
use crate::scylladb::replicas::Datacenter;
use crate::scylladb::ring::Keyspaces;
use crate::scylladb::version::Version;

/// The planner's input for one cluster: its [`Transition`], with all the evidence about it. Nothing changes it once built.
#[derive(Clone, Debug)]
pub struct PlanInput {
    transition: Transition,
    /// Set when the safe route goes back to where an apply began.
    restoration: Option<Restoration>,
    work: NodeWork,
    /// What the work, or the abort of a Helm upgrade, leaves in ConfigMaps, by name.
    edited_config: BTreeMap<String, Value>,
    /// Known only to an unfinished apply.
    running_settings: RunningSettings,
    keyspaces: Arc<[Keyspace]>,
    seen_keyspaces: Option<Arc<[Keyspace]>>,
    seen_datacenters: Vec<Datacenter>,
    remote_nodes: Vec<RemoteNode>,
    datacenter_names: Option<DatacenterNames>,
    arbiter_racks: BTreeSet<String>,
    options: OptionsInForce,
    usage: NodeUsage,
    named_peers: Vec<Id>,
    membership: Option<Arc<Membership>>,
    probing: Probing,
    missing: Vec<Missing>,
}

/// The transition's fields can be read through it, and never written.
impl Deref for PlanInput {
    type Target = Transition;

    fn deref(&self) -> &Transition {
        &self.transition
    }
}

impl PlanInput {
    /// `objects` are those that the transition was made from.
    pub fn new(mut transition: Transition, evidence: Evidence, objects: &Inventory) -> Self {
        let Evidence { notes, dry_run, unread_extras, scylladb, earlier_keyspaces, named_peers } = evidence;
        let unread = evidence::unread_objects(&transition, objects);
        let mut missing: Vec<_> = unread.into_iter().cloned().map(Missing::Objects).collect();
        missing.extend(unread_extras.iter().filter_map(Missing::extra));
        if transition.settings.operator_version.is_none() {
            missing.extend(evidence::missing_operator(objects));
        }

        transition.assumptions.extend(notes.assumptions);
        transition.notices.extend(notes.findings);
        if let Some(DryRun::Unanswered(why)) = &dry_run {
            missing.push(Missing::DryRun(why.clone()));
        }
        if let Some(dry_run) = dry_run {
            transition = transition.with_dry_run(dry_run);
        }
        transition.assumptions.extend(unread_extras.iter().map(evidence::assume_extra));

        let probing = scylladb.probing();
        let learned = scylladb.learn(transition.before, objects);
        transition.before = learned.state;
        let judged =
            keyspaces::judge(&transition, learned.keyspaces.as_ref(), &learned.names, earlier_keyspaces.as_deref());
        transition.assumptions.extend(learned.assumptions.into_iter().chain(judged.assumptions));
        missing.extend(learned.missing.into_iter().chain(judged.missing));
        let datacenter_names = learned.keyspaces.is_some().then_some(learned.names);
        let seen_keyspaces = learned.keyspaces.map(|seen| seen.read.into()).or(earlier_keyspaces);
        let shown = seen_keyspaces.as_deref().unwrap_or_default();
        Self {
            arbiter_racks: profile::arbiter_racks(&transition.before, objects, shown),
            options: OptionsInForce::of(&transition.before, objects),
            usage: learned.usage,
            transition,
            restoration: None,
            edited_config: BTreeMap::new(),
            running_settings: RunningSettings::default(),
            work: NodeWork::default(),
            keyspaces: judged.keyspaces,
            seen_keyspaces,
            seen_datacenters: learned.datacenters,
            remote_nodes: learned.remote_nodes,
            datacenter_names,
            named_peers,
            membership: None,
            probing,
            missing,
        }
    }

    /// The same cluster as a member of a database in several Kubernetes clusters, once all of those are loaded.
    pub fn with_membership(mut self, membership: Membership) -> Self {
        self.missing.extend(membership.unread.iter().cloned().map(Missing::Member));
        Self { membership: Some(Arc::new(membership)), ..self }
    }

    /// The same, where the journals of the other members, by datacenter, say which version they are on their way to.
    pub fn with_coming_versions(mut self, versions: &BTreeMap<String, Version>) -> Self {
        for peer in self.membership.iter_mut().flat_map(|membership| &mut Arc::make_mut(membership).activities) {
            peer.coming_version = versions.get(&peer.datacenter).copied().or(peer.coming_version);
        }
        self
    }

    pub fn membership(&self) -> Option<&Membership> {
        self.membership.as_deref()
    }

    pub fn label(&self) -> Option<MemberLabel> {
        self.membership().map(Membership::label)
    }

    pub fn target(&self, surroundings: &Surroundings) -> Target {
        Target { kind: KIND, id: self.id().clone(), context: surroundings.context.clone(), member: self.label() }
    }

    /// One of our commands for this cluster.
    pub fn command(&self, verb: &str) -> String {
        target::member_command(verb, self.id(), self.label().as_ref())
    }

    /// The same cluster on its way to exactly this object, which was admitted before.
    pub fn toward(self, after_safe: Arc<ScyllaCluster>, restoration: Option<Restoration>) -> Self {
        let desired_templates = self.before.project(&after_safe);
        Self {
            transition: Transition { desired_templates, desired: after_safe.clone(), after_safe, ..self.transition },
            restoration,
            ..self
        }
    }

    /// The same with work on single nodes. `objects` are those that it was made from.
    pub fn with_work(mut self, work: NodeWork, objects: &Inventory) -> Self {
        if !work.is_empty() {
            self.transition.before.particulars = particulars::of(&self.before, &work, objects);
            self.transition.settings.writes_config |= !work.config_maps.is_empty();
        }
        self.edited_config.extend(node_work::edited_config(&work, &self.before));
        Self { work, ..self }
    }

    pub fn running_on(self, running_settings: RunningSettings) -> Self {
        Self { running_settings, ..self }
    }

    /// The same with ConfigMaps that are given these contents before the first step.
    pub fn with_restored_config(mut self, restored: BTreeMap<String, Value>) -> Self {
        self.transition.settings.writes_config |= !restored.is_empty();
        self.edited_config.extend(restored);
        self
    }

    pub fn edited_config(&self, name: &str) -> Option<&Value> {
        self.edited_config.get(name)
    }

    /// How an unfinished apply knows a rack's nodes to have started, the oldest first.
    pub fn running(&self, rack: &str) -> Vec<Startup<'_>> {
        let sides = self.running_settings.by_rack.get(rack).into_iter().flatten();
        sides.filter_map(|side| side.startup(rack, &self.before)).collect()
    }

    /// The same for each single node.
    pub fn running_nodes(&self) -> impl Iterator<Item = Startup<'_>> {
        self.running_settings.of_nodes.iter().filter_map(|(rack, side)| side.startup(rack, &self.before))
    }

    pub fn work(&self) -> &NodeWork {
        &self.work
    }

    /// Another transition of the same cluster, on the same evidence.
    pub fn with_transition(&self, transition: Transition) -> Self {
        Self { transition, ..self.clone() }
    }

    /// The same transition, by a later reading of the keyspaces. What is missing is what that reading lacks.
    pub fn with_keyspaces(&self, seen: &Keyspaces, names: &DatacenterNames) -> Self {
        let judged = keyspaces::judge(self, Some(seen), names, None);
        Self { keyspaces: judged.keyspaces, missing: Vec::from_iter(judged.missing), ..self.clone() }
    }

    pub fn restoration(&self) -> Option<&Restoration> {
        self.restoration.as_ref()
    }

    /// Those that were given, seen or assumed. Empty if nothing tells of any.
    pub fn keyspaces(&self) -> &[Keyspace] {
        &self.keyspaces
    }

    /// As the nodes last showed them, now or for the saved plan or journal that this goes on from.
    pub fn seen_keyspaces(&self) -> Option<&Arc<[Keyspace]>> {
        self.seen_keyspaces.as_ref()
    }

    /// The other datacenters that its nodes list.
    pub fn seen_datacenters(&self) -> &[Datacenter] {
        &self.seen_datacenters
    }

    /// The nodes of those datacenters.
    pub fn remote_nodes(&self) -> &[RemoteNode] {
        &self.remote_nodes
    }

    /// None unless the nodes have told them.
    pub fn datacenter_names(&self) -> Option<&DatacenterNames> {
        self.datacenter_names.as_ref()
    }

    /// The racks whose nodes own no tokens.
    pub fn arbiter_racks(&self) -> &BTreeSet<String> {
        &self.arbiter_racks
    }

    pub fn options(&self) -> OptionsInForce {
        self.options
    }

    pub fn usage(&self) -> &NodeUsage {
        &self.usage
    }

    pub fn named_peers(&self) -> &[Id] {
        &self.named_peers
    }

    pub fn probing(&self) -> Probing {
        self.probing
    }

    /// What could not be read, whether or not it matters to this change.
    pub fn missing(&self) -> &[Missing] {
        &self.missing
    }

    pub fn goal(&self) -> Goal {
        // Only a pod that is plainly broken is replaced unasked, unless it is our own canary that is being taken back.
        let is_canary =
            |pod: &String| self.restoration.as_ref().is_some_and(|restoration| !restoration.newcomers.contains(pod));
        let down =
            self.before.nodes(|node| !node.is_ready()).map(|(node_ref, node)| (self.before.pod_name(node_ref), node));
        let broken =
            down.filter(|(pod, node)| matches!(node.health, Health::Broken(_)) || is_canary(pod)).map(|(pod, _)| pod);
        let growth = if self.restoration.is_some() { Growth::ObjectsOnly } else { Growth::ClaimsAndObjects };
        let change = SpecChange {
            growth: self.settings.grows_volumes.then_some(growth),
            adopt_keys: self.settings.adopt_keys.clone(),
            repairs: broken.chain(self.settings.repairs.clone()).collect(),
            restoration: self.restoration.clone(),
            open_ended: self.settings.open_ended,
            work: self.work.clone(),
        };
        Goal {
            operation: if self.work.stands_alone() {
                Operation::Runbook(change.work)
            } else {
                Operation::Change(change)
            },
            cluster: self.after_safe.clone(),
            allowed: self.settings.overrides(),
        }
    }
}
