//! `kubectl scylla apply --safe`.

pub mod drain;
mod grow;
mod helm;
mod node_exporter;
mod pick_up;
pub mod runbooks;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use super::options::{self, ChangeOptions, DatabaseOptions, DesiredOptions};
use super::{CliError, Exit};
use crate::client::api::{Address, Api};
use crate::client::connection::Connection;
use crate::client::contexts::Contexts;
use crate::engine::route::Outcome;
use crate::input::databases::PeerIndex;
use crate::input::plan_input::PlanInput;
use crate::input::surroundings::Surroundings;
use crate::k8s::kind::Kind;
use crate::k8s::meta::Id;
use crate::k8s::path::Path;
use crate::k8s::{diff, write};
use crate::load::configuration::{Configuration, Remembered};
use crate::load::helm::HelmUpgrade;
use crate::load::helm::record::HelmRecord;
use crate::load::members::{live, locate};
use crate::load::sorting::Sorted;
use crate::load::sources::{Absent, Loaded};
use crate::manifest::{self, Document};
use crate::model::node_work::NodeWork;
use crate::model::settings::{FailOn, RouteKind};
use crate::model::target::Target;
use crate::plan::Plan;
use crate::plan::node_work::with_change::{self, ChangeExtras};
use crate::plan::operator_config::ConfigInput;
use crate::plan::saved::{self, SavedPlan};
use crate::report::console::{Console, RunFormat};
use crate::run::custody::RunPart;
use crate::run::driver::{self, Ending, Runner};
use crate::run::events::{Completion, Event, PlanNote, Reporter};
use crate::run::interruption::Interruption;
use crate::run::job::{ApplyJob, ResumeMode};
use crate::run::journal::Direction;
use crate::run::lock::{self, Vacancy};
use crate::run::pace::Controls;
use crate::run::pause::Pause;
use crate::run::{RunError, operator_config, permissions, prompt, retry};
use crate::util::json::or_empty;
use crate::util::words;

/// Make a change one node at a time, never losing quorum, with no needless restart
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct ApplyArguments {
    /// A ScyllaCluster whose pending change is to be stepped through, as after `hold`
    name: Option<String>,
    /// Take the safe route; required
    #[arg(long)]
    safe: bool,
    #[command(flatten)]
    desired: DesiredOptions,
    /// Apply a plan that `plan --out` saved
    #[arg(long, value_name = "FILE", conflicts_with_all = ["name", "resume", "abort", "helm"])]
    plan: Option<PathBuf>,
    /// Go on with an unfinished apply; with -f or a Helm command, towards that
    #[arg(long, value_name = "NAME", num_args = 0..=1, conflicts_with = "abort")]
    resume: Option<Option<String>>,
    /// Take an unfinished apply back to where it started
    #[arg(long, value_name = "NAME", num_args = 0..=1, conflicts_with_all = ["filename", "kustomize", "render"])]
    abort: Option<Option<String>>,
    /// Show the plan and check the permissions, but write nothing
    #[arg(long)]
    dry_run: bool,
    /// The format of the output; json is one event a line
    #[arg(short, long, value_name = "FORMAT", default_value = "table")]
    output: RunFormat,
    #[command(flatten)]
    controls: Controls,
    #[command(flatten)]
    change: ChangeOptions,
    #[command(flatten)]
    extras: ChangeExtras,
    #[command(flatten)]
    database: DatabaseOptions,
    /// In whose name it runs, if not simply the user's.
    #[arg(skip)]
    who: Option<String>,
}

impl ApplyArguments {
    pub(super) fn run_by(self, who: String) -> Self {
        Self { who: Some(who), ..self }
    }

    pub(super) fn configuration(&self) -> Result<Configuration, CliError> {
        Ok(options::configuration(&self.database, &self.change)?)
    }

    fn require_a_way_to_confirm(&self) -> Result<(), CliError> {
        if self.controls.yes || self.dry_run || prompt::is_possible() {
            return Ok(());
        }
        Err(CliError::Usage("nothing was written: there is no terminal to confirm the steps at, so pass --yes".into()))
    }

