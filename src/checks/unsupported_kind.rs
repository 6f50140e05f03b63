//! Input that cannot be planned. It stops the command while the manifests are loaded.

use super::Check;
use super::needs::nothing_more;
use crate::model::finding::{FindingKind, Severity};

pub const UNSUPPORTED_KIND: FindingKind = FindingKind {
    id: "unsupported-kind",
    severity: Severity::Error,
    meaning: "The input has a ScyllaDBDatacenter, a ScyllaDBCluster, or a change by way of Flux or Argo CD that may reach a ScyllaCluster and cannot be rendered. Those cannot be planned. The command fails unless this is allowed.",
    advice: "Review those objects by hand, and pass `--allow unsupported-kind` to plan the rest.",
};

pub const CHECK: Check = Check { defines: &[UNSUPPORTED_KIND], needs: nothing_more, run: &[] };
