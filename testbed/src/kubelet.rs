//! Plays the kubelet: writes the status that each pod would have.

use std::collections::HashMap;
use std::net::Ipv4Addr;
use std::sync::atomic::{AtomicU16, Ordering};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant, SystemTime};

use serde_json::{Value, json};

use crate::api::{self, Result};
use crate::history::Recorder;
use crate::hosts::{Power, Process};
use crate::json::{Json, timestamp};
use crate::mirror::Mirror;
use crate::names::{CLUSTER, MAINTENANCE, POD_NAME};
use crate::workers::{PerNamespace, Queue, Workers};
use crate::{Boot, Hosts, wait_for, wait_until};

/// How a pod's first container fails.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Failure {
    /// Runs, but fails its readiness probe.
    NotReady,
    /// In CrashLoopBackOff after exit code 1.
    CrashLoop,
    /// In CrashLoopBackOff after being OOMKilled.
    OomKilled,
}

type Rule = Box<dyn Fn(&Value) -> Option<Failure> + Send>;

struct Run {
    starts_at: Instant,
    ip: Ipv4Addr,
    failure: Option<Failure>,
    /// The failure, or lack of one, that the pod's status shows; nothing until it has started.
    reported: Option<Option<Failure>>,
    /// Only on a host.
    scylla: Option<Process>,
    has_joined: bool,
    /// Its probe fails for maintenance, and for no other reason.
    is_in_maintenance: bool,
}

struct State {
    start_delay: Duration,
    stop_delay: Duration,
    hold_stops: bool,
    hold_jobs: bool,
    hold_joins: bool,
    binds_pods: bool,
    rules: Vec<Rule>,
    runs_by_uid: HashMap<String, Run>,
    stopping_since_by_uid: HashMap<String, Instant>,
}

/// The kubelet of one namespace. By default pods turn Ready after 50 ms, and Job pods succeed.
///
/// A deleted pod goes at once unless it has a finalizer, or stops are delayed or held.
pub struct Kubelet {
    namespace: String,
    mirror: Arc<Mirror>,
    recorder: Arc<Recorder>,
    hosts: Option<Arc<Hosts>>,
    queue: Arc<Queue>,
    state: Mutex<State>,
}

impl Kubelet {
    pub fn set_start_delay(&self, delay: Duration) {
        self.change(|state| state.start_delay = delay);
    }

    /// A deleted pod of a StatefulSet stays Terminating for this long.
    pub fn set_stop_delay(&self, delay: Duration) {
        self.bind_pods();
        self.change(|state| state.stop_delay = delay);
    }

    /// While held, a deleted pod of a StatefulSet stays Terminating.
    pub fn hold_stops(&self, hold: bool) {
        self.bind_pods();
        self.change(|state| state.hold_stops = hold);
    }

    /// Pods of this name that start from now on never turn Ready.
    pub fn fail_pod(&self, name: &str, failure: Failure) {
        let name = name.to_owned();
        self.fail_pods(move |pod| pod.name() == name, failure);
    }

    /// Pods that start from now on and match never turn Ready.
    pub fn fail_pods(&self, matches: impl Fn(&Value) -> bool + Send + 'static, failure: Failure) {
        let rule = Box::new(move |pod: &Value| matches(pod).then_some(failure));
        self.change(|state| state.rules.push(rule));
    }

    /// Makes a running pod fail, and waits until it shows. Its replacement will be healthy.
    pub fn fail_now(&self, name: &str, failure: Failure) {
        self.set_failure(name, Some(failure));
    }

    /// Makes this very pod fail, if it is still there, and does not wait.
    pub fn fail_soon(&self, pod: &Value, failure: Failure) {
        self.change(|state| state.run_of(pod).failure = Some(failure));
    }

    /// Makes a failing pod Ready, and waits until it shows.
    pub fn recover(&self, name: &str) {
        self.set_failure(name, None);
    }

    /// Forgets all rules, and lets every failing pod turn Ready.
    pub fn heal(&self) {
        self.change(|state| {
            state.rules.clear();
            state.runs_by_uid.values_mut().for_each(|run| run.failure = None);
        });
    }

    /// While held, Job pods keep running.
    pub fn hold_jobs(&self, hold: bool) {
        self.change(|state| state.hold_jobs = hold);
    }

    /// While held, a node that starts on an empty volume streams: it is not Ready, and has no host ID yet. Needs hosts.
    pub fn hold_joins(&self, hold: bool) {
        self.change(|state| state.hold_joins = hold);
    }

    /// Puts StatefulSets' pods on the Node that has the namespace's name, now and from now on.
    ///
    /// Only a bound pod can be port-forwarded to, stops gracefully, and protects its claim.
    /// Where there are hosts, this is left to the scheduler.
    pub fn bind_pods(&self) {
        if self.hosts.is_some() {
            return;
        }
        self.change(|state| state.binds_pods = true);
        let is_placed = |pod: &Value| pod["spec"]["nodeName"].is_string() || pod.owner()["kind"] != "StatefulSet";
        wait_until("the pods to be bound", || {
            self.mirror.api.list("Pod", &self.namespace).unwrap()["items"].items().iter().all(is_placed)
        });
    }

