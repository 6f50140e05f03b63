//! The hazards that a plan is checked for. Each check is a pure function from the plan's parts to findings.

mod arguments;
mod budgets;
mod config;
mod connections;
mod hand_edits;
mod launch;
mod manifest;
mod obstacles;
mod operator_upgrade;
mod orphans;
mod placement;
mod quorum;
mod resizes;
mod resources;
mod restart_budget;
mod restarts;
mod scaling;
mod selectors;
mod settings;
mod startup;
mod unrest;
mod upgrade;

use std::collections::BTreeSet;

use serde_json::Value;

use crate::availability::database::Database;
use crate::engine::route::{Route, Step, StepKind};
use crate::engine::state::State;
use crate::finding::Finding;
use crate::object::{Cluster, Id};
use crate::operator::release::Release;
use crate::plan::changes::Change;
use crate::plan::input::World;
use crate::plan::settings::RouteKind;
use crate::plan::subject::Subject;
use crate::snapshot::inventory::Kind;
use crate::words;

pub use manifest::of_rejection;
pub use obstacles::of_refusal;
pub use operator_upgrade::CLUSTER_DEFINITION;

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
    manifest::removal_behind_a_lagging_status,
    manifest::without_effect,
    manifest::unknown_operator,
    settings::unused,
    orphans::misfits,
    orphans::old_data,
    obstacles::dead_end,
    obstacles::troubled_nodes,
    obstacles::deleted_claims,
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
    hand_edits::undone,
    restart_budget::exceeded,
    budgets::health,
    budgets::cleanup,
    selectors::mismatches,
    arguments::flags,
    arguments::sysctls,
    resources::memory,
    resources::resharding,
    resources::stop_budget,
    config::config_maps,
    startup::identity,
    startup::rack_validity,
    startup::missing_mounts,
    connections::local_traffic,
    connections::alternator_authorization,
    connections::network_policies,
    placement::shared_hosts,
    placement::unschedulable,
    placement::moved_racks,
    scaling::below_replication,
    scaling::dip_below_replication,
    scaling::stranded_tablets,
    scaling::deleted_volumes,
    scaling::reused_seats,
    scaling::shifted_racks,
    upgrade::path,
    upgrade::repository,
    upgrade::hooks,
    upgrade::support,
    operator_upgrade::path,
    operator_upgrade::refused_specs,
    operator_upgrade::definitions,
    operator_upgrade::floating_tag,
];

pub fn run(context: &Context) -> Vec<Finding> {
    let mut findings = context.subject.notices.clone();
    findings.extend(CHECKS.iter().flat_map(|check| check(context)));
    launch::advise_no_restart_into_a_crash(&mut findings);
    findings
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

    /// The release that the cluster has run under so far.
    pub fn former_release(&self) -> Release {
        self.subject.leaving.unwrap_or(self.release())
    }

    /// An object that is there now, in the cluster's namespace unless its kind has none.
    pub fn existing(&self, kind: Kind, name: &str) -> Option<&Value> {
        self.world.current.get(kind, &self.desired().id.namespace, name)
    }

    /// An object that is written along with the cluster. The safe route writes none of these.
    pub fn written(&self, kind: Kind, name: &str) -> Option<&Value> {
        self.world.input.get(kind, &self.desired().id.namespace, name)
    }

    /// Whether a ConfigMap is known not to be there now.
    pub fn lacks_config_map(&self, name: &str) -> bool {
        // Every namespace has this one, so files that hold it hold all ConfigMaps.
        let all_are_at_hand = self.existing(Kind::ConfigMap, "kube-root-ca.crt").is_some();
        (all_are_at_hand && self.existing(Kind::ConfigMap, name).is_none())
            || self.world.current.is_absent(Kind::ConfigMap, &self.desired().id.namespace, name)
    }

    /// A node's volume claim.
    pub fn claim_of(&self, pod: &str) -> Option<&Value> {
        self.existing(Kind::PersistentVolumeClaim, &claim_name(pod))
    }

    pub fn volume_of(&self, pod: &str) -> Option<&Value> {
        self.existing(Kind::PersistentVolume, self.claim_of(pod)?["spec"]["volumeName"].as_str()?)
    }

    /// A kubectl command in the cluster's namespace, as in `kubectl label service c-client -n db`.
    pub fn kubectl(&self, verb: &str, name: &str) -> String {
        format!("kubectl {verb} {} -n {}", words::shell(name), words::shell(&self.desired().id.namespace))
    }

    pub fn is_direct(&self) -> bool {
        self.subject.settings.route == RouteKind::Direct
    }

    /// Whether the route starts or stops any node.
    pub fn moves_nodes(&self) -> bool {
        self.route.steps.iter().any(|step| step.action.moves_a_node())
    }
}

fn claim_name(pod: &str) -> String {
    format!("data-{pod}")
}

/// The racks in which these steps start a ScyllaDB process.
fn started_racks<'a>(steps: impl IntoIterator<Item = &'a Step>) -> BTreeSet<&'a str> {
    let starts = steps.into_iter().filter(|step| matches!(step.action, StepKind::Add | StepKind::Restart));
    starts.filter_map(|step| step.rack.as_deref()).collect()
}

/// One of our commands for a cluster, as in `kubectl scylla apply --safe c -n db`.
pub fn command(verb: &str, id: &Id) -> String {
    format!("kubectl scylla {verb} {} -n {}", words::shell(&id.name), words::shell(&id.namespace))
}