    /// None for a dry run, which says at once what it lacks.
    fn time_for_evidence(&self) -> Option<Duration> {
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

pub async fn run(arguments: ApplyArguments, connection: &Connection) -> Result<Exit, CliError> {
    if !arguments.safe {
        let message = "nothing was written: `apply` takes only the safe route, so pass --safe. For a direct write use `kubectl apply`";
        return Err(CliError::Usage(message.into()));
    }
    arguments.require_a_way_to_confirm()?;
    if arguments.name.is_some()
        && arguments.resume.is_none()
        && arguments.abort.is_none()
        && arguments.desired.has_helm()
    {
        return Err(CliError::Usage("give either NAME or a Helm command".into()));
    }
    let (connection, helm) = arguments.desired.with_helm(connection)?;
    // For an abort, the command only says where the cluster is.
    let helm = helm.filter(|_| arguments.abort.is_none());
    let mut configuration = arguments.configuration()?.with_helm(helm.as_ref());
    if arguments.extras.restart_for_config || arguments.extras.replace_nodes {
        configuration.set_works_on_nodes();
    }
    let mut invocation = Invocation::open(arguments, &connection, configuration).await?;
    let exit = match helm {
        Some(command) => invocation.apply_with_helm(command).await,
        None => invocation.apply().await,
    };
    invocation.tell_of_releases();
    exit
}

#[derive(Default)]
struct Work {
    /// These come first, since the clusters' pods may depend on them.
    configs: Vec<(ConfigInput, Plan)>,
    /// Each is one cluster, or all members of one database.
    runs: Vec<Vec<RunPart>>,
}

impl Work {
    fn jobs(&self) -> impl Iterator<Item = &ApplyJob> {
        self.runs.iter().flatten().map(|part| &part.job).filter(|job| !job.is_bystander)
    }
}

impl From<Option<Vec<RunPart>>> for Work {
    fn from(run: Option<Vec<RunPart>>) -> Self {
        Self { runs: run.into_iter().collect(), ..Self::default() }
    }
}

struct Invocation<'a> {
    arguments: ApplyArguments,
    contexts: Contexts<'a>,
    configuration: Configuration,
    who: String,
    console: Console,
    /// The clusters that have what their Helm release lacks, with their contexts.
    ahead_of_helm: BTreeMap<(String, Id), HelmRecord>,
}

impl<'a> Invocation<'a> {
    async fn open(
        arguments: ApplyArguments,
        connection: &'a Connection,
        configuration: Configuration,
    ) -> Result<Self, CliError> {
        // The gate of an apply is not the policy's to loosen or tighten.
        let configuration =
            configuration.with_gate(Some(RouteKind::Safe), Some(FailOn::Error)).with_unattended(arguments.controls.yes);
        let contexts = Contexts::open(connection).await?;
        let who = match &arguments.who {
            Some(who) => who.clone(),
            None => lock::whoami(&contexts.own).await,
        };
        let console = Console::new(arguments.output);
        Ok(Self { console, arguments, contexts, configuration, who, ahead_of_helm: BTreeMap::new() })
    }

    async fn apply(&mut self) -> Result<Exit, CliError> {
        let work = self.work().await?;
        self.carry_out(work, None, &Interruption::listen()).await
    }

    async fn live(&mut self, desired: Sorted) -> Result<Vec<Loaded>, CliError> {
        let load = async || live::load(desired.clone(), Absent::Kept, &self.contexts, &self.configuration).await;
        retry::until_answered(load, self.arguments.time_for_evidence(), &mut self.console).await.map_err(CliError::from)
    }

    async fn live_as_it_is(&mut self, id: &Id) -> Result<Vec<Loaded>, CliError> {
        let load =
            async || live::load_as_they_are(&id.namespace, Some(&id.name), &self.contexts, &self.configuration).await;
        retry::until_answered(load, self.arguments.time_for_evidence(), &mut self.console).await.map_err(CliError::from)
    }

