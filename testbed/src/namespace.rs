//! One test's share of a control plane.

use std::sync::atomic::{AtomicU32, AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};

use serde_json::{Value, json};

use crate::api::{self, Result};
use crate::json::Json;
use crate::names::{CLUSTER, HOST_ID, MAINTENANCE};
use crate::plane::Relay;
use crate::{ControlPlane, History, Hosts, Kubelet, Release, Scylla, Sidecar, User, wait_for, wait_until};

/// A namespace of a test's own. Its calls are made as an administrator, outside any [`User`]'s
/// record, and panic on errors; [`ControlPlane::api`] returns them instead.
pub struct Namespace {
    pub name: String,
    /// A user who may do anything.
    pub admin: User,
    pub kubelet: Arc<Kubelet>,
    pub sidecar: Arc<Sidecar>,
    scylla: OnceLock<Arc<Scylla>>,
    mark: AtomicU64,
    relay: Relay,
    pub plane: Arc<ControlPlane>,
}

impl Namespace {
    /// A new namespace on the shared control plane.
    pub fn shared() -> Self {
        ControlPlane::shared().namespace()
    }

    /// A new namespace on hosts that other tests use too, and that none may change.
    pub fn on_shared_hosts() -> Self {
        ControlPlane::shared_with_hosts().namespace()
    }

    /// A new namespace on a control plane with hosts, which is started for it.
    pub fn on_own_hosts() -> Self {
        ControlPlane::dedicated_with_hosts().namespace()
    }

    pub(crate) fn create_in(plane: Arc<ControlPlane>) -> Self {
        static NEXT: AtomicU32 = AtomicU32::new(1);
        // All of one length, so that text which has a name wraps the same way in every run.
        Self::named(plane, format!("test-{:04}", NEXT.fetch_add(1, Ordering::Relaxed)))
    }

    pub(crate) fn named(plane: Arc<ControlPlane>, name: String) -> Self {
        plane.api().create("", &json!({"kind": "Namespace", "metadata": {"name": name}})).unwrap();
        let relay = Relay::to(plane.servers.port);
        let everything = json!({"kind": "ClusterRole", "rules": [
            {"apiGroups": ["*"], "resources": ["*"], "verbs": ["*"]},
        ]});
        Self {
            admin: User::create(&plane.servers, relay.port, &name, &[everything]),
            kubelet: plane.kubelets.get(&name),
            sidecar: plane.sidecars.get(&name),
            scylla: OnceLock::new(),
            mark: AtomicU64::new(0),
            name,
            relay,
            plane,
        }
    }

    /// The operator that runs here.
    pub fn release(&self) -> &Release {
        self.plane.release()
    }

    /// Lets a port-forward to this namespace's pods, present and future, reach a played ScyllaDB.
    pub fn serve_scylla(&self) -> Arc<Scylla> {
        let start = || Scylla::start(&self.name, &self.plane);
        let scylla = self.scylla.get_or_init(start).clone();
        self.kubelet.bind_pods();
        scylla
    }

    /// The same for both namespaces, whose pods are then the nodes of one database.
    pub fn serve_scylla_with(&self, other: &Self) -> [Arc<Scylla>; 2] {
        let [here, there] = [self, other].map(Self::serve_scylla);
        here.join(&there);
        there.join(&here);
        [here, there]
    }

    /// A new user with exactly these Roles and ClusterRoles. A Role that names no namespace
    /// applies to this one.
    pub fn user(&self, roles: &[Value]) -> User {
        User::create(&self.plane.servers, self.relay.port, &self.name, roles)
    }

    #[track_caller]
    pub fn get(&self, kind: &str, name: &str) -> Value {
        self.plane.api().get(kind, &self.name, name).unwrap()
    }

    /// The object, if it exists.
    #[track_caller]
    pub fn find(&self, kind: &str, name: &str) -> Option<Value> {
        match self.plane.api().get(kind, &self.name, name) {
            Err(error) if error.code == 404 => None,
            reply => Some(reply.unwrap()),
        }
    }

    #[track_caller]
    pub fn list(&self, kind: &str) -> Vec<Value> {
        self.plane.api().list(kind, &self.name).unwrap()["items"].items().to_vec()
    }

