//! A Ready pod is not yet a node that its peers see as up, so they are asked before each gated step.
//!
//! A step goes without their word only with `--no-probe`, where port-forward has never been permitted, with
//! `--allow evidence-missing`, or while no node runs on any host. Any other failure shuts the gate until they answer.

use std::time::Duration;

use tokio::time::Instant;

use super::events::Question;
use super::job::{ApplyJob, JobOrigin};
use super::keyspaces::{KeyspaceCheck, Objections};
use super::reading::{self, Reading};
use super::tablet_settling::TabletSettling;
use crate::client::api::Api;
use crate::client::probe::{self, Probe, ProbeError};
use crate::engine::decision::{Action, Decision, Refusal, Waiting};
use crate::engine::grow::GrowAction;
use crate::engine::route::{self, StepKind};
use crate::input::answers::Probing;
use crate::input::databases::Peer;
use crate::model::finding::Finding;
use crate::model::overrides::Override;
use crate::model::state::State;
use crate::observe::gossip_view::{self, GossipView};
use crate::operator::cluster::ScyllaCluster;
use crate::scylladb::database::Database;
use crate::scylladb::datacenters::DatacenterNames;
use crate::scylladb::gossip::Replies;
use crate::scylladb::ring::Keyspaces;
use crate::scylladb::tasks;
use crate::scylladb::version::Version;

/// How many nodes are asked.
pub const STEP_WITNESSES: usize = 12;
/// If ScyllaDB takes longer to answer, Kubernetes is read again before anything is written.
const PROMPT: Duration = Duration::from_secs(2);
/// How long an answer is kept for that.
const KEPT: Duration = Duration::from_secs(15);

pub enum Ruling {
    Decided(Decision),
    /// Decide again at once, on a full reading of Kubernetes.
    LookAgain,
    /// The gate is shut, for this reason.
    EvidenceMissing(Question, String),
    /// The keyspaces have turned out to be such that the plan is not safe.
    Refused(Box<Finding>),
}

pub struct GateProbe<'a> {
    /// Of ScyllaDB, as it was planned on.
    version: Option<Version>,
    /// None with `--no-probe`.
    probe: Option<Probe<'a>>,
    may_go_without: bool,
    /// A denial is then no Role without port-forward, but a failure like any other.
    has_answered: bool,
    /// By this run, or perhaps by the one that it resumes.
    has_moved_a_node: bool,
    /// The other datacenters, as they were last told of.
    peers: Vec<Peer>,
    /// The last answer kept the gate shut, so only a new one can open it.
    in_doubt: bool,
    settling: TabletSettling,
    keyspaces: KeyspaceCheck,
    names: DatacenterNames,
    kept_replies: Option<Kept<Result<Replies, probe::ProbeError>>>,
    kept_keyspaces: Option<Kept<Keyspaces>>,
    /// It cannot vouch for itself.
    pub last_started: Option<String>,
}

/// An answer for the next turn, which is good only if that comes soon and is about the same decision.
struct Kept<T> {
    answer: T,
    decision: Decision,
    since: Instant,
}

impl<T> Kept<T> {
    fn new(answer: T, decision: &Decision) -> Self {
        Self { answer, decision: decision.clone(), since: Instant::now() }
    }

    fn is_good_for(&self, decision: &Decision) -> bool {
        self.decision == *decision && self.since.elapsed() < KEPT
    }
}

impl<'a> GateProbe<'a> {
    pub fn new(api: &'a Api, job: &ApplyJob) -> Self {
        let input = &job.input;
        let has_answered = job.input.probing() == Probing::Answered;
        let peers = if has_answered { job.database.peers.clone() } else { Vec::new() };
        Self {
            version: job.input.before.running_version(),
            probe: (input.probing() != Probing::Off).then(|| Probe::new(api, &input.id().namespace)),
            may_go_without: input.settings.allows(Override::EvidenceMissing),
            has_answered,
            has_moved_a_node: job.origin == JobOrigin::Journal && !input.work().is_given_up(),
            peers: peers.into_iter().map(Peer::unnamed).collect(),
            in_doubt: false,
            settling: TabletSettling::new(job),
            keyspaces: KeyspaceCheck::new(job),
            names: DatacenterNames::default(),
            kept_replies: None,
            kept_keyspaces: None,
            last_started: None,
        }
    }

