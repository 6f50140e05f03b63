//! Ctrl-C, or the signal with which a CI job is cancelled or a terminal is closed.

use std::time::Duration;

use futures::FutureExt;
use futures::future::{LocalBoxFuture, Shared};

/// It listens from the moment it is made, and remembers a signal that came while nobody was asking.
#[derive(Clone)]
pub struct Interruption(Shared<LocalBoxFuture<'static, ()>>);

impl Interruption {
    pub fn listen() -> Self {
        #[cfg(unix)]
        let signals = {
            use tokio::signal::unix::{SignalKind, signal};
            [SignalKind::interrupt(), SignalKind::terminate(), SignalKind::hangup()].map(signal)
        };
        #[cfg(windows)]
        let signals = [tokio::signal::windows::ctrl_c()];
        let waits = signals.map(|signal| {
            Box::pin(async move {
                match signal {
                    Ok(mut signal) => drop(signal.recv().await),
                    Err(_) => std::future::pending().await,
                }
            })
        });
        Self(futures::future::select_all(waits).map(drop).boxed_local().shared())
    }

    /// Does `work`, unless a signal has come or comes first.
    pub async fn unless_interrupted<T>(&self, work: impl Future<Output = T>) -> Option<T> {
        // The runtime needs a turn to learn of a signal that has just come.
        tokio::time::sleep(Duration::from_millis(1)).await;
        tokio::select! {
            biased;
            () = self.0.clone() => None,
            result = work => Some(result),
        }
    }
}
