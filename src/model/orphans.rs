//! How a ScyllaCluster can contradict the nodes that have outlived an earlier one.

use crate::operator::template::Difference;

/// A way in which a ScyllaCluster does not fit the nodes that the operator would take over for it.
#[derive(Clone, Debug, PartialEq)]
pub enum OrphanMismatch {
    /// A StatefulSet or pod, as `kind/name`, has the cluster's name and another datacenter's.
    OtherDatacenter(String),
    RackMissing {
        rack: String,
    },
    FewerMembers {
        rack: String,
        there: u32,
        wanted: u32,
    },
    /// The StatefulSet is still there, and its claim template cannot change.
    Storage {
        rack: String,
    },
    Broadcast {
        rack: String,
    },
    /// The operator tells an upgrade by the StatefulSet's version, and there is no StatefulSet.
    SkippedUpgrade {
        rack: String,
        running: String,
    },
    Template {
        rack: String,
        differences: Vec<Difference>,
    },
    /// The pods' ControllerRevision or the operator's image is not known, and there is no StatefulSet to hold.
    Unproven {
        rack: String,
    },
    /// Nothing is left of this node, although a claim above it is there.
    Gap {
        pod: String,
        top_claim: String,
    },
    /// Its Service asks for a replace.
    Replacing {
        pod: String,
    },
    /// An upgrade or a decommission was under way.
    Busy,
}