    #[track_caller]
    pub fn names(&self, kind: &str) -> Vec<String> {
        self.list(kind).iter().map(|object| object.name().into()).collect()
    }

    #[track_caller]
    pub fn create(&self, object: &Value) -> Value {
        self.plane.api().create(&self.name, object).unwrap()
    }

    /// A JSON merge patch: null removes a key, and a list is replaced whole.
    #[track_caller]
    pub fn patch(&self, kind: &str, name: &str, patch: Value) -> Value {
        self.plane.api().patch(kind, &self.name, name, &patch).unwrap()
    }

    /// Reads, changes and writes back an object, again if someone else wrote in between.
    #[track_caller]
    pub fn edit(&self, kind: &str, name: &str, change: impl Fn(&mut Value)) -> Value {
        loop {
            let mut object = self.get(kind, name);
            change(&mut object);
            match self.plane.api().replace(&self.name, &object) {
                Err(error) if error.code == 409 => {}
                reply => return reply.unwrap(),
            }
        }
    }

    #[track_caller]
    pub fn delete(&self, kind: &str, name: &str) {
        self.plane.api().delete(kind, &self.name, name).unwrap();
    }

    /// Deletes the claim of a running pod. It stays Terminating until the pod goes, and the next
    /// pod of that name gets a new one.
    #[track_caller]
    pub fn delete_claim_of(&self, pod: &str) {
        self.kubelet.bind_pods();
        self.delete("PersistentVolumeClaim", &format!("data-{pod}"));
    }

    /// Evicts a pod as a drain would. A PodDisruptionBudget refuses with code 429.
    pub fn evict(&self, pod: &str) -> Result<()> {
        self.plane.api().evict(&self.name, pod)
    }

    /// Deletes a pod without waiting for its kubelet.
    #[track_caller]
    pub fn force_delete(&self, pod: &str) {
        let at_once = json!({"gracePeriodSeconds": 0});
        self.plane.api().request("DELETE", &api::path("Pod", &self.name, pod), Some(&at_once)).unwrap();
    }

    #[track_caller]
    pub fn hosts(&self) -> &Hosts {
        self.plane.hosts.as_ref().expect("hosts: use Namespace::on_own_hosts() or on_shared_hosts()")
    }

    /// Waits until the pod is scheduled.
    #[track_caller]
    pub fn host_of(&self, pod: &str) -> String {
        wait_for(&format!("pod {pod} to be scheduled"), || {
            self.find("Pod", pod)?["spec"]["nodeName"].as_str().map(String::from)
        })
    }

    /// The one that the pod's Service shows.
    #[track_caller]
    pub fn host_id(&self, pod: &str) -> String {
        self.get("Service", pod).annotation(HOST_ID).expect("a host ID").into()
    }

    /// Labels the pod's Service, and waits for its readiness to follow. Needs hosts.
    #[track_caller]
    pub fn set_maintenance(&self, pod: &str, is_on: bool) {
        self.patch("Service", pod, json!({"metadata": {"labels": {MAINTENANCE: is_on.then_some("")}}}));
        self.wait_ready(pod, !is_on);
    }

    /// The pod crashes, and so does every later one on its volume.
    #[track_caller]
    pub fn lose_disk(&self, pod: &str) {
        self.hosts().disks.lose(&self.get("Pod", pod));
        self.kubelet.wake();
        self.wait_ready(pod, false);
    }

    /// Waits for a pod of this name that is not terminating, and is Ready or is not.
    #[track_caller]
    pub fn wait_ready(&self, pod: &str, is_ready: bool) {
        let fits = |pod: Value| !pod.is_terminating() && (pod.condition("Ready")["status"] == "True") == is_ready;
        wait_until(&format!("pod {pod} to have Ready={is_ready}"), || self.find("Pod", pod).is_some_and(fits));
    }

    /// Creates a ScyllaCluster, waits until it is rolled out, and sets the mark.
    #[track_caller]
    pub fn roll_out(&self, cluster: &Value) {
        self.create(cluster);
        self.wait_rolled_out(cluster.name());
        self.mark();
    }

