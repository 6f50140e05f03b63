//! The next step of a change of the spec, by the safe route.
//!
//! The operator has no pause switch. But it keeps a StatefulSet's partition, and it goes on only while every rack has
//! exactly `replicas - partition` updated pods. So with the partition alone we can keep any pod from restarting, let one
//! pod restart, and stop the operator or let it through. `docs/glossary.md` has the words for these positions.
//!
//! Why the route is safe:
//!
//! - Only [`Action::Restart`], [`Action::Upgrade`] and a write of one member more or less add a node or stop one that is
//!   Ready. Each is returned only after the [`Gate`] has passed it on this very reading.
//! - [`Action::Repair`] replaces a pod with no gate, but only one that is not Ready, which the gate counts as down already.
//!   One that may still be serving goes only if the user has named it, or if it is the canary of an abort.
//! - [`Action::Work`] evicts or replaces a node through the same gate; [`node_work`] says why that is safe.
//! - [`Action::Adopt`] changes a running pod's labels and annotations, which restarts nothing.
//! - Every other write is made while it can reach no pod.
//! - A decision follows from the reading and from the run's [`Progress`]. A run that has none asks for every template
//!   again and verifies it, so a run may die at any point.

mod cures;
mod nodes;
mod preconditions;
mod templates;

use std::sync::Arc;

use super::adoption::{self, AdoptionVerdict};
use super::decision::{Action, Decided, Decision, Waiting};
use super::gate::{Blocker, Gate};
use super::goal::{Goal, SpecChange};
use super::progress::Progress;
use super::{grow, node_work, requests, rest};
use crate::model::nodes::Node;
use crate::model::state::{NodeRef, Outage, Rack, State};
use crate::operator::cluster::ScyllaCluster;
pub use cures::{Cures, is_curable};

/// None if the phase has nothing to do, which means that what it stands for holds.
type Phase = fn(&Turn) -> Option<Decision>;

/// The first phase that has something to say decides. Each may count on what the comments above it promise.
const PHASES: [(&str, Phase); 21] = [
    // From here on the ScyllaCluster exists, with no fewer members than it has nodes.
    ("create", preconditions::create),
    // Every rack that has nodes has a StatefulSet, and so can be held.
    ("await StatefulSets", preconditions::await_stateful_sets),
    // Every step that has been asked for and has not begun is ours, and still safe. This comes before any wait, since
    // such a step lands whenever its controller next runs.
    ("watch requests", preconditions::watch_requests),
    // No pod is being replaced or added, and the StatefulSets' statuses are current, so their revisions can be believed.
    ("wait for the pod in flight", preconditions::wait_for_pod_in_flight),
    // No label would turn a later write into the loss of a volume, or wedge a rack.
    ("refuse decommission labels", preconditions::refuse_decommission_labels),
    // A replace that is aborted has no labels left, and one that has deleted its claim has no dead pod in its way.
    ("tend replaces", nodes::tend_replaces),
    // Every claim, and every object that makes claims, has the desired capacity. No update could write that.
    ("grow volumes", |turn| grow::next(turn.change.growth?, turn.desired, &turn.gate, || turn.hold_all())),
    // The racks' ConfigMaps have their new contents, so a pod that starts for any reason needs no second restart.
    ("write ConfigMaps", |turn| node_work::write_config(&turn.change.work, &turn.gate)),
    // The spec has all that is desired but the member counts and an upgrade. Those act at once, whatever is held.
    ("write settings", templates::write_settings),
    // Nothing of an abandoned change is left for pods to inherit. It must be gone before templates are made.
    ("scrub", templates::scrub),
    // No pod is down that only lacks its settings. It would keep the operator from delivering.
    ("restart what is down", |turn| node_work::evict_pod_that_is_down(&turn.change.work, &turn.gate)),
    // Every StatefulSet has its final template, and it is the one that we predicted. So no pod is restarted twice.
    ("deliver", templates::deliver),
    // Every pod that is still outdated really needs a restart.
    ("adopt", templates::adopt),
    // Every StatefulSet has the replicas that the spec asks for, so the last add or decommission is over.
    ("follow scaling", nodes::follow_scaling),
    // All new nodes have joined, unless an upgrade goes first. They carry quorum through the restarts, and need none.
    ("add", nodes::add),
    // Every pod that stays is on its rack's template.
    ("restart", nodes::restart),
    // No hold is in the operator's way. It runs an upgrade and a decommission only with every rack rolled out.
    ("release", nodes::release),
    // Every node runs the desired version. ScyllaDB allows no change of topology while versions are mixed.
    ("upgrade", nodes::upgrade),
    // Every node has started since its settings were written.
    ("restart for settings", |turn| node_work::next_task(&turn.change.work, &turn.gate)),
    // The nodes that are to go have left. That comes last as it cannot be undone, and lowers the margin of any later step.
    ("decommission", nodes::decommission),
    // The emptied racks are gone, every node is back, and the stored object is the desired one.
    ("finish", nodes::finish),
];

pub fn next(goal: &Goal, change: &SpecChange, gate: Gate, progress: &Progress) -> Decided {
    let unmarked = node_work::replace::without_our_marks(&change.work, gate.state);
    let gate = Gate { state: unmarked.as_ref().unwrap_or(gate.state), ..gate };
    let turn = Turn { state: gate.state, desired: &goal.cluster, change, progress, gate };
    for (phase, decide) in PHASES {
        if let Some(decision) = decide(&turn) {
            return Decided { phase, decision };
        }
    }
    Decided { phase: "done", decision: Decision::Done }
}

