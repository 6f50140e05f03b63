//! `kubectl scylla status`.

use futures::future::join_all;

use super::options::{self, DatabaseOptions};
use super::selection::ClusterSelection;
use super::{CliError, Exit};
use crate::client::connection::Connection;
use crate::input::databases::{self, PeerIndex};
use crate::input::evidence::{self, Missing};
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
  kubectl scylla status -A -o json";

pub async fn run(arguments: StatusArguments, connection: &Connection) -> Result<Exit, CliError> {
    let configuration = options::configuration(&arguments.database, &Default::default())?;
    let api = connection.open().await?;
    let loaded = arguments.selection.load(&api, &configuration).await?;
    let peer_index = PeerIndex::new(&loaded.inputs, &loaded.surroundings);
    let mut statuses = Vec::new();
    // It takes seconds to see that a lock is not renewed, so all are watched at once.
    let applies = join_all(loaded.inputs.iter().map(async |input| {
        let journal = Journal::find(input.id(), &loaded.surroundings.current);
        let running = match journal {
            Ok(Some(_)) => lock::holder(&api, input.id()).await.ok().flatten(),
            _ => None,
        };
        (journal, running)
    }));
    for (input, (journal, running)) in loaded.inputs.iter().zip(applies.await) {
        let mut assumptions = input.assumptions.clone();
        let peers = peer_index.of(input);
        let database = databases::database(input, &peers, &mut assumptions);
        let mut missing = evidence::all_missing(input, &peers, &loaded.surroundings.current);
        // These bear only on a change.
        missing.retain(|missing| !matches!(missing, Missing::Extra(_) | Missing::Tablets(_)));
        let (journal, journal_error) = match journal {
            Ok(journal) => (journal, None),
            Err(error) => (None, Some(error.to_string())),
        };
        let status = Status::of(
            &input.before,
            &loaded.surroundings,
            &database,
            journal.as_ref().zip(Some(running)),
            assumptions,
        );
        statuses.push(Status { journal_error, ..status.lacking(&missing) });
    }
    print(|out| match arguments.output {
        RunFormat::Table => status::write(out, &statuses),
        RunFormat::Json => status::write_json(out, &statuses),
    })?;
    Ok(Exit::Passed)
}
