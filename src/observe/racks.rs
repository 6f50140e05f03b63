//! Racks and nodes, from whatever there is: pods, or else StatefulSets, or else the ScyllaCluster's status.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde_json::Value;

use super::{orphans, stateful_sets};
use crate::k8s::inventory::Inventory;
use crate::k8s::kind::Kind;
use crate::k8s::labels::{POD_INDEX, POD_NAME};
use crate::k8s::views::{Claim, Pod, Service, StatefulSet, View};
use crate::model::nodes::{Health, Node, NodeCondition, Nodes, Revision, RevisionSource};
use crate::model::state::{Leftover, MOST_MEMBERS, OperatorReport, Rack, State};
use crate::operator::names::claim_name;
use crate::operator::observed::{self, ManagedConfig};
use crate::operator::template::Template;
use crate::operator::{hand_edits, labels};
use crate::util::json::Lenient;

pub struct RackReader<'a> {
    /// The cluster as its spec has it, with the operator's report.
    pub state: &'a State,
    pub stored: Option<&'a Value>,
    pub objects: &'a Inventory,
    pub config: Option<&'a ManagedConfig>,
}

impl<'a> RackReader<'a> {
    pub fn racks(&self) -> Vec<Rack> {
        let sets: Vec<_> = stateful_sets(&self.state.cluster, self.objects).collect();
        let sets_are_in_view = self.stored.is_none() || self.objects.is_complete(Kind::StatefulSet, self.namespace());
        if sets.is_empty() && !sets_are_in_view {
            return self.state.racks.iter().map(|rack| self.without_stateful_set(rack.clone())).collect();
        }
        // An operator that has nothing left to do has written the templates that the spec asks for.
        let is_at_rest = self.stored.is_some()
            && self.state.report == OperatorReport::default()
            && sets.iter().all(|(_, set)| is_at_rest(*set));
        let mut racks: Vec<_> = sets.into_iter().map(|(name, set)| self.rack(name, set, is_at_rest)).collect();
        let names = match self.stored {
            None => orphans::rack_names(&self.state.cluster, self.objects),
            Some(_) => self.state.cluster.racks().iter().map(|rack| rack.name.clone()).collect(),
        };
        for name in names {
            if racks.iter().all(|rack| rack.name != name) {
                racks.extend(self.orphaned_rack(&name));
            }
        }
        racks
    }

    /// A rack that has no StatefulSet, if anything of its nodes is there.
    fn orphaned_rack(&self, name: &str) -> Option<Rack> {
        let required = self.state.required_of(name).cloned().unwrap_or_default();
        let mut rack = Rack { lacks_stateful_set: true, ..Rack::settled(name, 0, &required) };
        let pods: BTreeMap<_, _> = self.pods(&rack).collect();
        let members = self.services(&rack).filter(|(_, service)| {
            service.annotation(labels::HOST_ID).is_some() && condition(*service) != Some(NodeCondition::Left)
        });
        // Beyond the members of a cluster that exists, a claim is a leftover and no node.
        let claims = self.claims(&rack).filter(|(ordinal, claim)| {
            !claim.is_terminating() && (self.stored.is_none() || *ordinal < self.state.cluster.members_of(name))
        });
        let top = members
            .map(|(ordinal, _)| ordinal)
            .chain(claims.map(|(ordinal, _)| ordinal))
            .chain(pods.keys().copied())
            .max()?;
        rack.replicas = top.saturating_add(1).min(MOST_MEMBERS);

        let newest = pods.values().next_back();
        let revision = newest.and_then(|pod| pod.label(labels::REVISION));
        if let Some(pod) = newest {
            rack.revision = self.older_revision(revision.unwrap_or_default(), &rack);
            rack.version = pod.label(labels::VERSION).unwrap_or(&rack.version).to_owned();
        }
        rack.current = rack.revision.clone();
        rack.nodes = self.nodes_from_pods(&rack, revision);
        // Each claim holds a node, with or without a pod.
        let missing = Node { health: Health::Missing, ..Node::fresh(&rack.revision) };
        rack.nodes.push(missing, rack.replicas - rack.nodes.count());
        self.add_conditions(&mut rack);
        Some(rack)
    }

