//! One database in two real control planes, under one namespace and name.

mod contexts;
mod gate;
mod helm;
mod incident;
mod kills;
mod lock;
mod runbooks;
mod runs;

use testbed::{ControlPlane, History};

use super::*;

const JOURNAL: &str = "c-kubectl-scylla";

/// Each side's user is on a machine of their own. That of `us` has the contexts `us` and `eu`; that of `eu` calls the same
/// clusters `away` and `home`. Each is at their own side by default.
struct Sides {
    us: Bench,
    eu: Bench,
}

fn datacenter(name: &str, members: u32) -> Value {
    with_racks(name, &[("a", members)])
}

fn with_racks(name: &str, racks: &[(&str, u32)]) -> Value {
    edited(&testbed::cluster(racks), |cluster| cluster["spec"]["datacenter"]["name"] = name.into())
}

fn by_pod_address(mut cluster: Value, seeds: &[String]) -> Value {
    let address = json!({"type": "PodIP"});
    cluster["spec"]["exposeOptions"] =
        json!({"nodeService": {"type": "Headless"}, "broadcastOptions": {"nodes": address, "clients": address}});
    cluster["spec"]["externalSeeds"] = json!(seeds);
    cluster["spec"].as_object_mut().unwrap().retain(|key, _| key != "externalSeeds" || !seeds.is_empty());
    cluster
}

fn addresses(side: &Bench) -> Vec<String> {
    side.ns
        .list("Pod")
        .iter()
        .filter(|pod| scylla_container(pod).is_object())
        .map(|pod| text(&pod["status"]["podIP"]).to_owned())
        .collect()
}

impl Sides {
    fn new(us: u32, eu: u32) -> Self {
        Self::of(datacenter("us", us), datacenter("eu", eu))
    }

    fn of(us: Value, eu: Value) -> Self {
        let (near, far) = Self::namespaces();
        Self::roll_out((near, us), (far, eu))
    }

    fn namespaces() -> (Namespace, Namespace) {
        let (near, second) = std::thread::scope(|scope| {
            let second = scope.spawn(ControlPlane::second);
            (Namespace::shared(), second.join().unwrap())
        });
        let far = second.namesake_of(&near);
        (near, far)
    }

    fn roll_out((near, us): (Namespace, Value), (far, eu): (Namespace, Value)) -> Self {
        let (us, eu) = std::thread::scope(|scope| {
            let eu = scope.spawn(|| Bench::of(far, eu));
            (Bench::of(near, us), eu.join().unwrap())
        });
        Self::joined(us, eu)
    }

    fn joined(us: Bench, eu: Bench) -> Self {
        us.user.use_contexts(&[("us", &us.user), ("eu", &eu.user)]);
        eu.user.use_contexts(&[("home", &eu.user), ("away", &us.user)]);
        Self { us, eu }
    }

    /// Writes `us.yaml` and `eu.yaml`, with this change, on both machines.
    fn write(&self, edit: impl Fn(&mut Value)) {
        for user in [&self.us.user, &self.eu.user] {
            user.write_file("us.yaml", &self.us.with(&edit));
            user.write_file("eu.yaml", &self.eu.with(&edit));
        }
    }

    fn start(&self, flags: &str) -> Background {
        Background::start(&self.us.user, &format!("{} --peer-context eu {flags}", command(flags)))
    }

    fn history(&self) -> History {
        self.us.ns.history_with(&self.eu.ns)
    }

    #[track_caller]
    fn assert_settled(&self) {
        self.us.assert_settled();
        self.eu.assert_settled();
    }

    /// Nothing was written on either side.
    #[track_caller]
    fn assert_untouched(&self) {
        for side in [&self.us, &self.eu] {
            assert_eq!(side.user.requests().into_iter().filter(|request| request.is_write()).collect::<Vec<_>>(), []);
        }
    }
}

const BOTH: &str = "-f us.yaml -f eu.yaml";

fn restarts(datacenter: &str, nodes: u32) -> Vec<String> {
    (0..nodes).rev().map(|ordinal| format!("restart c-{datacenter}-a-{ordinal}")).collect()
}

fn journal(side: &Bench) -> Value {
    serde_json::from_str(text(&side.ns.get("ConfigMap", JOURNAL)["data"]["journal.json"])).unwrap()
}
