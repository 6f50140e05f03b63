//! Why a pod is not Ready, for the message of a pause.

use serde_json::Value;

use super::reading::Reading;
use crate::client::api::{Address, Api};
use crate::k8s::kind::Kind;
use crate::k8s::views::{Pod, View};
use crate::observe::identity::NodeIdentity;
use crate::util::json::Lenient;

pub enum PodFact {
    Waiting {
        container: String,
        reason: String,
    },
    Exited {
        container: String,
        code: i64,
        reason: String,
    },
    Restarted {
        container: String,
        times: u32,
    },
    NotScheduled(String),
    /// One of its latest events.
    Warning {
        reason: String,
        message: String,
    },
}

/// The facts about the first few pods that are down.
pub async fn of_pods_that_are_down(api: &Api, reading: &Reading) -> Vec<(String, PodFact)> {
    let mut facts = Vec::new();
    for (node_ref, _) in reading.state.nodes(|node| !node.is_ready()).take(3) {
        let NodeIdentity { name, pod, .. } = reading.node(node_ref);
        let address = Address::all(Kind::Event, &reading.state.cluster.id.namespace)
            .with("fieldSelector", format!("involvedObject.name={name}"));
        // Events help, but a pause does not depend on being allowed to read them.
        let mut events = api.read(&address).await.unwrap_or_default();
        // Those of an earlier pod of this name say nothing of this one.
        let uid = pod.and_then(View::uid);
        events.retain(|event| event["involvedObject"]["uid"].as_str().zip(uid).is_none_or(|(its, uid)| its == uid));
        facts.extend(pod.into_iter().flat_map(containers).chain(warnings(&events)).map(|fact| (name.clone(), fact)));
    }
    facts
}

fn containers(pod: Pod) -> Vec<PodFact> {
    let mut facts = Vec::new();
    for status in pod.containers().filter(|status| !status.is_ready()) {
        let container = || status.name().to_owned();
        if let Some(reason) = status.waiting_reason() {
            facts.push(PodFact::Waiting { container: container(), reason: reason.into() });
        }
        if status.restarts() > 0 {
            facts.push(PodFact::Restarted { container: container(), times: status.restarts() });
        }
        if let Some(end) = status.termination().or(status.last_termination()) {
            facts.push(PodFact::Exited { container: container(), code: end.code, reason: end.reason.into() });
        }
    }
    facts.extend(pod.scheduling_failure().map(|(_, message)| PodFact::NotScheduled(message.into())));
    facts
}

fn warnings(events: &[Value]) -> impl Iterator<Item = PodFact> {
    let mut warnings: Vec<_> = events.iter().filter(|event| event["type"] == "Warning").collect();
    warnings.sort_by_key(|event| std::cmp::Reverse(event["lastTimestamp"].as_str().or(event["eventTime"].as_str())));
    let fact = |event: &Value| PodFact::Warning {
        reason: event["reason"].text().into(),
        message: event["message"].text().into(),
    };
    warnings.into_iter().take(3).map(fact)
}
