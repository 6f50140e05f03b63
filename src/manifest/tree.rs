//! A JSON value paired with a tree of the same shape that holds its lines.

use std::collections::BTreeSet;

use serde_json::{Map, Value};

use super::Cause;
use super::limits::MAPPING_OVERHEAD;

#[derive(Clone, Debug)]
pub(super) struct Located {
    pub value: Value,
    pub origin: Origin,
}

#[derive(Clone, Debug)]
pub(super) struct Origin {
    pub line: usize,
    detail: OriginDetail,
}

#[derive(Clone, Debug)]
enum OriginDetail {
    None,
    Spelling(Box<str>),
    Items(Box<[Origin]>),
    /// In source order. After a merge a key can repeat, and the last one counts.
    Fields(Box<[(Box<str>, Origin)]>),
}

impl Located {
    pub fn leaf(value: Value, line: usize) -> Self {
        Self::new(value, line, OriginDetail::None)
    }

    pub fn spelled(value: Value, line: usize, spelling: &str) -> Self {
        Self::new(value, line, OriginDetail::Spelling(spelling.into()))
    }

    pub fn list(items: Vec<Located>, line: usize) -> Self {
        let (values, origins): (_, Vec<_>) = items.into_iter().map(|item| (item.value, item.origin)).unzip();
        Self::new(Value::Array(values), line, OriginDetail::Items(origins.into()))
    }

    fn new(value: Value, line: usize, detail: OriginDetail) -> Self {
        let origin = Origin { line, detail };
        Self { value, origin }
    }

    /// The items of a list; nothing for any other value.
    pub fn into_items(self) -> Vec<Located> {
        let (Value::Array(values), OriginDetail::Items(origins)) = (self.value, self.origin.detail) else {
            return Vec::new();
        };
        let items = values.into_iter().zip(origins);
        items.map(|(value, origin)| Located { value, origin }).collect()
    }

    /// The fields of a mapping; nothing for any other value.
    pub fn into_fields(self) -> Vec<(String, Located)> {
        let (Value::Object(mut values), OriginDetail::Fields(origins)) = (self.value, self.origin.detail) else {
            return Vec::new();
        };
        let fields = origins.into_iter().rev().filter_map(|(key, origin)| {
            let (key, value) = values.remove_entry(&*key)?;
            Some((key, Located { value, origin }))
        });
        fields.collect()
    }
}

impl Origin {
    /// The origin at a JSON pointer, or as the error its nearest ancestor.
    pub fn find(&self, pointer: &str) -> Result<&Origin, &Origin> {
        pointer.split('/').skip(1).try_fold(self, |origin, token| {
            let key = token.replace("~1", "/").replace("~0", "~");
            origin.child(&key).ok_or(origin)
        })
    }

    pub fn child(&self, key: &str) -> Option<&Origin> {
        match &self.detail {
            OriginDetail::Items(items) => items.get(key.parse::<usize>().ok()?),
            OriginDetail::Fields(fields) => last_field(fields, key),
            OriginDetail::None | OriginDetail::Spelling(_) => None,
        }
    }

    pub fn spelling(&self) -> Option<&str> {
        match &self.detail {
            OriginDetail::Spelling(spelling) => Some(spelling),
            _ => None,
        }
    }
}

fn last_field<'a>(fields: &'a [(Box<str>, Origin)], key: &str) -> Option<&'a Origin> {
    let field = fields.iter().rfind(|(name, _)| **name == *key);
    field.map(|(_, origin)| origin)
}

/// A mapping under construction.
#[derive(Default)]
pub(super) struct Mapping {
    values: Map<String, Value>,
    origins: Vec<(Box<str>, Origin)>,
    /// Keys that only a merge has set, which may be set again.
    merged: BTreeSet<String>,
}

impl Mapping {
    pub fn insert(&mut self, key: String, key_line: usize, mut node: Located) -> Result<(), Cause> {
        if self.values.contains_key(&key) && !self.merged.remove(&key) {
            let first = last_field(&self.origins, &key).map_or(key_line, |origin| origin.line);
            let key = Some(key);
            return Err(Cause::DuplicateKey { key, first });
        }
        node.origin.line = key_line;
        self.set(key, node);
        Ok(())
    }

    /// Contrary to the YAML specification, kubectl lets a merge replace the keys above it.
    pub fn merge(&mut self, source: Located) {
        for (key, node) in source.into_fields() {
            if !self.values.contains_key(&key) {
                self.merged.insert(key.clone());
            }
            self.set(key, node);
        }
    }

    /// What it costs beyond its keys and values.
    pub fn overhead(&self) -> usize {
        if self.values.is_empty() { 0 } else { MAPPING_OVERHEAD }
    }

    pub fn finish(self, line: usize) -> Located {
        let fields = OriginDetail::Fields(self.origins.into());
        Located::new(Value::Object(self.values), line, fields)
    }

    fn set(&mut self, key: String, node: Located) {
        self.origins.push((key.as_str().into(), node.origin));
        self.values.insert(key, node.value);
    }
}
