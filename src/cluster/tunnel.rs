//! One connection to a node's REST API, through the API server's port-forward.
//!
//! That API has no authentication and has destructive POSTs, so this can only send GET.

use http_body_util::{BodyExt, Empty, LengthLimitError, Limited};
use hyper::body::Bytes;
use hyper::client::conn::http1::{SendRequest, handshake};
use hyper_util::rt::TokioIo;
use k8s_openapi::api::core::v1::Pod;
use kube::api::Portforwarder;
use serde::de::DeserializeOwned;

use super::api::Api;
use super::probe::Error;
use super::with_causes;

const PORT: u16 = 10000;
/// The token ring of about 500 nodes.
const MOST_BYTES: usize = 64 << 20;

pub struct Tunnel {
    pub pod: String,
    forwarder: Portforwarder,
    sender: SendRequest<Empty<Bytes>>,
}

impl Tunnel {
    pub async fn open(api: &Api, namespace: &str, pod: &str) -> Result<Self, Error> {
        let pods = kube::Api::<Pod>::namespaced(api.client.clone(), namespace);
        let doing = format!("port-forward to {pod}");
        let mut forwarder = api.within_time(&doing, pods.portforward(pod, &[PORT])).await?;
        let closed = || Error::Silent(format!("the port-forward to {pod} closed"));
        let stream = forwarder.take_stream(PORT).ok_or_else(closed)?;
        let (sender, connection) = handshake(TokioIo::new(stream)).await.map_err(|_| closed())?;
        tokio::spawn(connection);
        Ok(Self { pod: pod.to_owned(), forwarder, sender })
    }

    pub async fn get<T: DeserializeOwned>(&mut self, path: &str) -> Result<T, Error> {
        let asked = format!("GET {path} on {}", self.pod);
        let request = http::Request::get(path).header(http::header::HOST, "localhost").body(Empty::new());
        let request = request.map_err(|error| Error::Absent(format!("{asked}: {error}")))?;
        let sent = async {
            self.sender.ready().await?;
            self.sender.send_request(request).await
        };
        let response = match sent.await {
            Ok(response) => response,
            Err(error) => return Err(Error::Silent(format!("{asked}: {}", self.why_closed(&error)))),
        };
        let status = response.status();
        let body = match Limited::new(response.into_body(), MOST_BYTES).collect().await {
            Ok(body) => body.to_bytes(),
            Err(error) if error.is::<LengthLimitError>() => {
                return Err(Error::Absent(format!("{asked}: the reply is over {} MiB", MOST_BYTES >> 20)));
            }
            Err(error) => return Err(Error::Silent(format!("{asked}: {error}"))),
        };
        match status.as_u16() {
            200 => serde_json::from_slice(&body)
                .map_err(|_| Error::Absent(format!("{asked}: the reply is not as ScyllaDB documents it"))),
            500.. => Err(Error::Silent(format!("{asked}: {status}"))),
            _ => Err(Error::Absent(format!("{asked}: {status}"))),
        }
    }

    /// The kubelet's word, such as "connection refused", says more than the end of a stream.
    fn why_closed(&mut self, error: &hyper::Error) -> String {
        let told = self.forwarder.take_error(PORT).and_then(futures::FutureExt::now_or_never).flatten();
        told.unwrap_or_else(|| with_causes(error))
    }
}

impl Drop for Tunnel {
    fn drop(&mut self) {
        self.forwarder.abort();
    }
}
