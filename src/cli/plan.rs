//! `kubectl scylla plan`.

use std::io;
use std::path::{Path, PathBuf};

use super::configuration::Configuration;
use super::current::Current;
use super::desired::Desired;
use super::options::{ChangeOptions, DatabaseOptions};
use super::output::Output;
use super::sources::{self, Absent, Loaded};
use super::unplannable::Past;
use super::{Error, Exit, past, stage_files};
use crate::cluster::connection::Connection;
use crate::operator::release::Release;
use crate::plan::saved::{self, SavedPlan};
use crate::plan::settings::{FailOn, RouteKind};
use crate::plan::subject::Subject;
use crate::plan::{self, Plan, removal, staging};
use crate::{manifest, parallel};

/// Say what a change will do, without making it
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    #[command(flatten)]
    desired: Desired,
    /// Plan against these files and not the live cluster: the old manifest, `kubectl get -o yaml`, or a must-gather folder
    #[arg(long, value_name = "PATH")]
    current: Vec<PathBuf>,
    /// Plan against the same paths at this git revision; implies --prune
    #[arg(long, value_name = "REF", conflicts_with_all = ["current", "all_namespaces"])]
    current_ref: Option<String>,
    /// Count a cluster that the input lacks as deleted; live, only in the input's namespaces
    #[arg(long, conflicts_with = "all_namespaces")]
    prune: bool,
    /// Pass if there is no ScyllaCluster to plan
    #[arg(long)]
    allow_empty: bool,
    /// Plan every ScyllaCluster as it is, for an operator upgrade or for what is pending
    #[arg(short = 'A', long, conflicts_with_all = ["filename", "kustomize"])]
    all_namespaces: bool,
    /// Plan an upgrade of the operator to this release
    #[arg(long, value_name = "VERSION")]
    to_operator_version: Option<Release>,
    /// Save the plan, for `apply --safe --plan`
    #[arg(long, value_name = "FILE", conflicts_with = "to_operator_version")]
    out: Option<PathBuf>,
    /// Write the change to this new or empty folder as manifests to merge one by one
    #[arg(long, value_name = "DIR", conflicts_with_all = ["to_operator_version", "all_namespaces"])]
    emit_stages: Option<PathBuf>,
    #[command(flatten)]
    output: Output,
    /// The route whose findings are listed and gated [default: direct]
    #[arg(long)]
    route: Option<RouteKind>,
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

  # As a comment on a pull request
  kubectl scylla plan -k deploy --current-ref origin/main -o markdown

  # As a gate that lets no restart through
  kubectl scylla plan -f cluster.yaml --fail-on restart -o json";

pub async fn run(arguments: Arguments, connection: &Connection) -> Result<Exit, Error> {
    let exit = plan(&arguments, connection).await.map_err(|error| match &arguments.current_ref {
        Some(reference) => past::blame(error, reference),
        None => error,
    });
    exit.inspect_err(|error| arguments.output.annotate(error))
}

