//! The object that a plan or a status is about, and the commands that name it.

use serde::Serialize;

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
}

/// One of our commands for a cluster, as in `kubectl scylla apply --safe c -n db`.
pub fn command(verb: &str, id: &Id) -> String {
    format!("kubectl scylla {verb} {} -n {}", words::shell(&id.name), words::shell(&id.namespace))
}
