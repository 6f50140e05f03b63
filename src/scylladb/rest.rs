//! The requests that we make of ScyllaDB's REST API.
//!
//! That API has no authentication, and even some of its GETs rewrite SSTables, such as `keyspace_scrub`.
//! So nothing is sent but a [`RestRequest`], and each of these only reads.

use std::net::IpAddr;

#[derive(Clone, Copy, Debug)]
pub enum RestRequest<'a> {
    HostIds,
    LiveNodes,
    DownNodes,
    JoiningNodes,
    LeavingNodes,
    /// What gossip holds on each node. Unlike `schema_versions` it calls no peer, so a frozen one cannot hang it.
    EndpointStates,
    DatacenterOf(IpAddr),
    RackOf(IpAddr),
    NodeOperations,
    TabletOperations,
    ActiveRepairs,
    Keyspaces,
    /// A release without tablets ignores the filter, and so lists every keyspace.
    VnodeKeyspaces,
    Tables,
    Ownership(&'a Replicated),
    Ring(&'a Replicated),
    Authenticator,
    RaftTopologyUpgrade,
}

impl RestRequest<'_> {
    pub fn path(self) -> String {
        match self {
            Self::HostIds => "/storage_service/host_id".into(),
            Self::LiveNodes => "/gossiper/endpoint/live/".into(),
            Self::DownNodes => "/gossiper/endpoint/down/".into(),
            Self::JoiningNodes => "/storage_service/nodes/joining".into(),
            Self::LeavingNodes => "/storage_service/nodes/leaving".into(),
            Self::EndpointStates => "/failure_detector/endpoints/".into(),
            Self::DatacenterOf(host) => format!("/snitch/datacenter?host={}", escape(&host.to_string())),
            Self::RackOf(host) => format!("/snitch/rack?host={}", escape(&host.to_string())),
            Self::NodeOperations => "/task_manager/list_module_tasks/node_ops".into(),
            Self::TabletOperations => "/task_manager/list_module_tasks/tablets".into(),
            Self::ActiveRepairs => "/storage_service/active_repair/".into(),
            Self::Keyspaces => "/storage_service/keyspaces?type=non_local_strategy".into(),
            Self::VnodeKeyspaces => "/storage_service/keyspaces?type=non_local_strategy&replication=vnodes".into(),
            Self::Tables => "/column_family/name".into(),
            Self::Ownership(data) => format!("/storage_service/ownership/{}", data.with_table_as("cf")),
            Self::Ring(data) => format!("/storage_service/describe_ring/{}", data.with_table_as("table")),
            Self::Authenticator => "/v2/config/authenticator".into(),
            Self::RaftTopologyUpgrade => "/storage_service/raft_topology/upgrade".into(),
        }
    }
}

/// What has a token ring: a keyspace with vnodes, or one table of a keyspace with tablets.
#[derive(Clone, Debug)]
pub struct Replicated {
    keyspace: String,
    table: Option<String>,
}

impl Replicated {
    /// None unless the keyspace's name can only be one segment of a path. ScyllaDB allows no other name.
    pub fn new(keyspace: &str, table: Option<&str>) -> Option<Self> {
        // Alternator's keyspaces have dots and hyphens, but never in front.
        let is_plain = keyspace.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '_' | '-' | '.'));
        if !is_plain || keyspace.is_empty() || keyspace.starts_with('.') {
            return None;
        }
        Some(Self { keyspace: keyspace.to_owned(), table: table.map(str::to_owned) })
    }

    pub fn keyspace(&self) -> &str {
        &self.keyspace
    }

    pub fn has_tablets(&self) -> bool {
        self.table.is_some()
    }

    /// To `ownership`, the name `null` means that no keyspace is named.
    pub fn has_ownership(&self) -> bool {
        self.keyspace != "null"
    }

    fn with_table_as(&self, parameter: &str) -> String {
        match &self.table {
            Some(table) => format!("{}?{parameter}={}", self.keyspace, escape(table)),
            None => self.keyspace.clone(),
        }
    }
}

fn escape(text: &str) -> String {
    form_urlencoded::byte_serialize(text.as_bytes()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_keyspace_name_is_one_segment_or_is_not_sent() {
        for name in ["", ".", "..", "../keyspace_scrub/shop", "a/b", "a?b", "a#b", "a%2Fb", "a b", "a\r\nb", "é"] {
            assert!(Replicated::new(name, None).is_none(), "{name:?}");
        }
        let alternator = Replicated::new("alternator_My-table.v2", None).unwrap();
        assert_eq!(RestRequest::Ring(&alternator).path(), "/storage_service/describe_ring/alternator_My-table.v2");
    }

    #[test]
    fn a_table_name_stays_within_its_parameter() {
        let table = Replicated::new("shop", Some("a:b&c=/ d#\n")).unwrap();
        assert_eq!(RestRequest::Ownership(&table).path(), "/storage_service/ownership/shop?cf=a%3Ab%26c%3D%2F+d%23%0A");
    }
}
