//! A parsed document, and where each of its values was written.

use std::fmt;
use std::sync::Arc;

use serde::Serialize;
use serde_json::Value;

use super::trace;
use super::tree::{Located, Origin};
use crate::k8s::writer::{Link, Writer};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct Location {
    pub file: Arc<str>,
    /// Counted from 1. Zero stands for the file as a whole, and is not displayed.
    pub line: usize,
}

impl Location {
    pub fn new(file: &str, line: usize) -> Self {
        let file = file.into();
        Self { file, line }
    }

    pub fn whole_file(file: &str) -> Self {
        Self::new(file, 0)
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            0 => write!(f, "{}", self.file),
            line => write!(f, "{}:{line}", self.file),
        }
    }
}

/// One Kubernetes object. Editing `value` leaves the locations as they were read.
#[derive(Clone, Debug)]
pub struct Document {
    pub value: Value,
    /// The object of Flux or Argo CD that deploys it, if one is at hand.
    pub writer: Option<Arc<Writer>>,
    file: Arc<str>,
    origin: Arc<Origin>,
    /// For what a command has rendered: the values files behind it, weakest first.
    values: Option<Arc<[Document]>>,
}

impl Document {
    /// An object with no text behind it, such as one from the API server.
    pub fn new(value: Value, file: &str) -> Self {
        Self::from_node(Located::leaf(value, 0), file.into())
    }

    pub(super) fn from_node(node: Located, file: Arc<str>) -> Self {
        Self { value: node.value, writer: None, file, origin: Arc::new(node.origin), values: None }
    }

    /// For a rendered object, whose own lines are in no file. It is then located in these values files, weakest first.
    pub fn traced_to(self, values: Vec<Document>) -> Self {
        let file = values.last().map_or(self.file, |strongest| strongest.file.clone());
        Self { file, values: Some(values.into()), ..self }
    }

    pub(super) fn with_value(self, value: Value) -> Self {
        Self { value, ..self }
    }

    /// The HelmRelease or Application whose chart makes it.
    pub fn release(&self) -> Option<&Writer> {
        self.writer.as_deref().filter(|writer| writer.link == Link::Chart)
    }

    pub fn is_rendered(&self) -> bool {
        self.values.is_some()
    }

    pub fn location(&self) -> Location {
        self.locate("")
    }

    /// The line of the key or list item at a JSON pointer, or else of its nearest ancestor.
    pub fn locate(&self, pointer: &str) -> Location {
        if let Some(values) = &self.values {
            return trace::origin(&self.value, pointer, values).unwrap_or(Location::whole_file(&self.file));
        }
        let (Ok(origin) | Err(origin)) = self.origin.find(pointer);
        Location { file: self.file.clone(), line: origin.line }
    }

    /// How a number or boolean was written: `6.10` for 6.1, `yes` for true.
    pub fn spelling(&self, pointer: &str) -> Option<&str> {
        self.origin.find(pointer).ok()?.spelling()
    }

    pub fn kind(&self) -> &str {
        self.value["kind"].as_str().unwrap_or_default()
    }

    pub fn api_version(&self) -> &str {
        self.value["apiVersion"].as_str().unwrap_or_default()
    }

    /// Empty if the object has no name.
    pub fn name(&self) -> &str {
        self.value["metadata"]["name"].as_str().unwrap_or_default()
    }

    /// Whether both can stand for one object. A manifest without a namespace may be written to any.
    pub fn may_be(&self, other: &Self) -> bool {
        (self.kind(), self.name()) == (other.kind(), other.name())
            && self.namespace().zip(other.namespace()).is_none_or(|(own, other)| own == other)
    }

    pub fn namespace(&self) -> Option<&str> {
        let namespace = self.value["metadata"]["namespace"].as_str();
        namespace.filter(|namespace| !namespace.is_empty())
    }
}
