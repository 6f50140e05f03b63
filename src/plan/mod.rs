//! From two sets of objects to plans. Nothing here does I/O.

pub mod irreversible;
pub mod next_step;
pub mod node_work;
pub mod operator_config;
pub mod removal;
pub mod saved;
#[cfg(test)]
mod settled_tests;
pub mod staging;

use std::sync::Arc;

use serde::Serialize;

use crate::checks;
use crate::engine::goal::Goal;
use crate::engine::route::{self, Outcome, Route, StepKind};
use crate::input::changes::{self, Change, Class};
use crate::input::databases::{self, Peer};
use crate::input::plan_input::PlanInput;
use crate::input::surroundings::{ApplyRunner, Surroundings};
use crate::k8s::write::Via;
use crate::manifest::Location;
use crate::model::assumption::Assumption;
use crate::model::finding::{Finding, Severity};
use crate::model::node_work::Runbook;
use crate::model::settings::{FailOn, RouteKind, Settings};
use crate::model::state::State;
use crate::model::target::Target;
use crate::observe::budgets;
use crate::operator::cluster::ScyllaCluster;
use crate::scylladb::database::{Database, QuorumRequirement};
use irreversible::Irreversible;
use next_step::NextStep;

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Plan {
    pub target: Target,
    pub operation: PlanOperation,
    /// The minor, as in `1.21`.
    pub operator_version: String,
    pub operator_release: String,
    pub via: Via,
    /// The route whose findings are listed and gated.
    pub route: RouteKind,
    /// Whether the gate lets it through.
    pub passes: bool,
    /// What the gated route does that cannot be undone.
    pub irreversible: Vec<Irreversible>,
    /// Only `plan` gives it.
    #[serde(flatten)]
    pub next: Option<NextStep>,
    /// Who runs the cluster's unfinished apply, if it has one and its lock was read.
    #[serde(skip)]
    pub apply: Option<ApplyRunner>,
    /// A HelmRelease or an Application deploys it, so `apply` cannot write it.
    #[serde(skip)]
    pub is_of_a_release: bool,
    /// Whether `apply --safe` would begin, as far as the checks that were run tell.
    #[serde(skip)]
    pub safe_route_is_open: bool,
    pub changes: Vec<Change>,
    pub replication: Vec<Arc<QuorumRequirement>>,
    pub direct: Route,
    pub safe: Route,
    pub findings: Vec<Finding>,
    #[serde(flatten, serialize_with = "crate::model::assumption::serialize")]
    pub assumptions: Vec<Assumption>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub location: Option<Location>,
    /// Where the manifest came from, even if that has no lines.
    #[serde(skip)]
    pub source: Location,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub staging: Option<staging::Staging>,
    /// How many racks the desired cluster has.
    #[serde(skip)]
    pub racks: usize,
    /// The object before and after.
    #[serde(skip)]
    pub sides: [Side; 2],
}

#[derive(Clone, Debug)]
pub enum Side {
    Absent,
    Cluster(Arc<ScyllaCluster>),
    Other(serde_json::Value),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum PlanOperation {
    Create,
    Update,
    Delete,
    Restart,
    Replace,
    Drain,
}

impl PlanOperation {
    /// Whether no manifest is written, so that there is no direct route.
    pub fn is_a_runbook(self) -> bool {
        matches!(self, Self::Restart | Self::Replace | Self::Drain)
    }
}

impl Plan {
    pub fn gated_route(&self) -> &Route {
        match self.route {
            RouteKind::Direct => &self.direct,
            RouteKind::Safe => &self.safe,
        }
    }

    pub fn has_changes(&self) -> bool {
        self.operation != PlanOperation::Update || !self.changes.is_empty() || !self.gated_route().steps.is_empty()
    }

    /// All that a report needs but for a diff, at a tenth of the size.
    pub fn without_its_objects(mut self) -> Self {
        for route in [&mut self.direct, &mut self.safe] {
            route.end = State::vacant(route.end.operator.clone());
            route.steps.iter_mut().for_each(|step| step.labels = None);
        }
        Self { sides: [Side::Absent, Side::Absent], ..self }
    }

