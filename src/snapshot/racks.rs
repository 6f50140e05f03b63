//! Racks and nodes, from whatever there is: pods, or else StatefulSets, or else the ScyllaCluster's status.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde_json::Value;

use super::inventory::{Inventory, Kind};
use super::{orphans, stateful_sets};
use crate::engine::nodes::{Evidence, Health, Mark, Node, Nodes, Revision};
use crate::engine::state::{Leftover, POD_INDEX, POD_NAME, Rack, Report, State};
use crate::json::Lenient;
use crate::operator::observed::{self, ManagedConfig};
use crate::operator::template::Template;
use crate::operator::{hand_edits, labels};
use crate::plan::MOST_MEMBERS;

pub struct Reader<'a> {
    /// The cluster as its spec has it, with the operator's report.
    pub state: &'a State,
    pub stored: &'a Value,
    pub objects: &'a Inventory,
    pub config: Option<&'a ManagedConfig>,
}

impl Reader<'_> {
    pub fn racks(&self) -> Vec<Rack> {
        let sets: Vec<_> = stateful_sets(&self.state.cluster, self.objects).collect();
        let sets_are_in_view = self.stored.is_null() || self.objects.is_complete(Kind::StatefulSet, self.namespace());
        if sets.is_empty() && !sets_are_in_view {
            return self.state.racks.iter().map(|rack| self.without_stateful_set(rack.clone())).collect();
        }
        // An operator that has nothing left to do has written the templates that the spec asks for.
        let is_at_rest = !self.stored.is_null()
            && self.state.report == Report::default()
            && sets.iter().all(|(_, set)| is_at_rest(set));
        let mut racks: Vec<_> = sets.into_iter().map(|(name, set)| self.rack(name, set, is_at_rest)).collect();
        let names = match self.stored {
            Value::Null => orphans::rack_names(&self.state.cluster, self.objects),
            _ => self.state.cluster.racks().iter().map(|rack| rack.name.clone()).collect(),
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
        let members = self
            .by_ordinal(Kind::Service, "", &rack)
            .filter(|(_, service)| service.annotation(labels::HOST_ID).is_some() && mark(service) != Some(Mark::Left));
        // Beyond the members of a cluster that exists, a claim is a leftover and no node.
        let claims = self.by_ordinal(Kind::PersistentVolumeClaim, "data-", &rack).filter(|(ordinal, claim)| {
            claim["metadata"]["deletionTimestamp"].is_null()
                && (self.stored.is_null() || *ordinal < self.state.cluster.members_of(name))
        });
        let top = members.chain(claims).map(|(ordinal, _)| ordinal).chain(pods.keys().copied()).max()?;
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
        self.add_marks(&mut rack);
        Some(rack)
    }

    fn without_stateful_set(&self, mut rack: Rack) -> Rack {
        let status = &self.stored["status"]["racks"][&rack.name];
        rack.replicas = status["members"].count().unwrap_or(rack.replicas).min(MOST_MEMBERS);
        let has_pods = self.pods(&rack).next().is_some();
        rack.nodes = if has_pods {
            self.nodes_from_pods(&rack, None)
        } else {
            nodes_from_counts(&rack, &status["readyMembers"], &status["updatedMembers"])
        };
        self.add_marks(&mut rack);
        rack
    }

    fn rack(&self, name: &str, set: &Value, is_at_rest: bool) -> Rack {
        let (spec, status) = (&set["spec"], &set["status"]);
        let required = self.state.required_of(name).cloned().unwrap_or_default();
        let mut rack = Rack::settled(name, spec["replicas"].count().unwrap_or(1).min(MOST_MEMBERS), &required);
        match self.revision(&spec["template"], &required) {
            Some(live) if !is_at_rest => rack.revision = live,
            Some(live) => {
                let edited = hand_edits::put_into(&required, &live.template, set);
                if edited != *required {
                    (rack.revision, rack.believed) =
                        (Revision::new(Arc::new(edited), Evidence::Predicted), Some(required));
                }
            }
            None => {}
        }
        rack.partition = partition(set);
        rack.holder = set.annotation(labels::HOLD).map(str::to_owned);
        rack.nudged = spec["template"].annotation(labels::NUDGE).is_some();
        rack.version = set.label(labels::VERSION).unwrap_or(&rack.version).to_owned();
        rack.status_is_stale = status["observedGeneration"].as_i64() < set["metadata"]["generation"].as_i64();
        rack.warming_up =
            status["availableReplicas"].count().unwrap_or(0) < rack.replicas && !status["observedGeneration"].is_null();
        let prefix = self.state.cluster.stateful_set_name("");
        let has_pods = self.objects.is_complete(Kind::Pod, self.namespace())
            || self.objects.prefixed(Kind::Pod, self.namespace(), &prefix).next().is_some();
        rack.current = match status["currentRevision"].as_str() {
            Some(name) if status["updateRevision"] != name => self.older_revision(name, &rack),
            _ => rack.revision.clone(),
        };
        let services = self.by_ordinal(Kind::Service, "", &rack).filter(|(_, service)| mark(service).is_none());
        rack.services = services.map(|(ordinal, _)| ordinal.saturating_add(1)).max().unwrap_or(0);
        rack.nodes = if has_pods {
            self.nodes_from_pods(&rack, status["updateRevision"].as_str())
        } else {
            // Go leaves a count of zero out.
            let count = |key| {
                if status["observedGeneration"].is_null() {
                    Value::Null
                } else {
                    status[key].count().unwrap_or(0).into()
                }
            };
            nodes_from_counts(&rack, &count("readyReplicas"), &count("updatedReplicas"))
        };
        self.add_marks(&mut rack);
        rack.leftovers = self.leftovers(&rack);
        rack
    }

    fn revision(&self, raw: &Value, predicted: &Template) -> Option<Arc<Revision>> {
        let template = observed::read(raw, predicted, self.config, &self.state.operator)?;
        Some(Revision::new(Arc::new(template), Evidence::Observed { essence: observed::essence(raw) }))
    }

    fn nodes_from_pods(&self, rack: &Rack, update_revision: Option<&str>) -> Nodes {
        let pods: BTreeMap<_, _> = self.pods(rack).collect();
        let has_joined = |(ordinal, service): (u32, &Value)| service.annotation(labels::HOST_ID).map(|_| ordinal);
        let services = self.by_ordinal(Kind::Service, "", rack);
        let joined = if self.by_ordinal(Kind::Service, "", rack).next().is_some() {
            services.filter_map(has_joined).collect()
        } else {
            vec![u32::MAX]
        };
        // Beyond the last pod, a member that never joined is one that is still to be added, not one that is down.
        let born = pods.keys().chain(&joined).max().map_or(0, |last| last.saturating_add(1)).min(rack.replicas);

        let (mut nodes, mut older) = (Nodes::default(), BTreeMap::new());
        for ordinal in 0..born {
            let mut node = Node { health: Health::Missing, ..Node::fresh(&rack.revision) };
            if let Some(pod) = pods.get(&ordinal) {
                let mut labels = pod["metadata"]["labels"].strings();
                if let Some(name) =
                    labels.remove(labels::REVISION).filter(|name| update_revision.is_some_and(|update| update != name))
                {
                    node.revision =
                        older.entry(name).or_insert_with_key(|name| self.older_revision(name, rack)).clone();
                }
                labels.retain(|key, _| key != POD_NAME && key != POD_INDEX);
                (node.labels, node.health) = (Arc::new(labels), health(pod));
            }
            nodes.push(node, 1);
        }
        nodes
    }

    fn older_revision(&self, name: &str, rack: &Rack) -> Arc<Revision> {
        let stored = self.objects.get(Kind::ControllerRevision, self.namespace(), name);
        let read =
            stored.and_then(|stored| self.revision(&stored["data"]["spec"]["template"], &rack.revision.template));
        read.unwrap_or_else(|| Revision::new(rack.revision.template.clone(), Evidence::Unread))
    }

    fn add_marks(&self, rack: &mut Rack) {
        let services = self.by_ordinal(Kind::Service, "", rack);
        let mut marks: BTreeMap<_, _> =
            services.filter_map(|(ordinal, service)| Some((ordinal, mark(service)?))).collect();
        for (ordinal, claim) in self.by_ordinal(Kind::PersistentVolumeClaim, "data-", rack) {
            // A replace and a decommission delete the claim on purpose.
            let is_unexplained = matches!(marks.get(&ordinal), None | Some(Mark::Maintenance));
            // The node above the members is leaving, even if its Service was read too late to show that.
            let is_member = ordinal < self.state.cluster.members_of(&rack.name);
            if is_unexplained && is_member && !claim["metadata"]["deletionTimestamp"].is_null() {
                marks.insert(ordinal, Mark::ClaimDeleted);
            }
        }
        for (ordinal, mark) in marks {
            rack.nodes.update(ordinal, |node| node.mark = Some(mark));
        }
    }

    fn leftovers(&self, rack: &Rack) -> Vec<Leftover> {
        let kinds =
            [(Kind::Pod, "", "pod"), (Kind::Service, "", "service"), (Kind::PersistentVolumeClaim, "data-", "pvc")];
        let of_kind = |(kind, prefix, short): (Kind, &str, &'static str)| {
            // The Service of a node that is yet to be added is made ahead of it.
            let is_left_over = move |object: &Value| kind != Kind::Service || mark(object) == Some(Mark::Left);
            let beyond = self
                .by_ordinal(kind, prefix, rack)
                .filter(move |(ordinal, object)| *ordinal >= rack.replicas && is_left_over(object));
            beyond.map(move |(_, object)| Leftover {
                name: format!("{short}/{}", object.name()),
                abandoned: kind == Kind::PersistentVolumeClaim && object["metadata"]["deletionTimestamp"].is_null(),
            })
        };
        kinds.into_iter().flat_map(of_kind).collect()
    }

    fn pods(&self, rack: &Rack) -> impl Iterator<Item = (u32, &Value)> {
        self.by_ordinal(Kind::Pod, "", rack)
    }

    /// The objects named `<prefix><StatefulSet>-<ordinal>`.
    fn by_ordinal<'a>(
        &'a self,
        kind: Kind,
        prefix: &str,
        rack: &Rack,
    ) -> impl Iterator<Item = (u32, &'a Value)> + use<'a> {
        let prefix = format!("{prefix}{}-", self.state.cluster.stateful_set_name(&rack.name));
        let objects = self.objects.prefixed(kind, self.namespace(), &prefix);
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
        self.nodes.update_all(|node| node.mark = node.mark.filter(|mark| *mark != Mark::Maintenance));
    }
}

