//! From what the user asks of single nodes to the tasks that a run goes by.

mod config_edits;
pub mod drain;
pub mod with_change;

use crate::input::plan_input::PlanInput;
use crate::k8s::inventory::Inventory;
use crate::k8s::meta::Id;
use crate::model::node_work::{Chore, Eviction, FoundAs, NodeTask, NodeWork, OldNode, Runbook};
use crate::model::nodes::{Health, NodeCondition};
use crate::model::particulars::NodeParticulars;
use crate::model::state::{NodeRef, State};
use crate::observe::identity::NodeIdentity;
use crate::observe::particulars;
use crate::util::words;

#[derive(Debug, thiserror::Error)]
pub enum WorkError {
    #[error("{id} has no pod {pod}; it has {known}")]
    NoSuchPod { id: Id, pod: String, known: String },
    #[error("{id} has no rack {rack}; it has {known}")]
    NoSuchRack { id: Id, rack: String, known: String },
    #[error("{pod} is not in rack {racks}")]
    NotInRack { pod: String, racks: String },
    #[error(
        "{0} has no host ID, so ScyllaDB has no such node to replace; `kubectl describe pod` shows why it has not joined"
    )]
    NeverJoined(String),
}

/// The named pods, or else those of the named racks, or else all.
pub fn restart(
    input: &PlanInput,
    objects: &Inventory,
    pods: &[String],
    racks: &[String],
) -> Result<NodeWork, WorkError> {
    let nodes = NodesAtHand { state: &input.before, objects };
    if let Some(rack) = racks.iter().find(|rack| nodes.state.rack(rack).is_none()) {
        let known = words::list(nodes.state.racks.iter().map(|rack| &rack.name));
        return Err(WorkError::NoSuchRack { id: input.id().clone(), rack: rack.clone(), known });
    }
    let is_in_racks = |node_ref: &NodeRef| racks.is_empty() || racks.contains(&nodes.state.racks[node_ref.rack].name);
    let mut tasks = Vec::new();
    for pod in pods {
        let node_ref = nodes.named(pod)?;
        if !is_in_racks(&node_ref) {
            return Err(WorkError::NotInRack { pod: pod.clone(), racks: words::list(racks) });
        }
        let task = nodes.eviction(node_ref, Eviction::Restart);
        if !tasks.contains(&task) {
            tasks.push(task);
        }
    }
    // Nothing else can go while a pod is down.
    tasks.sort_by_key(|task| task.found == FoundAs::Up);
    if pods.is_empty() {
        // A pod that is not Ready may be streaming its data, so it goes only by name.
        let once_it_is_up = |node_ref| NodeTask { found: FoundAs::Up, ..nodes.eviction(node_ref, Eviction::Restart) };
        tasks = nodes.in_order().filter(is_in_racks).map(once_it_is_up).collect();
    }
    Ok(NodeWork { runbook: Runbook::Restart, tasks, ..NodeWork::default() })
}

pub fn replace(input: &PlanInput, objects: &Inventory, pod: &str) -> Result<NodeWork, WorkError> {
    let nodes = NodesAtHand { state: &input.before, objects };
    let task = nodes.replacement(nodes.named(pod)?).ok_or_else(|| WorkError::NeverJoined(pod.to_owned()))?;
    Ok(NodeWork { runbook: Runbook::Replace, tasks: vec![task], ..NodeWork::default() })
}

/// The same work for a later run. A node that has come back since is judged as one that is up.
pub fn resumed(mut work: NodeWork, state: &State) -> NodeWork {
    for task in work.tasks.iter_mut().filter(|task| task.found == FoundAs::Down) {
        let node = state.node_named(&task.pod).and_then(|node_ref| state.node(node_ref));
        if node.is_some_and(|node| node.health == Health::Ready) {
            task.found = FoundAs::Up;
        }
    }
    work
}

/// What the abort of a restart, a replace or a drain does. It stops no node.
pub fn given_up(work: NodeWork) -> NodeWork {
    let spared = |task: NodeTask| match task.chore {
        Chore::Replace(old) | Chore::Spare(old) => Some(NodeTask { chore: Chore::Spare(old), ..task }),
        Chore::Evict { .. } => None,
    };
    NodeWork { tasks: work.tasks.into_iter().filter_map(spared).collect(), is_an_abort: true, ..work }
}

#[derive(Clone, Copy)]
struct NodesAtHand<'a> {
    state: &'a State,
    objects: &'a Inventory,
}

impl NodesAtHand<'_> {
    /// As the operator rolls them: rack by rack, each from the top.
    fn in_order(self) -> impl Iterator<Item = NodeRef> {
        let racks = self.state.racks.iter().enumerate();
        racks.flat_map(|(rack, of)| (0..of.nodes.count()).rev().map(move |ordinal| NodeRef { rack, ordinal }))
    }

    fn named(self, pod: &str) -> Result<NodeRef, WorkError> {
        self.state.node_named(pod.strip_prefix("pod/").unwrap_or(pod)).ok_or_else(|| WorkError::NoSuchPod {
            id: self.state.cluster.id.clone(),
            pod: pod.to_owned(),
            known: words::list(self.state.nodes(|_| true).map(|(node_ref, _)| self.state.pod_name(node_ref))),
        })
    }

    fn particulars(self, node_ref: NodeRef) -> NodeParticulars {
        particulars::of_node(&NodeIdentity::of(self.state, self.objects, node_ref), self.objects)
    }

    fn found(self, node_ref: NodeRef) -> FoundAs {
        match self.state.node(node_ref) {
            Some(node) if node.condition == Some(NodeCondition::Replacing) => FoundAs::Replacing,
            Some(node) if node.health != Health::Ready => FoundAs::Down,
            _ => FoundAs::Up,
        }
    }

    fn eviction(self, node_ref: NodeRef, purpose: Eviction) -> NodeTask {
        let chore = Chore::Evict { pod_uid: self.particulars(node_ref).pod_uid, purpose };
        NodeTask { pod: self.state.pod_name(node_ref), chore, found: self.found(node_ref) }
    }

    /// None for a node that has never joined.
    fn replacement(self, node_ref: NodeRef) -> Option<NodeTask> {
        let NodeParticulars { replaces, host_id, claim_uid, .. } = self.particulars(node_ref);
        // A replace that has failed may have published another ID. The node to replace is still the first.
        let chore = Chore::Replace(OldNode { host_id: replaces.or(host_id)?, claim_uid });
        Some(NodeTask { pod: self.state.pod_name(node_ref), chore, found: self.found(node_ref) })
    }
}
