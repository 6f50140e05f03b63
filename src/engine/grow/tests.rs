//! A re-creation against a few objects, with an API server that only stores them.

use serde_json::{Value, json};

use super::GrowthWait;
use super::recreation::{Recreation, RecreationEnd, RecreationStep};
use crate::k8s::inventory::Inventory;
use crate::k8s::kind::Kind;
use crate::k8s::meta::Id;
use crate::operator::cluster::ScyllaCluster;
use crate::operator::{capacity, labels};
use crate::util::json::Lenient;

const RACKS: [&str; 3] = ["a", "b", "c"];

fn object(kind: Kind, name: &str, labels: Value, spec: Value) -> Value {
    let owners = json!([{"kind": "Owner", "name": "o", "uid": "old", "controller": true}]);
    let metadata = json!({"name": name, "namespace": "n", "uid": "old", "generation": 1, "labels": labels});
    let mut object = json!({"apiVersion": kind.api_version(), "kind": kind.name(), "metadata": metadata, "spec": spec});
    if kind != Kind::ScyllaCluster {
        object["metadata"]["ownerReferences"] = owners;
    }
    object
}

/// Rack `c` never grows.
fn cluster(size: &str) -> Value {
    let racks =
        RACKS.map(|name| json!({"name": name, "storage": {"capacity": if name == "c" { "1Gi" } else { size }}}));
    object(Kind::ScyllaCluster, "c", json!({}), json!({"datacenter": {"name": "dc", "racks": racks}}))
}

#[derive(Clone)]
struct World {
    objects: Vec<Value>,
    recreation: Recreation,
}

impl World {
    fn new() -> Self {
        let racks = RACKS.map(|name| json!({"name": name, "scyllaDB": {"storage": {"capacity": "1Gi"}}}));
        let mut objects =
            vec![object(Kind::ScyllaDBDatacenter, "c", json!({"dropped": "long ago"}), json!({"racks": racks}))];
        let of_rack = |rack| json!({labels::CLUSTER: "c", labels::RACK: rack});
        let claims = json!([{"spec": {"resources": {"requests": {"storage": "1Gi"}}}}]);
        let spec = json!({"replicas": 1, "volumeClaimTemplates": claims});
        objects
            .extend(RACKS.map(|rack| object(Kind::StatefulSet, &format!("c-dc-{rack}"), of_rack(rack), spec.clone())));
        let grown = ScyllaCluster::new(Id::new("n", "c"), &cluster("2Gi")).unwrap();
        let recreation = Recreation::new(&cluster("1Gi"), &objects, &grown);
        objects.push(object(Kind::PodDisruptionBudget, "c", json!({}), json!({"maxUnavailable": 1})));
        for rack in RACKS {
            let (name, mut labels) = (format!("c-dc-{rack}-0"), of_rack(rack));
            labels[crate::k8s::labels::POD_NAME] = name.clone().into();
            objects.push(object(Kind::Pod, &name, labels, json!({})));
        }
        Self { objects, recreation }
    }

    fn all(&mut self, kind: Kind) -> impl Iterator<Item = &mut Value> {
        self.objects.iter_mut().filter(move |object| Kind::of(object) == Some(kind))
    }

    /// Takes the next step, and names it. Whatever is waited for comes to pass.
    fn step(&mut self) -> Result<String, RecreationEnd> {
        let mut inventory = Inventory::default();
        self.objects.iter().for_each(|object| inventory.insert(Kind::of(object).unwrap(), "n", object.clone()));
        let named = |verb: &str, object: &Value| format!("{verb} {} {}", object["kind"].text(), object.name());
        let done = match self.recreation.next(&inventory) {
            RecreationStep::End(end) => return Err(end),
            RecreationStep::Patch(object, patch) if patch["spec"].is_null() => {
                let owners = &patch["metadata"]["ownerReferences"];
                self.all(Kind::ScyllaDBDatacenter).for_each(|it| it["metadata"]["ownerReferences"] = owners.clone());
                named("disown", &object)
            }
            RecreationStep::Patch(_, patch) => {
                self.all(Kind::PodDisruptionBudget).for_each(|budget| budget["spec"] = patch["spec"].clone());
                if patch["spec"]["minAvailable"].is_null() { "unblock" } else { "block" }.into()
            }
            RecreationStep::Orphan(object) => {
                self.recreation.keep(&object);
                self.objects.retain(|other| *other != object);
                let pods = self.all(Kind::Pod).filter(|pod| pod.label(labels::RACK) == object.label(labels::RACK));
                pods.for_each(|pod| pod["metadata"]["ownerReferences"] = json!([]));
                named("orphan", &object)
            }
            RecreationStep::Create(object) => named("create", self.objects.push_mut(object)),
            RecreationStep::Wait(GrowthWait::Adoption(name)) => {
                let pod = self.all(Kind::Pod).find(|pod| pod.name() == name).unwrap();
                pod["metadata"]["ownerReferences"] = json!([{"controller": true}]);
                named("await", pod)
            }
            RecreationStep::Wait(wait) => panic!("{wait}"),
        };
        let strays = self.all(Kind::Pod).filter(|pod| pod["metadata"]["ownerReferences"] == json!([])).count();
        let is_blocked = self.all(Kind::PodDisruptionBudget).all(|budget| budget["spec"]["maxUnavailable"].is_null());
        assert!(strays == 0 || (strays == 1 && is_blocked), "after {done}");
        Ok(done)
    }

