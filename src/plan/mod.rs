//! From two sets of objects to plans. Nothing here does I/O.

pub mod answers;
pub mod changes;
pub mod databases;
pub mod evidence;
pub mod gathered;
pub mod input;
pub mod keyspaces;
pub mod operator_config;
pub mod reading;
pub mod removal;
pub mod saved;
mod schema_dump;
pub mod settings;
#[cfg(test)]
mod settled_tests;
pub mod sighting;
pub mod sorting;
pub mod staging;
pub mod subject;

use std::sync::Arc;

use serde::Serialize;

use crate::assumption::Assumption;
use crate::availability::database::{Database, Demand};
use crate::checks;
use crate::engine::decision::Goal;
use crate::engine::route::{self, Outcome, Route, StepKind};
use crate::finding::{Finding, Severity};
use crate::manifest::Location;
use crate::object::write::Via;
use crate::object::{Cluster, Id, KIND};
use crate::operator::admission::Ground;
use crate::snapshot::budgets;
use changes::{Change, Class};
use databases::Peer;
use input::World;
use settings::{FailOn, RouteKind, Settings};
use subject::Subject;

/// The most members that one cluster may have. It bounds the length of a plan.
pub const MOST_MEMBERS: u32 = 10_000;

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Plan {
    pub target: Target,
    pub operation: Operation,
    /// The minor, as in `1.21`.
    pub operator_version: String,
    pub operator_release: String,
    pub via: Via,
    /// The route whose findings are listed and gated.
    pub route: RouteKind,
    /// Whether the gate lets it through.
    pub passes: bool,
    pub changes: Vec<Change>,
    pub replication: Vec<Arc<Demand>>,
    pub direct: Route,
    pub safe: Route,
    pub findings: Vec<Finding>,
    #[serde(flatten, serialize_with = "crate::assumption::serialize")]
    pub assumptions: Vec<Assumption>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub location: Option<Location>,
    /// Where the manifest came from, even if that has no lines.
    #[serde(skip)]
    pub source: Location,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub staging: Option<staging::Staging>,
    /// The object before and after.
    #[serde(skip)]
    pub sides: [Side; 2],
}

#[derive(Clone, Debug)]
pub enum Side {
    Absent,
    Cluster(Arc<Cluster>),
    Other(serde_json::Value),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Target {
    pub kind: &'static str,
    #[serde(flatten)]
    pub id: Id,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Operation {
    Create,
    Update,
    Delete,
}

impl Plan {
    pub fn gated_route(&self) -> &Route {
        match self.route {
            RouteKind::Direct => &self.direct,
            RouteKind::Safe => &self.safe,
        }
    }

    pub fn has_changes(&self) -> bool {
        self.operation != Operation::Update || !self.changes.is_empty() || !self.gated_route().steps.is_empty()
    }

    /// The worst finding that is not excused.
    pub fn severity(&self) -> Option<Severity> {
        self.findings.iter().filter(|finding| !finding.allowed).map(|finding| finding.severity).max()
    }

    /// Excuses the findings that are allowed, puts the worst first, and decides whether it passes.
    fn gated(mut self, settings: &Settings) -> Self {
        self.findings.iter_mut().for_each(|finding| settings.excuse(finding));
        self.findings.sort_by_key(|finding| std::cmp::Reverse(finding.severity));
        Self { passes: !self.fails_on(settings.fail_on), ..self }
    }

    pub fn fails_on(&self, level: FailOn) -> bool {
        let has_error = self.severity() == Some(Severity::Error);
        match level {
            FailOn::Never => false,
            FailOn::Error => has_error,
            FailOn::Warning => self.severity() >= Some(Severity::Warning),
            FailOn::Restart => has_error || self.gated_route().count(StepKind::Restart) > 0,
            FailOn::Change => has_error || self.has_changes(),
        }
    }
}

/// One plan for each subject, in order.
pub fn plan_all(subjects: &[Subject], world: &World) -> Vec<Plan> {
    let peers = databases::Directory::new(subjects, world);
    crate::parallel::map(subjects, |subject| plan(subject, &peers.of(subject), world))
}

pub fn plan(subject: &Subject, peers: &[Peer], world: &World) -> Plan {
    let (before, settings) = (&subject.before, &subject.settings);
    let mut assumptions = subject.assumptions.clone();
    let database = databases::database(subject, peers, &mut assumptions);
    let direct = direct_route(subject, &databases::while_peers_roll(&database, peers), world);
    let safe = safe_route(subject, &subject.goal(), &database);
    let changes = changes::classify(subject);

    let route = if settings.route == RouteKind::Safe { &safe } else { &direct };
    let mut findings =
        checks::run(&checks::Context { subject, world, database: &database, changes: &changes, route, safe: &safe });
    let mut missing = evidence::all_missing(subject, peers, &world.current);
    missing.retain(|missing| missing.could_change_the_verdict(subject, route, world));
    findings.extend(evidence::finding(&missing));
    // A review shows the changed lines, so a finding about no one field goes to the change that moves nodes.
    let cause =
        changes.iter().find(|change| change.restarts_pods || change.class == Class::Scaling).map(|change| &change.path);
    for finding in &mut findings {
        finding.location = finding.location.take().or_else(|| subject.locate(finding.path.as_ref().or(cause)));
    }

    let release = before.operator.release;
    Plan {
        target: Target { kind: KIND, id: subject.desired.id.clone() },
        operation: if before.exists { Operation::Update } else { Operation::Create },
        operator_version: release.minor_name(),
        operator_release: release.to_string(),
        via: subject.via,
        route: settings.route,
        passes: true,
        changes,
        replication: database.demands,
        direct,
        safe,
        findings,
        assumptions,
        location: subject.locate(None),
        source: subject.manifest.location(),
        staging: None,
        sides: [
            if before.exists { Side::Cluster(before.cluster.clone()) } else { Side::Absent },
            Side::Cluster(subject.desired.clone()),
        ],
    }
    .gated(settings)
}

fn direct_route(subject: &Subject, database: &Database, world: &World) -> Route {
    if !subject.rejections.is_empty() {
        return Route::barred(Outcome::Rejected, &subject.before);
    }
    // Budgets in the input are written along with the cluster.
    let mut state = subject.before.clone();
    for source in [&world.current, &world.input] {
        budgets::add(&mut state, source, &world.current, &subject.coming);
    }
    route::direct(&state, &subject.desired, database)
}

fn safe_route(subject: &Subject, goal: &Goal, database: &Database) -> Route {
    if subject.rejections.iter().any(|rejection| rejection.ground != Ground::RackNotEmpty) {
        return Route::barred(Outcome::Rejected, &subject.before);
    }
    route::safe(&subject.before, goal, database)
}
