//! `apply --safe`: asks the engine for one step at a time, from a fresh snapshot each time, and takes it.

pub mod back_out;
pub mod custody;
pub mod diagnosis;
pub mod driver;
pub mod events;
pub mod gate_probe;
pub mod grow;
mod hand_back;
pub mod helm;
pub mod hold;
pub mod hooks;
pub mod interruption;
pub mod job;
pub mod joint;
pub mod journal;
pub mod judged_settings;
mod keyspaces;
pub mod leftovers;
pub mod lock;
pub mod operator_config;
pub mod pace;
pub mod pause;
pub mod permissions;
pub mod prompt;
pub mod reading;
pub mod recorder;
pub mod retry;
pub mod rollout;
mod siblings;
pub mod status;
pub mod tablet_settling;
pub mod unfinished;
pub mod work_writes;
pub mod writes;

use crate::k8s::kind::Kind;
use crate::k8s::meta::Id;
use crate::model::member::DatabaseMember;
use crate::model::target;
use crate::operator::names;
use crate::util::words;
use crate::{client, manifest};

#[derive(Debug, thiserror::Error)]
pub enum RunError {
    #[error(transparent)]
    Client(#[from] client::ClientError),
    #[error(transparent)]
    Object(#[from] manifest::ManifestError),
    #[error(transparent)]
    Load(#[from] crate::load::LoadError),
    #[error("{id} is being changed by {holder}")]
    Locked { id: Id, holder: String },
    #[error("this run has lost its lock, and writes nothing more: {id} is being changed by {holder}")]
    LockLost { id: Id, holder: String },
    #[error("{id} has an unfinished apply, started by {by} at {at}; go on with `{resume}`, or go back with --abort")]
    Unfinished { id: Id, by: String, at: String, resume: String },
    #[error(
        "{id} is part of an unfinished apply to {datacenters}, started by {by} at {at}; go on with `{resume}`, or go back with --abort"
    )]
    UnfinishedTogether { id: Box<Id>, datacenters: String, by: String, at: String, resume: String },
    #[error(
        "{0} has an unfinished apply of its own; resume or abort that first, there and with no peers (--no-policy)"
    )]
    UnfinishedAlone(Box<DatabaseMember>),
    #[error("nothing was written: create datacenter {0} in an apply that creates no other, and resumes none")]
    CreatedWithOthers(String),
    #[error("in {member}: {error}")]
    InMember { member: Box<DatabaseMember>, error: Box<RunError> },
    #[error("the journal of {id} cannot be read: {cause}. {}", journal::remedy(id))]
    Journal { id: Id, cause: String },
    #[error("the journal of {id} is in format {format}, which needs a later release of the plugin")]
    LaterJournal { id: Id, format: u64 },
    #[error("nothing was written: another run has worked on {0} while this one was being planned; run it again")]
    Overtaken(Id),
    #[error("the racks of {0} keep changing, and are not all held; see `kubectl scylla status`")]
    Restless(Id),
    #[error(
        "someone else has changed {fields} of {id} since the apply began; add -f FILE to --resume to say what is wanted now, or go back with --abort"
    )]
    Diverged { id: Id, fields: String },
    #[error("{0}")]
    CannotHold(String),
    #[error("there is no ScyllaCluster {id}, but {other} has an unfinished apply; pass `-n {}` if that is the one", words::shell(&other.namespace))]
    OnlyElsewhere { id: Id, other: Id },
    #[error("there is no ScyllaCluster {0}")]
    NoCluster(Id),
    #[error(
        "{id} has no journal to go by, but is still held; step through what is pending, and end the hold, with `{command}`"
    )]
    HeldWithoutJournal { id: Id, command: String },
    #[error("{id} has no unfinished apply, but {other} has; pass `-n {}` if that is the one", words::shell(&other.namespace))]
    Elsewhere { id: Id, other: Id },
    #[error(
        "the ScyllaCluster {id} may be deleted, and is not created again: {cause}. Its pods run on, and its journal has all of it; go on with `{}`, or get the old capacity back with --abort",
        target::command("apply --safe --resume", id)
    )]
    NotRecreated { id: Id, cause: String },
    #[error("{0} was deleted or replaced while it was being changed")]
    Vanished(Id),
    #[error(
        "the change to {0} was written before its apply began, so there is no earlier spec to go back to; revert it where it came from, and then --resume"
    )]
    NoWayBack(Id),
    #[error("nothing was written: the pods read the {kind} {name}, which {why}")]
    Unready { kind: Kind, name: String, why: String },
    #[error("the Secret {name} with the former contents of the chart's objects is gone or unreadable; to go on without them, delete the ConfigMap of that name", name = names::helm_record_name(.0))]
    NoOriginals(Id),
    #[error("what is unfinished on {0} is no change of its manifest; resume or abort it without one")]
    NoManifestToReplace(Id),
    #[error("the ScyllaOperatorConfig is written, but {0}")]
    Unpublished(String),
    #[error("not permitted in {namespace} to: {}", missing.join(", "))]
    Forbidden { namespace: String, missing: Vec<String> },
}

impl RunError {
    pub fn is_about_another_apply(&self) -> bool {
        matches!(self, Self::Locked { .. } | Self::Unfinished { .. } | Self::UnfinishedTogether { .. })
    }

    /// Says in which member of a database it happened, if there are several.
    pub fn at(self, member: Option<&DatabaseMember>) -> Self {
        match member {
            Some(member) if !matches!(self, Self::InMember { .. }) => {
                Self::InMember { member: Box::new(member.clone()), error: Box::new(self) }
            }
            _ => self,
        }
    }

    fn cause(&self) -> &Self {
        if let Self::InMember { error, .. } = self { error } else { self }
    }

    fn is_a_lost_lock(&self) -> bool {
        matches!(self.cause(), Self::LockLost { .. })
    }

    fn is_transient(&self) -> bool {
        matches!(self.cause(), Self::Client(error) if error.is_transient())
    }

    fn is_a_denial(&self) -> bool {
        matches!(
            self.cause(),
            Self::Forbidden { .. } | Self::Client(client::ClientError::Refused { code: 401 | 403, .. })
        )
    }
}
