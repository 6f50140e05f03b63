//! The Jobs that follow an add or a decommission.

use super::needs::nothing_more;
use super::pdb_blocked::{PDB_BLOCKED, cleanup_remedy, selects_cleanup};
use super::{Check, Context};
use crate::engine::route::{Outcome, StepKind};
use crate::k8s::budget::{Budget, OtherPod, Owner};
use crate::model::finding::{Finding, FindingKind, Severity};
use crate::operator::labels;
use crate::util::words;

pub const CLEANUP_JOBS: FindingKind = FindingKind {
    id: "cleanup-jobs",
    severity: Severity::Info,
    meaning: "After nodes join or leave, the operator runs a cleanup Job for the others, and reports Progressing until those end. It is a warning where the client Service selects their pods, as it does on operators 1.15 to 1.20.",
    advice: "Allow time for them.",
};

pub const CHECK: Check = Check { defines: &[CLEANUP_JOBS], needs: nothing_more, run: &[cleanup] };

/// The Jobs that follow every change of the token ring.
fn cleanup(context: &Context) -> Vec<Finding> {
    let route = context.route;
    let end = &context.route.end;
    let last_scaling =
        route.steps.iter().rposition(|step| matches!(step.action, StepKind::Add | StepKind::Decommission));
    if route.outcome != Outcome::Completes {
        return Vec::new();
    }
    let Some(last) = last_scaling else { return Vec::new() };
    // A node is exempt for the first ring that it sees.
    let nodes = end.node_counts().nodes().saturating_sub((route.steps[last].action == StepKind::Add).into());
    if nodes == 0 {
        return Vec::new();
    }
    let jobs = format!(
        "After {}, the operator runs a cleanup Job on {}",
        route.steps[last],
        words::count(nodes as usize, "node")
    );
    let is_broken_by_them = |budget: &&Budget| {
        let pod = OtherPod { name: String::new(), ready: true, owner: Owner::Unscalable(String::new()) };
        let with_a_job = Budget { other_pods: vec![pod], ..(*budget).clone() };
        selects_cleanup(context, budget) && end.allowance(&with_a_job, None).sync_failed
    };
    let blocking = end.budgets.iter().filter(is_broken_by_them).map(|budget| {
        let message = format!("{jobs}. PodDisruptionBudget {} will select their pods, which it cannot count, and block every drain until they end.", budget.name);
        Finding::new(PDB_BLOCKED, message, format!("Plan no drain until then; {}", cleanup_remedy(context, budget)))
    });
    let mut findings: Vec<_> = blocking.collect();
    let (cluster, release) = (context.desired(), context.release());
    if context.before().exists
        && labels::client_service_selector(cluster, release).matches(&labels::of_cleanup_pod(cluster, release))
    {
        let message = format!(
            "{jobs}. The Service {}-client selects their pods too, which refuse the new connections that it sends them until they end.",
            cluster.id.name
        );
        let remedy = "Upgrade the operator to 1.21 first, or have clients retry their first connection or make it through the nodes' own Services.";
        findings.push(Finding::new(CLEANUP_JOBS, message, remedy).with_severity(Severity::Warning));
    }
    if findings.is_empty() && context.before().exists {
        let message = format!("{jobs}, and reports Progressing until they end. They do not block drains.");
        findings.push(Finding::new(CLEANUP_JOBS, message, "Allow time for them; `apply --safe` waits."));
    }
    findings
}
