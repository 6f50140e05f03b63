//! The names that Kubernetes' own DNS has.

/// The Service and its namespace, if this is the name of one.
pub fn service_name(host: &str) -> Option<(&str, &str)> {
    let (service, domain) = host.trim().trim_end_matches('.').split_once('.')?;
    let (namespace, rest) = domain.split_once('.').unwrap_or((domain, ""));
    matches!(rest, "" | "svc" | "svc.cluster.local").then_some((service, namespace))
}
