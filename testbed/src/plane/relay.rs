//! A TCP relay in front of the API server, so that one test's connections can be cut.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use tokio::net::{TcpListener, TcpStream};
use tokio::task::JoinSet;

use crate::api::RUNTIME;

pub struct Relay {
    pub port: u16,
    connections: Arc<Mutex<JoinSet<()>>>,
    is_silent: Arc<AtomicBool>,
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
        let accept = async move {
            while let Ok((client, _)) = socket.accept().await {
                let is_swallowed = swallows.load(Ordering::SeqCst);
                open.lock().unwrap().spawn(async move {
                    if is_swallowed {
                        std::future::pending::<()>().await;
                    }
                    // Either side hanging up is the ordinary end.
                    let _ = forward(client, server_port).await;
                });
            }
        };
        let mut listener = JoinSet::new();
        listener.spawn_on(accept, &RUNTIME);
        Self { port, connections, is_silent, _listener: listener }
    }

    /// While it is silent, it takes connections and passes nothing on. Either change cuts those that are open.
    pub fn set_silent(&self, is_silent: bool) {
        self.is_silent.store(is_silent, Ordering::SeqCst);
        self.cut();
    }

    pub fn cut(&self) {
        let mut connections = std::mem::take(&mut *self.connections.lock().unwrap());
        RUNTIME.block_on(connections.shutdown());
    }
}

async fn forward(mut client: TcpStream, server_port: u16) -> std::io::Result<()> {
    let mut server = TcpStream::connect(("127.0.0.1", server_port)).await?;
    client.set_nodelay(true)?;
    server.set_nodelay(true)?;
    tokio::io::copy_bidirectional(&mut client, &mut server).await.map(drop)
}
