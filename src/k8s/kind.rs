//! The kinds of object that we read or write.

use std::fmt;

use serde_json::Value;

use crate::util::json::Lenient;

pub const GROUP: &str = "scylla.scylladb.com";

pub const API_VERSION: &str = "scylla.scylladb.com/v1";

pub const KIND: &str = "ScyllaCluster";

macro_rules! kinds {
    ($($kind:ident $api_version:literal $plural:literal;)*) => {
        /// The kinds that we read or write. Only an apply of a Helm command asks for a Secret, and only for the chart's.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub enum Kind { $($kind),* }

        impl Kind {
            pub fn named(name: &str) -> Option<Self> {
                match name { $(stringify!($kind) => Some(Self::$kind),)* _ => None }
            }

            pub fn name(self) -> &'static str {
                match self { $(Self::$kind => stringify!($kind)),* }
            }

            pub fn api_version(self) -> &'static str {
                match self { $(Self::$kind => $api_version),* }
            }

            pub fn plural(self) -> &'static str {
                match self { $(Self::$kind => $plural),* }
            }
        }
    };
}

kinds! {
    ScyllaCluster "scylla.scylladb.com/v1" "scyllaclusters";
    ScyllaDBDatacenter "scylla.scylladb.com/v1alpha1" "scylladbdatacenters";
    ScyllaOperatorConfig "scylla.scylladb.com/v1alpha1" "scyllaoperatorconfigs";
    NodeConfig "scylla.scylladb.com/v1alpha1" "nodeconfigs";
    ScyllaDBMonitoring "scylla.scylladb.com/v1alpha1" "scylladbmonitorings";
    StatefulSet "apps/v1" "statefulsets";
    ControllerRevision "apps/v1" "controllerrevisions";
    Deployment "apps/v1" "deployments";
    DaemonSet "apps/v1" "daemonsets";
    Pod "v1" "pods";
    Service "v1" "services";
    ConfigMap "v1" "configmaps";
    Secret "v1" "secrets";
    ServiceAccount "v1" "serviceaccounts";
    Namespace "v1" "namespaces";
    PersistentVolumeClaim "v1" "persistentvolumeclaims";
    Event "v1" "events";
    Job "batch/v1" "jobs";
    PodDisruptionBudget "policy/v1" "poddisruptionbudgets";
    Lease "coordination.k8s.io/v1" "leases";
    SelfSubjectAccessReview "authorization.k8s.io/v1" "selfsubjectaccessreviews";
    SelfSubjectReview "authentication.k8s.io/v1" "selfsubjectreviews";
    NetworkPolicy "networking.k8s.io/v1" "networkpolicies";
    Node "v1" "nodes";
    PersistentVolume "v1" "persistentvolumes";
    StorageClass "storage.k8s.io/v1" "storageclasses";
    CustomResourceDefinition "apiextensions.k8s.io/v1" "customresourcedefinitions";
}

impl Kind {
    /// The API group; empty for the core one.
    pub fn group(self) -> &'static str {
        self.api_version().split_once('/').map_or("", |(group, _)| group)
    }

    /// `namespace`, or the empty one for a kind that has none.
    pub fn scope(self, namespace: &str) -> &str {
        match self {
            Self::Namespace
            | Self::Node
            | Self::PersistentVolume
            | Self::StorageClass
            | Self::CustomResourceDefinition => "",
            _ => namespace,
        }
    }

    pub fn of(object: &Value) -> Option<Self> {
        let group = object["apiVersion"].text().split_once('/').map_or("", |(group, _)| group);
        Self::named(object["kind"].text()).filter(|kind| kind.group() == group)
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
