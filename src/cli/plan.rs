//! `kubectl scylla plan`.

use std::path::PathBuf;

use super::options::{ChangeOptions, DatabaseOptions};
use super::sources::{self, Desired};
use super::{Error, Exit, print};
use crate::cluster::connection::Connection;
use crate::manifest;
use crate::plan::settings::{FailOn, RouteKind, Settings};
use crate::plan::{self, Plan};
use crate::report::table::Detail;
use crate::report::{json, table};

/// Say what a change will do, without making it
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    #[command(flatten)]
    desired: Desired,
    /// Plan against these files and not the live cluster: the old manifest, or `kubectl get -o yaml`
    #[arg(long, value_name = "PATH")]
    current: Vec<PathBuf>,
    /// The format of the report
    #[arg(short, long, value_name = "FORMAT", default_value = "table")]
    output: Format,
    /// Add a diff of the object as YAML
    #[arg(long)]
    diff: bool,
    /// The route whose findings are listed and gated
    #[arg(long, default_value = "direct")]
    route: RouteKind,
    /// What makes the exit status 3 [default: error]
    #[arg(long, value_name = "LEVEL")]
    fail_on: Option<FailOn>,
    /// Exit with 2 if the gate is passed and there are changes
    #[arg(long)]
    detailed_exitcode: bool,
    #[command(flatten)]
    change: ChangeOptions,
    #[command(flatten)]
    database: DatabaseOptions,
}

const EXAMPLES: &str = "Examples:
  # Against the live cluster
  kubectl scylla plan -f cluster.yaml

  # Against the old manifest, with no network
  kubectl scylla plan -f new.yaml --current old.yaml --operator-version 1.21

  # As a gate that lets no restart through
  kubectl scylla plan -f cluster.yaml --fail-on restart -o json";

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    Table,
    Json,
}

pub async fn run(arguments: Arguments, connection: &Connection) -> Result<Exit, Error> {
    if arguments.desired.filename.is_empty() {
        return Err(Error::Usage("name the desired manifests with -f".into()));
    }
    let mut settings =
        Settings { route: arguments.route, fail_on: arguments.fail_on.unwrap_or_default(), ..Settings::default() };
    arguments.database.apply_to(&mut settings)?;
    arguments.change.apply_to(&mut settings);

    let desired = arguments.desired.load(&settings)?;
    let loaded = if arguments.current.is_empty() {
        sources::live(desired, &connection.open().await?, connection, &settings).await?
    } else {
        sources::offline(
            desired,
            manifest::load(&arguments.current, arguments.desired.depth())?,
            connection,
            &settings,
        )?
    };
    let plans = plan::plan_all(&loaded.subjects, &loaded.world);
    print(|out| match arguments.output {
        Format::Table => table::write(out, &plans, if arguments.diff { Detail::WithDiff } else { Detail::Plain }),
        Format::Json => json::write(out, &plans),
    })?;
    Ok(match () {
        () if plans.iter().any(|plan| !plan.passes) => Exit::Refused,
        () if arguments.detailed_exitcode && plans.iter().any(Plan::has_changes) => Exit::Changes,
        () => Exit::Passed,
    })
}