    #[track_caller]
    pub fn wait_rolled_out(&self, cluster: &str) {
        wait_until(&format!("cluster {cluster} to roll out"), || self.is_rolled_out(cluster));
    }

    /// Whether the operator calls the current spec done, and every rack is released and Ready.
    ///
    /// An edit of metadata alone bumps no generation, so this stays true until the operator acts.
    pub fn is_rolled_out(&self, name: &str) -> bool {
        let cluster = self.get("ScyllaCluster", name);
        let wanted = [("Available", "True"), ("Progressing", "False"), ("Degraded", "False")];
        let reported = wanted.into_iter().all(|(kind, status)| {
            let condition = cluster.condition(kind);
            condition["status"] == status && condition["observedGeneration"] == cluster["metadata"]["generation"]
        });
        let is_ours = |rack: &&Value| rack.label(CLUSTER) == Some(name);
        reported && self.list("StatefulSet").iter().filter(is_ours).all(is_settled)
    }

    /// Starts the history afresh.
    pub fn mark(&self) {
        self.plane.recorder.forget_boots(&self.name);
        self.mark.store(self.catch_up(), Ordering::Relaxed);
    }

    /// All that has happened to the ScyllaDB pods from the mark until now.
    pub fn history(&self) -> History {
        self.catch_up();
        self.recorded()
    }

    /// The same for the pods of two control planes, in the order that it was seen. Both must be healthy at their marks.
    pub fn history_with(&self, other: &Self) -> History {
        History::merged([self.history(), other.history()])
    }

    /// This namespace's users get no answer from the API server, as behind a broken link, or get answers again.
    pub fn set_unreachable(&self, is_unreachable: bool) {
        self.relay.set_silent(is_unreachable);
    }

    /// Drops every connection of this namespace's users, and so ends their watches.
    pub fn cut_connections(&self) {
        self.relay.cut();
    }

    /// The same, and a watch that tries to resume gets 410 Gone.
    pub fn expire_watches(&self) {
        self.plane.servers.compact();
        self.relay.cut();
    }

    /// Has the stand-in give this namespace the PDB selector and cleanup-pod labels of 1.14.
    /// Call it before creating a cluster. A real operator takes no notice.
    pub fn use_cleanup_of_1_14(&self) {
        self.plane.operator.use_cleanup_of_1_14(&self.name);
    }

    /// Puts this namespace's users that far from the API server.
    pub fn set_round_trip(&self, time: std::time::Duration) {
        self.relay.set_round_trip(time);
    }

    fn catch_up(&self) -> u64 {
        self.plane.mirror.catch_up("PersistentVolumeClaim", &self.name);
        self.plane.mirror.catch_up("Service", &self.name);
        self.plane.mirror.catch_up("Pod", &self.name)
    }

    fn recorded(&self) -> History {
        self.plane.recorder.since(&self.name, self.mark.load(Ordering::Relaxed))
    }
}

/// A failing test tells what its cluster was doing.
impl Drop for Namespace {
    fn drop(&mut self) {
        if !std::thread::panicking() {
            return;
        }
        eprintln!("{} since the mark: {:?}", self.name, self.recorded().lines());
        for rack in self.plane.mirror.list("StatefulSet", &self.name) {
            eprintln!("{}: {} {}", rack.name(), rack["spec"]["updateStrategy"], rack["status"]);
        }
        let clusters = self.plane.api().list("ScyllaCluster", &self.name).unwrap_or_default();
        for cluster in clusters["items"].items() {
            for kind in ["Available", "Progressing", "Degraded"] {
                eprintln!("{}: {}", cluster.name(), cluster.condition(kind));
            }
        }
    }
}

fn is_settled(rack: &Value) -> bool {
    let (spec, status) = (&rack["spec"], &rack["status"]);
    let counts = ["replicas", "readyReplicas", "updatedReplicas"];
    status["observedGeneration"] == rack["metadata"]["generation"]
        && spec["updateStrategy"]["rollingUpdate"]["partition"].int() == 0
        && counts.iter().all(|count| status[count].int() == spec["replicas"].int())
}
