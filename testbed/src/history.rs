//! What happened to the ScyllaDB pods, as told by the API server alone.

use std::collections::{HashMap, HashSet};
use std::fmt;
use std::sync::{Arc, Mutex};
use std::time::Instant;

use serde_json::Value;

use crate::json::Json;
use crate::mirror::{Change, Mirror};
use crate::names::{CLUSTER, DECOMMISSIONED};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum What {
    /// The pod was created.
    Start,
    Ready,
    /// The pod was Ready, and failed.
    Unready,
    /// The pod was deleted or evicted.
    Stop,
    /// The node finished leaving the ring. Its pod's `Stop` follows.
    Decommission,
}

#[derive(Debug, Clone)]
pub struct Event {
    pub what: What,
    pub pod: String,
    pub seen_at: Instant,
    revision: u64,
}

impl fmt::Display for Event {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} {}", format!("{:?}", self.what).to_lowercase(), self.pod)
    }
}

/// The events of one namespace since its mark, in the order that etcd stored them.
#[derive(Debug, Clone)]
pub struct History {
    pub events: Vec<Event>,
    /// The most nodes that were down at once. A node is down when it has been Ready before, is not
    /// now, and has not been decommissioned; so one that is still joining doesn't count.
    pub most_down: usize,
}

impl History {
    /// The pods to which `what` happened, in order and with repeats.
    pub fn pods(&self, what: What) -> Vec<&str> {
        let events = self.events.iter().filter(|event| event.what == what);
        events.map(|event| event.pod.as_str()).collect()
    }

    /// Each event as a line, such as `stop c-dc-a-1`.
    pub fn lines(&self) -> Vec<String> {
        self.events.iter().map(Event::to_string).collect()
    }

    /// What was done to nodes, in a plan's words: `add POD`, `restart POD`, `decommission POD`.
    pub fn steps(&self) -> Vec<String> {
        let mut last = HashMap::new();
        let steps = self.events.iter().filter_map(|event| {
            let action = match (last.get(&event.pod), event.what) {
                (_, What::Ready | What::Unready) => return None,
                (_, What::Decommission) => "decommission",
                (Some(&"decommission"), What::Stop) => return None,
                (_, What::Stop) => "restart",
                (Some(&"restart"), What::Start) => return None,
                (_, What::Start) => "add",
            };
            last.insert(&event.pod, action);
            Some(format!("{action} {}", event.pod))
        });
        steps.collect()
    }

    /// Two etcds have no order in common, so this goes by when the test bed saw each event.
    pub(crate) fn merged(histories: [Self; 2]) -> Self {
        let mut events: Vec<_> = histories.into_iter().flat_map(|history| history.events).collect();
        events.sort_by_key(|event| event.seen_at);
        // A pod that is not first heard of by its start was a node at the mark.
        let mut first = HashMap::new();
        for event in &events {
            first.entry(event.pod.clone()).or_insert(event.what);
        }
        let members = first.iter().filter(|(_, what)| **what != What::Start).map(|(pod, _)| pod).collect();
        Self { most_down: Self::most_down(&events, members, 0), events }
    }

    fn replay(mut events: Vec<Event>, mark: u64) -> Self {
        events.sort_by_key(|event| event.revision);
        let most_down = Self::most_down(&events, HashSet::new(), mark);
        events.retain(|event| event.revision > mark);
        Self { events, most_down }
    }

    fn most_down<'a>(events: &'a [Event], mut members: HashSet<&'a String>, mark: u64) -> usize {
        let mut down = HashSet::new();
        let mut most_down = 0;
        for Event { what, pod, revision, .. } in events {
            match what {
                What::Ready => {
                    members.insert(pod);
                    down.remove(pod);
                }
                What::Decommission => {
                    members.remove(pod);
                    down.remove(pod);
                }
                What::Stop | What::Unready => down.extend(members.get(pod).copied()),
                What::Start => {}
            }
            most_down = if *revision > mark { most_down.max(down.len()) } else { down.len() };
        }
        most_down
    }
}

#[derive(Default)]
pub(crate) struct Recorder {
    by_namespace: Mutex<HashMap<String, Vec<Event>>>,
}

impl Recorder {
    pub fn start(mirror: &Mirror) -> Arc<Self> {
        let recorder = Arc::<Self>::default();
        let listener = recorder.clone();
        mirror.listen(move |change| listener.record(change));
        recorder
    }

    pub fn since(&self, namespace: &str, mark: u64) -> History {
        let events = self.by_namespace.lock().unwrap().get(namespace).cloned();
        History::replay(events.unwrap_or_default(), mark)
    }

    fn record(&self, change: &Change) {
        let Some(object) = change.after.or(change.before) else {
            return;
        };
        let is_node = object.owner()["kind"] == "StatefulSet" && object.label(CLUSTER).is_some();
        let happened = match change.kind {
            "Pod" if is_node => pod_events(change),
            "Service" => service_events(change),
            _ => return,
        };
        let events = happened.into_iter().map(|what| Event {
            what,
            pod: object.name().into(),
            seen_at: Instant::now(),
            revision: change.revision,
        });
        self.by_namespace.lock().unwrap().entry(change.namespace.into()).or_default().extend(events);
    }
}

fn pod_events(change: &Change) -> Vec<What> {
    // Nothing for a pod that is absent or terminating.
    let readiness = |pod: Option<&Value>| {
        let running = pod.filter(|pod| !pod.is_terminating());
        running.map(|pod| pod.condition("Ready")["status"] == "True")
    };
    match (readiness(change.before), readiness(change.after)) {
        (None, Some(false)) => vec![What::Start],
        (None, Some(true)) => vec![What::Start, What::Ready],
        (Some(false), Some(true)) => vec![What::Ready],
        (Some(true), Some(false)) => vec![What::Unready],
        (Some(_), None) => vec![What::Stop],
        _ => Vec::new(),
    }
}

fn service_events(change: &Change) -> Vec<What> {
    match [change.before, change.after].map(|service| service?.label(DECOMMISSIONED)) {
        [Some("false"), Some("true")] => vec![What::Decommission],
        _ => Vec::new(),
    }
}
