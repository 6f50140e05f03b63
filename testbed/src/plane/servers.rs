//! etcd, kube-apiserver, kube-controller-manager and, where there are hosts, kube-scheduler.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::{env, fs};

use serde_json::{Value, json};

use super::credentials::{self, CERTIFICATE, PRIVATE_KEY};
use super::process::{Process, Program, Scratch, free_port};
use crate::json::Json;
use crate::{Api, wait_until};

const CONTROLLERS: &str = "statefulset,disruption,garbagecollector,job,endpointslice,\
                           serviceaccount,namespace,pvc-protection";
const VOLUME_CONTROLLERS: &str = "persistentvolume-binder,pv-protection";
pub const AUDIT_LOG: &str = "audit.log";
pub const ADMIN_KUBECONFIG: &str = "kubeconfig";

/// The path of one of the control plane's programs.
pub fn binary(name: &str) -> PathBuf {
    let folder = env::var_os("KUBEBUILDER_ASSETS").map(PathBuf::from);
    let found = folder.and_then(|folder| folder.join(name).canonicalize().ok());
    found.unwrap_or_else(|| {
        panic!(
            "this test needs {name}: run it with scripts/test, or set KUBEBUILDER_ASSETS to a \
             folder with etcd, kube-apiserver, kube-controller-manager, kube-scheduler and kubectl"
        )
    })
}

pub struct Servers {
    pub api: Api,
    pub port: u16,
    etcd_port: u16,
    api_program: Program,
    controller_program: Program,
    // Dropped in this order.
    _scheduler: Option<Process>,
    controllers: Mutex<Option<Process>>,
    api_server: Mutex<Option<Process>>,
    _etcd: Process,
    scratch: Scratch,
}

impl Servers {
    /// Services get their addresses from `service_range`.
    pub fn start(service_range: &str, has_hosts: bool) -> Self {
        let scratch = Scratch::new();
        let folder = &scratch.path;
        let write = |name, text: &str| fs::write(folder.join(name), text).unwrap();
        let program = |name, args: String| Program::new(name, &binary(name), &args, folder);
        let (port, etcd_port) = (free_port(), free_port());
        let token = credentials::new_token();
        write("tokens.csv", &format!("{token},admin,admin,system:masters\n"));
        write("signing.key", &credentials::new_signing_key());
        write("audit-policy.yaml", include_str!("../../assets/audit-policy.yaml"));
        write(ADMIN_KUBECONFIG, &credentials::kubeconfig(folder, port, &token, "default"));

        let mut etcd = program("etcd", etcd_args(etcd_port)).start();
        wait_until("etcd to listen", || is_listening(&mut etcd, etcd_port));

        let api_program = program("kube-apiserver", api_server_args(port, etcd_port, service_range));
        let mut api_server = api_program.start();
        wait_until("the API server's certificate", || {
            api_server.assert_running();
            folder.join(PRIVATE_KEY).exists()
        });
        let api = Api::connect(port, &folder.join(CERTIFICATE), &token);
        wait_ready(&api, &mut api_server);

        // The garbage collector looks for new kinds only every 30 s, so they go in first.
        crate::operator::install_crds(&api);
        let controller_program = program("kube-controller-manager", controller_args(has_hosts));
        write("scheduler.json", &scheduler_config().to_string());
        let scheduler = || program("kube-scheduler", "--config=scheduler.json --secure-port=0".into()).start();
        Self {
            _scheduler: has_hosts.then(scheduler),
            controllers: Mutex::new(Some(controller_program.start())),
            controller_program,
            api,
            port,
            etcd_port,
            api_program,
            api_server: Mutex::new(Some(api_server)),
            _etcd: etcd,
            scratch,
        }
    }

    pub fn folder(&self) -> &Path {
        &self.scratch.path
    }

    pub fn stop_api_server(&self) {
        self.api_server.lock().unwrap().take();
    }

