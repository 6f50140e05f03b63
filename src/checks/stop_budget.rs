//! A pod that is killed before ScyllaDB can shut down.

use super::needs::nothing_more;
use super::shared::launch::{self, Hazard};
use super::{Check, Context};
use crate::k8s::path::Path;
use crate::model::finding::{Finding, FindingKind, Severity};
use crate::operator::release::{Behaviour, STOP_SECONDS};

pub const STOP_BUDGET: FindingKind = FindingKind {
    id: "stop-budget",
    severity: Severity::Warning,
    meaning: "`minTerminationGracePeriodSeconds` uses up the 900 seconds that a pod has to stop, so ScyllaDB is killed and not shut down.",
    advice: "Keep it well below 900.",
};

pub const CHECK: Check = Check { defines: &[STOP_BUDGET], needs: nothing_more, run: &[stop_budget] };

fn stop_budget(context: &Context) -> Vec<Finding> {
    launch::judge(context, |cluster, release| {
        let delay = cluster.spec.min_termination_grace_period_seconds;
        let too_long = delay.filter(|&delay| delay >= STOP_SECONDS && release.does(Behaviour::SleepsBeforeStop));
        let hazard = |delay: i32| {
            let message = format!(
                "A stopping pod first waits {delay} seconds, but is killed after {STOP_SECONDS}, which cannot be raised. ScyllaDB gets no time to shut down."
            );
            let remedy = "Keep it to what your load balancer needs to drop an endpoint, such as 60.";
            let finding = Finding::new(STOP_BUDGET, message, remedy);
            Hazard { cause: delay.to_string(), finding: finding.at(Path::of("spec.minTerminationGracePeriodSeconds")) }
        };
        too_long.map(hazard).into_iter().collect()
    })
}
