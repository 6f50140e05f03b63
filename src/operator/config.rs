//! The ScyllaOperatorConfig: one object, named `cluster`, whose settings hold for the whole fleet.

use super::fields::{Field, Need, Shape, field};
use super::node_exporter::IMAGE_FIELD;
use crate::k8s::kind::Kind;
use crate::scylladb::version::Version;

pub const CONFIG_KIND: &str = "ScyllaOperatorConfig";
/// The operator reads no other.
pub const NAME: &str = "cluster";

/// Under the name of the kind, which tells these fields from a ScyllaCluster's.
pub const CONFIG_ROOT: &[Field] = &[field(CONFIG_KIND, Shape::Object(&[field("spec", Shape::Object(CONFIG_SPEC))]))];

#[rustfmt::skip]
pub const CONFIG_SPEC: &[Field] = &[
    field("scyllaUtilsImage", Shape::Text)
        .needs(Need::NewPod, "It is the image that tunes Kubernetes nodes: every NodeConfig's pods are replaced, and its perftune Jobs run again."),
    field("unsupportedBashToolsImageOverride", Shape::Text).since(14)
        .needs(Need::NewPod, "It is the image of Grafana's init container, so the Grafana of every ScyllaDBMonitoring restarts."),
    field("unsupportedGrafanaImageOverride", Shape::Text).since(14)
        .needs(Need::NewPod, "It is Grafana's image, so the Grafana of every ScyllaDBMonitoring restarts."),
    field("unsupportedPrometheusVersionOverride", Shape::Text).since(14)
        .needs(Need::NewPod, "It is the version of Prometheus, so that of every ScyllaDBMonitoring restarts, unless it is external."),
    field(IMAGE_FIELD, Shape::Text).since(22)
        .needs(Need::NewPod, "It is the image of a container in every pod that runs ScyllaDB 2026.3 or later."),
    field("configuredClusterDomain", Shape::Text).since(15)
        .needs(Need::Nothing, "It replaces the detected DNS domain, which no ScyllaCluster's pod depends on."),
];

/// What a field governs.
pub struct Reach {
    pub field: &'static str,
    /// The key under which the operator publishes the value in effect.
    pub status: &'static str,
    /// The kind of object whose workload restarts, and what that workload is.
    pub restarts: Option<(Kind, &'static str)>,
    /// For an unsupported override, what the user takes on.
    pub burden: Option<&'static str>,
}

pub const REACHES: [Reach; 6] = [
    Reach {
        field: "scyllaUtilsImage",
        status: "scyllaDBUtilsImage",
        restarts: Some((Kind::NodeConfig, "node setup")),
        burden: None,
    },
    Reach {
        field: "unsupportedBashToolsImageOverride",
        status: "bashToolsImage",
        restarts: Some((Kind::ScyllaDBMonitoring, "Grafana")),
        burden: Some("that the image has every tool which the operator's scripts call"),
    },
    Reach {
        field: "unsupportedGrafanaImageOverride",
        status: "grafanaImage",
        restarts: Some((Kind::ScyllaDBMonitoring, "Grafana")),
        burden: Some("that this Grafana works with the dashboards and settings which the operator ships"),
    },
    Reach {
        field: "unsupportedPrometheusVersionOverride",
        status: "prometheusVersion",
        restarts: Some((Kind::ScyllaDBMonitoring, "Prometheus")),
        burden: Some("that this Prometheus works with the rules which the operator ships"),
    },
    Reach { field: IMAGE_FIELD, status: IMAGE_FIELD, restarts: None, burden: None },
    Reach { field: "configuredClusterDomain", status: "clusterDomain", restarts: None, burden: None },
];

/// What an image lacks that tuning needs, to follow its name in a sentence.
pub fn unfit_for_tuning(image: &str) -> Option<&'static str> {
    let name = image.split('@').next()?.rsplit('/').next()?;
    let (repository, tag) = name.split_once(':').unwrap_or((name, ""));
    if Version::from_tag(tag) == Some(Version::new(2025, 2, 0)) {
        Some("is of ScyllaDB 2025.2.0, which has no `ps`")
    } else {
        let is_another = !repository.is_empty()
            && !repository.contains("scylla")
            && Version::from_tag(tag).is_none_or(|it| it.major < 4);
        (is_another || ["scylla-operator", "scylla-manager", "scylla-manager-agent"].contains(&repository))
            .then_some("does not look like an image of ScyllaDB, and no other has perftune.py")
    }
}
