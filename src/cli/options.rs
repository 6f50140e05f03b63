//! The flags that say what a cluster is like and how to judge it. `plan`, `apply` and `status` share them.

use std::path::PathBuf;

use crate::availability::replicas::Consistency;
use crate::finding::FindingId;
use crate::object::write::Via;
use crate::operator::release::Release;
use crate::plan::settings::ReplicationFactor;
use crate::policy::{Layer, ReplicationSource};

#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "The database")]
pub struct DatabaseOptions {
    /// The operator's release, as 1.21 or 1.21.1 [default: detected, or else the newest known]
    #[arg(long, value_name = "VERSION")]
    operator_version: Option<Release>,
    /// The replication factor, as 3 or dc1=3,dc2=2
    #[arg(long, conflicts_with = "schema")]
    pub rf: Option<ReplicationFactor>,
    /// A file with the output of DESCRIBE SCHEMA, for each keyspace's replication
    #[arg(long, value_name = "FILE")]
    schema: Option<PathBuf>,
    /// The consistency levels that must keep working [default: LOCAL_QUORUM]
    #[arg(long, value_name = "LEVEL", value_delimiter = ',', ignore_case = true)]
    consistency: Vec<Consistency>,
    /// Count all the ScyllaClusters at hand as datacenters of one database
    #[arg(long)]
    pub multi_dc: bool,
    /// Do not contact ScyllaDB
    #[arg(long)]
    pub no_probe: bool,
    /// The policy file [default: the nearest .kubectl-scylla.yaml in the repository]
    #[arg(long, value_name = "FILE")]
    pub policy: Option<PathBuf>,
    /// Read no policy file
    #[arg(long, conflicts_with = "policy")]
    pub no_policy: bool,
}

#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "The change")]
pub struct ChangeOptions {
    /// How the manifest is written [default: read off the object, or else client-side]
    #[arg(long, value_name = "HOW")]
    via: Option<Via>,
    /// Excuse a kind of finding, which is still shown; may be repeated
    #[arg(long, value_name = "ID", value_delimiter = ',')]
    allow: Vec<FindingId>,
    /// A label or annotation that may be set on running pods with no restart; may be repeated
    #[arg(long, value_name = "KEY", value_delimiter = ',')]
    adopt_metadata: Vec<String>,
    /// A pod that is down and that this change cures, to be replaced first; may be repeated
    #[arg(long, value_name = "POD", value_delimiter = ',')]
    pub repair: Vec<String>,
    /// The most pods of one cluster that may be restarted
    #[arg(long, value_name = "COUNT")]
    max_restarts: Option<u32>,
}

impl DatabaseOptions {
    pub fn layer(&self) -> Layer {
        let factor = self.rf.clone().map(ReplicationSource::Factor);
        Layer {
            operator_version: self.operator_version,
            replication: factor.or(self.schema.clone().map(ReplicationSource::Schema)),
            consistency: Some(self.consistency.clone()).filter(|levels| !levels.is_empty()),
            ..Layer::default()
        }
    }
}

impl ChangeOptions {
    pub fn layer(&self) -> Layer {
        Layer {
            via: self.via,
            max_restarts: self.max_restarts,
            allowed: self.allow.iter().map(|&id| (id, String::new())).collect(),
            adopt_keys: self.adopt_metadata.iter().cloned().collect(),
            ..Layer::default()
        }
    }
}
