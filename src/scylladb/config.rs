//! The files that nodes read from their rack's ConfigMap.

use serde_json::{Value, json};

use crate::manifest::{self, Cause};
use crate::util::json::{Lenient, is_blank};

pub const SETTINGS: &str = "scylla.yaml";
pub const SNITCH: &str = "cassandra-rackdc.properties";

#[derive(Debug, PartialEq, Eq)]
pub enum ScyllaYaml {
    /// A mapping, or null.
    Read(Value),
    /// The operator's sidecar cannot read it either, and starts no ScyllaDB.
    Invalid { line: usize },
    /// The sidecar takes it although we do not, as with a key that is given twice.
    Unread,
}

pub fn settings(config_map: &Value) -> ScyllaYaml {
    match manifest::parse_value(config_map["data"][SETTINGS].text(), SETTINGS) {
        Ok(document) if document.value.is_object() || document.value.is_null() => ScyllaYaml::Read(document.value),
        Ok(document) => ScyllaYaml::Invalid { line: document.location().line },
        Err(error) if matches!(error.cause, Cause::Yaml(_) | Cause::Json(_)) => {
            ScyllaYaml::Invalid { line: error.location.line }
        }
        Err(_) => ScyllaYaml::Unread,
    }
}

/// The one snitch property that the operator takes from the user.
pub fn datacenter_suffix(config_map: &Value) -> Option<&str> {
    let properties = config_map["data"][SNITCH].text().lines().filter_map(|line| line.split_once(['=', ':']));
    let mut suffixes = properties.filter(|(key, _)| key.trim() == "dc_suffix").map(|(_, suffix)| suffix.trim());
    suffixes.next_back().filter(|suffix| !suffix.is_empty())
}

/// What nodes read of a ConfigMap.
pub fn files(config_map: Option<&Value>) -> [Option<&Value>; 2] {
    [SETTINGS, SNITCH].map(|file| config_map.and_then(|map| map["data"].get(file).or(map["binaryData"].get(file))))
}

/// When its data was last written. Kubernetes writes every time in UTC and to the second, so they sort as text.
pub fn written_at(config_map: &Value) -> Option<&str> {
    let of_data = config_map.managed_fields().iter().filter(|write| !is_blank(&write["fieldsV1"]["f:data"]));
    of_data.filter_map(|write| write["time"].as_str()).max()
}

/// A ConfigMap with nothing but what nodes read of this one.
pub fn only_the_files(config_map: Option<&Value>) -> Value {
    let mut kept = json!({"data": {}});
    for (map, file) in [("data", SETTINGS), ("data", SNITCH), ("binaryData", SETTINGS), ("binaryData", SNITCH)] {
        if let Some(text) = config_map.and_then(|config_map| config_map[map].get(file)) {
            kept[map][file] = text.clone();
        }
    }
    kept
}

/// Comments and the order of keys do not count.
pub fn mean_the_same(old: Option<&Value>, new: Option<&Value>) -> bool {
    let [[old_settings, old_snitch], [new_settings, new_snitch]] = [old, new].map(files);
    let is_same_yaml = || mapping(old).is_some_and(|old| Some(old) == mapping(new));
    properties(old_snitch).eq(properties(new_snitch)) && (old_settings == new_settings || is_same_yaml())
}

/// None if scylla.yaml cannot be read.
fn mapping(config_map: Option<&Value>) -> Option<Value> {
    let config_map = config_map.unwrap_or(&Value::Null);
    match settings(config_map) {
        _ if config_map["binaryData"].get(SETTINGS).is_some() => None,
        ScyllaYaml::Read(Value::Null) => Some(json!({})),
        ScyllaYaml::Read(mapping) => Some(mapping),
        ScyllaYaml::Invalid { .. } | ScyllaYaml::Unread => None,
    }
}

fn properties(snitch: Option<&Value>) -> impl Iterator<Item = &str> {
    let lines = snitch.into_iter().flat_map(|file| file.text().lines()).map(str::trim_start);
    lines.filter(|line| !line.is_empty() && !line.starts_with(['#', '!']))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn comments_change_nothing_in_either_file() {
        let same = |file: &str, old: &str, new: &str| {
            let [old, new] = [old, new].map(|text| json!({"data": {file: text}}));
            mean_the_same(Some(&old), Some(&new))
        };
        assert!(same(SETTINGS, "a: 1\nb: 2", "b: 2 # why\na: 1"));
        assert!(same(SETTINGS, "# one", "# another"));
        assert!(same(SNITCH, "dc_suffix=x", "# why\n\ndc_suffix=x\n"));
        assert!(!same(SETTINGS, "# a: 1", "a: 1"));
        assert!(!same(SETTINGS, "a: [", "b: ["));
        assert!(!same(SNITCH, "dc_suffix=x", "#dc_suffix=x"));
        assert!(!mean_the_same(None, Some(&json!({"binaryData": {SETTINGS: "YTogMQ=="}}))));
    }
}
