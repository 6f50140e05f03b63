//! One spelling for the parts of a pod that Go's types and the API server's defaults make equal.

use serde_json::{Value, json};

use crate::k8s::quantity::Quantity;
use crate::util::json;

/// Maps in Go, where empty is the same as absent. Other empty objects, such as `emptyDir: {}`, mean something.
const MAPS: [&str; 7] = ["limits", "requests", "matchLabels", "labels", "annotations", "options", "volumeAttributes"];

/// An embedded Kubernetes value as it compares inside a pod template; null if nothing is left of it.
pub fn tidy(value: &Value) -> Value {
    Some(tidied("", value)).filter(|tidied| !json::is_blank(tidied)).unwrap_or_default()
}

fn tidied(key: &str, value: &Value) -> Value {
    match value {
        Value::Array(items) => items.iter().map(|item| tidied(key, item)).collect(),
        Value::Object(entries) if matches!(key, "limits" | "requests") => {
            entries.iter().map(|(resource, amount)| (resource.clone(), canonical(amount))).collect()
        }
        Value::Object(_) if MAPS.contains(&key) => value.clone(),
        Value::Object(entries) => {
            let mut kept: serde_json::Map<_, _> = entries
                .iter()
                .map(|(name, value)| (name.clone(), tidied(name, value)))
                .filter(|(name, value)| !is_omitted(key, name, value))
                .collect();
            if key == "volumes" && kept.len() == 1 {
                kept.entry("emptyDir").or_insert(json!({}));
            }
            Value::Object(kept)
        }
        _ if matches!(key, "sizeLimit" | "divisor") => canonical(value),
        _ => value.clone(),
    }
}

/// A rack's volumes, where one without a source is an `emptyDir`.
pub fn tidy_volumes(volumes: Vec<Value>) -> Value {
    if volumes.is_empty() { Value::Null } else { tidied("volumes", &Value::Array(volumes)) }
}

fn canonical(quantity: &Value) -> Value {
    Quantity::from_json(quantity).map_or_else(|_| quantity.clone(), |quantity| json!(quantity.to_string()))
}

fn is_omitted(parent: &str, key: &str, value: &Value) -> bool {
    match (parent, key, value) {
        (_, _, Value::Null) => true,
        (_, _, Value::Array(items)) => items.is_empty(),
        (_, _, Value::Object(entries)) => entries.is_empty() && (MAPS.contains(&key) || key == "metadata"),
        (_, "storageClassName", _) => false,
        (_, _, Value::String(text)) if text.is_empty() => true,
        (_, "readOnly", _) => parent != "csi" && value == false,
        (_, "defaultMode", _) => value == 0o644,
        (_, "expirationSeconds", _) => value == 3600,
        (_, "divisor", _) => value == "0",
        (_, "volumeMode", _) => value == "Filesystem",
        ("fieldRef", "apiVersion", _) => value == "v1",
        _ => SOURCE_DEFAULTS.contains(&(parent, key, value.as_str().unwrap_or_default())),
    }
}

const SOURCE_DEFAULTS: [(&str, &str, &str); 9] = [
    ("azureDisk", "fsType", "ext4"),
    ("azureDisk", "cachingMode", "ReadWrite"),
    ("azureDisk", "kind", "Shared"),
    ("iscsi", "iscsiInterface", "default"),
    ("rbd", "keyring", "/etc/ceph/keyring"),
    ("rbd", "pool", "rbd"),
    ("rbd", "user", "admin"),
    ("scaleIO", "fsType", "xfs"),
    ("scaleIO", "storageMode", "ThinProvisioned"),
];

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn defaults_and_zero_values_vanish_but_pointers_stay() {
        let spelled =
            json!({"name": "v", "configMap": {"name": "c", "defaultMode": 420, "items": [], "optional": false}});
        assert_eq!(tidy(&spelled), json!({"name": "v", "configMap": {"name": "c", "optional": false}}));
        assert_eq!(tidy_volumes(vec![json!({"name": "v"})]), json!([{"name": "v", "emptyDir": {}}]));
        assert_eq!(tidy(&json!({"limits": {"cpu": "2000m"}, "requests": {}})), json!({"limits": {"cpu": "2"}}));
    }
}
