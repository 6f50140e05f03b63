//! Sends requests with credentials that are still good, however long a command runs.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, SystemTime};

use http::header::AUTHORIZATION;
use http::{HeaderValue, Method, Request, Response, StatusCode};
use hyper::body::Incoming;
use kube::Config;
use kube::client::Body;
use kube::config::ExecConfig;
use tokio::sync::{Mutex, oneshot};
use tower::BoxError;

use super::transport::Transport;
use super::{SetupError, exec, tls};

/// A write is decided on a fresh reading, under a lock that can run out. It must not go out long after that.
const LONGEST_WAIT_OF_A_WRITE: Duration = Duration::from_secs(2);

pub struct Session {
    config: Config,
    plugin: Option<ExecConfig>,
    login: Arc<Mutex<Arc<Login>>>,
}

/// One set of credentials. A client certificate belongs to a connection, so each set has connections of its own.
struct Login {
    transport: Transport,
    token: Option<HeaderValue>,
    expires: Option<SystemTime>,
    was_refused: AtomicBool,
}

impl Login {
    fn new(config: &Config, plugin: Option<&ExecConfig>) -> Result<Self, SetupError> {
        let credential = plugin.map(exec::run).transpose()?.unwrap_or_default();
        let identity = match credential.identity {
            Some(identity) => Some(identity),
            None => tls::Identity::of(&config.auth_info)?,
        };
        Ok(Self {
            transport: Transport::new(config, identity.as_ref())?,
            token: credential.token,
            expires: credential.expires,
            was_refused: AtomicBool::new(false),
        })
    }

    fn is_spent(&self) -> bool {
        self.was_refused.load(Ordering::Relaxed) || self.expires.is_some_and(|expires| expires <= SystemTime::now())
    }

    async fn send(&self, mut request: Request<Body>) -> Result<Response<Incoming>, BoxError> {
        if is_a_late_write(&request) {
            return Err("it was held up by a login or by a busy server, and was not sent late".into());
        }
        if let Some(token) = &self.token {
            request.headers_mut().insert(AUTHORIZATION, token.clone());
        }
        Ok(self.transport.send(request).await?)
    }
}

impl Session {
    pub fn open(config: Config, plugin: Option<ExecConfig>) -> Result<Self, SetupError> {
        let login = Login::new(&config, plugin.as_ref())?;
        Ok(Self { config, plugin, login: Arc::new(Mutex::new(Arc::new(login))) })
    }

    pub async fn send(self: Arc<Self>, request: Request<Body>) -> Result<Response<Incoming>, BoxError> {
        let (head, body) = request.into_parts();
        let spare = if self.plugin.is_some() { body.try_clone() } else { None };
        let login = self.clone().login().await?;
        let response = login.send(Request::from_parts(head.clone(), body)).await?;
        match spare {
            // A credential may be revoked, or name no expiry. The request was not carried out, so it can be made again.
            Some(body) if response.status() == StatusCode::UNAUTHORIZED => {
                login.was_refused.store(true, Ordering::Relaxed);
                self.login().await?.send(Request::from_parts(head, body)).await
            }
            _ => Ok(response),
        }
    }

    async fn login(self: Arc<Self>) -> Result<Arc<Login>, BoxError> {
        let mut current = self.login.clone().lock_owned().await;
        if !current.is_spent() {
            return Ok(current.clone());
        }
        // The plugin may wait for a person. Its thread keeps the lock even if this request gives up, so no second one starts.
        let (sender, renewed) = oneshot::channel();
        std::thread::Builder::new().spawn(move || {
            let login = self.renew().map(Arc::new);
            if let Ok(login) = &login {
                *current = login.clone();
            }
            let _ = sender.send(login);
        })?;
        Ok(renewed.await??)
    }

    fn renew(&self) -> Result<Login, SetupError> {
        let mut login = Login::new(&self.config, self.plugin.as_ref())?;
        // Our clock is ahead of the plugin's. Asking again for every request would not help, so the server decides.
        if login.is_spent() {
            login.expires = None;
        }
        Ok(login)
    }
}

/// When a request was made. By the wall clock, which goes on while a laptop sleeps.
#[derive(Clone, Copy)]
struct MadeAt(SystemTime);

pub fn stamp(mut request: Request<Body>) -> Request<Body> {
    request.extensions_mut().insert(MadeAt(SystemTime::now()));
    request
}

fn is_a_late_write(request: &Request<Body>) -> bool {
    let uri = request.uri();
    let changes_nothing = request.method() == Method::GET
        || uri.path().ends_with("reviews") && request.method() == Method::POST
        || uri.query().is_some_and(|query| query.contains("dryRun=All"));
    let waited = request.extensions().get().and_then(|MadeAt(time)| time.elapsed().ok()).unwrap_or_default();
    !changes_nothing && waited > LONGEST_WAIT_OF_A_WRITE
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_write_is_too_late_to_send() {
        let is_late = |method: &str, uri: &str, seconds| {
            let made = MadeAt(SystemTime::now() - Duration::from_secs(seconds));
            is_a_late_write(&Request::builder().method(method).uri(uri).extension(made).body(Body::empty()).unwrap())
        };
        assert!(is_late("PATCH", "/statefulsets/a", 5));
        assert!(!is_late("PATCH", "/statefulsets/a", 0));
        assert!(!is_late("PATCH", "/scyllaclusters/c?dryRun=All", 5));
        assert!(!is_late("POST", "/selfsubjectaccessreviews?fieldManager=m", 5));
        assert!(!is_late("GET", "/pods", 5));
    }
}
