//! The live ScyllaDBDatacenter, from which everything else is made.

use std::sync::Arc;

use serde_json::{Value, json};

use super::write::{self, Applied};
use super::{Outcome, in_progress};
use crate::api::Result;
use crate::json::{Json, merged, without};
use crate::mirror::Mirror;
use crate::names::{CLUSTER, MANAGED_HASH, MANAGER_NAME, RACK, REGISTER_WITH_MANAGER};

pub struct Datacenter<'a> {
    pub object: Arc<Value>,
    pub mirror: &'a Mirror,
    pub operator_image: &'a str,
    pub cleanup_of_1_14: bool,
}

impl Json for Datacenter<'_> {
    fn json(&self) -> &Value {
        &self.object
    }
}

pub fn cluster_labels(cluster: &str) -> Value {
    json!({
        "app": "scylla",
        "app.kubernetes.io/name": "scylla",
        "app.kubernetes.io/managed-by": "scylla-operator",
        CLUSTER: cluster,
    })
}

/// The tag of an image, without any digest.
pub fn version_of(image: &str) -> &str {
    let tagged = image.split_once('@').map_or(image, |(tagged, _)| tagged);
    tagged.rsplit_once(':').map_or("", |(_, tag)| tag)
}

impl Datacenter<'_> {
    pub fn spec(&self) -> &Value {
        &self.object["spec"]
    }

    pub fn racks(&self) -> &[Value] {
        self.spec()["racks"].items()
    }

    pub fn version(&self) -> &str {
        version_of(self.spec()["scyllaDB"]["image"].text())
    }

    /// The name of a rack's StatefulSet.
    pub fn name_of(&self, rack: &Value) -> String {
        format!("{}-{}-{}", self.name(), self.spec()["datacenterName"].text(), rack["name"].text())
    }

    /// Each node that the spec asks for: its rack, and the name of its pod and Service.
    pub fn members(&self) -> impl Iterator<Item = (&Value, String)> {
        self.racks()
            .iter()
            .flat_map(move |rack| (0..rack["nodes"].int()).map(move |n| (rack, format!("{}-{n}", self.name_of(rack)))))
    }

    pub fn rack_labels(&self, rack: &Value) -> Value {
        let place = json!({"scylla/datacenter": self.spec()["datacenterName"], RACK: rack["name"]});
        merged(&[&cluster_labels(self.name()), &place])
    }

    pub fn inherited_labels(&self) -> Value {
        without(&self.object["metadata"]["labels"], &[REGISTER_WITH_MANAGER])
    }

    pub fn inherited_annotations(&self) -> Value {
        without(&self.object["metadata"]["annotations"], &[MANAGED_HASH, MANAGER_NAME])
    }

    /// The metadata of an owned object: what it inherits, and `labels`.
    pub fn metadata(&self, name: &str, labels: &Value) -> Value {
        self.template_metadata(&Value::Null, labels, &json!({}), Some(name))
    }

    /// Labels that the user `chose` replace the inherited ones, and so do annotations. The
    /// operator's own `labels` and `annotations` go on top.
    pub fn template_metadata(&self, chose: &Value, labels: &Value, annotations: &Value, name: Option<&str>) -> Value {
        json!({
            "name": name,
            "labels": merged(&[&chose["labels"].or(self.inherited_labels()), labels]),
            "annotations":
                merged(&[&chose["annotations"].or(self.inherited_annotations()), annotations]),
        })
    }

    pub fn get(&self, kind: &str, name: &str) -> Option<Arc<Value>> {
        self.mirror.get(kind, self.namespace(), name)
    }

    pub fn owned(&self, kind: &str) -> Vec<Arc<Value>> {
        let mut objects = self.mirror.list(kind, self.namespace());
        objects.retain(|object| object.owner()["uid"] == self.uid() && !object.is_terminating());
        objects
    }

    /// As in the operator, what has the cluster's label and no owner is taken over before anything else is done.
    pub fn adopt_orphans(&self) -> Result<()> {
        let kinds = ["StatefulSet", "Service", "ConfigMap", "ServiceAccount", "PodDisruptionBudget", "Job"];
        for object in kinds.into_iter().flat_map(|kind| self.mirror.list(kind, self.namespace())) {
            if object.owner().is_null() && object.label(CLUSTER) == Some(self.name()) && !object.is_terminating() {
                write::adopt(self.mirror, &self.object, &object)?;
            }
        }
        Ok(())
    }

    pub fn apply(&self, required: Value) -> Result<Applied> {
        write::apply(self.mirror, &self.object, required)
    }

    /// Applies each object. As in the operator, having written anything counts as progress.
    pub fn apply_all(&self, required: impl IntoIterator<Item = Value>) -> Outcome {
        let mut outcome = Ok(None);
        for object in required {
            let Applied { object, changed } = self.apply(object)?;
            if changed {
                outcome = wrote(&object);
            }
        }
        outcome
    }

    pub fn delete(&self, kind: &str, name: &str) -> Outcome {
        match self.mirror.api.delete(kind, self.namespace(), name) {
            Err(error) if error.code != 404 => Err(error),
            _ => in_progress("Progressing", format!("Deleted {kind} {name}.")),
        }
    }
}

pub fn wrote(object: &Value) -> Outcome {
    in_progress("Progressing", format!("Wrote {} {}.", object["kind"].text(), object.name()))
}
