//! The control plane, with everything that runs against it.

mod credentials;
mod process;
mod relay;
mod servers;

use std::sync::{Arc, OnceLock};

pub(crate) use credentials::{CERTIFICATE, PRIVATE_KEY, certificates, kubeconfig};
pub(crate) use process::{Process, Program, free_port};
pub(crate) use relay::Relay;
pub(crate) use servers::{ADMIN_KUBECONFIG, AUDIT_LOG, Servers, binary, is_listening};

use crate::history::Recorder;
use crate::hosts::Tenancy;
use crate::mirror::{Change, Mirror};
use crate::operator::Operator;
use crate::workers::{PerNamespace, Workers};
use crate::{Api, Hosts, Kubelet, Namespace, Release, Sidecar};

static SHARED: OnceLock<Arc<ControlPlane>> = OnceLock::new();
static SECOND: OnceLock<Arc<ControlPlane>> = OnceLock::new();
static HOSTED: OnceLock<Arc<ControlPlane>> = OnceLock::new();

const FIRST_SERVICES: &str = "10.96.0.0/17";
const SECOND_SERVICES: &str = "10.96.128.0/17";

pub struct ControlPlane {
    pub(crate) operator: Operator,
    pub(crate) kubelets: Arc<PerNamespace<Kubelet>>,
    pub(crate) sidecars: Arc<PerNamespace<Sidecar>>,
    pub(crate) recorder: Arc<Recorder>,
    _nodes: [Workers; 2],
    pub(crate) hosts: Option<Arc<Hosts>>,
    pub(crate) mirror: Arc<Mirror>,
    // Dropped last, after its clients.
    pub(crate) servers: Servers,
}

impl ControlPlane {
    /// The one instance that all tests of this process share, each in its own namespace.
    pub fn shared() -> Arc<Self> {
        SHARED.get_or_init(Self::dedicated).clone()
    }

    /// Another Kubernetes cluster, which the tests of a database in two share likewise.
    pub fn second() -> Arc<Self> {
        SECOND.get_or_init(Self::dedicated_second).clone()
    }

    /// An instance for one test, which may stop its servers or look across namespaces.
    pub fn dedicated() -> Arc<Self> {
        Self::start(FIRST_SERVICES, None)
    }

    /// The same, with Service addresses that no first control plane has.
    pub fn dedicated_second() -> Arc<Self> {
        Self::start(SECOND_SERVICES, None)
    }

    /// An instance with hosts, shared by the tests that change none.
    pub fn shared_with_hosts() -> Arc<Self> {
        HOSTED.get_or_init(|| Self::start(FIRST_SERVICES, Some(Tenancy::Shared))).clone()
    }

    pub fn dedicated_with_hosts() -> Arc<Self> {
        Self::start(FIRST_SERVICES, Some(Tenancy::OneTest))
    }

    fn start(service_range: &str, hosts: Option<Tenancy>) -> Arc<Self> {
        let servers = Servers::start(service_range, hosts.is_some());
        let mirror = Mirror::new(&servers.api);
        let recorder = Recorder::start(&mirror);
        mirror.follow(&["Pod", "Service", "StatefulSet", "PersistentVolumeClaim"]);
        let hosts = hosts.map(|tenancy| Hosts::start(&servers, &mirror, tenancy));
        let (kubelets, kubelet_workers) = Kubelet::play(&mirror, &recorder, hosts.clone());
        let (sidecars, sidecar_workers) = Sidecar::play(&mirror, hosts.is_some());
        Arc::new(Self {
            operator: Operator::install(&servers, &mirror),
            kubelets,
            sidecars,
            recorder,
            _nodes: [kubelet_workers, sidecar_workers],
            hosts,
            mirror,
            servers,
        })
    }

    /// A new, empty namespace.
    pub fn namespace(self: &Arc<Self>) -> Namespace {
        Namespace::create_in(self.clone())
    }

    /// A new, empty namespace with the name of one in another control plane.
    pub fn namesake_of(self: &Arc<Self>, other: &Namespace) -> Namespace {
        Namespace::named(self.clone(), other.name.clone())
    }

    pub fn api(&self) -> &Api {
        &self.servers.api
    }

    /// The operator that runs here.
    pub fn release(&self) -> &Release {
        &self.operator.release
    }

    /// Calls `listener` for each write to these kinds from now on. It must not call the test bed.
    pub fn watch(&self, kinds: &'static [&'static str], listener: impl Fn(&Change) + Send + 'static) {
        self.mirror.follow(kinds);
        self.mirror.listen(move |change| {
            if kinds.contains(&change.kind) {
                listener(change);
            }
        });
    }

    /// Waits until listeners have heard of all that has happened to a watched kind in a namespace.
    pub fn catch_up(&self, kind: &str, namespace: &str) {
        self.mirror.catch_up(kind, namespace);
    }

    /// Kills the API server.
    pub fn stop_api_server(&self) {
        self.assert_dedicated();
        self.servers.stop_api_server();
    }

    /// Starts the API server on its old port, and waits until it is ready.
    pub fn start_api_server(&self) {
        self.servers.start_api_server();
    }

    pub fn restart_api_server(&self) {
        self.stop_api_server();
        self.start_api_server();
    }

    /// Kills kube-controller-manager: no StatefulSet, budget or Job is looked after.
    pub fn stop_controllers(&self) {
        self.assert_dedicated();
        self.servers.stop_controllers();
    }

    /// Starts kube-controller-manager, which takes a moment to get to work.
    pub fn start_controllers(&self) {
        self.servers.start_controllers();
    }

    /// Stops the operator's controllers. Admission goes on, as the webhook is a program of its own.
    pub fn stop_operator(&self) {
        self.assert_dedicated();
        self.operator.stop();
    }

    pub fn start_operator(&self) {
        self.operator.start();
    }

    pub fn restart_operator(&self) {
        self.stop_operator();
        self.start_operator();
    }

    fn assert_dedicated(&self) {
        let is_shared = [&SHARED, &SECOND, &HOSTED]
            .into_iter()
            .filter_map(OnceLock::get)
            .any(|shared| std::ptr::eq(&**shared, self));
        assert!(!is_shared, "this would disturb other tests: use ControlPlane::dedicated()");
    }
}
