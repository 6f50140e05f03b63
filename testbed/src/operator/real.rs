//! Runs a real scylla-operator and its webhook.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::process::Command;
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::Duration;
use std::{env, fs};

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use super::{NAME, Release};
use crate::json::{Json, from_yaml};
use crate::plane::{ADMIN_KUBECONFIG, CERTIFICATE, PRIVATE_KEY, Process, Program, Servers, free_port, is_listening};
use crate::{Api, wait_until};

pub struct Installation {
    binary: PathBuf,
    crd_folder: PathBuf,
    pub version: String,
}

impl Installation {
    pub fn from_env() -> Option<Self> {
        let binary = env::var_os("SCYLLA_OPERATOR_BIN").filter(|path| !path.is_empty())?;
        let required = |name| env::var(name).unwrap_or_else(|_| panic!("SCYLLA_OPERATOR_BIN needs {name} to be set"));
        Some(Self {
            binary: fs::canonicalize(binary).expect("SCYLLA_OPERATOR_BIN names a file"),
            crd_folder: required("SCYLLA_OPERATOR_CRDS").into(),
            version: required("SCYLLA_OPERATOR_VERSION").trim_start_matches('v').into(),
        })
    }

    pub fn crds(&self) -> Vec<Value> {
        let files = walkdir::WalkDir::new(&self.crd_folder).into_iter();
        let by_name: BTreeMap<_, _> = files
            .map(|entry| entry.expect("SCYLLA_OPERATOR_CRDS names a readable folder"))
            .filter(|entry| entry.path().extension().is_some_and(|extension| extension == "yaml"))
            .filter_map(|entry| fs::read_to_string(entry.path()).ok())
            .filter(|text| text.contains("kind: CustomResourceDefinition"))
            .flat_map(|text| from_yaml(&text))
            .filter(|crd| crd["spec"]["group"] == "scylla.scylladb.com")
            .map(|crd| (crd.name().to_owned(), crd))
            .collect();
        assert!(!by_name.is_empty(), "no CRDs under {}", self.crd_folder.display());
        by_name.into_values().chain(monitoring_crds()).collect()
    }

    /// The cheapest keys that this release can make; the default ones take seconds each.
    fn key_flag(&self) -> &'static str {
        let help = Command::new(&self.binary).args(["operator", "--help"]).env_clear().output();
        let help = String::from_utf8(help.expect("the operator runs").stdout).unwrap();
        let offered = |flag: &&str| flag.split_once('=').is_some_and(|(name, _)| help.contains(name));
        ["--crypto-key-type=ECDSA", "--crypto-key-size=2048"].into_iter().find(offered).unwrap_or("")
    }
}

pub struct Real {
    api: Api,
    controllers: Program,
    _webhook: Process,
}

impl Real {
    pub fn install(real: &Installation, servers: &Servers, image: &str) -> Self {
        let program = |name, args: String| Program::new(name, &real.binary, &args, servers.folder());

        // The API server's own certificate is good for any server on 127.0.0.1.
        let port = free_port();
        let args = format!(
            "run-webhook-server --port={port}
             --tls-cert-file={CERTIFICATE} --tls-private-key-file={PRIVATE_KEY}"
        );
        let mut webhook = program("webhook", args).start();
        wait_until("the webhook to listen", || is_listening(&mut webhook, port));
        let authority = fs::read(servers.folder().join(CERTIFICATE)).unwrap();
        let validating = webhook_configuration("Validating", "validate", &["CREATE", "UPDATE"], port, &authority);
        servers.api.create("", &validating).unwrap();
        if Release::in_use().minor() >= 22 {
            servers
                .api
                .create("", &webhook_configuration("Mutating", "mutate", &["CREATE"], port, &authority))
                .unwrap();
        }

        let args = format!(
            "operator --kubeconfig={ADMIN_KUBECONFIG} --namespace={NAME} --image={image}
             --loglevel=2 --qps=1000 --burst=1000 --concurrent-syncs=100
             --crypto-key-buffer-size-min=1 --crypto-key-buffer-size-max=4
             --crypto-key-buffer-delay=1ms {}",
            real.key_flag()
        );
        Self { api: servers.api.clone(), controllers: program("operator", args), _webhook: webhook }
    }

    /// Runs the controllers, and starts them again after a crash as their Deployment would.
    pub fn start(&self) -> Supervisor {
        let (api, controllers) = (self.api.clone(), self.controllers.clone());
        let (stop, stopped) = mpsc::channel();
        let thread = thread::spawn(move || {
            loop {
                // Don't wait for the lease of the last process to run out.
                let _ = api.delete("Lease", NAME, "scylla-operator-lock");
                let mut process = controllers.start();
                while !process.has_exited() {
                    let signal = stopped.recv_timeout(Duration::from_millis(500));
                    if signal != Err(RecvTimeoutError::Timeout) {
                        return;
                    }
                }
                eprintln!("The operator exited, and is started again. {}", process.last_words());
            }
        });
        Supervisor { stop, thread: Some(thread) }
    }
}

pub struct Supervisor {
    stop: Sender<()>,
    thread: Option<JoinHandle<()>>,
}

impl Drop for Supervisor {
    fn drop(&mut self) {
        let _ = self.stop.send(());
        let _ = self.thread.take().map(JoinHandle::join);
    }
}

fn webhook_configuration(kind: &str, path: &str, operations: &[&str], port: u16, authority: &[u8]) -> Value {
    json!({
        "kind": format!("{kind}WebhookConfiguration"),
        "metadata": {"name": NAME},
        "webhooks": [{
            "name": "webhook.scylla.scylladb.com",
            "admissionReviewVersions": ["v1"],
            "sideEffects": "None",
            "timeoutSeconds": 30,
            "clientConfig": {
                "url": format!("https://127.0.0.1:{port}/{path}"),
                "caBundle": BASE64_STANDARD.encode(authority),
            },
            "rules": [{
                "apiGroups": ["scylla.scylladb.com"],
                "apiVersions": ["*"],
                "resources": ["scyllaclusters", "scylladbdatacenters"],
                "operations": operations,
            }],
        }],
    })
}

/// Some releases don't start until they can list the Prometheus operator's kinds.
fn monitoring_crds() -> [Value; 3] {
    let kinds =
        [("Prometheus", "prometheuses"), ("PrometheusRule", "prometheusrules"), ("ServiceMonitor", "servicemonitors")];
    kinds.map(|(kind, plural)| {
        json!({
            "kind": "CustomResourceDefinition",
            "metadata": {"name": format!("{plural}.monitoring.coreos.com")},
            "spec": {
                "group": "monitoring.coreos.com",
                "scope": "Namespaced",
                "names": {"kind": kind, "plural": plural},
                "versions": [{
                    "name": "v1",
                    "served": true,
                    "storage": true,
                    "schema": {"openAPIV3Schema": {"type": "object"}},
                }],
            },
        })
    })
}