    fn without_stateful_set(&self, mut rack: Rack) -> Rack {
        let reported = |key: &str| self.stored?["status"]["racks"][&rack.name][key].count();
        let [members, ready, updated] = ["members", "readyMembers", "updatedMembers"].map(reported);
        rack.replicas = members.unwrap_or(rack.replicas).min(MOST_MEMBERS);
        let has_pods = self.pods(&rack).next().is_some();
        rack.nodes =
            if has_pods { self.nodes_from_pods(&rack, None) } else { nodes_from_counts(&rack, ready, updated) };
        self.add_conditions(&mut rack);
        rack
    }

    fn rack(&self, name: &str, set: StatefulSet, is_at_rest: bool) -> Rack {
        let required = self.state.required_of(name).cloned().unwrap_or_default();
        let mut rack = Rack::settled(name, set.replicas().min(MOST_MEMBERS), &required);
        match self.revision(set.template(), &required) {
            Some(live) if !is_at_rest => rack.revision = live,
            Some(live) => {
                let edited = hand_edits::put_into(&required, &live.template, set);
                if edited != *required {
                    rack.revision = Revision::new(Arc::new(edited), RevisionSource::Predicted);
                    rack.operator_template = Some(required);
                }
            }
            None => {}
        }
        rack.partition = set.partition();
        rack.holder = set.annotation(labels::HOLD).map(str::to_owned);
        rack.nudged = set.template().annotation(labels::NUDGE).is_some();
        rack.version = set.label(labels::VERSION).unwrap_or(&rack.version).to_owned();
        rack.status_is_stale = !set.status_is_current();
        rack.warming_up = set.has_status() && set.available() < rack.replicas;
        let prefix = self.state.cluster.stateful_set_name("");
        let has_pods = self.objects.is_complete(Kind::Pod, self.namespace())
            || self.objects.prefixed(Kind::Pod, self.namespace(), &prefix).next().is_some();
        rack.current = match set.current_revision() {
            Some(name) if set.update_revision() != Some(name) => self.older_revision(name, &rack),
            _ => rack.revision.clone(),
        };
        let services = self.services(&rack).filter(|(_, service)| condition(*service).is_none());
        rack.services = services.map(|(ordinal, _)| ordinal.saturating_add(1)).max().unwrap_or(0);
        rack.nodes = if has_pods {
            self.nodes_from_pods(&rack, set.update_revision())
        } else if set.has_status() {
            nodes_from_counts(&rack, Some(set.ready()), Some(set.updated()))
        } else {
            nodes_from_counts(&rack, None, None)
        };
        self.add_conditions(&mut rack);
        rack.leftovers = self.leftovers(&rack);
        rack
    }

    fn revision(&self, raw: &Value, predicted: &Template) -> Option<Arc<Revision>> {
        let template = observed::read(raw, predicted, self.config, &self.state.operator)?;
        Some(Revision::new(Arc::new(template), RevisionSource::Observed { runtime_spec: observed::runtime_spec(raw) }))
    }

