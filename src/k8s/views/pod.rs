//! A Pod, and the statuses of its containers.

use serde_json::Value;

use super::{View, view};
use crate::util::json::Lenient;

view!(Pod of Pod);

impl<'a> Pod<'a> {
    /// None until it is scheduled.
    pub fn host(self) -> Option<&'a str> {
        self.0["spec"]["nodeName"].as_str()
    }

    pub fn ip(self) -> Option<&'a str> {
        self.0["status"]["podIP"].as_str()
    }

    pub fn addresses(self) -> impl Iterator<Item = &'a str> {
        self.0["status"]["podIPs"].items().iter().filter_map(|entry| entry["ip"].as_str()).chain(self.ip())
    }

    /// The condition alone, which a terminating pod keeps for a while.
    pub fn reports_ready(self) -> bool {
        self.0.condition("Ready")["status"] == "True"
    }

    pub fn is_ready(self) -> bool {
        self.reports_ready() && !self.is_terminating()
    }

    /// Whether it has run to its end, and so holds nothing of its host.
    pub fn has_ended(self) -> bool {
        matches!(self.0["status"]["phase"].text(), "Succeeded" | "Failed")
    }

    pub fn created_at(self) -> Option<&'a str> {
        self.0["metadata"]["creationTimestamp"].as_str()
    }

    /// The scheduler's reason and message, if it has found no host.
    pub fn scheduling_failure(self) -> Option<(&'a str, &'a str)> {
        let scheduled = self.0.condition("PodScheduled");
        (scheduled["status"] == "False").then(|| (scheduled["reason"].text(), scheduled["message"].text()))
    }

    /// The kind and name of its controller.
    pub fn controller(self) -> Option<(&'a str, &'a str)> {
        let owner = self.0["metadata"]["ownerReferences"].items().iter().find(|owner| owner["controller"] == true)?;
        Some((owner["kind"].text(), owner["name"].text()))
    }

    pub fn command_of(self, container: &str) -> &'a Value {
        &self.0["spec"]["containers"].named(container)["command"]
    }

    /// Init containers first.
    pub fn containers(self) -> impl Iterator<Item = ContainerStatus<'a>> {
        let status = &self.0["status"];
        status["initContainerStatuses"].items().iter().chain(status["containerStatuses"].items()).map(ContainerStatus)
    }

    pub fn container(self, name: &str) -> Option<ContainerStatus<'a>> {
        self.containers().find(|container| container.name() == name)
    }

    /// When ScyllaDB last read its settings, or the earliest that it can have.
    pub fn scylla_started_at(self) -> Option<&'a str> {
        self.container("scylla").and_then(|scylla| scylla.running_since()).max(self.created_at())
    }
}

#[derive(Clone, Copy, Debug)]
pub struct ContainerStatus<'a>(&'a Value);

#[derive(Debug, PartialEq, Eq)]
pub struct Termination<'a> {
    pub code: i64,
    pub reason: &'a str,
}

impl<'a> ContainerStatus<'a> {
    pub fn name(self) -> &'a str {
        self.0["name"].text()
    }

    pub fn is_ready(self) -> bool {
        self.0["ready"] == true
    }

    pub fn is_running(self) -> bool {
        !self.0["state"]["running"].is_null()
    }

    pub fn restarts(self) -> u32 {
        self.0["restartCount"].count().unwrap_or(0)
    }

    /// Whether its startup probe has yet to pass since it last started.
    pub fn is_starting(self) -> bool {
        self.0["started"] == false
    }

    pub fn running_since(self) -> Option<&'a str> {
        self.0["state"]["running"]["startedAt"].as_str()
    }

    pub fn waiting_reason(self) -> Option<&'a str> {
        self.0["state"]["waiting"]["reason"].as_str()
    }

    pub fn termination(self) -> Option<Termination<'a>> {
        termination(&self.0["state"])
    }

    /// How it ended before it was last restarted.
    pub fn last_termination(self) -> Option<Termination<'a>> {
        termination(&self.0["lastState"])
    }
}

fn termination(state: &Value) -> Option<Termination<'_>> {
    let terminated = &state["terminated"];
    terminated.is_object().then(|| Termination {
        code: terminated["exitCode"].as_i64().unwrap_or(0),
        reason: terminated["reason"].text(),
    })
}
