//! The node-exporter container, whose image is the one setting of the ScyllaOperatorConfig that reaches ScyllaDB's pods.

use serde_json::Value;

use super::dead_ends::strict_version;
use super::release::{Behaviour, Release};

pub const IMAGE_FIELD: &str = "scyllaDBNodeExporterImage";

/// A change of the image. Null stands for the operator's default.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ImageChange {
    pub before: Value,
    pub after: Value,
}

/// Earlier images of ScyllaDB bring their own exporter.
pub fn runs_beside(tag: &str, release: Release) -> bool {
    release.does(Behaviour::RunsNodeExporter)
        && strict_version(tag).is_some_and(|version| (version.major, version.minor) >= (2026, 3))
}
