//! The labels that Kubernetes itself puts on pods, and those that name an object's ScyllaCluster and its tool.

pub const POD_NAME: &str = "statefulset.kubernetes.io/pod-name";

pub const POD_INDEX: &str = "apps.kubernetes.io/pod-index";

pub const REVISION: &str = "controller-revision-hash";

pub const JOB_NAME: &str = "batch.kubernetes.io/job-name";

pub const CLUSTER: &str = "scylla/cluster";

pub const MANAGED_BY: &str = "app.kubernetes.io/managed-by";
