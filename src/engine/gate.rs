//! Whether a node may be stopped, or added, right now.

use std::collections::BTreeSet;
use std::fmt;
use std::sync::Arc;

use super::nodes::{Health, Mark};
use super::state::{Outage, Seat, State};
use crate::availability::budget::{Allowance, Owner};
use crate::availability::database::{Database, Demand, Standing};
use crate::availability::replicas::Margin;
use crate::finding::FindingId;
use crate::scylladb::gossip::Unrest;
use crate::words;

/// Why the gate is shut.
#[derive(Clone, Debug, PartialEq)]
pub enum Shut {
    /// `quorum` is what the step would leave, if that is too little.
    Down {
        pod: String,
        trouble: String,
        quorum: Option<Standing>,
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
    Unsettled(Unrest),
    Leftovers(Vec<String>),
    Cleanup(Vec<String>),
    Degraded(String),
    Budget {
        allowance: Allowance,
        passing: bool,
    },
    Quorum {
        pod: String,
        outage: Outage,
        standing: Standing,
    },
    Raft {
        pod: String,
        margin: Margin,
    },
    Tablets {
        pod: String,
        demand: Arc<Demand>,
    },
    LastNode {
        pod: String,
    },
}

impl Shut {
    /// The finding for a gate that no wait will open.
    pub fn for_good(&self) -> Option<FindingId> {
        match self {
            Self::Budget { passing: false, .. } => Some(FindingId::PdbBlocked),
            Self::Quorum { .. } | Self::LastNode { .. } => Some(FindingId::QuorumLoss),
            Self::Raft { .. } => Some(FindingId::RaftMajorityLoss),
            Self::Tablets { .. } => Some(FindingId::RolloutStuck),
            Self::ClaimDeleted { .. } => Some(FindingId::ClaimTerminating),
            _ => None,
        }
    }

    /// The findings that open this gate when they are allowed. `docs/apply.md` has the same table.
    pub fn overrides(&self) -> &'static [FindingId] {
        match self {
            Self::DownElsewhere { .. } | Self::Unsettled(_) => &[FindingId::DatabaseUnsettled],
            Self::Cleanup(_) | Self::Budget { .. } => &[FindingId::PdbBlocked],
            Self::Quorum { .. } => &[FindingId::QuorumLoss],
            Self::Raft { .. } => &[FindingId::RaftMajorityLoss, FindingId::QuorumLoss],
            Self::Down { .. }
            | Self::ClaimDeleted { .. }
            | Self::WarmingUp { .. }
            | Self::Leftovers(_)
            | Self::Degraded(_)
            | Self::Tablets { .. }
            | Self::LastNode { .. } => &[],
        }
    }
}

pub struct Gate<'a> {
    pub state: &'a State,
    pub database: &'a Database,
    pub allowed: &'a BTreeSet<FindingId>,
}

