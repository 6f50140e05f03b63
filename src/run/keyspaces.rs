//! Judges a step by the keyspaces as the nodes show them now, which need not be those that the plan saw.

use super::job::ApplyJob;
use crate::checks::cpu_reshard::CPU_RESHARD;
use crate::checks::rf_rack_invalid::RF_RACK_INVALID;
use crate::input::databases;
use crate::input::evidence::Missing;
use crate::input::plan_input::PlanInput;
use crate::input::surroundings::Surroundings;
use crate::model::finding::{Finding, Severity};
use crate::plan;
use crate::scylladb::database::Database;
use crate::scylladb::datacenters::DatacenterNames;
use crate::scylladb::ring::Keyspaces;

pub struct KeyspaceCheck {
    planned: PlanInput,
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
    pub fn new(job: &ApplyJob) -> Self {
        let unknown = Missing::Tablets(String::new());
        let tablets_matter = unknown.could_change_the_verdict(&job.input, &job.plan.safe, &Surroundings::default());
        Self { planned: job.input.clone(), tablets_matter }
    }

    /// Puts the keyspaces in `database`, where the gate judges their quorum. Returns what the gate does not see.
    pub fn take_in(&self, seen: &Keyspaces, names: &DatacenterNames, database: &mut Database) -> Objections {
        let input = self.planned.with_keyspaces(seen, names);
        database.requirements = databases::database(&input, &[], &mut Vec::new()).requirements;
        let unread = input.missing().iter().find_map(|missing| match missing {
            Missing::Keyspaces(why) => Some(why.clone()),
            Missing::Tablets(why) if self.tablets_matter => Some(why.clone()),
            _ => None,
        });
        let is_news = self.tablets_matter && input.keyspaces() != self.planned.keyspaces();
        Objections { unread, error: if is_news { error_about_tablets(&input) } else { None } }
    }
}

/// Both are about nodes that refuse to start again.
fn error_about_tablets(input: &PlanInput) -> Option<Finding> {
    plan::plan(input, &[], &Surroundings::default()).findings.into_iter().find(|finding| {
        [CPU_RESHARD, RF_RACK_INVALID].contains(&finding.kind)
            && finding.severity == Severity::Error
            && !finding.allowed
    })
}
