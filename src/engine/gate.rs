//! Whether nodes may be stopped, or one added, right now.

use std::collections::BTreeSet;
use std::fmt;
use std::sync::Arc;

use crate::k8s::budget::{Allowance, Budget, Owner};
use crate::model::nodes::{Health, NodeCondition};
use crate::model::overrides::Override;
use crate::model::state::{NodeRef, Outage, State};
use crate::scylladb::database::{Database, QuorumRequirement, QuorumStatus};
use crate::scylladb::gossip::RingAnomaly;
use crate::scylladb::replicas::Margin;
use crate::scylladb::version::Version;
use crate::util::words;

/// Why the gate is shut.
#[derive(Clone, Debug, PartialEq)]
pub enum Blocker {
    /// `quorum` is what the step would leave, if that is too little.
    Down {
        pod: String,
        trouble: String,
        quorum: Option<QuorumStatus>,
    },
    ClaimDeleted {
        pod: String,
    },
    WarmingUp {
        rack: String,
    },
    DownElsewhere {
        datacenter: String,
        nodes: u32,
    },
    BusyElsewhere {
        datacenter: String,
        step: String,
    },
    /// `is_transient` if the same apply upgrades that datacenter too.
    MixedVersions {
        datacenter: String,
        theirs: Version,
        ours: Version,
        is_transient: bool,
    },
    Unsettled(RingAnomaly),
    Leftovers(Vec<String>),
    Cleanup(Vec<String>),
    Degraded(String),
    Budget {
        allowance: Allowance,
        is_transient: bool,
    },
    Quorum {
        pod: String,
        outage: Outage,
        quorum_status: QuorumStatus,
    },
    Raft {
        pod: String,
        margin: Margin,
    },
    Tablets {
        pod: String,
        requirement: Arc<QuorumRequirement>,
    },
    LastNode {
        pod: String,
    },
    LastReplica {
        pod: String,
        requirement: Arc<QuorumRequirement>,
    },
    NoRaftToReplace {
        pod: String,
        margin: Margin,
    },
    /// `spec.version` is one with which the operator does not replace a node by its host ID.
    NoReplaceWith {
        version: String,
    },
    /// With something of its own, which an eviction must not overlap.
    OperatorBusy(String),
    /// A hold would bring the pod back on another template than it has.
    OtherTemplate {
        pod: String,
    },
    /// The step is about `pod`, which is down, and no wait brings `missing` back before it.
    KeepsAnotherDown {
        pod: String,
        missing: String,
    },
    SeveralBudgets {
        pod: String,
        names: Vec<String>,
    },
}

impl Blocker {
    /// Whether no wait will end it.
    pub fn is_permanent(&self) -> bool {
        match self {
            Self::Budget { is_transient, .. } | Self::MixedVersions { is_transient, .. } => !is_transient,
            Self::Quorum { .. }
            | Self::LastNode { .. }
            | Self::Raft { .. }
            | Self::Tablets { .. }
            | Self::LastReplica { .. }
            | Self::NoRaftToReplace { .. }
            | Self::NoReplaceWith { .. }
            | Self::OtherTemplate { .. }
            | Self::KeepsAnotherDown { .. }
            | Self::SeveralBudgets { .. }
            | Self::ClaimDeleted { .. } => true,
            Self::Down { .. }
            | Self::WarmingUp { .. }
            | Self::DownElsewhere { .. }
            | Self::BusyElsewhere { .. }
            | Self::Unsettled(_)
            | Self::Leftovers(_)
            | Self::Cleanup(_)
            | Self::OperatorBusy(_)
            | Self::Degraded(_) => false,
        }
    }

