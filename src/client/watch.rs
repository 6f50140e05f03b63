//! Tells which kinds may have changed. They are then read afresh, so a watch that expires, breaks or is
//! not permitted costs a second and never a fact.

use std::collections::BTreeSet;
use std::time::Duration;

use futures::{AsyncBufReadExt, StreamExt};
use tokio::sync::mpsc::{self, Receiver, Sender};
use tokio::task::JoinSet;
use tokio::time::{Instant, sleep, timeout};

use super::ClientError;
use super::api::{Address, Api};
use crate::k8s::kind::Kind;

/// How long what no watch has reported on is taken to be unchanged.
const TRUST: Duration = Duration::from_secs(5);

pub struct Changes {
    sender: Sender<Kind>,
    reports: Receiver<Kind>,
    changed: BTreeSet<Kind>,
    /// None once everything is due to be read.
    trusted_since: Option<Instant>,
    watches: JoinSet<()>,
}

/// What a reading must fetch again.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Stale {
    Everything,
    Only(BTreeSet<Kind>),
}

impl Default for Changes {
    fn default() -> Self {
        let (sender, reports) = mpsc::channel(256);
        Self { sender, reports, changed: BTreeSet::new(), trusted_since: None, watches: JoinSet::new() }
    }
}

impl Changes {
    pub fn watch(&mut self, api: &Api, addresses: Vec<Address>) {
        for address in addresses {
            self.watches.spawn(follow(api.clone(), address, self.sender.clone()));
        }
    }

    /// Returns after a change, or after a while without one. `effort` is how long the last reading took.
    pub async fn next(&mut self, effort: Duration) {
        // A busy namespace must not make us read without a break, least of all from a slow API server.
        sleep(effort.min(Duration::from_millis(400))).await;
        self.changed.extend(timeout(Duration::from_secs(2), self.reports.recv()).await.ok().flatten());
        // Changes come in bursts.
        sleep(Duration::from_millis(40)).await;
    }

    /// For our own writes, which the next reading must show whether or not a watch has yet.
    pub fn note(&mut self, kinds: &[Kind]) {
        self.changed.extend(kinds);
    }

    pub fn distrust(&mut self) {
        self.trusted_since = None;
    }

    pub fn take(&mut self) -> Stale {
        let mut changed = std::mem::take(&mut self.changed);
        changed.extend(std::iter::from_fn(|| self.reports.try_recv().ok()));
        if self.trusted_since.is_some_and(|since| since.elapsed() < TRUST) {
            return Stale::Only(changed);
        }
        self.trusted_since = Some(Instant::now());
        Stale::Everything
    }
}

async fn follow(api: Api, address: Address, reports: Sender<Kind>) {
    let kind = address.kind;
    let url = address.with("watch", "true").with("timeoutSeconds", "300").url();
    let name = format!("GET {url}");
    while let Ok(request) = http::Request::get(&url).body(Vec::new()) {
        match api.logged(&name, "watch", api.client.request_stream(request)).await {
            Ok(stream) => {
                let mut events = std::pin::pin!(stream.lines());
                while let Some(Ok(_)) = events.next().await {
                    let _ = reports.send(kind).await;
                }
            }
            Err(ClientError::Refused { code: 404, .. }) => return,
            Err(_) => {}
        }
        sleep(Duration::from_millis(700)).await;
        let _ = reports.send(kind).await;
    }
}
