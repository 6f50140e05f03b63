//! `kubectl scylla apply --safe`.

mod helm;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use super::options::{self, ChangeOptions, DatabaseOptions, DesiredOptions};
use super::{CliError, Exit};
use crate::client::api::{Address, Api};
use crate::client::connection::Connection;
use crate::engine::route::Outcome;
use crate::input::databases::PeerIndex;
use crate::k8s::inventory::Inventory;
use crate::k8s::kind::Kind;
use crate::k8s::meta::Id;
use crate::k8s::path::Path;
use crate::k8s::{diff, write};
use crate::load::configuration::{Configuration, Remembered};
use crate::load::helm::HelmUpgrade;
use crate::load::helm::record::HelmRecord;
use crate::load::sorting::Sorted;
use crate::load::sources::{self, Absent, Loaded};
use crate::load::survey;
use crate::manifest::{self, Document};
use crate::model::settings::{FailOn, RouteKind};
use crate::operator::names::journal_name;
use crate::plan::operator_config::ConfigInput;
use crate::plan::{Plan, saved};
use crate::report::console::{Console, RunFormat};
use crate::run::driver::{self, Ending, Runner};
use crate::run::events::{Completion, Event, PlanNote, Reporter};
use crate::run::interruption::Interruption;
use crate::run::job::{ApplyJob, ResumeMode};
use crate::run::journal::{Direction, Journal};
use crate::run::lock::{self, Vacancy};
use crate::run::pace::Controls;
use crate::run::pause::Pause;
use crate::run::{RunError, leftovers, operator_config, permissions, prompt, retry};
use crate::util::json::or_empty;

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
    #[arg(long, value_name = "NAME", num_args = 0..=1, conflicts_with_all = ["filename", "kustomize", "render", "helm"])]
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
    database: DatabaseOptions,
}

impl ApplyArguments {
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

  # Step through what something else wrote under `kubectl scylla hold`
  kubectl scylla apply --safe orders";

pub async fn run(arguments: ApplyArguments, connection: &Connection) -> Result<Exit, CliError> {
    if !arguments.safe {
        let message = "nothing was written: `apply` takes only the safe route, so pass --safe. For a direct write use `kubectl apply`";
        return Err(CliError::Usage(message.into()));
    }
    if !arguments.controls.yes && !arguments.dry_run && !prompt::is_possible() {
        return Err(CliError::Usage(
            "nothing was written: there is no terminal to confirm the steps at, so pass --yes".into(),
        ));
    }
    if arguments.name.is_some() && arguments.resume.is_none() && arguments.desired.has_helm() {
        return Err(CliError::Usage("give either NAME or a Helm command".into()));
    }
    let (connection, helm) = arguments.desired.with_helm(connection)?;
    // The gate of an apply is not the policy's to loosen or tighten.
    let configuration = options::configuration(&arguments.database, &arguments.change)?
        .with_gate(Some(RouteKind::Safe), Some(FailOn::Error))
        .with_helm(helm.as_ref());
    let api = connection.open().await?;
    let who = lock::whoami(&api).await;
    let mut invocation = Invocation {
        console: Console::new(arguments.output),
        arguments,
        connection: &connection,
        configuration,
        api,
        who,
        vacancy: Vacancy::default(),
        ahead_of_helm: BTreeMap::new(),
    };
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
    jobs: Vec<ApplyJob>,
}

impl From<Option<ApplyJob>> for Work {
    fn from(job: Option<ApplyJob>) -> Self {
        Self { jobs: job.into_iter().collect(), ..Self::default() }
    }
}

struct Invocation<'a> {
    arguments: ApplyArguments,
    connection: &'a Connection,
    configuration: Configuration,
    api: Api,
    who: String,
    console: Console,
    /// What was seen of the lock of the apply that is picked up.
    vacancy: Vacancy,
    /// The clusters that have what their Helm release lacks.
    ahead_of_helm: BTreeMap<Id, HelmRecord>,
}