    /// Runs `decide` on Kubernetes' word, and again on ScyllaDB's if the decision depends on it.
    pub async fn decide(
        &mut self,
        reading: &mut Reading,
        database: &mut Database,
        decide: impl Fn(&Reading, &Database) -> Decision,
    ) -> Ruling {
        self.set_peers(reading, database);
        let unasked = decide(reading, database);
        let kept_replies = self.kept_replies.take().filter(|kept| kept.is_good_for(&unasked));
        let kept_keyspaces = self.kept_keyspaces.take().filter(|kept| kept.is_good_for(&unasked));
        let probe = match &self.probe {
            Some(probe) if self.has_cause_to_ask(&reading.state, &unasked) => probe,
            _ => return self.rule(unasked),
        };

        // First who is up. While that keeps the gate shut, the keyspaces need not be read.
        let began = Instant::now();
        let was_kept = kept_replies.is_some();
        let replies = match kept_replies {
            Some(kept) => kept.answer,
            None => {
                let restarted = self.last_started.as_deref();
                probe.ask(&gossip_view::witnesses(&reading.state, &reading.objects, restarted, STEP_WITNESSES)).await
            }
        };
        let gaps = match &replies {
            Ok(replies) => self.take_in(replies, reading, database).await,
            Err(probe::ProbeError::NotPermitted | probe::ProbeError::NoHost) if !self.has_answered => {
                return self.rule(unasked);
            }
            Err(error) => vec![error.to_string()],
        };
        let mut decision = decide(reading, database);
        if let Some(gap) = gaps.first()
            && self.needs_an_answer(&decision)
            && !self.may_go_without
        {
            return Ruling::EvidenceMissing(Question::Liveness, gap.clone());
        }

        if let Some(replies) = replies.as_ref().ok()
            && is_gated(&decision)
        {
            let known = database.requirements.clone();
            let Some(objections) = self.take_in_keyspaces(replies, kept_keyspaces, &unasked, database).await else {
                return Ruling::LookAgain;
            };
            if let Some(finding) = objections.error {
                return Ruling::Refused(Box::new(finding));
            }
            if let Some(why) = objections.unread
                && !self.may_go_without
            {
                self.kept_keyspaces = None;
                database.requirements = known;
                if self.needs_an_answer(&decision) {
                    return Ruling::EvidenceMissing(Question::Replication, why);
                }
            }
            decision = decide(reading, database);
        }

        // Kubernetes was read before the answers came, and only in part if all that was in sight was a wait.
        // A step that has begun since shows in those answers as a node that is down or leaving, and must not be
        // taken back for that. So a write waits for a reading of Kubernetes that is later than they are.
        let is_a_write = matches!(decision, Decision::Do(_) | Decision::Done);
        if is_a_write && !was_kept && (began.elapsed() > PROMPT || matches!(unasked, Decision::Wait(_))) {
            self.kept_replies = Some(Kept::new(replies, &unasked));
            return Ruling::LookAgain;
        }
        self.in_doubt = decision != unasked || (self.in_doubt && matches!(decision, Decision::Wait(Waiting::Gate(_))));
        self.rule(decision)
    }

    /// Whether the first node is yet to be asked for, so that only another member's nodes can tell who is up.
    pub fn lacks_witnesses(&self, state: &State, goal: &ScyllaCluster) -> bool {
        let is_empty = state.exists && state.cluster.size() == 0 && state.node_counts().nodes() == 0;
        self.probe.is_some() && is_empty && goal.size() > 0
    }

    fn has_cause_to_ask(&self, state: &State, unasked: &Decision) -> bool {
        // The first node of a cluster joins with nobody to ask.
        if state.node_counts().nodes() == 0 {
            return false;
        }
        let is_stale = self.in_doubt || self.peers.iter().any(|peer| peer.datacenter.down() > 0);
        let awaits_a_step = matches!(unasked, Decision::Wait(waiting) if waiting.awaits_a_step());
        is_stale || awaits_a_step || is_gated(unasked) || *unasked == Decision::Done
    }

    fn needs_an_answer(&self, decision: &Decision) -> bool {
        match decision {
            // An answer might lift it, but without one it stands.
            Decision::Refuse(_) => false,
            // A run is done when the last node that it moved is seen as up. One that moved none has nothing to wait for.
            Decision::Done => self.has_moved_a_node,
            _ => is_gated(decision),
        }
    }

