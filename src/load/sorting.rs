//! Sorts documents into the clusters to plan and the objects around them.

use crate::k8s::kind::{API_VERSION, GROUP, KIND};
use crate::manifest::{Document, ManifestError};
use crate::operator::config;
use crate::util::json::Lenient;

/// The documents of one side, by what can be done with them.
#[derive(Clone, Debug, Default)]
pub struct Sorted {
    pub clusters: Vec<Document>,
    pub operator_configs: Vec<Document>,
    /// ScyllaDB that is described by a kind which we cannot plan.
    pub unsupported: Vec<Document>,
    pub others: Vec<Document>,
}

impl Sorted {
    pub fn has_nothing_to_plan(&self) -> bool {
        self.clusters.is_empty() && self.operator_configs.is_empty()
    }
}

pub fn sort(documents: Vec<Document>) -> Result<Sorted, ManifestError> {
    let mut sorted = Sorted::default();
    for document in documents {
        let is_ours = document.api_version().split('/').next() == Some(GROUP);
        let refuse = |pointer, cause: String| Err(ManifestError::at(document.locate(pointer), cause));
        match document.kind() {
            KIND if document.api_version() != API_VERSION => {
                return refuse(
                    "/apiVersion",
                    format!("a ScyllaCluster's apiVersion is {API_VERSION}, not {:?}", document.api_version()),
                );
            }
            KIND if document.name().is_empty() => {
                return refuse("/metadata/name", "this ScyllaCluster has no metadata.name".into());
            }
            KIND => sorted.clusters.push(document),
            config::CONFIG_KIND if is_ours => sorted.operator_configs.push(document),
            "Cluster" if is_ours => {
                return refuse(
                    "/kind",
                    format!(
                        "the kind Cluster is from before scylla-operator 1.0; it is now ScyllaCluster, in {API_VERSION}"
                    ),
                );
            }
            _ if is_unsupported(&document) => sorted.unsupported.push(document),
            kind if is_ours && strsim::levenshtein(&kind.to_lowercase(), "scyllacluster") <= 1 => {
                return refuse("/kind", format!("there is no kind {kind}; did you mean ScyllaCluster?"));
            }
            kind if is_cluster_in_disguise(&document) => {
                let cause = format!(
                    "this looks like a {KIND} in {API_VERSION}, but says {:?} in {:?}",
                    kind,
                    document.api_version()
                );
                return refuse("/kind", cause);
            }
            _ => sorted.others.push(document),
        }
    }
    Ok(sorted)
}

/// The operator makes a ScyllaDBDatacenter of each ScyllaCluster, and that one is no manifest of the user's.
pub fn is_unsupported(document: &Document) -> bool {
    let is_generated = document.value["metadata"]["ownerReferences"].items().iter().any(|owner| owner["kind"] == KIND);
    let is_another_kind = matches!(document.kind(), "ScyllaDBDatacenter" | "ScyllaDBCluster")
        && document.api_version().starts_with(GROUP);
    is_another_kind && !is_generated
}

/// Passing over a cluster whose type is mistyped would let its change through unplanned.
fn is_cluster_in_disguise(document: &Document) -> bool {
    let has_racks = document.value["spec"]["datacenter"]["racks"].is_array();
    document.kind().trim().eq_ignore_ascii_case(KIND) || (has_racks && document.api_version().contains(GROUP))
}
