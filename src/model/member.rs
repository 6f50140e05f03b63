//! One datacenter of a database that is in several Kubernetes clusters.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::k8s::meta::Id;
use crate::util::words;

/// Members may share a namespace and a name, so the datacenter tells them apart, and the uid from another database's.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct DatabaseMember {
    #[serde(flatten)]
    pub id: Id,
    pub datacenter: String,
    /// None if its ScyllaCluster is yet to be created, or is known from a plain manifest.
    pub uid: Option<String>,
    /// None if it came from files. On another machine the name may mean another cluster, so it is only where to look.
    pub context: Option<String>,
    /// The apply grows its volumes, so it gets another uid on the way, and has only its journal for a moment.
    #[serde(default, rename = "isRecreated", skip_serializing_if = "std::ops::Not::not")]
    pub is_recreated: bool,
}

impl fmt::Display for DatabaseMember {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "datacenter {}", self.datacenter)?;
        self.context.iter().try_for_each(|context| write!(f, " (context {context})"))
    }
}

/// What a report says of a member besides its namespace and name.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct MemberLabel {
    pub datacenter: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub context: Option<String>,
    /// The contexts of its namesakes.
    #[serde(skip)]
    pub peer_contexts: Vec<String>,
}

impl MemberLabel {
    pub fn new(own: &DatabaseMember, all: &[DatabaseMember]) -> Self {
        // `--peer-context` takes the place of the policy file's list, so it must name every member or none.
        let are_namesakes = all.iter().all(|member| member.id == own.id);
        let others = all.iter().filter(|member| are_namesakes && *member != own);
        Self {
            datacenter: own.datacenter.clone(),
            context: own.context.clone(),
            peer_contexts: others.filter_map(|member| member.context.clone()).collect(),
        }
    }

    /// For the end of a kubectl command, with the space before it.
    pub fn context_flag(&self) -> String {
        self.context.iter().map(|context| format!(" --context {}", words::shell(context))).collect()
    }

    /// The same for one of our commands.
    pub fn flags(&self) -> String {
        let peers = self.peer_contexts.iter().map(|context| format!(" --peer-context {}", words::shell(context)));
        std::iter::once(self.context_flag()).chain(peers).collect()
    }
}
