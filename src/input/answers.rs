//! How ScyllaDB's answers, or the lack of them, enter a plan.

use std::collections::BTreeMap;

use super::evidence::Missing;
use super::nodetool_logs;
use crate::k8s::inventory::Inventory;
use crate::manifest::NodetoolLog;
use crate::model::assumption::{Assumption, AssumptionId};
use crate::model::state::State;
use crate::observe::gossip_view::Survey;
use crate::scylladb::datacenters::DatacenterNames;
use crate::scylladb::gossip::RemoteNode;
use crate::scylladb::replicas::Datacenter;
use crate::scylladb::ring::Keyspaces;

/// What the nodes have to say. Each string says why there is nothing.
#[derive(Debug)]
pub enum ScyllaAnswer<'a> {
    /// In files: the logs of a must-gather folder, if that is what they are.
    Given(&'a [NodetoolLog]),
    Seen(Box<Survey>),
    /// By `--no-probe`. Here and below, a Ready pod is assumed to be a node that is up.
    Waived,
    /// The Role has no port-forward, or there is no node to ask.
    NotAsked(String),
    Unreadable(String),
}

impl Default for ScyllaAnswer<'_> {
    fn default() -> Self {
        Self::Given(&[])
    }
}

/// Whether ScyllaDB was asked for a plan, which decides whether it is asked during the apply.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Probing {
    Off,
    Answered,
    /// There was no answer, and there may be one later.
    Unanswered,
}

/// What the nodes hold and do, as far as they have told.
#[derive(Clone, Debug, Default)]
pub struct NodeUsage {
    /// The bytes of data, by pod.
    pub loads: BTreeMap<String, f64>,
    /// The pods that lead a repair.
    pub repairing: Vec<String>,
}

/// An answer, taken together with what Kubernetes shows.
#[derive(Debug)]
pub struct Learned {
    /// With the nodes marked that only look up.
    pub state: State,
    /// The other datacenters that the nodes list.
    pub datacenters: Vec<Datacenter>,
    pub remote_nodes: Vec<RemoteNode>,
    pub keyspaces: Option<Keyspaces>,
    pub names: DatacenterNames,
    pub usage: NodeUsage,
    pub assumptions: Vec<Assumption>,
    pub missing: Option<Missing>,
}

impl Learned {
    pub fn nothing(state: State) -> Self {
        Self {
            state,
            datacenters: Vec::new(),
            remote_nodes: Vec::new(),
            keyspaces: None,
            names: DatacenterNames::default(),
            usage: NodeUsage::default(),
            assumptions: Vec::new(),
            missing: None,
        }
    }
}

impl ScyllaAnswer<'_> {
    pub fn probing(&self) -> Probing {
        match self {
            Self::Given(_) | Self::Waived => Probing::Off,
            Self::Seen(_) => Probing::Answered,
            Self::NotAsked(_) | Self::Unreadable(_) => Probing::Unanswered,
        }
    }

    pub fn learn(self, state: State, objects: &Inventory) -> Learned {
        match self {
            Self::Given(logs) => nodetool_logs::learn(state, objects, logs),
            Self::Seen(survey) => take_in(*survey, state),
            _ if state.node_counts().nodes() == 0 => Learned::nothing(state),
            Self::Waived => go_without(state, "--no-probe"),
            Self::NotAsked(why) => go_without(state, &why),
            Self::Unreadable(why) => {
                let learned = go_without(state, &why);
                Learned { missing: Some(Missing::Liveness(why)), ..learned }
            }
        }
    }
}

fn take_in(Survey { gossip_view, keyspaces, repairing }: Survey, state: State) -> Learned {
    let mut learned =
        Learned { keyspaces: Some(keyspaces), names: gossip_view.names.clone(), ..Learned::nothing(state) };
    if let Some(gap) = gossip_view.gaps.first() {
        let message = format!("ScyllaDB answered only in part ({gap}): nothing else is taken to be amiss.");
        learned.assumptions.push(Assumption::new(AssumptionId::NotProbed, message));
        learned.missing = Some(Missing::Liveness(gap.clone()));
    }
    learned.usage.loads = gossip_view.loads.clone();
    match repairing {
        Ok(pods) => learned.usage.repairing = pods,
        Err(why) => {
            let message = format!("No repair is running; the nodes did not tell ({why}).");
            learned.assumptions.push(Assumption::new(AssumptionId::RepairsNotRead, message));
        }
    }
    learned.remote_nodes = gossip_view.remote_nodes(&learned.state.cluster.spec.datacenter.name);
    learned.datacenters = gossip_view.fold_into(&mut learned.state);
    learned
}

/// Says that a plan rests on Kubernetes' word alone.
fn go_without(state: State, why: &str) -> Learned {
    let message = format!("ScyllaDB was not asked ({why}): a Ready pod is taken to be a node that is up.");
    Learned { assumptions: vec![Assumption::new(AssumptionId::NotProbed, message)], ..Learned::nothing(state) }
}