    async fn work(&mut self) -> Result<Work, CliError> {
        let ApplyArguments { name, desired, plan, resume, abort, .. } = &self.arguments;
        let desired = desired.desired(None);
        let has_files = desired.is_given();
        if let Some(flag) = resume.as_ref().or(abort.as_ref()) {
            let name = flag
                .as_ref()
                .or(name.as_ref())
                .ok_or_else(|| CliError::Usage("name the ScyllaCluster to resume or abort".into()))?;
            let id = Id::new(&self.contexts.own.namespace, name);
            let clusters = has_files
                .then(|| desired.load(self.contexts.connection.namespace.as_deref(), &self.configuration))
                .transpose()?;
            let manifests =
                clusters.map(|all| Sorted { clusters: all.clusters, others: all.others, ..Sorted::default() });
            let mode = if abort.is_some() {
                ResumeMode::Abort
            } else if has_files {
                ResumeMode::Redirect
            } else {
                ResumeMode::Resume
            };
            return Ok(self.pick_up(&id, mode, manifests).await?.into());
        }
        let loaded = match (plan, name, has_files) {
            (Some(path), _, false) => self.saved(&path.clone()).await?,
            (None, None, true) => {
                self.live(desired.load(self.contexts.connection.namespace.as_deref(), &self.configuration)?).await?
            }
            (None, Some(name), false) => {
                self.configuration.set_open_ended();
                self.live_as_it_is(&Id::new(&self.contexts.own.namespace, name)).await?
            }
            _ => {
                return Err(CliError::Usage(
                    "give exactly one of -f FILE, --plan FILE, NAME, --resume NAME and --abort NAME, or a Helm command after `--`".into(),
                ));
            }
        };
        self.work_from(&loaded).await
    }

    async fn work_from(&self, all: &[Loaded]) -> Result<Work, CliError> {
        let (extras, nothing) = (self.arguments.extras, NodeWork::default());
        self.work_with(all, |input, surroundings| Ok(Some(with_change::forward(input, surroundings, extras, &nothing))))
            .await
    }

    /// `node_work` says what is asked of a cluster's single nodes, or None if nothing at all is asked of that cluster.
    async fn work_with(
        &self,
        all: &[Loaded],
        node_work: impl Fn(&PlanInput, &Surroundings) -> Result<Option<NodeWork>, CliError>,
    ) -> Result<Work, CliError> {
        let mut work = Work::default();
        for loaded in all {
            let Loaded { inputs, bystanders, surroundings, .. } = loaded;
            let api = loaded.api(&self.contexts).await?;
            let peer_index = PeerIndex::new(inputs, surroundings);
            for input in inputs.iter().chain(bystanders) {
                let membership = input.membership();
                let at_its_member = |error: RunError| error.at(membership.map(|membership| &membership.own));
                if let Some(holder) = lock::holder(&api, input.id()).await.ok().flatten() {
                    return Err(at_its_member(RunError::Locked { id: input.id().clone(), holder }).into());
                }
                let asked = if inputs.is_empty() { None } else { node_work(input, surroundings)? };
                let with_work = input.clone().with_work(asked.clone().unwrap_or_default(), &surroundings.current);
                let job =
                    ApplyJob::new(with_work, &peer_index.of(input), surroundings, &self.who).map_err(at_its_member)?;
                let job = if asked.is_none() { job.standing_by() } else { job };
                let part = RunPart { api: api.clone(), job, vacancy: Vacancy::default() };
                match work.runs.last_mut() {
                    Some(run) if membership.is_some_and(|membership| membership.all[0] != membership.own) => {
                        run.push(part)
                    }
                    _ => work.runs.push(vec![part]),
                }
            }
            work.configs
                .extend(loaded.operator_configs.iter().map(|config| (config.clone(), config.plan(surroundings))));
        }
        work.runs.iter_mut().for_each(|run| driver::put_in_order(run));
        Ok(work)
    }

    async fn saved(&mut self, path: &std::path::Path) -> Result<Vec<Loaded>, CliError> {
        let file = path.display().to_string();
        let plans = saved::decode(&manifest::read_text(path)?, &file)?;
        let clusters =
            plans.iter().map(|plan| in_namespace(Document::new(plan.manifest.clone(), &file), &plan.target)).collect();
        for plan in &plans {
            let settings = plan.settings.clone();
            let seen_keyspaces = plan.seen_keyspaces.clone();
            self.configuration.remember(
                &plan.target,
                plan.datacenter(),
                Remembered { settings, seen_keyspaces, peers: Vec::new() },
            );
            if !plan.members.is_empty() {
                let found = locate::find_again(&plan.members, &self.contexts, &self.configuration).await?;
                let all = locate::with_those_listed(found, &self.contexts, &self.configuration).await;
                self.configuration.record_database(all);
            }
        }
        let loaded = self.live(Sorted { clusters, ..Sorted::default() }).await?;
        for input in loaded.iter().flat_map(|loaded| &loaded.inputs) {
            let is_its = |plan: &&SavedPlan| {
                plan.target == *input.id() && plan.datacenter() == input.desired.spec.datacenter.name
            };
            let checked = plans.iter().filter(is_its).try_for_each(|plan| plan.check(or_empty(&input.stored)));
            checked.map_err(|stale| CliError::Usage(format!("{stale}; make a new plan")))?;
        }
        Ok(loaded)
    }

