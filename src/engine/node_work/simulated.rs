//! What our work on single nodes does to the simulated cluster. An evicted pod is back at once.

use super::replace::ReplaceWrite;
use super::{WorkAction, config};
use crate::model::node_work::Eviction;
use crate::model::nodes::{Health, NodeCondition};
use crate::model::particulars::NodeParticulars;
use crate::model::state::{NodeRef, State};

/// Stands for a uid or a host ID that no real object has.
const NEW: &str = "(new)";

impl State {
    pub fn apply_work(&mut self, action: &WorkAction) {
        match action {
            WorkAction::Cordon(host) => drop(self.particulars.cordoned.insert(host.clone())),
            WorkAction::Uncordon(host) => drop(self.particulars.cordoned.remove(host)),
            WorkAction::WriteConfig(edit) => {
                let contents = self.particulars.config_maps.entry(edit.name.clone()).or_default();
                *contents = config::patched(contents, &edit.change);
            }
            WorkAction::Evict(node_ref, purpose) => {
                self.recreate(*node_ref);
                if *purpose == Eviction::AwaitHost {
                    let pending = Health::Broken("Unschedulable".into());
                    self.racks[node_ref.rack].nodes.update(node_ref.ordinal, |node| node.health = pending.clone());
                }
            }
            WorkAction::Replace(node_ref, ReplaceWrite::Mark { host_id }) => self.mark(*node_ref, Some(host_id)),
            WorkAction::Replace(node_ref, ReplaceWrite::DeleteClaim) => {
                self.particulars_of(*node_ref).claim_is_terminating = true
            }
            WorkAction::Replace(node_ref, ReplaceWrite::Evict | ReplaceWrite::ForceDelete) => {
                self.finish_replace(*node_ref)
            }
            WorkAction::Unmark(node_ref) => self.mark(*node_ref, None),
        }
    }

    pub fn finish_replace(&mut self, node_ref: NodeRef) {
        self.mark(node_ref, None);
        let new = Some(NEW.to_owned());
        *self.particulars_of(node_ref) =
            NodeParticulars { host_id: new.clone(), claim_uid: new, ..NodeParticulars::default() };
        self.recreate(node_ref);
    }

    /// Whether the node's next pod replaces it.
    pub fn is_doomed(&self, node_ref: NodeRef) -> bool {
        let is_doomed = |node: &NodeParticulars| node.replaces.is_some() && node.claim_is_terminating;
        !self.particulars.nodes.is_empty()
            && self.particulars.nodes.get(&self.pod_name(node_ref)).is_some_and(is_doomed)
    }

    /// The node has another pod, on a host that we do not know.
    pub fn note_new_pod(&mut self, node_ref: NodeRef) {
        if self.is_doomed(node_ref) {
            self.finish_replace(node_ref);
        } else if !self.particulars.nodes.is_empty() {
            let node = self.particulars_of(node_ref);
            (node.pod_uid, node.host) = (Some(NEW.to_owned()), None);
        }
    }

    /// The pod comes back on the revision that the partition gives it.
    fn recreate(&mut self, node_ref: NodeRef) {
        self.note_new_pod(node_ref);
        let rack = &mut self.racks[node_ref.rack];
        let revision = rack.revision_at(node_ref.ordinal).clone();
        rack.nodes.update(node_ref.ordinal, |node| {
            node.health = Health::Ready;
            if node.revision.template != revision.template {
                (node.revision, node.labels) = (revision.clone(), revision.labels.clone());
            }
        });
        rack.warming_up = false;
        // What the controller reported was for the pod that is gone.
        self.budgets.iter_mut().for_each(|budget| budget.reported = None);
    }

    fn mark(&mut self, node_ref: NodeRef, host_id: Option<&String>) {
        self.particulars_of(node_ref).replaces = host_id.cloned();
        let condition = host_id.map(|_| NodeCondition::Replacing);
        self.racks[node_ref.rack].nodes.update(node_ref.ordinal, |node| node.condition = condition);
    }

    fn particulars_of(&mut self, node_ref: NodeRef) -> &mut NodeParticulars {
        let pod = self.pod_name(node_ref);
        self.particulars.nodes.entry(pod).or_default()
    }
}
