//! The ScyllaCluster object: its fields, how two of them differ, and what a write makes of one.

pub mod diff;
pub mod injected;
pub mod ownership;
pub mod path;
pub mod spec;
pub mod write;

use std::fmt;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::json::{Lenient, Strings};
use path::Path;
use spec::{Rack, Spec};

pub const GROUP: &str = "scylla.scylladb.com";
pub const API_VERSION: &str = "scylla.scylladb.com/v1";
pub const KIND: &str = "ScyllaCluster";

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

/// The part of a ScyllaCluster that users write: labels, annotations and spec.
#[derive(Clone, Debug, Default)]
pub struct Cluster {
    pub id: Id,
    pub metadata: Metadata,
    pub spec: Spec,
    body: Value,
}

impl PartialEq for Cluster {
    fn eq(&self, other: &Self) -> bool {
        self.body == other.body
    }
}

impl Cluster {
    pub fn new(id: Id, object: &Value) -> Result<Self, serde_json::Error> {
        let metadata = Metadata::of(object);
        let spec = Spec::deserialize(&object["spec"])?;
        let body = json!({"metadata": metadata, "spec": object["spec"]});
        Ok(Self { id, metadata, spec, body })
    }

    /// `metadata.labels`, `metadata.annotations` and `spec`, with nothing left out.
    pub fn body(&self) -> &Value {
        &self.body
    }

    /// A manifest that holds this cluster.
    pub fn manifest(&self) -> Value {
        let mut metadata = json!({"name": self.id.name, "namespace": self.id.namespace});
        for (key, map) in [("labels", &self.metadata.labels), ("annotations", &self.metadata.annotations)] {
            if !map.is_empty() {
                metadata[key] = json!(map);
            }
        }
        json!({"apiVersion": API_VERSION, "kind": KIND, "metadata": metadata, "spec": self.body["spec"]})
    }

    /// A copy with these values set or, where null, removed. The values must be of their fields' types.
    pub fn with(&self, edits: impl IntoIterator<Item = (Path, Value)>) -> Self {
        let mut body = self.body.clone();
        for (path, value) in edits {
            path.set(&mut body, value);
        }
        let spec = Spec::deserialize(&body["spec"]).unwrap_or_else(|_| self.spec.clone());
        Self { id: self.id.clone(), metadata: Metadata::of(&body), spec, body }
    }

    /// A copy whose last-applied annotation records this manifest.
    pub fn recording(&self, manifest: &Value, recorder: write::Recorder) -> Self {
        self.with([(write::last_applied_path(), recorder.record(manifest, &self.id.namespace).into())])
    }

    pub fn with_members(&self, rack: &str, members: u32) -> Self {
        self.with([(Path::rack(rack).key("members"), json!(members))])
    }

    pub fn racks(&self) -> &[Rack] {
        &self.spec.datacenter.racks
    }

    pub fn rack(&self, name: &str) -> Option<&Rack> {
        self.racks().iter().find(|rack| rack.name == name)
    }

    /// The members of a rack; none for a rack that is not there.
    pub fn members_of(&self, rack: &str) -> u32 {
        self.rack(rack).map_or(0, Rack::size)
    }

    pub fn size(&self) -> u32 {
        self.racks().iter().fold(0, |sum, rack| sum.saturating_add(rack.size()))
    }

    pub fn stateful_set_name(&self, rack: &str) -> String {
        format!("{}-{}-{rack}", self.id.name, self.spec.datacenter.name)
    }

    pub fn pod_name(&self, rack: &str, ordinal: u32) -> String {
        format!("{}-{ordinal}", self.stateful_set_name(rack))
    }
}
