//! A creation that may be none. It is raised while the current side is loaded.

use super::Check;
use super::needs::nothing_more;
use crate::model::finding::{FindingKind, Severity};

pub const NO_CURRENT_CLUSTER: FindingKind = FindingKind {
    id: "no-current-cluster",
    severity: Severity::Warning,
    meaning: "`--current` has no ScyllaCluster at all, or git does not track the manifest. So it is planned as a creation, which is always safe.",
    advice: "Check the path, and pass -R if the manifests are in folders below it. To plan a creation, pass `--current /dev/null`, or add the file to git.",
};

pub const CHECK: Check = Check { defines: &[NO_CURRENT_CLUSTER], needs: nothing_more, run: &[] };