/// One reading, with all that a phase decides on.
struct Turn<'a> {
    state: &'a State,
    desired: &'a Arc<ScyllaCluster>,
    change: &'a SpecChange,
    progress: &'a Progress,
    gate: Gate<'a>,
}

impl Turn<'_> {
    fn racks(&self) -> impl Iterator<Item = (usize, &Rack)> {
        self.state.racks.iter().enumerate()
    }

    /// The next write towards holding every rack in full, as a write that changes a template needs.
    fn hold_all(&self) -> Option<Decision> {
        self.hold(|_| true)
    }

    fn hold(&self, is_meant: impl Fn(&Rack) -> bool) -> Option<Decision> {
        let partition = |rack: &Rack| if is_meant(rack) { rack.replicas } else { 0 };
        if let Some(advance) = rest::keep_updated_pods(self.state, self.desired, partition) {
            return Some(advance.into());
        }
        let (index, _) = self.racks().find(|(_, rack)| is_meant(rack) && rack.is_loose())?;
        Some(Action::Hold(index).into())
    }

    /// The next write towards where the racks wait between steps. `stepping` is a rack that is about to restart a pod.
    fn rest(&self, stepping: Option<usize>) -> Option<Decision> {
        rest::next(self.state, self.desired, self.progress, stepping).map(Decision::from)
    }

    /// The next write towards pinning every rack whose template is final, so that the operator acts.
    fn let_operator_through(&self) -> Option<Decision> {
        let delivered = || self.racks().filter(|(_, rack)| !rack.nudged);
        // No partition makes a ragged rack count as rolled out, so its pods are brought up to date first.
        if let Some((index, rack)) = delivered().find(|(_, rack)| rack.is_ragged()) {
            if !rack.is_held() {
                return Some(Action::Hold(index).into());
            }
            return self.adopt_in(index, rack).or_else(|| self.restart_in(index, rack));
        }
        // The operator does not wait for a rack that it is scaling.
        let is_scaling = |rack: &Rack| rack.replicas != self.state.cluster.members_of(&rack.name);
        let (index, rack) = delivered().find(|(_, rack)| rack.partition != rack.frontier() && !is_scaling(rack))?;
        Some(Action::Pin { rack: index, partition: rack.frontier() }.into())
    }

    /// Whether the operator is blocked by a rack that it is not about to scale.
    fn operator_is_blocked(&self) -> bool {
        let blocks = |rack: &Rack| rack.replicas == self.state.cluster.members_of(&rack.name) && !rack.is_rolled_out();
        self.state.racks.iter().any(blocks)
    }

    /// The operator writes no template while a pod is not Ready.
    fn pod_in_the_way(&self) -> Option<Decision> {
        let (node_ref, node) = self.state.nodes(|node| !node.is_ready() && !node.is_departing()).next()?;
        let trouble = node.trouble().unwrap_or_default();
        Some(Blocker::Down { pod: self.state.pod_name(node_ref), trouble, quorum: None }.into())
    }

    /// Asks the operator for a rack's next template, once the rack is held and the operator has seen the spec.
    fn nudge(&self, index: usize) -> Decision {
        if let Some(hold) = self.hold(|rack| rack.name == self.state.racks[index].name) {
            return hold;
        }
        if let Some(wait) = self.pod_in_the_way() {
            return wait;
        }
        if self.state.report.behind { Waiting::Operator.into() } else { Action::Nudge(index).into() }
    }

    /// Waits for a step to begin, or else as `otherwise` says.
    fn await_request(&self, otherwise: Waiting) -> Decision {
        match requests::open(self.state, self.progress).first() {
            Some(request) => Waiting::Requested(request.step(self.state)).into(),
            None => otherwise.into(),
        }
    }

    fn adopt_in(&self, index: usize, rack: &Rack) -> Option<Decision> {
        let is_adoptable = |node: &Node| node.has_pod() && self.verdict(rack, node) == Some(AdoptionVerdict::Adopt);
        let (ordinal, _) = rack.nodes.such_that(is_adoptable).next_back()?;
        Some(Action::Adopt(NodeRef { rack: index, ordinal }).into())
    }

    /// A StatefulSet replaces its pods from the top, so the next is the highest that is outdated.
    fn restart_in(&self, index: usize, rack: &Rack) -> Option<Decision> {
        let node_ref = NodeRef { rack: index, ordinal: rack.frontier().checked_sub(1)? };
        if let Some(decision) = node_work::replace::before_restart(&self.change.work, &self.gate, node_ref) {
            return Some(decision);
        }
        Some(match self.gate.check(Outage::Restart, &[node_ref]) {
            Ok(()) => Action::Restart(node_ref).into(),
            Err(blocker) => blocker.into(),
        })
    }

    /// None for a node that is up to date.
    fn verdict(&self, rack: &Rack, node: &Node) -> Option<AdoptionVerdict> {
        (!node.is_on(&rack.revision))
            .then(|| adoption::verdict(&node.revision, &rack.revision, &self.change.adopt_keys))
    }

    /// The operator then delivers the templates itself, with its hooks, and we must not.
    fn upgrade_is_written(&self) -> bool {
        self.state.is_upgrade_to(&self.state.cluster.spec.version)
    }
}
