//! A blocking JSON client for the API server.

use std::sync::LazyLock;
use std::{fmt, future, thread};

use serde_json::{Value, json};
use tokio::runtime::{Builder, Handle};

use crate::json::Json;

/// One background thread does the I/O of the whole test process.
pub(crate) static RUNTIME: LazyLock<Handle> = LazyLock::new(|| {
    let runtime = Builder::new_current_thread().enable_all().build().unwrap();
    let handle = runtime.handle().clone();
    thread::spawn(move || runtime.block_on(future::pending::<()>()));
    handle
});

pub type Result<T> = std::result::Result<T, ApiError>;

#[derive(Debug, Clone)]
pub struct ApiError {
    /// The HTTP status, or 0 when there was no answer.
    pub code: u16,
    pub message: String,
}

impl fmt::Display for ApiError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} ({})", self.message, self.code)
    }
}

impl From<kube::Error> for ApiError {
    fn from(error: kube::Error) -> Self {
        let (code, message) = match error {
            kube::Error::Api(status) => (status.code, status.message),
            other => (0, other.to_string()),
        };
        Self { code, message }
    }
}

/// An administrator's connection, whose calls return their errors.
///
/// Kinds go by name, as in `"StatefulSet"`. A name may end in a subresource, as in `"c/status"`.
/// An empty namespace means all of them; for a cluster-scoped kind the namespace is ignored.
#[derive(Clone)]
pub struct Api {
    pub(crate) client: kube::Client,
}

impl Api {
    pub(crate) fn connect(port: u16, authority: &std::path::Path, token: &str) -> Self {
        let mut config = kube::Config::new(format!("https://127.0.0.1:{port}").parse().unwrap());
        config.root_cert = Some(crate::plane::certificates(authority));
        config.auth_info.token = Some(token.into());
        // A refused eviction is a 429, which tests want to see.
        config.default_retry = false;
        let client = RUNTIME.block_on(async { config.try_into() }).expect("a client");
        Self { client }
    }

    pub fn get(&self, kind: &str, namespace: &str, name: &str) -> Result<Value> {
        self.request("GET", &path(kind, namespace, name), None)
    }

    /// The List object, with its `items` and its resourceVersion.
    pub fn list(&self, kind: &str, namespace: &str) -> Result<Value> {
        self.get(kind, namespace, "")
    }

    pub fn create(&self, namespace: &str, object: &Value) -> Result<Value> {
        self.request("POST", &path(object["kind"].text(), namespace, ""), Some(object))
    }

    pub fn replace(&self, namespace: &str, object: &Value) -> Result<Value> {
        let path = path(object["kind"].text(), namespace, object.name());
        self.request("PUT", &path, Some(object))
    }

    /// A JSON merge patch: null removes a key, and a list is replaced whole.
    pub fn patch(&self, kind: &str, namespace: &str, name: &str, patch: &Value) -> Result<Value> {
        self.request("PATCH", &path(kind, namespace, name), Some(patch))
    }

    pub fn delete(&self, kind: &str, namespace: &str, name: &str) -> Result<Value> {
        // Without a policy, a deleted Job leaves its pods behind.
        let path = path(kind, namespace, name) + "?propagationPolicy=Background";
        self.request("DELETE", &path, None)
    }

    /// Evicts a pod as a drain would. A PodDisruptionBudget refuses with code 429.
    pub fn evict(&self, namespace: &str, pod: &str) -> Result<()> {
        let body = json!({"apiVersion": "policy/v1", "kind": "Eviction", "metadata": {"name": pod}});
        self.request("POST", &(path("Pod", namespace, pod) + "/eviction"), Some(&body)).map(drop)
    }

    /// Any other call. A reply that isn't JSON comes back as a string.
    pub fn request(&self, method: &str, path: &str, body: Option<&Value>) -> Result<Value> {
        let content_type = match method {
            "PATCH" => "application/merge-patch+json",
            _ => "application/json",
        };
        let request = http::Request::builder()
            .method(method)
            .uri(path)
            .header("Content-Type", content_type)
            .header("User-Agent", "testbed")
            .body(body.map(Value::to_string).unwrap_or_default().into_bytes())
            .expect("a valid request");
        let reply = RUNTIME.block_on(self.client.request_text(request))?;
        Ok(serde_json::from_str(&reply).unwrap_or(Value::String(reply)))
    }
}

pub(crate) fn path(kind: &str, namespace: &str, name: &str) -> String {
    let (version, namespaced) = served_as(kind);
    let mut path = match version {
        "v1" => "/api/v1".to_owned(),
        _ => format!("/apis/{version}"),
    };
    if namespaced && !namespace.is_empty() {
        path += &format!("/namespaces/{namespace}");
    }
    let singular = kind.to_lowercase();
    path += &match singular.strip_suffix('y') {
        Some(stem) => format!("/{stem}ies"),
        None if singular.ends_with('s') => format!("/{singular}es"),
        None => format!("/{singular}s"),
    };
    if !name.is_empty() {
        path += &format!("/{name}");
    }
    path
}

pub(crate) fn api_version(kind: &str) -> &'static str {
    served_as(kind).0
}

/// A kind's API version, and whether it is namespaced.
fn served_as(kind: &str) -> (&'static str, bool) {
    match kind {
        "Namespace" | "Node" | "PersistentVolume" => ("v1", false),
        "Pod" | "Service" | "ConfigMap" | "Secret" | "Event" | "ServiceAccount" => ("v1", true),
        "PersistentVolumeClaim" => ("v1", true),
        "StatefulSet" | "Deployment" | "DaemonSet" | "ControllerRevision" => ("apps/v1", true),
        "StorageClass" => ("storage.k8s.io/v1", false),
        "Job" => ("batch/v1", true),
        "PodDisruptionBudget" => ("policy/v1", true),
        "Lease" => ("coordination.k8s.io/v1", true),
        "EndpointSlice" => ("discovery.k8s.io/v1", true),
        "NetworkPolicy" => ("networking.k8s.io/v1", true),
        "Role" | "RoleBinding" => ("rbac.authorization.k8s.io/v1", true),
        "ClusterRole" | "ClusterRoleBinding" => ("rbac.authorization.k8s.io/v1", false),
        "SubjectAccessReview" => ("authorization.k8s.io/v1", false),
        "CustomResourceDefinition" => ("apiextensions.k8s.io/v1", false),
        "MutatingWebhookConfiguration"
        | "ValidatingWebhookConfiguration"
        | "ValidatingAdmissionPolicy"
        | "ValidatingAdmissionPolicyBinding" => ("admissionregistration.k8s.io/v1", false),
        "ScyllaCluster" => ("scylla.scylladb.com/v1", true),
        "ScyllaDBDatacenter" => ("scylla.scylladb.com/v1alpha1", true),
        "ScyllaOperatorConfig" => ("scylla.scylladb.com/v1alpha1", false),
        _ => panic!("the test bed doesn't know the kind {kind:?}; add it to `served_as`"),
    }
}
