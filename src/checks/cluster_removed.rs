//! A cluster that is no longer in the input. Its plan raises this, and has no route to check.

use super::Check;
use super::needs::nothing_more;
use crate::model::finding::{FindingKind, Severity};

pub const CLUSTER_REMOVED: FindingKind = FindingKind {
    id: "cluster-removed",
    severity: Severity::Error,
    meaning: "A ScyllaCluster is no longer in the input. A tool that prunes deletes it, with all of its pods.",
    advice: "Put it back, or allow the finding for that cluster.",
};

pub const CHECK: Check = Check { defines: &[CLUSTER_REMOVED], needs: nothing_more, run: &[] };