impl Gate<'_> {
    /// No node of the database is down, or coming or going, but for the one whose step may just be beginning.
    pub fn others_are_up(&self, stepping: Option<Seat>) -> Result<(), Shut> {
        let state = self.state;
        if let Some((seat, _)) = state.nodes(|node| node.mark == Some(Mark::ClaimDeleted)).next() {
            return Err(Shut::ClaimDeleted { pod: state.pod_name(seat) });
        }
        for (seat, node) in state.nodes(|node| node.trouble().is_some()) {
            let may_be_beginning = node.mark.is_none() && !matches!(node.health, Health::Broken(_));
            if Some(seat) != stepping || !may_be_beginning {
                let trouble = node.trouble().unwrap_or_default();
                return Err(Shut::Down { pod: state.pod_name(seat), trouble, quorum: None });
            }
        }
        if let Some(peer) = self.database.peers.iter().find(|peer| peer.down() > 0) {
            self.unless_allowed(Shut::DownElsewhere { datacenter: peer.name.clone(), nodes: peer.down() })?;
        }
        state.unrest.first().map_or(Ok(()), |unrest| self.unless_allowed(Shut::Unsettled(unrest.clone())))
    }

    /// Every node of the database is up and staying, which is all that an add needs.
    pub fn all_up(&self) -> Result<(), Shut> {
        let state = self.state;
        self.others_are_up(None)?;
        if let Some(rack) = state.racks.iter().find(|rack| rack.warming_up || rack.nodes.count() != rack.replicas) {
            return Err(Shut::WarmingUp { rack: rack.name.clone() });
        }
        let leftovers = state.racks.iter().flat_map(|rack| &rack.leftovers).filter(|leftover| !leftover.abandoned);
        let leftovers: Vec<_> = leftovers.map(|leftover| leftover.name.clone()).collect();
        if !leftovers.is_empty() {
            return Err(Shut::Leftovers(leftovers));
        }
        state.report.degraded.clone().map_or(Ok(()), |message| Err(Shut::Degraded(message)))
    }

    pub fn check(&self, outage: Outage, seat: Seat) -> Result<(), Shut> {
        self.all_up().map_err(|shut| match shut {
            Shut::Down { pod, trouble, .. } => {
                let during = self.database.availability(&self.state.census(Some((outage, seat))), None);
                Shut::Down { pod, trouble, quorum: during.lost().cloned() }
            }
            other => other,
        })?;
        self.survives(outage, seat)?;
        self.has_room(seat)
    }

    /// Quorum and the Raft majority hold without this node.
    pub fn survives(&self, outage: Outage, seat: Seat) -> Result<(), Shut> {
        let (state, pod) = (self.state, || self.state.pod_name(seat));
        let census = state.census(Some((outage, seat)));
        if outage == Outage::Decommission {
            if census.nodes() == 0 && self.database.peers.is_empty() && self.database.unseen(&census).is_empty() {
                return Err(Shut::LastNode { pod: pod() });
            }
            if let Some(demand) = self.database.stranded_tablets(&state.census(None), &state.racks[seat.rack].name) {
                return Err(Shut::Tablets { pod: pod(), demand: demand.clone() });
            }
        }
        let during = self.database.availability(&census, state.running_version());
        if let Some(standing) = during.lost() {
            self.unless_allowed(Shut::Quorum { pod: pod(), outage, standing: standing.clone() })?;
        }
        during.lost_raft().map_or(Ok(()), |margin| self.unless_allowed(Shut::Raft { pod: pod(), margin }))
    }

    /// No budget would refuse this pod's eviction, and no cleanup would be cut short by it.
    pub fn has_room(&self, seat: Seat) -> Result<(), Shut> {
        let state = self.state;
        if !state.cleanup_jobs.is_empty() {
            self.unless_allowed(Shut::Cleanup(state.cleanup_jobs.clone()))?;
        }
        let budgets: Vec<_> = state.budgets.iter().filter(|budget| state.selects(&budget.selector, seat)).collect();
        for budget in &budgets {
            // When a pod changes, the controller updates only one of its budgets.
            let reported = budget.reported.filter(|_| budgets.len() == 1);
            let mut allowance = state.allowance(budget, None);
            let bystander_is_in_the_way =
                budget.bystanders.iter().any(|pod| !pod.ready || matches!(pod.owner, Owner::Unscalable(_)));
            let passing = allowance.disruptions_allowed > 0 || bystander_is_in_the_way;
            allowance.disruptions_allowed = allowance.disruptions_allowed.min(reported.unwrap_or(u32::MAX));
            if allowance.disruptions_allowed == 0 {
                self.unless_allowed(Shut::Budget { allowance, passing })?;
            }
        }
        Ok(())
    }

    fn unless_allowed(&self, shut: Shut) -> Result<(), Shut> {
        if shut.overrides().iter().any(|id| self.allowed.contains(id)) { Ok(()) } else { Err(shut) }
    }
}

impl fmt::Display for Shut {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let shortfall = |Standing { demand, margin }: &Standing| {
            format!(
                "{} where {} needs {}",
                words::count(margin.live as usize, "live replica"),
                demand.describe(),
                margin.needed
            )
        };
        match self {
            Self::Down { pod, trouble, quorum: None } => write!(f, "{pod} {trouble}"),
            Self::Down { pod, trouble, quorum: Some(standing) } => {
                write!(f, "{pod} {trouble}; the next step would leave {}", shortfall(standing))
            }
            Self::ClaimDeleted { pod } => {
                write!(f, "the volume claim of {pod} is Terminating, so its next restart wipes that node")
            }
            Self::WarmingUp { rack } => write!(f, "a pod of rack {rack} is not yet available"),
            Self::DownElsewhere { datacenter, nodes } => {
                write!(f, "datacenter {datacenter} has {} down", words::count(*nodes as usize, "node"))
            }
            Self::Unsettled(unrest) => unrest.fmt(f),
            Self::Leftovers(names) => write!(f, "a decommission has yet to remove {}", words::list(names)),
            Self::Cleanup(jobs) => {
                write!(f, "cleanup is running in {}", words::list(jobs.iter().map(|job| format!("job/{job}"))))
            }
            Self::Degraded(message) => write!(f, "the operator reports Degraded: {message}"),
            Self::Budget { allowance: Allowance { name, sync_failed: true, .. }, .. } => {
                write!(f, "PodDisruptionBudget {name} allows 0 disruptions: it selects pods that it cannot count")
            }
            Self::Budget { allowance: Allowance { name, healthy, desired_healthy, .. }, .. } => {
                write!(
                    f,
                    "PodDisruptionBudget {name} allows 0 disruptions ({healthy} healthy, {desired_healthy} required)"
                )
            }
            Self::Quorum { pod, outage, standing } => {
                let verb = if *outage == Outage::Restart { "restarting" } else { "decommissioning" };
                write!(f, "{verb} {pod} would leave {}", shortfall(standing))
            }
            Self::Raft { pod, margin } => {
                write!(
                    f,
                    "restarting {pod} could leave {} where a majority is {}",
                    words::count(margin.live as usize, "Raft voter"),
                    margin.needed
                )
            }
            Self::Tablets { pod, demand } => {
                write!(
                    f,
                    "the tablets of {} have nowhere to go when {pod} leaves",
                    demand.subject().unwrap_or("a keyspace".into())
                )
            }
            Self::LastNode { pod } => write!(f, "{pod} is the last node, and ScyllaDB does not decommission that"),
        }
    }
}
