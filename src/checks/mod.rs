//! The hazards that a plan is checked for. Each is one file, with its ids, their text, what it needs read, and its logic.

mod context;
pub mod needs;
mod shared;

use crate::model::finding::{Finding, FindingKind};
use crate::util::{parallel, spelling};
pub use context::Context;
use needs::{Outlook, Wanted};
use shared::launch;
pub use shared::refusal::of_refusal;

pub struct Check {
    /// The kinds of finding that this file defines. It may raise those of others too.
    pub defines: &'static [FindingKind],
    /// What a live plan reads for it, beyond the cluster's own objects.
    pub needs: fn(&Outlook) -> Vec<Wanted>,
    /// Pure functions, which run for either route.
    pub run: &'static [fn(&Context) -> Vec<Finding>],
}

macro_rules! registry {
    ($($check:ident,)*) => {
        $(pub mod $check;)*

        const CHECKS: &[Check] = &[$($check::CHECK),*];
    };
}

// Findings of one severity are listed in this order.
registry! {
    rejected,
    unknown_field,
    rack_emptied,
    lagging_status,
    removal_ignored,
    pending_restart,
    unknown_operator,
    setting_unused,
    orphaned_nodes,
    leftover_volume,
    rollout_stuck,
    gate_shut,
    healthy_node,
    last_replica,
    tied_to_host,
    plan_overtaken,
    unready_pod,
    claim_terminating,
    decommission_labels,
    rack_held,
    rollout_in_flight,
    database_unsettled,
    datacenter_mismatch,
    stale_seeds,
    datacenter_keyspaces,
    datacenter_in_use,
    arbiter_misused,
    quorum_loss,
    raft_majority_loss,
    redundant_rollout,
    client_side_apply,
    repeated_rollout,
    parallel_operations,
    template_edited,
    restart_budget,
    pdb_blocked,
    cleanup_jobs,
    selector_mismatch,
    scylla_args,
    sysctls,
    memory_per_shard,
    cpu_reshard,
    cpu_pinning,
    stop_budget,
    config_not_applied,
    node_identity,
    settings,
    rf_rack_invalid,
    missing_mounts,
    connections_cut,
    shared_host,
    unschedulable_pod,
    orphaned_node_cleanup,
    below_replication_factor,
    disk_space,
    maintenance_task,
    volumes_deleted,
    volume_growth,
    reused_names,
    rack_shift,
    upgrade_path,
    upgrade_hooks,
    support_matrix,
    operator_upgrade_path,
    crds_behind,
    floating_tag,
    evidence_missing,
    cluster_removed,
    no_current_cluster,
    unsupported_kind,
    unexpected_template,
    operator_config,
}

pub fn run(context: &Context) -> Vec<Finding> {
    let mut findings: Vec<_> = context.input.dormant_rejections.iter().map(rejected::for_the_next_change).collect();
    findings.extend(context.input.notices.iter().cloned());
    let run_all =
        |checks: &[Check]| Vec::from_iter(checks.iter().flat_map(|check| check.run).flat_map(|run| run(context)));
    let (first, second) = CHECKS.split_at(CHECKS.len() / 2);
    let (first, second) = parallel::both(context.input.has_many_racks(), || run_all(first), || run_all(second));
    findings.extend(first.into_iter().chain(second));
    launch::advise_no_restart_into_a_crash(&mut findings);
    findings
}

/// All that the checks want read for one cluster.
pub fn needs(outlook: &Outlook) -> Vec<Wanted> {
    CHECKS.iter().flat_map(|check| (check.needs)(outlook)).collect()
}

/// Every kind of finding, by id.
pub fn kinds() -> Vec<FindingKind> {
    let mut kinds: Vec<_> = CHECKS.iter().flat_map(|check| check.defines).copied().collect();
    kinds.sort_by_key(|kind| kind.id);
    kinds
}

#[derive(Debug, thiserror::Error)]
#[error("`{name}` is not a finding id{}", likely.map(|id| format!("; did you mean {id}?")).unwrap_or_default())]
pub struct UnknownFindingId {
    name: String,
    likely: Option<&'static str>,
}

pub fn kind_named(name: &str) -> Result<FindingKind, UnknownFindingId> {
    let kinds = kinds();
    match kinds.iter().find(|kind| kind.id == name) {
        Some(&kind) => Ok(kind),
        None => Err(UnknownFindingId {
            name: name.to_owned(),
            likely: spelling::likely(name, kinds.iter().map(|kind| kind.id)),
        }),
    }
}