    pub fn scales(&self) -> bool {
        self.direct.count(StepKind::Add) + self.direct.count(StepKind::Decommission) > 0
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
            FailOn::Irreversible => has_error || !self.irreversible.is_empty(),
            FailOn::Restart => has_error || self.gated_route().count(StepKind::Restart) > 0,
            FailOn::Change => has_error || self.has_changes(),
        }
    }
}

/// One plan for each input, in order.
pub fn plan_all(inputs: &[PlanInput], surroundings: &Surroundings) -> Vec<Plan> {
    let peers = databases::PeerIndex::new(inputs, surroundings);
    crate::util::parallel::map(inputs, |input| plan(input, &peers.of(input), surroundings))
}

pub fn plan(input: &PlanInput, peers: &[Peer], surroundings: &Surroundings) -> Plan {
    let before = &input.before;
    let settings = &input.settings;
    let mut assumptions = input.assumptions.clone();
    let database = databases::database(input, peers, &mut assumptions);
    let (safe, (direct, changes)) = crate::util::parallel::both(
        input.has_many_racks(),
        || safe_route(input, &input.goal(), &database),
        || {
            (
                direct_route(input, &databases::while_peers_roll(&database, peers), surroundings),
                changes::classify(input),
            )
        },
    );

    let route = if settings.route == RouteKind::Safe { &safe } else { &direct };
    let context =
        checks::Context { input, peers, surroundings, database: &database, changes: &changes, route, safe: &safe };
    let mut findings = checks::run(&context);
    let irreversible = irreversible::of(&context);
    let safe_route_is_open = next_step::safe_route_is_open(&context, &findings);
    let changes = checks::settings::rows(&context);
    // A review shows the changed lines, so a finding about no one field goes to the change that moves nodes.
    let cause =
        changes.iter().find(|change| change.restarts_pods || change.class == Class::Scaling).map(|change| &change.path);
    for finding in &mut findings {
        finding.location = finding.location.take().or_else(|| input.locate(finding.path.as_ref().or(cause)));
    }

    let release = before.operator.release;
    Plan {
        target: input.target(surroundings),
        operation: match input.work().runbook {
            Runbook::Change if before.exists => PlanOperation::Update,
            Runbook::Change => PlanOperation::Create,
            Runbook::Restart => PlanOperation::Restart,
            Runbook::Replace => PlanOperation::Replace,
            Runbook::Drain => PlanOperation::Drain,
        },
        operator_version: release.minor_name(),
        operator_release: release.to_string(),
        via: input.via,
        route: settings.route,
        passes: true,
        irreversible,
        next: None,
        apply: surroundings.runners.get(input.id()).cloned(),
        is_of_a_release: input.manifest.release().is_some(),
        safe_route_is_open,
        changes,
        replication: database.requirements,
        direct,
        safe,
        findings,
        assumptions,
        location: input.locate(None),
        source: input.manifest.location(),
        staging: None,
        racks: input.desired.racks().len(),
        sides: [
            if before.exists { Side::Cluster(before.cluster.clone()) } else { Side::Absent },
            Side::Cluster(input.desired.clone()),
        ],
    }
    .gated(settings)
}

fn direct_route(input: &PlanInput, database: &Database, surroundings: &Surroundings) -> Route {
    if !input.rejections.is_empty() {
        return Route::barred(Outcome::Rejected, &input.before);
    }
    // Budgets in the input are written along with the cluster.
    let mut state = input.before.clone();
    for source in [&surroundings.current, &surroundings.input] {
        budgets::add(&mut state, source, &surroundings.current, &input.desired_templates);
    }
    route::direct(&state, &input.desired, database)
}

fn safe_route(input: &PlanInput, goal: &Goal, database: &Database) -> Route {
    if !input.rejections.iter().all(|rejection| input.gets_past(rejection)) {
        return Route::barred(Outcome::Rejected, &input.before);
    }
    route::safe(&input.before, goal, database)
}
