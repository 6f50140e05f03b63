//! What pods need before they can start: their ServiceAccount and the managed scylla.yaml.

use serde_json::{Value, json};

use super::Outcome;
use super::datacenter::Datacenter;
use crate::json::{Json, without_nulls};
use crate::names::{ALTERNATOR_HTTP, ALTERNATOR_NO_AUTHORIZATION, ALTERNATOR_PORT};

pub fn name(dc: &Datacenter) -> String {
    format!("{}-managed-config", dc.name())
}

pub fn service_account(dc: &Datacenter) -> String {
    format!("{}-member", dc.name())
}

pub fn sync_service_account(dc: &Datacenter) -> Outcome {
    let metadata = dc.metadata(&service_account(dc), &json!({}));
    dc.apply_all([json!({"kind": "ServiceAccount", "metadata": metadata})])
}

pub fn sync(dc: &Datacenter) -> Outcome {
    let settings = serde_yaml::to_string(&settings(dc)).unwrap();
    dc.apply_all([json!({
        "kind": "ConfigMap",
        "metadata": dc.metadata(&name(dc), &json!({})),
        "data": {"scylladb-managed-config.yaml": settings},
    })])
}

/// Only the settings that depend on the spec, since those decide when the inputs hash changes.
fn settings(dc: &Datacenter) -> Value {
    let any_address = if dc.spec()["ipFamilies"][0] == "IPv6" { "::" } else { "0.0.0.0" };
    let mut settings = json!({"cluster_name": dc.name(), "listen_address": any_address});
    let alternator = &dc.spec()["scyllaDB"]["alternatorOptions"];
    if alternator.is_object() {
        let port = dc.annotation(ALTERNATOR_PORT);
        let http = (dc.annotation(ALTERNATOR_HTTP) == Some("true")).then_some("8000");
        let is_open = dc.annotation(ALTERNATOR_NO_AUTHORIZATION).map(|flag| flag == "true");
        settings["alternator_write_isolation"] = alternator["writeIsolation"].or("always_use_lwt");
        settings["alternator_enforce_authorization"] = json!(!is_open.unwrap_or(port.is_some()));
        settings["alternator_port"] = json!(port.or(http).and_then(|p| p.parse::<u16>().ok()));
    }
    without_nulls(settings)
}
