//! The name of an object, and its labels and annotations.

use std::fmt;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::path::Path;
use crate::util::json::{Lenient, Strings};

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Id {
    pub namespace: String,
    pub name: String,
}

impl Id {
    pub fn new(namespace: &str, name: &str) -> Self {
        Self { namespace: namespace.to_owned(), name: name.to_owned() }
    }

    pub fn of(object: &Value) -> Self {
        Self::new(object["metadata"]["namespace"].text(), object.name())
    }
}

impl fmt::Display for Id {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.namespace.is_empty() { f.write_str(&self.name) } else { write!(f, "{}/{}", self.namespace, self.name) }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Metadata {
    pub labels: Strings,
    pub annotations: Strings,
}

impl Metadata {
    pub fn of(object: &Value) -> Self {
        let metadata = &object["metadata"];
        Self { labels: metadata["labels"].strings(), annotations: metadata["annotations"].strings() }
    }
}

/// Sets a key of `labels` or `annotations`, which a template may have left with no value.
pub fn set(object: &mut Value, map: &str, key: &str, value: &str) {
    let map = Path::of("metadata").key(map);
    if map.get(object).is_null() {
        map.set(object, json!({}));
    }
    map.key(key).set(object, value.into());
}
