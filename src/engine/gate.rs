//! Whether a node may be stopped, or added, right now.

use std::collections::BTreeSet;
use std::fmt;
use std::sync::Arc;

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
            _ => None,
        }
    }
}

pub struct Gate<'a> {
    pub state: &'a State,
    pub database: &'a Database,
    pub allowed: &'a BTreeSet<FindingId>,
}

impl Gate<'_> {
    /// Every node of the database is up and staying, which is all that an add needs.
    pub fn all_up(&self) -> Result<(), Shut> {
        let state = self.state;
        if let Some((seat, node)) = state.nodes(|node| node.trouble().is_some()).next() {
            return Err(Shut::Down {
                pod: state.pod_name(seat),
                trouble: node.trouble().unwrap_or_default(),
                quorum: None,
            });
        }
        if let Some(rack) = state.racks.iter().find(|rack| rack.warming_up || rack.nodes.count() != rack.replicas) {
            return Err(Shut::WarmingUp { rack: rack.name.clone() });
        }
        if let Some(peer) =
            self.database.peers.iter().find(|peer| peer.down() > 0 && !self.allows(FindingId::UnreadyPod))
        {
            return Err(Shut::DownElsewhere { datacenter: peer.name.clone(), nodes: peer.down() });
        }
        if let Some(unrest) = state.unrest.first().filter(|_| !self.allows(FindingId::DatabaseUnsettled)) {
            return Err(Shut::Unsettled(unrest.clone()));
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
        if self.allows(FindingId::QuorumLoss) {
            return Ok(());
        }
        let during = self.database.availability(&census, state.running_version());
        if let Some(standing) = during.lost() {
            return Err(Shut::Quorum { pod: pod(), outage, standing: standing.clone() });
        }
        match during.lost_raft() {
            Some(margin) if !self.allows(FindingId::RaftMajorityLoss) => Err(Shut::Raft { pod: pod(), margin }),
            _ => Ok(()),
        }
    }

    /// No budget would refuse this pod's eviction, and no cleanup would be cut short by it.
    pub fn has_room(&self, seat: Seat) -> Result<(), Shut> {
        let state = self.state;
        if self.allows(FindingId::PdbBlocked) {
            return Ok(());
        }
        if !state.cleanup_jobs.is_empty() {
            return Err(Shut::Cleanup(state.cleanup_jobs.clone()));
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
                return Err(Shut::Budget { allowance, passing });
            }
        }
        Ok(())
    }

    fn allows(&self, id: FindingId) -> bool {
        self.allowed.contains(&id)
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
