//! What could not be read is never taken to be safe, and what the nodes showed never passes for the user's word.

mod hiding;
mod keyspaces;
mod proxy;
mod reads;

use testbed::{Keyspace, Scylla};

use super::*;
use proxy::Proxy;

const ALWAYS: usize = usize::MAX;

/// Three healthy nodes with a keyspace of three replicas, and `desired.yaml`, which restarts them.
struct Rig {
    proxy: Proxy,
    scylla: Arc<Scylla>,
    bench: Bench,
}

impl Rig {
    fn new() -> Self {
        let ns = Namespace::shared();
        let scylla = ns.serve_scylla();
        scylla.set_keyspace("shop", Keyspace::Vnodes(&[("dc", 3)]));
        let bench = Bench::of(ns, testbed::cluster(THREE_RACKS));
        bench.ns.admin.write_file("desired.yaml", &bench.with(more_memory));
        Self { proxy: Proxy::start(&bench.ns.admin), scylla, bench }
    }

    /// As an administrator, through the proxy.
    fn run(&self, arguments: &str) -> Run {
        support::run(&self.bench.ns.admin, &format!("{arguments} {}", self.proxy.flag()))
    }

    fn start(&self, arguments: &str) -> Background {
        Background::start(&self.bench.ns.admin, &format!("{arguments} {}", self.proxy.flag()))
    }

    /// Another datacenter in a namespace of its own, which `policy.yaml` puts in one database with this one.
    fn add_peer(&self) -> Namespace {
        let peer = Namespace::shared();
        peer.roll_out(&edited(&testbed::cluster(&[("a", 1)]), |far| far["spec"]["datacenter"]["name"] = "far".into()));
        let members = [&self.bench.ns, &peer].map(|ns| format!("{}/c", ns.name));
        self.bench.ns.admin.write_file("policy.yaml", &json!({"version": 1, "databases": {"shop": members}}));
        peer
    }
}
