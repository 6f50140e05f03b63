//! What a plan takes for granted, and the registry of the ids that scripts know assumptions by.

use std::fmt;

use serde::ser::{Serialize, SerializeMap, Serializer};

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

/// For a flattened field: the messages under `assumptions`, and their ids in the same order under `assumptionIds`.
pub fn serialize<S: Serializer>(assumptions: &[Assumption], serializer: S) -> Result<S::Ok, S::Error> {
    let mut keys = serializer.serialize_map(Some(2))?;
    keys.serialize_entry("assumptions", &Vec::from_iter(assumptions.iter().map(|assumption| &assumption.message)))?;
    keys.serialize_entry("assumptionIds", &Vec::from_iter(assumptions.iter().map(|assumption| assumption.id)))?;
    keys.end()
}

macro_rules! registry {
    ($($variant:ident $name:literal $meaning:literal;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum AssumptionId { $($variant),* }

        impl AssumptionId {
            /// Each id with its meaning, for the reference page.
            #[cfg(test)]
            pub const MEANINGS: &[(&str, &str)] = &[$(($name, $meaning)),*];
        }

        impl Serialize for AssumptionId {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.serialize_str(match self { $(Self::$variant => $name),* })
            }
        }
    };
}

registry! {
    OperatorVersion "operator-version" "Nothing shows the operator's release, so it is the newest that is released.";
    OperatorVersionAsSet "operator-version-as-set" "The release is the one that was set, although the objects show another.";
    WriteMethod "write-method" "How the manifest is written, where `--via` does not say.";
    FieldManager "field-manager" "A server-side apply is made under the name `kubectl`.";
    UnchangedExport "unchanged-export" "The manifest is the object's own export, and is not written.";
    ForeignMetadata "foreign-metadata" "Labels and annotations that the manifest lacks are another manager's, and stay.";
    HelmDrift "helm-drift" "Helm leaves a field that was edited on the cluster, since its value in the chart has not changed.";
    NoHandEdits "no-hand-edits" "Nobody has added to a StatefulSet's pod template by hand.";
    Creation "creation" "There is no current ScyllaCluster, so the manifest creates it.";
    MovedManifest "moved-manifest" "The cluster is the one that another file held at the earlier revision.";
    Prune "prune" "Whatever writes the input also deletes what it no longer holds.";
    NoPods "no-pods" "No pods were seen, so nodes are as the status counts them, or else up.";
    NoDatacenter "no-scylladbdatacenter" "No ScyllaDBDatacenter was seen, so no key of an earlier spec is left on it.";
    NoStatus "no-status" "The ScyllaOperatorConfig has no status, so a new value differs from the default.";
    NoDryRun "no-dry-run" "The API server accepts whatever the operator's own rules do.";
    ObjectsNotRead "objects-not-read" "Objects that could not be read show nothing amiss.";
    NotProbed "not-probed" "ScyllaDB was not asked or did not answer, so a Ready pod is a node that is up.";
    NodetoolNotRead "nodetool-not-read" "A `nodetool status` log that cannot be read shows nothing amiss.";
    NodeWithoutPod "node-without-pod" "A node that is down and matches no pod is counted as one of its rack.";
    ReplicationFactor "replication-factor" "The factor of the keyspaces that nothing tells of.";
    ReplicationLowerBound "replication-lower-bound" "A keyspace with a replica on every node has no higher factor.";
    ReplicationAsSet "replication-as-set" "The replication is the one that was set, although the nodes show fewer replicas.";
    TabletsByNoClause "tablets-by-no-clause" "On ScyllaDB 6.0 to 6.2, a keyspace that a schema dump shows with no `tablets` clause has tablets.";
    OwnKeyspace "own-keyspace" "No client depends on `audit`, or on `system_auth`.";
    ParallelOperations "parallel-operations" "A cluster whose manifest does not say has parallel node operations, as a new one would.";
    RepairsNotRead "repairs-not-read" "No repair is running on a node that did not tell.";
    EarlierKeyspaces "earlier-keyspaces" "The keyspaces are still those that the saved plan or the journal recorded.";
    OneDatabase "one-database" "The datacenters named are those of this cluster's database.";
    DatacenterNotSeen "datacenter-not-seen" "All replicas are up in a datacenter that only the replication names.";
    PeerNotSeen "peer-not-seen" "No node is down in a cluster that the policy file puts in this database.";
    PolicyFile "policy-file" "Settings are from the policy file named.";
}
