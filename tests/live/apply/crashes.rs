//! `kill -9` after each write in turn.

use std::io::{Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};

use super::*;

/// Sits in front of `kubectl proxy`, and goes silent once the API server has carried out the chosen write.
pub(super) struct Tripwire {
    proxy: Child,
    pub(super) port: u16,
    /// The writes that are still to pass.
    left: Arc<AtomicUsize>,
    tripped: Arc<AtomicBool>,
}

impl Tripwire {
    pub(super) fn set(user: &User, write: usize) -> Self {
        Self::counting(user, "", Arc::new(AtomicUsize::new(write)), Arc::default())
    }

    /// For the first write whose request begins so.
    pub(super) fn at(user: &User, request: &'static str) -> Self {
        Self::counting(user, request, Arc::new(AtomicUsize::new(1)), Arc::default())
    }

    /// One in front of another API server. The writes through both count together.
    pub(super) fn beside(&self, user: &User) -> Self {
        Self::counting(user, "", self.left.clone(), self.tripped.clone())
    }

    fn counting(user: &User, only: &'static str, left: Arc<AtomicUsize>, tripped: Arc<AtomicBool>) -> Self {
        let mut proxy =
            user.kubectl(["proxy", "--port=0"]).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let banner = BufReader::new(proxy.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let upstream = banner.rsplit(' ').next().unwrap().to_owned();
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let port = listener.local_addr().unwrap().port();
        let (count, flag) = (left.clone(), tripped.clone());
        std::thread::spawn(move || {
            for client in listener.incoming().map_while(Result::ok) {
                if let Ok(server) = TcpStream::connect(&upstream) {
                    Self::relay(client, server, only, count.clone(), flag.clone());
                }
            }
        });
        Self { proxy, port, left, tripped }
    }

    fn relay(
        client: TcpStream,
        server: TcpStream,
        only: &'static str,
        left: Arc<AtomicUsize>,
        tripped: Arc<AtomicBool>,
    ) {
        fn pump(mut from: TcpStream, mut to: TcpStream, mut pass: impl FnMut(&str) -> bool + Send + 'static) {
            to.set_nodelay(true).unwrap();
            std::thread::spawn(move || {
                let mut bytes = [0; 1 << 16];
                while let Ok(count @ 1..) = from.read(&mut bytes) {
                    let first_line = bytes[..count].split(|byte| *byte == b'\r').next().unwrap();
                    if pass(&String::from_utf8_lossy(first_line)) && to.write_all(&bytes[..count]).is_err() {
                        break;
                    }
                }
                let _ = to.shutdown(Shutdown::Both);
            });
        }
        let is_writing = Arc::new(AtomicBool::new(false));
        let (was_writing, is_tripped) = (is_writing.clone(), tripped.clone());
        pump(client.try_clone().unwrap(), server.try_clone().unwrap(), move |line| {
            let writes = ["POST /", "PATCH /", "DELETE /"].iter().any(|verb| line.starts_with(verb));
            let is_renewal = line.starts_with("PATCH") && line.contains("/leases/");
            let changes_nothing = ["dryRun", "selfsubject", "/events?"].iter().any(|word| line.contains(word));
            is_writing.fetch_or(writes && line.starts_with(only) && !is_renewal && !changes_nothing, SeqCst);
            !is_tripped.load(SeqCst)
        });
        pump(server, client, move |line| {
            if was_writing.swap(false, SeqCst) && line.starts_with("HTTP/1.1 2") && left.fetch_sub(1, SeqCst) == 1 {
                tripped.store(true, SeqCst);
            }
            !tripped.load(SeqCst)
        });
    }

    /// Runs the plugin and kills it at the wire. False if it ended first, with fewer writes.
    pub(super) fn kills(&self, user: &User, arguments: &str) -> bool {
        self.kills_command(user, APPLY, arguments)
    }

    pub(super) fn kills_command(&self, user: &User, command: &str, arguments: &str) -> bool {
        let mut run =
            Background::start(user, &format!("{command} --server http://127.0.0.1:{} {arguments}", self.port));
        wait_until("the write", || self.tripped.load(SeqCst) || run.child.try_wait().unwrap().is_some());
        if !self.tripped.load(SeqCst) {
            run.finish().exits(0);
            return false;
        }
        run.child.kill().unwrap();
        true
    }
}

impl Drop for Tripwire {
    fn drop(&mut self) {
        let _ = self.proxy.kill();
        let _ = self.proxy.wait();
    }
}

/// Tries write 1, 2, 3 and so on, a few at a time, until `attempt` says that the run had no such write.
pub(super) fn after_each_write(at_least: usize, attempt: impl Fn(usize) -> bool + Sync) {
    let next = AtomicUsize::new(1);
    std::thread::scope(|scope| {
        for _ in 0..6 {
            scope.spawn(|| while attempt(next.fetch_add(1, SeqCst)) {});
        }
    });
    assert!(next.into_inner() > at_least + 6);
}

/// A change with an adoption, an add and restarts in it.
fn prepared() -> (Bench, Value) {
    let bench = Bench::new(&[("a", 1), ("b", 2)]);
    let desired =
        edited(&bench.with(new_seeds), |cluster| racks(cluster)[0]["resources"]["limits"]["memory"] = "16Gi".into());
    (bench, desired)
}

#[test]
fn resume_reaches_the_same_end_from_every_write() {
    after_each_write(15, |write| {
        let (bench, desired) = prepared();
        bench.user.write_file("desired.yaml", &edited(&desired, |cluster| racks(cluster)[0]["members"] = 2.into()));
        let killed = Tripwire::set(&bench.user, write).kills(&bench.user, "-f desired.yaml");
        bench.go("--resume c").exits(0);
        bench.assert_settled();
        assert_eq!(bench.ns.history().steps(), ["add c-dc-a-1", "restart c-dc-a-0"], "killed after write {write}");
        assert_eq!(bench.memories(), ["16Gi", "16Gi", "8Gi", "8Gi"], "killed after write {write}");
        killed
    });
}

#[track_caller]
fn assert_back_at_the_start(bench: &Bench, write: usize) {
    bench.assert_settled();
    assert_eq!(
        bench.ns.get("ScyllaCluster", "c")["spec"]["externalSeeds"],
        json!(["10.0.0.1"]),
        "killed after write {write}"
    );
    assert_eq!(bench.memories(), ["8Gi"; 3], "killed after write {write}");
    assert!(
        bench.stops().iter().all(|pod| pod == "c-dc-a-0") && bench.ns.history().most_down <= 1,
        "killed after write {write}"
    );
}

#[test]
fn abort_reaches_the_start_from_every_write() {
    after_each_write(12, |write| {
        let (bench, desired) = prepared();
        bench.user.write_file("desired.yaml", &desired);
        // Once the journal is removed, the apply is over.
        let killed = Tripwire::set(&bench.user, write).kills(&bench.user, "-f desired.yaml")
            && bench.ns.find("ConfigMap", "c-kubectl-scylla").is_some();
        if killed {
            bench.go("--abort c").exits(0);
            assert_back_at_the_start(&bench, write);
        }
        killed
    });
}

#[test]
fn an_abort_that_is_killed_after_any_write_can_be_run_again() {
    after_each_write(10, |write| {
        let (bench, desired) = prepared();
        bench.apply(&edited(&desired, more_memory), "--max-steps 1").exits(4);
        let killed = Tripwire::set(&bench.user, write).kills(&bench.user, "--abort c");
        if bench.ns.find("ConfigMap", "c-kubectl-scylla").is_some() {
            bench.go("--abort c").exits(0);
        } else {
            // The journal goes first, under the lock. A Lease that outlasts it is cleared by the next run.
            bench.go("--abort c").exits(1).says("has no unfinished apply");
        }
        assert_back_at_the_start(&bench, write);
        killed
    });
}