    /// Whether ScyllaDB serves in this pod although maintenance mode makes it unready.
    pub(crate) fn is_in_maintenance(&self, pod: &Value) -> bool {
        self.state.lock().unwrap().runs_by_uid.get(pod.uid()).is_some_and(|run| run.is_in_maintenance)
    }

    /// Looks at every pod again.
    pub(crate) fn wake(&self) {
        self.queue.add(&self.namespace, Duration::ZERO);
    }

    fn set_failure(&self, name: &str, failure: Option<Failure>) {
        let pod = wait_for(&format!("pod {name} to exist"), || self.mirror.api.get("Pod", &self.namespace, name).ok());
        self.change(|state| state.run_of(&pod).failure = failure);
        wait_until(&format!("the status of pod {name}"), || {
            self.state.lock().unwrap().run_of(&pod).reported == Some(failure)
        });
    }

    fn change(&self, change: impl FnOnce(&mut State)) {
        change(&mut self.state.lock().unwrap());
        self.wake();
    }

    pub(crate) fn play(
        mirror: &Arc<Mirror>,
        recorder: &Arc<Recorder>,
        hosts: Option<Arc<Hosts>>,
    ) -> (Arc<PerNamespace<Self>>, Workers) {
        let queue = Arc::<Queue>::default();
        let kinds: &[&str] = if hosts.is_some() { &["Pod", "Service", "Node"] } else { &["Pod"] };
        let shared = (mirror.clone(), queue.clone(), recorder.clone());
        let kubelets = PerNamespace::new(move |namespace| Self {
            namespace: namespace.into(),
            mirror: shared.0.clone(),
            queue: shared.1.clone(),
            recorder: shared.2.clone(),
            hosts: hosts.clone(),
            state: Mutex::new(State {
                start_delay: Duration::from_millis(50),
                stop_delay: Duration::ZERO,
                hold_stops: false,
                hold_jobs: false,
                hold_joins: false,
                binds_pods: false,
                rules: Vec::new(),
                runs_by_uid: HashMap::new(),
                stopping_since_by_uid: HashMap::new(),
            }),
        });
        let all = kubelets.clone();
        let workers = Workers::start(mirror, queue, kinds, move |mirror, namespace| {
            // A Node, which has no namespace, may have pods of any.
            if namespace.is_empty() {
                mirror.namespaces_with("Pod").iter().for_each(|namespace| all.get(namespace).wake());
            }
            let kubelet = all.get(namespace);
            mirror.list("Pod", namespace).iter().try_for_each(|pod| kubelet.tend(pod))
        });
        (kubelets, workers)
    }

    fn tend(&self, pod: &Value) -> Result<()> {
        let (path, is_bound) = (api::path("Pod", &self.namespace, pod.name()), pod["spec"]["nodeName"].is_string());
        let power = self.hosts.as_ref().and_then(|hosts| hosts.power_of(pod));
        if power == Some(Power::Gone) {
            return self.remove(pod, &path);
        }
        // The API server leaves a bound pod to its kubelet.
        if is_bound && pod["metadata"]["deletionGracePeriodSeconds"].int() > 0 && power != Some(Power::Off) {
            return self.stop(pod, &path);
        }
        if pod.is_terminating() || pod["status"]["phase"] == "Succeeded" {
            return Ok(());
        }
        let mut state = self.state.lock().unwrap();
        if state.binds_pods && !is_bound && pod.owner()["kind"] == "StatefulSet" {
            let metadata = json!({"name": pod.name(), "uid": pod.uid()});
            let binding = json!({"metadata": metadata, "target": {"name": self.namespace}});
            return self.mirror.api.request("POST", &(path + "/binding"), Some(&binding)).map(drop);
        }
        if self.hosts.is_some() && !is_bound {
            return Ok(());
        }
        if pod.owner()["kind"] == "Job" && !state.hold_jobs {
            let conditions = [json!({"type": "Ready", "status": "False", "reason": "PodCompleted"})];
            let status = json!({"status": {"phase": "Succeeded", "conditions": conditions}});
            return self.mirror.patch(pod, "/status", status).map(drop);
        }
        let hold_joins = state.hold_joins;
        let run = state.run_of(pod);
        let wait = run.starts_at - Instant::now();
        if !wait.is_zero() {
            self.queue.add(&self.namespace, wait);
            return Ok(());
        }
        run.is_in_maintenance = false;
        let is_node = pod.label(POD_NAME).is_some() && pod.label(CLUSTER).is_some();
        let failure = match &self.hosts {
            Some(_) if power == Some(Power::Off) && run.reported.is_none() => return Ok(()),
            Some(_) if power == Some(Power::Off) => run.failure.or(Some(Failure::NotReady)),
            Some(hosts) if is_node => self.run_scylla(hosts, pod, run, hold_joins)?,
            _ => run.failure,
        };
        if run.reported != Some(failure) {
            let status = status(pod, run.ip, failure, self.ready_since(pod));
            self.mirror.patch(pod, "/status", json!({"status": status}))?;
            run.reported = Some(failure);
        }
        Ok(())
    }

