//! An API server with nothing in it, and a proxy, both on loopback.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};

use rustls::client::danger::HandshakeSignatureValid;
use rustls::crypto::CryptoProvider;
use rustls::pki_types::{CertificateDer, PrivateKeyDer, UnixTime};
use rustls::server::danger::{ClientCertVerified, ClientCertVerifier};
use rustls::sign::{CertifiedKey, SingleCertAndKey};
use rustls::{DigitallySignedStruct, DistinguishedName, Error, ServerConfig, ServerConnection, SignatureScheme};

use super::certificates::Certificate;

/// What a request came with.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Caller {
    pub certificate: Option<Vec<u8>>,
    pub token: Option<String>,
}

pub struct Server<T> {
    pub port: u16,
    seen: Arc<Mutex<Vec<T>>>,
}

impl<T: Clone + Send + 'static> Server<T> {
    pub fn seen(&self) -> Vec<T> {
        self.seen.lock().unwrap().clone()
    }

    fn start(serve: impl Fn(TcpStream, &Mutex<Vec<T>>) -> Option<()> + Send + Sync + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let server = Self { port: listener.local_addr().unwrap().port(), seen: Arc::default() };
        let (seen, serve) = (server.seen.clone(), Arc::new(serve));
        std::thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let (seen, serve) = (seen.clone(), serve.clone());
                std::thread::spawn(move || serve(stream, &seen));
            }
        });
        server
    }
}

/// It asks for one of `clients` as a certificate, if there are any. Whom `admits` refuses gets 401.
pub fn api_server(
    own: &Certificate,
    clients: &[Certificate],
    admits: impl Fn(&Caller) -> bool + Send + Sync + 'static,
) -> Server<Caller> {
    let key = provider().key_provider.load_private_key(PrivateKeyDer::Pkcs8(own.key.clone().into())).unwrap();
    let own = SingleCertAndKey::from(CertifiedKey::new(vec![own.der.clone().into()], key));
    let config = ServerConfig::builder_with_provider(provider().into())
        .with_protocol_versions(&[&rustls::version::TLS13])
        .unwrap()
        .with_client_cert_verifier(Arc::new(Clients(clients.to_vec())))
        .with_cert_resolver(Arc::new(own));
    let config = Arc::new(config);
    Server::start(move |stream, seen| {
        let mut stream = BufReader::new(rustls::StreamOwned::new(ServerConnection::new(config.clone()).ok()?, stream));
        loop {
            let head = read_head(&mut stream)?;
            let certificate = stream.get_ref().conn.peer_certificates().map(|chain| chain[0].to_vec());
            let token = head.iter().find_map(|line| line.split_once("Bearer ")).map(|(_, token)| token.to_owned());
            let caller = Caller { certificate, token };
            let (status, body) = match admits(&caller) {
                true => (200, r#"{"items": []}"#),
                false => (401, r#"{"kind": "Status", "status": "Failure", "code": 401, "message": "Unauthorized"}"#),
            };
            seen.lock().unwrap().push(caller);
            let head =
                format!("HTTP/1.1 {status} \r\nContent-Type: application/json\r\nContent-Length: {}", body.len());
            stream.get_mut().write_all(format!("{head}\r\n\r\n{body}").as_bytes()).ok()?;
        }
    })
}

/// It leads every CONNECT to this port of loopback, and keeps the head of each.
pub fn proxy(to_port: u16) -> Server<String> {
    Server::start(move |mut client, seen| {
        let head = read_head(&mut BufReader::new(&client))?;
        seen.lock().unwrap().push(head.join("\n"));
        let mut server = TcpStream::connect(("127.0.0.1", to_port)).ok()?;
        client.write_all(b"HTTP/1.1 200 OK\r\n\r\n").ok()?;
        let (mut from_server, mut to_client) = (server.try_clone().ok()?, client.try_clone().ok()?);
        std::thread::spawn(move || std::io::copy(&mut from_server, &mut to_client));
        let _ = std::io::copy(&mut client, &mut server);
        server.shutdown(std::net::Shutdown::Both).ok()
    })
}

#[expect(deprecated, reason = "ring is the provider that kube builds, and this server is on loopback")]
fn provider() -> CryptoProvider {
    rustls::crypto::ring::default_provider()
}

fn read_head(stream: &mut BufReader<impl Read>) -> Option<Vec<String>> {
    let head: Vec<_> = stream.lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
    (!head.is_empty()).then_some(head)
}

/// Knows its clients' certificates by heart, so it needs to read none.
#[derive(Debug)]
struct Clients(Vec<Certificate>);

impl Clients {
    fn find(&self, der: &CertificateDer) -> Result<&Certificate, Error> {
        self.0.iter().find(|known| known.der == der.as_ref()).ok_or(Error::NoCertificatesPresented)
    }
}

impl ClientCertVerifier for Clients {
    fn offer_client_auth(&self) -> bool {
        !self.0.is_empty()
    }

    fn root_hint_subjects(&self) -> &[DistinguishedName] {
        &[]
    }

    fn verify_client_cert(
        &self,
        der: &CertificateDer,
        _: &[CertificateDer],
        _: UnixTime,
    ) -> Result<ClientCertVerified, Error> {
        self.find(der).map(|_| ClientCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        _: &[u8],
        _: &CertificateDer,
        _: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        Err(Error::General("only TLS 1.3 is served".into()))
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        der: &CertificateDer,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        let (key, algorithms) = (self.find(der)?.public_key.clone(), provider().signature_verification_algorithms);
        rustls::crypto::verify_tls13_signature_with_raw_key(message, &key.into(), signature, &algorithms)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        vec![SignatureScheme::ECDSA_NISTP256_SHA256]
    }
}