fn partition(set: &Value) -> u32 {
    set["spec"]["updateStrategy"]["rollingUpdate"]["partition"].count().unwrap_or(0)
}

pub fn is_at_rest(set: &Value) -> bool {
    let all = |key| set["status"][key].count().unwrap_or(0) == set["spec"]["replicas"].count().unwrap_or(1);
    let is_ours = set.annotation(labels::HOLD).or(set["spec"]["template"].annotation(labels::NUDGE)).is_some();
    partition(set) == 0 && !is_ours && all("readyReplicas") && all("updatedReplicas")
}

/// Counts do not say which nodes are meant. A rollout goes from the top, so the one that is down is put where it has got to.
fn nodes_from_counts(rack: &Rack, ready: &Value, updated: &Value) -> Nodes {
    let short_of = |count: &Value| count.count().map_or(0, |count| rack.replicas.saturating_sub(count));
    let (down, stale) = (short_of(ready), short_of(updated));
    let mut nodes = Nodes::default();
    nodes.push(Node::fresh(&Revision::new(rack.revision.template.clone(), Evidence::Unread)), stale);
    nodes.push(Node::fresh(&rack.revision), rack.replicas - stale);
    let first_down = if stale > 0 { stale.min(rack.replicas - down) } else { rack.replicas - down };
    (first_down..first_down + down).for_each(|ordinal| nodes.update(ordinal, |node| node.health = Health::Unready));
    nodes
}

