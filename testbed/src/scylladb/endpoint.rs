//! A kubelet's port-forward endpoint on loopback, which the real API server dials.
//!
//! It speaks the WebSocket protocol: the first byte of a message is its channel, 0 for data and 1 for errors.

use std::error::Error;
use std::net::{TcpListener, TcpStream};
use std::path::Path;
use std::sync::Arc;
use std::thread;

use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::{ServerConfig, ServerConnection, StreamOwned};
use tungstenite::Message;
use tungstenite::handshake::server::{Request, Response};

use super::Scylla;
use crate::plane::{CERTIFICATE, PRIVATE_KEY};

const PORT: u16 = 10000;

/// Starts listening, and returns the port. The API server's own certificate will do, as nothing checks it.
///
/// `find` gives the database of a namespace.
pub fn listen(find: impl Fn(&str) -> Option<Arc<Scylla>> + Clone + Send + 'static, folder: &Path) -> u16 {
    let chain = CertificateDer::pem_file_iter(folder.join(CERTIFICATE)).unwrap().map(Result::unwrap).collect();
    let key = PrivateKeyDer::from_pem_file(folder.join(PRIVATE_KEY)).unwrap();
    #[expect(deprecated, reason = "ring is the provider that kube builds, and this server is on loopback")]
    let builder = ServerConfig::builder_with_provider(rustls::crypto::ring::default_provider().into());
    let builder = builder.with_safe_default_protocol_versions().unwrap();
    let tls = Arc::new(builder.with_no_client_auth().with_single_cert(chain, key).unwrap());
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = listener.local_addr().unwrap().port();
    thread::spawn(move || {
        for socket in listener.incoming().flatten() {
            let (find, tls) = (find.clone(), tls.clone());
            // The client hanging up is the ordinary end.
            thread::spawn(move || drop(forward(socket, tls, find)));
        }
    });
    port
}

fn forward(
    socket: TcpStream,
    tls: Arc<ServerConfig>,
    find: impl Fn(&str) -> Option<Arc<Scylla>>,
) -> Result<(), Box<dyn Error>> {
    socket.set_nodelay(true)?;
    let mut target = http::Uri::default();
    let accept = |request: &Request, mut response: Response| {
        target = request.uri().clone();
        response.headers_mut().insert("Sec-WebSocket-Protocol", "v4.channel.k8s.io".parse().unwrap());
        Ok(response)
    };
    let stream = StreamOwned::new(ServerConnection::new(tls)?, socket);
    let mut socket = tungstenite::accept_hdr(stream, accept).map_err(|error| error.to_string())?;
    let (namespace, pod) = target.path().trim_start_matches("/portForward/").split_once('/').unwrap_or_default();
    let scylla = find(namespace);
    let on = |channel: u8, bytes: &[u8]| Message::binary([&[channel], bytes].concat());
    for channel in [0, 1] {
        socket.send(on(channel, &PORT.to_le_bytes()))?;
    }

    let mut head = String::new();
    loop {
        head += str::from_utf8(socket.read()?.into_data().get(1..).unwrap_or_default())?;
        if !head.ends_with("\r\n\r\n") {
            continue;
        }
        let request = std::mem::take(&mut head);
        let line = request.split(" HTTP/").next().unwrap_or_default();
        let answer = scylla.as_ref().and_then(|scylla| scylla.answer(pod, line));
        let Some((status, body)) = answer.filter(|_| target.query() == Some("port=10000")) else {
            socket.send(on(1, b"error forwarding port 10000 to pod: connection refused"))?;
            return Ok(socket.close(None)?);
        };
        let reply = format!("HTTP/1.1 {status} \r\nContent-Length: {}\r\n\r\n{body}", body.len());
        for chunk in reply.as_bytes().chunks(32 << 10) {
            socket.send(on(0, chunk))?;
        }
    }
}
