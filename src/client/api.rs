//! Requests to the API server, in plain JSON. The kinds are known, so there is no discovery.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use http::Method;
use serde_json::{Value, json};
use tokio::time::Instant;

use super::fleet_lists::FleetLists;
use super::{ClientError, with_causes};
use crate::k8s::kind::Kind;
use crate::k8s::path::Path;
use crate::k8s::views::{Pod, View};
use crate::k8s::write::MANAGER;
use crate::util::json::Lenient;

#[derive(Clone)]
pub struct Api {
    pub(super) client: kube::Client,
    pub(super) timeout: Option<Duration>,
    /// Whether a write may be sent at this moment.
    pub(super) fence: Option<Arc<dyn Fn() -> bool + Send + Sync>>,
    pub(super) fleet_lists: Option<Arc<FleetLists>>,
    pub context: String,
    pub server: String,
    /// From `--namespace`, or else the context.
    pub namespace: String,
}

/// A collection or one object of it. An empty namespace means all of them, or that the kind has none.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Address {
    pub kind: Kind,
    pub namespace: String,
    pub name: Option<String>,
    subresource: Option<&'static str>,
    query: Vec<(&'static str, String)>,
}

impl Address {
    pub fn all(kind: Kind, namespace: &str) -> Self {
        Self { kind, namespace: namespace.to_owned(), name: None, subresource: None, query: Vec::new() }
    }

    pub fn one(kind: Kind, namespace: &str, name: &str) -> Self {
        Self::all(kind, namespace).named(name)
    }

    pub fn named(self, name: &str) -> Self {
        Self { name: Some(name.to_owned()), ..self }
    }

    pub fn status(self) -> Self {
        Self { subresource: Some("status"), ..self }
    }

    pub fn eviction(self) -> Self {
        Self { subresource: Some("eviction"), ..self }
    }

    pub fn with(mut self, key: &'static str, value: impl Into<String>) -> Self {
        self.query.push((key, value.into()));
        self
    }

    pub fn labelled(self, selector: impl Into<String>) -> Self {
        self.with("labelSelector", selector)
    }

    /// As RBAC names it: `statefulsets/status`.
    pub fn resource(&self) -> String {
        [self.kind.plural()].into_iter().chain(self.subresource).collect::<Vec<_>>().join("/")
    }

    pub(super) fn url(&self) -> String {
        let escape = |text: &str| form_urlencoded::byte_serialize(text.as_bytes()).collect::<String>();
        let root = if self.kind.group().is_empty() { "api" } else { "apis" };
        let namespace =
            if self.namespace.is_empty() { String::new() } else { format!("/namespaces/{}", escape(&self.namespace)) };
        let rest: String =
            self.name.as_deref().into_iter().chain(self.subresource).map(|part| format!("/{}", escape(part))).collect();
        let query = form_urlencoded::Serializer::new(String::new()).extend_pairs(&self.query).finish();
        format!("/{root}/{}{namespace}/{}{rest}?{query}", self.kind.api_version(), self.kind.plural())
    }

    /// Marks a write as ours, and has misspelled fields refused and not dropped.
    fn for_writing(self) -> Self {
        self.with("fieldManager", MANAGER).with("fieldValidation", "Strict")
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.kind.plural())?;
        self.name.iter().try_for_each(|name| write!(f, "/{name}"))?;
        if self.namespace.is_empty() { Ok(()) } else { write!(f, " in {}", self.namespace) }
    }
}

const JSON: &str = "application/json";

fn this_version(object: &Value) -> Value {
    json!({"uid": object["metadata"]["uid"], "resourceVersion": object["metadata"]["resourceVersion"]})
}

impl Api {
    /// The same client, which sends a write only while `is_open` says so.
    pub fn fenced(&self, is_open: impl Fn() -> bool + Send + Sync + 'static) -> Self {
        Self { fence: Some(Arc::new(is_open)), ..self.clone() }
    }

    /// The objects at an address: none or one if it has a name. A list of a kind that the server lacks is a 404.
    pub async fn read(&self, address: &Address) -> Result<Vec<Value>, ClientError> {
        if let Some(lists) = &self.fleet_lists
            && let Some(objects) = lists.answer(self, address).await
        {
            return Ok(objects);
        }
        self.read_afresh(address).await
    }