fn mark(service: &Value) -> Option<Mark> {
    match service.label(labels::DECOMMISSIONED) {
        Some("false") => Some(Mark::Leaving),
        Some(value) if !value.is_empty() => Some(Mark::Left),
        _ if service.label(labels::REPLACE).or(service.label(labels::REPLACING_HOST_ID)).is_some() => {
            Some(Mark::Replacing)
        }
        _ => service.label(labels::MAINTENANCE).map(|_| Mark::Maintenance),
    }
}

pub fn is_ready(pod: &Value) -> bool {
    health(pod) == Health::Ready
}

fn health(pod: &Value) -> Health {
    const HOPELESS: [&str; 7] = [
        "OOMKilled",
        "CrashLoopBackOff",
        "ImagePullBackOff",
        "ErrImagePull",
        "InvalidImageName",
        "CreateContainerConfigError",
        "Unschedulable",
    ];
    if !pod["metadata"]["deletionTimestamp"].is_null() {
        return Health::Terminating;
    }
    if pod.condition("Ready")["status"] == "True" {
        return Health::Ready;
    }
    // Whatever ails the other containers, a ScyllaDB that runs may be serving.
    if !pod["status"]["containerStatuses"].named("scylla")["state"]["running"].is_null() {
        return Health::Unready;
    }
    let containers =
        ["initContainerStatuses", "containerStatuses"].into_iter().flat_map(|key| pod["status"][key].items());
    let states = containers.filter(|container| container["ready"] != true).flat_map(|container| {
        let is_running = !container["state"]["running"].is_null();
        let last = if is_running { &Value::Null } else { &container["lastState"]["terminated"] };
        [last, &container["state"]["terminated"], &container["state"]["waiting"]]
    });
    let mut reasons = states.chain([pod.condition("PodScheduled")]).map(|state| state["reason"].text());
    reasons.find(|reason| HOPELESS.contains(reason)).map_or(Health::Unready, |reason| Health::Broken(reason.to_owned()))
}
