//! A TCP relay in front of the API server, so that one test's connections can be cut or slowed.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};
use tokio::task::JoinSet;
use tokio::time::{Instant, sleep, sleep_until};

use crate::api::RUNTIME;

pub struct Relay {
    pub port: u16,
    connections: Arc<Mutex<JoinSet<()>>>,
    is_silent: Arc<AtomicBool>,
    round_trip: Arc<Mutex<Duration>>,
    _listener: JoinSet<()>,
}

impl Relay {
    pub fn to(server_port: u16) -> Self {
        let socket = RUNTIME.block_on(TcpListener::bind("127.0.0.1:0")).unwrap();
        let port = socket.local_addr().unwrap().port();
        let connections = Arc::new(Mutex::new(JoinSet::new()));
        let open = connections.clone();
        let is_silent = Arc::new(AtomicBool::new(false));
        let swallows = is_silent.clone();
        let round_trip = Arc::new(Mutex::new(Duration::ZERO));
        let delay = round_trip.clone();
        let accept = async move {
            while let Ok((client, _)) = socket.accept().await {
                let is_swallowed = swallows.load(Ordering::SeqCst);
                let round_trip = *delay.lock().unwrap();
                open.lock().unwrap().spawn(async move {
                    if is_swallowed {
                        std::future::pending::<()>().await;
                    }
                    // Either side hanging up is the ordinary end.
                    let _ = forward(client, server_port, round_trip).await;
                });
            }
        };
        let mut listener = JoinSet::new();
        listener.spawn_on(accept, &RUNTIME);
        Self { port, connections, is_silent, round_trip, _listener: listener }
    }

    /// While it is silent, it takes connections and passes nothing on. Either change cuts those that are open.
    pub fn set_silent(&self, is_silent: bool) {
        self.is_silent.store(is_silent, Ordering::SeqCst);
        self.cut();
    }

    /// For the connections that are opened from now on.
    pub fn set_round_trip(&self, time: Duration) {
        *self.round_trip.lock().unwrap() = time;
    }

    pub fn cut(&self) {
        let mut connections = std::mem::take(&mut *self.connections.lock().unwrap());
        RUNTIME.block_on(connections.shutdown());
    }
}

async fn forward(mut client: TcpStream, server_port: u16, round_trip: Duration) -> std::io::Result<()> {
    let mut server = TcpStream::connect(("127.0.0.1", server_port)).await?;
    client.set_nodelay(true)?;
    server.set_nodelay(true)?;
    if round_trip.is_zero() {
        return tokio::io::copy_bidirectional(&mut client, &mut server).await.map(drop);
    }
    // TCP's own handshake.
    sleep(round_trip).await;
    let ((from_client, to_client), (from_server, to_server)) = (client.split(), server.split());
    let one_way = round_trip / 2;
    tokio::try_join!(pass_on(from_client, to_server, one_way), pass_on(from_server, to_client, one_way)).map(drop)
}

async fn pass_on(
    mut from: impl AsyncRead + Unpin,
    mut to: impl AsyncWrite + Unpin,
    delay: Duration,
) -> std::io::Result<()> {
    let (sender, mut on_their_way) = tokio::sync::mpsc::unbounded_channel();
    let read = async move {
        let mut buffer = vec![0; 1 << 16];
        while let Ok(length @ 1..) = from.read(&mut buffer).await {
            let _ = sender.send((Instant::now() + delay, buffer[..length].to_vec()));
        }
    };
    let write = async {
        while let Some((due, bytes)) = on_their_way.recv().await {
            sleep_until(due).await;
            to.write_all(&bytes).await?;
        }
        to.shutdown().await
    };
    tokio::join!(read, write).1
}
