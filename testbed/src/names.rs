//! The labels and annotations through which the operator, the sidecar and Kubernetes talk.

pub const CLUSTER: &str = "scylla/cluster";
pub const DATACENTER: &str = "scylla/datacenter";
pub const RACK: &str = "scylla/rack";
pub const SCYLLA_VERSION: &str = "scylla/scylla-version";
pub const DECOMMISSIONED: &str = "scylla/decommissioned";
pub const REPLACE: &str = "scylla/replace";
pub const MAINTENANCE: &str = "scylla/node-maintenance";
pub const POD_NAME: &str = "statefulset.kubernetes.io/pod-name";
pub const POD_TYPE: &str = "scylla-operator.scylladb.com/pod-type";
pub const SERVICE_TYPE: &str = "scylla-operator.scylladb.com/scylla-service-type";
pub const MANAGED_HASH: &str = "scylla-operator.scylladb.com/managed-hash";
pub const REGISTER_WITH_MANAGER: &str = "scylla-operator.scylladb.com/register-with-global-scylladb-manager";

macro_rules! internal {
    ($($name:ident = $key:literal;)*) => {
        $(pub const $name: &str = concat!("internal.scylla-operator.scylladb.com/", $key);)*
    };
}

internal! {
    HOST_ID = "host-id";
    REPLACING_HOST_ID = "replacing-node-hostid";
    CURRENT_RING = "current-token-ring-hash";
    CLEANED_RING = "last-cleaned-up-token-ring-hash";
    JOB_RING = "cleanup-token-ring-hash";
    HOST_NETWORKING = "host-networking";
    SYSCTLS = "sysctls";
    ALTERNATOR_PORT = "alternator-port";
    ALTERNATOR_HTTP = "alternator-insecure-enable-http";
    ALTERNATOR_NO_AUTHORIZATION = "alternator-insecure-disable-authorization";
    MANAGER_NAME = "scylladb-manager-cluster-name-override";
}