    /// The findings that open this gate when they are allowed. `docs/apply.md` has the same table.
    pub fn overrides(&self) -> &'static [Override] {
        match self {
            Self::DownElsewhere { .. } | Self::BusyElsewhere { .. } | Self::Unsettled(_) => {
                &[Override::DatabaseUnsettled]
            }
            Self::Cleanup(_) | Self::Budget { .. } => &[Override::PdbBlocked],
            Self::Quorum { .. } => &[Override::QuorumLoss],
            Self::Raft { .. } => &[Override::RaftMajorityLoss, Override::QuorumLoss],
            Self::Down { .. }
            | Self::ClaimDeleted { .. }
            | Self::WarmingUp { .. }
            | Self::Leftovers(_)
            | Self::Degraded(_)
            | Self::MixedVersions { .. }
            | Self::Tablets { .. }
            | Self::LastReplica { .. }
            | Self::NoRaftToReplace { .. }
            | Self::NoReplaceWith { .. }
            | Self::OperatorBusy(_)
            | Self::OtherTemplate { .. }
            | Self::KeepsAnotherDown { .. }
            | Self::SeveralBudgets { .. }
            | Self::LastNode { .. } => &[],
        }
    }
}

#[derive(Clone, Copy)]
pub struct Gate<'a> {
    pub state: &'a State,
    pub database: &'a Database,
    pub allowed: &'a BTreeSet<Override>,
}

