//! A real Kubernetes control plane on loopback, for the tests of kubectl-scylla.
//!
//! etcd, kube-apiserver and kube-controller-manager are the real programs, from the folder that
//! `KUBEBUILDER_ASSETS` names (`scripts/test` sees to that). The kubelet and ScyllaDB's sidecar are
//! played: no container runs. So is ScyllaDB's REST API, after [`Namespace::serve_scylla`].
//! Everything is synchronous, and panics when it fails.
//!
//! ```ignore
//! let ns = testbed::Namespace::shared();
//! ns.roll_out(&testbed::cluster(&[("a", 2)]));
//! ns.patch("ScyllaCluster", "c", json!({"spec": {"externalSeeds": ["10.0.0.2"]}}));
//! ns.wait_rolled_out("c");
//! assert_eq!(ns.history().pods(What::Stop), ["c-dc-a-1", "c-dc-a-0"]);
//! ```
//!
//! # Hosts
//!
//! On [`Namespace::on_own_hosts`] and [`Namespace::on_shared_hosts`] the real kube-scheduler places pods on [`Hosts`].
//! Claims then get volumes, a node's host ID lives on its volume, and maintenance mode fails readiness.
//!
//! # The operator
//!
//! A stand-in behaves as scylla-operator 1.21.1, unless these variables name a real one:
//!
//! | Variable | Value |
//! |---|---|
//! | `SCYLLA_OPERATOR_BIN` | the `scylla-operator` program |
//! | `SCYLLA_OPERATOR_CRDS` | a folder with its CRDs, at any depth |
//! | `SCYLLA_OPERATOR_VERSION` | its release, such as `1.21.1` |
//!
//! Run a real operator in a network namespace that has only loopback: its webhook listens on every
//! interface, and it dials the made-up addresses of pods (10.244.0.0/16) and Services (10.96.0.0/16).

mod api;
mod fixture;
mod history;
mod hosts;
mod jobs;
mod json;
mod kubelet;
mod mirror;
mod names;
mod namespace;
mod operator;
mod plane;
mod scylladb;
mod sidecar;
mod stand_in;
mod user;
mod wait;
mod workers;

pub use api::{Api, ApiError};
pub use fixture::{cluster, hosted_cluster, placement, rack};
pub use history::{Event, History, What};
pub use hosts::{Boot, HOSTNAME, Hosts, POOL, Storage, ZONE};
pub use jobs::JobPlayer;
pub use json::Json;
pub use kubelet::{Failure, Kubelet};
pub use mirror::Change;
pub use namespace::Namespace;
pub use operator::Release;
pub use plane::ControlPlane;
pub use scylladb::{Fault, Keyspace, Mode, Scylla};
pub use sidecar::Sidecar;
pub use user::{Request, User};
pub use wait::{wait_for, wait_until};
