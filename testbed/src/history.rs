//! What happened to the ScyllaDB pods, as told by the API server alone. Only how ScyllaDB started is the kubelet's word.

use std::collections::{HashMap, HashSet};
use std::fmt;
use std::sync::{Arc, Mutex};
use std::time::Instant;

use serde_json::Value;

use crate::Boot;
use crate::json::Json;
use crate::mirror::{Change, Mirror};
use crate::names::{CLUSTER, DECOMMISSIONED, POD_NAME};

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
    /// The names of the claims that were deleted, even if a pod still protects them.
    pub claims_deleted: Vec<String>,
    /// Each start of ScyllaDB, with its pod's name. Only a control plane with hosts has any.
    pub boots: Vec<(String, Boot)>,
}

impl History {
    /// The pods to which `what` happened, in order and with repeats.
    pub fn pods(&self, what: What) -> Vec<&str> {
        let events = self.events.iter().filter(|event| event.what == what);
        events.map(|event| event.pod.as_str()).collect()
    }

    pub fn boots_of(&self, pod: &str) -> Vec<Boot> {
        self.boots.iter().filter(|(name, _)| name == pod).map(|(_, boot)| *boot).collect()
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
        let claims_deleted = histories.iter().flat_map(|history| history.claims_deleted.clone()).collect();
        let boots = histories.iter().flat_map(|history| history.boots.clone()).collect();
        let mut events: Vec<_> = histories.into_iter().flat_map(|history| history.events).collect();
        events.sort_by_key(|event| event.seen_at);
        // A pod that is not first heard of by its start was a node at the mark.
        let mut first = HashMap::new();
        for event in &events {
            first.entry(event.pod.clone()).or_insert(event.what);
        }
        let members = first.iter().filter(|(_, what)| **what != What::Start).map(|(pod, _)| pod).collect();
        Self { most_down: Self::most_down(&events, members, 0), events, claims_deleted, boots }
    }

    fn replay(Record { mut events, claims_deleted, boots }: Record, mark: u64) -> Self {
        events.sort_by_key(|event| event.revision);
        let most_down = Self::most_down(&events, HashSet::new(), mark);
        events.retain(|event| event.revision > mark);
        let claims_deleted = claims_deleted.into_iter().filter(|(revision, _)| *revision > mark);
        Self { events, most_down, claims_deleted: claims_deleted.map(|(_, claim)| claim).collect(), boots }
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

#[derive(Clone, Default)]
struct Record {
    events: Vec<Event>,
    /// Each with the revision of its deletion.
    claims_deleted: Vec<(u64, String)>,
    boots: Vec<(String, Boot)>,
}

#[derive(Default)]
pub(crate) struct Recorder {
    by_namespace: Mutex<HashMap<String, Record>>,
}

impl Recorder {
    pub fn start(mirror: &Mirror) -> Arc<Self> {
        let recorder = Arc::<Self>::default();
        let listener = recorder.clone();
        mirror.listen(move |change| listener.record(change));
        recorder
    }

    pub fn since(&self, namespace: &str, mark: u64) -> History {
        let record = self.by_namespace.lock().unwrap().get(namespace).cloned();
        History::replay(record.unwrap_or_default(), mark)
    }

    pub fn record_boot(&self, pod: &Value, boot: Boot) {
        self.change(pod.namespace(), |record| record.boots.push((pod.name().into(), boot)));
    }

    /// A boot has no revision to hold against a mark.
    pub fn forget_boots(&self, namespace: &str) {
        self.change(namespace, |record| record.boots.clear());
    }

    fn change(&self, namespace: &str, change: impl FnOnce(&mut Record)) {
        change(self.by_namespace.lock().unwrap().entry(namespace.into()).or_default());
    }

    fn record(&self, change: &Change) {
        let Some(object) = change.after.or(change.before) else {
            return;
        };
        // Not told by its owner, which it may outlive.
        let is_node = object.label(POD_NAME).is_some() && object.label(CLUSTER).is_some();
        let is_live = |object: Option<&Value>| object.is_some_and(|object| !object.is_terminating());
        let happened = match change.kind {
            "Pod" if is_node => pod_events(change),
            "Service" => service_events(change),
            "PersistentVolumeClaim" if is_live(change.before) && !is_live(change.after) => {
                let deletion = (change.revision, object.name().into());
                return self.change(change.namespace, |record| record.claims_deleted.push(deletion));
            }
            _ => return,
        };
        let events = happened.into_iter().map(|what| Event {
            what,
            pod: object.name().into(),
            seen_at: Instant::now(),
            revision: change.revision,
        });
        self.change(change.namespace, |record| record.events.extend(events));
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