    fn finish(&mut self) -> (Vec<String>, RecreationEnd) {
        let mut steps = Vec::new();
        loop {
            match self.step() {
                Ok(step) => steps.push(step),
                Err(end) => return (steps, end),
            }
        }
    }

    /// Each world that a run can be killed in.
    fn on_the_way() -> impl Iterator<Item = Self> {
        std::iter::successors(Some(Self::new()), |world| {
            let mut next = world.clone();
            next.step().ok()?;
            (next.all(Kind::ScyllaCluster).count() == 0).then_some(next)
        })
    }

    fn is_whole_as(&mut self, cluster: &Value) -> bool {
        let kinds = [Kind::ScyllaCluster, Kind::ScyllaDBDatacenter, Kind::StatefulSet];
        let counts = kinds.map(|kind| self.all(kind).filter(|object| capacity::agree(cluster, object)).count());
        counts == [1, 1, 3] && self.all(Kind::PodDisruptionBudget).all(|budget| budget["spec"]["maxUnavailable"] == 1)
    }
}

#[test]
fn racks_are_swapped_one_at_a_time_while_no_operator_acts_and_no_pod_can_be_evicted() {
    let mut world = World::new();
    let (steps, end) = world.finish();
    let expected = [
        "disown ScyllaDBDatacenter c",
        "block",
        "orphan ScyllaDBDatacenter c",
        "orphan StatefulSet c-dc-a",
        "create StatefulSet c-dc-a",
        "await Pod c-dc-a-0",
        "orphan StatefulSet c-dc-b",
        "create StatefulSet c-dc-b",
        "await Pod c-dc-b-0",
        "create ScyllaDBDatacenter c",
        "create ScyllaCluster c",
        "unblock",
    ];
    assert_eq!((steps, end), (expected.map(String::from).into(), RecreationEnd::Recreated));
    assert!(world.is_whole_as(&cluster("2Gi")));
    assert!(world.all(Kind::ScyllaDBDatacenter).all(|datacenter| datacenter.label("dropped").is_some()));
    for set in world.all(Kind::StatefulSet).filter(|set| set.name() != "c-dc-c") {
        assert_eq!(set["spec"]["updateStrategy"]["rollingUpdate"]["partition"], 1);
        assert!(set.annotation(labels::HOLD).is_some() && set["metadata"]["ownerReferences"].is_null());
    }
}

#[test]
fn an_abort_at_any_point_brings_the_old_objects_back() {
    assert_eq!(World::on_the_way().count(), 11);
    for mut world in World::on_the_way() {
        world.recreation.turn_back();
        assert_eq!(world.finish().1, RecreationEnd::Recreated);
        assert!(world.is_whole_as(&cluster("1Gi")));
    }
}

#[test]
fn nothing_is_deleted_once_another_has_restored_the_cluster() {
    for mut world in World::on_the_way() {
        world.objects.push_mut(cluster("1Gi"))["metadata"]["uid"] = "restored".into();
        let (steps, end) = world.finish();
        assert!(end == RecreationEnd::Overtaken && !steps.iter().any(|step| step.starts_with("orphan")), "{steps:?}");
        assert_eq!(world.all(Kind::StatefulSet).count(), 3);
        assert!(world.all(Kind::PodDisruptionBudget).all(|budget| budget["spec"]["maxUnavailable"] == 1));
    }
}

#[test]
fn a_cluster_that_was_never_deleted_is_left_alone() {
    for (generation, end) in [(1, RecreationEnd::NotBegun), (2, RecreationEnd::CalledOff)] {
        let mut world = World::new();
        world.objects.retain(|object| object.name() != "c-dc-c");
        world.objects.push_mut(cluster("1Gi"))["metadata"]["generation"] = generation.into();
        assert_eq!(world.finish(), (Vec::new(), end));
    }
}

#[test]
fn a_stateful_set_comes_back_as_it_was_when_it_was_deleted() {
    let mut world = World::new();
    world.all(Kind::StatefulSet).for_each(|set| set["spec"]["replicas"] = 2.into());
    world.finish();
    assert!(world.all(Kind::StatefulSet).all(|set| set["spec"]["replicas"] == 2));
}

#[test]
fn the_datacenter_is_let_go_without_waiting_for_the_garbage_collector() {
    let mut world = World::new();
    world.objects.push_mut(cluster("1Gi"))["metadata"]["deletionTimestamp"] = "2026-01-01T00:00:00Z".into();
    assert_eq!(world.step(), Ok("disown ScyllaDBDatacenter c".into()));
}
