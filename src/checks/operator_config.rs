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

pub const CHECK: Check =
    Check { defines: &[UNSUPPORTED_OVERRIDE, OPERATOR_CONFIG_STATUS], needs: nothing_more, run: &[] };
