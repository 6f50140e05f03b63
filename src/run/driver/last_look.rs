//! Before a node is stopped: is it still the node that was agreed to, and will its pod come back?
//!
//! Hosts and volumes are lists of the whole Kubernetes cluster, so they are read here and not on every turn.

use std::collections::BTreeSet;
use std::time::Duration;

use tokio::time::Instant;

use super::Driver;
use crate::checks::tied_to_host::first_stranded;
use crate::checks::unschedulable_pod::{self, UNSCHEDULABLE_POD};
use crate::checks::{healthy_node, plan_overtaken};
use crate::client::api::Address;
use crate::engine::decision::{Action, WriteStage};
use crate::engine::node_work::WorkAction;
use crate::engine::node_work::replace::ReplaceWrite;
use crate::k8s::inventory::Failure;
use crate::k8s::kind::Kind;
use crate::load::survey;
use crate::model::finding::Finding;
use crate::model::node_work::{Chore, Eviction, FoundAs, NodeTask};
use crate::model::nodes::Health;
use crate::model::overrides::Override;
use crate::model::state::State;
use crate::operator::spec::RackSpec;
use crate::run::reading::Reading;
use crate::run::{RunError, permissions};

/// How long a look at the hosts is good for.
const FRESH: Duration = Duration::from_secs(30);

pub(super) enum LastLook {
    Passed,
    /// It took time, so the step must be decided again.
    JustTaken,
    Failed(Box<Finding>),
}

impl Driver<'_> {
    pub(super) async fn last_look(&mut self, reading: &Reading, action: &Action) -> Result<LastLook, RunError> {
        let (state, task) = (&reading.state, self.task_at_stake(reading, action));
        if let Some(finding) = self.unjudged_settings(state, action, task.as_ref()).await? {
            return Ok(LastLook::Failed(Box::new(finding)));
        }
        let Some(task) = task else { return Ok(LastLook::Passed) };
        let is_up = state
            .node_named(&task.pod)
            .and_then(|node_ref| state.node(node_ref))
            .is_some_and(|node| node.health == Health::Ready);
        if matches!(task.chore, Chore::Replace(_)) && task.found == FoundAs::Down && is_up {
            return Ok(LastLook::Failed(Box::new(healthy_node::of_node_that_is_back(&task.pod))));
        }
        let settings = &self.job.input.settings;
        let is_fresh = self.looked_at.as_ref().is_some_and(|(pod, at)| *pod == task.pod && at.elapsed() < FRESH);
        if is_fresh || settings.allowed.contains(UNSCHEDULABLE_POD.id) {
            return Ok(LastLook::Passed);
        }
        let mut objects = reading.objects.clone();
        for address in unschedulable_pod::READS.iter().map(|&kind| Address::all(kind, "")) {
            let is_required =
                permissions::HOSTS_AND_VOLUMES.contains(&address.kind) && !settings.allows(Override::EvidenceMissing);
            match self.api.read(&address).await {
                Ok(listed) => survey::insert(&mut objects, &address, listed),
                Err(error) if !is_required && survey::failure(&error) == Failure::Forbidden => {}
                Err(error) => return Err(error.into()),
            }
        }
        let stranded = first_stranded(state, &self.goal.cluster, &objects, self.goal.work(), &[&task]);
        if let Some(finding) = stranded.filter(|finding| !settings.allowed.contains(finding.kind.id)) {
            return Ok(LastLook::Failed(Box::new(finding)));
        }
        self.looked_at = Some((task.pod, Instant::now()));
        Ok(LastLook::JustTaken)
    }

    /// A node would start with a scylla.yaml that no plan has seen.
    async fn unjudged_settings(
        &self,
        state: &State,
        action: &Action,
        task: Option<&NodeTask>,
    ) -> Result<Option<Finding>, RunError> {
        let starting = match action {
            Action::Restart(node_ref) if !state.is_doomed(*node_ref) => vec![node_ref.rack],
            Action::Repair(node_ref, _) | Action::Write(WriteStage::Add(node_ref), _) => vec![node_ref.rack],
            Action::Upgrade(_) => Vec::from_iter(0..state.racks.len()),
            _ => Vec::from_iter(task.and_then(|task| Some(state.node_named(&task.pod)?.rack))),
        };
        let judged = &self.job.judged_settings;
        let racks = starting.into_iter().filter_map(|rack| self.goal.cluster.rack(&state.racks[rack].name));
        let names: BTreeSet<_> = racks.map(RackSpec::config_map).filter(|name| judged.watches(name)).collect();
        for name in names {
            let now = self.api.get(&Address::one(Kind::ConfigMap, &self.id.namespace, name)).await?;
            if !judged.has_seen(name, now.as_ref()) {
                return Ok(Some(plan_overtaken::of_settings(name)));
            }
        }
        Ok(None)
    }

    /// The task whose node this action would stop, or doom, while it can still be left alone.
    fn task_at_stake(&self, reading: &Reading, action: &Action) -> Option<NodeTask> {
        let (state, work) = (&reading.state, self.goal.work());
        match action {
            Action::Work(
                WorkAction::Evict(node_ref, Eviction::Restart | Eviction::Move)
                | WorkAction::Replace(node_ref, ReplaceWrite::Mark { .. } | ReplaceWrite::DeleteClaim),
            ) => work.task_of(&state.pod_name(*node_ref)).cloned(),
            // Beside replaces, a pod that keeps its volume may be one that could not follow its placement.
            Action::Restart(node_ref) if work.replaces_nodes() && !state.is_doomed(*node_ref) => {
                let chore = Chore::Evict { pod_uid: None, purpose: Eviction::Restart };
                Some(NodeTask { pod: state.pod_name(*node_ref), chore, found: FoundAs::Up })
            }
            _ => None,
        }
    }
}
