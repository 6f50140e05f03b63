//! What the plan of a ScyllaOperatorConfig raises.

use super::Check;
use super::needs::nothing_more;
use crate::model::finding::{FindingKind, Severity};

pub const UNSUPPORTED_OVERRIDE: FindingKind = FindingKind {
    id: "unsupported-override",
    severity: Severity::Warning,
    meaning: "The ScyllaOperatorConfig pins an image or version that the operator would choose itself. ScyllaDB does not support a cluster that does, and its fixes and compatibility become yours to see to.",
    advice: "Remove the field. To pull from a private registry, mirror the operator's own image there and configure the nodes' registry mirror.",
};

pub const OPERATOR_CONFIG_STATUS: FindingKind = FindingKind {
    id: "operator-config-status",
    severity: Severity::Warning,
    meaning: "The ScyllaOperatorConfig is Degraded. It is only `info` when the operator has just not published its status yet: other controllers then wait, and nothing is broken.",
    advice: "Correct what the Degraded condition names; for a status that is not published, check that the operator runs.",
};

pub const UTILS_IMAGE_UNFIT: FindingKind = FindingKind {
    id: "utils-image-unfit",
    severity: Severity::Warning,
    meaning: "`scyllaUtilsImage` lacks what tuning needs, so the tuning Jobs fail. A ScyllaDB pod on a tuned host then waits for them, and does not start.",
    advice: "Use an image of ScyllaDB other than 2025.2.0, or remove the field.",
};

pub const FLEET_RESTART: FindingKind = FindingKind {
    id: "fleet-restart",
    severity: Severity::Warning,
    meaning: "The ScyllaOperatorConfig's node-exporter image changes, which restarts every pod that runs ScyllaDB 2026.3 or later. Written directly, all clusters roll at the same time.",
    advice: "Use `kubectl scylla apply --safe -f`, which holds those clusters and takes one at a time. If something else writes it, run `kubectl scylla hold -A` first.",
};

pub const CHECK: Check = Check {
    defines: &[UNSUPPORTED_OVERRIDE, OPERATOR_CONFIG_STATUS, UTILS_IMAGE_UNFIT, FLEET_RESTART],
    needs: nothing_more,
    run: &[],
};
