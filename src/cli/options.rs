//! The flags that say what a cluster is like and how to judge it. `plan`, `apply` and `status` share them.

use std::path::PathBuf;

use crate::checks;
use crate::client::connection::Connection;
use crate::k8s::write::Via;
use crate::load::LoadError;
use crate::load::configuration::{Configuration, Flags, PolicyChoice};
use crate::load::desired::Desired;
use crate::load::policy::{Layer, ReplicationSource};
use crate::manifest::helm::HelmCommand;
use crate::manifest::{Depth, RenderCommand};
use crate::model::finding::FindingKind;
use crate::model::settings::ReplicationFactor;
use crate::operator::release::Release;
use crate::scylladb::replicas::Consistency;

#[derive(Clone, Debug, Default, clap::Args)]
pub struct DesiredOptions {
    /// The desired manifests: a file, a folder, or - for standard input; may be repeated
    #[arg(short, long, value_name = "PATH")]
    filename: Vec<PathBuf>,
    /// A folder with a kustomization that builds the desired manifests; may be repeated
    #[arg(short, long, value_name = "DIR")]
    kustomize: Vec<PathBuf>,
    /// Also read the folders inside folders
    #[arg(short = 'R', long)]
    recursive: bool,
    /// A shell command that prints the desired manifests; may be repeated
    #[arg(long, value_name = "COMMAND")]
    render: Vec<String>,
    /// The Helm command that makes the change, such as `helm upgrade db scylla/scylla -f values.yaml`
    #[arg(last = true, value_name = "HELM", conflicts_with_all = ["filename", "kustomize", "render"])]
    helm: Vec<String>,
}

impl DesiredOptions {
    /// With `helm` as [`Self::with_helm`] gives it.
    pub fn desired(&self, helm: Option<HelmCommand>) -> Desired {
        let depth = if self.recursive { Depth::Recursive } else { Depth::Shallow };
        let commands = self.render.iter().cloned().map(RenderCommand::Shell).chain(helm.map(RenderCommand::Helm));
        Desired {
            files: self.filename.clone(),
            kustomizations: self.kustomize.clone(),
            commands: commands.collect(),
            depth,
        }
    }

    pub fn has_helm(&self) -> bool {
        !self.helm.is_empty()
    }

    /// The Helm command, and the connection that we share with it. This reads any values that come through a pipe.
    pub fn with_helm(&self, connection: &Connection) -> Result<(Connection, Option<HelmCommand>), LoadError> {
        if !self.has_helm() {
            return Ok((connection.clone(), None));
        }
        let (connection, command) = connection.shared_with(HelmCommand::parse(&self.helm)?)?;
        Ok((connection, Some(command)))
    }
}

#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "The database")]
pub struct DatabaseOptions {
    /// The operator's release, as 1.21 or 1.21.1 [default: detected, or else the newest released]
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
    no_probe: bool,
    #[command(flatten)]
    policy: PolicyOptions,
}

#[derive(Clone, Debug, Default, clap::Args)]
pub struct PolicyOptions {
    /// The policy file [default: the nearest .kubectl-scylla.yaml in the repository]
    #[arg(long, value_name = "FILE")]
    policy: Option<PathBuf>,
    /// Read no policy file
    #[arg(long, conflicts_with = "policy")]
    no_policy: bool,
}

impl PolicyOptions {
    pub fn choice(&self) -> PolicyChoice {
        match &self.policy {
            Some(file) => PolicyChoice::File(file.clone()),
            None if self.no_policy => PolicyChoice::NoPolicy,
            None => PolicyChoice::Nearest,
        }
    }
}

#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "The change")]
pub struct ChangeOptions {
    /// How the manifest is written [default: read off the object, or else client-side]
    #[arg(long, value_name = "HOW")]
    via: Option<Via>,
    /// Excuse a kind of finding, which is still shown; may be repeated
    #[arg(long, value_name = "ID", value_delimiter = ',', value_parser = checks::kind_named)]
    allow: Vec<FindingKind>,
    /// A label or annotation that may be set on running pods with no restart; may be repeated
    #[arg(long, value_name = "KEY", value_delimiter = ',')]
    adopt_metadata: Vec<String>,
    /// A pod that is down and that this change cures, to be replaced first; may be repeated
    #[arg(long, value_name = "POD", value_delimiter = ',')]
    repair: Vec<String>,
    /// Apply a larger storage capacity on the safe route: grow the claims, and create the ScyllaCluster again with no restart
    #[arg(long)]
    grow_volumes: bool,
    /// The most pods of one cluster that may be restarted
    #[arg(long, value_name = "COUNT")]
    max_restarts: Option<u32>,
}

impl ChangeOptions {
    /// For a command that writes no manifest.
    pub fn of_the_gate(allow: Vec<FindingKind>, max_restarts: Option<u32>) -> Self {
        Self { allow, max_restarts, ..Self::default() }
    }
}

pub fn configuration(database: &DatabaseOptions, change: &ChangeOptions) -> Result<Configuration, LoadError> {
    let factor = database.rf.clone().map(ReplicationSource::Factor);
    let layer = Layer {
        operator_version: database.operator_version,
        replication: factor.or(database.schema.clone().map(ReplicationSource::Schema)),
        consistency: Some(database.consistency.clone()).filter(|levels| !levels.is_empty()),
        via: change.via,
        max_restarts: change.max_restarts,
        allowed: change.allow.iter().map(|kind| (kind.id.to_owned(), String::new())).collect(),
        adopt_keys: change.adopt_metadata.iter().cloned().collect(),
        ..Layer::default()
    };
    let policy = database.policy.choice();
    let repairs = change.repair.iter().cloned().collect();
    Configuration::load(Flags {
        layer,
        policy,
        multi_dc: database.multi_dc,
        no_probe: database.no_probe,
        repairs,
        grow_volumes: change.grow_volumes,
    })
}
