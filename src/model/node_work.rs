//! What is asked of single nodes: by `restart`, `replace` or `drain`, or along with a change of the spec.
//!
//! Each task records what its node was when it was asked for, so that "done" can be read off the cluster. A journal keeps
//! all of this, so no field may be renamed.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::outset::Outset;
use crate::k8s::meta::Id;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct NodeWork {
    pub runbook: Runbook,
    /// In the order in which they are done.
    pub tasks: Vec<NodeTask>,
    pub drain: Drain,
    pub config_maps: Vec<ConfigEdit>,
    /// The racks that restart for their settings.
    pub reconfigured_racks: BTreeSet<String>,
    /// The pods of those racks before their settings were written. An abort restarts those that have started since.
    #[serde(flatten)]
    pub outset: Outset,
    pub is_an_abort: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Runbook {
    /// The work goes with a change of the spec.
    #[default]
    Change,
    Restart,
    Replace,
    Drain,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct NodeTask {
    pub pod: String,
    #[serde(flatten)]
    pub chore: Chore,
    pub found: FoundAs,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "action", rename_all = "kebab-case", rename_all_fields = "camelCase")]
pub enum Chore {
    Evict {
        pod_uid: Option<String>,
        purpose: Eviction,
    },
    Replace(OldNode),
    /// Takes back a replace that has not deleted the claim.
    Spare(OldNode),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Eviction {
    Restart,
    /// To another host.
    Move,
    /// The new pod stays Pending until its host is uncordoned.
    AwaitHost,
}

/// The node that a replace does away with. No other claim than this one is ever deleted.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct OldNode {
    pub host_id: String,
    pub claim_uid: Option<String>,
}

/// What the user has agreed to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum FoundAs {
    /// It is waited for if it is down.
    Up,
    /// It may go while it is down.
    Down,
    /// An earlier replace has begun on it.
    Replacing,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Drain {
    pub hosts: BTreeSet<String>,
    /// Those that were not cordoned before, and that an abort uncordons.
    pub to_cordon: BTreeSet<String>,
    /// It has come as far as that. Until then, a cordon there is someone else's.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub has_cordoned: bool,
    /// The clusters that are drained after this one.
    pub later: Vec<Id>,
    /// The pods of this database that stay down in the clusters before it.
    pub down_elsewhere: Vec<String>,
}

/// A change of a ConfigMap, as JSON merge patches of its contents. None stands for no ConfigMap.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ConfigEdit {
    pub name: String,
    /// What it had when this was planned.
    pub expected: Option<Value>,
    pub change: Option<Value>,
    /// What it had before the apply.
    pub undo: Option<Value>,
    /// The user's, unless this goes back.
    pub manifest: Option<Value>,
}

impl NodeWork {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// Whether it is a command of its own, which leaves the spec and the StatefulSets alone.
    pub fn stands_alone(&self) -> bool {
        self.runbook != Runbook::Change
    }

    /// Whether it is the abort of such a command, which waits for no node.
    pub fn is_given_up(&self) -> bool {
        self.stands_alone() && self.is_an_abort
    }

    pub fn task_of(&self, pod: &str) -> Option<&NodeTask> {
        self.tasks.iter().find(|task| task.pod == pod)
    }

    pub fn replaces_nodes(&self) -> bool {
        self.tasks.iter().any(|task| matches!(task.chore, Chore::Replace(_)))
    }
}

impl NodeTask {
    pub fn awaits_its_host(&self) -> bool {
        matches!(self.chore, Chore::Evict { purpose: Eviction::AwaitHost, .. })
    }
}
