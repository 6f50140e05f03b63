//! Why a pod is not Ready, for the message of a pause.

use serde_json::Value;

use super::view::View;
use crate::cluster::api::{Address, Api};
use crate::json::Lenient;
use crate::snapshot::inventory::Kind;

/// One line for each fact about the first few pods that are down.
pub async fn of_pods_that_are_down(api: &Api, view: &View) -> Vec<String> {
    let mut lines = Vec::new();
    for (seat, _) in view.state.nodes(|node| !node.is_ready()).take(3) {
        let (name, pod) = (view.state.pod_name(seat), view.pod(seat));
        let address = Address::all(Kind::Event, &view.state.cluster.id.namespace)
            .with("fieldSelector", format!("involvedObject.name={name}"));
        // Events help, but a pause does not depend on being allowed to read them.
        let events = api.read(&address).await.unwrap_or_default();
        lines.extend(containers(pod).chain(warnings(&events)).map(|fact| format!("{name}: {fact}")));
    }
    lines
}

fn containers(pod: &Value) -> impl Iterator<Item = String> {
    let statuses =
        ["initContainerStatuses", "containerStatuses"].into_iter().flat_map(|key| pod["status"][key].items());
    let unready =
        statuses.filter(|container| container["ready"] != true).flat_map(|container| {
            let name = container["name"].text();
            let waiting = container["state"]["waiting"]["reason"]
                .as_str()
                .map(|reason| format!("container {name} is waiting: {reason}"));
            let exit = [&container["state"]["terminated"], &container["lastState"]["terminated"]]
                .into_iter()
                .find(|exit| exit.is_object());
            waiting.into_iter().chain(exit.map(|exit| {
                format!("container {name} last exited with {} ({})", exit["exitCode"], exit["reason"].text())
            }))
        });
    let scheduling = Some(pod.condition("PodScheduled")).filter(|condition| condition["status"] == "False");
    unready.chain(scheduling.map(|condition| format!("not scheduled: {}", condition["message"].text())))
}

fn warnings(events: &[Value]) -> impl Iterator<Item = String> {
    let mut warnings: Vec<_> = events.iter().filter(|event| event["type"] == "Warning").collect();
    warnings.sort_by_key(|event| std::cmp::Reverse(event["lastTimestamp"].as_str().or(event["eventTime"].as_str())));
    warnings.into_iter().take(3).map(|event| format!("event {}: {}", event["reason"].text(), event["message"].text()))
}
