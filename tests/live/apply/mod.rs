//! `apply --safe`, `hold` and `status`, always as a user with exactly the documented apply Role.

mod aborts;
mod control;
mod crashes;
mod datacenters;
mod deployers;
mod events;
mod evidence;
mod faults;
mod fleet;
mod gitops;
mod grow;
mod helm;
mod hooks;
mod journal;
mod late_steps;
mod logging;
mod members;
mod next_operator;
mod next_writer;
mod orphans;
mod progress;
mod resting;
mod routes;
mod runbooks;
mod snapshots;
mod traps;
mod witness;
mod writes;

use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};
use std::sync::{Arc, Mutex};
use std::thread::JoinHandle;

use serde_json::{Value, json};
use testbed::{Namespace, User, What, wait_until};

use crate::common::{Run, items, skip, text};
use crate::support::{self, documented_roles, edited};

/// Keeps a test that goes wrong from waiting for an hour.
const APPLY: &str = "apply --safe --yes --no-probe --step-timeout 150s";
const THREE_RACKS: &[(&str, u32)] = &[("a", 1), ("b", 1), ("c", 1)];
const TWO_RACKS: &[(&str, u32)] = &[("a", 2), ("b", 1)];

/// A cluster that has rolled out, and a user to change it.
pub struct Bench {
    pub ns: Namespace,
    pub user: User,
    pub cluster: Value,
}

impl Bench {
    pub fn new(racks: &[(&str, u32)]) -> Self {
        Self::of(Namespace::shared(), testbed::cluster(racks))
    }

    pub fn of(ns: Namespace, cluster: Value) -> Self {
        ns.roll_out(&cluster);
        Self { user: ns.user(&documented_roles("apply.yaml")), ns, cluster }
    }

    /// Made with `kubectl apply` and these flags.
    fn applied(cluster: Value, flags: &str) -> Self {
        let ns = Namespace::shared();
        support::kubectl(&ns.admin, &format!("apply {flags}"), &cluster);
        ns.wait_rolled_out("c");
        ns.mark();
        Self { user: ns.user(&documented_roles("apply.yaml")), ns, cluster }
    }

    pub fn with(&self, edit: impl FnOnce(&mut Value)) -> Value {
        edited(&self.cluster, edit)
    }

    fn apply(&self, desired: &Value, flags: &str) -> Run {
        support::run_with(&self.user, &format!("{} {flags}", command(flags)), desired)
    }

    /// `apply --safe` with no manifest.
    fn go(&self, flags: &str) -> Run {
        support::run(&self.user, &format!("{} {flags}", command(flags)))
    }

    fn start(&self, desired: &Value, flags: &str) -> Background {
        self.user.write_file("desired.yaml", desired);
        Background::start(&self.user, &format!("{} -f desired.yaml {flags}", command(flags)))
    }

    pub fn stops(&self) -> Vec<String> {
        self.ns.history().pods(What::Stop).into_iter().map(str::to_owned).collect()
    }

    fn partitions(&self) -> Vec<(u64, u64)> {
        let of = |set: &Value| {
            (
                set["spec"]["updateStrategy"]["rollingUpdate"]["partition"].as_u64().unwrap(),
                set["spec"]["replicas"].as_u64().unwrap(),
            )
        };
        self.ns.list("StatefulSet").iter().map(of).collect()
    }

    /// Every rack is signed, and has no outdated running pod at or above its partition.
    #[track_caller]
    fn assert_held(&self) {
        for (set, (partition, replicas)) in self.ns.list("StatefulSet").iter().zip(self.partitions()) {
            assert!(set["metadata"]["annotations"]["kubectl-scylla/hold"].is_string(), "{set}");
            for ordinal in partition..replicas {
                let pod = self.ns.get("Pod", &format!("{}-{ordinal}", text(&set["metadata"]["name"])));
                assert_eq!(pod["metadata"]["labels"]["controller-revision-hash"], set["status"]["updateRevision"]);
            }
        }
    }

