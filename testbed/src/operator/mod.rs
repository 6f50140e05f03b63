//! The operator of a control plane: the real one if the environment names it, or the stand-in.

mod real;

use std::sync::{Arc, Mutex};

use serde_json::{Value, json};

use crate::json::{Json, from_yaml};
use crate::mirror::Mirror;
use crate::plane::Servers;
use crate::stand_in::{self, StandIn};
use crate::{Api, wait_until};
use real::Real;

const NAME: &str = "scylla-operator";

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Release {
    /// Such as `1.21.1`.
    pub version: String,
    /// False for the stand-in.
    pub is_real: bool,
}

impl Release {
    /// The operator that control planes of this process run. Asking starts nothing.
    pub fn in_use() -> Self {
        match real::Installation::from_env() {
            Some(real) => Self { version: real.version, is_real: true },
            None => Self { version: stand_in::VERSION.into(), is_real: false },
        }
    }

    /// The 21 of 1.21.1.
    pub fn minor(&self) -> u64 {
        semver::Version::parse(&self.version).expect("a version such as 1.21.1").minor
    }

    pub fn image(&self) -> String {
        format!("docker.io/scylladb/scylla-operator:{}", self.version)
    }
}

enum Implementation {
    Real(Box<Real>),
    StandIn(StandIn),
}

pub struct Operator {
    pub release: Release,
    /// The controllers, which stop when dropped.
    running: Mutex<Option<Box<dyn Send>>>,
    implementation: Implementation,
}

impl Operator {
    pub fn install(servers: &Servers, mirror: &Arc<Mirror>) -> Self {
        let (api, release) = (&servers.api, Release::in_use());
        api.create("", &json!({"kind": "Namespace", "metadata": {"name": NAME}})).unwrap();
        api.create(NAME, &deployment(&release.image())).unwrap();
        let implementation = match real::Installation::from_env() {
            Some(real) => Implementation::Real(Real::install(&real, servers, &release.image()).into()),
            None => Implementation::StandIn(StandIn::install(mirror, release.image())),
        };
        let operator = Self { release, running: Mutex::default(), implementation };
        operator.start();

        // The operator creates this object. Given the domain, it doesn't ask DNS for it.
        let domain = json!({"spec": {"configuredClusterDomain": "cluster.local"}});
        wait_until("the operator to start", || api.patch("ScyllaOperatorConfig", "", "cluster", &domain).is_ok());
        operator
    }

    pub fn start(&self) {
        self.running.lock().unwrap().get_or_insert_with(|| match &self.implementation {
            Implementation::Real(real) => Box::new(real.start()),
            Implementation::StandIn(stand_in) => Box::new(stand_in.start()),
        });
    }

    pub fn stop(&self) {
        self.running.lock().unwrap().take();
    }

    pub fn use_cleanup_of_1_14(&self, namespace: &str) {
        if let Implementation::StandIn(stand_in) = &self.implementation {
            stand_in.use_cleanup_of_1_14(namespace);
        }
    }
}

pub fn install_crds(api: &Api) {
    let crds = match real::Installation::from_env() {
        Some(real) => real.crds(),
        None => from_yaml(include_str!("../../assets/crds.yaml")),
    };
    for crd in &crds {
        api.create("", crd).unwrap();
    }
    for crd in &crds {
        wait_until(&format!("the CRD {}", crd.name()), || {
            let live = api.get("CustomResourceDefinition", "", crd.name()).unwrap();
            live.condition("Established")["status"] == "True"
        });
    }
}

/// Nothing runs this Deployment. It is there to tell the operator's version.
fn deployment(image: &str) -> Value {
    let labels = json!({"app.kubernetes.io/name": NAME, "app.kubernetes.io/instance": NAME});
    json!({
        "kind": "Deployment",
        "metadata": {"name": NAME, "labels": labels},
        "spec": {
            "selector": {"matchLabels": labels},
            "template": {
                "metadata": {"labels": labels},
                "spec": {"containers": [{
                    "name": NAME,
                    "image": image,
                    "args": ["operator"],
                    "env": [{"name": "SCYLLA_OPERATOR_IMAGE", "value": image}],
                }]},
            },
        },
    })
}