    pub(super) async fn read_afresh(&self, address: &Address) -> Result<Vec<Value>, ClientError> {
        let mut objects = match self.send(Method::GET, "read", address, JSON, None).await {
            Err(error) if error.code() == Some(404) && address.name.is_some() => return Ok(Vec::new()),
            Ok(object) if address.name.is_some() && !object.name().is_empty() => vec![object],
            listed => match listed?.get_mut("items").map(Value::take) {
                Some(Value::Array(items)) => items,
                Some(Value::Null) => Vec::new(),
                // Such as the `{}` of a proxy in the way, which must not pass for an empty list.
                _ => {
                    let cause = "the answer is not what was asked for".to_owned();
                    return Err(ClientError::Unreachable { doing: format!("read {address}"), cause });
                }
            },
        };
        // The items of a list do not say what they are.
        for object in objects.iter_mut().filter_map(Value::as_object_mut) {
            object.entry("apiVersion").or_insert(address.kind.api_version().into());
            object.entry("kind").or_insert(address.kind.name().into());
        }
        Ok(objects)
    }

    pub async fn get(&self, address: &Address) -> Result<Option<Value>, ClientError> {
        Ok(self.read(address).await?.pop())
    }

    pub async fn create(&self, collection: Address, object: &Value) -> Result<Value, ClientError> {
        self.send(Method::POST, "create", &collection.for_writing(), JSON, Some(object)).await
    }

    /// A JSON merge patch. A `metadata.resourceVersion` or `metadata.uid` in it is a precondition.
    pub async fn merge(&self, address: Address, patch: &Value) -> Result<Value, ClientError> {
        self.send(Method::PATCH, "patch", &address.for_writing(), "application/merge-patch+json", Some(patch)).await
    }

    /// A JSON patch. One whose `test` fails is a conflict, though the API server words it as a bad request.
    pub async fn patch(&self, address: Address, operations: Value) -> Result<Value, ClientError> {
        match self
            .send(Method::PATCH, "patch", &address.for_writing(), "application/json-patch+json", Some(&operations))
            .await
        {
            Err(ClientError::Refused { doing, code: 422, message })
                if message.starts_with("the server rejected our request") =>
            {
                Err(ClientError::Conflict { doing, message: "it has been edited since it was read".into() })
            }
            other => other,
        }
    }

    /// Deletes this very object, and not a later one of its name. One that is gone already is no error.
    pub async fn delete(&self, kind: Kind, object: &Value) -> Result<(), ClientError> {
        self.delete_with(kind, object, json!({"preconditions": {"uid": object["metadata"]["uid"]}})).await
    }

    /// The same, unless it has changed since it was read.
    pub async fn delete_unchanged(&self, kind: Kind, object: &Value) -> Result<(), ClientError> {
        self.delete_with(kind, object, json!({"preconditions": this_version(object)})).await
    }

    /// Deletes this very pod without waiting for its kubelet.
    pub async fn force_delete(&self, pod: Pod<'_>) -> Result<(), ClientError> {
        self.delete_with(Kind::Pod, pod.json(), json!({"preconditions": {"uid": pod.uid()}, "gracePeriodSeconds": 0}))
            .await
    }

    /// Evicts this very pod, and one that has no host only while that is so. A budget that refuses is a 429.
    pub async fn evict(&self, pod: Pod<'_>) -> Result<(), ClientError> {
        let metadata = &pod.json()["metadata"];
        let version = pod.host().is_none().then_some(&metadata["resourceVersion"]);
        let eviction = json!({
            "apiVersion": "policy/v1",
            "kind": "Eviction",
            "metadata": {"name": pod.name()},
            "deleteOptions": {"preconditions": {"uid": pod.uid(), "resourceVersion": version}},
        });
        let address = Address::one(Kind::Pod, metadata["namespace"].text(), pod.name()).eviction();
        match self.send(Method::POST, "evict", &address, JSON, Some(&eviction)).await {
            Err(error) if error.code() != Some(404) => Err(error),
            _ => Ok(()),
        }
    }

    /// The same, and what it owns stays.
    pub async fn orphan(&self, kind: Kind, object: &Value) -> Result<(), ClientError> {
        let options = json!({"preconditions": this_version(object), "propagationPolicy": "Orphan"});
        self.delete_with(kind, object, options).await
    }

    /// A dry run of [`Self::orphan`]. The API server takes the options from the body; the query is for its audit log.
    pub async fn rehearse_deletion(&self, address: Address) -> Result<(), ClientError> {
        let options = json!({"dryRun": ["All"], "propagationPolicy": "Orphan"});
        self.send(Method::DELETE, "delete", &address.with("dryRun", "All"), JSON, Some(&options)).await.map(drop)
    }

