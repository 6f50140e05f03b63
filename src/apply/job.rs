//! One cluster's apply, planned and ready to run: a new one, or one that is picked up from its journal.

use std::sync::Arc;

use serde_json::Value;

use super::back_out::back_out;
use super::journal::{Direction, Journal};
use super::{Error, view};
use crate::availability::database::Database;
use crate::checks;
use crate::engine::route::StepKind;
use crate::finding::FindingId;
use crate::json::Lenient;
use crate::object::write;
use crate::object::{Cluster, Id};
use crate::plan::databases::{self, Directory, Peer};
use crate::plan::evidence::{self, Missing};
use crate::plan::input::World;
use crate::plan::subject::Subject;
use crate::plan::{self, Plan};
use crate::snapshot::inventory::Kind;
use crate::snapshot::journal_name;

pub struct Job {
    pub subject: Subject,
    pub plan: Plan,
    pub database: Database,
    pub journal: Journal,
    pub origin: Origin,
    /// The journal of a deleted cluster of the same name, which is in the way.
    pub dead_journal: Option<Value>,
    /// What it cannot begin without.
    pub missing: Vec<Missing>,
    /// What to tell the user before they agree.
    pub notes: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    New,
    Journal,
}

/// What is to become of an unfinished apply.
pub enum Sequel {
    Resume,
    /// Go on, but to what the subject's own manifest says.
    Redirect,
    Abort,
}

impl Job {
    pub fn new(subject: Subject, peers: &[Peer], world: &World, who: &str) -> Result<Self, Error> {
        let id = subject.id();
        if let Some(Journal { started_by: by, started_at: at, .. }) = Journal::find(id, &world.current)? {
            return Err(Error::Unfinished {
                id: id.clone(),
                by,
                at,
                resume: checks::command("apply --safe --resume", id),
            });
        }
        let journal =
            Journal::begin(&subject, &world.current, peers.iter().filter_map(|peer| peer.id.clone()).collect(), who);
        Ok(Self::planned(subject, peers, world, journal, Origin::New, Vec::new()))
    }

    pub fn pick_up(subject: Subject, mut journal: Journal, sequel: Sequel, world: &World) -> Result<Self, Error> {
        let id = subject.id().clone();
        let in_sight = Directory::new(std::slice::from_ref(&subject), world).of(&subject);
        let peers = view::merge(view::peers_of(&journal.peers, &world.current, &subject.before.operator)?, &in_sight);
        let mut notes = vec![format!("This apply was started by {} at {}.", journal.started_by, journal.started_at)];
        let foreign = journal.catch_up(&subject.stored);
        match (sequel, foreign) {
            // Whatever wrote the change has written another, such as its revert.
            (Sequel::Resume, Some(_)) if journal.start == journal.desired => {
                journal.desired = subject.target.body().clone();
                journal.start = journal.desired.clone();
            }
            (Sequel::Resume, Some(fields)) => return Err(Error::Diverged { id, fields }),
            (Sequel::Resume, None) => {}
            (Sequel::Redirect, _) => {
                (journal.direction, journal.desired) = (Direction::Forward, subject.target.body().clone());
                journal.manifest = Some(subject.manifest.value.clone());
            }
            (Sequel::Abort, _) if journal.start == journal.desired => return Err(Error::NoWayBack(id)),
            (Sequel::Abort, foreign) => {
                notes.extend(
                    foreign
                        .map(|fields| format!("Someone else has changed {fields} since; going back undoes that too.")),
                );
                (journal.direction, journal.manifest) = (Direction::Back, None);
            }
        }
        let mut restoration = None;
        let target = match journal.direction {
            Direction::Forward => cluster(&id, &journal.desired)?,
            Direction::Back if journal.start.is_null() => {
                notes.push("The cluster stays as it is now: its creation is never undone.".into());
                crate::engine::stages::settings(&subject.before, &subject.before.cluster)
            }
            Direction::Back => {
                let database = databases::database(&subject, &peers, &mut Vec::new());
                let back = back_out(&subject.before, &cluster(&id, &journal.start)?, &journal, &database);
                notes.push("This goes back to the object that it started from.".into());
                notes.extend(back.kept);
                restoration = Some(back.restoration);
                back.target
            }
        };
        let subject = subject.toward(Arc::new(target), restoration);
        journal.seen_keyspaces = subject.seen_keyspaces().cloned();
        (journal.paused, journal.settings) = (None, subject.settings.clone());
        journal.pause_reason = None;
        journal.expected = vec![if subject.before.exists { write::user_part(&subject.stored) } else { Value::Null }];
        Ok(Self::planned(subject, &peers, world, journal, Origin::Journal, notes))
    }

    fn planned(
        subject: Subject,
        peers: &[Peer],
        world: &World,
        mut journal: Journal,
        origin: Origin,
        mut notes: Vec<String>,
    ) -> Self {
        let plan = plan::plan(&subject, peers, world);
        let writes = subject.target != subject.before.cluster || plan.safe.count(StepKind::Write) > 0;
        notes.extend(reconciler(&subject.stored).filter(|_| writes).map(|tool| {
            format!("{tool} manages this object, and its self-heal would undo these steps. Suspend it until the same change is merged; \
                or run `kubectl scylla hold`, let {tool} write the change, and run `apply --safe NAME`.")
        }));
        let database = databases::database(&subject, peers, &mut Vec::new());
        let mut missing = evidence::all_missing(&subject, peers, &world.current);
        if subject.settings.allowed.contains(&FindingId::EvidenceMissing) {
            // The run reads each peer before each step, which the user has waived for these.
            let unread: Vec<_> = missing.iter().filter_map(Missing::unread).collect();
            journal.peers.retain(|peer| {
                unread.iter().all(|unread| unread.namespace != peer.namespace)
                    || peer.namespace == subject.id().namespace
            });
        }
        missing.retain(|missing| missing.holds_up_an_apply(&subject.settings));
        let in_the_way = world.current.get(Kind::ConfigMap, &subject.id().namespace, &journal_name(subject.id()));
        Self {
            dead_journal: if origin == Origin::New { in_the_way.cloned() } else { None },
            plan,
            subject,
            database,
            journal,
            origin,
            missing,
            notes,
        }
    }

    pub fn has_work(&self) -> bool {
        self.origin == Origin::Journal || !self.plan.safe.steps.is_empty()
    }
}

pub fn cluster(id: &Id, body: &Value) -> Result<Cluster, Error> {
    Cluster::new(id.clone(), body).map_err(|error| Error::Journal { id: id.clone(), cause: error.to_string() })
}

/// The GitOps tool that keeps this object as a repository has it.
fn reconciler(stored: &Value) -> Option<&'static str> {
    let metadata = &stored["metadata"];
    let keys = ["labels", "annotations"]
        .into_iter()
        .filter_map(|map| metadata[map].as_object())
        .flat_map(|map| map.keys().map(String::as_str));
    let mut signs = keys.chain(metadata["managedFields"].items().iter().map(|entry| entry["manager"].text()));
    signs.find_map(|sign| match sign {
        "kustomize-controller" | "helm-controller" => Some("Flux"),
        _ if sign.contains("toolkit.fluxcd.io/") => Some("Flux"),
        _ => sign.starts_with("argocd").then_some("Argo CD"),
    })
}