    fn nodes_from_pods(&self, rack: &Rack, update_revision: Option<&str>) -> Nodes {
        let pods: BTreeMap<_, _> = self.pods(rack).collect();
        let has_joined = |(ordinal, service): (u32, Service)| service.annotation(labels::HOST_ID).map(|_| ordinal);
        let services = self.services(rack);
        let joined = if self.services(rack).next().is_some() {
            services.filter_map(has_joined).collect()
        } else {
            vec![u32::MAX]
        };
        // Beyond the last pod, a member that never joined is one that is still to be added, not one that is down.
        let born = pods.keys().chain(&joined).max().map_or(0, |last| last.saturating_add(1)).min(rack.replicas);

        let mut nodes = Nodes::default();
        let mut older = BTreeMap::new();
        for ordinal in 0..born {
            let mut node = Node { health: Health::Missing, ..Node::fresh(&rack.revision) };
            if let Some(pod) = pods.get(&ordinal).copied() {
                let mut labels = pod.labels();
                if let Some(name) =
                    labels.remove(labels::REVISION).filter(|name| update_revision.is_some_and(|update| update != name))
                {
                    node.revision =
                        older.entry(name).or_insert_with_key(|name| self.older_revision(name, rack)).clone();
                }
                labels.retain(|key, _| key != POD_NAME && key != POD_INDEX);
                node.labels = Arc::new(labels);
                node.health = health(pod);
            }
            nodes.push(node, 1);
        }
        nodes
    }

    fn older_revision(&self, name: &str, rack: &Rack) -> Arc<Revision> {
        let stored = self.objects.get(Kind::ControllerRevision, self.namespace(), name);
        let read =
            stored.and_then(|stored| self.revision(&stored["data"]["spec"]["template"], &rack.revision.template));
        read.unwrap_or_else(|| Revision::new(rack.revision.template.clone(), RevisionSource::Unread))
    }

    fn add_conditions(&self, rack: &mut Rack) {
        let services = self.services(rack);
        let mut conditions: BTreeMap<_, _> =
            services.filter_map(|(ordinal, service)| Some((ordinal, condition(service)?))).collect();
        for (ordinal, claim) in self.claims(rack) {
            // A replace and a decommission delete the claim on purpose.
            let is_unexplained = matches!(conditions.get(&ordinal), None | Some(NodeCondition::Maintenance));
            // The node above the members is leaving, even if its Service was read too late to show that.
            let is_member = ordinal < self.state.cluster.members_of(&rack.name);
            if is_unexplained && is_member && claim.is_terminating() {
                conditions.insert(ordinal, NodeCondition::ClaimDeleted);
            }
        }
        for (ordinal, condition) in conditions {
            rack.nodes.update(ordinal, |node| node.condition = Some(condition));
        }
    }

    fn leftovers(&self, rack: &Rack) -> Vec<Leftover> {
        let mut leftovers = Vec::new();
        for (_, pod) in self.pods(rack).filter(|(ordinal, _)| *ordinal >= rack.replicas) {
            leftovers.push(Leftover { name: format!("pod/{}", pod.name()), abandoned: false });
        }
        for (_, service) in self.services(rack).filter(|(ordinal, _)| *ordinal >= rack.replicas) {
            // The Service of a node that is yet to be added is made ahead of it.
            if condition(service) == Some(NodeCondition::Left) {
                leftovers.push(Leftover { name: format!("service/{}", service.name()), abandoned: false });
            }
        }
        for (_, claim) in self.claims(rack).filter(|(ordinal, _)| *ordinal >= rack.replicas) {
            leftovers.push(Leftover { name: format!("pvc/{}", claim.name()), abandoned: !claim.is_terminating() });
        }
        leftovers
    }

