//! What Flux and Argo CD make of a repository on its way to the cluster: charts that they render, and patches.
//!
//! Nothing is rendered or patched here. This only tells where a ScyllaCluster may change unseen.

mod changes;
mod ingredients;
mod patches;
mod release;
mod tree;

pub use changes::{GitOpsSide, ReleaseChange, changed_releases};
pub use patches::patches_a_cluster;
pub use release::is_release;
pub use tree::Tree;

use super::Document;

fn is_of_flux(document: &Document) -> bool {
    document.api_version().contains("fluxcd.io/")
}

fn is_of_argo(document: &Document) -> bool {
    document.api_version().contains("argoproj.io/")
}
