//! The flags that say what a cluster is like and how to judge it. `plan`, `apply` and `status` share them.

use std::path::PathBuf;

use super::Error;
use crate::availability::replicas::Consistency;
use crate::finding::FindingId;
use crate::manifest;
use crate::object::write::Via;
use crate::operator::release::Release;
use crate::plan::databases::EVERY_CLUSTER;
use crate::plan::settings::{ReplicationFactor, Settings};
use crate::scylladb::cql;

#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "The database")]
pub struct DatabaseOptions {
    /// The operator's release, as 1.21 or 1.21.1 [default: detected, or else the newest known]
    #[arg(long, value_name = "VERSION")]
    operator_version: Option<Release>,
    /// The replication factor, as 3 or dc1=3,dc2=2
    #[arg(long, conflicts_with = "schema")]
    rf: Option<ReplicationFactor>,
    /// A file with the output of DESCRIBE SCHEMA, for each keyspace's replication
    #[arg(long, value_name = "FILE")]
    schema: Option<PathBuf>,
    /// The consistency levels that must keep working [default: LOCAL_QUORUM]
    #[arg(long, value_name = "LEVEL", value_delimiter = ',', ignore_case = true)]
    consistency: Vec<Consistency>,
    /// Count all the ScyllaClusters at hand as datacenters of one database
    #[arg(long)]
    multi_dc: bool,
    /// Do not contact ScyllaDB
    #[arg(long)]
    pub no_probe: bool,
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
    repair: Vec<String>,
}

impl DatabaseOptions {
    /// Lays the flags that were given over `settings`.
    pub fn apply_to(&self, settings: &mut Settings) -> Result<(), Error> {
        settings.operator_version = self.operator_version.or(settings.operator_version);
        if let Some(factor) = &self.rf {
            settings.keyspaces = Some([factor.clone().into()].into());
        }
        if let Some(path) = &self.schema {
            settings.keyspaces = Some(cql::keyspaces(&manifest::read_text(path)?, &path.display().to_string())?.into());
        }
        if !self.consistency.is_empty() {
            (settings.consistency, settings.consistency_by_keyspace) = (self.consistency.clone(), Default::default());
        }
        if self.multi_dc {
            settings.database = Some(EVERY_CLUSTER.to_owned());
        }
        Ok(())
    }
}

impl ChangeOptions {
    pub fn apply_to(&self, settings: &mut Settings) {
        settings.via = self.via.or(settings.via);
        settings.allowed.extend(&self.allow);
        settings.adopt_keys.extend(self.adopt_metadata.clone());
        settings.repairs.extend(self.repair.clone());
    }
}
