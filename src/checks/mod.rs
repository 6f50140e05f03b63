//! The hazards that a plan is checked for. Each check is a pure function from the plan's parts to findings.

mod budgets;
mod manifest;
mod obstacles;
mod quorum;
mod restart_budget;
mod restarts;
mod unrest;

use crate::availability::database::Database;
use crate::engine::route::Route;
use crate::engine::state::State;
use crate::finding::Finding;
use crate::object::{Cluster, Id};
use crate::operator::release::Release;
use crate::plan::changes::Change;
use crate::plan::input::World;
use crate::plan::settings::RouteKind;
use crate::plan::subject::Subject;
use crate::words;

pub use obstacles::of_refusal;

pub struct Context<'a> {
    pub subject: &'a Subject,
    pub world: &'a World,
    pub database: &'a Database,
    pub changes: &'a [Change],
    /// The route whose findings are wanted.
    pub route: &'a Route,
    pub safe: &'a Route,
}

const CHECKS: &[fn(&Context) -> Vec<Finding>] = &[
    manifest::rejections,
    manifest::unruled_fields,
    manifest::emptied_racks,
    manifest::without_effect,
    manifest::unknown_operator,
    obstacles::dead_end,
    obstacles::troubled_nodes,
    obstacles::decommission_marks,
    obstacles::holds,
    obstacles::rollout_in_flight,
    unrest::unsettled,
    quorum::replicas,
    quorum::internal_keyspaces,
    quorum::raft,
    restarts::redundant,
    restarts::bookkeeping,
    restarts::repeated,
    restart_budget::exceeded,
    budgets::health,
];

pub fn run(context: &Context) -> Vec<Finding> {
    CHECKS.iter().flat_map(|check| check(context)).collect()
}

impl Context<'_> {
    pub fn before(&self) -> &State {
        &self.subject.before
    }

    pub fn desired(&self) -> &Cluster {
        &self.subject.desired
    }

    pub fn release(&self) -> Release {
        self.before().operator.release
    }

    pub fn is_direct(&self) -> bool {
        self.subject.settings.route == RouteKind::Direct
    }

    /// Whether the route starts or stops any node.
    pub fn moves_nodes(&self) -> bool {
        self.route.steps.iter().any(|step| step.action.moves_a_node())
    }
}

/// One of our commands for a cluster, as in `kubectl scylla apply --safe c -n db`.
pub fn command(verb: &str, id: &Id) -> String {
    format!("kubectl scylla {verb} {} -n {}", words::shell(&id.name), words::shell(&id.namespace))
}
