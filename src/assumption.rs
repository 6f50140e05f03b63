//! What a plan takes for granted, and the registry of the ids that scripts know assumptions by.

use std::fmt;

/// Something that nobody said and nothing showed, with the value that stands in for it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Assumption {
    pub id: AssumptionId,
    pub message: String,
}

impl Assumption {
    pub fn new(id: AssumptionId, message: impl Into<String>) -> Self {
        Self { id, message: message.into() }
    }
}

impl fmt::Display for Assumption {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl serde::Serialize for Assumption {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.message)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AssumptionId {
    OperatorVersion,
    OperatorVersionAsSet,
    WriteMethod,
    FieldManager,
    UnchangedExport,
    ForeignMetadata,
    NoHandEdits,
    Creation,
    MovedManifest,
    Prune,
    NoPods,
    NoDatacenter,
    NoStatus,
    NoDryRun,
    ObjectsNotRead,
    NotProbed,
    NodetoolNotRead,
    NodeWithoutPod,
    ReplicationFactor,
    ReplicationLowerBound,
    OneDatabase,
    DatacenterNotSeen,
    PeerNotSeen,
    PolicyFile,
}
