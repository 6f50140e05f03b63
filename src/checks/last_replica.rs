//! A replace that would delete the only copy of some data. The gate refuses one that it knows of.

use super::needs::nothing_more;
use super::{Check, Context};
use crate::engine::route::StepKind;
use crate::input::answers::Probing;
use crate::model::finding::{Finding, FindingKind, Severity};
use crate::util::words;

pub const LAST_REPLICA: FindingKind = FindingKind {
    id: "last-replica",
    severity: Severity::Error,
    meaning: "A node that is to be replaced has the only replica of some keyspace, so its data could not be rebuilt. No override opens the gate. It is also raised where nothing tells how the keyspaces are replicated; with `--no-probe`, as a warning.",
    advice: "Raise the keyspace's replication factor and repair it first. If the disk is lost, restore a backup.",
};

pub const CHECK: Check = Check { defines: &[LAST_REPLICA], needs: nothing_more, run: &[replication_unknown] };

fn replication_unknown(context: &Context) -> Vec<Finding> {
    let pods = words::list(context.route.steps_of(StepKind::Replace).filter_map(|step| step.pod.as_ref()));
    if pods.is_empty() || !context.input.keyspaces().is_empty() {
        return Vec::new();
    }
    let message = format!(
        "Nothing tells how the keyspaces are replicated. Any with a single replica loses what it has on {pods}."
    );
    let finding = Finding::new(LAST_REPLICA, message, "Let the plugin ask ScyllaDB, or give --schema or --rf.");
    vec![if context.input.probing() == Probing::Off { finding.with_severity(Severity::Warning) } else { finding }]
}
