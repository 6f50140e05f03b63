//! The address of a field. Racks are addressed by name, since their positions move.

use std::fmt;

use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use crate::util::json;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Segment {
    Key(String),
    Rack(String),
    Index(usize),
    /// Names a thing that is no part of the object, such as one flag of a string. No value is found there.
    Name(String),
}

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Path(Vec<Segment>);

impl Path {
    /// From keys joined by dots.
    pub fn of(dotted: &str) -> Self {
        Self::default().keys(dotted)
    }

    pub fn racks() -> Self {
        Self::of("spec.datacenter.racks")
    }

    pub fn rack(name: &str) -> Self {
        Self::racks().then(Segment::Rack(name.to_owned()))
    }

    pub fn then(mut self, segment: Segment) -> Self {
        self.0.push(segment);
        self
    }

    pub fn key(self, key: &str) -> Self {
        self.then(Segment::Key(key.to_owned()))
    }

    pub fn keys(self, dotted: &str) -> Self {
        dotted.split('.').fold(self, Self::key)
    }

    pub fn index(self, index: usize) -> Self {
        self.then(Segment::Index(index))
    }

    pub fn push(&mut self, segment: Segment) {
        self.0.push(segment);
    }

    pub fn pop(&mut self) {
        self.0.pop();
    }

    pub fn segments(&self) -> &[Segment] {
        &self.0
    }

    pub fn last_key(&self) -> Option<&str> {
        match self.0.last()? {
            Segment::Key(key) => Some(key),
            _ => None,
        }
    }

    /// The rack that this path lies in.
    pub fn rack_name(&self) -> Option<&str> {
        self.0.iter().find_map(|segment| match segment {
            Segment::Rack(name) => Some(name.as_str()),
            _ => None,
        })
    }

    pub fn starts_with(&self, prefix: &Path) -> bool {
        self.0.starts_with(&prefix.0)
    }

    /// Whether one of the two contains the other.
    pub fn overlaps(&self, other: &Path) -> bool {
        self.starts_with(other) || other.starts_with(self)
    }

    /// The value at this path, or null.
    pub fn get<'a>(&self, root: &'a Value) -> &'a Value {
        self.0.iter().fold(root, |value, segment| match segment {
            Segment::Key(key) => &value[key],
            _ => segment.position(value).map_or(&Value::Null, |index| &value[index]),
        })
    }

    /// Sets a key, making the objects above it; null removes it. Lists are never made or grown.
    pub fn set(&self, root: &mut Value, new: Value) {
        let Some((Segment::Key(last), parents)) = self.0.split_last() else { return };
        if new.is_null() && self.get(root).is_null() {
            return;
        }
        let parent = parents.iter().try_fold(root, |value, segment| match segment {
            Segment::Key(key) => Some(value.as_object_mut()?.entry(key).or_insert_with(|| json!({}))),
            _ => segment.position(value).and_then(|index| value.get_mut(index)),
        });
        match parent {
            Some(parent) if new.is_null() => drop(json::remove(parent, last)),
            Some(Value::Object(entries)) => drop(entries.insert(last.clone(), new)),
            _ => {}
        }
    }

    /// The JSON pointer into `root`, as far as it leads.
    pub fn pointer(&self, root: &Value) -> String {
        let mut pointer = String::new();
        let mut value = root;
        for segment in &self.0 {
            if let Segment::Key(key) = segment {
                pointer += &format!("/{}", key.replace('~', "~0").replace('/', "~1"));
                value = &value[key];
            } else if let Some(index) = segment.position(value) {
                pointer += &format!("/{index}");
                value = &value[index];
            } else {
                break;
            }
        }
        pointer
    }
}

impl Segment {
    fn position(&self, list: &Value) -> Option<usize> {
        match self {
            Self::Key(_) | Self::Name(_) => None,
            Self::Rack(name) => list.as_array()?.iter().position(|rack| rack["name"] == *name),
            Self::Index(index) => Some(*index),
        }
    }
}

impl fmt::Display for Path {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (position, segment) in self.0.iter().enumerate() {
            match segment {
                Segment::Key(key) if key.contains(['.', '/']) => write!(f, "[{key}]")?,
                Segment::Key(key) if position == 0 => f.write_str(key)?,
                Segment::Key(key) => write!(f, ".{key}")?,
                Segment::Rack(name) | Segment::Name(name) => write!(f, "[{name}]")?,
                Segment::Index(index) => write!(f, "[{index}]")?,
            }
        }
        Ok(())
    }
}

impl Serialize for Path {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