    /// Rolled out, with nothing of ours left behind.
    #[track_caller]
    pub fn assert_settled(&self) {
        assert!(self.partitions().iter().all(|(partition, _)| *partition == 0), "{:?}", self.partitions());
        self.ns.wait_rolled_out("c");
        for kind in ["StatefulSet", "Pod", "ConfigMap", "Lease"] {
            for object in self.ns.list(kind) {
                let marks = json!([
                    object["metadata"]["name"],
                    object["metadata"]["annotations"],
                    object["spec"]["template"]["metadata"]
                ])
                .to_string();
                assert!(!marks.contains("kubectl-scylla"), "{kind} {marks}");
            }
        }
    }

    /// The memory limit of each pod, by name.
    fn memories(&self) -> Vec<String> {
        self.ns.list("Pod").iter().map(|pod| memory_of(pod).to_owned()).collect()
    }
}

fn command(flags: &str) -> &'static str {
    if flags.contains("--step-timeout") { "apply --safe --yes --no-probe" } else { APPLY }
}

fn scylla_container(pod: &Value) -> &Value {
    items(&pod["spec"]["containers"]).iter().find(|container| container["name"] == "scylla").unwrap_or(&Value::Null)
}

fn memory_of(pod: &Value) -> &str {
    scylla_container(pod)["resources"]["limits"]["memory"].as_str().unwrap_or_default()
}

fn racks(cluster: &mut Value) -> &mut Vec<Value> {
    cluster["spec"]["datacenter"]["racks"].as_array_mut().unwrap()
}

pub fn more_memory(cluster: &mut Value) {
    for rack in racks(cluster) {
        rack["resources"]["limits"]["memory"] = "16Gi".into();
    }
}

fn new_seeds(cluster: &mut Value) {
    cluster["spec"]["externalSeeds"] = json!(["10.0.0.2"]);
}

/// How long the operator may take to get to a step, for tests that then want a timeout.
fn short_timeout(bench: &Bench) -> &'static str {
    if bench.ns.release().is_real { "--step-timeout 60s" } else { "--step-timeout 15s" }
}

/// A run that the test goes on beside.
pub struct Background {
    child: Child,
    output: Arc<Mutex<String>>,
    reader: Option<JoinHandle<()>>,
}

impl Background {
    pub fn start(user: &User, arguments: &str) -> Self {
        let mut child = support::plugin(user, arguments).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let (stdout, output) = (child.stdout.take().unwrap(), Arc::new(Mutex::new(String::new())));
        let sink = output.clone();
        let reader = std::thread::spawn(move || {
            BufReader::new(stdout)
                .lines()
                .map_while(Result::ok)
                .for_each(|line| sink.lock().unwrap().push_str(&format!("{line}\n")));
        });
        Self { child, output, reader: Some(reader) }
    }

    #[track_caller]
    pub fn wait_for(&mut self, words: &str) {
        wait_until(&format!("the plugin to say {words:?}"), || {
            let has_ended = self.reader.as_ref().is_some_and(JoinHandle::is_finished);
            let output = self.output.lock().unwrap().clone();
            assert!(output.contains(words) || !has_ended, "it ended without saying {words:?}:\n{output}");
            output.contains(words)
        });
    }

    fn signal(&self, name: &str) {
        assert!(
            std::process::Command::new("sh")
                .args(["-c", &format!("kill -{name} {}", self.child.id())])
                .status()
                .unwrap()
                .success()
        );
    }

    pub fn finish(mut self) -> Run {
        let stderr = std::io::read_to_string(self.child.stderr.take().unwrap()).unwrap();
        let code = self.child.wait().unwrap().code().unwrap_or(-1);
        self.reader.take().unwrap().join().unwrap();
        Run { code, stdout: self.output.lock().unwrap().clone(), stderr }
    }
}

impl Drop for Background {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// The `action pod` of each node step among the events of `-o json`.
fn announced(run: &Run) -> Vec<String> {
    let events = run.stdout.lines().map(|line| serde_json::from_str::<Value>(line).expect("one JSON event a line"));
    let steps = events.filter(|event| event["event"] == "step" && event["pod"].is_string());
    steps.map(|step| format!("{} {}", text(&step["action"]), text(&step["pod"]))).collect()
}