impl Gate<'_> {
    /// No node of the database is down, or coming or going, but for the one whose step may just be beginning.
    pub fn others_are_up(&self, stepping: Option<NodeRef>) -> Result<(), Blocker> {
        let state = self.state;
        if let Some((node_ref, _)) = state.nodes(|node| node.condition == Some(NodeCondition::ClaimDeleted)).next() {
            return Err(Blocker::ClaimDeleted { pod: state.pod_name(node_ref) });
        }
        for (node_ref, node) in state.nodes(|node| node.trouble().is_some()) {
            let may_be_beginning = node.condition.is_none() && !matches!(node.health, Health::Broken(_));
            if Some(node_ref) != stepping || !may_be_beginning {
                let trouble = node.trouble().unwrap_or_default();
                return Err(Blocker::Down { pod: state.pod_name(node_ref), trouble, quorum: None });
            }
        }
        if let Some(peer) = self.database.peers.iter().find(|peer| peer.down() > 0) {
            self.unless_allowed(Blocker::DownElsewhere { datacenter: peer.name.clone(), nodes: peer.down() })?;
        }
        for peer in &self.database.activities {
            if let Some(step) = peer.under_way.clone() {
                self.unless_allowed(Blocker::BusyElsewhere { datacenter: peer.datacenter.clone(), step })?;
            }
        }
        state.anomalies.first().map_or(Ok(()), |anomaly| self.unless_allowed(Blocker::Unsettled(anomaly.clone())))
    }

    /// Every node of the database is up and staying, which is all that an add needs.
    pub fn all_up(&self) -> Result<(), Blocker> {
        let state = self.state;
        self.others_are_up(None)?;
        if let Some(rack) = state.racks.iter().find(|rack| rack.warming_up || rack.nodes.count() != rack.replicas) {
            return Err(Blocker::WarmingUp { rack: rack.name.clone() });
        }
        let leftovers = state.racks.iter().flat_map(|rack| &rack.leftovers).filter(|leftover| !leftover.abandoned);
        let leftovers: Vec<_> = leftovers.map(|leftover| leftover.name.clone()).collect();
        if !leftovers.is_empty() {
            return Err(Blocker::Leftovers(leftovers));
        }
        state.report.degraded.clone().map_or(Ok(()), |message| Err(Blocker::Degraded(message)))
    }

    /// No node may join or leave while the datacenters run different releases of ScyllaDB.
    pub fn versions_agree(&self) -> Result<(), Blocker> {
        let Some(ours) = self.state.running_version() else { return Ok(()) };
        let blockers = self.database.activities.iter().filter_map(|peer| {
            let theirs = peer.version_other_than(ours)?;
            let is_transient = peer.is_coming_to(ours);
            Some(Blocker::MixedVersions { datacenter: peer.datacenter.clone(), theirs, ours, is_transient })
        });
        blockers.max_by_key(Blocker::is_permanent).map_or(Ok(()), Err)
    }

    /// Whether these nodes, each named once, may be out at the same time.
    pub fn check(&self, outage: Outage, nodes: &[NodeRef]) -> Result<(), Blocker> {
        self.all_up().map_err(|blocker| match blocker {
            Blocker::Down { pod, trouble, .. } => {
                let during = self.database.availability(&self.state.node_counts_during(outage, nodes), None);
                Blocker::Down { pod, trouble, quorum: during.lost().cloned() }
            }
            other => other,
        })?;
        self.survives(outage, nodes)?;
        self.has_room(nodes)
    }

    /// Quorum and the Raft majority hold without these nodes.
    pub fn survives(&self, outage: Outage, nodes: &[NodeRef]) -> Result<(), Blocker> {
        let state = self.state;
        let pod = || words::list(nodes.iter().map(|&node_ref| state.pod_name(node_ref)));
        let node_counts = state.node_counts_during(outage, nodes);
        if outage == Outage::Decommission {
            if self.database.is_left_without_tokens(&node_counts) {
                return Err(Blocker::LastNode { pod: pod() });
            }
            // Nodes leave one after the other, and the tablets of each need somewhere to go.
            for (gone, node_ref) in nodes.iter().enumerate() {
                let before = state.node_counts_during(outage, &nodes[..gone]);
                if let Some(requirement) = self.database.stranded_tablets(&before, &state.racks[node_ref.rack].name) {
                    return Err(Blocker::Tablets { pod: state.pod_name(*node_ref), requirement: requirement.clone() });
                }
            }
        }
        let during = self.database.availability(&node_counts, state.running_version());
        if let Some(quorum_status) = during.lost() {
            self.unless_allowed(Blocker::Quorum { pod: pod(), outage, quorum_status: quorum_status.clone() })?;
        }
        during.lost_raft().map_or(Ok(()), |margin| self.unless_allowed(Blocker::Raft { pod: pod(), margin }))
    }

    /// No budget would refuse the eviction of these pods, and no cleanup would be cut short by it.
    pub fn has_room(&self, nodes: &[NodeRef]) -> Result<(), Blocker> {
        let state = self.state;
        if !state.cleanup_jobs.is_empty() {
            self.unless_allowed(Blocker::Cleanup(state.cleanup_jobs.clone()))?;
        }
        let evictions = |budget: &Budget| {
            nodes.iter().filter(|&&node_ref| state.selects(&budget.selector, node_ref)).count() as u32
        };
        let budgets: Vec<_> = state.budgets.iter().filter(|budget| evictions(budget) > 0).collect();
        for budget in &budgets {
            // When a pod changes, the controller updates only one of its budgets.
            let reported = if budgets.len() == 1 { budget.reported } else { None };
            let mut allowance = state.allowance(budget, None);
            let other_pod_is_in_the_way =
                budget.other_pods.iter().any(|pod| !pod.ready || matches!(pod.owner, Owner::Unscalable(_)));
            let is_transient = allowance.disruptions_allowed >= evictions(budget) || other_pod_is_in_the_way;
            allowance.disruptions_allowed = allowance.disruptions_allowed.min(reported.unwrap_or(u32::MAX));
            if allowance.disruptions_allowed < evictions(budget) {
                self.unless_allowed(Blocker::Budget { allowance, is_transient })?;
            }
        }
        Ok(())
    }

    fn unless_allowed(&self, blocker: Blocker) -> Result<(), Blocker> {
        if blocker.overrides().iter().any(|id| self.allowed.contains(id)) { Ok(()) } else { Err(blocker) }
    }
}