impl Invocation<'_> {
    async fn apply(&mut self) -> Result<Exit, CliError> {
        let work = self.work().await?;
        self.carry_out(work, None, &Interruption::listen()).await
    }

    async fn live(&mut self, desired: Sorted) -> Result<Loaded, CliError> {
        let load = async || {
            sources::live(desired.clone(), Absent::Kept, &self.api, self.connection, &self.configuration).await
        };
        retry::until_answered(load, self.arguments.time_for_evidence(), &mut self.console).await.map_err(CliError::from)
    }

    async fn live_as_it_is(&mut self, id: &Id) -> Result<Loaded, CliError> {
        let load =
            async || sources::live_as_they_are(&self.api, &id.namespace, Some(&id.name), &self.configuration).await;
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
            let id = Id::new(&self.api.namespace, name);
            let manifest = if has_files {
                Some(alone(
                    manifest_of(desired.load(self.connection.namespace.as_deref(), &self.configuration)?, &id)?,
                    &id,
                ))
            } else {
                None
            };
            let mode = if abort.is_some() {
                ResumeMode::Abort
            } else if has_files {
                ResumeMode::Redirect
            } else {
                ResumeMode::Resume
            };
            return Ok(self.pick_up(&id, mode, manifest).await?.into());
        }
        let loaded = match (plan, name, has_files) {
            (Some(path), _, false) => self.saved(&path.clone()).await?,
            (None, None, true) => {
                self.live(desired.load(self.connection.namespace.as_deref(), &self.configuration)?).await?
            }
            (None, Some(name), false) => {
                self.configuration.set_open_ended();
                self.live_as_it_is(&Id::new(&self.api.namespace, name)).await?
            }
            _ => {
                return Err(CliError::Usage(
                    "give exactly one of -f FILE, --plan FILE, NAME, --resume NAME and --abort NAME, or a Helm command after `--`".into(),
                ));
            }
        };
        self.work_from(&loaded).await
    }

    async fn work_from(&self, loaded: &Loaded) -> Result<Work, CliError> {
        let Loaded { inputs, surroundings, .. } = loaded;
        let mut jobs = Vec::new();
        let peer_index = PeerIndex::new(inputs, surroundings);
        for input in inputs {
            if let Some(holder) = lock::holder(&self.api, input.id()).await.ok().flatten() {
                return Err(RunError::Locked { id: input.id().clone(), holder }.into());
            }
            jobs.push(ApplyJob::new(input.clone(), &peer_index.of(input), surroundings, &self.who)?);
        }
        let configs = loaded.operator_configs.iter().map(|config| (config.clone(), config.plan(surroundings)));
        Ok(Work { configs: configs.collect(), jobs })
    }

    async fn saved(&mut self, path: &std::path::Path) -> Result<Loaded, CliError> {
        let file = path.display().to_string();
        let plans = saved::decode(&manifest::read_text(path)?, &file)?;
        let clusters =
            plans.iter().map(|plan| in_namespace(Document::new(plan.manifest.clone(), &file), &plan.target)).collect();
        for plan in &plans {
            let settings = plan.settings.clone();
            let seen_keyspaces = plan.seen_keyspaces.clone();
            self.configuration.remember(&plan.target, Remembered { settings, seen_keyspaces, peers: Vec::new() });
        }
        let loaded = self.live(Sorted { clusters, ..Sorted::default() }).await?;
        for (input, plan) in loaded.inputs.iter().zip(plans) {
            plan.check(or_empty(&input.stored))
                .map_err(|stale| CliError::Usage(format!("{stale}; make a new plan")))?;
        }
        Ok(loaded)
    }

    /// None if there is nothing to pick up.
    async fn pick_up(
        &mut self,
        id: &Id,
        mode: ResumeMode,
        desired: Option<Sorted>,
    ) -> Result<Option<ApplyJob>, CliError> {
        if !self.arguments.dry_run {
            self.vacancy = lock::await_vacancy(&self.api, id).await?;
        }
        let mut objects = Inventory::default();
        let addresses =
            survey::config_maps(id).into_iter().chain([Address::one(Kind::ScyllaCluster, &id.namespace, &id.name)]);
        survey::read_into(&mut objects, &self.api, addresses).await?;
        let stored = objects.get(Kind::ScyllaCluster, &id.namespace, &id.name);
        let exists = stored.is_some();
        let journal = match (Journal::find(id, &objects)?, &mode) {
            (Some(_), ResumeMode::Abort) if !exists => {
                self.clear_up(id, &objects).await?;
                self.settle_record(id, stored, &mode).await?;
                self.console.report(id, &Event::Done(Completion::NeverCreated));
                return Ok(None);
            }
            (Some(journal), _) => journal,
            (None, _) => {
                self.clear_up(id, &objects).await?;
                if self.settle_record(id, stored, &mode).await? {
                    self.console.report(id, &Event::Done(Completion::TakenBack));
                    return Ok(None);
                }
                let namespace = sources::namespace(self.connection, &self.api.namespace);
                leftovers::require_none(&self.api, id, exists, &namespace).await?;
                // A run can be killed after its last write, and a script must be able to resume that one too.
                if !matches!(mode, ResumeMode::Resume) {
                    return Err(CliError::Usage(format!(
                        "{id} has no unfinished apply; `kubectl scylla status` shows what is pending"
                    )));
                }
                self.console.report(id, &Event::Done(Completion::NothingToResume));
                return Ok(None);
            }
        };
        let Journal { settings, seen_keyspaces, peers, .. } = journal.clone();
        self.configuration.remember(id, Remembered { settings, seen_keyspaces, peers });
        // A cluster that was never created has only the journal to say what it is to be.
        let desired = match desired {
            None if !exists => journal.manifest.clone().map(|value| alone(Document::new(value, "the journal"), id)),
            given => given,
        };
        let Loaded { mut inputs, surroundings, .. } = match desired {
            Some(desired) => self.live(desired).await?,
            None => self.live_as_it_is(id).await?,
        };
        Ok(inputs.pop().map(|input| ApplyJob::pick_up(input, journal, mode, &surroundings)).transpose()?)
    }

    /// Removes the journal and the Lease of an apply that has nothing left to do, or no cluster.
    async fn clear_up(&mut self, id: &Id, objects: &Inventory) -> Result<(), CliError> {
        if self.arguments.dry_run {
            return Ok(());
        }
        if let Some(journal) = objects.get(Kind::ConfigMap, &id.namespace, &journal_name(id)) {
            self.api.delete_unchanged(Kind::ConfigMap, journal).await?;
        }
        Ok(std::mem::take(&mut self.vacancy).clear(&self.api).await?)
    }

    /// Every plan must pass before the first is begun. Then they run one after the other.
    async fn carry_out(
        &mut self,
        Work { configs, mut jobs }: Work,
        upgrade: Option<&HelmUpgrade>,
        interruption: &Interruption,
    ) -> Result<Exit, CliError> {
        // Only an apply that is picked up can have left a step, and that comes alone.
        if let [job] = &jobs[..]
            && !is_accepted(&job.plan)
            && !self.arguments.dry_run
            && let Some(finding) = job.cause_to_take_back()
        {
            let pause = Pause::Refused(Box::new(finding.clone()));
            self.show(&job.plan, &job.notes);
            let runner = Runner {
                api: &self.api,
                who: &self.who,
                controls: &self.arguments.controls,
                interruption,
                vacancy: &self.vacancy,
            };
            driver::only_pause(runner, jobs.remove(0), pause, &mut self.console).await?;
            return Ok(Exit::Paused);
        }
        let shown =
            configs.iter().map(|(_, plan)| (plan, &[][..])).chain(jobs.iter().map(|job| (&job.plan, &job.notes[..])));
        let mut are_all_accepted = true;
        for (plan, notes) in shown {
            self.show(plan, notes);
            if !is_accepted(plan) {
                self.console.report(&plan.target.id, &Event::Refused);
                are_all_accepted = false;
            }
        }
        if !are_all_accepted {
            return Ok(Exit::Refused);
        }
        for (config, _) in configs.iter().filter(|(_, plan)| plan.has_changes()) {
            operator_config::check_permissions(&self.api, config).await?;
        }
        for job in jobs.iter().filter(|job| job.has_work()) {
            permissions::check(&self.api, job).await?;
        }
        if let Some(job) = jobs.iter().find(|job| !job.missing.is_empty()) {
            self.console.report(job.input.id(), &Event::EvidenceMissing(&job.missing));
            return Ok(Exit::Refused);
        }
        for (config, plan) in &configs {
            let id = &plan.target.id;
            let run = async {
                if self.is_to_begin(id, plan.has_changes()).await? {
                    let timeout = self.arguments.controls.step_timeout;
                    operator_config::run(&self.api, config, timeout, &mut self.console).await?;
                }
                Ok::<_, CliError>(())
            };
            let ended = interruption.unless_interrupted(run).await;
            ended.ok_or_else(|| CliError::Usage(format!("interrupted at the ScyllaOperatorConfig {id}")))??;
        }
        for job in jobs {
            let id = job.input.id().clone();
            let agreement = interruption.unless_interrupted(self.is_to_begin(&id, job.has_work())).await;
            if !agreement.ok_or_else(|| CliError::Usage(format!("interrupted: {id} is left as it is")))?? {
                continue;
            }
            self.prepare(&job).await?;
            self.before_steps(&job, upgrade).await?;
            let direction = job.journal.direction;
            let api = &self.api;
            let who = &self.who;
            let controls = &self.arguments.controls;
            let runner = Runner { api, who, controls, interruption, vacancy: &self.vacancy };
            match driver::run(runner, job, &mut self.console).await? {
                Ending::Done if upgrade.is_some() && direction == Direction::Forward => {}
                Ending::Done => self.after_steps(&id, direction).await?,
                Ending::Paused => return Ok(Exit::Paused),
                Ending::Abort => {
                    self.console.resume_with(None);
                    let back = self.pick_up(&id, ResumeMode::Abort, None).await?.into();
                    // The change that was asked for is not made, and a script that goes on must not take it to be.
                    return Box::pin(self.carry_out(back, None, interruption))
                        .await
                        .map(|exit| if exit == Exit::Passed { Exit::Failed } else { exit });
                }
            }
        }
        Ok(Exit::Passed)
    }

    fn show(&mut self, plan: &Plan, notes: &[PlanNote]) {
        let id = &plan.target.id;
        self.console.report(id, &Event::Plan { server: &self.api.server, plan });
        notes.iter().for_each(|note| self.console.report(id, &Event::Note(note)));
    }

    async fn is_to_begin(&mut self, id: &Id, has_work: bool) -> Result<bool, CliError> {
        if !has_work || self.arguments.dry_run {
            let completion = if has_work { Completion::DryRun } else { Completion::NothingToDo };
            self.console.report(id, &Event::Done(completion));
            return Ok(false);
        }
        let is_agreed = self.arguments.controls.yes
            || prompt::begin(&format!("Change {id} in the context {}?", self.api.context)).await;
        if is_agreed { Ok(true) } else { Err(CliError::Usage(format!("{id} is left as it is"))) }
    }

    /// Time has passed over the question: the object must still be the one that was planned on.
    async fn prepare(&self, job: &ApplyJob) -> Result<(), CliError> {
        let id = job.input.id();
        let now = self.api.get(&Address::one(Kind::ScyllaCluster, &id.namespace, &id.name)).await?.unwrap_or_default();
        if let Some(fields) = diff::summary(&write::user_part(or_empty(&job.input.stored)), &write::user_part(&now)) {
            return Err(CliError::Usage(format!(
                "nothing was written: {fields} of {id} changed while it was being planned"
            )));
        }
        if let Some(journal) = &job.dead_journal {
            self.api.delete_unchanged(Kind::ConfigMap, journal).await?;
        }
        Ok(())
    }
}

fn is_accepted(plan: &Plan) -> bool {
    plan.passes && plan.safe.outcome == Outcome::Completes
}

fn manifest_of(desired: Sorted, id: &Id) -> Result<Document, CliError> {
    let is_it = |document: &Document| {
        document.name() == id.name && document.namespace().is_none_or(|namespace| namespace == id.namespace)
    };
    desired
        .clusters
        .into_iter()
        .find(is_it)
        .ok_or_else(|| CliError::Usage(format!("the manifests have no ScyllaCluster {id}")))
}

fn alone(manifest: Document, id: &Id) -> Sorted {
    Sorted { clusters: vec![in_namespace(manifest, id)], ..Sorted::default() }
}

fn in_namespace(mut document: Document, id: &Id) -> Document {
    Path::of("metadata.namespace").set(&mut document.value, id.namespace.as_str().into());
    document
}
