//! Connections to the API server: direct, or through a proxy.

use http::{Request, Uri};
use hyper::rt::{Read, Write};
use hyper_rustls::{FixedServerNameResolver, HttpsConnector, HttpsConnectorBuilder};
use hyper_util::client::legacy::connect::proxy::{SocksV5, Tunnel};
use hyper_util::client::legacy::connect::{Connection, HttpConnector};
use hyper_util::client::legacy::{Builder, ResponseFuture};
use hyper_util::client::proxy::matcher::{Intercept, Matcher};
use hyper_util::rt::{TokioExecutor, TokioTimer};
use kube::Config;
use kube::client::Body;
use rustls::ClientConfig;
use rustls::pki_types::ServerName;
use tower::{BoxError, Service};

use super::{SetupError, tls};

/// A pool of connections. Each kind of proxy makes a client of another type, which the closure hides.
pub struct Transport(Box<dyn Fn(Request<Body>) -> ResponseFuture + Send + Sync>);

impl Transport {
    pub fn new(config: &Config, identity: Option<&tls::Identity>) -> Result<Self, SetupError> {
        let tls = tls::client_config(config, identity)?;
        let name = config.tls_server_name.clone().map(ServerName::try_from).transpose().map_err(tls::TlsError::from)?;
        let mut tcp = HttpConnector::new();
        tcp.enforce_http(false);
        tcp.set_nodelay(true);
        tcp.set_connect_timeout(config.connect_timeout);
        let Some(url) = &config.proxy_url else { return Ok(Self::over(tcp, &tls, name)) };

        let proxy =
            Matcher::builder().all(url.to_string()).build().intercept(&config.cluster_url).ok_or(SetupError::Proxy)?;
        match proxy.uri().scheme_str() {
            Some("http" | "https") => Ok(Self::over(tunnel(&proxy, encrypted(tcp, &tls, None)), &tls, name)),
            Some("socks5" | "socks5h") => Ok(Self::over(socks(&proxy, tcp), &tls, name)),
            _ => Err(SetupError::Proxy),
        }
    }

    fn over<C>(connector: C, tls: &ClientConfig, name: Option<ServerName<'static>>) -> Self
    where
        C: Service<Uri> + Clone + Send + Sync + 'static,
        C::Response: Connection + Read + Write + Send + Unpin + 'static,
        C::Future: Send + 'static,
        C::Error: Into<BoxError>,
    {
        let client =
            Builder::new(TokioExecutor::new()).pool_timer(TokioTimer::new()).build(encrypted(connector, tls, name));
        Self(Box::new(move |request| client.request(request)))
    }

    pub fn send(&self, request: Request<Body>) -> ResponseFuture {
        self.0(request)
    }
}

/// With TLS for an `https` address, whose certificate must be for `name` if there is one.
fn encrypted<C>(connector: C, tls: &ClientConfig, name: Option<ServerName<'static>>) -> HttpsConnector<C> {
    let mut builder = HttpsConnectorBuilder::new().with_tls_config(tls.clone()).https_or_http();
    if let Some(name) = name {
        builder = builder.with_server_name_resolver(FixedServerNameResolver::new(name));
    }
    builder.enable_http1().wrap_connector(connector)
}

fn tunnel<C>(proxy: &Intercept, connector: C) -> Tunnel<C> {
    let tunnel = Tunnel::new(proxy.uri().clone(), connector);
    match proxy.basic_auth() {
        Some(password) => tunnel.with_auth(password.clone()),
        None => tunnel,
    }
}

fn socks<C>(proxy: &Intercept, connector: C) -> SocksV5<C> {
    let socks = SocksV5::new(proxy.uri().clone(), connector);
    match proxy.raw_auth() {
        Some((user, password)) => socks.with_auth(user.to_owned(), password.to_owned()),
        None => socks,
    }
}