impl fmt::Display for Blocker {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let shortfall = |QuorumStatus { requirement, margin }: &QuorumStatus| {
            format!(
                "{} where {} needs {}",
                words::count(margin.live as usize, "live replica"),
                requirement.describe(),
                margin.needed
            )
        };
        match self {
            Self::Down { pod, trouble, quorum: None } => write!(f, "{pod} {trouble}"),
            Self::Down { pod, trouble, quorum: Some(quorum_status) } => {
                write!(f, "{pod} {trouble}; the next step would leave {}", shortfall(quorum_status))
            }
            Self::ClaimDeleted { pod } => {
                write!(f, "the volume claim of {pod} is Terminating, so its next restart wipes that node")
            }
            Self::WarmingUp { rack } => write!(f, "a pod of rack {rack} is not yet available"),
            Self::DownElsewhere { datacenter, nodes } => {
                write!(f, "datacenter {datacenter} has {} down", words::count(*nodes as usize, "node"))
            }
            Self::BusyElsewhere { datacenter, step } => write!(f, "datacenter {datacenter} is busy with {step}"),
            Self::MixedVersions { datacenter, theirs, ours, .. } => {
                write!(
                    f,
                    "no node may join or leave while this datacenter runs ScyllaDB {ours} and {datacenter} runs {theirs}"
                )
            }
            Self::Unsettled(anomaly) => anomaly.fmt(f),
            Self::Leftovers(names) => write!(f, "a decommission has yet to remove {}", words::list(names)),
            Self::Cleanup(jobs) => {
                write!(f, "cleanup is running in {}", words::list(jobs.iter().map(|job| format!("job/{job}"))))
            }
            Self::Degraded(message) => write!(f, "the operator reports Degraded: {message}"),
            Self::Budget { allowance: Allowance { name, sync_failed: true, .. }, .. } => {
                write!(f, "PodDisruptionBudget {name} allows 0 disruptions: it selects pods that it cannot count")
            }
            Self::Budget {
                allowance: Allowance { name, healthy, desired_healthy, disruptions_allowed, .. }, ..
            } => {
                write!(
                    f,
                    "PodDisruptionBudget {name} allows {} ({healthy} healthy, {desired_healthy} required)",
                    words::count(*disruptions_allowed as usize, "disruption")
                )
            }
            Self::Quorum { pod, outage, quorum_status } => {
                let verb = if *outage == Outage::Restart { "restarting" } else { "decommissioning" };
                write!(f, "{verb} {pod} would leave {}", shortfall(quorum_status))
            }
            Self::Raft { pod, margin } => {
                write!(
                    f,
                    "restarting {pod} could leave {} where a majority is {}",
                    words::count(margin.live as usize, "Raft voter"),
                    margin.needed
                )
            }
            Self::Tablets { pod, requirement } => {
                write!(
                    f,
                    "the tablets of {} have nowhere to go when {pod} leaves",
                    requirement.named_keyspaces().unwrap_or("a keyspace".into())
                )
            }
            Self::LastNode { pod } => write!(f, "{pod} is the last node, and ScyllaDB does not decommission that"),
            Self::LastReplica { pod, requirement } => {
                let keyspaces = requirement.named_keyspaces().unwrap_or("some data".into());
                write!(f, "{pod} has the last replica of {keyspaces}, so there is nothing to rebuild it from")
            }
            Self::NoRaftToReplace { pod, margin } => {
                let voters = words::count(margin.live as usize, "Raft voter");
                write!(f, "without {pod} there may be {voters}, and ScyllaDB needs {} to replace it", margin.needed)
            }
            Self::NoReplaceWith { version } => {
                write!(f, "the operator needs a full version of 5.2, 2023.1 or later for that, and this is {version:?}")
            }
            Self::OperatorBusy(work) => write!(f, "the operator is busy with {work}"),
            Self::OtherTemplate { pod } => {
                write!(f, "the rack of {pod} is held, and would bring it back on another pod template")
            }
            Self::KeepsAnotherDown { pod, missing } => {
                write!(
                    f,
                    "{missing} gets no pod until {pod} is Ready, and only `kubectl delete pod` can restart that now"
                )
            }
            Self::SeveralBudgets { pod, names } => {
                write!(f, "Kubernetes evicts no pod that has several budgets, and {pod} has {}", words::list(names))
            }
        }
    }
}
