//! A StatefulSet. Go leaves a count of zero out of its status, so a missing count is zero.

use serde_json::Value;

use super::{Claim, View, view};
use crate::k8s::kind::Kind;
use crate::util::json::Lenient;

view!(StatefulSet of StatefulSet);

impl<'a> StatefulSet<'a> {
    pub fn replicas(self) -> u32 {
        self.0["spec"]["replicas"].count().unwrap_or(1)
    }

    pub fn is_parallel(self) -> bool {
        self.0["spec"]["podManagementPolicy"] == "Parallel"
    }

    pub fn partition(self) -> u32 {
        self.0["spec"]["updateStrategy"]["rollingUpdate"]["partition"].count().unwrap_or(0)
    }

    pub fn template(self) -> &'a Value {
        &self.0["spec"]["template"]
    }

    pub fn claim_template(self) -> Option<Claim<'a>> {
        self.0["spec"]["volumeClaimTemplates"].items().first().map(Claim::of)
    }

    pub fn is_owned_by(self, kind: Kind) -> bool {
        self.0["metadata"]["ownerReferences"].items().iter().any(|owner| owner["kind"] == kind.name())
    }

    /// False in a file that leaves the status out, and until the controller has first seen it.
    pub fn has_status(self) -> bool {
        !self.0["status"]["observedGeneration"].is_null()
    }

    pub fn ready(self) -> u32 {
        self.0["status"]["readyReplicas"].count().unwrap_or(0)
    }

    pub fn available(self) -> u32 {
        self.0["status"]["availableReplicas"].count().unwrap_or(0)
    }

    /// How many pods are on the update revision.
    pub fn updated(self) -> u32 {
        self.0["status"]["updatedReplicas"].count().unwrap_or(0)
    }

    /// How many pods are on the current revision.
    pub fn current(self) -> u32 {
        self.0["status"]["currentReplicas"].count().unwrap_or(0)
    }

    pub fn current_revision(self) -> Option<&'a str> {
        self.0["status"]["currentRevision"].as_str()
    }

    pub fn update_revision(self) -> Option<&'a str> {
        self.0["status"]["updateRevision"].as_str()
    }
}
