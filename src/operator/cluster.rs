//! The ScyllaCluster as users write it. Its body stays JSON, so that fields which we do not know survive.

use std::sync::{Arc, OnceLock};

use serde::Deserialize;
use serde_json::{Value, json};

use super::spec::{RackSpec, Spec};
use crate::k8s::kind::{API_VERSION, KIND};
use crate::k8s::meta::{Id, Metadata};
use crate::k8s::path::Path;
use crate::k8s::write;

/// The part of a ScyllaCluster that users write: labels, annotations and spec.
#[derive(Clone, Debug, Default)]
pub struct ScyllaCluster {
    pub id: Id,
    pub metadata: Metadata,
    pub spec: Spec,
    body: Arc<Value>,
    /// Set if `spec` has other member counts than `body`. A plan makes thousands of such copies, and reads the body of few.
    resized_body: Option<OnceLock<Value>>,
    /// The positions of the racks, sorted by their names.
    rack_index: Vec<usize>,
}

impl PartialEq for ScyllaCluster {
    fn eq(&self, other: &Self) -> bool {
        self.body() == other.body()
    }
}

impl ScyllaCluster {
    pub fn new(id: Id, object: &Value) -> Result<Self, serde_json::Error> {
        let metadata = Metadata::of(object);
        let spec = Spec::deserialize(&object["spec"])?;
        let body = json!({"metadata": metadata, "spec": object["spec"]});
        Ok(Self::indexed(id, metadata, spec, body))
    }

    fn indexed(id: Id, metadata: Metadata, spec: Spec, body: Value) -> Self {
        let mut rack_index = Vec::from_iter(0..spec.datacenter.racks.len());
        rack_index.sort_by_key(|&position| &spec.datacenter.racks[position].name);
        Self { id, metadata, spec, body: Arc::new(body), resized_body: None, rack_index }
    }

    /// `metadata.labels`, `metadata.annotations` and `spec`, with nothing left out.
    pub fn body(&self) -> &Value {
        let resized = || {
            let mut body = Value::clone(&self.body);
            let counts = self.racks().iter().filter_map(|rack| Some((&rack.name, rack.members?)));
            counts.for_each(|(rack, members)| Path::rack(rack).key("members").set(&mut body, members.into()));
            body
        };
        self.resized_body.as_ref().map_or(&self.body, |body| body.get_or_init(resized))
    }

    /// A manifest that holds this cluster.
    pub fn manifest(&self) -> Value {
        let mut metadata = json!({"name": self.id.name, "namespace": self.id.namespace});
        for (key, map) in [("labels", &self.metadata.labels), ("annotations", &self.metadata.annotations)] {
            if !map.is_empty() {
                metadata[key] = json!(map);
            }
        }
        json!({"apiVersion": API_VERSION, "kind": KIND, "metadata": metadata, "spec": self.body()["spec"]})
    }

    /// A copy with these values set or, where null, removed. The values must be of their fields' types.
    pub fn with(&self, edits: impl IntoIterator<Item = (Path, Value)>) -> Self {
        let mut body = self.body().clone();
        for (path, value) in edits {
            path.set(&mut body, value);
        }
        let spec = Spec::deserialize(&body["spec"]).unwrap_or_else(|_| self.spec.clone());
        Self::indexed(self.id.clone(), Metadata::of(&body), spec, body)
    }

    /// A copy whose last-applied annotation records this manifest.
    pub fn recording(&self, manifest: &Value, recorder: write::Recorder) -> Self {
        self.with([(write::last_applied_path(), recorder.record(manifest, &self.id.namespace).into())])
    }

    pub fn with_members(&self, rack: &str, members: u32) -> Self {
        let Self { id, metadata, spec, body, rack_index, .. } = self;
        let mut spec = spec.clone();
        if let Some(position) = self.position_of(rack) {
            spec.datacenter.racks[position].members = members.try_into().ok();
        }
        let (id, metadata, body, rack_index) = (id.clone(), metadata.clone(), body.clone(), rack_index.clone());
        Self { id, metadata, spec, body, resized_body: Some(OnceLock::new()), rack_index }
    }

    pub fn racks(&self) -> &[RackSpec] {
        &self.spec.datacenter.racks
    }

    pub fn rack(&self, name: &str) -> Option<&RackSpec> {
        self.racks().get(self.position_of(name)?)
    }

    /// That of the first rack with this name.
    pub fn position_of(&self, rack: &str) -> Option<usize> {
        let name = |position: &usize| self.racks()[*position].name.as_str();
        let first = self.rack_index.partition_point(|position| name(position) < rack);
        self.rack_index.get(first).filter(|position| name(position) == rack).copied()
    }

    /// The members of a rack; none for a rack that is not there.
    pub fn members_of(&self, rack: &str) -> u32 {
        self.rack(rack).map_or(0, RackSpec::size)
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
