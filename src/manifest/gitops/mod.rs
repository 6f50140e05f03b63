//! What Flux and Argo CD make of a repository on its way to the cluster, told by the user's own Helm, kustomize and flux.
//!
//! [`delivery`] takes one side's manifests through the Kustomizations and Applications that deploy them. [`changes`] then
//! pairs the two sides, and [`comparison`] has the charts of those releases rendered that may make a cluster and differ.
//! What cannot be told is carried along as a doubt, and is refused only if the two sides differ in it.

mod argo;
mod carrier;
mod changes;
mod charts;
mod comparison;
mod deletions;
mod delivery;
mod flux;
mod hindrance;
mod ingredients;
mod outcome;
mod overlay;
mod patches;
mod pruning;
mod recipe;
mod release;
mod scratch;
mod side;
mod tree;
mod variables;

pub use charts::{Charts, GivenChart};
pub use comparison::{Baseline, Comparison, Unchanged, Unplannable, as_delivered, compare};
pub use pruning::{is_a_foundation, is_the_clusters_definition};
pub(super) use release::has_its_chart_in;
pub use side::GitOpsSide;
pub use tree::Tree;

use super::Document;
use crate::k8s::kind::{GROUP, KIND};

/// Whether it has Flux, Argo CD or k3s deploy something.
pub fn is_a_deployer(document: &Document) -> bool {
    release::is_release(document) || is_flux_kustomization(document)
}

fn is_of_flux(document: &Document) -> bool {
    document.api_version().contains("fluxcd.io/")
}

fn is_of_argo(document: &Document) -> bool {
    document.api_version().contains("argoproj.io/")
}

fn is_flux_kustomization(document: &Document) -> bool {
    is_of_flux(document) && document.kind() == "Kustomization"
}

fn is_a_database(document: &Document) -> bool {
    document.api_version().starts_with(GROUP)
        && matches!(document.kind(), KIND | "ScyllaDBDatacenter" | "ScyllaDBCluster")
}
