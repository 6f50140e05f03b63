//! The labels that Kubernetes itself puts on pods, and the one that names a pod's ScyllaCluster.

pub const POD_NAME: &str = "statefulset.kubernetes.io/pod-name";

pub const POD_INDEX: &str = "apps.kubernetes.io/pod-index";

pub const REVISION: &str = "controller-revision-hash";

pub const JOB_NAME: &str = "batch.kubernetes.io/job-name";

pub const CLUSTER: &str = "scylla/cluster";
