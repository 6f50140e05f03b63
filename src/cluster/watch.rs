//! Tells when something in a namespace may have changed. What changed is then read afresh, so a watch that
//! expires, breaks or is not permitted costs a second and never a fact.

use std::sync::Arc;
use std::time::Duration;

use futures::{AsyncBufReadExt, StreamExt};
use tokio::sync::Notify;
use tokio::task::JoinSet;

use super::api::{Address, Api};
use super::survey;
use crate::snapshot::inventory::Kind;

pub struct Changes {
    changed: Arc<Notify>,
    _watches: JoinSet<()>,
}

impl Changes {
    pub fn watch(api: &Api, namespace: &str) -> Self {
        let (changed, mut watches) = (Arc::new(Notify::new()), JoinSet::new());
        for address in
            survey::workloads(namespace).into_iter().filter(|address| address.kind != Kind::ControllerRevision)
        {
            watches.spawn(follow(api.clone(), address, changed.clone()));
        }
        Self { changed, _watches: watches }
    }

    /// Returns after a change, or after a while without one. `effort` is how long the last reading took.
    pub async fn next(&self, effort: Duration) {
        // A busy namespace must not make us read without a break, least of all from a slow API server.
        tokio::time::sleep(effort.min(Duration::from_millis(400))).await;
        let _ = tokio::time::timeout(Duration::from_secs(2), self.changed.notified()).await;
        // Changes come in bursts.
        tokio::time::sleep(Duration::from_millis(40)).await;
    }
}

async fn follow(api: Api, address: Address, changed: Arc<Notify>) {
    let url = address.with("watch", "true").with("timeoutSeconds", "300").url();
    while let Ok(request) = http::Request::get(&url).body(Vec::new()) {
        match api.client.request_stream(request).await {
            Ok(stream) => {
                let mut events = std::pin::pin!(stream.lines());
                while let Some(Ok(_)) = events.next().await {
                    changed.notify_one();
                }
            }
            Err(kube::Error::Api(status)) if status.code == 404 => return,
            Err(_) => {}
        }
        tokio::time::sleep(Duration::from_millis(700)).await;
        changed.notify_one();
    }
}
