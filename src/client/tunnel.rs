//! Connections to the nodes' REST API, through the API server's port-forward. They send only a [`RestRequest`].

use std::time::Duration;

use http_body_util::{BodyExt, Empty, LengthLimitError, Limited};
use hyper::body::Bytes;
use hyper::client::conn::http1::{SendRequest, handshake};
use hyper_util::rt::TokioIo;
use k8s_openapi::api::core::v1::Pod;
use kube::api::Portforwarder;
use serde::de::DeserializeOwned;

use super::api::Api;
use super::probe::ProbeError;
use super::with_causes;
use crate::scylladb::rest::RestRequest;

const PORT: u16 = 10000;
/// The token ring of about 400 nodes.
const MOST_BYTES: usize = 64 << 20;

/// The way to one pod. It connects when it is first used, and again after a request that was cut short.
pub struct Tunnel<'a> {
    api: &'a Api,
    namespace: &'a str,
    pub pod: String,
    connection: Option<ForwardedPort>,
}

impl<'a> Tunnel<'a> {
    pub fn new(api: &'a Api, namespace: &'a str, pod: &str) -> Self {
        Self { api, namespace, pod: pod.to_owned(), connection: None }
    }

    pub async fn get<T: DeserializeOwned>(&mut self, request: RestRequest<'_>) -> Result<T, ProbeError> {
        let path = request.path();
        let asked = format!("GET {path} on {}", self.pod);
        // It is put back only with the whole reply read, so a caller that gives up leaves no stale reply behind.
        let mut connection = match self.connection.take() {
            Some(connection) => connection,
            None => ForwardedPort::open(self.api, self.namespace, &self.pod).await?,
        };
        let (status, body) =
            connection.get(&path).await.map_err(|why| ProbeError::Failed(format!("{asked}: {why}")))?;
        self.connection = Some(connection);
        tracing::trace!("{asked}: {status}");
        match status.as_u16() {
            200 => serde_json::from_slice(&body)
                .map_err(|_| ProbeError::Failed(format!("{asked}: the reply is not as ScyllaDB documents it"))),
            400 | 404 => Err(ProbeError::NotServed(format!("{asked}: {status}"))),
            _ => Err(ProbeError::Failed(format!("{asked}: {status}"))),
        }
    }
}

/// For what any node can tell of the whole database: asks the first of `tunnels`, and if that fails the second.
pub async fn get_from_any<T: DeserializeOwned>(
    tunnels: &mut [Tunnel<'_>],
    request: RestRequest<'_>,
    time: Duration,
) -> Result<T, ProbeError> {
    let mut failure = None;
    for index in 0..tunnels.len().min(2) {
        let tunnel = &mut tunnels[index];
        let asked = format!("{} to GET {}", tunnel.pod, request.path());
        match (within(time, &asked, tunnel.get(request)).await, &failure) {
            (Ok(reply), _) => {
                tunnels.swap(0, index);
                return Ok(reply);
            }
            // During an upgrade one node may lack what another has, so "not served" must be the word of both.
            (Err(error), None | Some(ProbeError::NotServed(_))) => failure = Some(error),
            (Err(_), Some(_)) => {}
        }
    }
    Err(failure.unwrap_or(ProbeError::NoReadyPod))
}

pub async fn within<T>(
    time: Duration,
    who: &str,
    asking: impl Future<Output = Result<T, ProbeError>>,
) -> Result<T, ProbeError> {
    let late = |_| ProbeError::Failed(format!("no answer from {who} in {}", humantime::format_duration(time)));
    tokio::time::timeout(time, asking).await.map_err(late)?
}

struct ForwardedPort {
    forwarder: Portforwarder,
    sender: SendRequest<Empty<Bytes>>,
}

impl ForwardedPort {
    async fn open(api: &Api, namespace: &str, pod: &str) -> Result<Self, ProbeError> {
        let pods = kube::Api::<Pod>::namespaced(api.client.clone(), namespace);
        let doing = format!("port-forward to {pod}");
        let mut forwarder = api.logged(&doing, &doing, pods.portforward(pod, &[PORT])).await?;
        let closed = || ProbeError::Failed(format!("the port-forward to {pod} closed"));
        let stream = forwarder.take_stream(PORT).ok_or_else(closed)?;
        let (sender, connection) = handshake(TokioIo::new(stream)).await.map_err(|_| closed())?;
        tokio::spawn(connection);
        Ok(Self { forwarder, sender })
    }

    async fn get(&mut self, path: &str) -> Result<(http::StatusCode, Bytes), String> {
        let request = http::Request::get(path).header(http::header::HOST, "localhost").body(Empty::new());
        let request = request.map_err(|error| error.to_string())?;
        let sent = async {
            self.sender.ready().await?;
            self.sender.send_request(request).await
        };
        let response = sent.await.map_err(|error| self.why_closed(&error))?;
        let status = response.status();
        match Limited::new(response.into_body(), MOST_BYTES).collect().await {
            Ok(body) => Ok((status, body.to_bytes())),
            Err(error) if error.is::<LengthLimitError>() => Err(format!("the reply is over {} MiB", MOST_BYTES >> 20)),
            Err(error) => Err(error.to_string()),
        }
    }

    /// The kubelet's word, such as "connection refused", says more than the end of a stream.
    fn why_closed(&mut self, error: &hyper::Error) -> String {
        let told = self.forwarder.take_error(PORT).and_then(futures::FutureExt::now_or_never).flatten();
        told.unwrap_or_else(|| with_causes(error))
    }
}

impl Drop for ForwardedPort {
    fn drop(&mut self) {
        self.forwarder.abort();
    }
}