    pub fn start_api_server(&self) {
        let mut running = self.api_server.lock().unwrap();
        wait_ready(&self.api, running.get_or_insert_with(|| self.api_program.start()));
    }

    pub fn stop_controllers(&self) {
        self.controllers.lock().unwrap().take();
    }

    pub fn start_controllers(&self) {
        self.controllers.lock().unwrap().get_or_insert_with(|| self.controller_program.start());
    }

    /// Makes etcd forget its history, so that no watch can be resumed from before now.
    pub fn compact(&self) {
        // A watch resumes just after the last write it saw, so leave a gap behind that.
        let touch = || {
            let patch = json!({"metadata": {"annotations": {"touched": credentials::new_token()}}});
            self.api.patch("Namespace", "", "default", &patch).unwrap().revision()
        };
        touch();
        let body = json!({"revision": touch()}).to_string();
        let head = format!("POST /v3/kv/compaction HTTP/1.0\r\nContent-Length: {}", body.len());
        let mut etcd = TcpStream::connect(("127.0.0.1", self.etcd_port)).unwrap();
        write!(etcd, "{head}\r\n\r\n{body}").unwrap();
        let mut reply = String::new();
        etcd.read_to_string(&mut reply).unwrap();
        let compacted = reply.contains("200 OK") || reply.contains("has been compacted");
        assert!(compacted, "etcd did not compact: {reply}");
    }
}

pub fn is_listening(server: &mut Process, port: u16) -> bool {
    server.assert_running();
    TcpStream::connect(("127.0.0.1", port)).is_ok()
}

fn wait_ready(api: &Api, server: &mut Process) {
    wait_until("the API server to be ready", || {
        server.assert_running();
        api.request("GET", "/readyz", None).is_ok()
    });
}

fn etcd_args(port: u16) -> String {
    let peer_port = free_port();
    format!(
        "--data-dir=etcd --unsafe-no-fsync --heartbeat-interval=50 --election-timeout=250
         --listen-client-urls=http://127.0.0.1:{port} --advertise-client-urls=http://127.0.0.1:{port}
         --listen-peer-urls=http://127.0.0.1:{peer_port}"
    )
}

/// With no watch cache and no compaction, a watch resumes from etcd's own history: it loses
/// nothing over a restart, and expires only when a test asks for that.
fn api_server_args(port: u16, etcd_port: u16, service_range: &str) -> String {
    format!(
        "--etcd-servers=http://127.0.0.1:{etcd_port} --watch-cache=false --etcd-compaction-interval=0
         --bind-address=127.0.0.1 --advertise-address=127.0.0.1 --secure-port={port} --cert-dir=.
         --endpoint-reconciler-type=none --service-cluster-ip-range={service_range}
         --token-auth-file=tokens.csv --authorization-mode=RBAC --allow-privileged
         --service-account-key-file=signing.key --service-account-signing-key-file=signing.key
         --service-account-issuer=testbed --enable-priority-and-fairness=false
         --audit-policy-file=audit-policy.yaml --audit-log-path={AUDIT_LOG}"
    )
}

/// After a conflict, the binder of volumes tries again only at its next sync.
fn controller_args(has_hosts: bool) -> String {
    let controllers = if has_hosts { format!("{CONTROLLERS},{VOLUME_CONTROLLERS}") } else { CONTROLLERS.into() };
    format!(
        "--kubeconfig={ADMIN_KUBECONFIG} --controllers={controllers} --leader-elect=false
         --secure-port=0 --kube-api-qps=1000 --kube-api-burst=1000 --pvclaimbinder-sync-period=1s"
    )
}

fn scheduler_config() -> Value {
    json!({
        "apiVersion": "kubescheduler.config.k8s.io/v1",
        "kind": "KubeSchedulerConfiguration",
        "clientConnection": {"kubeconfig": ADMIN_KUBECONFIG, "qps": 1000, "burst": 1000},
        "leaderElection": {"leaderElect": false},
        "podMaxBackoffSeconds": 1,
    })
}
