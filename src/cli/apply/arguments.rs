//! The command line of `apply`.

use std::path::PathBuf;
use std::time::Duration;

use crate::cli::CliError;
use crate::cli::options::{self, ChangeOptions, DatabaseOptions, DesiredOptions};
use crate::load::configuration::Configuration;
use crate::plan::node_work::with_change::ChangeExtras;
use crate::report::console::RunFormat;
use crate::run::pace::Controls;
use crate::run::prompt;

/// Make a change one node at a time, never losing quorum, with no needless restart
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct ApplyArguments {
    /// A ScyllaCluster whose pending change is to be stepped through, as after `hold`
    pub(super) name: Option<String>,
    /// Take the safe route; required
    #[arg(long)]
    pub(super) safe: bool,
    #[command(flatten)]
    pub(super) desired: DesiredOptions,
    /// Apply a plan that `plan --out` saved
    #[arg(long, value_name = "FILE", conflicts_with_all = ["name", "resume", "abort", "helm"])]
    pub(super) plan: Option<PathBuf>,
    /// Go on with an unfinished apply; with -f or a Helm command, towards that
    #[arg(long, value_name = "NAME", num_args = 0..=1, conflicts_with = "abort")]
    pub(super) resume: Option<Option<String>>,
    /// Take an unfinished apply back to where it started
    #[arg(long, value_name = "NAME", num_args = 0..=1, conflicts_with_all = ["filename", "kustomize", "render"])]
    pub(super) abort: Option<Option<String>>,
    /// Show the plan and check the permissions, but write nothing
    #[arg(long)]
    pub(super) dry_run: bool,
    /// The format of the output; json is one event a line
    #[arg(short, long, value_name = "FORMAT", default_value = "table")]
    pub(super) output: RunFormat,
    #[command(flatten)]
    pub(super) controls: Controls,
    #[command(flatten)]
    pub(super) change: ChangeOptions,
    #[command(flatten)]
    pub(super) extras: ChangeExtras,
    #[command(flatten)]
    pub(super) database: DatabaseOptions,
    /// In whose name it runs, if not simply the user's.
    #[arg(skip)]
    pub(super) who: Option<String>,
}

impl ApplyArguments {
    pub(in crate::cli) fn run_by(self, who: String) -> Self {
        Self { who: Some(who), ..self }
    }

    pub(in crate::cli) fn configuration(&self) -> Result<Configuration, CliError> {
        Ok(options::configuration(&self.database, &self.change)?)
    }

    pub(super) fn require_a_way_to_confirm(&self) -> Result<(), CliError> {
        if self.controls.yes || self.dry_run || prompt::is_possible() {
            return Ok(());
        }
        Err(CliError::Usage("nothing was written: there is no terminal to confirm the steps at, so pass --yes".into()))
    }

    /// None for a dry run, which says at once what it lacks.
    pub(super) fn time_for_evidence(&self) -> Option<Duration> {
        (!self.dry_run).then_some(self.controls.step_timeout)
    }
}

const EXAMPLES: &str = "Examples:
  # Confirm each step
  kubectl scylla apply --safe -f cluster.yaml

  # In front of the Helm command that you would have run
  kubectl scylla apply --safe -- helm upgrade db scylla/scylla -f values.yaml

  # One node as a canary, then the rest or back
  kubectl scylla apply --safe -f cluster.yaml --yes --max-steps 1
  kubectl scylla apply --safe --resume orders
  kubectl scylla apply --safe --abort orders

  # A new scylla.yaml, with the restarts that it needs
  kubectl scylla apply --safe -f cluster.yaml -f config.yaml --restart-for-config

  # Both datacenters of a database in two Kubernetes clusters
  kubectl scylla apply --safe -f us.yaml -f eu.yaml --peer-context eu

  # Step through what something else wrote under `kubectl scylla hold`
  kubectl scylla apply --safe orders";
