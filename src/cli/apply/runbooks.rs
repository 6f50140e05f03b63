//! `kubectl scylla restart` and `replace`, and the flags that they share with `drain`.

use super::{ApplyArguments, Invocation};
use crate::cli::options::{ChangeOptions, DatabaseOptions};
use crate::cli::{CliError, Exit};
use crate::client::connection::Connection;
use crate::input::plan_input::PlanInput;
use crate::k8s::inventory::Inventory;
use crate::k8s::meta::Id;
use crate::model::finding::FindingKind;
use crate::model::node_work::NodeWork;
use crate::plan::node_work::{self, WorkError};
use crate::report::console::RunFormat;
use crate::run::interruption::Interruption;
use crate::run::pace::Controls;

/// Restart nodes by eviction, one at a time, with no change to the spec
#[derive(Debug, clap::Args)]
#[command(after_help = RESTART_EXAMPLES)]
pub struct RestartArguments {
    /// The ScyllaCluster
    name: String,
    /// The pods to restart, even one that is down [default: all]
    #[arg(value_name = "POD")]
    pods: Vec<String>,
    /// Only the pods of this rack; may be repeated
    #[arg(long, value_name = "RACK", value_delimiter = ',')]
    rack: Vec<String>,
    #[command(flatten)]
    options: RunbookOptions,
}

const RESTART_EXAMPLES: &str = "Examples:
  kubectl scylla restart orders
  kubectl scylla restart orders orders-dc-a-0 --dry-run
  kubectl scylla restart orders --rack a --yes --soak 5m

  # After a pause
  kubectl scylla apply --safe --resume orders";

/// Delete a node's volume claim, and rebuild the node from the other replicas
#[derive(Debug, clap::Args)]
#[command(after_help = REPLACE_EXAMPLES)]
pub struct ReplaceArguments {
    /// The ScyllaCluster
    name: String,
    /// The pod of the node that is dead, or has lost its disk or its host
    pod: String,
    #[command(flatten)]
    options: RunbookOptions,
}

const REPLACE_EXAMPLES: &str = "Examples:
  kubectl scylla replace orders orders-dc-a-0 --dry-run
  kubectl scylla replace orders orders-dc-a-0 --step-timeout 12h

  # A node that is up, with no terminal
  kubectl scylla replace orders orders-dc-a-0 --yes --allow healthy-node";

#[derive(Debug, clap::Args)]
pub(super) struct RunbookOptions {
    /// Show the plan and check the permissions, but write nothing
    #[arg(long)]
    dry_run: bool,
    /// The format of the output; json is one event a line
    #[arg(short, long, value_name = "FORMAT", default_value = "table")]
    output: RunFormat,
    /// Excuse a kind of finding, which is still shown; may be repeated
    #[arg(long, value_name = "ID", value_delimiter = ',', value_parser = crate::checks::kind_named)]
    allow: Vec<FindingKind>,
    /// The most pods of one cluster that may be restarted
    #[arg(long, value_name = "COUNT")]
    max_restarts: Option<u32>,
    #[command(flatten)]
    controls: Controls,
    #[command(flatten)]
    database: DatabaseOptions,
}

impl RunbookOptions {
    pub(super) async fn invocation(self, connection: &Connection) -> Result<Invocation<'_>, CliError> {
        let Self { dry_run, output, allow, max_restarts, controls, database } = self;
        let arguments = ApplyArguments {
            name: None,
            safe: true,
            desired: Default::default(),
            plan: None,
            resume: None,
            abort: None,
            dry_run,
            output,
            controls,
            change: ChangeOptions::of_the_gate(allow, max_restarts),
            extras: Default::default(),
            database,
            who: None,
        };
        arguments.require_a_way_to_confirm()?;
        let mut configuration = arguments.configuration()?;
        configuration.set_works_on_nodes();
        Invocation::open(arguments, connection, configuration).await
    }
}

pub async fn restart(arguments: RestartArguments, connection: &Connection) -> Result<Exit, CliError> {
    let RestartArguments { name, pods, rack, options } = arguments;
    let work = |input: &PlanInput, objects: &Inventory| node_work::restart(input, objects, &pods, &rack);
    options.invocation(connection).await?.work_on(&name, work).await
}

pub async fn replace(arguments: ReplaceArguments, connection: &Connection) -> Result<Exit, CliError> {
    let ReplaceArguments { name, pod, options } = arguments;
    let work = |input: &PlanInput, objects: &Inventory| node_work::replace(input, objects, &pod);
    options.invocation(connection).await?.work_on(&name, work).await
}

impl Invocation<'_> {
    /// The other members of its database are locked with it, and stand by.
    async fn work_on(
        &mut self,
        name: &str,
        work: impl Fn(&PlanInput, &Inventory) -> Result<NodeWork, WorkError>,
    ) -> Result<Exit, CliError> {
        let id = Id::new(&self.contexts.own.namespace, name);
        let loaded = self.live_as_it_is(&id).await?;
        let own = self.contexts.own.context.clone();
        let work = self
            .work_with(&loaded, |input, surroundings| {
                let is_meant = *input.id() == id && surroundings.context.as_ref() == Some(&own);
                Ok(is_meant.then(|| work(input, &surroundings.current)).transpose()?)
            })
            .await?;
        self.carry_out(work, None, &Interruption::listen()).await
    }
}