    /// Takes ScyllaDB as far as it can go on the pod's volume, and tells how the pod fails then.
    fn run_scylla(&self, hosts: &Hosts, pod: &Value, run: &mut Run, hold_joins: bool) -> Result<Option<Failure>> {
        if matches!(run.failure, Some(Failure::CrashLoop | Failure::OomKilled)) {
            return Ok(run.failure);
        }
        let is_new = run.scylla.is_none();
        let scylla = match &mut run.scylla {
            Some(scylla) => scylla,
            unstarted => unstarted.insert(hosts.disks.boot(pod)?),
        };
        if hosts.disks.is_lost(scylla) {
            return Ok(Some(Failure::CrashLoop));
        }
        if is_new {
            self.recorder.record_boot(pod, scylla.boot);
        }
        if !run.has_joined {
            if hold_joins && scylla.boot != Boot::WithData {
                return Ok(Some(Failure::NotReady));
            }
            self.mirror.observe(hosts.disks.join(pod, scylla)?);
            run.has_joined = true;
        }
        let service = self.mirror.get("Service", &self.namespace, pod.name()).unwrap_or_default();
        run.is_in_maintenance = run.failure.is_none() && service.label(MAINTENANCE).is_some();
        Ok(run.failure.or(run.is_in_maintenance.then_some(Failure::NotReady)))
    }

    fn stop(&self, pod: &Value, path: &str) -> Result<()> {
        let mut state = self.state.lock().unwrap();
        let since = *state.stopping_since_by_uid.entry(pod.uid().into()).or_insert_with(Instant::now);
        if state.hold_stops {
            return Ok(());
        }
        let wait = state.stop_delay.saturating_sub(since.elapsed());
        if !wait.is_zero() {
            self.queue.add(&self.namespace, wait);
            return Ok(());
        }
        self.remove(pod, path)
    }

    fn remove(&self, pod: &Value, path: &str) -> Result<()> {
        let options = json!({"gracePeriodSeconds": 0, "preconditions": {"uid": pod.uid()}});
        self.mirror.api.request("DELETE", path, Some(&options)).map(drop)
    }

    /// Dated back by the StatefulSet's minReadySeconds, so that no test has to sit through them.
    fn ready_since(&self, pod: &Value) -> SystemTime {
        let owner = self.mirror.get("StatefulSet", &self.namespace, pod.owner()["name"].text());
        let seconds = owner.map_or(0, |owner| owner["spec"]["minReadySeconds"].int());
        SystemTime::now() - Duration::from_secs(seconds.unsigned_abs())
    }
}

impl State {
    fn run_of(&mut self, pod: &Value) -> &mut Run {
        static NEXT_ADDRESS: AtomicU16 = AtomicU16::new(2);
        self.runs_by_uid.entry(pod.uid().into()).or_insert_with(|| {
            let [high, low] = NEXT_ADDRESS.fetch_add(1, Ordering::Relaxed).to_be_bytes();
            Run {
                starts_at: Instant::now() + self.start_delay,
                ip: Ipv4Addr::new(10, 244, high, low),
                failure: self.rules.iter().find_map(|rule| rule(pod)),
                reported: None,
                scylla: None,
                has_joined: false,
                is_in_maintenance: false,
            }
        })
    }
}

fn status(pod: &Value, ip: Ipv4Addr, failure: Option<Failure>, since: SystemTime) -> Value {
    let since = timestamp(since);
    let ready = if failure.is_none() { "True" } else { "False" };
    let mut conditions = ["ContainersReady", "Ready"]
        .map(|kind| json!({"type": kind, "status": ready, "lastTransitionTime": since}))
        .to_vec();
    conditions.extend(Some(pod.condition("PodScheduled").clone()).filter(|scheduled| scheduled["status"] == "True"));
    let containers = pod["spec"]["containers"].items().iter().enumerate();
    let containers: Vec<_> =
        containers.map(|(index, spec)| container_status(pod, spec, failure.filter(|_| index == 0), &since)).collect();
    json!({
        "phase": "Running",
        "podIP": ip,
        "podIPs": [{"ip": ip}],
        "conditions": conditions,
        "containerStatuses": containers,
    })
}

fn container_status(pod: &Value, spec: &Value, failure: Option<Failure>, since: &str) -> Value {
    let mut status = json!({
        "name": spec["name"],
        "image": spec["image"],
        "imageID": "",
        "containerID": format!("testbed://{}-{}", pod.uid(), spec["name"].text()),
        "ready": failure.is_none(),
        "started": true,
        "restartCount": 0,
        "state": {"running": {"startedAt": since}},
    });
    let (reason, exit_code) = match failure {
        None | Some(Failure::NotReady) => return status,
        Some(Failure::CrashLoop) => ("Error", 1),
        Some(Failure::OomKilled) => ("OOMKilled", 137),
    };
    status["started"] = false.into();
    status["restartCount"] = 3.into();
    status["state"] = json!({"waiting": {"reason": "CrashLoopBackOff"}});
    status["lastState"] = json!({"terminated": {"reason": reason, "exitCode": exit_code}});
    status
}
