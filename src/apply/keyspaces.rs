//! Judges a step by the keyspaces as the nodes show them now, which need not be those that the plan saw.

use super::job::Job;
use crate::availability::database::Database;
use crate::finding::{Finding, FindingId, Severity};
use crate::plan::evidence::Missing;
use crate::plan::input::World;
use crate::plan::subject::Subject;
use crate::plan::{self, databases};
use crate::scylladb::datacenters::DatacenterNames;
use crate::scylladb::ring::Keyspaces;

pub struct KeyspaceCheck {
    planned: Subject,
    /// One factor that the user gave leaves only tablets in doubt, and most changes are the same with or without.
    tablets_matter: bool,
}

pub struct Objections {
    /// Why a keyspace that matters was not read.
    pub unread: Option<String>,
    /// An error that the plan would have had, if it had known these keyspaces.
    pub error: Option<Finding>,
}

impl KeyspaceCheck {
    pub fn new(job: &Job) -> Self {
        let unknown = Missing::Tablets(String::new());
        let tablets_matter = unknown.could_change_the_verdict(&job.subject, &job.plan.safe, &World::default());
        Self { planned: job.subject.clone(), tablets_matter }
    }

    /// Puts the keyspaces in `database`, where the gate judges their quorum. Returns what the gate does not see.
    pub fn take_in(&self, seen: &Keyspaces, names: &DatacenterNames, database: &mut Database) -> Objections {
        let subject = self.planned.with_keyspaces(seen, names);
        database.demands = databases::database(&subject, &[], &mut Vec::new()).demands;
        let unread = subject.missing().iter().find_map(|missing| match missing {
            Missing::Keyspaces(why) => Some(why.clone()),
            Missing::Tablets(why) if self.tablets_matter => Some(why.clone()),
            _ => None,
        });
        let is_news = self.tablets_matter && subject.keyspaces() != self.planned.keyspaces();
        Objections { unread, error: if is_news { error_about_tablets(&subject) } else { None } }
    }
}

/// Both are about nodes that refuse to start again.
fn error_about_tablets(subject: &Subject) -> Option<Finding> {
    plan::plan(subject, &[], &World::default()).findings.into_iter().find(|finding| {
        matches!(finding.id, FindingId::CpuReshard | FindingId::RfRackInvalid)
            && finding.severity == Severity::Error
            && !finding.allowed
    })
}