    /// Marks in `reading` and `database` what the nodes say, and returns what they left open.
    async fn take_in(&mut self, replies: &Replies, reading: &mut Reading, database: &mut Database) -> Vec<String> {
        self.has_answered = true;
        let Some(gossip_view) =
            GossipView::new(&reading.state, &reading.objects, &reading.host_ids_elsewhere(), replies)
        else {
            return vec![probe::ProbeError::NoMatch.to_string()];
        };
        let mut gaps = gossip_view.gaps.clone();
        self.names = gossip_view.names.clone();
        let datacenters = gossip_view.fold_into(&mut reading.state);
        let peers: Vec<_> = datacenters.into_iter().map(Peer::unnamed).collect();
        // A node that was down is not taken to be back on the strength of half an answer, unless the user says so.
        let is_whole = gaps.is_empty() || self.may_go_without;
        self.peers = if is_whole { peers } else { reading::merge(peers, &self.peers) };
        self.set_peers(reading, database);
        if let Some(probe) = self.probe.as_ref()
            && self.settling.is_due(&reading.state)
        {
            let must_tell = reading.state.running_version().is_some_and(tasks::lists_tablet_moves);
            let moves = match probe.tablet_moves(replies).await {
                Ok(None) if must_tell => Err(ProbeError::Failed("the task manager has no such list".into())),
                moves => moves,
            };
            gaps.extend(moves.as_ref().err().map(|error| format!("no node told whether tablets are moving: {error}")));
            let anomalies = self.settling.note(&reading.state, database, moves);
            reading.state.anomalies.extend(anomalies);
        }
        gaps
    }

    /// None if the keyspaces took so long that `replies` are stale. They are then kept for the next turn.
    async fn take_in_keyspaces(
        &mut self,
        replies: &Replies,
        kept: Option<Kept<Keyspaces>>,
        unasked: &Decision,
        database: &mut Database,
    ) -> Option<Objections> {
        if let Some(kept) = kept {
            let objections = self.keyspaces.take_in(&kept.answer, &self.names, database);
            self.kept_keyspaces = Some(kept);
            return Some(objections);
        }
        let began = Instant::now();
        let seen = self.probe.as_mut()?.keyspaces(replies, &self.names, self.version).await;
        if began.elapsed() > PROMPT {
            self.kept_keyspaces = Some(Kept::new(seen, unasked));
            return None;
        }
        Some(self.keyspaces.take_in(&seen, &self.names, database))
    }

    /// Puts in `database` the other datacenters, as this reading and the last answer show them.
    pub fn set_peers(&self, reading: &Reading, database: &mut Database) {
        let siblings = reading.siblings.iter().map(|sibling| Peer::unnamed(sibling.datacenter.clone())).collect();
        let heard_of = reading.siblings.iter().flat_map(|sibling| &sibling.heard_of).cloned().map(Peer::unnamed);
        let siblings = reading::merge(siblings, &Vec::from_iter(heard_of));
        let peers = reading::merge(reading::merge(siblings, &reading.peers), &self.peers);
        database.activities = reading.siblings.iter().map(|sibling| sibling.activity.clone()).collect();
        database.peers = peers.into_iter().map(|peer| peer.datacenter).collect();
    }

    fn rule(&mut self, decision: Decision) -> Ruling {
        self.has_moved_a_node |= matches!(&decision, Decision::Do(action) if moves_a_node(action));
        Ruling::Decided(decision)
    }
}

fn is_gated(decision: &Decision) -> bool {
    match decision {
        // The pod is down already, and may be the only one there is to ask.
        Decision::Do(Action::Repair(..)) => false,
        Decision::Do(Action::Grow(GrowAction::Recreate(_))) => true,
        Decision::Do(action) => moves_a_node(action),
        Decision::Refuse(Refusal::Gate(_)) => true,
        Decision::Done | Decision::Wait(_) | Decision::Refuse(_) => false,
    }
}

fn moves_a_node(action: &Action) -> bool {
    route::step_of(action).is_some_and(|(kind, _)| kind.moves_a_node() || kind == StepKind::Upgrade)
}