    /// A dry run for an object whose name is still taken. That is checked last, so a conflict means that it is admitted.
    pub async fn rehearse_creation(&self, kind: Kind, object: &Value) -> Result<(), ClientError> {
        let collection = Address::all(kind, object["metadata"]["namespace"].text()).with("dryRun", "All");
        match self.create(collection, object).await {
            Err(error) if !error.is_a_conflict() => Err(error),
            _ => Ok(()),
        }
    }

    async fn delete_with(&self, kind: Kind, object: &Value, options: Value) -> Result<(), ClientError> {
        let address = Address::one(kind, object["metadata"]["namespace"].text(), object.name());
        match self.send(Method::DELETE, "delete", &address, JSON, Some(&options)).await {
            Err(error) if error.code() != Some(404) => Err(error),
            _ => Ok(()),
        }
    }

    /// Whether we are permitted a request.
    pub async fn may(&self, verb: &str, address: &Address) -> Result<bool, ClientError> {
        let Address { kind, namespace, name, subresource, .. } = address;
        let attributes = json!({"verb": verb, "group": kind.group(), "resource": kind.plural(), "subresource": subresource, "namespace": namespace, "name": name});
        let review = self.review(Kind::SelfSubjectAccessReview, json!({"resourceAttributes": attributes})).await?;
        Ok(review["status"]["allowed"] == true)
    }

    /// The name that the API server knows us by, if it is recent enough to say.
    pub async fn username(&self) -> Option<String> {
        let review = self.review(Kind::SelfSubjectReview, Value::Null).await.ok()?;
        review["status"]["userInfo"]["username"].as_str().map(str::to_owned)
    }

    async fn review(&self, kind: Kind, spec: Value) -> Result<Value, ClientError> {
        let mut review = json!({"apiVersion": kind.api_version(), "kind": kind.name()});
        Path::of("spec").set(&mut review, spec);
        self.create(Address::all(kind, ""), &review).await
    }

    async fn send(
        &self,
        method: Method,
        verb: &str,
        address: &Address,
        content_type: &str,
        body: Option<&Value>,
    ) -> Result<Value, ClientError> {
        let doing = format!("{verb} {address}");
        if method != Method::GET && self.fence.as_ref().is_some_and(|is_open| !is_open()) {
            return Err(ClientError::Fenced { doing });
        }
        let url = address.url();
        let request =
            http::Request::builder().method(&method).uri(&url).header(http::header::CONTENT_TYPE, content_type);
        let request = request
            .body(body.map(|body| body.to_string().into_bytes()).unwrap_or_default())
            .map_err(|error| ClientError::Unreachable { doing: doing.clone(), cause: error.to_string() })?;
        self.logged(&format!("{method} {url}"), &doing, self.client.request(request)).await
    }

    /// Every request goes through here. The log calls it `name`, and an error `doing`.
    pub(super) async fn logged<T>(
        &self,
        name: &str,
        doing: &str,
        request: impl Future<Output = kube::Result<T>>,
    ) -> Result<T, ClientError> {
        let began = Instant::now();
        let answer = self.within_time(doing, request).await;
        // Neither body is logged, nor the server's message, which may quote what was sent.
        let outcome = answer.as_ref().map_or_else(ClientError::outcome, |_| "ok".to_owned());
        tracing::trace!("{name}: {outcome} in {} ms", began.elapsed().as_millis());
        answer
    }

    async fn within_time<T>(
        &self,
        doing: &str,
        request: impl Future<Output = kube::Result<T>>,
    ) -> Result<T, ClientError> {
        let answer = match self.timeout {
            Some(after) => tokio::time::timeout(after, request)
                .await
                .map_err(|_| ClientError::TimedOut { doing: doing.to_owned(), after })?,
            None => request.await,
        };
        answer.map_err(|error| match error {
            kube::Error::Api(status) if status.code == 409 => {
                ClientError::Conflict { doing: doing.to_owned(), message: status.message }
            }
            kube::Error::Api(status) => {
                ClientError::Refused { doing: doing.to_owned(), code: status.code, message: status.message }
            }
            other => {
                ClientError::Unreachable { doing: format!("{doing} at {}", self.server), cause: with_causes(&other) }
            }
        })
    }
}
