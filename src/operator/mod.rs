//! All that we believe about scylla-operator, by release.

pub mod admission;
pub mod capacity;
pub mod cluster;
pub mod config;
pub mod dead_ends;
pub mod fields;
pub mod hand_edits;
pub mod handoff;
pub mod labels;
pub mod names;
pub mod node_exporter;
pub mod observed;
pub mod parallel;
pub mod pod_demands;
pub mod pod_inputs;
#[cfg(test)]
mod pod_inputs_tests;
pub mod references;
pub mod release;
pub mod schedule;
pub mod schema;
pub mod spec;
pub mod startup;
mod syntax;
pub mod template;
mod tidy;

use release::Release;

/// The operator that manages a cluster.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Operator {
    pub release: Release,
    /// The image that it puts in ScyllaDB pods as their sidecar, where we know it.
    pub image: Option<String>,
    /// Known only in the plan of a change of it.
    pub node_exporter_image: Option<String>,
}

impl From<Release> for Operator {
    fn from(release: Release) -> Self {
        Self { release, image: None, node_exporter_image: None }
    }
}