async fn plan(arguments: &Arguments, connection: &Connection) -> Result<Exit, Error> {
    let configuration = Configuration::load(&arguments.database, &arguments.change)?
        .with_gate(arguments.route, arguments.fail_on)
        .with_coming_operator(arguments.to_operator_version);
    let loaded = match arguments.desired.is_given() {
        true => arguments.load_change(connection, &configuration).await?,
        false => arguments.load_as_they_are(connection, &configuration).await?,
    };
    if loaded.subjects.is_empty()
        && loaded.removed.is_empty()
        && loaded.operator_configs.is_empty()
        && !arguments.allow_empty
    {
        let lack = match arguments.desired.is_given() {
            true => arguments.desired.lacks_clusters(),
            false => "there is no ScyllaCluster to plan".into(),
        };
        return Err(Error::Usage(format!("{lack}; if that is as it should be, pass --allow-empty")));
    }
    if let Some(path) = &arguments.out {
        if !loaded.operator_configs.is_empty() {
            return Err(Error::Usage(
                "--out saves plans for ScyllaClusters only; apply the ScyllaOperatorConfig with -f".into(),
            ));
        }
        save(&loaded.subjects, path)?;
    }
    let mut plans = plan::plan_all(&loaded.subjects, &loaded.world);
    if let Some(folder) = &arguments.emit_stages {
        staging::add(&loaded.subjects, &loaded.world, &mut plans)?;
        stage_files::write(folder, &plans)?;
    }
    plans.extend(loaded.removed.iter().map(removal::plan));
    plans.extend(loaded.operator_configs.iter().map(|config| config.plan(&loaded.world.current)));
    arguments.output.write(&plans, arguments.current_ref.as_deref())?;
    let exit = match () {
        () if plans.iter().any(|plan| !plan.passes) => Exit::Refused,
        () if arguments.detailed_exitcode && plans.iter().any(Plan::has_changes) => Exit::Changes,
        () => Exit::Passed,
    };
    // The process ends here, and freeing a large run piece by piece takes a tenth of its time.
    std::mem::forget((plans, loaded));
    Ok(exit)
}

impl Arguments {
    async fn load_change(&self, connection: &Connection, configuration: &Configuration) -> Result<Loaded, Error> {
        if let Some(reference) = &self.current_ref {
            let (desired, past) = self.desired.load_with_past(reference, configuration)?;
            return sources::offline(desired, past, Absent::Pruned, connection, configuration);
        }
        if [&self.desired.filename, &self.current].iter().all(|paths| paths.iter().any(|path| path == "-")) {
            return Err(Error::Usage("only one of -f and --current can be standard input".into()));
        }
        let (desired, current) = (|| self.desired.load_any(configuration), || self.load_current());
        // A thread costs more than reading a small file does.
        let is_large = |path: &PathBuf| path.metadata().is_ok_and(|about| about.is_dir() || about.len() > 16 << 10);
        let (desired, current) =
            if self.current.iter().any(is_large) { parallel::both(desired, current) } else { (desired(), current()) };
        let (desired, current) = (desired?, current?);
        let past = Past { documents: &current.documents, is_pruned: self.prune };
        self.desired.refuse_unplannable(&desired, &self.current, &past, configuration)?;
        let absent = if self.prune { Absent::Pruned } else { Absent::Kept };
        if desired.has_nothing_to_plan() && absent == Absent::Kept {
            Ok(Loaded::default())
        } else if self.current.is_empty() {
            sources::live(desired, absent, &connection.open().await?, connection, configuration).await
        } else {
            sources::offline(desired, current, absent, connection, configuration)
        }
    }

    async fn load_as_they_are(&self, connection: &Connection, configuration: &Configuration) -> Result<Loaded, Error> {
        let is_asked_for = self.all_namespaces || self.to_operator_version.is_some();
        if !is_asked_for || self.prune || self.current_ref.is_some() {
            return Err(Error::Usage("name the desired manifests with -f or -k".into()));
        }
        if !self.current.is_empty() {
            return sources::offline_as_they_are(self.load_current()?, connection, configuration);
        }
        let api = connection.open().await?;
        sources::live_as_they_are(&api, if self.all_namespaces { "" } else { &api.namespace }, None, configuration)
            .await
    }

    fn load_current(&self) -> Result<Current, manifest::Error> {
        Current::load(&self.current, self.desired.depth())
    }
}

fn save(subjects: &[Subject], path: &Path) -> Result<(), Error> {
    let plans = subjects.iter().map(SavedPlan::of).collect::<Option<_>>().ok_or_else(|| {
        Error::Usage("--out needs the live object, or `kubectl get -o yaml` of it: a plain manifest has no uid".into())
    })?;
    let written = saved::encode(plans).map_err(io::Error::from).and_then(|text| std::fs::write(path, text));
    written.map_err(|error| Error::Usage(format!("cannot write {}: {error}", path.display())))
}