    /// Every plan must pass before the first is begun. Then they run one after the other.
    async fn carry_out(
        &mut self,
        mut work: Work,
        upgrade: Option<&HelmUpgrade>,
        interruption: &Interruption,
    ) -> Result<Exit, CliError> {
        let are_all_accepted =
            work.configs.iter().all(|(_, plan)| is_accepted(plan)) && work.jobs().all(|job| is_accepted(&job.plan));
        let objection =
            work.jobs().filter(|job| !is_accepted(&job.plan)).find_map(|job| job.plan.findings.first()).cloned();
        // Only an apply that is picked up can have left a step, and that comes alone.
        if let [run] = &work.runs[..]
            && !self.arguments.dry_run
            && let Some(finding) = objection
            && let Some(index) = run.iter().position(|part| part.job.has_a_step_to_take_back())
        {
            let pause = Pause::Refused(Box::new(finding));
            run.iter()
                .filter(|part| !part.job.is_bystander)
                .for_each(|RunPart { api, job, .. }| self.show(api, &job.plan, &job.notes));
            let runner = Runner { who: &self.who, controls: &self.arguments.controls, interruption };
            driver::only_pause(runner, work.runs.remove(0), index, pause, &mut self.console).await?;
            return Ok(Exit::Paused);
        }
        let Work { configs, runs } = work;
        let own = self.contexts.own.clone();
        let parts = || runs.iter().flatten();
        let jobs = parts()
            .filter(|part| !part.job.is_bystander)
            .map(|RunPart { api, job, .. }| (api, &job.plan, &job.notes[..]));
        for (api, plan, notes) in configs.iter().map(|(_, plan)| (&own, plan, &[][..])).chain(jobs) {
            self.show(api, plan, notes);
            if !is_accepted(plan) {
                self.tell(&plan.target, &Event::Refused);
            }
        }
        if !are_all_accepted {
            return Ok(Exit::Refused);
        }
        for (config, _) in configs.iter().filter(|(_, plan)| plan.has_changes()) {
            operator_config::check_permissions(&own, config).await?;
        }
        for part in runs.iter().filter(|run| has_work(run)).flatten() {
            permissions::check(&part.api, &part.job).await.map_err(|error| error.at(part.member()))?;
        }
        if let Some(RunPart { job, .. }) = parts().find(|part| !part.job.missing.is_empty()) {
            self.tell(&job.plan.target, &Event::EvidenceMissing(&job.missing));
            return Ok(Exit::Refused);
        }
        if parts().any(|part| part.job.input.node_exporter.is_some()) {
            return self.roll_the_fleet(Work { configs, runs }, interruption).await;
        }
        for (config, plan) in &configs {
            let id = &plan.target.id;
            let run = async {
                if self.is_to_begin(&[(&plan.target, plan.has_changes())]).await? {
                    let timeout = self.arguments.controls.step_timeout;
                    self.console.set_member(None);
                    operator_config::run(&own, config, timeout, &mut self.console).await?;
                }
                Ok::<_, CliError>(())
            };
            let ended = interruption.unless_interrupted(run).await;
            ended.ok_or_else(|| CliError::Usage(format!("interrupted at the ScyllaOperatorConfig {id}")))??;
        }
        for run in runs {
            if let Some(exit) = self.run(run, upgrade, interruption).await? {
                return Ok(exit);
            }
        }
        Ok(Exit::Passed)
    }

