//! Kubernetes Nodes with volumes, on which the real scheduler places pods.

mod disks;
mod volumes;

use std::collections::HashMap;
use std::sync::{Arc, Mutex, Weak};

use serde_json::{Value, json};

use crate::json::Json;
use crate::mirror::Mirror;
use crate::plane::Servers;
use crate::scylladb::{self, Scylla};
use crate::wait_until;
pub use disks::Boot;
pub(crate) use disks::{Disks, Process};
use volumes::Driver;
pub use volumes::Storage;

pub const HOSTNAME: &str = "kubernetes.io/hostname";
pub const ZONE: &str = "topology.kubernetes.io/zone";
pub const POOL: &str = "testbed.example/pool";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Tenancy {
    OneTest,
    Shared,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Power {
    On,
    Off,
    /// Its Node is deleted.
    Gone,
}

type Databases = Mutex<HashMap<String, Weak<Scylla>>>;

/// The hosts of one control plane. At first they are `host-0` to `host-5`, in zones `a`, `b` and `c` by turns, and in pool `main`.
pub struct Hosts {
    pub(crate) disks: Disks,
    driver: Driver,
    databases: Arc<Databases>,
    kubelet_port: u16,
    tenancy: Tenancy,
    mirror: Arc<Mirror>,
}

impl Hosts {
    pub fn add(&self, name: &str, zone: &str, pool: &str) {
        self.assert_own();
        self.register(name, zone, pool);
    }

    pub fn cordon(&self, name: &str) {
        self.patch(name, json!({"spec": {"unschedulable": true}}));
    }

    pub fn uncordon(&self, name: &str) {
        self.patch(name, json!({"spec": {"unschedulable": null}}));
    }

    pub fn is_cordoned(&self, name: &str) -> bool {
        self.mirror.api.get("Node", "", name).unwrap()["spec"]["unschedulable"] == true
    }

    /// Cuts the power, and waits until the host's pods are unready. A deleted one stays Terminating until it is force-deleted.
    pub fn kill(&self, name: &str) {
        let taint = json!({"key": "node.kubernetes.io/unreachable", "effect": "NoSchedule"});
        self.patch(name, json!({"spec": {"taints": [taint]}}));
        self.patch(&format!("{name}/status"), json!({"status": {"conditions": ready("Unknown")}}));
        let is_down = |pod: &Value| pod.is_terminating() || pod.condition("Ready")["status"] != "True";
        wait_until(&format!("the pods of {name} to be unready"), || self.pods_on(name).iter().all(is_down));
    }

    pub fn revive(&self, name: &str) {
        self.patch(name, json!({"spec": {"taints": null}}));
        self.patch(&format!("{name}/status"), json!({"status": {"conditions": ready("True")}}));
    }

    /// Deletes the Node, and waits until its pods are gone. Kubernetes takes about a minute to collect them.
    pub fn delete(&self, name: &str) {
        self.assert_own();
        self.mirror.api.delete("Node", "", name).unwrap();
        wait_until(&format!("the pods of {name} to go"), || self.pods_on(name).is_empty());
    }

    /// While held, a claim of this namespace that asks for more keeps its old capacity.
    pub fn hold_resizes(&self, namespace: &str, hold: bool) {
        self.driver.hold_resizes(namespace, hold);
    }

    pub(crate) fn start(servers: &Servers, mirror: &Arc<Mirror>, tenancy: Tenancy) -> Arc<Self> {
        mirror.follow(&["Node", "PersistentVolume"]);
        let databases = Arc::<Databases>::default();
        let served = databases.clone();
        let find = move |namespace: &str| served.lock().unwrap().get(namespace)?.upgrade();
        let hosts = Self {
            disks: Disks::new(&mirror.api),
            driver: Driver::start(mirror),
            databases,
            kubelet_port: scylladb::listen(find, servers.folder()),
            tenancy,
            mirror: mirror.clone(),
        };
        for (index, zone) in ["a", "b", "c", "a", "b", "c"].into_iter().enumerate() {
            hosts.register(&format!("host-{index}"), zone, "main");
        }
        Arc::new(hosts)
    }

    /// Lets a port-forward to a namespace's pods, on any host, reach this database.
    pub(crate) fn serve(&self, namespace: &str, database: &Arc<Scylla>) {
        self.databases.lock().unwrap().insert(namespace.into(), Arc::downgrade(database));
    }

    /// Of a pod's host; nothing until it is scheduled.
    pub(crate) fn power_of(&self, pod: &Value) -> Option<Power> {
        let name = pod["spec"]["nodeName"].as_str()?;
        Some(match self.mirror.get("Node", "", name) {
            Some(node) if node.condition("Ready")["status"] == "True" => Power::On,
            Some(_) => Power::Off,
            None => Power::Gone,
        })
    }

    fn register(&self, name: &str, zone: &str, pool: &str) {
        let size = match self.tenancy {
            Tenancy::OneTest => json!({"cpu": "64", "memory": "512Gi", "pods": "1000"}),
            // The pods of a test that has ended stay, and a sweep makes a cluster for each write.
            Tenancy::Shared => json!({"cpu": "6400", "memory": "50Ti", "pods": "10000"}),
        };
        let node = json!({
            "kind": "Node",
            "metadata": {"name": name, "labels": {HOSTNAME: name, ZONE: zone, POOL: pool}},
            "status": {
                "capacity": size,
                "allocatable": size,
                "conditions": ready("True"),
                "addresses": [{"type": "InternalIP", "address": "127.0.0.1"}],
                "daemonEndpoints": {"kubeletEndpoint": {"Port": self.kubelet_port}},
            },
        });
        self.mirror.observe(self.mirror.api.create("", &node).unwrap());
        // A new Node is tainted as not ready, and no controller here lifts that.
        self.mirror.api.patch("Node", "", name, &json!({"spec": {"taints": null}})).unwrap();
    }

    fn patch(&self, name: &str, patch: Value) {
        self.assert_own();
        self.mirror.observe(self.mirror.api.patch("Node", "", name, &patch).unwrap());
    }

    fn pods_on(&self, host: &str) -> Vec<Value> {
        let path = format!("/api/v1/pods?fieldSelector=spec.nodeName={host}");
        self.mirror.api.request("GET", &path, None).unwrap()["items"].items().to_vec()
    }

    fn assert_own(&self) {
        assert!(self.tenancy == Tenancy::OneTest, "this would disturb other tests: use Namespace::on_own_hosts()");
    }
}

fn ready(status: &str) -> Value {
    json!([{"type": "Ready", "status": status}])
}
