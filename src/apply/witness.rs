//! A Ready pod is not yet a node that its peers see as up, so they are asked before each gated step.

use super::view::{self, View};
use crate::availability::database::Database;
use crate::cluster::api::Api;
use crate::cluster::probe::{self, Probe};
use crate::engine::decision::{Action, Decision, Refusal, Waiting};
use crate::engine::route::{self, StepKind};
use crate::plan::databases::Peer;

pub struct Witness<'a> {
    /// None if ScyllaDB did not answer for the plan, which then said so.
    probe: Option<Probe<'a>>,
    /// The other datacenters, as they were last told of.
    peers: Vec<Peer>,
    /// The last answer kept the gate shut, so only a new one can open it.
    in_doubt: bool,
    /// It cannot vouch for itself.
    pub last_started: Option<String>,
}

impl<'a> Witness<'a> {
    pub fn new(api: &'a Api, was_probed: bool, database: &Database) -> Self {
        let peers = database.peers.iter().filter(|_| was_probed).map(|datacenter| Peer {
            id: None,
            datacenter: datacenter.clone(),
            rolls: false,
        });
        Self { probe: was_probed.then(|| Probe::new(api)), peers: peers.collect(), in_doubt: false, last_started: None }
    }

    /// Runs `decide` on Kubernetes' word, and again on ScyllaDB's if the decision depends on who is up.
    ///
    /// A step that needs an answer and gets none is not taken.
    pub async fn decide(
        &mut self,
        view: &mut View,
        database: &mut Database,
        decide: impl Fn(&View, &Database) -> Decision,
    ) -> Result<Decision, probe::Error> {
        let mut with_peers = |view: &View, peers: &[Peer]| {
            database.peers = view::merge(view.peers.clone(), peers).into_iter().map(|peer| peer.datacenter).collect();
            decide(view, database)
        };
        let unasked = with_peers(view, &self.peers);
        let is_stale = self.in_doubt || self.peers.iter().any(|peer| peer.datacenter.down() > 0);
        let Some(probe) = self.probe.as_mut().filter(|_| is_stale || needs_an_answer(&unasked)) else {
            return Ok(unasked);
        };
        match probe.glance(&mut view.state, &view.objects, self.last_started.as_deref()).await {
            Ok(peers) => self.peers = peers,

            Err(error) if needs_an_answer(&unasked) => return Err(error),
            Err(_) => return Ok(unasked),
        }
        let decision = with_peers(view, &self.peers);
        self.in_doubt = decision != unasked || (self.in_doubt && matches!(decision, Decision::Wait(Waiting::Gate(_))));
        Ok(decision)
    }
}

fn needs_an_answer(decision: &Decision) -> bool {
    match decision {
        // The pod is down already, and may be the only one there is to ask.
        Decision::Do(Action::Repair(..)) => false,
        Decision::Do(action) => {
            route::step_of(action).is_some_and(|(kind, _)| kind.moves_a_node() || kind == StepKind::Upgrade)
        }
        Decision::Done | Decision::Refuse(Refusal::Gate(_)) => true,
        Decision::Wait(_) | Decision::Refuse(_) => false,
    }
}
