//! `kubectl scylla plan`.

use std::path::{Path, PathBuf};

use super::options::{ChangeOptions, DatabaseOptions};
use super::sources::{self, Desired};
use super::{Error, Exit, print};
use crate::cluster::connection::Connection;
use crate::manifest;
use crate::operator::release::Release;
use crate::plan::saved::{self, SavedPlan};
use crate::plan::settings::{FailOn, RouteKind, Settings};
use crate::plan::subject::Subject;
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
    /// Plan every ScyllaCluster as it is, for an operator upgrade or for what is pending
    #[arg(short = 'A', long, conflicts_with = "filename")]
    all_namespaces: bool,
    /// Plan an upgrade of the operator to this release
    #[arg(long, value_name = "VERSION")]
    to_operator_version: Option<Release>,
    /// Save the plan, for `apply --safe --plan`
    #[arg(long, value_name = "FILE", conflicts_with = "to_operator_version")]
    out: Option<PathBuf>,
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
    let is_about_all = arguments.desired.filename.is_empty();
    if is_about_all && !arguments.all_namespaces && arguments.to_operator_version.is_none() {
        return Err(Error::Usage("name the desired manifests with -f".into()));
    }
    let mut settings =
        Settings { route: arguments.route, fail_on: arguments.fail_on.unwrap_or_default(), ..Settings::default() };
    arguments.database.apply_to(&mut settings)?;
    arguments.change.apply_to(&mut settings);

    let current = || manifest::load(&arguments.current, arguments.desired.depth());
    let mut loaded = match (is_about_all, arguments.current.is_empty()) {
        (false, true) => {
            sources::live(arguments.desired.load(&settings)?, &connection.open().await?, connection, &settings).await?
        }
        (false, false) => sources::offline(arguments.desired.load(&settings)?, current()?, connection, &settings)?,
        (true, false) => sources::offline_as_they_are(current()?, connection, &settings)?,
        (true, true) => {
            let api = connection.open().await?;
            sources::live_as_they_are(&api, if arguments.all_namespaces { "" } else { &api.namespace }, None, &settings)
                .await?
        }
    };
    if loaded.subjects.is_empty() {
        return Err(Error::Usage("there is no ScyllaCluster to plan".into()));
    }
    if let Some(release) = arguments.to_operator_version {
        loaded.subjects.iter_mut().for_each(|subject| subject.upgrade_operator(release));
    }
    if let Some(path) = &arguments.out {
        save(&loaded.subjects, path)?;
    }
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

fn save(subjects: &[Subject], path: &Path) -> Result<(), Error> {
    let plans = subjects.iter().map(SavedPlan::of).collect::<Option<_>>().ok_or_else(|| {
        Error::Usage("--out needs the live object, or `kubectl get -o yaml` of it: a plain manifest has no uid".into())
    })?;
    let written = saved::encode(plans).map_err(std::io::Error::from).and_then(|text| std::fs::write(path, text));
    written.map_err(|error| Error::Usage(format!("cannot write {}: {error}", path.display())))
}
