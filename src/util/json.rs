//! Small helpers for untyped Kubernetes objects.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use serde_json::Value;

/// Labels or annotations.
pub type Strings = BTreeMap<String, String>;

/// Reads that treat a missing value as an empty one, as Kubernetes does.
pub trait Lenient {
    fn text(&self) -> &str;
    fn items(&self) -> &[Value];
    fn count(&self) -> Option<u32>;
    fn strings(&self) -> Strings;
    /// The item of a list that has this `name`, or null.
    fn named(&self, name: &str) -> &Value;
    fn name(&self) -> &str;
    fn label(&self, key: &str) -> Option<&str>;
    fn annotation(&self, key: &str) -> Option<&str>;
    fn managed_fields(&self) -> &[Value];
    /// The status condition of this type, or null.
    fn condition(&self, kind: &str) -> &Value;
}

impl Lenient for Value {
    fn text(&self) -> &str {
        self.as_str().unwrap_or_default()
    }

    fn items(&self) -> &[Value] {
        self.as_array().map_or(&[], Vec::as_slice)
    }

    fn count(&self) -> Option<u32> {
        self.as_u64().and_then(|number| number.try_into().ok())
    }

    fn strings(&self) -> Strings {
        let entries = self.as_object().into_iter().flatten();
        entries.filter_map(|(key, value)| Some((key.clone(), value.as_str()?.to_owned()))).collect()
    }

    fn named(&self, name: &str) -> &Value {
        self.items().iter().find(|item| item["name"] == name).unwrap_or(&Value::Null)
    }

    fn name(&self) -> &str {
        self["metadata"]["name"].text()
    }

    fn label(&self, key: &str) -> Option<&str> {
        self["metadata"]["labels"][key].as_str()
    }

    fn annotation(&self, key: &str) -> Option<&str> {
        self["metadata"]["annotations"][key].as_str()
    }

    fn managed_fields(&self) -> &[Value] {
        self["metadata"]["managedFields"].items()
    }

    fn condition(&self, kind: &str) -> &Value {
        let conditions = self["status"]["conditions"].items();
        conditions.iter().find(|condition| condition["type"] == kind).unwrap_or(&Value::Null)
    }
}

/// For reading the fields of an object that may not exist. Whether it does is the `Option`'s to say.
pub fn or_empty(object: &Option<Value>) -> &Value {
    static EMPTY: LazyLock<Value> = LazyLock::new(|| Value::Object(Default::default()));
    object.as_ref().unwrap_or(&EMPTY)
}

/// Whether a Go struct would hold its zero value for this.
pub fn is_blank(value: &Value) -> bool {
    match value {
        Value::Null => true,
        Value::Bool(flag) => !flag,
        Value::Number(number) => number.as_i64() == Some(0),
        Value::String(text) => text.is_empty(),
        Value::Array(items) => items.is_empty(),
        Value::Object(entries) => entries.is_empty(),
    }
}

/// The bytes that Go's JSON encoder writes: sorted keys, HTML escapes and a final newline.
pub fn encode_as_go(value: &Value) -> String {
    let mut encoded = String::new();
    for character in value.to_string().chars() {
        match character {
            '<' | '>' | '&' | '\u{2028}' | '\u{2029}' => encoded.push_str(&format!("\\u{:04x}", character as u32)),
            _ => encoded.push(character),
        }
    }
    encoded + "\n"
}

/// Every string and number at any depth, as text.
pub fn scalars(value: &Value) -> BTreeSet<String> {
    match value {
        Value::Object(fields) => fields.values().flat_map(scalars).collect(),
        Value::Array(items) => items.iter().flat_map(scalars).collect(),
        Value::String(text) => [text.clone()].into(),
        Value::Number(number) => [number.to_string()].into(),
        Value::Null | Value::Bool(_) => BTreeSet::new(),
    }
}

/// Removes `key` if `value` is an object that has it.
pub fn remove(value: &mut Value, key: &str) -> Option<Value> {
    value.as_object_mut()?.remove(key)
}

/// Asserts that nothing of a stored file was lost in reading it. Later releases may add keys.
#[cfg(test)]
#[track_caller]
pub fn assert_kept(stored: &Value, read: &Value) {
    match stored {
        Value::Object(entries) => entries.iter().for_each(|(key, value)| assert_kept(value, &read[key])),
        Value::Array(items) => items.iter().enumerate().for_each(|(index, item)| assert_kept(item, &read[index])),
        _ => assert_eq!(stored, read),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn encodes_as_go_does() {
        let value = serde_json::json!({"b": "<&>", "a": [1, 0.5]});
        assert_eq!(encode_as_go(&value), "{\"a\":[1,0.5],\"b\":\"\\u003c\\u0026\\u003e\"}\n");
    }
}