    /// None if the next one is to follow.
    async fn run(
        &mut self,
        parts: Vec<RunPart>,
        upgrade: Option<&HelmUpgrade>,
        interruption: &Interruption,
    ) -> Result<Option<Exit>, CliError> {
        let is_own = |part: &&RunPart| part.api.context == self.contexts.own.context;
        let id = parts.iter().find(is_own).unwrap_or(&parts[0]).job.input.id().clone();
        let planned = parts.iter().map(|part| &part.job).filter(|job| !job.is_bystander);
        let targets: Vec<_> = planned.map(|job| (&job.plan.target, job.has_work())).collect();
        let agreement = interruption.unless_interrupted(self.is_to_begin(&targets)).await;
        if !agreement.ok_or_else(|| CliError::Usage(format!("interrupted: {id} is left as it is")))?? {
            return Ok(None);
        }
        for part in &parts {
            prepare(part).await?;
        }
        let mut changed = Vec::new();
        for part in parts.iter().filter(|part| part.job.has_work()) {
            // A Helm command is for our own context.
            let upgrade = upgrade.filter(|_| part.api.context == self.contexts.own.context);
            self.before_steps(part, upgrade).await?;
            let direction = part.job.journal.direction;
            if upgrade.is_none() || direction == Direction::Back {
                changed.push((part.api.clone(), part.job.input.id().clone(), direction));
            }
        }
        let runner = Runner { who: &self.who, controls: &self.arguments.controls, interruption };
        match driver::run(runner, parts, &mut self.console).await? {
            Ending::Done => {
                for (api, id, direction) in changed {
                    self.after_steps(&api, &id, direction).await?;
                }
                Ok(None)
            }
            Ending::Paused => Ok(Some(Exit::Paused)),
            Ending::Abort => {
                self.console.resume_with(None);
                let back = self.pick_up(&id, ResumeMode::Abort, None).await?.into();
                let exit = Box::pin(self.carry_out(back, None, interruption)).await?;
                // The change that was asked for is not made, and a script that goes on must not take it to be.
                Ok(Some(if exit == Exit::Passed { Exit::Failed } else { exit }))
            }
        }
    }

    fn tell(&mut self, target: &Target, event: &Event) {
        self.console.set_member(target.member.clone());
        self.console.report(&target.id, event);
    }

    fn show(&mut self, api: &Api, plan: &Plan, notes: &[PlanNote]) {
        self.tell(&plan.target, &Event::Plan { server: &api.server, plan });
        notes.iter().for_each(|note| self.tell(&plan.target, &Event::Note(note)));
    }

    /// `targets` are those of one run, each with whether it has work.
    async fn is_to_begin(&mut self, targets: &[(&Target, bool)]) -> Result<bool, CliError> {
        let mut to_change = Vec::new();
        for &(target, has_work) in targets {
            match (has_work, self.arguments.dry_run) {
                (false, _) => self.tell(target, &Event::Done(Completion::NothingToDo)),
                (true, true) => self.tell(target, &Event::Done(Completion::DryRun)),
                (true, false) => to_change.push(target),
            }
        }
        let with_context = |target: &&Target| {
            format!("{target} in the context {}", target.context.as_ref().unwrap_or(&self.contexts.own.context))
        };
        let question = format!("Change {}?", words::list(to_change.iter().map(with_context)));
        match to_change.first() {
            None => Ok(false),
            Some(_) if self.arguments.controls.yes || prompt::begin(&question).await => Ok(true),
            Some(first) => Err(CliError::Usage(format!("{} is left as it is", first.id))),
        }
    }
}

fn has_work(run: &[RunPart]) -> bool {
    run.iter().any(|part| part.job.has_work())
}

/// Time has passed over the question: the object must still be the one that was planned on.
async fn prepare(RunPart { api, job, .. }: &RunPart) -> Result<(), CliError> {
    let id = job.input.id();
    let now = api.get(&Address::one(Kind::ScyllaCluster, &id.namespace, &id.name)).await?.unwrap_or_default();
    if let Some(fields) = diff::summary(&write::user_part(or_empty(&job.input.stored)), &write::user_part(&now)) {
        let target = &job.plan.target;
        return Err(CliError::Usage(format!(
            "nothing was written: {fields} of {target} changed while it was being planned"
        )));
    }
    if let Some(journal) = &job.dead_journal {
        api.delete_unchanged(Kind::ConfigMap, journal).await?;
    }
    Ok(())
}

fn is_accepted(plan: &Plan) -> bool {
    plan.passes && plan.safe.outcome == Outcome::Completes
}

fn in_namespace(mut document: Document, id: &Id) -> Document {
    Path::of("metadata.namespace").set(&mut document.value, id.namespace.as_str().into());
    document
}
