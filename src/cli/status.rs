//! `kubectl scylla status`.

use futures::future::join_all;

use super::configuration::Configuration;
use super::options::DatabaseOptions;
use super::selection::Selection;
use super::{Error, Exit, print};
use crate::apply::console::Format;
use crate::apply::journal::Journal;
use crate::apply::lock;
use crate::cluster::connection::Connection;
use crate::plan::databases::{self, Directory};
use crate::plan::evidence::{self, Missing};
use crate::report::status;
use crate::status::Status;

/// Show racks and revisions, whether a node can be restarted or drained now, and any hold or unfinished apply
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    #[command(flatten)]
    selection: Selection,
    /// The format of the report
    #[arg(short, long, value_name = "FORMAT", default_value = "table")]
    output: Format,
    #[command(flatten)]
    database: DatabaseOptions,
}

const EXAMPLES: &str = "Examples:
  kubectl scylla status orders -n scylla
  kubectl scylla status -A -o json";

pub async fn run(arguments: Arguments, connection: &Connection) -> Result<Exit, Error> {
    let configuration = Configuration::load(&arguments.database, &Default::default())?;
    let api = connection.open().await?;
    let loaded = arguments.selection.load(&api, &configuration).await?;
    let directory = Directory::new(&loaded.subjects, &loaded.world);
    let mut statuses = Vec::new();
    // It takes seconds to see that a lock is not renewed, so all are watched at once.
    let applies = join_all(loaded.subjects.iter().map(async |subject| {
        let journal = Journal::find(subject.id(), &loaded.world.current);
        let running = match journal {
            Ok(Some(_)) => lock::holder(&api, subject.id()).await.ok().flatten(),
            _ => None,
        };
        (journal, running)
    }));
    for (subject, (journal, running)) in loaded.subjects.iter().zip(applies.await) {
        let mut assumptions = subject.assumptions.clone();
        let peers = directory.of(subject);
        let database = databases::database(subject, &peers, &mut assumptions);
        let mut missing = evidence::all_missing(subject, &peers, &loaded.world.current);
        // These bear only on a change.
        missing.retain(|missing| !matches!(missing, Missing::Extra(_) | Missing::Tablets(_)));
        let (journal, journal_error) = match journal {
            Ok(journal) => (journal, None),
            Err(error) => (None, Some(error.to_string())),
        };
        let status = Status::of(
            &subject.before,
            &loaded.world.current,
            &database,
            journal.as_ref().zip(Some(running)),
            assumptions,
        );
        statuses.push(Status { journal_error, ..status.lacking(&missing) });
    }
    print(|out| match arguments.output {
        Format::Table => status::write(out, &statuses),
        Format::Json => status::write_json(out, &statuses),
    })?;
    Ok(Exit::Passed)
}
