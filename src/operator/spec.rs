//! A typed view of the spec fields that decisions depend on. Embedded Kubernetes types stay JSON.

use serde::Deserialize;
use serde_json::Value;

use crate::k8s::quantity::millis;
use crate::util::json::Strings;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Spec {
    pub version: String,
    pub repository: String,
    pub agent_version: String,
    pub agent_repository: String,
    pub scylla_args: String,
    pub developer_mode: bool,
    pub cpuset: bool,
    pub automatic_orphaned_node_cleanup: bool,
    pub enable_parallel_node_operations: Option<bool>,
    pub external_seeds: Vec<String>,
    pub force_redeployment_reason: String,
    pub sysctls: Vec<String>,
    pub dns_domains: Vec<String>,
    pub min_termination_grace_period_seconds: Option<i32>,
    pub min_ready_seconds: Option<i32>,
    pub network: Network,
    pub alternator: Option<Alternator>,
    pub pod_metadata: PodMetadata,
    pub expose_options: Value,
    pub backups: Vec<ManagerTask>,
    pub repairs: Vec<ManagerTask>,
    pub datacenter: DatacenterSpec,
}

impl Spec {
    pub fn image(&self) -> String {
        format!("{}:{}", self.repository, self.version)
    }

    pub fn agent_image(&self) -> String {
        format!("{}:{}", self.agent_repository, self.agent_version)
    }

    pub fn node_service_type(&self) -> &str {
        self.expose_options["nodeService"]["type"].as_str().unwrap_or("ClusterIP")
    }

    pub fn node_broadcast(&self) -> Broadcast {
        match self.expose_options["broadcastOptions"]["nodes"]["type"].as_str() {
            Some("PodIP") => Broadcast::PodIp,
            Some("ServiceLoadBalancerIngress") => Broadcast::LoadBalancer,
            _ => Broadcast::ClusterIp,
        }
    }
}

/// The address that a node tells the others to reach it at.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Broadcast {
    PodIp,
    ClusterIp,
    LoadBalancer,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Network {
    pub host_networking: bool,
    pub dns_policy: String,
    pub ip_families: Vec<String>,
}

impl Network {
    pub fn ip_family(&self) -> &str {
        self.ip_families.first().map_or("IPv4", String::as_str)
    }
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Alternator {
    pub port: i32,
    pub write_isolation: String,
    #[serde(rename = "insecureEnableHTTP")]
    pub insecure_enable_http: Option<bool>,
    pub insecure_disable_authorization: Option<bool>,
    pub serving_certificate: Value,
}

/// An unset map differs from an empty one: only the first lets pods inherit the cluster's own.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct PodMetadata {
    pub labels: Option<Strings>,
    pub annotations: Option<Strings>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct ManagerTask {
    pub name: String,
    pub cron: Option<String>,
    pub timezone: Option<String>,
    pub start_date: Option<String>,
    pub interval: Option<String>,
    pub intensity: Option<String>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct DatacenterSpec {
    pub name: String,
    pub racks: Vec<RackSpec>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct RackSpec {
    pub name: String,
    pub members: Option<i32>,
    pub storage: Value,
    pub placement: Value,
    pub resources: Value,
    pub agent_resources: Value,
    pub volumes: Vec<Value>,
    pub volume_mounts: Vec<Value>,
    pub agent_volume_mounts: Vec<Value>,
    pub scylla_config: String,
    pub scylla_agent_config: String,
}

impl RackSpec {
    /// The nodes that this rack ends up with.
    pub fn size(&self) -> u32 {
        self.members.unwrap_or(0).try_into().unwrap_or(0)
    }

    /// A resource limit, in thousandths.
    pub fn limit(&self, resource: &str) -> Option<i128> {
        millis(&self.resources["limits"][resource])
    }

    pub fn config_map(&self) -> &str {
        if self.scylla_config.is_empty() { "scylla-config" } else { &self.scylla_config }
    }

    pub fn agent_secret(&self) -> &str {
        if self.scylla_agent_config.is_empty() { "scylla-agent-config-secret" } else { &self.scylla_agent_config }
    }
}
