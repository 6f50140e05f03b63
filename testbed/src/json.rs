//! Reading and building Kubernetes objects as plain JSON.

use serde::Deserialize;
use serde_json::Value;

/// Accessors that read a missing field as its zero value, as Go does.
pub trait Json {
    fn json(&self) -> &Value;

    fn text(&self) -> &str {
        self.json().as_str().unwrap_or_default()
    }

    fn int(&self) -> i64 {
        self.json().as_i64().unwrap_or_default()
    }

    fn items(&self) -> &[Value] {
        self.json().as_array().map_or(&[], Vec::as_slice)
    }

    fn join(&self, separator: &str) -> String {
        let texts: Vec<_> = self.items().iter().map(Json::text).collect();
        texts.join(separator)
    }

    fn or(&self, default: impl Into<Value>) -> Value {
        match self.json() {
            Value::Null => default.into(),
            Value::String(text) if text.is_empty() => default.into(),
            value => value.clone(),
        }
    }

    fn name(&self) -> &str {
        self.json()["metadata"]["name"].text()
    }

    fn namespace(&self) -> &str {
        self.json()["metadata"]["namespace"].text()
    }

    fn uid(&self) -> &str {
        self.json()["metadata"]["uid"].text()
    }

    /// The resourceVersion. With one etcd behind it, it orders the writes to all kinds.
    fn revision(&self) -> u64 {
        let version = self.json()["metadata"]["resourceVersion"].text();
        version.parse().unwrap_or_default()
    }

    fn label(&self, key: &str) -> Option<&str> {
        self.json()["metadata"]["labels"][key].as_str()
    }

    fn annotation(&self, key: &str) -> Option<&str> {
        self.json()["metadata"]["annotations"][key].as_str()
    }

    fn owner(&self) -> &Value {
        &self.json()["metadata"]["ownerReferences"][0]
    }

    fn is_terminating(&self) -> bool {
        !self.json()["metadata"]["deletionTimestamp"].is_null()
    }

    fn condition(&self, kind: &str) -> &Value {
        let mut conditions = self.json()["status"]["conditions"].items().iter();
        conditions.find(|c| c["type"] == kind).unwrap_or(&Value::Null)
    }
}

impl Json for Value {
    fn json(&self) -> &Value {
        self
    }
}

/// The keys of all the maps; later ones win.
pub fn merged(maps: &[&Value]) -> Value {
    let entries = maps.iter().filter_map(|map| map.as_object()).flatten();
    entries.map(|(key, value)| (key.clone(), value.clone())).collect()
}

pub fn without(map: &Value, keys: &[&str]) -> Value {
    let mut map = map.as_object().cloned().unwrap_or_default();
    map.retain(|key, _| !keys.contains(&key.as_str()));
    map.into()
}

/// Drops null fields at every depth, so that `json!` can copy optional fields.
pub fn without_nulls(value: Value) -> Value {
    match value {
        Value::Array(items) => items.into_iter().map(without_nulls).collect(),
        Value::Object(fields) => fields
            .into_iter()
            .filter(|(_, value)| !value.is_null())
            .map(|(key, value)| (key, without_nulls(value)))
            .collect(),
        scalar => scalar,
    }
}

pub fn from_yaml(text: &str) -> Vec<Value> {
    let documents = serde_yaml::Deserializer::from_str(text).map(|document| {
        let mut yaml = serde_yaml::Value::deserialize(document).expect("valid YAML");
        yaml.apply_merge().expect("valid merge keys");
        serde_json::to_value(yaml).expect("YAML with string keys")
    });
    documents.filter(|document| !document.is_null()).collect()
}

pub fn timestamp(time: std::time::SystemTime) -> String {
    humantime::format_rfc3339_seconds(time).to_string()
}
