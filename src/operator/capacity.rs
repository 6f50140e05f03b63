//! A rack's `capacity`, which stands in three objects, and which none of them lets an update change.

use serde_json::Value;

use super::cluster::ScyllaCluster;
use super::labels;
use crate::k8s::kind::Kind;
use crate::k8s::path::Path;
use crate::k8s::quantity::millis;
use crate::util::json::Lenient;

/// In a ScyllaCluster.
pub fn path(rack: &str) -> Path {
    Path::rack(rack).key("storage").key("capacity")
}

/// What a ScyllaCluster, a ScyllaDBDatacenter or a StatefulSet has for this rack; null if it has nothing.
pub fn of<'a>(object: &'a Value, rack: &str) -> &'a Value {
    pointer(object, rack).and_then(|pointer| object.pointer(&pointer)).unwrap_or(&Value::Null)
}

/// `object`, with the capacities that `source` has for the racks that both have.
pub fn copy(source: &Value, mut object: Value) -> Value {
    for rack in Path::racks().get(source).items().iter().map(|rack| rack["name"].text()) {
        let slot = pointer(&object, rack).and_then(|pointer| object.pointer_mut(&pointer));
        if let (Some(slot), capacity @ Value::String(_)) = (slot, of(source, rack)) {
            *slot = capacity.clone();
        }
    }
    object
}

/// The same for two ScyllaClusters.
pub fn as_in(source: &ScyllaCluster, cluster: &ScyllaCluster) -> ScyllaCluster {
    let racks = Path::racks().get(&copy(source.body(), cluster.body().clone())).clone();
    cluster.with([(Path::racks(), racks)])
}

/// Whether `object` has the sizes of the ScyllaCluster `wanted`. A StatefulSet may spell them differently.
pub fn agree(wanted: &Value, object: &Value) -> bool {
    let mut racks = Path::racks().get(wanted).items().iter().map(|rack| rack["name"].text());
    racks.all(|rack| millis(of(object, rack)).is_none_or(|size| Some(size) == millis(of(wanted, rack))))
}

fn pointer(object: &Value, rack: &str) -> Option<String> {
    let position = |racks: &Value| racks.items().iter().position(|listed| listed["name"] == rack);
    match Kind::of(object) {
        Some(Kind::StatefulSet) => (object.label(labels::RACK) == Some(rack))
            .then(|| "/spec/volumeClaimTemplates/0/spec/resources/requests/storage".into()),
        Some(Kind::ScyllaDBDatacenter) => {
            Some(format!("/spec/racks/{}/scyllaDB/storage/capacity", position(&object["spec"]["racks"])?))
        }
        _ => Some(format!("/spec/datacenter/racks/{}/storage/capacity", position(Path::racks().get(object))?)),
    }
}
