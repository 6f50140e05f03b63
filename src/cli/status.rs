//! `kubectl scylla status`.

use futures::future::join_all;

use super::options::{self, DatabaseOptions};
use super::selection::ClusterSelection;
use super::{CliError, Exit};
use crate::client::api::Api;
use crate::client::connection::Connection;
use crate::client::contexts::Contexts;
use crate::input::databases::{self, Peer, PeerIndex};
use crate::input::evidence::{self, Missing};
use crate::input::plan_input::PlanInput;
use crate::input::surroundings::Surroundings;
use crate::report::console::RunFormat;
use crate::report::status;
use crate::run::journal::Journal;
use crate::run::lock;
use crate::run::status::Status;
use crate::util::terminal::print;

/// Show racks and revisions, whether a node can be restarted or drained now, and any hold or unfinished apply
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct StatusArguments {
    #[command(flatten)]
    selection: ClusterSelection,
    /// The format of the report
    #[arg(short, long, value_name = "FORMAT", default_value = "table")]
    output: RunFormat,
    #[command(flatten)]
    database: DatabaseOptions,
}

const EXAMPLES: &str = "Examples:
  kubectl scylla status orders -n scylla
  kubectl scylla status -A -o json

  # A database with a datacenter in each of two Kubernetes clusters
  kubectl scylla status orders --context us --peer-context eu";

pub async fn run(arguments: StatusArguments, connection: &Connection) -> Result<Exit, CliError> {
    let configuration = options::configuration(&arguments.database, &Default::default())?;
    let contexts = Contexts::open(connection).await?;
    let loaded = arguments.selection.load(&contexts, &configuration).await?;
    let mut inputs = Vec::new();
    for loaded in &loaded {
        let api = loaded.api(&contexts).await?;
        let peer_index = PeerIndex::new(&loaded.inputs, &loaded.surroundings);
        inputs
            .extend(loaded.inputs.iter().map(|input| (api.clone(), input, peer_index.of(input), &loaded.surroundings)));
    }
    // It takes seconds to see that a lock is not renewed, so all are watched at once.
    let statuses =
        join_all(inputs.iter().map(|(api, input, peers, surroundings)| of(api, input, peers, surroundings))).await;
    print(|out| match arguments.output {
        RunFormat::Table => status::write(out, &statuses),
        RunFormat::Json => status::write_json(out, &statuses),
    })?;
    Ok(Exit::Passed)
}

async fn of(api: &Api, input: &PlanInput, peers: &[Peer], surroundings: &Surroundings) -> Status {
    let mut assumptions = input.assumptions.clone();
    let database = databases::database(input, peers, &mut assumptions);
    let mut missing = evidence::all_missing(input, peers, &surroundings.current);
    // These bear only on a change.
    missing.retain(|missing| !matches!(missing, Missing::Extra(_) | Missing::Tablets(_)));
    let (journal, journal_error) = match Journal::find(input.id(), &surroundings.current) {
        Ok(journal) => (journal, None),
        Err(error) => (None, Some(error.to_string())),
    };
    let running = if journal.is_some() { lock::holder(api, input.id()).await.ok().flatten() } else { None };
    let mut status = Status::of(input, surroundings, &database, journal.as_ref().zip(Some(running)), assumptions);
    // An apply may have a step in flight in a member that this command was not told of.
    if let Some(joint) = journal.as_ref().and_then(Journal::joint).filter(|_| status.unread_members.is_empty()) {
        let seen = status.members.iter().map(|member| member.datacenter.as_str());
        status.unread_members =
            joint.unseen(&Vec::from_iter(seen.chain([&*input.before.cluster.spec.datacenter.name])));
        missing.extend(status.unread_members.iter().cloned().map(Missing::Member));
    }
    Status { journal_error, ..status.lacking(&missing) }
}
