//! `kubectl scylla plan`.

use std::io;
use std::path::{Path, PathBuf};

use futures::future::join_all;

use super::options::{self, ChangeOptions, DatabaseOptions, DesiredOptions};
use super::output::Output;
use super::same_input::Typed;
use super::{CliError, Exit, stage_files};
use crate::client::connection::Connection;
use crate::client::contexts::Contexts;
use crate::input::plan_input::PlanInput;
use crate::k8s::meta::Id;
use crate::load::request::PlanRequest;
use crate::load::sources::{Absent, Loaded};
use crate::manifest::gitops::GivenChart;
use crate::model::settings::{FailOn, RouteKind};
use crate::operator::release::Release;
use crate::plan::next_step;
use crate::plan::saved::{self, SavedPlan};
use crate::plan::{self, Plan, removal, staging};
use crate::run::journal::Journal;
use crate::run::lock;
use crate::util::terminal::complain;

/// Say what a change will do, without making it
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct PlanArguments {
    #[command(flatten)]
    desired: DesiredOptions,
    /// Plan against these files and not the live cluster: the old manifest, `kubectl get -o yaml`, or a must-gather folder
    #[arg(long, value_name = "PATH")]
    current: Vec<PathBuf>,
    /// Plan against the same paths at this git revision; implies --prune
    #[arg(long, value_name = "REF", conflicts_with_all = ["current", "all_namespaces"])]
    current_ref: Option<String>,
    /// The chart for the HelmReleases and Applications that ask for it: a folder, an archive, REPOSITORY/NAME or oci://…; may be repeated
    #[arg(long, value_name = "[NAME@VERSION=]CHART", conflicts_with = "all_namespaces")]
    chart: Vec<GivenChart>,
    /// Count a cluster that the input lacks as deleted; live, only in the input's namespaces
    #[arg(long, conflicts_with = "all_namespaces")]
    prune: bool,
    /// Pass if there is no ScyllaCluster to plan
    #[arg(long)]
    allow_empty: bool,
    /// Plan every ScyllaCluster as it is, for an operator upgrade or for what is pending
    #[arg(short = 'A', long, conflicts_with_all = ["filename", "kustomize", "render", "helm"])]
    all_namespaces: bool,
    /// Plan an upgrade of the operator to this release
    #[arg(long, value_name = "VERSION")]
    to_operator_version: Option<Release>,
    /// Save the plan, for `apply --safe --plan`
    #[arg(long, value_name = "FILE", conflicts_with_all = ["to_operator_version", "helm"])]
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

  # What a Helm command would do
  kubectl scylla plan -- helm upgrade db scylla/scylla -f values.yaml

  # Against the old manifest, with no network
  kubectl scylla plan -f new.yaml --current old.yaml --operator-version 1.21

  # As a comment on a pull request
  kubectl scylla plan -k deploy --current-ref origin/main -o markdown

  # As a gate that lets no restart through
  kubectl scylla plan -f cluster.yaml --fail-on restart -o json";

pub async fn run(arguments: PlanArguments, connection: &Connection, typed: &Typed) -> Result<Exit, CliError> {
    let exit = plan(&arguments, connection, typed).await;
    exit.inspect_err(|error| arguments.output.annotate(error))
}

async fn plan(arguments: &PlanArguments, connection: &Connection, typed: &Typed) -> Result<Exit, CliError> {
    let (connection, helm) = arguments.desired.with_helm(connection)?;
    let mut configuration = options::configuration(&arguments.database, &arguments.change)?
        .with_gate(arguments.route, arguments.fail_on)
        .with_coming_operator(arguments.to_operator_version)
        .with_helm(helm.as_ref())
        .only_for_a_report(arguments.out.is_none() && arguments.emit_stages.is_none() && !arguments.output.has_diff());
    let request = PlanRequest {
        desired: arguments.desired.desired(helm.clone()),
        current: &arguments.current,
        current_ref: arguments.current_ref.as_deref(),
        absent: if arguments.prune { Absent::Pruned } else { Absent::Kept },
        all_namespaces: arguments.all_namespaces,
        may_be_empty: arguments.allow_empty,
        charts: &arguments.chart,
    };
    let mut loaded = request.load(&connection, &mut configuration).await?;
    note_runners(&mut loaded, &connection).await?;
    if loaded.iter().all(|loaded| loaded.is_empty() && !loaded.has_unchanged) && !arguments.allow_empty {
        let lack = if request.desired.is_given() {
            request.desired.lacks_clusters()
        } else {
            "there is no ScyllaCluster to plan".into()
        };
        return Err(CliError::Usage(format!("{lack}; if that is as it should be, pass --allow-empty")));
    }
    if let Some(path) = &arguments.out {
        if loaded.iter().any(|loaded| !loaded.operator_configs.is_empty()) {
            return Err(CliError::Usage(
                "--out saves plans for ScyllaClusters only; apply the ScyllaOperatorConfig with -f".into(),
            ));
        }
        save(loaded.iter().flat_map(|loaded| &loaded.inputs).collect(), path)?;
    }
    let mut plans = Vec::new();
    for Loaded { inputs, backlog, surroundings, .. } in &mut loaded {
        plans.extend(plan::plan_all(inputs, surroundings));
        while let Some(backlog) = backlog.as_mut().filter(|backlog| !backlog.is_empty()) {
            let batch = backlog.next_batch(&surroundings.current, &configuration)?;
            plans.extend(crate::util::parallel::map(plan::plan_all(&batch, surroundings), Plan::without_its_objects));
            crate::util::parallel::map(batch, drop);
        }
    }
    if let Some(folder) = &arguments.emit_stages {
        let groups: Vec<_> = loaded.iter().map(|loaded| (&loaded.inputs[..], &loaded.surroundings)).collect();
        staging::add(&groups, &mut plans)?;
        stage_files::write(folder, &plans)?;
    }
    for loaded in &loaded {
        plans.extend(loaded.removed.iter().map(|input| removal::plan(input, &loaded.surroundings)));
        plans.extend(loaded.operator_configs.iter().map(|config| config.plan(&loaded.surroundings)));
    }
    let can_apply = request.desired.is_given() && arguments.to_operator_version.is_none();
    next_step::advise(&mut plans, can_apply.then_some(|| typed.for_apply(helm.as_ref())));
    arguments.output.write(&plans, arguments.current_ref.as_deref())?;
    let exit = if plans.iter().any(|plan| !plan.passes) {
        Exit::Refused
    } else if arguments.detailed_exitcode && plans.iter().any(Plan::has_changes) {
        Exit::Changes
    } else {
        Exit::Passed
    };
    // The process is about to end, and freeing a fleet piece by piece takes a tenth of the whole run.
    std::mem::forget((plans, loaded));
    Ok(exit)
}

/// Finds out whether the unfinished applies are running.
async fn note_runners(all: &mut [Loaded], connection: &Connection) -> Result<(), CliError> {
    for Loaded { inputs, surroundings, .. } in all {
        let with_journal = |id: &Id| Some((id.clone(), Journal::find(id, &surroundings.current).ok()??));
        let journals: Vec<_> = inputs.iter().map(|input| input.id()).filter_map(with_journal).collect();
        let Some(context) = surroundings.context.as_ref().filter(|_| !journals.is_empty()) else { continue };
        let api = Contexts::open(connection).await?.api(context).await?;
        let runner = async |(id, journal): (Id, Journal)| Some((id.clone(), lock::runner(&api, &id, &journal).await?));
        surroundings.runners = join_all(journals.into_iter().map(runner)).await.into_iter().flatten().collect();
    }
    Ok(())
}

fn save(inputs: Vec<&PlanInput>, path: &Path) -> Result<(), CliError> {
    if let Some(member) = inputs.iter().find_map(|input| input.membership()?.unread.first()) {
        return Err(CliError::Usage(format!("--out needs every member of the database, and could not read {member}")));
    }
    let (own, of_releases): (Vec<_>, Vec<_>) = inputs.into_iter().partition(|input| input.manifest.release().is_none());
    for release in of_releases.iter().filter_map(|input| input.manifest.release()) {
        let lack = format!(
            "--out saves no plan for what {} deploys, since only its own tool may write that",
            release.describe()
        );
        if own.is_empty() {
            return Err(CliError::Usage(lack));
        }
        complain("warning", &lack);
    }
    let plans = own.into_iter().map(SavedPlan::of).collect::<Option<_>>().ok_or_else(|| {
        CliError::Usage(
            "--out needs the live object, or `kubectl get -o yaml` of it: a plain manifest has no uid".into(),
        )
    })?;
    let written = saved::encode(plans).map_err(io::Error::from).and_then(|text| std::fs::write(path, text));
    written.map_err(|error| CliError::Usage(format!("cannot write {}: {error}", path.display())))
}
