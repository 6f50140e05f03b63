//! The object that a plan or a status is about, and the commands that name it.

use std::fmt;

use serde::Serialize;

use super::member::MemberLabel;
use crate::k8s::meta::Id;
use crate::util::words;

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Target {
    pub kind: &'static str,
    #[serde(flatten)]
    pub id: Id,
    /// The kube context that it was read through. None if it came from files.
    #[serde(skip)]
    pub context: Option<String>,
    /// Set if its database is in several Kubernetes clusters.
    #[serde(flatten)]
    pub member: Option<MemberLabel>,
}

impl Target {
    /// The first line of a report on it, as in `ScyllaCluster db/c (operator 1.21.1)`.
    pub fn title(&self, operator_release: &str) -> String {
        format!("{} {self} ({})", self.kind, self.circumstances(operator_release))
    }

    pub fn circumstances(&self, operator_release: &str) -> String {
        match self.member.as_ref().and_then(|member| member.context.as_ref()) {
            Some(context) => format!("context {context}, operator {operator_release}"),
            None => format!("operator {operator_release}"),
        }
    }

    pub fn command(&self, verb: &str) -> String {
        member_command(verb, &self.id, self.member.as_ref())
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&name(&self.id, self.member.as_ref()))
    }
}

/// As in `db/c`, or `db/c@eu` for a member of a database in several Kubernetes clusters.
pub fn name(id: &Id, member: Option<&MemberLabel>) -> String {
    member.map_or_else(|| id.to_string(), |member| format!("{id}@{}", member.datacenter))
}

/// The same as [`command`], with a member's contexts.
pub fn member_command(verb: &str, id: &Id, member: Option<&MemberLabel>) -> String {
    command(verb, id) + &member.map(MemberLabel::flags).unwrap_or_default()
}

/// As in `kubectl scylla replace c c-dc-a-0 -n db`.
pub fn replace_command(id: &Id, pod: &str) -> String {
    let [name, pod, namespace] = [&id.name, pod, &id.namespace].map(words::shell);
    format!("kubectl scylla replace {name} {pod} -n {namespace}")
}

/// One of our commands for a cluster, as in `kubectl scylla apply --safe c -n db`.
pub fn command(verb: &str, id: &Id) -> String {
    format!("kubectl scylla {verb} {} -n {}", words::shell(&id.name), words::shell(&id.namespace))
}