    fn pods(&self, rack: &Rack) -> impl Iterator<Item = (u32, Pod<'a>)> + use<'a> {
        self.by_ordinal(self.state.cluster.stateful_set_name(&rack.name))
    }

    fn services(&self, rack: &Rack) -> impl Iterator<Item = (u32, Service<'a>)> + use<'a> {
        self.by_ordinal(self.state.cluster.stateful_set_name(&rack.name))
    }

    fn claims(&self, rack: &Rack) -> impl Iterator<Item = (u32, Claim<'a>)> + use<'a> {
        self.by_ordinal(claim_name(&self.state.cluster.stateful_set_name(&rack.name)))
    }

    /// The objects named `<stem>-<ordinal>`.
    fn by_ordinal<T: View<'a>>(&self, stem: String) -> impl Iterator<Item = (u32, T)> + use<'a, T> {
        let prefix = stem + "-";
        let objects = self.objects.starting_with::<T>(self.namespace(), &prefix);
        objects.filter_map(move |object| Some((object.name().strip_prefix(&prefix)?.parse().ok()?, object)))
    }

    fn namespace(&self) -> &str {
        &self.state.cluster.id.namespace
    }
}

impl Rack {
    /// In an upgrade the partition and the maintenance label are the operator's own tools, not obstacles.
    pub(super) fn follow_upgrade(&mut self) {
        self.partition = 0;
        self.nodes.update_all(|node| {
            node.condition = node.condition.filter(|condition| *condition != NodeCondition::Maintenance)
        });
    }
}

pub fn is_at_rest(set: StatefulSet) -> bool {
    let is_ours = set.annotation(labels::HOLD).or(set.template().annotation(labels::NUDGE)).is_some();
    set.partition() == 0 && !is_ours && set.ready() == set.replicas() && set.updated() == set.replicas()
}

/// Counts do not say which nodes are meant. A rollout goes from the top, so the one that is down is put where it has got to.
fn nodes_from_counts(rack: &Rack, ready: Option<u32>, updated: Option<u32>) -> Nodes {
    let short_of = |count: Option<u32>| count.map_or(0, |count| rack.replicas.saturating_sub(count));
    let down = short_of(ready);
    let stale = short_of(updated);
    let mut nodes = Nodes::default();
    nodes.push(Node::fresh(&Revision::new(rack.revision.template.clone(), RevisionSource::Unread)), stale);
    nodes.push(Node::fresh(&rack.revision), rack.replicas - stale);
    let first_down = if stale > 0 { stale.min(rack.replicas - down) } else { rack.replicas - down };
    (first_down..first_down + down).for_each(|ordinal| nodes.update(ordinal, |node| node.health = Health::Unready));
    nodes
}

fn condition(service: Service) -> Option<NodeCondition> {
    match service.label(labels::DECOMMISSIONED) {
        Some("false") => Some(NodeCondition::Leaving),
        Some(value) if !value.is_empty() => Some(NodeCondition::Left),
        _ if service.label(labels::REPLACE).or(service.label(labels::REPLACING_HOST_ID)).is_some() => {
            Some(NodeCondition::Replacing)
        }
        _ => service.label(labels::MAINTENANCE).map(|_| NodeCondition::Maintenance),
    }
}

fn health(pod: Pod) -> Health {
    const HOPELESS: [&str; 7] = [
        "OOMKilled",
        "CrashLoopBackOff",
        "ImagePullBackOff",
        "ErrImagePull",
        "InvalidImageName",
        "CreateContainerConfigError",
        "Unschedulable",
    ];
    if pod.is_terminating() {
        return Health::Terminating;
    }
    if pod.is_ready() {
        return Health::Ready;
    }
    // Whatever ails the other containers, a ScyllaDB that runs may be serving.
    if let Some(scylla) = pod.container("scylla").filter(|scylla| scylla.is_running()) {
        // The container outlives ScyllaDB's exit, until the startup probe gives up. One restart may be a reboot.
        return match scylla.restarts() {
            restarts @ 2.. if scylla.is_starting() => Health::Broken(format!("restarted {restarts} times")),
            _ => Health::Unready,
        };
    }
    let mut reasons = Vec::new();
    for container in pod.containers().filter(|container| !container.is_ready() && !container.is_running()) {
        reasons.extend(
            [container.last_termination(), container.termination()].into_iter().flatten().map(|end| end.reason),
        );
        reasons.extend(container.waiting_reason());
    }
    reasons.extend(pod.scheduling_failure().map(|(reason, _)| reason));
    match reasons.into_iter().find(|reason| HOPELESS.contains(reason)) {
        Some(reason) => Health::Broken(reason.to_owned()),
        None => Health::Unready,
    }
}
