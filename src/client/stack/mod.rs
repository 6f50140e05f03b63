//! The HTTP client behind every request.
//!
//! It is not kube's own. That one refuses certificates that kubectl takes, renews few of an exec plugin's credentials, and
//! leaves Nagle's algorithm on, which holds each connection's first request back for 40 ms.

mod exec;
pub mod proxy;
mod retry;
mod session;
pub mod tls;
mod transport;

use std::sync::Arc;

use kube::client::ConfigExt;
use kube::{Client, Config};
use tower::{ServiceBuilder, service_fn};

use session::Session;

#[derive(Debug, thiserror::Error)]
pub enum SetupError {
    #[error(transparent)]
    Kube(#[from] kube::Error),
    #[error(transparent)]
    Tls(#[from] tls::TlsError),
    #[error(transparent)]
    Exec(#[from] exec::ExecError),
    #[error("the proxy is no http, https or socks5 URL")]
    Proxy,
}

/// Runs the exec plugin, if there is one, so that a login is not cut short by a request's timeout.
pub fn build(mut config: Config) -> Result<Client, SetupError> {
    let user = &mut config.auth_info;
    let has_another_way =
        user.token.is_some() || user.token_file.is_some() || user.auth_provider.is_some() || user.password.is_some();
    if has_another_way {
        user.exec = None;
    }
    let plugin = user.exec.take();
    let session = Arc::new(Session::open(config.clone(), plugin)?);
    let service = ServiceBuilder::new()
        .map_request(session::stamp)
        .layer(config.base_uri_layer())
        .retry(retry::Retries::default())
        .option_layer(config.auth_layer()?)
        .layer(config.extra_headers_layer()?)
        .service(service_fn(move |request| session.clone().send(request)));
    Ok(Client::new(service, config.default_namespace))
}
