//! A proxy on loopback that can spoil the plugin's reads of Kubernetes.

use std::collections::BTreeSet;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::process::{Child, Stdio};
use std::sync::{Arc, Mutex};

use serde_json::json;
use testbed::User;

/// What a read gets in place of its answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spoil {
    Status(u16),
    /// Status 200, with this body.
    Body(&'static str),
    Silence,
    Hangup,
}

impl Spoil {
    pub const ALL: [Self; 8] = [
        Self::Status(403),
        Self::Status(404),
        Self::Status(500),
        Self::Status(503),
        Self::Body(""),
        Self::Body("{}"),
        Self::Silence,
        Self::Hangup,
    ];
}

#[derive(Default)]
struct Rules {
    /// The text that a read's path must have, what it gets, and how many more times.
    spoiled: Option<(String, Spoil, usize)>,
    reads: BTreeSet<String>,
}

impl Rules {
    fn judge(&mut self, request: &[u8]) -> Option<Spoil> {
        let path = String::from_utf8_lossy(request.strip_prefix(b"GET ")?).split(' ').next()?.to_owned();
        // A plan reads from the cache and an apply does not, but both ask for the same thing.
        let path = path.replace("&resourceVersion=0", "").replace("resourceVersion=0", "");
        self.reads.insert(path.clone());
        let (text, spoil, left) = self.spoiled.as_mut()?;
        if !path.contains(text.as_str()) || path.contains("watch=") || *left == 0 {
            return None;
        }
        *left -= 1;
        Some(*spoil)
    }
}

/// Sits in front of `kubectl proxy`, which adds the user's credentials and TLS.
pub struct Proxy {
    kubectl: Child,
    port: u16,
    rules: Arc<Mutex<Rules>>,
}

impl Proxy {
    pub fn start(user: &User) -> Self {
        let mut kubectl =
            user.kubectl(["proxy", "--port=0"]).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let banner = BufReader::new(kubectl.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let upstream = banner.rsplit(' ').next().unwrap().to_owned();
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let proxy = Self { kubectl, port: listener.local_addr().unwrap().port(), rules: Arc::default() };
        let rules = proxy.rules.clone();
        std::thread::spawn(move || {
            for client in listener.incoming().map_while(Result::ok) {
                if let Ok(server) = TcpStream::connect(&upstream) {
                    let rules = rules.clone();
                    std::thread::spawn(move || relay(client, server, &rules));
                }
            }
        });
        proxy
    }

    /// The flag that sends the plugin through it.
    pub fn flag(&self) -> String {
        format!("--server http://127.0.0.1:{}", self.port)
    }

    /// Spoils the next `times` reads whose path has this text, in place of any that were spoiled so far.
    pub fn spoil(&self, text: &str, spoil: Spoil, times: usize) {
        self.rules.lock().unwrap().spoiled = Some((text.to_owned(), spoil, times));
    }

    pub fn heal(&self) {
        self.rules.lock().unwrap().spoiled = None;
    }

    /// The path of every read so far.
    pub fn reads(&self) -> BTreeSet<String> {
        self.rules.lock().unwrap().reads.clone()
    }
}

impl Drop for Proxy {
    fn drop(&mut self) {
        let _ = self.kubectl.kill();
        let _ = self.kubectl.wait();
    }
}

/// The plugin sends a GET in one piece, and no other on that connection until it is answered.
fn relay(mut client: TcpStream, mut server: TcpStream, rules: &Mutex<Rules>) {
    let (mut answers, mut back) = (server.try_clone().unwrap(), client.try_clone().unwrap());
    let _ = (client.set_nodelay(true), server.set_nodelay(true));
    std::thread::spawn(move || {
        let _ = std::io::copy(&mut answers, &mut back);
        let _ = back.shutdown(Shutdown::Both);
    });
    let mut bytes = [0; 1 << 16];
    while let Ok(count @ 1..) = client.read(&mut bytes) {
        let spoil = rules.lock().unwrap().judge(&bytes[..count]);
        let sent = match spoil {
            None => server.write_all(&bytes[..count]),
            Some(Spoil::Status(code)) => {
                let status = json!({"kind": "Status", "status": "Failure", "message": "spoiled", "code": code});
                answer(&mut client, code, &status.to_string())
            }
            Some(Spoil::Body(body)) => answer(&mut client, 200, body),
            Some(Spoil::Silence) => Ok(()),
            Some(Spoil::Hangup) => break,
        };
        if sent.is_err() {
            break;
        }
    }
    let _ = server.shutdown(Shutdown::Both);
}

fn answer(client: &mut TcpStream, code: u16, body: &str) -> std::io::Result<()> {
    let head = format!("HTTP/1.1 {code} Spoiled\r\nContent-Type: application/json\r\nContent-Length: {}", body.len());
    client.write_all(format!("{head}\r\n\r\n{body}").as_bytes())
}
